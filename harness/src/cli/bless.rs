//! `snout bless`.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::{Component, Path, PathBuf};

use clap::Args;

use super::flags::{Filters, Running};
use crate::corpus;
use crate::error::{Error, Result};
use crate::files;
use crate::harness::Harness;
use crate::record::{Record, Status, results};
use crate::report::{Blessing, Blessings, Reporter, ResultsFile, note};
use crate::verdict::Verdict;

// The flags of other devices and compilers are known only so that `main` can say why it refuses them.
#[derive(Args)]
#[command(mut_args = |flag| match flag.get_id().as_str() {
    "device" | "driver_output" | "spirv_filter" | "timeout" => flag.hide(true),
    _ => flag,
})]
pub(super) struct Arguments {
    /// Run nothing, and take the records from these results files of `snout test`
    #[arg(long, value_name = "RESULTS", num_args = 1..)]
    #[arg(conflicts_with_all = ["option", "disable", "validate", "dump_ir", "dump_spirv"])]
    from: Vec<PathBuf>,
    #[command(flatten)]
    filters: Filters,
    #[command(flatten)]
    running: Running,
}

pub(super) fn main(mut harness: Harness, arguments: Arguments) -> Result<bool> {
    let (usual_corpus, usual_store) = (harness.corpus.clone(), harness.store.root().to_owned());
    arguments.filters.apply(&mut harness);
    let results = arguments.running.apply(&mut harness)?;
    let harness = &harness;
    if harness.is_foreign() {
        return Err(Error::new(
            "expectations are the cpu device's, with no --spirv-filter: \
            to track a driver or a filter, keep its --results and `compare` them",
        ));
    }

    if !arguments.from.is_empty() {
        // The results may be those of some shards or profiles only, so nothing is dropped.
        let tests = read_results(harness, &arguments.from)?;
        let _turn = take_turn(harness)?;
        let judge = |(name, records): &(String, Vec<Record>)| harness.judge(name, records.clone());
        return bless_all(harness, &tests, judge, true, results)?.finish();
    }
    let (tests, orphans) = harness.tests_and_orphans()?;
    if tests.is_empty() && harness.selection.shard.is_none() {
        return Err(harness.nothing_selected());
    }
    let is_borrowed =
        !is_same(&harness.corpus, &usual_corpus) && is_same(harness.store.root(), &usual_store);
    if is_borrowed && harness.selection.is_everything() {
        check_none_belongs_to(&usual_corpus, &orphans, &usual_store)?;
    }
    let turn = take_turn(harness)?;
    if turn.is_some() && harness.selection.is_everything() {
        files::remove_unfinished(harness.store.root())?;
    }
    let keeps_others = !harness.overrides.only.is_empty();
    let mut report = bless_all(
        harness,
        &tests,
        |test| harness.check(test),
        keeps_others,
        results,
    )?;
    for name in orphans.iter().filter(|_| harness.selection.is_everything()) {
        let path = harness.store.path(name);
        if let Err(error) = harness.store.read(name) {
            report.kept(&path, &error)?;
            continue;
        }
        harness.store.remove(name)?;
        report.deleted(&path)?;
    }
    report.finish()
}

fn is_same(one: &Path, other: &Path) -> bool {
    one.canonicalize().ok() == other.canonicalize().ok()
}

/// Whoever gives `--corpus` and forgets `--expectations` must not lose those of the usual corpus.
fn check_none_belongs_to(corpus: &Path, orphans: &[String], store: &Path) -> Result<()> {
    match orphans.iter().find_map(|name| corpus::find(corpus, name)) {
        None => Ok(()),
        Some(test) => Err(Error::in_file(
            store,
            format!(
                "this folder has the expectation of {}, which would be deleted: \
                give another corpus a folder of its own with --expectations",
                test.display()
            ),
        )),
    }
}

fn take_turn(harness: &Harness) -> Result<Option<File>> {
    let folder = harness.store.root().display();
    (harness.store).lock(|| note(format_args!("Waiting for another `bless` of {folder}.")))
}

fn bless_all<T: Sync>(
    harness: &Harness,
    tests: &[T],
    judge: impl Fn(&T) -> Result<Verdict> + Sync,
    keeps_others: bool,
    mut results: Option<ResultsFile>,
) -> Result<Blessings> {
    let mut report = Blessings::new(tests.len());
    let work = |test: &T| {
        let verdict = judge(test)?;
        Ok((bless(harness, &verdict, keeps_others)?, verdict))
    };
    harness.in_order(tests, work, |(blessing, verdict)| {
        results
            .iter_mut()
            .try_for_each(|results| results.verdict(&verdict))?;
        report.test(&verdict, blessing)
    })?;
    results.map(Box::new).map(Reporter::finish).transpose()?;
    Ok(report)
}

/// Writes one test's expectation, with the stored profiles that did not run if `keeps_others`.
fn bless(harness: &Harness, verdict: &Verdict, keeps_others: bool) -> Result<Blessing> {
    let refusal = match &verdict.unreadable {
        _ if !verdict.can_be_blessed() => Some(refusal_of_failure(verdict).to_owned()),
        Some(error) if harness.store.may_be_sound(&verdict.name) => Some(error.to_string()),
        Some(error) if keeps_others => Some(format!(
            "its other profiles would be lost, so mend or delete {error}"
        )),
        _ => None,
    };
    if let Some(reason) = refusal {
        return Ok(Blessing::Refused(reason));
    }
    if verdict.runs.is_empty() {
        return Ok(Blessing::Unchanged);
    }
    let others = verdict.other_profiles.iter();
    let new = verdict
        .runs
        .iter()
        .map(|run| &run.record)
        .chain(others.clone().filter(|_| keeps_others));
    let old = verdict
        .runs
        .iter()
        .filter_map(|run| run.expected.as_ref())
        .chain(others);
    let written = harness.store.write(
        &verdict.name,
        &new.collect::<Vec<_>>(),
        &old.collect::<Vec<_>>(),
    )?;
    Ok(if written {
        Blessing::Written
    } else {
        Blessing::Unchanged
    })
}

fn refusal_of_failure(verdict: &Verdict) -> &'static str {
    let worst = verdict
        .runs
        .iter()
        .map(|run| run.record.status)
        .filter(|status| status.is_failure())
        .max();
    match worst {
        None => "the `xfail` mark is no longer true",
        Some(Status::Fail) => {
            "a failing test cannot be blessed: mend it, or mark it `# snout: xfail REASON`"
        }
        Some(_) => "a crash or a time-out cannot be blessed",
    }
}

/// The selected records of these files, by test. Nothing is written unless all of them are sound.
fn read_results(harness: &Harness, paths: &[PathBuf]) -> Result<Vec<(String, Vec<Record>)>> {
    let mut tests: BTreeMap<String, Vec<Record>> = BTreeMap::new();
    let (selection, only) = (&harness.selection, &harness.overrides.only);
    for path in paths {
        for line in results::parse(path, &files::read_text(path)?) {
            let (line, record) = line?;
            let is_selected = selection.matches(&record.name)
                && selection.is_in_shard(&record.name)
                && (only.is_empty() || only.contains(&record.profile));
            // Such a skip is one that `--skips` kept from running.
            if !is_selected || (record.status == Status::Skip && record.outputs.is_none()) {
                continue;
            }
            check_record(&record).map_err(|message| Error::at(path, line, message))?;
            let records = tests.entry(record.name.clone()).or_default();
            match records.iter().find(|other| other.profile == record.profile) {
                None => records.push(record),
                Some(other) if *other == record => {}
                Some(_) => return Err(Error::at(path, line, results::conflict(&record))),
            }
        }
    }
    if tests.is_empty() {
        return Err(Error::new(
            "no test selected: the results have no record that matches",
        ));
    }
    Ok(tests.into_iter().collect())
}

fn check_record(record: &Record) -> Result<(), String> {
    let name = &record.name;
    let is_plain = Path::new(name)
        .components()
        .all(|part| matches!(part, Component::Normal(_)));
    let can_be_stored = !record.status.is_failure() || record.xfail.is_some();
    if record.outputs.is_none() && can_be_stored {
        Err(format!(
            "`{name}` has no outputs: use the results of `snout test`, not of `snout run`"
        ))
    } else if name.is_empty() || !is_plain {
        Err(format!("`{name}` is not the name of a test in a corpus"))
    } else if record.device != "cpu" {
        Err(format!(
            "`{name}` ran on the device `{}`, but expectations are the cpu device's",
            record.device
        ))
    } else if !record.filters.is_empty() {
        Err(format!(
            "`{name}` ran through a --spirv-filter, but expectations are made with none"
        ))
    } else {
        Ok(())
    }
}
