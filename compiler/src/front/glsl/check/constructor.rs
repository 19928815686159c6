//! Constructors and initialisers.

use super::Checker;
use super::expression::Arguments;
use crate::front::glsl::dialect::Feature;
use crate::front::glsl::hir::{ExprId, ExprKind};
use crate::front::glsl::rejection::{Rejection, Result, counted};
use crate::front::glsl::span::Span;
use crate::front::glsl::types::{Contents, Type};
use crate::front::glsl::{ast, features};
use crate::interface::reflection::NumericType;
use crate::limits;

impl Checker<'_, '_> {
    /// `ty(arguments)`, where `ty` may have open array sizes.
    pub(super) fn constructor(
        &mut self,
        ty: Type,
        arguments: ast::ExprList,
        span: Span,
    ) -> Result<ExprId> {
        if let Type::Numeric(numeric) = ty {
            let arguments = self.values(arguments)?;
            let is_address = matches!(arguments[..], [only] if self.type_of(only).is_reference());
            if !(is_address && self.holds_address(ty, span)?) {
                self.check_components(numeric, &arguments, span)?;
                self.check_small_constructor(numeric, &arguments, span)?;
            }
            let operands = self.operands(&arguments);
            return Ok(self.push(ExprKind::Construct(operands), ty, span));
        }
        if ty.is_reference() {
            return self.make_reference(ty, arguments, span);
        }
        if let Type::Sampler(texture) = ty
            && self.dialect.is_vulkan()
        {
            return self.combined_sampler(texture, arguments, span);
        }
        if ty == Type::Void || self.types.contains(ty, Contents::OPAQUE) {
            return Err(self.error(span, format!("{} has no constructor", self.quote(ty))));
        }
        if ty.is_array() {
            self.require_unless_lenient(features::GLSL_120, "an array constructor", span)?;
        }
        self.check_not_specialized(ty, "constructing", span)?;
        self.require_arithmetic(ty, "constructing an array or struct", span)?;
        self.aggregate(ty, arguments, span)
    }

    fn check_components(&self, ty: NumericType, arguments: &[ExprId], span: Span) -> Result<()> {
        let (wanted, mut given) = (ty.components(), 0);
        for &argument in arguments {
            let (found, at) = (self.type_of(argument), self.span_of(argument));
            let Some(part) = found.numeric() else {
                return Err(self.error(
                    at,
                    format!(
                        "cannot make {} from {}",
                        self.one(Type::Numeric(ty)),
                        self.one(found)
                    ),
                ));
            };
            if ty.is_matrix() && part.is_matrix() {
                self.require_unless_lenient(
                    Feature::new(120, 100, &[]),
                    "making a matrix from a matrix",
                    at,
                )?;
                let message = "a matrix that is made from a matrix takes no other arguments";
                return self.ensure(arguments.len() == 1, span, message);
            }
            if given >= wanted {
                return Err(self.error(
                    at,
                    format!("too many arguments: the `{ty}` is already full"),
                ));
            }
            given += part.components();
        }
        if given < wanted && given != 1 {
            return Err(self.error(
                span,
                format!(
                    "{} needs {}, not {given}",
                    self.one(Type::Numeric(ty)),
                    counted(wanted as usize, "component")
                ),
            ));
        }
        Ok(())
    }

    /// A value for `ty`, which `what` has to be. It settles any open array sizes in `ty`.
    pub(super) fn initializer(&mut self, id: ast::ExprId, ty: Type, what: &str) -> Result<ExprId> {
        let ast::Expr { kind, span, .. } = self.ast[id];
        if self.is_null(id) {
            return self.null(ty, span);
        }
        if let ast::ExprKind::Braces(items) = kind {
            self.require(features::PACK_420, "an initialiser in braces", span)?;
            return self.aggregate(ty, items, span);
        }
        let value = self.value(id)?;
        let is_open = self
            .types
            .contains(self.type_of(value), Contents::OPEN_ARRAY);
        self.ensure(!is_open, span, "this array's size is not known")?;
        match self.settles(self.type_of(value), ty) {
            true => Ok(value),
            false => self.coerce(value, ty, what),
        }
    }

    /// Whether an initialiser is `{}`.
    pub(super) fn is_null(&self, id: ast::ExprId) -> bool {
        matches!(self.ast[id].kind, ast::ExprKind::Braces(items) if items.len == 0)
    }

    fn null(&mut self, ty: Type, span: Span) -> Result<ExprId> {
        self.require(features::NULL_INITIALIZERS, "an empty initialiser", span)?;
        let without_zero = Contents::OPEN_ARRAY.or(Contents::REFERENCE);
        if self.types.contains(ty, without_zero) {
            let message = format!("{} cannot have an empty initialiser", self.one(ty));
            return Err(self.error(span, message));
        }
        let count = self.types.components(ty) as usize;
        let total = self.unit.scalars.len() + count;
        self.unit
            .source_map
            .within(limits::CONSTANTS, total, span)?;
        Ok(self.constant(ty, &vec![0; count], span))
    }

    /// Whether `actual` is `declared` with its open array sizes filled in.
    fn settles(&self, actual: Type, declared: Type) -> bool {
        match (self.types.as_array(actual), self.types.as_array(declared)) {
            (Some(actual), Some(declared)) => {
                (declared.length.is_none() || declared.length == actual.length)
                    && self.settles(actual.element, declared.element)
            }
            _ => actual == declared,
        }
    }

    /// A value of `ty` from one item for each of its fields, elements, columns or components.
    fn aggregate(&mut self, mut ty: Type, items: ast::ExprList, span: Span) -> Result<ExprId> {
        let items = &self.ast[items];
        let mut element = self.types.element(ty);
        let wanted = match element {
            Some(_) => self
                .length_of(ty)
                .map_or(items.len().max(1), |length| length as usize),
            None => self.types.fields(ty).len(),
        };
        if items.len() != wanted {
            return Err(self.wrong_count(ty, wanted, items.len(), span));
        }
        let mut parts = Arguments::with_capacity(wanted);
        for (position, &item) in items.iter().enumerate() {
            let part = match element {
                Some(element) => self.initializer(item, element, "this element")?,
                None => self.initializer(item, self.types.fields(ty)[position].ty, "this field")?,
            };
            element = element.and(Some(self.type_of(part)));
            parts.push(part);
        }
        if let Some(element) = element.filter(|_| ty.is_array()) {
            ty = self.array_of(element, Some(wanted as u32), span)?;
        }
        let operands = self.operands(&parts);
        Ok(self.push(ExprKind::Construct(operands), ty, span))
    }

    fn wrong_count(&self, ty: Type, wanted: usize, given: usize, span: Span) -> Rejection {
        let ty = self.one(ty);
        match wanted {
            0 => self.error(span, format!("{ty} cannot be initialised with braces")),
            _ => self.error(
                span,
                format!("{ty} needs {}, not {given}", counted(wanted, "value")),
            ),
        }
    }
}
