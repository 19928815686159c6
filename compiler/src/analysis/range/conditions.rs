//! What the conditions of the branches around a point say of the values there.
//!
//! A walk in program order assumes each condition as it enters an arm, and forgets it as it leaves.
//! Nothing is worked out until a query asks for it.

use smallvec::SmallVec;

use super::{Range, Ranges};
use crate::ir::{If, Op, Type, Value, Values};

/// How many of the latest facts a query heeds.
const MAX_FACTS: usize = 16;
/// How many levels of `and`, `or` and `not` are taken apart.
const MAX_NESTING: u32 = 3;
/// How many operations may lie between a value and what a condition says of its operands.
const MAX_DISTANCE: u32 = 2;

// The ways in which two numbers can be ordered, as the bits of a set.
const LESS: u8 = 1;
const EQUAL: u8 = 2;
const GREATER: u8 = 4;
const UNORDERED: u8 = 8;

/// The orders of its operands for which a comparison has this outcome.
fn orders(op: Op, outcome: bool) -> Option<u8> {
    let when_true = match op {
        Op::ILt | Op::ULt | Op::FLt => LESS,
        Op::IGe | Op::UGe | Op::FGe => GREATER | EQUAL,
        Op::IEq | Op::FEq => EQUAL,
        Op::INe | Op::FNe => !EQUAL,
        _ => return None,
    };
    Some(if outcome { when_true } else { !when_true })
}

/// The same orders, seen from the other operand.
fn mirrored(orders: u8) -> u8 {
    orders & !(LESS | GREATER) | (orders & LESS) << 2 | (orders & GREATER) >> 2
}

/// Whether one comparison reads integers with a sign, and the other without.
fn differ_in_sign(a: Op, b: Op) -> bool {
    let differ = |a, b| matches!(a, Op::ILt | Op::IGe) && matches!(b, Op::ULt | Op::UGe);
    differ(a, b) || differ(b, a)
}

#[derive(Clone, Copy)]
struct Fact {
    condition: Value,
    outcome: bool,
    /// What the condition is, if it is a comparison.
    comparison: Option<(Op, [Value; 2])>,
}

/// The conditions that are known to hold or to fail at the point that a walk has reached.
#[derive(Default)]
pub(crate) struct Conditions {
    facts: Vec<Fact>,
}

impl Conditions {
    /// How much is known now, for [`forget`](Self::forget) and [`since`](Self::since).
    pub(crate) fn mark(&self) -> usize {
        self.facts.len()
    }

    /// Forgets what was assumed since `mark`.
    pub(crate) fn forget(&mut self, mark: usize) {
        self.facts.truncate(mark);
    }

    /// The booleans that were assumed since `mark`, or are parts of those, with their outcomes.
    pub(crate) fn since(&self, mark: usize) -> impl Iterator<Item = (Value, bool)> {
        let facts = self.facts[mark..].iter();
        facts.map(|fact| (fact.condition, fact.outcome))
    }

    pub(crate) fn assume(&mut self, condition: Value, outcome: bool, values: &Values) {
        self.assume_parts(condition, outcome, values, MAX_NESTING);
    }

    /// Assumes what holds after an `if` of which only one arm goes on.
    pub(crate) fn assume_after(&mut self, it: &If, values: &Values) {
        if let Some(outcome) = it.outcome_after() {
            self.assume(it.condition, outcome, values);
        }
    }

    fn assume_parts(&mut self, condition: Value, outcome: bool, values: &Values, nesting: u32) {
        let operation = values.as_operation(condition);
        let mut comparison = None;
        match operation.map(|it| (it.op, it.args(), outcome)) {
            Some((Op::Not, &[part], _)) if nesting > 0 => {
                self.assume_parts(part, !outcome, values, nesting - 1);
            }
            Some((Op::And, parts, true) | (Op::Or, parts, false)) if nesting > 0 => {
                for &part in parts {
                    self.assume_parts(part, outcome, values, nesting - 1);
                }
            }
            Some((op, &[a, b], _)) if orders(op, outcome).is_some() => {
                comparison = Some((op, [a, b]));
            }
            _ => {}
        }
        self.facts.push(Fact {
            condition,
            outcome,
            comparison,
        });
    }

    /// The latest comparisons, each with its operands and its outcome.
    fn comparisons(&self) -> impl Iterator<Item = (Op, [Value; 2], bool)> {
        let latest = self.facts.iter().rev().take(MAX_FACTS);
        latest.filter_map(|fact| {
            let (op, operands) = fact.comparison?;
            Some((op, operands, fact.outcome))
        })
    }

    /// The range of `value` at this point.
    pub(crate) fn range(&self, value: Value, ranges: &mut Ranges, values: &Values) -> Range {
        let narrowed = self.narrowed(value, ranges, values, MAX_DISTANCE);
        narrowed.unwrap_or_else(|| ranges.of(value, values))
    }

    /// The range of `value`, if some condition bears on it.
    fn narrowed(
        &self,
        value: Value,
        ranges: &mut Ranges,
        values: &Values,
        distance: u32,
    ) -> Option<Range> {
        if self.facts.is_empty() || values.as_constant(value).is_some() {
            return None;
        }
        let mut range = None;
        if let Some(operation) = values.as_operation(value).filter(|_| distance > 0) {
            let mut args = [None; Op::MAX_ARITY];
            for (range, &arg) in args.iter_mut().zip(operation.args()) {
                *range = self.narrowed(arg, ranges, values, distance - 1);
            }
            if args.iter().any(Option::is_some) {
                let both = args.iter().zip(operation.args());
                let args =
                    both.map(|(range, &arg)| range.unwrap_or_else(|| ranges.of(arg, values)));
                let args: SmallVec<[Range; Op::MAX_ARITY]> = args.collect();
                range = Some(Range::of_op(operation.op, values.ty(value), &args));
            }
        }
        for (op, operands, outcome) in self.comparisons() {
            if let Some(side) = operands.iter().position(|&it| it == value) {
                let mut sides = operands.map(|it| ranges.of(it, values));
                sides[side] = range.unwrap_or(sides[side]);
                let narrowed = Range::narrow_any(op, outcome, &sides[0], &sides[1]);
                range = narrowed.map(|sides| sides[side]).or(range);
            }
        }
        range
    }

    /// The outcome of `op` on two values, if it is a comparison and that is certain here.
    pub(crate) fn decide(
        &self,
        op: Op,
        [a, b]: [Value; 2],
        ranges: &mut Ranges,
        values: &Values,
    ) -> Option<bool> {
        let when_true = orders(op, true)?;
        let ty = values.ty(a);
        let mut possible = LESS | EQUAL | GREATER | if ty.is_float() { UNORDERED } else { 0 };
        let mut reading = op;
        for (known, operands, outcome) in self.comparisons() {
            if differ_in_sign(known, reading) {
                continue;
            } else if operands == [a, b] {
                possible &= orders(known, outcome)?;
            } else if operands == [b, a] {
                possible &= mirrored(orders(known, outcome)?);
            } else {
                continue;
            }
            // An equality fits either reading, but the facts about it must share one.
            if matches!(reading, Op::IEq | Op::INe) {
                reading = known;
            }
        }
        if possible & when_true == 0 || possible & !when_true == 0 {
            return Some(possible & when_true != 0);
        }
        let sides = [a, b].map(|side| self.range(side, ranges, values));
        let outcome = Range::of_op(op, Type::Bool, &sides).as_constant()?;
        Some(outcome.is_true())
    }
}
