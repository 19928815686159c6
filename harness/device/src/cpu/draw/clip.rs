//! Clipping primitives, and taking them to the framebuffer's coordinates.
//!
//! Outputs are never clipped. A corner that clipping makes only remembers where in the original
//! primitive it lies, and fragments interpolate between the original vertices.

use smallvec::SmallVec;
use spirv::BuiltIn;

use super::assemble::Primitive;
use super::raster::{Corner, Position, Shape};
use super::vertex::Vertices;
use crate::cpu::bytecode::{Program, Slot};
use crate::limits;
use crate::{Draw, Result, Viewport};

/// Triangles are cut at the sides only where they reach this many pixels from the viewport's centre.
/// Up to there the rasteriser is exact, so it does the cutting without moving an edge.
const GUARD_BAND: f32 = 65_536.0;

/// The least `w` that is drawn. It only matters where depth is not clipped.
const MIN_W: f32 = 1e-30;

/// A point of a primitive, in clip space.
#[derive(Clone, Copy)]
struct ClipVertex {
    position: [f32; 4],
    /// The weights of the primitive's second and third vertex.
    weights: [f32; 2],
}

/// One side of the clip volume.
#[derive(Clone, Copy)]
enum Boundary {
    /// The factors of x, y, z and w, and a constant. Points whose sum is negative are outside.
    Plane([f32; 4], f32),
    /// A `ClipDistance`, as an index among the outputs.
    Distance(usize),
}

/// What a draw clips against.
pub(super) struct Clipper {
    boundaries: SmallVec<[Boundary; 8]>,
    /// The indices among the outputs of these built-ins.
    position: [Option<usize>; 4],
    pub(super) point_size: Option<usize>,
    pub(super) line_width: f32,
    cull_distances: SmallVec<[usize; 2]>,
    viewport: Viewport,
    negative_one_to_one: bool,
}

type Polygon = SmallVec<[ClipVertex; 8]>;

impl Clipper {
    pub(super) fn new(draw: &Draw<'_>, program: &Program) -> Self {
        let output = |builtin, word| program.output(Slot::BuiltIn(builtin, word));
        let distances = |builtin| {
            (0..limits::CLIP_DISTANCES.maximum as u32).map_while(move |word| output(builtin, word))
        };
        let mut boundaries = SmallVec::new();
        if !draw.depth_clamp {
            let near = if draw.negative_one_to_one { 1.0 } else { 0.0 };
            boundaries.push(Boundary::Plane([0.0, 0.0, 1.0, near], 0.0));
            boundaries.push(Boundary::Plane([0.0, 0.0, -1.0, 1.0], 0.0));
        }
        let reach = |side: f32| (2.0 * GUARD_BAND / side.abs()).clamp(1.0, 2.0 * GUARD_BAND);
        for sign in [1.0, -1.0] {
            boundaries.push(Boundary::Plane(
                [sign, 0.0, 0.0, reach(draw.viewport.width)],
                0.0,
            ));
            boundaries.push(Boundary::Plane(
                [0.0, sign, 0.0, reach(draw.viewport.height)],
                0.0,
            ));
        }
        boundaries.push(Boundary::Plane([0.0, 0.0, 0.0, 1.0], -MIN_W));
        let enabled = distances(BuiltIn::ClipDistance).enumerate();
        let enabled = enabled.filter(|(bit, _)| (draw.clip_distances >> bit) & 1 != 0);
        boundaries.extend(enabled.map(|(_, output)| Boundary::Distance(output)));
        Self {
            boundaries,
            position: [0, 1, 2, 3].map(|word| output(BuiltIn::Position, word)),
            point_size: output(BuiltIn::PointSize, 0),
            line_width: draw.line_width,
            cull_distances: distances(BuiltIn::CullDistance).collect(),
            viewport: draw.viewport,
            negative_one_to_one: draw.negative_one_to_one,
        }
    }

    /// Gives `emit` the visible part of a primitive. That of a triangle may be several shapes.
    pub(super) fn clip(
        &self,
        primitive: &Primitive,
        vertices: &Vertices,
        emit: &mut dyn FnMut(Shape) -> Result<()>,
    ) -> Result<()> {
        let outputs = |output: usize| {
            primitive
                .vertices
                .map(|vertex| vertices.float(vertex, Some(output)))
        };
        let is_culled = |&output: &usize| outputs(output).iter().all(|&distance| distance < 0.0);
        let positions = primitive
            .vertices
            .map(|vertex| self.position.map(|word| vertices.float(vertex, word)));
        let is_finite = positions.as_flattened().iter().all(|word| word.is_finite());
        if !is_finite || self.cull_distances.iter().any(is_culled) {
            return Ok(());
        }

        let weights = [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0]];
        let corner = |corner: usize| ClipVertex {
            position: positions[corner],
            weights: weights[corner],
        };
        let mut polygon: Polygon = (0..primitive.corners).map(corner).collect();
        for boundary in &self.boundaries {
            match *boundary {
                Boundary::Plane([a, b, c, d], constant) => cut(&mut polygon, |vertex| {
                    let [x, y, z, w] = vertex.position;
                    a * x + b * y + c * z + d * w + constant
                }),
                Boundary::Distance(output) => {
                    let [a, b, c] = outputs(output);
                    cut(
                        &mut polygon,
                        |&ClipVertex {
                             weights: [s, t], ..
                         }| (1.0 - s - t) * a + s * b + t * c,
                    );
                }
            }
        }

        let w = positions.map(|position| position[3]);
        let corner = |vertex: &ClipVertex| self.project(vertex, w);
        match (primitive.corners, polygon.as_slice()) {
            (1, [point]) if is_in_view(point) => {
                let size = vertices.float(primitive.vertices[0], self.point_size);
                emit(Shape::point(corner(point), size))
            }
            (2, [start, end]) => emit(Shape::line([corner(start), corner(end)], self.line_width)),
            (3, [first, rest @ ..]) => rest.windows(2).try_for_each(|pair| {
                emit(Shape::Triangle([
                    corner(first),
                    corner(&pair[0]),
                    corner(&pair[1]),
                ]))
            }),
            _ => Ok(()),
        }
    }

    /// Divides by `w` and applies the viewport. `original_w` is that of the primitive's vertices.
    fn project(&self, vertex: &ClipVertex, original_w: [f32; 3]) -> Corner {
        let [x, y, z, w] = vertex.position;
        let [s, t] = vertex.weights;
        let inverse_w = 1.0 / w;
        let Viewport {
            width,
            height,
            min_depth,
            max_depth,
            ..
        } = self.viewport;
        let place = |value: f32, start: f32, side: f32| {
            value * inverse_w * (side / 2.0) + (start + side / 2.0)
        };
        let depth = if self.negative_one_to_one {
            place(z, min_depth, max_depth - min_depth)
        } else {
            z * inverse_w * (max_depth - min_depth) + min_depth
        };
        Corner {
            position: Position::snap(
                place(x, self.viewport.x, width),
                place(y, self.viewport.y, height),
            ),
            depth,
            inverse_w,
            weights_over_w: [s * inverse_w, t * inverse_w],
            linear_weights: [s * original_w[1] / w, t * original_w[2] / w],
        }
    }
}

/// A point is dropped whole when its centre is outside the view.
fn is_in_view(point: &ClipVertex) -> bool {
    let [x, y, _, w] = point.position;
    x.abs() <= w && y.abs() <= w
}

/// Keeps the part of a point, line or convex polygon where `distance` is not negative.
#[inline]
fn cut(polygon: &mut Polygon, distance: impl Fn(&ClipVertex) -> f32) {
    if polygon.iter().all(|vertex| distance(vertex) >= 0.0) {
        return;
    }
    let old = std::mem::take(polygon);
    if old.iter().any(|vertex| distance(vertex).is_nan()) {
        return;
    }
    for (index, vertex) in old.iter().enumerate() {
        let next = &old[(index + 1) % old.len()];
        let here = distance(vertex);
        let there = distance(next);
        if here >= 0.0 {
            polygon.push(*vertex);
        }
        // A line has no edge from its end back to its start.
        let has_edge = old.len() > 2 || index == 0;
        // Going from the inside out gives two triangles that share an edge the same new corner.
        match (here >= 0.0, there >= 0.0) {
            (true, false) if has_edge => polygon.push(between(vertex, next, here / (here - there))),
            (false, true) if has_edge => {
                polygon.push(between(next, vertex, there / (there - here)))
            }
            _ => {}
        }
    }
}

fn between(from: &ClipVertex, to: &ClipVertex, fraction: f32) -> ClipVertex {
    let mix = |from: f32, to: f32| from + fraction * (to - from);
    ClipVertex {
        position: std::array::from_fn(|axis| mix(from.position[axis], to.position[axis])),
        weights: std::array::from_fn(|axis| mix(from.weights[axis], to.weights[axis])),
    }
}
