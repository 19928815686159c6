//! Programs of loose files, which a `snout.yaml` lists.

mod entry;
mod language;
mod load;
mod loose;
mod only_checked;
mod outside;
mod sources;

use std::fs;
use std::path::{Path, PathBuf};

use serde::Deserialize;

pub(crate) use entry::Api;
pub(crate) use loose::loose_cases;
pub(crate) use sources::{SourceFile, Sources, Unit};

use super::{Case, Format, Found};
use crate::error::{InFile, Result};
use crate::record::OrderedMap;
use crate::{files, yaml};

pub(crate) const FILE_NAME: &str = "snout.yaml";

/// The format. A file has a case for each program, or for each variant of one.
pub(crate) struct Programs;

impl Format for Programs {
    fn claims(&self, path: &Path) -> bool {
        // The first test is the quicker, and most paths fail it.
        let name = path.as_os_str().as_encoded_bytes();
        name.ends_with(FILE_NAME.as_bytes()) && path.file_name() == Some(FILE_NAME.as_ref())
    }

    fn file_of(&self, place: &Path) -> PathBuf {
        place.with_file_name(FILE_NAME)
    }

    fn cases(&self, found: Found<'_>, _: &dyn Fn(&str) -> bool) -> Result<Vec<Case>> {
        /// The other keys are the corpus's settings.
        #[derive(Default, Deserialize)]
        #[serde(default, expecting = "a map with keys such as `programs`")]
        struct File {
            programs: OrderedMap<entry::Entry>,
        }
        let path = found.path;
        let Some(text) = text_if_about_programs(path)? else {
            return Ok(Vec::new());
        };
        let listing: File = yaml::parse_config::<Option<File>>(path, &text)?.unwrap_or_default();
        let folder = found.name.strip_suffix(FILE_NAME).unwrap_or_default();
        let programs = entry::list(path, &text, &listing.programs)?.into_iter();
        let case = |mut program: entry::Program| {
            program.corpus = found.corpus.map(Path::to_owned);
            Case::new(format!("{folder}{}", program.name), path, program)
        };
        Ok(programs.map(case).collect())
    }
}

/// The text of a `snout.yaml`, unless it can list no program, however wrong it is.
pub(crate) fn text_if_about_programs(path: &Path) -> Result<Option<String>> {
    let text = files::decode(&fs::read(path).in_file(path)?).into_owned();
    let is_about_programs = |line: &str| {
        let content = line.split('#').next().unwrap_or_default();
        content.to_ascii_lowercase().contains("program")
    };
    Ok(text.lines().any(is_about_programs).then_some(text))
}

pub(crate) fn checked_tolerance(tolerance: f64) -> Result<f64, &'static str> {
    match (0.0..f64::INFINITY).contains(&tolerance) {
        true => Ok(tolerance),
        false => Err("a tolerance is a number from 0 up, such as 0.01"),
    }
}
