//! One test, under each of its profiles.

use std::path::PathBuf;

use snout_device::Device;

use super::Harness;
use super::devices::with_cpu;
use crate::corpus::{Plan, Profile, Test};
use crate::error::Result;
use crate::record::{DEFAULT_PROFILE, Record, Seeds, Status};
use crate::runner::{self, Job, Outcome, RunOptions};
use crate::verdict::Reference;
use crate::{files, paths};

/// How far to take a test.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Mode {
    /// Compile and link, and keep the IR, the SPIR-V and what each pass did.
    Compile,
    /// Run the script, and let its probes decide.
    Probe,
    /// Also record what it wrote.
    Capture,
    /// Also make the plain run, if a driver or a filter has a hand in this one.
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
}

impl Execution {
    pub(crate) fn into_records(self) -> Vec<Record> {
        self.outcomes.into_iter().map(|it| it.record).collect()
    }
}

/// The folders that get a file for each shader or picture.
#[derive(Clone, Debug, Default)]
pub(crate) struct Dumps {
    pub(crate) ir: Option<PathBuf>,
    pub(crate) spirv: Option<PathBuf>,
    pub(crate) artifacts: Option<PathBuf>,
}

impl Harness {
    /// Runs a test under each of its profiles. The only errors are those of writing dumps.
    pub(crate) fn execute(&self, test: &Test, mode: Mode, seeds: &Seeds) -> Result<Execution> {
        if let Some(reason) = self.baseline.reason_to_skip(test) {
            return Ok(self.not_run(test, Status::Skip, &reason));
        }
        let plan = match test.plan(&self.overrides) {
            Ok(plan) => plan,
            Err(error) => return Ok(self.not_run(test, Status::Fail, &error.to_string())),
        };
        let mut execution = Execution {
            notes: plan.notes.clone(),
            ..Execution::default()
        };
        for profile in &plan.profiles {
            let traced = (mode == Mode::Compile).then(|| profile.pipeline.clone().trace(true));
            let job = Job {
                name: &test.name,
                path: &test.path,
                text: &plan.text,
                sources: plan.sources.as_ref(),
                profile: &profile.name,
                pipeline: traced.as_ref().unwrap_or(&profile.pipeline),
                filters: &self.filters,
            };
            let mut options = self.run_options(mode);
            options.random_inputs = options.random_inputs.or(seeds.get(&profile.name));
            let mut outcome = match mode {
                Mode::Compile => runner::compile_file(&job, options),
                _ => self.with_device(|device| runner::run_file(&job, options, device)),
            };
            complete(&mut outcome, &plan, profile);
            self.turns.note(profile, &outcome);
            match self.dumps.write(&outcome) {
                Err(error) if error.is_impossible_name() => {
                    outcome.record.status = Status::Fail;
                    outcome.record.reason = Some(format!("cannot write the dump {error}"));
                }
                written => written?,
            }
            execution.outcomes.push(outcome);
            if options.keep_values {
                execution
                    .references
                    .push(reference(job, options, &plan, profile));
            }
        }
        Ok(execution)
    }

    pub(crate) fn run_options(&self, mode: Mode) -> RunOptions {
        RunOptions {
            capture_outputs: matches!(mode, Mode::Capture | Mode::Check),
            keep_values: mode == Mode::Check && self.is_foreign(),
            validate: self.validate,
            random_inputs: self.random_inputs,
            keep_ir: mode == Mode::Compile || self.dumps.ir.is_some(),
            keep_spirv: mode == Mode::Compile || self.dumps.spirv.is_some(),
        }
    }

    /// The outcomes of a test that did not get as far as the compiler.
    fn not_run(&self, test: &Test, status: Status, reason: &str) -> Execution {
        let record = |profile: &str| Record {
            name: test.name.clone(),
            path: test.path.to_string_lossy().into_owned(),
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

/// Adds to a record what the runner does not know, or leaves beside it.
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
}

/// Runs a job again on the cpu device, with no filter.
fn reference(job: Job<'_>, options: RunOptions, plan: &Plan, profile: &Profile) -> Reference {
    let job = Job {
        filters: &[],
        ..job
    };
    let options = RunOptions {
        validate: false,
        ..options
    };
    let mut outcome = with_cpu(|device: &mut dyn Device| runner::run_file(&job, options, device));
    complete(&mut outcome, plan, profile);
    Reference {
        record: outcome.record,
        has_probes: outcome.has_probes,
        tolerance: plan.tolerance,
    }
}

impl Dumps {
    fn write(&self, outcome: &Outcome) -> Result<()> {
        let record = &outcome.record;
        if let Some(folder) = &self.ir {
            for dump in &outcome.ir {
                let name = record.ir_file_name(dump.stage.short_name());
                files::write(&paths::below(folder, &name), &dump.text)?;
            }
        }
        if let Some(folder) = &self.spirv {
            for dump in &outcome.spirv {
                let name = record.file_name(&match (dump.stage.short_name(), dump.variant) {
                    (stage, 0) => format!("{stage}.spv"),
                    (stage, variant) => format!("{stage}.{variant}.spv"),
                });
                files::write(
                    &paths::below(folder, &name),
                    bytemuck::cast_slice::<u32, u8>(&dump.words),
                )?;
            }
        }
        Ok(())
    }
}
