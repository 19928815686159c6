//! Whether a test did as it should: by its probes, a baseline, and its expectation.

mod baseline;
mod grade;
mod reference;

use std::path::PathBuf;

pub(crate) use baseline::Baseline;
pub(crate) use grade::Grade;
pub(crate) use reference::Reference;

use crate::judge::diff::{self, Difference, FailOn, Gate, Kind};
use crate::judge::expect::{Store, Stored};
use crate::record::{Coverage, Output, Record, Status, Version, label};

const FORGOTTEN_SEED: &str = "the expectation has outputs that this run would drop: if they \
    are of random inputs they need a new `bless` with --random-inputs, and otherwise delete it";

const FURTHER_HAZARDS: &str = "no expectation holds the hazards that only --validate finds";

/// The judgement of one test under all its profiles.
pub(crate) struct Verdict {
    pub(crate) name: String,
    pub(crate) runs: Vec<Run>,
    /// Its expectation, if it was compared with one.
    pub(crate) stored: Stored,
    /// What is stored for it, but no longer runs.
    pub(crate) orphans: Vec<Orphan>,
    /// What the reader should know of its files. It does not bear on the verdict.
    pub(crate) notes: Vec<String>,
    pub(crate) coverage: Coverage,
}

/// An expectation whose test is gone, or a stored profile that the test no longer runs under.
pub(crate) struct Orphan {
    pub(crate) label: String,
    pub(crate) path: PathBuf,
    pub(crate) profile: Option<String>,
}

impl Orphan {
    pub(crate) fn message(&self) -> String {
        match &self.profile {
            None => "orphaned expectation: the corpus has no such test".to_owned(),
            Some(profile) => {
                format!(
                    "orphaned expectation: the test no longer runs under the profile `{profile}`"
                )
            }
        }
    }
}

/// The judgement of one test under one profile.
pub(crate) struct Run {
    pub(crate) record: Record,
    /// The plain run, if a driver or a filter had a hand in `record`.
    pub(crate) reference: Option<Reference>,
    pub(crate) grade: Grade,
    /// Whether it was set against a stored record.
    has_expectation: bool,
    /// All of them, also those that do not count.
    pub(crate) differences: Vec<Difference>,
    /// The gates that its differences fail.
    gates: Vec<Gate>,
    /// Why blessing it would not mend those, or would lose something.
    pub(crate) obstacle: Option<&'static str>,
}

/// What a test is held against.
pub(crate) struct Standard<'a> {
    pub(crate) store: &'a Store,
    pub(crate) fail_on: &'a FailOn,
    /// The profiles that were asked for. With none, every stored one should have run.
    pub(crate) profiles: &'a [String],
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
                reference: None,
                grade,
                has_expectation: false,
                differences: Vec::new(),
                gates: Vec::new(),
                obstacle: None,
            }
        };
        Verdict {
            name: name.to_owned(),
            runs: records.into_iter().map(run).collect(),
            stored: Stored::Missing,
            orphans: Vec::new(),
            notes: Vec::new(),
            coverage: Coverage::default(),
        }
    }

    /// The verdict on an expectation whose test is gone.
    pub(crate) fn orphan(name: &str, store: &Store) -> Verdict {
        let orphan = Orphan {
            label: name.to_owned(),
            path: store.path(name),
            profile: None,
        };
        Verdict {
            orphans: vec![orphan],
            ..Verdict::new(name, Vec::new(), &Baseline::default())
        }
    }

    /// Sets the runs against the test's expectation.
    pub(crate) fn compare(&mut self, stored: Stored, standard: &Standard<'_>) {
        let path = standard.store.path(&self.name);
        for run in self.runs.iter_mut().filter(|run| run.is_comparable()) {
            let profile = &run.record.profile;
            match stored.records().iter().find(|it| it.profile == *profile) {
                Some(expected) => run.compare(expected, standard),
                None => {
                    let path = path.display();
                    let message = match (&stored, stored.error()) {
                        (_, Some(error)) => format!("unreadable expectation: {error}"),
                        (Stored::Missing, _) => format!("no expectation: {path} is missing"),
                        _ => format!("no expectation: {path} lacks the profile `{profile}`"),
                    };
                    let missing = Difference::new(Kind::Expectation, message);
                    run.differences.push(missing);
                }
            }
            run.count_differences(standard.fail_on);
        }

        // A test that was never opened does not know its profiles.
        if self.runs.iter().all(|run| run.record.outputs.is_some()) {
            let profiles = stored.records().iter().map(|record| &record.profile);
            let is_due =
                |it: &&String| standard.profiles.is_empty() || standard.profiles.contains(it);
            let orphans = profiles.filter(is_due).filter(|it| !self.has_run(it));
            let orphans = orphans.map(|profile| Orphan {
                label: label(&self.name, profile),
                path: path.clone(),
                profile: Some(profile.clone()),
            });
            self.orphans = orphans.collect();
        }
        self.stored = stored;
    }

    /// Fails each run that has a hazard, or may have one. With no expectation, all are new.
    pub(crate) fn count_hazards(&mut self) {
        for run in &mut self.runs {
            if matches!(run.grade, Grade::Pass | Grade::Warn) {
                run.differences.extend(diff::unsearched(&run.record));
                if !run.differences.is_empty() || run.record.counted_hazards().next().is_some() {
                    run.grade = Grade::Fail;
                }
            }
        }
    }

    pub(crate) fn has_run(&self, profile: &str) -> bool {
        self.runs.iter().any(|run| run.record.profile == profile)
    }

    /// The stored record that a run was set against.
    pub(crate) fn expected(&self, run: &Run) -> Option<&Record> {
        let mut records = self.stored.records().iter();
        records.find(|it| run.has_expectation && it.profile == run.record.profile)
    }

    /// Whether its expectation lacks facts that `bless` would now add.
    pub(crate) fn has_old_expectation(&self) -> bool {
        let mut expected = self.runs.iter().filter_map(|run| self.expected(run));
        expected.any(|record| record.version < Version::CURRENT)
    }

    /// Whether it makes the command fail.
    pub(crate) fn is_failure(&self) -> bool {
        !self.orphans.is_empty() || self.runs.iter().any(|run| run.grade.is_failure())
    }

    /// Each reason for which it fails, with the label of the run.
    pub(crate) fn failed_gates(&self) -> Vec<(Gate, String)> {
        let mut failed = Vec::new();
        for run in &self.runs {
            let gates = match run.grade {
                Grade::Changed => &run.gates[..],
                Grade::Improved(_) => &[Gate::Improved],
                Grade::Fail if run.record.is_complete() => &[Gate::Kind(Kind::Hazards)],
                grade if grade.is_failure() => &[Gate::Status(run.record.status)],
                _ => &[],
            };
            failed.extend(gates.iter().map(|gate| (gate.clone(), run.record.label())));
        }
        let orphans = self.orphans.iter();
        failed.extend(orphans.map(|it| (Gate::Kind(Kind::Expectation), it.label.clone())));
        failed
    }

    /// Whether `bless` takes these runs: all that is wrong with them is that they differ.
    pub(crate) fn can_be_blessed(&self) -> bool {
        let is_sound = |run: &Run| run.grade == Grade::Changed || !run.grade.is_failure();
        let can_be_replaced =
            !matches!(self.stored, Stored::Inaccessible(_) | Stored::Unrelated(_));
        can_be_replaced
            && self
                .runs
                .iter()
                .all(|run| is_sound(run) && run.obstacle.is_none())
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
    /// The record that an expectation can describe.
    pub(crate) fn plain_record(&self) -> &Record {
        let reference = self.reference.as_ref();
        reference.map_or(&self.record, |reference| &reference.record)
    }

    fn compare(&mut self, expected: &Record, standard: &Standard<'_>) {
        let plain = self.plain_record();
        let mut differences = diff::differences(expected, plain);
        differences.extend(diff::statistics_too_new(expected, plain, standard.fail_on));
        differences.extend(stale_pictures(standard.store, expected, plain));
        let may_be_random = expected.version == Version::FIRST || expected.random_inputs.is_some();
        let was_only_compiled = plain.is_complete() && !plain.was_executed();
        if may_be_random && expected.has_outputs() && was_only_compiled {
            differences.push(Difference::new(Kind::Outputs, FORGOTTEN_SEED));
            self.obstacle = Some(FORGOTTEN_SEED);
        }
        if let Some(reference) = &self.reference {
            let departures = reference.departures(&self.record, standard.fail_on);
            if !departures.is_empty() {
                self.obstacle =
                    Some("expectations are the cpu device's, with no filter and snout's own GLSL");
            }
            differences.extend(departures);
        }
        if standard.fail_on.names(Kind::Hazards) {
            let further = diff::of_validate(None, self.plain_record());
            self.obstacle = self.obstacle.or(further.first().map(|_| FURTHER_HAZARDS));
            differences.extend(further);
        }
        self.differences = differences;
        self.has_expectation = true;
    }

    fn count_differences(&mut self, fail_on: &FailOn) {
        let differences = self.differences.iter();
        self.gates = differences.filter_map(|it| fail_on.gate(it)).collect();
        if !self.gates.is_empty() && !self.grade.is_failure() {
            self.grade = Grade::Changed;
        }
    }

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

    /// What the reader must know about it, one line each: why it failed, what changed, and
    /// what it printed.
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
            (Grade::Changed, _) if record.only_hazards => cause.cloned().unwrap_or_default(),
            (Grade::Pass | Grade::Skip | Grade::Changed, _) => String::new(),
            _ => cause.cloned().unwrap_or_default(),
        };
        let mut lines: Vec<String> = why.lines().map(str::to_owned).collect();
        // That a failing test has no expectation goes without saying.
        let is_news = |d: &&Difference| {
            self.has_expectation || d.kind != Kind::Expectation || self.grade == Grade::Changed
        };
        lines.extend(
            self.differences
                .iter()
                .filter(is_news)
                .map(|d| d.message.clone()),
        );
        if self.grade.is_failure() {
            lines.extend(record.printed.iter().cloned());
        }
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
                    && stored.white == fresh.white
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
