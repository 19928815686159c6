//! The trait that every device implements.

use crate::{
    BufferId, Color, Counters, Dispatch, Draw, ImageDesc, ImageId, ImageView, Patch, Rect, Result,
    ShaderDesc, ShaderId, limits,
};

/// Something that runs shaders.
///
/// One device serves one test at a time. Its ids stay valid until the next [`reset`](Self::reset).
pub trait Device: Send {
    /// The name that results record, such as `cpu`.
    fn name(&self) -> &str;

    /// Forgets every shader, buffer and image, but keeps their memory for the next test.
    fn reset(&mut self, options: &Options);

    /// Prepares one entry point of a SPIR-V module.
    fn create_shader(&mut self, desc: &ShaderDesc<'_>) -> Result<ShaderId>;

    /// Makes a buffer of `size` zero bytes.
    fn create_buffer(&mut self, size: usize) -> Result<BufferId>;

    /// Overwrites part of a buffer.
    fn write_buffer(&mut self, buffer: BufferId, offset: usize, bytes: &[u8]) -> Result<()>;

    /// The contents of a buffer.
    fn read_buffer(&mut self, buffer: BufferId) -> Result<&[u8]>;

    /// Makes an image whose texels are all zero bytes.
    fn create_image(&mut self, desc: &ImageDesc) -> Result<ImageId>;

    /// Overwrites a rectangle with tightly packed texels, row by row from `rect.y`.
    fn write_image(&mut self, view: ImageView, rect: Rect, texels: &[u8]) -> Result<()>;

    /// Sets a rectangle to one colour. A depth image takes the first channel.
    fn clear(&mut self, view: ImageView, rect: Rect, color: Color) -> Result<()>;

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

/// Settings that hold from one [`Device::reset`] to the next.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// Whether to fill in [`Counters::loops`], which slows loops down.
    pub count_loops: bool,
    /// The steps that one invocation may take. See [`limits::STEPS`].
    pub step_limit: u64,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            count_loops: false,
            step_limit: limits::STEPS,
        }
    }
}
