//! Whose an expectation is. The folders of two corpora may lie one inside the other.

use std::path::{Path, PathBuf};

use super::format::Expectation;
use super::{Store, Stored, test_name};
use crate::record::Version;
use crate::{corpus, paths};

/// The way from an expectations folder to its corpus, unless its files give another.
const USUAL_WAY: &str = "../corpus";

/// The corpus that an expectation belongs to.
#[derive(Debug, PartialEq)]
pub(crate) enum Owner {
    /// The one at hand, which the file names in this way.
    This(Option<String>),
    /// One whose own expectations folder is inside ours.
    Inner,
    /// One whose expectations folder is ours, or is around it. This is its test.
    Other(PathBuf),
}

impl Store {
    /// Whose is the file that is `stored` for the test `name` of `corpus`.
    pub(crate) fn owner(&self, corpus: &Path, name: &str, stored: &Stored) -> Owner {
        let way = Some(paths::relative(self.root(), corpus));
        let way = way.filter(|way| way != USUAL_WAY && corpus.is_dir());
        let Stored::Sound(expectation) = stored else {
            return Owner::This(way);
        };
        // Results can be blessed where there is no corpus.
        let is_ours = expectation.corpus == way && expectation.version > Version::FIRST;
        if is_ours || !corpus.is_dir() {
            return Owner::This(expectation.corpus.clone());
        }
        // The way starts at the root of its own folder, which may be any above the file.
        let file = paths::normalized(&self.path(name));
        let root = paths::normalized(self.root());
        let place = |corpus: &Path, name: &str| Some(corpus.canonicalize().ok()?.join(name));
        for folder in file.ancestors().skip(1) {
            let Some(other) = corpus_of(expectation, folder).filter(|other| other.is_dir()) else {
                continue;
            };
            let file_name = paths::relative(folder, &file);
            let name_there = test_name(&file_name).unwrap_or_default();
            if place(&other, name_there) == place(corpus, name) {
                return Owner::This(expectation.corpus.clone());
            }
            if folder != root && folder.starts_with(&root) {
                return Owner::Inner;
            }
            if let Some(test) = corpus::find(&other, name_there) {
                return Owner::Other(paths::relative(Path::new("."), &test.path).into());
            }
        }
        // Its corpus has moved, or its test is gone from there too.
        Owner::This(way)
    }
}

/// Where an expectation says that its corpus is, if its folder has this root.
fn corpus_of(expectation: &Expectation, root: &Path) -> Option<PathBuf> {
    // Version 1 does not say, so only the usual names tell.
    if expectation.version == Version::FIRST && !root.ends_with("expectations") {
        return None;
    }
    let way = expectation.corpus.as_deref().unwrap_or(USUAL_WAY);
    Some(paths::normalized(&root.join(way)))
}
