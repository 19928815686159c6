//! Places in a unit's text.

use std::cell::OnceCell;

use crate::error::Location;
use crate::front::source::{Include, UnitSource};
use crate::ir::LineStarts;

/// A byte range of a unit's text. What a macro or a named string produced has the span of its use.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Span {
    pub(crate) start: u32,
    pub(crate) end: u32,
}

impl Span {
    /// The smallest span that covers both.
    pub(crate) fn to(self, other: Span) -> Span {
        Span {
            start: self.start.min(other.start),
            end: self.end.max(other.end),
        }
    }
}

/// Turns the spans of one unit into lines and locations.
///
/// Spans count through the unit's text and then, if it is a file, through each of the program's
/// included files, with a gap of one byte after each text.
#[derive(Clone, Debug)]
pub(crate) struct SourceMap<'a> {
    unit: usize,
    /// Whether its text is in no file.
    pub(crate) is_generated: bool,
    own: Text<'a>,
    included: Vec<Text<'a>>,
}

/// A unit's own text, or an included file.
#[derive(Clone, Debug)]
pub(crate) struct Text<'a> {
    pub(crate) path: Option<&'a str>,
    pub(crate) text: &'a str,
    /// Where its spans start.
    pub(crate) start: u32,
    pub(crate) first_line: u32,
    line_starts: OnceCell<LineStarts>,
}

impl<'a> SourceMap<'a> {
    pub(crate) fn new(unit: usize, source: &UnitSource<'a>) -> Self {
        let own = Text {
            path: source.path,
            text: source.text,
            start: 0,
            first_line: source.first_line,
            line_starts: OnceCell::new(),
        };
        let included = Vec::new();
        SourceMap {
            unit,
            is_generated: source.is_generated,
            own,
            included,
        }
    }

    /// Gives the includes spans of their own, if the unit is a file.
    pub(crate) fn with_includes(mut self, includes: &[Include<'a>]) -> Self {
        for include in includes.iter().filter(|_| self.own.path.is_some()) {
            let start = self.bytes() as u32 + 1;
            self.included.push(Text {
                path: Some(include.path),
                text: include.text,
                start,
                first_line: 1,
                line_starts: OnceCell::new(),
            });
        }
        self
    }

    /// The size of all the texts together.
    pub(crate) fn bytes(&self) -> usize {
        let last = self.included.last().unwrap_or(&self.own);
        last.start as usize + last.text.len()
    }

    /// The span of some bytes of an included file.
    pub(crate) fn in_include(&self, index: usize, bytes: Span) -> Option<Span> {
        let offset = self.included.get(index)?.start;
        let start = offset + bytes.start;
        let end = offset + bytes.end;
        Some(Span { start, end })
    }

    /// The text in which `span` starts, with its index if it is an included one.
    pub(crate) fn text_of(&self, span: Span) -> (&Text<'a>, Option<usize>) {
        let before = self
            .included
            .partition_point(|text| text.start <= span.start);
        let index = before.checked_sub(1);
        (index.map_or(&self.own, |it| &self.included[it]), index)
    }

    /// The file in which `span` starts, if the unit is a file.
    pub(crate) fn path(&self, span: Span) -> Option<&'a str> {
        self.text_of(span).0.path
    }

    /// The line of the enclosing file on which `span` starts.
    pub(crate) fn line(&self, span: Span) -> u32 {
        let (file, _) = self.text_of(span);
        let starts = file.line_starts.get_or_init(|| LineStarts::new(file.text));
        starts.find(span.start - file.start, file.first_line).0
    }

    pub(crate) fn locate(&self, span: Span) -> Location {
        let (file, include) = self.text_of(span);
        let offset = |position: u32| position.saturating_sub(file.start) as usize;
        let start = file.text.floor_char_boundary(offset(span.start));
        let end = file.text.ceil_char_boundary(offset(span.end));
        Location {
            unit: self.unit,
            include,
            bytes: start..end,
            line: self.line(span),
        }
    }
}
