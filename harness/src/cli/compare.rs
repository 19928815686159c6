//! `snout compare`.

use std::env;
use std::path::{Path, PathBuf};

use clap::Args;

use super::document::{Document, Format, Scope};
use super::flags::{Compiler, Machine, OnGithub};
use crate::compare::{Builder, Comparison, Repository, Side};
use crate::corpus::Settings;
use crate::diff::{FailOn, Kind};
use crate::error::{Error, InFile, Result};
use crate::harness::Harness;
use crate::record::DEFAULT_PROFILE;
use crate::report::{self, ComparisonReport, Detail, Formats};
use crate::stats::{DeltaOptions, Deltas};

/// Pictures make a page large, and a reader has seen enough after so many tests.
const MAX_PICTURED_TESTS: usize = 100;

#[derive(Args)]
pub(super) struct Arguments {
    /// A git revision, an expectations folder, a results file, a shader-db log or profile:NAME
    before: String,
    /// Likewise [default: a fresh run of the corpus]
    after: Option<String>,
    /// Build snout at each revision, and run both on these files or folders
    #[arg(long, value_name = "PATH", num_args = 1..)]
    rebuild: Vec<PathBuf>,
    /// Which differences count: source, status, outputs, trips, stats, hurt or hurt=N%
    /// [default: none]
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
    /// Leave out the measurements that did not change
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
    let options = DeltaOptions {
        ignore_loops: layout.ignore_loops,
        ..scope.apply(&mut harness)
    };
    compiler.apply(&mut harness);
    machine.apply(&mut harness);
    let is_html = document.format() == Format::Html;
    let scratch = is_html
        .then(tempfile::tempdir)
        .transpose()
        .in_file(env::temp_dir())?;

    // An option is the change that is being tried, so only the second side gets it.
    let mut harnesses = [harness.clone(), harness];
    harnesses[0].overrides.settings = Settings::default();
    for (harness, folder) in harnesses.iter_mut().zip(["before", "after"]) {
        harness.dumps.ir = scratch.as_ref().map(|scratch| scratch.path().join(folder));
    }
    let mut sides = match &rebuild[..] {
        [] => load_sides(&harnesses, &before, after.as_deref())?,
        paths => rebuild_sides(&harnesses, &before, after.as_deref(), paths)?,
    };
    for (side, folder) in sides.iter_mut().zip(layout.ir) {
        side.ir = Some(folder);
    }
    sides
        .iter_mut()
        .for_each(|side| side.keep_selected(&harnesses[0].selection));
    let empty: Vec<&str> = sides
        .iter()
        .filter(|side| side.is_empty())
        .map(|side| side.label.as_str())
        .collect();
    match empty[..] {
        [first, second] => {
            return Err(Error::new(format!(
                "no test selected: neither `{first}` nor `{second}` has one"
            )));
        }
        [label] => report::note(format_args!(
            "note: `{}` has no selected test",
            report::Printable(label)
        )),
        _ => {}
    }

    let [before, after] = sides;
    let mut comparison =
        Comparison::new(before, after, if is_html { MAX_PICTURED_TESTS } else { 0 });
    comparison.one_sided.retain(|name| options.measures(name));
    let fail_on = fail_on.into_iter().fold(FailOn::default(), FailOn::or);
    tell_gaps(&comparison, &fail_on)?;
    let deltas = Deltas::new(&comparison.tables[0], &comparison.tables[1], &options)?;
    let detail = Detail {
        summary_only: layout.summary_only,
        changes_only: layout.changes_only,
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
    Ok(!comparison.fails(&deltas, &fail_on))
}

/// A kind that `--fail-on` names must not pass in silence because there was nothing to compare.
fn tell_gaps(comparison: &Comparison, fail_on: &FailOn) -> Result<()> {
    const REMEDY: &str = "use the results of `snout test`, or of `snout run --outputs`";
    for name in (comparison.one_sided.iter()).filter(|_| fail_on.counts(Kind::Stats, None)) {
        let name = report::Printable(name);
        report::note(format_args!(
            "note: the statistic `{name}` is lost or gained"
        ));
    }
    let label = match comparison.lacks_outputs {
        _ if !fail_on.counts(Kind::Outputs, None) => return Ok(()),
        [false, false] => return Ok(()),
        [true, true] => {
            report::note(format_args!(
                "note: neither side has outputs to compare: {REMEDY}"
            ));
            return Ok(());
        }
        [true, false] => &comparison.labels[0],
        [false, true] => &comparison.labels[1],
    };
    Err(Error::new(format!(
        "`{label}` has no outputs to compare: {REMEDY}"
    )))
}

fn load_sides(harnesses: &[Harness; 2], before: &str, after: Option<&str>) -> Result<[Side; 2]> {
    // One profile is set against one other: the default one, unless `--profile` says otherwise.
    let against_profile = [Some(before), after]
        .into_iter()
        .flatten()
        .any(|side| side.starts_with("profile:"));
    let load = |harness: &Harness, side: Option<&str>| {
        let mut harness = harness.clone();
        let is_asked = !harness.overrides.only.is_empty();
        if let Some(profile) = side.and_then(|side| side.strip_prefix("profile:")) {
            harness.overrides.only = vec![profile.to_owned()];
        } else if against_profile && !is_asked {
            harness.overrides.only = vec![DEFAULT_PROFILE.to_owned()];
        }
        let mut side = load_side(&harness, side)?;
        if is_asked || (against_profile && side.single_profile().is_none()) {
            side.keep_profiles(&harness.overrides.only);
        }
        Ok(side)
    };
    Ok([
        load(&harnesses[0], Some(before))?,
        load(&harnesses[1], after)?,
    ])
}

fn load_side(harness: &Harness, side: Option<&str>) -> Result<Side> {
    let Some(side) = side.filter(|side| !side.starts_with("profile:")) else {
        return Side::from_run(side.unwrap_or("a fresh run"), harness, &harness.tests()?);
    };
    let path = Path::new(side);
    if path.is_dir() {
        return Side::from_folder(path);
    }
    if path.exists() {
        return Side::from_file(path);
    }
    let neither = |error| {
        Error::new(format!(
            "`{side}` is no file or folder, and as a revision: {error}"
        ))
    };
    let repository = Repository::containing(harness.store.root()).map_err(neither)?;
    repository.commit(side).map_err(neither)?;
    Side::from_revision(&repository, side)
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
    let before = builder.run(before, &harnesses[0], paths)?;
    let after = match after {
        Some(after) => builder.run(after, &harnesses[1], paths)?,
        None => Side::from_run("this snout", &harnesses[1], &tests)?,
    };
    Ok([before, after])
}
