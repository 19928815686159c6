//! Pipelines by name, and the settings that change them.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;
use std::path::PathBuf;

use indexmap::IndexSet;
use snout_compiler::{Pipeline, Rules};

use crate::error::{Error, Result};
use crate::record::{DEFAULT_PROFILE, OrderedMap};

/// A word of some settings, by which its line is found, and what is wrong with it.
pub(super) type Mistake<'a> = (&'a str, Error);

pub(super) fn about<'a, E: Display>(word: &'a str) -> impl Fn(E) -> Mistake<'a> {
    move |why| (word, Error::new(why))
}

/// Pipelines by name.
#[derive(Clone, Debug)]
pub(crate) struct Profiles(OrderedMap<Pipeline>);

impl Profiles {
    pub(crate) fn built_in() -> Profiles {
        let soft64 = Settings {
            options: vec!["lower-int64".into(), "lower-fp64".into()],
            ..Settings::default()
        };
        let profiles = [
            (DEFAULT_PROFILE, Pipeline::standard()),
            ("unoptimized", Pipeline::unoptimized()),
            ("soft64", soft64.apply(Pipeline::standard())),
        ];
        Profiles(profiles.into_iter().collect())
    }

    pub(crate) fn get(&self, name: &str) -> Result<&Pipeline> {
        self.0.get(name).ok_or_else(|| {
            let names: Vec<&str> = self.0.iter().map(|(name, _)| name).collect();
            Error::new(format!(
                "unknown profile `{name}`; the profiles are {}",
                names.join(", ")
            ))
        })
    }

    /// Finds the first option, or pass or rule to disable, that means nothing to any of them.
    pub(super) fn check<'a>(
        &self,
        options: &'a [String],
        disable: &'a [String],
        rules: Rules,
    ) -> Result<(), Mistake<'a>> {
        for option in options {
            Pipeline::standard().option(option).map_err(about(option))?;
        }
        for name in disable {
            let attempts = self
                .0
                .iter()
                .map(|(_, it)| it.clone().rules(rules).disable(name));
            attempts
                .reduce(Result::or)
                .transpose()
                .map_err(about(name))?;
        }
        Ok(())
    }

    /// A name means one thing throughout a tree, so it cannot be defined again.
    pub(crate) fn add(&mut self, name: &str, pipeline: Pipeline) -> Result<()> {
        // It becomes part of file names.
        if name.is_empty()
            || !name
                .chars()
                .all(|c| c.is_alphanumeric() || c == '-' || c == '_')
        {
            return Err(Error::new(format!(
                "the profile `{name}` needs a name of letters, digits, `-` and `_`"
            )));
        }
        if self.0.get(name).is_some() {
            return Err(Error::new(format!(
                "there is already a profile called `{name}`"
            )));
        }
        self.0.insert(name.to_owned(), pipeline);
        Ok(())
    }
}

/// Changes to a pipeline.
#[derive(Clone, Debug, Default)]
pub(crate) struct Settings {
    /// `NAME` or `NAME=VALUE`. A later one wins.
    pub(crate) options: Vec<String>,
    /// Passes and rules.
    pub(crate) disable: Vec<String>,
    /// Only the caller can add rules.
    pub(crate) rules: Rules,
    pub(crate) rule_files: Vec<PathBuf>,
    /// The passes whose IR is wanted.
    pub(crate) print_after: Vec<String>,
}

impl Settings {
    /// Fails if a word means nothing to any of the profiles.
    pub(crate) fn check(&self, profiles: &Profiles) -> Result<()> {
        let checked = profiles.check(&self.options, &self.disable, self.rules);
        checked.map_err(|(_, error)| error)?;
        let passes = profiles.0.iter().flat_map(|(_, it)| it.pass_names());
        let passes: IndexSet<&str> = passes.chain([Pipeline::EVERY_PASS]).collect();
        if let Some(name) = self
            .print_after
            .iter()
            .find(|it| !passes.contains(it.as_str()))
        {
            let known = Vec::from_iter(passes).join(", ");
            let message = format!("no pass is called `{name}`; --print-after takes {known}");
            return Err(Error::new(message));
        }
        Ok(())
    }

    /// Applies settings that were [checked](Self::check). A pass may be one that only another
    /// profile has, and then there is nothing to disable.
    pub(crate) fn apply(&self, mut pipeline: Pipeline) -> Pipeline {
        if !self.rules.is_empty() {
            pipeline = pipeline.rules(self.rules);
        }
        for name in &self.print_after {
            pipeline = pipeline.print_after(name);
        }
        for option in &self.options {
            pipeline = pipeline.clone().option(option).unwrap_or(pipeline);
        }
        for name in &self.disable {
            pipeline = pipeline.clone().disable(name).unwrap_or(pipeline);
        }
        pipeline
    }
}

/// What a corpus's settings come to, whatever their order and spelling.
#[derive(Clone, Debug, Default)]
pub(super) struct Facts {
    /// The built-in profile that they change, if that is not `default`.
    base: Option<String>,
    options: BTreeMap<String, String>,
    disabled: BTreeSet<String>,
}

impl Facts {
    pub(super) fn based_on(profile: &str) -> Facts {
        Facts {
            base: (profile != DEFAULT_PROFILE).then(|| profile.to_owned()),
            ..Facts::default()
        }
    }

    pub(super) fn with(mut self, settings: &Settings) -> Facts {
        for option in &settings.options {
            let (name, value) = option.split_once('=').unwrap_or((option, "true"));
            self.options.insert(name.to_owned(), value.to_owned());
        }
        self.disabled.extend(settings.disable.iter().cloned());
        self
    }

    /// As a record has them.
    pub(super) fn lines(&self) -> Vec<String> {
        let base = self.base.iter().map(|name| format!("base {name}"));
        let options = self.options.iter().map(|(name, value)| match &**value {
            "true" => format!("option {name}"),
            _ => format!("option {name}={value}"),
        });
        let disabled = self.disabled.iter().map(|name| format!("disable {name}"));
        base.chain(options).chain(disabled).collect()
    }
}
