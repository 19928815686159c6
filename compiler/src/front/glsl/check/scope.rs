//! Nested scopes: what each name means, and the default precisions.

use super::Checker;
use crate::front::glsl::ast::Name;
use crate::front::glsl::hir::VariableId;
use crate::front::glsl::names::Symbol;
use crate::front::glsl::qualifiers::Precision;
use crate::front::glsl::rejection::Result;
use crate::front::glsl::span::Span;
use crate::front::glsl::types::Type;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Meaning {
    Variable(VariableId),
    /// A member of a block that has no instance name.
    Member(VariableId, u32),
    Type(Type),
    /// One or more overloads.
    Function,
    /// The name of one or more interface blocks.
    Block,
}

#[derive(Clone, Copy)]
pub(super) struct Binding {
    name: Symbol,
    pub(super) meaning: Meaning,
    pub(super) span: Span,
    /// The binding of the same name that this one hides.
    hidden: Option<u32>,
}

pub(super) struct Scopes {
    bindings: Vec<Binding>,
    /// The binding in force, by symbol.
    visible: Vec<Option<u32>>,
    precisions: Vec<(Type, Precision)>,
    /// For each scope within the global one, the bindings and precisions that came before it.
    starts: Vec<(usize, usize)>,
}

impl Scopes {
    /// `symbols` must cover every name that the source spells.
    pub(super) fn new(symbols: usize, declarators: usize) -> Scopes {
        Scopes {
            bindings: Vec::with_capacity(declarators),
            visible: vec![None; symbols],
            precisions: Vec::new(),
            starts: Vec::new(),
        }
    }

    pub(super) fn get(&self, name: Symbol) -> Option<Meaning> {
        self.visible[name.index()].map(|index| self.bindings[index as usize].meaning)
    }

    /// What the innermost scope itself says about `name`.
    pub(super) fn innermost(&self, name: Symbol) -> Option<Binding> {
        let index = self.visible[name.index()]? as usize;
        (index >= self.start().0).then(|| self.bindings[index])
    }

    pub(super) fn precision(&self, ty: Type) -> Option<Precision> {
        self.precisions
            .iter()
            .rfind(|default| default.0 == ty)
            .map(|default| default.1)
    }

    pub(super) fn set_precision(&mut self, ty: Type, precision: Precision) {
        let start = self.start().1;
        match self.precisions[start..]
            .iter_mut()
            .find(|default| default.0 == ty)
        {
            Some(default) => default.1 = precision,
            None => self.precisions.push((ty, precision)),
        }
    }

    fn start(&self) -> (usize, usize) {
        self.starts.last().copied().unwrap_or_default()
    }

    fn bind(&mut self, name: Name, meaning: Meaning) {
        let hidden = self.visible[name.symbol.index()].replace(self.bindings.len() as u32);
        self.bindings.push(Binding {
            name: name.symbol,
            meaning,
            span: name.span,
            hidden,
        });
    }

    fn enter(&mut self) {
        self.starts
            .push((self.bindings.len(), self.precisions.len()));
    }

    fn leave(&mut self) {
        let (bindings, precisions) = self.starts.pop().unwrap_or_default();
        for binding in self.bindings.drain(bindings..).rev() {
            self.visible[binding.name.index()] = binding.hidden;
        }
        self.precisions.truncate(precisions);
    }
}

impl Checker<'_, '_> {
    pub(super) fn scoped<T>(&mut self, check: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.scopes.enter();
        let result = check(self);
        self.scopes.leave();
        result
    }

    /// GLSL 1.10 keeps the names of functions apart from those of variables.
    pub(super) fn functions_have_own_names(&self) -> bool {
        self.dialect.version == 110
    }

    pub(super) fn check_not_reserved(&self, name: Name) -> Result<()> {
        let message = "names that start with `gl_` are reserved";
        self.ensure(
            !self.names[name.symbol].starts_with("gl_"),
            name.span,
            message,
        )
    }

    /// Gives `name` a meaning in the innermost scope.
    pub(super) fn declare(&mut self, name: Name, meaning: Meaning) -> Result<()> {
        self.check_not_reserved(name)?;
        if let Some(earlier) = self.scopes.innermost(name.symbol) {
            match (earlier.meaning, meaning) {
                (Meaning::Function, Meaning::Function) | (Meaning::Block, Meaning::Block) => {
                    return Ok(());
                }
                (Meaning::Variable(_), Meaning::Function) if self.functions_have_own_names() => {
                    return Ok(());
                }
                (Meaning::Function, Meaning::Variable(_)) if self.functions_have_own_names() => {}
                _ => {
                    let message = format!(
                        "`{}` is already declared in this scope",
                        &self.names[name.symbol]
                    );
                    return Err(self.conflict(name.span, message, earlier.span));
                }
            }
        }
        self.scopes.bind(name, meaning);
        Ok(())
    }
}
