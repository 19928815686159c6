//! `clear`, and the commands that set a piece of GL's state.

use snout_compiler::limits;
use snout_device::CullMode;

use super::capability::{clip_plane, switch};
use super::{Cursor, Parsed, Read, index_below, output, raster};
use crate::gl::script::command::{Command, Setting};

pub(super) fn clear<'a>(cursor: &mut Cursor<'a>) -> Parsed<Command<'a>> {
    Ok(if cursor.eat("color") {
        Command::Set(Setting::ClearColor(cursor.floats()?))
    } else if cursor.eat("depth") {
        Command::Set(Setting::ClearDepth(cursor.floats::<1>()?[0]))
    } else if cursor.eat("stencil") {
        Command::Set(Setting::ClearStencil(output::index(cursor)?))
    } else {
        Command::Clear
    })
}

/// The setting that starts with `word`, if there is one.
pub(super) fn setting(word: &str, cursor: &mut Cursor<'_>) -> Read<Option<Setting>> {
    if let Some(setting) = output::setting(word, cursor)? {
        return Ok(Some(Setting::Output(setting)));
    }
    Ok(Some(match word {
        "ortho" if cursor.is_done() => Setting::Ortho(None),
        "ortho" => Setting::Ortho(Some(all_floats(cursor)?)),
        "frustum" => Setting::Frustum(cursor.floats()?),
        "enable" => switch(cursor, true)?,
        "disable" => switch(cursor, false)?,
        "shade" if cursor.eat("model") => Setting::FlatShading(either(cursor, "flat", "smooth")?),
        "clip" if cursor.eat("plane") => {
            Setting::ClipPlane(clip_plane(cursor)?, all_floats(cursor)?)
        }
        "color" => Setting::Color(cursor.floats()?),
        "texcoord" => {
            let unit = index_below(cursor, "a texture unit", limits::MAX_TEXTURE_COORDS)?;
            Setting::TexCoord(unit as u8, cursor.tuple(Cursor::c_float)?)
        }
        "provoking" if cursor.eat("vertex") => {
            Setting::ProvokingFirst(either(cursor, "first", "last")?)
        }
        "depth" if cursor.eat("range") => Setting::DepthRange(output::shares(cursor)?),
        "line" if cursor.eat("width") => {
            let positive = |it: &mut Cursor<'_>| it.c_float().filter(|&width| width > 0.0);
            Setting::LineWidth(cursor.required("a width above zero", positive)?)
        }
        "primitive" if cursor.eat("restart index") => {
            Setting::RestartIndex(cursor.required("an index", Cursor::c_word)?)
        }
        "cull" if cursor.eat("face") => Setting::CullFace(
            match cursor.one_of("a face such as `GL_BACK`", raster::FACES)? {
                [true, true] => CullMode::FrontAndBack,
                [true, false] => CullMode::Front,
                [false, _] => CullMode::Back,
            },
        ),
        "frontface" => Setting::FrontClockwise(either(cursor, "cw", "ccw")?),
        "viewport" if cursor.eat("indexed") => {
            let index = index_below(cursor, "a viewport", limits::MAX_VIEWPORTS)?;
            let rect @ [_, _, width, height] = all_floats(cursor)?;
            if width < 0.0 || height < 0.0 {
                return Err(cursor
                    .error("a viewport's size must be zero or more")
                    .into());
            }
            Setting::Viewport(index as u8, rect)
        }
        "patch" if cursor.eat("parameter") => patch_parameter(cursor)?,
        "polygon" if cursor.eat("mode") => raster::polygon_mode(cursor)?,
        "light" => raster::light(cursor)?,
        _ => return Ok(None),
    }))
}

fn patch_parameter(cursor: &mut Cursor<'_>) -> Parsed<Setting> {
    if cursor.eat("vertices") {
        let most = limits::MAX_PATCH_VERTICES.cast_unsigned();
        let in_range = |c: &mut Cursor<'_>| c.decimal().filter(|n| (1..=most).contains(n));
        let count = cursor.required(&format!("from 1 to {most} vertices"), in_range)?;
        Ok(Setting::PatchVertices(count))
    } else if cursor.eat("default level outer") {
        Ok(Setting::DefaultOuterLevels(all_floats(cursor)?))
    } else if cursor.eat("default level inner") {
        let mut next = || cursor.required("a number", Cursor::c_float);
        Ok(Setting::DefaultInnerLevels([next()?, next()?]))
    } else {
        Err(cursor.expected("`vertices`, `default level outer` or `default level inner`"))
    }
}

/// Whether the next word is `yes`, where it must be that or `no`.
fn either(cursor: &mut Cursor<'_>, yes: &str, no: &str) -> Parsed<bool> {
    cursor.one_of(&format!("`{yes}` or `{no}`"), &[(yes, true), (no, false)])
}

/// Four numbers in C's notation.
fn all_floats(cursor: &mut Cursor<'_>) -> Parsed<[f32; 4]> {
    let mut next = || cursor.required("a number", Cursor::c_float);
    Ok([next()?, next()?, next()?, next()?])
}
