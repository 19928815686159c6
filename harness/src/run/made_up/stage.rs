//! Runs the cases of one stage, and records what they wrote and what they left untested.

use snout_compiler::Program;
use snout_device::cpu::CpuDevice;
use snout_device::{Device, Watching};

use super::casebook::{Casebook, Met};
use super::gaps;
use super::hazards::Sieve;
use super::oracle::Oracle;
use super::outputs::Outputs;
use super::player::{Player, stop};
use super::rig::Rig;
use super::search::Progress;
use super::subject::Subject;
use super::trial::Trial;
use crate::formats::{Judged, Observed};
use crate::record::{Recipe, Written};

/// The fraction of a float by which it may move, unless the user says. Each is some hundred times
/// the rounding of one operation, which is what a reassociation early in a shader comes to.
const TOLERANCE: f64 = 1e-4;
const TOLERANCE_OF_HALVES: f64 = 1e-2;

/// Gives a warning if the outputs guard too little.
pub(super) fn run(player: &mut Player<'_, '_>, mut book: Casebook<'_>) -> Judged<Option<String>> {
    let mut options = player.attempt.device_options();
    options.watching = Watching::Nothing;
    // The inputs are the same for every device, so they are always chosen on the cpu device.
    let mut spare = (!player.device.abilities().counts).then(CpuDevice::new);
    let cpu: &mut dyn Device = match &mut spare {
        Some(spare) => spare,
        None => player.device,
    };
    if book.is_due() {
        book.extend(cpu, &options).map_err(stop)?;
    }
    let trials = book.try_all(cpu, &options).map_err(stop)?;
    let recipe = recipe(player, &book, &trials);
    let (stage, tolerance) = (book.stage, recipe.tolerance);
    let record = &mut player.attempt.outcome.record;
    record.inputs.insert(stage.short_name(), recipe);

    let mut subjects = book.subjects.iter().zip(&trials);
    if player.attempt.options.watching == Watching::Notes {
        subjects.try_for_each(|(subject, trials)| watch(player, subject, trials))?;
        return Ok(None);
    }
    let mut outputs = Outputs::default();
    for (subject, trials) in subjects {
        let passes = player.attempt.outcome.passes.iter();
        let earlier: Vec<_> = passes.map(|it| it.1.clone()).collect();
        let pipeline = player.attempt.pipeline.as_ref().clone().after(&earlier);
        let program = player.program(subject, &pipeline)?;
        let recorded = record_cases(player, subject, &program, trials)?;
        outputs.add(subject, trials, &recorded);
        let oracle = Oracle {
            subject,
            trials,
            recorded: &recorded,
            tolerance,
        };
        if spare.is_none() {
            let judged = oracle.check_trips(player, &program);
            let judged = judged.and_then(|()| oracle.check(player, &pipeline));
            judged.inspect_err(|_| outputs.store(player.attempt, stage))?;
        }
    }
    outputs.store(player.attempt, stage);
    Ok(match book.cases.is_empty() {
        true => Some(format!(
            "no inputs were found on which the {stage} shader ends"
        )),
        false => outputs
            .weakness()
            .map(|why| format!("the {stage} shader's {why}")),
    })
}

fn recipe(player: &Player<'_, '_>, book: &Casebook<'_>, trials: &[Vec<Trial>]) -> Recipe {
    let mut met = Met::default();
    for (subject, trials) in book.subjects.iter().zip(trials) {
        let mut progress = Progress::default();
        trials.iter().for_each(|trial| _ = progress.add(trial));
        met.add(subject, &progress);
    }
    let (job, interface) = (&player.attempt.job, book.subjects[0].interface());
    let usual = if interface.has_halves {
        TOLERANCE_OF_HALVES
    } else {
        TOLERANCE
    };
    Recipe {
        reached: gaps::reached(&book.subjects, &met),
        code: book.code,
        tolerance: job.made_up.tolerance.unwrap_or(usual),
        variables: book.table.identities.clone(),
        unused: interface.unused.clone(),
        cases: book.cases.clone(),
        untested: gaps::gaps(job, &book.subjects, trials, &met),
    }
}

/// Runs the cases as the profile compiles the subject, and gives what each wrote.
fn record_cases(
    player: &mut Player<'_, '_>,
    subject: &Subject<'_>,
    program: &Program,
    trials: &[Trial],
) -> Judged<Vec<Vec<Written>>> {
    let runs = program.trace.iter().map(|run| (None, run.clone()));
    player.attempt.outcome.passes.extend(runs);
    let module = player.module(subject, program, true)?;
    let (attempt, shader) = (&mut *player.attempt, &program.shaders[0]);
    let mut rig =
        Rig::new(player.device, &attempt.device_options(), subject, &module).map_err(stop)?;
    let mut recorded = Vec::new();
    for trial in trials {
        recorded.push(rig.run(&trial.case).map_err(stop)?);
        // Only the first case counts, so that the figure stays when `bless` adds others.
        if recorded.len() == 1
            && subject.constants.is_empty()
            && let Some(counters) = rig.counters()
        {
            let mut shaders = attempt.outcome.record.shaders.iter_mut();
            let own = shaders.find(|it| it.stage == shader.stage());
            own.expect("it was recorded")
                .stats
                .insert("executed", counters.executed);
        }
    }
    if let Some(counters) = rig.counters() {
        if attempt.filters.is_empty() && subject.constants.is_empty() {
            attempt.measure_trips(shader, &module, &counters);
        }
        attempt
            .outcome
            .observed
            .push(Observed::of(shader, vec![counters.seen]));
    }
    Ok(recorded)
}

/// Runs the cases of a subject that is compiled with notes.
fn watch(player: &mut Player<'_, '_>, subject: &Subject<'_>, trials: &[Trial]) -> Judged {
    let pipeline = player.attempt.pipeline.clone();
    let program = player.program(subject, &pipeline)?;
    let module = player.module(subject, &program, false)?;
    let shader = &program.shaders[0];
    let mut seen = Vec::new();
    for trial in trials {
        let mut counters = player.watch(subject, &module, &trial.case)?;
        // The device has counted from 1 again, but each case is a draw or dispatch of the test.
        for line in &mut counters.seen.lines {
            line.command = trial.case.case.into();
        }
        seen.push(std::mem::take(&mut counters.seen));
        if subject.constants.is_empty() {
            player.attempt.measure_trips(shader, &module, &counters);
        }
    }
    let sieve = Sieve::new(subject, shader.legend());
    for (trial, own) in trials.iter().zip(seen.clone()) {
        sieve.sift(trial, &own, &mut seen);
    }
    let roomier = trials.iter().take(2).flat_map(|it| sieve.roomier(&it.case));
    for case in roomier {
        if sieve.has_doubts(&seen)
            && let Some((trial, own)) = player.try_out(subject, &module, case)
        {
            sieve.sift(&trial, &own, &mut seen);
        }
    }
    // The program is not meant for every value that its integer constants were given.
    let constants = subject.interface().constants.iter();
    if constants
        .filter(|it| !it.is_bool)
        .any(|it| subject.constants.get(&it.key).is_some())
    {
        seen.iter_mut().for_each(|it| it.findings.clear());
    }
    player
        .attempt
        .outcome
        .observed
        .push(Observed::of(shader, seen));
    Ok(())
}
