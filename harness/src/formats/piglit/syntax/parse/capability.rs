//! `enable` and `disable`.

use snout_compiler::limits;

use super::{Cursor, NoCommand, Parsed, Read, index_below};
use crate::gl::script::command::{Capability, Setting};

const CAPABILITIES: &[(&str, Capability)] = &[
    ("GL_VERTEX_PROGRAM_TWO_SIDE", Capability::TwoSidedColor),
    ("GL_PROGRAM_POINT_SIZE", Capability::ProgramPointSize),
    ("GL_VERTEX_PROGRAM_POINT_SIZE", Capability::ProgramPointSize),
    ("GL_DEPTH_TEST", Capability::DepthTest),
    ("GL_DEPTH_CLAMP", Capability::DepthClamp),
    ("GL_CULL_FACE", Capability::CullFace),
    ("GL_SAMPLE_ALPHA_TO_COVERAGE", Capability::AlphaToCoverage),
    ("GL_SAMPLE_ALPHA_TO_ONE", Capability::AlphaToOne),
];

/// The capabilities that snout lacks, and that GL starts with on.
const OTHERS_ON: &str = "DITHER MULTISAMPLE";

/// Those that it starts with off.
const OTHERS_OFF: &str = "\
    ALPHA_TEST AUTO_NORMAL BLEND COLOR_LOGIC_OP COLOR_MATERIAL COLOR_SUM DEBUG_OUTPUT \
    DEBUG_OUTPUT_SYNCHRONOUS FOG FRAMEBUFFER_SRGB INDEX_LOGIC_OP LIGHT0 LIGHT1 LIGHT2 LIGHT3 \
    LIGHT4 LIGHT5 LIGHT6 LIGHT7 LIGHTING LINE_SMOOTH LINE_STIPPLE NORMALIZE POINT_SMOOTH \
    POINT_SPRITE POLYGON_OFFSET_FILL POLYGON_OFFSET_LINE POLYGON_OFFSET_POINT POLYGON_SMOOTH \
    POLYGON_STIPPLE PRIMITIVE_RESTART PRIMITIVE_RESTART_FIXED_INDEX RASTERIZER_DISCARD \
    RESCALE_NORMAL SAMPLE_COVERAGE SAMPLE_MASK SAMPLE_SHADING SCISSOR_TEST STENCIL_TEST \
    TEXTURE_1D TEXTURE_2D TEXTURE_3D TEXTURE_CUBE_MAP TEXTURE_CUBE_MAP_SEAMLESS TEXTURE_GEN_Q \
    TEXTURE_GEN_R TEXTURE_GEN_S TEXTURE_GEN_T TEXTURE_RECTANGLE";

pub(super) fn switch(cursor: &mut Cursor<'_>, on: bool) -> Read<Setting> {
    let name = cursor.clone().identifier();
    let is_among = |names: &str| {
        names
            .split(' ')
            .any(|it| name.strip_prefix("GL_") == Some(it))
    };
    if is_among(OTHERS_ON) || is_among(OTHERS_OFF) {
        cursor.identifier();
        return Err(match (on, is_among(OTHERS_ON)) {
            (true, false) => NoCommand::Unsupported(format!("enabling {name}")),
            (false, true) => NoCommand::Unsupported(format!("disabling {name}")),
            _ => NoCommand::WithoutEffect,
        });
    }
    let capability = match cursor.eat("GL_CLIP_PLANE") || cursor.eat("GL_CLIP_DISTANCE") {
        true => Capability::ClipPlane(clip_plane(cursor)?),
        false => cursor.one_of("a capability such as `GL_DEPTH_TEST`", CAPABILITIES)?,
    };
    Ok(Setting::Enable(capability, on))
}

pub(super) fn clip_plane(cursor: &mut Cursor<'_>) -> Parsed<u8> {
    index_below(cursor, "a clip plane", limits::MAX_CLIP_PLANES).map(|index| index as u8)
}
