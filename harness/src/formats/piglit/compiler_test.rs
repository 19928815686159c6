//! A compiler test: one shader that must, or must not, compile.

use std::path::{Path, PathBuf};

use snout_compiler::{Api, CompileError, ProgramSource, Stage, UnitSource, check, compile};
use snout_device::Device;

use super::syntax::Config;
use crate::error::Result;
use crate::files;
use crate::formats::{Attempt, Case, Contents, Format, Found, Judged, Loader, Runnable, Stop};
use crate::gl::offer;
use crate::record::Status;

/// The suffixes of compiler tests.
const STAGE_SUFFIXES: [(&str, Stage); 6] = [
    ("vert", Stage::Vertex),
    ("tesc", Stage::TessControl),
    ("tese", Stage::TessEval),
    ("geom", Stage::Geometry),
    ("frag", Stage::Fragment),
    ("comp", Stage::Compute),
];

/// From this version on, a test gets a core context unless it says `compatibility`.
const FIRST_CORE_VERSION: u32 = 140;

const VERTEX_PARTNER: &str = "void main() { gl_Position = vec4(0.0); }";
const FRAGMENT_PARTNER: &str = "void main() {}";
const EVALUATION_PARTNER: &str = "\
#extension GL_ARB_tessellation_shader : enable
layout(quads) in;
void main() {}
";

/// The stage that a file's suffix gives.
pub(crate) fn stage_of(path: &Path) -> Option<Stage> {
    let suffix = path.extension()?;
    STAGE_SUFFIXES
        .iter()
        .find(|entry| suffix == entry.0)
        .map(|entry| entry.1)
}

/// The format. A file is a case if it has a `[config]` block, and its name keeps the suffix.
pub(crate) struct CompilerTests;

impl Format for CompilerTests {
    fn claims(&self, path: &Path) -> bool {
        stage_of(path).is_some()
    }

    fn file_of(&self, place: &Path) -> PathBuf {
        place.to_owned()
    }

    fn cases(&self, found: Found<'_>, wanted: &dyn Fn(&str) -> bool) -> Result<Vec<Case>> {
        // One that cannot be read counts as a test, so that it fails and does not just vanish.
        let has_config = || {
            let bytes = files::read_start(found.path);
            bytes.map_or(true, |bytes| Config::is_in(&files::decode(&bytes)))
        };
        match wanted(found.name) && has_config() {
            true => self.cases_given(found),
            false => Ok(Vec::new()),
        }
    }

    fn cases_given(&self, found: Found<'_>) -> Result<Vec<Case>> {
        let case = |stage| Case::new(found.name, found.path, CompilerTest(stage));
        Ok(Vec::from_iter(stage_of(found.path).map(case)))
    }
}

#[derive(Clone, Copy)]
pub(crate) struct CompilerTest(pub(crate) Stage);

impl Loader for CompilerTest {
    fn load(&self, path: &Path) -> Result<Contents> {
        Contents::of_file(path, *self)
    }
}

impl Runnable for CompilerTest {
    fn run<'a>(
        &'a self,
        attempt: &mut Attempt<'a>,
        device: Option<&mut dyn Device>,
    ) -> Judged<Option<ProgramSource<'a>>> {
        let (config, source) = prepare(attempt, self.0)?;
        match device {
            Some(_) => judge(attempt, &config, &source).map(|()| None),
            None => Ok(Some(source)),
        }
    }
}

fn judge(attempt: &mut Attempt<'_>, config: &Config<'_>, source: &ProgramSource<'_>) -> Judged {
    let error = match compile(source, &attempt.pipeline) {
        Ok(program) => attempt.record_compiled(source, &program).map(|_| None)?,
        Err(CompileError::Link(_)) if !config.check_link => None,
        // What we cannot run yet, we can still tell to be valid.
        Err(CompileError::Unsupported(_)) if !config.check_link => check(source).err(),
        Err(error) => Some(error),
    };
    match (error, config.expect_pass.value) {
        (None, true) => Ok(()),
        (None, false) => {
            let message = "expected an error, but the compiler accepts the shader";
            Err(attempt
                .source
                .stop(Status::Fail, config.expect_pass.line, message))
        }
        (Some(error @ (CompileError::Compile(_) | CompileError::Link(_))), false) => {
            attempt.record_expected(&error);
            Ok(())
        }
        (Some(error), _) => Err(attempt.rejected(source, &error)),
    }
}

fn alone(api: Api, stage: Stage, text: &str) -> ProgramSource<'_> {
    ProgramSource::new(api)
        .unit(UnitSource::new(stage, text))
        .separable(true)
}

/// Gathers and hashes the program's source, and checks the requirements.
fn prepare<'a>(attempt: &mut Attempt<'a>, stage: Stage) -> Judged<(Config<'a>, ProgramSource<'a>)> {
    let text = attempt.source.text;
    let config = Config::parse(text);
    let source = match &config {
        Ok(config) => gather(config, stage, text),
        Err(_) => alone(Api::Compatibility, stage, text),
    };
    attempt.record_inputs(Some(&source), |script| {
        Config::lines(text).for_each(|line| script.line(line));
    });

    let config = config.map_err(|error| attempt.source.malformed(error))?;
    match offer::unmet(source.api, &config.conditions) {
        Some(unmet) => Err(Stop::without_place(Status::Skip, unmet.value)),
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
    source.absent_extensions = offer::hidden(&config.conditions);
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
