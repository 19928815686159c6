//! `snout compare`.

use std::env;
use std::path::{Path, PathBuf};

use clap::Args;

use super::document::{Document, Format, Scope};
use super::flags::{Compiler, Machine, OnGithub};
use super::output;
use crate::compare::stats::{DeltaOptions, Deltas};
use crate::compare::{Builder, Comparison, Contents, Corpus, Judgement, Repository, Side};
use crate::corpus::Settings;
use crate::error::{Error, InFile, Result};
use crate::harness::Harness;
use crate::judge::diff::FailOn;
use crate::record::DEFAULT_PROFILE;
use crate::report::{self, ComparisonReport, Detail, Formats};

/// Pictures make a page large, and a reader has seen enough after so many tests.
const MAX_PICTURED_TESTS: usize = 100;

#[derive(Args)]
pub(super) struct Arguments {
    /// A git revision, an expectations folder, a results file, a shader-db log or profile:NAME
    before: String,
    /// Likewise [default: a fresh run of the corpus]
    after: Option<String>,
    /// Build snout, or your program that is built on it, at each revision, and run both on these files or folders
    #[arg(long, value_name = "PATH", num_args = 1..)]
    rebuild: Vec<PathBuf>,
    /// Which differences count: source, status, hazards, outputs, rounding, trips, stats or
    /// hurt[:NAME][=N%]. NAME is a statistic or `trips`, as in hurt:cycles=5% [default: none]
    #[arg(long, value_name = "KIND,...")]
    fail_on: Vec<FailOn>,
    #[command(flatten)]
    on: OnGithub,
    #[command(flatten)]
    scope: Scope,
    #[command(flatten)]
    layout: Layout,
    #[command(flatten)]
    document: Document,
    #[command(flatten)]
    compiler: Compiler,
    #[command(flatten)]
    machine: Machine,
}

#[derive(Args)]
#[command(next_help_heading = "Report")]
struct Layout {
    /// Leave out the line for each shader
    #[arg(short, long)]
    summary_only: bool,
    /// Leave out the measurements that did not change, also for logs and those of -m
    #[arg(short, long)]
    changes_only: bool,
    /// Keep shaders whose number of loops changed in the totals
    #[arg(long)]
    ignore_loops: bool,
    /// List only the N largest changes of each kind
    #[arg(long, value_name = "N")]
    top: Option<usize>,
    /// The --dump-ir folders of two stored sides, for the HTML page's diffs
    #[arg(long, num_args = 2, value_names = ["BEFORE", "AFTER"])]
    ir: Vec<PathBuf>,
}

pub(super) fn main(mut harness: Harness, arguments: Arguments) -> Result<bool> {
    let Arguments {
        before,
        after,
        rebuild,
        fail_on,
        on,
        scope,
        layout,
        document,
        compiler,
        machine,
    } = arguments;
    output::check_apart(document.output.as_deref(), after.iter().chain([&before]))?;
    let options = DeltaOptions {
        ignore_loops: layout.ignore_loops,
        ..scope.apply(&mut harness)
    };
    compiler.apply(&mut harness);
    machine.apply(&mut harness);
    let fail_on = fail_on.into_iter().fold(FailOn::default(), FailOn::or);
    let is_html = document.format() == Format::Html;
    let scratch = is_html
        .then(tempfile::tempdir)
        .transpose()
        .in_file(env::temp_dir())?;

    // An option is the change that is being tried, so only the second side gets it.
    let mut harnesses = [harness.clone(), harness];
    harnesses[0].runner.overrides.settings = Settings::default();
    for (harness, folder) in harnesses.iter_mut().zip(["before", "after"]) {
        harness.runner.dumps.ir = scratch.as_ref().map(|scratch| scratch.path().join(folder));
    }
    let mut sides = match &rebuild[..] {
        [] => load_sides(&harnesses, [Some(&before), after.as_deref()], &fail_on)?,
        paths => rebuild_sides(&harnesses, &before, after.as_deref(), paths)?,
    };
    for (side, folder) in sides.iter_mut().zip(layout.ir) {
        side.ir = Some(folder);
    }
    select(&mut sides, &harnesses[0])?;
    sides[0].check_readable(&sides[1])?;
    sides[1].check_readable(&sides[0])?;

    // Logs keep all of shader-db's report.
    let has_log = sides.iter().any(|side| side.contents == Contents::Log);
    let shows_all = has_log || is_html || !options.measurements.is_empty();
    let [before, after] = sides;
    let pictured = if is_html { MAX_PICTURED_TESTS } else { 0 };
    let mut comparison = Comparison::new(before, after, pictured);
    if !layout.summary_only {
        harnesses[1].diff_sources(&mut comparison);
    }
    let deltas = Deltas::new(&comparison.tables[0], &comparison.tables[1], &options)?;
    let detail = Detail {
        summary_only: layout.summary_only,
        changes_only: layout.changes_only || !shows_all,
        top: layout.top,
    };
    let report = ComparisonReport {
        comparison: &comparison,
        deltas: &deltas,
        detail,
    };
    document.write(&report)?;
    if on.github {
        report::append_summary(&report.markdown())?;
    }
    if comparison.spans_formats {
        report::remark(
            "one side is of format version 1, which has no hash of scripts or of shaders that do \
            not compile: `bless` adds them",
        );
    }
    conclude(&comparison.judge(&deltas, &options, &fail_on), &document)
}

/// Narrows both sides to the filters, each of which must select something.
fn select(sides: &mut [Side; 2], harness: &Harness) -> Result<()> {
    let selection = &harness.selection;
    let were_empty = sides
        .iter()
        .all(|it| it.is_empty() && it.contents == Contents::Records);
    for side in sides.iter_mut() {
        side.keep_selected(selection);
    }
    let [before, after] = &*sides;
    if before.is_empty() && after.is_empty() && !(were_empty && selection.is_everything()) {
        let [before, after] = [before, after].map(|side| &side.label);
        let message = format!("no test selected: neither `{before}` nor `{after}` has one");
        return Err(Error::new(message));
    }
    if let Some(filter) = selection.idle_pattern(before.names().chain(after.names())) {
        return Err(Error::new(format!(
            "no name on either side matches `{filter}`"
        )));
    }
    Ok(())
}

/// Ends the output with the gates that did not pass.
fn conclude(judgement: &Judgement, document: &Document) -> Result<bool> {
    judgement.notes.iter().for_each(report::remark);
    if !judgement.failed.is_empty() {
        let line = format!("FAILED: {}", report::Printable(&judgement.failed));
        match document.takes_standard_output() {
            true => report::note(line),
            false => report::print(line + "\n")?,
        }
    }
    match &judgement.undecided[..] {
        [] => Ok(judgement.failed.is_empty()),
        lines => Err(Error::new(lines.join("\n"))),
    }
}

fn profile_of(side: Option<&str>) -> Option<&str> {
    side?.strip_prefix("profile:")
}

/// A side is `None` for a fresh run.
fn load_sides(
    harnesses: &[Harness; 2],
    sides: [Option<&str>; 2],
    fail_on: &FailOn,
) -> Result<[Side; 2]> {
    let stored = sides.map(|side| side.filter(|_| profile_of(side).is_none()));
    check_flags_are_used(&harnesses[1], stored)?;
    // One profile is set against one other: the default one, unless `--profile` says otherwise.
    let against_profile = sides.iter().any(|&side| profile_of(side).is_some());
    let load = |index: usize, other: &Side| -> Result<Side> {
        let mut harness = harnesses[index].clone();
        let is_asked = !harness.runner.overrides.only.is_empty();
        if let Some(profile) = profile_of(sides[index]) {
            harness.runner.overrides.only = vec![profile.to_owned()];
        } else if against_profile && !is_asked {
            harness.runner.overrides.only = vec![DEFAULT_PROFILE.to_owned()];
        }
        let mut side = match stored[index] {
            Some(side) => load_stored(&harness, side, fail_on)?,
            None => {
                let label = sides[index].unwrap_or("a fresh run");
                harness.side(label, &harness.tests()?, other)?
            }
        };
        side.is_profile = profile_of(sides[index]).is_some();
        if is_asked || (against_profile && side.single_profile().is_none()) {
            side.keep_profiles(&harness.runner.overrides.only);
        }
        Ok(side)
    };
    // A run takes its seeds from a stored side, which must therefore come first.
    if stored[0].is_none() && stored[1].is_some() {
        let after = load(1, &Side::default())?;
        return Ok([load(0, &after)?, after]);
    }
    let before = load(0, &Side::default())?;
    let after = load(1, &before)?;
    Ok([before, after])
}

/// A flag that reaches no run would leave the user to think that it changes nothing.
fn check_flags_are_used(second: &Harness, stored: [Option<&str>; 2]) -> Result<()> {
    let settings = &second.runner.overrides.settings;
    let is_changed = !settings.options.is_empty()
        || !settings.disable.is_empty()
        || !settings.rule_files.is_empty();
    match stored {
        [_, Some(side)] if is_changed => Err(Error::new(format!(
            "--rules, --option and --disable apply to a run of the second side, but `{side}` is stored"
        ))),
        [Some(_), Some(_)] if !second.runner.is_plain() => Err(Error::new(
            "--compiler for glsl, --device and --spirv-filter apply to a run, but both sides are stored",
        )),
        _ => Ok(()),
    }
}

fn load_stored(harness: &Harness, side: &str, fail_on: &FailOn) -> Result<Side> {
    let as_revision = || -> Result<Repository> {
        let repository = Repository::containing(harness.store.root())?;
        repository.commit(side)?;
        Ok(repository)
    };
    let path = Path::new(side);
    if !path.exists() {
        let repository = as_revision().map_err(|error| {
            Error::new(format!(
                "`{side}` is no file or folder, and as a revision: {error}"
            ))
        })?;
        let mut stored = Side::from_revision(&repository, side)?;
        if let Ok(corpus) = Repository::containing(&harness.corpus) {
            stored.corpus = Corpus::Committed(corpus, repository.commit(side)?);
        }
        return Ok(stored);
    }
    if as_revision().is_ok() {
        let doubt = format!(
            "`{side}` is both a path and a revision: write `./{side}` for the one, or `{side}~0` \
            for the other"
        );
        if fail_on.names_any() {
            return Err(Error::new(doubt));
        }
        report::remark(format_args!("{doubt}. This is the path."));
    }
    match path.is_dir() {
        true => Side::from_folder(path),
        false => Side::from_file(path),
    }
}

fn rebuild_sides(
    harnesses: &[Harness; 2],
    before: &str,
    after: Option<&str>,
    paths: &[PathBuf],
) -> Result<[Side; 2]> {
    let builder = Builder::new()?;
    let tests = harnesses[1].tests_at(paths)?;
    [Some(before), after]
        .into_iter()
        .flatten()
        .try_for_each(|revision| builder.check(revision))?;
    let before = harnesses[0].rebuilt_side(&builder, before, paths)?;
    let after = match after {
        Some(after) => harnesses[1].rebuilt_side(&builder, after, paths)?,
        None => harnesses[1].side("this snout", &tests, &before)?,
    };
    Ok([before, after])
}
