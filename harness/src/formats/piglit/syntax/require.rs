//! Reads the `[require]` section: what a test needs of the GL, and how it wants it set up.

use super::cursor::{Cursor, Parsed};
use super::outline::Section;
use crate::gl::script::{Condition, GlslVersion, RequiredApi, Requirements};
use crate::gl::slip::Slip;
use crate::session::{Located, quoted};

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

pub(super) fn read<'a>(requirements: &mut Requirements<'a>, section: &Section<'a>) -> Parsed<()> {
    let mut in_comment = false;
    for line in section.lines() {
        let text = line.rest();
        in_comment |= text.starts_with("/*");
        let mut cursor = line;
        // piglit knows no comments, so a requirement counts even inside one.
        if let Some(found) = condition(&mut cursor)? {
            requirements
                .conditions
                .push(Located::new(line.line(), found));
            cursor.finish()?;
        } else if read_setting(requirements, &mut cursor)? {
            cursor.finish()?;
        } else if !in_comment && !is_remark(text) {
            read_unknown(requirements, line)?;
        }
        in_comment &= !text.contains("*/");
    }
    Ok(())
}

fn read_unknown<'a>(requirements: &mut Requirements<'a>, line: Cursor<'a>) -> Parsed<()> {
    let mut cursor = line;
    let name = cursor.identifier();
    let vendor = name.split_once('_').map_or("", |(vendor, _)| vendor);
    if matches!(vendor, "ARB" | "EXT" | "KHR" | "OES") && cursor.is_done() {
        return line.slip(&mut requirements.slips, Slip::BareExtension(name));
    }
    Err(line.error(format!("unknown requirement {}", quoted(line.rest()))))
}

/// Says whether the line is a setting.
fn read_setting<'a>(requirements: &mut Requirements<'a>, cursor: &mut Cursor<'a>) -> Parsed<bool> {
    if cursor.eat("SIZE") {
        let size = [cursor.unsigned()?, cursor.unsigned()?];
        requirements.window_size = Located::new(cursor.line(), size);
    } else if cursor.eat("depthbuffer") {
        requirements.depth_buffer = true;
    } else if cursor.eat("stencilbuffer") {
        requirements.stencil_buffer = true;
    } else if cursor.eat("SEPARABLE PROGRAM ENABLED") {
        requirements.separable = true;
    } else if cursor.eat("SSO ENABLED") {
        requirements.separate_stages = true;
    } else if cursor.eat("ignore_missing_uniforms") {
        requirements.ignore_missing_uniforms = true;
    } else if cursor.eat("BindAttribLoc") {
        let binding = (cursor.word(), cursor.unsigned()?);
        requirements.attribute_locations.push(binding);
    } else if cursor.eat("rlimit") {
        // This caps piglit's memory. snout has limits of its own.
        cursor.required("a number of bytes", Cursor::c_integer)?;
    } else {
        return Ok(false);
    }
    Ok(true)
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
            ("ES", RequiredApi::Es),
            ("COMPAT", RequiredApi::Compatibility),
            ("CORE", RequiredApi::Core),
        ];
        let api = named.into_iter().find(|(name, _)| cursor.eat(name));
        let comparison = cursor.comparison()?;
        let api = api.map_or(RequiredApi::Desktop, |(_, api)| api);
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
    let comparison = cursor.comparison()?;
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
