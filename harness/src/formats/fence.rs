//! Keeps the files that a test names inside its corpus, which may be a stranger's.

use std::path::{Path, PathBuf};

use super::program::FILE_NAME;
use crate::error::{Error, InFile, Result};
use crate::paths;

/// What one file of a corpus may read.
#[derive(Clone, Debug)]
pub(crate) struct Fence {
    /// The folder of that file.
    folder: PathBuf,
    corpus: Option<PathBuf>,
}

impl Fence {
    /// That of the file at `path`. `corpus` is the folder whose search found it, if one did.
    pub(super) fn new(path: &Path, corpus: Option<&Path>) -> Fence {
        Fence {
            folder: path.parent().unwrap_or(Path::new("")).to_owned(),
            corpus: corpus.map(Path::to_owned),
        }
    }

    /// The corpus of the file at `path`. Without a search, that is the highest folder above it
    /// with a `snout.yaml`, or else its own.
    pub(super) fn corpus_of(path: &Path, searched: Option<&Path>) -> PathBuf {
        Fence::new(path, searched).corpus()
    }

    fn corpus(&self) -> PathBuf {
        if let Some(corpus) = &self.corpus {
            return paths::normalized(corpus);
        }
        let folder = paths::normalized(&self.folder);
        let configured = folder.ancestors().filter(|it| it.join(FILE_NAME).is_file());
        configured.last().unwrap_or(&folder).to_owned()
    }

    /// The path of what the file calls `name`, if it may be read.
    pub(super) fn resolve(&self, name: &str) -> Result<PathBuf> {
        let path = self.folder.join(name);
        self.check(&path)?;
        Ok(path)
    }

    /// Fails unless there is a plain file at `path`, inside the corpus by its words and its links.
    pub(super) fn check(&self, path: &Path) -> Result<()> {
        let outside = || Error::in_file(path, "outside the corpus, where a test may read nothing");
        let corpus = self.corpus();
        // This comes first, so that a test cannot learn what exists out there.
        if !paths::normalized(path).starts_with(&corpus) {
            return Err(outside());
        }
        let target = path.canonicalize().in_file(path)?;
        // A folder that is linked into the corpus is a part of it.
        let folder = paths::normalized(&self.folder);
        let mut homes = [&corpus]
            .into_iter()
            .chain(folder.starts_with(&corpus).then_some(&folder));
        if !homes.any(|home| home.canonicalize().is_ok_and(|it| target.starts_with(it))) {
            return Err(outside());
        }
        match target.is_file() {
            true => Ok(()),
            false => Err(Error::in_file(path, "not a plain file")),
        }
    }
}
