//! How often each part of the shaders' files ran. It is no part of a record, since tests share files.

use std::collections::BTreeMap;
use std::sync::Arc;

/// By each file's path.
#[derive(Clone, Debug, Default)]
pub(crate) struct Coverage(pub(crate) BTreeMap<String, FileCoverage>);

#[derive(Clone, Debug, Default)]
pub(crate) struct FileCoverage {
    /// `None` for a file that a module names, and that is not in the corpus.
    pub(crate) text: Option<Arc<str>>,
    /// By number. Only those with code are here.
    pub(crate) lines: BTreeMap<u32, LineCoverage>,
    /// The calls of each function, by its line and its name.
    pub(crate) functions: BTreeMap<(u32, Arc<str>), u64>,
    /// How often each arm was taken.
    pub(crate) branches: BTreeMap<BranchId, Vec<u64>>,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct LineCoverage {
    pub(crate) hits: u64,
    pub(crate) operations: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct BranchId {
    pub(crate) line: u32,
    pub(crate) column: u32,
    /// How many earlier ones start at the same place, as in `if (a && b)`.
    pub(crate) order: u32,
}

/// How many things ran, and how many there are.
#[derive(Clone, Copy, Default)]
pub(crate) struct Share {
    pub(crate) hit: usize,
    pub(crate) found: usize,
}

impl Share {
    fn of(counts: impl Iterator<Item = u64>) -> Share {
        counts.fold(Share::default(), |share, count| Share {
            hit: share.hit + usize::from(count > 0),
            found: share.found + 1,
        })
    }
}

impl Coverage {
    pub(crate) fn merge(&mut self, other: &Coverage) {
        for (path, file) in &other.0 {
            self.0.entry(path.clone()).or_default().merge(file);
        }
    }

    /// The lines, the branches' arms and the functions of all files.
    pub(crate) fn shares(&self) -> [Share; 3] {
        let mut totals = [Share::default(); 3];
        for file in self.0.values() {
            for (total, share) in totals.iter_mut().zip(file.shares()) {
                total.hit += share.hit;
                total.found += share.found;
            }
        }
        totals
    }
}

impl FileCoverage {
    pub(crate) fn merge(&mut self, other: &FileCoverage) {
        self.text = self.text.take().or_else(|| other.text.clone());
        for (&number, line) in &other.lines {
            let own = self.lines.entry(number).or_default();
            own.hits = own.hits.saturating_add(line.hits);
            own.operations = own.operations.saturating_add(line.operations);
        }
        for (function, &calls) in &other.functions {
            let own = self.functions.entry(function.clone()).or_default();
            *own = own.saturating_add(calls);
        }
        for (&id, arms) in &other.branches {
            let own = self.branches.entry(id).or_default();
            own.resize(own.len().max(arms.len()), 0);
            for (own, &taken) in own.iter_mut().zip(arms) {
                *own = own.saturating_add(taken);
            }
        }
    }

    /// The lines, the branches' arms and the functions.
    pub(crate) fn shares(&self) -> [Share; 3] {
        [
            Share::of(self.lines.values().map(|line| line.hits)),
            Share::of(self.branches.values().flatten().copied()),
            Share::of(self.functions.values().copied()),
        ]
    }
}
