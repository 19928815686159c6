//! `snout bisect` and `snout reduce`.

use std::fmt;
use std::path::PathBuf;

use clap::Args;

use super::flags::{Compiler, Loose, Machine};
use super::output::check_apart;
use crate::error::{Error, Result};
use crate::files;
use crate::harness::Harness;
use crate::report::{self, Printable};
use crate::run::explain::{Culprit, Goal, Reduced, write_all};
use crate::session::tools::command::Command;

#[derive(Args)]
pub(super) struct Subject {
    /// The test
    file: PathBuf,
    #[command(flatten)]
    machine: Machine,
    #[command(flatten)]
    loose: Loose,
    #[command(flatten)]
    compiler: Compiler,
}

impl Subject {
    fn apply(self, harness: &mut Harness) -> PathBuf {
        self.machine.apply(harness);
        self.loose.apply(harness);
        self.compiler.apply(harness);
        self.file
    }
}

pub(super) fn bisect(mut harness: Harness, subject: Subject) -> Result<bool> {
    let file = subject.apply(&mut harness);
    let culprits = harness.bisect(&file)?;
    let file = Printable(file.display());
    if culprits.is_empty() {
        report::print(format_args!(
            "{file}: the outputs are the same as unoptimised\n"
        ))?;
    }
    for culprit in &culprits {
        let (profile, first) = (&culprit.profile, Step(culprit));
        report::print(format_args!(
            "{file} ({profile}): the outputs first differ after {first}"
        ))?;
        if let Some(later) = &culprit.later_failure {
            report::print(format_args!(
                "The status first differs after {}",
                Step(later)
            ))?;
        }
    }
    Ok(culprits.is_empty())
}

/// A culprit's name, and below it what it changes.
struct Step<'a>(&'a Culprit);

impl fmt::Display for Step<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Culprit {
            pass,
            filter,
            stage,
            pipeline,
            rule,
            changes,
            ..
        } = self.0;
        match filter {
            Some(index) => write!(f, "filter {}, `{}`", index + 1, Printable(pass))?,
            None => write!(f, "the pass `{}`", Printable(pass))?,
        }
        stage
            .iter()
            .try_for_each(|stage| write!(f, " on the {stage} shader"))?;
        if let Some(pipeline) = pipeline {
            write!(f, " of {}", Printable(pipeline))?;
        }
        rule.iter()
            .try_for_each(|rule| write!(f, ", at its rule `{rule}`"))?;
        writeln!(f)?;
        changes
            .iter()
            .try_for_each(|change| writeln!(f, "  {}", Printable(change)))
    }
}

#[derive(Args)]
pub(super) struct Reduce {
    /// Write the small file here, or a program's files into this new folder
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Keep a file while this command succeeds on it. Its path replaces {}, or else comes last
    #[arg(long, value_name = "COMMAND")]
    interesting: Option<Command>,
    #[command(flatten)]
    subject: Subject,
}

pub(super) fn reduce(mut harness: Harness, arguments: Reduce) -> Result<bool> {
    let file = arguments.subject.apply(&mut harness);
    check_apart(Some(&arguments.output), [&file])?;
    let goal = arguments
        .interesting
        .map_or(Goal::SameSymptom, |it| Goal::Command(it.words));
    let (test, output) = (harness.test_in_file(&file)?, &arguments.output);
    let is_taken = output.exists() && !output.read_dir().is_ok_and(|mut it| it.next().is_none());
    if is_taken && test.case.loader.copy().is_some() {
        return Err(Error::in_file(
            output,
            "a program's files need a new or empty folder",
        ));
    }
    let reduction = harness.reduce_for(&test, &goal)?;
    match &reduction.reduced {
        Reduced::File(text) => files::write(output, text)?,
        Reduced::Folder(files) => write_all(output, files)?,
    }
    report::print(format_args!(
        "{}: {} lines -> {}, after {} attempts. It still {}\n",
        Printable(arguments.output.display()),
        reduction.lines[0],
        reduction.lines[1],
        reduction.attempts,
        Printable(&reduction.symptom),
    ))?;
    Ok(true)
}
