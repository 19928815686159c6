//! The kinds of file that hold tests.
//!
//! A [`Format`] lists the [`Case`]s of a file, which may be many. A case is read only when its turn
//! comes, and gives its [`Contents`]. Their [`Runnable`] then makes the calls of the compiler and
//! the session, directly or through the GL layer, and an [`Attempt`] keeps what comes of those.

mod attempt;
mod driver;
mod hash;
mod outcome;
pub(crate) mod piglit;
pub(crate) mod program;
mod snippet;
mod stop;
mod validate;

use std::path::{Path, PathBuf};

use snout_compiler::ProgramSource;
use snout_device::Device;

pub(crate) use attempt::{Attempt, Job, RunOptions};
pub(crate) use outcome::{Failure, Outcome};
pub(crate) use stop::{Judged, Stop};

use crate::error::{Error, Result};
use crate::files;
use crate::gl::script::Requirements;
use crate::session::tools::compiler::Compiler;
use piglit::{CompilerTests, ShaderTests};
use program::{Programs, Sources};

pub(crate) const FORMATS: [&dyn Format; 3] = [&ShaderTests, &CompilerTests, &Programs];

/// The format that a file's name claims.
pub(crate) fn of(path: &Path) -> Option<&'static dyn Format> {
    FORMATS.into_iter().find(|format| format.claims(path))
}

/// The cases of a file that the user named. Whatever it is called, it is meant as a test.
pub(crate) fn cases_given(path: &Path, file: &str) -> Result<Vec<Case>> {
    of(path).unwrap_or(&ShaderTests).cases_given(path, file)
}

/// A kind of file that holds tests.
pub(crate) trait Format: Sync {
    /// Whether a file with this name is of this format.
    fn claims(&self, path: &Path) -> bool;

    /// The file that would hold the case whose name, read as a path, is `place`.
    fn file_of(&self, place: &Path) -> PathBuf;

    /// The cases of the file at `path`, whose name from the corpus folder is `file`.
    ///
    /// It may leave out those that are not `wanted`, so as not to open the file.
    fn cases(&self, path: &Path, file: &str, wanted: &dyn Fn(&str) -> bool) -> Result<Vec<Case>>;

    /// Likewise for a file that the user named.
    fn cases_given(&self, path: &Path, file: &str) -> Result<Vec<Case>> {
        self.cases(path, file, &|_| true)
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

    /// Whether it has a stage that this compiler would be given.
    fn uses(&self, _: &Compiler) -> bool {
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
    /// The tolerance that the listing file gives it.
    pub(crate) tolerance: Option<f64>,
    pub(crate) runnable: Box<dyn Runnable>,
}

impl Contents {
    /// Those of a case that fills a file.
    fn of_file(path: &Path, runnable: impl Runnable + 'static) -> Result<Contents> {
        Ok(Contents {
            path: path.to_owned(),
            text: files::read_limited_text(path)?,
            tolerance: None,
            runnable: Box::new(runnable),
        })
    }
}

/// What carries out the text of an [`Attempt`].
pub(crate) trait Runnable: Sync {
    /// Compiles and links, and runs nothing.
    fn compile<'a>(&'a self, attempt: &mut Attempt<'a>) -> Judged;

    /// Runs the test. A program that has no script is handed back, for its inputs to be made up.
    fn run<'a>(
        &'a self,
        attempt: &mut Attempt<'a>,
        device: &mut dyn Device,
    ) -> Judged<Option<Unscripted<'a>>>;

    /// The shaders, if they are not in the text.
    fn sources(&self) -> Option<&Sources> {
        None
    }
}

/// A program that nothing says how to run.
pub(crate) struct Unscripted<'a> {
    pub(crate) source: ProgramSource<'a>,
    pub(crate) requirements: Requirements<'a>,
}
