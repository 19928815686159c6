//! Blits, subroutines, display lists, polygon modes and lights.

use snout_compiler::reflection::LightField;
use snout_compiler::{Stage, limits};
use snout_device::PolygonMode;

use super::{Cursor, Parsed, Read, index_below, skip_if_lacking};
use crate::gl::script::command::{Command, ListCommand, Setting};

/// Each with whether it means the front, and whether the back.
pub(super) const FACES: &[(&str, [bool; 2])] = &[
    ("GL_FRONT_AND_BACK", [true, true]),
    ("GL_FRONT", [true, false]),
    ("GL_BACK", [false, true]),
];

pub(super) fn blit<'a>(cursor: &mut Cursor<'a>) -> Parsed<Command<'a>> {
    const ASPECTS: &[(&str, bool)] = &[("color", true), ("depth", false), ("stencil", false)];
    const FILTERS: &[(&str, bool)] = &[("linear", true), ("nearest", false)];
    if !cursor.one_of("`color`", ASPECTS)? {
        return Err(
            cursor.error("only the window has depth and stencil, so this blit copies nothing")
        );
    }
    let is_linear = cursor.one_of("`linear` or `nearest`", FILTERS)?;
    Ok(Command::Blit { is_linear })
}

pub(super) fn stage(cursor: &mut Cursor<'_>) -> Parsed<Stage> {
    const STAGES: &[(&str, Stage)] = &[
        ("GL_VERTEX_SHADER", Stage::Vertex),
        ("GL_TESS_CONTROL_SHADER", Stage::TessControl),
        ("GL_TESS_EVALUATION_SHADER", Stage::TessEval),
        ("GL_GEOMETRY_SHADER", Stage::Geometry),
        ("GL_FRAGMENT_SHADER", Stage::Fragment),
        ("GL_COMPUTE_SHADER", Stage::Compute),
    ];
    cursor.one_of("a stage such as `GL_FRAGMENT_SHADER`", STAGES)
}

pub(super) fn subroutine<'a>(cursor: &mut Cursor<'a>) -> Parsed<Command<'a>> {
    let name = |cursor: &mut Cursor<'a>, what| match cursor.at_end() {
        true => Err(cursor.expected(what)),
        false => Ok(cursor.word()),
    };
    Ok(Command::Subroutine {
        stage: stage(cursor)?,
        uniform: name(cursor, "the name of a subroutine uniform")?,
        function: name(cursor, "the name of a subroutine")?,
    })
}

pub(super) fn new_list<'a>(cursor: &mut Cursor<'a>) -> Parsed<Command<'a>> {
    const MODES: &[(&str, bool)] = &[("GL_COMPILE_AND_EXECUTE", true), ("GL_COMPILE", false)];
    let executes = cursor.one_of("`GL_COMPILE` or `GL_COMPILE_AND_EXECUTE`", MODES)?;
    Ok(Command::List(ListCommand::Begin { executes }))
}

pub(super) fn polygon_mode(cursor: &mut Cursor<'_>) -> Read<Setting> {
    const MODES: &[(&str, PolygonMode)] = &[
        ("GL_FILL", PolygonMode::Fill),
        ("GL_LINE", PolygonMode::Line),
        ("GL_POINT", PolygonMode::Point),
    ];
    let faces = cursor.one_of("a face such as `GL_FRONT_AND_BACK`", FACES)?;
    skip_if_lacking(*cursor, "polygon mode", &["GL_FILL_RECTANGLE_NV"])?;
    let mode = cursor.one_of("`GL_FILL`, `GL_LINE` or `GL_POINT`", MODES)?;
    Ok(Setting::PolygonMode(faces.map(|face| face.then_some(mode))))
}

pub(super) fn light(cursor: &mut Cursor<'_>) -> Parsed<Setting> {
    use LightField::*;
    const FIELDS: &[(&str, (LightField, usize))] = &[
        ("GL_AMBIENT", (Ambient, 4)),
        ("GL_DIFFUSE", (Diffuse, 4)),
        ("GL_SPECULAR", (Specular, 4)),
        ("GL_POSITION", (Position, 4)),
        ("GL_SPOT_DIRECTION", (SpotDirection, 3)),
        ("GL_SPOT_EXPONENT", (SpotExponent, 1)),
        ("GL_SPOT_CUTOFF", (SpotCutoff, 1)),
        ("GL_CONSTANT_ATTENUATION", (ConstantAttenuation, 1)),
        ("GL_LINEAR_ATTENUATION", (LinearAttenuation, 1)),
        ("GL_QUADRATIC_ATTENUATION", (QuadraticAttenuation, 1)),
    ];
    let index = index_below(cursor, "a light", limits::MAX_LIGHTS)?;
    let (field, count) = cursor.one_of("a property such as `GL_DIFFUSE`", FIELDS)?;
    let is_integer = cursor.one_of("`float` or `int`", &[("float", false), ("int", true)])?;
    // GL maps the whole range of integers to colours from -1 to 1.
    let is_scaled = is_integer && matches!(field, Ambient | Diffuse | Specular);
    let mut value = [0.0; 4];
    for word in &mut value[..count] {
        let number = cursor.required("a number", Cursor::c_float)?;
        *word = if is_scaled {
            number / i32::MAX as f32
        } else {
            number
        };
    }
    let is_in_range = match field {
        SpotExponent => (0.0..=128.0).contains(&value[0]),
        SpotCutoff => (0.0..=90.0).contains(&value[0]) || value[0] == 180.0,
        ConstantAttenuation | LinearAttenuation | QuadraticAttenuation => value[0] >= 0.0,
        _ => true,
    };
    if !is_in_range {
        return Err(cursor.error("the value is outside the range that GL gives this property"));
    }
    Ok(Setting::Light(index as u8, field, value))
}
