//! The checks of `--validate` that need more than the compiler.

use snout_compiler::{LoopReport, Program, Stage};
use snout_device::{Device, LoopCounts};

use super::snippet::Source;
use crate::formats::{Judged, Stop};
use crate::record::Status;
use crate::session::Modules;
use crate::session::tools::spirv_val;

/// Gives a module to `spirv-val`, if that is installed.
pub(super) fn spirv(stage: Stage, words: &[u32]) -> Judged {
    let message = match spirv_val::complaint(words) {
        Ok(None) => return Ok(()),
        Ok(Some(complaint)) => format!("spirv-val rejects the {stage} shader: {complaint}"),
        Err(error) => format!("cannot run spirv-val: {error}"),
    };
    Err(Stop::without_place(Status::Fail, message))
}

/// Whether the compiler claims anything about any loop.
pub(super) fn claims_trip_counts(program: &Program) -> bool {
    let mut loops = program.shaders.iter().flat_map(|shader| shader.loops());
    loops.any(|claim| claim.trips.is_some() || claim.max_trips.is_some())
}

/// Checks the claims of `program` against the back edges that the device counted in `witness`:
/// the same source without optimisation, so that all of its loops are still there.
pub(super) fn trip_counts(
    source: &Source<'_>,
    program: &Program,
    witness: &Modules<'_>,
    device: &mut dyn Device,
) -> Judged {
    for shader in &program.shaders {
        for module in witness.of(shader.stage()) {
            let counters = module.on_device.and_then(|id| device.counters(id));
            let counted = counters.map(|counters| counters.loops).unwrap_or_default();
            for &(header, index) in &module.spirv.loops {
                let claim = &shader.loops()[index];
                if let Ok(found) = counted.binary_search_by_key(&header, |counts| counts.header)
                    && let Some(message) = contradiction(claim, &counted[found])
                {
                    return Err(match &claim.file {
                        Some(file) => Stop::without_place(
                            Status::Fail,
                            format!("{file}:{}: {message}", claim.line),
                        ),
                        None => source.stop(Status::Fail, claim.line, &message),
                    });
                }
            }
        }
    }
    Ok(())
}

fn contradiction(claim: &LoopReport, counts: &LoopCounts) -> Option<String> {
    let ranges = counts.left.iter().chain(&counts.discarded);
    ranges
        .flat_map(|range| [range.min, range.max])
        .find_map(|ran| {
            let claimed = match (claim.trips, claim.max_trips) {
                (Some(trips), _) if ran != trips => trips.to_string(),
                (_, Some(most)) if ran > most => format!("at most {most}"),
                _ => return None,
            };
            Some(format!(
                "wrong trip count: the compiler claims {claimed}, but the loop ran {ran}"
            ))
        })
}
