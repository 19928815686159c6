//! Where in a stage GL's state takes hold. The linker says so, and the variants read it.

use crate::ir::Variable;

/// What the variants need to know about one stage.
#[derive(Clone, Debug, Default)]
pub(crate) struct Hooks {
    /// Whether it is the last stage that makes vertices.
    pub(crate) feeds_rasterizer: bool,
    /// The locations of the compatibility colours that it writes for the rasteriser.
    pub(crate) clamped_locations: Vec<u32>,
    pub(crate) clip_vertex: Option<ClipVertex>,
    /// The compatibility colours that a fragment shader reads.
    pub(crate) colors: Vec<Color>,
    /// Whether a fragment shader writes `gl_FragColor`.
    pub(crate) broadcasts_color: bool,
    /// Whether a compute shader leaves the size of its workgroups to the dispatch.
    pub(crate) lacks_group_size: bool,
}

/// Where `gl_ClipVertex` and the planes that it is tested against are.
#[derive(Clone, Debug)]
pub(crate) struct ClipVertex {
    /// `None` if `gl_Position` stands in for it.
    pub(crate) location: Option<u32>,
    /// The default block.
    pub(crate) block: Variable,
    /// The member of it that holds the planes.
    pub(crate) member: u32,
}

/// The locations of `gl_Color` or `gl_SecondaryColor`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Color {
    pub(crate) front: u32,
    pub(crate) back: Option<u32>,
    /// False if the shader gives an interpolation qualifier.
    pub(crate) follows_shade_model: bool,
}
