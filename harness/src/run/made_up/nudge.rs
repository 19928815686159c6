//! Moves the floats of a case's inputs a little, to learn which outputs hang on rounding.
//!
//! Each float gets a factor of its own, since a common one leaves their ratios as they were. And it
//! takes many nudges: an output may be no more than the magnified error of one addition, which a
//! single nudge has an even chance of leaving the same.

use snout_compiler::reflection::ScalarType;

use super::data::{self, fraction, scramble};

const COUNT: u64 = 16;

/// The most that a float moves, as a part of it. It is a few times the rounding of one operation.
const SIZE: f64 = 1.0 / 1048576.0;
const SIZE_WITH_HALVES: f64 = 1.0 / 1024.0;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Nudge {
    key: u64,
    size: f64,
}

impl Nudge {
    /// Those for a stage, which may compute with halves.
    pub(super) fn all(has_halves: bool) -> impl Iterator<Item = Nudge> {
        let size = if has_halves { SIZE_WITH_HALVES } else { SIZE };
        (0..COUNT).map(move |key| Nudge { key, size })
    }

    /// That of one of several variables, elements or scalars.
    pub(super) fn part(self, number: u64) -> Nudge {
        let key = scramble(self.key, number);
        Nudge { key, ..self }
    }

    /// Moves the scalar in these bytes, if it is a float.
    pub(super) fn apply(self, scalar: ScalarType, bytes: &mut [u8]) {
        let Some(float) = data::read(scalar, bytes).as_float() else {
            return;
        };
        let sign = if self.key & 1 == 0 { 1.0 } else { -1.0 };
        let moved = float * (1.0 + sign * self.size * (0.5 + 0.5 * fraction(self.key)));
        bytes.copy_from_slice(&data::float_bits(scalar, moved).to_le_bytes()[..bytes.len()]);
    }
}
