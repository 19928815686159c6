//! The rules of particular built-in functions that their signatures cannot express.

use smallvec::SmallVec;

use super::Checker;
use crate::Stage;
use crate::front::glsl::ast::{self, Name};
use crate::front::glsl::builtins::{Expansion, Ordering, Overload, ParamMode};
use crate::front::glsl::features;
use crate::front::glsl::hir::{ExprId, ExprKind};
use crate::front::glsl::qualifiers::{Memory, Storage};
use crate::front::glsl::rejection::Result;
use crate::front::glsl::span::Span;
use crate::front::glsl::types::Type;
use crate::interface::reflection::ScalarType;
use crate::ir::{IntrinsicKind, Role};

impl Checker<'_, '_> {
    pub(super) fn builtin_argument(&mut self, mode: ParamMode, argument: ExprId) -> Result<ExprId> {
        let span = self.span_of(argument);
        let storage = || {
            self.root(argument)
                .map(|root| self.root_qualifiers(root).storage)
        };
        match mode {
            ParamMode::In | ParamMode::Out => {}
            ParamMode::Const | ParamMode::Ordering => {
                return self.require_constant(argument, "this argument");
            }
            ParamMode::Cluster => {
                let size = self.require_constant(argument, "a cluster's size")?;
                let is_valid = self.scalars_of(size)[0].is_power_of_two();
                self.ensure(is_valid, span, "a cluster's size must be a power of two")?;
                return Ok(size);
            }
            ParamMode::Memory => {
                let is_memory = matches!(storage(), Some(Storage::Buffer | Storage::Shared));
                self.ensure(
                    is_memory,
                    span,
                    "this argument must be a buffer or shared variable",
                )?;
            }
            ParamMode::Interpolant => {
                self.ensure(
                    storage() == Some(Storage::In),
                    span,
                    "this argument must be an input",
                )?;
                if matches!(self.unit[argument].kind, ExprKind::Swizzle(..)) {
                    self.require(
                        features::INTERPOLANT_SWIZZLES,
                        "interpolating a swizzle",
                        span,
                    )?;
                }
            }
        }
        Ok(argument)
    }

    pub(super) fn check_builtin_call(
        &mut self,
        name: Name,
        overload: &Overload,
        arguments: &[ExprId],
    ) -> Result<()> {
        if let Some(&image) = arguments
            .first()
            .filter(|&&first| matches!(self.type_of(first), Type::Image(_)))
        {
            let (reads, writes) = overload.access();
            let parameter = Memory {
                coherent: true,
                nonprivate: true,
                volatile: true,
                restrict: true,
                readonly: !writes,
                writeonly: !reads,
            };
            self.check_image_argument(image, parameter)?;
        }
        if self.dialect.stage == Stage::TessControl && &self.names[name.symbol] == "barrier" {
            let message =
                "`barrier` must be called in `main`, outside control flow and before any `return`";
            self.ensure(self.is_unconditional_in_main(), name.span, message)?;
        }
        if overload
            .params
            .last()
            .is_some_and(|it| it.mode == ParamMode::Ordering)
        {
            self.check_ordering(overload, arguments, name.span)?;
        }
        match overload.expansion {
            expansion if expansion.shares_data() => self.check_extended_type(arguments[0]),
            Expansion::Lookup(lookup) => {
                let mut roles = lookup.roles.iter().zip(&arguments[1..]);
                let component = roles.find(|(role, _)| **role == Some(Role::Component));
                component.map_or(Ok(()), |(_, &argument)| {
                    self.require_literal(argument, "a component")?;
                    let is_valid = matches!(self.integer_value(argument), Some(0..=3));
                    self.ensure(
                        is_valid,
                        self.span_of(argument),
                        "a component is 0, 1, 2 or 3",
                    )
                })
            }
            Expansion::Signal(IntrinsicKind::BeginInterlock) => self.interlock_call(0, name.span),
            Expansion::Signal(IntrinsicKind::EndInterlock) => self.interlock_call(1, name.span),
            _ => Ok(()),
        }
    }

    fn check_ordering(&self, overload: &Overload, arguments: &[ExprId], span: Span) -> Result<()> {
        let pairs = overload.params.iter().zip(arguments);
        let numbers: SmallVec<[u32; 5]> = pairs
            .filter(|(param, _)| param.mode == ParamMode::Ordering)
            .map(|(_, &argument)| self.scalars_of(argument)[0] as u32)
            .collect();
        let ordering = Ordering::new(&numbers).map_err(|problem| self.error(span, problem))?;
        match ordering.problem(overload.expansion, self.dialect.stage) {
            Some(problem) => Err(self.error(span, problem)),
            None => Ok(()),
        }
    }

    /// Some types can cross a subgroup only with an extension of their own.
    fn check_extended_type(&self, data: ExprId) -> Result<()> {
        use ScalarType::*;
        let ty = self.type_of(data);
        let feature = match ty.numeric().map(|numeric| numeric.scalar) {
            Some(Int8 | Uint8) => features::SUBGROUP_INT8,
            Some(Int16 | Uint16) => features::SUBGROUP_INT16,
            Some(Int64 | Uint64) => features::SUBGROUP_INT64,
            Some(Float16) => features::SUBGROUP_FLOAT16,
            _ => return Ok(()),
        };
        let what = format!("{} in a subgroup operation", self.one(ty));
        self.require(feature, &what, self.span_of(data))
    }

    /// `debugPrintfEXT("format", values)`.
    pub(super) fn debug_print(&mut self, arguments: ast::ExprList, span: Span) -> Result<ExprId> {
        let split = self.ast[arguments].split_first();
        let split = split.map(|(&first, rest)| (self.ast[first].kind, rest));
        let Some((ast::ExprKind::Text(format), rest)) = split else {
            return Err(self.error(span, "`debugPrintfEXT` needs a format in quotes first"));
        };
        let mut values = Vec::with_capacity(rest.len());
        for &argument in rest {
            let value = self.value(argument)?;
            let ty = self.type_of(value).as_numbers();
            let is_printable = ty.is_some_and(|ty| !ty.is_matrix());
            let message = "only scalars and vectors can be printed";
            self.ensure(is_printable, self.span_of(value), message)?;
            values.push(value);
        }
        let operands = self.operands(&values);
        Ok(self.push(ExprKind::Print(format, operands), Type::Void, span))
    }

    fn interlock_call(&mut self, earlier_calls: u8, span: Span) -> Result<()> {
        let message =
            "an interlock must be in `main`, outside control flow and before any `return`";
        self.ensure(self.is_unconditional_in_main(), span, message)?;
        let is_in_turn = self.unit.layout.interlock_calls == earlier_calls;
        self.ensure(
            is_in_turn,
            span,
            "an interlock must begin once, and then end once",
        )?;
        self.unit.layout.interlock_calls += 1;
        Ok(())
    }
}
