//! Expressions. Operands are evaluated from left to right.

use smallvec::smallvec;

use super::reference::{Reference, Root, ir_types};
use super::{Emit, Emitter, Scalars, internal, values};
use crate::front::glsl::builtins::BuiltinVar;
use crate::front::glsl::features;
use crate::front::glsl::hir::{BinaryOp, ExprId, ExprKind, UnaryOp};
use crate::front::glsl::qualifiers::Precision;
use crate::front::glsl::types::Type;
use crate::front::num::{Num, Tensor, nums};
use crate::interface::reflection::NumericType;
use crate::ir::{self, IntrinsicKind, Jump, Op, Value};

/// The most nodes in an operand of `&&`, `||` or `?:` that is evaluated even when it is not needed.
const MAX_SPECULATED_NODES: u32 = 16;

pub(super) fn numeric(ty: Type) -> Emit<NumericType> {
    ty.as_numbers()
        .ok_or_else(|| internal("an operand is not a scalar, vector or matrix"))
}

impl Emitter<'_> {
    pub(super) fn scalar(&mut self, id: ExprId) -> Emit<Value> {
        Ok(self.expression(id)?[0])
    }

    pub(super) fn expression(&mut self, id: ExprId) -> Emit<Scalars> {
        let outer = self.b.loc;
        if !self.unit[id].is_constant() {
            self.locate(self.unit[id].span);
        }
        let mut scalars = self.expression_here(id);
        if let Ok(scalars) = &mut scalars {
            self.round_for(id, scalars);
        }
        self.b.loc = outer;
        scalars
    }

    fn expression_here(&mut self, id: ExprId) -> Emit<Scalars> {
        let unit = self.unit;
        match unit[id].kind {
            ExprKind::Constant(constant) => self.constants(&unit[constant], unit[id].ty),
            // `demote` changes it, and the IR's inputs never change.
            ExprKind::Variable(variable)
                if unit[variable].builtin == Some(BuiltinVar::HelperInvocation)
                    && unit.dialect.supports(features::DEMOTE) =>
            {
                let (kind, result) = (IntrinsicKind::IsHelper, [ir::Type::Bool]);
                Ok(self.b.intrinsic(kind, None, Vec::new(), &result).into())
            }
            ExprKind::Variable(_)
            | ExprKind::Referent(..)
            | ExprKind::Field(..)
            | ExprKind::Index(..)
            | ExprKind::Swizzle(..) => self.read(id),
            ExprKind::Length(array) => self.length(array),
            ExprKind::Unary(op, operand) => self.unary(op, operand),
            ExprKind::Binary(op @ (BinaryOp::LogicalAnd | BinaryOp::LogicalOr), left, right) => {
                self.short_circuit(op == BinaryOp::LogicalAnd, left, right)
            }
            ExprKind::Binary(op, left, right) => {
                let a = self.expression(left)?;
                let b = self.expression(right)?;
                self.at_precision(unit[id].is_relaxed(), |e| {
                    e.binary(op, (unit[left].ty, &a), (unit[right].ty, &b))
                })
            }
            ExprKind::Assign { op, target, value } => self.assign(op, target, value),
            ExprKind::Step {
                op,
                target,
                yields_old_value,
            } => self.increment(op, target, yields_old_value),
            ExprKind::Select(condition, accept, reject) => self.select(condition, accept, reject),
            ExprKind::Sequence(operands) => self.sequence(&unit[operands]),
            ExprKind::Print(format, arguments) => self.print(format, &unit[arguments]),
            ExprKind::Construct(operands) => self.construct(unit[id].ty, &unit[operands]),
            ExprKind::Call(function, arguments) => {
                self.call(function, &unit[arguments], unit[id].span)
            }
            ExprKind::BuiltinCall(overload, arguments) => {
                self.builtin_call(overload, &unit[arguments], unit[id].is_relaxed())
            }
            ExprKind::SubroutineCall {
                signature,
                uniform,
                arguments,
            } => self.subroutine_call(signature, uniform, &unit[arguments]),
        }
    }

    fn sequence(&mut self, operands: &[ExprId]) -> Emit<Scalars> {
        let mut last = Scalars::new();
        for &operand in operands {
            last = self.expression(operand)?;
        }
        Ok(last)
    }

    fn read(&mut self, id: ExprId) -> Emit<Scalars> {
        match self.reference(id)? {
            Reference {
                root: Root::Values(values),
                swizzle: None,
                ..
            } => Ok(values),
            reference => self.load(&reference),
        }
    }

    fn length(&mut self, array: ExprId) -> Emit<Scalars> {
        let reference = self.reference(array)?;
        if let Some(length) = self
            .types
            .as_array(reference.ty)
            .and_then(|array| array.length)
        {
            return Ok(smallvec![self.index_constant(length)]);
        }
        let place = self.place(&reference.root, &reference.path)?;
        Ok(self
            .b
            .intrinsic(
                IntrinsicKind::ArrayLength,
                Some(place),
                Vec::new(),
                &[ir::Type::I32],
            )
            .into())
    }

    fn unary(&mut self, op: UnaryOp, operand: ExprId) -> Emit<Scalars> {
        let ty = numeric(self.unit[operand].ty)?;
        let operand = self.expression(operand)?;
        Ok(self.compute(|sink| {
            values(nums(sink, ty.scalar, &operand).map(|x| match op {
                UnaryOp::Plus => x,
                UnaryOp::Negate => -x,
                UnaryOp::Not | UnaryOp::Complement => !x,
            }))
        }))
    }

    pub(super) fn binary(
        &mut self,
        op: BinaryOp,
        left: (Type, &[Value]),
        right: (Type, &[Value]),
    ) -> Emit<Scalars> {
        if matches!(op, BinaryOp::Equal | BinaryOp::NotEqual) {
            return self.compare(op == BinaryOp::Equal, left.1, right.1);
        }
        let left_ty = numeric(left.0)?;
        let right_ty = numeric(right.0)?;
        let is_product = op == BinaryOp::Mul
            && (left_ty.is_matrix() || right_ty.is_matrix())
            && !(left_ty.is_scalar() || right_ty.is_scalar());
        Ok(self.compute(|sink| {
            if is_product {
                let [a, b] = [(left_ty, left.1), (right_ty, right.1)]
                    .map(|it| Tensor::new(sink, it.0, it.1));
                return values(a.times(&b));
            }
            // A scalar serves every component of the other operand.
            let a = |i: usize| Num::new(sink, left.1[i.min(left.1.len() - 1)], left_ty.scalar);
            let b = |i: usize| Num::new(sink, right.1[i.min(right.1.len() - 1)], right_ty.scalar);
            values((0..left.1.len().max(right.1.len())).map(|i| apply(op, a(i), b(i))))
        }))
    }

    /// `==` or `!=` of whole values.
    fn compare(&mut self, equal: bool, left: &[Value], right: &[Value]) -> Emit<Scalars> {
        let (float, other, combine) = if equal {
            (Op::FEq, Op::IEq, Op::And)
        } else {
            (Op::FNe, Op::INe, Op::Or)
        };
        let mut result = None;
        for (&a, &b) in left.iter().zip(right) {
            let here = self.b.op(
                if self.b.ty(a).is_float() {
                    float
                } else {
                    other
                },
                &[a, b],
            );
            result = Some(result.map_or(here, |before| self.b.op(combine, &[before, here])));
        }
        Ok(smallvec![
            result.ok_or_else(|| internal("an empty value is compared"))?
        ])
    }

    fn assign(&mut self, op: Option<BinaryOp>, target: ExprId, value: ExprId) -> Emit<Scalars> {
        let reference = self.reference(target)?;
        let mut new = self.expression(value)?;
        if let Some(op) = op {
            let old = self.load(&reference)?;
            let (left, right) = (&self.unit[target], &self.unit[value]);
            let is_relaxed = left.is_relaxed() && right.precision != Some(Precision::High);
            new = self.at_precision(is_relaxed, |e| {
                e.binary(op, (left.ty, &old), (right.ty, &new))
            })?;
        }
        self.round_for(target, &mut new);
        self.store(&reference, &new)?;
        Ok(new)
    }

    fn increment(&mut self, op: BinaryOp, target: ExprId, yields_old_value: bool) -> Emit<Scalars> {
        let ty = numeric(self.unit[target].ty)?;
        let reference = self.reference(target)?;
        let mut old = self.load(&reference)?;
        self.round_for(target, &mut old);
        let mut new = self.compute(|sink| {
            values(nums(sink, ty.scalar, &old).map(|x| apply(op, x, x.literal(1))))
        });
        self.round_for(target, &mut new);
        self.store(&reference, &new)?;
        Ok(if yields_old_value { old } else { new })
    }

    fn short_circuit(&mut self, is_and: bool, left: ExprId, right: ExprId) -> Emit<Scalars> {
        let first = self.scalar(left)?;
        match self.b.values.as_constant(first) {
            Some(known) if known.is_true() == is_and => return self.expression(right),
            Some(_) => return Ok(smallvec![first]),
            None => {}
        }
        if self.can_speculate(right) {
            let second = self.scalar(right)?;
            return Ok(smallvec![
                self.b
                    .op(if is_and { Op::And } else { Op::Or }, &[first, second])
            ]);
        }
        let evaluated = self.arm(right)?;
        let skipped = ir::Block::jumping(Jump::Merge, vec![self.b.constant(!is_and)]);
        let (then, otherwise) = if is_and {
            (evaluated, skipped)
        } else {
            (skipped, evaluated)
        };
        Ok(self
            .b
            .push_if(first, then, otherwise, &[ir::Type::Bool])
            .into())
    }

    fn select(&mut self, condition: ExprId, accept: ExprId, reject: ExprId) -> Emit<Scalars> {
        let condition = self.scalar(condition)?;
        if let Some(known) = self.b.values.as_constant(condition) {
            return self.expression(if known.is_true() { accept } else { reject });
        }
        if self.can_speculate(accept) && self.can_speculate(reject) {
            let pairs = self
                .expression(accept)?
                .into_iter()
                .zip(self.expression(reject)?);
            return Ok(pairs
                .map(|(a, b)| self.b.op(Op::Select, &[condition, a, b]))
                .collect());
        }
        let then = self.arm(accept)?;
        let otherwise = self.arm(reject)?;
        let results = ir_types(self.types, self.unit[accept].ty);
        Ok(self.b.push_if(condition, then, otherwise, &results).into())
    }

    /// An arm of an `if` that gives the value of an expression.
    fn arm(&mut self, id: ExprId) -> Emit<ir::Block> {
        self.b.open_block();
        let values = self.expression(id)?;
        Ok(self.b.close_block(Jump::Merge, values.into_vec()))
    }

    /// Whether an expression is small and has no effects, so that it is not worth a branch.
    fn can_speculate(&self, id: ExprId) -> bool {
        let mut budget = MAX_SPECULATED_NODES;
        !self.is_literal() && self.is_cheap(id, &mut budget)
    }

    fn is_cheap(&self, id: ExprId, budget: &mut u32) -> bool {
        let unit = self.unit;
        let Some(left) = budget.checked_sub(1) else {
            return false;
        };
        *budget = left;
        let mut all = |operands: &[ExprId]| {
            operands
                .iter()
                .all(|&operand| self.is_cheap(operand, budget))
        };
        match unit[id].kind {
            ExprKind::Constant(_) | ExprKind::Variable(_) => true,
            ExprKind::Field(base, _) | ExprKind::Swizzle(base, _) | ExprKind::Unary(_, base) => {
                all(&[base])
            }
            ExprKind::Index(base, index) => unit[index].is_constant() && all(&[base]),
            ExprKind::Binary(_, left, right) => all(&[left, right]),
            ExprKind::Select(condition, accept, reject) => all(&[condition, accept, reject]),
            ExprKind::Construct(operands) => all(&unit[operands]),
            ExprKind::BuiltinCall(overload, arguments) => {
                overload.is_constant() && all(&unit[arguments])
            }
            _ => false,
        }
    }
}

/// An operator on one pair of components.
fn apply<'a>(op: BinaryOp, a: Num<'a>, b: Num<'a>) -> Num<'a> {
    match op {
        BinaryOp::Mul => a * b,
        BinaryOp::Div => a / b,
        BinaryOp::Rem => a % b,
        BinaryOp::Add => a + b,
        BinaryOp::Sub => a - b,
        BinaryOp::ShiftLeft => a << b,
        BinaryOp::ShiftRight => a >> b,
        BinaryOp::Less => a.less(b),
        BinaryOp::Greater => b.less(a),
        BinaryOp::LessEqual => b.at_least(a),
        BinaryOp::GreaterEqual => a.at_least(b),
        BinaryOp::Equal => a.equals(b),
        BinaryOp::NotEqual => a.differs(b),
        BinaryOp::BitAnd | BinaryOp::LogicalAnd => a & b,
        BinaryOp::BitXor | BinaryOp::LogicalXor => a ^ b,
        BinaryOp::BitOr | BinaryOp::LogicalOr => a | b,
    }
}
