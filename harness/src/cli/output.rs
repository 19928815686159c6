//! The files that flags name for a report. None of them may replace one of the command's inputs.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use clap::builder::{PathBufValueParser, TypedValueParser};

use super::document::Format;
use crate::error::{Error, Result};
use crate::{files, paths};

/// Reads the value of a flag for results, JUnit or coverage.
///
/// A script, an included file or a list can have any name, so only an earlier report is replaced.
pub(super) fn report() -> impl TypedValueParser<Value = PathBuf> {
    replacing_only("another kind of file", |_, start| {
        let text = files::decode(start);
        ["{\"", "<", "TN:"].iter().any(|it| text.starts_with(it))
    })
}

/// Likewise for a module of SPIR-V.
pub(super) fn module() -> impl TypedValueParser<Value = PathBuf> {
    replacing_only("no SPIR-V", |_, start| {
        let magic = spirv::MAGIC_NUMBER;
        start.starts_with(&magic.to_le_bytes()) || start.starts_with(&magic.to_be_bytes())
    })
}

/// Likewise for a comparison or a history. Those may be plain text, so this goes by the name.
pub(super) fn document() -> impl TypedValueParser<Value = PathBuf> {
    replacing_only("not named like a report", |path, _| {
        let is_plain = path.extension().is_none_or(|it| it == "txt" || it == "log");
        is_plain || Format::by_suffix(path).is_some()
    })
}

/// Refuses a file that has contents, unless it `may_go`, given its path and its first bytes.
fn replacing_only(
    otherwise: &'static str,
    may_go: fn(&Path, &[u8]) -> bool,
) -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().try_map(move |path| {
        let mut start = Vec::new();
        if path.is_file() && !files::is_stream(&path) {
            // Writing it will report what is wrong.
            _ = File::open(&path).and_then(|file| file.take(16).read_to_end(&mut start));
        }
        match start.is_empty() || may_go(&path, &start) {
            true => Ok(path),
            false => Err(format!("it is {otherwise}, and would be replaced")),
        }
    })
}

/// Fails if two flags name one file, since only the last report would be left.
pub(super) fn check_distinct<'a>(outputs: impl Iterator<Item = &'a Path>) -> Result<()> {
    let mut seen = Vec::new();
    for output in outputs.filter(|it| !files::is_stream(it)) {
        let place = paths::normalized(&std::path::absolute(output).unwrap_or_default());
        if seen.contains(&place) {
            let message = "two reports name this file, and one would be replaced";
            return Err(Error::in_file(output, message));
        }
        seen.push(place);
    }
    Ok(())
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
