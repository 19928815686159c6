//! Implicit conversions.

use super::Checker;
use crate::front::glsl::dialect::Dialect;
use crate::front::glsl::features;
use crate::front::glsl::hir::{ExprId, ExprKind};
use crate::front::glsl::rejection::Result;
use crate::front::glsl::types::Type;
use crate::interface::reflection::ScalarType;

/// How an argument reaches a parameter's type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::front::glsl) enum Conversion {
    Exact,
    /// Such as from `float` to `double`.
    Promotion,
    IntegerToFloat,
    IntegerToDouble,
    Other,
}

impl Conversion {
    /// The order of section 6.1 of GLSL 4.00, in which many pairs are neither better nor worse.
    pub(super) fn is_better_than(self, other: Conversion) -> bool {
        match (self, other) {
            (_, Self::Exact) => false,
            (Self::Exact, _) => true,
            (_, Self::Promotion) => false,
            (Self::Promotion, _) | (Self::IntegerToFloat, Self::IntegerToDouble) => true,
            _ => false,
        }
    }
}

/// The conversions of `GL_EXT_shader_explicit_arithmetic_types`, which has only two ranks for them.
fn explicit_conversion(from: ScalarType, to: ScalarType) -> Option<Conversion> {
    let (is_wider, is_as_wide) = (to.bits() > from.bits(), to.bits() >= from.bits());
    let exists = match (from.is_integer(), to.is_integer()) {
        _ if from == ScalarType::Bool || to == ScalarType::Bool => false,
        (true, true) => is_wider || is_as_wide && from.is_signed_integer(),
        (true, false) => is_as_wide,
        (false, false) => is_wider,
        (false, true) => false,
    };
    exists.then_some(match to {
        ScalarType::Int => Conversion::Promotion,
        ScalarType::Double if from.is_float() => Conversion::Promotion,
        _ => Conversion::Other,
    })
}

/// The conversions among the types of 32 and 64 bits.
pub(in crate::front::glsl) fn plain_conversion(
    dialect: &Dialect,
    from: ScalarType,
    to: ScalarType,
) -> Option<Conversion> {
    use ScalarType::*;
    if dialect.supports(features::EXPLICIT_TYPES) {
        return explicit_conversion(from, to);
    }
    if !dialect.supports(features::IMPLICIT_CONVERSIONS) && (dialect.es || !dialect.lenient) {
        return None;
    }
    Some(match (from, to) {
        (Int | Uint, Float) => Conversion::IntegerToFloat,
        (Float, Double) => Conversion::Promotion,
        (Int | Uint | Int64 | Uint64, Double) => Conversion::IntegerToDouble,
        (Int, Uint) if dialect.supports(features::RANKED_CONVERSIONS) => Conversion::Other,
        (Int, Int64) | (Int | Uint | Int64, Uint64) => Conversion::Other,
        _ => return None,
    })
}

impl Checker<'_, '_> {
    fn small_conversion(&self, from: ScalarType, to: ScalarType) -> Option<Conversion> {
        let is_stored_only = |scalar| self.stored_only(Type::scalar(scalar)).is_some();
        let has_stored_only = is_stored_only(from) || is_stored_only(to);
        let conversion = explicit_conversion(from, to)?;
        if self.dialect.supports(features::EXPLICIT_TYPES) {
            // A type that is only for storage keeps its kind.
            return (!has_stored_only || from.is_float() == to.is_float()).then_some(conversion);
        }
        // AMD's extensions prefer the nearest wider type.
        (!has_stored_only).then_some(match to == from.widened() {
            true => Conversion::Promotion,
            false => Conversion::Other,
        })
    }

    pub(super) fn conversion(&self, from: Type, to: Type) -> Option<Conversion> {
        if from == to {
            return Some(Conversion::Exact);
        }
        let (source, target) = (from.numeric()?, to.numeric()?);
        if source.with_scalar(target.scalar) != to {
            return None;
        }
        match source.scalar.is_small() || target.scalar.is_small() {
            true => self.small_conversion(source.scalar, target.scalar),
            false => plain_conversion(&self.dialect, source.scalar, target.scalar),
        }
    }

    /// `expr` as a `ty` if it converts implicitly, and otherwise as it is.
    #[inline]
    pub(super) fn convert(&mut self, expr: ExprId, ty: Type) -> ExprId {
        let own = self.type_of(expr);
        match own != ty && self.conversion(own, ty).is_some() {
            true => self.cast(expr, ty),
            false => expr,
        }
    }

    /// What a constructor of `ty` makes of `expr`.
    pub(super) fn cast(&mut self, expr: ExprId, ty: Type) -> ExprId {
        let operands = self.operands(&[expr]);
        self.push(ExprKind::Construct(operands), ty, self.span_of(expr))
    }

    /// `expr` with 32 bits if it is a small integer, and otherwise as it is.
    pub(super) fn widen(&mut self, expr: ExprId) -> ExprId {
        match self.type_of(expr).numeric() {
            Some(ty) if ty.scalar.is_small() && ty.scalar.is_integer() => {
                self.cast(expr, Type::Numeric(ty.widened()))
            }
            _ => expr,
        }
    }

    /// `expr` with the component type of `other` if it converts implicitly, and otherwise as it is.
    pub(super) fn convert_components(&mut self, expr: ExprId, other: ExprId) -> ExprId {
        match (self.type_of(expr).numeric(), self.type_of(other).numeric()) {
            (Some(own), Some(other)) if own.scalar != other.scalar => {
                self.convert(expr, own.with_scalar(other.scalar))
            }
            _ => expr,
        }
    }

    /// Gives two operands one component type where a conversion can.
    pub(super) fn balance(&mut self, left: ExprId, right: ExprId) -> (ExprId, ExprId) {
        let right = self.convert_components(right, left);
        (self.convert_components(left, right), right)
    }

    /// `expr` as a `ty`, which `what` has to be.
    pub(super) fn coerce(&mut self, expr: ExprId, ty: Type, what: &str) -> Result<ExprId> {
        let converted = self.convert(expr, ty);
        self.expect_type(converted, ty, what)?;
        Ok(converted)
    }

    pub(super) fn expect_type(&self, expr: ExprId, ty: Type, what: &str) -> Result<()> {
        if self.type_of(expr) == ty {
            return Ok(());
        }
        let (wanted, found) = (self.quote(ty), self.quote(self.type_of(expr)));
        Err(self.error(
            self.span_of(expr),
            format!("{what} must be {wanted}, not {found}"),
        ))
    }
}
