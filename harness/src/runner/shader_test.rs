//! Runs a `.shader_test` file, or compiles one that is a shader-db capture.

use snout_compiler::{
    Api, CompileError, Language, Program, ProgramSource, Stage, UnitSource, compile,
};
use snout_device::Device;

use super::verdict::{Judged, Verdict};
use super::{Run, driver, program, random_inputs, separate, validate};
use crate::gl::script::command::{Command, Probe};
use crate::gl::script::{GlslVersion, Script};
use crate::gl::{self, Setup, offer};
use crate::record::Status;
use crate::script::{Outline, ScriptHasher, Shaders, Unit};
use crate::session::Modules;

const PASSTHROUGH: &str = "\
#if __VERSION__ >= 130
in vec4 piglit_vertex;
#else
attribute vec4 piglit_vertex;
#endif
void main() { gl_Position = piglit_vertex; }
";

/// shader-db gives later versions a core context.
const LAST_COMPATIBILITY_CAPTURE: u32 = 130;

pub(super) fn compile_only(run: &mut Run<'_>) -> Judged {
    let (_, source) = prepare(run)?;
    compile_and_record(run, &source, None)
}

pub(super) fn run(run: &mut Run<'_>, device: &mut dyn Device) -> Judged {
    let (outline, source) = prepare(run)?;
    run.record_slips(&outline.requirements.slips.records());
    if outline.is_capture() {
        let seed = run.options.random_inputs;
        return match seed.filter(|_| device.abilities().runs) {
            Some(seed) => random_inputs::run(run, &source, &outline.requirements, seed, device),
            None => compile_and_record(run, &source, Some(device)),
        };
    }
    let script = outline
        .script()
        .map_err(|error| run.source.malformed(error))?;
    run.record_slips(&script.commands.slips.records());
    run.outcome.has_probes = has_probes(&script);
    if !device.abilities().runs && !expects_link_error(&script) {
        compile_and_record(run, &source, Some(device))?;
        return Err(driver::not_run());
    }
    if let Some(feature) = &script.commands.unsupported {
        return Err(Verdict::unsupported(&feature.value));
    }
    let setup = Setup {
        api: source.api,
        requirements: &outline.requirements,
        script: &script,
        capture_outputs: run.options.capture_outputs,
    };
    let compiled = match outline.requirements.separate_stages {
        true => separate::compile(&source, &run.pipeline),
        false => compile(&source, &run.pipeline),
    };
    match compiled {
        Ok(program) => run_program(run, &source, &program, setup, device),
        Err(error @ CompileError::Link(_)) if expects_link_error(&script) => {
            run.record_expected(&error);
            run_script(run, setup, None, device)
        }
        Err(error) => Err(run.rejected(&source, &error)),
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

/// A device with a compiler of its own gets the program too.
fn compile_and_record(
    run: &mut Run<'_>,
    source: &ProgramSource<'_>,
    device: Option<&mut dyn Device>,
) -> Judged {
    let program = compile(source, &run.pipeline).map_err(|error| run.rejected(source, &error))?;
    let mut modules = run.record_compiled(source, &program)?;
    let Some(device) = device.filter(|device| device.abilities().compiles) else {
        return Ok(());
    };
    device.reset(&snout_device::Options::default());
    driver::compile(run, &mut modules, source.api, device)
}

pub(super) fn run_program<'a, 'r: 'a>(
    run: &mut Run<'r>,
    source: &ProgramSource<'_>,
    program: &'a Program,
    setup: Setup<'a>,
    device: &mut dyn Device,
) -> Judged {
    let mut modules = Modules::new(program).through(run.filters);
    run.record_program(&modules);
    let judged = run_script(run, setup, Some(&mut modules), device);
    modules.emit_unused(gl::initial_variant(source.api));
    // Invalid SPIR-V or a wrong trip count is the cause of whatever else went wrong.
    match run.record_modules(&mut modules) {
        Err(verdict) if verdict.status != Status::Skip || judged.is_ok() => return Err(verdict),
        _ => {}
    }
    if !device.abilities().counts {
        return judged.and(driver::add_statistics(
            run,
            &mut modules,
            source.api,
            device,
        ));
    }
    record_executed(run, &modules, device);
    let ran_to_the_end = (judged.as_ref().err())
        .is_none_or(|verdict| matches!(verdict.status, Status::Fail | Status::Warn));
    if run.options.validate && ran_to_the_end && validate::claims_trip_counts(program) {
        check_trip_counts(run, source, program, setup, device)?;
    }
    judged
}

fn run_script<'a>(
    run: &mut Run<'_>,
    setup: Setup<'a>,
    modules: Option<&mut Modules<'a>>,
    device: &mut dyn Device,
) -> Judged {
    device.reset(&snout_device::Options::default());
    let mut report = gl::run(setup, modules, device);
    report.captured.move_to(&mut run.outcome.record);
    run.record_slips(&report.slips);
    run.source.judge(&report)
}

fn record_executed(run: &mut Run<'_>, modules: &Modules<'_>, device: &mut dyn Device) {
    for shader in &mut run.outcome.record.shaders {
        let loaded = modules
            .of(shader.stage)
            .filter_map(|module| module.on_device);
        if let Some(executed) = loaded.map(|id| Some(device.counters(id)?.executed)).sum() {
            shader.stats.insert("executed", executed);
        }
    }
}

fn check_trip_counts(
    run: &Run<'_>,
    source: &ProgramSource<'_>,
    program: &Program,
    mut setup: Setup<'_>,
    device: &mut dyn Device,
) -> Judged {
    let unoptimized = compile(
        source,
        &run.pipeline.as_ref().clone().without_optimization(),
    )
    .map_err(|error| run.source.rejected(source, &error))?;
    let mut witness = Modules::new(&unoptimized);
    let mut options = snout_device::Options::default();
    options.count_loops = true;
    device.reset(&options);
    setup.capture_outputs = false;
    gl::run(setup, Some(&mut witness), device);
    validate::trip_counts(&run.source, program, &witness, device)
}

/// Gathers and hashes the program's source, and checks the requirements.
fn prepare<'a>(run: &mut Run<'a>) -> Judged<(Outline<'a>, ProgramSource<'a>)> {
    if let Some(sources) = run.source.sources {
        return program::prepare(run, sources);
    }
    let text = run.source.text;
    let mut script = ScriptHasher::default();
    let outline = Outline::parse(text).map_err(|error| {
        script.malformed(text);
        run.record_inputs(None, &script);
        run.source.malformed(error)
    })?;
    let requirements = &outline.requirements;
    let api = api_of(&outline);
    let program = outline.shaders().map(|it| (gather(&outline, &it, api), it));
    match program {
        Ok(_) => script.outline(&outline),
        Err(_) => script.malformed(text),
    }
    run.record_inputs(program.as_ref().ok().map(|it| &it.0), &script);

    if let Some(unmet) = offer::unmet(api, &requirements.conditions) {
        return Err(Verdict::without_place(Status::Skip, unmet.value));
    }
    let (source, shaders) = program.map_err(|error| run.source.malformed(error))?;
    if let Some(feature) = shaders.unsupported {
        return Err(Verdict::unsupported(feature.value));
    }
    let Some(first) = shaders.units.first() else {
        return Err(run
            .source
            .verdict(Status::Fail, 1, "the file has no shader"));
    };
    let is_spirv = requirements.runs_spirv();
    if is_spirv && !outline.has_spirv() {
        let message = "a run from SPIR-V needs a section such as `[fragment shader spirv]`";
        return Err(run.source.verdict(Status::Fail, first.line, message));
    }
    if requirements.glsl_version().is_none() && !first.is_assembly && !is_spirv {
        let message = "a shader needs a line such as `GLSL >= 1.30` in `[require]`";
        return Err(run.source.verdict(Status::Fail, first.line, message));
    }
    Ok((outline, source))
}

fn api_of(outline: &Outline<'_>) -> Api {
    let version = outline.requirements.glsl_version();
    match offer::api_for(&outline.requirements.conditions) {
        Api::Compatibility if outline.is_capture() && version.is_some_and(is_core_capture) => {
            Api::Core
        }
        api => api,
    }
}

fn gather<'a>(outline: &Outline<'a>, shaders: &Shaders<'a>, api: Api) -> ProgramSource<'a> {
    let requirements = &outline.requirements;
    let is_capture = outline.is_capture();
    let version = requirements.glsl_version();
    let is_spirv = requirements.runs_spirv();
    let units = &shaders.units;
    let is_lone = |unit: &Unit| unit.stage == units[0].stage && unit.stage != Stage::Compute;
    let mut source = ProgramSource::new(api)
        .separable(requirements.separable || (is_capture && units.iter().all(is_lone)));
    let units = units.iter();
    source.units = units
        .map(|it| unit_source(it, version, is_capture, is_spirv))
        .collect();
    source.attribute_bindings = [&gl::RECT_INPUTS, &requirements.attribute_locations[..]].concat();
    source.specializations.clone_from(&shaders.specializations);
    source.include_paths.clone_from(&shaders.include_paths);
    for (path, text) in &shaders.includes {
        source = source.include(path, text);
    }
    source
}

fn is_core_capture(version: GlslVersion) -> bool {
    version.number > LAST_COMPATIBILITY_CAPTURE
}

/// shader-db's own tool supplies no `#version`.
fn unit_source<'a>(
    unit: &Unit<'a>,
    version: Option<GlslVersion>,
    is_capture: bool,
    is_spirv: bool,
) -> UnitSource<'a> {
    let source = match unit.text {
        Some(text) => UnitSource::new(unit.stage, text).first_line(unit.line + 1),
        None => UnitSource::new(unit.stage, PASSTHROUGH).first_line(unit.line),
    };
    let source = source.language(if is_spirv {
        Language::SpirvAssembly
    } else if unit.is_assembly {
        Language::Arb
    } else if is_capture {
        Language::LenientGlsl
    } else {
        Language::Glsl
    });
    match version {
        _ if unit.is_assembly => source,
        Some(version) if unit.text.is_none() || (unit.needs_version && !is_capture) => {
            source.supplied_version(version.number as u16, version.es)
        }
        _ => source,
    }
}
