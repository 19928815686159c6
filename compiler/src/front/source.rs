//! What the compiler is given: the GLSL text of one program, and the GL context it is for.

use crate::Stage;

/// The kind of GL context, which decides the versions, extensions and built-ins on offer.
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
}

/// One compilation unit. A stage may have several, which are linked together.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct UnitSource<'a> {
    /// The stage that the unit belongs to.
    pub stage: Stage,
    /// The GLSL text.
    pub text: &'a str,
    /// The line of the enclosing file on which `text` starts, counted from 1.
    pub first_line: u32,
    /// A version such as 130 or 300, and whether it is an ES one, that acts as a `#version`
    /// line before `text`.
    pub supplied_version: Option<(u16, bool)>,
    /// Whether `text` is an ARB vertex or fragment program, and not GLSL.
    pub is_assembly: bool,
    /// The path of the file that `text` fills, with `/` between its parts. See [`Self::in_file`].
    pub path: Option<&'a str>,
    /// In place of `text`, SPIR-V for Vulkan and the name of its entry point.
    pub binary: Option<(&'a [u8], &'a str)>,
}

impl<'a> UnitSource<'a> {
    /// A unit that fills a file of its own.
    pub fn new(stage: Stage, text: &'a str) -> Self {
        UnitSource {
            stage,
            text,
            first_line: 1,
            supplied_version: None,
            is_assembly: false,
            path: None,
            binary: None,
        }
    }

    /// A unit that is an entry point of a SPIR-V binary for Vulkan. It is linked only with others
    /// of its kind, and is not optimised.
    pub fn binary(stage: Stage, bytes: &'a [u8], entry_point: &'a str) -> Self {
        UnitSource {
            binary: Some((bytes, entry_point)),
            ..UnitSource::new(stage, "")
        }
    }

    /// Says that the text is the file at `path`. It can then `#include` other files, which
    /// diagnostics and loops name. [`include_candidates`](crate::include_candidates) says which
    /// to supply.
    #[must_use]
    pub fn in_file(mut self, path: &'a str) -> Self {
        self.path = Some(path);
        self
    }

    /// Says that the text is an ARB vertex or fragment program.
    #[must_use]
    pub fn assembly(mut self) -> Self {
        self.is_assembly = true;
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
    /// The kind of context.
    pub api: Api,
    /// The compilation units. A diagnostic refers to one by its index here.
    pub units: Vec<UnitSource<'a>>,
    /// Whether the program may be combined with others, so that its outer interfaces stay whole.
    pub separable: bool,
    /// Whether to tolerate what drivers tolerate in shipped applications: `#extension` after
    /// code, redeclared built-ins, some GLSL 1.20 in 1.10, and compatibility shaders in core.
    pub lenient: bool,
    /// The extensions whose absence is being tested. A unit that fails after it has enabled any
    /// other that the compiler lacks is [unsupported](crate::CompileError::Unsupported).
    pub absent_extensions: Vec<&'a str>,
    /// Locations for vertex inputs by name, as `glBindAttribLocation` gives them.
    pub attribute_bindings: Vec<(&'a str, u32)>,
    /// The named strings for `#include`.
    pub includes: Vec<Include<'a>>,
    /// The folders in which `#include` looks for a relative path.
    pub include_paths: Vec<&'a str>,
    /// Whether the units are in the GLSL of `GL_KHR_vulkan_glsl`, which goes with [`Api::Core`].
    pub vulkan: bool,
    /// The name and the replacement of each macro that every unit starts with.
    pub defines: Vec<(&'a str, &'a str)>,
    /// Values for specialisation constants, by id. A `bool` takes 0 or 1.
    pub constants: Vec<(u32, f64)>,
    /// Whether every unit is SPIR-V assembly for GL, with the entry point `main`.
    pub is_spirv: bool,
    /// For SPIR-V: the stage, `SpecId` and bits of each constant that is specialised.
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

    /// Sets [`lenient`](Self#structfield.lenient).
    #[must_use]
    pub fn lenient(mut self, lenient: bool) -> Self {
        self.lenient = lenient;
        self
    }

    /// Adds a named string for `#include`.
    #[must_use]
    pub fn include(mut self, path: &'a str, text: &'a str) -> Self {
        self.includes.push(Include { path, text });
        self
    }
}
