//! SPIR-V as the compiler and the devices of `snout` read and write it.
//!
//! **This package is a part of `snout`, and has no stable API.** Anything in it may change in any
//! release, so `snout` requires its exact version.
//!
//! - An [`Instruction`] borrows its operands from the module's words, so reading copies nothing.
//! - A [`Module`] is an index of all that a binary declares: entry points, decorations,
//!   [types](Type), constants, variables and functions. It is no validator, but a binary that it
//!   cannot make sense of is an [`Error`] with the offset of the instruction, never a panic.
//! - A [`Writer`] makes a binary, and [`assemble`] makes one of text.
//! - [`grammar`] says what operands each instruction has.
//!
//! [`Stage`], [`Format`] and [`Limit`] are here because the compiler and the devices both need them.

mod assemble;
mod error;
mod format;
pub mod grammar;
pub mod limits;
mod module;
mod note;
mod read;
mod stage;
mod write;

pub use assemble::{AssemblyError, assemble};
pub use error::{Error, Result, Unsupported};
pub use format::{Aspect, Color, Format, Numeric, Texel};
pub use limits::{Exceeded, Limit};
pub use module::{
    Constant, EntryPoint, Function, Image, Import, InstructionSet, Kind, MatrixLayout, Member,
    Mode, Module, Names, Scalar, ScalarKind, Size, Target, Type, Variable,
};
pub use note::Note;
pub use read::{Header, Instruction, Instructions, Version, words_from_bytes};
pub use stage::Stage;
pub use write::{Section, WordMap, Words, Writer, string_words};

/// The number that names a result.
pub type Id = spirv::Word;
