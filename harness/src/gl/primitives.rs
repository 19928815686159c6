//! GL's primitive modes: which of them a program takes, and indices for those that Vulkan lacks.

use std::num::NonZeroU32;
use std::ops::Range;

use snout_compiler::{Program, Stage};
use snout_device::{CullMode, PolygonMode, Topology};
use spirv::ExecutionMode;

use super::script::command::Mode;
use super::state::State;
use super::{Error, Result};

pub(super) fn topology(mode: Mode) -> Topology {
    match mode {
        Mode::Native(topology) => topology,
        Mode::LineLoop => Topology::LineStrip,
        Mode::Quads | Mode::QuadStrip | Mode::Polygon => Topology::TriangleList,
    }
}

/// GL refuses a draw whose primitives the program does not take. A Vulkan driver may draw anything.
pub(super) fn check_fit(mode: Mode, program: &Program) -> Result<()> {
    use ExecutionMode::*;
    use Topology::*;
    let stage = |stage| program.shaders.iter().find(|it| it.stage() == stage);
    let is_declared = |mode| program.shaders.iter().any(|it| it.mode(mode).is_some());
    let topology = topology(mode);
    if (topology == PatchList) != stage(Stage::TessEval).is_some() {
        return Err(Error::script(
            "patches are drawn with tessellation shaders, and only then",
        ));
    }
    let given = match topology {
        PatchList if is_declared(PointMode) => InputPoints,
        PatchList if is_declared(Isolines) => InputLines,
        PointList => InputPoints,
        LineList | LineStrip => InputLines,
        LineListWithAdjacency | LineStripWithAdjacency => InputLinesAdjacency,
        TriangleListWithAdjacency | TriangleStripWithAdjacency => InputTrianglesAdjacency,
        _ => Triangles,
    };
    if stage(Stage::Geometry).is_some_and(|it| it.mode(given).is_none()) {
        return Err(Error::script(
            "the geometry shader takes another kind of primitive",
        ));
    }
    Ok(())
}

/// Devices have one mode for both faces, and would show where a polygon was split.
pub(super) fn polygon_mode(mode: Mode, state: &State) -> Result<PolygonMode> {
    let [front, back] = state.polygon_modes;
    let shown = if state.cull_mode() == CullMode::Front {
        back
    } else {
        front
    };
    if front != back && state.cull_mode() == CullMode::None {
        Err(Error::Unsupported("a polygon mode for each face"))
    } else if shown == PolygonMode::Line && triangles_per_primitive(mode).is_some() {
        Err(Error::Unsupported("outlines of quads and polygons"))
    } else {
        Ok(shown)
    }
}

/// Into how many triangles each of GL's primitives is split. A draw has only one polygon.
pub(super) fn triangles_per_primitive(mode: Mode) -> Option<NonZeroU32> {
    match mode {
        Mode::Native(_) | Mode::LineLoop => None,
        Mode::Quads | Mode::QuadStrip => NonZeroU32::new(2),
        Mode::Polygon => Some(NonZeroU32::MAX),
    }
}

/// The order in which [`topology`] needs `vertices`.
///
/// Each triangle keeps the winding of its polygon, and has the polygon's provoking vertex where the
/// convention looks for it.
pub(super) fn order(mode: Mode, vertices: Range<u32>, provoking_first: bool) -> Vec<u32> {
    let Range { start, end } = vertices;
    let mut indices = Vec::new();
    // Corners in winding order, from the provoking one.
    let mut fan = |corners: &[u32]| {
        for pair in corners[1..].windows(2) {
            indices.extend(match provoking_first {
                true => [corners[0], pair[0], pair[1]],
                false => [pair[0], pair[1], corners[0]],
            });
        }
    };
    let quad_starts = |step| (start..end.saturating_sub(3)).step_by(step);
    match (mode, provoking_first) {
        (Mode::Native(_), _) => return vertices.collect(),
        (Mode::LineLoop, _) if vertices.len() < 2 => {}
        (Mode::LineLoop, _) => return vertices.chain([start]).collect(),
        (Mode::Quads, true) => quad_starts(4).for_each(|v| fan(&[v, v + 1, v + 2, v + 3])),
        (Mode::Quads, false) => quad_starts(4).for_each(|v| fan(&[v + 3, v, v + 1, v + 2])),
        (Mode::QuadStrip, true) => quad_starts(2).for_each(|v| fan(&[v, v + 1, v + 3, v + 2])),
        (Mode::QuadStrip, false) => quad_starts(2).for_each(|v| fan(&[v + 3, v + 2, v, v + 1])),
        (Mode::Polygon, _) => vertices.skip(2).for_each(|v| fan(&[start, v - 1, v])),
    }
    indices
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quads_end_in_their_last_vertex_and_drop_leftovers() {
        assert_eq!(order(Mode::Quads, 2..9, false), [2, 3, 5, 3, 4, 5]);
        assert_eq!(order(Mode::Quads, 0..4, true), [0, 1, 2, 0, 2, 3]);
        let strip = [2, 0, 3, 0, 1, 3, 4, 2, 5, 2, 3, 5];
        assert_eq!(order(Mode::QuadStrip, 0..7, false), strip);
    }

    #[test]
    fn a_polygon_is_provoked_by_its_first_vertex() {
        assert_eq!(order(Mode::Polygon, 1..5, false), [2, 3, 1, 3, 4, 1]);
        assert_eq!(order(Mode::Polygon, 1..4, true), [1, 2, 3]);
    }

    #[test]
    fn a_loop_is_closed() {
        assert_eq!(order(Mode::LineLoop, 4..7, false), [4, 5, 6, 4]);
        assert_eq!(order(Mode::LineLoop, 4..5, false), [0; 0]);
    }
}
