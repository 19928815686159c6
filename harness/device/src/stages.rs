//! The optional parts of a draw between its vertex shader and the rasteriser.

use serde::{Deserialize, Serialize};

use crate::{BufferId, ShaderId, limits};

/// How the patches of a [`Topology::PatchList`](crate::Topology::PatchList) become primitives.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Tessellation {
    /// The vertices in each patch of the draw.
    pub patch_vertices: u32,
    /// The control shader. Without one, as GL allows, patches pass through unchanged.
    pub control_shader: Option<ShaderId>,
    /// The evaluation shader.
    pub evaluation_shader: ShaderId,
    /// The levels of every patch, where there is no control shader.
    pub default_levels: TessLevels,
    /// Whether the domain's origin is at the lower left, as in GL. That reverses the winding.
    pub lower_left_origin: bool,
}

impl Tessellation {
    /// Vulkan's default state, but with no control shader.
    pub fn new(evaluation_shader: ShaderId, patch_vertices: u32) -> Self {
        Self {
            patch_vertices,
            control_shader: None,
            evaluation_shader,
            default_levels: TessLevels::default(),
            lower_left_origin: false,
        }
    }
}

/// How finely a patch is divided.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct TessLevels {
    /// Along each edge.
    pub outer: [f32; 4],
    /// Inside.
    pub inner: [f32; 2],
}

impl Default for TessLevels {
    /// Not at all.
    fn default() -> Self {
        Self {
            outer: [1.0; 4],
            inner: [1.0; 2],
        }
    }
}

/// Transform feedback: where the outputs with an `XfbBuffer` and an `Offset` are recorded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Feedback {
    /// The buffer for each `XfbBuffer`. A draw fills it from its start, with whole primitives.
    pub buffers: [Option<BufferId>; limits::FEEDBACK_BUFFERS],
    /// A buffer of [`Self::COUNTS_SIZE`] bytes that receives two little-endian `u64`s for each
    /// vertex stream: the primitives that were recorded, and those that were generated.
    pub counts: BufferId,
}

impl Feedback {
    /// The bytes that a draw writes to [`Self::counts`].
    pub const COUNTS_SIZE: usize = limits::VERTEX_STREAMS * 2 * size_of::<u64>();

    /// Feedback with no buffer to record into.
    pub fn new(counts: BufferId) -> Self {
        Self {
            buffers: [None; limits::FEEDBACK_BUFFERS],
            counts,
        }
    }
}
