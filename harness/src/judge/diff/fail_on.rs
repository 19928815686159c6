//! Which differences count.

use std::collections::BTreeSet;
use std::fmt;
use std::str::FromStr;

use indexmap::IndexMap;

use super::{Difference, Kind};
use crate::record::Status;

/// How many tests the last line of a report names for one gate.
const TESTS_NAMED: usize = 5;

const KINDS: [(&str, Kind); 6] = [
    ("source", Kind::Source),
    ("status", Kind::Status),
    ("hazards", Kind::Hazards),
    ("outputs", Kind::Outputs),
    ("trips", Kind::Trips),
    ("stats", Kind::Stats),
];

/// The value of `--fail-on`. The default is nothing.
#[derive(Clone, Debug, Default)]
pub(crate) struct FailOn {
    /// Every kind counts, though none was named.
    is_all: bool,
    kinds: Vec<Kind>,
    /// A statistic or a loop that gets worse by more than this fraction counts.
    hurt: Option<f64>,
}

impl FailOn {
    pub(crate) fn all() -> FailOn {
        FailOn {
            is_all: true,
            ..FailOn::default()
        }
    }

    /// The kinds that can be named.
    pub(crate) fn kinds() -> [Kind; KINDS.len()] {
        KINDS.map(|(_, kind)| kind)
    }

    /// What counts for either.
    pub(crate) fn or(mut self, other: FailOn) -> FailOn {
        self.kinds.extend(other.kinds);
        other.hurt.into_iter().for_each(|it| self.add_threshold(it));
        self
    }

    fn add_threshold(&mut self, threshold: f64) {
        self.hurt = Some(self.hurt.map_or(threshold, |other| other.min(threshold)));
    }

    /// Whether the user asked for this kind by name. `hurt` is about statistics.
    pub(crate) fn names(&self, kind: Kind) -> bool {
        self.kinds.contains(&kind) || (kind == Kind::Stats && self.hurt.is_some())
    }

    pub(crate) fn names_any(&self) -> bool {
        !self.kinds.is_empty() || self.hurt.is_some()
    }

    /// The gate that a difference fails, if it counts.
    pub(crate) fn gate(&self, difference: &Difference) -> Option<Gate> {
        self.gate_for(difference.kind, difference.worse_by)
    }

    /// Likewise for a change of this kind. `worse_by` is given for one that is for the worse.
    pub(crate) fn gate_for(&self, kind: Kind, worse_by: Option<f64>) -> Option<Gate> {
        if self.is_all || kind == Kind::Expectation || self.kinds.contains(&kind) {
            return Some(Gate::Kind(kind));
        }
        let threshold = self.hurt?;
        (worse_by? > threshold).then_some(Gate::Hurt(threshold))
    }
}

/// A reason for a command to fail.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Gate {
    Kind(Kind),
    Hurt(f64),
    /// A test that failed, crashed or timed out.
    Status(Status),
    /// A test that did better than its `xfail` mark or the baseline says.
    Improved,
}

impl fmt::Display for Gate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Gate::Kind(kind) => {
                let named = KINDS.iter().find(|entry| entry.1 == kind);
                f.write_str(named.map_or("expectation", |entry| entry.0))
            }
            Gate::Hurt(0.0) => f.write_str("hurt"),
            // In single precision the percentage prints as it was written.
            Gate::Hurt(threshold) => write!(f, "hurt={}%", (threshold * 100.0) as f32),
            Gate::Status(status) => status.fmt(f),
            Gate::Improved => f.write_str("improved"),
        }
    }
}

/// Which gates failed, and for which tests. It prints as `source, trips: a, b; hurt=5%: c`.
#[derive(Debug, Default)]
pub(crate) struct FailedGates(Vec<(Gate, BTreeSet<String>)>);

impl FailedGates {
    pub(crate) fn add(&mut self, gate: Gate, test: &str) {
        match self.0.iter_mut().find(|(known, _)| *known == gate) {
            Some((_, tests)) => drop(tests.insert(test.to_owned())),
            None => self.0.push((gate, BTreeSet::from([test.to_owned()]))),
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl fmt::Display for FailedGates {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut by_tests: IndexMap<&BTreeSet<String>, Vec<String>> = IndexMap::new();
        for (gate, tests) in &self.0 {
            by_tests.entry(tests).or_default().push(gate.to_string());
        }
        for (index, (tests, gates)) in by_tests.iter().enumerate() {
            let separator = if index == 0 { "" } else { "; " };
            let named: Vec<&str> = tests.iter().take(TESTS_NAMED).map(String::as_str).collect();
            write!(f, "{separator}{}: {}", gates.join(", "), named.join(", "))?;
            if tests.len() > named.len() {
                write!(f, " and {} more", tests.len() - named.len())?;
            }
        }
        Ok(())
    }
}

impl FromStr for FailOn {
    type Err = String;

    fn from_str(list: &str) -> Result<FailOn, String> {
        let mut fail_on = FailOn::default();
        for word in list.split(',').map(str::trim) {
            match (word, word.strip_prefix("hurt=")) {
                ("none", _) => {}
                ("hurt", _) => fail_on.add_threshold(0.0),
                (_, Some(threshold)) => fail_on.add_threshold(parse_percentage(threshold)?),
                _ => fail_on.kinds.push(parse_kind(word)?),
            }
        }
        Ok(fail_on)
    }
}

fn parse_kind(word: &str) -> Result<Kind, String> {
    let kind = KINDS.iter().find(|(name, _)| *name == word);
    kind.map(|&(_, kind)| kind).ok_or_else(|| {
        let names = KINDS.map(|(name, _)| name).join(", ");
        format!("unknown kind `{word}`: the kinds are {names}, hurt, hurt=N% and none")
    })
}

fn parse_percentage(text: &str) -> Result<f64, String> {
    // Without the sign, 0.5 could be meant as a half or as half a percent.
    let number = text
        .strip_suffix('%')
        .and_then(|number| number.parse::<f64>().ok());
    let number = number.filter(|number| (0.0..f64::INFINITY).contains(number));
    number
        .map(|percent| percent / 100.0)
        .ok_or_else(|| format!("`{text}` is not a percentage like 5%"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_threshold_must_be_exceeded() {
        let fail_on: FailOn = "trips,hurt=5%".parse().unwrap();
        assert!(fail_on.gate_for(Kind::Trips, None).is_some());
        assert!(fail_on.gate_for(Kind::Stats, None).is_none());
        assert!(fail_on.gate_for(Kind::Stats, Some(5.0 / 100.0)).is_none());
        assert!(fail_on.gate_for(Kind::Stats, Some(6.0 / 100.0)).is_some());
        assert!(fail_on.gate_for(Kind::Expectation, None).is_some());
    }

    #[test]
    fn the_lowest_threshold_holds() {
        for list in ["hurt,hurt=500%", "hurt=500%,hurt=1%"] {
            let fail_on: FailOn = list.parse().unwrap();
            assert!(
                fail_on.gate_for(Kind::Stats, Some(0.02)).is_some(),
                "{list}"
            );
        }
    }

    #[test]
    fn gates_that_the_same_tests_fail_are_named_together() {
        let mut failed = FailedGates::default();
        for gate in [Gate::Kind(Kind::Source), Gate::Kind(Kind::Trips)] {
            failed.add(gate, "a");
        }
        for test in ["g", "f", "e", "d", "c", "b", "b"] {
            failed.add(Gate::Hurt(0.07), test);
        }
        let expected = "source, trips: a; hurt=7%: b, c, d, e, f and 1 more";
        assert_eq!(failed.to_string(), expected);
    }

    #[test]
    fn bad_lists_are_refused() {
        for list in ["", "stat", "hurt=5", "hurt=-1%", "hurt=nan%"] {
            assert!(list.parse::<FailOn>().is_err(), "{list}");
        }
    }
}
