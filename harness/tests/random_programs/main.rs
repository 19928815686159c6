//! Random programs must give the same outputs however they are compiled.
//!
//! `SNOUT_RANDOM_PROGRAMS` sets how many are tried, and `SNOUT_FIRST_SEED` where to start. The
//! folder of a batch that fails is kept.

mod expression;
mod program;
mod statement;

use std::fs;
use std::ops::Range;
use std::path::Path;

use program::{Numbers, generate};
use snout::record::{Record, Status};
use snout::{Harness, Pipeline};

const BATCH: u64 = 500;

fn seeds() -> Range<u64> {
    let read = |name, default| std::env::var(name).map_or(default, |text| text.parse().unwrap());
    let first = read("SNOUT_FIRST_SEED", 0);
    first..first + read("SNOUT_RANDOM_PROGRAMS", 300)
}

fn pipeline(options: &[&str]) -> Pipeline {
    let set = |pipeline: Pipeline, option: &&str| pipeline.option(option).unwrap();
    options
        .iter()
        .fold(Pipeline::standard().validate(true), set)
}

/// A harness for the tests in `folder`, with one profile.
fn harness(folder: &Path, name: &str, options: &[&str]) -> Harness {
    Harness::new(folder)
        .profile(name, pipeline(options))
        .only_profile(name)
}

/// What is wrong with `records`, given the reference's for the same tests.
fn disagreements(reference: &[Record], records: &[Record]) -> Vec<String> {
    assert_eq!(reference.len(), records.len());
    let fault = |(expected, record): (&Record, &Record)| {
        let fault = if record.status != Status::Pass {
            record.reason.as_deref().unwrap_or("no reason")
        } else if record.outputs.as_ref().is_none_or(|all| all.is_empty()) {
            "no outputs"
        } else if record.outputs != expected.outputs {
            "other outputs"
        } else {
            return None;
        };
        Some(format!("{} ({}): {fault}", record.name, record.profile))
    };
    reference.iter().zip(records).filter_map(fault).collect()
}

/// Runs programs unoptimised and with each of `others`, which is given their folder.
fn compare(numbers: impl Fn(u64) -> Numbers, others: impl Fn(&Path) -> Vec<Harness>) {
    let seeds = seeds();
    for first in seeds.clone().step_by(BATCH as usize) {
        let folder = tempfile::tempdir().unwrap();
        for seed in first..seeds.end.min(first + BATCH) {
            let path = folder.path().join(format!("{seed}.shader_test"));
            fs::write(path, generate(seed, numbers(seed))).unwrap();
        }
        let reference = harness(folder.path(), "plain", &["optimize=false"]);
        let reference = reference.run().unwrap();
        let mut faults = disagreements(&reference, &reference);
        for other in others(folder.path()) {
            faults.extend(disagreements(&reference, &other.run().unwrap()));
        }
        assert!(
            faults.is_empty(),
            "in {}:\n{}",
            folder.keep().display(),
            faults.join("\n")
        );
    }
}

#[test]
fn optimised_and_lowered_programs_agree_with_unoptimised_ones() {
    let numbers = |seed| [Numbers::Integers, Numbers::All][seed as usize % 2];
    compare(numbers, |folder| {
        vec![
            harness(folder, "exact", &["exact-math"]).validate(true),
            harness(folder, "soft", &["exact-math", "lower-int64", "lower-fp64"]),
        ]
    });
}
