//! Grouping vertices into primitives.

use std::ops::Range;

use crate::{Draw, ProvokingVertex, Topology};

/// A point, line or triangle. Its vertices are known by their places in the draw.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Primitive {
    /// 1, 2 or 3.
    pub(super) corners: usize,
    /// In winding order. The last of a point or line is repeated.
    pub(super) vertices: [u32; 3],
    /// The vertex that supplies flat inputs.
    pub(super) provoking: u32,
    /// Its `PrimitiveId`.
    pub(super) id: u32,
    /// Only stream 0 is rasterised.
    pub(super) stream: usize,
}

/// A primitive as a geometry shader and transform feedback see it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct WholePrimitive {
    /// With the adjacent ones, if it has any. The rest of the array means nothing.
    pub(super) vertices: [u32; 6],
    pub(super) id: u32,
}

impl Primitive {
    /// A primitive of stream 0 with one, two or three corners.
    pub(super) fn new(corners: &[u32], provoking: ProvokingVertex, id: u32) -> Self {
        let vertices = [0, 1, 2].map(|nth| corners[nth.min(corners.len() - 1)]);
        Self {
            corners: corners.len(),
            vertices,
            provoking: match provoking {
                ProvokingVertex::First => vertices[0],
                ProvokingVertex::Last => vertices[2],
            },
            id,
            stream: 0,
        }
    }

    /// Its corners, turned so that the provoking one is where the convention looks for it.
    pub(super) fn whole(&self, provoking: ProvokingVertex) -> WholePrimitive {
        let [a, b, c] = self.vertices;
        let is_turned = provoking == ProvokingVertex::First && a != self.provoking;
        WholePrimitive {
            vertices: match is_turned {
                true => [b, c, a, 0, 0, 0],
                false => [a, b, c, 0, 0, 0],
            },
            id: self.id,
        }
    }
}

/// The vertices of one primitive, adjacent ones included, and those from its start to the next's.
pub(super) fn size_and_step(topology: Topology) -> (u32, u32) {
    match topology {
        // The size of a patch is not the topology's to say.
        Topology::PointList | Topology::PatchList => (1, 1),
        Topology::LineList => (2, 2),
        Topology::LineStrip => (2, 1),
        Topology::TriangleList => (3, 3),
        Topology::TriangleStrip | Topology::TriangleFan => (3, 1),
        Topology::LineListWithAdjacency => (4, 4),
        Topology::LineStripWithAdjacency => (4, 1),
        Topology::TriangleListWithAdjacency => (6, 6),
        Topology::TriangleStripWithAdjacency => (6, 2),
    }
}

/// The primitives of a draw, each by its place in a run of vertices, and with that run.
/// Vertices left over at the end of a run make none.
fn places(topology: Topology, runs: &[Range<u32>]) -> impl Iterator<Item = (u32, Range<u32>)> {
    let (needed, step) = size_and_step(topology);
    runs.iter().flat_map(move |run| {
        let spare = (run.end - run.start).checked_sub(needed);
        (0..spare.map_or(0, |spare| spare / step + 1)).map(|nth| (nth, run.clone()))
    })
}

/// The primitives of one instance, for a geometry shader.
pub(super) fn whole_primitives<'a>(
    draw: &Draw<'_>,
    runs: &'a [Range<u32>],
) -> impl Iterator<Item = WholePrimitive> + use<'a> {
    let topology = draw.topology;
    let provoking = draw.provoking_vertex;
    let (size, step) = size_and_step(topology);
    places(topology, runs)
        .zip(0..)
        .map(move |((nth, run), id)| {
            let at = run.start + nth * step;
            let vertices = match topology {
                _ if size <= 3 => {
                    return primitive(topology, provoking, run.start, nth, id).whole(provoking);
                }
                Topology::TriangleStripWithAdjacency => {
                    let before = if nth == 0 { at + 1 } else { at - 2 };
                    let after = if at + 8 <= run.end { at + 6 } else { at + 5 };
                    match (nth % 2, provoking) {
                        (0, _) => [at, before, at + 2, after, at + 4, at + 3],
                        (_, ProvokingVertex::First) => [at, at + 3, at + 4, after, at + 2, before],
                        (_, ProvokingVertex::Last) => [at + 2, before, at, at + 3, at + 4, after],
                    }
                }
                _ => [0, 1, 2, 3, 4, 5].map(|vertex| at + vertex),
            };
            WholePrimitive { vertices, id }
        })
}

/// The primitives of one instance. A restart does not reset their ids.
pub(super) fn primitives<'a>(
    draw: &Draw<'_>,
    runs: &'a [Range<u32>],
) -> impl Iterator<Item = Primitive> + use<'a> {
    let topology = draw.topology;
    let provoking = draw.provoking_vertex;
    let places = places(topology, runs).zip(0..);
    places.map(move |((nth, run), id)| primitive(topology, provoking, run.start, nth, id))
}

/// The nth primitive of the run of vertices that starts at `first`.
fn primitive(
    topology: Topology,
    provoking: ProvokingVertex,
    first: u32,
    nth: u32,
    id: u32,
) -> Primitive {
    let at = first + nth * size_and_step(topology).1;
    // In order of the draw, except that a fan's centre comes first.
    let (corners, mut vertices) = match topology {
        Topology::PointList | Topology::PatchList => (1, [at; 3]),
        Topology::LineList | Topology::LineStrip => (2, [at, at + 1, at + 1]),
        Topology::LineListWithAdjacency | Topology::LineStripWithAdjacency => {
            (2, [at + 1, at + 2, at + 2])
        }
        Topology::TriangleList | Topology::TriangleStrip => (3, [at, at + 1, at + 2]),
        Topology::TriangleFan => (3, [first, at + 1, at + 2]),
        Topology::TriangleListWithAdjacency | Topology::TriangleStripWithAdjacency => {
            (3, [at, at + 2, at + 4])
        }
    };
    let provoking = match (provoking, topology) {
        (ProvokingVertex::Last, _) => vertices[2],
        (ProvokingVertex::First, Topology::TriangleFan) => vertices[1],
        (ProvokingVertex::First, _) => vertices[0],
    };
    let is_strip = matches!(
        topology,
        Topology::TriangleStrip | Topology::TriangleStripWithAdjacency
    );
    if is_strip && nth % 2 == 1 {
        vertices.swap(0, 1);
    }
    Primitive {
        corners,
        vertices,
        provoking,
        id,
        stream: 0,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{ShaderId, Viewport};

    fn assemble(
        topology: Topology,
        count: u32,
        provoking: ProvokingVertex,
    ) -> Vec<([u32; 3], u32)> {
        let mut draw = Draw::new(
            ShaderId(0),
            topology,
            count,
            Viewport::new(0.0, 0.0, 1.0, 1.0),
        );
        draw.provoking_vertex = provoking;
        primitives(&draw, std::slice::from_ref(&(0..count)))
            .map(|primitive| (primitive.vertices, primitive.provoking))
            .collect()
    }

    #[test]
    fn strips_keep_their_winding_and_provoking_vertex() {
        let strip = |provoking| assemble(Topology::TriangleStrip, 4, provoking);
        assert_eq!(
            strip(ProvokingVertex::First),
            [([0, 1, 2], 0), ([2, 1, 3], 1)]
        );
        assert_eq!(
            strip(ProvokingVertex::Last),
            [([0, 1, 2], 2), ([2, 1, 3], 3)]
        );
    }

    /// The rows of table 10.1 in the GL 4.6 specification, counted from 0.
    #[test]
    fn a_strip_with_adjacency_has_special_ends() {
        let strip = |count| -> Vec<[u32; 6]> {
            let viewport = Viewport::new(0.0, 0.0, 1.0, 1.0);
            let topology = Topology::TriangleStripWithAdjacency;
            let mut draw = Draw::new(ShaderId(0), topology, count, viewport);
            draw.provoking_vertex = ProvokingVertex::Last;
            whole_primitives(&draw, std::slice::from_ref(&(0..count)))
                .map(|p| p.vertices)
                .collect()
        };
        assert_eq!(strip(7), [[0, 1, 2, 5, 4, 3]]);
        let first = [0, 1, 2, 6, 4, 3];
        let middle = [4, 0, 2, 5, 6, 8];
        let last = [4, 2, 6, 9, 8, 7];
        assert_eq!(strip(10), [first, middle, last]);
    }

    #[test]
    fn the_centre_of_a_fan_never_provokes() {
        let fan = assemble(Topology::TriangleFan, 4, ProvokingVertex::First);
        assert_eq!(fan, [([0, 1, 2], 1), ([0, 2, 3], 2)]);
    }

    #[test]
    fn adjacent_and_leftover_vertices_are_ignored() {
        let last = ProvokingVertex::Last;
        assert_eq!(assemble(Topology::TriangleList, 2, last), []);
        assert_eq!(
            assemble(Topology::LineListWithAdjacency, 7, last),
            [([1, 2, 2], 2)]
        );
        let strip = assemble(Topology::TriangleStripWithAdjacency, 9, last);
        assert_eq!(strip, [([0, 2, 4], 4), ([4, 2, 6], 6)]);
    }
}
