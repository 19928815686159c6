//! The `programs` of a `snout.yaml`: tests that are made of loose files.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use snout_compiler::Stage;

use super::checked_tolerance;
use super::language::Language;
use crate::error::{Error, Result};
use crate::formats::Format;
use crate::formats::vulkan::Scripts;
use crate::limits::CONFIG_BYTES;
use crate::record::OrderedMap;
use crate::{formats, yaml};

/// One entry of `programs`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a map with `api` and `stages`")]
pub(super) struct Entry {
    api: Api,
    stages: OrderedMap<String>,
    #[serde(default)]
    entry_points: OrderedMap<String>,
    #[serde(default)]
    include: Vec<String>,
    #[serde(default)]
    defines: OrderedMap<Option<String>>,
    #[serde(default)]
    constants: OrderedMap<String>,
    #[serde(default, deserialize_with = "yaml::present")]
    script: Option<String>,
    #[serde(default, deserialize_with = "yaml::present")]
    variants: Option<OrderedMap<Variant>>,
    #[serde(default, deserialize_with = "yaml::present")]
    tolerance: Option<f64>,
}

/// Whose rules a program follows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Api {
    #[default]
    Gl,
    Vulkan,
}

/// What one test adds to its program, or replaces.
#[derive(Default, Deserialize)]
#[serde(
    default,
    deny_unknown_fields,
    expecting = "a map with keys such as `defines`"
)]
struct Variant {
    defines: OrderedMap<Option<String>>,
    constants: OrderedMap<String>,
    #[serde(deserialize_with = "yaml::present")]
    script: Option<String>,
}

/// One test: a program, or a variant of one. Its paths start where that of its `snout.yaml` does.
#[derive(Clone, Default)]
pub(super) struct Program {
    /// Its name within its folder, such as `water[SHADOWS]`.
    pub(super) name: String,
    pub(super) api: Api,
    /// Whether the user named its one file, which no `snout.yaml` lists.
    pub(super) is_loose: bool,
    /// Each with its entry point, if one is named.
    pub(super) stages: Vec<(Stage, PathBuf, Option<String>)>,
    pub(super) include: Vec<PathBuf>,
    pub(super) defines: OrderedMap<String>,
    pub(super) constants: Vec<(u32, f64)>,
    pub(super) named_constants: OrderedMap<f64>,
    pub(super) script: Option<PathBuf>,
    /// The folder in which it was found, and outside which its script can read nothing.
    pub(super) corpus: Option<PathBuf>,
    pub(super) tolerance: Option<f64>,
}

/// The word of the file that is wrong, and why.
type Mistake<'a> = (&'a str, String);

/// The tests that the `programs` of the file at `path` stand for.
pub(super) fn list(path: &Path, text: &str, entries: &OrderedMap<Entry>) -> Result<Vec<Program>> {
    let folder = path.parent().unwrap_or(Path::new(""));
    let bytes: u64 = entries
        .iter()
        .map(|(_, entry)| entry.inherited_bytes())
        .sum();
    (CONFIG_BYTES.check(bytes)).map_err(|error| Error::in_file(path, error))?;
    let mut all = Vec::new();
    for (name, entry) in entries.iter() {
        let tests = entry.tests(name, folder);
        all.extend(tests.map_err(|(word, why)| Error::at(path, yaml::line_of(text, word), why))?);
    }
    Ok(all)
}

impl Entry {
    /// What all its variants together get a copy of.
    fn inherited_bytes(&self) -> u64 {
        let defines = (self.defines.iter())
            .map(|(name, value)| name.len() + value.as_ref().map_or(0, String::len));
        let each: usize = defines.chain(self.include.iter().map(String::len)).sum();
        (each * self.variants.as_ref().map_or(1, OrderedMap::len)) as u64
    }

    fn check_languages<'a>(&'a self, name: &'a str) -> Result<(), Mistake<'a>> {
        for (key, _) in self.entry_points.iter() {
            if self.stages.get(key).is_none() {
                let message = format!("`{name}` has no file for `{key}`");
                return Err(("entry_points", message));
            }
        }
        let languages = || self.stages.iter().map(|(_, file)| Language::of(file));
        let Some(language) = languages().find(|&it| it != Language::Glsl) else {
            return Ok(());
        };
        let is_all_binary = languages().all(|it| it == Language::Spirv);
        let mut variants = self.variants.iter().flat_map(OrderedMap::iter);
        let has_defines = !self.defines.is_empty() || variants.any(|it| !it.1.defines.is_empty());
        let problem = if self.api != Api::Vulkan {
            format!("{} needs `api: vulkan`", language.name())
        } else if is_all_binary && (has_defines || !self.include.is_empty()) {
            "SPIR-V takes no `defines` or `include`".to_owned()
        } else {
            return Ok(());
        };
        Err((name, format!("`{name}`: {problem}")))
    }

    fn tests<'a>(&'a self, name: &'a str, folder: &Path) -> Result<Vec<Program>, Mistake<'a>> {
        if self.stages.is_empty() {
            return Err((name, format!("`{name}` needs at least one stage")));
        }
        self.check_languages(name)?;
        let stages = self.stages.iter().map(|(key, file)| {
            let stage = Stage::from_short_name(key).ok_or_else(|| {
                let known = "the stages are vs, tcs, tes, gs, fs and cs";
                (key, format!("unknown stage `{key}`: {known}"))
            })?;
            let entry_point = self.entry_points.get(key).cloned();
            Ok((stage, folder.join(file), entry_point))
        });
        let tolerance = self.tolerance.map(checked_tolerance).transpose();
        let mut program = Program {
            tolerance: tolerance.map_err(|why| ("tolerance", why.to_owned()))?,
            name: checked_name(name)?.to_owned(),
            api: self.api,
            stages: stages.collect::<Result<_, Mistake>>()?,
            include: self.include.iter().map(|it| folder.join(it)).collect(),
            ..Program::default()
        };
        program.stages.sort();
        program.add(&self.defines, &self.constants, &self.script, folder)?;
        match &self.variants {
            None => Ok(vec![program]),
            Some(variants) if variants.is_empty() => {
                Err((name, format!("the `variants` of `{name}` are empty")))
            }
            Some(variants) => (variants.iter())
                .map(|(label, own)| {
                    let mut program = program.clone();
                    program.name = format!("{name}[{}]", checked_name(label)?);
                    program.add(&own.defines, &own.constants, &own.script, folder)?;
                    Ok(program)
                })
                .collect(),
        }
    }
}

/// A name becomes part of a file's name.
fn checked_name(name: &str) -> Result<&str, Mistake<'_>> {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "-_+".contains(c);
    match !name.is_empty() && name.chars().all(is_plain) {
        true => Ok(name),
        false => Err((
            name,
            format!("`{name}` is not a name: one has letters, digits, `-`, `_` and `+`"),
        )),
    }
}

fn is_identifier(name: &str) -> bool {
    name.starts_with(|c: char| !c.is_ascii_digit())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

fn constant_value(text: &str) -> Option<f64> {
    match text {
        "true" => Some(1.0),
        "false" => Some(0.0),
        _ => text.parse().ok().filter(|value: &f64| value.is_finite()),
    }
}

impl Program {
    /// Applies the keys that a program and its variants both have.
    fn add<'a>(
        &mut self,
        defines: &'a OrderedMap<Option<String>>,
        constants: &'a OrderedMap<String>,
        script: &'a Option<String>,
        folder: &Path,
    ) -> Result<(), Mistake<'a>> {
        for (name, replacement) in defines.iter() {
            let replacement = replacement.as_deref().unwrap_or("1").trim();
            if !is_identifier(name) {
                return Err((name, format!("`{name}` is not a macro's name")));
            }
            if replacement.contains('\n') {
                return Err((name, format!("the value of `{name}` must be one line")));
            }
            self.defines.insert(name.to_owned(), replacement.to_owned());
        }
        for (key, value) in constants.iter() {
            if self.api != Api::Vulkan {
                return Err(("constants", "`constants` needs `api: vulkan`".to_owned()));
            }
            let value = constant_value(value).ok_or_else(|| {
                (
                    &**value,
                    format!("`{value}` is no number, `true` or `false`"),
                )
            })?;
            let mut files = self.stages.iter().map(|(_, file, _)| file);
            if let Ok(id) = key.parse() {
                self.constants.retain(|earlier| earlier.0 != id);
                self.constants.push((id, value));
            } else if files.any(|file| Language::of(file) == Language::Wgsl) {
                self.named_constants.insert(key.to_owned(), value);
            } else {
                return Err((key, format!("`{key}` is not a constant's id")));
            }
        }
        if let Some(script) = script {
            if Scripts.claims(Path::new(script)) {
                if self.api != Api::Vulkan {
                    return Err((script, "such a script needs `api: vulkan`".to_owned()));
                }
            } else if script.is_empty() || formats::is_name_of_test(Path::new(script)) {
                let advice = "a script needs a name that no test has, such as `water.script`";
                let word = if script.is_empty() { "script" } else { script };
                return Err((word, advice.to_owned()));
            }
            self.script = Some(folder.join(script));
        }
        Ok(())
    }
}
