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
#[derive(Debug)]
pub(crate) struct Names {
    text: String,
    entries: Vec<Entry>,
    table: HashTable<Symbol>,
}

#[derive(Debug)]
struct Entry {
    place: Range<usize>,
    key: Key,
}

/// The length of a name and the bytes at its two ends. That is all there is to most names, so
/// they are hashed and compared without a loop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Key {
    length: usize,
    ends: [u64; 2],
}

impl Key {
    #[inline(always)]
    fn new(name: &str) -> Key {
        let bytes = name.as_bytes();
        let length = bytes.len();
        let ends = if let (Some(&first), Some(&last)) = (bytes.first_chunk(), bytes.last_chunk()) {
            [first, last].map(u64::from_le_bytes)
        } else if let (Some(&first), Some(&last)) = (bytes.first_chunk(), bytes.last_chunk()) {
            [first, last].map(|end| u32::from_le_bytes(end).into())
        } else if length > 0 {
            let last = u16::from_le_bytes([bytes[length / 2], bytes[length - 1]]);
            [bytes[0].into(), last.into()]
        } else {
            [0; 2]
        };
        Key { length, ends }
    }

    fn is_whole(self) -> bool {
        self.length <= size_of_val(&self.ends)
    }

    #[inline(always)]
    fn hash(self, name: &str) -> u64 {
        if !self.is_whole() {
            return FxBuildHasher.hash_one(name);
        }
        // Any bits with no pattern would do. Both halves of the product depend on every byte.
        let [first, last] = self.ends;
        let product =
            u128::from(first ^ 0x9e37_79b9_7f4a_7c15) * u128::from(last ^ 0xb7e1_5162_8aed_2a6b);
        product as u64 ^ (product >> 64) as u64 ^ self.length as u64
    }
}

impl Default for Names {
    /// Has room for the names of most programs.
    fn default() -> Self {
        const SYMBOLS: usize = 224;
        Names {
            text: String::with_capacity(8 * SYMBOLS),
            entries: Vec::with_capacity(SYMBOLS),
            table: HashTable::with_capacity(SYMBOLS),
        }
    }
}

impl Names {
    pub(crate) fn intern(&mut self, name: &str) -> Symbol {
        self.get(name).unwrap_or_else(|| self.add(name))
    }

    #[inline(never)]
    fn add(&mut self, name: &str) -> Symbol {
        let symbol = Symbol(self.entries.len() as u32);
        let place = self.text.len()..self.text.len() + name.len();
        let key = Key::new(name);
        self.text.push_str(name);
        self.entries.push(Entry { place, key });
        let rehash = |symbol: &Symbol| {
            let Entry { place, key } = &self.entries[symbol.index()];
            key.hash(&self.text[place.clone()])
        };
        self.table.insert_unique(key.hash(name), symbol, rehash);
        symbol
    }

    /// One more than the highest symbol's index.
    pub(crate) fn count(&self) -> usize {
        self.entries.len()
    }

    /// The symbol for `name`, if anything has interned it.
    #[inline(always)]
    pub(crate) fn get(&self, name: &str) -> Option<Symbol> {
        let key = Key::new(name);
        let has_key = |symbol: &Symbol| self.entries[symbol.index()].key == key;
        let found = match key.is_whole() {
            true => self.table.find(key.hash(name), has_key),
            false => self.find_long(name),
        };
        found.copied()
    }

    #[inline(never)]
    fn find_long(&self, name: &str) -> Option<&Symbol> {
        let hash = Key::new(name).hash(name);
        self.table.find(hash, |&symbol| &self[symbol] == name)
    }
}

impl Index<Symbol> for Names {
    type Output = str;

    #[inline]
    fn index(&self, symbol: Symbol) -> &str {
        &self.text[self.entries[symbol.index()].place.clone()]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_byte_and_the_length_tell_names_apart() {
        let mut names = Names::default();
        let mut all = Vec::new();
        for length in 0..40 {
            all.push("a".repeat(length));
            all.extend((0..length).map(|at| "a".repeat(at) + "b" + &"a".repeat(length - at - 1)));
        }
        let symbols: Vec<_> = all.iter().map(|name| names.intern(name)).collect();
        assert_eq!(names.count(), all.len());
        for (name, symbol) in all.iter().zip(symbols) {
            assert_eq!((&names[symbol], names.get(name)), (&**name, Some(symbol)));
        }
    }
}
