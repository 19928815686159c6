//! Whether a comparison passes `--fail-on`. Only what is known to be the same does.

use indexmap::IndexMap;

use super::{Comparison, Contents};
use crate::compare::stats::{DeltaOptions, Deltas};
use crate::judge::diff::{Difference, FailOn, FailedGates, Gate, Kind};

/// The answers of the gates that did not pass.
#[derive(Default)]
pub(crate) struct Judgement {
    /// The gates at which the sides differ.
    pub(crate) failed: FailedGates,
    /// The gates that could not compare, each line with its reason.
    pub(crate) undecided: Vec<String>,
    /// What the reader should know, and the report does not show.
    pub(crate) notes: Vec<String>,
}

impl Comparison {
    pub(crate) fn judge(
        &self,
        deltas: &Deltas,
        options: &DeltaOptions,
        fail_on: &FailOn,
    ) -> Judgement {
        let mut judgement = Judgement::default();
        self.judge_tests(options, fail_on, &mut judgement.failed);
        judge_statistics(deltas, fail_on, &mut judgement);

        let mut reasons: IndexMap<String, Vec<String>> = IndexMap::new();
        for gap in self
            .gaps_of_sides(deltas)
            .into_iter()
            .chain(self.gap_of_profiles())
            .chain(self.gaps_of_stage(deltas, options))
            .chain(self.gaps_of_tests())
        {
            match fail_on.gate(&gap) {
                Some(gate) => reasons
                    .entry(gap.message)
                    .or_default()
                    .push(gate.to_string()),
                // The report shows statistics whether or not a gate asks for them.
                None if gap.kind == Kind::Stats => judgement.notes.push(gap.message),
                None => {}
            }
        }
        for name in fail_on.statistics().filter(|_| deltas.shared > 0) {
            if let Some(why) = self.why_unmeasured(name, deltas, options) {
                let gate = fail_on.gate_naming(Kind::Stats, Some(name));
                reasons
                    .entry(why)
                    .or_default()
                    .extend(gate.map(|it| it.to_string()));
            }
        }
        judgement.notes.retain(|note| !reasons.contains_key(note));
        for (reason, gates) in reasons {
            let gates = gates.join(",");
            judgement
                .undecided
                .push(format!("--fail-on {gates} could not compare: {reason}"));
        }
        judgement
    }

    /// A lost or gained test is a change of `status`.
    fn judge_tests(&self, options: &DeltaOptions, fail_on: &FailOn, failed: &mut FailedGates) {
        for failure in &self.failures {
            failed.add(Gate::Status(failure.status), &failure.test);
        }
        let one_sided = self
            .lost
            .iter()
            .chain(&self.gained)
            .map(|test| (test, Kind::Status));
        let theirs = self
            .one_sided_kinds
            .iter()
            .map(|(test, kind)| (test, *kind));
        for (test, kind) in one_sided.chain(theirs) {
            if let Some(gate) = fail_on.gate_for(kind, None, None) {
                failed.add(gate, test);
            }
        }
        let is_selected = |difference: &&Difference| {
            difference
                .stage
                .is_none_or(|stage| options.selects(stage.short_name()))
        };
        for change in &self.changed {
            for difference in change.differences.iter().filter(is_selected) {
                if let Some(gate) = fail_on.gate(difference) {
                    failed.add(gate, &change.test);
                }
            }
        }
    }

    /// What cannot be compared for any test.
    fn gaps_of_sides(&self, deltas: &Deltas) -> Vec<Difference> {
        let all = |why: String| {
            FailOn::kinds()
                .map(|kind| Difference::could_not_compare(kind, &*why))
                .into()
        };
        let side = |contents| self.contents.iter().position(|&it| it == contents);
        if let Some(side) = side(Contents::Nothing) {
            return all(format!("`{}` has no expectations", self.labels[side]));
        }
        let Some(log) = side(Contents::Log) else {
            return match self.has_tests {
                [true, true] if self.paired == 0 => all(self.nothing_paired()),
                [true, false] => all(format!("`{}` has no test", self.labels[1])),
                [false, true] => all(format!("`{}` has no test", self.labels[0])),
                _ => Vec::new(),
            };
        };
        let label = &self.labels[log];
        let mut gaps: Vec<Difference> =
            all(format!("`{label}` is a log, which has only statistics"));
        gaps.retain(|gap| gap.kind != Kind::Stats);
        let why = if !self.has_tests[1 - log] && self.contents[1 - log] != Contents::Log {
            Some(format!("`{}` has no shader", self.labels[1 - log]))
        } else if self.contents != [Contents::Log; 2] {
            Some(format!(
                "the statistics of the log `{label}` were counted in another way"
            ))
        } else {
            let has_shaders = !deltas.lost.is_empty() || !deltas.gained.is_empty();
            (has_shaders && deltas.shared == 0).then(|| self.nothing_paired())
        };
        gaps.extend(why.map(|why| Difference::could_not_compare(Kind::Stats, why)));
        gaps
    }

    /// Settings are compared within a profile, so another profile would hide a change of them.
    fn gap_of_profiles(&self) -> Option<Difference> {
        let [before, after] = self.profiles.as_ref()?;
        let why = format!("one side has the profile `{before}`, and the other `{after}`");
        (before != after && !self.sets_profiles_apart)
            .then(|| Difference::could_not_compare(Kind::Source, why))
    }

    /// `--stage` may leave no shader to compare.
    fn gaps_of_stage(&self, deltas: &Deltas, options: &DeltaOptions) -> Vec<Difference> {
        let is_idle = deltas.shared == 0 && deltas.lost.is_empty() && deltas.gained.is_empty();
        let has_shaders = self.tables.iter().any(|table| !table.is_empty());
        let Some(stage) = options.stage.as_ref().filter(|_| is_idle && has_shaders) else {
            return Vec::new();
        };
        let why = format!("no shader has the stage `{stage}`");
        let gaps =
            [Kind::Trips, Kind::Stats].map(|kind| Difference::could_not_compare(kind, &*why));
        gaps.into()
    }

    /// Why a statistic that a gate names was not compared for every shader that has it.
    fn why_unmeasured(
        &self,
        name: &str,
        deltas: &Deltas,
        options: &DeltaOptions,
    ) -> Option<String> {
        let is_named = |other: &str| other.eq_ignore_ascii_case(name);
        let mut sides = self.tables.iter().zip(&self.labels);
        if let Some((_, label)) = sides.find(|(table, _)| !table.columns().any(is_named)) {
            return Some(format!("`{label}` has no statistic `{name}`"));
        }
        if !options.measures(name) {
            return Some(format!("`{name}` is not among the measurements"));
        }
        // One that is lost counts as hurt.
        let mut unpaired = deltas
            .one_sided
            .iter()
            .filter(|it| it.is_too_new || !it.is_lost);
        let first = unpaired.find(|it| is_named(it.name))?;
        Some(format!("only one side has `{name}` for {}", first.id))
    }

    fn nothing_paired(&self) -> String {
        let [before, after] = &self.labels;
        format!("no test of `{before}` was paired with one of `{after}`")
    }

    fn gaps_of_tests(&self) -> impl Iterator<Item = Difference> {
        self.gaps.iter().map(|gap| {
            let (why, first) = (&gap.difference.message, &gap.tests[0]);
            let message = match gap.tests.len() - 1 {
                0 => format!("{why} (for {first})"),
                more => format!("{why} (for {first} and {more} more)"),
            };
            Difference {
                message,
                ..gap.difference.clone()
            }
        })
    }
}

/// A lost or gained shader or statistic is a change of `stats`. A lost statistic may hurt too.
fn judge_statistics(deltas: &Deltas, fail_on: &FailOn, judgement: &mut Judgement) {
    let mut count = |test: &str, name, worse_by| {
        let gate = fail_on.gate_for(Kind::Stats, name, worse_by);
        gate.map(|gate| judgement.failed.add(gate, test)).is_some()
    };
    for id in deltas.lost.iter().chain(&deltas.gained) {
        count(&id.test, None, None);
    }
    for measurement in &deltas.measurements {
        for shader in measurement.changes() {
            let name = measurement.name;
            count(&shader.id.test, Some(name), shader.change.worse_by(name));
        }
    }
    let mut counted = Vec::new();
    for statistic in deltas.one_sided.iter().filter(|it| !it.is_too_new) {
        if count(
            &statistic.id.test,
            Some(statistic.name),
            statistic.is_lost.then_some(f64::INFINITY),
        ) {
            counted.push(statistic.name);
        }
    }
    counted.dedup();
    let note = |name| format!("the statistic `{name}` is lost or gained");
    judgement.notes.extend(counted.into_iter().map(note));
}
