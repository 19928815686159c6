//! Reads trees of additions as lists of terms, and writes such lists back.

use cranelift_entity::SecondaryMap;
use smallvec::SmallVec;

use crate::ir::{Block, Builder, Function, Inst, Op, Operation, Type, Value, Values};

/// A longer sum is read as several.
const MAX_ADDITIONS: usize = 7;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Term<T> {
    pub(super) of: T,
    pub(super) negated: bool,
}

#[derive(Default)]
pub(super) struct Sum {
    pub(super) terms: SmallVec<[Term<Value>; 8]>,
    /// The operations that add the terms up, the last first. Only that one has other uses.
    pub(super) additions: SmallVec<[Value; 8]>,
}

#[derive(Clone, Copy, Default)]
struct Facts {
    uses: u32,
    /// The number of the block that defines it, and how many loops are around that.
    block: u32,
    level: u16,
}

/// What one walk finds out about a function's arithmetic.
pub(super) struct Sums<'a> {
    pub(super) values: &'a Values,
    facts: SecondaryMap<Value, Facts>,
    /// The sums and products that may be regrouped, in program order.
    arithmetic: Vec<Value>,
    blocks: u32,
}

impl<'a> Sums<'a> {
    pub(super) fn of(function: &'a Function) -> Sums<'a> {
        let mut sums = Sums {
            values: &function.values,
            facts: function.values.side_table(),
            arithmetic: Vec::with_capacity(function.body.insts.len()),
            blocks: 0,
        };
        sums.survey(&function.body, 0);
        sums
    }

    fn survey(&mut self, block: &Block, level: u16) {
        self.blocks += 1;
        let here = Facts {
            uses: 0,
            block: self.blocks,
            level,
        };
        block.params.iter().for_each(|&it| self.facts[it] = here);
        for inst in &block.insts {
            inst.for_each_operand(self.values, |&it| self.facts[it].uses += 1);
            if let Inst::Op(value) = *inst {
                self.arithmetic.extend(self.operation(value).map(|_| value));
            } else {
                let level = level + u16::from(matches!(inst, Inst::Loop(_)));
                inst.blocks().for_each(|inner| self.survey(inner, level));
            }
            inst.results().iter().for_each(|&it| self.facts[it] = here);
        }
        block.args.iter().for_each(|&it| self.facts[it].uses += 1);
    }

    pub(super) fn uses(&self, value: Value) -> u32 {
        self.facts[value].uses
    }

    pub(super) fn block(&self, value: Value) -> u32 {
        self.facts[value].block
    }

    /// How many loops are around its definition.
    pub(super) fn level(&self, value: Value) -> u16 {
        self.facts[value].level
    }

    /// The sum or product that gives `value`, if it may be regrouped.
    pub(super) fn operation(&self, value: Value) -> Option<&'a Operation> {
        let operation = self.values.as_operation(value)?;
        let may_change = match operation.op {
            Op::FAdd | Op::FSub | Op::FMul => {
                !operation.exact && self.values.ty(value) != Type::F16
            }
            op => op == Op::IMul,
        };
        may_change.then_some(operation)
    }

    /// The same, if it is there only for the sake of `root`, and runs as often.
    fn part(&self, value: Value, root: Value) -> Option<&'a Operation> {
        let is_part =
            value == root || (self.uses(value) == 1 && self.block(value) == self.block(root));
        self.operation(value).filter(|_| is_part)
    }

    /// The factors of a term of `root`, if it is a product that is part of that.
    pub(super) fn factors(&self, term: Value, root: Value) -> Option<[Value; 2]> {
        let product = self
            .part(term, root)
            .filter(|it| matches!(it.op, Op::FMul | Op::IMul))?;
        product.args().try_into().ok()
    }

    pub(super) fn read(&self, root: Value) -> Sum {
        let mut sum = Sum::default();
        self.collect(root, false, root, &mut sum);
        sum
    }

    fn collect(&self, value: Value, negated: bool, root: Value, sum: &mut Sum) {
        match self.part(value, root).map(|it| (it.op, it.args())) {
            Some((op @ (Op::FAdd | Op::FSub), &[a, b])) if sum.additions.len() < MAX_ADDITIONS => {
                sum.additions.push(value);
                self.collect(a, negated, root, sum);
                self.collect(b, negated != (op == Op::FSub), root, sum);
            }
            _ => sum.terms.push(Term { of: value, negated }),
        }
    }

    /// Visits each sum that is part of no other, the last first. A lone product is a sum too.
    pub(super) fn for_each(&self, mut visit: impl FnMut(Value, &Sum)) {
        let mut is_part: SecondaryMap<Value, bool> = self.values.side_table();
        for &root in self.arithmetic.iter().rev() {
            if !is_part[root] {
                let sum = self.read(root);
                sum.additions.iter().for_each(|&it| is_part[it] = true);
                for term in &sum.terms {
                    is_part[term.of] |= self.factors(term.of, root).is_some();
                }
                visit(root, &sum);
            }
        }
    }
}

/// Adds a float to the sum so far. A sign stays outside until a subtraction can take it.
pub(super) fn add(
    builder: &mut Builder,
    total: Option<Term<Value>>,
    term: Term<Value>,
) -> Term<Value> {
    let Some(total) = total else { return term };
    let of = match (total.negated, term.negated) {
        (false, true) => builder.op(Op::FSub, &[total.of, term.of]),
        (true, false) => builder.op(Op::FSub, &[term.of, total.of]),
        _ => builder.op(Op::FAdd, &[total.of, term.of]),
    };
    let negated = total.negated && term.negated;
    Term { of, negated }
}

/// The value of a term, with its sign.
pub(super) fn signed(builder: &mut Builder, term: Term<Value>) -> Value {
    match term.negated {
        true => builder.op(Op::FNeg, &[term.of]),
        false => term.of,
    }
}
