//! Writes and deletes expectations, unless something would be lost.

use std::fs::{self, File};
use std::path::Path;

use super::renamed::Renamed;
use crate::error::{Error, Result};
use crate::formats::program::ShaderFile;
use crate::harness::Harness;
use crate::judge::expect::{Owner, Owners, Stored};
use crate::judge::verdict::{Grade, Run, Verdict};
use crate::record::{Record, Version};
use crate::report::{Blessing, Blessings, note};
use crate::{corpus, paths};

const OWN_FOLDER: &str = "give each corpus a folder of its own with --expectations";

pub(super) struct Writer<'a> {
    harness: &'a Harness,
    owners: Owners<'a>,
    /// Whether the stored profiles that did not run are to stay.
    keeps_others: bool,
}

impl<'a> Writer<'a> {
    /// One for the verdicts of a run. Those of results files `may_lack_profiles`.
    pub(super) fn new(harness: &'a Harness, may_lack_profiles: bool) -> Result<Writer<'a>> {
        Ok(Writer {
            harness,
            owners: Owners::by_contents(&harness.store, &harness.corpus)?,
            keeps_others: may_lack_profiles || !harness.runner.overrides.only.is_empty(),
        })
    }

    /// Reads the orphans that are to be deleted, and gives their seeds. Whoever gives `--corpus` and
    /// forgets `--expectations` must not lose those of another corpus, so such a one is an error.
    pub(super) fn survey(&self, orphans: &[String]) -> Result<Renamed<'a>> {
        let store = &self.harness.store;
        let mut renamed = Renamed::new(self.harness);
        for name in orphans {
            let stored = store.read(name);
            if let Owner::Other(test) = self.owners.of(name, &stored) {
                let message = format!(
                    "this folder has the expectation of {}, which would be deleted: {OWN_FOLDER}",
                    test.display()
                );
                return Err(Error::in_file(store.root(), message));
            }
            renamed.add(&stored);
        }
        Ok(renamed)
    }

    /// Waits until no other `bless` writes to the folder. The result holds the turn.
    pub(super) fn take_turn(&self) -> Result<Option<File>> {
        let folder = self.harness.store.root().display();
        let before_waiting = || note(format_args!("Waiting for another `bless` of {folder}."));
        self.harness.store.lock(before_waiting)
    }

    /// Deletes an orphan, unless it may hold what somebody still wants. It is read anew, since it
    /// may have changed while this `bless` waited for its turn.
    pub(super) fn delete(&self, name: &str, report: &mut Blessings) -> Result<()> {
        let harness = self.harness;
        let path = harness.store.path(name);
        let stored = harness.store.read(name);
        if let Some(error) = stored.error() {
            let why =
                format!("its test is gone, but it is unreadable, so delete it yourself: {error}");
            return report.kept(&path, why);
        }
        // Version 1 does not say whose it is, and such a folder may be another corpus's.
        let is_old = stored
            .records()
            .iter()
            .any(|it| it.version == Version::FIRST);
        let has_folder = paths::below(&harness.corpus, name)
            .parent()
            .is_some_and(Path::is_dir);
        let is_doubtful = is_old && !has_folder || self.owners.of(name, &stored) == Owner::Unknown;
        if is_doubtful && harness.selection.is_everything() {
            let command = harness.advice(&crate::cli::program()).bless(name);
            let why = format!(
                "its test is not in this corpus, but it may be another corpus's: bless that one \
            first, or delete the file with {command}"
            );
            return report.kept(&path, why);
        }
        harness.store.remove(name, stored.records())?;
        report.deleted(&path)
    }

    /// Writes one test's expectation.
    pub(super) fn bless(&self, verdict: &Verdict) -> Result<Blessing> {
        let (store, name) = (&self.harness.store, &verdict.name);
        if let Some(reason) = self.refusal(verdict) {
            return Ok(Blessing::Refused(reason));
        }
        let anothers = |whose: String| {
            let path = store.path(name);
            let reason = format!(
                "{} is another corpus's{whose}: {OWN_FOLDER}",
                path.display()
            );
            Ok(Blessing::Refused(reason))
        };
        let corpus = match self.owners.of(name, &verdict.stored) {
            Owner::This(way) => way,
            Owner::Unknown => self.owners.way(),
            Owner::Inner => return anothers(String::new()),
            Owner::Other(test) => return anothers(format!(", for {}", test.display())),
        };
        let old = verdict.stored.records();
        let is_kept = |record: &&Record| {
            let mut orphans = verdict.orphans.iter();
            let is_orphan = orphans.any(|it| it.profile.as_ref() == Some(&record.profile));
            self.keeps_others && !is_orphan && !verdict.has_run(&record.profile)
        };
        let fresh = verdict.runs.iter().map(|run| &run.record);
        let new: Vec<&Record> = fresh.chain(old.iter().filter(is_kept)).collect();
        if verdict.runs.is_empty() && verdict.orphans.is_empty() {
            return Ok(Blessing::Unchanged);
        }
        let is_older = |run: &Run| {
            verdict
                .expected(run)
                .is_some_and(|it| it.version > run.record.version)
        };
        if verdict.runs.iter().any(is_older) {
            if verdict.orphans.is_empty() && !verdict.has_differences() {
                return Ok(Blessing::Unchanged);
            }
            let reason = "the results are of an earlier format than the expectation, whose hash of \
            the script would be lost: make them again with this snout";
            return Ok(Blessing::Refused(reason.to_owned()));
        }
        if let Some(path) = store.file_in_the_way(&new, old) {
            let reason = format!("{} is no picture, and would be replaced", path.display());
            return Ok(Blessing::Refused(reason));
        }
        match store.write(name, corpus.as_deref(), &new, old) {
            Ok(true) => Ok(Blessing::Written),
            Ok(false) => Ok(Blessing::Unchanged),
            Err(error) if error.is_impossible_name() => Ok(Blessing::Refused(error.to_string())),
            Err(error) => Err(error),
        }
    }

    fn refusal(&self, verdict: &Verdict) -> Option<String> {
        let failed = verdict.runs.iter().filter(|run| run.grade > Grade::Changed);
        if let Some(worst) = failed.map(|run| run.grade).max() {
            let is_program = verdict.runs.iter().any(|it| has_no_directives(&it.record));
            return Some(refusal_of_failure(worst, is_program).to_owned());
        }
        if let Some(obstacle) = verdict.runs.iter().find_map(|run| run.obstacle) {
            return Some(obstacle.to_owned());
        }
        let path = self.harness.store.path(&verdict.name);
        match &verdict.stored {
            Stored::Inaccessible(error) => Some(error.to_string()),
            Stored::Unrelated(error) if !is_empty_file(&path) => Some(format!(
                "a file that is not an expectation would be replaced, so move it or rename the test: \
            {error}"
            )),
            Stored::Damaged { error, .. } if self.keeps_others => Some(format!(
                "its other profiles would be lost, so mend or delete {error}"
            )),
            _ if would_configure(&path, &self.harness.corpus) => Some(format!(
                "{} would be taken for the corpus's settings: rename the test",
                path.display()
            )),
            _ => None,
        }
    }
}

fn is_empty_file(path: &Path) -> bool {
    fs::symlink_metadata(path).is_ok_and(|file| file.is_file() && file.len() == 0)
}

/// Whether it is a program with no script, which has nowhere to write one.
fn has_no_directives(record: &Record) -> bool {
    let path = Path::new(&record.path);
    corpus::is_config(path) || ShaderFile::read(path).is_some()
}

fn refusal_of_failure(grade: Grade, is_program: bool) -> &'static str {
    match grade {
        Grade::Fail if is_program => {
            "a failing test cannot be blessed: mend it, or give it `xfail: REASON` in snout.yaml"
        }
        Grade::Improved(_) => "the `xfail` mark is no longer true",
        Grade::Fail => {
            "a failing test cannot be blessed: mend it, or mark it `# snout: xfail REASON`"
        }
        _ => "a crash or a time-out cannot be blessed",
    }
}

/// Whether a file at `path` would be a `snout.yaml` in the corpus or above it.
fn would_configure(path: &Path, corpus: &Path) -> bool {
    corpus::is_config(path) && {
        let folder = paths::normalized(&path.join(".."));
        let corpus = paths::normalized(corpus);
        folder.starts_with(&corpus) || corpus.starts_with(&folder)
    }
}
