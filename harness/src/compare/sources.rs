//! The files of edited tests, as each side had them.

use std::path::{Path, PathBuf};
use std::time::Duration;

use indexmap::IndexMap;
use serde::Serialize;
use similar::TextDiff;

use super::git::Blobs;
use super::{Comparison, Repository};
use crate::judge::diff::Kind;
use crate::record::split_label;
use crate::{files, paths};

/// A reader has seen enough after so many.
const MOST_DIFFS: usize = 100;

/// A longer file is not one that people edit.
const MOST_BYTES: usize = 1 << 19;

/// The shortest diff of two long texts that share little could take minutes to find. After this
/// time, a longer one will do.
const DIFF_TIME: Duration = Duration::from_secs(2);

/// The hunks of a unified diff, without the two lines that name the files.
pub(crate) fn unified_diff(before: &str, after: &str) -> String {
    let diff = TextDiff::configure()
        .timeout(DIFF_TIME)
        .diff_lines(before, after);
    diff.unified_diff().to_string()
}

/// Where the corpus of one side is.
#[derive(Default)]
pub(crate) enum Corpus {
    /// A results file and a log do not say what their tests held.
    #[default]
    Unknown,
    Folder(PathBuf),
    /// The corpus's folder in a repository, at the commit with this hash.
    Committed(Repository, String),
}

/// An edit of one file.
#[derive(Serialize)]
pub(crate) struct SourceDiff {
    /// Its path from the corpus folder.
    pub(crate) file: String,
    /// The tests that are made of it.
    pub(crate) tests: Vec<String>,
    /// The hunks of a unified diff.
    pub(crate) diff: String,
}

struct Reader<'a> {
    corpus: &'a Corpus,
    blobs: Option<Blobs>,
}

impl Reader<'_> {
    fn read(&mut self, file: &str) -> Option<String> {
        let bytes = match self.corpus {
            Corpus::Unknown => return None,
            Corpus::Folder(folder) => {
                // A link could lead anywhere, and the report is published.
                let path = paths::below(folder, file).canonicalize().ok()?;
                let is_inside = path.starts_with(folder.canonicalize().ok()?) && path.is_file();
                is_inside.then(|| files::read_start(&path))?.ok()?
            }
            Corpus::Committed(repository, commit) => {
                let path = paths::slashed(&paths::below(Path::new(repository.folder()), file));
                let blobs = self.blobs.as_mut().filter(|_| !path.contains('\n'))?;
                blobs.read(&format!("{commit}:{path}")).ok()?
            }
        };
        let text = files::decode(&bytes).into_owned();
        (text.len() <= MOST_BYTES && !text.contains('\0')).then_some(text)
    }
}

impl Comparison {
    /// Finds how the files of each edited test differ. `files_of` names those from the corpus folder.
    pub(crate) fn diff_sources(&mut self, mut files_of: impl FnMut(&str) -> Vec<String>) {
        if self.corpora.iter().any(|it| matches!(it, Corpus::Unknown)) {
            return;
        }
        let mut users: IndexMap<String, Vec<String>> = IndexMap::new();
        for change in &self.changed {
            if change.differences.iter().any(|it| it.kind == Kind::Source) {
                let name = match self.profiles {
                    Some(_) => &change.test,
                    None => split_label(&change.test).0,
                };
                for file in files_of(name) {
                    let tests = users.entry(file).or_default();
                    if tests.last().is_none_or(|last| last != name) {
                        tests.push(name.to_owned());
                    }
                }
            }
        }
        if users.is_empty() {
            return;
        }
        let [mut before, mut after] = self.corpora.each_ref().map(|corpus| Reader {
            corpus,
            blobs: match corpus {
                Corpus::Committed(repository, _) => repository.blobs().ok(),
                _ => None,
            },
        });
        let diffs = users.into_iter().filter_map(|(file, tests)| {
            let diff = unified_diff(&before.read(&file)?, &after.read(&file)?);
            (!diff.is_empty()).then_some(SourceDiff { file, tests, diff })
        });
        self.source_diffs = diffs.take(MOST_DIFFS).collect();
    }
}
