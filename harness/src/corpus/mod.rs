//! Which tests there are, and how each is to be compiled.
//!
//! Finding tests costs a walk of their folders and no more: only the selected ones are opened.

mod config;
mod locate;
mod near_miss;
mod plan;
mod profile;
mod scope;
mod search;
mod selection;

use std::path::Path;
use std::sync::Arc;

pub(crate) use config::{Config, Configs};
pub(crate) use locate::{USUAL_FOLDER, candidates, is_foreign};
pub(crate) use plan::{Allowed, Asserted, Overrides, Plan, Profile};
pub(crate) use profile::{Profiles, Settings};
pub(crate) use scope::{Named, Scopes};
pub(crate) use search::{Listing, at_paths, find, select};
pub(crate) use selection::{Selection, Shard};

use crate::error::{Error, Result};
use crate::formats::deqp::CaseLibraries;
use crate::formats::piglit::SUFFIX;
use crate::formats::program::Programs;
use crate::formats::{Case, Format};
use crate::paths;

/// A case, with the settings of its folder.
pub(crate) struct Test {
    pub(crate) case: Case,
    /// What the `snout.yaml` files above it say. A mistake there fails the test.
    pub(crate) config: Arc<Result<Config>>,
}

impl Test {
    /// Reads the test's files, and works out its pipelines.
    pub(crate) fn plan(&self, overrides: &Overrides) -> Result<Plan> {
        let config = self.config.as_ref().as_ref().map_err(Error::clone)?;
        let contents = self.case.loader.load(&self.case.path)?;
        Plan::new(contents, config, overrides)
    }
}

/// Whether a test that a search did not list may be in a file of many, which is malformed.
pub(crate) fn is_in_broken_file(root: &Path, name: &str) -> bool {
    CaseLibraries.claims(&CaseLibraries.file_of(Path::new(name))) && find(root, name).is_some()
}

pub(crate) fn is_config(path: &Path) -> bool {
    Programs.claims(path)
}

/// The name of the test that fills the file at this path.
pub(crate) fn name_of(path: &Path) -> String {
    let mut name = paths::slashed(path);
    name.truncate(name.strip_suffix(SUFFIX).unwrap_or(&name).len());
    name
}
