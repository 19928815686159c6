//! A program of loose files. It runs as a shader test does, with its script as the test file.

use codespan_reporting::diagnostic::Label;
use codespan_reporting::files::SimpleFiles;
use snout_compiler::{Api, Diagnostic, Language, Location, ProgramSource, Stage, UnitSource};
use snout_device::Device;

use crate::formats::hash::ScriptHasher;
use crate::formats::piglit::{Outline, script};
use crate::formats::snippet::{self, Source};
use crate::formats::{Attempt, Failure, Judged, Runnable, Stop, Unscripted};
use crate::gl::{self, offer};
use crate::record::Status;

/// All that a program is compiled from.
#[derive(Debug, Default)]
pub(crate) struct Sources {
    pub(crate) vulkan: bool,
    pub(crate) units: Vec<(Stage, SourceFile)>,
    /// In place of `units`: each stage's SPIR-V and entry point.
    pub(crate) binaries: Vec<(Stage, Vec<u8>, String)>,
    pub(crate) includes: Vec<SourceFile>,
    pub(crate) include_paths: Vec<String>,
    pub(crate) defines: Vec<(String, String)>,
    pub(crate) constants: Vec<(u32, f64)>,
    pub(crate) has_script: bool,
}

#[derive(Debug)]
pub(crate) struct SourceFile {
    pub(crate) path: String,
    pub(crate) text: String,
}

impl Runnable for Sources {
    fn compile<'a>(&'a self, attempt: &mut Attempt<'a>) -> Judged {
        let (_, source) = prepare(attempt, self)?;
        attempt.only_compile(&source, None)
    }

    fn run<'a>(
        &'a self,
        attempt: &mut Attempt<'a>,
        device: &mut dyn Device,
    ) -> Judged<Option<Unscripted<'a>>> {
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

    let mut script = ScriptHasher::default();
    script.line(if sources.vulkan { "vulkan" } else { "gl" });
    for (stage, ..) in &sources.binaries {
        script.line(stage.short_name());
    }
    match &outline {
        Ok(outline) => outline.hash(&mut script),
        Err(_) => script.malformed(attempt.source.text),
    }
    attempt.record_inputs(Some(&source), &script);

    let outline = outline.map_err(|error| attempt.source.malformed(error))?;
    if sources.has_script && outline.is_capture() {
        let message = "a script needs a `[test]` section";
        return Err(attempt.source.stop(Status::Fail, 1, message));
    }
    let requirements = &outline.requirements;
    if let Some(unmet) = offer::unmet(api, &requirements.conditions) {
        return Err(Stop::without_place(Status::Skip, unmet.value));
    }
    // With no script to draw with them, some stages of a pipeline make a program too.
    let has = |stage| source.units.iter().any(|unit| unit.stage == stage);
    let is_whole = has(Stage::Compute) || has(Stage::Vertex) && has(Stage::Fragment);
    source.separable = requirements.separable || outline.is_capture() && !is_whole;
    source.attribute_bindings = [&gl::RECT_INPUTS, &requirements.attribute_locations[..]].concat();
    Ok((outline, source))
}

impl Sources {
    fn gather(&self, api: Api) -> ProgramSource<'_> {
        let mut source = ProgramSource::new(api);
        let language = match api {
            Api::Vulkan => Language::Glsl,
            _ => Language::LenientGlsl,
        };
        for (stage, file) in &self.units {
            let unit = UnitSource::new(*stage, &file.text).language(language);
            source = source.unit(unit.in_file(&file.path));
        }
        for (stage, bytes, entry) in &self.binaries {
            source = source.unit(UnitSource::binary(*stage, bytes, entry));
        }
        for file in &self.includes {
            source = source.include(&file.path, &file.text);
        }
        source.include_paths = self.include_paths.iter().map(String::as_str).collect();
        let defines = self.defines.iter();
        source.defines = defines.map(|(name, text)| (&**name, &**text)).collect();
        source.constants.clone_from(&self.constants);
        source
    }

    fn file(&self, place: &Location) -> Option<&SourceFile> {
        match place.include {
            Some(index) => self.includes.get(index),
            None => Some(&self.units.get(place.unit)?.1),
        }
    }

    /// Shows a diagnostic beside the lines of each file that it is about.
    pub(in crate::formats) fn diagnostic(&self, diagnostic: &Diagnostic) -> Failure {
        let (mut shown, mut ids) = (SimpleFiles::new(), Vec::new());
        let mut find = |place: &Location| {
            let SourceFile { path, text } = self.file(place)?;
            let line = Source::new(path, text).line_span(place.line)?;
            let id = (ids.iter().position(|known| *known == path)).unwrap_or_else(|| {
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
            file: place.and_then(|place| Some(self.file(place)?.path.clone())),
            ..snippet::emit(&shown, place.map(|place| place.line), &report)
        }
    }
}
