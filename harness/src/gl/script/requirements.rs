//! What a test needs of the GL, and how it wants it set up, as data.

use std::fmt;

use crate::gl::slip::Slips;
use crate::session::{Comparison, Located};

/// piglit's window, unless `SIZE` says otherwise.
const DEFAULT_WINDOW_SIZE: [u32; 2] = [250, 250];

/// Everything that the `[require]` sections say.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Requirements<'a> {
    /// What must hold for the test to run, in the file's order.
    pub(crate) conditions: Vec<Located<Condition<'a>>>,
    pub(crate) window_size: Located<[u32; 2]>,
    pub(crate) depth_buffer: bool,
    pub(crate) stencil_buffer: bool,
    /// Whether the program is linked as a separable one.
    pub(crate) separable: bool,
    /// Whether each stage is a separable program of its own.
    pub(crate) separate_stages: bool,
    pub(crate) ignore_missing_uniforms: bool,
    /// shader-db's `BindAttribLoc` lines.
    pub(crate) attribute_locations: Vec<(&'a str, u32)>,
    pub(crate) slips: Slips<'a>,
}

/// One thing that a test needs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Condition<'a> {
    /// At least this version of the language.
    Glsl(GlslVersion),
    /// A version of the API, as ten times the major number plus the minor.
    Gl(RequiredApi, Comparison, u32),
    /// An extension that is present, or absent.
    Extension { name: &'a str, present: bool },
    /// An implementation limit.
    Limit(&'a str, Comparison, i64),
    /// A run from the SPIR-V sections.
    SpirV,
    /// A run that was forced to use GLSL where it could use SPIR-V.
    ForcedGlsl,
}

/// Which GL a version line is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum RequiredApi {
    /// Desktop GL, in the profile that the version implies.
    Desktop,
    Compatibility,
    Core,
    Es,
}

/// A version of the shading language.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct GlslVersion {
    /// A hundred times the major number plus the minor, so `4.5` is 405.
    pub(crate) number: u32,
    pub(crate) es: bool,
}

impl fmt::Display for GlslVersion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let language = if self.es { "GLSL ES" } else { "GLSL" };
        write!(
            f,
            "{language} {}.{:02}",
            self.number / 100,
            self.number % 100
        )
    }
}

impl<'a> Requirements<'a> {
    pub(crate) fn new(line: u32) -> Self {
        Requirements {
            conditions: Vec::new(),
            window_size: Located::new(line, DEFAULT_WINDOW_SIZE),
            depth_buffer: false,
            stencil_buffer: false,
            separable: false,
            separate_stages: false,
            ignore_missing_uniforms: false,
            attribute_locations: Vec::new(),
            slips: Slips::default(),
        }
    }

    /// The version that the last `GLSL` line asks for.
    pub(crate) fn glsl_version(&self) -> Option<GlslVersion> {
        self.conditions.iter().rev().find_map(|c| match c.value {
            Condition::Glsl(version) => Some(version),
            _ => None,
        })
    }

    /// Whether the program is made of the SPIR-V sections, and not of the GLSL ones.
    pub(crate) fn runs_spirv(&self) -> bool {
        let mut conditions = self.conditions.iter();
        conditions.any(|condition| condition.value == Condition::SpirV)
    }
}
