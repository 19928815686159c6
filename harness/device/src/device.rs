//! The trait that every device implements.

use crate::limits;
use crate::{
    BufferId, Color, Counters, Dispatch, Draw, DriverStatistics, ImageDesc, ImageId, ImageView,
    Invocation, Patch, Rect, Result, ShaderDesc, ShaderId, Unsupported, Watching,
};

/// Something that runs shaders.
///
/// One device serves one test at a time. Its ids stay valid until the next [`reset`](Self::reset).
pub trait Device: Send {
    /// The name that results record, such as `cpu`.
    fn name(&self) -> &str;

    /// What it can do.
    fn abilities(&self) -> Abilities {
        Abilities::default()
    }

    /// Forgets every shader, buffer and image, but keeps their memory for the next test.
    fn reset(&mut self, options: &Options);

    /// Prepares one entry point of a SPIR-V module.
    fn create_shader(&mut self, desc: &ShaderDesc<'_>) -> Result<ShaderId>;

    /// Builds a pipeline of these shaders, given in their order there, and runs nothing. Its state
    /// is fixed, so that the statistics depend on the shaders alone.
    fn compile(&mut self, _shaders: &[ShaderId]) -> Result<Vec<DriverStatistics>> {
        Ok(Vec::new())
    }

    /// Makes a buffer of `size` zero bytes.
    fn create_buffer(&mut self, size: usize) -> Result<BufferId>;

    /// Overwrites part of a buffer.
    fn write_buffer(&mut self, buffer: BufferId, offset: usize, bytes: &[u8]) -> Result<()>;

    /// The contents of a buffer.
    fn read_buffer(&mut self, buffer: BufferId) -> Result<&[u8]>;

    /// The address through which shaders reach a buffer's first byte. An access at an address in
    /// no buffer reads zero, or is dropped.
    fn buffer_address(&mut self, buffer: BufferId) -> Result<u64>;

    /// Makes an image whose texels are all zero bytes.
    fn create_image(&mut self, desc: &ImageDesc) -> Result<ImageId>;

    /// Overwrites a rectangle with tightly packed texels, row by row from `rect.y`.
    fn write_image(&mut self, view: ImageView, rect: Rect, texels: &[u8]) -> Result<()>;

    /// Sets all samples of a rectangle to one colour. Depth and stencil are channels too.
    fn clear(&mut self, view: ImageView, rect: Rect, color: Color) -> Result<()>;

    /// Sets the depth or the stencil index of all samples of a rectangle, or both. What is not
    /// given stays, and what the image does not hold is passed over.
    fn clear_depth_stencil(
        &mut self,
        view: ImageView,
        rect: Rect,
        depth: Option<f32>,
        stencil: Option<u8>,
    ) -> Result<()>;

    /// Sets a rectangle of an image with one sample to the mean of another's samples, or to its
    /// first sample unless they are colours of floats. The images must have the same format.
    fn resolve(&mut self, _from: ImageView, _to: ImageView, _rect: Rect) -> Result<()> {
        Err(Unsupported::Multisampling.into())
    }

    /// Visits the texels of a rectangle as solid patches, so that a solid area costs one call.
    ///
    /// The patches depend on the texels alone, never on how they were drawn or are stored, so a
    /// hash of the patches is a hash of the image. Equal neighbouring rows form a band, and each
    /// band is cut into maximal runs of one texel. Bands come by rising `y`, runs by rising `x`.
    fn read_image(
        &mut self,
        view: ImageView,
        rect: Rect,
        visit: &mut dyn FnMut(Patch<'_>),
    ) -> Result<()>;

    /// Draws primitives.
    fn draw(&mut self, draw: &Draw<'_>) -> Result<()>;

    /// Runs a grid of workgroups.
    fn dispatch(&mut self, dispatch: &Dispatch<'_>) -> Result<()>;

    /// What a shader has run since it was created, or `None` if this device cannot count.
    fn counters(&mut self, shader: ShaderId) -> Option<Counters>;
}

/// How devices differ in kind. The default is that of an interpreter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Abilities {
    /// Whether it runs shaders. Otherwise all that it can do is [compile](Device::compile) them.
    pub runs: bool,
    /// Whether it has [`Counters`].
    pub counts: bool,
    /// Whether it has a compiler of its own.
    pub compiles: bool,
    /// Whether that compiler reports [`DriverStatistics`].
    pub has_statistics: bool,
    /// The least and the greatest [`ShaderDesc::subgroup_size`].
    pub subgroup_sizes: (u32, u32),
}

impl Default for Abilities {
    fn default() -> Self {
        Self {
            runs: true,
            counts: true,
            compiles: false,
            has_statistics: false,
            subgroup_sizes: limits::SUBGROUP_SIZES,
        }
    }
}

/// Settings that hold from one [`Device::reset`] to the next.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// Whether to fill in [`Counters::loops`], which slows loops down.
    pub count_loops: bool,
    /// What else to fill [`Counters`] with.
    pub watching: Watching,
    /// The one invocation of each stage whose printed lines are wanted, if not all are.
    pub printing: Option<Invocation>,
    /// The steps that one invocation may take. See [`limits::STEPS`].
    pub step_limit: u64,
    /// The work that may be done until the next reset. See [`limits::WORK`].
    pub work_limit: u64,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            count_loops: false,
            watching: Watching::Nothing,
            printing: None,
            step_limit: limits::STEPS.maximum,
            work_limit: limits::WORK.maximum,
        }
    }
}
