//! `--spirv-filter`: commands that each SPIR-V module passes through before it runs.

use std::fmt;

use snout_compiler::{CompileError, Spirv, Stage, Stats, count_spirv};

use super::command::{Call, Command, Error, Flaw, Input};
use super::spirv_val;
use crate::record::Status;

pub(crate) type SpirvFilter = Command;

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

/// Passes a module through each filter in turn. Without any, the result is `None`. A module that
/// has no statistics of its own is not `counted`.
pub(crate) fn apply(
    filters: &[SpirvFilter],
    stage: Stage,
    module: &Spirv,
    counted: bool,
) -> Result<Option<Filtered>, Error> {
    if filters.is_empty() {
        return Ok(None);
    }
    let mut latest = module.clone();
    let mut after = None;
    for filter in filters {
        let input = latest.words.clone();
        let call = Call {
            role: "filter",
            stage,
            input: Input::Module(&input),
            texts: &[],
            lists: &[],
        };
        let count = filter.run(&call, |words| match accept(words, stage, &mut latest) {
            Ok(_) | Err(Flaw::Unsupported(_)) if !counted => Ok(None),
            outcome => outcome,
        })?;
        after = count.or(after);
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

/// Makes `words` those of `module`, if they are a module with its entry point. Returns their
/// count, if they differ from the words that it had.
fn accept(words: Vec<u32>, stage: Stage, module: &mut Spirv) -> Result<Option<Stats>, Flaw> {
    let invalid = |flaw: &dyn fmt::Display| Flaw::Invalid(flaw.to_string());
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
