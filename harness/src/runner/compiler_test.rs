//! Runs a compiler test: one shader that must, or must not, compile.

use snout_compiler::{Api, CompileError, ProgramSource, Stage, UnitSource, check, compile};

use super::Run;
use super::verdict::{Judged, Verdict};
use crate::gl::offer;
use crate::gl::script::Condition;
use crate::record::Status;
use crate::script::{Config, ScriptHasher};

/// From this version on, a test gets a core context unless it says `compatibility`.
const FIRST_CORE_VERSION: u32 = 140;

const VERTEX_PARTNER: &str = "void main() { gl_Position = vec4(0.0); }";
const FRAGMENT_PARTNER: &str = "void main() {}";
const EVALUATION_PARTNER: &str = "\
#extension GL_ARB_tessellation_shader : enable
layout(quads) in;
void main() {}
";

pub(super) fn run(run: &mut Run<'_>, stage: Stage) -> Judged {
    let (config, source) = prepare(run, stage)?;
    let error = match compile(&source, &run.pipeline) {
        Ok(program) => run.record_compiled(&source, &program).map(|_| None)?,
        Err(CompileError::Link(_)) if !config.check_link => None,
        // What we cannot run yet, we can still tell to be valid.
        Err(CompileError::Unsupported(_)) if !config.check_link => check(&source).err(),
        Err(error) => Some(error),
    };
    match (error, config.expect_pass.value) {
        (None, true) => Ok(()),
        (None, false) => {
            let message = "expected an error, but the compiler accepts the shader";
            Err(run
                .source
                .verdict(Status::Fail, config.expect_pass.line, message))
        }
        (Some(error @ (CompileError::Compile(_) | CompileError::Link(_))), false) => {
            run.record_expected(&error);
            Ok(())
        }
        (Some(error), _) => Err(run.source.rejected(&source, &error)),
    }
}

/// A shader without a `[config]` block is compiled on its own, in a compatibility context.
pub(super) fn compile_only(run: &mut Run<'_>, stage: Stage) -> Judged {
    let source = match Config::is_in(run.source.text) {
        true => prepare(run, stage)?.1,
        false => {
            let source = alone(Api::Compatibility, stage, run.source.text);
            run.record_inputs(Some(&source), &ScriptHasher::default());
            source
        }
    };
    let program = compile(&source, &run.pipeline);
    run.record_compiled(
        &source,
        &program.map_err(|error| run.source.rejected(&source, &error))?,
    )
    .map(drop)
}

fn alone(api: Api, stage: Stage, text: &str) -> ProgramSource<'_> {
    ProgramSource::new(api)
        .unit(UnitSource::new(stage, text))
        .separable(true)
}

/// Gathers and hashes the program's source, and checks the requirements.
fn prepare<'a>(run: &mut Run<'a>, stage: Stage) -> Judged<(Config<'a>, ProgramSource<'a>)> {
    let text = run.source.text;
    let config = Config::parse(text);
    let source = match &config {
        Ok(config) => gather(config, stage, text),
        Err(_) => alone(Api::Compatibility, stage, text),
    };
    let mut script = ScriptHasher::default();
    Config::lines(text).for_each(|line| script.line(line));
    run.record_inputs(Some(&source), &script);

    let config = config.map_err(|error| run.source.malformed(error))?;
    match offer::unmet(source.api, &config.conditions) {
        Some(unmet) => Err(Verdict::without_place(Status::Skip, unmet.value)),
        None => Ok((config, source)),
    }
}

fn gather<'a>(config: &Config<'a>, stage: Stage, text: &'a str) -> ProgramSource<'a> {
    let api = match config.version {
        version if version.es => Api::Es,
        version if version.number >= FIRST_CORE_VERSION && !config.compatibility => Api::Core,
        _ => Api::Compatibility,
    };
    let mut source = alone(api, stage, text);
    for condition in &config.conditions {
        if let Condition::Extension {
            name,
            present: false,
        } = condition.value
        {
            source.absent_extensions.push(name);
        }
    }
    if config.dummy_include {
        source = source.include("/dummy/path_to/shader_include", "");
    }
    source.include_paths.extend(config.include_path);
    if config.check_link {
        source.separable = false;
        let (number, es) = (config.version.number as u16, config.version.es);
        source.units.extend(
            partners(api, stage)
                .iter()
                .map(|&(stage, text)| UnitSource::new(stage, text).supplied_version(number, es)),
        );
    }
    source
}

/// The trivial shaders that a stage cannot link without.
fn partners(api: Api, stage: Stage) -> &'static [(Stage, &'static str)] {
    const VERTEX: (Stage, &str) = (Stage::Vertex, VERTEX_PARTNER);
    const FRAGMENT: (Stage, &str) = (Stage::Fragment, FRAGMENT_PARTNER);
    match (api, stage) {
        (_, Stage::Compute) => &[],
        (Api::Es, Stage::Vertex) => &[FRAGMENT],
        (Api::Es, Stage::Fragment) => &[VERTEX],
        (Api::Es, _) => &[VERTEX, FRAGMENT],
        (_, Stage::Geometry | Stage::TessEval) => &[VERTEX],
        (_, Stage::TessControl) => &[VERTEX, (Stage::TessEval, EVALUATION_PARTNER)],
        _ => &[],
    }
}
