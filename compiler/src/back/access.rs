//! Loads, stores and the guards on their indices.
//!
//! A read through an index that may be out of range reads element zero instead, and a select
//! then makes its result zero. A write is branched around.

use smallvec::{SmallVec, smallvec};
use spirv::{Capability, Decoration, Op as Sp, StorageClass};

use super::capabilities;
use super::function::FunctionWriter;
use super::variables::{Layout, storage_class};
use super::writer::{Id, Words};
use crate::ir::{Inst, Place, Shape, SourceLoc, Storage, Type, Value, VariableId};

/// A test that one index of a path is in range.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Check {
    /// Which step of the path it is.
    depth: usize,
    index: Value,
    /// `None` for an open array.
    length: Option<u32>,
}

/// A place that may be in range, with the tests that tell.
pub(super) struct Access<'p> {
    pub(super) place: &'p Place,
    storage: Storage,
    /// What the place reaches.
    pub(super) shape: &'p Shape,
    checks: SmallVec<[Check; 2]>,
}

impl Access<'_> {
    fn is_signed(&self) -> bool {
        Layout::of(self.storage) == Layout::Signed && *self.shape == Shape::Scalar(Type::I32)
    }

    /// Whether one condition guards both.
    fn shares_guard_with(&self, other: &Access) -> bool {
        let prefix = |check: &Check| ..check.length.map_or(check.depth, |_| 0);
        let is_same_array = |c| self.place.path[prefix(c)] == other.place.path[prefix(c)];
        self.place.variable == other.place.variable
            && self.checks == other.checks
            && self.checks.iter().all(is_same_array)
    }
}

impl<'m> FunctionWriter<'_, 'm> {
    /// `None` if a constant index is out of range.
    fn access<'p>(&self, place: &'p Place) -> Option<Access<'p>>
    where
        'm: 'p,
    {
        let variable = &self.globals.module.variables[place.variable];
        let mut shape = &variable.shape;
        let mut checks = SmallVec::new();
        for (depth, &index) in place.path.iter().enumerate() {
            let constant = self.values.as_constant(index).map(|it| it.bits() as u32);
            match (constant, shape.length()) {
                (Some(index), Some(length)) if index >= length => return None,
                (Some(_), Some(_)) => {}
                (None, Some(length)) if self.bounds.upper(index) < length.into() => {}
                // Only the device knows how many descriptors there are, and it guards them.
                (_, None) if depth == 0 => {}
                (_, length) => checks.push(Check {
                    depth,
                    index,
                    length,
                }),
            }
            shape = shape.part(constant)?;
        }
        Some(Access {
            place,
            storage: variable.storage,
            shape,
            checks,
        })
    }

    /// Writes the tests of an access. Returns whether all hold, and a path that is in range in
    /// any case if it is to be `clamped`.
    fn test(&mut self, access: &Access, clamped: bool) -> (Option<Id>, Words) {
        let mut all = None;
        let mut path = self.ids_of(&access.place.path);
        for (number, check) in access.checks.iter().enumerate() {
            let length = match check.length {
                Some(length) => self.out.constant(length),
                None => self.open_length(access.place, &path[..check.depth]),
            };
            let index = path[check.depth];
            let holds = self.scalar(Sp::ULessThan, Type::Bool, &[index, length]);
            // Finding the length of an open array follows the path to it before any branch.
            let leads_to_open = access.checks[number + 1..]
                .iter()
                .any(|c| c.length.is_none());
            let zero = (clamped || leads_to_open).then(|| self.out.zero(Type::I32));
            if let Some(zero) = zero.filter(|&zero| zero != index) {
                path[check.depth] = self.select(Type::I32, holds, index, zero);
            }
            all = self.join(Sp::LogicalAnd, all, Some(holds));
        }
        (all, path)
    }

    /// The length of the open array that `path`, the start of the place's own, leads to.
    pub(super) fn open_length(&mut self, place: &Place, path: &[Id]) -> Id {
        let mut block = &self.globals.module.variables[place.variable].shape;
        while let Shape::Array { element, .. } = block {
            block = element;
        }
        let last_member = block.length().unwrap_or(1) - 1;
        let pointer = self.pointer(place, &path[..path.len() - 1], block);
        self.scalar(Sp::ArrayLength, Type::I32, &[pointer, last_member])
    }

    /// A pointer to the `pointee` that `path`, the start of the place's own, leads to.
    pub(super) fn pointer(&mut self, place: &Place, path: &[Id], pointee: &Shape) -> Id {
        let base = self.variable(place.variable);
        let Some(&first) = place.path.first().filter(|_| !path.is_empty()) else {
            return base;
        };
        let variable = &self.globals.module.variables[place.variable];
        let storage = variable.storage;
        let ty = self.out.shape(pointee, Layout::of(storage));
        let pointer = self.chain(storage_class(storage), ty, base, path);
        // In a block, a first index that is not constant can only be one into an array of blocks.
        if self.values.as_constant(first).is_none()
            && let Some([dynamic, nonuniform]) = capabilities::of_indexing(storage, pointee)
        {
            self.out.require(dynamic);
            if variable.nonuniform {
                self.out.require(nonuniform);
                self.mark_nonuniform(pointer);
            }
        }
        pointer
    }

    fn mark_nonuniform(&mut self, id: Id) {
        if self.globals.nonuniform.insert(id) {
            self.out.require(Capability::ShaderNonUniform);
            self.out.decorate(id, Decoration::NonUniform, &[]);
        }
    }

    /// Vulkan wants the mark on the very operand through which a descriptor is used, so whatever
    /// is made from a marked id is marked too.
    pub(super) fn derive_descriptor(&mut self, id: Id, sources: &[Id]) -> Id {
        if sources
            .iter()
            .any(|it| self.globals.nonuniform.contains(it))
        {
            self.mark_nonuniform(id);
        }
        id
    }

    pub(super) fn chain(&mut self, class: StorageClass, pointee: Id, base: Id, path: &[Id]) -> Id {
        let mut operands: Words = smallvec![base];
        path.iter().for_each(|&step| operands.push(step));
        let ty = self.out.pointer(class, pointee);
        self.pure(Sp::AccessChain, ty, &operands)
    }

    fn set_to_zero(&mut self, results: &[Value]) {
        for &result in results {
            self.ids[result] = self.out.zero(self.values.ty(result));
        }
    }

    /// Guards an instruction without side effects. `read` gets a path that is in range, and
    /// defines those of the `results` that are used.
    pub(super) fn guard_read(
        &mut self,
        place: &Place,
        results: &[Value],
        read: impl FnOnce(&mut Self, &Access, &[Id]),
    ) {
        let Some(access) = self.access(place) else {
            return self.set_to_zero(results);
        };
        let (in_range, path) = self.test(&access, true);
        read(self, &access, &path);
        let Some(in_range) = in_range else { return };
        for &result in results {
            if self.ids[result] != 0 {
                let ty = self.values.ty(result);
                let zero = self.out.zero(ty);
                self.ids[result] = self.select(ty, in_range, self.ids[result], zero);
            }
        }
    }

    /// Guards an instruction with side effects: `write` runs only if its path is in range.
    pub(super) fn guard_write(
        &mut self,
        place: &Place,
        results: &[Value],
        write: impl FnOnce(&mut Self, &Access, &[Id]),
    ) {
        let Some(access) = self.access(place) else {
            return self.set_to_zero(results);
        };
        match self.test(&access, false) {
            (Some(in_range), path) => {
                self.only_if(in_range, results, |it| write(it, &access, &path))
            }
            (None, path) => write(self, &access, &path),
        }
    }

    pub(super) fn load(&mut self, result: Value, place: &Place) {
        self.bounds.note_load(result, place);
        self.guard_read(place, &[result], |this, access, path| {
            let mut loaded = this.load_whole(access, path);
            if access.is_signed() {
                loaded = this.scalar(Sp::Bitcast, Type::I32, &[loaded]);
            }
            this.ids[result] = loaded;
        });
    }

    /// Loads the scalar, image or sampler that an access reaches.
    pub(super) fn load_whole(&mut self, access: &Access, path: &[Id]) -> Id {
        let pointer = self.pointer(access.place, path, access.shape);
        let ty = self.out.shape(access.shape, Layout::of(access.storage));
        if matches!(access.shape, Shape::Image(_) | Shape::Sampler) {
            let handle = self.pure(Sp::Load, ty, &[pointer]);
            self.derive_descriptor(handle, &[pointer])
        } else if access.storage.is_read_only() {
            self.pure(Sp::Load, ty, &[pointer])
        } else {
            self.emit(Sp::Load, ty, &[pointer])
        }
    }

    /// Writes the store at the head of `insts`, and under the same branch those after it that
    /// need the same guard, as the components of a vector do. Returns how many it wrote.
    pub(super) fn stores(&mut self, insts: &[Inst]) -> usize {
        let mut run: SmallVec<[(Access, Value, SourceLoc); 4]> = SmallVec::new();
        for inst in insts {
            let Inst::Store { place, value, loc } = inst else {
                break;
            };
            let joins = |access: &Access| match run.first() {
                Some((first, ..)) => !first.checks.is_empty() && first.shares_guard_with(access),
                None => true,
            };
            match self.access(place).filter(joins) {
                Some(access) => run.push((access, *value, *loc)),
                None => break,
            }
        }
        let Some((first, ..)) = run.first() else {
            return 1;
        };
        self.guard_write(first.place, &[], |this, _, _| {
            for (access, value, loc) in &run {
                this.locate(*loc);
                this.store(access, *value);
            }
        });
        run.len()
    }

    fn store(&mut self, access: &Access, value: Value) {
        let path = self.ids_of(&access.place.path);
        let pointer = self.pointer(access.place, &path, access.shape);
        let value = if access.is_signed() {
            self.signed_vector(&[value])
        } else {
            self.id(value)
        };
        self.code.push(Sp::Store, &[pointer, value]);
    }

    pub(super) fn clear(&mut self, variable: VariableId) {
        let zeros = self
            .out
            .zeros(&self.globals.module.variables[variable].shape);
        let pointer = self.variable(variable);
        self.code.push(Sp::Store, &[pointer, zeros]);
    }
}
