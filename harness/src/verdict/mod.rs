//! Whether a test did as it should: by its probes, a baseline, and its expectation.

mod baseline;
mod foreign;
mod grade;

use std::path::PathBuf;

pub(crate) use baseline::Baseline;
pub(crate) use grade::Grade;

use crate::diff::{self, Difference, FailOn, Kind};
use crate::error::Error;
use crate::expect::Store;
use crate::record::{Output, Record, Status};

/// The judgement of one test under all its profiles.
pub(crate) struct Verdict {
    pub(crate) name: String,
    pub(crate) runs: Vec<Run>,
    /// What its expectation holds for profiles that did not run.
    pub(crate) other_profiles: Vec<Record>,
    /// Why its expectation could not be read.
    pub(crate) unreadable: Option<Error>,
    /// The expectation's file, when it is the test that is missing.
    pub(crate) orphan: Option<PathBuf>,
}

/// The judgement of one test under one profile.
pub(crate) struct Run {
    pub(crate) record: Record,
    pub(crate) expected: Option<Record>,
    pub(crate) grade: Grade,
    /// All of them, also those that do not count.
    pub(crate) differences: Vec<Difference>,
}

impl Verdict {
    /// Judges a test's records by their statuses.
    pub(crate) fn new(name: &str, records: Vec<Record>, baseline: &Baseline) -> Verdict {
        // An `xfail` mark covers the file, so it is stale only when no profile fails any more.
        let any_failed = records.iter().any(|record| record.status.is_failure());
        let run = |record: Record| {
            let is_marked = record.xfail.is_some()
                && (record.status == Status::Fail
                    || (record.status != Status::Skip && !any_failed));
            let expected = baseline
                .expected(&record)
                .or(is_marked.then_some(Status::Fail));
            let grade = match Grade::new(record.status, expected) {
                grade if grade.is_failure() && baseline.is_flake(&record) => Grade::KnownFlake,
                grade => grade,
            };
            Run {
                record,
                expected: None,
                grade,
                differences: Vec::new(),
            }
        };
        Verdict {
            name: name.to_owned(),
            runs: records.into_iter().map(run).collect(),
            other_profiles: Vec::new(),
            unreadable: None,
            orphan: None,
        }
    }

    /// The verdict on an expectation whose test is gone.
    pub(crate) fn orphan(name: &str, store: &Store) -> Verdict {
        Verdict {
            orphan: Some(store.path(name)),
            ..Verdict::new(name, Vec::new(), &Baseline::default())
        }
    }

    /// Sets the runs against the test's expectation.
    pub(crate) fn compare(&mut self, store: &Store, fail_on: &FailOn) {
        let (stored, unreadable) = match store.read(&self.name) {
            Ok(stored) => (stored, None),
            Err(error) => (None, Some(error)),
        };
        let has_file = stored.is_some();
        let absence = |profile: &str| {
            let path = store.path(&self.name);
            match &unreadable {
                Some(error) => format!("unreadable expectation: {error}"),
                None if has_file => format!(
                    "no expectation: {} lacks the profile `{profile}`",
                    path.display()
                ),
                None => format!("no expectation: {} is missing", path.display()),
            }
        };
        let mut records = stored.unwrap_or_default();
        for run in self.runs.iter_mut().filter(|run| run.is_comparable()) {
            let at = records
                .iter()
                .position(|record| record.profile == run.record.profile);
            run.expected = at.map(|at| records.remove(at));
            run.differences = match &run.expected {
                Some(expected) if run.record.is_foreign() => {
                    foreign::differences(expected, &run.record)
                }
                Some(expected) => {
                    let mut differences = diff::differences(expected, &run.record);
                    differences.extend(stale_pictures(store, expected, &run.record));
                    differences
                }
                None => vec![Difference::new(
                    Kind::Expectation,
                    absence(&run.record.profile),
                )],
            };
            let counts = run
                .differences
                .iter()
                .any(|d| fail_on.counts(d.kind, d.worse_by));
            if counts && !run.grade.is_failure() {
                run.grade = Grade::Changed;
            }
        }
        records.retain(|stored| {
            self.runs
                .iter()
                .all(|run| run.record.profile != stored.profile)
        });
        self.other_profiles = records;
        self.unreadable = unreadable;
    }

    /// Whether it makes the command fail.
    pub(crate) fn is_failure(&self) -> bool {
        self.orphan.is_some() || self.runs.iter().any(|run| run.grade.is_failure())
    }

    /// Whether `bless` takes these runs: all that is wrong with them is that they differ.
    pub(crate) fn can_be_blessed(&self) -> bool {
        self.runs
            .iter()
            .all(|run| run.grade == Grade::Changed || !run.grade.is_failure())
    }

    pub(crate) fn has_differences(&self) -> bool {
        self.runs.iter().any(|run| !run.differences.is_empty())
    }

    /// Why it was skipped, if it was under every profile.
    pub(crate) fn skip_reason(&self) -> Option<&str> {
        let is_skipped = self.runs.iter().all(|run| run.grade == Grade::Skip);
        self.runs
            .first()
            .filter(|_| is_skipped)?
            .record
            .reason
            .as_deref()
    }
}

impl Run {
    /// A test that never started has nothing to compare, and one that a baseline excuses can have no
    /// expectation of how it fails.
    fn is_comparable(&self) -> bool {
        let is_excused = self.grade == Grade::KnownFlake
            || (self.grade == Grade::ExpectedFail && self.record.xfail.is_none());
        self.record.outputs.is_some() && !is_excused
    }

    /// The most telling line about a run that did not pass.
    pub(crate) fn headline(&self) -> String {
        let reason = self
            .record
            .reason
            .clone()
            .filter(|_| !matches!(self.grade, Grade::Changed | Grade::Improved(_)));
        reason
            .or_else(|| self.messages().into_iter().next())
            .unwrap_or_default()
    }

    /// What the reader must know about it, one line each: why it failed, then what changed.
    pub(crate) fn messages(&self) -> Vec<String> {
        let record = &self.record;
        let cause = record.detail.as_ref().or(record.reason.as_ref());
        let status = record.status;
        let why = match (self.grade, &record.xfail) {
            (Grade::Improved(_), Some(reason)) => {
                format!("{status}, but it is marked `xfail {reason}`: remove the mark")
            }
            (Grade::Improved(_), None) => {
                format!("{status}, which is better than the baseline says: update that")
            }
            (Grade::Pass | Grade::Skip | Grade::Changed, _) => String::new(),
            _ => cause.cloned().unwrap_or_default(),
        };
        let mut lines: Vec<String> = why.lines().map(str::to_owned).collect();
        // That a failing test has no expectation goes without saying.
        let is_news = |d: &&Difference| {
            self.expected.is_some() || d.kind != Kind::Expectation || self.grade == Grade::Changed
        };
        lines.extend(
            self.differences
                .iter()
                .filter(is_news)
                .map(|d| d.message.clone()),
        );
        lines
    }
}

/// A stored picture that does not show the image whose hash is stored would mislead a review.
fn stale_pictures(store: &Store, expected: &Record, actual: &Record) -> Vec<Difference> {
    let Some((stored, fresh)) = expected.outputs.as_ref().zip(actual.outputs.as_ref()) else {
        return Vec::new();
    };
    let stale = stored
        .zip(fresh)
        .filter_map(|(name, stored, fresh)| match (stored?, fresh?) {
            (Output::Image(stored), Output::Image(fresh))
                if stored.hash == fresh.hash
                    && fresh.has_many_colors()
                    && stored.pixels() != fresh.pixels() =>
            {
                let path = store.picture_path(expected, name);
                Some(format!(
                    "{name}: the picture {} is missing or shows another image",
                    path.display()
                ))
            }
            _ => None,
        });
    stale
        .map(|message| Difference::new(Kind::Expectation, message))
        .collect()
}
