//! What the translator adds to a module again and again.

use snout_spirv::Id;
use spirv::{Decoration, Op, StorageClass};

use super::Translator;

impl Translator<'_> {
    pub(super) fn uvec(&mut self, length: u32) -> Id {
        let uint = self.out.uint();
        self.out.vector_of(uint, length as usize)
    }

    /// A block whose one member is this array.
    pub(super) fn block_of(&mut self, array: Id, stride: u32) -> Id {
        let block = self.out.new_type(Op::TypeStruct, &[array]);
        self.out.decorate(array, Decoration::ArrayStride, &[stride]);
        self.out.decorate(block, Decoration::Block, &[]);
        self.out.decorate_member(block, 0, Decoration::Offset, &[0]);
        block
    }

    pub(super) fn variable(&mut self, class: StorageClass, ty: Id) -> Id {
        let id = self.out.global(class, ty);
        if class == StorageClass::Input || self.module.header.version.lists_all_variables() {
            self.added.push(id);
        }
        id
    }

    pub(super) fn descriptor(&mut self, class: StorageClass, ty: Id, binding: u32) -> Id {
        let id = self.variable(class, ty);
        self.bind(id, binding);
        id
    }

    pub(super) fn bind(&mut self, id: Id, binding: u32) {
        self.out.decorate(id, Decoration::DescriptorSet, &[0]);
        self.out.decorate(id, Decoration::Binding, &[binding]);
    }

    /// An operation on two `uint`s, the second of them a constant.
    pub(super) fn with_number(&mut self, op: Op, value: Id, number: u32) -> Id {
        let ty = self.out.uint();
        let number = self.out.uint_constant(number);
        self.out.compute(op, ty, &[value, number])
    }

    /// A pointer to a part, with the type `ty`, of a variable.
    pub(super) fn chain(&mut self, class: StorageClass, ty: Id, variable: Id, path: &[Id]) -> Id {
        if path.is_empty() {
            return variable;
        }
        let pointer = self.out.pointer(class, ty);
        self.out
            .compute(Op::AccessChain, pointer, &[&[variable], path].concat())
    }
}
