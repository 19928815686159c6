//! Each operation, compiled and run on the cpu device, against an independent answer.
//!
//! The operands are all combinations of edge values, and a seeded random sample whose size
//! `SNOUT_CASES` sets.

mod halves;
mod kernel;
mod operands;
mod operations;
mod soft64;
