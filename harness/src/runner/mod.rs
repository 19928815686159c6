//! Runs one file under one pipeline, and makes a record of it.
//!
//! Whatever is in the file, the result is an [`Outcome`]: a mistake fails that test with its line,
//! a missing feature skips it, and a panic is its crash.

mod compiler_test;
mod driver;
mod panic;
mod program;
mod random_inputs;
mod separate;
mod shader_test;
mod snippet;
#[cfg(test)]
pub(crate) mod tests;
mod validate;
mod verdict;

use std::borrow::Cow;
use std::path::Path;

use snout_compiler::{CompileError, PassRun, Pipeline, ProgramSource, Stage};
use snout_device::Device;

use crate::gl;
use crate::record::{self, Record, Status};
use crate::script::ScriptHasher;
use crate::session::Modules;
use crate::session::tools::filter::SpirvFilter;

pub(crate) use program::{SourceFile, Sources};
use snippet::Source;
use verdict::{Judged, Verdict};

/// The suffixes of compiler tests.
const STAGE_SUFFIXES: [(&str, Stage); 6] = [
    ("vert", Stage::Vertex),
    ("tesc", Stage::TessControl),
    ("tese", Stage::TessEval),
    ("geom", Stage::Geometry),
    ("frag", Stage::Fragment),
    ("comp", Stage::Compute),
];

/// One file under one profile.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Job<'a> {
    pub(crate) name: &'a str,
    pub(crate) path: &'a Path,
    pub(crate) text: &'a str,
    /// The files of a program, whose script `text` then is.
    pub(crate) sources: Option<&'a Sources>,
    pub(crate) profile: &'a str,
    pub(crate) pipeline: &'a Pipeline,
    /// What each module passes through before it runs.
    pub(crate) filters: &'a [SpirvFilter],
}

/// What to do besides reaching a verdict.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct RunOptions {
    /// Fill in [`Record::outputs`].
    pub(crate) capture_outputs: bool,
    /// Keep the numbers in them too, for a comparison with another run.
    pub(crate) keep_values: bool,
    /// Check the IR after each pass, the SPIR-V, and every claim about trip counts.
    pub(crate) validate: bool,
    /// Run a program that has no script on inputs made from this seed.
    pub(crate) random_inputs: Option<u64>,
    pub(crate) keep_ir: bool,
    pub(crate) keep_spirv: bool,
}

/// A record, and the things that are too large or too changeable to be part of it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Outcome {
    pub(crate) record: Record,
    /// What is behind a status other than `pass` and `skip`.
    pub(crate) failures: Vec<Failure>,
    /// The compiler's warnings. Only [`compile_file`] renders them.
    pub(crate) warnings: Vec<Failure>,
    pub(crate) ir: Vec<IrDump>,
    pub(crate) spirv: Vec<SpirvDump>,
    /// Each run of a pass, if the pipeline traces them.
    pub(crate) passes: Vec<PassRun>,
    /// The pass that panicked or made invalid IR, if one did.
    pub(crate) broken_pass: Option<String>,
    /// The inserted passes that ran.
    pub(crate) inserted_passes_run: Vec<String>,
    /// Whether the script has a probe that can fail it.
    pub(crate) has_probes: bool,
}

/// One thing that is wrong with a test.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Failure {
    /// The file that `line` is in, if it is a shader of a program.
    pub(crate) file: Option<String>,
    pub(crate) line: Option<u32>,
    /// What is wrong, in one line.
    pub(crate) message: String,
    /// The message with the file's name and a snippet, as plain text.
    pub(crate) rendered: String,
}

/// The final IR of one stage.
#[derive(Clone, Debug)]
pub(crate) struct IrDump {
    pub(crate) stage: Stage,
    pub(crate) text: String,
}

/// One SPIR-V module.
#[derive(Clone, Debug)]
pub(crate) struct SpirvDump {
    pub(crate) stage: Stage,
    /// Counts the stage's modules from 0, in the order in which the script needed them.
    pub(crate) variant: usize,
    pub(crate) words: Vec<u32>,
}

fn stage_of(path: &Path) -> Option<Stage> {
    let suffix = path.extension()?;
    STAGE_SUFFIXES
        .iter()
        .find(|entry| suffix == entry.0)
        .map(|entry| entry.1)
}

/// Whether a file's suffix is that of a shader test or a compiler test.
pub(crate) fn is_test_file(path: &Path) -> bool {
    path.extension()
        .is_some_and(|suffix| suffix == "shader_test")
        || stage_of(path).is_some()
}

/// Runs a test. After a crash, the device's state is unknown and it should be replaced.
pub(crate) fn run_file(job: &Job<'_>, options: RunOptions, device: &mut dyn Device) -> Outcome {
    let device_name = device.name().to_owned();
    let mut outcome = Run::perform(job, options, |run| match stage_of(job.path) {
        Some(stage) => compiler_test::run(run, stage),
        None => shader_test::run(run, device),
    });
    outcome.record.device = device_name;
    outcome
}

/// Compiles and links the program of a test, or a loose shader, and runs nothing.
pub(crate) fn compile_file(job: &Job<'_>, options: RunOptions) -> Outcome {
    Run::perform(job, options, |run| {
        run.keeps_warnings = true;
        match stage_of(job.path) {
            Some(stage) => compiler_test::compile_only(run, stage),
            None => shader_test::compile_only(run),
        }
    })
}

/// A test on its way to an outcome.
struct Run<'a> {
    source: Source<'a>,
    pipeline: Cow<'a, Pipeline>,
    filters: &'a [SpirvFilter],
    options: RunOptions,
    keeps_warnings: bool,
    outcome: Outcome,
}

impl<'a> Run<'a> {
    fn perform(
        job: &Job<'_>,
        options: RunOptions,
        test: impl FnOnce(&mut Run<'_>) -> Judged,
    ) -> Outcome {
        let script = job.sources.and_then(|sources| sources.script.as_deref());
        let path = script.unwrap_or(job.path).to_string_lossy();
        let mut run = Run {
            source: Source::new(&path, job.text).of_program(job.sources),
            pipeline: match options.validate {
                true => Cow::Owned(job.pipeline.clone().validate(true)),
                false => Cow::Borrowed(job.pipeline),
            },
            filters: job.filters,
            options,
            keeps_warnings: false,
            outcome: Outcome::default(),
        };
        let judged = panic::catch(|| test(&mut run))
            .unwrap_or_else(|message| Err(Verdict::without_place(Status::Crash, message)));

        let mut outcome = run.outcome;
        let record = &mut outcome.record;
        record.name = job.name.to_owned();
        record.path = path.to_string();
        record.profile = job.profile.to_owned();
        record.filters = job.filters.iter().map(SpirvFilter::to_string).collect();
        record.status = Status::Pass;
        if let Err(verdict) = judged {
            (record.status, record.reason) = (verdict.status, Some(verdict.reason));
            outcome.failures = verdict.failures;
        }
        if options.capture_outputs {
            record.outputs.get_or_insert_default();
        }
        if !options.keep_values {
            record.values = record::OrderedMap::default();
        }
        outcome
    }

    /// Notes what feeds the test. This comes first, so that an edit shows whatever the status.
    fn record_inputs(&mut self, source: Option<&ProgramSource<'_>>, script: &ScriptHasher) {
        let record = &mut self.outcome.record;
        record.source = source.map(snout_compiler::source_hash).map(record::Hash);
        record.script = Some(record::Hash(script.finish()));
    }

    /// Notes what the compiler made. Stages that it supplied itself have no statistics.
    fn record_program(&mut self, modules: &Modules<'_>) {
        let (program, outcome) = (modules.program, &mut self.outcome);
        outcome
            .inserted_passes_run
            .clone_from(&program.inserted_passes_run);
        outcome.passes.clone_from(&program.trace);
        for shader in program
            .shaders
            .iter()
            .filter(|shader| !shader.is_supplied())
        {
            let stage = shader.stage();
            outcome.record.shaders.push(record::Shader {
                stage,
                stats: shader.stats().iter().collect(),
                loops: shader.loops().iter().map(record_loop).collect(),
            });
            if self.options.keep_ir && !shader.is_passthrough() {
                let text = shader.ir_text();
                outcome.ir.push(IrDump { stage, text });
            }
        }
    }

    /// A stage that was given as SPIR-V has no IR, so its statistics are those of the binary.
    fn count_passthrough(&mut self, modules: &Modules<'_>) -> Judged {
        let shaders = &modules.program.shaders;
        for shader in &mut self.outcome.record.shaders {
            let is_passthrough =
                (shaders.iter()).any(|it| it.stage() == shader.stage && it.is_passthrough());
            if let Some(module) = modules.of(shader.stage).next().filter(|_| is_passthrough) {
                let statistics = module.statistics().map_err(|error| Verdict::of(&error))?;
                shader.stats = statistics.iter().collect();
            }
        }
        Ok(())
    }

    /// Counts what filters made, and keeps and validates every module, as the options ask.
    fn record_modules(&mut self, modules: &mut Modules<'_>) -> Judged {
        self.count_passthrough(modules)?;
        let filtered = modules.apply_filters().map_err(|error| Verdict::of(&error));
        for shader in self
            .outcome
            .record
            .shaders
            .iter_mut()
            .filter(|_| !self.filters.is_empty())
        {
            // Our own figures would pass for the filter's, so without its output there are none.
            let first = modules
                .of(shader.stage)
                .next()
                .and_then(|module| module.filtered.as_ref());
            shader.stats = first
                .iter()
                .flat_map(|filtered| filtered.statistics.iter())
                .collect();
        }
        let all = || {
            Stage::ALL
                .iter()
                .flat_map(|&stage| modules.of(stage).enumerate())
        };
        if self.options.keep_spirv {
            self.outcome
                .spirv
                .extend(all().map(|(variant, module)| SpirvDump {
                    stage: module.stage,
                    variant,
                    words: module.words().to_vec(),
                }));
        }
        if self.options.validate {
            all().try_for_each(|(_, module)| validate::spirv(module.stage, &module.spirv.words))?;
        }
        filtered
    }

    /// Records a program that is not run.
    fn record_compiled<'p>(
        &mut self,
        source: &ProgramSource<'_>,
        program: &'p snout_compiler::Program,
    ) -> Judged<Modules<'p>>
    where
        'a: 'p,
    {
        if self.keeps_warnings {
            self.outcome.warnings = self.source.diagnostics(source, &program.warnings);
        }
        let mut modules = Modules::new(program).through(self.filters);
        self.record_program(&modules);
        modules.emit_unused(gl::initial_variant(source.api));
        self.record_modules(&mut modules)?;
        Ok(modules)
    }

    /// The verdict on a program that did not compile.
    fn rejected(&mut self, source: &ProgramSource<'_>, error: &CompileError) -> Verdict {
        if let CompileError::Internal { pass, .. } = error {
            self.outcome.broken_pass = Some(pass.clone());
        }
        self.source.rejected(source, error)
    }

    /// Records errors that the test asked for. Lines are left out, so that edits do not move them.
    fn record_expected(&mut self, error: &CompileError) {
        let messages = error.diagnostics().iter().map(|d| d.message.clone());
        self.outcome.record.diagnostics = messages.collect();
    }
}

fn record_loop(report: &snout_compiler::LoopReport) -> record::Loop {
    record::Loop {
        name: report.name.clone(),
        file: report.file.clone(),
        line: report.line,
        trips: report.trips,
        max_trips: report.max_trips,
        unrolled: report.unrolled,
    }
}
