//! How the phases that read one unit give up: on invalid GLSL, or at a limit.

use super::span::{SourceMap, Span};
use crate::diagnostic::{Diagnostic, Location};
use crate::error::CompileError;

pub(super) type Result<T> = std::result::Result<T, Rejection>;

/// A boxed [`CompileError`], which keeps results and so the recursive functions' frames small.
#[derive(Debug)]
pub(super) struct Rejection(pub(super) Box<CompileError>);

impl Rejection {
    pub(super) fn unsupported(feature: &str) -> Self {
        Rejection(Box::new(CompileError::Unsupported(feature.to_owned())))
    }

    pub(super) fn note(self, note: impl Into<String>) -> Self {
        self.amend(|diagnostic| diagnostic.note(note))
    }

    pub(super) fn label(self, location: Location, message: &str) -> Self {
        self.amend(|diagnostic| diagnostic.label(location, message))
    }

    fn amend(mut self, change: impl FnOnce(Diagnostic) -> Diagnostic) -> Self {
        if let CompileError::Compile(all) = &mut *self.0 {
            let last = all.pop().map(change);
            all.extend(last);
        }
        self
    }
}

impl From<Rejection> for CompileError {
    fn from(rejection: Rejection) -> Self {
        *rejection.0
    }
}

/// A bound that keeps hostile text from overflowing the stack, eating memory or taking long.
#[derive(Clone, Copy, Debug)]
pub(super) struct Limit {
    name: &'static str,
    maximum: usize,
}

impl Limit {
    pub(super) const SHADER_BYTES: Limit = Limit::new("bytes in a shader", 1 << 24);
    pub(super) const EXPANSION: Limit = Limit::new("tokens from macros and includes", 1 << 22);
    pub(super) const TOKEN_BYTES: Limit = Limit::new("bytes in a pasted token", 1 << 10);
    pub(super) const MACRO_NESTING: Limit = Limit::new("nested macro arguments", 128);
    pub(super) const INCLUDE_NESTING: Limit = Limit::new("nested includes", 64);
    pub(super) const NESTING: Limit = Limit::new("nested brackets and statements", 512);
    pub(super) const EXPRESSION_DEPTH: Limit = Limit::new("expression depth", 1024);
    pub(super) const TYPE_DEPTH: Limit = Limit::new("nested arrays and structs", 64);
    pub(super) const TYPE_SIZE: Limit = Limit::new("scalars in an array or struct", 1 << 24);
    pub(super) const CONSTANTS: Limit = Limit::new("scalars in a shader's constants", 1 << 22);
    pub(super) const MEMBERS: Limit = Limit::new("members of a struct or block", 1 << 14);
    pub(super) const OVERLOADS: Limit = Limit::new("overloads of a function", 1024);

    const fn new(name: &'static str, maximum: usize) -> Limit {
        Limit { name, maximum }
    }
}

impl SourceMap<'_> {
    #[cold]
    pub(super) fn error(&self, span: Span, message: impl Into<String>) -> Rejection {
        let diagnostic = Diagnostic::error(message).at(self.locate(span));
        Rejection(Box::new(CompileError::Compile(vec![diagnostic])))
    }

    /// Fails if `amount` is more than the limit allows.
    pub(super) fn within(&self, limit: Limit, amount: usize, span: Span) -> Result<()> {
        if amount <= limit.maximum {
            return Ok(());
        }
        Err(Rejection(Box::new(CompileError::Limit {
            name: limit.name,
            maximum: limit.maximum as u64,
            line: Some(self.line(span)),
        })))
    }
}

/// Such as `1 value` or `2 values`.
pub(super) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
