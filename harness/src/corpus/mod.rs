//! Which tests there are, and how each is to be compiled.
//!
//! Finding tests costs a walk of their folders and no more: only the selected ones are opened.

mod config;
mod profile;
mod selection;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub(crate) use config::{Config, Configs};
pub(crate) use profile::{Overrides, Plan, Profiles, Settings};
pub(crate) use selection::{Selection, Shard};

use crate::error::{Error, InFile, Result};
use crate::{files, runner};

/// A shader test's name leaves this out. A compiler test keeps its suffix, which gives its stage.
const SUFFIX: &str = ".shader_test";

/// One file to run.
pub(crate) struct Test {
    /// Its path from the corpus folder, such as `loops/shift`.
    pub(crate) name: String,
    pub(crate) path: PathBuf,
    /// What the `snout.yaml` files above it say. A mistake there fails the test.
    pub(crate) config: Arc<Result<Config>>,
}

/// A test's name and file.
pub(crate) type Found = (String, PathBuf);

/// The name of the test at this path.
pub(crate) fn name_of(path: &Path) -> String {
    let mut name = files::slashed(path);
    name.truncate(name.strip_suffix(SUFFIX).unwrap_or(&name).len());
    name
}

/// The file of the test with this name, if there is one.
pub(crate) fn find(root: &Path, name: &str) -> Option<PathBuf> {
    let shader_test = files::below(root, &format!("{name}{SUFFIX}"));
    let other = files::below(root, name);
    [shader_test, other].into_iter().find(|path| {
        let is_named = path
            .strip_prefix(root)
            .is_ok_and(|relative| name_of(relative) == name);
        is_named && fs::symlink_metadata(path).is_ok() && !path.is_dir() && is_test(path)
    })
}

/// Only its text tells a compiler test from a plain shader. One that cannot be read counts as a
/// test, so that it fails and does not just vanish.
fn is_test(path: &Path) -> bool {
    let is_shader_test = path
        .as_os_str()
        .as_encoded_bytes()
        .ends_with(SUFFIX.as_bytes());
    let has_config = || runner::read(path).map_or(true, |bytes| runner::is_test(path, &bytes));
    is_shader_test || (runner::is_test_file(path) && has_config())
}

/// The tests below `root` that the filters select, in all shards.
pub(crate) fn select(root: &Path, selection: &Selection) -> Result<Vec<Found>> {
    if let Some(names) = selection.exact_names() {
        fs::metadata(root).in_file(root)?;
        let found = names
            .iter()
            .filter_map(|name| Some((name.clone(), find(root, name)?)));
        return sorted(found.collect());
    }
    let mut found = Vec::new();
    files::walk(root, |path, file| {
        let name = file.strip_suffix(SUFFIX).unwrap_or(file);
        if selection.matches(name) && is_test(path) {
            found.push((name.to_owned(), path.to_owned()));
        }
    })?;
    sorted(found)
}

/// The tests at these files and folders. Those of a single folder are named from there, like a
/// corpus. Otherwise the whole path is the name, which keeps names apart.
pub(crate) fn at_paths(paths: &[PathBuf]) -> Result<Vec<Found>> {
    if let [root] = paths
        && root.is_dir()
    {
        return select(root, &Selection::default());
    }
    let mut found = Vec::new();
    for given in paths {
        if !fs::metadata(given).in_file(given)?.is_dir() {
            found.push((name_of(given), given.clone()));
            continue;
        }
        files::walk(given, |path, _| {
            if is_test(path) {
                found.push((name_of(path), path.to_owned()));
            }
        })?;
    }
    sorted(found)
}

/// Sorts by name, and keeps one of each file.
fn sorted(mut found: Vec<Found>) -> Result<Vec<Found>> {
    found.sort_unstable();
    found.dedup_by(|a, b| a.0 == b.0 && files::slashed(&a.1) == files::slashed(&b.1));
    match found.windows(2).find(|pair| pair[0].0 == pair[1].0) {
        Some([(name, first), (_, second)]) => {
            let message = format!("has the same test name, `{name}`, as {}", first.display());
            Err(Error::in_file(second, message))
        }
        _ => Ok(found),
    }
}
