//! GL's names for the formats of textures and images.

use snout_device::Format;

use super::{Cursor, NoCommand, Read};

/// The sized formats that GLSL has no qualifier for, and that no image unit takes.
const TEXTURE_FORMATS: &[(&str, Format)] = &[
    ("GL_SRGB8_ALPHA8", Format::Rgba8Srgb),
    ("GL_SRGB8", Format::Rgb8Srgb),
    ("GL_SRG8_EXT", Format::Rg8Srgb),
    ("GL_SR8_EXT", Format::R8Srgb),
    ("GL_RGB565", Format::R5G6B5Unorm),
    ("GL_RGBA4", Format::Rgba4Unorm),
    ("GL_RGB5_A1", Format::Rgb5A1Unorm),
    ("GL_RGB8", Format::Rgb8Unorm),
    ("GL_RGB8_SNORM", Format::Rgb8Snorm),
    ("GL_RGB8UI", Format::Rgb8Uint),
    ("GL_RGB8I", Format::Rgb8Sint),
    ("GL_RGB16", Format::Rgb16Unorm),
    ("GL_RGB16_SNORM", Format::Rgb16Snorm),
    ("GL_RGB16UI", Format::Rgb16Uint),
    ("GL_RGB16I", Format::Rgb16Sint),
    ("GL_RGB16F", Format::Rgb16Float),
    ("GL_RGB32UI", Format::Rgb32Uint),
    ("GL_RGB32I", Format::Rgb32Sint),
    ("GL_RGB32F", Format::Rgb32Float),
];

/// The unsized formats, each as the one that drivers choose for it.
const UNSIZED_FORMATS: &[(&str, Format)] = &[
    ("GL_RGBA", Format::Rgba8Unorm),
    ("GL_RGB", Format::Rgb8Unorm),
    ("GL_SRGB_ALPHA", Format::Rgba8Srgb),
    ("GL_SRGB", Format::Rgb8Srgb),
];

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
    let listed = TEXTURE_FORMATS
        .iter()
        .chain(UNSIZED_FORMATS)
        .find(|it| it.0 == name);
    let known = listed.map(|it| it.1).or_else(|| Format::from_gl_name(name));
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

/// A format for the commands that GL refuses an unsized one in.
pub(super) fn sized_format(cursor: &mut Cursor<'_>) -> Read<Format> {
    let name = cursor.clone().identifier();
    if UNSIZED_FORMATS.iter().any(|it| it.0 == name) {
        return Err(cursor.expected("a sized format such as `GL_RGBA8`").into());
    }
    format(cursor)
}

/// A format for an image unit.
pub(super) fn image_format(cursor: &mut Cursor<'_>) -> Read<Format> {
    let start = *cursor;
    match sized_format(cursor)? {
        format if format.qualifier().is_some() => Ok(format),
        _ => Err(start
            .expected("a format of images, such as `GL_RGBA8`")
            .into()),
    }
}
