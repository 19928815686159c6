//! A file that is a shader, and the stages that it holds. No list says what they are.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use snout_compiler::{Stage, wgsl_entry_points};
use snout_spirv::Module;

use super::Program;
use super::conditionals;
use super::language::Language;
use super::naming::{AnyStage, Naming};
use super::sections::{self, has_version, without_comments};
use crate::formats::piglit::Config;
use crate::{files, paths};

/// What only one stage can say, for GLSL that nothing else gives a stage. The rest is a fragment's.
const TELLTALES: [(&str, Stage); 5] = [
    ("local_size_x", Stage::Compute),
    ("EmitVertex", Stage::Geometry),
    ("gl_TessCoord", Stage::TessEval),
    ("gl_TessLevelOuter", Stage::TessControl),
    ("gl_Position", Stage::Vertex),
];

pub(crate) struct ShaderFile {
    pub(crate) path: PathBuf,
    /// As in the names of tests.
    pub(super) file_name: String,
    pub(crate) stem: String,
    pub(crate) language: Language,
    /// At least one.
    parts: Vec<Part>,
}

/// A stage of a file, or an entry point of a module.
struct Part {
    stage: AnyStage,
    entry_point: Option<String>,
    /// Those that select it among the stages of its file. `None` unless macros do that.
    macros: Option<Vec<String>>,
}

impl Part {
    fn of(stage: AnyStage) -> Part {
        Part {
            stage,
            entry_point: None,
            macros: None,
        }
    }

    fn stage_name(&self) -> &str {
        match &self.stage {
            Ok(stage) => stage.short_name(),
            Err(lack) => lack.split('`').nth(1).unwrap_or(lack),
        }
    }
}

impl ShaderFile {
    /// The file at `path`, unless it is no shader, has no stage of its own or is a compiler test.
    ///
    /// One that cannot be read counts if its name is a shader's, so that it fails with the reason.
    pub(crate) fn read(path: &Path) -> Option<ShaderFile> {
        let file_name = paths::escaped(path.file_name()?.as_encoded_bytes());
        let naming = Naming::of(&file_name)?;
        let bytes = || files::read_start(path).unwrap_or_default();
        let mut language = Language::of(path);
        let mut parts = match language {
            Language::Wgsl => of_wgsl(&files::decode(&bytes())),
            Language::Spirv => of_spirv(&bytes()).unwrap_or_default(),
            _ if language.may_be_glsl() && (naming.is_certain || !is_binary(path)) => {
                let bytes = bytes();
                let text = files::decode(&bytes);
                language = language.of_text(&text);
                match language {
                    Language::Glsl => of_glsl(&naming, &text)?,
                    _ => vec![Part::of(naming.stage?)],
                }
            }
            Language::Glsl | Language::Other("rs") => return None,
            Language::Other(_) => vec![Part::of(naming.stage?)],
        };
        if parts.is_empty() {
            parts.push(Part::of(Err("a module with no entry point".into())));
        }
        Some(ShaderFile {
            path: path.to_owned(),
            stem: naming.stem.to_owned(),
            file_name: file_name.into_owned(),
            language,
            parts,
        })
    }

    /// Whether it could have been compiled to `module`.
    pub(crate) fn may_be_source_of(&self, module: &ShaderFile) -> bool {
        let has = |own: &Part| self.parts.iter().any(|it| it.stage == own.stage);
        // The two have other words for a stage that snout lacks.
        let lacks = |file: &ShaderFile| file.parts.iter().all(|it| it.stage.is_err());
        self.stem == module.stem && (module.parts.iter().all(has) || lacks(self) && lacks(module))
    }

    /// Whether all that it holds can be in one program that draws.
    pub(super) fn can_be_linked(&self) -> bool {
        let draws = |part: &Part| part.stage.as_ref().is_ok_and(|&it| it != Stage::Compute);
        // The stages of a program have the same macros.
        let has_macros = self.parts.iter().any(|part| part.macros.is_some());
        self.parts.iter().all(draws)
            && !has_macros
            && (self.parts.len() == 1 || self.language == Language::Glsl)
    }

    /// A program for each of its stages. The only one has the name of the file, and one of several
    /// adds its own, as in `sky.wgsl[shade]`.
    pub(super) fn programs(&self, name: &str) -> Vec<Program> {
        // SPIR-V lets stages share a name.
        let mut names: Vec<_> = self.parts.iter().map(|it| &it.entry_point).collect();
        names.sort_unstable();
        let has_namesakes = names.array_windows().any(|[a, b]| a == b);
        let program = |part: &Part| {
            let stage = part.stage.clone().unwrap_or(Stage::Compute);
            let macros = part.macros.iter().flatten();
            let program = Program {
                name: name.to_owned(),
                stages: vec![(stage, self.path.clone(), part.entry_point.clone())],
                lack: part.stage.clone().err(),
                defines: macros.map(|name| (name.clone(), "1".to_owned())).collect(),
                ..Program::default()
            };
            let label = match &part.entry_point {
                _ if self.parts.len() == 1 => return program,
                None => part.stage_name().to_owned(),
                Some(name) if has_namesakes => format!("{name}-{}", part.stage_name()),
                Some(name) => name.clone(),
            };
            program.labelled(paths::portable(&label))
        };
        self.parts.iter().map(program).collect()
    }
}

/// Whether a file starts like a model or a picture, which may be large.
fn is_binary(path: &Path) -> bool {
    let mut start = Vec::new();
    let read = File::open(path).and_then(|file| file.take(512).read_to_end(&mut start));
    read.is_err() || files::decode(&start).contains('\0')
}

/// Whether GLSL defines `main`.
pub(crate) fn has_main(text: &str) -> bool {
    text.contains("main") && mains(&without_comments(text)).next().is_some()
}

/// The offset of the name in each `void main(` of code that has no comments.
pub(super) fn mains(code: &str) -> impl Iterator<Item = usize> {
    let is_main = |&at: &usize| {
        code[..at].trim_end().ends_with("void") && code[at + 4..].trim_start().starts_with('(')
    };
    code.match_indices("main").map(|it| it.0).filter(is_main)
}

fn of_glsl(naming: &Naming<'_>, text: &str) -> Option<Vec<Part>> {
    if Config::is_meant_in(text) {
        return None;
    }
    if let named @ [_, ..] = &sections::stages(text)[..] {
        return Some(named.iter().cloned().map(Part::of).collect());
    }
    let has_version = || text.contains("version") && has_version(text);
    if !(naming.is_certain || has_main(text) || naming.stage.is_some() && has_version()) {
        return None;
    }
    Some(match &naming.stage {
        Some(stage) => vec![Part::of(stage.clone())],
        None => of_code(&without_comments(text)),
    })
}

/// The stages of GLSL that neither its name nor a pragma gives one.
fn of_code(code: &str) -> Vec<Part> {
    if let Some(stages) = conditionals::stages(code) {
        let part = |(stage, macros)| Part {
            macros: Some(macros),
            ..Part::of(stage)
        };
        return stages.into_iter().map(part).collect();
    }
    let stage = match TELLTALES.into_iter().find(|(word, _)| code.contains(word)) {
        None => Ok(Stage::Fragment),
        // The one that would be compiled may be of any stage.
        Some(_) if mains(code).count() > 1 => {
            Err("several `main` functions whose stages are not known".to_owned())
        }
        Some((_, stage)) => Ok(stage),
    };
    vec![Part::of(stage)]
}

fn of_wgsl(text: &str) -> Vec<Part> {
    let all = wgsl_entry_points(text).into_iter();
    all.map(|it| Part {
        stage: it.stage.map_err(|other| format!("the stage `{other}`")),
        entry_point: Some(it.name.to_owned()),
        macros: None,
    })
    .collect()
}

fn of_spirv(bytes: &[u8]) -> snout_spirv::Result<Vec<Part>> {
    let words = snout_spirv::words_from_bytes(bytes)?;
    let entry_points = Module::read(&words, &[])?.entry_points.into_iter();
    let part = |it: snout_spirv::EntryPoint<'_>| {
        let stage = Stage::from_execution_model(it.model);
        Part {
            stage: stage.ok_or_else(|| format!("the stage `{:?}`", it.model)),
            entry_point: Some(it.name),
            macros: None,
        }
    };
    Ok(entry_points.map(part).collect())
}
