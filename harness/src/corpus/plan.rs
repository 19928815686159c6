//! From profiles, folders, a file's directives and the command line to the pipelines of one test.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::mem;
use std::path::Path;

use snout_compiler::Pipeline;

use super::{Config, Settings};
use crate::error::{Error, Result};
use crate::formats::assertion::Assertion;
use crate::formats::piglit::{self, DirectiveKind};
use crate::formats::program::checked_tolerance;
use crate::formats::{Budgets, Contents, Pin};
use crate::record::{HazardKind, profile_order};

/// What the caller asks of every test, over what the corpus says.
#[derive(Clone, Debug, Default)]
pub(crate) struct Overrides {
    /// If there are any, tests run under these profiles and no others.
    pub(crate) only: Vec<String>,
    /// Otherwise they run under these besides their own.
    pub(crate) extra: Vec<String>,
    pub(crate) settings: Settings,
    pub(crate) budgets: Budgets,
}

/// One way to compile one test.
pub(crate) struct Profile {
    pub(crate) name: String,
    pub(crate) pipeline: Pipeline,
    /// What the corpus has done to the pipeline, the tolerance and the hazards. The caller's
    /// overrides are not among them.
    pub(crate) settings: Vec<String>,
    pub(crate) assertions: Vec<Asserted>,
}

/// An assertion, with its line if it is in the test's text.
#[derive(Clone)]
pub(crate) struct Asserted {
    pub(crate) assertion: Assertion,
    pub(crate) line: Option<u32>,
}

/// The assertions of each of a test's own profiles. One about another would never be checked.
fn by_profile<'a>(
    all: Vec<Asserted>,
    own: &'a [String],
    path: &Path,
) -> Result<BTreeMap<&'a String, Vec<Asserted>>> {
    let mut by_profile: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for asserted in all {
        let Asserted { assertion, line } = &asserted;
        let profile = match &assertion.profile {
            Some(name) => own.iter().find(|it| *it == name),
            None => own.iter().min_by_key(|name| profile_order(name)),
        };
        let Some(profile) = profile else {
            let why = format!(
                "`{assertion}`, but the test's profiles are {}",
                own.join(", ")
            );
            return Err(match line {
                Some(line) => Error::at(path, *line as usize, why),
                None => Error::in_file(path, why),
            });
        };
        by_profile.entry(profile).or_default().push(asserted);
    }
    Ok(by_profile)
}

/// The kinds of hazard that do not count, each with the reason.
pub(crate) type Allowed = BTreeMap<HazardKind, String>;

/// How to run one test.
pub(crate) struct Plan {
    pub(crate) contents: Contents,
    /// In the order of results.
    pub(crate) profiles: Vec<Profile>,
    pub(crate) xfail: Option<String>,
    pub(crate) tolerance: Option<f64>,
    pub(crate) random_inputs: Option<u64>,
    pub(crate) pins: Vec<Pin>,
    pub(crate) allowed: Allowed,
    pub(crate) budgets: Budgets,
    /// The comments that look like directives, but are none.
    pub(crate) notes: Vec<String>,
}

impl Plan {
    pub(super) fn new(contents: Contents, config: &Config, overrides: &Overrides) -> Result<Plan> {
        let mut own = Own::read(&contents, config)?;
        let picked = match own.profiles.is_empty() {
            true => &config.picked,
            false => &own.profiles,
        };
        let mut assertions = by_profile(mem::take(&mut own.assertions), picked, &contents.path)?;
        let mut names: Vec<&String> = match &overrides.only[..] {
            [] => picked.iter().chain(&overrides.extra).collect(),
            only => only.iter().collect(),
        };
        names.sort_by_key(|name| profile_order(name));
        names.dedup();

        let profile = |name: &String| {
            // `--profile` may name one that only another folder defines.
            let mut pipeline = config.defined.get(name).ok()?.clone();
            for layer in [&config.settings, &own.settings, &overrides.settings] {
                pipeline = layer.apply(pipeline);
            }
            let assertions = assertions.remove(name).unwrap_or_default();
            let defined = config.definitions.get(name).cloned().unwrap_or_default();
            let mut settings = defined.with(&config.settings).with(&own.settings).lines();
            settings.extend(own.tolerance.map(|it| format!("tolerance {it}")));
            settings.extend(own.allowed.keys().map(|kind| format!("allow {kind}")));
            settings.extend(assertions.iter().map(|it| it.assertion.to_string()));
            Some(Profile {
                name: name.clone(),
                pipeline,
                settings,
                assertions,
            })
        };
        Ok(Plan {
            profiles: names.into_iter().filter_map(profile).collect(),
            xfail: own.xfail,
            tolerance: own.tolerance,
            random_inputs: config.random_inputs,
            pins: [&config.pins[..], &contents.listed.pins].concat(),
            allowed: own.allowed,
            budgets: overrides.budgets.or(config.budgets),
            notes: own.notes,
            contents,
        })
    }
}

/// What a test's listing and its directives say. The tolerance and the hazards start as its folder's.
#[derive(Default)]
struct Own {
    profiles: Vec<String>,
    settings: Settings,
    assertions: Vec<Asserted>,
    xfail: Option<String>,
    tolerance: Option<f64>,
    allowed: Allowed,
    notes: Vec<String>,
}

impl Own {
    fn read(contents: &Contents, config: &Config) -> Result<Own> {
        let Contents { path, listed, .. } = contents;
        let without_line = |assertion| Asserted {
            assertion,
            line: None,
        };
        let mut own = Own {
            assertions: listed
                .assertions
                .iter()
                .cloned()
                .map(without_line)
                .collect(),
            xfail: listed.xfail.clone(),
            tolerance: listed.tolerance.or(config.tolerance),
            allowed: config.allowed.clone(),
            ..Own::default()
        };
        let directives = piglit::directives(&contents.text);
        for directive in directives.map_err(|e| Error::at(path, e.line as usize, e.message))? {
            let here = |why: &dyn Display| Error::at(path, directive.line as usize, why);
            match directive.kind {
                DirectiveKind::Option(option) => {
                    Pipeline::standard()
                        .option(&option)
                        .map_err(|why| here(&why))?;
                    own.settings.options.push(option);
                }
                DirectiveKind::Profile(name) => {
                    config.defined.get(&name).map_err(|why| here(&why))?;
                    own.profiles.push(name);
                }
                DirectiveKind::Assert(assertion) => own.assertions.push(Asserted {
                    assertion,
                    line: Some(directive.line),
                }),
                DirectiveKind::Xfail(reason) => own.xfail = Some(reason),
                DirectiveKind::Allow(kind, reason) => _ = own.allowed.insert(kind, reason),
                DirectiveKind::Tolerance(value) => {
                    own.tolerance = Some(checked_tolerance(value).map_err(|why| here(&why))?);
                }
                DirectiveKind::NearMiss(why) => own.notes.push(here(&why).to_string()),
            }
        }
        Ok(own)
    }
}
