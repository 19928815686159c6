//! Where the edits of a program of loose files are tried. Each is written to a folder, since an
//! `#include`, a script and a `--compiler` all read files.

use std::cell::RefCell;
use std::fs;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use serde::Serialize;
use tempfile::TempDir;

use crate::corpus::{Allowed, Profiles};
use crate::error::{InFile, Result};
use crate::formats::program::{FILE_NAME, File, Listing, ProgramCopy};
use crate::formats::{Contents, Pinned, pins};
use crate::record::{DEFAULT_PROFILE, OrderedMap};
use crate::run::explain::Subject;
use crate::{files, yaml};

pub(in crate::run::explain) struct Workshop {
    pub(in crate::run::explain) copy: ProgramCopy,
    scratch: TempDir,
    /// One text is run under many pipelines in a row.
    last: RefCell<Option<(String, Rc<Result<Contents>>)>>,
}

/// The `snout.yaml` that has all that the corpus and the command line said of the program.
#[derive(Serialize)]
struct Config<'a> {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    profiles: Vec<&'a str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    options: Vec<&'a str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    disable: Vec<&'a str>,
    #[serde(rename = "random-inputs", skip_serializing_if = "Option::is_none")]
    random_inputs: Option<u64>,
    #[serde(skip_serializing_if = "OrderedMap::is_empty")]
    inputs: OrderedMap<pins::Written>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tolerance: Option<f64>,
    #[serde(skip_serializing_if = "Allowed::is_empty")]
    allow: &'a Allowed,
    #[serde(skip_serializing_if = "OrderedMap::is_empty")]
    limits: OrderedMap<u64>,
    programs: OrderedMap<Listing>,
}

pub(crate) fn write_all(folder: &Path, all: &[File]) -> Result<()> {
    all.iter()
        .try_for_each(|(path, bytes)| files::write(&folder.join(path), bytes))
}

impl Workshop {
    pub(in crate::run::explain) fn new(copy: ProgramCopy) -> Result<Workshop> {
        Ok(Workshop {
            copy,
            scratch: TempDir::new().in_file(std::env::temp_dir())?,
            last: RefCell::default(),
        })
    }

    /// The program that an edit of the copy's text stands for.
    pub(in crate::run::explain) fn load(&self, text: &str) -> Rc<Result<Contents>> {
        let mut last = self.last.borrow_mut();
        if let Some((_, contents)) = last.as_ref().filter(|it| it.0 == text) {
            return contents.clone();
        }
        let files = self.copy.files(text);
        let folder = self.write("program", &files);
        let contents = Rc::new(folder.and_then(|folder| self.copy.load(&files, &folder)));
        *last = Some((text.to_owned(), contents.clone()));
        contents
    }

    /// Makes these the only files in a scratch folder, and returns that.
    pub(super) fn write(&self, name: &str, files: &[File]) -> Result<PathBuf> {
        let folder = self.scratch.path().join(name);
        if folder.exists() {
            fs::remove_dir_all(&folder).in_file(&folder)?;
        }
        write_all(&folder, files).map(|()| folder)
    }

    /// The files of that program, with a `snout.yaml` that makes it the subject's test.
    pub(super) fn corpus(&self, text: &str, subject: &Subject<'_>) -> Vec<File> {
        let mut files = self.copy.files(text);
        let of_corpus = |kind: &'static str| {
            let all = subject.profile.settings.iter();
            all.filter_map(move |line| line.strip_prefix(kind))
        };
        let overrides = &subject.runner.overrides.settings;
        let is_built_in = |name: &&str| Profiles::built_in().get(name).is_ok();
        let profile = [&*subject.profile.name].into_iter().filter(is_built_in);
        let profiles = profile.chain(of_corpus("base "));
        let made_up = subject.runner.made_up(subject.plan, None);
        let mut inputs = OrderedMap::default();
        for (index, pin) in made_up.pins.iter().enumerate() {
            let written = match &pin.value {
                Pinned::Spread(spread) => pins::Written::Spread(spread.clone()),
                Pinned::File(bytes) => {
                    let file = format!("input-{index}");
                    files.push((file.clone().into(), bytes.to_vec()));
                    pins::Written::File { file }
                }
            };
            inputs.insert(pin.name.clone(), written);
        }
        let config = Config {
            random_inputs: made_up.seed,
            inputs,
            tolerance: subject.plan.tolerance,
            allow: &subject.plan.allowed,
            limits: subject.plan.budgets.limits().collect(),
            profiles: profiles.filter(|it| *it != DEFAULT_PROFILE).collect(),
            options: (of_corpus("option ").chain(overrides.options.iter().map(|it| &**it)))
                .collect(),
            disable: (of_corpus("disable ").chain(overrides.disable.iter().map(|it| &**it)))
                .collect(),
            programs: [("reduced", self.copy.listing(&files))]
                .into_iter()
                .collect(),
        };
        files.push((FILE_NAME.into(), yaml::to_string(&config).into()));
        files
    }
}
