//! GL's names for the formats of textures and images.

use snout_device::Format;

use super::{Cursor, NoCommand, Read};

const FORMATS: &[(&str, Format)] = &[
    ("GL_RGBA", Format::Rgba8Unorm),
    ("GL_RGBA8", Format::Rgba8Unorm),
    ("GL_RG8", Format::Rg8Unorm),
    ("GL_R8", Format::R8Unorm),
    ("GL_RGBA8_SNORM", Format::Rgba8Snorm),
    ("GL_RG8_SNORM", Format::Rg8Snorm),
    ("GL_R8_SNORM", Format::R8Snorm),
    ("GL_RGBA8UI", Format::Rgba8Uint),
    ("GL_RG8UI", Format::Rg8Uint),
    ("GL_R8UI", Format::R8Uint),
    ("GL_RGBA8I", Format::Rgba8Sint),
    ("GL_RG8I", Format::Rg8Sint),
    ("GL_R8I", Format::R8Sint),
    ("GL_RGBA16", Format::Rgba16Unorm),
    ("GL_RG16", Format::Rg16Unorm),
    ("GL_R16", Format::R16Unorm),
    ("GL_RGBA16_SNORM", Format::Rgba16Snorm),
    ("GL_RG16_SNORM", Format::Rg16Snorm),
    ("GL_R16_SNORM", Format::R16Snorm),
    ("GL_RGBA16UI", Format::Rgba16Uint),
    ("GL_RG16UI", Format::Rg16Uint),
    ("GL_R16UI", Format::R16Uint),
    ("GL_RGBA16I", Format::Rgba16Sint),
    ("GL_RG16I", Format::Rg16Sint),
    ("GL_R16I", Format::R16Sint),
    ("GL_RGBA16F", Format::Rgba16Float),
    ("GL_RG16F", Format::Rg16Float),
    ("GL_R16F", Format::R16Float),
    ("GL_RGBA32UI", Format::Rgba32Uint),
    ("GL_RG32UI", Format::Rg32Uint),
    ("GL_R32UI", Format::R32Uint),
    ("GL_RGBA32I", Format::Rgba32Sint),
    ("GL_RG32I", Format::Rg32Sint),
    ("GL_R32I", Format::R32Sint),
    ("GL_RGBA32F", Format::Rgba32Float),
    ("GL_RG32F", Format::Rg32Float),
    ("GL_R32F", Format::R32Float),
    ("GL_RGB10_A2", Format::Rgb10A2Unorm),
    ("GL_RGB10_A2UI", Format::Rgb10A2Uint),
    ("GL_R11F_G11F_B10F", Format::Rg11B10Float),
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
    let known = cursor.one_of("a format such as `GL_RGBA8`", FORMATS);
    if known.is_err() && OTHER_FORMATS.iter().any(|start| name.starts_with(start)) {
        return Err(NoCommand::Unsupported(format!("the format {name}")));
    }
    Ok(known?)
}

/// A format for the commands that GL refuses `GL_RGBA` in.
pub(super) fn sized_format(cursor: &mut Cursor<'_>) -> Read<Format> {
    if cursor.clone().identifier() == "GL_RGBA" {
        return Err(cursor.expected("a sized format such as `GL_RGBA8`").into());
    }
    format(cursor)
}
