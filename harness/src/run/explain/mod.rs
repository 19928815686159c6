//! Explains one test's failure: which pass causes it, and how little of the file it takes.

mod bisect;
mod reduce;

use std::cell::RefCell;

use snout_compiler::Pipeline;

pub use bisect::Culprit;
pub(crate) use reduce::{Goal, Reduced, Reduction, write_all};

use super::{Mode, Runner, run_job};
use crate::corpus::{Plan, Profile, Test};
use crate::error::{Error, Result};
use crate::formats::{Job, Outcome, RunOptions};
use crate::judge::diff::{self, Tolerance};
use crate::record::{Record, Seeded, Status};
use crate::session::tools::filter::SpirvFilter;
use reduce::Workshop;

impl Runner {
    /// The first guilty pass under each of the test's profiles that has one.
    pub(crate) fn bisect(&self, test: &Test) -> Result<Vec<Culprit>> {
        let plan = test.plan(&self.overrides)?;
        let text = &plan.contents.text;
        let mut culprits = Vec::new();
        for subject in &self.subjects(test, &plan, None) {
            let reference = subject.reference(text);
            if !has_run(&reference) {
                let reason = reference.reason.unwrap_or_default();
                let message = format!("does not run even unoptimised: {reason}");
                return Err(Error::in_file(&test.case.path, message));
            }
            culprits.extend(bisect::find(subject, text, &reference));
        }
        Ok(culprits)
    }

    pub(crate) fn reduce(&self, test: &Test, goal: &Goal) -> Result<Reduction> {
        let plan = test.plan(&self.overrides)?;
        if let Some(kind) = plan.contents.runnable.irreducible_as() {
            let message = format!("{kind} cannot be reduced");
            return Err(Error::in_file(&test.case.path, message));
        }
        let copy = test.case.loader.copy().transpose()?;
        let workshop = copy.map(Workshop::new).transpose()?;
        let of_program = workshop.as_ref().map(|it| it.copy.text());
        let text = of_program.as_ref().unwrap_or(&plan.contents.text);
        reduce::shrink(&self.subjects(test, &plan, workshop.as_ref()), text, goal)
    }

    fn subjects<'a>(
        &'a self,
        test: &'a Test,
        plan: &'a Plan,
        workshop: Option<&'a Workshop>,
    ) -> Vec<Subject<'a>> {
        let subjects = plan.profiles.iter().map(|profile| Subject {
            runner: self,
            test,
            plan,
            profile,
            workshop,
            inputs: RefCell::default(),
        });
        subjects.collect()
    }
}

/// The passes that run without optimisation too, each named like the option that asks for it.
const LOWERINGS: [&str; 2] = ["lower-fp64", "lower-int64"];

/// A test under one profile, to be run with other contents or a part of the pipeline.
struct Subject<'a> {
    runner: &'a Runner,
    test: &'a Test,
    plan: &'a Plan,
    profile: &'a Profile,
    /// With one, a text is that of all the files of a program.
    workshop: Option<&'a Workshop>,
    /// The latest text whose inputs were made up, with those. Each search would find the same.
    inputs: RefCell<Option<(String, Seeded)>>,
}

impl Subject<'_> {
    /// Runs it as the profile does.
    fn run(&self, text: &str) -> Outcome {
        self.run_through(text, &self.profile.pipeline, &self.runner.filters)
    }

    fn run_through(&self, text: &str, pipeline: &Pipeline, filters: &[SpirvFilter]) -> Outcome {
        let (whole, mut inputs) = (text, self.inputs.borrow_mut());
        inputs.take_if(|it| it.0 != whole);
        let edited = self.workshop.map(|it| it.load(text));
        let (contents, text) = match edited.as_deref() {
            None => (&self.plan.contents, text),
            Some(Ok(contents)) => (contents, &*contents.text),
            Some(Err(error)) => {
                let failed = self
                    .runner
                    .not_run(self.test, Status::Fail, &error.to_string());
                return failed.outcomes.into_iter().next().unwrap_or_default();
            }
        };
        let job = Job {
            name: &self.test.case.name,
            path: &contents.path.to_string_lossy(),
            text,
            runnable: &*contents.runnable,
            profile: &self.profile.name,
            pipeline,
            compilers: &self.runner.compilers,
            filters,
            made_up: self
                .runner
                .made_up(self.plan, inputs.as_ref().map(|it| &it.1)),
        };
        let options = RunOptions {
            keep_values: true,
            budgets: self.plan.budgets,
            ..self.runner.run_options(Mode::Capture)
        };
        let outcome = self
            .runner
            .with_device(|device| run_job(&job, options, device));
        if inputs.is_none() && outcome.record.is_complete() {
            *inputs = Seeded::of(&outcome.record).map(|it| (whole.to_owned(), it));
        }
        outcome
    }

    /// Runs it unoptimised and unfiltered, and without these lowerings.
    fn run_without(&self, text: &str, lowerings: &[&str]) -> Record {
        let mut pipeline = self.profile.pipeline.clone().without_optimization();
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
