//! Gives instructions the locations of their spans.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::Emitter;
use crate::front::glsl::span::Span;
use crate::ir::SourceLoc;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum TextId {
    Unit(usize),
    Include(usize),
}

#[derive(Default)]
pub(super) struct Locations {
    /// The location of the first byte of each text that is in the module's table.
    texts: FxHashMap<TextId, SourceLoc>,
    /// The starts of the spans in the text that was needed last, as the next span is likely to be.
    spans: Range<u32>,
    /// The location of that text's first byte, unless it is in no file.
    first: Option<SourceLoc>,
}

impl Locations {
    /// Each unit counts its spans from 0.
    pub(super) fn leave_unit(&mut self) {
        self.spans = 0..0;
    }
}

impl Emitter<'_> {
    /// Says that the instructions from now on come from `span`, of the unit at hand.
    #[inline]
    pub(super) fn locate(&mut self, span: Span) {
        if !self.locations.spans.contains(&span.start) {
            self.enter_text(span);
        }
        let Locations { spans, first, .. } = &self.locations;
        self.b.loc = first.map_or(SourceLoc::NONE, |it| it.after(span.start - spans.start));
    }

    #[cold]
    fn enter_text(&mut self, span: Span) {
        let map = &self.unit.source_map;
        let (text, include) = map.text_of(span);
        // A constant expression leaves no instructions, and a supplied stage has no source.
        let is_in_file = self.linked.is_some_and(|it| !it.stage.supplied) && !map.is_generated;
        self.locations.spans = text.start..text.start + text.text.len() as u32 + 1;
        self.locations.first = is_in_file.then(|| {
            let id = include.map_or(TextId::Unit(self.unit_index), TextId::Include);
            let path = text.path.unwrap_or_default();
            let add = || self.source.add_text(path, text.first_line, text.text);
            *self.locations.texts.entry(id).or_insert_with(add)
        });
    }
}
