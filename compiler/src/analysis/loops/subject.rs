//! A loop as the analyses that reason about its shape see it: the comparisons that keep it going,
//! and the paths by which its parameters get their next values.

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::Surroundings;
use super::induction::Strides;
use super::machine::Machine;
use super::slice::Slice;
use crate::analysis::range::Range;
use crate::ir::edit::Phis;
use crate::ir::{Block, Constant, Inst, Loop, Op, Type, Value, Values};

/// The most comparisons that are tried as tests.
const MAX_COMPARISONS: usize = 12;
/// The most choices that are followed back from the end of an iteration.
const MAX_CHOICES: usize = 32;

/// The range of a value where the loop stands.
pub(crate) type RangeOf<'a> = &'a mut dyn FnMut(Value) -> Range;

/// A comparison that holds in every iteration that repeats.
#[derive(Clone, Copy)]
pub(super) struct Test {
    pub(super) sides: [Value; 2],
    pub(super) order: Order,
    /// Floats count as signed, and the sides of `!=` as unsigned.
    pub(super) is_signed: bool,
    /// Whether every iteration in which it holds repeats.
    pub(super) is_only_exit: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Order {
    Less,
    LessOrEqual,
    Unequal,
}

impl Test {
    /// The test that a comparison has this outcome. For floats it leaves NaN aside.
    fn new(op: Op, [a, b]: [Value; 2], outcome: bool) -> Option<Test> {
        let (order, sides) = match (op, outcome) {
            (Op::ILt | Op::ULt | Op::FLt, true) | (Op::IGe | Op::UGe | Op::FGe, false) => {
                (Order::Less, [a, b])
            }
            (Op::ILt | Op::ULt | Op::FLt, false) | (Op::IGe | Op::UGe | Op::FGe, true) => {
                (Order::LessOrEqual, [b, a])
            }
            (Op::INe, true) | (Op::IEq, false) => (Order::Unequal, [a, b]),
            _ => return None,
        };
        Some(Test {
            sides,
            order,
            is_signed: matches!(op, Op::ILt | Op::IGe | Op::FLt | Op::FGe),
            is_only_exit: false,
        })
    }
}

pub(super) struct Subject<'a> {
    pub(super) it: &'a Loop,
    pub(super) values: &'a Values,
    pub(super) strides: Strides<'a>,
    pub(super) tests: Vec<Test>,
    slice: &'a Slice,
    around: Surroundings<'a>,
    /// The values that the loop defines.
    own: FxHashSet<Value>,
    /// For each phi of the slice but for the loop's parameters, the argument of each jump to it.
    incoming: FxHashMap<Value, Vec<(&'a Block, Value)>>,
}

impl<'a> Subject<'a> {
    pub(super) fn new(it: &'a Loop, slice: &'a Slice, around: Surroundings<'a>) -> Subject<'a> {
        let size = it.body.instruction_count();
        let mut subject = Subject {
            it,
            values: around.values,
            strides: Strides::of(it, around.values),
            tests: Vec::new(),
            slice,
            around,
            own: FxHashSet::with_capacity_and_hasher(size, FxBuildHasher),
            incoming: FxHashMap::default(),
        };
        let mut comparisons = Vec::new();
        for block in [&it.body, &it.continuing] {
            subject.survey(block, Phis::of_loop(it), &mut comparisons);
        }
        it.body.params.iter().for_each(|param| {
            subject.incoming.remove(param);
        });
        subject.find_tests(&comparisons);
        subject
    }

    /// What inner loops define is left out, but for their results: nothing else can see it.
    fn survey(&mut self, block: &'a Block, phis: Phis<'a>, comparisons: &mut Vec<Value>) {
        self.own.extend(&block.params);
        for inst in &block.insts {
            self.own.extend(inst.results());
            match inst {
                Inst::Op(value) if self.values.ty(*value) == Type::Bool => comparisons.push(*value),
                Inst::Loop(_) => {}
                _ => inst
                    .blocks()
                    .for_each(|inner| self.survey(inner, phis.inside(inst), comparisons)),
            }
        }
        for (&phi, &arg) in phis.of(block.jump).iter().zip(&block.args) {
            if self.slice.copy_of(phi).is_some() {
                self.incoming.entry(phi).or_default().push((block, arg));
            }
        }
    }

    /// Runs an iteration with each outcome of each comparison, and with nothing else known.
    fn find_tests(&mut self, comparisons: &[Value]) {
        let mut machine = Machine::new(self.slice, self.around);
        let candidates = comparisons.iter().filter_map(|&value| {
            let operation = self.values.as_operation(value)?;
            let sides: [Value; 2] = operation.args().try_into().ok()?;
            let tests = [true, false].map(|outcome| Test::new(operation.op, sides, outcome));
            let compares_numbers = self.values.ty(sides[0]) != Type::Bool;
            let copy = self.slice.copy_of(value)?;
            (compares_numbers && tests.iter().any(Option::is_some)).then_some((copy, tests))
        });
        for (copy, [if_true, if_false]) in candidates.take(MAX_COMPARISONS) {
            let [holding, failing] =
                [true, false].map(|outcome| machine.iterate_given(copy, outcome.into()));
            for (test, with, without) in [(if_true, holding, failing), (if_false, failing, holding)]
            {
                let is_only_exit = !with.may_leave;
                let test = test.filter(|_| with.may_repeat && !without.may_repeat);
                self.tests
                    .extend(test.map(|it| Test { is_only_exit, ..it }));
            }
        }
    }

    /// Whether the value is the same in every iteration, since it comes from outside the loop.
    pub(super) fn is_invariant(&self, value: Value) -> bool {
        !self.own.contains(&value)
    }

    /// The first value of a parameter.
    pub(super) fn start_of(&self, param: Value) -> Option<Value> {
        Some(self.it.init[self.index_of(param)?])
    }

    fn index_of(&self, param: Value) -> Option<usize> {
        self.it.body.params.iter().position(|&it| it == param)
    }

    /// Whether an iteration that begins with the parameter at this value is the last.
    pub(super) fn ends_at(&self, param: Value, value: Constant) -> bool {
        self.slice.copy_of(param).is_some_and(|copy| {
            let mut machine = Machine::new(self.slice, self.around);
            !machine.iterate_given(copy, value).may_repeat
        })
    }

    /// The parameters on which the exits depend.
    pub(super) fn deciding_params(&self) -> impl Iterator<Item = Value> {
        let params = self.it.body.params.iter().copied();
        params.filter(|&param| self.slice.copy_of(param).is_some())
    }

    /// The next values of these parameters, for each path through an iteration. Some of the paths
    /// may be impossible.
    pub(super) fn next_values<const N: usize>(
        &self,
        params: [Value; N],
    ) -> Option<Vec<[Value; N]>> {
        let mut last = params;
        for value in &mut last {
            *value = *self.it.continuing.args.get(self.index_of(*value)?)?;
        }
        let mut pending = vec![last];
        let mut paths = Vec::new();
        for _ in 0..MAX_CHOICES {
            let Some(next) = pending.pop() else {
                return Some(paths);
            };
            match next.iter().find_map(|&value| self.choices(value, next)) {
                Some(choices) => pending.extend(choices),
                None => paths.push(next),
            }
        }
        None
    }

    /// If `chosen` is a phi or a selection: what `all` are, for each way that its choice may go.
    fn choices<const N: usize>(&self, chosen: Value, all: [Value; N]) -> Option<Vec<[Value; N]>> {
        if let Some(jumps) = self.incoming.get(&chosen) {
            let through = |from: &Block, value: Value| {
                let mut jumps = self.incoming.get(&value).into_iter().flatten();
                let same = jumps.find(|jump| std::ptr::eq(jump.0, from));
                same.map_or(value, |jump| jump.1)
            };
            let choice = |&(from, _)| all.map(|value| through(from, value));
            return Some(jumps.iter().map(choice).collect());
        }
        let selection = |value| {
            let operation = self.values.as_operation(value)?;
            (operation.op == Op::Select).then(|| operation.args())
        };
        let condition = selection(chosen)?[0];
        let choice = |arm: usize| {
            all.map(|value| match selection(value) {
                Some(args) if args[0] == condition => args[arm],
                _ => value,
            })
        };
        Some(vec![choice(1), choice(2)])
    }
}
