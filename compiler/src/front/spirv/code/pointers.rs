//! Variable pointers: those into buffers and shared memory that are selected, stored or returned.
//!
//! The IR has no such pointers, so each is a 64-bit number. That names a [`Target`], which is a way
//! into a variable, and holds the indices that the way leaves open. An access is then a switch
//! over the targets of its type.
//!
//! | Bits | Hold |
//! |---|---|
//! | 0 to 31 | The indices inside the variable or block, flattened |
//! | 32 to 47 | The target's number, from 1, which leaves 0 for null |
//! | 48 to 63 | The index in an array of blocks |
//!
//! A target is known once some pointer to it has been made a number, which in a loop may come after
//! an access. The entry point is then read again.

use rustc_hash::{FxHashMap, FxHashSet};
use snout_spirv::{Id, Instruction, Kind};
use spirv::{Decoration, Op as Sp, StorageClass};

use super::Reader;
use super::items::{Item, Pointer, Root};
use crate::CompileError;
use crate::error::SpirvFeature;
use crate::front::spirv::{Result, unsupported};
use crate::ir::{Case, Jump, Op, Type, Value};

const TARGET_BITS: u32 = 16;

/// The parts of a variable that differ only in their indices into arrays, matrices and vectors.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Target {
    variable: Id,
    /// The type that each step chooses from, with the member that it chooses if that is a struct.
    steps: Vec<(Id, Option<u32>)>,
}

/// The class and the pointee of a pointer. Several ids may stand for that one type.
type PointerType = (StorageClass, Id);

#[derive(Default)]
pub(super) struct Targets {
    numbers: FxHashMap<Target, u32>,
    by_type: FxHashMap<PointerType, Vec<(u32, Target)>>,
    /// The types of the pointers that code has been made to follow.
    followed: FxHashSet<PointerType>,
    /// Whether some of that code lacks a target.
    is_stale: bool,
}

impl Targets {
    /// What to read the entry point again with, if that is needed.
    pub(super) fn for_another_reading(&mut self) -> Option<Targets> {
        self.is_stale.then(|| Targets {
            followed: FxHashSet::default(),
            is_stale: false,
            ..std::mem::take(self)
        })
    }

    fn number(&mut self, target: Target, ty: PointerType) -> Result<u32> {
        if let Some(&known) = self.numbers.get(&target) {
            return Ok(known);
        }
        let number = self.numbers.len() as u32 + 1;
        if number >> TARGET_BITS != 0 {
            return Err(untraceable());
        }
        self.is_stale |= self.followed.contains(&ty);
        self.numbers.insert(target.clone(), number);
        self.by_type.entry(ty).or_default().push((number, target));
        Ok(number)
    }
}

pub(super) fn untraceable() -> CompileError {
    unsupported(SpirvFeature::VariablePointers)
}

impl Reader<'_> {
    /// The number that stands for a pointer.
    pub(super) fn encode(&mut self, pointer: &Pointer) -> Result<Value> {
        if let Some(base) = self.base_address(pointer) {
            return self.address(base, pointer);
        }
        if let (Root::Value(value, _), []) = (pointer.root, &pointer.path[..]) {
            return Ok(value);
        }
        let encode = |this: &mut Self, it: &Pointer| Ok(vec![this.encode_path(it)?]);
        Ok(self.follow(pointer, &[Type::I64], encode)?[0])
    }

    fn encode_path(&mut self, pointer: &Pointer) -> Result<Value> {
        let Root::Global(variable) = pointer.root else {
            return Err(untraceable());
        };
        let global = self.global(variable);
        let steps = self.steps(global.ty, &pointer.path);
        let step = |&(ty, index): &(Id, Value)| {
            let is_struct = self.module.ty(ty).elements().is_none();
            (ty, self.known(index).filter(|_| is_struct))
        };
        let target = Target {
            variable,
            steps: steps.iter().map(step).collect(),
        };
        let (outer, inner) = steps.split_at(self.steps_to_block(&target));
        let number = self.targets.number(target, (global.class, pointer.ty))?;
        let mut high = self.b.constant(number);
        if !outer.is_empty() {
            let operands = [self.flatten(outer), self.b.constant(TARGET_BITS)];
            let block = self.b.op(Op::IShl, &operands);
            high = self.b.op(Op::Or, &[high, block]);
        }
        let low = self.flatten(inner);
        Ok(self.b.op(Op::Pack64, &[low, high]))
    }

    /// How many of the steps choose a block from an array of them.
    fn steps_to_block(&self, target: &Target) -> usize {
        let global = self.global(target.variable);
        match self.module.is_storage_block(global) {
            true => target.steps.iter().take_while(|it| it.1.is_none()).count(),
            false => 0,
        }
    }

    /// One index for all the steps that are not into structs.
    fn flatten(&mut self, steps: &[(Id, Value)]) -> Value {
        let mut flat = None;
        for &(ty, index) in steps {
            if self.module.ty(ty).elements().is_some() {
                flat = Some(self.flat_index(flat, self.module.parts(ty), index));
            }
        }
        flat.unwrap_or_else(|| self.b.constant(0u32))
    }

    /// The index of each step, from what [`flatten`](Self::flatten) made of them.
    fn unflatten(&mut self, steps: &[(Id, Option<u32>)], mut flat: Value) -> Vec<Value> {
        let outermost = steps.iter().position(|it| it.1.is_none());
        let mut path = Vec::new();
        for (depth, &(ty, member)) in steps.iter().enumerate().rev() {
            path.push(match member {
                Some(member) => self.b.constant(member),
                None if Some(depth) == outermost => flat,
                None => {
                    let operands = [flat, self.b.constant(self.module.parts(ty))];
                    flat = self.b.op(Op::UDiv, &operands);
                    self.b.op(Op::URem, &operands)
                }
            });
        }
        path.reverse();
        path
    }

    /// The pointer that `pointer` is, if its root `value` names this target.
    fn decode(&mut self, value: Value, target: &Target, pointer: &Pointer) -> Pointer {
        let (outer, inner) = target.steps.split_at(self.steps_to_block(target));
        let mut path = Vec::new();
        if !outer.is_empty() {
            let operands = [
                self.b.op(Op::High64, &[value]),
                self.b.constant(TARGET_BITS),
            ];
            let block = self.b.op(Op::UShr, &operands);
            path = self.unflatten(outer, block);
        }
        let low = self.b.op(Op::Low64, &[value]);
        path.extend(self.unflatten(inner, low));
        Pointer {
            root: Root::Global(target.variable),
            path: path.iter().chain(&pointer.path).copied().collect(),
            ..*pointer
        }
    }

    /// The targets that a value of this pointer type may name, each with its number.
    fn targets_of(&mut self, ty: Id) -> Result<Vec<(u32, Target)>> {
        let Kind::Pointer { class, pointee } = self.module.ty(ty).kind else {
            return Ok(Vec::new());
        };
        self.targets.followed.insert((class, pointee));
        let targets = self.targets.by_type.get(&(class, pointee));
        let targets = targets.cloned().unwrap_or_default();
        self.spend(targets.len())?;
        Ok(targets)
    }

    /// Does an `access` to whichever variable a pointer leads into. It gives values of these types.
    pub(super) fn follow(
        &mut self,
        pointer: &Pointer,
        types: &[Type],
        mut access: impl FnMut(&mut Self, &Pointer) -> Result<Vec<Value>>,
    ) -> Result<Vec<Value>> {
        let (Root::Value(value, ty), None) = (pointer.root, self.base_address(pointer)) else {
            return access(self, pointer);
        };
        let mut access = |this: &mut Self, target: &Target| {
            let decoded = this.decode(value, target, pointer);
            access(this, &decoded)
        };
        let targets = self.targets_of(ty)?;
        // An access through null is undefined, so the last target needs no test.
        let Some(((_, last), others)) = targets.split_last() else {
            return Ok(types.iter().map(|&ty| self.b.values.zero(ty)).collect());
        };
        if others.is_empty() {
            return access(self, last);
        }
        let mut arm = |this: &mut Self, target| {
            this.b.open_block();
            let results = this.nested(|this| access(this, target))?;
            Result::Ok(this.b.close_block(Jump::Leave, results))
        };
        let mut cases = Vec::new();
        for (number, target) in others {
            cases.push(Case {
                labels: vec![*number],
                block: arm(self, target)?,
            });
        }
        let default = arm(self, last)?;
        let high = self.b.op(Op::High64, &[value]);
        let mask = self.b.constant((1u32 << TARGET_BITS) - 1);
        let number = self.b.op(Op::And, &[high, mask]);
        Ok(self.b.push_switch(number, cases, default, types))
    }

    /// The first step of an `OpPtrAccessChain`: the pointer that is some elements further on.
    pub(super) fn neighbor(&mut self, base: Id, elements: Id) -> Result<Pointer> {
        let mut pointer = self.pointer(base)?;
        let elements = self.signed_index(elements)?;
        if self
            .b
            .values
            .as_constant(elements)
            .is_some_and(|it| it.bits() == 0)
        {
            return Ok(pointer);
        }
        let stride = self.module.pointer_stride(base);
        if let (Root::Value(start, ty), Some(_)) = (pointer.root, self.base_address(&pointer)) {
            // A sum has no order, so the path can stay as it is.
            pointer.root = Root::Value(self.advanced(start, elements, self.needed(stride)?), ty);
            return Ok(pointer);
        }
        let steps = self.steps(self.root_type(pointer.root), &pointer.path);
        let is_repeated = |&(ty, _): &(Id, Value)| self.module.ty(ty).elements().is_some();
        match (steps.iter().rposition(is_repeated), pointer.root) {
            (Some(depth), _) => {
                self.check_stride(steps[depth].0, stride)?;
                let elements = self.b.op(Op::Low64, &[elements]);
                pointer.path[depth] = self.b.op(Op::IAdd, &[pointer.path[depth], elements]);
            }
            (None, Root::Value(value, ty)) => {
                pointer.root = Root::Value(self.encoded_neighbor(value, ty, elements, stride)?, ty);
            }
            // It is an array of one, so any other element is undefined.
            (None, _) => {}
        }
        Ok(pointer)
    }

    fn encoded_neighbor(
        &mut self,
        value: Value,
        ty: Id,
        mut elements: Value,
        stride: Option<u32>,
    ) -> Result<Value> {
        let mut is_block = false;
        for (_, target) in self.targets_of(ty)? {
            is_block |= self.steps_to_block(&target) == target.steps.len().max(1);
            if let Some(&(array, _)) = target.steps.iter().rfind(|it| it.1.is_none()) {
                self.check_stride(array, stride)?;
            }
        }
        if is_block {
            let shift = self.b.constant(32 + TARGET_BITS);
            elements = self.b.op(Op::IShl, &[elements, shift]);
        }
        Ok(self.b.op(Op::IAdd, &[value, elements]))
    }

    /// A path can only count the elements of an array that the type really has.
    fn check_stride(&self, within: Id, stride: Option<u32>) -> Result<()> {
        let within = self.module.ty(within);
        let own = match within.kind {
            Kind::Array { stride, .. } => stride,
            Kind::Vector { .. } => Some(within.alignment.into()),
            _ => return Err(unsupported(SpirvFeature::PointerStrides)),
        };
        match own.zip(stride) {
            Some((own, stride)) if own != stride => Err(unsupported(SpirvFeature::PointerStrides)),
            _ => Ok(()),
        }
    }

    fn needed(&self, stride: Option<u32>) -> Result<u32> {
        let stride = stride.filter(|&stride| stride > 0);
        stride.ok_or_else(|| self.invalid("the pointer's type has no `ArrayStride`"))
    }

    /// `OpPtrEqual`, `OpPtrNotEqual` and `OpPtrDiff`.
    pub(super) fn compare_pointers(&mut self, ty: Id, it: Instruction<'_>) -> Result<Vec<Value>> {
        let [first, second] = it.first()?;
        let pointers = [self.pointer(first)?, self.pointer(second)?];
        let values = [self.encode(&pointers[0])?, self.encode(&pointers[1])?];
        let op = match it.op {
            Sp::PtrEqual => Op::IEq,
            Sp::PtrNotEqual => Op::INe,
            _ => Op::ISub,
        };
        let mut result = self.b.op(op, &values);
        if op == Op::ISub && self.base_address(&pointers[0]).is_some() {
            let stride = self.needed(self.module.pointer_stride(first))?;
            let stride = self.b.constant(u64::from(stride));
            result = self.b.op(Op::IDiv, &[result, stride]);
        }
        self.resized(vec![result], ty)
    }

    pub(super) fn access_chain(&mut self, ty: Id, it: Instruction<'_>) -> Result<Item> {
        let [base] = it.first()?;
        let (mut pointer, indices) = match it.op {
            Sp::AccessChain | Sp::InBoundsAccessChain => (self.pointer(base)?, it.after(1)),
            _ => (self.neighbor(base, it.first::<2>()?[1])?, it.after(2)),
        };
        for &index in indices {
            if pointer.path.is_empty() && self.module.has_decoration(index, Decoration::NonUniform)
            {
                self.note_nonuniform(&pointer);
            }
            let index = self.index(index)?;
            pointer = self.step(pointer, index)?;
        }
        match self.module.ty(ty).kind {
            Kind::Pointer { pointee, .. } if pointee == pointer.ty => Ok(Item::Pointer(pointer)),
            _ => Err(self.invalid(format!("the result does not have the type %{ty}"))),
        }
    }
}
