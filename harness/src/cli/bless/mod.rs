//! `snout bless`.

mod from_results;
mod renamed;
pub(super) mod review;
mod writer;

use std::path::PathBuf;

use clap::{Arg, Args};

use super::flags::{Patterns, Running};
use super::output;
use crate::error::{Error, Result};
use crate::files;
use crate::harness::Harness;
use crate::judge::verdict::Verdict;
use crate::report::{Blessing, Blessings, Reporter, ResultsFile};
use writer::Writer;

/// The flags of other devices and of filters are known only so that [`prepare`] can say why it
/// refuses them.
fn hide_refused_flags(flag: Arg) -> Arg {
    match flag.get_id().as_str() {
        "device" | "driver_output" | "spirv_filter" => flag.hide(true),
        _ => flag,
    }
}

/// Readies a harness to write expectations.
fn prepare(harness: &mut Harness) -> Result<()> {
    harness.runner.extends_inputs = true;
    match harness.runner.is_plain() {
        true => Ok(()),
        false => Err(Error::new(
            "expectations are the cpu device's, with no --spirv-filter and no --compiler for glsl: \
            to track a driver or a command, keep its --results and `compare` them",
        )),
    }
}

#[derive(Args)]
#[command(mut_args = hide_refused_flags)]
pub(super) struct Arguments {
    /// Run nothing, and take the records from these results files of `snout test`
    #[arg(long, value_name = "RESULTS", num_args = 1..)]
    #[arg(conflicts_with_all = ["option", "disable", "validate", "dump_ir", "dump_spirv"])]
    from: Vec<PathBuf>,
    #[command(flatten)]
    patterns: Patterns,
    #[command(flatten)]
    running: Running,
}

pub(super) fn main(mut harness: Harness, arguments: Arguments) -> Result<bool> {
    arguments.patterns.apply(&mut harness);
    output::check_apart(arguments.running.results(), &arguments.from)?;
    let mut results = arguments.running.apply(&mut harness)?;
    prepare(&mut harness)?;
    let report = match &arguments.from[..] {
        [] => bless_corpus(&harness, &mut results)?,
        paths => bless_results(harness, paths, &mut results)?,
    };
    results.map(Box::new).map(Reporter::finish).transpose()?;
    report.finish()
}

fn bless_corpus(harness: &Harness, results: &mut Option<ResultsFile>) -> Result<Blessings> {
    let (tests, mut orphans) = harness.tests_and_orphans()?;
    let selection = &harness.selection;
    if !selection.is_everything() && selection.exact_names().is_none() {
        orphans.clear();
    }
    if tests.is_empty() && orphans.is_empty() && selection.shard.is_none() {
        return Err(harness.nothing_selected());
    }
    let writer = Writer::new(harness, false)?;
    let renamed = writer.survey(&orphans)?;
    let turn = writer.take_turn()?;
    if turn.is_some() && selection.is_everything() {
        files::remove_unfinished(harness.store.root())?;
    }
    let mut report = Blessings::new(tests.len());
    harness.for_each_test(
        &tests,
        |test| {
            let verdict = renamed.check(test)?;
            Ok((writer.bless(&verdict)?, verdict))
        },
        |done| tell(done, results, &mut report),
    )?;
    for name in &orphans {
        writer.delete(name, &mut report)?;
    }
    Ok(report)
}

/// The results may be those of some shards or profiles only, so nothing is dropped.
fn bless_results(
    mut harness: Harness,
    paths: &[PathBuf],
    results: &mut Option<ResultsFile>,
) -> Result<Blessings> {
    let tests = from_results::read(&harness, paths)?;
    harness.corpus = from_results::corpus(&tests).unwrap_or(harness.corpus);
    let writer = Writer::new(&harness, true)?;
    let _turn = writer.take_turn()?;
    let mut report = Blessings::new(tests.len());
    harness.in_order(
        &tests,
        |(name, records)| {
            let verdict = harness.judge(name, records.clone())?;
            Ok((writer.bless(&verdict)?, verdict))
        },
        |done| tell(done, results, &mut report),
    )?;
    Ok(report)
}

fn tell(
    (blessing, verdict): (Blessing, Verdict),
    results: &mut Option<ResultsFile>,
    report: &mut Blessings,
) -> Result<()> {
    if let Some(results) = results {
        results.verdict(&verdict)?;
    }
    report.test(&verdict, blessing)
}
