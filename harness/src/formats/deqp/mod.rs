//! dEQP's shader library: `.test` files, each with many cases for GL and GL ES.
//!
//! [`syntax`] reads a file into [`case`]s. A case's shaders are templates, which [`template`] fills
//! in with code that feeds their inputs and compares their outputs. [`run`] then draws once for
//! each set of values, and every pixel must come out white.

mod case;
mod lexer;
mod run;
mod syntax;
mod template;
#[cfg(test)]
mod tests;
mod values;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use snout_compiler::ProgramSource;
use snout_device::Device;

use super::piglit::{self, ShaderTests};
use super::snippet::Lines;
use super::{Attempt, Case, Contents, Fence, Format, Found, Judged, Loader, Runnable, ScriptError};
use crate::error::{Error, InFile, Result};
use crate::files;
use crate::limits::{CASES, GROUP_NESTING, PROGRAM_BYTES, PROGRAM_FILES};
use crate::paths;
use case::Part;
use syntax::{Entry, Place};

const SUFFIX: &str = ".test";

/// The format. A case is named like `linkage.test/varying.rules.unused`.
pub(crate) struct CaseLibraries;

impl Format for CaseLibraries {
    fn claims(&self, path: &Path) -> bool {
        let name = path.as_os_str().as_encoded_bytes();
        name.ends_with(SUFFIX.as_bytes())
    }

    fn file_of(&self, place: &Path) -> PathBuf {
        place.parent().unwrap_or(place).to_owned()
    }

    /// Many other tools have files with this suffix, and those hold no case.
    fn cases(&self, found: Found<'_>, _: &dyn Fn(&str) -> bool) -> Result<Vec<Case>> {
        let start = files::read_start(found.path).unwrap_or_default();
        match syntax::is_library(&files::decode(&start)) {
            true => Ok(cases_of(found)),
            false => Ok(Vec::new()),
        }
    }

    /// The user may name one of piglit's tests, whatever its suffix.
    fn cases_given(&self, found: Found<'_>) -> Result<Vec<Case>> {
        let start = files::read_start(found.path).unwrap_or_default();
        let text = files::decode(&start);
        match !syntax::is_library(&text) && piglit::is_for_gl(&text) {
            true => ShaderTests.cases_given(found),
            false => Ok(cases_of(found)),
        }
    }

    fn case(&self, found: Found<'_>, name: &str) -> Result<Option<Case>> {
        let mut cases = self.cases(found, &|_| true)?.into_iter();
        let case = cases.find(|case| case.name == name || case.name == found.name);
        Ok(case.map(|case| Case {
            name: name.to_owned(),
            ..case
        }))
    }
}

/// A file's text, which all its cases share.
struct Library {
    path: PathBuf,
    /// The path as records have it.
    shown: String,
    text: String,
    lines: Lines,
}

impl Library {
    fn read(path: &Path) -> Result<Arc<Library>> {
        Ok(Library::new(path, files::read_limited_text(path)?))
    }

    fn new(path: &Path, text: String) -> Arc<Library> {
        Arc::new(Library {
            path: path.to_owned(),
            shown: path.to_string_lossy().into_owned(),
            text,
            lines: Lines::default(),
        })
    }

    /// Those of one of its cases. Their text is the comments that open the file, where directives
    /// stand: a copy of the whole would cost each case the size of all.
    fn contents(&self, runnable: impl Runnable + 'static) -> Contents {
        Contents {
            path: self.path.clone(),
            text: syntax::opening_comments(&self.text).to_owned(),
            listed: Default::default(),
            runnable: Box::new(runnable),
        }
    }
}

/// One test. A case whose shader is for `both` stages makes two.
#[derive(Clone)]
struct Listed {
    library: Arc<Library>,
    place: Place,
    part: Part,
}

impl Loader for Listed {
    fn load(&self, _: &Path) -> Result<Contents> {
        Ok(self.library.contents(self.clone()))
    }
}

/// Why a file cannot be listed.
#[derive(Clone)]
enum Broken {
    Unreadable(Error),
    Malformed(Malformed),
}

#[derive(Clone)]
struct Malformed(Arc<Library>, ScriptError);

impl From<Error> for Broken {
    fn from(error: Error) -> Self {
        Broken::Unreadable(error)
    }
}

impl Loader for Broken {
    fn load(&self, _: &Path) -> Result<Contents> {
        match self {
            Broken::Unreadable(error) => Err(error.clone()),
            Broken::Malformed(malformed) => Ok(Contents {
                text: malformed.0.text.clone(),
                ..malformed.0.contents(malformed.clone())
            }),
        }
    }
}

impl Runnable for Malformed {
    fn run<'a>(
        &'a self,
        attempt: &mut Attempt<'a>,
        _: Option<&mut dyn Device>,
    ) -> Judged<Option<ProgramSource<'a>>> {
        attempt.record_inputs(None, |script| script.malformed(&self.0.text));
        Err(attempt.source.malformed(self.1.clone()))
    }
}

/// A file that is malformed is one case, which fails.
fn cases_of(found: Found<'_>) -> Vec<Case> {
    list(found).unwrap_or_else(|broken| vec![Case::new(found.name, found.path, broken)])
}

fn list(found: Found<'_>) -> Result<Vec<Case>, Broken> {
    let mut lister = Lister {
        found,
        fence: found.fence(),
        cases: Vec::new(),
        open: Vec::new(),
        files: 0,
        bytes: 0,
    };
    let library = Library::read(found.path)?;
    lister.add(&library, &format!("{}/", found.name))?;
    let mut cases = lister.cases;
    cases.sort_by(|a, b| a.0.name.cmp(&b.0.name));
    if let Some([_, (twin, listed)]) = cases.array_windows().find(|[a, b]| a.0.name == b.0.name) {
        let name = &twin.name[found.name.len() + 1..];
        let error = ScriptError::new(
            listed.place.line,
            format!("there is already a case `{name}`"),
        );
        return Err(Broken::Malformed(Malformed(listed.library.clone(), error)));
    }
    if cases.is_empty() {
        let error = ScriptError::new(1, "the file has no case");
        return Err(Broken::Malformed(Malformed(library, error)));
    }
    Ok(cases.into_iter().map(|(case, _)| case).collect())
}

struct Lister<'a> {
    found: Found<'a>,
    fence: Fence,
    cases: Vec<(Case, Listed)>,
    /// The files whose imports are being followed.
    open: Vec<PathBuf>,
    files: u64,
    bytes: u64,
}

impl Lister<'_> {
    /// Adds the cases of a file and of all that it imports, with `prefix` before their names.
    fn add(&mut self, library: &Arc<Library>, prefix: &str) -> Result<(), Broken> {
        let malformed = |error| Broken::Malformed(Malformed(library.clone(), error));
        let at = |line, error: Error| malformed(ScriptError::new(line, error.to_string()));
        self.open.push(paths::normalized(&library.path));
        for entry in syntax::entries(&library.text).map_err(malformed)? {
            match entry {
                Entry::Case { name, place, part } => {
                    let count = self.cases.len() as u64 + 1;
                    CASES
                        .check(count)
                        .map_err(|it| at(place.line, Error::new(it)))?;
                    let library = library.clone();
                    let listed = Listed {
                        library,
                        place,
                        part,
                    };
                    let case =
                        Case::new(format!("{prefix}{name}"), self.found.path, listed.clone());
                    self.cases.push((case, listed));
                }
                Entry::Import { groups, file, line } => {
                    let imported = self.import(library, &file).map_err(|it| at(line, it))?;
                    self.add(&imported, &format!("{prefix}{groups}"))?;
                }
            }
        }
        self.open.pop();
        Ok(())
    }

    fn import(&mut self, importer: &Library, file: &str) -> Result<Arc<Library>> {
        let path = importer.path.with_file_name(file);
        self.fence.check(&path)?;
        if self.open.contains(&paths::normalized(&path)) {
            return Err(Error::in_file(path, "it imports itself"));
        }
        GROUP_NESTING.check(self.open.len() as u64).in_file(&path)?;
        let library = Library::read(&path)?;
        self.files += 1;
        self.bytes += library.text.len() as u64;
        PROGRAM_FILES.check(self.files).in_file(&path)?;
        PROGRAM_BYTES.check(self.bytes).in_file(&path)?;
        Ok(library)
    }
}

/// The tests in a text, without those that it imports. A text that is malformed is one.
#[cfg(any(test, fuzzing, clippy))]
pub(crate) fn tests_in(text: &str) -> Vec<(String, Box<dyn Runnable>)> {
    let library = Library::new(Path::new("input.test"), text.to_owned());
    let test = |entry| -> Option<(String, Box<dyn Runnable>)> {
        let Entry::Case { name, place, part } = entry else {
            return None;
        };
        let library = library.clone();
        Some((
            name,
            Box::new(Listed {
                library,
                place,
                part,
            }),
        ))
    };
    match syntax::entries(text) {
        Ok(entries) => entries.into_iter().filter_map(test).collect(),
        Err(error) => vec![(String::new(), Box::new(Malformed(library, error)))],
    }
}
