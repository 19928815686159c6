//! A test with random inputs keeps its seed when it gets another name.

use rustc_hash::FxHashMap;

use crate::corpus::Test;
use crate::error::Result;
use crate::harness::Harness;
use crate::judge::expect::Stored;
use crate::judge::verdict::Verdict;
use crate::record::{Hash, Seeds};

/// The seeds of the orphans that have any, by the hash of their shaders.
pub(super) struct Renamed<'a> {
    harness: &'a Harness,
    seeds: FxHashMap<Hash, Seeds>,
}

impl<'a> Renamed<'a> {
    pub(super) fn new(harness: &'a Harness) -> Renamed<'a> {
        Renamed {
            harness,
            seeds: FxHashMap::default(),
        }
    }

    pub(super) fn add(&mut self, orphan: &Stored) {
        let mut records = orphan.records().iter();
        let seeded = records.find(|record| record.random_inputs.is_some());
        if let Some(source) = seeded.and_then(|record| record.source) {
            self.seeds.insert(source, orphan.seeds());
        }
    }

    /// Checks a test. A new one that has an orphan's shaders gets that orphan's seeds.
    pub(super) fn check(&self, test: &Test) -> Result<Verdict> {
        let verdict = self.harness.check(test)?;
        let source = verdict.runs.iter().find_map(|run| run.record.source);
        match (&verdict.stored, source.and_then(|it| self.seeds.get(&it))) {
            (Stored::Missing, Some(seeds)) => self.harness.check_with(test, seeds, Stored::Missing),
            _ => Ok(verdict),
        }
    }
}
