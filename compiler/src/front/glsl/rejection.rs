//! How the phases that read one unit give up: on invalid GLSL, or at a limit.

use snout_spirv::Exceeded;

use super::dialect::{Dialect, NEVER};
use super::span::{SourceMap, Span};
use crate::error::{CompileError, Diagnostic, Location, Unsupported};
use crate::limits::Limit;

pub(super) type Result<T> = std::result::Result<T, Rejection>;

/// A boxed [`CompileError`], which keeps results and so the recursive functions' frames small.
#[derive(Debug)]
pub(super) struct Rejection(pub(super) Box<CompileError>);

impl Rejection {
    pub(super) fn unsupported(feature: Unsupported) -> Self {
        Rejection(Box::new(feature.into()))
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

impl SourceMap<'_> {
    #[cold]
    pub(super) fn error(&self, span: Span, message: impl Into<String>) -> Rejection {
        let diagnostic = Diagnostic::error(message).at(self.locate(span));
        Rejection(Box::new(CompileError::Compile(vec![diagnostic])))
    }

    /// GLSL ES has a limit on the names of variables and macros.
    pub(super) fn check_name_length(
        &self,
        name: &str,
        dialect: &Dialect,
        span: Span,
    ) -> Result<()> {
        const MOST: usize = 1024;
        if name.len() <= MOST || !dialect.at_least(NEVER, 300) {
            return Ok(());
        }
        Err(self.error(
            span,
            format!("in {dialect} a name has at most {MOST} characters"),
        ))
    }

    /// Fails if `amount` is more than the limit allows.
    #[inline(always)]
    pub(super) fn within(&self, limit: Limit, amount: usize, span: Span) -> Result<()> {
        limit
            .check(amount)
            .map_err(|exceeded| self.past_limit(exceeded, span))
    }

    #[cold]
    fn past_limit(&self, exceeded: Exceeded, span: Span) -> Rejection {
        let error = CompileError::past_limit(exceeded, Some(self.line(span)));
        Rejection(Box::new(error))
    }
}

/// Such as `1 value` or `2 values`.
pub(super) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
