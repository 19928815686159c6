//! The seeds that a test's made-up inputs had in earlier records.

use super::Record;

/// What lets a run go on with the inputs that were blessed, though `--random-inputs` is not given.
#[derive(Clone, Debug, Default)]
pub(crate) struct Seeds {
    by_profile: Vec<(String, Option<u64>)>,
    /// For a profile that has no earlier record.
    other: Option<u64>,
}

impl Seeds {
    /// Those of one test's records.
    pub(crate) fn of(records: &[Record]) -> Seeds {
        let entry = |record: &Record| (record.profile.clone(), record.random_inputs);
        Seeds {
            by_profile: records.iter().map(entry).collect(),
            other: records.iter().find_map(|record| record.random_inputs),
        }
    }

    pub(crate) fn for_all_profiles(seed: Option<u64>) -> Seeds {
        Seeds {
            by_profile: Vec::new(),
            other: seed,
        }
    }

    pub(crate) fn get(&self, profile: &str) -> Option<u64> {
        let entry = self.by_profile.iter().find(|(name, _)| name == profile);
        entry.map_or(self.other, |&(_, seed)| seed)
    }
}
