//! The folders in which the shaders' `#include`s are to be found.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};
use snout_compiler::include_candidates;

use super::draft::{Draft, scalar};
use super::survey::Survey;
use crate::files;
use crate::paths::{self, folder_of};

/// Stands for an include folder, so that the compiler tells what it would look for below one.
const ANY_FOLDER: &str = "\0";

/// Gives the draft the folders, and returns the files that some shader includes.
pub(super) fn find(root: &Path, survey: &Survey, draft: &mut Draft) -> FxHashSet<String> {
    let mut search = Search::new(root, survey);
    for shader in survey.shaders.iter().filter(|it| it.is_glsl()) {
        search.follow(&shader.name);
    }
    for (scope, folders) in search.folders {
        let folders: Vec<String> = folders.iter().map(|it| scalar(it)).collect();
        draft.set(&scope, "include", format!("[{}]", folders.join(", ")));
    }
    search.included
}

/// All paths are from the root.
struct Search<'a> {
    root: &'a Path,
    by_file_name: FxHashMap<&'a str, Vec<&'a str>>,
    /// The ways up from the root that stay in its project.
    ways_up: Vec<String>,
    /// The include folders for the shaders below each folder.
    folders: BTreeMap<String, BTreeSet<String>>,
    included: FxHashSet<String>,
    /// What each file that was read includes: the path beside it, if that counts, and as written.
    read: FxHashMap<String, Vec<(Option<String>, String)>>,
}

impl<'a> Search<'a> {
    fn new(root: &'a Path, survey: &'a Survey) -> Search<'a> {
        let mut by_file_name: FxHashMap<&str, Vec<&str>> = FxHashMap::default();
        for name in &survey.names {
            let file_name = &name[folder_of(name).len()..];
            by_file_name.entry(file_name).or_default().push(name);
        }
        let [absolute, here] = [root, Path::new(".")].map(paths::normalized);
        let is_top = |folder: &Path| folder == here || folder.join(".git").exists();
        let levels = absolute.ancestors().position(is_top).unwrap_or(0);
        Search {
            root,
            by_file_name,
            ways_up: (1..=levels).map(|it| "../".repeat(it)).collect(),
            folders: BTreeMap::new(),
            included: FxHashSet::default(),
            read: FxHashMap::default(),
        }
    }

    fn follow(&mut self, shader: &str) {
        let (mut pending, mut seen) = (vec![shader.to_owned()], FxHashSet::default());
        while let Some(file) = pending.pop() {
            for (beside, written) in self.directives(&file) {
                let beside = beside.filter(|it| self.path(it).is_file());
                if let Some(found) = beside.or_else(|| self.place(shader, &written))
                    && seen.insert(found.clone())
                {
                    pending.push(found);
                }
            }
        }
        self.included.extend(seen);
    }

    fn path(&self, name: &str) -> PathBuf {
        self.root.join(name)
    }

    fn directives(&mut self, file: &str) -> Vec<(Option<String>, String)> {
        let path = self.path(file);
        let read = || {
            let text = files::read_limited_text(&path).unwrap_or_default();
            let all = include_candidates(file, &text, &[ANY_FOLDER]).into_iter();
            let both = |mut tried: Vec<String>| {
                let last = tried.pop()?;
                let written = last.strip_prefix(ANY_FOLDER).map(|it| &it[1..]);
                let beside = tried.pop().filter(|it| !it.starts_with('/'));
                Some((beside, written.unwrap_or_default().to_owned()))
            };
            all.filter_map(both).collect()
        };
        self.read
            .entry(file.to_owned())
            .or_insert_with(read)
            .clone()
    }

    /// Finds the file that a shader means, and notes its folder.
    fn place(&mut self, shader: &str, written: &str) -> Option<String> {
        let namesakes = self.by_file_name.get(&written[folder_of(written).len()..]);
        let folders = namesakes.into_iter().flatten();
        let folders = folders.filter_map(|name| name.strip_suffix(written));
        let mut folders: Vec<&str> = folders.filter(|it| *it == folder_of(it)).collect();
        if folders.is_empty() {
            let mut ways = self.ways_up.iter().map(String::as_str);
            folders.extend(ways.find(|way| self.path(way).join(written).is_file()));
        }
        let nearness = |it: &&str| (shared_folder(shader, it).len(), usize::MAX - it.len());
        let folder = folders.iter().copied().max_by_key(nearness)?;
        // Where two projects each have their `common.glsl`, neither's folder is for all.
        let scope = match folders.len() {
            1 => "",
            _ => shared_folder(shader, folder),
        };
        let listed = if folder.is_empty() { "./" } else { folder };
        let found = format!("{folder}{written}");
        let own = self.folders.entry(scope.to_owned()).or_default();
        own.insert(listed.to_owned());
        Some(found)
    }
}

/// The deepest folder above `file` that `folder` is in.
fn shared_folder<'a>(file: &'a str, folder: &str) -> &'a str {
    let ends = file.rmatch_indices('/').map(|(slash, _)| &file[..=slash]);
    ends.into_iter()
        .find(|it| folder.starts_with(it))
        .unwrap_or("")
}
