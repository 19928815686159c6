//! Calls: telling what is called, choosing an overload, and passing the arguments.

use smallvec::SmallVec;

use super::Checker;
use super::conversion::Conversion;
use super::recursion::Call;
use super::scope::Meaning;
use crate::front::glsl::ast::{self, Dimension, Name};
use crate::front::glsl::builtins::{self, Overload, ParamMode};
use crate::front::glsl::features;
use crate::front::glsl::hir::{ExprId, ExprKind, FunctionId};
use crate::front::glsl::qualifiers::{Direction, Memory, Storage};
use crate::front::glsl::rejection::{Rejection, Result};
use crate::front::glsl::span::Span;
use crate::front::glsl::types::Type;

#[derive(Clone, Copy)]
enum Callee {
    Own(FunctionId),
    Builtin(&'static Overload),
}

type Conversions = SmallVec<[Conversion; 8]>;

/// The most overloads that an error lists.
const MAX_CANDIDATES: usize = 6;

impl Checker<'_, '_> {
    pub(super) fn call(
        &mut self,
        callee: ast::ExprId,
        arguments: ast::ExprList,
        span: Span,
    ) -> Result<ExprId> {
        if let Some(ty) = self.constructed_type(callee)? {
            return self.constructor(ty, arguments, span);
        }
        match self.ast[callee].kind {
            ast::ExprKind::Member(base, name) => self.method(base, name, arguments, span),
            ast::ExprKind::Name(symbol)
                if self.functions_have_own_names()
                    || matches!(self.scopes.get(symbol), None | Some(Meaning::Function)) =>
            {
                let name = Name {
                    symbol,
                    span: self.ast[callee].span,
                };
                self.function_call(name, arguments, span)
            }
            _ => self.subroutine_call(callee, arguments, span),
        }
    }

    /// The type that `callee` spells, if it spells one.
    fn constructed_type(&mut self, mut callee: ast::ExprId) -> Result<Option<Type>> {
        let mut dimensions = Vec::new();
        let base = loop {
            let ast::Expr { kind, span, .. } = self.ast[callee];
            match kind {
                ast::ExprKind::Index(inner, length) => {
                    dimensions.push(Dimension { length, span });
                    callee = inner;
                }
                ast::ExprKind::Type(ty) => break ty,
                ast::ExprKind::Name(name)
                    if let Some(Meaning::Type(ty)) = self.scopes.get(name) =>
                {
                    break ty;
                }
                _ => return Ok(None),
            }
        };
        dimensions.reverse();
        self.with_dimensions(base, &dimensions).map(Some)
    }

    fn function_call(
        &mut self,
        name: Name,
        arguments: ast::ExprList,
        span: Span,
    ) -> Result<ExprId> {
        let prints = self.dialect.supports(features::DEBUG_PRINTF);
        if prints && &self.names[name.symbol] == "debugPrintfEXT" {
            return self.debug_print(arguments, span);
        }
        let mut arguments = self.each_of(arguments, Self::expression)?;
        self.supply_sampler(name, &mut arguments)?;
        let callee = self.resolve(name, &arguments, span)?;
        self.pass(callee, &mut arguments)?;
        let operands = self.operands(&arguments);
        Ok(match callee {
            Callee::Own(id) => {
                if let Some(body) = self.body.filter(|_| self.dialect.es) {
                    self.calls.push(Call {
                        caller: body.function,
                        callee: id,
                        span,
                    });
                }
                self.push(ExprKind::Call(id, operands), self.unit[id].result, span)
            }
            Callee::Builtin(overload) => {
                self.check_builtin_call(name, overload, &arguments)?;
                let kind = ExprKind::BuiltinCall(overload, operands);
                let call = self.push(kind, overload.result, span);
                self.fix_builtin_precision(name.symbol, call);
                call
            }
        })
    }

    fn subroutine_call(
        &mut self,
        callee: ast::ExprId,
        arguments: ast::ExprList,
        span: Span,
    ) -> Result<ExprId> {
        let uniform = self.value(callee)?;
        let Some(signature) = self.subroutine_signature(self.type_of(uniform)) else {
            let message = format!("{} cannot be called", self.one(self.type_of(uniform)));
            return Err(self.error(self.span_of(uniform), message));
        };
        let callee = Callee::Own(signature);
        let mut arguments = self.each_of(arguments, Self::expression)?;
        if self.conversions(callee, &arguments).is_none() {
            let name = Name {
                symbol: self.unit[signature].name,
                span,
            };
            return Err(self.unresolved("no", name, &arguments, &[callee], span));
        }
        self.pass(callee, &mut arguments)?;
        let arguments = self.operands(&arguments);
        let kind = ExprKind::SubroutineCall {
            signature,
            uniform,
            arguments,
        };
        Ok(self.push(kind, self.unit[signature].result, span))
    }

    /// The unit's own functions of this name, and the built-in ones that they do not hide. The
    /// dialect may lack any of those.
    fn overloads(&self, name: Name) -> (&[FunctionId], &'static [Overload]) {
        let own = self.overloads.get(&name.symbol);
        let own = own.map_or(&[][..], Vec::as_slice);
        // The oldest desktop versions let one declaration hide every built-in of its name.
        match own.is_empty() || self.dialect.at_least(130, 100) {
            true => (
                own,
                builtins::overloads(&self.names[name.symbol], &self.dialect),
            ),
            false => (own, &[]),
        }
    }

    /// The functions of this name that are in scope, the unit's own first.
    fn candidates(&self, name: Name) -> impl Iterator<Item = Callee> {
        let (own, builtin) = self.overloads(name);
        let builtin = builtin.iter().filter(|it| it.is_available(&self.dialect));
        let own = own.iter().copied().map(Callee::Own);
        own.chain(builtin.map(Callee::Builtin))
    }

    /// The first candidate that needs no conversion.
    fn exact_match(&self, name: Name, arguments: &[ExprId]) -> Option<Callee> {
        let (own, builtin) = self.overloads(name);
        let fits = |callee| {
            let mut pairs = self.parameter_types(callee).zip(arguments);
            self.parameter_count(callee) == arguments.len()
                && pairs.all(|(wanted, &argument)| wanted == self.type_of(argument))
        };
        if let Some(&id) = own.iter().find(|&&id| fits(Callee::Own(id))) {
            return Some(Callee::Own(id));
        }
        let is_match =
            |it: &&'static Overload| fits(Callee::Builtin(it)) && it.is_available(&self.dialect);
        builtin.iter().find(is_match).map(Callee::Builtin)
    }

    fn parameter_count(&self, callee: Callee) -> usize {
        match callee {
            Callee::Own(id) => self.unit[id].parameters.len(),
            Callee::Builtin(overload) => overload.params.len(),
        }
    }

    fn parameter_of(&self, callee: Callee, position: usize) -> (Type, Direction) {
        match callee {
            Callee::Own(id) => {
                let parameter = &self.unit[self.unit[id].parameters[position]];
                match parameter.qualifiers.storage {
                    Storage::Parameter(direction) => (parameter.ty, direction),
                    _ => (parameter.ty, Direction::In),
                }
            }
            Callee::Builtin(overload) => {
                let parameter = &overload.params[position];
                match parameter.mode {
                    ParamMode::Out => (parameter.ty, Direction::Out),
                    ParamMode::Memory => (parameter.ty, Direction::InOut),
                    _ => (parameter.ty, Direction::In),
                }
            }
        }
    }

    fn parameter_types(&self, callee: Callee) -> impl Iterator<Item = Type> {
        (0..self.parameter_count(callee)).map(move |position| self.parameter_of(callee, position).0)
    }

    /// How each argument would be converted, if the function can take them all.
    fn conversions(&self, callee: Callee, arguments: &[ExprId]) -> Option<Conversions> {
        if self.parameter_count(callee) != arguments.len() {
            return None;
        }
        let conversion = |(position, &argument)| {
            let given = self.type_of(argument);
            match self.parameter_of(callee, position) {
                (wanted, Direction::In) => self.conversion(given, wanted),
                (wanted, Direction::Out) => self.conversion(wanted, given),
                (wanted, Direction::InOut) => (wanted == given).then_some(Conversion::Exact),
            }
        };
        arguments.iter().enumerate().map(conversion).collect()
    }

    fn resolve(&self, name: Name, arguments: &[ExprId], span: Span) -> Result<Callee> {
        if let Some(exact) = self.exact_match(name, arguments) {
            return Ok(exact);
        }
        let viable = |callee| Some((callee, self.conversions(callee, arguments)?));
        let mut viable: Vec<_> = self.candidates(name).filter_map(viable).collect();
        let has_own = matches!(viable.first(), Some((Callee::Own(_), _)));
        viable.retain(|(callee, _)| matches!(callee, Callee::Own(_)) == has_own);
        // Before there was a ranking any second match was ambiguous. Built-ins are always ranked,
        // so that enabling an extension does not break calls that were fine without it.
        let may_rank = !has_own
            || self.dialect.supports(features::RANKED_CONVERSIONS)
            || self.dialect.supports(features::EXPLICIT_TYPES);
        let beats = |a: &Conversions, b: &Conversions| {
            let is_better = |a: &Conversions, b: &Conversions| {
                a.iter().zip(b).any(|(a, b)| a.is_better_than(*b))
            };
            may_rank && is_better(a, b) && !is_better(b, a)
        };
        let Some(best) = viable
            .iter()
            .reduce(|best, next| if beats(&next.1, &best.1) { next } else { best })
        else {
            return Err(self.no_match(name, arguments, span));
        };
        let is_same = |other: Callee| self.parameter_types(other).eq(self.parameter_types(best.0));
        if viable
            .iter()
            .all(|other| beats(&best.1, &other.1) || is_same(other.0))
        {
            return Ok(best.0);
        }
        let rivals: Vec<_> = viable.iter().map(|candidate| candidate.0).collect();
        Err(self.unresolved("more than one", name, arguments, &rivals, span))
    }

    fn no_match(&self, name: Name, arguments: &[ExprId], span: Span) -> Rejection {
        let candidates: Vec<_> = self.candidates(name).collect();
        if !candidates.is_empty() {
            return self.unresolved("no", name, arguments, &candidates, span);
        }
        let (error, dialect) = (self.undeclared(name.symbol, name.span), &self.dialect);
        match builtins::is_function(&self.names[name.symbol]) {
            false => error,
            true => error.note(format!(
                "it is a built-in function, but not in a {dialect} {} shader",
                dialect.stage
            )),
        }
    }

    fn unresolved(
        &self,
        amount: &str,
        name: Name,
        arguments: &[ExprId],
        candidates: &[Callee],
        span: Span,
    ) -> Rejection {
        let signature = |types: &mut dyn Iterator<Item = Type>| {
            let types: Vec<_> = types.map(|ty| self.types.name(ty, self.names)).collect();
            format!("`{}({})`", &self.names[name.symbol], types.join(", "))
        };
        let call = signature(&mut arguments.iter().map(|&argument| self.type_of(argument)));
        let shown = candidates.iter().take(MAX_CANDIDATES);
        let mut listed: Vec<_> = shown
            .map(|&c| signature(&mut self.parameter_types(c)))
            .collect();
        if candidates.len() > MAX_CANDIDATES {
            listed.push(format!("and {} more", candidates.len() - MAX_CANDIDATES));
        }
        let error = self.error(span, format!("{amount} function matches {call}"));
        error.note(format!("candidates: {}", listed.join(", ")))
    }

    fn pass(&mut self, callee: Callee, arguments: &mut [ExprId]) -> Result<()> {
        for (position, argument) in arguments.iter_mut().enumerate() {
            let (ty, direction) = self.parameter_of(callee, position);
            let (reads, writes) = match (direction, callee) {
                (Direction::InOut, Callee::Builtin(atomic)) => atomic.access(),
                _ => (direction != Direction::Out, direction != Direction::In),
            };
            if let Callee::Builtin(_) = callee {
                self.check_computable(*argument, "a built-in function")?;
            }
            if reads {
                self.check_readable(*argument)?;
            }
            match writes {
                true => self.check_writable(*argument)?,
                false => *argument = self.convert(*argument, ty),
            }
            match callee {
                Callee::Builtin(overload) => {
                    *argument = self.builtin_argument(overload.params[position].mode, *argument)?
                }
                Callee::Own(id) if matches!(self.types.innermost(ty), Type::Image(_)) => {
                    let parameter = self.unit[id].parameters[position];
                    self.check_image_argument(*argument, self.unit[parameter].qualifiers.memory)?;
                }
                Callee::Own(_) => self.check_not_combined(*argument)?,
            }
        }
        Ok(())
    }

    /// A parameter must have every memory qualifier that its argument has.
    pub(super) fn check_image_argument(&self, argument: ExprId, parameter: Memory) -> Result<()> {
        let given = self
            .root(argument)
            .map(|root| self.root_qualifiers(root).memory);
        let given = given.unwrap_or_default();
        let keeps_restrict = !self.dialect.at_least(420, 310);
        let dropped = [
            (
                given.restrict && !parameter.restrict && keeps_restrict,
                "restrict",
            ),
            (given.coherent && !parameter.coherent, "coherent"),
            (given.nonprivate && !parameter.nonprivate, "nonprivate"),
            (given.volatile && !parameter.volatile, "volatile"),
            (given.readonly && !parameter.readonly, "readonly"),
            (given.writeonly && !parameter.writeonly, "writeonly"),
        ];
        match dropped.into_iter().find(|qualifier| qualifier.0) {
            Some((_, word)) => {
                let message =
                    format!("this image is `{word}`, and the function's parameter is not");
                Err(self.error(self.span_of(argument), message))
            }
            None => Ok(()),
        }
    }
}
