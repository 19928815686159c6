//! What is known of a value where it is used. The guards ask here whether they are needed.
//!
//! To range analysis this adds what the walk passes on its way: the numbers of invocations, the
//! counters of loops, and the conditions under which the code at hand runs.

use std::cell::RefCell;

use smallvec::SmallVec;
use spirv::{BuiltIn, ExecutionMode};

use crate::Stage;
use crate::analysis::loops::Counters;
use crate::analysis::range::{FloatRange, IntRange, Interval, Range, Ranges};
use crate::ir::{Interface, Loop, Module, Op, Place, Storage, Type, Value, Values};

/// How many of the latest conditions a query heeds.
const MAX_CONDITIONS: usize = 8;
/// How many operations may lie between a value and what a condition says of its operands.
const MAX_DISTANCE: u32 = 2;

pub(super) struct Bounds<'a> {
    module: &'a Module,
    values: &'a Values,
    ranges: RefCell<Ranges>,
    /// Each condition that is known to hold or to fail here, the latest last.
    pub(super) conditions: Vec<(Value, bool)>,
}

impl<'a> Bounds<'a> {
    pub(super) fn new(module: &'a Module, values: &'a Values) -> Bounds<'a> {
        Bounds {
            module,
            values,
            ranges: RefCell::default(),
            conditions: Vec::new(),
        }
    }

    /// Learns the range of an invocation's number from the execution modes.
    pub(super) fn note_load(&mut self, result: Value, place: &Place) {
        let storage = self.module.variables[place.variable].storage;
        let Storage::Input(Interface::BuiltIn(built_in)) = storage else {
            return;
        };
        let sizes = |wanted| {
            let mode = self.module.modes.iter().find(|mode| mode.mode == wanted);
            mode.map(|mode| mode.operands.iter().copied())
        };
        let count = match built_in {
            BuiltIn::InvocationId if self.module.stage == Stage::TessControl => {
                sizes(ExecutionMode::OutputVertices).and_then(Iterator::max)
            }
            BuiltIn::LocalInvocationIndex => {
                sizes(ExecutionMode::LocalSize).map(|sizes| sizes.fold(1, u32::saturating_mul))
            }
            BuiltIn::LocalInvocationId => {
                let axis = place
                    .path
                    .first()
                    .and_then(|&step| self.values.as_constant(step));
                let sizes = sizes(ExecutionMode::LocalSize).zip(axis);
                sizes.and_then(|(mut sizes, axis)| sizes.nth(axis.bits() as usize))
            }
            _ => None,
        };
        if let Some(count) = count.filter(|_| self.values.ty(result) == Type::I32) {
            let numbers = Interval::new(0, count.saturating_sub(1).into());
            let range = IntRange::wrapping(Type::I32, numbers);
            self.ranges.get_mut().assume(result, range.into());
        }
    }

    /// Learns the ranges of a loop's counters from the bound on its trips.
    pub(super) fn note_loop(&mut self, it: &Loop) {
        let Some(bound) = it.trips.bound() else {
            return;
        };
        let counters = Counters::of(it, self.values);
        for &param in &it.body.params {
            if let Some(counter) = counters.get(param) {
                self.ranges.get_mut().assume(param, counter.range(bound));
            }
        }
    }

    fn range(&self, value: Value, distance: u32) -> Range {
        if let Some(constant) = self.values.as_constant(value) {
            return Range::Constant(constant);
        }
        let range = match self.values.as_operation(value) {
            Some(operation) if distance > 0 && !self.conditions.is_empty() => {
                let args = operation
                    .args()
                    .iter()
                    .map(|&arg| self.range(arg, distance - 1));
                let args: SmallVec<[Range; Op::MAX_ARITY]> = args.collect();
                Range::of_op(operation.op, self.values.ty(value), &args)
            }
            _ => self.anywhere(value),
        };
        let latest = self.conditions.iter().rev().take(MAX_CONDITIONS);
        latest.fold(range, |range, &(condition, outcome)| {
            self.narrow(value, range, condition, outcome)
                .unwrap_or(range)
        })
    }

    fn anywhere(&self, value: Value) -> Range {
        self.ranges.borrow_mut().of(value, self.values)
    }

    /// What is left of the `range` of `value`, if the condition compares it with something.
    fn narrow(&self, value: Value, range: Range, condition: Value, outcome: bool) -> Option<Range> {
        let test = self.values.as_operation(condition)?;
        let narrow = |a, b| Range::narrow(test.op, outcome, &a, &b);
        match *test.args() {
            [a, b] if a == value => Some(narrow(range, self.anywhere(b))?[0]),
            [a, b] if b == value => Some(narrow(self.anywhere(a), range)?[1]),
            _ => None,
        }
    }

    /// The most that an integer can be, read as unsigned.
    pub(super) fn upper(&self, value: Value) -> u64 {
        self.range(value, MAX_DISTANCE).int().reading(false).high as u64
    }

    /// Whether an integer can be this number, read as signed.
    pub(super) fn may_equal(&self, value: Value, number: i64) -> bool {
        let range = self.range(value, MAX_DISTANCE).int();
        let bits = number as u64 & self.values.ty(value).mask();
        range.reading(true).contains(number.into()) && range.reading(false).contains(bits.into())
    }

    pub(super) fn float_range(&self, value: Value) -> FloatRange {
        self.anywhere(value).float()
    }
}
