//! Shows a message beside the lines of the test file that it is about.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use codespan_reporting::diagnostic::{Diagnostic as Report, Label};
use codespan_reporting::files::{Files, SimpleFile};
use codespan_reporting::term;
use snout_compiler::{Diagnostic, Location, ProgramSource, Severity};

use super::Failure;
use super::program::Sources;

pub(super) use codespan_reporting::diagnostic::Severity as Level;

/// A longer line is named but not shown.
const MAX_SHOWN_BYTES: usize = 1000;

/// A test file.
pub(crate) struct Source<'a> {
    pub(super) text: &'a str,
    path: &'a str,
    /// The shaders, if the file is only a program's script.
    pub(super) sources: Option<&'a Sources>,
    lines: Lines,
}

/// The index of a file's lines, which a test that passes never needs. Its clones share it, so that
/// many cases of one file make it only once.
#[derive(Clone, Default)]
pub(super) struct Lines(Arc<OnceLock<Indexed>>);

struct Indexed {
    file: SimpleFile<String, String>,
    is_binary: bool,
}

impl<'a> Source<'a> {
    pub(super) fn new(path: &'a str, text: &'a str) -> Self {
        Source {
            text,
            path,
            sources: None,
            lines: Lines::default(),
        }
    }

    pub(super) fn of_program(self, sources: Option<&'a Sources>) -> Self {
        Source { sources, ..self }
    }

    /// `lines` must serve no other file.
    pub(super) fn with_lines(self, lines: &Lines) -> Self {
        let lines = lines.clone();
        Source { lines, ..self }
    }

    /// The same file, for a shader that is in it or else in these sources.
    pub(super) fn showing(&self, sources: Option<&'a Sources>) -> Self {
        let lines = self.lines.clone();
        Source {
            sources,
            lines,
            ..*self
        }
    }

    fn indexed(&self) -> &Indexed {
        self.lines.0.get_or_init(|| Indexed {
            file: SimpleFile::new(self.path.to_owned(), self.text.to_owned()),
            is_binary: self.text.contains('\0'),
        })
    }

    /// The bytes of a line without the blanks around it, if it is fit to be shown.
    pub(super) fn line_span(&self, line: u32) -> Option<Range<usize>> {
        let Indexed { file, is_binary } = self.indexed();
        let whole = file.line_range((), (line as usize).checked_sub(1)?).ok()?;
        let text = &self.text[whole.clone()];
        (text.len() <= MAX_SHOWN_BYTES && !is_binary).then(|| {
            let start = whole.end - text.trim_start().len();
            start..start + text.trim().len()
        })
    }

    /// The bytes of the file at a place in a unit. A unit that we supplied is not in the file.
    fn span(&self, program: &ProgramSource<'_>, place: &Location) -> Option<Range<usize>> {
        let line = self.line_span(place.line)?;
        let unit = program.units.get(place.unit)?.text;
        let offset = unit
            .as_ptr()
            .addr()
            .checked_sub(self.text.as_ptr().addr())?;
        let (start, end) = (offset + place.bytes.start, offset + place.bytes.end);
        let is_in_file = offset + unit.len() <= self.text.len();
        is_in_file.then(|| start..end.min(line.end).max(start))
    }

    pub(super) fn at_line(&self, level: Level, line: u32, message: &str) -> Failure {
        let label = self.line_span(line).map(|span| Label::primary((), span));
        self.render(
            Some(line),
            Report::new(level)
                .with_message(message)
                .with_labels_iter(label),
        )
    }

    pub(super) fn diagnostics(
        &self,
        program: &ProgramSource<'_>,
        all: &[Diagnostic],
    ) -> Vec<Failure> {
        all.iter()
            .map(|diagnostic| self.diagnostic(program, diagnostic))
            .collect()
    }

    fn diagnostic(&self, program: &ProgramSource<'_>, diagnostic: &Diagnostic) -> Failure {
        if let Some(sources) = self.sources {
            return sources.diagnostic(program, diagnostic);
        }
        let place = diagnostic.location.as_ref();
        let primary = place.and_then(|place| Some(Label::primary((), self.span(program, place)?)));
        let others = diagnostic.labels.iter().filter_map(|label| {
            let span = self.span(program, &label.location)?;
            Some(Label::secondary((), span).with_message(&label.message))
        });
        let report = report(diagnostic).with_labels_iter(primary.into_iter().chain(others));
        self.render(place.map(|place| place.line), report)
    }

    fn render(&self, line: Option<u32>, mut report: Report<()>) -> Failure {
        if report.labels.is_empty() {
            let line = line.map(|line| format!(":{line}")).unwrap_or_default();
            report.notes.insert(0, format!("in {}{line}", self.path));
        }
        emit(&self.indexed().file, line, &report)
    }
}

/// A diagnostic without its places.
pub(super) fn report<Id>(diagnostic: &Diagnostic) -> Report<Id> {
    let level = match diagnostic.severity {
        Severity::Warning => Level::Warning,
        _ => Level::Error,
    };
    Report::new(level)
        .with_message(&diagnostic.message)
        .with_notes(diagnostic.notes.clone())
}

pub(super) fn emit<'f, F: Files<'f>>(
    files: &'f F,
    line: Option<u32>,
    report: &Report<F::FileId>,
) -> Failure {
    let rendered = term::emit_into_string(&term::Config::default(), files, report)
        .unwrap_or_else(|_| report.message.clone());
    Failure {
        file: None,
        line,
        message: printable(&report.message),
        rendered: printable(rendered.trim_end()),
    }
}

/// The text without control characters, which a terminal would obey.
pub(super) fn printable(text: &str) -> String {
    text.replace(
        |c: char| c.is_control() && !matches!(c, '\n' | '\t'),
        "\u{fffd}",
    )
}
