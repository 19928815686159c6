//! Finds the few rules that may fit an operation, by a look at its operands and at theirs.

use cranelift_entity::EntityRef;

use super::rule::{MAX_NODES, Node, Rule};
use super::uses::Uses;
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

    const fn index(self) -> usize {
        match self {
            Head::Opaque => 0,
            Head::Zero => 1,
            Head::One => 2,
            Head::OtherConstant => 3,
            Head::Op(op) => 4 + op as usize,
        }
    }
}

/// What a second look at an operand tells: the heads of its own operands, in any order, and whether
/// it has one use. Several heads share a bit.
#[derive(Clone, Copy, Default)]
struct Traits(u64);

impl Traits {
    const ONE_USE: u64 = 1 << 63;
    const CONSTANT: u64 = 1 << Head::OtherConstant.index();

    fn bit(head: Head) -> u64 {
        match head {
            Head::Zero | Head::One => 1 << head.index() | Traits::CONSTANT,
            _ => 1 << (head.index() % 63),
        }
    }

    fn of(value: Value, values: &Values, uses: &Uses) -> Traits {
        let Some(operation) = values.as_operation(value) else {
            return Traits::default();
        };
        let one_use = if uses.is_shared(value) {
            0
        } else {
            Traits::ONE_USE
        };
        let heads = operation.args().iter().map(|&it| Head::of(it, values));
        Traits(heads.fold(one_use, |bits, head| bits | Traits::bit(head)))
    }

    /// Those that every value has which matches this node of a pattern.
    fn wanted_by(node: Node, pattern: &[Node]) -> Traits {
        let Node::Op { op, once, operands } = node else {
            return Traits::default();
        };
        let bit = |&operand: &u8| match pattern[usize::from(operand)] {
            Node::Op { op, .. } => Traits::bit(Head::Op(op)),
            Node::Variable { constant: true, .. } | Node::Literal(_) => Traits::CONSTANT,
            Node::Variable { .. } | Node::Same(_) => 0,
        };
        let one_use = if once { Traits::ONE_USE } else { 0 };
        let bits = operands[..op.arity()].iter().map(bit);
        Traits(bits.fold(one_use, |all, bit| all | bit))
    }

    fn include(self, wanted: Traits) -> bool {
        wanted.0 & !self.0 == 0
    }
}

/// How far below each of the first two operands a rule wants one and the same value.
///
/// Most sums of products have no factor in common. To find that out by matching would take every
/// order of their operands.
#[derive(Clone, Copy)]
struct Kinship([usize; 2]);

impl Kinship {
    const MAX_DEPTH: usize = 2;

    fn wanted_by(pattern: &[Node]) -> Option<Kinship> {
        // Each node's operand of the root, and its depth below that.
        let mut places = [(0, 0); MAX_NODES];
        for (index, node) in pattern.iter().enumerate() {
            let (side, depth) = places[index];
            match *node {
                Node::Op { op, operands, .. } => {
                    for (position, &operand) in operands[..op.arity()].iter().enumerate() {
                        let place = if index == 0 {
                            (position, 0)
                        } else {
                            (side, depth + 1)
                        };
                        places[usize::from(operand)] = place;
                    }
                }
                Node::Same(first) => {
                    if let (0, other @ ..=Kinship::MAX_DEPTH) = places[usize::from(first)]
                        && side == 1
                        && depth <= Kinship::MAX_DEPTH
                    {
                        return Some(Kinship([other, depth]));
                    }
                }
                Node::Variable { .. } | Node::Literal(_) => {}
            }
        }
        None
    }

    fn may_hold(self, first: &Family, second: &Family) -> bool {
        first.0[self.0[0]] & second.0[self.0[1]] != 0
    }
}

/// An operand, its operands and theirs: a set for each depth, in which several values share a bit.
#[derive(Clone, Copy, Default)]
struct Family([u64; Kinship::MAX_DEPTH + 1]);

impl Family {
    fn of(value: Value, values: &Values) -> Family {
        let bit = |value: Value| 1 << (value.index() % 64);
        let operands = |value| values.as_operation(value).map_or(&[][..], Operation::args);
        let mut sets = [bit(value), 0, 0];
        for &child in operands(value) {
            sets[1] |= bit(child);
            operands(child).iter().for_each(|&it| sets[2] |= bit(it));
        }
        Family(sets)
    }
}

/// The rules that have one operation at their root.
pub(super) struct Index {
    pub(super) rules: Vec<Rule>,
    /// For each rule, what it asks of the first two operands.
    wanted: Vec<([Traits; 2], Option<Kinship>)>,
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
            wanted: Vec::new(),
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
        let mut wanted = [Traits::default(); 2];
        for (traits, &operand) in wanted.iter_mut().zip(&operands[..op.arity()]) {
            *traits = Traits::wanted_by(rule.pattern[usize::from(operand)], &rule.pattern);
        }
        self.wanted
            .push((wanted, Kinship::wanted_by(&rule.pattern)));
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
    pub(super) fn candidates<'a>(
        &self,
        root: &'a Operation,
        values: &'a Values,
        uses: &Uses,
        allows_inexact: bool,
    ) -> impl Iterator<Item = &Rule> + use<'_, 'a> {
        let [straight, swapped] = self.by_heads(root, values);
        let mut set = straight | swapped;
        if root.exact || !allows_inexact {
            set &= self.exact;
        }
        let mut traits = [Traits::default(); 2];
        if set != 0 {
            for (traits, &operand) in traits.iter_mut().zip(root.args()) {
                *traits = Traits::of(operand, values, uses);
            }
        }
        let mut families = None;
        let may_fit = move |&number: &usize| {
            let ([first, second], kinship) = self.wanted[number];
            let mut fits = |set: RuleSet, a: usize, b: usize| {
                let are_kin = |kinship: Kinship| {
                    let both = || [0, 1].map(|it| Family::of(root.args()[it], values));
                    let families = families.get_or_insert_with(both);
                    kinship.may_hold(&families[a], &families[b])
                };
                traits[a].include(first)
                    && traits[b].include(second)
                    && set >> number & 1 != 0
                    && kinship.is_none_or(are_kin)
            };
            fits(straight, 0, 1) || fits(swapped, 1, 0)
        };
        let numbers = std::iter::from_fn(move || {
            let first = (set != 0).then(|| set.trailing_zeros())?;
            set &= set - 1;
            Some(first as usize)
        });
        numbers.filter(may_fit).map(|number| &self.rules[number])
    }

    /// The rules that take the operands' heads as they stand, and with the first two swapped.
    #[inline]
    fn by_heads(&self, root: &Operation, values: &Values) -> [RuleSet; 2] {
        let head = |value| Head::of(value, values).index();
        let admitting =
            |position: usize, head: usize| self.any[position] | self.by_head[position][head];
        match *root.args() {
            [] => [0, 0],
            [a] => [admitting(0, head(a)), 0],
            [a, b, ref rest @ ..] => {
                let mut others = rest.first().map_or(!0, |&c| admitting(2, head(c)));
                if a != b {
                    others &= !self.twins;
                }
                let in_order = |a, b| admitting(0, a) & admitting(1, b) & others;
                let [first, second] = [head(a), head(b)];
                match root.op.is_commutative() {
                    true => [in_order(first, second), in_order(second, first)],
                    false => [in_order(first, second), 0],
                }
            }
        }
    }
}
