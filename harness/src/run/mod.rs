//! From a test to its records.
//!
//! Whatever is in its files, the result is an [`Outcome`] for each profile: a mistake fails that
//! test with its line, a missing feature skips it, and a panic is its crash.

mod assertions;
mod devices;
mod dumps;
pub(crate) mod explain;
mod inside;
mod made_up;
mod panic;
mod room;
#[cfg(test)]
pub(crate) mod tests;
mod turns;

use std::time::Duration;

use snout_device::{Device, Invocation, Watching};

pub(crate) use devices::DeviceChoice;
pub(crate) use room::Stay;
pub(crate) use turns::never_ran;

use crate::corpus::{Overrides, Plan, Profile, Test};
use crate::error::Result;
use crate::formats::{Attempt, Job, Judged, MadeUp, Outcome, RunOptions, Stop};
use crate::judge::verdict::Reference;
use crate::record::{Coverage, DEFAULT_PROFILE, Record, Seeded, Seeds, Status};
use crate::session::tools::command;
use crate::session::tools::compiler::Compiler;
use crate::session::tools::filter::SpirvFilter;
use devices::with_cpu;
use dumps::Dumps;
use inside::Inside;
use turns::Turns;

/// How far a driver's or a filter's floats may be from the cpu device's, unless the corpus says.
/// It is twice the error that Vulkan allows a sine, the least exact of its common functions.
const DEFAULT_TOLERANCE: f64 = 0.001;

/// How tests are compiled and run.
#[derive(Clone, Debug)]
pub(crate) struct Runner {
    pub(crate) overrides: Overrides,
    pub(crate) validate: bool,
    pub(crate) random_inputs: Option<u64>,
    /// Whether stored inputs get more cases, where an edit has made them miss something.
    pub(crate) extends_inputs: bool,
    pub(crate) coverage: bool,
    /// Whether records are to have the trips that loops took.
    pub(crate) measure_trips: bool,
    /// The one invocation whose prints are wanted.
    pub(crate) printing: Option<Invocation>,
    pub(crate) device: DeviceChoice,
    pub(crate) shows_driver_output: bool,
    pub(crate) compilers: Vec<Compiler>,
    pub(crate) filters: Vec<SpirvFilter>,
    /// How long a driver may take over a test, and a compiler or a filter over a stage.
    pub(crate) timeout: Duration,
    pub(crate) dumps: Dumps,
    pub(crate) turns: Turns,
}

impl Default for Runner {
    fn default() -> Runner {
        Runner {
            overrides: Overrides::default(),
            validate: false,
            random_inputs: None,
            extends_inputs: false,
            coverage: false,
            measure_trips: false,
            printing: None,
            device: DeviceChoice::default(),
            shows_driver_output: false,
            compilers: Vec::new(),
            filters: Vec::new(),
            timeout: command::DEFAULT_TIMEOUT,
            dumps: Dumps::default(),
            turns: Turns::default(),
        }
    }
}

/// How far to take a test.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Mode {
    /// Compile and link, and keep the IR, the SPIR-V and what each pass did.
    Compile,
    /// Run the script, and let its probes decide.
    Verdict,
    /// Also hash what feeds it, for a results file.
    Record,
    /// Also record what it wrote.
    Capture,
    /// Also make the plain run, if a driver, a filter or a compiler of GLSL has a hand in this one.
    Check,
}

/// A test's runs.
#[derive(Default)]
pub(crate) struct Execution {
    /// One for each profile.
    pub(crate) outcomes: Vec<Outcome>,
    /// As many again, or none.
    pub(crate) references: Vec<Reference>,
    pub(crate) notes: Vec<String>,
    pub(crate) coverage: Coverage,
}

impl Execution {
    pub(crate) fn into_records(self) -> Vec<Record> {
        self.outcomes.into_iter().map(|it| it.record).collect()
    }
}

impl Runner {
    /// Whether no driver, filter or other compiler of GLSL has a hand in the results.
    pub(crate) fn is_plain(&self) -> bool {
        matches!(self.device, DeviceChoice::Cpu)
            && self.filters.is_empty()
            && !self.compilers.iter().any(Compiler::replaces_glsl)
    }

    /// Runs a test under each of its profiles. The only errors are those of writing dumps.
    pub(crate) fn execute(&self, test: &Test, mode: Mode, seeds: &Seeds) -> Result<Execution> {
        let plan = match test.plan(&self.overrides) {
            Ok(plan) => plan,
            Err(error) => return Ok(self.not_run(test, Status::Fail, &error.to_string())),
        };
        let mut execution = Execution {
            notes: plan.notes.clone(),
            ..Execution::default()
        };
        let path = plan.contents.path.to_string_lossy();
        for profile in &plan.profiles {
            let traced = (mode == Mode::Compile).then(|| profile.pipeline.clone().trace(true));
            // Profiles that are compared with each other need the same inputs.
            let first = execution
                .outcomes
                .first()
                .and_then(|it| Seeded::of(&it.record));
            let stored = seeds.get(&profile.name);
            let job = Job {
                name: &test.case.name,
                path: &path,
                text: &plan.contents.text,
                runnable: &*plan.contents.runnable,
                profile: &profile.name,
                pipeline: traced.as_ref().unwrap_or(&profile.pipeline),
                compilers: &self.compilers,
                filters: &self.filters,
                made_up: self.made_up(&plan, stored.or(first.as_ref())),
            };
            let mut options = self.run_options(mode);
            options.budgets = plan.budgets;
            let asserted = self.assertions(profile, mode);
            options.keep_ir |= assertions::need_ir(asserted);
            let mut outcome = match mode {
                Mode::Compile => compile_job(&job, options),
                _ => self.with_device(|device| run_job(&job, options, device)),
            };
            if mode != Mode::Compile {
                let inside = Inside { job: &job, options };
                self.look_inside(inside, &plan, &mut outcome, &mut execution);
            }
            complete(&mut outcome, &plan, profile);
            assertions::check(asserted, &mut outcome);
            if !outcome.record.is_complete() && stored.is_some() {
                keep_inputs(&mut outcome.record, job.made_up);
            }
            self.turns.note(profile, &outcome);
            match self.dumps.write(&outcome) {
                Err(error) if error.is_impossible_name() => {
                    outcome.record.status = Status::Fail;
                    outcome.record.reason = Some(format!("cannot write the dump {error}"));
                }
                written => written?,
            }
            if options.keep_values {
                let plain = reference(job.again(&outcome.record), options, &plan, profile);
                execution.references.push(plain);
            }
            execution.outcomes.push(outcome);
        }
        Ok(execution)
    }

    /// Adds the hazards, the prints and the coverage of a run that is to join `execution`.
    fn look_inside(
        &self,
        inside: Inside<'_>,
        plan: &Plan,
        outcome: &mut Outcome,
        execution: &mut Execution,
    ) {
        let notes = &mut execution.notes;
        notes.extend(inside.find_hazards(outcome, &plan.allowed));
        inside.print(outcome);
        // Every profile runs the same lines, which are to count once.
        let is_first = execution.outcomes.is_empty();
        if self.coverage && (is_first || self.measure_trips) {
            let coverage = is_first.then_some(&mut execution.coverage);
            notes.extend(inside.count(outcome, coverage));
        }
    }

    /// The flag's seed comes first, then the corpus's, and then the one that a test had.
    fn made_up<'a>(&self, plan: &'a Plan, earlier: Option<&'a Seeded>) -> MadeUp<'a> {
        let seed = self
            .random_inputs
            .or(plan.random_inputs)
            .or(earlier.map(|it| it.seed));
        MadeUp {
            seed,
            earlier: earlier
                .filter(|it| Some(it.seed) == seed)
                .map(|it| &it.recipes),
            extends: self.extends_inputs,
            pins: &plan.pins,
            tolerance: plan.tolerance,
        }
    }

    pub(crate) fn run_options(&self, mode: Mode) -> RunOptions {
        RunOptions {
            omit_hashes: mode == Mode::Verdict,
            capture_outputs: matches!(mode, Mode::Capture | Mode::Check),
            keep_values: mode == Mode::Check && !self.is_plain(),
            validate: self.validate,
            keep_warnings: mode == Mode::Compile,
            keep_ir: mode == Mode::Compile || self.dumps.ir.is_some(),
            keep_spirv: mode == Mode::Compile || self.dumps.spirv.is_some(),
            measure_trips: self.measure_trips,
            watching: Watching::Workgroups,
            printing: self.printing,
            budgets: self.overrides.budgets,
            extra_limit_bits: 0,
        }
    }

    /// The outcomes of a test that did not get as far as the compiler.
    pub(crate) fn not_run(&self, test: &Test, status: Status, reason: &str) -> Execution {
        let record = |profile: &str| Record {
            name: test.case.name.clone(),
            path: test.case.path.to_string_lossy().into_owned(),
            profile: profile.to_owned(),
            device: self.device.name().to_owned(),
            status,
            reason: Some(reason.to_owned()),
            ..Record::default()
        };
        let outcome = |profile: &str| Outcome {
            record: record(profile),
            ..Outcome::default()
        };
        let outcomes = match &self.overrides.only[..] {
            [] => vec![outcome(DEFAULT_PROFILE)],
            only => only.iter().map(|profile| outcome(profile)).collect(),
        };
        Execution {
            outcomes,
            ..Execution::default()
        }
    }
}

/// Runs one job. After a crash, the device's state is unknown and it should be replaced.
pub(crate) fn run_job(job: &Job<'_>, options: RunOptions, device: &mut dyn Device) -> Outcome {
    let device_name = device.name().to_owned();
    let mut outcome = attempt(job, options, |attempt| {
        match job.runnable.run(attempt, Some(device))? {
            None => Ok(()),
            Some(source) if job.made_up.seed.is_some() && device.abilities().runs => {
                made_up::run(attempt, &source, device)
            }
            Some(source) => attempt.only_compile(&source, Some(device)),
        }
    });
    outcome.record.device = device_name;
    outcome
}

/// Compiles and links the program of a job, and runs nothing.
pub(crate) fn compile_job(job: &Job<'_>, options: RunOptions) -> Outcome {
    attempt(job, options, |attempt| {
        match job.runnable.run(attempt, None)? {
            None => Ok(()),
            Some(source) => attempt.only_compile(&source, None),
        }
    })
}

fn attempt<'a>(
    job: &Job<'a>,
    options: RunOptions,
    work: impl FnOnce(&mut Attempt<'a>) -> Judged,
) -> Outcome {
    let mut attempt = Attempt::new(job, options);
    let crash = |message| Err(Stop::without_place(Status::Crash, message));
    let judged = panic::catch(|| work(&mut attempt)).unwrap_or_else(crash);
    attempt.finish(judged)
}

/// A test that does not get as far as its inputs for a while must not lose them.
fn keep_inputs(record: &mut Record, made_up: MadeUp<'_>) {
    record.random_inputs = made_up.seed;
    for (stage, recipe) in made_up.earlier.into_iter().flat_map(|it| it.iter()) {
        if record.inputs.get(stage).is_none() {
            record.inputs.insert(stage.to_owned(), recipe.clone());
        }
    }
}

/// Adds to a record what the plan says, and what its format left beside it.
fn complete(outcome: &mut Outcome, plan: &Plan, profile: &Profile) {
    let Outcome {
        record, failures, ..
    } = outcome;
    if let Some(first) = failures.first() {
        let details: Vec<&str> = failures.iter().map(|it| it.rendered.trim_end()).collect();
        record.detail = Some(details.join("\n"));
        record.line = first.line;
        record.file.clone_from(&first.file);
    }
    record.xfail.clone_from(&plan.xfail);
    record.settings.clone_from(&profile.settings);
    let pins = plan.pins.iter().filter(|_| record.random_inputs.is_some());
    record.settings.extend(pins.map(ToString::to_string));
}

/// Runs a job again on the cpu device, with snout's own GLSL and no filter.
fn reference(job: Job<'_>, options: RunOptions, plan: &Plan, profile: &Profile) -> Reference {
    let mut compilers = job.compilers.to_vec();
    compilers.retain(|compiler| !compiler.replaces_glsl());
    let job = Job {
        compilers: &compilers,
        filters: &[],
        ..job
    };
    let unchecked = RunOptions {
        validate: false,
        ..options
    };
    let mut outcome = with_cpu(|device: &mut dyn Device| run_job(&job, unchecked, device));
    // A driver shows no hazards, so `--validate` looks for them here.
    Inside { job: &job, options }.find_hazards(&mut outcome, &plan.allowed);
    complete(&mut outcome, plan, profile);
    Reference {
        record: outcome.record,
        has_probes: outcome.has_probes,
        tolerance: plan.tolerance.unwrap_or(DEFAULT_TOLERANCE),
    }
}
