//! Constants, and the places where the language needs an expression's value.

use super::Checker;
use crate::front::glsl::hir::{Constant, Expr, ExprId, ExprKind};
use crate::front::glsl::rejection::{Rejection, Result};
use crate::front::glsl::span::Span;
use crate::front::glsl::types::Type;
use crate::front::glsl::{ast, emit};
use crate::limits::Limit;

impl Checker<'_, '_> {
    pub(super) fn constant(&mut self, ty: Type, scalars: &[u64], span: Span) -> ExprId {
        let constant = Constant {
            start: self.unit.scalars.len() as u32,
            len: scalars.len() as u32,
        };
        self.unit.scalars.extend_from_slice(scalars);
        self.push(ExprKind::Constant(constant), ty, span)
    }

    /// A [`Constant`](ExprKind::Constant) in place of `expr`, if that is a constant expression.
    pub(super) fn fold(&mut self, expr: ExprId) -> Result<Option<ExprId>> {
        let Expr {
            kind,
            ty,
            span,
            is_constant,
        } = self.unit[expr];
        if !is_constant || matches!(kind, ExprKind::Constant(_)) {
            return Ok(is_constant.then_some(expr));
        }
        let total = self
            .constant_scalars
            .max(self.unit.scalars.len() + self.types.components(ty) as usize);
        self.unit.source_map.within(Limit::CONSTANTS, total, span)?;
        let scalars =
            emit::evaluate(&self.unit, expr, self.types, self.force_abs_sqrt).map_err(Rejection)?;
        Ok(scalars.map(|scalars| self.constant(ty, &scalars, span)))
    }

    /// Like [`fold`](Self::fold), where `what` has to be constant.
    pub(super) fn require_constant(&mut self, expr: ExprId, what: &str) -> Result<ExprId> {
        let folded = self.fold(expr)?;
        folded.ok_or_else(|| {
            self.error(
                self.span_of(expr),
                format!("{what} must be a constant expression"),
            )
        })
    }

    /// The value of a folded `int` or `uint`.
    pub(super) fn integer_value(&self, expr: ExprId) -> Option<i64> {
        let ExprKind::Constant(constant) = self.unit[expr].kind else {
            return None;
        };
        let bits = *self.unit[constant].first()? as u32;
        match self.type_of(expr) {
            Type::INT => Some(bits.cast_signed().into()),
            Type::UINT => Some(bits.into()),
            _ => None,
        }
    }

    pub(super) fn expect_integer(&self, expr: ExprId, what: &str) -> Result<()> {
        match self.type_of(expr) {
            Type::INT | Type::UINT => Ok(()),
            other => {
                let message = format!("{what} must be an integer, not {}", self.quote(other));
                Err(self.error(self.span_of(expr), message))
            }
        }
    }

    /// The value of a constant integer expression that is at least `least`.
    pub(super) fn count(&mut self, id: ast::ExprId, least: u32, what: &str) -> Result<u32> {
        let expr = self.value(id)?;
        self.expect_integer(expr, what)?;
        let is_sequence = !self.dialect.es && matches!(self.unit[expr].kind, ExprKind::Sequence(_));
        self.ensure(
            !is_sequence,
            self.span_of(expr),
            "the comma operator is not allowed here",
        )?;
        let folded = self.require_constant(expr, what)?;
        let value = self.integer_value(folded).unwrap_or_default();
        let count = u32::try_from(value).ok().filter(|&count| count >= least);
        count.ok_or_else(|| {
            self.error(
                self.span_of(expr),
                format!("{what} must be at least {least}, not {value}"),
            )
        })
    }
}
