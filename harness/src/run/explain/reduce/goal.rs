//! What a reduced file must still show.

use std::ffi::OsStr;
use std::fmt;
use std::process::{Command, Stdio};

use tempfile::TempDir;

use super::probe;
use crate::error::{Error, InFile, Result};
use crate::files;
use crate::formats::Outcome;
use crate::formats::program::FILE_NAME;
use crate::record::Status;
use crate::run::explain::{Culprit, Subject, bisect, has_run};

pub(crate) enum Goal {
    SameSymptom,
    /// The words of a command that must go on succeeding.
    Command(Vec<String>),
}

/// Tells whether a candidate meets a goal.
pub(super) struct Criterion<'a> {
    pub(super) subject: &'a Subject<'a>,
    symptom: Symptom<'a>,
}

enum Symptom<'a> {
    /// The outputs differ from the unoptimised ones, after the same pass and rule.
    Difference(Culprit),
    /// It fails in the same words. For a probe those hold the observed value, so the draws stay.
    Failure { status: Status, message: String },
    Command {
        words: &'a [String],
        scratch: TempDir,
        /// A file that ran must go on running.
        must_run: bool,
    },
}

impl<'a> Criterion<'a> {
    /// That for the first profile under which `text` meets the goal.
    pub(super) fn new(
        subjects: &'a [Subject<'a>],
        text: &str,
        goal: &'a Goal,
    ) -> Result<Criterion<'a>> {
        let Some(first) = subjects.first() else {
            return Err(Error::new("the file has none of the chosen profiles"));
        };
        let Goal::Command(words) = goal else {
            let criterion = |subject| {
                Some(Criterion {
                    subject,
                    symptom: symptom(subject, text)?,
                })
            };
            let nothing = "nothing to reduce: it does not fail, and optimisation does not change its \
                           outputs; `--interesting` can say what else to keep";
            return subjects
                .iter()
                .find_map(criterion)
                .ok_or(nothing)
                .in_file(&first.test.case.path);
        };
        let criterion = Criterion {
            subject: first,
            symptom: Symptom::Command {
                words,
                scratch: TempDir::new().in_file(std::env::temp_dir())?,
                must_run: has_run(&first.reference(text)),
            },
        };
        let refused = "nothing to reduce: the `--interesting` command fails on the file as it is";
        criterion
            .accepts(text)?
            .then_some(criterion)
            .ok_or(refused)
            .in_file(&first.test.case.path)
    }

    pub(super) fn accepts(&self, text: &str) -> Result<bool> {
        let subject = self.subject;
        Ok(match &self.symptom {
            Symptom::Difference(Culprit { pass, rule, .. }) => {
                // A probe that the reference fails would make the result a wrong test.
                let reference = subject.reference(text);
                let culprit = || bisect::find(subject, text, &reference).map(decisive);
                !reference.status.is_failure()
                    && culprit()
                        .is_some_and(|culprit| (&culprit.pass, &culprit.rule) == (pass, rule))
            }
            Symptom::Failure { status, message } => {
                let outcome = subject.run(text);
                outcome.record.status == *status && first_message(&outcome) == *message
            }
            Symptom::Command {
                words,
                scratch,
                must_run,
            } => {
                (!must_run || has_run(&subject.reference(text)))
                    && self.succeeds(words, scratch, text)?
            }
        })
    }

    /// The file's own probes pin every line that feeds them, so reduction drops them. This adds one
    /// that passes unoptimised and fails optimised, which makes the result a test again.
    pub(super) fn with_probe(&self, text: String) -> String {
        let Symptom::Difference(_) = self.symptom else {
            return text;
        };
        let subject = self.subject;
        let runs = |text: &str| (subject.reference(text), subject.run(text).record);
        let (right, wrong) = runs(&text);
        let probe = probe::telling_apart(&right, &wrong).filter(|_| !wrong.status.is_failure());
        let probed = probe
            .map(|probe| format!("{text}{probe}"))
            .filter(|probed| {
                let (right, wrong) = runs(probed);
                right.status == Status::Pass && wrong.status.is_failure()
            });
        probed.unwrap_or(text)
    }

    /// Runs the command with the candidate's path for each `{}`, or else as its last argument.
    fn succeeds(&self, words: &[String], scratch: &TempDir, text: &str) -> Result<bool> {
        let subject = self.subject;
        let path = if let Some(workshop) = subject.workshop {
            let corpus = workshop.corpus(text, subject);
            workshop.write("candidate", &corpus)?.join(FILE_NAME)
        } else {
            let name = subject.test.case.path.file_name();
            let path = scratch.path().join(name.unwrap_or(OsStr::new("candidate")));
            files::write(&path, text).map(|()| path)?
        };
        let mut command = Command::new(&words[0]);
        command.args(
            words[1..]
                .iter()
                .map(|word| word.replace("{}", &path.to_string_lossy())),
        );
        if !words.iter().any(|word| word.contains("{}")) {
            command.arg(&path);
        }
        command
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        Ok(command.status().in_file(&words[0])?.success())
    }
}

fn symptom<'a>(subject: &Subject, text: &str) -> Option<Symptom<'a>> {
    let reference = subject.reference(text);
    if !reference.status.is_failure()
        && let Some(culprit) = bisect::find(subject, text, &reference).map(decisive)
    {
        return Some(Symptom::Difference(culprit));
    }
    let outcome = subject.run(text);
    let (status, message) = (outcome.record.status, first_message(&outcome));
    (status.is_failure() || status == Status::Warn).then_some(Symptom::Failure { status, message })
}

/// The step that fails the test, or if none does, the one that first changes an output.
fn decisive(mut culprit: Culprit) -> Culprit {
    culprit.later_failure.take().map_or(culprit, |later| *later)
}

/// The first failure without its line, which edits move.
fn first_message(outcome: &Outcome) -> String {
    let first = outcome.failures.first().map(|failure| &failure.message);
    first
        .or(outcome.record.reason.as_ref())
        .cloned()
        .unwrap_or_default()
}

impl fmt::Display for Criterion<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.symptom {
            Symptom::Difference(Culprit {
                pass, filter, rule, ..
            }) => {
                let step = if filter.is_some() { "filter" } else { "pass" };
                write!(
                    f,
                    "differs from the unoptimised run after the {step} `{pass}`"
                )?;
                rule.iter()
                    .try_for_each(|rule| write!(f, " and its rule `{rule}`"))
            }
            Symptom::Failure { status, message } => write!(f, "gives {status}: {message}"),
            Symptom::Command { .. } => f.write_str("satisfies the command"),
        }
    }
}
