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
use crate::glsl::hir::ExprKind;
use crate::glsl::qualifiers::Storage;
use crate::glsl::types::Type;
use crate::limits;
use crate::reflection::{TextureType, Uniform};

/// The resources that are numbered together.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Texture,
    Image,
    StorageBlock,
    UniformBlock,
    Sampler,
}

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

    fn kind(&self, global: &Global) -> Kind {
        match (self.types.innermost(global.variable.ty), global.storage()) {
            (Type::Texture(_) | Type::Sampler(_), _) => Kind::Texture,
            (Type::Image(_), _) => Kind::Image,
            (Type::SamplerState { .. }, _) => Kind::Sampler,
            (_, Storage::Buffer) => Kind::StorageBlock,
            _ => Kind::UniformBlock,
        }
    }

    /// In the order of sets and bindings, each resource keeps its binding if that is above the
    /// numbers of its kind so far, and within GL's limit. Otherwise it takes the next number.
    pub(super) fn number_resources(&self, all: &mut [Shared]) {
        all.sort_by_key(|shared| (self.kind(&shared.global), address(&shared.global)));
        for same_kind in all.chunk_by_mut(|a, b| self.kind(&a.global) == self.kind(&b.global)) {
            let limit = match self.kind(&same_kind[0].global) {
                Kind::Texture => limits::MAX_COMBINED_TEXTURE_IMAGE_UNITS,
                Kind::Image => limits::MAX_IMAGE_UNITS,
                Kind::StorageBlock => limits::MAX_SHADER_STORAGE_BUFFER_BINDINGS,
                // No script names these by number.
                Kind::UniformBlock | Kind::Sampler => 0,
            };
            let is_alias = |a: &Shared, b: &Shared| {
                address(&a.global).1.is_some() && address(&a.global) == address(&b.global)
            };
            let mut next = 0_u32;
            for aliases in same_kind.chunk_by_mut(is_alias) {
                let elements = |shared: &Shared| {
                    let lengths = self.dimensions(shared.global.variable.ty);
                    lengths.into_iter().fold(1, u32::saturating_mul)
                };
                let count = aliases.iter().map(elements).fold(1, u32::max);
                let fits = |own: &u32| *own >= next && own.saturating_add(count) <= limit as u32;
                let number = address(&aliases[0].global).1.filter(fits).unwrap_or(next);
                for shared in aliases {
                    shared.global.variable.qualifiers.layout.binding = Some(number);
                }
                next = number.saturating_add(count);
            }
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
