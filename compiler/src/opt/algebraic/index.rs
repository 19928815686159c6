//! Finds the few rules that may fit an operation, by one look at each of its operands.

use super::rule::{Node, Rule};
use crate::ir::{Constant, Def, Op, Operation, Type, Value, Values};

/// A set of one operation's rules, with a bit for each.
type RuleSet = u128;

/// So many operands are enough to reject most rules.
const OPERANDS: usize = 3;

/// What one look at an operand tells.
#[derive(Clone, Copy)]
enum Head {
    Opaque,
    Zero,
    One,
    OtherConstant,
    Op(Op),
}

impl Head {
    const COUNT: usize = 4 + Op::ALL.len();
    const CONSTANTS: [Head; 3] = [Head::Zero, Head::One, Head::OtherConstant];

    fn of(value: Value, values: &Values) -> Head {
        match &values[value] {
            Def::Constant(constant) => Head::of_constant(*constant),
            Def::Op(operation) => Head::Op(operation.op),
            Def::Opaque => Head::Opaque,
        }
    }

    fn of_constant(constant: Constant) -> Head {
        if constant.bits() == 0 {
            Head::Zero
        } else if constant == Constant::int(constant.ty(), 1) {
            Head::One
        } else {
            Head::OtherConstant
        }
    }

    fn index(self) -> usize {
        match self {
            Head::Opaque => 0,
            Head::Zero => 1,
            Head::One => 2,
            Head::OtherConstant => 3,
            Head::Op(op) => 4 + op as usize,
        }
    }
}

/// The rules that have one operation at their root.
pub(super) struct Index {
    pub(super) rules: Vec<Rule>,
    /// For each operand, the rules that take anything there.
    any: [RuleSet; OPERANDS],
    /// For each operand, the rules that ask for each head.
    by_head: [[RuleSet; Head::COUNT]; OPERANDS],
    /// The rules whose first two operands are one variable.
    twins: RuleSet,
    exact: RuleSet,
}

impl Index {
    pub(super) fn new(rules: Vec<Rule>) -> Index {
        assert!(rules.len() <= RuleSet::BITS as usize, "a bit for each rule");
        let mut index = Index {
            rules: Vec::new(),
            any: [0; OPERANDS],
            by_head: [[0; Head::COUNT]; OPERANDS],
            twins: 0,
            exact: 0,
        };
        for (number, rule) in rules.iter().enumerate() {
            index.add(rule, 1 << number);
        }
        index.rules = rules;
        index
    }

    fn add(&mut self, rule: &Rule, bit: RuleSet) {
        let Node::Op { op, operands, .. } = rule.pattern[0] else {
            unreachable!("a pattern's root is an operation");
        };
        self.exact |= if rule.exact { bit } else { 0 };
        for (position, &operand) in operands.iter().enumerate().take(op.arity().min(OPERANDS)) {
            let admit = |head: Head| self.by_head[position][head.index()] |= bit;
            match rule.pattern[usize::from(operand)] {
                Node::Op { op, .. } => [Head::Op(op)].into_iter().for_each(admit),
                Node::Variable { constant: true, .. } => {
                    Head::CONSTANTS.into_iter().for_each(admit)
                }
                Node::Literal(literal) => {
                    let constants = Type::ALL.into_iter().filter_map(|ty| literal.at(ty));
                    constants.map(Head::of_constant).for_each(admit);
                }
                Node::Same(first) if position == 1 && first == operands[0] => {
                    self.twins |= bit;
                    self.any[position] |= bit;
                }
                Node::Variable { .. } | Node::Same(_) => self.any[position] |= bit,
            }
        }
    }

    /// The rules that may fit `root`, in the table's order.
    #[inline]
    pub(super) fn candidates(
        &self,
        root: &Operation,
        values: &Values,
        allows_inexact: bool,
    ) -> impl Iterator<Item = &Rule> + use<'_> {
        let head = |value| Head::of(value, values).index();
        let admitting =
            |position: usize, head: usize| self.any[position] | self.by_head[position][head];
        let mut set = match *root.args() {
            [] => 0,
            [a] => admitting(0, head(a)),
            [a, b, ref rest @ ..] => {
                let first = head(a);
                let second = head(b);
                let mut set = admitting(0, first) & admitting(1, second);
                if root.op.is_commutative() {
                    set |= admitting(0, second) & admitting(1, first);
                }
                if a != b {
                    set &= !self.twins;
                }
                rest.first().map_or(set, |&c| set & admitting(2, head(c)))
            }
        };
        if root.exact || !allows_inexact {
            set &= self.exact;
        }
        std::iter::from_fn(move || {
            let first = (set != 0).then(|| set.trailing_zeros())?;
            set &= set - 1;
            self.rules.get(first as usize)
        })
    }
}
