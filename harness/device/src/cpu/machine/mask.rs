//! Sets of lanes.

use std::ops::{BitAnd, BitOrAssign, Not, Sub};

use crate::cpu::alu::{Bits, CHUNK};
use crate::cpu::bytecode::{QUAD_X, QUAD_Y};

/// The most lanes in a batch.
pub(in crate::cpu) const MAX_LANES: usize = crate::limits::WORKGROUP_SIZE.maximum as usize;

const WORDS: usize = MAX_LANES / 64;

/// One bit for each lane of a batch.
#[derive(Clone, Copy, Debug, Default)]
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

    #[inline(always)]
    pub(in crate::cpu) fn is_empty(&self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    #[inline(always)]
    pub(in crate::cpu) fn count(&self) -> u64 {
        self.0.iter().map(|word| u64::from(word.count_ones())).sum()
    }

    pub(in crate::cpu) fn contains(&self, lane: usize) -> bool {
        (self.0[lane / 64] >> (lane % 64)) & 1 != 0
    }

    pub(in crate::cpu) fn insert(&mut self, lane: usize) {
        self.0[lane / 64] |= 1 << (lane % 64);
    }

    /// Its first lane alone.
    pub(in crate::cpu) fn lowest(self) -> Self {
        self.lanes().take(1).collect()
    }

    /// The bits of the lanes in one chunk.
    #[inline(always)]
    pub(in crate::cpu) fn chunk(&self, chunk: usize) -> u16 {
        (self.0[chunk / 4] >> (chunk % 4 * CHUNK)) as u16
    }

    /// Adds lanes of one chunk.
    #[inline(always)]
    pub(in crate::cpu) fn insert_chunk(&mut self, chunk: usize, bits: u16) {
        self.0[chunk / 4] |= u64::from(bits) << (chunk % 4 * CHUNK);
    }

    /// Swaps the bits of pairs of lanes, one pair after another.
    pub(in crate::cpu) fn swap_lanes(&mut self, pairs: &[[u16; 2]]) {
        for pair in pairs {
            let [a, b] = pair.map(usize::from);
            let differs = u64::from(self.contains(a) != self.contains(b));
            self.0[a / 64] ^= differs << (a % 64);
            self.0[b / 64] ^= differs << (b % 64);
        }
    }

    /// Of the first `count` chunks, those that have a lane.
    #[inline(always)]
    pub(in crate::cpu) fn chunks(&self, count: usize) -> Bits {
        const LOW_BITS: u64 = 0x7fff_7fff_7fff_7fff;
        let mut chunks = 0;
        for (index, word) in self.0[..count.div_ceil(4)].iter().enumerate() {
            // The sum carries into the top bit of each chunk, and the product gathers those.
            let tops = (word | ((word & LOW_BITS) + LOW_BITS)) & !LOW_BITS;
            chunks |= (tops.wrapping_mul(0x2000_4000_8001) >> 60) << (4 * index);
        }
        Bits(chunks)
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

    /// The lanes of every quad that has some of these, but not all four.
    pub(in crate::cpu) fn torn_quads(&self) -> Self {
        (self.whole_quads() - *self).whole_quads()
    }

    #[inline(always)]
    fn combined(mut self, other: &Self, combine: impl Fn(u64, u64) -> u64) -> Self {
        for (word, &other) in self.0.iter_mut().zip(&other.0) {
            *word = combine(*word, other);
        }
        self
    }

    /// The lanes, in rising order.
    pub(in crate::cpu) fn lanes(self) -> impl Iterator<Item = usize> {
        let mut index = 0;
        let mut bits = self.0[0];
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

impl FromIterator<usize> for Mask {
    fn from_iter<I: IntoIterator<Item = usize>>(lanes: I) -> Self {
        let mut mask = Self::EMPTY;
        lanes.into_iter().for_each(|lane| mask.insert(lane));
        mask
    }
}

impl PartialEq for Mask {
    /// A derived comparison would call `memcmp`.
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        self.combined(other, |a, b| a ^ b).is_empty()
    }
}

impl BitAnd for Mask {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        self.combined(&other, |a, b| a & b)
    }
}

impl Not for Mask {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0.map(|word| !word))
    }
}

impl Sub for Mask {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        self.combined(&other, |a, b| a & !b)
    }
}

impl BitOrAssign for Mask {
    #[inline(always)]
    fn bitor_assign(&mut self, other: Self) {
        *self = self.combined(&other, |a, b| a | b);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn chunks_are_those_of_the_lanes() {
        let mut random = fastrand::Rng::with_seed(5);
        for count in 0..300 {
            let mut mask = Mask::EMPTY;
            let mut expected = 0u64;
            for lane in (0..count).map(|_| random.usize(..MAX_LANES)) {
                mask.insert(lane);
                expected |= 1 << (lane / CHUNK);
            }
            assert_eq!(mask.chunks(MAX_LANES / CHUNK).0, expected);
        }
        assert_eq!(Mask::first(MAX_LANES).chunks(64).0, u64::MAX);
    }
}
