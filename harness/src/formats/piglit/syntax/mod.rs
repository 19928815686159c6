//! Reads piglit's `.shader_test` files, and its compiler tests.
//!
//! A script is read in two steps, because a test whose requirements are not met may use sections
//! and commands that snout has never heard of. [`Outline::parse`] finds the sections and reads
//! `[require]`; [`Outline::shaders`] and [`Outline::script`] read the rest. Everything borrows from
//! the file's text, and no line allocates.
//!
//! What is wrong is a [`ScriptError`]. What is right but needs a feature that snout lacks is
//! noted as `unsupported`, so that the test is skipped and not failed.

mod config;
mod cursor;
mod directive;
mod hash;
mod outline;
mod parse;
mod require;
mod spirv;
#[cfg(test)]
mod tests;
mod type_name;
mod vertex_data;

use memchr::memmem;
use snout_compiler::Stage;

use crate::formats::ScriptError;
use crate::gl::script::{Requirements, Script};
use crate::session::{Located, quoted};
use cursor::Parsed;
use outline::Section;

pub(crate) use config::Config;
pub(crate) use directive::{DirectiveKind, directives};

/// Whether a `.shader_test` file asks anything of GL. VkRunner's files have that suffix too.
pub(crate) fn is_for_gl(text: &str) -> bool {
    const OF_GL: [&str; 4] = ["GL", "!GL", "INT GL", "SPIRV "];
    let mut is_in_require = false;
    text.lines().map(str::trim_start).any(|line| {
        if line.starts_with('[') {
            is_in_require = line.starts_with("[require");
            let is_arb = |name| line.starts_with(name);
            return is_arb("[vertex program]") || is_arb("[fragment program]");
        }
        is_in_require && OF_GL.iter().any(|start| line.starts_with(start))
    })
}

/// A `.shader_test` file of which only the requirements have been read.
#[derive(Clone, Debug)]
pub(crate) struct Outline<'a> {
    pub(crate) requirements: Requirements<'a>,
    text: &'a str,
    sections: Vec<Section<'a>>,
}

impl<'a> Outline<'a> {
    pub(crate) fn parse(text: &'a str) -> Parsed<Self> {
        let sections = outline::sections(text)?;
        let requirements = match sections.first() {
            Some(first) if first.name == "require" => Requirements::new(first.line),
            _ if text.contains('\0') => return Err(ScriptError::binary()),
            Some(first) => return Err(first.error("the first section must be `[require]`")),
            None => return Err(ScriptError::new(1, "no line starts with `[require]`")),
        };
        // The passthrough's body is ignored, so the test would pass as a mere capture.
        let is_lax = |it: &&Section| matches!(it.name, "require" | "vertex shader passthrough");
        let mut lines = sections.iter().filter(is_lax).flat_map(Section::lines);
        if let Some(line) = lines.find(|line| line.rest().trim_start().starts_with("[test]")) {
            return Err(line.error("a section's header must not be indented"));
        }
        Self::new(text, sections, requirements)
    }

    /// Reads the script of a program of loose files. It has no shaders, and needs no `[require]`.
    pub(crate) fn parse_script(text: &'a str) -> Parsed<Self> {
        let sections = outline::sections(text)?;
        for section in &sections {
            if !matches!(SectionKind::of(section)?, SectionKind::Other) {
                return Err(section.error("a program's shaders are listed in `snout.yaml`"));
            }
        }
        Self::new(text, sections, Requirements::new(1))
    }

    fn new(
        text: &'a str,
        sections: Vec<Section<'a>>,
        mut requirements: Requirements<'a>,
    ) -> Parsed<Self> {
        for section in sections.iter().filter(|section| section.name == "require") {
            require::read(&mut requirements, section)?;
        }
        Ok(Outline {
            requirements,
            text,
            sections,
        })
    }

    /// Whether the file has no `[test]`, which makes it a shader-db capture.
    pub(crate) fn is_capture(&self) -> bool {
        self.sections.last().is_none_or(|last| last.name != "test")
    }

    pub(crate) fn has_spirv(&self) -> bool {
        self.sections
            .iter()
            .any(|it| matches!(SectionKind::of(it), Ok(SectionKind::SpirV(_))))
    }

    /// Reads the sections that make up the program.
    pub(crate) fn shaders(&self) -> Parsed<Shaders<'a>> {
        let last_version = last_version_directive(self.text);
        let is_spirv = self.requirements.runs_spirv();
        let mut shaders = Shaders::default();
        for section in &self.sections {
            match SectionKind::of(section)? {
                SectionKind::Glsl(_) | SectionKind::Assembly(_) if is_spirv => {}
                SectionKind::SpirV(_) | SectionKind::Specializations(_) if !is_spirv => {}
                SectionKind::Specializations(stage) => {
                    if shaders.units.iter().any(|unit| unit.stage == stage) {
                        return Err(
                            section.error("this section must come before its stage's SPIR-V")
                        );
                    }
                    shaders
                        .specializations
                        .extend(spirv::specializations(section, stage)?);
                }
                kind @ (SectionKind::Glsl(stage)
                | SectionKind::Assembly(stage)
                | SectionKind::SpirV(stage)) => shaders.units.push(Unit {
                    is_assembly: matches!(kind, SectionKind::Assembly(_)),
                    stage,
                    line: section.line,
                    text: Some(section.body),
                    needs_version: last_version.is_none_or(|last| last < section.offset),
                }),
                SectionKind::Passthrough => shaders.units.push(Unit {
                    stage: Stage::Vertex,
                    line: section.line,
                    text: is_spirv.then_some(spirv::PASSTHROUGH),
                    is_assembly: false,
                    needs_version: true,
                }),
                SectionKind::Include => {
                    let (path, text) = section.body.split_once('\n').unwrap_or((section.body, ""));
                    shaders.includes.push((path.trim_ascii(), text));
                }
                SectionKind::IncludePaths => {
                    let paths = section.lines().map(|line| without_last_char(line.rest()));
                    shaders.include_paths.extend(paths);
                }
                SectionKind::Unsupported(feature) => {
                    shaders
                        .unsupported
                        .get_or_insert(Located::new(section.line, feature));
                }
                SectionKind::Other => {}
            }
        }
        Ok(shaders)
    }

    /// Reads the sections that say what to do with the program.
    pub(crate) fn script(&self) -> Parsed<Script<'a>> {
        let mut script = Script::default();
        for section in &self.sections {
            match section.name {
                "vertex data" if script.vertex_data.is_some() => return Err(repeated(section)),
                "elements" if !script.elements.is_empty() => return Err(repeated(section)),
                "vertex data" => script.vertex_data = Some(vertex_data::parse(section)?),
                "elements" => script.elements = vertex_data::parse_elements(section)?,
                "test" => script.commands = parse::commands(section)?,
                _ => {}
            }
        }
        Ok(script)
    }
}

fn repeated(section: &Section<'_>) -> ScriptError {
    section.error(format!("`[{}]` is given twice", section.name))
}

/// A shader gets the required version only if no `#version` follows anywhere in the file.
fn last_version_directive(text: &str) -> Option<usize> {
    const DIRECTIVE: &str = "#version";
    memmem::find_iter(text.as_bytes(), DIRECTIVE)
        .filter(|start| text[start + DIRECTIVE.len()..].starts_with([' ', '\t']))
        .last()
}

fn without_last_char(text: &str) -> &str {
    text.strip_suffix(|_| true).unwrap_or(text)
}

enum SectionKind {
    Glsl(Stage),
    Assembly(Stage),
    SpirV(Stage),
    Specializations(Stage),
    Passthrough,
    Include,
    IncludePaths,
    Unsupported(&'static str),
    /// A section that is no part of the program.
    Other,
}

impl SectionKind {
    fn of(section: &Section<'_>) -> Parsed<Self> {
        let (stage, form) = section.name.split_once(" shader").unwrap_or_default();
        let stage = match stage {
            "vertex" => Some(Stage::Vertex),
            "tessellation control" => Some(Stage::TessControl),
            "tessellation evaluation" => Some(Stage::TessEval),
            "geometry" => Some(Stage::Geometry),
            "fragment" => Some(Stage::Fragment),
            "compute" => Some(Stage::Compute),
            _ => None,
        };
        Ok(match (stage, form, section.name) {
            (Some(stage), "", _) => Self::Glsl(stage),
            (Some(Stage::Vertex), " passthrough", _) => Self::Passthrough,
            (Some(stage), " spirv", _) => Self::SpirV(stage),
            (Some(stage), " specializations", _) => Self::Specializations(stage),
            (.., "vertex program") => Self::Assembly(Stage::Vertex),
            (.., "fragment program") => Self::Assembly(Stage::Fragment),
            (.., "geometry layout") => Self::Unsupported("GL_ARB_geometry_shader4"),
            (.., "shader include") => Self::Include,
            (.., "shader include paths") => Self::IncludePaths,
            (.., "require" | "vertex data" | "elements" | "test") => Self::Other,
            (.., name) => return Err(section.error(format!("unknown section {}", quoted(name)))),
        })
    }
}

/// The source of a test's program.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Shaders<'a> {
    pub(crate) units: Vec<Unit<'a>>,
    /// The path and text of each `[shader include]`.
    pub(crate) includes: Vec<(&'a str, &'a str)>,
    pub(crate) include_paths: Vec<&'a str>,
    /// The stage, `SpecId` and bits of each specialised constant.
    pub(crate) specializations: Vec<(Stage, u32, u32)>,
    /// The first section that needs a feature which snout lacks.
    pub(crate) unsupported: Option<Located<&'static str>>,
}

/// One section of GLSL, ARB assembly or SPIR-V assembly.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Unit<'a> {
    pub(crate) stage: Stage,
    /// The line of the header.
    pub(crate) line: u32,
    /// `None` for `[vertex shader passthrough]` in GLSL.
    pub(crate) text: Option<&'a str>,
    pub(crate) is_assembly: bool,
    /// Whether the required GLSL version stands in for a `#version` line.
    pub(crate) needs_version: bool,
}
