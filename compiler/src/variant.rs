//! The GL state that changes a shader's code.

use std::num::NonZeroU32;

/// Selects one variant of a shader. The default adds no code.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Variant {
    /// The compatibility colours are not interpolated.
    pub flat_shading: bool,
    /// Back faces take the back colours.
    pub two_sided: bool,
    /// Vertex colours are clamped to 0…1.
    pub clamp_vertex_color: bool,
    /// The enabled clip planes, one bit each.
    pub clip_planes: u8,
    /// Points are one pixel wide, whatever `gl_PointSize` says.
    pub fixed_point_size: bool,
    /// How many colour attachments `gl_FragColor` is copied to.
    pub draw_buffers: u8,
    /// How many of the device's triangles share a `gl_PrimitiveID`, if GL's primitives were split.
    pub triangles_per_primitive: Option<NonZeroU32>,
    /// The draw has no indices, so `gl_BaseVertex` is 0 and not, as in Vulkan, its first vertex.
    pub zero_base_vertex: bool,
}
