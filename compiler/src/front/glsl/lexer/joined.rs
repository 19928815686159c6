//! Text without its line continuations, which may lie in the middle of a token.

use std::borrow::Cow;

use memchr::memchr_iter;

use crate::front::glsl::span::Span;

pub(super) struct Joined<'a> {
    pub(super) text: Cow<'a, str>,
    /// For each continuation, its offset in `text` and the bytes removed up to there.
    cuts: Vec<(u32, u32)>,
}

impl<'a> Joined<'a> {
    pub(super) fn new(original: &'a str) -> Self {
        let mut text = String::new();
        let mut cuts = Vec::new();
        let mut next_line = 0;
        for backslash in memchr_iter(b'\\', original.as_bytes()) {
            let length = match original.as_bytes()[backslash + 1..] {
                [b'\r', b'\n', ..] => 3,
                [b'\r' | b'\n', ..] => 2,
                _ => continue,
            };
            text.reserve(original.len() - text.len());
            text.push_str(&original[next_line..backslash]);
            next_line = backslash + length;
            cuts.push((text.len() as u32, (next_line - text.len()) as u32));
        }
        let text = match cuts.is_empty() {
            true => original.into(),
            false => (text + &original[next_line..]).into(),
        };
        Joined { text, cuts }
    }

    pub(super) fn has_cuts(&self) -> bool {
        !self.cuts.is_empty()
    }

    /// Where a span of the joined text was.
    pub(super) fn original(&self, span: Span) -> Span {
        let removed = |offset: u32| {
            let passed = self.cuts.partition_point(|cut| cut.0 <= offset);
            self.cuts[..passed].last().map_or(0, |cut| cut.1)
        };
        let last = span.end.saturating_sub(1).max(span.start);
        Span {
            start: span.start + removed(span.start),
            end: span.end + removed(last),
        }
    }
}
