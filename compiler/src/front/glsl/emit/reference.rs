//! References: what an expression of variables, fields, indices and swizzles names.

use smallvec::SmallVec;

use super::address::Pointer;
use super::{Emit, Emitter, Scalars, internal};
use crate::front::glsl::hir::{self, ExprId, ExprKind, Swizzle};
use crate::front::glsl::link::Home;
use crate::front::glsl::qualifiers::Storage;
use crate::front::glsl::types::{Type, Types};
use crate::ir::{self, Op, Shape, Value, VariableId};
use crate::limits;

/// One index for each level of a GLSL type.
pub(super) type Path = SmallVec<[Value; 4]>;

/// Where a whole value is.
pub(super) enum Root {
    /// It is computed already.
    Values(Scalars),
    /// It is a constant of the current unit.
    Constant(hir::Constant),
    /// In an IR variable whose shape mirrors the type.
    Variable(VariableId),
    /// Where the linker put this global: in a buffer, or in inputs or outputs.
    Linked(usize),
    /// In the block that a reference points at.
    Pointer(Pointer),
}

// The derived method would copy values one by one.
impl Clone for Root {
    #[inline]
    fn clone(&self) -> Root {
        match *self {
            Root::Values(ref values) => Root::Values(Scalars::from_slice(values)),
            Root::Constant(constant) => Root::Constant(constant),
            Root::Variable(variable) => Root::Variable(variable),
            Root::Linked(global) => Root::Linked(global),
            Root::Pointer(pointer) => Root::Pointer(pointer),
        }
    }
}

/// A part of a value.
pub(super) struct Reference {
    pub(super) root: Root,
    /// Empty for values and constants, which are narrowed at each step instead.
    pub(super) path: Path,
    /// The type at the end of the path.
    pub(super) ty: Type,
    pub(super) swizzle: Option<Swizzle>,
}

impl Reference {
    pub(super) fn whole(root: Root, ty: Type) -> Reference {
        Reference {
            root,
            path: Path::new(),
            ty,
            swizzle: None,
        }
    }
}

/// The IR type of a scalar, of a vector's or matrix's components, or of an opaque value.
pub(super) fn leaf_type(ty: Type) -> ir::Type {
    ty.as_numbers()
        .map_or(ir::Type::I32, |numeric| numeric.scalar.ir_type())
}

/// The number of parts that one step chooses from, or `None` for a scalar or opaque value.
pub(super) fn part_count(types: &Types, ty: Type) -> Option<u32> {
    match ty {
        Type::Numeric(n) if n.is_matrix() => Some(n.columns.into()),
        Type::Numeric(n) if n.is_vector() => Some(n.rows.into()),
        Type::Array(id) => Some(types[id].length.unwrap_or(0)),
        Type::Struct(_) => Some(types.fields(ty).len() as u32),
        _ => None,
    }
}

/// The type of a part. Only a struct needs the true `index`.
pub(super) fn part_type(types: &Types, ty: Type, index: u32) -> Type {
    types
        .element(ty)
        .unwrap_or_else(|| types.fields(ty)[index as usize].ty)
}

/// The total `size` of the parts before this one.
pub(super) fn part_offset(types: &Types, ty: Type, index: u32, size: impl Fn(Type) -> u32) -> u32 {
    match types.element(ty) {
        Some(element) => index.wrapping_mul(size(element)),
        None => types.fields(ty)[..index as usize]
            .iter()
            .map(|field| size(field.ty))
            .sum(),
    }
}

/// Visits the type of each scalar and opaque value in a type.
pub(super) fn for_each_leaf(types: &Types, ty: Type, visit: &mut impl FnMut(Type)) {
    match (ty, part_count(types, ty)) {
        (Type::Void, _) => {}
        (Type::Numeric(n), _) => (0..n.components()).for_each(|_| visit(Type::scalar(n.scalar))),
        (_, None) => visit(ty),
        (_, Some(count)) => {
            (0..count).for_each(|i| for_each_leaf(types, part_type(types, ty, i), visit))
        }
    }
}

pub(super) fn ir_types(types: &Types, ty: Type) -> SmallVec<[ir::Type; 16]> {
    let mut all = SmallVec::new();
    for_each_leaf(types, ty, &mut |leaf| all.push(leaf_type(leaf)));
    all
}

fn shape(types: &Types, ty: Type) -> Shape {
    match (ty, part_count(types, ty)) {
        (_, None) => Shape::Scalar(leaf_type(ty)),
        (Type::Numeric(n), Some(count)) if n.is_vector() => Shape::Vector(leaf_type(ty), count),
        (Type::Struct(_), _) => {
            Shape::structure(types.fields(ty).iter().map(|field| shape(types, field.ty)))
        }
        (_, Some(count)) => Shape::array(shape(types, part_type(types, ty, 0)), count),
    }
}

impl Emitter<'_> {
    pub(super) fn new_variable(
        &mut self,
        name: &str,
        ty: Type,
        storage: ir::Storage,
    ) -> Emit<VariableId> {
        limits::VARIABLE_SCALARS.check(self.types.components(ty))?;
        let variable = ir::Variable::new(name.to_owned(), shape(self.types, ty), storage);
        Ok(self.module.variables.push(variable))
    }

    /// Evaluates the indices in an expression, but does not read what it names.
    pub(super) fn reference(&mut self, id: ExprId) -> Emit<Reference> {
        let expr = &self.unit[id];
        match expr.kind {
            ExprKind::Constant(constant) => Ok(Reference::whole(Root::Constant(constant), expr.ty)),
            ExprKind::Variable(variable) => self.variable(variable),
            ExprKind::Referent(reference, ty) => {
                let address = self.scalar(reference)?;
                Ok(Reference::whole(
                    Root::Pointer(Pointer { address, ty }),
                    expr.ty,
                ))
            }
            ExprKind::Field(base, field) => {
                let base = self.reference(base)?;
                let index = self.index_constant(field);
                self.step(base, index)
            }
            ExprKind::Index(base, index) => {
                let base = self.reference(base)?;
                let index = self.scalar(index)?;
                self.index(base, index)
            }
            ExprKind::Swizzle(base, mut swizzle) => {
                let base = self.reference(base)?;
                if let Some(inner) = base.swizzle {
                    swizzle.components =
                        swizzle.components.map(|i| inner.components[usize::from(i)]);
                }
                Ok(Reference {
                    swizzle: Some(swizzle),
                    ..base
                })
            }
            _ => Ok(Reference::whole(
                Root::Values(self.expression(id)?),
                expr.ty,
            )),
        }
    }

    pub(super) fn variable(&mut self, id: hir::VariableId) -> Emit<Reference> {
        if let Some(global) = self.global_index(id)? {
            return self.global(global);
        }
        let root = self.locals[id.index()].clone();
        let root = root.ok_or_else(|| internal("a variable is not declared"))?;
        Ok(Reference::whole(root, self.unit[id].ty))
    }

    /// Which of the stage's globals a variable of the current unit is.
    pub(super) fn global_index(&self, id: hir::VariableId) -> Emit<Option<usize>> {
        Ok(self.links()?.globals[id.index()])
    }

    pub(super) fn global(&mut self, index: usize) -> Emit<Reference> {
        let root = match &self.globals[index] {
            Some(root) => root.clone(),
            None => {
                let root = self.declare_global(index)?;
                self.globals[index].insert(root).clone()
            }
        };
        Ok(Reference::whole(
            root,
            self.linked()?.stage.globals[index].variable.ty,
        ))
    }

    fn declare_global(&mut self, index: usize) -> Emit<Root> {
        let linked = self.linked()?;
        let global = &linked.stage.globals[index];
        let storage = match (&global.home, global.storage()) {
            (Home::Module, Storage::Shared) => ir::Storage::Shared,
            (Home::Module, _) => ir::Storage::Private,
            _ if self.has_shadow(global) => ir::Storage::Private,
            _ => return Ok(Root::Linked(index)),
        };
        let variable =
            self.new_variable(linked.program.name_of(global), global.variable.ty, storage)?;
        self.module.variables[variable].precise = self.is_precise(global)?;
        self.module.variables[variable].zeroed =
            storage == ir::Storage::Shared && global.variable.initializer.is_some();
        self.module.variables[variable].unset = storage == ir::Storage::Private
            && global.storage() != Storage::In
            && global.variable.initializer.is_none();
        Ok(Root::Variable(variable))
    }

    fn index(&mut self, mut base: Reference, mut index: Value) -> Emit<Reference> {
        if let Some(swizzle) = base.swizzle.take() {
            // An index that is out of range stays so.
            let components = swizzle
                .as_slice()
                .iter()
                .map(|&i| self.index_constant(i.into()));
            let components: Scalars = components.collect();
            let outside = self.index_constant(u32::MAX);
            index = self.pick(&components, index, outside);
        }
        if part_count(self.types, base.ty).is_none() {
            return Ok(base);
        }
        self.step(base, index)
    }

    fn step(&mut self, mut base: Reference, index: Value) -> Emit<Reference> {
        let types = self.types;
        let whole = base.ty;
        let known = self
            .known(index)
            .filter(|&index| Some(index) < part_count(types, whole));
        let ty = part_type(types, whole, known.unwrap_or(0));
        let extent = |index| (types.components_before(whole, index), types.components(ty));
        match (&mut base.root, known.map(extent)) {
            (Root::Values(values), Some((start, len))) => {
                *values = Scalars::from_slice(&values[start as usize..][..len as usize]);
            }
            (Root::Constant(constant), Some((start, len))) => {
                *constant = hir::Constant {
                    start: constant.start + start,
                    len,
                };
            }
            (Root::Values(_) | Root::Constant(_), None) => {
                return self.index_value(base, index, ty);
            }
            (Root::Variable(_) | Root::Linked(_) | Root::Pointer(_), _) => base.path.push(index),
        }
        Ok(Reference { ty, ..base })
    }

    /// Indexes, at run time, a value that is in no variable.
    fn index_value(&mut self, base: Reference, index: Value, ty: Type) -> Emit<Reference> {
        let variable = match base.root {
            _ if base.ty.numeric().is_some_and(|it| it.is_vector()) && !self.is_literal() => {
                let components = self.load(&base)?;
                let zero = self.b.values.zero(leaf_type(ty));
                let component = self.pick(&components, index, zero);
                return Ok(Reference::whole(Root::Values([component][..].into()), ty));
            }
            Root::Constant(constant) => self.table(constant, base.ty)?,
            _ => {
                let variable = self.new_variable("indexed", base.ty, ir::Storage::Local)?;
                let values = self.load(&base)?;
                self.store(
                    &Reference::whole(Root::Variable(variable), base.ty),
                    &values,
                )?;
                self.made_up(variable)
            }
        };
        Ok(Reference {
            path: [index][..].into(),
            ..Reference::whole(Root::Variable(variable), ty)
        })
    }

    fn table(&mut self, constant: hir::Constant, ty: Type) -> Emit<VariableId> {
        let key = (self.unit_index, constant);
        if let Some(&variable) = self.tables.get(&key) {
            return Ok(variable);
        }
        let variable = self.new_variable("table", ty, ir::Storage::Private)?;
        self.module.variables[variable].initializer = Some(self.unit[constant].into());
        self.tables.insert(key, variable);
        Ok(self.made_up(variable))
    }

    /// `choices[index]`, or `outside` if there is no such choice.
    pub(super) fn pick(&mut self, choices: &[Value], index: Value, outside: Value) -> Value {
        if let Some(index) = self.known(index) {
            return choices.get(index as usize).copied().unwrap_or(outside);
        }
        self.b.pick(choices, index, outside)
    }

    pub(super) fn is_index(&mut self, index: Value, number: u32) -> Value {
        let number = self.index_constant(number);
        self.b.op(Op::IEq, &[index, number])
    }
}
