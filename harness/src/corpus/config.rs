//! `snout.yaml`: profiles and options for all the tests below a folder.

use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde::de::IgnoredAny;
use snout_compiler::Rules;

use super::profile::{Facts, Mistake, about};
use super::{Allowed, Profiles, Settings};
use crate::error::{Error, Result};
use crate::formats::program::{FILE_NAME, checked_tolerance};
use crate::formats::{Budgets, Moved, Pin, pins};
use crate::record::{DEFAULT_PROFILE, OrderedMap};
use crate::{files, yaml};

#[derive(Default, Deserialize)]
#[serde(
    default,
    deny_unknown_fields,
    expecting = "a map with keys such as `profiles`"
)]
struct File {
    #[serde(deserialize_with = "yaml::present")]
    profiles: Option<Vec<String>>,
    options: Vec<String>,
    disable: Vec<String>,
    #[serde(deserialize_with = "yaml::present")]
    tolerance: Option<f64>,
    #[serde(rename = "random-inputs", deserialize_with = "yaml::present")]
    random_inputs: Option<u64>,
    inputs: OrderedMap<pins::Written>,
    allow: OrderedMap<Option<String>>,
    limits: OrderedMap<u64>,
    define: OrderedMap<Definition>,
    /// Their [format](crate::formats::program::Programs) reads them.
    #[serde(rename = "programs")]
    _programs: IgnoredAny,
    /// These two make the [scope](super::Scopes) of a folder.
    #[serde(rename = "shaders")]
    _shaders: IgnoredAny,
    #[serde(rename = "ignore")]
    _ignore: IgnoredAny,
}

#[derive(Deserialize)]
#[serde(
    default,
    deny_unknown_fields,
    expecting = "a map with keys such as `options`"
)]
struct Definition {
    base: String,
    options: Vec<String>,
    disable: Vec<String>,
}

impl Default for Definition {
    fn default() -> Definition {
        Definition {
            base: DEFAULT_PROFILE.to_owned(),
            options: Vec::new(),
            disable: Vec::new(),
        }
    }
}

/// The sum of the `snout.yaml` files in a folder and above it.
#[derive(Clone)]
pub(crate) struct Config {
    /// The profiles that can be named here.
    pub(crate) defined: Profiles,
    /// What those that a `snout.yaml` defines add to `default`.
    pub(super) definitions: OrderedMap<Facts>,
    /// The ones that tests run under.
    pub(super) picked: Vec<String>,
    /// Applied on top of each.
    pub(super) settings: Settings,
    /// How far floats may move, where they need not be exact.
    pub(super) tolerance: Option<f64>,
    pub(super) random_inputs: Option<u64>,
    pub(super) pins: Vec<Pin>,
    pub(super) allowed: Allowed,
    pub(super) budgets: Budgets,
}

/// Fails on a mistake in the `snout.yaml` at `path` that may hide programs, whose expectations would
/// then be taken for orphans. Any other is left to fail the tests below the file.
pub(super) fn check_keys(path: &Path, text: &str) -> Result<()> {
    yaml::parse_config::<Option<File>>(path, text).map(drop)
}

impl Config {
    /// This configuration with the file at `path` on top.
    fn extended(&self, path: &Path, text: &str) -> Result<Config> {
        let file: File = yaml::parse_config::<Option<File>>(path, text)?.unwrap_or_default();
        let mut config = self.clone();
        config
            .pins
            .extend(Pin::read_all(&file.inputs, path, None, false)?);
        let added = config.add(&file);
        added.map_err(|(word, error)| Error::at(path, yaml::line_of(text, word), error))?;
        Ok(config)
    }

    fn add<'a>(&mut self, file: &'a File) -> Result<(), Mistake<'a>> {
        if let Some(tolerance) = file.tolerance {
            self.tolerance = Some(checked_tolerance(tolerance).map_err(about("tolerance"))?);
        }
        self.random_inputs = file.random_inputs.or(self.random_inputs);
        for (name, &size) in file.limits.iter() {
            self.budgets
                .set(Moved::in_file(name, size).map_err(about(name))?);
        }
        for (name, reason) in file.allow.iter() {
            let kind = name.parse().map_err(about::<String>(name))?;
            let reason = reason.as_deref().map(str::trim).filter(|it| !it.is_empty());
            let reason =
                reason.ok_or_else(|| about(name)(format!("allowing `{name}` needs a reason")))?;
            self.allowed.insert(kind, reason.to_owned());
        }
        for (name, definition) in file.define.iter() {
            self.define(name, definition)?;
        }
        if let Some(picked) = &file.profiles {
            if picked.is_empty() {
                return Err(about("profiles")("`profiles` needs at least one name"));
            }
            for name in picked {
                self.defined.get(name).map_err(about(name))?;
            }
            self.picked.clone_from(picked);
        }
        self.defined
            .check(&file.options, &file.disable, Rules::default())?;
        self.settings.options.extend_from_slice(&file.options);
        self.settings.disable.extend_from_slice(&file.disable);
        Ok(())
    }

    fn define<'a>(&mut self, name: &'a str, definition: &'a Definition) -> Result<(), Mistake<'a>> {
        let Definition {
            base,
            options,
            disable,
        } = definition;
        let pipeline = self.defined.get(base).map_err(about(name))?.clone();
        self.defined.check(options, disable, Rules::default())?;
        let settings = Settings {
            options: options.clone(),
            disable: disable.clone(),
            ..Settings::default()
        };
        let inherited = self.definitions.get(base).cloned();
        let facts = inherited.unwrap_or_else(|| Facts::based_on(base));
        self.definitions
            .insert(name.to_owned(), facts.with(&settings));
        self.defined
            .add(name, settings.apply(pipeline))
            .map_err(about(name))
    }
}

/// Finds the configuration of each folder, reading every `snout.yaml` once.
pub(crate) struct Configs {
    base: Arc<Result<Config>>,
    by_folder: FxHashMap<PathBuf, Arc<Result<Config>>>,
}

impl Configs {
    pub(crate) fn new(defined: Profiles) -> Configs {
        let picked = vec![DEFAULT_PROFILE.to_owned()];
        let base = Config {
            defined,
            definitions: OrderedMap::default(),
            picked,
            tolerance: None,
            random_inputs: None,
            pins: Vec::new(),
            settings: Settings::default(),
            allowed: Allowed::new(),
            budgets: Budgets::default(),
        };
        Configs {
            base: Arc::new(Ok(base)),
            by_folder: FxHashMap::default(),
        }
    }

    /// The configuration of a test. It is the same whichever command reaches the file, and by
    /// whichever path: the search goes up to the file system's root.
    pub(crate) fn of_file(&mut self, file: &Path) -> Arc<Result<Config>> {
        self.of_folder(file.parent().unwrap_or(Path::new("")))
    }

    fn of_folder(&mut self, folder: &Path) -> Arc<Result<Config>> {
        if let Some(known) = self.by_folder.get(folder) {
            return known.clone();
        }
        let inherited = match parent(folder) {
            Some(parent) => self.of_folder(&parent),
            None => self.base.clone(),
        };
        let path = folder.join(FILE_NAME);
        let config = match (&*inherited, files::read_if_present(&path)) {
            (Err(_), _) | (_, Ok(None)) => inherited,
            (Ok(_), Err(error)) => Arc::new(Err(error)),
            (Ok(above), Ok(Some(bytes))) => Arc::new(above.extended(&path, &files::decode(&bytes))),
        };
        self.by_folder.insert(folder.to_owned(), config.clone());
        config
    }
}

/// The folder above: by the path's own words while it has any, so that messages use the user's
/// spelling and a linked folder inherits from where the link is.
fn parent(folder: &Path) -> Option<PathBuf> {
    match folder.components().next_back() {
        Some(Component::Normal(_)) => folder.parent().map(Path::to_owned),
        _ => folder
            .join(".")
            .canonicalize()
            .ok()?
            .parent()
            .map(Path::to_owned),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn config(texts: &[&str]) -> Result<Config, String> {
        let base = Configs::new(Profiles::built_in())
            .base
            .as_ref()
            .clone()
            .unwrap();
        let extend = |config: Config, text: &&str| config.extended(Path::new(FILE_NAME), text);
        texts
            .iter()
            .try_fold(base, extend)
            .map_err(|error| error.to_string())
    }

    #[test]
    fn profiles_are_replaced_and_the_rest_adds_up() {
        let config = config(&[
            "profiles: [default, unoptimized]\noptions: [exact-math]\ndefine:\n  mine:\n    base: soft64",
            "# only a comment\n",
            "profiles: [mine]\noptions: [exact-math=false]",
        ]);
        let config = config.unwrap();
        assert_eq!(config.picked, ["mine"]);
        assert_eq!(config.settings.options, ["exact-math", "exact-math=false"]);
    }

    #[test]
    fn mistakes_have_a_line() {
        for (text, start) in [
            (
                "options: []\nprofile: [default]",
                "snout.yaml:2: unknown field `profile`",
            ),
            (
                "options: []\ndisable: []\noptions: []",
                "snout.yaml:3: duplicate field `options`",
            ),
            (
                "define:\n  a: {}\n  a: {}",
                "snout.yaml:3: define: duplicate key `a`",
            ),
            (
                "# no fast\nprofiles:\n- default\n- fast",
                "snout.yaml:4: unknown profile `fast`",
            ),
            (
                "\noptions: [exact-math, quick]",
                "snout.yaml:2: unknown option `quick`",
            ),
            (
                "\n\ndisable: [nothing]",
                "snout.yaml:3: no pass or rule is called `nothing`",
            ),
            (
                "define:\n  default: {}",
                "snout.yaml:2: there is already a profile",
            ),
            (
                "\nprofiles: []",
                "snout.yaml:2: `profiles` needs at least one name",
            ),
            (
                "\nprofiles:\n",
                "snout.yaml:2: `profiles` needs at least one name",
            ),
            (
                "define:\n  a:\n    base:\n",
                "snout.yaml:2: unknown profile ``",
            ),
            (
                "\nprofiles: default",
                "snout.yaml:2: profiles: invalid type",
            ),
        ] {
            let error = config(&[text]).err().unwrap();
            assert!(error.starts_with(start), "{text:?} gave {error}");
        }
    }
}
