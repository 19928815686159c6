//! Keeps what was last worked out from a module's text.
//!
//! Each entry point is a program of its own, and the programs of one file are compiled in a row.
//! Without this, a file would cost its length times the number of its entry points.

use std::cell::RefCell;
use std::rc::Rc;

use crate::UnitSource;

/// It holds one result at a time, which must depend only on the text and its first line.
pub(super) struct Recent<T>(RefCell<Option<Entry<T>>>);

struct Entry<T> {
    text: String,
    first_line: u32,
    result: Rc<T>,
}

impl<T> Recent<T> {
    pub(super) const fn new() -> Self {
        Recent(RefCell::new(None))
    }

    pub(super) fn get_or_make(&self, unit: &UnitSource<'_>, make: impl FnOnce() -> T) -> Rc<T> {
        let is_same = |it: &Entry<T>| it.text == unit.text && it.first_line == unit.first_line;
        let entry = self.0.take().filter(is_same).unwrap_or_else(|| Entry {
            text: unit.text.to_owned(),
            first_line: unit.first_line,
            result: Rc::new(make()),
        });
        let result = Rc::clone(&entry.result);
        self.0.replace(Some(entry));
        result
    }
}
