//! Plain loops over the lanes of one chunk, which the compiler turns into vector instructions.
//!
//! They get the wide ones only inside [`vectorised`](super::vectorised).

use super::CHUNK;

/// A value for each lane of a chunk.
pub(in crate::cpu) type Lanes<T> = [T; CHUNK];

/// The value of each lane. `array::from_fn` would not always be inlined.
#[inline(always)]
pub(in crate::cpu) fn each_lane<T: Copy + Default>(mut value: impl FnMut(usize) -> T) -> Lanes<T> {
    let mut values = [T::default(); CHUNK];
    for (lane, place) in values.iter_mut().enumerate() {
        *place = value(lane);
    }
    values
}

/// An `if` whose arms are both loaded first. Between two variables it would choose an address in
/// each lane, and gather.
#[inline(always)]
pub(in crate::cpu) fn select<T>(condition: bool, then: T, otherwise: T) -> T {
    std::hint::select_unpredictable(condition, then, otherwise)
}

/// `chosen` in the lanes that have a bit in `lanes`, and `other` in the rest.
#[inline(always)]
pub(in crate::cpu) fn choose(lanes: u16, chosen: &Lanes<u32>, other: &Lanes<u32>) -> Lanes<u32> {
    each_lane(|lane| {
        select(
            u32::from(lanes) & (1 << lane) != 0,
            chosen[lane],
            other[lane],
        )
    })
}

/// The integer nearest to a float that is within 2²² of zero. A cast saturates, lane by lane.
#[inline(always)]
pub(in crate::cpu) fn nearest_integer(value: f32) -> i32 {
    // Floats near this are whole numbers, so the sum is rounded into the lowest bits.
    const ROUNDER: f32 = (3 << 22) as f32;
    (value + ROUNDER).to_bits().wrapping_sub(ROUNDER.to_bits()) as i32
}

/// Whether each lane's word is `step` more than that of the lane before.
#[inline(always)]
pub(in crate::cpu) fn is_progression(words: &Lanes<u32>, step: u32) -> bool {
    are_progressions::<CHUNK>(words, step)
}

/// The same within each run of `RUN` lanes.
#[inline(always)]
pub(in crate::cpu) fn are_progressions<const RUN: usize>(words: &Lanes<u32>, step: u32) -> bool {
    // If the compiler knew that first lanes equal themselves, it would compare the rest in pieces.
    let firsts = std::hint::black_box(words);
    let mut differences = 0;
    for (lane, word) in words.iter().enumerate() {
        let within = lane % RUN;
        differences |= word ^ firsts[lane - within].wrapping_add(within as u32 * step);
    }
    differences == 0
}
