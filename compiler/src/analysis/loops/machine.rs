//! Runs a slice on ranges, one pass at a time. A branch that is not decided runs both ways.

use std::mem;

use cranelift_entity::{EntitySet, SecondaryMap};
use smallvec::SmallVec;

use super::induction::Counters;
use super::slice::Slice;
use super::{MAX_STEPPED_TRIPS, Surroundings};
use crate::analysis::range::Range;
use crate::ir::edit::Receivers;
use crate::ir::{
    Block, If, Inst, Jump, Loop, Op, Operation, Switch, TripCount, Type, Value, Values,
};

/// The most instructions that are run for the sake of a bound.
const BOUND_FUEL: u64 = 400_000;
/// The most trips that a range is followed towards a value that it must be equal to.
const MAX_SLIDING_TRIPS: u64 = 64;
/// The most instructions that one run spends on inner loops.
const INNER_LOOP_FUEL: u64 = 2_000_000;
/// The most instructions that all runs in a module take, which is a few seconds' worth.
const MODULE_FUEL: u64 = 64_000_000;
/// What a run may take even after that, so that short loops are still counted.
const RESERVE_FUEL: u64 = 1_000;

/// Which jumps may have been taken.
#[derive(Clone, Copy, Default)]
struct Taken([bool; 8]);

impl Taken {
    fn set(&mut self, jump: Jump, taken: bool) -> bool {
        mem::replace(&mut self.0[jump as usize], taken)
    }

    fn has(self, jump: Jump) -> bool {
        self.0[jump as usize]
    }
}

/// How one pass through a loop may end.
#[derive(Clone, Copy)]
pub(super) struct Ending {
    pub(super) may_repeat: bool,
    pub(super) may_leave: bool,
}

/// Adds up a loop's passes to a count.
#[derive(Default)]
pub(super) struct Tally {
    may_have_left: bool,
}

impl Tally {
    /// Gives the count, if the pass that began after `trips` trips is surely the last.
    pub(super) fn add(&mut self, trips: u64, ending: Ending) -> Option<TripCount> {
        let count = if self.may_have_left {
            TripCount::AtMost(trips)
        } else {
            TripCount::Exactly(trips)
        };
        self.may_have_left |= ending.may_leave;
        (!ending.may_repeat).then_some(count)
    }
}

pub(super) struct Machine<'a> {
    it: &'a Loop,
    values: &'a Values,
    around: Surroundings<'a>,
    state: SecondaryMap<Value, Range>,
    /// What branches have narrowed, to be undone at the end of their blocks.
    narrowed: Vec<(Value, Range)>,
    taken: Taken,
    /// The operations whose results are given, and not computed.
    fixed: EntitySet<Value>,
    /// Whether this pass changed a parameter.
    has_moved: bool,
    steps: u64,
}

impl<'a> Machine<'a> {
    /// A machine at the top of the slice's first pass.
    pub(super) fn new(slice: &'a Slice, around: Surroundings<'a>) -> Machine<'a> {
        let mut state = SecondaryMap::with_default(Range::full(Type::Bool));
        for value in slice.values.all() {
            let constant = slice.values.as_constant(value).map(Range::Constant);
            state[value] = constant.unwrap_or(Range::full(slice.values.ty(value)));
        }
        slice
            .inputs
            .iter()
            .for_each(|&(value, range)| state[value] = range);
        let mut machine = Machine {
            it: &slice.it,
            values: &slice.values,
            around,
            state,
            narrowed: Vec::new(),
            taken: Taken::default(),
            fixed: EntitySet::new(),
            has_moved: false,
            steps: 0,
        };
        machine.send(&slice.it.init, &slice.it.body.params, false);
        machine
    }

    pub(super) fn range(&self, value: Value) -> Range {
        self.state[value]
    }

    fn is_out_of_fuel(&self) -> bool {
        self.steps > RESERVE_FUEL && self.around.steps.get() > MODULE_FUEL
    }

    /// Steps through at most `limit` trips. Leaps have made all they can of the `counters`.
    pub(super) fn count_trips(&mut self, limit: u64, counters: &Counters) -> TripCount {
        let mut tally = Tally::default();
        for trips in 0..=limit {
            // Once only a bound can come of the run, it asks now and then whether one is in sight.
            let is_in_doubt = tally.may_have_left && trips > 1 && trips.is_power_of_two();
            let before = is_in_doubt.then(|| self.state.clone());
            self.has_moved = false;
            if let Some(count) = tally.add(trips, self.pass()) {
                return count;
            }
            let is_hopeless =
                |before| self.steps > BOUND_FUEL || !self.nears_limit(&before, trips, counters);
            if !self.has_moved || self.is_out_of_fuel() || before.is_some_and(is_hopeless) {
                break;
            }
        }
        TripCount::Unknown
    }

    /// Whether the last pass compared a value that is on the move with something bounded.
    fn nears_limit(
        &self,
        before: &SecondaryMap<Value, Range>,
        trips: u64,
        counters: &Counters,
    ) -> bool {
        let is_bounded = |&arg: &Value| self.state[arg] != Range::full(self.values.ty(arg));
        // A range that only grows is going nowhere.
        let moves = |&arg: &Value| {
            counters.get(arg).is_none() && self.state[arg].join(&before[arg]) != self.state[arg]
        };
        // One that slides, and does not shrink, never becomes the one value that equality needs.
        let slides = |&arg: &Value| {
            let now = self.state[arg];
            now.as_constant().is_none() && now.join(&before[arg]) != before[arg]
        };
        let is_futile = |it: &Operation| {
            trips > MAX_SLIDING_TRIPS
                && matches!(it.op, Op::IEq | Op::INe)
                && it.args().iter().any(slides)
        };
        let booleans = self
            .values
            .all()
            .filter(|&value| self.values.ty(value) == Type::Bool);
        let mut comparisons = booleans.filter_map(|value| self.values.as_operation(value));
        comparisons.any(|it| {
            it.args().iter().all(is_bounded) && it.args().iter().any(moves) && !is_futile(it)
        })
    }

    /// Runs `trips` passes. Gives up, and returns false, once only the counters are still known
    /// or the fuel is spent.
    pub(super) fn step_to(&mut self, trips: u64, counters: &Counters) -> bool {
        for _ in 0..trips {
            let mut others = self
                .it
                .body
                .params
                .iter()
                .filter(|&&p| counters.get(p).is_none());
            if self.is_out_of_fuel()
                || !others.any(|&param| self.state[param].as_constant().is_some())
            {
                return false;
            }
            self.pass();
        }
        true
    }

    /// Goes to the top of the pass after `trips` trips, knowing only the counters.
    pub(super) fn leap_to(&mut self, trips: u64, counters: &Counters) {
        self.forget_params();
        for &param in &self.it.body.params {
            if let Some(counter) = counters.get(param) {
                self.state[param] = Range::Constant(counter.after(trips));
            }
        }
    }

    pub(super) fn forget_params(&mut self) {
        for &param in &self.it.body.params {
            self.state[param] = Range::full(self.values.ty(param));
        }
    }

    /// Takes `range` as the result of an operation, in place of computing it.
    pub(super) fn fix(&mut self, value: Value, range: Range) {
        self.fixed.insert(value);
        self.state[value] = range;
    }

    /// Runs the last pass, and gives the loop's results if it may end in a `break`.
    pub(super) fn leave(&mut self) -> Option<impl Iterator<Item = Range>> {
        self.pass();
        let results = self.it.results.iter().map(|&result| self.state[result]);
        self.taken.has(Jump::Break).then_some(results)
    }

    pub(super) fn pass(&mut self) -> Ending {
        self.taken = Taken::default();
        self.pass_of(self.it)
    }

    fn pass_of(&mut self, it: &'a Loop) -> Ending {
        let receivers = Receivers::of_loop(it);
        self.taken.set(Jump::Continue, false);
        self.taken.set(Jump::Repeat, false);
        self.block(&it.body, receivers);
        if self.taken.has(Jump::Continue) {
            self.block(&it.continuing, receivers);
        }
        let ways_out = [Jump::Break, Jump::Return, Jump::Discard];
        Ending {
            may_repeat: self.taken.has(Jump::Repeat),
            may_leave: ways_out.into_iter().any(|jump| self.taken.has(jump)),
        }
    }

    fn block(&mut self, block: &'a Block, receivers: Receivers<'a>) {
        let mark = self.narrowed.len();
        let steps = block.insts.len() as u64 + 1;
        self.steps += steps;
        self.around.steps.update(|all| all + steps);
        let completes = block.insts.iter().all(|inst| self.inst(inst, receivers));
        let args = block.args.iter().map(|&arg| self.state[arg]);
        let args: SmallVec<[Range; 4]> = args.collect();
        self.widen_back(mark);
        if completes {
            let joins = self.taken.set(block.jump, true);
            self.receive(&args, receivers.of(block.jump), joins);
        }
    }

    fn send(&mut self, args: &[Value], receivers: &[Value], joins: bool) {
        let args: SmallVec<[Range; 4]> = args.iter().map(|&arg| self.state[arg]).collect();
        self.receive(&args, receivers, joins);
    }

    fn receive(&mut self, args: &[Range], receivers: &[Value], joins: bool) {
        let is_top = std::ptr::eq(receivers, &self.it.body.params[..]);
        for (arg, &receiver) in args.iter().zip(receivers) {
            let range = if joins {
                arg.join(&self.state[receiver])
            } else {
                *arg
            };
            self.has_moved |= is_top && range != self.state[receiver];
            self.state[receiver] = range;
        }
    }

    /// Returns whether control may reach the next instruction.
    fn inst(&mut self, inst: &'a Inst, receivers: Receivers<'a>) -> bool {
        let Some(result_jump) = inst.result_jump() else {
            self.compute(inst);
            return true;
        };
        let outer = self.taken.set(result_jump, false);
        match inst {
            Inst::If(it) => self.branch(it, receivers.inside(inst)),
            Inst::Switch(it) => self.switch(it, receivers.inside(inst)),
            Inst::Loop(it) => self.inner_loop(it, inst),
            _ => {}
        }
        self.taken.set(result_jump, outer)
    }

    /// Results that this leaves alone stay unknown, as they started.
    fn compute(&mut self, inst: &Inst) {
        match inst {
            Inst::Op(value) if !self.fixed.contains(*value) => {
                let Some(operation) = self.values.as_operation(*value) else {
                    return;
                };
                let mut args = [self.state[operation.args()[0]]; Op::MAX_ARITY];
                for (range, &arg) in args.iter_mut().zip(operation.args()).skip(1) {
                    *range = self.state[arg];
                }
                let (ty, args) = (self.values.ty(*value), &args[..operation.op.arity()]);
                self.state[*value] = Range::of_op(operation.op, ty, args);
            }
            Inst::Load { result, place } => {
                let ty = self.values.ty(*result);
                let path = place
                    .path
                    .iter()
                    .map(|&step| self.state[step].as_constant());
                let entry = self.around.tables.read(place.variable, path, ty);
                self.state[*result] = entry.map_or(Range::full(ty), Range::Constant);
            }
            Inst::Call(call) if self.around.discarding.contains(call.function) => {
                self.taken.set(Jump::Discard, true);
            }
            _ => {}
        }
    }

    fn branch(&mut self, it: &'a If, receivers: Receivers<'a>) {
        if let Some(condition) = self.state[it.condition].as_constant() {
            let arm = if condition.is_true() {
                &it.then
            } else {
                &it.otherwise
            };
            return self.block(arm, receivers);
        }
        for (arm, outcome) in [(&it.then, true), (&it.otherwise, false)] {
            let mark = self.narrowed.len();
            self.narrow(it.condition, outcome);
            self.block(arm, receivers);
            self.widen_back(mark);
        }
        let then_merges = it.then.jump == Jump::Merge;
        if then_merges != (it.otherwise.jump == Jump::Merge) {
            self.narrow(it.condition, then_merges);
        }
    }

    fn switch(&mut self, it: &'a Switch, receivers: Receivers<'a>) {
        let selector = self.state[it.selector]
            .as_constant()
            .map(|c| c.bits() as u32);
        for case in &it.cases {
            if selector.is_none_or(|selector| case.labels.contains(&selector)) {
                self.block(&case.block, receivers);
                if selector.is_some() {
                    return;
                }
            }
        }
        self.block(&it.default, receivers);
    }

    /// An inner loop is followed only while its course is certain.
    fn inner_loop(&mut self, it: &'a Loop, inst: &Inst) {
        let outer = self.taken;
        self.send(&it.init, &it.body.params, false);
        let mut has_ended = false;
        for _ in 0..=MAX_STEPPED_TRIPS {
            if self.steps > INNER_LOOP_FUEL || self.is_out_of_fuel() || self.taken.has(Jump::Break)
            {
                break;
            }
            if !self.pass_of(it).may_repeat {
                has_ended = true;
                break;
            }
        }
        if !has_ended {
            for &result in &it.results {
                self.state[result] = Range::full(self.values.ty(result));
            }
            self.taken.set(Jump::Break, true);
            if inst.is_left_by(Jump::Return) || self.around.discarding.inst(inst) {
                self.taken.set(Jump::Return, true);
            }
        }
        for jump in [Jump::Continue, Jump::Repeat] {
            self.taken.set(jump, outer.has(jump));
        }
    }

    /// Takes the outcome of a condition into the ranges of what it compares.
    fn narrow(&mut self, condition: Value, outcome: bool) {
        let Some(operation) = self.values.as_operation(condition) else {
            return;
        };
        let &[a, b] = operation.args() else { return };
        // Both operands of a true `and`, or of a false `or`, have its outcome.
        if operation.op == if outcome { Op::And } else { Op::Or } {
            for part in [a, b] {
                let already = self.state[part].as_constant().is_some();
                self.assume(part, Range::Constant(outcome.into()));
                if !already {
                    self.narrow(part, outcome);
                }
            }
        } else if let Some([x, y]) =
            Range::narrow(operation.op, outcome, &self.state[a], &self.state[b])
        {
            self.assume(a, x);
            self.assume(b, y);
        }
    }

    fn assume(&mut self, value: Value, range: Range) {
        self.narrowed
            .push((value, mem::replace(&mut self.state[value], range)));
    }

    fn widen_back(&mut self, mark: usize) {
        for (value, range) in self.narrowed.drain(mark..).rev() {
            self.state[value] = range;
        }
    }
}
