//! Runs a slice on ranges, one iteration at a time. A branch that is not decided runs both ways.

use std::mem;

use cranelift_entity::{EntitySet, SecondaryMap};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::induction::Counters;
use super::progress::{Progress, State};
use super::slice::Slice;
use super::{MAX_STEPPED_TRIPS, Surroundings};
use crate::analysis::range::Range;
use crate::ir::edit::Phis;
use crate::ir::{
    Block, Constant, If, Inst, Jump, Loop, Op, Switch, TripCount, Type, Value, Values,
};

/// The most instructions that are run once an exact count is out of reach.
const BOUND_FUEL: u64 = 400_000;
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
    /// Returns what held before.
    fn set(&mut self, jump: Jump, taken: bool) -> bool {
        mem::replace(&mut self.0[jump as usize], taken)
    }

    fn has(self, jump: Jump) -> bool {
        self.0[jump as usize]
    }
}

/// How one iteration of a loop may end.
#[derive(Clone, Copy)]
pub(super) struct Ending {
    pub(super) may_repeat: bool,
    pub(super) may_leave: bool,
}

/// Adds up a loop's iterations to a trip count.
#[derive(Default)]
pub(super) struct Tally {
    may_have_left: bool,
}

impl Tally {
    /// Gives the count, if the iteration that began after `trips` trips is surely the last.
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
    state: State,
    /// The earlier range of each value that a condition has narrowed, to be put back when the
    /// block under that condition ends.
    narrowed: Vec<(Value, Range)>,
    taken: Taken,
    /// The operations whose results are given, and not computed.
    fixed: EntitySet<Value>,
    /// Whether anything in the slice may return or discard.
    may_return: bool,
    /// Whether this iteration changed a parameter.
    has_moved: bool,
    /// What holds for all the runs so far of each inner loop, which its first result stands for.
    /// Where that is unknown, the loops inside it were not followed either.
    pub(super) inner_trips: FxHashMap<Value, TripCount>,
    steps: u64,
}

impl<'a> Machine<'a> {
    /// A machine at the top of the slice's first iteration.
    pub(super) fn new(slice: &'a Slice, around: Surroundings<'a>) -> Machine<'a> {
        let mut state = SecondaryMap::with_default(Range::full(Type::Bool));
        for value in slice.values.all() {
            let constant = slice.values.as_constant(value).map(Range::Constant);
            state[value] = constant.unwrap_or(Range::full(slice.values.ty(value)));
        }
        for &(value, range) in &slice.inputs {
            state[value] = range;
        }
        let mut machine = Machine {
            it: &slice.it,
            values: &slice.values,
            around,
            state,
            narrowed: Vec::new(),
            taken: Taken::default(),
            fixed: EntitySet::new(),
            may_return: slice.may_return,
            has_moved: false,
            inner_trips: FxHashMap::default(),
            steps: 0,
        };
        machine.enter_loop(&slice.it);
        machine
    }

    pub(super) fn range(&self, value: Value) -> Range {
        self.state[value]
    }

    fn is_out_of_fuel(&self) -> bool {
        self.steps > RESERVE_FUEL && self.around.steps.get() > MODULE_FUEL
    }

    /// Steps through at most `limit` trips. The `counters` have had their turn in closed form.
    pub(super) fn count_trips(&mut self, limit: u64, counters: &Counters) -> TripCount {
        let mut tally = Tally::default();
        let mut progress = Progress::new(self.values, counters);
        for trips in 0..=limit {
            // Once the loop may have left, the run can only give a bound. It then goes on only while
            // it gets nearer to one, which is checked at each power of two.
            let checks_progress = tally.may_have_left && trips > 1 && trips.is_power_of_two();
            let before = checks_progress.then(|| self.state.clone());
            self.has_moved = false;
            if let Some(count) = tally.add(trips, self.iterate()) {
                return count;
            }
            let is_hopeless =
                |before| self.steps > BOUND_FUEL || !progress.is_made(&before, &self.state, trips);
            if !self.has_moved || self.is_out_of_fuel() || before.is_some_and(is_hopeless) {
                break;
            }
        }
        TripCount::Unknown
    }

    /// Runs `trips` iterations. Gives up, and returns false, once only the counters are still known
    /// or the fuel is spent.
    pub(super) fn step_to(&mut self, trips: u64, counters: &Counters) -> bool {
        for _ in 0..trips {
            let needs_stepping = |&param: &Value| {
                counters.get(param).is_none() && self.state[param].as_constant().is_some()
            };
            if self.is_out_of_fuel() || !self.it.body.params.iter().any(needs_stepping) {
                return false;
            }
            self.iterate();
        }
        true
    }

    /// Goes to the top of the iteration after `trips` trips, knowing only the counters.
    pub(super) fn skip_to(&mut self, trips: u64, counters: &Counters) {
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

    /// Runs an iteration of which nothing is known but one parameter, or one operation's result.
    pub(super) fn iterate_given(&mut self, value: Value, known: Constant) -> Ending {
        self.forget_params();
        self.fix(value, Range::Constant(known));
        let ending = self.iterate();
        self.fixed.remove(value);
        ending
    }

    /// Runs the last iteration, and gives the loop's results if it may end in a `break`.
    pub(super) fn last_iteration(&mut self) -> Option<impl Iterator<Item = Range>> {
        self.iterate();
        let results = self.it.results.iter().map(|&result| self.state[result]);
        self.taken.has(Jump::Break).then_some(results)
    }

    pub(super) fn iterate(&mut self) -> Ending {
        self.taken = Taken::default();
        self.iterate_loop(self.it)
    }

    fn iterate_loop(&mut self, it: &'a Loop) -> Ending {
        let phis = Phis::of_loop(it);
        self.taken.set(Jump::Continue, false);
        self.taken.set(Jump::Repeat, false);
        self.block(&it.body, phis);
        if self.taken.has(Jump::Continue) {
            self.block(&it.continuing, phis);
        }
        let ways_out = [Jump::Break, Jump::Return, Jump::Discard];
        Ending {
            may_repeat: self.taken.has(Jump::Repeat),
            may_leave: ways_out.into_iter().any(|jump| self.taken.has(jump)),
        }
    }

    fn block(&mut self, block: &'a Block, phis: Phis<'a>) {
        let mark = self.narrowed.len();
        let steps = block.insts.len() as u64 + 1;
        self.steps += steps;
        self.around.steps.update(|all| all + steps);
        let completes = block.insts.iter().all(|inst| self.inst(inst, phis));
        let args = block.args.iter().map(|&arg| self.state[arg]);
        let args: SmallVec<[Range; 4]> = args.collect();
        self.undo_narrowing(mark);
        if completes {
            let joins = self.taken.set(block.jump, true);
            self.set_phis(&args, phis.of(block.jump), joins);
        }
    }

    fn enter_loop(&mut self, it: &Loop) {
        let args: SmallVec<[Range; 4]> = it.init.iter().map(|&arg| self.state[arg]).collect();
        self.set_phis(&args, &it.body.params, false);
    }

    /// Gives the arguments of a jump to its phis. If it `joins` another path that has reached them
    /// already, they get the values of both.
    fn set_phis(&mut self, args: &[Range], phis: &[Value], joins: bool) {
        let is_top = std::ptr::eq(phis, &self.it.body.params[..]);
        for (arg, &phi) in args.iter().zip(phis) {
            let range = if joins {
                arg.join(&self.state[phi])
            } else {
                *arg
            };
            self.has_moved |= is_top && range != self.state[phi];
            self.state[phi] = range;
        }
    }

    /// Returns whether control may reach the next instruction.
    fn inst(&mut self, inst: &'a Inst, phis: Phis<'a>) -> bool {
        let Some(result_jump) = inst.result_jump() else {
            self.compute(inst);
            return true;
        };
        // The flag is borrowed for this construct, and then given back to the one around it.
        let outer = self.taken.set(result_jump, false);
        match inst {
            Inst::If(it) => self.branch(it, phis.inside(inst)),
            Inst::Switch(it) => self.switch(it, phis.inside(inst)),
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
                let ty = self.values.ty(*value);
                let args = &args[..operation.op.arity()];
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

    fn branch(&mut self, it: &'a If, phis: Phis<'a>) {
        if let Some(condition) = self.state[it.condition].as_constant() {
            let arm = if condition.is_true() {
                &it.then
            } else {
                &it.otherwise
            };
            return self.block(arm, phis);
        }
        for (arm, outcome) in [(&it.then, true), (&it.otherwise, false)] {
            let mark = self.narrowed.len();
            self.narrow(it.condition, outcome);
            self.block(arm, phis);
            self.undo_narrowing(mark);
        }
        if let Some(outcome) = it.outcome_after() {
            self.narrow(it.condition, outcome);
        }
    }

    fn switch(&mut self, it: &'a Switch, phis: Phis<'a>) {
        let selector = self.state[it.selector]
            .as_constant()
            .map(|c| c.bits() as u32);
        for case in &it.cases {
            if selector.is_none_or(|selector| case.labels.contains(&selector)) {
                self.block(&case.block, phis);
                if selector.is_some() {
                    return;
                }
            }
        }
        self.block(&it.default, phis);
    }

    /// An inner loop is followed only while it is certain not to have left.
    fn inner_loop(&mut self, it: &'a Loop, inst: &Inst) {
        let outer = self.taken;
        self.enter_loop(it);
        let mut tally = Tally::default();
        let mut count = None;
        for trips in 0..=MAX_STEPPED_TRIPS {
            if count.is_some()
                || self.steps > INNER_LOOP_FUEL
                || self.is_out_of_fuel()
                || self.taken.has(Jump::Break)
            {
                break;
            }
            count = tally.add(trips, self.iterate_loop(it));
        }
        if let Some(&result) = it.results.first() {
            let trips = count.unwrap_or_default();
            let all = self.inner_trips.entry(result).or_insert(trips);
            *all = all.join(trips);
        }
        if count.is_none() {
            for &result in &it.results {
                self.state[result] = Range::full(self.values.ty(result));
            }
            self.taken.set(Jump::Break, true);
            if self.may_return
                && (inst.is_left_by(Jump::Return) || self.around.discarding.inst(inst))
            {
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
        if matches!((operation.op, outcome), (Op::And, true) | (Op::Or, false)) {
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

    fn undo_narrowing(&mut self, mark: usize) {
        for (value, range) in self.narrowed.drain(mark..).rev() {
            self.state[value] = range;
        }
    }
}
