//! A test's records, judged by its probes or against its expectation.

use std::thread;

use super::{Harness, Mode};
use crate::corpus::{self, Found, Test};
use crate::diff::Pictures;
use crate::error::{Error, Result};
use crate::files;
use crate::record::Record;
use crate::verdict::Verdict;

impl Harness {
    /// The selected tests, and the names of the selected expectations whose tests are gone.
    pub(crate) fn tests_and_orphans(&self) -> Result<(Vec<Test>, Vec<String>)> {
        // Listing the two folders is most of a filtered run of a large corpus.
        let (found, stored) = thread::scope(|scope| {
            let stored = thread::Builder::new().spawn_scoped(scope, || self.stored_names());
            let found = corpus::select(&self.corpus, &self.selection);
            match stored {
                Ok(thread) => (found, thread.join().expect("listing does not panic")),
                Err(_) => (found, self.stored_names()),
            }
        });
        let found = found?;
        let mut orphans = self.orphans(stored?, &found)?;
        if found.is_empty() && (orphans.is_empty() || self.selection.filters.is_empty()) {
            // Also with orphans: an empty corpus is a wrong path, not a reason to delete them all.
            return Err(self.nothing_selected());
        }
        let names = found.iter().map(|(name, _)| name).chain(&orphans);
        if let Some(filter) = self.selection.idle_filter(names) {
            let corpus = self.corpus.display();
            return Err(Error::new(format!(
                "no name in {corpus} matches `{filter}`"
            )));
        }
        orphans.retain(|name| self.selection.is_in_shard(name));
        Ok((self.configure(found)?, orphans))
    }

    /// The selected names that may have an expectation.
    fn stored_names(&self) -> Result<Vec<String>> {
        match self.selection.exact_names() {
            Some(names) => Ok(names.to_vec()),
            None => self.store.names(|name| self.selection.matches(name)),
        }
    }

    fn orphans(&self, mut names: Vec<String>, tests: &[Found]) -> Result<Vec<String>> {
        names.retain(|name| tests.binary_search_by(|(test, _)| test.cmp(name)).is_err());
        names.retain(|name| self.store.has_own_file(name));
        // Tests behind a link that is broken for now, as by a missing submodule, are not gone.
        for name in &names {
            let path = files::below(&self.corpus, name);
            let mut folders = path.ancestors().skip(1);
            if let Some(link) = folders.find(|folder| folder.is_symlink() && !folder.exists()) {
                let message = format!("the link leads nowhere, but `{name}` has an expectation");
                return Err(Error::in_file(link, message));
            }
        }
        Ok(names)
    }

    /// Runs a test, and judges it by its probes alone.
    pub(crate) fn probe(&self, test: &Test, mode: Mode) -> Result<Verdict> {
        let verdict = Verdict::new(&test.name, self.execute(test, mode)?, &self.baseline);
        if verdict.is_failure() {
            self.write_artifacts(&verdict)?;
        }
        Ok(verdict)
    }

    /// Runs a test, and judges it against its expectation too.
    pub(crate) fn check(&self, test: &Test) -> Result<Verdict> {
        self.judge(&test.name, self.execute(test, Mode::Capture)?)
    }

    /// Judges a test's records against its expectation.
    pub(crate) fn judge(&self, name: &str, records: Vec<Record>) -> Result<Verdict> {
        let mut verdict = Verdict::new(name, records, &self.baseline);
        verdict.compare(&self.store, &self.fail_on);
        self.write_artifacts(&verdict)?;
        Ok(verdict)
    }

    /// Writes the pictures of each image that is not as expected.
    fn write_artifacts(&self, verdict: &Verdict) -> Result<()> {
        let Some(folder) = &self.dumps.artifacts else {
            return Ok(());
        };
        for run in &verdict.runs {
            for (name, pictures) in Pictures::of_records(run.expected.as_ref(), &run.record) {
                for (kind, png) in pictures.iter() {
                    let file_name = run.record.file_name(&format!("{name}.{kind}.png"));
                    files::write(&files::below(folder, &file_name), &png.0)?;
                }
            }
        }
        Ok(())
    }
}
