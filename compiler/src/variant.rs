//! The GL state that changes a shader's code.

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
}
