//! Loads and stores through a [`Reference`], one scalar at a time.

use smallvec::smallvec;

use super::reference::{
    Path, Reference, Root, for_each_leaf, ir_types, leaf_type, part_count, part_offset, part_type,
};
use super::{Emit, Emitter, Linked, Scalars, internal};
use crate::front::glsl::hir;
use crate::front::glsl::link::{Global, Home, count_opaque};
use crate::front::glsl::types::Type;
use crate::interface::reflection::{NumericType, ScalarType};
use crate::ir::{self, Constant, Op, Place, Shape, Value, VariableId};

/// What is done with the path and the type of each leaf.
type Visit<'v, E> = dyn FnMut(&mut E, &[Value], Type) -> Emit + 'v;

/// Names a variable that the linker shaped.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Shaped {
    /// The array that GL's values of this opaque type index.
    OpaqueArray(Type),
    /// The block or the descriptors of the global with this index.
    Global(usize),
    /// These images again, with the format that an atomic needs.
    ForAtomics(VariableId),
}

/// The type that holds a scalar in a buffer, where a `bool` is an integer.
fn stored_type(ty: Type) -> ir::Type {
    match ty {
        Type::BOOL => ir::Type::I32,
        _ => leaf_type(ty),
    }
}

fn place_at(variable: VariableId, path: &[Value]) -> Place {
    let path = Path::from_slice(path);
    Place { variable, path }
}

impl Emitter<'_> {
    pub(super) fn load(&mut self, reference: &Reference) -> Emit<Scalars> {
        let swizzled = |all: &[Value]| match reference.swizzle {
            Some(swizzle) => swizzle
                .as_slice()
                .iter()
                .map(|&i| all[usize::from(i)])
                .collect(),
            None => Scalars::from_slice(all),
        };
        match reference.root {
            Root::Values(ref values) => Ok(swizzled(values)),
            Root::Constant(constant) => Ok(swizzled(
                &self.constants(&self.unit[constant], reference.ty)?,
            )),
            Root::Variable(variable) => self.map_leaves(reference, |e, path, ty| {
                Ok(e.load_variable(variable, path, ty))
            }),
            Root::Linked(global) => {
                self.map_leaves(reference, |e, path, ty| e.load_linked(global, path, ty))
            }
            Root::Pointer(pointer) => self.map_leaves(reference, |e, path, ty| {
                let stored = e.load_at(pointer, path, stored_type(ty))?;
                Ok(e.decode(stored, ty))
            }),
        }
    }

    pub(super) fn store(&mut self, reference: &Reference, mut values: &[Value]) -> Emit {
        self.visit_leaves(reference, &mut |e, path, ty| {
            let Some(&value) = values.split_off_first() else {
                return Ok(());
            };
            match reference.root {
                Root::Variable(variable) => e.store_variable(variable, path, value),
                Root::Linked(global) => e.store_linked(global, path, ty, value)?,
                Root::Pointer(pointer) => {
                    let stored = e.encode(value, ty);
                    e.store_at(pointer, path, stored)?;
                }
                Root::Values(_) | Root::Constant(_) => {
                    return Err(internal("an r-value is assigned to"));
                }
            }
            Ok(())
        })
    }

    pub(super) fn constants(&mut self, bits: &[u64], ty: Type) -> Emit<Scalars> {
        self.spend(bits.len() as u32)?;
        if let (&[bits], Type::Numeric(_)) = (bits, ty) {
            let constant = Constant::new(leaf_type(ty), bits);
            return Ok(smallvec![self.b.constant(constant)]);
        }
        let mut values = Scalars::with_capacity(bits.len());
        for_each_leaf(self.types, ty, &mut |leaf| {
            values.push(
                self.b
                    .constant(Constant::new(leaf_type(leaf), bits[values.len()])),
            );
        });
        Ok(values)
    }

    pub(super) fn zeros(&mut self, ty: Type) -> Emit<Scalars> {
        self.spend(self.types.components(ty))?;
        let types = ir_types(self.types, ty).into_iter();
        Ok(types.map(|ty| self.b.values.zero(ty)).collect())
    }

    /// A value for the path and type of each scalar or opaque value in something.
    pub(super) fn map_leaves(
        &mut self,
        reference: &Reference,
        mut value_of: impl FnMut(&mut Self, &[Value], Type) -> Emit<Value>,
    ) -> Emit<Scalars> {
        let mut values = Scalars::new();
        self.visit_leaves(reference, &mut |e, path, ty| {
            values.push(value_of(e, path, ty)?);
            Ok(())
        })?;
        Ok(values)
    }

    fn visit_leaves(&mut self, reference: &Reference, visit: &mut Visit<'_, Self>) -> Emit {
        let &Reference { ref path, ty, .. } = reference;
        self.spend(self.types.components(ty))?;
        match (ty.numeric(), reference.swizzle) {
            (Some(n), swizzle) if n.is_scalar() => {
                (0..swizzle.map_or(1, |it| it.len)).try_for_each(|_| visit(self, path, ty))
            }
            (Some(n), Some(swizzle)) => {
                self.visit_components(n, swizzle.as_slice(), &mut Path::from_slice(path), visit)
            }
            _ => self.visit_parts(ty, &mut Path::from_slice(path), visit),
        }
    }

    fn visit_parts(&mut self, ty: Type, path: &mut Path, visit: &mut Visit<'_, Self>) -> Emit {
        if let Some(n) = ty.numeric().filter(|n| n.is_vector()) {
            return self.visit_components(n, &[0, 1, 2, 3][..n.rows.into()], path, visit);
        }
        let Some(count) = part_count(self.types, ty) else {
            return visit(self, path, ty);
        };
        for index in 0..count {
            path.push(self.index_constant(index));
            self.visit_parts(part_type(self.types, ty, index), path, visit)?;
            path.pop();
        }
        Ok(())
    }

    fn visit_components(
        &mut self,
        vector: NumericType,
        components: &[u8],
        path: &mut Path,
        visit: &mut Visit<'_, Self>,
    ) -> Emit {
        for &component in components {
            path.push(self.index_constant(component.into()));
            visit(self, path, Type::scalar(vector.scalar))?;
            path.pop();
        }
        Ok(())
    }

    /// If a path leads to a component, chosen at run time, of a vector of the invocation's own: the
    /// places of all the components, and the index. Selecting among them keeps the vector out of
    /// memory.
    #[inline]
    fn chosen_component(
        &mut self,
        variable: VariableId,
        path: &[Value],
    ) -> Option<(Vec<Place>, Value)> {
        let (&index, path) = path.split_last()?;
        if self.known(index).is_some() || self.is_literal() {
            return None;
        }
        let vector = place_at(variable, path);
        let variable = &self.module.variables[variable];
        match variable.shape_at(&vector, &self.b.values) {
            Some(&Shape::Vector(_, length)) if variable.storage.is_internal() => {
                let places = (0..length).map(|i| vector.at(self.index_constant(i)));
                Some((places.collect(), index))
            }
            _ => None,
        }
    }

    fn load_variable(&mut self, variable: VariableId, path: &[Value], ty: Type) -> Value {
        let ty = leaf_type(ty);
        let Some((places, index)) = self.chosen_component(variable, path) else {
            return self.b.load(place_at(variable, path), ty);
        };
        let components: Scalars = places
            .into_iter()
            .map(|place| self.b.load(place, ty))
            .collect();
        let zero = self.b.values.zero(ty);
        self.pick(&components, index, zero)
    }

    fn store_variable(&mut self, variable: VariableId, path: &[Value], value: Value) {
        let Some((places, index)) = self.chosen_component(variable, path) else {
            return self.b.store(place_at(variable, path), value);
        };
        for (i, place) in (0..).zip(places) {
            let old = self.b.load(place.clone(), self.b.ty(value));
            let chosen = self.is_index(index, i);
            let new = self.b.op(Op::Select, &[chosen, value, old]);
            self.b.store(place, new);
        }
    }

    fn load_linked(&mut self, index: usize, path: &[Value], ty: Type) -> Emit<Value> {
        let global = &self.linked()?.stage.globals[index];
        match &global.home {
            Home::Wired(wiring) => self.read_wired(global, wiring, path, ty, None),
            Home::Loose { opaque, .. } if ty.is_resource() => {
                let first = opaque
                    .iter()
                    .find(|first| first.0 == ty)
                    .map_or(0, |first| first.1);
                Ok(self.opaque_value(global.variable.ty, path, ty, first))
            }
            Home::Descriptor(_) => Ok(self.opaque_value(global.variable.ty, path, ty, 0)),
            _ => {
                let place = self.buffer_place(index, path)?;
                let stored = self.b.load(place, stored_type(ty));
                Ok(self.decode(stored, ty))
            }
        }
    }

    /// The scalar that a value of its [`stored_type`] stands for.
    fn decode(&mut self, stored: Value, ty: Type) -> Value {
        match ty {
            Type::BOOL => self.cast(stored, ScalarType::Uint, ScalarType::Bool),
            _ => stored,
        }
    }

    fn encode(&mut self, value: Value, ty: Type) -> Value {
        match ty {
            Type::BOOL => self.cast(value, ScalarType::Bool, ScalarType::Uint),
            _ => value,
        }
    }

    fn store_linked(&mut self, index: usize, path: &[Value], ty: Type, value: Value) -> Emit {
        let global = &self.linked()?.stage.globals[index];
        if let Home::Wired(wiring) = &global.home {
            return self.write_wired(global, wiring, path, value);
        }
        let value = self.encode(value, ty);
        let place = self.buffer_place(index, path)?;
        self.b.store(place, value);
        Ok(())
    }

    /// The value of an opaque leaf: the `first` of its type in the uniform, plus those before it.
    fn opaque_value(&mut self, mut ty: Type, path: &[Value], leaf: Type, mut first: u32) -> Value {
        let types = self.types;
        let count = |ty| count_opaque(types, ty, &|other| other == leaf);
        let mut terms = Scalars::new();
        for &step in path {
            let known = self.known(step);
            match known {
                Some(index) => first = first.wrapping_add(part_offset(types, ty, index, count)),
                None => {
                    let stride = self.index_constant(part_offset(types, ty, 1, count));
                    terms.push(self.b.op(Op::IMul, &[step, stride]));
                }
            }
            ty = part_type(types, ty, known.unwrap_or(0));
        }
        let first = self.index_constant(first);
        terms
            .into_iter()
            .fold(first, |sum, term| self.b.op(Op::IAdd, &[sum, term]))
    }

    /// The module's copy of a variable that the linker shaped.
    pub(super) fn resource(&mut self, which: Shaped, variable: &ir::Variable) -> VariableId {
        let entry = self.resources.entry(which);
        *entry.or_insert_with(|| self.module.variables.push(variable.clone()))
    }

    /// The place that an atomic or a length works on.
    pub(super) fn place(&mut self, root: &Root, path: &[Value]) -> Emit<Place> {
        match *root {
            Root::Variable(variable) => Ok(place_at(variable, path)),
            Root::Linked(index) => self.buffer_place(index, path),
            _ => Err(internal("a value is in no variable")),
        }
    }

    fn buffer_place(&mut self, index: usize, path: &[Value]) -> Emit<Place> {
        let Linked { program, stage } = self.linked()?;
        let global = &stage.globals[index];
        match (&global.home, &program.resources.default_block) {
            (
                &Home::Loose {
                    member: Some(member),
                    ..
                },
                Some(block),
            ) => {
                let copy = || self.module.variables.push(block.clone());
                let mut place = Place::whole(*self.default_block.get_or_insert_with(copy));
                place.path.push(self.index_constant(member));
                path.iter().for_each(|&step| place.path.push(step));
                Ok(place)
            }
            (Home::Block(variable), _) => {
                let variable = self.resource(Shaped::Global(index), variable);
                Ok(self.block_place(global, variable, path))
            }
            _ => Err(internal("a global is not in a buffer")),
        }
    }

    fn block_place(&mut self, global: &Global, variable: VariableId, mut path: &[Value]) -> Place {
        let mut place = Place::whole(variable);
        // An array of arrays of blocks is flattened.
        let mut ty = global.variable.ty;
        while let (Some(array), [index, rest @ ..]) = (self.types.as_array(ty), path) {
            let index = match place.path.pop() {
                None => *index,
                Some(outer) => {
                    let length = self.index_constant(array.length.unwrap_or(0));
                    let start = self.b.op(Op::IMul, &[outer, length]);
                    self.b.op(Op::IAdd, &[start, *index])
                }
            };
            place.path.push(index);
            ty = array.element;
            path = rest;
        }
        let in_block = place.path.len();
        place.path.extend_from_slice(path);
        self.transpose_if_row_major(&global.variable, ty, &mut place.path[in_block..]);
        place
    }

    /// The member that a path from the top of a block leads into.
    pub(super) fn member_at<'b>(
        &self,
        block: &'b hir::Variable,
        path: &[Value],
    ) -> Option<&'b hir::BlockMember> {
        let index = self.known(*path.first()?)?;
        block.members().get(index as usize)
    }

    /// Swaps the end of a path from the top of a block of type `ty`, if that is the column and the
    /// row of a row-major matrix.
    pub(super) fn transpose_if_row_major(
        &self,
        block: &hir::Variable,
        ty: Type,
        path: &mut [Value],
    ) {
        let member = self.member_at(block, path);
        let is_row_major = member.is_some_and(|member| member.qualifiers.layout.row_major);
        if let (true, [to_matrix @ .., column, row]) = (is_row_major, path) {
            let step = |ty, &step| part_type(self.types, ty, self.known(step).unwrap_or(0));
            let end = to_matrix.iter().fold(ty, step);
            if end.numeric().is_some_and(|ty| ty.is_matrix()) {
                std::mem::swap(column, row);
            }
        }
    }
}
