//! Interned names. One table serves all the units of a program, so equal symbols mean equal text.

use std::hash::BuildHasher;
use std::ops::{Index, Range};

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

/// An interned string. Symbols are dense, so side tables are vectors.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Symbol(u32);

impl Symbol {
    /// For tokens of which only the spans will be read.
    pub(crate) const UNUSED: Symbol = Symbol(u32::MAX);

    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

/// The text of every symbol: `&names[symbol]`.
#[derive(Debug, Default)]
pub(crate) struct Names {
    text: String,
    entries: Vec<Entry>,
    table: HashTable<Symbol>,
}

#[derive(Debug)]
struct Entry {
    place: Range<usize>,
    hash: u64,
}

impl Names {
    /// Makes room for about so many symbols in all.
    pub(crate) fn reserve(&mut self, symbols: usize) {
        let more = symbols.clamp(96, 4096).saturating_sub(self.count());
        self.text.reserve(8 * more);
        self.entries.reserve(more);
        self.table.reserve(more, |s| self.entries[s.index()].hash);
    }

    #[inline]
    pub(crate) fn intern(&mut self, name: &str) -> Symbol {
        let hash = FxBuildHasher.hash_one(name);
        self.find(name, hash)
            .unwrap_or_else(|| self.add(name, hash))
    }

    fn add(&mut self, name: &str, hash: u64) -> Symbol {
        let symbol = Symbol(self.entries.len() as u32);
        let place = self.text.len()..self.text.len() + name.len();
        self.text.push_str(name);
        self.entries.push(Entry { place, hash });
        (self.table).insert_unique(hash, symbol, |s| self.entries[s.index()].hash);
        symbol
    }

    /// One more than the highest symbol's index.
    pub(crate) fn count(&self) -> usize {
        self.entries.len()
    }

    /// The symbol for `name`, if anything has interned it.
    pub(crate) fn get(&self, name: &str) -> Option<Symbol> {
        self.find(name, FxBuildHasher.hash_one(name))
    }

    #[inline]
    fn find(&self, name: &str, hash: u64) -> Option<Symbol> {
        let bytes = |s: &Symbol| &self.text.as_bytes()[self.entries[s.index()].place.clone()];
        self.table
            .find(hash, |s| bytes(s) == name.as_bytes())
            .copied()
    }
}

impl Index<Symbol> for Names {
    type Output = str;

    #[inline]
    fn index(&self, symbol: Symbol) -> &str {
        &self.text[self.entries[symbol.index()].place.clone()]
    }
}
