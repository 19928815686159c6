//! `snout test`.

use clap::Args;
use snout_compiler::Stats;

use super::flags::{Patterns, Reporting, Running};
use crate::error::{Error, Result};
use crate::harness::Harness;
use crate::judge::diff::FailOn;
use crate::judge::verdict::Verdict;

#[derive(Args)]
pub(super) struct Arguments {
    /// Which differences count: source, status, hazards, outputs, rounding, trips, stats,
    /// hurt[:NAME][=N%] or none. NAME is a statistic or `trips`, as in hurt:cycles=5% [default: every kind]
    #[arg(long, value_name = "KIND,...")]
    fail_on: Vec<FailOn>,
    #[command(flatten)]
    patterns: Patterns,
    #[command(flatten)]
    running: Running,
    #[command(flatten)]
    reporting: Reporting,
}

pub(super) fn main(mut harness: Harness, arguments: Arguments) -> Result<bool> {
    arguments.patterns.apply(&mut harness);
    arguments
        .reporting
        .apply(&mut harness, &arguments.running)?;
    let results = arguments.running.apply(&mut harness)?;
    harness.fail_on = arguments
        .fail_on
        .into_iter()
        .reduce(FailOn::or)
        .unwrap_or_else(FailOn::all);
    harness.fail_on.statistics().try_for_each(check_statistic)?;

    let (tests, orphans) = harness.tests_and_orphans()?;
    let mut reporters = arguments
        .reporting
        .reporters(&harness, tests.len(), results)?;
    harness.for_each_test(
        &tests,
        |test| harness.check(test),
        |verdict| reporters.verdict(&verdict),
    )?;
    for name in orphans {
        reporters.verdict(&Verdict::orphan(&name, &harness.store))?;
    }
    reporters.finish()
}

/// A gate on a statistic that no expectation has would always pass.
fn check_statistic(name: &str) -> Result<()> {
    let counted = Stats::default().iter().map(|(name, _)| name);
    let known: Vec<&str> = counted.chain(["executed"]).collect();
    if known.contains(&name) {
        return Ok(());
    }
    let known = known.join(", ");
    Err(Error::new(format!(
        "`hurt:{name}` names no figure of an expectation, which has {known} and trips"
    )))
}
