//! Runs a program by piglit's commands, through the GL layer.

use snout_compiler::{CompileError, Pipeline, Program, ProgramSource, compile};
use snout_device::Device;

use super::syntax::Outline;
use crate::formats::{Attempt, Judged, Stop, driver, validate};
use crate::gl::script::Script;
use crate::gl::script::command::{Command, Probe};
use crate::gl::{self, Setup};
use crate::session::Modules;

/// Runs the script of `outline` on a program. Without a script or a device, that is handed back.
pub(in crate::formats) fn run<'a>(
    attempt: &mut Attempt<'a>,
    outline: Outline<'a>,
    mut source: ProgramSource<'a>,
    device: Option<&mut dyn Device>,
) -> Judged<Option<ProgramSource<'a>>> {
    // shader-db's own tool links the stages of a capture together in any case.
    source.separate_stages = outline.requirements.separate_stages && !outline.is_capture();
    let Some(device) = device else {
        return Ok(Some(source));
    };
    attempt.record_slips(&outline.requirements.slips.records());
    if outline.is_capture() {
        return Ok(Some(source));
    }
    compile_and_run(attempt, &outline, &source, device).map(|()| None)
}

fn compile_and_run(
    attempt: &mut Attempt<'_>,
    outline: &Outline<'_>,
    source: &ProgramSource<'_>,
    device: &mut dyn Device,
) -> Judged {
    let script = outline
        .script()
        .map_err(|error| attempt.source.malformed(error))?;
    attempt.record_slips(&script.commands.slips.records());
    attempt.outcome.has_probes = has_probes(&script);
    if !device.abilities().runs && !expects_link_error(&script) {
        attempt.only_compile(source, Some(device))?;
        return Err(driver::not_run());
    }
    if let Some(feature) = &script.commands.unsupported {
        return Err(Stop::unsupported(&feature.value));
    }
    let setup = Setup {
        api: source.api,
        requirements: &outline.requirements,
        script: &script,
        capture_outputs: attempt.options.capture_outputs,
    };
    match compile(source, &attempt.pipeline) {
        Ok(program) => run_program(attempt, source, &program, setup, device),
        Err(error @ CompileError::Link(_)) if expects_link_error(&script) => {
            attempt.record_expected(&error);
            run_script(attempt, setup, None, device)
        }
        Err(error) => Err(attempt.rejected(source, &error)),
    }
}

fn has_probes(script: &Script<'_>) -> bool {
    script
        .commands
        .list
        .iter()
        .any(|command| match &command.value {
            Command::Probe(Probe::Color(_, color)) => !color.warn,
            command => matches!(command, Command::Probe(_)),
        })
}

fn expects_link_error(script: &Script<'_>) -> bool {
    let mut commands = script.commands.list.iter();
    commands.any(|command| command.value == Command::Link { success: false })
}

/// Runs a script on a compiled program, and records both.
pub(in crate::formats) fn run_program<'a, 'r: 'a>(
    attempt: &mut Attempt<'r>,
    source: &ProgramSource<'_>,
    program: &'a Program,
    setup: Setup<'a>,
    device: &mut dyn Device,
) -> Judged {
    let mut modules = Modules::new(program).through(attempt.filters);
    attempt.record_program(&modules);
    let judged = run_script(attempt, setup, Some(&mut modules), device);
    attempt.conclude(
        &mut [modules],
        source.api,
        device,
        judged,
        |attempt, device| check_trip_counts(attempt, source, program, setup, device),
    )
}

fn run_script<'a>(
    attempt: &mut Attempt<'_>,
    setup: Setup<'a>,
    modules: Option<&mut Modules<'a>>,
    device: &mut dyn Device,
) -> Judged {
    attempt.reset(device);
    attempt.judge_report(gl::run(setup, modules, device))
}

fn check_trip_counts(
    attempt: &Attempt<'_>,
    source: &ProgramSource<'_>,
    program: &Program,
    mut setup: Setup<'_>,
    device: &mut dyn Device,
) -> Judged {
    let pipeline = Pipeline::clone(&attempt.pipeline).without_optimization();
    let compiled = compile(source, &pipeline);
    let mut unoptimized = compiled.map_err(|error| attempt.source.rejected(source, &error))?;
    unoptimized.check_formulas(program);
    let mut witness = Modules::new(&unoptimized);
    attempt.reset_for_witness(device);
    setup.capture_outputs = false;
    gl::run(setup, Some(&mut witness), device);
    validate::trip_counts(&attempt.source, program, &witness, device)
}
