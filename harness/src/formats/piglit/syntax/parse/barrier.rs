//! Barriers and hints. They are checked and then dropped, since a device finishes each command
//! before the next.

use super::{Cursor, Parsed};

/// Each stands between `GL_` and `_BARRIER_BIT`.
const BARRIERS: &[&str] = &[
    "ATOMIC_COUNTER",
    "BUFFER_UPDATE",
    "CLIENT_MAPPED_BUFFER",
    "COMMAND",
    "ELEMENT_ARRAY",
    "FRAMEBUFFER",
    "PIXEL_BUFFER",
    "QUERY_BUFFER",
    "SHADER_IMAGE_ACCESS",
    "SHADER_STORAGE",
    "TEXTURE_FETCH",
    "TEXTURE_UPDATE",
    "TRANSFORM_FEEDBACK",
    "UNIFORM",
    "VERTEX_ATTRIB_ARRAY",
];

const HINTS: &[&str] = &[
    "GL_FOG_HINT",
    "GL_FRAGMENT_SHADER_DERIVATIVE_HINT",
    "GL_GENERATE_MIPMAP_HINT",
    "GL_LINE_SMOOTH_HINT",
    "GL_PERSPECTIVE_CORRECTION_HINT",
    "GL_POINT_SMOOTH_HINT",
    "GL_POLYGON_SMOOTH_HINT",
    "GL_TEXTURE_COMPRESSION_HINT",
];

const HINT_MODES: &[&str] = &["GL_DONT_CARE", "GL_FASTEST", "GL_NICEST"];

/// One bit, or several that are joined by `|`.
pub(super) fn memory_barrier(cursor: &mut Cursor<'_>) -> Parsed<()> {
    let is_barrier = |name: &str| {
        let bit = name.strip_prefix("GL_");
        let kind = bit.and_then(|bit| bit.strip_suffix("_BARRIER_BIT"));
        name == "GL_ALL_BARRIER_BITS" || kind.is_some_and(|kind| BARRIERS.contains(&kind))
    };
    loop {
        name(cursor, "a bit such as `GL_ALL_BARRIER_BITS`", is_barrier)?;
        if !cursor.eat_symbol("|") {
            return Ok(());
        }
    }
}

pub(super) fn hint(cursor: &mut Cursor<'_>) -> Parsed<()> {
    name(cursor, "a hint such as `GL_FOG_HINT`", |it| {
        HINTS.contains(&it)
    })?;
    name(cursor, "a mode such as `GL_NICEST`", |it| {
        HINT_MODES.contains(&it)
    })
}

fn name(cursor: &mut Cursor<'_>, what: &str, is_known: impl Fn(&str) -> bool) -> Parsed<()> {
    cursor.required(what, |cursor| is_known(cursor.identifier()).then_some(()))
}
