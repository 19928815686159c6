//! Checks that a module keeps the IR's rules:
//!
//! - There is an entry point, without parameters or results.
//! - Each variable's shape suits its storage, and so does each access to it.
//! - Each value is defined once, and is used only where it is visible.
//! - Operands have the types that their operation, place, callee or intrinsic takes, and
//!   results have the types that it gives.
//! - A path has a 32-bit index for each level, constant for a struct.
//! - A function calls only those before it.
//! - Each jump has something to reach, and passes the types that are expected there.
//! - No jump leaves a continue block but its own last one.
//! - The labels of a `switch` differ, and a loop's source is in the ledger.

mod intrinsics;
#[cfg(test)]
mod tests;
mod variables;

use std::fmt;

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashSet;

use super::text::statement_text;
use super::{
    Block, Call, Def, FunctionId, Inst, Intrinsic, Jump, Loop, Module, Op, Place, Shape, Storage,
    Switch, Type, Value, Values, Variable, VariableId,
};
use crate::Stage;
pub(super) use variables::check_shape;

/// A rule of the IR that a module breaks, and where.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ValidationError(String);

impl Module {
    /// Checks that the module is well formed. Every pass must leave it so.
    pub fn validate(&self) -> Result<(), ValidationError> {
        check(self).map_err(|(site, message)| {
            ValidationError(match site {
                Site::Module => message,
                Site::Variable(id) => format!("@{}: {message}", self.variables[id].name),
                Site::Statement(function, index) => {
                    let name = &self.functions[function].name;
                    let statement = statement_text(self, function, index);
                    format!("in {name}, at `{statement}`: {message}")
                }
            })
        })
    }

    /// Checks the place, operands and results of an intrinsic that is about to be added.
    pub(crate) fn check_intrinsic(&self, intrinsic: &Intrinsic, values: &Values) -> Check {
        let checker = Checker {
            module: self,
            function: self.functions.next_key(),
            values,
            states: SecondaryMap::new(),
            statements: 0,
        };
        checker.intrinsic(intrinsic)
    }
}

impl Variable {
    /// Checks that its shape suits its storage.
    pub(crate) fn check(&self) -> Check {
        variables::check(self)
    }
}

/// Where a fault is.
pub(super) enum Site {
    Module,
    Variable(VariableId),
    /// Statements are the instructions and the jumps, counted in program order.
    Statement(FunctionId, usize),
}

type Check<T = ()> = Result<T, String>;

fn require(holds: bool, message: &str) -> Check {
    if holds { Ok(()) } else { Err(message.into()) }
}

pub(super) fn check(module: &Module) -> Result<(), (Site, String)> {
    let entry = module.functions.last().map(|(_, function)| function);
    let is_entry = entry.is_some_and(|f| f.results.is_empty() && f.body.params.is_empty());
    let message = "the last function must be an entry point, without parameters or results";
    require(is_entry, message).map_err(|message| (Site::Module, message))?;

    let named = module.named_variables();
    for (id, variable) in module.variables.iter().filter(|v| named.contains(v.0)) {
        variables::check(variable).map_err(|message| (Site::Variable(id), message))?;
    }
    for (id, function) in &module.functions {
        let mut checker = Checker {
            module,
            function: id,
            values: &function.values,
            states: SecondaryMap::new(),
            statements: 0,
        };
        let targets = Targets {
            returned: Some(&function.results),
            ..Targets::default()
        };
        let params = checker.define(&function.body.params);
        let outcome = params.and_then(|()| checker.block(&function.body, targets));
        outcome.map_err(|e| (Site::Statement(id, checker.statements.saturating_sub(1)), e))?;
    }
    Ok(())
}

pub(super) fn wrong_operands(op: Op, types: &[Type]) -> String {
    format!("{} does not take {}", op.name(), TypeList(types))
}

struct TypeList<'a>(&'a [Type]);

impl fmt::Display for TypeList<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<&str> = self.0.iter().map(|ty| ty.name()).collect();
        write!(f, "({})", names.join(", "))
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
enum State {
    #[default]
    Undefined,
    Visible,
    OutOfScope,
}

/// The types that each jump must pass from some block. `None` where it is not allowed.
#[derive(Clone, Copy, Default)]
struct Targets<'a> {
    merged: Option<&'a [Type]>,
    left: Option<&'a [Type]>,
    broken: Option<&'a [Type]>,
    continued: Option<&'a [Type]>,
    repeated: Option<&'a [Type]>,
    returned: Option<&'a [Type]>,
}

impl Targets<'_> {
    /// Those that still hold one block further in.
    fn nested(self) -> Self {
        Targets {
            merged: None,
            repeated: None,
            ..self
        }
    }
}

struct Checker<'a> {
    module: &'a Module,
    function: FunctionId,
    values: &'a Values,
    states: SecondaryMap<Value, State>,
    /// How many have been begun.
    statements: usize,
}

impl<'a> Checker<'a> {
    fn expect_types(&self, what: &str, values: &[Value], expected: &[Type]) -> Check {
        let types = values.iter().map(|&value| self.values.ty(value));
        if types.eq(expected.iter().copied()) {
            return Ok(());
        }
        let found = self.values.types(values);
        let expected = TypeList(expected);
        let found = TypeList(&found);
        Err(format!("the {what} must be {expected}, not {found}"))
    }

    /// Brings parameters or results into scope.
    fn define(&mut self, values: &[Value]) -> Check {
        values.iter().try_for_each(|&value| {
            let is_opaque = self.values[value] == Def::Opaque;
            require(is_opaque, "a result or parameter has another definition")?;
            self.reveal(value)
        })
    }

    fn reveal(&mut self, value: Value) -> Check {
        let old = std::mem::replace(&mut self.states[value], State::Visible);
        require(old == State::Undefined, "a value is defined twice")
    }

    fn hide(&mut self, values: &[Value]) {
        for &value in values {
            self.states[value] = State::OutOfScope;
        }
    }

    fn is_visible(&self, value: Value) -> bool {
        self.states[value] == State::Visible || self.values.as_constant(value).is_some()
    }

    /// Its parameters are the caller's to define.
    fn block(&mut self, block: &Block, targets: Targets) -> Check {
        for inst in &block.insts {
            self.statements += 1;
            self.inst(inst, targets.nested())?;
        }
        self.statements += 1;
        self.jump(block, targets)?;
        for inst in &block.insts {
            self.hide(inst.results());
        }
        Ok(())
    }

    fn arm(&mut self, block: &Block, targets: Targets) -> Check {
        require(block.params.is_empty(), "an arm has parameters")?;
        self.block(block, targets)
    }

    fn jump(&self, block: &Block, targets: Targets) -> Check {
        let visible = block.args.iter().all(|&arg| self.is_visible(arg));
        require(visible, "an argument is not visible here")?;
        let ends_well = targets.repeated.is_none() || block.jump == Jump::Repeat;
        require(ends_well, "a continue block must end in `repeat`")?;
        let expected = match block.jump {
            Jump::Merge => targets.merged,
            Jump::Leave => targets.left,
            Jump::Break => targets.broken,
            Jump::Continue => targets.continued,
            Jump::Repeat => targets.repeated,
            Jump::Return => targets.returned,
            Jump::Discard if self.module.stage != Stage::Fragment => None,
            Jump::Discard => targets.returned.map(|_| &[][..]),
            Jump::Unreachable => Some(&[][..]),
        };
        let expected = expected.ok_or("this jump is not allowed here")?;
        self.expect_types("jump's arguments", &block.args, expected)
    }

    fn inst(&mut self, inst: &Inst, targets: Targets) -> Check {
        let mut visible = true;
        inst.for_each_operand(self.values, |&value| visible &= self.is_visible(value));
        require(visible, "an operand is not visible here")?;
        match inst {
            Inst::Op(value) => return self.operation(*value),
            Inst::Load { result, place } => self.access(place, *result)?,
            Inst::Store { place, value, .. } => {
                let storage = self.module.variables[place.variable].storage;
                require(!storage.is_read_only(), "the variable is read-only")?;
                self.access(place, *value)?;
            }
            Inst::Clear(variable, _) => {
                let storage = self.module.variables[*variable].storage;
                require(storage == Storage::Local, "the variable is not local")?;
            }
            Inst::Call(call) => self.call(call)?,
            Inst::Intrinsic(intrinsic) => self.intrinsic(intrinsic)?,
            Inst::If(it) => {
                self.expect_types("condition", &[it.condition], &[Type::Bool])?;
                let results = self.values.types(&it.results);
                let merged = Some(&results[..]);
                self.arm(&it.then, Targets { merged, ..targets })?;
                self.arm(&it.otherwise, Targets { merged, ..targets })?;
            }
            Inst::Switch(it) => self.switch(it, targets)?,
            Inst::Loop(it) => self.repetition(it, targets)?,
        }
        self.define(inst.results())
    }

    fn operation(&mut self, value: Value) -> Check {
        let operation = self.values.as_operation(value);
        let operation = operation.ok_or("the value is not an operation")?;
        let types = self.values.types(operation.args());
        let ty = operation.op.result_type(&types);
        let ty = ty.ok_or_else(|| wrong_operands(operation.op, &types))?;
        self.expect_types("result", &[value], &[ty])?;
        self.reveal(value)
    }

    fn shape_at(&self, place: &Place) -> Check<&'a Shape> {
        let is_index = |&step| self.values.ty(step) == Type::I32;
        require(place.path.iter().all(is_index), "an index is not an i32")?;
        let variable = &self.module.variables[place.variable];
        let shape = variable.shape_at(place, self.values);
        shape.ok_or_else(|| format!("the path does not fit {}", variable.shape))
    }

    fn access(&self, place: &Place, value: Value) -> Check {
        match self.shape_at(place)? {
            Shape::Scalar(ty) => self.expect_types("value", &[value], &[*ty]),
            shape => Err(format!("the path reaches {shape}, which is not a scalar")),
        }
    }

    fn call(&self, call: &Call) -> Check {
        require(call.function < self.function, "the callee must come first")?;
        let callee = &self.module.functions[call.function];
        let params = callee.body.params.iter();
        let params: Vec<Type> = params.map(|&param| callee.values.ty(param)).collect();
        self.expect_types("arguments", &call.args, &params)?;
        self.expect_types("results", &call.results, &callee.results)
    }

    fn switch(&mut self, switch: &Switch, targets: Targets) -> Check {
        self.expect_types("selector", &[switch.selector], &[Type::I32])?;
        let mut seen = FxHashSet::default();
        for case in &switch.cases {
            require(!case.labels.is_empty(), "a case has no label")?;
            let is_new = case.labels.iter().all(|&label| seen.insert(label));
            require(is_new, "a label appears twice")?;
        }
        let results = self.values.types(&switch.results);
        let left = Some(&results[..]);
        let blocks = switch.cases.iter().map(|case| &case.block);
        blocks
            .chain([&switch.default])
            .try_for_each(|b| self.arm(b, Targets { left, ..targets }))
    }

    fn repetition(&mut self, it: &Loop, outer: Targets) -> Check {
        let is_listed = it.source.is_none_or(|id| self.module.loops.is_valid(id));
        require(is_listed, "the loop is not in the ledger")?;
        let carried = self.values.types(&it.body.params);
        self.expect_types("first values", &it.init, &carried)?;
        let results = self.values.types(&it.results);
        let continued = self.values.types(&it.continuing.params);

        self.define(&it.body.params)?;
        let in_body = Targets {
            broken: Some(&results),
            continued: Some(&continued),
            returned: outer.returned,
            ..Targets::default()
        };
        self.block(&it.body, in_body)?;

        self.define(&it.continuing.params)?;
        let in_continuing = Targets {
            repeated: Some(&carried),
            ..Targets::default()
        };
        self.block(&it.continuing, in_continuing)?;
        self.hide(&it.body.params);
        self.hide(&it.continuing.params);
        Ok(())
    }
}
