//! One test, under each of its profiles.

use std::path::PathBuf;

use snout_compiler::Pipeline;

use super::Harness;
use crate::corpus::{Plan, Test};
use crate::error::{Error, InFile, Result};
use crate::files;
use crate::record::{DEFAULT_PROFILE, Record, Status};
use crate::runner::{self, Job, Outcome, RunOptions};

/// How far to take a test.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Mode {
    /// Compile and link, and keep the IR, the SPIR-V and what each pass did.
    Compile,
    /// Run the script, and let its probes decide.
    Probe,
    /// Also record what it wrote.
    Capture,
}

/// The folders that get a file for each shader or picture.
#[derive(Clone, Debug, Default)]
pub(crate) struct Dumps {
    pub(crate) ir: Option<PathBuf>,
    pub(crate) spirv: Option<PathBuf>,
    pub(crate) artifacts: Option<PathBuf>,
}

impl Harness {
    /// A record for each of the test's profiles. The only errors are those of writing dumps.
    pub(crate) fn execute(&self, test: &Test, mode: Mode) -> Result<Vec<Record>> {
        Ok(self
            .outcomes(test, mode)?
            .into_iter()
            .map(|outcome| outcome.record)
            .collect())
    }

    /// Reads a test, and works out its pipelines. The bytes of a program are those of its script.
    pub(crate) fn plan(&self, test: &Test) -> Result<(Vec<u8>, Plan)> {
        let config = test.config.as_ref().as_ref().map_err(Error::clone)?;
        let sources = test.sources(config)?;
        let path = match &sources {
            Some(sources) => sources.script.as_ref(),
            None => Some(&test.path),
        };
        let mut bytes = path.map_or(Ok(Vec::new()), |path| runner::read(path).in_file(path))?;
        files::mend_line_ends(&mut bytes);
        let plan = Plan::new(path.unwrap_or(&test.path), &bytes, config, &self.overrides)?;
        Ok((bytes, Plan { sources, ..plan }))
    }

    /// Like [`execute`](Self::execute), with what the compiler made beside each record.
    pub(crate) fn outcomes(&self, test: &Test, mode: Mode) -> Result<Vec<Outcome>> {
        if let Some(reason) = self.baseline.reason_to_skip(test) {
            return Ok(self.not_run(test, Status::Skip, &reason));
        }
        let (bytes, plan) = match self.plan(test) {
            Ok(planned) => planned,
            Err(error) => return Ok(self.not_run(test, Status::Fail, &error.to_string())),
        };
        let outcome = |(profile, pipeline): (String, Pipeline)| {
            let (profile, pipeline) = (&profile, &pipeline.trace(mode == Mode::Compile));
            let job = Job {
                name: &test.name,
                path: &test.path,
                bytes: &bytes,
                sources: plan.sources.as_ref(),
                profile,
                pipeline,
                filters: &self.filters,
            };
            let mut outcome = self.perform(&job, mode);
            let record = &mut outcome.record;
            let details: Vec<&str> = outcome
                .failures
                .iter()
                .map(|f| f.rendered.trim_end())
                .collect();
            record.detail = (!details.is_empty()).then(|| details.join("\n"));
            record.line = outcome.failures.first().and_then(|failure| failure.line);
            record.file = (outcome.failures.first()).and_then(|failure| failure.file.clone());
            record.xfail = plan.xfail.clone();
            self.dumps.write(&outcome)?;
            Ok(outcome)
        };
        plan.profiles.into_iter().map(outcome).collect()
    }

    /// Runs one job on the chosen device, and writes nothing.
    pub(crate) fn perform(&self, job: &Job, mode: Mode) -> Outcome {
        let options = RunOptions {
            capture_outputs: mode == Mode::Capture,
            validate: self.validate,
            random_inputs: self.random_inputs,
            keep_ir: mode == Mode::Compile || self.dumps.ir.is_some(),
            keep_spirv: mode == Mode::Compile || self.dumps.spirv.is_some(),
        };
        match mode {
            Mode::Compile => runner::compile_file(job, options),
            Mode::Probe | Mode::Capture => {
                self.with_device(|device| runner::run_file(job, options, device))
            }
        }
    }

    /// The outcomes of a test that did not get as far as the compiler.
    fn not_run(&self, test: &Test, status: Status, reason: &str) -> Vec<Outcome> {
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
        match &self.overrides.only[..] {
            [] => vec![outcome(DEFAULT_PROFILE)],
            only => only.iter().map(|profile| outcome(profile)).collect(),
        }
    }
}

impl Dumps {
    fn write(&self, outcome: &Outcome) -> Result<()> {
        let record = &outcome.record;
        if let Some(folder) = &self.ir {
            for dump in &outcome.ir {
                let name = record.ir_file_name(dump.stage.short_name());
                files::write(&files::below(folder, &name), &dump.text)?;
            }
        }
        if let Some(folder) = &self.spirv {
            for dump in &outcome.spirv {
                let name = record.file_name(&match (dump.stage.short_name(), dump.variant) {
                    (stage, 0) => format!("{stage}.spv"),
                    (stage, variant) => format!("{stage}.{variant}.spv"),
                });
                files::write(
                    &files::below(folder, &name),
                    bytemuck::cast_slice::<u32, u8>(&dump.words),
                )?;
            }
        }
        Ok(())
    }
}
