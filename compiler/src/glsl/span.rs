//! Places in a unit's text.

use std::cell::OnceCell;

use crate::diagnostic::Location;
use crate::source::UnitSource;

/// A byte range of a unit's text. What a macro or an `#include` produced has the span of its use.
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
#[derive(Clone, Debug)]
pub(crate) struct SourceMap<'a> {
    unit: usize,
    text: &'a str,
    first_line: u32,
    /// The offset of each line feed. Most units have neither a loop nor an error, and never ask.
    line_ends: OnceCell<Vec<u32>>,
}

impl<'a> SourceMap<'a> {
    pub(crate) fn new(unit: usize, source: &UnitSource<'a>) -> Self {
        SourceMap {
            unit,
            text: source.text,
            first_line: source.first_line,
            line_ends: OnceCell::new(),
        }
    }

    /// The line of the enclosing file on which `span` starts.
    pub(crate) fn line(&self, span: Span) -> u32 {
        let ends = self.line_ends.get_or_init(|| {
            let feeds = self.text.match_indices('\n');
            feeds.map(|(offset, _)| offset as u32).collect()
        });
        let before = ends.partition_point(|&end| end < span.start);
        self.first_line.saturating_add(before as u32)
    }

    pub(crate) fn locate(&self, span: Span) -> Location {
        let start = self.text.floor_char_boundary(span.start as usize);
        let end = self.text.ceil_char_boundary(span.end as usize);
        Location {
            unit: self.unit,
            bytes: start..end,
            line: self.line(span),
        }
    }
}
