//! Drawing only the edges or the corners of a triangle.

use smallvec::SmallVec;

use super::assemble::Primitive;
use super::clip::Clipper;
use super::fragment::FragmentStage;
use super::raster::{Corner, Shape};
use super::vertex::Vertices;
use crate::{PolygonMode, Result};

/// The triangle is clipped and culled as a whole, and its lines or points have its face and bias.
pub(super) fn draw(
    mode: PolygonMode,
    primitive: &Primitive,
    vertices: &Vertices,
    clipper: &Clipper,
    stage: &mut FragmentStage<'_>,
) -> Result<()> {
    let (mut polygon, mut facing) = (SmallVec::<[Corner; 8]>::new(), None);
    clipper.clip(primitive, vertices, &mut |triangle| {
        // The triangles make a fan, so each after the first has one new corner.
        let known = polygon.len().min(2);
        polygon.extend_from_slice(&triangle.corners()[known..]);
        facing = facing.or_else(|| stage.facing(&triangle));
        Ok(())
    })?;
    let Some(facing) = facing else {
        return Ok(());
    };
    let [a, b, c] = primitive
        .vertices
        .map(|vertex| vertices.float(vertex, clipper.point_size));
    for (index, &corner) in polygon.iter().enumerate() {
        let shape = if mode == PolygonMode::Line {
            Shape::line(
                [corner, polygon[(index + 1) % polygon.len()]],
                clipper.line_width,
            )
        } else {
            let [s, t] = corner
                .weights_over_w
                .map(|weight| weight / corner.inverse_w);
            Shape::point(corner, a + s * (b - a) + t * (c - a))
        };
        stage.draw_facing(primitive, vertices, shape, facing)?;
    }
    Ok(())
}
