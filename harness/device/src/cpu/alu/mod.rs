//! The device's arithmetic: a table of scalar operations, each compiled into a [`Kernel`].
//!
//! This deliberately repeats what a compiler's constant folder knows. A device that shared the
//! compiler's table would share its mistakes.

mod elementary;
mod halves;
mod kernel;
mod lanes;
mod ops;
mod rows;
mod scalar;
mod table;
#[cfg(test)]
mod tests;
mod vectors;

pub(super) use halves::{nearest_to_double as half_bits, widen as widen_half};
pub(super) use kernel::Kernel;
pub(super) use lanes::{
    Lanes, are_progressions, choose, each_lane, is_progression, nearest_integer, select,
};
pub(super) use ops::Op;
pub(super) use rows::{Bits, CHUNK, Chunk, MAX_INPUTS, Rows, Sources, VARYING};
pub(super) use scalar::canonical_bits;
pub(super) use table::Class;
pub use vectors::Isa;
pub(super) use vectors::{Vectors, vectorised};
