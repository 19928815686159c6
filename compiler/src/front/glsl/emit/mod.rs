//! Generates the IR of one linked stage.
//!
//! Every value is a flat list of [`Scalars`]. Whatever is assigned to lives in an IR variable, and
//! is left for the optimiser to split and promote. Functions stay functions: their parameters are
//! the scalars of the `in` arguments, and their results those of the return value and then of the
//! `out` arguments. The builder folds operations on constants, which is how
//! [`evaluate`] computes constant expressions with the very same code.

mod address;
mod builtin_call;
mod construct;
mod expression;
mod fetch;
mod function;
mod instances;
mod interface;
mod locations;
mod memory;
mod reference;
mod statement;
mod subgroup;
mod subroutine;
#[cfg(test)]
mod tests;
mod texture;
mod watched;

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use self::instances::Aliases;
use self::locations::Locations;
use self::memory::Shaped;
use self::reference::Root;
use super::builtins::BuiltinVar;
use super::hir::{self, ExprId, Unit};
use super::link::{LinkedStage, Linker, UnitLinks};
use super::types::Types;
use crate::front::Options;
use crate::front::num::{Num, Sink};
use crate::interface::reflection::ScalarType;
use crate::interface::watch::Watch;
use crate::ir::{self, Builder, Module, SourceTable, Value, VariableId};
use crate::limits;
use crate::{CompileError, Stage};

/// The scalars of a value: fields, elements and columns in order. An opaque value is one integer.
type Scalars = SmallVec<[Value; 4]>;

/// The error is boxed to keep the frames of the recursion small.
type Emit<T = ()> = Result<T, Box<CompileError>>;

/// The stage that is being generated, in its program.
#[derive(Clone, Copy)]
struct Linked<'a> {
    program: &'a Linker<'a>,
    stage: &'a LinkedStage,
}

struct Emitter<'a> {
    b: Builder,
    /// Those of its constants that nearly every access needs.
    small_indices: [Option<Value>; 16],
    module: Module,
    types: &'a Types,
    force_abs_sqrt: bool,
    watch: Option<Watch>,
    /// The unit that the code at hand is from, and its index in the program.
    unit: &'a Unit<'a>,
    unit_index: usize,
    /// `None` for a constant expression.
    linked: Option<Linked<'a>>,
    links: Option<&'a UnitLinks>,
    /// The instructions of the functions that are done, and the stores of this one.
    spent: usize,

    /// Where each of the stage's globals is, once it has been named.
    globals: Vec<Option<Root>>,
    /// Where the locals and parameters of the function at hand are, by their ids in its unit.
    locals: Vec<Option<Root>>,
    /// Which global each built-in is, once it has been needed without being named.
    builtins: FxHashMap<BuiltinVar, Option<usize>>,
    /// The globals that are connected inputs or outputs, and have shadows.
    shadowed: Rc<[usize]>,
    /// The IR function for each of the stage's routines that is done.
    functions: Vec<Option<ir::FunctionId>>,
    /// The same for the routines that have [`instances`].
    instances: FxHashMap<(usize, Aliases), ir::FunctionId>,
    /// Those of the instance at hand.
    aliases: Aliases,
    inputs_and_outputs: FxHashMap<ir::Storage, VariableId>,
    /// The module's copies of the variables that the linker shaped.
    default_block: Option<VariableId>,
    resources: FxHashMap<Shaped, VariableId>,
    /// The constants that are indexed at run time, by their unit.
    tables: FxHashMap<(usize, hir::Constant), VariableId>,
    source: SourceTable,
    locations: Locations,

    frame: function::Frame<'a>,
}

/// The IR of a stage.
pub(super) fn emit_stage(
    program: &Linker,
    stage: &LinkedStage,
    options: Options,
) -> Result<Module, CompileError> {
    let unit = &program.units[stage.units[0].index];
    let mut emitter = Emitter::new(stage.stage, unit, &program.types, options.force_abs_sqrt);
    emitter.watch = options.watch;
    emitter.linked = Some(Linked { program, stage });
    emitter.globals = vec![None; stage.globals.len()];
    emitter.inputs_and_outputs.reserve(stage.wire_count());
    emitter.module.variables.reserve(stage.wire_count() + 8);
    emitter.shadowed = emitter.list_shadowed(&stage.globals).collect();
    let variables = stage.units.iter().map(|unit| unit.globals.len()).max();
    emitter.locals = vec![None; variables.unwrap_or(0)];
    emitter.functions = vec![None; stage.routines.len()];
    emitter.module.modes = stage.modes.clone();
    emitter.module.loops = stage.loops.iter().cloned().collect();
    if options.watch == Some(Watch::Coverage) {
        emitter.outline().map_err(|error| *error)?;
        emitter.list_declarations(program, stage);
    }
    emitter.functions().map_err(|error| *error)?;
    emitter.module.source = emitter.source.into();
    Ok(emitter.module)
}

/// The bits of each scalar of a constant expression, or `None` if it has no constant value.
pub(super) fn evaluate(
    unit: &Unit,
    expr: ExprId,
    types: &Types,
    force_abs_sqrt: bool,
) -> Emit<Option<Vec<u64>>> {
    let mut emitter = Emitter::new(unit.dialect.stage, unit, types, force_abs_sqrt);
    let scalars = match emitter.expression(expr) {
        Ok(scalars) => scalars,
        Err(error) if matches!(*error, CompileError::Limit { .. }) => return Err(error),
        Err(_) => return Ok(None),
    };
    let bits = |&value| Some(emitter.b.values.as_constant(value)?.bits());
    Ok(scalars.iter().map(bits).collect())
}

fn folding_builder() -> Builder {
    let mut builder = Builder::default();
    builder.folds = true;
    builder
}

fn not_constant() -> Box<CompileError> {
    internal("the expression is not constant")
}

/// For a tree that breaks what the checker promises.
#[cold]
fn internal(message: &str) -> Box<CompileError> {
    Box::new(CompileError::Internal {
        pass: "IR generation".to_owned(),
        message: message.to_owned(),
    })
}

impl<'a> Emitter<'a> {
    fn new(stage: Stage, unit: &'a Unit<'a>, types: &'a Types, force_abs_sqrt: bool) -> Self {
        Emitter {
            b: folding_builder(),
            small_indices: Default::default(),
            module: Module::new(stage),
            types,
            force_abs_sqrt,
            watch: None,
            unit,
            unit_index: 0,
            linked: None,
            links: None,
            spent: 0,
            globals: Vec::new(),
            locals: Vec::new(),
            builtins: FxHashMap::default(),
            shadowed: Rc::default(),
            functions: Vec::new(),
            instances: FxHashMap::default(),
            aliases: Aliases::new(),
            inputs_and_outputs: FxHashMap::default(),
            default_block: None,
            resources: FxHashMap::default(),
            tables: FxHashMap::default(),
            source: SourceTable::default(),
            locations: Locations::default(),
            frame: function::Frame::default(),
        }
    }

    fn linked(&self) -> Emit<Linked<'a>> {
        self.linked.ok_or_else(not_constant)
    }

    /// What the names of the unit at hand mean in the stage.
    fn links(&self) -> Emit<&'a UnitLinks> {
        self.links.ok_or_else(not_constant)
    }

    fn enter_unit(&mut self, index: usize) -> Emit {
        self.unit = &self.linked()?.program.units[index];
        self.unit_index = index;
        self.links = Some(self.linked()?.stage.unit(index));
        self.locations.leave_unit();
        Ok(())
    }

    /// Accounts for instructions that are about to be made. A short assignment can copy a huge
    /// array, so the size of the source is no bound.
    fn spend(&mut self, instructions: u32) -> Emit {
        self.spent += instructions as usize;
        Ok(limits::INSTRUCTIONS.check(self.spent + self.b.values.len())?)
    }

    /// Emits arithmetic.
    fn compute<T>(&mut self, formula: impl for<'n> FnOnce(&'n dyn Sink) -> T) -> T {
        formula(&RefCell::new(&mut self.b))
    }

    /// Emits arithmetic that is done in halves if it `is_relaxed`.
    fn at_precision<T>(&mut self, is_relaxed: bool, emit: impl FnOnce(&mut Self) -> T) -> T {
        self.b.relaxed = is_relaxed;
        let result = emit(self);
        self.b.relaxed = false;
        result
    }

    /// Rounds floats to halves if they belong to an expression that is relaxed.
    fn round_for(&mut self, expr: ExprId, scalars: &mut [Value]) {
        if self.unit[expr].is_relaxed() {
            for value in scalars {
                *value = self.b.relax(*value);
            }
        }
    }

    /// What a constructor of `to` makes of a scalar.
    fn cast(&mut self, value: Value, from: ScalarType, to: ScalarType) -> Value {
        self.compute(|sink| Num::new(sink, value, from).convert(to).value)
    }

    /// A small number with 32 bits, for what takes no other. Any other value stays as it is.
    fn widen(&mut self, value: Value, is_signed: bool) -> Value {
        match small_type(self.b.ty(value), is_signed) {
            Some(small) => self.cast(value, small, small.widened()),
            None => value,
        }
    }

    /// Undoes [`widen`](Self::widen) for a value of type `ty`.
    fn narrow(&mut self, value: Value, ty: ir::Type) -> Value {
        match small_type(ty, false) {
            Some(small) => self.cast(value, small.widened(), small),
            None => value,
        }
    }

    /// Whether the stage's invocations run in quads, and so have derivatives.
    fn has_quads(&self) -> bool {
        let has_group = |linked: Linked| linked.stage.layout.derivative_group.is_some();
        self.module.stage == Stage::Fragment || self.linked.is_some_and(has_group)
    }

    #[inline]
    fn index_constant(&mut self, index: u32) -> Value {
        match self.small_indices.get_mut(index as usize) {
            Some(known) => *known.get_or_insert_with(|| self.b.constant(index)),
            None => self.b.constant(index),
        }
    }

    /// The number that an index is, if it is constant.
    fn known(&self, index: Value) -> Option<u32> {
        self.b
            .values
            .as_constant(index)
            .map(|constant| constant.bits() as u32)
    }
}

fn small_type(ty: ir::Type, is_signed: bool) -> Option<ScalarType> {
    match ty {
        ir::Type::F16 => Some(ScalarType::Float16),
        ir::Type::I8 | ir::Type::I16 => Some(ScalarType::integer(ty.bits(), is_signed)),
        _ => None,
    }
}

/// The type that [`Emitter::widen`] gives.
fn widened(ty: ir::Type) -> ir::Type {
    small_type(ty, false).map_or(ty, |small| small.widened().ir_type())
}

fn values<'n>(nums: impl IntoIterator<Item = Num<'n>>) -> Scalars {
    let mut values = Scalars::new();
    nums.into_iter().for_each(|num| values.push(num.value));
    values
}
