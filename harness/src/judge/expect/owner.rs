//! Whose an expectation is. The folders of two corpora may lie one inside the other.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use super::format::Expectation;
use super::{Store, Stored, test_name};
use crate::error::Result;
use crate::record::Version;
use crate::{corpus, paths};

/// The way from an expectations folder to its corpus, unless its files give another.
pub(super) const USUAL_WAY: &str = "../corpus";

/// How many files are asked whether the corpus that they name is the one at hand.
const WITNESSES: usize = 256;

/// The corpus that an expectation belongs to.
#[derive(Debug, PartialEq)]
pub(crate) enum Owner {
    /// The one at hand, which the file names in this way.
    This(Option<String>),
    /// One that is not where the file says, or no longer has the test. It may be ours, moved.
    Unknown,
    /// One whose own expectations folder is inside ours.
    Inner,
    /// One whose expectations folder is ours, or is around it. This is its test.
    Other(PathBuf),
}

/// What a file says of its corpus.
type Claim = (Version, Option<String>);

fn claim(expectation: &Expectation) -> Claim {
    (expectation.version, expectation.corpus.clone())
}

/// Tells the expectations of one corpus from the others in a folder.
pub(crate) struct Owners<'a> {
    store: &'a Store,
    corpus: &'a Path,
    /// The claims that mean this corpus, though they lead to another place.
    aliases: Vec<Claim>,
}

/// The test that a file is for, if its own expectations folder is `root`.
struct Reading {
    root: PathBuf,
    corpus: PathBuf,
    name: String,
}

impl<'a> Owners<'a> {
    /// Goes by the places that the files name.
    pub(crate) fn by_place(store: &'a Store, corpus: &'a Path) -> Owners<'a> {
        Owners {
            store,
            corpus,
            aliases: Vec::new(),
        }
    }

    /// Also knows a corpus that has moved, or is another checkout: at least half of the files that
    /// make one claim have their test here, and it is the same file as there.
    pub(crate) fn by_contents(store: &'a Store, corpus: &'a Path) -> Result<Owners<'a>> {
        let mut owners = Owners::by_place(store, corpus);
        let names = store.names(|_| true)?;
        let mut votes: BTreeMap<Claim, isize> = BTreeMap::new();
        for name in names.iter().step_by(names.len().div_ceil(WITNESSES).max(1)) {
            let Stored::Sound(expectation) = store.read(name) else {
                continue;
            };
            let text = |corpus: &Path| fs::read(corpus::find(corpus, name)?.path).ok();
            let there = corpus_of(&expectation, store.root()).and_then(|other| text(&other));
            let is_here = text(corpus).is_some_and(|here| there.is_none_or(|there| here == there));
            *votes.entry(claim(&expectation)).or_default() += if is_here { 1 } else { -1 };
        }
        votes.retain(|_, lead| *lead >= 0);
        owners.aliases = votes.into_keys().collect();
        Ok(owners)
    }

    /// How a new file names the corpus. Results can be blessed where there is none.
    pub(crate) fn way(&self) -> Option<String> {
        let way = Some(paths::relative(self.store.root(), self.corpus));
        way.filter(|way| way != USUAL_WAY && self.corpus.is_dir())
    }

    /// Whose is the file that is `stored` for the test `name`.
    pub(crate) fn of(&self, name: &str, stored: &Stored) -> Owner {
        let Stored::Sound(expectation) = stored else {
            return Owner::This(self.way());
        };
        let place = |corpus: &Path, name: &str| Some(corpus.canonicalize().ok()?.join(name));
        let (ours, others): (Vec<_>, Vec<_>) = (self.readings(name, expectation).into_iter())
            .partition(|it| place(&it.corpus, &it.name) == place(self.corpus, name));
        let as_it_is = Owner::This(expectation.corpus.clone());
        let is_named = !ours.is_empty();
        let has_test = || corpus::find(self.corpus, name).is_some();
        if !self.corpus.is_dir() || is_named && (others.is_empty() || has_test()) {
            return as_it_is;
        }
        let root = paths::normalized(self.store.root());
        let is_alias = self.aliases.contains(&claim(expectation));
        for other in others.iter().filter(|it| it.root != root || !is_alias) {
            let is_inner = other.root != root && other.root.starts_with(&root);
            match corpus::find(&other.corpus, &other.name) {
                found if is_inner && (found.is_some() || !is_named) => return Owner::Inner,
                Some(test) => {
                    return Owner::Other(paths::relative(Path::new("."), &test.path).into());
                }
                None => {}
            }
        }
        match expectation.version {
            _ if !is_named && !is_alias => Owner::Unknown,
            Version::FIRST if !is_named => Owner::This(self.way()),
            // To name this checkout instead would rewrite every file for each colleague.
            _ => as_it_is,
        }
    }

    /// A file's way starts at the root of its own folder, which may be any above it.
    fn readings(&self, name: &str, expectation: &Expectation) -> Vec<Reading> {
        let file = paths::normalized(&self.store.path(name));
        let reading = |root: &Path| {
            Some(Reading {
                corpus: corpus_of(expectation, root).filter(|corpus| corpus.is_dir())?,
                name: test_name(&paths::relative(root, &file))?.to_owned(),
                root: root.to_owned(),
            })
        };
        file.ancestors().skip(1).filter_map(reading).collect()
    }
}

/// Where an expectation says that its corpus is, if its folder has this root.
fn corpus_of(expectation: &Expectation, root: &Path) -> Option<PathBuf> {
    // Version 1 does not say, so only the usual names tell.
    if expectation.version == Version::FIRST && !root.ends_with("expectations") {
        return None;
    }
    Some(paths::normalized(&root.join(expectation.way_to_corpus())))
}
