//! A program of loose files. It runs as a shader test does, with its script as the test file.

use std::sync::OnceLock;

use codespan_reporting::diagnostic::Label;
use codespan_reporting::files::SimpleFiles;
use snout_compiler::{
    Api, CompileError, Diagnostic, Location, Pipeline, ProgramSource, Stage, UnitSource,
};
use snout_device::Device;

use super::language::Language;
use super::outside;
use crate::formats::piglit::{Outline, script};
use crate::formats::snippet::{self, Source};
use crate::formats::{Attempt, Failure, Judged, Runnable, Stop};
use crate::gl::script::GlslVersion;
use crate::gl::{self, offer};
use crate::record::{OrderedMap, Status};
use crate::session::tools::compiler::Compiled;

/// The entry point of a stage that names none.
pub(super) const MAIN: &str = "main";

/// All that a program is compiled from.
#[derive(Debug, Default)]
pub(crate) struct Sources {
    pub(crate) vulkan: bool,
    pub(crate) units: Vec<Unit>,
    pub(crate) includes: Vec<SourceFile>,
    pub(crate) include_paths: Vec<String>,
    pub(crate) defines: Vec<(String, String)>,
    pub(crate) constants: Vec<(u32, f64)>,
    pub(crate) named_constants: OrderedMap<f64>,
    pub(crate) has_script: bool,
    pub(crate) is_loose: bool,
}

/// The file of one stage.
#[derive(Debug)]
pub(crate) struct Unit {
    pub(in crate::formats) stage: Stage,
    pub(super) language: Language,
    pub(in crate::formats) entry_point: Option<String>,
    /// Its text is empty if it is SPIR-V.
    pub(in crate::formats) file: SourceFile,
    /// What this stage sees of a file that names its stages.
    pub(super) section: Option<String>,
    /// What stands for the `#version` that it lacks.
    pub(super) version: Option<GlslVersion>,
    /// Its bytes, if it is SPIR-V.
    pub(super) binary: Vec<u8>,
    /// What a `--compiler` made of it, which serves all profiles.
    pub(super) compiled: OnceLock<Judged<Compiled>>,
}

impl Unit {
    pub(crate) fn new(stage: Stage, file: SourceFile) -> Unit {
        Unit {
            stage,
            language: Language::of(&file.path),
            entry_point: None,
            file,
            section: None,
            version: None,
            binary: Vec::new(),
            compiled: OnceLock::new(),
        }
    }

    pub(super) fn text(&self) -> &str {
        self.section.as_deref().unwrap_or(&self.file.text)
    }

    fn source(&self, api: Api) -> UnitSource<'_> {
        use snout_compiler::Language::{Glsl, LenientGlsl, Wgsl};
        let entry_point = self.entry_point.as_deref();
        let language = match self.language {
            Language::Spirv => {
                return UnitSource::binary(self.stage, &self.binary, entry_point.unwrap_or(MAIN));
            }
            Language::Wgsl => Wgsl { entry_point },
            _ if api == Api::Vulkan => Glsl,
            _ => LenientGlsl,
        };
        let mut unit = UnitSource::new(self.stage, self.text());
        unit.supplied_version = self.version.map(|it| (it.number as u16, it.es));
        unit.language(language).in_file(&self.file.path)
    }
}

#[derive(Debug)]
pub(crate) struct SourceFile {
    pub(crate) path: String,
    pub(crate) text: String,
}

impl Runnable for Sources {
    fn run<'a>(
        &'a self,
        attempt: &mut Attempt<'a>,
        device: Option<&mut dyn Device>,
    ) -> Judged<Option<ProgramSource<'a>>> {
        let (outline, source) = prepare(attempt, self)?;
        script::run(attempt, outline, source, device)
    }

    fn sources(&self) -> Option<&Sources> {
        Some(self)
    }
}

/// Gathers and hashes the program's source, and checks the script's requirements.
fn prepare<'a>(
    attempt: &mut Attempt<'a>,
    sources: &'a Sources,
) -> Judged<(Outline<'a>, ProgramSource<'a>)> {
    let outline = Outline::parse_script(attempt.source.text);
    let api = match &outline {
        _ if sources.vulkan => Api::Vulkan,
        Ok(outline) => offer::api_for(&outline.requirements.conditions),
        Err(_) => Api::Compatibility,
    };
    let mut source = sources.gather(api);

    let text = attempt.source.text;
    attempt.record_inputs(Some(&source), |script| {
        script.line(if sources.vulkan { "vulkan" } else { "gl" });
        for unit in &sources.units {
            match (unit.language, &unit.entry_point) {
                (Language::Spirv, _) => script.line(unit.stage.short_name()),
                // The source hash of GLSL, which also serves for other compilers' source, lacks it.
                (Language::Glsl | Language::Other(_), Some(name)) => {
                    script.line(&format!("{} {name}", unit.stage.short_name()));
                }
                _ => {}
            }
            if let Some(GlslVersion { number, es }) = unit.version {
                script.line(&format!("version {number} {es}"));
            }
        }
        match &outline {
            Ok(outline) => outline.hash(script),
            Err(_) => script.malformed(text),
        }
    });

    let outline = outline.map_err(|error| attempt.source.malformed(error))?;
    if sources.has_script && outline.is_capture() {
        let message = "a script needs a `[test]` section";
        return Err(attempt.source.stop(Status::Fail, 1, message));
    }
    let requirements = &outline.requirements;
    if let Some(unmet) = offer::unmet(api, &requirements.conditions) {
        return Err(Stop::without_place(Status::Skip, unmet.value));
    }
    source.absent_extensions = offer::hidden(&requirements.conditions);
    outside::compile(attempt, sources, &mut source)?;
    // With no script to draw with them, some stages of a pipeline make a program too.
    let has = |stage| source.units.iter().any(|unit| unit.stage == stage);
    let is_whole = has(Stage::Compute) || has(Stage::Vertex) && has(Stage::Fragment);
    source.separable = requirements.separable || outline.is_capture() && !is_whole;
    source.attribute_bindings = [&gl::RECT_INPUTS, &requirements.attribute_locations[..]].concat();
    Ok((outline, source))
}

impl Sources {
    pub(in crate::formats) fn gather(&self, api: Api) -> ProgramSource<'_> {
        let mut source = ProgramSource::new(api);
        source.units = self.units.iter().map(|unit| unit.source(api)).collect();
        for file in &self.includes {
            source = source.include(&file.path, &file.text);
        }
        source.include_paths = self.include_paths.iter().map(String::as_str).collect();
        let defines = self.defines.iter();
        source.defines = defines.map(|(name, text)| (&**name, &**text)).collect();
        source.constants.clone_from(&self.constants);
        let named = self.named_constants.iter();
        source.named_constants = named.map(|(name, &value)| (name, value)).collect();
        source
    }

    /// The source of a Vulkan program, with what outside compilers make of its stages.
    pub(in crate::formats) fn prepared<'a>(
        &'a self,
        attempt: &mut Attempt<'a>,
    ) -> Judged<ProgramSource<'a>> {
        let mut source = self.gather(Api::Vulkan);
        outside::compile(attempt, self, &mut source)?;
        Ok(source)
    }

    /// Whether a loose stage that has this error as GL's GLSL gets past it as Vulkan's.
    pub(in crate::formats) fn is_meant_for_vulkan(&self, error: &CompileError) -> bool {
        if !self.is_loose || self.vulkan {
            return false;
        }
        let mut source = self.gather(Api::Vulkan);
        source.separable = true;
        let Err(other) = snout_compiler::compile(&source, &Pipeline::unoptimized()) else {
            return true;
        };
        let place = |error: &CompileError| {
            let mut all = error.diagnostics().iter();
            let first = all.find(|it| it.severity == snout_compiler::Severity::Error)?;
            let place = first.location.as_ref()?;
            Some((place.include, place.bytes.start))
        };
        match (place(error), place(&other)) {
            (Some((file, start)), Some((other_file, other_start))) => {
                file == other_file && start < other_start
            }
            _ => false,
        }
    }

    /// Its one file as a stage in Vulkan's GLSL, whatever that file is called.
    pub(in crate::formats) fn as_glsl(&self, stage: Stage) -> ProgramSource<'_> {
        let SourceFile { path, text } = &self.units[0].file;
        let mut source = self.gather(Api::Vulkan);
        source.units = vec![UnitSource::new(stage, text).in_file(path)];
        source
    }

    pub(crate) fn is_glsl(&self) -> bool {
        self.units.iter().all(|it| it.language == Language::Glsl)
    }

    /// The files of its stages, and those that they include.
    pub(crate) fn files(&self) -> impl Iterator<Item = &SourceFile> {
        let stages = self.units.iter().map(|unit| &unit.file);
        stages.chain(&self.includes)
    }

    /// The file of a place in `program`, which may have only some of these units.
    fn file(&self, program: &ProgramSource<'_>, place: &Location) -> Option<&SourceFile> {
        if let Some(index) = place.include {
            return self.includes.get(index);
        }
        let path = program.units.get(place.unit)?.path?;
        self.units
            .iter()
            .map(|unit| &unit.file)
            .find(|file| file.path == path)
    }

    /// Shows a diagnostic beside the lines of each file that it is about.
    pub(in crate::formats) fn diagnostic(
        &self,
        program: &ProgramSource<'_>,
        diagnostic: &Diagnostic,
    ) -> Failure {
        let (mut shown, mut ids) = (SimpleFiles::new(), Vec::new());
        let mut find = |place: &Location| {
            let SourceFile { path, text } = self.file(program, place)?;
            let line = Source::new(path, text).line_span(place.line)?;
            let id = ids
                .iter()
                .position(|known| *known == path)
                .unwrap_or_else(|| {
                    ids.push(path);
                    shown.add(path.as_str(), text.as_str())
                });
            let bytes = &place.bytes;
            Some((id, bytes.start..bytes.end.min(line.end).max(bytes.start)))
        };
        let place = diagnostic.location.as_ref();
        let primary = place.and_then(&mut find);
        let primary = primary.map(|(id, span)| Label::primary(id, span));
        let others = diagnostic.labels.iter().filter_map(|label| {
            let (id, span) = find(&label.location)?;
            Some(Label::secondary(id, span).with_message(&label.message))
        });
        let report =
            snippet::report(diagnostic).with_labels_iter(primary.into_iter().chain(others));
        Failure {
            file: place.and_then(|place| Some(self.file(program, place)?.path.clone())),
            ..snippet::emit(&shown, place.map(|place| place.line), &report)
        }
    }
}
