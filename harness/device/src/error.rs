//! The ways in which a device refuses work.

use std::time::Duration;

use crate::limits::{self, Exceeded, Limit};
use crate::{Stage, Unsupported};

/// The result of a device's command.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a command was not carried out.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The device lacks a feature. The test is a skip.
    #[error("the device does not support {0}")]
    Unsupported(#[from] Unsupported),

    /// A module breaks SPIR-V's rules.
    #[error("invalid SPIR-V at word {word}: {message}")]
    InvalidSpirv {
        /// The offset of the offending instruction.
        word: usize,
        /// The rule that it breaks.
        message: String,
    },

    /// An invocation used up its step budget, most likely in an endless loop.
    #[error("over the limit on {} ({maximum}) in the {stage} shader", limits::STEPS.name)]
    StepLimit {
        /// The stage of that invocation.
        stage: Stage,
        /// The budget.
        maximum: u64,
    },

    /// The commands since the last reset used up their budget of work.
    #[error("over the limit on {} ({maximum})", limits::WORK.name)]
    WorkLimit {
        /// The budget.
        maximum: u64,
    },

    /// The command is past one of the other limits.
    #[error("over {0}")]
    Limit(Limit),

    /// The command makes no sense, as with an unknown id or a rectangle outside its image.
    #[error("invalid device command: {0}")]
    InvalidCommand(String),

    /// A driver refused the command, or the validation layer objected to it. Lines after the first
    /// give details.
    #[error("{0}")]
    Driver(String),

    /// The driver crashed or lost its device. Lines after the first are the last that it printed.
    #[error("the driver crashed: {0}")]
    Crash(String),

    /// The driver used up its time for one test.
    #[error("time limit: the driver took more than {0:?}")]
    Timeout(Duration),
}

impl From<Exceeded> for Error {
    fn from(Exceeded(limit): Exceeded) -> Self {
        Self::Limit(limit)
    }
}

impl From<snout_spirv::Error> for Error {
    #[cold]
    fn from(error: snout_spirv::Error) -> Self {
        match error {
            snout_spirv::Error::Invalid { word, message } => Self::InvalidSpirv { word, message },
            snout_spirv::Error::Unsupported(lack) => Self::Unsupported(lack.into()),
            snout_spirv::Error::Limit(exceeded) => exceeded.into(),
        }
    }
}

impl Error {
    pub(crate) fn command(message: impl Into<String>) -> Self {
        Self::InvalidCommand(message.into())
    }
}
