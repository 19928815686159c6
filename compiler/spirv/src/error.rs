//! The ways in which reading a module fails.

use serde::{Deserialize, Serialize};

use crate::Exceeded;

/// The result of reading.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a module could not be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// It breaks SPIR-V's rules.
    #[error("invalid SPIR-V at word {word}: {message}")]
    Invalid {
        /// The offset of the offending instruction.
        word: usize,
        /// The rule that it breaks.
        message: String,
    },

    /// It may well be valid.
    #[error("not supported: {0}")]
    Unsupported(#[from] Unsupported),

    /// It is too large.
    #[error(transparent)]
    Limit(#[from] Exceeded),
}

impl Error {
    /// The instruction at this word breaks a rule.
    #[cold]
    pub fn invalid(word: usize, message: impl Into<String>) -> Error {
        let message = message.into();
        Error::Invalid { word, message }
    }
}

/// What a valid module may have, and the reader cannot take.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
pub enum Unsupported {
    /// A capability that is newer than the grammar, by its number.
    #[error("the SPIR-V capability {0}")]
    Capability(u32),
    /// An array whose length comes from an operation on anything but integers and Booleans.
    #[error("arrays whose length cannot be computed")]
    ArrayLength,
}
