//! The files that flags name for a report. None of them may replace one of the command's inputs.

use std::path::{Path, PathBuf};

use clap::builder::{PathBufValueParser, TypedValueParser};

use crate::error::{Error, Result};
use crate::formats;

/// Reads such a flag's value, and refuses the file of a test.
pub(super) fn file() -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().try_map(|path| match formats::of(&path) {
        Some(_) if path.is_file() => Err("it belongs to a test, and would be replaced"),
        _ => Ok(path),
    })
}

pub(super) fn check_apart<P: AsRef<Path>>(
    output: Option<&Path>,
    inputs: impl IntoIterator<Item = P>,
) -> Result<()> {
    let place = |path: &Path| path.canonicalize().ok().filter(|it| it.is_file());
    let Some((output, taken)) = output.and_then(|path| Some((path, place(path)?))) else {
        return Ok(());
    };
    let mut places = inputs.into_iter().filter_map(|it| place(it.as_ref()));
    match places.any(|input| input == taken) {
        true => Err(Error::in_file(
            output,
            "this is an input too, and would be replaced",
        )),
        false => Ok(()),
    }
}
