//! Other people's compilers: commands that each SPIR-V module passes through before it runs.
//!
//! Nothing that a command does is trusted. It has a time limit and a size limit, and its output is
//! checked before the next command or a device sees it, so that the blame lands on the right one.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use snout_compiler::{CompileError, Spirv, Stage, Stats, count_spirv};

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
    /// The counts of what the first filter got and of these words, each read back into IR.
    counts: [Stats; 2],
}

impl Filtered {
    /// The stage's `own` statistics, each moved by as much as the filters changed its count.
    ///
    /// A module has more than its IR: the back end's guards, and the code of a variant. That part
    /// is in both counts, so it is not laid at the filters' door.
    pub(crate) fn statistics(&self, own: Stats) -> impl Iterator<Item = (&'static str, u64)> {
        let [before, after] = self.counts;
        let counts = before.iter().zip(after.iter());
        own.iter()
            .zip(counts)
            .map(|((name, own), ((_, before), (_, after)))| {
                (name, (own + after).saturating_sub(before))
            })
    }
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
    module: &Spirv,
) -> Result<Option<Filtered>, Error> {
    if filters.is_empty() {
        return Ok(None);
    }
    let mut latest = module.clone();
    let mut after = None;
    for filter in filters {
        after = filter.apply(stage, &mut latest)?.or(after);
    }
    let mut counts = [Stats::default(); 2];
    if let Some(after) = after {
        let before = count_spirv(stage, module).map_err(|error| Error {
            status: Status::Skip,
            message: format!("the {stage} shader cannot be counted for its filters: {error}"),
        })?;
        counts = [before, after];
    }
    let words = latest.words;
    Ok(Some(Filtered { words, counts }))
}

impl SpirvFilter {
    /// Replaces the module's words. Returns their count, if they differ from what they were.
    fn apply(&self, stage: Stage, module: &mut Spirv) -> Result<Option<Stats>, Error> {
        let error = |status, what: fmt::Arguments<'_>, said: &str| Error {
            status,
            message: with_complaint(format!("the filter `{self}` {what}"), said),
        };
        let ran = command::run(self, stage, bytemuck::cast_slice(&module.words))
            .map_err(|cause| error(Status::Fail, format_args!("cannot be run: {cause}"), ""))?;
        let (status, what) = match ran.end {
            End::Output(bytes) => match accept(&bytes, stage, module) {
                Ok(counted) => return Ok(counted),
                Err(Flaw::Invalid(flaw)) => (
                    Status::Fail,
                    format!("gave invalid output for the {stage} shader: {flaw}"),
                ),
                Err(Flaw::Unsupported(feature)) => (
                    Status::Skip,
                    format!("gave the {stage} shader what is not supported: {feature}"),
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

/// Why a command's output is not taken.
enum Flaw {
    Invalid(String),
    /// It is valid, but has something that cannot be counted.
    Unsupported(String),
}

/// Makes `bytes` the words of `module`, if they are a module with its entry point. Returns their
/// count, if they differ from the words that it had.
fn accept(bytes: &[u8], stage: Stage, module: &mut Spirv) -> Result<Option<Stats>, Flaw> {
    let invalid = |flaw: &dyn fmt::Display| Flaw::Invalid(flaw.to_string());
    let words: Vec<u32> = match bytes.as_chunks() {
        ([], []) => return Err(invalid(&"it is empty")),
        (words, []) => words.iter().copied().map(u32::from_ne_bytes).collect(),
        _ => {
            let flaw = format!("{} bytes are not whole SPIR-V words", bytes.len());
            return Err(Flaw::Invalid(flaw));
        }
    };
    if words == module.words {
        return Ok(None);
    }
    module.words = words;
    let counted = match count_spirv(stage, module) {
        Ok(stats) => Ok(Some(stats)),
        Err(CompileError::Unsupported(feature)) => Err(Flaw::Unsupported(feature.to_string())),
        Err(CompileError::Compile(errors)) if !errors.is_empty() => {
            return Err(invalid(&errors[0]));
        }
        Err(error) => return Err(invalid(&error)),
    };
    match spirv_val::complaint(&module.words).map_err(|error| invalid(&error))? {
        Some(complaint) => Err(Flaw::Invalid(format!("spirv-val says {complaint}"))),
        None => counted,
    }
}
