//! GL's variables outside blocks, which Vulkan lacks: loose uniforms, and atomic counters.

use std::sync::Arc;

use snout_spirv::Id;

use super::Reader;
use crate::front::spirv::Result;
use crate::front::spirv::gl::{Home, TextureArray};
use crate::front::spirv::module::Module;
use crate::interface::reflection::DEFAULT_BLOCK_BINDING;
use crate::ir::{Binding, Member, Op, Place, Shape, Storage, Type, Value};

/// A block whose one member is an array.
fn block_of(element: Shape, length: Option<u32>, stride: u32) -> Shape {
    let shape = Shape::Array {
        element: Arc::new(element),
        length,
        stride: Some(stride),
    };
    let offset = Some(0);
    Shape::Struct(Arc::new([Member { shape, offset }]))
}

/// How many images or samplers of the type `wanted` a value of the type `within` holds.
fn count_of(module: &Module<'_>, wanted: Id, within: Id) -> u32 {
    let (inner, count) = module.innermost(within);
    let members = module.members(inner).iter();
    let members = members.filter(|member| module.has_textures(member.ty));
    let nested = members.map(|member| count_of(module, wanted, member.ty));
    let each = nested.fold(u32::from(inner == wanted), u32::saturating_add);
    each.saturating_mul(count.unwrap_or(1))
}

impl Reader<'_> {
    fn only_in_gl(&self, id: Id) -> crate::CompileError {
        self.invalid(format!(
            "only GL has variables such as %{id} outside a block"
        ))
    }

    /// `first`, plus the size of all that comes before a part of a variable.
    fn position(
        &mut self,
        id: Id,
        path: &[Value],
        first: u32,
        size: impl Fn(Id) -> u32,
    ) -> Result<Value> {
        let module = self.module;
        let mut position = self.b.constant(first);
        for (ty, index) in self.steps(self.global(id).ty, path) {
            let before = match (module.ty(ty).elements(), self.known(index)) {
                (Some((element, _)), _) => {
                    let stride = self.b.constant(size(element));
                    self.b.op(Op::IMul, &[index, stride])
                }
                (None, member) => {
                    let earlier = &module.members(ty)[..member.unwrap_or(0) as usize];
                    self.spend_steps(earlier.len())?;
                    let sizes = earlier.iter().map(|member| size(member.ty));
                    self.b.constant(sizes.fold(0, u32::wrapping_add))
                }
            };
            position = self.b.op(Op::IAdd, &[position, before]);
        }
        Ok(position)
    }

    pub(super) fn load_loose(&mut self, id: Id, path: &[Value], ty: Type) -> Result<Value> {
        let Some(&Home::Loose { word, .. }) = self.home(id) else {
            return Err(self.only_in_gl(id));
        };
        let module = self.module;
        let first = self.position(id, path, word, |ty| module.words(ty))?;
        if ty.bits() == 32 {
            return self.default_word(first, ty);
        }
        let low = self.default_word(first, Type::I32)?;
        if ty == Type::Bool {
            let zero = self.b.constant(0u32);
            return Ok(self.b.op(Op::INe, &[low, zero]));
        }
        let one = self.b.constant(1u32);
        let second = self.b.op(Op::IAdd, &[first, one]);
        let high = self.default_word(second, Type::I32)?;
        Ok(self.join(&[low, high], ty))
    }

    /// Loads a word of the default block. It is packed, so it is seen as an array of vectors.
    pub(super) fn default_word(&mut self, word: Value, ty: Type) -> Result<Value> {
        let vectors = self.setting.gl.map_or(0, |homes| homes.default_words / 4);
        let shape = block_of(Shape::Vector(ty, 4), Some(vectors), 16);
        let storage = Storage::Uniform {
            binding: Binding::in_first_set(DEFAULT_BLOCK_BINDING),
            inline: true,
        };
        let variable = self.view(storage, shape, |_| "uniforms".to_owned())?;
        let [member, shift, mask] = [0u32, 2, 3].map(|number| self.b.constant(number));
        let vector = self.b.op(Op::UShr, &[word, shift]);
        let component = self.b.op(Op::And, &[word, mask]);
        let path = [member, vector, component][..].into();
        Ok(self.b.load(Place { variable, path }, ty))
    }

    pub(super) fn counter_place(&mut self, id: Id, path: &[Value]) -> Result<Place> {
        let Some(&Home::Counter { binding, word }) = self.home(id) else {
            return Err(self.only_in_gl(id));
        };
        let storage = Storage::Buffer {
            binding: Binding::in_first_set(binding),
            coherent: true,
        };
        let shape = block_of(Shape::Scalar(Type::I32), None, 4);
        let variable = self.view(storage, shape, |_| "counters".to_owned())?;
        let module = self.module;
        let word = self.position(id, path, word, |ty| module.words(ty))?;
        let path = [self.b.constant(0u32), word][..].into();
        Ok(Place { variable, path })
    }

    /// The array that holds a loose sampler or image of the type `ty`, and its index there.
    /// `None` if the variable has a binding of its own.
    pub(super) fn loose_texture(
        &mut self,
        id: Id,
        path: &[Value],
        ty: Id,
    ) -> Result<Option<(TextureArray, Value)>> {
        let Some(Home::Loose { arrays, .. }) = self.home(id) else {
            return Ok(None);
        };
        let array = arrays.iter().find(|array| array.ty == ty);
        let array = *array.ok_or_else(|| self.invalid("the operand is not one image"))?;
        let module = self.module;
        let element = self.position(id, path, 0, |within| count_of(module, ty, within))?;
        Ok(Some((array, element)))
    }
}
