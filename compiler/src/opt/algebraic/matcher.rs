//! Matches a rule's pattern and conditions against an operation.

use cranelift_entity::packed_option::ReservedValue;

use super::rule::{Domain, MAX_NODES, Node, NodeIndex, Rule};
use super::uses::Uses;
use crate::analysis::range::{Range, Ranges};
use crate::ir::{Constant, Op, Operation, Type, Value, Values};

/// The value that each node of a pattern matched. The root has none: it may not be emitted yet.
#[derive(Clone, Copy)]
pub(super) struct Bindings([Value; MAX_NODES]);

impl Bindings {
    pub(super) fn get(&self, node: NodeIndex) -> Value {
        self.0[usize::from(node)]
    }

    /// The operations below the root that `rule` matched.
    pub(super) fn inner_ops(&self, rule: &Rule) -> impl Iterator<Item = Value> {
        let inner = rule.pattern.iter().zip(self.0).skip(1);
        inner.filter_map(|(node, value)| matches!(node, Node::Op { .. }).then_some(value))
    }
}

/// A search for a way in which one rule fits one operation.
pub(super) struct Matcher<'a> {
    rule: &'a Rule,
    values: &'a Values,
    uses: &'a Uses,
    ranges: &'a mut Ranges,
    pub(super) bindings: Bindings,
}

impl<'a> Matcher<'a> {
    pub(super) fn new(
        rule: &'a Rule,
        values: &'a Values,
        uses: &'a Uses,
        ranges: &'a mut Ranges,
    ) -> Matcher<'a> {
        let bindings = Bindings([Value::reserved_value(); MAX_NODES]);
        Matcher {
            rule,
            values,
            uses,
            ranges,
            bindings,
        }
    }

    /// Whether the rule applies to `root`, whose type is `ty`. If so, the bindings are complete.
    pub(super) fn fits(&mut self, root: &Operation, ty: Type) -> bool {
        self.may_change(root) && self.operation(0, root) && self.rule.replacement.fits(ty, self)
    }

    /// Matches the nodes from `first` on, and then the conditions. A node's parent comes before it
    /// and has bound it, so backing out of a failed attempt has nothing to undo.
    fn rest(&mut self, first: usize) -> bool {
        for (index, node) in self.rule.pattern.iter().enumerate().skip(first) {
            let value = self.bindings.0[index];
            let fits = match *node {
                Node::Variable { constant, ty, .. } => {
                    (!constant || self.values.as_constant(value).is_some())
                        && ty.is_none_or(|ty| ty == self.values.ty(value))
                }
                Node::Same(first) => self.bindings.get(first) == value,
                Node::Literal(literal) => {
                    let actual = self.values.as_constant(value);
                    actual.is_some_and(|actual| literal.at(actual.ty()) == Some(actual))
                }
                Node::Op { op, once, .. } => {
                    let operation = self.values.as_operation(value).filter(|it| it.op == op);
                    return operation.is_some_and(|operation| {
                        !(once && self.uses.is_shared(value)) && self.operation(index, operation)
                    });
                }
            };
            if !fits {
                return false;
            }
        }
        self.may_change_inner_ops() && self.conditions_hold()
    }

    /// Binds the operands of the node at `index`, which has the same [`Op`] as `operation`.
    fn operation(&mut self, index: usize, operation: &Operation) -> bool {
        let Node::Op { op, operands, .. } = self.rule.pattern[index] else {
            return false;
        };
        for (&node, &value) in operands.iter().zip(operation.args()) {
            self.bindings.0[usize::from(node)] = value;
        }
        if self.rest(index + 1) {
            return true;
        }
        op.is_commutative() && {
            self.bindings.0.swap(operands[0].into(), operands[1].into());
            self.rest(index + 1)
        }
    }

    fn may_change(&self, operation: &Operation) -> bool {
        let is_half = |&arg: &Value| self.values.ty(arg) == Type::F16;
        self.rule.exact || !(operation.exact || operation.args().iter().any(is_half))
    }

    fn may_change_inner_ops(&self) -> bool {
        let inner = self.bindings.inner_ops(self.rule);
        let mut inner = inner.filter_map(|value| self.values.as_operation(value));
        inner.all(|operation| self.may_change(operation))
    }

    fn conditions_hold(&mut self) -> bool {
        // Nothing is known of most floats, and then no condition is worth working out.
        for &variable in &self.rule.ranged {
            if matches!(self.variable(variable), Range::Float(range) if range.is_full()) {
                return false;
            }
        }
        let holds = Some(Range::Constant(true.into()));
        let mut conditions = self.rule.conditions.iter();
        conditions.all(|condition| condition.interpret(Type::Bool, self) == holds)
    }
}

/// Conditions are worked out on ranges, of which a constant is the narrowest.
impl Domain for Matcher<'_> {
    type Item = Range;

    fn type_of(&self, variable: NodeIndex) -> Type {
        self.values.ty(self.bindings.get(variable))
    }

    fn variable(&mut self, variable: NodeIndex) -> Range {
        self.ranges.of(self.bindings.get(variable), self.values)
    }

    fn constant(&mut self, constant: Constant) -> Range {
        Range::Constant(constant)
    }

    fn op(&mut self, op: Op, ty: Type, operands: &[Range]) -> Range {
        Range::of_op(op, ty, operands)
    }
}
