//! The device's arithmetic: a table of scalar operations, each compiled into a [`Kernel`].
//!
//! This deliberately repeats what a compiler's constant folder knows. A device that shared the
//! compiler's table would share its mistakes.

mod elementary;
mod kernel;
mod ops;
mod scalar;
#[cfg(test)]
mod tests;

pub use kernel::Isa;
pub(super) use kernel::{CHUNK, Chunk, Kernel, MAX_INPUTS, Operands, Source, Vectors};
pub(super) use ops::Op;
