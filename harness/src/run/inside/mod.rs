//! Looks inside a test's shaders, by running it again with notes in them.
//!
//! The recorded run has no notes, so nothing here can move a statistic or an output. It only
//! screens shared memory and barriers, and a test that raises no suspicion runs once.

mod coverage;
mod hazards;
mod prints;
#[cfg(test)]
mod tests;

use snout_compiler::Stage;
use snout_compiler::watch::Watch;
use snout_device::{Invocation, Watching};

use super::devices::with_cpu;
use super::run_job;
use crate::corpus::Allowed;
use crate::formats::{Failure, Job, Outcome, RunOptions};
use crate::record::{Coverage, Hazard, Status};
use hazards::Found;

/// Notes and shadows make a shader several times as long, so its limits are 16 times as high.
const EXTRA_LIMIT_BITS: u32 = 4;

/// A test that has had its recorded run.
#[derive(Clone, Copy)]
pub(super) struct Inside<'a> {
    pub(super) job: &'a Job<'a>,
    pub(super) options: RunOptions,
}

impl Inside<'_> {
    /// Runs the test with notes. Hazards are those of the source, so it passes through no filter.
    fn watch(&self, watch: Watch, recorded: &Outcome) -> Outcome {
        let job = Job {
            pipeline: &self.job.pipeline.watching(watch),
            filters: &[],
            ..self.job.again(&recorded.record)
        };
        let has_timed_out = recorded.record.status == Status::Timeout;
        let options = RunOptions {
            omit_hashes: true,
            watching: Watching::Notes,
            printing: self.options.printing,
            measure_trips: watch == Watch::Coverage,
            budgets: self.options.budgets,
            extra_limit_bits: if has_timed_out { 0 } else { EXTRA_LIMIT_BITS },
            ..RunOptions::default()
        };
        with_cpu(|device| run_job(&job, options, device))
    }

    /// Adds the hazards to an outcome, and gives a note on what could not be searched.
    pub(super) fn find_hazards(&self, outcome: &mut Outcome, allowed: &Allowed) -> Option<String> {
        let has_ended = matches!(
            outcome.record.status,
            Status::Pass | Status::Warn | Status::Fail
        );
        let mut seen = outcome.observed.iter().flat_map(|it| &it.seen).peekable();
        if !has_ended || seen.peek().is_none() {
            return None;
        }
        let mut found = Vec::new();
        if let Some(suspicion) = seen.find_map(|it| it.suspicion) {
            let watched = self.watch_hazards(false, false, outcome);
            found = hazards::of(self.job, &watched);
            if let Some(why) = shortfall(outcome, &watched).filter(|_| found.is_empty()) {
                found.push(hazards::unconfirmed(self.job, suspicion, &why));
            }
        }
        if self.options.validate {
            let watched = self.watch_for_all_hazards(outcome);
            outcome.record.unsearched =
                shortfall(outcome, &watched).or_else(|| hazards::overflow(&watched));
            let mut further = hazards::of(self.job, &watched);
            further.retain(|new| !found.iter().any(|old| old.is_like(new)));
            further.iter_mut().for_each(|it| it.hazard.validate = true);
            found.extend(further);
        }
        record_hazards(outcome, found, allowed);
        let (name, why) = (self.job.name, outcome.record.unsearched.as_ref()?);
        Some(format!("{name}: not all hazards were looked for: {why}"))
    }

    fn watch_hazards(&self, all: bool, names_pixels: bool, recorded: &Outcome) -> Outcome {
        self.watch(Watch::Hazards { all, names_pixels }, recorded)
    }

    /// Most tests shade one fragment for a whole primitive. Only one with a finding runs them all,
    /// to name a pixel.
    fn watch_for_all_hazards(&self, recorded: &Outcome) -> Outcome {
        let watched = self.watch_hazards(true, false, recorded);
        let fragments = watched.observed.iter();
        let fragments = fragments.filter(|it| it.stage == Stage::Fragment);
        let mut seen = fragments.flat_map(|it| &it.seen);
        match seen.any(|it| !it.findings.is_empty()) {
            true => self.watch_hazards(true, true, recorded),
            false => watched,
        }
    }

    /// Adds to a record what its shaders print.
    pub(super) fn print(&self, outcome: &mut Outcome) {
        let mut shaders = outcome.observed.iter();
        if shaders.any(|it| it.prints) && outcome.record.status != Status::Skip {
            outcome.record.printed = prints::lines(&self.watch(Watch::Prints, outcome).observed);
        }
    }

    /// Counts the lines that a test runs, and adds to its record the trips that were not measured.
    /// It gives a note if the counts are incomplete.
    pub(super) fn count(
        &self,
        outcome: &mut Outcome,
        coverage: Option<&mut Coverage>,
    ) -> Option<String> {
        if outcome.observed.is_empty() {
            return None;
        }
        let watched = self.watch(Watch::Coverage, outcome);
        if let Some(coverage) = coverage {
            coverage::add(self.job, &watched.observed, coverage);
        }
        let shaders = outcome
            .record
            .shaders
            .iter_mut()
            .zip(&watched.record.shaders);
        for (own, counted) in shaders.flat_map(|(own, it)| own.loops.iter_mut().zip(&it.loops)) {
            if own.trips.is_none() {
                own.measured_trips = counted.measured_trips.or(own.measured_trips);
            }
        }
        let why = shortfall(outcome, &watched)?;
        Some(format!(
            "{}: its coverage is incomplete: {why}",
            self.job.name
        ))
    }
}

/// Why a watched run did not get as far as the recorded one, if it did not.
fn shortfall(recorded: &Outcome, watched: &Outcome) -> Option<String> {
    let record = &watched.record;
    let is_as_far = record.is_complete()
        || watched.has_ended_script
        || record.status == recorded.record.status && !recorded.has_ended_script;
    record.reason.clone().filter(|_| !is_as_far)
}

/// A test that would have passed now warns. One that fails gets what may well be the cause.
fn record_hazards(outcome: &mut Outcome, found: Vec<Found>, allowed: &Allowed) {
    let record = &mut outcome.record;
    for Found { hazard, shown, .. } in found {
        let reason = allowed.get(&hazard.name.kind).cloned();
        match (&reason, record.status, &record.reason) {
            (Some(_), ..) => {}
            (None, Status::Pass, _) => {
                record.status = Status::Warn;
                record.only_hazards = true;
                record.reason = Some(headline(&hazard));
            }
            // The details stand in for the reason, once there are any.
            (None, _, Some(reason)) if outcome.failures.is_empty() => {
                outcome.failures.push(Failure {
                    file: None,
                    line: None,
                    message: reason.clone(),
                    rendered: reason.clone(),
                });
            }
            _ => {}
        }
        outcome.failures.extend(reason.is_none().then_some(shown));
        record.hazards.push(Hazard {
            allowed: reason,
            ..hazard
        });
    }
}

fn headline(hazard: &Hazard) -> String {
    let place = match (&hazard.file, hazard.line) {
        (Some(file), Some(line)) => format!("{file}:{line}: "),
        (None, Some(line)) => format!("line {line}: "),
        (_, None) => String::new(),
    };
    format!("{place}{}: {}", hazard.name.kind, hazard.message)
}

/// What people call an invocation, from the numbers that its module gives.
fn name_of(stage: Stage, [x, y, z]: Invocation) -> String {
    match stage {
        Stage::Vertex if y == 0 => format!("vertex {x}"),
        Stage::Vertex => format!("vertex {x} of instance {y}"),
        Stage::TessControl => format!("invocation {y} of patch {x}"),
        Stage::TessEval => format!("a vertex of patch {x}"),
        Stage::Geometry => format!("invocation {y} of primitive {x}"),
        Stage::Fragment => format!("pixel {x},{y}"),
        Stage::Compute => format!("invocation {x},{y},{z}"),
    }
}
