//! Precision qualifiers: ES's rules for declaring them, and the precision of each operation, which
//! only `mediump-half` heeds.

use super::Checker;
use super::qualifier::Written;
use crate::Stage;
use crate::front::glsl::ast;
use crate::front::glsl::builtins::{BuiltinVar, Expansion, Overload};
use crate::front::glsl::hir::{BinaryOp, ExprId, ExprKind, Variable};
use crate::front::glsl::names::Symbol;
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

    /// The precision of a declaration, which is `None` in desktop GL, where it means nothing.
    pub(super) fn precision(
        &self,
        written: &Written<'_>,
        ty: Type,
        span: Span,
    ) -> Result<Option<Precision>> {
        let given = written.precision();
        let has_meaning = self.dialect.es || self.dialect.is_vulkan();
        if given.is_none() && !has_meaning {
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
            self.scopes.precision(governing).or(match self.dialect.es {
                true => predeclared(governing, self.dialect.stage),
                false => Some(Precision::High),
            })
        };
        let Some(precision) = given.or_else(default) else {
            let name = self.types.name(governing, self.names);
            let error = self.error(span, format!("`{name}` has no default precision here"));
            return Err(error.note(format!("give one, or declare `precision highp {name};`")));
        };
        self.check_counter_precision(governing, precision, span)?;
        Ok(has_meaning.then_some(precision))
    }

    /// Keeps the precisions of a struct's or block's fields, which are no part of its type.
    pub(super) fn note_precisions(
        &mut self,
        ty: Type,
        precisions: impl Iterator<Item = Option<Precision>>,
    ) {
        if self.dialect.es || self.options.mediump_half {
            self.unit.field_precisions.insert(ty, precisions.collect());
        }
    }

    /// The [precision of](Self::precision_of) an operation, if it will be heeded.
    #[inline]
    pub(super) fn heeded_precision(&self, kind: ExprKind) -> Option<Precision> {
        self.options.mediump_half.then(|| self.precision_of(kind))?
    }

    /// The precision of an operation, by section 4.7.3 of GLSL ES 3.20: the highest among its
    /// operands. One whose operands have none is done at full precision, which is always allowed.
    #[cold]
    fn precision_of(&self, kind: ExprKind) -> Option<Precision> {
        let unit = &self.unit;
        let declared = |precision: Option<Precision>| precision.or(Some(Precision::High));
        match kind {
            ExprKind::Constant(_) | ExprKind::Length(_) | ExprKind::Referent(..) => None,
            ExprKind::Variable(id) => declared(self.variable_precision(&unit[id])),
            ExprKind::Field(base, field) => {
                let fields = unit.field_precisions.get(&unit[base].ty);
                declared(fields.and_then(|fields| fields[field as usize]))
            }
            ExprKind::Call(function, _)
            | ExprKind::SubroutineCall {
                signature: function,
                ..
            } => declared(unit[function].qualifiers.precision),
            ExprKind::Index(first, _)
            | ExprKind::Swizzle(first, _)
            | ExprKind::Unary(_, first)
            | ExprKind::Binary(BinaryOp::ShiftLeft | BinaryOp::ShiftRight, first, _)
            | ExprKind::Assign { target: first, .. }
            | ExprKind::Step { target: first, .. } => self.highest(&[first]),
            ExprKind::Binary(_, a, b) | ExprKind::Select(_, a, b) => self.highest(&[a, b]),
            ExprKind::Print(..) => None,
            ExprKind::Sequence(list) => self.highest(&[*unit[list].last()?]),
            ExprKind::Construct(list) => match &unit[list] {
                [texture, ..] if self.type_of(*texture).is_opaque() => self.highest(&[*texture]),
                operands => self.highest(operands),
            },
            ExprKind::BuiltinCall(overload, list) => self.call_precision(overload, &unit[list]),
        }
    }

    /// A comparison is done at a precision, but its result, like any `bool`, has none.
    fn highest(&self, operands: &[ExprId]) -> Option<Precision> {
        let operands = operands.iter().map(|&id| &self.unit[id]);
        let counted = operands.filter(|it| governing_type(self.types.innermost(it.ty)).is_some());
        counted.filter_map(|it| it.precision).max()
    }

    fn variable_precision(&self, variable: &Variable) -> Option<Precision> {
        use BuiltinVar::*;
        let is_medium = match variable.builtin {
            Some(FragColor | FragData | LastFragData | PointCoord | SamplePosition) => {
                self.dialect.es
            }
            Some(FragCoord | PointSize) => self.dialect.version == 100,
            _ => false,
        };
        let implicit = is_medium.then_some(Precision::Medium);
        variable.qualifiers.precision.or(implicit)
    }

    fn call_precision(&self, overload: &Overload, arguments: &[ExprId]) -> Option<Precision> {
        let types = overload.params.iter().map(|param| param.ty);
        let numbers = types.chain([overload.result]).filter_map(Type::numeric);
        let has = |kind: fn(ScalarType) -> bool| numbers.clone().any(|ty| kind(ty.scalar));
        match overload.expansion {
            Expansion::Lookup(lookup) if lookup.is_query() => Some(Precision::High),
            Expansion::Lookup(_) | Expansion::Interpolate => self.highest(&arguments[..1]),
            expansion if expansion.shares_data() => self.highest(&arguments[..1]),
            // What takes floats apart, or puts them together, needs all their bits.
            _ if has(ScalarType::is_float) && has(ScalarType::is_integer) => Some(Precision::High),
            _ => self.highest(arguments),
        }
    }

    /// A few built-in functions have a result that ES declares `mediump`.
    pub(super) fn fix_builtin_precision(&mut self, function: Symbol, call: ExprId) {
        const MEDIUM: [&str; 3] = ["unpackHalf2x16", "unpackUnorm4x8", "unpackSnorm4x8"];
        if self.options.mediump_half && self.dialect.es && MEDIUM.contains(&&self.names[function]) {
            self.unit[call].precision = Some(Precision::Medium);
        }
    }

    fn check_counter_precision(&self, ty: Type, precision: Precision, span: Span) -> Result<()> {
        let is_valid = !self.dialect.es || ty != Type::AtomicUint || precision == Precision::High;
        self.ensure(is_valid, span, "an atomic counter must be `highp`")
    }
}
