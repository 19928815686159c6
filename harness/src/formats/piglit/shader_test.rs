//! A `.shader_test` file: its program, and its script unless it is a shader-db capture.

use std::path::{Path, PathBuf};

use snout_compiler::{Api, Language, ProgramSource, Stage, UnitSource};
use snout_device::Device;

use super::script;
use super::syntax::{self, Outline, Shaders, Unit};
use crate::error::Result;
use crate::files;
use crate::formats::vulkan::{Dialect, Scripted};
use crate::formats::{Attempt, Case, Contents, Format, Found, Judged, Loader, Runnable, Stop};
use crate::gl::script::GlslVersion;
use crate::gl::{self, offer};
use crate::record::Status;
use crate::session::tools::compiler::Compiler;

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

/// The name of a test leaves this out.
pub(crate) const SUFFIX: &str = ".shader_test";

/// The format. Each file is one case, which is VkRunner's unless it asks for GL.
pub(crate) struct ShaderTests;

impl Format for ShaderTests {
    fn claims(&self, path: &Path) -> bool {
        let name = path.as_os_str().as_encoded_bytes();
        name.ends_with(SUFFIX.as_bytes())
    }

    fn file_of(&self, place: &Path) -> PathBuf {
        let mut path = place.as_os_str().to_owned();
        path.push(SUFFIX);
        path.into()
    }

    fn cases(&self, found: Found<'_>, wanted: &dyn Fn(&str) -> bool) -> Result<Vec<Case>> {
        let name = found.name.strip_suffix(SUFFIX).unwrap_or(found.name);
        Ok(Vec::from_iter(
            wanted(name).then(|| Case::new(name, found.path, ShaderTest)),
        ))
    }
}

pub(crate) struct ShaderTest;

impl Loader for ShaderTest {
    fn load(&self, path: &Path) -> Result<Contents> {
        let mut contents = Contents::of_file(path, ShaderTest)?;
        if !syntax::is_for_gl(&contents.text) {
            contents.runnable = Box::new(Scripted::new(Dialect::NotPiglit));
        }
        Ok(contents)
    }

    fn uses(&self, path: &Path, compiler: &Compiler) -> bool {
        let is_for_vulkan = |text: String| !syntax::is_for_gl(&text);
        compiler.replaces_glsl() && files::read_limited_text(path).is_ok_and(is_for_vulkan)
    }
}

impl Runnable for ShaderTest {
    fn run<'a>(
        &'a self,
        attempt: &mut Attempt<'a>,
        device: Option<&mut dyn Device>,
    ) -> Judged<Option<ProgramSource<'a>>> {
        let (outline, source) = prepare(attempt)?;
        script::run(attempt, outline, source, device)
    }
}

/// Gathers and hashes the program's source, and checks the requirements.
fn prepare<'a>(attempt: &mut Attempt<'a>) -> Judged<(Outline<'a>, ProgramSource<'a>)> {
    let text = attempt.source.text;
    let outline = Outline::parse(text).map_err(|error| {
        attempt.record_inputs(None, |script| script.malformed(text));
        attempt.source.malformed(error)
    })?;
    let requirements = &outline.requirements;
    let api = api_of(&outline);
    let program = outline.shaders().map(|it| (gather(&outline, &it, api), it));
    match &program {
        Ok((source, _)) => attempt.record_inputs(Some(source), |script| outline.hash(script)),
        Err(_) => attempt.record_inputs(None, |script| script.malformed(text)),
    }

    if let Some(unmet) = offer::unmet(api, &requirements.conditions) {
        return Err(Stop::without_place(Status::Skip, unmet.value));
    }
    let (source, shaders) = program.map_err(|error| attempt.source.malformed(error))?;
    if let Some(feature) = shaders.unsupported {
        return Err(Stop::unsupported(feature.value));
    }
    let Some(first) = shaders.units.first() else {
        return Err(attempt
            .source
            .stop(Status::Fail, 1, "the file has no shader"));
    };
    let is_spirv = requirements.runs_spirv();
    if is_spirv && !outline.has_spirv() {
        let message = "a run from SPIR-V needs a section such as `[fragment shader spirv]`";
        return Err(attempt.source.stop(Status::Fail, first.line, message));
    }
    if requirements.glsl_version().is_none() && !first.is_assembly && !is_spirv {
        let message = "a shader needs a line such as `GLSL >= 1.30` in `[require]`";
        return Err(attempt.source.stop(Status::Fail, first.line, message));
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
    source.absent_extensions = offer::hidden(&requirements.conditions);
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
    let mut source = match unit.text {
        Some(text) => UnitSource::new(unit.stage, text).first_line(unit.line + 1),
        None => UnitSource::new(unit.stage, PASSTHROUGH).first_line(unit.line),
    };
    source.is_generated = unit.text.is_none();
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

#[cfg(test)]
mod tests {
    use snout_compiler::{Pipeline, compile};
    use snout_device::cpu::CpuDevice;

    use super::*;
    use crate::formats::{Job, RunOptions};
    use crate::gl::Setup;

    fn test_of(code: &str) -> String {
        format!(
            "[require]\nGLSL >= 4.30\n[compute shader]\nlayout(local_size_x = 1) in;
            uniform int n; buffer B {{ int sum; }}; void main() {{ sum = n; {code} sum++; }}
[test]\nssbo 0 4\nuniform int n 5\ncompute 1 1 1"
        )
    }

    /// What `--validate` says if the compiler claims of the `real` loop what holds for another.
    fn complaint(claimed: &str, real: &str) -> Option<String> {
        let pipeline = Pipeline::standard();
        let texts = [claimed, real].map(test_of);
        let [(_, claimed, _), (outline, real, mut attempt)] = texts.each_ref().map(|text| {
            let job = Job::of_text(&ShaderTest, text, &pipeline);
            let options = RunOptions {
                validate: true,
                ..RunOptions::default()
            };
            let mut attempt = Attempt::new(&job, options);
            let (outline, source) = prepare(&mut attempt).ok().unwrap();
            (outline, source, attempt)
        });
        let program = compile(&claimed, &pipeline).unwrap();
        let setup = Setup {
            api: real.api,
            requirements: &outline.requirements,
            script: &outline.script().ok().unwrap(),
            capture_outputs: false,
        };
        let device = &mut CpuDevice::new();
        let judged = script::run_program(&mut attempt, &real, &program, setup, device);
        judged.err().map(|stop| stop.reason)
    }

    #[test]
    fn validation_finds_each_kind_of_wrong_count() {
        let up_to = |limit: &str| format!("for (int i = 0; i < {limit}; i++)");
        let with_exit = up_to("n") + "if (sum < 0) break; else";
        for (claimed, real, said) in [
            (up_to("4"), up_to("n"), "claims 4, but the loop ran 5"),
            (
                up_to("min(sum * sum ^ findLSB(n), 4)"),
                up_to("n"),
                "claims at most 4, but",
            ),
            (
                up_to("n"),
                up_to("n - 1"),
                "claims n, which is 5, but the loop ran 4",
            ),
            (
                up_to("2 * n"),
                up_to("11"),
                "claims 2 * n, which is 10, but the loop ran 11",
            ),
            (
                with_exit,
                up_to("6"),
                "claims at most n, which is 5, but the loop ran 6",
            ),
            (
                format!("if (false) {}", up_to("n")),
                up_to("n"),
                "claims that it is unreached",
            ),
        ] {
            assert_eq!(complaint(&claimed, &claimed), None, "{claimed}");
            let found = complaint(&claimed, &real).unwrap_or_default();
            assert!(found.contains(said), "{claimed}: {found}");
        }
        // The limit overflows, and there the formula does not claim to hold.
        let wrapping = up_to("n + 2147483647");
        assert_eq!(complaint(&wrapping, &wrapping), None);
    }
}
