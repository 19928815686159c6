//! Precision qualifiers. They change no result here, but ES has rules about them.

use super::Checker;
use super::qualifier::Written;
use crate::Stage;
use crate::front::glsl::ast;
use crate::front::glsl::qualifiers::Precision;
use crate::front::glsl::rejection::Result;
use crate::front::glsl::span::Span;
use crate::front::glsl::types::Type;
use crate::interface::reflection::{Dimension, ScalarType};

/// The type whose default precision applies to `ty`, if `ty` can have a precision.
fn governing_type(ty: Type) -> Option<Type> {
    match ty {
        Type::Numeric(numeric) => match numeric.scalar {
            ScalarType::Float => Some(Type::FLOAT),
            ScalarType::Int | ScalarType::Uint => Some(Type::INT),
            _ => None,
        },
        Type::Subroutine(_) => None,
        _ if ty.is_opaque() => Some(ty),
        _ => None,
    }
}

/// The defaults that an ES shader starts with.
fn predeclared(ty: Type, stage: Stage) -> Option<Precision> {
    match ty {
        Type::FLOAT if stage == Stage::Fragment => None,
        Type::INT if stage == Stage::Fragment => Some(Precision::Medium),
        Type::FLOAT | Type::INT | Type::AtomicUint => Some(Precision::High),
        Type::Sampler(texture) | Type::Texture(texture) => {
            let is_plain = texture.texel == ScalarType::Float
                && matches!(texture.dimension, Dimension::D2 | Dimension::Cube)
                && !(texture.arrayed || texture.multisampled || texture.shadow);
            is_plain.then_some(Precision::Low)
        }
        _ => None,
    }
}

impl Checker<'_, '_> {
    /// `precision highp float;`
    pub(super) fn default_precision(
        &mut self,
        precision: Precision,
        syntax: &ast::TypeSpecifier,
    ) -> Result<()> {
        let ty = self.type_specifier(syntax)?;
        let message = "only `float`, `int` and opaque types have a default precision";
        self.ensure(governing_type(ty) == Some(ty), syntax.span, message)?;
        self.check_counter_precision(ty, precision, syntax.span)?;
        self.scopes.set_precision(ty, precision);
        Ok(())
    }

    /// The precision of a declaration, which is `None` on the desktop, where it means nothing.
    pub(super) fn precision(
        &self,
        written: &Written<'_>,
        ty: Type,
        span: Span,
    ) -> Result<Option<Precision>> {
        let given = written.precision();
        if given.is_none() && !self.dialect.es {
            return Ok(None);
        }
        let Some(governing) = governing_type(self.types.innermost(ty)) else {
            return match given {
                Some(_) => {
                    Err(self.error(span, format!("{} cannot have a precision", self.one(ty))))
                }
                None => Ok(None),
            };
        };
        let default = || {
            self.scopes
                .precision(governing)
                .or(predeclared(governing, self.dialect.stage))
        };
        let Some(precision) = given.or_else(default) else {
            let name = self.types.name(governing, self.names);
            let error = self.error(span, format!("`{name}` has no default precision here"));
            return Err(error.note(format!("give one, or declare `precision highp {name};`")));
        };
        self.check_counter_precision(governing, precision, span)?;
        Ok(self.dialect.es.then_some(precision))
    }

    fn check_counter_precision(&self, ty: Type, precision: Precision, span: Span) -> Result<()> {
        let is_valid = !self.dialect.es || ty != Type::AtomicUint || precision == Precision::High;
        self.ensure(is_valid, span, "an atomic counter must be `highp`")
    }
}
