//! Programs of loose files: those that a `snout.yaml` lists, and those that its patterns find.

mod conditionals;
mod copy;
mod entry;
mod expansion;
mod language;
mod load;
mod loose;
mod marks;
mod naming;
mod only_checked;
mod outside;
mod patterns;
mod sections;
mod shader_file;
mod sources;
mod variants;

use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use snout_compiler::Stage;

pub(crate) use copy::{File, Listing, ProgramCopy};
pub(crate) use expansion::is_identifier;
pub(crate) use language::Language;
pub(crate) use loose::loose_cases;
pub(crate) use naming::Naming;
pub(crate) use patterns::{Patterns, Place};
pub(crate) use sections::has_version;
pub(crate) use shader_file::{ShaderFile, has_main};
pub(crate) use sources::{SourceFile, Sources, Unit};

use super::{Case, Format, Found, Listed, pins};
use crate::error::{Error, InFile, Result};
use crate::gl::script::GlslVersion;
use crate::record::OrderedMap;
use crate::{files, yaml};
use expansion::Expansion;

pub(crate) const FILE_NAME: &str = "snout.yaml";

/// Whose rules a program follows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Api {
    #[default]
    Gl,
    Vulkan,
}

impl Api {
    /// That of a file in this language, if this is the API of GLSL.
    fn of(self, language: Language) -> Api {
        match language {
            Language::Glsl => self,
            _ => Api::Vulkan,
        }
    }
}

/// One test: a program, or a variant of one. Its paths start where that of its `snout.yaml` does.
#[derive(Clone, Default)]
struct Program {
    /// Such as `water[SHADOWS]`.
    name: String,
    /// What its name has in brackets.
    labels: Vec<String>,
    api: Api,
    /// Whether the user named its one file, which no `snout.yaml` takes.
    is_loose: bool,
    /// Whether a pattern found it.
    is_found: bool,
    /// Each with its entry point, if one is named.
    stages: Vec<(Stage, PathBuf, Option<String>)>,
    /// What snout lacks to compile it.
    lack: Option<String>,
    version: Option<GlslVersion>,
    include: Vec<PathBuf>,
    defines: OrderedMap<String>,
    constants: Vec<(u32, f64)>,
    named_constants: OrderedMap<f64>,
    script: Option<PathBuf>,
    /// The folder in which it was found, and outside which its script can read nothing.
    corpus: Option<PathBuf>,
    listed: Listed,
    /// The `inputs` of each entry, with the file that has it.
    inputs: Vec<(PathBuf, OrderedMap<pins::Written>)>,
}

impl Program {
    /// The program of all that these files hold, if that is a whole pipeline.
    fn linking(name: &str, files: &[&ShaderFile]) -> Option<Program> {
        let alone = files.iter().flat_map(|file| file.programs(name));
        let mut stages: Vec<_> = alone.flat_map(|program| program.stages).collect();
        stages.sort();
        let is_whole = files.iter().all(|file| file.can_be_linked())
            && matches!(stages[..], [(Stage::Vertex, ..), .., (Stage::Fragment, ..)])
            && stages.array_windows().all(|[a, b]| a.0 != b.0);
        is_whole.then(|| Program {
            name: name.to_owned(),
            stages,
            ..Program::default()
        })
    }

    fn labelled(mut self, label: String) -> Program {
        self.name += &format!("[{label}]");
        self.labels.push(label);
        self
    }

    fn into_case(self, path: &Path) -> Case {
        Case::new(self.name.clone(), path, self)
    }
}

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
        let prefix = found.name.strip_suffix(FILE_NAME).unwrap_or_default();
        let folder = path.parent().unwrap_or(Path::new(""));
        let at = |(word, why)| Error::at(path, yaml::line_of(&text, word), why);
        let (mut cases, mut expansion) = (Vec::new(), Expansion::default());
        for (name, entry) in listing.programs.iter() {
            let mut program = entry.program(name, folder).map_err(at)?;
            program.name.insert_str(0, prefix);
            program.corpus = found.corpus.map(Path::to_owned);
            let tests = expansion.tests(vec![program], &[entry], folder);
            cases.extend(tests.map_err(at)?.into_iter().map(|it| it.into_case(path)));
        }
        Ok(cases)
    }
}

/// The text of a `snout.yaml`, unless it can have no say in which tests there are, however wrong
/// it is.
pub(crate) fn text_if_about_programs(path: &Path) -> Result<Option<String>> {
    let text = files::decode(&fs::read(path).in_file(path)?).into_owned();
    let is_about_programs = |line: &str| {
        let content = line.split('#').next().unwrap_or_default();
        let content = content.to_ascii_lowercase();
        let keys = ["program", "shader", "ignore"];
        keys.iter().any(|key| content.contains(key))
    };
    Ok(text.lines().any(is_about_programs).then_some(text))
}

pub(crate) fn checked_tolerance(tolerance: f64) -> Result<f64, &'static str> {
    match (0.0..f64::INFINITY).contains(&tolerance) {
        true => Ok(tolerance),
        false => Err("a tolerance is a number from 0 up, such as 0.01"),
    }
}
