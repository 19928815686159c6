//! naga's errors as ours, at the lines of the file.

use std::error::Error;
use std::iter;

use naga::front::wgsl::ParseError;
use naga::valid::ValidationError;
use naga::{Span, WithSpan};

use super::tokens::function_name;
use crate::error::Unsupported;
use crate::{CompileError, Diagnostic, Location, UnitSource};

/// How naga's parser words its refusals of valid WGSL. Its errors have no kind that would tell.
const LACKS: [&str; 2] = ["not yet supported", "not yet implemented"];

/// A unit, with what turns its offsets into lines.
pub(super) struct File<'a> {
    pub(super) index: usize,
    pub(super) unit: UnitSource<'a>,
    line_starts: Vec<usize>,
}

impl<'a> File<'a> {
    pub(super) fn new(index: usize, unit: &UnitSource<'a>) -> Self {
        let breaks = memchr::memchr_iter(b'\n', unit.text.as_bytes());
        File {
            index,
            unit: *unit,
            line_starts: iter::once(0).chain(breaks.map(|at| at + 1)).collect(),
        }
    }

    /// The line and the column of a byte.
    pub(super) fn position(&self, offset: usize) -> [u32; 2] {
        let lines_before = self.line_starts.partition_point(|&start| start <= offset) - 1;
        let column = offset - self.line_starts[lines_before] + 1;
        [self.unit.first_line + lines_before as u32, column as u32]
    }

    fn location(&self, span: Span) -> Option<Location> {
        let bytes = span.to_range()?;
        self.unit.text.get(bytes.clone())?;
        Some(Location {
            unit: self.index,
            include: None,
            line: self.position(bytes.start)[0],
            bytes,
        })
    }

    pub(super) fn error_at(&self, span: Span, message: String) -> Diagnostic {
        Diagnostic {
            location: self.location(span),
            ..Diagnostic::error(message)
        }
    }

    pub(super) fn parse_error(&self, error: &ParseError) -> CompileError {
        let mut notes = error.notes();
        let message = match error.message() {
            // Its one note says what happened, such as that brackets nest too deeply.
            message if message.starts_with("internal ") => notes.next().unwrap_or(message),
            message => message,
        };
        if LACKS.iter().any(|words| message.contains(words)) {
            return Unsupported::Wgsl(message.to_owned()).into();
        }
        let mut diagnostic = self.labelled(message.to_owned(), error.labels());
        diagnostic.notes.extend(notes.map(str::to_owned));
        CompileError::Compile(vec![diagnostic])
    }

    /// naga goes from the outside in, as from a function to an expression, in both its messages and
    /// its spans. The innermost say what is wrong and where.
    pub(super) fn validation_error(&self, error: &WithSpan<ValidationError>) -> CompileError {
        let mut messages = messages(error.as_inner());
        let innermost = messages.pop().unwrap_or_default();
        let entry_point = match error.as_inner() {
            ValidationError::EntryPoint { name, .. } => function_name(self.unit.text, name),
            _ => None,
        };
        let spans = error.spans().map(|(span, _)| *span);
        let spans: Vec<Span> = entry_point.into_iter().chain(spans).collect();
        let labels = spans.into_iter().rev().map(|span| (span, ""));
        let mut diagnostic = self.labelled(innermost, labels);
        diagnostic.notes.extend(messages.into_iter().take(1));
        CompileError::Compile(vec![diagnostic])
    }

    /// An error at the first of these spans.
    fn labelled<'l>(
        &self,
        message: String,
        labels: impl Iterator<Item = (Span, &'l str)>,
    ) -> Diagnostic {
        let mut diagnostic = Diagnostic::error(message);
        let mut labels = labels.filter_map(|(span, text)| Some((self.location(span)?, text)));
        if let Some((location, text)) = labels.next() {
            if !text.is_empty() && text != diagnostic.message {
                diagnostic = diagnostic.note(text);
            }
            diagnostic = diagnostic.at(location);
        }
        for (location, text) in labels.filter(|(_, text)| !text.is_empty()) {
            diagnostic = diagnostic.label(location, text);
        }
        diagnostic
    }
}

/// The skip of a valid module that naga can make no SPIR-V of.
pub(super) fn unsupported(error: &dyn Error) -> CompileError {
    Unsupported::Wgsl(messages(error).pop().unwrap_or_default()).into()
}

/// The messages of an error and of its causes.
fn messages(error: &dyn Error) -> Vec<String> {
    let causes = iter::successors(Some(error), |&error| error.source());
    causes.map(ToString::to_string).collect()
}
