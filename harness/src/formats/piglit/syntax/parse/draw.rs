//! `draw`, `multidraw` and `compute`.

use snout_device::Topology;

use super::{Cursor, Parsed, Read};
use crate::gl::script::command::{Command, Draw, Mode, Vertices};

const MODES: &[(&str, Mode)] = {
    use Mode::Native;
    use Topology::*;
    &[
        ("GL_POINTS", Native(PointList)),
        ("GL_LINES", Native(LineList)),
        ("GL_LINE_STRIP", Native(LineStrip)),
        ("GL_LINE_LOOP", Mode::LineLoop),
        ("GL_TRIANGLES", Native(TriangleList)),
        ("GL_TRIANGLE_STRIP", Native(TriangleStrip)),
        ("GL_TRIANGLE_FAN", Native(TriangleFan)),
        ("GL_PATCHES", Native(PatchList)),
        ("GL_QUADS", Mode::Quads),
        ("GL_QUAD_STRIP", Mode::QuadStrip),
        ("GL_POLYGON", Mode::Polygon),
        ("GL_LINES_ADJACENCY", Native(LineListWithAdjacency)),
        ("GL_LINE_STRIP_ADJACENCY", Native(LineStripWithAdjacency)),
        ("GL_TRIANGLES_ADJACENCY", Native(TriangleListWithAdjacency)),
        (
            "GL_TRIANGLE_STRIP_ADJACENCY",
            Native(TriangleStripWithAdjacency),
        ),
    ]
};

pub(super) fn draw(cursor: &mut Cursor<'_>) -> Read<Draw> {
    if cursor.eat("rect") {
        rect(cursor, false)
    } else if cursor.eat("instanced rect") {
        rect(cursor, true)
    } else if cursor.eat("arrays") {
        arrays(cursor)
    } else if cursor.eat("elements") {
        Ok(once(Vertices::Elements {
            mode: mode(cursor)?,
            count: cursor.unsigned()?,
            base_vertex: cursor.required("a base vertex", Cursor::decimal)?,
        }))
    } else {
        let forms = "`rect`, `instanced rect`, `arrays` or `elements`";
        Err(cursor.expected(forms).into())
    }
}

fn once(vertices: Vertices) -> Draw {
    Draw {
        vertices,
        instances: 1,
        base_instance: 0,
        feedback: false,
    }
}

fn mode(cursor: &mut Cursor<'_>) -> Read<Mode> {
    Ok(cursor.one_of("a primitive mode such as `GL_TRIANGLES`", MODES)?)
}

fn rect(cursor: &mut Cursor<'_>, instanced: bool) -> Read<Draw> {
    let in_pixels = cursor.eat("ortho");
    let is_patch = cursor.eat("patch");
    let textured = !in_pixels && !instanced && cursor.eat("tex");
    let instances = if instanced { cursor.unsigned()? } else { 1 };
    let vertices = Vertices::Rect {
        rect: cursor.floats()?,
        in_pixels,
        is_patch,
        texture: textured.then(|| cursor.floats()).transpose()?,
    };
    Ok(Draw {
        instances,
        ..once(vertices)
    })
}

pub(super) fn arrays(cursor: &mut Cursor<'_>) -> Read<Draw> {
    let instanced = cursor.eat("instanced");
    let based = instanced && cursor.eat("base");
    Ok(Draw {
        vertices: Vertices::Arrays {
            mode: mode(cursor)?,
            first: cursor.unsigned()?,
            count: cursor.unsigned()?,
        },
        instances: if instanced { cursor.unsigned()? } else { 1 },
        base_instance: if based { cursor.unsigned()? } else { 0 },
        feedback: false,
    })
}

pub(super) fn multi_draw(cursor: &mut Cursor<'_>) -> Read<Draw> {
    let mode = mode(cursor)?;
    let draws = cursor.unsigned()?;
    let mut ranges = (0..draws)
        .map(|_| Ok((cursor.unsigned()?, 0)))
        .collect::<Parsed<Vec<_>>>()?;
    for (_, count) in &mut ranges {
        *count = cursor.unsigned()?;
    }
    Ok(once(Vertices::MultiArrays { mode, ranges }))
}

pub(super) fn dispatch(cursor: &mut Cursor<'_>) -> Parsed<Command<'static>> {
    let has_size = cursor.eat("group size");
    Ok(Command::Compute {
        groups: triple(cursor)?,
        size: has_size.then(|| triple(cursor)).transpose()?,
    })
}

fn triple(cursor: &mut Cursor<'_>) -> Parsed<[u32; 3]> {
    Ok([cursor.unsigned()?, cursor.unsigned()?, cursor.unsigned()?])
}
