//! With no probes, the judge of a compiled stage is the same stage without optimisation.

use rustc_hash::FxHashSet;
use snout_compiler::watch::Watch;
use snout_compiler::{Pipeline, Program, Spirv};
use snout_device::{Counters, Fault, Watching};

use super::nudge::{Nudge, NudgedProducts};
use super::player::{Player, stop};
use super::subject::Subject;
use super::trial::{Trial, sample_of};
use crate::formats::{Judged, Stop, validate};
use crate::judge::diff::{change, distance, paired};
use crate::record::{Case, Scalar, Status, Written, output_name, usual_size};

/// A scalar that two runs do not have alike.
struct Mismatch {
    variable: usize,
    place: u32,
    /// The sample whose output it is. Any may have written to a buffer or an image.
    sample: Option<usize>,
    values: [Option<Scalar>; 2],
}

/// What is judged or passed over as a whole.
#[derive(PartialEq, Eq, Hash)]
enum Unit {
    Sample(usize),
    Scalar { variable: usize, place: u32 },
}

impl Mismatch {
    fn unit(&self) -> Unit {
        let Mismatch {
            variable, place, ..
        } = *self;
        self.sample
            .map_or(Unit::Scalar { variable, place }, Unit::Sample)
    }

    fn is_plausible(&self, trial: &Trial) -> bool {
        match self.sample {
            Some(sample) => trial.samples[sample].is_plausible,
            None => trial.samples.iter().all(|it| it.is_plausible),
        }
    }
}

pub(super) struct Oracle<'a> {
    pub(super) subject: &'a Subject<'a>,
    pub(super) trials: &'a [Trial],
    /// What the profile's own pipeline wrote in each of those cases.
    pub(super) recorded: &'a [Vec<Written>],
    pub(super) tolerance: f64,
}

impl Oracle<'_> {
    /// Exact code must match to the bit, also when it has been through the filters. Under
    /// `--validate`, the code that was recorded must match within the tolerance.
    pub(super) fn check(&self, player: &mut Player<'_, '_>, pipeline: &Pipeline) -> Judged {
        let exact = pipeline.clone().option("exact-math").expect("an option");
        let plain = exact.clone().without_optimization();
        let optimized = player.compile(self.subject, &exact, true)?;
        let optimized = player.play(self.subject, &optimized, self.trials)?;
        let module = player.compile(self.subject, &plain, false)?;
        let reference = player.play(self.subject, &module, self.trials)?;
        for (index, trial) in self.trials.iter().enumerate() {
            let (case, reference) = (&trial.case, &reference[index]);
            let unequal = self.mismatches(reference, &optimized[index], 0.0);
            if let Some(first) = self.first_defined(player, &plain, case, unequal)? {
                return Err(self.failure(case, "differ", first));
            }
            if player.validates() {
                let mut far = self.mismatches(reference, &self.recorded[index], self.tolerance);
                far.retain(|it| it.is_plausible(trial));
                let far = self.steady(player, &module, case, reference, far)?;
                let far = self.steady_in_products(player, &plain, case, reference, far)?;
                if let Some(first) = self.first_defined(player, &plain, case, far)? {
                    return Err(self.failure(case, "differ by more than the tolerance", first));
                }
            }
        }
        Ok(())
    }

    /// Under `--validate`, holds what `claimant` says of its loops against the trips that they take
    /// unoptimised.
    pub(super) fn check_trips(&self, player: &mut Player<'_, '_>, claimant: &Program) -> Judged {
        if !player.validates() || !validate::claims_trip_counts(claimant) {
            return Ok(());
        }
        let plain = Pipeline::clone(&player.attempt.pipeline).without_optimization();
        let mut witness = player.program(self.subject, &plain)?;
        witness.check_formulas(claimant);
        let module = player.module(self.subject, &witness, false)?;
        self.trials.iter().try_for_each(|trial| {
            let counters = player.watch(self.subject, &module, &trial.case)?;
            validate::counts(
                &player.attempt.source,
                claimant.shaders[0].loops(),
                &module,
                &counters,
            )
        })
    }

    fn mismatches(
        &self,
        expected: &[Written],
        actual: &[Written],
        tolerance: f64,
    ) -> Vec<Mismatch> {
        let mut found = Vec::new();
        let variables = expected.iter().zip(actual).enumerate();
        for (variable, (old, new)) in variables.filter(|(_, (old, new))| old != new) {
            let usual = usual_size(old);
            let is_near = |values: [Option<Scalar>; 2]| match values {
                [Some(old), Some(new)] => distance(old, new, usual) <= tolerance,
                _ => false,
            };
            let far = paired(old, new).into_iter().filter(|it| !is_near(it.1));
            found.extend(far.map(|(place, values)| Mismatch {
                variable,
                place,
                sample: sample_of(self.subject, variable, place),
                values,
            }));
        }
        found
    }

    /// The mismatches in outputs that no nudge moves. What the least change of the inputs moves, any
    /// rounding may. `reference` is what `module` writes without one.
    fn steady(
        &self,
        player: &mut Player<'_, '_>,
        module: &Spirv,
        case: &Case,
        reference: &[Written],
        mut mismatches: Vec<Mismatch>,
    ) -> Judged<Vec<Mismatch>> {
        if mismatches.is_empty() {
            return Ok(mismatches);
        }
        let mut rig = player.rig(self.subject, module, Watching::Nothing)?;
        for nudge in Nudge::all(self.subject.interface().has_halves) {
            let nudged = rig.run_nudged(case, Some(nudge)).map_err(stop)?;
            self.excuse_moved(reference, &nudged, &mut mismatches);
            if mismatches.is_empty() {
                break;
            }
        }
        Ok(mismatches)
    }

    /// Likewise for nudges of the products in the stage that `plain` compiles.
    fn steady_in_products(
        &self,
        player: &mut Player<'_, '_>,
        plain: &Pipeline,
        case: &Case,
        reference: &[Written],
        mut mismatches: Vec<Mismatch>,
    ) -> Judged<Vec<Mismatch>> {
        for nudge in NudgedProducts::all() {
            if mismatches.is_empty() {
                break;
            }
            let pipeline = plain.clone().insert_late(nudge).expect("a new name");
            let module = player.compile(self.subject, &pipeline, false)?;
            let mut rig = player.rig(self.subject, &module, Watching::Nothing)?;
            // A loop that counts on an exact product may no longer end. That excuses nothing.
            let Ok(nudged) = rig.run(case) else { break };
            self.excuse_moved(reference, &nudged, &mut mismatches);
        }
        Ok(mismatches)
    }

    fn excuse_moved(&self, reference: &[Written], nudged: &[Written], all: &mut Vec<Mismatch>) {
        let moved = self.mismatches(reference, nudged, self.tolerance / 4.0);
        let moved: FxHashSet<Unit> = moved.iter().map(Mismatch::unit).collect();
        all.retain(|it| !moved.contains(&it.unit()));
    }

    /// The first mismatch in an output that has one right value. None has if made-up strides make
    /// invocations race. Nor have those of a sample that takes a derivative in a part of its quad,
    /// since the optimiser may take such a lookup for an equal one before it.
    fn first_defined(
        &self,
        player: &mut Player<'_, '_>,
        pipeline: &Pipeline,
        case: &Case,
        mismatches: Vec<Mismatch>,
    ) -> Judged<Option<Mismatch>> {
        if mismatches.is_empty() {
            return Ok(None);
        }
        let watch = Watch::Hazards {
            all: true,
            names_pixels: false,
        };
        let module = player.compile(self.subject, &pipeline.watching(watch), false)?;
        let whole = player.watch(self.subject, &module, case)?;
        if has_fault(&whole, Fault::Race) {
            return Ok(None);
        }
        if !has_fault(&whole, Fault::PartialQuad) {
            return Ok(mismatches.into_iter().next());
        }
        // A device names only the first invocation with a fault, so each is drawn by itself.
        let mut drawn = FxHashSet::default();
        for mismatch in mismatches {
            if let Some(sample) = mismatch.sample.filter(|&it| drawn.insert(it)) {
                let mut rig = player.rig(self.subject, &module, Watching::Notes)?;
                rig.draw_sample(case, sample).map_err(stop)?;
                if !has_fault(&rig.counters().unwrap_or_default(), Fault::PartialQuad) {
                    return Ok(Some(mismatch));
                }
            }
        }
        Ok(None)
    }

    fn failure(&self, case: &Case, how: &str, mismatch: Mismatch) -> Stop {
        let stage = self.subject.alone.stage().short_name();
        let variable = &self.subject.interface().variables[mismatch.variable];
        let name = output_name(stage, &variable.name);
        let change = change(case.case, mismatch.place, mismatch.values);
        let message = format!("the unoptimised and optimised outputs {how}: {name}: {change}");
        Stop::without_place(Status::Fail, message)
    }
}

fn has_fault(counters: &Counters, fault: Fault) -> bool {
    counters.seen.findings.iter().any(|it| it.fault == fault)
}
