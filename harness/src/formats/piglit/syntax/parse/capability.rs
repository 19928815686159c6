//! `enable` and `disable`.

use snout_compiler::limits;

use super::{Cursor, NoCommand, Parsed, Read, index_below};
use crate::gl::script::command::{Capability, Setting};
use crate::gl::script::output::{Operation, OutputSetting};

const CAPABILITIES: &[(&str, Capability)] = &[
    ("GL_VERTEX_PROGRAM_TWO_SIDE", Capability::TwoSidedColor),
    ("GL_PROGRAM_POINT_SIZE", Capability::ProgramPointSize),
    ("GL_VERTEX_PROGRAM_POINT_SIZE", Capability::ProgramPointSize),
    ("GL_DEPTH_CLAMP", Capability::DepthClamp),
    ("GL_CULL_FACE", Capability::CullFace),
    ("GL_PRIMITIVE_RESTART", Capability::Restart),
    (
        "GL_PRIMITIVE_RESTART_FIXED_INDEX",
        Capability::RestartAtFixedIndex,
    ),
    ("GL_TEXTURE_CUBE_MAP_SEAMLESS", Capability::SeamlessCubes),
];

const OPERATIONS: &[(&str, Operation)] = &[
    ("GL_RASTERIZER_DISCARD", Operation::RasterizerDiscard),
    ("GL_POLYGON_OFFSET_FILL", Operation::PolygonOffsetFill),
    ("GL_POLYGON_OFFSET_LINE", Operation::PolygonOffsetLine),
    ("GL_POLYGON_OFFSET_POINT", Operation::PolygonOffsetPoint),
    ("GL_SCISSOR_TEST", Operation::Scissor),
    ("GL_SAMPLE_MASK", Operation::SampleMask),
    ("GL_SAMPLE_SHADING", Operation::SampleShading),
    ("GL_SAMPLE_ALPHA_TO_COVERAGE", Operation::AlphaToCoverage),
    ("GL_SAMPLE_ALPHA_TO_ONE", Operation::AlphaToOne),
    ("GL_DEPTH_BOUNDS_TEST_EXT", Operation::DepthBounds),
    ("GL_STENCIL_TEST", Operation::Stencil),
    ("GL_DEPTH_TEST", Operation::Depth),
    ("GL_FRAMEBUFFER_SRGB", Operation::Srgb),
    ("GL_COLOR_LOGIC_OP", Operation::Logic),
];

/// The capabilities that snout lacks, and that GL starts with on.
const OTHERS_ON: &str = "DITHER MULTISAMPLE";

/// Those that it starts with off.
const OTHERS_OFF: &str = "\
    ALPHA_TEST AUTO_NORMAL COLOR_MATERIAL COLOR_SUM DEBUG_OUTPUT DEBUG_OUTPUT_SYNCHRONOUS FOG \
    INDEX_LOGIC_OP LIGHT0 LIGHT1 LIGHT2 LIGHT3 LIGHT4 LIGHT5 LIGHT6 LIGHT7 LIGHTING LINE_SMOOTH \
    LINE_STIPPLE NORMALIZE POINT_SMOOTH POINT_SPRITE POLYGON_SMOOTH POLYGON_STIPPLE \
    RESCALE_NORMAL SAMPLE_COVERAGE TEXTURE_1D TEXTURE_2D TEXTURE_3D TEXTURE_CUBE_MAP TEXTURE_GEN_Q \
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
    if let Some(&(_, operation)) = OPERATIONS.iter().find(|it| it.0 == name) {
        cursor.identifier();
        return Ok(Setting::Output(OutputSetting::Enable(operation, on)));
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
