//! Adds declarations and code to a module that is being rewritten.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use spirv::{Decoration, Op, StorageClass};

use crate::front::spirv::module::{Id, Inst};

#[derive(Default)]
pub(super) struct Writer {
    pub(super) bound: Id,
    /// Capabilities, extensions and imports that the module lacks.
    pub(super) preamble: Vec<Inst>,
    pub(super) annotations: Vec<Inst>,
    /// The module's own types, constants and variables, and then ours.
    pub(super) declarations: Vec<Inst>,
    pub(super) code: Vec<Inst>,
    /// Our variables, for the entry point to list.
    pub(super) variables: Vec<(Id, StorageClass)>,
    /// The types and constants that may be shared, by their operands.
    known: FxHashMap<(Op, SmallVec<[u32; 6]>), Id>,
}

impl Writer {
    pub(super) fn new(bound: Id) -> Self {
        Writer {
            bound,
            ..Writer::default()
        }
    }

    pub(super) fn id(&mut self) -> Id {
        self.bound += 1;
        self.bound - 1
    }

    /// Keeps a declaration of the module's. Most types may be declared only once.
    pub(super) fn keep(&mut self, inst: Inst) {
        use Op::{TypeBool, TypeFloat, TypeInt, TypePointer, TypeVector};
        if let TypeBool | TypeInt | TypeFloat | TypeVector | TypePointer = inst.op {
            let key = (inst.op, inst.from(1).into());
            self.known.entry(key).or_insert(inst.word(0));
        }
        self.declarations.push(inst);
    }

    /// A type that nothing else shares, so that it may be decorated.
    pub(super) fn new_type(&mut self, op: Op, operands: &[u32]) -> Id {
        let id = self.id();
        let operands = [id].into_iter().chain(operands.iter().copied());
        self.declarations.push(Inst::new(op, operands));
        id
    }

    pub(super) fn ty(&mut self, op: Op, operands: &[u32]) -> Id {
        let key = (op, operands.into());
        if let Some(&id) = self.known.get(&key) {
            return id;
        }
        let id = self.new_type(op, operands);
        self.known.insert(key, id);
        id
    }

    pub(super) fn uint(&mut self) -> Id {
        self.ty(Op::TypeInt, &[32, 0])
    }

    pub(super) fn uvec(&mut self, length: u32) -> Id {
        let uint = self.uint();
        self.ty(Op::TypeVector, &[uint, length])
    }

    pub(super) fn float(&mut self) -> Id {
        self.ty(Op::TypeFloat, &[32])
    }

    pub(super) fn array(&mut self, element: Id, length: u32) -> Id {
        let length = self.number(length);
        self.new_type(Op::TypeArray, &[element, length])
    }

    /// A block whose one member is this array.
    pub(super) fn block_of(&mut self, array: Id, stride: u32) -> Id {
        let block = self.new_type(Op::TypeStruct, &[array]);
        self.decorate(array, Decoration::ArrayStride, &[stride]);
        self.decorate(block, Decoration::Block, &[]);
        let offset = [block, 0, Decoration::Offset as u32, 0];
        self.annotations.push(Inst::new(Op::MemberDecorate, offset));
        block
    }

    fn constant(&mut self, ty: Id, bits: u32) -> Id {
        let key = (Op::Constant, [ty, bits][..].into());
        if let Some(&id) = self.known.get(&key) {
            return id;
        }
        let id = self.id();
        self.declarations
            .push(Inst::new(Op::Constant, [ty, id, bits]));
        self.known.insert(key, id);
        id
    }

    pub(super) fn number(&mut self, value: u32) -> Id {
        let ty = self.uint();
        self.constant(ty, value)
    }

    pub(super) fn real(&mut self, value: f32) -> Id {
        let ty = self.float();
        self.constant(ty, value.to_bits())
    }

    pub(super) fn variable(&mut self, class: StorageClass, ty: Id) -> Id {
        let (pointer, id) = (self.ty(Op::TypePointer, &[class as u32, ty]), self.id());
        (self.declarations).push(Inst::new(Op::Variable, [pointer, id, class as u32]));
        self.variables.push((id, class));
        id
    }

    pub(super) fn descriptor(&mut self, class: StorageClass, ty: Id, binding: u32) -> Id {
        let id = self.variable(class, ty);
        self.bind(id, binding);
        id
    }

    pub(super) fn bind(&mut self, id: Id, binding: u32) {
        self.decorate(id, Decoration::DescriptorSet, &[0]);
        self.decorate(id, Decoration::Binding, &[binding]);
    }

    pub(super) fn decorate(&mut self, id: Id, decoration: Decoration, operands: &[u32]) {
        let words = [id, decoration as u32].into_iter();
        (self.annotations).push(Inst::new(
            Op::Decorate,
            words.chain(operands.iter().copied()),
        ));
    }

    /// Adds an instruction that has a result.
    pub(super) fn op(&mut self, op: Op, ty: Id, operands: &[u32]) -> Id {
        let id = self.id();
        let words = [ty, id].into_iter().chain(operands.iter().copied());
        self.code.push(Inst::new(op, words));
        id
    }

    /// An operation on two `uint`s, the second of them a constant.
    pub(super) fn with_number(&mut self, op: Op, value: Id, number: u32) -> Id {
        let (ty, number) = (self.uint(), self.number(number));
        self.op(op, ty, &[value, number])
    }

    /// A pointer to a part, with the type `ty`, of a variable.
    pub(super) fn chain(&mut self, class: StorageClass, ty: Id, variable: Id, path: &[Id]) -> Id {
        if path.is_empty() {
            return variable;
        }
        let pointer = self.ty(Op::TypePointer, &[class as u32, ty]);
        self.op(Op::AccessChain, pointer, &[&[variable], path].concat())
    }
}
