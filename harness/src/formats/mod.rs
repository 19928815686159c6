//! The kinds of file that hold tests.
//!
//! A [`Format`] lists the [`Case`]s of a file, which may be many. A case is read only when its turn
//! comes, and gives its [`Contents`]. Their [`Runnable`] then makes the calls of the compiler and
//! the session, directly or through the GL layer, and an [`Attempt`] keeps what comes of those.

mod amber;
pub(crate) mod assertion;
mod attempt;
mod budgets;
mod conclusion;
pub(crate) mod deqp;
mod driver;
mod fence;
mod hash;
mod ir_text;
mod observed;
mod outcome;
pub(crate) mod piglit;
pub(crate) mod pins;
pub(crate) mod program;
mod snippet;
mod stop;
mod texts;
pub(crate) mod validate;
mod vkscript;
pub(crate) mod vulkan;

use std::path::{Path, PathBuf};

use snout_compiler::ProgramSource;
use snout_device::Device;

pub(crate) use attempt::{Attempt, Job, RunOptions};
pub(crate) use budgets::{Budgets, Moved};
pub(crate) use observed::Observed;
pub(crate) use outcome::{Failure, Outcome};
pub(crate) use pins::{MadeUp, Pin, Pinned};
pub(crate) use stop::{Judged, ScriptError, Stop};
pub(crate) use texts::Pointer;

use crate::error::{Error, Result};
use crate::files;
use crate::session::tools::compiler::Compiler;
use deqp::CaseLibraries;
use fence::Fence;
use piglit::{CompilerTests, ShaderTests};
use program::{ProgramCopy, Programs, Sources};
use vulkan::Scripts;

pub(crate) const FORMATS: [&dyn Format; 5] = [
    &ShaderTests,
    &CompilerTests,
    &Programs,
    &Scripts,
    &CaseLibraries,
];

/// The format that a file's name claims.
pub(crate) fn of(path: &Path) -> Option<&'static dyn Format> {
    FORMATS.into_iter().find(|format| format.claims(path))
}

/// Whether a file's tests have names below its own, as those of a folder do.
pub(crate) fn is_like_a_folder(path: &Path) -> bool {
    CaseLibraries.claims(path)
}

/// Whether a file's name makes it a test, or a list of some. Many other tools have `.test` files.
pub(crate) fn is_name_of_test(path: &Path) -> bool {
    of(path).is_some() && !CaseLibraries.claims(path)
}

/// The cases of a file that the user named. Whatever it is called, it is meant as a test.
pub(crate) fn cases_given(path: &Path, file: &str) -> Result<Vec<Case>> {
    if let Some(case) = ir_text::case(path, file) {
        return Ok(vec![case]);
    }
    let found = Found {
        path,
        name: file,
        corpus: None,
    };
    of(path).unwrap_or(&ShaderTests).cases_given(found)
}

/// A file that a search came upon, or that the user named.
#[derive(Clone, Copy)]
pub(crate) struct Found<'a> {
    pub(crate) path: &'a Path,
    /// Its name from the corpus folder.
    pub(crate) name: &'a str,
    /// The folder that was searched, if one was.
    pub(crate) corpus: Option<&'a Path>,
}

impl Found<'_> {
    /// What keeps the files that it reads inside its corpus.
    fn fence(self) -> Fence {
        Fence::new(self.path, self.corpus)
    }
}

/// A kind of file that holds tests.
pub(crate) trait Format: Sync {
    /// Whether a file with this name is of this format.
    fn claims(&self, path: &Path) -> bool;

    /// The file that would hold the case whose name, read as a path, is `place`.
    fn file_of(&self, place: &Path) -> PathBuf;

    /// The cases of a file.
    ///
    /// It may leave out those that are not `wanted`, so as not to open the file.
    fn cases(&self, found: Found<'_>, wanted: &dyn Fn(&str) -> bool) -> Result<Vec<Case>>;

    /// Likewise for a file that the user named.
    fn cases_given(&self, found: Found<'_>) -> Result<Vec<Case>> {
        self.cases(found, &|_| true)
    }

    /// The one case of a file that has this name.
    fn case(&self, found: Found<'_>, name: &str) -> Result<Option<Case>> {
        let cases = self.cases(found, &|_| true)?;
        Ok(cases.into_iter().find(|case| case.name == name))
    }
}

/// One test.
pub(crate) struct Case {
    /// Such as `loops/shift`.
    pub(crate) name: String,
    /// The file that lists it.
    pub(crate) path: PathBuf,
    pub(crate) loader: Box<dyn Loader>,
}

impl Case {
    pub(crate) fn new(name: impl Into<String>, path: &Path, loader: impl Loader + 'static) -> Case {
        Case {
            name: name.into(),
            path: path.to_owned(),
            loader: Box::new(loader),
        }
    }
}

/// What a format knows of a case once it has listed it.
pub(crate) trait Loader: Send + Sync {
    /// Reads the case, which the file at `path` lists.
    fn load(&self, path: &Path) -> Result<Contents>;

    /// The shaders in other files that it is made of, which are no tests of their own.
    fn shader_files(&self) -> Vec<&Path> {
        Vec::new()
    }

    /// Likewise those that only reading it shows.
    fn files_named(&self, _path: &Path) -> Vec<PathBuf> {
        Vec::new()
    }

    /// Its script, if that is in a file of its own. Such a file is no test either.
    fn script_file(&self) -> Option<&Path> {
        None
    }

    /// All its files, if it is a program of loose ones.
    fn copy(&self) -> Option<Result<ProgramCopy>> {
        None
    }

    /// Whether it has a stage that this compiler would be given.
    fn uses(&self, _path: &Path, _: &Compiler) -> bool {
        false
    }
}

/// A case of a file that could not be listed fails with the reason.
impl Loader for Error {
    fn load(&self, _: &Path) -> Result<Contents> {
        Err(self.clone())
    }
}

/// All that a case is made of.
pub(crate) struct Contents {
    /// The file that `text` is from.
    pub(crate) path: PathBuf,
    /// The test file, or a program's script.
    pub(crate) text: String,
    pub(crate) listed: Listed,
    pub(crate) runnable: Box<dyn Runnable>,
}

/// What the file that lists a case says of it. Its own directives come on top.
#[derive(Clone, Default)]
pub(crate) struct Listed {
    pub(crate) tolerance: Option<f64>,
    pub(crate) xfail: Option<String>,
    pub(crate) pins: Vec<Pin>,
    pub(crate) assertions: Vec<assertion::Assertion>,
}

impl Contents {
    /// Those of a case that fills a file.
    fn of_file(path: &Path, runnable: impl Runnable + 'static) -> Result<Contents> {
        Ok(Contents {
            path: path.to_owned(),
            text: files::read_limited_text(path)?,
            listed: Listed::default(),
            runnable: Box::new(runnable),
        })
    }
}

/// What carries out the text of an [`Attempt`].
pub(crate) trait Runnable: Sync {
    /// Runs the test. Without a device it is only compiled and linked.
    ///
    /// A program with nothing to run is handed back, to be compiled or to have its inputs made up.
    fn run<'a>(
        &'a self,
        attempt: &mut Attempt<'a>,
        device: Option<&mut dyn Device>,
    ) -> Judged<Option<ProgramSource<'a>>>;

    /// The shaders, if they are not in the text.
    fn sources(&self) -> Option<&Sources> {
        None
    }

    /// What to call the test, if editing its text is no way to make it smaller.
    fn irreducible_as(&self) -> Option<&'static str> {
        None
    }
}
