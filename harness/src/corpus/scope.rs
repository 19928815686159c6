//! What the files in a folder and above it say about which of its files are tests: the `shaders`
//! and `ignore` of each `snout.yaml`, and under those patterns each `.gitignore`.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Component, Path, PathBuf};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Deserialize;

use super::{SUFFIX, config};
use crate::error::{Error, Result};
use crate::formats::program::{FILE_NAME, Patterns, Place, Programs};
use crate::formats::{Case, Format, Found};
use crate::globs::Globs;
use crate::{files, paths, yaml};

/// A file that a walk came upon, with its name from where that started.
pub(crate) type Named = (PathBuf, String);

/// What one file says, with the way from its folder down to the one at hand.
struct Inherited<T> {
    value: Rc<T>,
    /// It is empty, or ends in `/`.
    way: String,
}

impl<T> Inherited<T> {
    fn new(value: T) -> Inherited<T> {
        Inherited {
            value: Rc::new(value),
            way: String::new(),
        }
    }

    fn down(&self, folder: &str) -> Inherited<T> {
        Inherited {
            value: self.value.clone(),
            way: format!("{}{folder}/", self.way),
        }
    }
}

/// What the `programs` of one `snout.yaml` have.
#[derive(Default)]
struct Listed {
    names: FxHashSet<String>,
    files: FxHashSet<PathBuf>,
}

/// Each list has the outermost first.
#[derive(Default)]
struct Scope {
    /// The nearest ones.
    patterns: Option<Inherited<Patterns>>,
    ignores: Vec<Inherited<Globs>>,
    gitignores: Vec<Inherited<Globs>>,
    listed: Vec<Inherited<Listed>>,
}

impl Scope {
    fn down(&self, folder: &str) -> Scope {
        fn all<T>(list: &[Inherited<T>], folder: &str) -> Vec<Inherited<T>> {
            list.iter().map(|it| it.down(folder)).collect()
        }
        Scope {
            patterns: self.patterns.as_ref().map(|it| it.down(folder)),
            ignores: all(&self.ignores, folder),
            gitignores: all(&self.gitignores, folder),
            listed: all(&self.listed, folder),
        }
    }

    fn ignores(&self, entry: &Path, is_folder: bool) -> bool {
        let nearest_first = self.gitignores.iter().chain(&self.ignores).rev();
        let mut answers = nearest_first.filter_map(|Inherited { value, way }| {
            value.holds(&format!("{way}{}", last_part(entry)), is_folder)
        });
        answers.next().unwrap_or(false)
    }
}

fn last_part(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default();
    paths::escaped(name.as_encoded_bytes()).into_owned()
}

fn folder_above(path: &Path) -> &Path {
    path.parent().unwrap_or(Path::new(""))
}

/// Finds the scope of each folder once.
#[derive(Default)]
pub(crate) struct Scopes {
    /// A walk asks for each file, and text is hashed much faster than a path.
    by_folder: RefCell<FxHashMap<OsString, Rc<Scope>>>,
    /// A folder, with the text to take for that of its `snout.yaml`.
    supposed: Option<(PathBuf, String)>,
    /// About the first file that could not be read.
    error: OnceCell<Error>,
}

impl Scopes {
    /// Those that there would be if the `snout.yaml` in `folder` had this text.
    pub(crate) fn supposing(folder: &Path, text: String) -> Scopes {
        Scopes {
            supposed: Some((folder.to_owned(), text)),
            ..Scopes::default()
        }
    }

    /// Whether a walk that came to this file or folder is to take it.
    pub(crate) fn keeps(&self, entry: &Path, is_folder: bool) -> bool {
        !self.of(folder_above(entry)).ignores(entry, is_folder)
    }

    /// The `snout.yaml` whose patterns apply to the file at `path`.
    pub(crate) fn patterns_file(&self, path: &Path) -> Option<PathBuf> {
        let scope = self.of(folder_above(path));
        Some(scope.patterns.as_ref()?.value.path.clone())
    }

    /// The tests that patterns make of these files.
    pub(crate) fn cases(&self, all: &[Named], corpus: Option<&Path>) -> Result<Vec<Case>> {
        let mut by_folder: BTreeMap<(&Path, &str), Vec<&Path>> = BTreeMap::new();
        for (path, name) in all {
            let prefix = paths::folder_of(name);
            let files = by_folder.entry((folder_above(path), prefix)).or_default();
            files.push(path);
        }
        let mut cases = Vec::new();
        for ((folder, prefix), mut files) in by_folder {
            let scope = self.of(folder);
            let Some(patterns) = &scope.patterns else {
                continue;
            };
            let has_name = |name: &str| {
                let mut own = scope.listed.iter().filter(|it| it.way.is_empty());
                own.any(|it| it.value.names.contains(name))
                    || folder.join(name).is_file()
                    || folder.join(format!("{name}{SUFFIX}")).exists()
            };
            let place = Place {
                from_patterns: &patterns.way,
                prefix,
                corpus,
                has_name: &has_name,
            };
            let is_listed = |file: &Path| {
                let mut listed = scope.listed.iter();
                listed.any(|it| it.value.files.contains(&paths::normalized(file)))
            };
            files.sort_unstable();
            let found = patterns.value.cases(&place, &files)?.into_iter();
            cases.extend(found.filter(|it| !it.loader.shader_files().into_iter().all(is_listed)));
        }
        self.error.get().cloned().map_or(Ok(cases), Err)
    }

    /// The tests that patterns make in the folder of `place`, among them any that has its name or
    /// its file. `name` is that of `place`. No other folder is listed.
    pub(super) fn cases_near(
        &self,
        place: &Path,
        name: &str,
        corpus: Option<&Path>,
    ) -> Result<Vec<Case>> {
        let is_inside = |folder: &&Path| corpus.is_some_and(|it| folder.parent() >= Some(it));
        let mut folders = place.ancestors().skip(1).take_while(is_inside);
        let mut near = Vec::new();
        if self.patterns_file(place).is_some() && folders.all(|it| self.keeps(it, true)) {
            let (folder, test) = (folder_above(place), last_part(place));
            let prefix = name.strip_suffix(&test).unwrap_or_default();
            let entries = Path::new(".").join(folder).read_dir().into_iter().flatten();
            for path in entries.flatten().map(|it| folder.join(it.file_name())) {
                let file = last_part(&path);
                let is_wanted = !file.starts_with('.') && Patterns::may_make(&file, &test);
                if is_wanted && !path.is_dir() && self.keeps(&path, false) {
                    near.push((path, format!("{prefix}{file}")));
                }
            }
        }
        self.cases(&near, corpus)
    }

    /// Once all below `root` was listed, fails if a pattern there matched nothing.
    pub(super) fn check_all_matched(&self, root: &Path) -> Result<()> {
        let by_folder = self.by_folder.borrow();
        let below = by_folder
            .iter()
            .filter(|it| Path::new(it.0).starts_with(root));
        let all = below.filter_map(|(folder, scope)| Some((folder, scope.patterns.as_ref()?)));
        let own: BTreeMap<_, _> = all.filter(|(_, it)| it.way.is_empty()).collect();
        own.values().try_for_each(|it| it.value.check_all_matched())
    }

    fn of(&self, folder: &Path) -> Rc<Scope> {
        if let Some(known) = self.by_folder.borrow().get(folder.as_os_str()) {
            return known.clone();
        }
        let above = parent(folder).map(|(parent, own)| self.of(&parent).down(&own));
        let mut scope = above.unwrap_or_default();
        if let Err(error) = self.add_own(folder, &mut scope) {
            self.error.get_or_init(|| error);
        }
        let scope = Rc::new(scope);
        let mut by_folder = self.by_folder.borrow_mut();
        by_folder.insert(folder.into(), scope.clone());
        scope
    }

    fn add_own(&self, folder: &Path, scope: &mut Scope) -> Result<()> {
        let path = folder.join(FILE_NAME);
        let is_supposed = |it: &&(PathBuf, String)| it.0 == folder;
        let supposed = self.supposed.as_ref().filter(is_supposed);
        // Whatever reads the file for its settings says why it cannot.
        let text = supposed.map(|it| it.1.clone()).or_else(|| text_at(&path));
        let text = text.unwrap_or_default();
        if has_key(&text, "ignore") {
            scope.ignores.push(Inherited::new(ignores(&path, &text)?));
        }
        if has_key(&text, "shaders")
            && let Some(patterns) = Patterns::parse(&path, &text)?
        {
            config::check_keys(&path, &text)?;
            scope.patterns = Some(Inherited::new(patterns));
            scope.gitignores = gitignores_above(folder);
        }
        if scope.patterns.is_some() {
            scope.gitignores.extend(gitignore(folder));
            if has_key(&text, "programs") {
                scope.listed.push(Inherited::new(listed(&path)?));
            }
        }
        Ok(())
    }
}

/// The folder above, in the user's spelling, and the name that this one has there.
fn parent(folder: &Path) -> Option<(PathBuf, String)> {
    if let Some(Component::Normal(_)) = folder.components().next_back() {
        return Some((folder_above(folder).to_owned(), last_part(folder)));
    }
    let absolute = paths::normalized(folder);
    absolute.parent()?;
    Some((folder.join(".."), last_part(&absolute)))
}

fn text_at(path: &Path) -> Option<String> {
    Some(files::decode(&std::fs::read(path).ok()?).into_owned())
}

/// Whether the text may have this key. To parse a long list of programs only to learn that it does
/// not would be slow.
fn has_key(text: &str, key: &str) -> bool {
    let mut uses = text
        .match_indices(key)
        .map(|(at, _)| &text[at + key.len()..]);
    uses.any(|rest| rest.trim_start_matches(['"', '\'', ' ']).starts_with(':'))
}

/// Whether the `snout.yaml` of this folder has patterns, or was meant to.
pub(super) fn has_patterns(folder: &Path) -> bool {
    let path = folder.join(FILE_NAME);
    let text = text_at(&path).filter(|text| has_key(text, "shaders"));
    text.is_some_and(|text| !matches!(Patterns::parse(&path, &text), Ok(None)))
}

fn ignores(path: &Path, text: &str) -> Result<Globs> {
    #[derive(Default, Deserialize)]
    #[serde(default, expecting = "a map with keys such as `ignore`")]
    struct File {
        ignore: Vec<String>,
    }
    let file: File = yaml::parse_config::<Option<File>>(path, text)?.unwrap_or_default();
    let globs = Globs::new(file.ignore.iter().map(String::as_str));
    globs.map_err(|(word, why)| Error::at(path, yaml::line_of(text, word), why))
}

fn listed(path: &Path) -> Result<Listed> {
    let found = Found {
        path,
        name: FILE_NAME,
        corpus: None,
    };
    let mut listed = Listed::default();
    for case in Programs.cases_given(found)? {
        let files = case.loader.shader_files().into_iter();
        listed.files.extend(files.map(paths::normalized));
        let program = case.name.split('[').next().unwrap_or_default();
        listed.names.insert(program.to_owned());
    }
    Ok(listed)
}

fn gitignore(folder: &Path) -> Option<Inherited<Globs>> {
    Globs::of_gitignore(&text_at(&folder.join(".gitignore"))?).map(Inherited::new)
}

/// Those between a folder and the root of its repository. If they ignore the folder itself, it is
/// no part of that repository.
fn gitignores_above(folder: &Path) -> Vec<Inherited<Globs>> {
    let folder = paths::normalized(folder);
    let Some(root) = folder.ancestors().find(|it| it.join(".git").exists()) else {
        return Vec::new();
    };
    let (mut scope, mut at) = (Scope::default(), root.to_owned());
    for part in folder.strip_prefix(root).into_iter().flatten() {
        scope.gitignores.extend(gitignore(&at));
        at.push(part);
        if scope.ignores(&at, true) {
            return Vec::new();
        }
        scope = scope.down(&last_part(&at));
    }
    scope.gitignores
}
