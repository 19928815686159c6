//! Unary, binary, assignment and selection operators.

use super::Checker;
use crate::front::glsl::hir::{BinaryOp, ExprId, ExprKind, UnaryOp};
use crate::front::glsl::rejection::{Rejection, Result};
use crate::front::glsl::span::Span;
use crate::front::glsl::types::{Contents, Type};
use crate::front::glsl::{ast, features};
use crate::interface::reflection::{NumericType, ScalarType};

/// The type as a scalar, vector or matrix that is not boolean.
fn arithmetic(ty: Type) -> Option<NumericType> {
    ty.numeric()
        .filter(|numeric| numeric.scalar != ScalarType::Bool)
}

fn is_shift(op: BinaryOp) -> bool {
    matches!(op, BinaryOp::ShiftLeft | BinaryOp::ShiftRight)
}

fn takes_only_integers(op: BinaryOp) -> bool {
    use BinaryOp::*;
    is_shift(op) || matches!(op, Rem | BitAnd | BitOr | BitXor)
}

/// The type of `left op right`, once the operands have been converted.
fn result_type(op: BinaryOp, left: Type, right: Type) -> Option<Type> {
    use BinaryOp::*;
    match op {
        Equal | NotEqual => return (left == right && left != Type::Void).then_some(Type::BOOL),
        LogicalAnd | LogicalOr | LogicalXor => {
            return (left == Type::BOOL && right == Type::BOOL).then_some(Type::BOOL);
        }
        _ => {}
    }
    let (a, b) = (arithmetic(left)?, arithmetic(right)?);
    if takes_only_integers(op) && !(a.scalar.is_integer() && b.scalar.is_integer()) {
        return None;
    }
    match op {
        ShiftLeft | ShiftRight => (b.is_scalar() || a.rows == b.rows).then_some(left),
        _ if a.scalar != b.scalar => None,
        Less | Greater | LessEqual | GreaterEqual => {
            (a.is_scalar() && b.is_scalar()).then_some(Type::BOOL)
        }
        _ if a.is_scalar() => Some(right),
        _ if b.is_scalar() => Some(left),
        Mul if a.is_matrix() => {
            (a.columns == b.rows).then(|| Type::matrix(a.scalar, b.columns, a.rows))
        }
        Mul if b.is_matrix() => (a.rows == b.rows).then(|| Type::vector(a.scalar, b.columns)),
        _ => (a == b).then_some(left),
    }
}

impl Checker<'_, '_> {
    pub(super) fn unary(
        &mut self,
        op: UnaryOp,
        operand: ast::ExprId,
        span: Span,
    ) -> Result<ExprId> {
        let operand = self.value(operand)?;
        let ty = self.type_of(operand);
        self.check_computable(operand, "an operator")?;
        let is_valid = match op {
            UnaryOp::Plus | UnaryOp::Negate => arithmetic(ty).is_some(),
            UnaryOp::Not => ty == Type::BOOL,
            UnaryOp::Complement => {
                self.require(features::INTEGERS, "the operator `~`", span)?;
                ty.numeric()
                    .is_some_and(|numeric| numeric.scalar.is_integer())
            }
        };
        if !is_valid {
            return Err(self.bad_operands(op.spelling(), &[ty], span));
        }
        Ok(self.push(ExprKind::Unary(op, operand), ty, span))
    }

    pub(super) fn binary(
        &mut self,
        op: BinaryOp,
        left: ast::ExprId,
        right: ast::ExprId,
        span: Span,
    ) -> Result<ExprId> {
        let (left, right) = (self.value(left)?, self.value(right)?);
        let written = [self.type_of(left), self.type_of(right)];
        self.check_computable(left, "an operator")?;
        self.check_computable(right, "an operator")?;
        if let Some(result) = self.reference_arithmetic(op, left, right, span)? {
            return Ok(result);
        }
        let (left, right) = if is_shift(op) {
            (left, right)
        } else {
            self.balance(left, right)
        };
        let ty = self.binary_type(op, left, right, span)?;
        let ty = ty.ok_or_else(|| self.bad_operands(op.spelling(), &written, span))?;
        Ok(self.push(ExprKind::Binary(op, left, right), ty, span))
    }

    fn binary_type(
        &self,
        op: BinaryOp,
        left: ExprId,
        right: ExprId,
        span: Span,
    ) -> Result<Option<Type>> {
        if takes_only_integers(op) && !self.dialect.supports(features::INTEGERS) {
            self.require(
                features::INTEGERS,
                &format!("the operator `{}`", op.spelling()),
                span,
            )?;
        }
        if matches!(op, BinaryOp::Equal | BinaryOp::NotEqual) {
            self.check_whole_value(self.type_of(left), "comparing", span)?;
            let has_reference = self.types.contains(self.type_of(left), Contents::REFERENCE);
            self.ensure(!has_reference, span, "references cannot be compared")?;
        }
        Ok(result_type(op, self.type_of(left), self.type_of(right)))
    }

    /// Checks that a value of this type can be copied or compared as a whole, which `doing` does.
    fn check_whole_value(&self, ty: Type, doing: &str, span: Span) -> Result<()> {
        self.check_not_specialized(ty, doing, span)?;
        if ty.numeric().is_none() {
            self.require_arithmetic(ty, "a whole array or struct", span)?;
        }
        let problem = if self.types.contains(ty, Contents::OPAQUE) {
            "it is or holds an opaque type"
        } else if self.types.contains(ty, Contents::OPEN_ARRAY) {
            "its size is not known"
        } else if ty.is_array() || self.dialect.es && self.types.contains(ty, Contents::ARRAY) {
            return self.require_unless_lenient(
                features::GLSL_120,
                &format!("{doing} arrays"),
                span,
            );
        } else {
            return Ok(());
        };
        Err(self.error(
            span,
            format!("{doing} {} is not allowed: {problem}", self.one(ty)),
        ))
    }

    fn bad_operands(&self, operator: &str, types: &[Type], span: Span) -> Rejection {
        let types: Vec<_> = types.iter().map(|&ty| self.quote(ty)).collect();
        self.error(
            span,
            format!("`{operator}` cannot be applied to {}", types.join(" and ")),
        )
    }

    pub(super) fn assign(
        &mut self,
        op: Option<BinaryOp>,
        target: ast::ExprId,
        value: ast::ExprId,
        span: Span,
    ) -> Result<ExprId> {
        let (target, mut value) = (self.expression(target)?, self.value(value)?);
        let ty = self.type_of(target);
        self.check_writable(target)?;
        if let Some(op) = op {
            self.check_updated(target)?;
            if matches!(op, BinaryOp::Add | BinaryOp::Sub)
                && let Some(value) = self.displacement(ty, value, span)?
            {
                let op = Some(op);
                return Ok(self.push(ExprKind::Assign { op, target, value }, ty, span));
            }
            let written = [ty, self.type_of(value)];
            if !is_shift(op) {
                value = self.convert_components(value, target);
            }
            if self.binary_type(op, target, value, span)? != Some(ty) {
                return Err(self.bad_operands(&format!("{}=", op.spelling()), &written, span));
            }
        } else {
            self.check_whole_value(ty, "assigning", span)?;
            value = self.coerce(value, ty, "the assigned value")?;
        }
        Ok(self.push(ExprKind::Assign { op, target, value }, ty, span))
    }

    /// `target op= value` reads its target. glslang overlooks that, and Vulkan's shaders rely on it.
    fn check_updated(&mut self, target: ExprId) -> Result<()> {
        match self.check_readable(target) {
            Err(_) if self.dialect.is_vulkan() => {
                self.warn(self.span_of(target), "this reads what is `writeonly`");
                Ok(())
            }
            result => result,
        }
    }

    pub(super) fn step(
        &mut self,
        op: BinaryOp,
        target: ast::ExprId,
        is_postfix: bool,
        span: Span,
    ) -> Result<ExprId> {
        let target = self.value(target)?;
        let ty = self.type_of(target);
        self.check_computable(target, "an operator")?;
        if arithmetic(ty).is_none() {
            return Err(self.bad_operands(&op.spelling().repeat(2), &[ty], span));
        }
        self.check_writable(target)?;
        Ok(self.push(
            ExprKind::Step {
                op,
                target,
                yields_old_value: is_postfix,
            },
            ty,
            span,
        ))
    }

    pub(super) fn select(
        &mut self,
        condition: ast::ExprId,
        accept: ast::ExprId,
        reject: ast::ExprId,
        span: Span,
    ) -> Result<ExprId> {
        let condition = self.condition(condition)?;
        let (accept, reject) = (self.value(accept)?, self.value(reject)?);
        let written = [self.type_of(accept), self.type_of(reject)];
        let (accept, reject) = self.balance(accept, reject);
        let ty = self.type_of(accept);
        if ty != self.type_of(reject) {
            return Err(self.bad_operands("?:", &written, span));
        }
        self.check_whole_value(ty, "selecting", span)?;
        Ok(self.push(ExprKind::Select(condition, accept, reject), ty, span))
    }
}
