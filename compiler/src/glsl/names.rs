//! Interned names. One table serves all the units of a program, so equal symbols mean equal text.

use std::hash::BuildHasher;
use std::ops::Index;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

/// An interned string. Symbols are dense, so side tables are vectors.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Symbol(u32);

impl Symbol {
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

/// The text of every symbol: `&names[symbol]`.
#[derive(Debug)]
pub(crate) struct Names {
    text: String,
    /// Symbol `i` is `text[bounds[i]..bounds[i + 1]]`.
    bounds: Vec<usize>,
    table: HashTable<Symbol>,
}

impl Default for Names {
    fn default() -> Self {
        // Enough for a small program never to grow the tables.
        const SYMBOLS: usize = 96;
        let mut bounds = Vec::with_capacity(SYMBOLS);
        bounds.push(0);
        Names {
            text: String::with_capacity(8 * SYMBOLS),
            bounds,
            table: HashTable::with_capacity(SYMBOLS),
        }
    }
}

impl Names {
    pub(crate) fn intern(&mut self, name: &str) -> Symbol {
        let hash = FxBuildHasher.hash_one(name);
        if let Some(&symbol) = self.table.find(hash, |&s| &self[s] == name) {
            return symbol;
        }
        let symbol = Symbol(self.table.len() as u32);
        self.text.push_str(name);
        self.bounds.push(self.text.len());
        let (text, bounds) = (&self.text, &self.bounds);
        self.table.insert_unique(hash, symbol, |s| {
            FxBuildHasher.hash_one(&text[bounds[s.index()]..bounds[s.index() + 1]])
        });
        symbol
    }

    /// One more than the highest symbol's index.
    pub(crate) fn count(&self) -> usize {
        self.table.len()
    }

    /// The symbol for `name`, if anything has interned it.
    pub(crate) fn get(&self, name: &str) -> Option<Symbol> {
        let hash = FxBuildHasher.hash_one(name);
        self.table.find(hash, |&s| &self[s] == name).copied()
    }
}

impl Index<Symbol> for Names {
    type Output = str;

    fn index(&self, symbol: Symbol) -> &str {
        &self.text[self.bounds[symbol.index()]..self.bounds[symbol.index() + 1]]
    }
}
