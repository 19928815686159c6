//! Finds the tests in folders, and the files that look like tests but are none.

use std::fs;
use std::path::{Path, PathBuf};

use super::near_miss::NearMisses;
use super::{Found, SUFFIX, Selection, config, find, find_program, is_config, is_test, name_of};
use crate::error::{Error, InFile, Result};
use crate::{files, paths};

/// What a search found.
pub(crate) struct Listing {
    /// Sorted by name.
    pub(crate) tests: Vec<Found>,
    /// What was left out though it may have been meant as a test, one line each.
    pub(crate) notes: Vec<String>,
}

/// The tests below `root` that the patterns select, in all shards.
pub(crate) fn select(root: &Path, selection: &Selection) -> Result<Listing> {
    let mut search = Search::new(selection);
    match selection.exact_names() {
        Some(names) => {
            fs::metadata(root).in_file(root)?;
            let found = |name: &String| Some((name.clone(), find(root, name)?));
            search.tests.extend(names.iter().filter_map(found));
        }
        None => files::walk(root, |path, file| search.visit(path, file))?,
    }
    search.finish()
}

/// The tests at these files and folders. Those of a single folder are named from there, like a
/// corpus. Otherwise the whole path is the name, which keeps names apart.
pub(crate) fn at_paths(given: &[PathBuf]) -> Result<Listing> {
    let everything = Selection::default();
    if let [root] = given
        && root.is_dir()
    {
        return select(root, &everything);
    }
    let mut search = Search::new(&everything);
    for path in given {
        match fs::metadata(path) {
            Err(error) => match find_program(path) {
                Some(config) => search.tests.push((name_of(path), config)),
                None => return Err(Error::in_file(path, error)),
            },
            Ok(kind) if kind.is_dir() => {
                files::walk(path, |path, _| search.visit(path, &paths::slashed(path)))?;
            }
            Ok(_) if is_config(path) => search.configs.push((name_of(path), path.clone())),
            Ok(_) => search.tests.push((name_of(path), path.clone())),
        }
    }
    search.finish()
}

/// The name of a program of the `snout.yaml` that would have the name `config` as a test.
pub(super) fn program_name(config: &str, program: &str) -> String {
    let folder = config.strip_suffix(config::FILE_NAME).unwrap_or_default();
    format!("{folder}{program}")
}

struct Search<'a> {
    selection: &'a Selection,
    tests: Vec<Found>,
    configs: Vec<Found>,
    near_misses: NearMisses,
}

impl<'a> Search<'a> {
    fn new(selection: &'a Selection) -> Self {
        Search {
            selection,
            tests: Vec::new(),
            configs: Vec::new(),
            near_misses: NearMisses::default(),
        }
    }

    /// Takes the file at `path`, whose name is `file`.
    fn visit(&mut self, path: &Path, file: &str) {
        let name = file.strip_suffix(SUFFIX).unwrap_or(file);
        if is_config(path) {
            self.configs.push((file.to_owned(), path.to_owned()));
        } else if !self.selection.matches(name) {
            // It is not even opened.
        } else if is_test(path) {
            self.tests.push((name.to_owned(), path.to_owned()));
        } else {
            self.near_misses.consider(path);
        }
    }

    fn finish(mut self) -> Result<Listing> {
        for (file, path) in &self.configs {
            for program in config::programs(path)? {
                self.near_misses.listed(program.stage_files());
                let name = program_name(file, &program.name);
                if self.selection.matches(&name) {
                    self.tests.push((name, path.clone()));
                }
            }
        }
        let tests = sorted(self.tests)?;
        let notes = self.near_misses.notes(&tests);
        Ok(Listing { tests, notes })
    }
}

/// Sorts by name, and keeps one of each file.
fn sorted(mut found: Vec<Found>) -> Result<Vec<Found>> {
    found.sort_unstable();
    found.dedup_by(|a, b| a.0 == b.0 && paths::normalized(&a.1) == paths::normalized(&b.1));
    match found.windows(2).find(|pair| pair[0].0 == pair[1].0) {
        Some([(name, first), (_, second)]) => {
            let message = format!("has the same test name, `{name}`, as {}", first.display());
            Err(Error::in_file(second, message))
        }
        _ => Ok(found),
    }
}
