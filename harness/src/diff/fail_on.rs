//! Which differences count.

use std::str::FromStr;

use super::Kind;

const KINDS: [(&str, Kind); 5] = [
    ("source", Kind::Source),
    ("status", Kind::Status),
    ("outputs", Kind::Outputs),
    ("trips", Kind::Trips),
    ("stats", Kind::Stats),
];

/// The value of `--fail-on`. The default is nothing.
#[derive(Clone, Debug, Default)]
pub(crate) struct FailOn {
    kinds: Vec<Kind>,
    /// A statistic that gets worse by more than this fraction counts.
    hurt: Option<f64>,
}

impl FailOn {
    pub(crate) fn all() -> FailOn {
        FailOn {
            kinds: KINDS.map(|(_, kind)| kind).to_vec(),
            hurt: None,
        }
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

    /// Whether a difference of this kind counts. `worse_by` is given for a statistic that got worse.
    pub(crate) fn counts(&self, kind: Kind, worse_by: Option<f64>) -> bool {
        kind == Kind::Expectation
            || self.kinds.contains(&kind)
            || worse_by
                .zip(self.hurt)
                .is_some_and(|(by, threshold)| by > threshold)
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
        assert!(fail_on.counts(Kind::Trips, None));
        assert!(!fail_on.counts(Kind::Stats, None));
        assert!(!fail_on.counts(Kind::Stats, Some(5.0 / 100.0)));
        assert!(fail_on.counts(Kind::Stats, Some(6.0 / 100.0)));
        assert!(fail_on.counts(Kind::Expectation, None));
    }

    #[test]
    fn the_lowest_threshold_holds() {
        for list in ["hurt,hurt=500%", "hurt=500%,hurt=1%"] {
            let fail_on: FailOn = list.parse().unwrap();
            assert!(fail_on.counts(Kind::Stats, Some(0.02)), "{list}");
        }
    }

    #[test]
    fn bad_lists_are_refused() {
        for list in ["", "stat", "hurt=5", "hurt=-1%", "hurt=nan%"] {
            assert!(list.parse::<FailOn>().is_err(), "{list}");
        }
    }
}
