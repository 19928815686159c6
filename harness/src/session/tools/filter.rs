//! Other people's compilers: commands that each SPIR-V module passes through before it runs.
//!
//! Nothing that a command does is trusted. It has a time limit and a size limit, and its output is
//! checked before the next command or a device sees it, so that the blame lands on the right one.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use snout_compiler::Stage;
use snout_device::ShaderDesc;
use snout_device::inspect::{self, Statistics};

use super::command::{self, End};
use super::spirv_val;
use crate::limits::FILTER_BYTES;
use crate::record::Status;

/// The exit status by which a command says that the module is not for it, as in Automake.
const SKIP_STATUS: i32 = 77;

/// The most of a command's complaint that goes into a test's one-line reason.
const REASON_CHARACTERS: usize = 400;

/// The time that a command gets for one module, unless `--timeout` gives another.
pub(crate) const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);

/// One command, split into words as a shell would, but never given to one.
#[derive(Clone, Debug)]
pub(crate) struct SpirvFilter {
    text: String,
    pub(super) words: Vec<String>,
    pub(crate) timeout: Duration,
}

impl FromStr for SpirvFilter {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<SpirvFilter, Self::Err> {
        match shlex::split(text) {
            None => Err("the command has an unclosed quote, or ends in a backslash"),
            Some(words) if words.is_empty() => Err("the command is empty"),
            Some(words) => Ok(SpirvFilter {
                text: text.to_owned(),
                words,
                timeout: DEFAULT_TIMEOUT,
            }),
        }
    }
}

impl fmt::Display for SpirvFilter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

/// What the last filter made of a module.
#[derive(Debug)]
pub(crate) struct Filtered {
    pub(crate) words: Vec<u32>,
    pub(crate) statistics: Statistics,
}

/// Why a module did not come through. Lines of the message after the first give details.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{message}")]
pub(crate) struct Error {
    pub(crate) status: Status,
    message: String,
}

/// Passes a module through each filter in turn. Without any, the result is `None`.
pub(crate) fn apply(
    filters: &[SpirvFilter],
    stage: Stage,
    module: &ShaderDesc<'_>,
) -> Result<Option<Filtered>, Error> {
    let mut filtered: Option<Filtered> = None;
    for filter in filters {
        let mut input = *module;
        input.words = filtered
            .as_ref()
            .map_or(module.words, |so_far| &so_far.words);
        filtered = Some(filter.apply(stage, &input)?);
    }
    Ok(filtered)
}

impl SpirvFilter {
    fn apply(&self, stage: Stage, input: &ShaderDesc<'_>) -> Result<Filtered, Error> {
        let error = |status, what: fmt::Arguments<'_>, said: &str| Error {
            status,
            message: with_complaint(format!("the filter `{self}` {what}"), said),
        };
        let ran = command::run(self, stage, bytemuck::cast_slice(input.words))
            .map_err(|cause| error(Status::Fail, format_args!("cannot be run: {cause}"), ""))?;
        let (status, what) = match ran.end {
            End::Output(bytes) => match check(&bytes, input) {
                Ok(filtered) => return Ok(filtered),
                Err(flaw) => (
                    Status::Fail,
                    format!("gave invalid output for the {stage} shader: {flaw}"),
                ),
            },
            End::Failure(exit) if exit.code() == Some(SKIP_STATUS) => {
                (Status::Skip, format!("skipped the {stage} shader"))
            }
            End::Failure(exit) => (
                Status::Fail,
                format!("failed on the {stage} shader ({exit})"),
            ),
            End::TooLarge => (Status::Fail, format!("is over {FILTER_BYTES}")),
            End::TooSlow => (
                Status::Timeout,
                format!(
                    "timed out on the {stage} shader, at the time limit of {:?}",
                    self.timeout
                ),
            ),
        };
        Err(error(status, format_args!("{what}"), &ran.complaint))
    }
}

/// The start of what a command said joins the first line. If there is more, all of it follows.
fn with_complaint(message: String, said: &str) -> String {
    let words: Vec<&str> = said.split_whitespace().collect();
    let start: String = words.join(" ").chars().take(REASON_CHARACTERS).collect();
    match said.trim() {
        "" => message,
        all if all == start => format!("{message}: {start}"),
        all => format!("{message}: {start}\n{all}"),
    }
}

/// Checks that `bytes` are a module with the entry point of `input`.
fn check(bytes: &[u8], input: &ShaderDesc<'_>) -> Result<Filtered, String> {
    let words: Vec<u32> = match bytes.as_chunks() {
        ([], []) => return Err("it is empty".to_owned()),
        (words, []) => words.iter().copied().map(u32::from_ne_bytes).collect(),
        _ => return Err(format!("{} bytes are not whole SPIR-V words", bytes.len())),
    };
    let mut output = *input;
    output.words = &words;
    let statistics = inspect::statistics(&output).map_err(|error| error.to_string())?;
    if words != input.words
        && let Some(complaint) = spirv_val::complaint(&words).map_err(|error| error.to_string())?
    {
        return Err(format!("spirv-val says {complaint}"));
    }
    Ok(Filtered { words, statistics })
}
