//! Two sides, paired test by test.

use std::collections::BTreeSet;
use std::path::PathBuf;

use serde::Serialize;

use super::Side;
use super::side::Packed;
use crate::diff::{self, Difference, FailOn, Kind, Pictures};
use crate::files;
use crate::record::{Record, Status};
use crate::stats::{Deltas, ShaderId, Table};

/// What changed in a test besides its statistics.
#[derive(Serialize)]
pub(crate) struct TestChange {
    pub(crate) test: String,
    pub(crate) differences: Vec<Difference>,
    /// By output name, if they were asked for.
    #[serde(skip)]
    pub(crate) pictures: Vec<(String, Pictures)>,
}

/// A test of the second side that crashed, timed out, or began to fail.
#[derive(Serialize)]
pub(crate) struct Failure {
    pub(crate) test: String,
    pub(crate) status: Status,
    pub(crate) reason: String,
}

/// All that is known of two sides together. Each pair of things is before, then after.
#[derive(Default)]
pub(crate) struct Comparison {
    pub(crate) labels: [String; 2],
    pub(crate) tables: [Table; 2],
    pub(crate) changed: Vec<TestChange>,
    pub(crate) lost: Vec<String>,
    pub(crate) gained: Vec<String>,
    pub(crate) failures: Vec<Failure>,
    /// The statistics that some shader has on one side only.
    pub(crate) one_sided: BTreeSet<String>,
    /// Whether the side lacks the outputs of a test that ran on both.
    pub(crate) lacks_outputs: [bool; 2],
    /// The sides' folders of IR.
    ir: [Option<PathBuf>; 2],
    /// The sides' profiles, when each has one and a test is paired across them.
    profiles: Option<[String; 2]>,
}

impl Comparison {
    /// Keeps the pictures of the first `pictured` tests whose outputs changed.
    pub(crate) fn new(mut before: Side, mut after: Side, mut pictured: usize) -> Comparison {
        let profiles = before.single_profile().zip(after.single_profile());
        let mut this = Comparison {
            profiles: profiles.map(|(before, after)| [before, after].map(str::to_owned)),
            labels: [before.label, after.label],
            tables: [before.log, after.log],
            ir: [before.ir, after.ir],
            ..Comparison::default()
        };
        while let Some(((name, profile), old)) = before.records.pop_first() {
            let profile = this
                .profiles
                .as_ref()
                .map_or(profile, |[_, after]| after.clone());
            let new = after.records.remove(&(name, profile));
            this.pair(
                Some(old.unpack()),
                new.as_ref().map(Packed::unpack),
                &mut pictured,
            );
        }
        for new in after.records.values() {
            this.pair(None, Some(new.unpack()), &mut pictured);
        }
        this
    }

    fn pair(&mut self, before: Option<Record>, after: Option<Record>, pictured: &mut usize) {
        let Some(either) = after.as_ref().or(before.as_ref()) else {
            return;
        };
        let test = if self.profiles.is_some() {
            either.name.clone()
        } else {
            either.label()
        };
        for (table, record) in self.tables.iter_mut().zip([&before, &after]) {
            record
                .iter()
                .for_each(|record| table.add_record(&test, record));
        }
        let Some(after) = after else {
            return self.lost.push(test);
        };

        let failed_before = before
            .as_ref()
            .is_some_and(|before| before.status.is_failure());
        let is_excused = after.status == Status::Fail && (failed_before || after.xfail.is_some());
        if after.status.is_failure() && !is_excused {
            let reason = after.reason.clone().unwrap_or_default();
            self.failures.push(Failure {
                test: test.clone(),
                status: after.status,
                reason,
            });
        }
        let Some(before) = before else {
            return self.gained.push(test);
        };

        self.note_gaps([&before, &after]);
        let mut differences = diff::differences(&before, &after);
        differences.retain(|difference| difference.kind != Kind::Stats);
        if !differences.is_empty() {
            let is_pictured = *pictured > 0 && before.outputs.is_some();
            let pictures = if is_pictured {
                Pictures::of_records(Some(&before), &after)
            } else {
                Vec::new()
            };
            *pictured -= usize::from(!pictures.is_empty());
            self.changed.push(TestChange {
                test,
                differences,
                pictures,
            });
        }
    }

    /// Notes what cannot be compared, since a side does not have it.
    fn note_gaps(&mut self, [before, after]: [&Record; 2]) {
        let has_run = |record: &Record| matches!(record.status, Status::Pass | Status::Warn);
        if has_run(before) && has_run(after) {
            self.lacks_outputs[0] |= before.outputs.is_none();
            self.lacks_outputs[1] |= after.outputs.is_none();
        }
        let pairs = before.shaders.iter().zip(&after.shaders);
        for (old, new) in pairs.filter(|(old, new)| old.stage == new.stage) {
            for (name, old, new) in old.stats.zip(&new.stats) {
                if old.is_some() != new.is_some() && !self.one_sided.contains(name) {
                    self.one_sided.insert(name.to_owned());
                }
            }
        }
    }

    /// Whether the command should fail. A lost or gained test is a change of `status`, and a lost or
    /// gained shader or statistic one of `stats`.
    pub(crate) fn fails(&self, deltas: &Deltas, fail_on: &FailOn) -> bool {
        let tests_differ = !self.lost.is_empty() || !self.gained.is_empty();
        let shaders_differ =
            !deltas.lost.is_empty() || !deltas.gained.is_empty() || !self.one_sided.is_empty();
        let mut differences = self.changed.iter().flat_map(|test| &test.differences);
        let mut worsenings = deltas
            .measurements
            .iter()
            .flat_map(|m| m.changes().map(|s| s.change.worse_by(m.name)));
        !self.failures.is_empty()
            || (tests_differ && fail_on.counts(Kind::Status, None))
            || (shaders_differ && fail_on.counts(Kind::Stats, None))
            || differences.any(|difference| fail_on.counts(difference.kind, None))
            || worsenings.any(|worse_by| fail_on.counts(Kind::Stats, worse_by))
    }

    /// Whether anything changed that the statistics do not show.
    pub(crate) fn has_test_changes(&self) -> bool {
        !(self.changed.is_empty()
            && self.lost.is_empty()
            && self.gained.is_empty()
            && self.failures.is_empty())
    }

    /// A shader's IR on both sides, if both have it.
    pub(crate) fn ir(&self, shader: &ShaderId) -> Option<[String; 2]> {
        let read = |side: usize| {
            let (name, profile) = match &self.profiles {
                Some(profiles) => (shader.test.as_str(), profiles[side].as_str()),
                None => crate::record::split_label(&shader.test),
            };
            let record = Record {
                name: name.to_owned(),
                profile: profile.to_owned(),
                ..Record::default()
            };
            let file_name = record.ir_file_name(&shader.stage.to_lowercase());
            files::read_text(&files::below(self.ir[side].as_ref()?, &file_name)).ok()
        };
        Some([read(0)?, read(1)?])
    }
}
