//! The files below a folder, and which of the shaders among them are the project's own.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};

use super::cover::cover;
use super::draft::Draft;
use crate::corpus::{self, Scopes};
use crate::error::Result;
use crate::formats::program::{FILE_NAME, Language, ShaderFile, has_version};
use crate::paths::{self, folder_of};
use crate::{files, globs};

/// Words of HLSL, which some projects keep in files that are named like GLSL's.
const HLSL_WORDS: &str = "SV_ cbuffer float3 float4 register( [numthreads [shader( [[vk::";

const OTHER_SUFFIXES: [&str; 4] = ["hlsl", "slang", "fx", "metal"];

const NEEDS_COMPILER: &str = "snout reads this language only through a --compiler";

pub(super) struct Shader {
    /// Its path from the folder.
    pub(super) name: String,
    pub(super) file: ShaderFile,
    /// That of GLSL.
    pub(super) text: String,
}

impl Shader {
    pub(super) fn is_glsl(&self) -> bool {
        self.file.language == Language::Glsl
    }

    fn is_hlsl_by_another_name(&self) -> bool {
        HLSL_WORDS.split(' ').any(|word| self.text.contains(word))
            && !self.text.contains("gl_")
            && !has_version(&self.text)
    }
}

pub(super) struct Survey {
    /// Every file, by its path from the folder.
    pub(super) names: Vec<String>,
    /// Those that snout can read, in order.
    pub(super) shaders: Vec<Shader>,
    /// The folders with a shader's source, in any language.
    with_sources: FxHashSet<String>,
}

fn suffix_of(name: &str) -> &str {
    name.rsplit_once('.').map_or("", |(_, suffix)| suffix)
}

impl Survey {
    /// Looks through `root`, and has the draft ignore what is not to be tested.
    pub(super) fn of(root: &Path, draft: &mut Draft) -> Result<Survey> {
        let scopes = Scopes::supposing(root, draft.to_string());
        let foreign = RefCell::new(BTreeSet::new());
        let keeps = |path: &Path, is_folder| {
            let is_kept = scopes.keeps(path, is_folder);
            let is_foreign = is_kept && is_folder && corpus::is_foreign(path);
            if is_foreign {
                foreign.borrow_mut().insert(paths::relative(root, path));
            }
            is_kept && !is_foreign
        };
        let (mut names, mut all) = (Vec::new(), Vec::new());
        let own_patterns = Some(root.join(FILE_NAME));
        files::walk_where(root, keeps, |path, name| {
            names.push(name.to_owned());
            let is_ours = scopes.patterns_file(path) == own_patterns;
            let file = is_ours.then(|| ShaderFile::read(path)).flatten();
            all.extend(file.map(|file| Shader {
                name: name.to_owned(),
                text: match file.language {
                    Language::Glsl => files::read_limited_text(path).unwrap_or_default(),
                    _ => String::new(),
                },
                file,
            }));
        })?;
        names.sort_unstable();
        all.sort_unstable_by(|a, b| a.name.cmp(&b.name));
        for folder in foreign.into_inner() {
            let why = "other people's code, or what a build makes";
            draft.ignore(&format!("/{folder}/"), why);
        }

        let sources = all.iter().filter(|it| it.file.language != Language::Spirv);
        let others = names
            .iter()
            .filter(|it| OTHER_SUFFIXES.contains(&suffix_of(it)));
        let with_sources = sources.map(|it| &it.name).chain(others);
        let mut survey = Survey {
            with_sources: with_sources.map(|it| folder_of(it).to_owned()).collect(),
            names,
            shaders: all,
        };
        survey.ignore_other_languages(draft);
        Ok(survey)
    }

    fn ignore_other_languages(&mut self, draft: &mut Draft) {
        let is_other = |it: &Shader| matches!(it.file.language, Language::Other(_));
        let (others, known): (Vec<_>, _) = self.shaders.drain(..).partition(is_other);
        self.shaders = known;
        // These would be tests that fail, or be named in a note of every run.
        let tests: FxHashSet<&str> = self.shaders.iter().map(|it| &*it.name).collect();
        let noted = self.names.iter().filter(|name| {
            OTHER_SUFFIXES[..2].contains(&suffix_of(name)) && !tests.contains(name.as_str())
        });
        let unwanted: BTreeSet<&String> = others.iter().map(|it| &it.name).chain(noted).collect();
        for suffix in BTreeSet::from_iter(unwanted.iter().map(|it| suffix_of(it))) {
            let wanted = tests.iter().map(|&it| (it, false));
            let all = unwanted.iter().map(|it| (it.as_str(), true)).chain(wanted);
            let own = all.filter(|it| suffix_of(it.0) == suffix).collect();
            ignore_where(draft, own, &format!("*.{suffix}"), NEEDS_COMPILER);
        }

        let glsl = self.shaders.iter().filter(|it| it.is_glsl());
        let all: Vec<_> = glsl
            .map(|it| (&*it.name, it.is_hlsl_by_another_name()))
            .collect();
        let suffixes = BTreeSet::from_iter(all.iter().filter(|it| it.1).map(|it| suffix_of(it.0)));
        let own = all
            .into_iter()
            .filter(|it| suffixes.contains(suffix_of(it.0)));
        let own = own.collect();
        let pattern = format!("*.{{{}}}", Vec::from_iter(suffixes).join(","));
        ignore_where(draft, own, &pattern, &format!("HLSL: {NEEDS_COMPILER}"));
        self.shaders.retain(|it| !it.is_hlsl_by_another_name());
    }

    /// Leaves out the SPIR-V that is made of one of these sources, which are tested in its place.
    pub(super) fn ignore_products(&mut self, draft: &mut Draft, is_tested: impl Fn(&str) -> bool) {
        let is_module = |it: &Shader| it.file.language == Language::Spirv;
        let mut by_stem: FxHashMap<&str, Vec<&Shader>> = FxHashMap::default();
        for source in self.shaders.iter().filter(|it| !is_module(it)) {
            by_stem.entry(&source.file.stem).or_default().push(source);
        }
        let is_product = |module: &Shader| {
            // A folder with no sources is one that a build writes to.
            let folder = folder_of(&module.name);
            let is_near =
                |it: &Shader| folder_of(&it.name) == folder || !self.with_sources.contains(folder);
            let mut sources = by_stem.get(&*module.file.stem).into_iter().flatten();
            sources.any(|it| {
                is_near(it) && it.file.may_be_source_of(&module.file) && is_tested(&it.name)
            })
        };
        let modules = self.shaders.iter().filter(|it| is_module(it));
        let all: Vec<_> = modules.map(|it| (&*it.name, is_product(it))).collect();
        let products = all.iter().filter(|it| it.1).map(|it| it.0.to_owned());
        let products: FxHashSet<String> = products.collect();
        ignore_where(draft, all, "*.spv", "compiled from a shader that is a test");
        self.shaders.retain(|it| !products.contains(&it.name));
    }
}

/// Ignores the files that say so, which `pattern` matches, with as few lines as will do.
fn ignore_where(draft: &mut Draft, files: Vec<(&str, bool)>, pattern: &str, why: &str) {
    let wishes = files.into_iter().map(|(name, it)| (name, vec![!it, it]));
    let (all, exceptions) = cover(wishes.collect());
    let everywhere = (all == 1).then(|| (pattern.to_owned(), why.to_owned()));
    draft.ignored.extend(everywhere);
    for (path, is_ignored) in exceptions {
        let mut own = globs::literal(path);
        if path.ends_with('/') {
            own += &format!("**/{pattern}");
        }
        draft.ignored.push(match is_ignored {
            1 => (own, why.to_owned()),
            _ => (format!("!{own}"), "an exception to that".to_owned()),
        });
    }
}
