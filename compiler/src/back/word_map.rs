//! A map whose keys are short runs of words, which it keeps in one buffer.

use std::hash::Hasher;
use std::ops::Range;

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use rustc_hash::FxHasher;

#[derive(Default)]
pub(super) struct WordMap<V> {
    keys: Vec<u32>,
    table: HashTable<(Range<u32>, V)>,
}

impl<V: Default> WordMap<V> {
    pub(super) fn with_capacity(entries: usize) -> WordMap<V> {
        WordMap {
            keys: Vec::with_capacity(4 * entries),
            table: HashTable::with_capacity(entries),
        }
    }

    /// The value for the key made of `parts`, which starts as the default.
    #[inline]
    pub(super) fn entry<const N: usize>(&mut self, parts: [&[u32]; N]) -> &mut V {
        let start = self.keys.len() as u32;
        for part in parts {
            self.keys.extend(part.iter().copied());
        }
        self.entry_for_last_key(start..self.keys.len() as u32)
    }

    fn entry_for_last_key(&mut self, last: Range<u32>) -> &mut V {
        let key = |place: &Range<u32>| &self.keys[place.start as usize..place.end as usize];
        let wanted = key(&last);
        let is_wanted = |(place, _): &(_, V)| key(place).iter().eq(wanted);
        match self
            .table
            .entry(hash(wanted), is_wanted, |(place, _)| hash(key(place)))
        {
            Entry::Occupied(known) => {
                self.keys.truncate(last.start as usize);
                &mut known.into_mut().1
            }
            Entry::Vacant(new) => &mut new.insert((last, V::default())).into_mut().1,
        }
    }
}

fn hash(words: &[u32]) -> u64 {
    let mut hasher = FxHasher::default();
    words.iter().for_each(|&word| hasher.write_u32(word));
    hasher.finish()
}
