//! One test under one profile, on its way to a record.

use std::borrow::Cow;

use snout_compiler::{CompileError, Pipeline, Program, ProgramSource, Shader, Stage, compile};
use snout_device::{Device, Invocation, Watching};

use super::hash::ScriptHasher;
use super::outcome::{IrDump, SpirvDump};
use super::snippet::Source;
use super::{Budgets, Judged, MadeUp, Observed, Outcome, Runnable, Stop, driver, validate};
use crate::gl;
use crate::record::{self, Status};
use crate::session::Modules;
use crate::session::tools::compiler::Compiler;
use crate::session::tools::filter::SpirvFilter;

/// One test under one profile.
#[derive(Clone, Copy)]
pub(crate) struct Job<'a> {
    pub(crate) name: &'a str,
    /// The file that `text` is from.
    pub(crate) path: &'a str,
    pub(crate) text: &'a str,
    pub(crate) runnable: &'a dyn Runnable,
    pub(crate) profile: &'a str,
    pub(crate) pipeline: &'a Pipeline,
    pub(crate) compilers: &'a [Compiler],
    /// What each module passes through before it runs.
    pub(crate) filters: &'a [SpirvFilter],
    pub(crate) made_up: MadeUp<'a>,
}

impl<'a> Job<'a> {
    /// One that has no file, no outside program and no made-up input.
    #[cfg(any(test, fuzzing, clippy))]
    pub(crate) fn of_text(
        runnable: &'a dyn Runnable,
        text: &'a str,
        pipeline: &'a Pipeline,
    ) -> Job<'a> {
        Job {
            name: "test",
            path: "test",
            text,
            runnable,
            profile: "default",
            pipeline,
            compilers: &[],
            filters: &[],
            made_up: MadeUp::default(),
        }
    }

    /// The same job, on the very inputs that were made up for an earlier run of it.
    pub(crate) fn again(mut self, earlier: &'a record::Record) -> Job<'a> {
        self.made_up.earlier = Some(&earlier.inputs);
        self.made_up.extends = false;
        self
    }
}

/// What to do besides reaching a verdict.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct RunOptions {
    /// Leave out the record's hashes, which nobody will read.
    pub(crate) omit_hashes: bool,
    /// Fill in the record's outputs.
    pub(crate) capture_outputs: bool,
    /// Keep the numbers in them too, for a comparison with another run.
    pub(crate) keep_values: bool,
    /// Check the IR after each pass, the SPIR-V, and every claim about trip counts.
    pub(crate) validate: bool,
    pub(crate) keep_warnings: bool,
    pub(crate) keep_ir: bool,
    pub(crate) keep_spirv: bool,
    /// Have the device count the trips of the loops that have no static count.
    pub(crate) measure_trips: bool,
    pub(crate) watching: Watching,
    /// The one invocation whose prints are wanted.
    pub(crate) printing: Option<Invocation>,
    pub(crate) budgets: Budgets,
    /// The device's limits on time are doubled so many times.
    pub(crate) extra_limit_bits: u32,
}

/// A job that is under way, and what it has come to so far.
pub(crate) struct Attempt<'a> {
    pub(crate) job: Job<'a>,
    pub(crate) source: Source<'a>,
    pub(crate) pipeline: Cow<'a, Pipeline>,
    pub(crate) compilers: &'a [Compiler],
    pub(crate) filters: &'a [SpirvFilter],
    pub(crate) options: RunOptions,
    pub(crate) outcome: Outcome,
}

impl<'a> Attempt<'a> {
    pub(crate) fn new(job: &Job<'a>, options: RunOptions) -> Self {
        Attempt {
            job: *job,
            source: Source::new(job.path, job.text).of_program(job.runnable.sources()),
            pipeline: match options.validate {
                true => Cow::Owned(job.pipeline.clone().validate(true)),
                false => Cow::Borrowed(job.pipeline),
            },
            compilers: job.compilers,
            filters: job.filters,
            options,
            outcome: Outcome::default(),
        }
    }

    /// Ends it, with all that it had by then.
    pub(crate) fn finish(self, judged: Judged) -> Outcome {
        let Attempt {
            job,
            options,
            mut outcome,
            ..
        } = self;
        let record = &mut outcome.record;
        record.name = job.name.to_owned();
        record.path = job.path.to_owned();
        record.profile = job.profile.to_owned();
        record.filters = job.filters.iter().map(SpirvFilter::to_string).collect();
        record.status = Status::Pass;
        if let Err(stop) = judged {
            record.status = stop.status;
            record.reason = Some(stop.reason);
            outcome.failures = stop.failures;
        }
        if options.capture_outputs {
            record.outputs.get_or_insert_default();
        }
        if !options.keep_values {
            record.values = record::OrderedMap::default();
        }
        outcome
    }

    /// Records a program without running it. A device with a compiler of its own gets it too.
    pub(crate) fn only_compile(
        &mut self,
        source: &ProgramSource<'_>,
        device: Option<&mut dyn Device>,
    ) -> Judged {
        let compiled = compile(source, &self.pipeline);
        let program = compiled.map_err(|error| self.rejected(source, &error))?;
        let mut modules = self.record_compiled(source, &program)?;
        let Some(device) = device.filter(|device| device.abilities().compiles) else {
            // A module that was neither read nor given to a device has not been checked.
            let lack = program.shaders.iter().find_map(Shader::unread);
            return lack.map_or(Ok(()), |it| Err(Stop::unsupported(&it.to_string())));
        };
        device.reset(&snout_device::Options::default());
        driver::compile(self, &mut modules, source.api, device)
    }

    /// Notes what feeds the test. This comes first, so that an edit shows whatever the status.
    pub(super) fn record_inputs(
        &mut self,
        source: Option<&ProgramSource<'_>>,
        add_script: impl FnOnce(&mut ScriptHasher),
    ) {
        if self.options.omit_hashes {
            return;
        }
        let mut script = ScriptHasher::default();
        add_script(&mut script);
        let record = &mut self.outcome.record;
        record.source = source.map(snout_compiler::source_hash).map(record::Hash);
        record.script = Some(record::Hash(script.finish()));
    }

    /// Notes what the compiler made. Stages that it supplied itself have no statistics.
    pub(super) fn record_program(&mut self, modules: &Modules<'_>) {
        let program = modules.program;
        let outcome = &mut self.outcome;
        let pipeline = || modules.name.map(str::to_owned);
        let inserted = &program.inserted_passes_run;
        outcome.inserted_passes_run.extend_from_slice(inserted);
        let runs = program.trace.iter().map(|run| (pipeline(), run.clone()));
        outcome.passes.extend(runs);
        outcome.record.from_spirv |= program.shaders.iter().any(Shader::is_from_spirv);
        for shader in program.shaders.iter().filter(|it| !it.is_supplied()) {
            let stage = shader.stage();
            outcome.observed.push(Observed::of(shader, Vec::new()));
            outcome.record.shaders.push(record::Shader {
                stage,
                pipeline: pipeline(),
                stats: match shader.unread() {
                    Some(_) => record::Stats::default(),
                    None => shader.stats().iter().collect(),
                },
                uncounted: shader.unread().map(ToString::to_string),
                loops: shader.loops().iter().map(record_loop).collect(),
            });
            if self.options.keep_ir && shader.unread().is_none() {
                let text = shader.ir_text();
                outcome.ir.push(IrDump {
                    stage,
                    pipeline: pipeline(),
                    text,
                    cost: shader.cost(),
                });
            }
        }
    }

    /// What [`Self::record_program`] noted of these modules' stages.
    pub(super) fn recorded(
        &mut self,
        modules: &Modules<'_>,
    ) -> impl Iterator<Item = &mut record::Shader> {
        let shaders = self.outcome.record.shaders.iter_mut();
        shaders.filter(|recorded| {
            let mut own = modules.program.shaders.iter();
            recorded.pipeline.as_deref() == modules.name
                && own.any(|it| it.stage() == recorded.stage)
        })
    }

    /// Adds to each stage's statistics what the device has run of it, and keeps what it saw.
    pub(super) fn record_executed(&mut self, modules: &Modules<'_>, device: &mut dyn Device) {
        self.record_seen(modules, device);
        for shader in self.recorded(modules) {
            let loaded = modules.of(shader.stage).filter_map(|it| it.on_device);
            if let Some(executed) = loaded.map(|id| Some(device.counters(id)?.executed)).sum() {
                shader.stats.insert("executed", executed);
            }
        }
    }

    /// Moves the statistics by what the filters did to each stage's first module.
    fn count_filtered(&mut self, modules: &Modules<'_>) {
        for recorded in self.recorded(modules).filter(|it| it.uncounted.is_none()) {
            let module = modules.of(recorded.stage).next();
            let filtered = module.and_then(|module| module.filtered.as_ref());
            let mut shaders = modules.program.shaders.iter();
            let shader = shaders.find(|it| it.stage() == recorded.stage);
            // Our own figures would pass for the filter's, so without its output there are none.
            let figures = filtered
                .zip(shader)
                .map(|(it, own)| it.statistics(own.stats()));
            recorded.stats = figures.into_iter().flatten().collect();
        }
    }

    /// Counts what filters made, and keeps and validates every module, as the options ask.
    pub(super) fn record_modules(&mut self, modules: &mut Modules<'_>) -> Judged {
        let filtered = modules.apply_filters().map_err(|error| Stop::of(&error));
        if !self.filters.is_empty() {
            self.count_filtered(modules);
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
                    pipeline: modules.name.map(str::to_owned),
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
    pub(crate) fn record_compiled<'p>(
        &mut self,
        source: &ProgramSource<'_>,
        program: &'p Program,
    ) -> Judged<Modules<'p>>
    where
        'a: 'p,
    {
        if self.options.keep_warnings {
            self.outcome.warnings = self.source.diagnostics(source, &program.warnings);
        }
        let mut modules = Modules::new(program).through(self.filters);
        self.record_program(&modules);
        modules.emit_unused(gl::initial_variant(source.api));
        self.record_modules(&mut modules)?;
        Ok(modules)
    }

    /// What stops a program that did not compile.
    pub(crate) fn rejected(&mut self, source: &ProgramSource<'_>, error: &CompileError) -> Stop {
        if let CompileError::Internal { pass, .. } = error {
            self.outcome.broken_pass = Some(pass.clone());
        }
        self.source.rejected(source, error)
    }

    /// Records errors that the test asked for. Lines are left out, so that edits do not move them.
    pub(super) fn record_expected(&mut self, error: &CompileError) {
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
        formula: report.formula.as_ref().map(record::Formula::of),
        unreached: report.unreached,
        unrolled: report.unrolled,
        measured_trips: None,
    }
}
