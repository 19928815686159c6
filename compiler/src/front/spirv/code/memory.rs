//! Loads and stores, which reach memory one scalar at a time.

use snout_spirv::{Id, Instruction, Kind};
use spirv::{MemoryAccess, StorageClass};

use super::Reader;
use super::items::{Data, Handle, Item, Pointer, Root};
use crate::front::spirv::Result;
use crate::interface::watch::Watch;
use crate::ir::{IntrinsicKind, Op, Place, Shape, Storage, Type, Value};

/// The ways in which a variable's scalars are reached.
enum Route {
    /// Through a place of the IR.
    Memory,
    /// Through the wires of this input or output.
    Port(Id),
    /// In the default block, as GL's loose uniforms are.
    Loose(Id),
}

/// Vulkan's memory model says at each access what the older one says of the variable.
fn asks_for_coherence(mask: u32) -> bool {
    let hints = MemoryAccess::ALIGNED | MemoryAccess::NONTEMPORAL;
    !hints.contains(MemoryAccess::from_bits_retain(mask))
}

impl Reader<'_> {
    /// A pointer to one part of what `pointer` points to.
    pub(super) fn step(&self, mut pointer: Pointer, index: Value) -> Result<Pointer> {
        // Only a struct needs to know the index.
        let part = self
            .module
            .part_type(pointer.ty, self.known(index).unwrap_or(u32::MAX));
        let lacks = || self.invalid(format!("the type %{} has no such part", pointer.ty));
        pointer.ty = part.ok_or_else(lacks)?;
        pointer.path.push(index);
        Ok(pointer)
    }

    /// Each step of a path from the top of a variable: the type that it chooses from, and its index.
    pub(super) fn steps(&self, mut ty: Id, path: &[Value]) -> Vec<(Id, Value)> {
        let step = |&index: &Value| {
            let part = self.module.part_type(ty, self.known(index).unwrap_or(0));
            (std::mem::replace(&mut ty, part.unwrap_or(0)), index)
        };
        path.iter().map(step).collect()
    }

    /// A pointer to each scalar in what `pointer` points to, with its type.
    pub(super) fn leaves(&mut self, pointer: &Pointer) -> Result<Vec<(Pointer, Type)>> {
        let types = self.scalar_types(pointer.ty)?;
        self.spend_steps(types.len())?;
        let mut leaves = Vec::with_capacity(types.len());
        self.add_leaves(pointer.clone(), &mut leaves)?;
        Ok(leaves.into_iter().zip(types.iter().copied()).collect())
    }

    fn add_leaves(&mut self, pointer: Pointer, leaves: &mut Vec<Pointer>) -> Result<()> {
        let ty = self.module.ty(pointer.ty);
        if self.module.is_scalar(ty.id) {
            leaves.push(pointer);
        } else if self.module.scalars(ty.id) > 0 {
            let parts = self.module.parts(ty.id);
            self.spend_steps(parts as usize)?;
            for index in 0..parts {
                let index = self.b.constant(index);
                let part = self.step(pointer.clone(), index)?;
                self.add_leaves(part, leaves)?;
            }
        }
        Ok(())
    }

    fn route(&self, root: Root) -> Route {
        let Root::Global(id) = root else {
            return Route::Memory;
        };
        match self.global(id).class {
            StorageClass::Output if self.has_shadows() => Route::Memory,
            StorageClass::Input | StorageClass::Output => Route::Port(id),
            StorageClass::UniformConstant => Route::Loose(id),
            _ => Route::Memory,
        }
    }

    pub(super) fn load_instruction(&mut self, ty: Id, it: Instruction<'_>) -> Result<Item> {
        let pointer = self.accessed(it.first::<1>()?[0], it.after(1))?;
        self.load_item(ty, pointer)
    }

    pub(super) fn load_item(&mut self, ty: Id, pointer: Pointer) -> Result<Item> {
        if pointer.ty != ty {
            return Err(self.invalid(format!("the result does not have the type %{ty}")));
        }
        if self.module.has_textures(ty) {
            return Ok(Item::Handle(Handle {
                source: pointer,
                sampler: None,
            }));
        }
        let scalars = self.load(&pointer)?.into();
        Ok(Item::Data(Data { ty, scalars }))
    }

    pub(super) fn store_instruction(&mut self, it: Instruction<'_>) -> Result<()> {
        let [pointer, object] = it.first()?;
        let pointer = self.accessed(pointer, it.after(2))?;
        // To the search for hazards, a `clear` declares its variable anew and does not set it.
        let seeks_hazards = matches!(self.setting.options.watch, Some(Watch::Hazards { .. }));
        if let (Root::Local(variable, _), []) = (pointer.root, &pointer.path[..])
            && !(seeks_hazards && self.ir.variables[variable].unset)
            && self.is_null(object)
            && self.module.ty(pointer.ty).depth > 1
        {
            self.b.clear(variable);
            return Ok(());
        }
        let value = self.value(object)?;
        self.store(&pointer, &value)
    }

    pub(super) fn copy_memory(&mut self, it: Instruction<'_>) -> Result<()> {
        let [target, source] = it.first()?;
        let mut target = self.pointer(target)?;
        let mut source = self.pointer(source)?;
        // Each pointer may have a mask of its own. To take both as coherent is never wrong.
        let is_coherent = match *it.after(2) {
            [mask] => asks_for_coherence(mask),
            [mask, _] if mask == MemoryAccess::ALIGNED.bits() => false,
            ref masks => !masks.is_empty(),
        };
        target.is_coherent = is_coherent;
        source.is_coherent = is_coherent;
        let scalars = self.load(&source)?;
        self.store(&target, &scalars)
    }

    /// The pointer of a load or a store that has these memory operands.
    fn accessed(&mut self, id: Id, operands: &[u32]) -> Result<Pointer> {
        Ok(Pointer {
            is_coherent: operands.first().is_some_and(|&it| asks_for_coherence(it)),
            ..self.pointer(id)?
        })
    }

    pub(super) fn load(&mut self, pointer: &Pointer) -> Result<Vec<Value>> {
        if let Some(base) = self.base_address(pointer) {
            return self.load_at(base, pointer);
        }
        let types = self.scalar_types(pointer.ty)?;
        self.follow(pointer, &types, Self::load_from_variable)
    }

    fn load_from_variable(&mut self, pointer: &Pointer) -> Result<Vec<Value>> {
        let leaves = self.leaves(pointer)?.into_iter();
        let load = |(leaf, ty): (Pointer, Type)| match self.route(leaf.root) {
            Route::Memory => self.load_from_memory(&leaf, ty),
            Route::Port(id) => self.read_port(id, &leaf.path, ty, None),
            Route::Loose(id) => self.load_loose(id, &leaf.path, ty),
        };
        leaves.map(load).collect()
    }

    pub(super) fn store(&mut self, pointer: &Pointer, scalars: &[Value]) -> Result<()> {
        self.check_type(scalars, pointer.ty, "the stored value")?;
        self.spend(scalars.len())?;
        if let Some(base) = self.base_address(pointer) {
            return self.store_at(base, pointer, scalars);
        }
        let store = |this: &mut Self, pointer: &Pointer| {
            match this.is_relaxed_variable(pointer.root) {
                true => {
                    let rounded = this.relaxed(scalars);
                    this.store_to_variable(pointer, &rounded)?;
                }
                false => this.store_to_variable(pointer, scalars)?,
            }
            Ok(Vec::new())
        };
        self.follow(pointer, &[], store).map(drop)
    }

    fn store_to_variable(&mut self, pointer: &Pointer, scalars: &[Value]) -> Result<()> {
        for ((leaf, _), &value) in self.leaves(pointer)?.into_iter().zip(scalars) {
            self.note_store(&leaf);
            match self.route(leaf.root) {
                Route::Memory => self.store_to_memory(&leaf, value)?,
                Route::Port(id) if self.global(id).class == StorageClass::Output => {
                    self.write_port(id, &leaf.path, value)?;
                }
                _ => return Err(self.invalid("the variable is read-only")),
            }
        }
        Ok(())
    }

    fn load_from_memory(&mut self, leaf: &Pointer, ty: Type) -> Result<Value> {
        let place = self.place(leaf)?;
        let Some((places, index)) = self.chosen_component(&place) else {
            return Ok(self.b.load(place, ty));
        };
        let loads = places.into_iter().map(|place| self.b.load(place, ty));
        let components: Vec<Value> = loads.collect();
        Ok(self.pick(&components, index, ty))
    }

    fn store_to_memory(&mut self, leaf: &Pointer, value: Value) -> Result<()> {
        let place = self.place(leaf)?;
        if self.ir.variables[place.variable].storage.is_read_only() {
            return Err(self.invalid("the variable is read-only"));
        }
        let Some((places, index)) = self.chosen_component(&place) else {
            self.b.store(place, value);
            return Ok(());
        };
        for (number, place) in (0..).zip(places) {
            let old = self.b.load(place.clone(), self.b.ty(value));
            let is_chosen = self.is_number(index, number);
            let new = self.b.op(Op::Select, &[is_chosen, value, old]);
            self.b.store(place, new);
        }
        Ok(())
    }

    /// If the place is a component, chosen at run time, of a vector of the invocation's own: the
    /// places of all the components, and the index. Selecting among them keeps the vector out of
    /// memory.
    fn chosen_component(&mut self, place: &Place) -> Option<(Vec<Place>, Value)> {
        let index = *place.path.last().filter(|&&it| self.known(it).is_none())?;
        let mut vector = place.clone();
        vector.path.pop();
        let variable = &self.ir.variables[place.variable];
        match variable.shape_at(&vector, &self.b.values) {
            Some(&Shape::Vector(_, length)) if variable.storage.is_internal() => {
                let places = (0..length).map(|number| vector.at(self.b.constant(number)));
                Some((places.collect(), index))
            }
            _ => None,
        }
    }

    /// The place in the IR of something in memory.
    pub(super) fn place(&mut self, pointer: &Pointer) -> Result<Place> {
        let path = pointer.path.clone();
        let id = match pointer.root {
            Root::Local(variable, _) => return Ok(Place { variable, path }),
            Root::Global(id) => id,
            Root::Value(..) => return Err(self.invalid("the pointer is not into a variable")),
        };
        let global = self.global(id);
        if global.class == StorageClass::AtomicCounter {
            return self.counter_place(id, &path);
        }
        let variable = self.variable(id)?;
        match &mut self.ir.variables[variable].storage {
            Storage::Private | Storage::Shared => return Ok(Place { variable, path }),
            Storage::Buffer { coherent, .. } => *coherent |= pointer.is_coherent,
            _ => {}
        }
        let (element, inside) = self.descriptor_element(global.ty, &path);
        let mut place = Place::whole(variable);
        place.path.extend(element);
        place.path.extend_from_slice(inside);
        if self.is_in_row_major_matrix(global.ty, &path) {
            let last = place.path.len() - 1;
            place.path.swap(last - 1, last);
        }
        Ok(place)
    }

    /// Splits a path into the index in a flattened array of descriptors, and the rest.
    pub(super) fn descriptor_element<'p>(
        &mut self,
        ty: Id,
        mut path: &'p [Value],
    ) -> (Option<Value>, &'p [Value]) {
        let mut element = None;
        for length in self.module.without_arrays(ty).1 {
            let Some(&index) = path.split_off_first() else {
                break;
            };
            element = Some(self.flat_index(element, length, index));
        }
        (element, path)
    }

    /// Whether a path ends with the column and the row of a matrix that is stored row by row.
    fn is_in_row_major_matrix(&self, ty: Id, path: &[Value]) -> bool {
        let steps = self.steps(ty, path);
        let [outer @ .., (matrix, _), _] = &steps[..] else {
            return false;
        };
        let member = outer
            .iter()
            .rev()
            .find_map(|&(ty, index)| self.module.members(ty).get(self.known(index)? as usize));
        matches!(self.module.ty(*matrix).kind, Kind::Matrix { .. })
            && member.is_some_and(|member| member.matrix.row_major)
    }

    pub(super) fn array_length(&mut self, it: Instruction<'_>) -> Result<Vec<Value>> {
        let [block, member] = it.first()?;
        let block = self.pointer(block)?;
        let member = self.b.constant(member);
        let array = self.step(block, member)?;
        self.follow(&array, &[Type::I32], |this, array| {
            let place = Some(this.place(array)?);
            this.intrinsic(IntrinsicKind::ArrayLength, place, Vec::new(), &[Type::I32])
        })
    }
}
