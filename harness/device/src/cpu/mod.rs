//! The software device.

use crate::{
    BufferId, Color, Counters, Device, Dispatch, Draw, Error, ImageDesc, ImageId, ImageView,
    Options, Patch, Rect, Result, ShaderDesc, ShaderId,
};

/// A device that interprets SPIR-V on the calling thread.
#[derive(Default)]
pub struct CpuDevice {}

impl CpuDevice {
    /// A device with default [`Options`] and no resources.
    pub fn new() -> Self {
        Self::default()
    }
}

impl Device for CpuDevice {
    fn name(&self) -> &str {
        "cpu"
    }
    fn reset(&mut self, _: &Options) {}
    fn create_shader(&mut self, _: &ShaderDesc<'_>) -> Result<ShaderId> {
        Err(Error::unsupported("shaders"))
    }
    fn create_buffer(&mut self, _: usize) -> Result<BufferId> {
        Err(Error::unsupported("buffers"))
    }
    fn write_buffer(&mut self, _: BufferId, _: usize, _: &[u8]) -> Result<()> {
        Err(Error::unsupported("buffers"))
    }
    fn read_buffer(&mut self, _: BufferId) -> Result<&[u8]> {
        Err(Error::unsupported("buffers"))
    }
    fn create_image(&mut self, _: &ImageDesc) -> Result<ImageId> {
        Err(Error::unsupported("images"))
    }
    fn write_image(&mut self, _: ImageView, _: Rect, _: &[u8]) -> Result<()> {
        Err(Error::unsupported("images"))
    }
    fn clear(&mut self, _: ImageView, _: Rect, _: Color) -> Result<()> {
        Err(Error::unsupported("images"))
    }
    fn read_image(&mut self, _: ImageView, _: Rect, _: &mut dyn FnMut(Patch<'_>)) -> Result<()> {
        Err(Error::unsupported("images"))
    }
    fn draw(&mut self, _: &Draw<'_>) -> Result<()> {
        Err(Error::unsupported("draws"))
    }
    fn dispatch(&mut self, _: &Dispatch<'_>) -> Result<()> {
        Err(Error::unsupported("dispatches"))
    }
    fn counters(&mut self, _: ShaderId) -> Option<Counters> {
        None
    }
}
