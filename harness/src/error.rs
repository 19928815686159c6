//! The harness's one error type.

use std::fmt;
use std::path::{Path, PathBuf};

/// Something that snout was given cannot be used: a flag, a path or the contents of a file.
///
/// It prints as `path:line: message`, with as much of the place as is known.
#[derive(Clone, Debug)]
pub struct Error {
    path: Option<PathBuf>,
    line: Option<usize>,
    message: String,
}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    pub(crate) fn new(message: impl fmt::Display) -> Error {
        Error {
            path: None,
            line: None,
            message: message.to_string(),
        }
    }

    pub(crate) fn in_file(path: impl AsRef<Path>, message: impl fmt::Display) -> Error {
        Error {
            path: Some(path.as_ref().to_owned()),
            ..Error::new(message)
        }
    }

    pub(crate) fn at(path: impl AsRef<Path>, line: usize, message: impl fmt::Display) -> Error {
        Error {
            line: Some(line),
            ..Error::in_file(path, message)
        }
    }

    /// Whether its cause is a name that no file can have, which is one test's trouble alone.
    pub(crate) fn is_impossible_name(&self) -> bool {
        self.path
            .as_deref()
            .is_some_and(crate::paths::is_impossible)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.path, self.line) {
            (Some(path), Some(line)) => write!(f, "{}:{line}: ", path.display())?,
            (Some(path), None) => write!(f, "{}: ", path.display())?,
            (None, _) => {}
        }
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

/// Names the file that an operation failed on.
pub(crate) trait InFile<T> {
    fn in_file(self, path: impl AsRef<Path>) -> Result<T>;
}

impl<T, E: fmt::Display> InFile<T> for Result<T, E> {
    fn in_file(self, path: impl AsRef<Path>) -> Result<T> {
        self.map_err(|error| Error::in_file(path, error))
    }
}
