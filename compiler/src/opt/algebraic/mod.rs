//! The `algebraic` pass: rewrites operations by the table in `rules/`.
//!
//! One walk in program order offers each operation to the rules that have its [`Op`] at their
//! root. What a rule builds is folded and offered in turn before it is emitted, so a chain of
//! rewrites settles in one run. An operation whose range is one constant becomes that constant.
//!
//! An inexact rule fires only if none of the operations that it matches is exact, or takes a half:
//! with so small a range, a rewrite would hide an overflow or make one. What an exact rule builds
//! is exact if any of them is. [`crate::opt::verify`] checks this same table.

mod gate;
mod index;
mod matcher;
mod memo;
mod own;
mod parse;
pub(crate) mod rule;
mod table;
#[cfg(test)]
mod tests;
mod uses;

use crate::analysis::range::{Range, Ranges};
use crate::ir::edit::rewrite_ops;
use crate::ir::{Builder, Constant, Def, Function, Module, Op, Operation, Type, Value};
pub(crate) use gate::Gate;
use index::Index;
use matcher::{Bindings, Matcher};
pub(crate) use memo::Memo;
pub(crate) use own::Allowance;
pub use own::{RuleError, Rules};
pub(crate) use parse::Entry;
use rule::{Domain, NodeIndex, Rule};
pub(crate) use table::entries;
use uses::Uses;

/// How many rules may fire on each other's results at once. The next run goes on from there.
const MAX_DEPTH: u32 = 8;

pub(crate) fn run(module: &mut Module, gate: &mut Gate, memo: &mut Memo) -> bool {
    let mut changed = false;
    for function in module.functions.values_mut() {
        changed |= run_on(function, gate, memo);
    }
    gate.own.end_run();
    changed
}

/// Whether a rule has this name.
pub(crate) fn has_rule(name: &str) -> bool {
    entries().iter().any(|entry| entry.name == name)
}

fn run_on(function: &mut Function, gate: &mut Gate, memo: &mut Memo) -> bool {
    memo.make_room(&function.values);
    let mut simplifier = Simplifier {
        gate,
        memo,
        uses: Uses::count(function),
        ranges: Ranges::default(),
        depth: 0,
    };
    let mut reordered = false;
    let replaced = rewrite_ops(function, |builder, value, written| {
        let operation = in_order(written, builder);
        if operation != written {
            builder.values[value] = Def::Op(operation);
            reordered = true;
        }
        if simplifier.note(value, &operation, builder) {
            return None;
        }
        let Some(new) = simplifier.simplify(builder, &operation, builder.ty(value)) else {
            simplifier.memo.settle(value);
            return None;
        };
        simplifier.uses.replace(value, new, &builder.values);
        Some(new)
    });
    replaced || reordered
}

struct Simplifier<'a, 'p> {
    gate: &'a mut Gate<'p>,
    memo: &'a mut Memo,
    uses: Uses,
    ranges: Ranges,
    depth: u32,
}

impl Simplifier<'_, '_> {
    /// Tells the memo of an operation. Returns whether it is known that no rule fits.
    fn note(&mut self, value: Value, operation: &Operation, builder: &Builder) -> bool {
        self.memo
            .note(value, operation, &builder.values, &self.uses)
    }

    /// A better value for an operation of type `ty`, which need not have been emitted.
    fn simplify(&mut self, builder: &mut Builder, root: &Operation, ty: Type) -> Option<Value> {
        if let Some(constant) = self.known_result(builder, root, ty) {
            return Some(builder.constant(constant));
        }
        if self.depth == MAX_DEPTH {
            return None;
        }
        let (rule, bindings) = self.find_rule(builder, root, ty)?;
        let is_exact = |value| {
            builder
                .values
                .as_operation(value)
                .is_some_and(|it| it.exact)
        };
        let exact = root.exact || bindings.inner_ops(rule).any(is_exact);
        self.depth += 1;
        let mut replacement = Replacement {
            simplifier: self,
            builder,
            rule,
            bindings,
            exact,
        };
        let new = rule.replacement.interpret(ty, &mut replacement);
        self.depth -= 1;
        new
    }

    fn known_result(&mut self, builder: &Builder, root: &Operation, ty: Type) -> Option<Constant> {
        // The range of float arithmetic is hardly ever one number, and is not worth working out.
        let flattens = matches!(root.op, Op::FSat | Op::FSign | Op::FFloor | Op::FTrunc);
        if root.op.is_approximate() {
            return None;
        } else if ty.is_float() && !flattens {
            return builder.values.evaluate(root);
        }
        let mut operands = [Range::Constant(false.into()); Op::MAX_ARITY];
        for (range, &operand) in operands.iter_mut().zip(root.args()) {
            *range = self.ranges.of(operand, &builder.values);
        }
        Range::of_op(root.op, ty, &operands[..root.op.arity()]).as_constant()
    }

    fn find_rule(
        &mut self,
        builder: &Builder,
        root: &Operation,
        ty: Type,
    ) -> Option<(&'static Rule, Bindings)> {
        if let Some(own) = self.gate.own.rules_of(root.op)
            && let Some(found) = self.find_among(own, builder, root, ty)
        {
            self.gate.own.count(found.0.name);
            return Some(found);
        }
        self.find_among(table::rules_of(root.op), builder, root, ty)
    }

    #[inline]
    fn find_among(
        &mut self,
        rules: &'static Index,
        builder: &Builder,
        root: &Operation,
        ty: Type,
    ) -> Option<(&'static Rule, Bindings)> {
        let values = &builder.values;
        for rule in rules.candidates(root, values, &self.uses, self.gate.allows_inexact) {
            let mut matcher = Matcher::new(rule, values, &self.uses, &mut self.ranges);
            if matcher.fits(root, ty) && self.gate.admit(rule.name) {
                return Some((rule, matcher.bindings));
            }
        }
        None
    }
}

/// Builds what one rule puts in the place of its pattern.
struct Replacement<'r, 'a, 'p> {
    simplifier: &'r mut Simplifier<'a, 'p>,
    builder: &'r mut Builder,
    rule: &'static Rule,
    bindings: Bindings,
    exact: bool,
}

impl Replacement<'_, '_, '_> {
    /// The matched operation that computes the same already, if there is one.
    fn existing(&self, wanted: &Operation) -> Option<Value> {
        self.bindings.inner_ops(self.rule).find(|&value| {
            let found = self.builder.values.as_operation(value);
            found.is_some_and(|found| in_order(*found, self.builder) == *wanted)
        })
    }
}

/// `operation`, with a constant last among operands that commute.
fn in_order(mut operation: Operation, builder: &Builder) -> Operation {
    let is_constant = |index: usize| {
        builder
            .values
            .as_constant(operation.args()[index])
            .is_some()
    };
    if operation.op.is_commutative() && is_constant(0) && !is_constant(1) {
        operation.args_mut().swap(0, 1);
    }
    operation
}

impl Domain for Replacement<'_, '_, '_> {
    type Item = Value;

    fn type_of(&self, variable: NodeIndex) -> Type {
        self.builder.ty(self.bindings.get(variable))
    }

    fn variable(&mut self, variable: NodeIndex) -> Value {
        self.bindings.get(variable)
    }

    fn constant(&mut self, constant: Constant) -> Value {
        self.builder.constant(constant)
    }

    fn op(&mut self, op: Op, ty: Type, operands: &[Value]) -> Value {
        let operation = in_order(Operation::new(op, operands, self.exact), self.builder);
        let existing = self.existing(&operation);
        let simpler = existing.or_else(|| self.simplifier.simplify(self.builder, &operation, ty));
        simpler.unwrap_or_else(|| {
            self.simplifier.uses.add(operands);
            self.builder.exact = self.exact;
            let value = self.builder.op(op, operation.args());
            self.simplifier.note(value, &operation, self.builder);
            value
        })
    }
}
