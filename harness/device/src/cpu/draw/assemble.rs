//! Grouping vertices into primitives.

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
}

/// The primitives of one instance. Vertices left over at the end make none.
pub(super) fn primitives(draw: &Draw<'_>) -> impl Iterator<Item = Primitive> + use<> {
    let (topology, provoking) = (draw.topology, draw.provoking_vertex);
    let (needed, step) = match topology {
        Topology::PointList => (1, 1),
        Topology::LineList => (2, 2),
        Topology::LineStrip => (2, 1),
        Topology::TriangleList => (3, 3),
        Topology::TriangleStrip | Topology::TriangleFan => (3, 1),
        Topology::LineListWithAdjacency => (4, 4),
        Topology::LineStripWithAdjacency => (4, 1),
        Topology::TriangleListWithAdjacency => (6, 6),
        Topology::TriangleStripWithAdjacency => (6, 2),
    };
    let count = draw
        .count
        .checked_sub(needed)
        .map_or(0, |spare| spare / step + 1);
    (0..count).map(move |id| primitive(topology, provoking, id, id * step))
}

/// The primitive whose vertices start at `at`.
fn primitive(topology: Topology, provoking: ProvokingVertex, id: u32, at: u32) -> Primitive {
    // In order of the draw, except that a fan's centre comes first.
    let (corners, mut vertices) = match topology {
        Topology::PointList => (1, [at; 3]),
        Topology::LineList | Topology::LineStrip => (2, [at, at + 1, at + 1]),
        Topology::LineListWithAdjacency | Topology::LineStripWithAdjacency => {
            (2, [at + 1, at + 2, at + 2])
        }
        Topology::TriangleList | Topology::TriangleStrip => (3, [at, at + 1, at + 2]),
        Topology::TriangleFan => (3, [0, at + 1, at + 2]),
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
    if is_strip && id % 2 == 1 {
        vertices.swap(0, 1);
    }
    Primitive {
        corners,
        vertices,
        provoking,
        id,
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
        primitives(&draw)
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
