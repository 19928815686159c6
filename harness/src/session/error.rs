//! What ends a script early, and how a message points to the script.

use super::tools::command;

/// The most characters of the user's text that a message repeats.
const MAX_QUOTED_CHARS: usize = 40;

/// Why a script cannot go on.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub(crate) enum Error {
    /// The script asks for something that makes no sense, or one of its claims is false.
    #[error("{0}")]
    Script(String),
    /// The script needs the named feature.
    #[error("not supported: {0}")]
    Unsupported(&'static str),
    #[error(transparent)]
    Device(#[from] snout_device::Error),
    #[error(transparent)]
    Command(#[from] command::Error),
}

impl From<snout_spirv::Exceeded> for Error {
    fn from(exceeded: snout_spirv::Exceeded) -> Self {
        Error::Device(exceeded.into())
    }
}

impl Error {
    pub(crate) fn script(message: impl Into<String>) -> Self {
        Error::Script(message.into())
    }

    /// Whether the device no longer answers.
    pub(super) fn has_lost_device(&self) -> bool {
        use snout_device::Error::{Crash, Timeout};
        matches!(self, Error::Device(Crash(_) | Timeout(_)))
    }
}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// Something with the line of the file that it came from, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Located<T> {
    pub(crate) line: u32,
    pub(crate) value: T,
}

impl<T> Located<T> {
    pub(crate) fn new(line: u32, value: T) -> Self {
        Located { line, value }
    }
}

/// The user's text in backquotes, cut short if it is long, and with what cannot be seen named.
pub(crate) fn quoted(text: &str) -> String {
    let text = text.replace('\u{a0}', "<no-break space>");
    match text.char_indices().nth(MAX_QUOTED_CHARS) {
        Some((end, _)) => format!("`{}…`", &text[..end]),
        None => format!("`{text}`"),
    }
}
