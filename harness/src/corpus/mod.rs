//! Which tests there are, and how each is to be compiled.
//!
//! Finding tests costs a walk of their folders and no more: only the selected ones are opened.

mod config;
mod near_miss;
mod profile;
mod program;
mod search;
mod selection;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub(crate) use config::{Config, Configs};
pub(crate) use profile::{Overrides, Plan, Profile, Profiles, Settings};
pub(crate) use search::{Listing, at_paths, select};
pub(crate) use selection::{Selection, Shard};

use crate::error::{Error, Result};
use crate::runner::Sources;
use crate::script::Config as ConfigBlock;
use crate::{files, paths, runner};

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
    /// Its entry in a `snout.yaml`, if it is a program.
    fn program<'c>(&self, config: &'c Config) -> Result<Option<&'c program::Program>> {
        if !is_config(&self.path) {
            return Ok(None);
        }
        let name = self.name.rsplit('/').next();
        let mut programs = config.programs.iter();
        match programs.find(|program| Some(&*program.name) == name) {
            Some(program) => Ok(Some(program)),
            None => Err(Error::in_file(&self.path, "changed during the run")),
        }
    }

    /// Reads the test's files, and works out its pipelines.
    pub(crate) fn plan(&self, overrides: &Overrides) -> Result<Plan> {
        let config = self.config.as_ref().as_ref().map_err(Error::clone)?;
        let program = self.program(config)?;
        let sources = program.map(program::Program::load).transpose()?;
        let path = match &sources {
            Some(Sources { script, .. }) => script.as_ref(),
            None => Some(&self.path),
        };
        let text = match path {
            Some(path) => files::read_limited_text(path)?,
            None => String::new(),
        };
        let tolerance = program
            .and_then(|it| it.tolerance)
            .unwrap_or(config.tolerance);
        let path = path.unwrap_or(&self.path);
        let plan = Plan::new(path, text, tolerance, config, overrides)?;
        Ok(Plan { sources, ..plan })
    }
}

pub(crate) fn is_config(path: &Path) -> bool {
    path.as_os_str()
        .as_encoded_bytes()
        .ends_with(config::FILE_NAME.as_bytes())
        && path.file_name() == Some(config::FILE_NAME.as_ref())
}

/// The `snout.yaml` that lists the program at a path such as `corpus/water[SHADOWS]`, which is no
/// file's. One that is broken may list it, and then fails it with the reason.
fn find_program(path: &Path) -> Option<PathBuf> {
    let (name, config) = (path.file_name()?, path.with_file_name(config::FILE_NAME));
    let lists = |all: Vec<program::Program>| all.iter().any(|listed| name == &*listed.name);
    (config.is_file() && config::programs(&config).map_or(true, lists)).then_some(config)
}

/// A test's name and file.
pub(crate) type Found = (String, PathBuf);

/// The name of the test at this path.
pub(crate) fn name_of(path: &Path) -> String {
    let mut name = paths::slashed(path);
    name.truncate(name.strip_suffix(SUFFIX).unwrap_or(&name).len());
    name
}

/// The file of the test with this name, if there is one.
pub(crate) fn find(root: &Path, name: &str) -> Option<PathBuf> {
    let find_at = |stem: &Path| {
        let stem = paths::below(root, stem);
        let mut shader_test = stem.clone().into_os_string();
        shader_test.push(SUFFIX);
        let from_root = |path: &Path| path.strip_prefix(root).map(Path::to_owned);
        let file = [shader_test.into(), stem.clone()].into_iter().find(|path| {
            let is_named = from_root(path).is_ok_and(|relative| name_of(&relative) == name);
            is_named && fs::symlink_metadata(path).is_ok() && !path.is_dir() && is_test(path)
        });
        let is_named = from_root(&stem).is_ok_and(|relative| paths::slashed(&relative) == name);
        file.or_else(|| find_program(&stem).filter(|_| is_named))
    };
    find_at(Path::new(name)).or_else(|| find_at(&paths::unescaped(name)?))
}

/// Only its text tells a compiler test from a plain shader. One that cannot be read counts as a
/// test, so that it fails and does not just vanish.
fn is_test(path: &Path) -> bool {
    let name = path.as_os_str().as_encoded_bytes();
    let has_config = || {
        let bytes = files::read_start(path);
        bytes.map_or(true, |bytes| ConfigBlock::is_in(&files::decode(&bytes)))
    };
    name.ends_with(SUFFIX.as_bytes()) || (runner::is_test_file(path) && has_config())
}
