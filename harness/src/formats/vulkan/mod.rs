//! Scripts for Vulkan, whatever their dialect.
//!
//! [`amber`](super::amber) and [`vkscript`](super::vkscript) each read a text into one model, the
//! [`script::Script`]. [`shaders`] compiles its pipelines, and [`execute`] makes its commands into
//! calls of the session.

mod bind;
mod check;
pub(super) mod element;
mod execute;
pub(super) mod features;
pub(super) mod inputs;
mod memory;
mod outside;
mod run;
pub(super) mod script;
mod shaders;
#[cfg(test)]
pub(super) mod tests;
pub(super) mod words;

use std::path::{Path, PathBuf};

use snout_compiler::ProgramSource;
use snout_device::Device;

use super::program::Sources;
use super::{
    Attempt, Case, Contents, Fence, Format, Found, Judged, Loader, Runnable, ScriptError, Stop,
    amber, vkscript,
};
use crate::error::Result;
use crate::files;
use crate::record::Status;
use crate::session::tools::compiler::Compiler;
use inputs::{FileKind, Files, Piece};
use script::{Language, Script};
use words::{Flaw, Parsed};

const SUFFIXES: [(&str, Dialect); 3] = [
    (".amber", Dialect::NotAmberScript),
    (".vkscript", Dialect::VkScript),
    (".vk_shader_test", Dialect::VkRunner),
];

/// The format. Each file is one case, whose name keeps the suffix.
pub(crate) struct Scripts;

impl Format for Scripts {
    fn claims(&self, path: &Path) -> bool {
        Dialect::by_name(path).is_some()
    }

    fn file_of(&self, place: &Path) -> PathBuf {
        place.to_owned()
    }

    fn cases(&self, found: Found<'_>, wanted: &dyn Fn(&str) -> bool) -> Result<Vec<Case>> {
        let case = || Case::new(found.name, found.path, ScriptFile(found.fence()));
        Ok(Vec::from_iter(wanted(found.name).then(case)))
    }
}

struct ScriptFile(Fence);

impl ScriptFile {
    fn pieces(path: &Path, visit: &mut dyn FnMut(Piece<'_>)) {
        if let Ok(text) = files::read_limited_text(path) {
            Dialect::of(path, &text).pieces(&text, visit);
        }
    }
}

impl Loader for ScriptFile {
    fn load(&self, path: &Path) -> Result<Contents> {
        let text = files::read_limited_text(path)?;
        Ok(Contents {
            path: path.to_owned(),
            runnable: Box::new(Scripted::load(path, &text, &self.0)),
            text,
            listed: Default::default(),
        })
    }

    fn files_named(&self, path: &Path) -> Vec<PathBuf> {
        let mut named = Vec::new();
        Self::pieces(path, &mut |piece| {
            if let Piece::File(_, name) = piece {
                named.push(path.with_file_name(name));
            }
        });
        named
    }

    fn uses(&self, path: &Path, compiler: &Compiler) -> bool {
        let mut uses = false;
        Self::pieces(path, &mut |piece| {
            if let Piece::Shader(language, _) | Piece::File(FileKind::Shader(language), _) = piece {
                uses |= language.suffix() == Some(&compiler.suffix);
            }
        });
        uses
    }
}

/// How a script is read, and why.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Dialect {
    AmberScript,
    /// Amber's VkScript.
    VkScript,
    /// The same, in an `.amber` file that does not start with `#!amber`.
    NotAmberScript,
    VkRunner,
    /// The same, in a `.shader_test` file that asks nothing of GL.
    NotPiglit,
}

impl Dialect {
    fn by_name(path: &Path) -> Option<Dialect> {
        let name = path.as_os_str().as_encoded_bytes();
        let found = SUFFIXES.iter().find(|it| name.ends_with(it.0.as_bytes()));
        found.map(|it| it.1)
    }

    fn of(path: &Path, text: &str) -> Dialect {
        match Dialect::by_name(path) {
            Some(Dialect::VkRunner) | None => Dialect::VkRunner,
            _ if text.trim_start().starts_with(amber::HEADER) => Dialect::AmberScript,
            Some(dialect) => dialect,
        }
    }

    fn pieces<'a>(self, text: &'a str, visit: &mut dyn FnMut(Piece<'a>)) {
        match self {
            Dialect::AmberScript => amber::pieces(text, visit),
            _ => vkscript::pieces(text, visit),
        }
    }
}

/// A script with the files that it reads.
pub(crate) struct Scripted {
    dialect: Dialect,
    files: Files,
    /// The program of a `snout.yaml` whose script it is.
    program: Option<Sources>,
}

impl Scripted {
    /// One that reads no file.
    pub(crate) fn new(dialect: Dialect) -> Scripted {
        Scripted {
            dialect,
            files: Files::default(),
            program: None,
        }
    }

    pub(super) fn load(path: &Path, text: &str, fence: &Fence) -> Scripted {
        let mut scripted = Scripted::new(Dialect::of(path, text));
        scripted.dialect.pieces(text, &mut |piece| {
            if let Piece::File(kind, name) = piece {
                scripted.files.read(kind, name, fence);
            }
        });
        scripted
    }

    pub(super) fn of_program(self, program: Sources) -> Scripted {
        Scripted {
            program: Some(program),
            ..self
        }
    }

    fn parse<'a>(&'a self, text: &'a str) -> Parsed<Script<'a>> {
        let program = self.program.as_ref();
        if text.contains('\0') {
            return Err(Flaw::Malformed(ScriptError::binary()));
        }
        let script = match self.dialect {
            Dialect::AmberScript => amber::parse(text, &self.files, program),
            Dialect::VkScript | Dialect::NotAmberScript => {
                vkscript::parse(text, &vkscript::AMBER, program)
            }
            Dialect::VkRunner | Dialect::NotPiglit => {
                vkscript::parse(text, &vkscript::VKRUNNER, program)
            }
        }?;
        script.check_coverage(program)?;
        Ok(script)
    }

    fn judge<'a>(&'a self, attempt: &mut Attempt<'a>, device: Option<&mut dyn Device>) -> Judged {
        let text = attempt.source.text;
        inputs::record(attempt, self.dialect, &self.files, self.program.as_ref());
        let script = self.parse(text).map_err(|flaw| match flaw {
            Flaw::Malformed(error) => attempt.source.malformed(error),
            Flaw::Lacks(feature) => Stop::unsupported(&feature),
        });
        let judged = match script {
            Ok(script) => run::run(attempt, &script, device),
            Err(stop) if self.dialect == Dialect::NotAmberScript && stop.status == Status::Fail => {
                Err(stop.with_advice("read as VkScript, since it does not start with `#!amber`"))
            }
            Err(stop) => Err(stop),
        };
        judged.map_err(|stop| match self.dialect {
            Dialect::NotPiglit
                if stop.status != Status::Skip || attempt.outcome.record.shaders.is_empty() =>
            {
                stop.with_advice("read as VkRunner's, since it requires no version of GL or GLSL")
            }
            _ => stop,
        })
    }
}

impl Runnable for Scripted {
    fn run<'a>(
        &'a self,
        attempt: &mut Attempt<'a>,
        device: Option<&mut dyn Device>,
    ) -> Judged<Option<ProgramSource<'a>>> {
        self.judge(attempt, device).map(|()| None)
    }

    fn sources(&self) -> Option<&Sources> {
        self.program.as_ref()
    }
}

impl Language {
    /// That of the `--compiler` which takes it.
    fn suffix(self) -> Option<&'static str> {
        match self {
            Language::Glsl => Some("glsl"),
            Language::Hlsl => Some("hlsl"),
            Language::Assembly | Language::Hex => None,
        }
    }
}
