//! Calls of the functions of samplers and images.

use spirv::ImageFormat;

use super::builtin_call::{for_type, operands};
use super::memory::Shaped;
use super::reference::ir_types;
use super::{Emit, Emitter, Scalars, internal};
use crate::front::glsl::builtins::{Lookup, Overload, coordinate_count};
use crate::front::glsl::hir::{ExprId, ExprKind};
use crate::front::glsl::link::Home;
use crate::front::glsl::types::Type;
use crate::interface::reflection::{Dimension, TextureType};
use crate::ir::{
    self, ImageShape, IntrinsicKind, Op, Operand, Place, Role, Shape, TexelKind, Value, VariableId,
};

impl Emitter<'_> {
    /// The variable that the values of an opaque type index.
    pub(super) fn opaque_array(&mut self, ty: Type) -> Emit<VariableId> {
        let mut arrays = self.linked()?.program.resources.opaque.iter();
        let (_, array) = arrays
            .find(|array| array.0 == ty)
            .ok_or_else(|| internal("an opaque value has no uniform"))?;
        let variable = self.resource(Shaped::OpaqueArray(ty), array);
        Ok(self.made_up(variable))
    }

    /// The descriptor that an opaque expression stands for, given its value.
    fn descriptor(&mut self, expr: ExprId, value: Value) -> Emit<Place> {
        let globals = &self.linked()?.stage.globals;
        let variable = match self.descriptor_of(expr)? {
            Some(index) if let Home::Descriptor(variable) = &globals[index].home => {
                self.resource(Shaped::Global(index), variable)
            }
            _ => self.opaque_array(self.unit[expr].ty)?,
        };
        let place = Place::whole(variable);
        Ok(match self.module.variables[variable].shape {
            Shape::Array { .. } => place.at(value),
            _ => place,
        })
    }

    /// `subject` is the first argument. It may construct a sampler, and then has a value for each of
    /// its operands.
    pub(super) fn lookup(
        &mut self,
        overload: &Overload,
        lookup: Lookup,
        subject: ExprId,
        inputs: &[Scalars],
    ) -> Emit<Scalars> {
        let ty = overload.params[0].ty;
        let (Type::Sampler(texture) | Type::Image(texture) | Type::Attachment(texture)) = ty else {
            return Err(internal("a lookup has no texture"));
        };
        if lookup.kind == IntrinsicKind::QueryLod && !self.has_quads() {
            return self.zeros(overload.result);
        }
        let unit = self.unit;
        let parts = match unit[subject].kind {
            ExprKind::Construct(parts) => &unit[parts],
            _ => &[subject],
        };
        let mut place = self.descriptor(parts[0], inputs[0][0])?;
        let mut kind = for_type(lookup.kind, texture.texel);
        if kind.is_atomic() {
            place.variable = self.with_atomic_format(place.variable);
        }

        let mut all = Vec::new();
        for (role, input) in lookup.roles.into_iter().flatten().zip(&inputs[1..]) {
            match (role, kind) {
                (Role::Coord, IntrinsicKind::Sample | IntrinsicKind::SampleLevel) => {
                    self.add_coordinates(texture, lookup.projective, input, &mut all);
                }
                // Without derivatives the level is 0, which leaves only the bias.
                (Role::Bias, _) if !self.has_quads() => {
                    all.extend(operands(Role::Lod, input));
                    kind = IntrinsicKind::SampleLevel;
                }
                _ => all.extend(operands(role, input)),
            }
        }
        // Where there are no derivatives, or only one level, a lookup is in the base level.
        let is_rectangle = matches!(ty, Type::Sampler(_)) && texture.dimension == Dimension::Rect;
        let level = match kind {
            IntrinsicKind::Sample if !self.has_quads() => Some(ir::Type::F32),
            IntrinsicKind::Fetch | IntrinsicKind::QuerySize if is_rectangle => Some(ir::Type::I32),
            _ => None,
        };
        if let Some(level) = level {
            all.push(Operand {
                role: Role::Lod,
                value: self.b.values.zero(level),
            });
            if kind == IntrinsicKind::Sample {
                kind = IntrinsicKind::SampleLevel;
            }
        }

        let mut sampler = None;
        if let (&[_, expr], true) = (parts, kind.filters()) {
            let place = self.descriptor(expr, inputs[0][1])?;
            all.extend(operands(Role::Element, &place.path));
            sampler = Some(place.variable);
        }

        let results = ir_types(self.types, overload.result);
        let values = self
            .b
            .intrinsic_with_sampler(kind, Some(place), sampler, all, &results);
        Ok(values.into())
    }

    /// Images that share a descriptor array but not a format are declared without one, and an
    /// atomic needs one. It works on a second variable at the same binding.
    fn with_atomic_format(&mut self, images: VariableId) -> VariableId {
        let variable = &self.module.variables[images];
        let &Shape::Image(image) = variable.shape.part(None).unwrap_or(&variable.shape) else {
            return images;
        };
        let storage = Some(match image.texel {
            TexelKind::Int => ImageFormat::R32i,
            TexelKind::Uint => ImageFormat::R32ui,
            TexelKind::Float => ImageFormat::R32f,
        });
        if image.storage == storage {
            return images;
        }
        let mut alias = variable.clone();
        let element = Shape::Image(ImageShape { storage, ..image });
        match &mut alias.shape {
            Shape::Array { element: old, .. } => *old = element.into(),
            shape => *shape = element,
        }
        self.resource(Shaped::ForAtomics(images), &alias)
    }

    /// Splits the argument that holds the coordinates, and may hold a shadow reference and a divisor.
    fn add_coordinates(
        &mut self,
        texture: TextureType,
        projective: bool,
        packed: &[Value],
        all: &mut Vec<Operand>,
    ) {
        let count = usize::from(coordinate_count(texture));
        let reference = packed.get(count.max(2)).filter(|_| texture.shadow).copied();
        let scale = packed.last().filter(|_| projective).map(|&divisor| {
            let one = self.b.constant(1.0f32);
            self.b.op(Op::FDiv, &[one, divisor])
        });
        for mut operand in operands(Role::Coord, &packed[..count])
            .chain(operands(Role::Compare, reference.as_slice()))
        {
            if let Some(scale) = scale {
                operand.value = self.b.op(Op::FMul, &[operand.value, scale]);
            }
            all.push(operand);
        }
    }
}
