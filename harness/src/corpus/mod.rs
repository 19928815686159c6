//! Which tests there are, and how each is to be compiled.
//!
//! Finding tests costs a walk of their folders and no more: only the selected ones are opened.

mod config;
mod profile;
mod program;
mod selection;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub(crate) use config::{Config, Configs};
pub(crate) use profile::{Overrides, Plan, Profiles, Settings};
pub(crate) use selection::{Selection, Shard};

use crate::error::{Error, InFile, Result};
use crate::runner::Sources;
use crate::{files, runner};

/// A shader test's name leaves this out. A compiler test keeps its suffix, which gives its stage.
const SUFFIX: &str = ".shader_test";

/// One file to run, or one program of loose files.
pub(crate) struct Test {
    /// Its path from the corpus folder, such as `loops/shift`.
    pub(crate) name: String,
    /// For a program, the `snout.yaml` that lists it.
    pub(crate) path: PathBuf,
    /// What the `snout.yaml` files above it say. A mistake there fails the test.
    pub(crate) config: Arc<Result<Config>>,
}

impl Test {
    /// Reads the test's files, if it is a program.
    pub(crate) fn sources(&self, config: &Config) -> Result<Option<Sources>> {
        if !is_config(&self.path) {
            return Ok(None);
        }
        let name = self.name.rsplit('/').next();
        let mut programs = config.programs.iter();
        match programs.find(|program| Some(&*program.name) == name) {
            Some(program) => program.load().map(Some),
            None => Err(Error::in_file(&self.path, "changed during the run")),
        }
    }
}

fn is_config(path: &Path) -> bool {
    path.as_os_str()
        .as_encoded_bytes()
        .ends_with(config::FILE_NAME.as_bytes())
        && path.file_name() == Some(config::FILE_NAME.as_ref())
}

/// The programs of the `snout.yaml` at `path`, which would have the name `file` as a test.
fn programs(path: &Path, file: &str) -> Result<Vec<Found>> {
    let folder = file.strip_suffix(config::FILE_NAME).unwrap_or_default();
    let names = config::program_names(path)?.into_iter();
    let found = names.map(|name| (format!("{folder}{name}"), path.to_owned()));
    Ok(found.collect())
}

/// The `snout.yaml` that lists the program at a path such as `corpus/water[SHADOWS]`, which is no
/// file's. One that is broken may list it, and then fails it with the reason.
fn find_program(path: &Path) -> Option<PathBuf> {
    let (name, config) = (path.file_name()?, path.with_file_name(config::FILE_NAME));
    let lists = |names: Vec<String>| names.iter().any(|listed| name == &**listed);
    (config.is_file() && config::program_names(&config).map_or(true, lists)).then_some(config)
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
    let file = [shader_test, other].into_iter().find(|path| {
        let is_named = path
            .strip_prefix(root)
            .is_ok_and(|relative| name_of(relative) == name);
        is_named && fs::symlink_metadata(path).is_ok() && !path.is_dir() && is_test(path)
    });
    file.or_else(|| {
        let path = files::below(root, name);
        let is_named = (path.strip_prefix(root)).is_ok_and(|it| files::slashed(it) == name);
        find_program(&path).filter(|_| is_named)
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
    let (mut found, mut listed) = (Vec::new(), Vec::new());
    files::walk(root, |path, file| {
        let name = file.strip_suffix(SUFFIX).unwrap_or(file);
        if is_config(path) {
            listed.push(programs(path, file));
        } else if selection.matches(name) && is_test(path) {
            found.push((name.to_owned(), path.to_owned()));
        }
    })?;
    for programs in listed {
        found.extend((programs?.into_iter()).filter(|(name, _)| selection.matches(name)));
    }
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
    let (mut found, mut configs) = (Vec::new(), Vec::new());
    for given in paths {
        match fs::metadata(given) {
            Err(error) => match find_program(given) {
                Some(config) => found.push((name_of(given), config)),
                None => return Err(Error::in_file(given, error)),
            },
            Ok(kind) if kind.is_dir() => files::walk(given, |path, _| {
                if is_config(path) {
                    configs.push(path.to_owned());
                } else if is_test(path) {
                    found.push((name_of(path), path.to_owned()));
                }
            })?,
            Ok(_) if is_config(given) => configs.push(given.clone()),
            Ok(_) => found.push((name_of(given), given.clone())),
        }
    }
    for path in configs {
        found.extend(programs(&path, &name_of(&path))?);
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
