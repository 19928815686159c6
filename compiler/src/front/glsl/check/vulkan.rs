//! The rules of `GL_KHR_vulkan_glsl`: constants that the caller specialises, push constants, and
//! textures that are apart from their samplers.

use super::Checker;
use super::layout::Key;
use super::qualifier::{Item, Written};
use crate::front::glsl::hir::{BlockMember, ExprId, ExprKind};
use crate::front::glsl::qualifiers::{Packing, Qualifiers};
use crate::front::glsl::rejection::Result;
use crate::front::glsl::span::Span;
use crate::front::glsl::types::{Contents, Type};
use crate::front::glsl::{ast, features};
use crate::front::vulkan::constant_bits;
use crate::interface::reflection::{Dimension, ScalarType, TextureType};

impl Checker<'_, '_> {
    /// The bits of the value that the caller gives the constant with this item's id, if any.
    fn specialization(&self, id: Item, scalar: ScalarType) -> Result<Option<u64>> {
        let mut given = self.constants.iter();
        let Some(&(_, value)) = given.rfind(|given| given.0 == id.value) else {
            return Ok(None);
        };
        constant_bits(scalar, value).map(Some).ok_or_else(|| {
            let ty = self.one(Type::scalar(scalar));
            let message = format!("constant {} is {ty}, and cannot be {value}", id.value);
            self.error(id.span, message)
        })
    }

    /// The initialiser of a variable, which may be a specialisation constant.
    pub(super) fn specialized(
        &mut self,
        written: &Written<'_>,
        qualifiers: &Qualifiers,
        ty: Type,
        default: Option<ExprId>,
    ) -> Result<Option<ExprId>> {
        let Some(id) = written.get(Key::ConstantId) else {
            return Ok(default);
        };
        let scalar = ty
            .numeric()
            .filter(|ty| ty.is_scalar() && qualifiers.constant);
        let scalar = scalar
            .ok_or_else(|| self.error(id.span, "`constant_id` is only for a `const` scalar"))?;
        let bits = self.specialization(id, scalar.scalar)?;
        Ok(default.map(|default| bits.map_or(default, |bits| self.constant(ty, &[bits], id.span))))
    }

    /// Turns each `local_size_x_id` and its like into the size that it stands for.
    pub(super) fn specialize_local_size(&self, written: &mut Written<'_>) -> Result<()> {
        for axis in 0..3 {
            let Some(id) = written.get(Key::LocalSizeId(axis)) else {
                continue;
            };
            let key = Key::LocalSize(axis);
            let given = self.specialization(id, ScalarType::Uint)?;
            let value = (given.map(|bits| bits as u32))
                .or(written.get(key).map(|size| size.value))
                .or(self.unit.layout.local_size.map(|size| size[axis]))
                .unwrap_or(1);
            self.ensure(value > 0, id.span, "a workgroup's size must be at least 1")?;
            written.items.retain(|it| it.key != key && it.key != id.key);
            written.items.push(Item { key, value, ..id });
        }
        Ok(())
    }

    /// Makes a uniform block of a push constant block whose offsets have been checked. Members are
    /// set by name, so it can take the one layout that every device accepts for uniform buffers.
    pub(super) fn lower_push_constants(
        &self,
        written: &Written<'_>,
        block: &mut Qualifiers,
        members: &mut [BlockMember],
    ) -> Result<()> {
        if written.get(Key::PushConstant).is_none() {
            return Ok(());
        }
        self.allow_only(written, "a push constant block", |key| {
            !matches!(key, Key::Set | Key::Binding)
        })?;
        let members = members.iter_mut().map(|member| &mut member.qualifiers);
        for Qualifiers { layout, .. } in members.chain([block]) {
            (layout.packing, layout.offset, layout.align) = (Packing::Std140, None, None);
        }
        Ok(())
    }

    pub(super) fn check_vulkan_uniform(&self, ty: Type, span: Span) -> Result<()> {
        match self.types.innermost(ty) {
            Type::AtomicUint => Err(self.error(span, "Vulkan has no atomic counters")),
            leaf => self.ensure(
                leaf.is_opaque(),
                span,
                match self.types.contains(ty, Contents::OPAQUE) {
                    true => "in Vulkan, a uniform struct cannot hold an opaque type",
                    false => "in Vulkan, this uniform must be inside a block",
                },
            ),
        }
    }

    /// Lets the functions that do not sample take a texture in place of a combined sampler.
    pub(super) fn supply_sampler(
        &mut self,
        function: ast::Name,
        arguments: &mut [ExprId],
    ) -> Result<()> {
        const SAMPLERLESS: [&str; 5] = [
            "texelFetch",
            "texelFetchOffset",
            "textureSize",
            "textureQueryLevels",
            "textureSamples",
        ];
        if let Some(first) = arguments.first_mut()
            && let Type::Texture(texture) = self.type_of(*first)
            && SAMPLERLESS.contains(&&self.names[function.symbol])
        {
            let span = self.span_of(*first);
            if texture.dimension != Dimension::Buffer {
                self.require(features::SAMPLERLESS, "a texture with no sampler", span)?;
            }
            let operands = self.operands(&[*first]);
            *first = self.push(ExprKind::Construct(operands), Type::Sampler(texture), span);
        }
        Ok(())
    }

    /// `sampler2D(texture, sampler)`. Its value is the texture's: as in GL, the state of the
    /// sampling goes with the texture.
    pub(super) fn combined_sampler(
        &mut self,
        ty: TextureType,
        arguments: ast::ExprList,
        span: Span,
    ) -> Result<ExprId> {
        let shadow = false;
        let wanted = Type::Texture(TextureType { shadow, ..ty });
        match self.values(arguments)?[..] {
            [texture, sampler]
                if self.type_of(texture) == wanted
                    && matches!(self.type_of(sampler), Type::SamplerState { .. }) =>
            {
                let operands = self.operands(&[texture, sampler]);
                Ok(self.push(ExprKind::Construct(operands), Type::Sampler(ty), span))
            }
            _ => {
                let (made, texture) = (self.one(Type::Sampler(ty)), self.one(wanted));
                let message = format!("{made} is made from {texture} and a `sampler`");
                Err(self.error(span, message))
            }
        }
    }
}
