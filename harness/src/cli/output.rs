//! The files that flags name for a report. None of them may replace one of the command's inputs.

use std::path::{Path, PathBuf};

use clap::builder::{PathBufValueParser, TypedValueParser};

use crate::error::{Error, Result};
use crate::formats;
use crate::formats::program::ShaderFile;

/// Reads such a flag's value, and refuses the file of a test or a shader.
pub(super) fn file() -> impl TypedValueParser<Value = PathBuf> {
    let is_input = |path: &Path| formats::of(path).is_some() || ShaderFile::read(path).is_some();
    PathBufValueParser::new().try_map(move |path| match path.is_file() && is_input(&path) {
        true => Err("it belongs to a test, and would be replaced"),
        false => Ok(path),
    })
}

/// Fails if the output is the same file as one of the inputs.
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
