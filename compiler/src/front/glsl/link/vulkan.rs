//! Gives the resources of a Vulkan program the shape of GL's.
//!
//! Each gets a GL binding point or unit in place of its set and binding. A texture becomes a GL
//! sampler, and a sampler becomes nothing.

use super::Linker;
use super::layout::Leaf;
use super::opaque::Placed;
use super::stage::Global;
use super::uniforms::Shared;
use crate::Stage;
use crate::front::glsl::hir::ExprKind;
use crate::front::glsl::qualifiers::Storage;
use crate::front::glsl::types::Type;
use crate::front::vulkan::{Declared, ResourceClass, gl_numbers};
use crate::interface::reflection::{TextureType, Uniform};

fn address(global: &Global) -> (u32, Option<u32>) {
    let layout = global.variable.qualifiers.layout;
    (layout.set, layout.binding)
}

impl Linker<'_> {
    /// Merges two stages' declarations of a name if they are of one resource. Unlike in GL, they
    /// need not be: a stage often declares only the push constants that it reads.
    pub(super) fn merge_if_same(&mut self, global: &mut Global, other: &Global) -> bool {
        address(global) == address(other) && self.merge(global, other).is_ok()
    }

    fn declared(&self, global: &Global) -> Declared {
        let (ty, (set, binding)) = (global.variable.ty, address(global));
        let class = match (self.types.innermost(ty), global.storage()) {
            (Type::Texture(_) | Type::Sampler(_), _) => ResourceClass::Texture,
            (Type::Image(_), _) => ResourceClass::Image,
            (_, Storage::Buffer) => ResourceClass::StorageBlock,
            _ => ResourceClass::UniformBlock,
        };
        let elements = self.dimensions(ty).into_iter().fold(1, u32::saturating_mul);
        Declared {
            class,
            set,
            binding,
            elements,
        }
    }

    pub(super) fn number_resources(&self, all: &mut [Shared]) {
        // Samplers take no binding point, and must not use up those of uniform blocks.
        let mut bound: Vec<&mut Global> = (all.iter_mut().map(|shared| &mut shared.global))
            .filter(|it| {
                !matches!(
                    self.types.innermost(it.variable.ty),
                    Type::SamplerState { .. }
                )
            })
            .collect();
        let declared: Vec<_> = bound.iter().map(|global| self.declared(global)).collect();
        for (global, number) in bound.iter_mut().zip(gl_numbers(&declared)) {
            global.variable.qualifiers.layout.binding = Some(number);
        }
        // A texture's one value must index the arrays of both its plain and its shadow samplers,
        // so nothing may come before it in either.
        let is_texture = |ty| matches!(self.types.innermost(ty), Type::Texture(_));
        all.sort_by_key(|shared| !is_texture(shared.global.variable.ty));
    }

    /// Lists a texture as one of the samplers that it serves as.
    pub(super) fn list_texture(&mut self, leaf: &Leaf, placed: Placed, users: &[Stage]) {
        self.reflection.uniforms.push(Uniform {
            stages: users.to_vec(),
            name: leaf.name.clone(),
            ty: placed.ty,
            array_size: leaf.array_size,
            location: None,
            storage: placed.storage,
        });
    }

    /// The sampler types that a texture serves as.
    pub(super) fn samplers_of(&self, texture: TextureType) -> Vec<Type> {
        let shadow = true;
        let compared = Type::Sampler(TextureType { shadow, ..texture });
        let mut expressions = self.units.iter().flat_map(|unit| &unit.exprs);
        let is_compared = expressions
            .any(|expr| expr.ty == compared && matches!(expr.kind, ExprKind::Construct(_)));
        let all = [Type::Sampler(texture)].into_iter();
        all.chain(is_compared.then_some(compared)).collect()
    }
}
