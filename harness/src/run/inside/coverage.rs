//! From the counts of a shader's sites to those of its lines, branches and functions.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use snout_compiler::watch::CountedFunction;

use crate::formats::{Job, Observed};
use crate::paths;
use crate::record::{BranchId, Coverage, FileCoverage};

/// By the path that the compiler knows a file by.
type Files = BTreeMap<Arc<str>, FileCoverage>;

pub(super) fn add(job: &Job<'_>, shaders: &[Observed], coverage: &mut Coverage) {
    let mut files = Files::new();
    for shader in shaders {
        let count = |site: u32| {
            let variants = shader.seen.iter();
            variants.filter_map(|it| it.counts.get(site as usize)).sum()
        };
        for function in &shader.legend.functions {
            for (path, counted) in of_function(function, count) {
                files.entry(path).or_default().merge(&counted);
            }
        }
    }
    for (path, mut counted) in files {
        let file = job.file(&path);
        counted.text = file.text.map(Arc::from);
        let all = coverage.0.entry(one_spelling(&file.path)).or_default();
        all.merge(&counted);
    }
}

/// A line has run as often as the part of it that ran most: `for` counts its tests.
fn of_function(function: &CountedFunction, count: impl Fn(u32) -> u64) -> Files {
    let mut files = Files::new();
    if let Some((name, spot, site)) = &function.head {
        let file = files.entry(spot.file.clone()).or_default();
        file.functions
            .insert((spot.line, name.clone()), count(*site));
    }
    for part in &function.lines {
        let file = files.entry(part.spot.file.clone()).or_default();
        let line = file.lines.entry(part.spot.line).or_default();
        let runs = count(part.site);
        line.hits = line.hits.max(runs);
        line.operations += runs * u64::from(part.operations);
    }
    let mut orders = BTreeMap::new();
    for (spot, arms) in &function.branches {
        let order = orders.entry(spot).and_modify(|it| *it += 1).or_insert(0);
        let id = BranchId {
            line: spot.line,
            column: spot.column,
            order: *order,
        };
        let file = files.entry(spot.file.clone()).or_default();
        file.branches
            .insert(id, arms.iter().map(|&it| count(it)).collect());
    }
    files
}

/// Tests reach a shared file in many ways. It is named from the current folder, if it is below that.
fn one_spelling(path: &str) -> String {
    let whole = paths::normalized(Path::new(path));
    let here = paths::normalized(Path::new(""));
    paths::slashed(whole.strip_prefix(here).unwrap_or(&whole))
}
