//! Explains one test's failure: which pass causes it, and how little of the file it takes.

mod bisect;
mod reduce;

use std::path::Path;

use snout_compiler::Pipeline;

pub use bisect::Culprit;
pub(crate) use reduce::{Goal, Reduction};

use crate::corpus::Test;
use crate::diff::{self, Tolerance};
use crate::error::{Error, Result};
use crate::harness::{Harness, Mode};
use crate::record::{Record, Status};
use crate::runner::{self, Job, Outcome, RunOptions, Sources};
use crate::session::tools::filter::SpirvFilter;

impl Harness {
    /// For each of the file's profiles under which it behaves otherwise than unoptimised, the first
    /// pass after which it does.
    pub fn bisect(&self, file: impl AsRef<Path>) -> Result<Vec<Culprit>> {
        self.with_subjects(file.as_ref(), |subjects, text| {
            let mut culprits = Vec::new();
            for subject in subjects {
                let reference = subject.reference(text);
                if !has_run(&reference) {
                    let reason = reference.reason.unwrap_or_default();
                    let message = format!("does not run even unoptimised: {reason}");
                    return Err(Error::in_file(&subject.test.path, message));
                }
                culprits.extend(bisect::find(subject, text, &reference));
            }
            Ok(culprits)
        })
    }

    /// A small file that shows the same failure as this one, or the same difference between
    /// optimised and unoptimised outputs. It is an error if the file shows neither.
    pub fn reduce(&self, file: impl AsRef<Path>) -> Result<String> {
        Ok(self.reduce_for(file.as_ref(), &Goal::SameSymptom)?.text)
    }

    pub(crate) fn reduce_for(&self, file: &Path, goal: &Goal) -> Result<Reduction> {
        self.with_subjects(file, |subjects, text| {
            if subjects.iter().any(|subject| subject.sources.is_some()) {
                return Err(Error::in_file(
                    file,
                    "a program of loose files cannot be reduced",
                ));
            }
            reduce::shrink(subjects, text, goal)
        })
    }

    /// Gives `work` the file's contents, and the file under each of its profiles.
    fn with_subjects<R: Send>(
        &self,
        file: &Path,
        work: impl Fn(&[Subject], &str) -> Result<R> + Sync,
    ) -> Result<R> {
        if file.is_dir() {
            return Err(Error::in_file(file, "a folder, where one file is needed"));
        }
        let test = self.test_at(file)?;
        let plan = test.plan(&self.overrides)?;
        let subjects = plan.profiles.into_iter().map(|profile| Subject {
            harness: self,
            test: &test,
            sources: plan.sources.as_ref(),
            profile: profile.name,
            pipeline: profile.pipeline,
        });
        let subjects: Vec<Subject> = subjects.collect();
        self.on_worker(|| work(&subjects, &plan.text))
    }
}

/// The passes that run without optimisation too, each named like the option that asks for it.
const LOWERINGS: [&str; 2] = ["lower-fp64", "lower-int64"];

/// A test under one profile, to be run with other contents or a part of the pipeline.
struct Subject<'a> {
    harness: &'a Harness,
    test: &'a Test,
    sources: Option<&'a Sources>,
    profile: String,
    pipeline: Pipeline,
}

impl Subject<'_> {
    fn run(&self, text: &str, pipeline: &Pipeline) -> Outcome {
        self.run_through(text, pipeline, &self.harness.filters)
    }

    fn run_through(&self, text: &str, pipeline: &Pipeline, filters: &[SpirvFilter]) -> Outcome {
        let job = Job {
            name: &self.test.name,
            path: &self.test.path,
            text,
            sources: self.sources,
            profile: &self.profile,
            pipeline,
            filters,
        };
        let options = RunOptions {
            keep_values: true,
            ..self.harness.run_options(Mode::Capture)
        };
        self.harness
            .with_device(|device| runner::run_file(&job, options, device))
    }

    /// Runs it unoptimised and unfiltered, and without these lowerings.
    fn run_without(&self, text: &str, lowerings: &[&str]) -> Record {
        let mut pipeline = self.pipeline.clone().without_optimization();
        for lowering in lowerings {
            let setting = format!("{lowering}=false");
            pipeline = pipeline.option(&setting).expect("it is an option");
        }
        self.run_through(text, &pipeline, &[]).record
    }

    /// What the source means, with no pass to get it wrong.
    fn reference(&self, text: &str) -> Record {
        self.run_without(text, &LOWERINGS)
    }
}

/// Whether the shaders compiled and the script ran, whatever its probes saw.
fn has_run(record: &Record) -> bool {
    record.is_complete() || (record.status == Status::Fail && record.has_outputs())
}

/// How a run's status and outputs differ from the reference's.
fn changes(reference: &Record, record: &Record) -> Vec<String> {
    let mut differences = Vec::from_iter(diff::status(reference, record));
    if has_run(record) {
        differences.extend(diff::output_differences(
            reference,
            record,
            Tolerance::AnyNan,
        ));
    }
    differences.into_iter().map(|it| it.message).collect()
}
