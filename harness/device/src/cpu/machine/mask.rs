//! Sets of lanes.

use std::ops::{BitAnd, BitOrAssign, Range, Sub};

use crate::cpu::alu::CHUNK;
use crate::cpu::bytecode::{QUAD_X, QUAD_Y};

/// The most lanes in a batch.
pub(in crate::cpu) const MAX_LANES: usize = crate::limits::Limit::WORKGROUP_SIZE.maximum as usize;

const WORDS: usize = MAX_LANES / 64;

/// One bit for each lane of a batch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(in crate::cpu) struct Mask([u64; WORDS]);

impl Mask {
    pub(in crate::cpu) const EMPTY: Self = Self([0; WORDS]);

    /// The lanes below `count`.
    pub(in crate::cpu) fn first(count: usize) -> Self {
        let mut mask = Self::EMPTY;
        for (index, word) in mask.0[..count.div_ceil(64)].iter_mut().enumerate() {
            *word = !u64::MAX.unbounded_shl((count - index * 64) as u32);
        }
        mask
    }

    pub(in crate::cpu) fn is_empty(&self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    pub(in crate::cpu) fn count(&self) -> u64 {
        let words = self.0.iter().filter(|&&word| word != 0);
        words.map(|word| u64::from(word.count_ones())).sum()
    }

    pub(in crate::cpu) fn contains(&self, lane: usize) -> bool {
        (self.0[lane / 64] >> (lane % 64)) & 1 != 0
    }

    pub(in crate::cpu) fn insert(&mut self, lane: usize) {
        self.0[lane / 64] |= 1 << (lane % 64);
    }

    /// The bits of the lanes in one chunk.
    pub(in crate::cpu) fn chunk(&self, chunk: usize) -> u16 {
        (self.0[chunk / 4] >> (chunk % 4 * CHUNK)) as u16
    }

    /// Adds lanes of one chunk.
    pub(in crate::cpu) fn insert_chunk(&mut self, chunk: usize, bits: u16) {
        self.0[chunk / 4] |= u64::from(bits) << (chunk % 4 * CHUNK);
    }

    /// The chunks from the first to the last that has a lane.
    pub(in crate::cpu) fn chunk_range(&self) -> Range<usize> {
        let first = self.0.iter().position(|&word| word != 0);
        let last = self.0.iter().rposition(|&word| word != 0);
        first.zip(last).map_or(0..0, |(first, last)| {
            let lane = |word: usize, bit: u32| word * 64 + bit as usize;
            lane(first, self.0[first].trailing_zeros()) / CHUNK
                ..lane(last, self.0[last].ilog2()) / CHUNK + 1
        })
    }

    /// The lanes of every quad that has one of these.
    pub(in crate::cpu) fn whole_quads(&self) -> Self {
        Self(self.0.map(|word| {
            let in_column = word | (word >> QUAD_Y);
            let first_lanes = (in_column | (in_column >> QUAD_X)) & 0x0055_0055_0055_0055;
            let first_rows = first_lanes | (first_lanes << QUAD_X);
            first_rows | (first_rows << QUAD_Y)
        }))
    }

    /// The lanes, in rising order.
    pub(in crate::cpu) fn lanes(self) -> impl Iterator<Item = usize> {
        let (mut index, mut bits) = (0, self.0[0]);
        std::iter::from_fn(move || {
            while bits == 0 {
                index += 1;
                bits = *self.0.get(index)?;
            }
            let lane = index * 64 + bits.trailing_zeros() as usize;
            bits &= bits - 1;
            Some(lane)
        })
    }
}

impl BitAnd for Mask {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & other.0[word]))
    }
}

impl Sub for Mask {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & !other.0[word]))
    }
}

impl BitOrAssign for Mask {
    fn bitor_assign(&mut self, other: Self) {
        for (word, other) in self.0.iter_mut().zip(other.0) {
            *word |= other;
        }
    }
}
