//! Counters: the integers of a loop that change by a constant each trip, wrapping as they go.

use rustc_hash::FxHashMap;

use crate::analysis::range::{IntRange, Interval, Range};
use crate::ir::{
    Block, Constant, Conversion, Inst, Jump, Loop, Op, Operation, Type, Value, Values,
};

/// `start + trips * step`, modulo the size of the type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Counter {
    pub(super) start: Constant,
    pub(super) step: Constant,
}

impl Counter {
    fn fixed(value: Constant) -> Counter {
        Counter {
            start: value,
            step: Constant::zero(value.ty()),
        }
    }

    pub(super) fn ty(self) -> Type {
        self.start.ty()
    }

    pub(super) fn moves(self) -> bool {
        self.step.bits() != 0
    }

    pub(super) fn after(self, trips: u64) -> Constant {
        let distance = self.step.bits().wrapping_mul(trips);
        Constant::new(self.ty(), self.start.bits().wrapping_add(distance))
    }

    /// The values that it takes within this many trips.
    pub(crate) fn range(self, trips: u64) -> Range {
        let start = i128::from(self.start.signed());
        let end = start + i128::from(self.step.signed()) * i128::from(trips);
        IntRange::wrapping(self.ty(), Interval::new(start.min(end), start.max(end))).into()
    }

    /// The result of an operation on counters, if that is a counter too.
    pub(super) fn apply(op: Op, args: &[Counter]) -> Option<Counter> {
        let step = match (op, args) {
            (Op::IAdd | Op::ISub, [a, b]) => op.evaluate(&[a.step, b.step]),
            (Op::INeg | Op::Not, [a]) => Op::INeg.evaluate(&[a.step]),
            (_, [a]) if op.conversion() == Some(Conversion::Narrow) => op.evaluate(&[a.step]),
            (Op::IMul | Op::IShl, [a, b]) if !b.moves() => op.evaluate(&[a.step, b.start]),
            (Op::IMul, [a, b]) if !a.moves() => op.evaluate(&[a.start, b.step]),
            _ => None,
        }?;
        let starts: Vec<Constant> = args.iter().map(|arg| arg.start).collect();
        let start = op.evaluate(&starts)?;
        Some(Counter { start, step })
    }
}

/// The counters among a loop's parameters and operations.
pub(crate) struct Counters(FxHashMap<Value, Counter>);

impl Counters {
    /// Those that follow from the parameters with a constant start and step.
    pub(crate) fn of(it: &Loop, values: &Values) -> Counters {
        Counters::derived(Counters::among_params(it, values).collect(), it, values)
    }

    /// The parameters with a constant start and step.
    pub(crate) fn among_params(
        it: &Loop,
        values: &Values,
    ) -> impl Iterator<Item = (Value, Counter)> {
        let steps = Strides::of(it, values).steps.into_iter();
        steps.filter_map(|(index, step)| {
            let start = values.as_constant(it.init[index])?;
            Some((it.body.params[index], Counter { start, step }))
        })
    }

    /// For each parameter with an odd step, the counters that follow from it alone if it starts at
    /// zero. An odd step visits every value of the type, so if some value ends the loop, it ends
    /// from any start.
    pub(super) fn visiting_every_value(
        it: &Loop,
        values: &Values,
    ) -> impl Iterator<Item = Counters> {
        let odd = Strides::of(it, values)
            .steps
            .into_iter()
            .filter(|(_, step)| step.bits() % 2 == 1);
        odd.map(|(index, step)| {
            let start = Constant::zero(step.ty());
            let counter = (it.body.params[index], Counter { start, step });
            Counters::derived([counter].into_iter().collect(), it, values)
        })
    }

    fn derived(params: FxHashMap<Value, Counter>, it: &Loop, values: &Values) -> Counters {
        let mut counters = Counters(params);
        for block in [&it.body, &it.continuing] {
            block.walk(&mut |inst| {
                if let Inst::Op(value) = *inst
                    && let Some(counter) = counters.derive(value, values)
                {
                    counters.0.insert(value, counter);
                }
            });
        }
        counters
    }

    fn derive(&self, value: Value, values: &Values) -> Option<Counter> {
        let operation = values
            .as_operation(value)
            .filter(|_| values.ty(value).is_int())?;
        let counter = |arg| self.or_constant(arg, values);
        match *operation.args() {
            [a] => Counter::apply(operation.op, &[counter(a)?]),
            [a, b] => Counter::apply(operation.op, &[counter(a)?, counter(b)?]),
            _ => None,
        }
    }

    pub(crate) fn get(&self, value: Value) -> Option<Counter> {
        self.0.get(&value).copied()
    }

    /// As [`get`](Self::get), where an integer constant is a counter that stands still.
    pub(super) fn or_constant(&self, value: Value, values: &Values) -> Option<Counter> {
        match values.as_constant(value) {
            Some(constant) if constant.ty().is_int() => Some(Counter::fixed(constant)),
            _ => self.get(value),
        }
    }
}

/// The parameters to which every path through the loop adds one constant, wherever they start.
pub(super) struct Strides<'a> {
    params: &'a [Value],
    /// The index and the step of each.
    steps: Vec<(usize, Constant)>,
    offsets: Offsets<'a>,
}

/// A value that is `param + offset`.
pub(super) struct Stride {
    pub(super) param: Value,
    pub(super) offset: Constant,
    pub(super) step: Constant,
}

impl<'a> Strides<'a> {
    pub(super) fn of(it: &'a Loop, values: &'a Values) -> Strides<'a> {
        let params = &it.body.params;
        let integers = params.iter().filter(|&&param| values.ty(param).is_int());
        let mut offsets = Offsets {
            known: integers.map(|&param| (param, (param, 0))).collect(),
            values,
        };
        offsets.block(&it.body);
        offsets.join(&it.continuing.params, [&it.body], Jump::Continue);
        offsets.block(&it.continuing);
        let mut steps = Vec::new();
        for (index, next) in it.continuing.args.iter().enumerate() {
            if let Some(&(base, offset)) = offsets.known.get(next)
                && base == params[index]
            {
                steps.push((index, Constant::new(values.ty(base), offset)));
            }
        }
        Strides {
            params,
            steps,
            offsets,
        }
    }

    pub(super) fn follow(&self, value: Value) -> Option<Stride> {
        let &(param, offset) = self.offsets.known.get(&value)?;
        let &(_, step) = self.steps.iter().find(|it| self.params[it.0] == param)?;
        Some(Stride {
            param,
            offset: Constant::new(step.ty(), offset),
            step,
        })
    }
}

/// The values that are a parameter plus a constant, each with that parameter and constant.
struct Offsets<'a> {
    known: FxHashMap<Value, (Value, u64)>,
    values: &'a Values,
}

impl Offsets<'_> {
    fn block(&mut self, block: &Block) {
        for inst in &block.insts {
            if let Some(jump) = inst.result_jump() {
                inst.blocks().for_each(|inner| self.block(inner));
                self.join(inst.results(), inst.blocks(), jump);
            } else if let Inst::Op(value) = *inst
                && let Some(offset) = self.values.as_operation(value).and_then(|o| self.offset(o))
            {
                self.known.insert(value, offset);
            }
        }
    }

    fn offset(&self, operation: &Operation) -> Option<(Value, u64)> {
        let plus = |value: &Value, constant: &Value, sign: u64| {
            let amount = self.values.as_constant(*constant)?;
            let &(base, offset) = self.known.get(value)?;
            let sum = offset.wrapping_add(amount.bits().wrapping_mul(sign));
            Some((base, sum & amount.ty().mask()))
        };
        match (operation.op, operation.args()) {
            (Op::IAdd, [a, b]) => plus(a, b, 1).or_else(|| plus(b, a, 1)),
            (Op::ISub, [a, b]) => plus(a, b, u64::MAX),
            (Op::Select, [_, a, b]) => {
                let offset = self.known.get(a)?;
                (self.known.get(b) == Some(offset)).then_some(*offset)
            }
            _ => None,
        }
    }

    /// Notes the phis to which all such jumps out of `blocks` give the same offset.
    fn join<'b>(
        &mut self,
        phis: &[Value],
        blocks: impl IntoIterator<Item = &'b Block>,
        jump: Jump,
    ) {
        if !phis.iter().any(|&phi| self.values.ty(phi).is_int()) {
            return;
        }
        let mut exits = Vec::new();
        for block in blocks {
            block.for_each_exit(jump, &mut |exit| exits.push(exit));
        }
        for (index, &phi) in phis.iter().enumerate() {
            let mut offsets = exits.iter().map(|exit| self.known.get(&exit.args[index]));
            if let Some(Some(&first)) = offsets.next()
                && offsets.all(|offset| offset == Some(&first))
            {
                self.known.insert(phi, first);
            }
        }
    }
}
