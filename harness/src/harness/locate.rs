//! The corpus of a project that names none, and what to tell a newcomer who has none.

use std::path::Path;

use super::Harness;
use crate::corpus::{self, Listing, USUAL_FOLDER};
use crate::error::{Error, Result};
use crate::formats::program::FILE_NAME;
use crate::paths;
use crate::report::quote;

impl Harness {
    fn has_usual_corpus(&self) -> bool {
        self.corpus.ends_with(USUAL_FOLDER)
    }

    /// Takes for the corpus the nearest folder whose `snout.yaml` has patterns, if there is just one.
    pub(crate) fn locate_corpus(&mut self) {
        if self.has_usual_corpus()
            && let [only] = &corpus::candidates(&self.corpus)[..]
            && *only != self.corpus
        {
            self.corpus.clone_from(only);
            self.is_corpus_located = true;
        }
    }

    /// The selected tests of the corpus, in all shards.
    pub(super) fn listing(&self) -> Result<Listing> {
        if self.has_usual_corpus() && self.corpus.symlink_metadata().is_err() {
            return Err(Error::in_file(&self.corpus, self.why_no_corpus()));
        }
        corpus::select(&self.corpus, &self.selection)
    }

    fn why_no_corpus(&self) -> String {
        let candidates = corpus::candidates(&self.corpus);
        if let [first, second, ..] = &candidates[..] {
            let [first, second] = [first, second].map(|it| paths::slashed(it));
            return format!(
                "no such folder, and both {first} and {second} could be meant: give --corpus, and \
                each an --expectations folder of its own"
            );
        }
        let mut filters = self.selection.patterns.iter().map(Path::new);
        let folder = filters.find(|it| it.is_dir()).unwrap_or("FOLDER".as_ref());
        let advice = advice_to_init(folder).unwrap_or_default();
        format!("no such folder, and no --corpus names another{advice}")
    }
}

/// A line to end an error with, unless the folder has its `snout.yaml` already.
pub(super) fn advice_to_init(folder: &Path) -> Option<String> {
    let command = format!("snout init {}", quote(&folder.to_string_lossy()));
    let advice = format!("\nTo make a test of each shader below a folder, run: {command}");
    (!folder.join(FILE_NAME).exists()).then_some(advice)
}
