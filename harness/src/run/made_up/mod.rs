//! Runs a program that has no script on made-up inputs.

mod script;

use snout_compiler::{Pipeline, Program, ProgramSource, Shader, Stage, compile};
use snout_device::{Device, Watching};

use self::script::{RandomScript, WINDOW_SIZE};
use crate::formats::piglit::ScriptError;
use crate::formats::piglit::script::run_program;
use crate::formats::{Attempt, Judged, Stop};
use crate::gl::script::Requirements;
use crate::gl::{self, Setup};
use crate::judge::diff::{self, Tolerance};
use crate::record::{Record, Status};
use crate::session::Modules;

pub(super) fn run(
    attempt: &mut Attempt<'_>,
    source: &ProgramSource<'_>,
    requirements: &Requirements<'_>,
    seed: u64,
    device: &mut dyn Device,
) -> Judged {
    attempt.outcome.record.random_inputs = Some(seed);
    let program =
        compile(source, &attempt.pipeline).map_err(|error| attempt.rejected(source, &error))?;
    // With no inputs to run it on, its statistics and loops are guarded all the same.
    let mut skip = |stop| attempt.record_compiled(source, &program).and(Err(stop));
    let random = match make_up(seed, &program) {
        Ok(random) => random,
        Err(stop) => return skip(stop),
    };
    let script = match random.parse() {
        Ok(script) => script,
        Err(error) => return skip(unfit(error)),
    };
    if let Some(feature) = &script.commands.unsupported {
        return skip(Stop::unsupported(&feature.value));
    }
    let mut requirements = requirements.clone();
    requirements.window_size.value = WINDOW_SIZE;
    let setup = Setup {
        api: source.api,
        requirements: &requirements,
        script: &script,
        capture_outputs: attempt.options.capture_outputs,
    };
    run_program(attempt, source, &program, setup, device).map_err(without_line)?;
    if device.abilities().counts && attempt.options.watching != Watching::Notes {
        check_optimizer(attempt, source, setup, device)?;
    }
    let mut shaders = attempt.outcome.record.shaders.iter();
    let fragment = shaders.find(|shader| shader.stage == Stage::Fragment);
    if fragment.is_some_and(|shader| shader.stats.get("executed") == Some(&0)) {
        let message = "the random inputs shaded no fragment, so the outputs guard nothing";
        return Err(Stop::without_place(Status::Warn, message.to_owned()));
    }
    Ok(())
}

fn make_up(seed: u64, program: &Program) -> Judged<RandomScript> {
    let stages: Vec<Stage> = program.shaders.iter().map(Shader::stage).collect();
    if !stages.contains(&Stage::Vertex) && !stages.contains(&Stage::Compute) {
        let feature = "random inputs for a program with no vertex shader";
        return Err(Stop::unsupported(feature));
    }
    RandomScript::new(seed, &program.reflection, &stages).map_err(Stop::unsupported)
}

/// The interface has more of something than a script can set up.
fn unfit(error: ScriptError) -> Stop {
    Stop::unsupported(&format!(
        "random inputs for this program ({})",
        error.message
    ))
}

/// The lines of a made-up script are in no file.
fn without_line(stop: Stop) -> Stop {
    let first = stop
        .failures
        .first()
        .filter(|failure| failure.line.is_some());
    match first {
        Some(failure) => Stop::without_place(stop.status, failure.message.clone()),
        None => stop,
    }
}

/// With no probes, the judge is the unoptimised program. Exact code must match it to the bit,
/// also when it has been through the filters.
fn check_optimizer(
    attempt: &mut Attempt<'_>,
    source: &ProgramSource<'_>,
    mut setup: Setup<'_>,
    device: &mut dyn Device,
) -> Judged {
    setup.capture_outputs = true;
    let exact = Pipeline::clone(&attempt.pipeline)
        .option("exact-math")
        .expect("it is an option");
    let filters = attempt.filters;
    let mut record = |pipeline: &Pipeline, filters| -> Judged<Record> {
        let program: Program =
            compile(source, pipeline).map_err(|error| attempt.rejected(source, &error))?;
        device.reset(&snout_device::Options::default());
        let mut modules = Modules::new(&program).through(filters);
        let mut report = gl::run(setup, Some(&mut modules), device);
        let mut record = Record::default();
        report.captured.move_to(&mut record);
        attempt.source.judge(&report).map_err(without_line)?;
        Ok(record)
    };
    let optimized = record(&exact, filters)?;
    let unoptimized = record(&exact.without_optimization(), &[])?;
    match diff::output_differences(&unoptimized, &optimized, Tolerance::AnyNan).first() {
        Some(first) => {
            let message = format!(
                "the unoptimised and optimised outputs differ: {}",
                first.message
            );
            Err(Stop::without_place(Status::Fail, message))
        }
        None => Ok(()),
    }
}
