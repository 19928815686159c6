//! Turns a short `if` into selects, and two nested ones into one.
//!
//! Every operation is defined for every input, so running one needlessly costs only its time. The
//! source's `flatten` lifts the limit on that time, and `dont_flatten` keeps the branch.

use std::mem;

use cranelift_entity::PrimaryMap;
use spirv::SelectionControl;

use crate::ir::edit::Substitution;
use crate::ir::{
    Block, If, Inst, Jump, Module, Op, Operation, SourceLoc, Value, Values, Variable, VariableId,
};

/// The most instructions that are run needlessly to save one branch.
const MAX_SPECULATED: usize = 8;

pub(crate) fn run(module: &mut Module, exact_math: bool) -> bool {
    let mut changed = false;
    for function in module.functions.values_mut() {
        let mut flattener = Flattener {
            variables: &module.variables,
            values: &mut function.values,
            substitution: Substitution::default(),
            exact: exact_math,
            changed: false,
        };
        function
            .body
            .walk_blocks_mut(&mut |block| flattener.block(block));
        flattener
            .substitution
            .apply_to_block(&mut function.body, flattener.values);
        changed |= flattener.changed;
    }
    changed
}

struct Flattener<'a> {
    variables: &'a PrimaryMap<VariableId, Variable>,
    values: &'a mut Values,
    substitution: Substitution,
    exact: bool,
    changed: bool,
}

impl Flattener<'_> {
    fn block(&mut self, block: &mut Block) {
        let has_work = |inst: &Inst| match inst {
            Inst::If(it) => self.flattens(it) || self.has_nested(it),
            _ => false,
        };
        if !block.insts.iter().any(has_work) {
            return;
        }
        let kept = Vec::with_capacity(block.insts.len());
        for inst in mem::replace(&mut block.insts, kept) {
            match inst {
                Inst::If(it) if self.flattens(&it) => self.flatten(*it, &mut block.insts),
                Inst::If(mut it) if self.has_nested(&it) => {
                    self.merge_nested(&mut it, &mut block.insts);
                    block.insts.push(Inst::If(it));
                }
                _ => block.insts.push(inst),
            }
        }
    }

    fn flattens(&self, it: &If) -> bool {
        let arms = [&it.then, &it.otherwise];
        let is_short = || {
            it.then.insts.len() + it.otherwise.insts.len() <= MAX_SPECULATED
                && arms.iter().all(|arm| self.are_cheap(&arm.insts))
        };
        arms.iter().all(|arm| arm.jump == Jump::Merge)
            && match it.hint {
                SelectionControl::NONE => is_short(),
                SelectionControl::FLATTEN => arms.iter().all(|arm| self.are_pure(&arm.insts)),
                _ => false,
            }
    }

    fn are_pure(&self, insts: &[Inst]) -> bool {
        insts.iter().all(|inst| inst.is_pure(self.variables))
    }

    fn are_cheap(&self, insts: &[Inst]) -> bool {
        insts.iter().all(|inst| match inst {
            Inst::Op(value) => self
                .values
                .as_operation(*value)
                .is_some_and(|o| !o.op.is_costly()),
            Inst::Load { place, .. } => {
                self.variables[place.variable].storage.is_read_only()
                    && place.is_constant(self.values)
            }
            _ => false,
        })
    }

    fn flatten(&mut self, it: If, out: &mut Vec<Inst>) {
        out.extend(it.then.insts);
        out.extend(it.otherwise.insts);
        let choices = it.then.args.into_iter().zip(it.otherwise.args);
        for (result, (a, b)) in it.results.into_iter().zip(choices) {
            let select = self.emit(Op::Select, &[it.condition, a, b], it.loc, out);
            self.substitution.replace(result, select);
        }
        self.changed = true;
    }

    /// Whether it is `if a { if b { … } }`, with at most a little cheap code before the inner one.
    fn has_nested(&self, outer: &If) -> bool {
        let Some((Inst::If(inner), before)) = outer.then.insts.split_last() else {
            return false;
        };
        let has_no_else = |it: &If| it.results.is_empty() && it.otherwise.only_merges();
        outer.then.jump == Jump::Merge
            && outer.hint == inner.hint
            && outer.hint != SelectionControl::DONT_FLATTEN
            && has_no_else(outer)
            && has_no_else(inner)
            && before.len() <= MAX_SPECULATED
            && self.are_cheap(before)
    }

    /// Turns such an `if` into `if a && b { … }`.
    fn merge_nested(&mut self, outer: &mut If, out: &mut Vec<Inst>) {
        let mut insts = mem::take(&mut outer.then.insts);
        if let Some(Inst::If(inner)) = insts.pop() {
            out.extend(insts);
            outer.condition =
                self.emit(Op::And, &[outer.condition, inner.condition], inner.loc, out);
            outer.then = inner.then;
            self.changed = true;
        }
    }

    /// A branch has no flag, so the new operation is taken as exact if any operand is.
    fn emit(&mut self, op: Op, args: &[Value], loc: SourceLoc, out: &mut Vec<Inst>) -> Value {
        let is_exact = |&arg: &Value| self.values.as_operation(arg).is_some_and(|o| o.exact);
        let operation = Operation::new(op, args, self.exact || args.iter().any(is_exact));
        let value = self.values.operation(operation);
        self.values.set_loc(value, loc);
        out.push(Inst::Op(value));
        value
    }
}
