//! A buffer that is too large to store word by word.

use std::fmt;

use xxhash_rust::xxh3::xxh3_64;

use super::Hash;

/// A digest has at most this many parts, however large the buffer.
const MAX_PARTS: usize = 128;

/// The hashes of a large buffer's parts. They cover every bit, and tell where a change is.
#[derive(Clone, Debug, PartialEq)]
pub struct Digest {
    pub(crate) parts: Vec<Part>,
}

impl Digest {
    pub(crate) fn of(words: &[u32]) -> Digest {
        let words_per_part = words.len().div_ceil(MAX_PARTS).next_power_of_two();
        let part = |(index, words): (usize, &[u32])| {
            let first = 4 * (index * words_per_part) as u64;
            let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
            Part {
                first,
                last: first + bytes.len() as u64 - 1,
                hash: Hash(xxh3_64(&bytes)),
            }
        };
        let parts = words.chunks(words_per_part).enumerate().map(part);
        Digest {
            parts: parts.collect(),
        }
    }

    /// The size of the buffer in bytes.
    pub fn size(&self) -> u64 {
        let last = self.parts.last();
        last.map_or(0, |part| part.last.saturating_add(1))
    }
}

/// Stored as `bytes 0 to 1023 hash to 51be09c2aa7310fe`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Part {
    pub(crate) first: u64,
    pub(crate) last: u64,
    hash: Hash,
}

impl Part {
    pub(super) fn parse(text: &str) -> Option<Part> {
        let (range, hash) = text.strip_prefix("bytes ")?.split_once(" hash to ")?;
        let (first, last) = range.split_once(" to ")?;
        Some(Part {
            first: first.parse().ok()?,
            last: last.parse().ok()?,
            hash: Hash::parse(hash)?,
        })
    }
}

impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Part { first, last, hash } = self;
        write!(f, "bytes {first} to {last} hash to {hash}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_parts_are_few_and_cover_the_buffer() {
        for words in [1, 128, 129, 16_385, 1 << 20] {
            let digest = Digest::of(&vec![7; words]);
            assert!(digest.parts.len() <= MAX_PARTS);
            assert_eq!(digest.size(), 4 * words as u64);
            assert!(digest.parts.is_sorted_by(|a, b| a.last + 1 == b.first));
            let last = *digest.parts.last().unwrap();
            assert_eq!(Part::parse(&last.to_string()), Some(last));
        }
    }
}
