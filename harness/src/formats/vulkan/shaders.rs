//! Compiles the pipelines of a script.
//!
//! As in Vulkan, each stage is compiled alone, so that those of one pipeline can be in different
//! languages and have constants of their own. A stage that several pipelines share is compiled once.

use std::borrow::Cow;
use std::mem;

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
            let bytes = match (&shader.code, self.text_of(shader)) {
                _ if attached.contains(&index) => continue,
                (&Code::Binary(bytes), _) => bytes,
                (_, Some((_, excerpt))) => excerpt.text.as_bytes(),
                (_, None) => continue,
            };
            let language = self.text_of(shader).map(|it| mem::discriminant(&it.0));
            if checked.insert((shader.stage, language, bytes.as_ptr_range())) {
                for (stage, name) in self.entry_points(attempt, shader)? {
                    let mut alone = Attached::new(index, stage);
                    alone.entry_point = Some(&name);
                    self.compile(attempt, &alone, &Pipeline::unoptimized())?;
                }
            }
        }
        Ok(())
    }

    /// Those that a module declares for the shader's stage, or else `main`.
    fn entry_points(
        &self,
        attempt: &Attempt<'a>,
        shader: &Shader<'a>,
    ) -> Judged<Vec<(Stage, String)>> {
        let mut found = Vec::new();
        if let Some(bytes) = self.binary(attempt, shader)? {
            let words = snout_spirv::words_from_bytes(&bytes).unwrap_or_default();
            let declared = Module::read(&words, &[]).map(|it| it.entry_points);
            for it in declared.unwrap_or_default() {
                let is_meant = |stage: &Stage| shader.stage.is_none_or(|own| own == *stage);
                let stage = Stage::from_execution_model(it.model).filter(is_meant);
                found.extend(stage.map(|stage| (stage, it.name)));
            }
        }
        if found.is_empty() {
            // If it is a module, the compiler says what is wrong with it.
            found.push((shader.stage.unwrap_or(Stage::Compute), MAIN.to_owned()));
        }
        Ok(found)
    }

    /// The module of a shader that is written as SPIR-V.
    fn binary(&self, attempt: &Attempt<'a>, shader: &Shader<'a>) -> Judged<Option<Cow<'a, [u8]>>> {
        let bytes = match (&shader.code, self.text_of(shader)) {
            (&Code::Binary(bytes), _) => return Ok(Some(bytes.into())),
            (_, Some((Language::Assembly, text))) => self.assemble(text, shader.version),
            (_, Some((Language::Hex, text))) => from_hex(text),
            _ => return Ok(None),
        };
        let at_its_line =
            |(line, message): (u32, String)| mistake(attempt, &shader.code, line, &message);
        Ok(Some(bytes.map_err(at_its_line)?.into()))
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
        attached: &Attached<'_>,
        pipeline: &Pipeline,
    ) -> Judged<Program> {
        let shader = &self.script.shaders[attached.shader];
        let stage = attached.stage;
        let mut entry_point = attached.entry_point.unwrap_or(MAIN);
        let outside = outside::compile(attempt, self.script, shader, stage, entry_point)?;
        let written = self.binary(attempt, shader)?;
        let mut shown = None;
        let binary = |bytes, name| {
            ProgramSource::new(Api::Vulkan).unit(UnitSource::binary(stage, bytes, name))
        };
        let mut source = match (&outside, &written, &shader.code) {
            (Some(compiled), ..) => {
                entry_point = &compiled.entry_point;
                binary(&compiled.bytes, entry_point)
            }
            (_, Some(bytes), _) => binary(bytes, entry_point),
            (.., &Code::Listed(program)) => {
                shown = Some(program);
                let mut source = program.prepared(attempt)?;
                source.units.retain(|unit| unit.stage == stage);
                source
            }
            _ if entry_point != MAIN => {
                let message = format!("the entry point of GLSL is `main`, and not `{entry_point}`");
                return Err(attempt.source.stop(Status::Fail, shader.line, &message));
            }
            (.., &Code::File(_, sources)) => {
                shown = Some(sources);
                sources.as_glsl(stage)
            }
            (.., Code::Inline(_, parts)) => glsl(stage, parts),
            (.., &Code::Virtual(_, file)) => glsl(stage, &[self.script.virtual_files[file].1]),
            (.., Code::Binary(_)) => unreachable!("it is written as SPIR-V"),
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
