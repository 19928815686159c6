//! Messages about a shader, as plain data. Rendering them with a snippet is the caller's job.

use std::fmt;
use std::ops::Range;

/// How much a diagnostic matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Severity {
    /// The shader is valid, but probably not what was meant.
    Warning,
    /// The shader is rejected.
    Error,
}

/// A place in the text of a compilation unit.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Location {
    /// The index in [`ProgramSource::units`](crate::ProgramSource#structfield.units).
    pub unit: usize,
    /// The index in [`ProgramSource::includes`](crate::ProgramSource#structfield.includes), if the
    /// place is in a file that the unit includes.
    pub include: Option<usize>,
    /// Bytes of that file, or else of the unit's text. Both ends lie on character boundaries.
    pub bytes: Range<usize>,
    /// The line of the enclosing file on which `bytes` starts, counted from 1.
    pub line: u32,
}

/// A second place that helps to explain a diagnostic, such as an earlier declaration.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Label {
    /// The place.
    pub location: Location,
    /// What is there.
    pub message: String,
}

/// One message about a shader.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// How much it matters.
    pub severity: Severity,
    /// What is wrong, in one line.
    pub message: String,
    /// Where it is wrong. Some link errors concern the whole program and have no place.
    pub location: Option<Location>,
    /// Other places that are involved.
    pub labels: Vec<Label>,
    /// Background or advice.
    pub notes: Vec<String>,
}

impl Diagnostic {
    pub(crate) fn error(message: impl Into<String>) -> Self {
        Diagnostic {
            severity: Severity::Error,
            message: message.into(),
            location: None,
            labels: Vec::new(),
            notes: Vec::new(),
        }
    }

    pub(crate) fn warning(message: impl Into<String>) -> Self {
        Diagnostic {
            severity: Severity::Warning,
            ..Diagnostic::error(message)
        }
    }

    pub(crate) fn at(mut self, location: Location) -> Self {
        self.location = Some(location);
        self
    }

    pub(crate) fn label(mut self, location: Location, message: impl Into<String>) -> Self {
        let message = message.into();
        self.labels.push(Label { location, message });
        self
    }

    pub(crate) fn note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }
}

/// The one-line form, such as ``line 7: `x` is not declared``.
impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(location) = &self.location {
            write!(f, "line {}: ", location.line)?;
        }
        f.write_str(&self.message)
    }
}
