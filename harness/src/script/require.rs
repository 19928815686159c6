//! The `[require]` section: what a test needs of the GL, and how it wants it set up.

use std::fmt;

use super::cursor::{Cursor, Parsed, quoted};
use super::outline::Section;
use super::{Comparison, Located};
use crate::gl::slip::{Slip, Slips};

/// piglit's window, unless `SIZE` says otherwise.
const DEFAULT_WINDOW_SIZE: [u32; 2] = [250, 250];

/// The limits that have a line of their own. piglit takes any other name for an extension's.
const NAMED_LIMITS: &[&str] = &[
    "GL_MAX_VERTEX_ATTRIBS",
    "GL_MAX_VARYING_COMPONENTS",
    "GL_MAX_VERTEX_OUTPUT_COMPONENTS",
    "GL_MAX_VERTEX_UNIFORM_COMPONENTS",
    "GL_MAX_FRAGMENT_UNIFORM_COMPONENTS",
    "GL_NUM_PROGRAM_BINARY_FORMATS",
    "GL_SUBGROUP_SIZE_KHR",
];

/// No requirement without a comparison has as many words as this.
const PROSE_WORDS: usize = 4;

/// Everything that the `[require]` sections say.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Requirements<'a> {
    /// What must hold for the test to run, in the file's order.
    pub(crate) conditions: Vec<Located<Condition<'a>>>,
    pub(crate) window_size: Located<[u32; 2]>,
    pub(crate) depth_buffer: bool,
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
    Gl(Api, Comparison, u32),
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
pub(crate) enum Api {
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
    pub(super) fn new(line: u32) -> Self {
        Requirements {
            conditions: Vec::new(),
            window_size: Located::new(line, DEFAULT_WINDOW_SIZE),
            depth_buffer: false,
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

    pub(super) fn read(&mut self, section: &Section<'a>) -> Parsed<()> {
        let mut in_comment = false;
        for line in section.lines() {
            let text = line.rest();
            in_comment |= text.starts_with("/*");
            let mut cursor = line;
            // piglit knows no comments, so a requirement counts even inside one.
            if let Some(found) = condition(&mut cursor)? {
                self.conditions.push(Located::new(line.line(), found));
                cursor.finish()?;
            } else if self.read_setting(&mut cursor)? {
                cursor.finish()?;
            } else if !in_comment && !is_remark(text) {
                self.read_unknown(line)?;
            }
            in_comment &= !text.contains("*/");
        }
        Ok(())
    }

    fn read_unknown(&mut self, line: Cursor<'a>) -> Parsed<()> {
        let mut cursor = line;
        let name = cursor.identifier();
        let vendor = name.split_once('_').map_or("", |(vendor, _)| vendor);
        if matches!(vendor, "ARB" | "EXT" | "KHR" | "OES") && cursor.is_done() {
            return line.slip(&mut self.slips, Slip::BareExtension(name));
        }
        Err(line.error(format!("unknown requirement {}", quoted(line.rest()))))
    }

    /// Says whether the line is a setting.
    fn read_setting(&mut self, cursor: &mut Cursor<'a>) -> Parsed<bool> {
        if cursor.eat("SIZE") {
            let size = [cursor.unsigned()?, cursor.unsigned()?];
            self.window_size = Located::new(cursor.line(), size);
        } else if cursor.eat("depthbuffer") {
            self.depth_buffer = true;
        } else if cursor.eat("SEPARABLE PROGRAM ENABLED") {
            self.separable = true;
        } else if cursor.eat("SSO ENABLED") {
            self.separate_stages = true;
        } else if cursor.eat("ignore_missing_uniforms") {
            self.ignore_missing_uniforms = true;
        } else if cursor.eat("BindAttribLoc") {
            let binding = (cursor.word(), cursor.unsigned()?);
            self.attribute_locations.push(binding);
        } else if cursor.eat("rlimit") {
            // This caps piglit's memory. snout has limits of its own.
            cursor.required("a number of bytes", Cursor::c_integer)?;
        } else {
            return Ok(false);
        }
        Ok(true)
    }
}

/// Whether a line is a `//` comment, or prose that cannot be a misspelt requirement.
fn is_remark(text: &str) -> bool {
    let is_prose =
        text.split_whitespace().count() >= PROSE_WORDS && !text.contains(['<', '=', '>']);
    text.starts_with("//") || is_prose
}

fn condition<'a>(cursor: &mut Cursor<'a>) -> Parsed<Option<Condition<'a>>> {
    let text = cursor.rest();
    Ok(Some(if text.starts_with("GL_") {
        match cursor.identifier() {
            name if NAMED_LIMITS.contains(&name) => limit(name, cursor)?,
            name if name.starts_with("GL_MAX_") => {
                limit(name, cursor)?;
                extension(name, true)
            }
            name => extension(name, true),
        }
    } else if text.starts_with("!GL_") {
        cursor.eat_symbol("!");
        extension(cursor.identifier(), false)
    } else if cursor.eat("INT") {
        limit(cursor.identifier(), cursor)?
    } else if cursor.eat_symbol("GLSL") {
        let es = cursor.eat("ES");
        cursor.symbol(">=")?;
        let number = version(cursor, 100)?;
        Condition::Glsl(GlslVersion { number, es })
    } else if cursor.eat_symbol("GL") {
        let named = [
            ("ES", Api::Es),
            ("COMPAT", Api::Compatibility),
            ("CORE", Api::Core),
        ];
        let api = named.into_iter().find(|(name, _)| cursor.eat(name));
        let comparison = Comparison::parse(cursor)?;
        let api = api.map_or(Api::Desktop, |(_, api)| api);
        Condition::Gl(api, comparison, version(cursor, 10)?)
    } else if cursor.eat("SPIRV YES") || cursor.eat("SPIRV ONLY") {
        Condition::SpirV
    } else if cursor.eat("SPIRV NO") {
        Condition::ForcedGlsl
    } else {
        return Ok(None);
    }))
}

fn extension(name: &str, present: bool) -> Condition<'_> {
    Condition::Extension { name, present }
}

fn limit<'a>(name: &'a str, cursor: &mut Cursor<'a>) -> Parsed<Condition<'a>> {
    let comparison = Comparison::parse(cursor)?;
    let value = cursor.required("a number", Cursor::c_integer)?;
    Ok(Condition::Limit(name, comparison, value as i64))
}

/// `M.m` as `M × scale + m`.
pub(super) fn version(cursor: &mut Cursor<'_>, scale: u32) -> Parsed<u32> {
    cursor.required("a version such as `1.30`", |cursor| {
        let major = cursor.digits()?;
        let minor = cursor.eat_symbol(".").then(|| cursor.digits())??;
        Some(u32::from(major) * scale + u32::from(minor))
    })
}
