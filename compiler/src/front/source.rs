//! What the compiler is given: the shaders of one program, and the API that they are for.

use crate::error::Unsupported;
use crate::{CompileError, Stage};

/// The API or kind of GL context, which decides the versions, extensions and built-ins on offer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Api {
    /// Desktop GL with the fixed-function state and its built-in variables.
    #[default]
    Compatibility,
    /// Desktop GL without them.
    Core,
    /// OpenGL ES.
    Es,
    /// Vulkan, whose GLSL is that of `GL_KHR_vulkan_glsl`.
    Vulkan,
}

/// What a unit is written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Language<'a> {
    /// GLSL as its specifications have it.
    Glsl,
    /// GLSL with what drivers tolerate in shipped applications: `#extension` after code,
    /// redeclared built-ins, some GLSL 1.20 in 1.10, and compatibility shaders in core.
    LenientGlsl,
    /// An ARB vertex or fragment program.
    Arb,
    /// WGSL, in a program for Vulkan.
    Wgsl {
        /// The name of the entry point, which is needed if the stage has several.
        entry_point: Option<&'a str>,
    },
    /// SPIR-V assembly for GL, with the entry point `main`.
    SpirvAssembly,
    /// SPIR-V for Vulkan, which has no text.
    Spirv {
        /// The module.
        binary: &'a [u8],
        /// The name of the entry point.
        entry_point: &'a str,
    },
}

impl Language<'_> {
    pub(crate) fn is_glsl(self) -> bool {
        matches!(self, Language::Glsl | Language::LenientGlsl)
    }

    fn name(self) -> &'static str {
        match self {
            Language::Glsl | Language::LenientGlsl => "GLSL",
            Language::Arb => "ARB assembly",
            Language::Wgsl { .. } => "WGSL",
            Language::SpirvAssembly => "SPIR-V assembly",
            Language::Spirv { .. } => "SPIR-V",
        }
    }
}

/// One compilation unit. A stage may have several, which are linked together.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct UnitSource<'a> {
    /// The stage that the unit belongs to.
    pub stage: Stage,
    /// Its language. The stages of a program for Vulkan may differ in it.
    pub language: Language<'a>,
    /// The source text.
    pub text: &'a str,
    /// The line of the enclosing file on which `text` starts, counted from 1.
    pub first_line: u32,
    /// A version such as 130 or 300, and whether it is an ES one, that acts as a `#version`
    /// line before `text`.
    pub supplied_version: Option<(u16, bool)>,
    /// The path of the file that `text` fills, with `/` between its parts. See [`Self::in_file`].
    pub path: Option<&'a str>,
    /// Whether the caller wrote it, so that its instructions are at no line of any file.
    pub is_generated: bool,
}

impl<'a> UnitSource<'a> {
    /// A unit of GLSL that fills a file of its own.
    pub fn new(stage: Stage, text: &'a str) -> Self {
        UnitSource {
            stage,
            language: Language::Glsl,
            text,
            first_line: 1,
            supplied_version: None,
            path: None,
            is_generated: false,
        }
    }

    /// A unit that is an entry point of a SPIR-V binary for Vulkan.
    pub fn binary(stage: Stage, binary: &'a [u8], entry_point: &'a str) -> Self {
        UnitSource::new(stage, "").language(Language::Spirv {
            binary,
            entry_point,
        })
    }

    /// Says that the text is the file at `path`. It can then `#include` other files, which
    /// diagnostics and loops name. [`include_candidates`](crate::include_candidates) says which
    /// to supply.
    #[must_use]
    pub fn in_file(mut self, path: &'a str) -> Self {
        self.path = Some(path);
        self
    }

    /// Sets [`language`](Self#structfield.language).
    #[must_use]
    pub fn language(mut self, language: Language<'a>) -> Self {
        self.language = language;
        self
    }

    /// Says on which line of the enclosing file the text starts. Diagnostics and loops report
    /// lines of that file; `__LINE__` does not.
    #[must_use]
    pub fn first_line(mut self, line: u32) -> Self {
        self.first_line = line;
        self
    }

    /// Compiles the text as if a `#version` line came before it, which adds one to `__LINE__`.
    #[must_use]
    pub fn supplied_version(mut self, number: u16, es: bool) -> Self {
        self.supplied_version = Some((number, es));
        self
    }
}

/// A named string or a file that `#include` can refer to.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Include<'a> {
    /// A named string's absolute path, such as `/lib/noise.glsl`, or a file's path.
    pub path: &'a str,
    /// The GLSL text.
    pub text: &'a str,
}

/// Everything that is compiled and linked into one program.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ProgramSource<'a> {
    /// The API that it is for.
    pub api: Api,
    /// The compilation units. A diagnostic refers to one by its index here.
    pub units: Vec<UnitSource<'a>>,
    /// Whether the program may be combined with others, so that its outer interfaces stay whole.
    pub separable: bool,
    /// Whether each stage is a separable program of its own, and the whole is GL's pipeline of them.
    /// A link error is then about one stage, and nothing is optimised across stages.
    pub separate_stages: bool,
    /// The extensions whose absence is being tested, which are then not offered. A unit that fails
    /// after it has enabled any other that the compiler lacks is
    /// [unsupported](crate::CompileError::Unsupported).
    pub absent_extensions: Vec<&'a str>,
    /// Locations for vertex inputs by name, as `glBindAttribLocation` gives them.
    pub attribute_bindings: Vec<(&'a str, u32)>,
    /// The named strings for `#include`.
    pub includes: Vec<Include<'a>>,
    /// The folders in which `#include` looks for a relative path.
    pub include_paths: Vec<&'a str>,
    /// The name and the replacement of each macro that every unit starts with.
    pub defines: Vec<(&'a str, &'a str)>,
    /// Values for specialisation constants, by id. A `bool` takes 0 or 1.
    pub constants: Vec<(u32, f64)>,
    /// Values for WGSL's overrides, by name. One that has an `@id` can be in `constants` instead.
    pub named_constants: Vec<(&'a str, f64)>,
    /// For SPIR-V assembly: the stage, `SpecId` and bits of each constant that is specialised.
    pub specializations: Vec<(Stage, u32, u32)>,
}

impl<'a> ProgramSource<'a> {
    /// A program with no units yet.
    pub fn new(api: Api) -> Self {
        ProgramSource {
            api,
            ..ProgramSource::default()
        }
    }

    /// The language of the first unit.
    pub fn language(&self) -> Language<'a> {
        self.units
            .first()
            .map_or(Language::Glsl, |unit| unit.language)
    }

    /// Whether the units need different front ends.
    pub(crate) fn is_mixed(&self) -> bool {
        self.other_language().is_some()
    }

    fn other_language(&self) -> Option<&'static str> {
        let mut names = self.units.iter().map(|unit| unit.language.name());
        names.find(|&name| name != self.language().name())
    }

    /// Fails if the units are in languages that cannot make one program.
    pub(crate) fn check_languages(&self) -> Result<(), CompileError> {
        let is_for_gl =
            |it: &UnitSource<'_>| matches!(it.language, Language::Arb | Language::SpirvAssembly);
        let can_mix = self.api == Api::Vulkan && !self.units.iter().any(is_for_gl);
        match self.other_language().filter(|_| !can_mix) {
            Some(other) => {
                // The order of the units does not change the reason, which expectations store.
                let first = self.language().name();
                let mixed = Unsupported::MixedLanguages(first.max(other), first.min(other));
                Err(mixed.into())
            }
            None => Ok(()),
        }
    }

    /// Adds a compilation unit.
    #[must_use]
    pub fn unit(mut self, unit: UnitSource<'a>) -> Self {
        self.units.push(unit);
        self
    }

    /// Sets [`separable`](Self#structfield.separable).
    #[must_use]
    pub fn separable(mut self, separable: bool) -> Self {
        self.separable = separable;
        self
    }

    /// Sets [`separate_stages`](Self#structfield.separate_stages).
    #[must_use]
    pub fn separate_stages(mut self, separate: bool) -> Self {
        self.separate_stages = separate;
        self
    }

    /// Vulkan has no programs to be separate.
    pub(crate) fn has_separate_stages(&self) -> bool {
        self.separate_stages && self.api != Api::Vulkan
    }

    /// Adds a named string for `#include`.
    #[must_use]
    pub fn include(mut self, path: &'a str, text: &'a str) -> Self {
        self.includes.push(Include { path, text });
        self
    }
}
