//! Compiles the pipelines of a script.
//!
//! As in Vulkan, each stage is compiled alone, so that those of one pipeline can be in different
//! languages and have constants of their own. A stage that several pipelines share is compiled once.

use rustc_hash::FxHashSet;
use snout_compiler::{
    Api, CompileError, Pipeline, Program, ProgramSource, Stage, UnitSource, compile,
};
use snout_spirv::{Module, Version};
use spirv::StorageClass;

use super::outside;
use super::script::{Attached, Code, Excerpt, Language, Script, Shader};
use super::words::Words;
use crate::formats::program::Sources;
use crate::formats::snippet::Source;
use crate::formats::{Attempt, Judged, Stop};
use crate::record::Status;

const MAIN: &str = "main";

pub(super) struct Builder<'s, 'a> {
    script: &'s Script<'a>,
    /// What is left of the attempt's, since a bisection limits the passes of all stages together.
    pipeline: Pipeline,
    compiled: Vec<(&'s Attached<'a>, Program)>,
}

impl<'s, 'a> Builder<'s, 'a> {
    pub(super) fn new(script: &'s Script<'a>, pipeline: Pipeline) -> Self {
        Builder {
            script,
            pipeline,
            compiled: Vec::new(),
        }
    }

    /// The stages of one pipeline, as one program.
    pub(super) fn program(
        &mut self,
        attempt: &mut Attempt<'a>,
        stages: &'s [Attached<'a>],
    ) -> Judged<Program> {
        let mut whole = None::<Program>;
        for stage in stages {
            let part = self.stage(attempt, stage)?;
            match &mut whole {
                None => whole = Some(part),
                Some(whole) => {
                    whole.shaders.extend(part.shaders);
                    whole.reflection.resources.extend(part.reflection.resources);
                    whole.trace.extend(part.trace);
                    whole.inserted_passes_run.extend(part.inserted_passes_run);
                }
            }
        }
        let mut whole = whole.expect("a pipeline has a stage");
        whole.shaders.sort_by_key(snout_compiler::Shader::stage);
        Ok(whole)
    }

    /// Fails if a shader that no pipeline has is wrong.
    pub(super) fn check_unattached(&self, attempt: &mut Attempt<'a>) -> Judged {
        let attached: FxHashSet<_> = self.compiled.iter().map(|it| it.0.shader).collect();
        // Any number of shaders may name one file.
        let mut checked = FxHashSet::default();
        for (index, shader) in self.script.shaders.iter().enumerate() {
            if let Some((stage, (_, excerpt))) = shader.stage.zip(self.text_of(shader))
                && !shader.code.needs_entry_point()
                && !attached.contains(&index)
                && checked.insert((stage, excerpt.text.as_bytes().as_ptr_range()))
            {
                let alone = Attached::new(index, stage);
                self.compile(attempt, &alone, &Pipeline::unoptimized())?;
            }
        }
        Ok(())
    }

    fn stage(&mut self, attempt: &mut Attempt<'a>, stage: &'s Attached<'a>) -> Judged<Program> {
        if let Some((_, program)) = self.compiled.iter().find(|it| it.0 == stage) {
            return Ok(program.clone());
        }
        let mut program = self.compile(attempt, stage, &self.pipeline)?;
        let trace = std::mem::take(&mut program.trace);
        self.pipeline = self.pipeline.clone().after(&trace);
        self.compiled.push((stage, program.clone()));
        program.trace = trace;
        Ok(program)
    }

    fn compile(
        &self,
        attempt: &mut Attempt<'a>,
        attached: &Attached<'a>,
        pipeline: &Pipeline,
    ) -> Judged<Program> {
        let shader = &self.script.shaders[attached.shader];
        let stage = attached.stage;
        let mut entry_point = attached.entry_point.unwrap_or(MAIN);
        let outside = outside::compile(attempt, self.script, shader, stage, entry_point)?;
        let assembled;
        let mut shown = None;
        let binary = |bytes, name| {
            ProgramSource::new(Api::Vulkan).unit(UnitSource::binary(stage, bytes, name))
        };
        let mut source = match (&outside, &shader.code, self.text_of(shader)) {
            (Some(compiled), ..) => {
                entry_point = &compiled.entry_point;
                binary(&compiled.bytes, entry_point)
            }
            (_, &Code::Binary(bytes), _) => binary(bytes, entry_point),
            (_, &Code::Listed(program), _) => {
                shown = Some(program);
                let mut source = program.prepared(attempt)?;
                source.units.retain(|unit| unit.stage == stage);
                source
            }
            (_, code, Some((language @ (Language::Assembly | Language::Hex), text))) => {
                let words = match language {
                    Language::Assembly => self.assemble(text, shader.version),
                    _ => from_hex(text),
                };
                assembled =
                    words.map_err(|(line, message)| mistake(attempt, code, line, &message))?;
                binary(&assembled, entry_point)
            }
            (_, _, _) if entry_point != MAIN => {
                let message = format!("the entry point of GLSL is `main`, and not `{entry_point}`");
                return Err(attempt.source.stop(Status::Fail, shader.line, &message));
            }
            (_, &Code::File(_, sources), _) => {
                shown = Some(sources);
                sources.as_glsl(stage)
            }
            (_, Code::Inline(_, parts), _) => glsl(stage, parts),
            (_, &Code::Virtual(_, file), _) => glsl(stage, &[self.script.virtual_files[file].1]),
        };
        source.separable = true;
        let is_replaced = |id| attached.constants.iter().any(|it| it.0 == id);
        source.constants.retain(|it| !is_replaced(it.0));
        source.constants.extend_from_slice(&attached.constants);

        let compiled = compile(&source, pipeline);
        let view = attempt.source.showing(shown);
        match compiled {
            Ok(program) => {
                if attempt.options.keep_warnings {
                    attempt
                        .outcome
                        .warnings
                        .extend(view.diagnostics(&source, &program.warnings));
                }
                Ok(program)
            }
            Err(error) => {
                if let CompileError::Internal { pass, .. } = &error {
                    attempt.outcome.broken_pass = Some(pass.clone());
                }
                let stop = view.rejected(&source, &error);
                let has_place = stop.failures.iter().any(|it| it.line.is_some());
                Err(match stop.status {
                    Status::Fail if !has_place => {
                        attempt.source.stop(Status::Fail, shader.line, &stop.reason)
                    }
                    _ => stop,
                })
            }
        }
    }

    fn text_of(&self, shader: &Shader<'a>) -> Option<(Language, Excerpt<'a>)> {
        match shader.code {
            Code::Inline(language, ref parts) => Some((language, parts[0])),
            Code::Virtual(language, file) => Some((language, self.script.virtual_files[file].1)),
            Code::File(language, sources) => Some((
                language,
                Excerpt {
                    text: &sources.units[0].file.text,
                    first_line: 1,
                },
            )),
            Code::Binary(_) | Code::Listed(_) => None,
        }
    }

    /// The CTS sets the version of many files outside them, so without one it is the least that
    /// fits: 1.3 allows all that earlier versions do, and 1.4 lists more in an entry point.
    fn assemble(
        &self,
        excerpt: Excerpt<'_>,
        version: Option<Version>,
    ) -> Result<Vec<u8>, (u32, String)> {
        let assemble = |version| {
            snout_spirv::assemble(excerpt.text, version).map_err(|error| {
                let before = excerpt.text[..error.bytes.start].matches('\n').count();
                (excerpt.first_line + before as u32, error.message)
            })
        };
        let mut words = assemble(version.unwrap_or(Version::new(1, 3)))?;
        if version.is_none() && (self.script.has_spirv_1_4 || lists_all_variables(&words)) {
            words = assemble(Version::new(1, 4))?;
        }
        Ok(words.into_iter().flat_map(u32::to_le_bytes).collect())
    }
}

/// Whether an entry point lists a variable that is no input or output.
fn lists_all_variables(words: &[u32]) -> bool {
    Module::read(words, &[]).is_ok_and(|module| {
        let listed = module
            .entry_points
            .iter()
            .flat_map(|it| it.interface.iter());
        let listed: FxHashSet<_> = listed.collect();
        module.variables.iter().any(|it| {
            !matches!(it.class, StorageClass::Input | StorageClass::Output)
                && listed.contains(&it.id)
        })
    })
}

/// Amber lists a module's bytes, and VkRunner its words. The magic number shows which it is.
fn from_hex(excerpt: Excerpt<'_>) -> Result<Vec<u8>, (u32, String)> {
    let mut words = Words::new(excerpt.text, excerpt.first_line);
    let mut bytes = Vec::new();
    let mut width = None;
    while words.advance() {
        let line = words.line();
        let word = words.word().unwrap_or_default();
        let value = u32::from_str_radix(word.strip_prefix("0x").unwrap_or(word), 16).ok();
        let width = *width.get_or_insert(if value > Some(0xff) { 4 } else { 1 });
        match value.filter(|&it| width == 4 || it <= 0xff) {
            Some(value) => bytes.extend_from_slice(&value.to_le_bytes()[..width]),
            None if word == "," => {}
            None => {
                let (what, found) = (
                    if width == 4 { "word" } else { "byte" },
                    crate::session::quoted(word),
                );
                return Err((
                    line,
                    format!("expected a hexadecimal {what}, found {found}"),
                ));
            }
        }
    }
    Ok(bytes)
}

fn glsl<'a>(stage: Stage, parts: &[Excerpt<'a>]) -> ProgramSource<'a> {
    let mut source = ProgramSource::new(Api::Vulkan);
    let unit = |part: &Excerpt<'a>| UnitSource::new(stage, part.text).first_line(part.first_line);
    source.units = parts.iter().map(unit).collect();
    source
}

/// What stops a test at a line of a shader's text.
fn mistake(attempt: &Attempt<'_>, code: &Code<'_>, line: u32, message: &str) -> Stop {
    let Code::File(_, Sources { units, .. }) = code else {
        return attempt.source.stop(Status::Fail, line, message);
    };
    let file = &units[0].file;
    let mut stop = Source::new(&file.path, &file.text).stop(Status::Fail, line, message);
    stop.reason = format!("{}:{line}: {}", file.path, stop.failures[0].message);
    stop.failures[0].file = Some(file.path.clone());
    stop
}
