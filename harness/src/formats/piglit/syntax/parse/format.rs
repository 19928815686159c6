//! GL's names for the formats of textures and images.

use snout_device::Format;

use super::{Cursor, NoCommand, Read};

/// How the names of GL's other formats start.
const OTHER_FORMATS: &[&str] = &[
    "GL_ALPHA",
    "GL_BGR",
    "GL_COMPRESSED",
    "GL_DEPTH",
    "GL_ETC1",
    "GL_INTENSITY",
    "GL_LUMINANCE",
    "GL_R3_G3_B2",
    "GL_RED",
    "GL_RG",
    "GL_SLUMINANCE",
    "GL_SR",
    "GL_STENCIL",
];

pub(super) fn format(cursor: &mut Cursor<'_>) -> Read<Format> {
    let name = cursor.clone().identifier();
    let known = match name {
        "GL_RGBA" => Some(Format::Rgba8Unorm),
        _ => Format::from_gl_name(name),
    };
    match known {
        Some(format) => {
            cursor.identifier();
            Ok(format)
        }
        None if OTHER_FORMATS.iter().any(|start| name.starts_with(start)) => {
            Err(NoCommand::Unsupported(format!("the format {name}")))
        }
        None => Err(cursor.expected("a format such as `GL_RGBA8`").into()),
    }
}

/// A format for the commands that GL refuses `GL_RGBA` in.
pub(super) fn sized_format(cursor: &mut Cursor<'_>) -> Read<Format> {
    if cursor.clone().identifier() == "GL_RGBA" {
        return Err(cursor.expected("a sized format such as `GL_RGBA8`").into());
    }
    format(cursor)
}
