//! Constants, and the places where the language needs an expression's value.

use super::Checker;
use crate::front::glsl::hir::{Constant, Constness, Expr, ExprId, ExprKind};
use crate::front::glsl::rejection::{Rejection, Result};
use crate::front::glsl::span::Span;
use crate::front::glsl::types::Type;
use crate::front::glsl::{ast, emit};
use crate::limits;

impl Checker<'_, '_> {
    pub(super) fn constant(&mut self, ty: Type, scalars: &[u64], span: Span) -> ExprId {
        let constant = Constant {
            start: self.unit.scalars.len() as u32,
            len: scalars.len() as u32,
        };
        self.unit.scalars.extend_from_slice(scalars);
        self.push(ExprKind::Constant(constant), ty, span)
    }

    /// Another use of a folded constant.
    pub(super) fn reuse(&mut self, constant: ExprId, span: Span) -> ExprId {
        self.add(Expr {
            span,
            ..self.unit[constant]
        })
    }

    /// A [`Constant`](ExprKind::Constant) in place of `expr`, if that is a constant expression.
    pub(super) fn fold(&mut self, expr: ExprId) -> Result<Option<ExprId>> {
        let Expr {
            kind,
            ty,
            span,
            constness,
            precision,
        } = self.unit[expr];
        match (constness, kind) {
            (Constness::Varies, _) => return Ok(None),
            (_, ExprKind::Constant(_)) => return Ok(Some(expr)),
            _ => {}
        }
        let total = self
            .constant_scalars
            .max(self.unit.scalars.len() + self.types.components(ty) as usize);
        self.unit
            .source_map
            .within(limits::CONSTANTS, total, span)?;
        let Some(scalars) = self.evaluate(expr)? else {
            return Ok(None);
        };
        let folded = match constness {
            Constness::Literal => self.constant(ty, &scalars, span),
            _ => match self.with_defaults(|checker| checker.evaluate(expr))? {
                Some(defaults) => self.specialization_constant(ty, &scalars, &defaults, span),
                None => return Ok(None),
            },
        };
        self.unit[folded].precision = precision;
        Ok(Some(folded))
    }

    fn evaluate(&self, expr: ExprId) -> Result<Option<Vec<u64>>> {
        let force_abs_sqrt = self.options.force_abs_sqrt;
        emit::evaluate(&self.unit, expr, self.types, force_abs_sqrt).map_err(Rejection)
    }

    /// Like [`fold`](Self::fold), where `what` has to be constant.
    pub(super) fn require_constant(&mut self, expr: ExprId, what: &str) -> Result<ExprId> {
        let folded = self.fold(expr)?;
        folded.ok_or_else(|| {
            let message = format!("{what} must be a constant expression");
            let error = self.error(self.span_of(expr), message);
            match self.specialization.is_in_use() {
                true => error.note(
                    "only the operators of integers and booleans keep a specialisation constant \
                     constant",
                ),
                false => error,
            }
        })
    }

    /// Like [`require_constant`](Self::require_constant), where specialisation would be too late.
    pub(super) fn require_literal(&mut self, expr: ExprId, what: &str) -> Result<ExprId> {
        if self.unit[expr].constness == Constness::Specialization {
            let message = format!("{what} cannot depend on a specialisation constant");
            return Err(self.error(self.span_of(expr), message));
        }
        self.require_constant(expr, what)
    }

    /// The scalars of a folded constant.
    pub(super) fn scalars_of(&self, expr: ExprId) -> &[u64] {
        match self.unit[expr].kind {
            ExprKind::Constant(constant) => &self.unit[constant],
            _ => &[],
        }
    }

    /// The value of a folded `int` or `uint`.
    pub(super) fn integer_value(&self, expr: ExprId) -> Option<i64> {
        let bits = *self.scalars_of(expr).first()? as u32;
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

    /// Checks an expression that is an array's size or the value of a layout qualifier.
    pub(super) fn count_expression(&mut self, id: ast::ExprId, what: &str) -> Result<ExprId> {
        let expr = self.value(id)?;
        self.expect_integer(expr, what)?;
        let is_sequence = !self.dialect.es && matches!(self.unit[expr].kind, ExprKind::Sequence(_));
        self.ensure(
            !is_sequence,
            self.span_of(expr),
            "the comma operator is not allowed here",
        )?;
        Ok(expr)
    }

    /// The value of a folded integer, which must be at least `least`.
    pub(super) fn count(&self, folded: ExprId, least: u32, what: &str) -> Result<u32> {
        let value = self.integer_value(folded).unwrap_or_default();
        let count = u32::try_from(value).ok().filter(|&count| count >= least);
        count.ok_or_else(|| {
            let message = format!("{what} must be at least {least}, not {value}");
            self.error(self.span_of(folded), message)
        })
    }
}
