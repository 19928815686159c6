//! The cpu device with far lower limits, so that a fuzzer's time goes to many inputs.

use snout_device::cpu::CpuDevice;
use snout_device::{
    BufferId, Color, Counters, Device, Dispatch, Draw, Error, ImageDesc, ImageId, ImageView,
    Options, Patch, Rect, Result, ShaderDesc, ShaderId,
};

const STEPS: u64 = 2000;
/// It ends a `REPEAT` of draws that are each small enough.
const WORK: u64 = 1 << 24;
const BUFFER_BYTES: u64 = 1 << 20;
const TEXELS: u64 = 1 << 17;
const VERTICES: u64 = 64;
const WORKGROUPS: u64 = 16;

#[derive(Default)]
pub(super) struct SmallDevice(CpuDevice);

fn check(factors: &[u32], most: u64) -> Result<()> {
    let factors = factors.iter().map(|&factor| u64::from(factor.max(1)));
    if factors.fold(1, u64::saturating_mul) > most {
        return Err(Error::WorkLimit { maximum: most });
    }
    Ok(())
}

impl Device for SmallDevice {
    fn name(&self) -> &str {
        self.0.name()
    }

    fn reset(&mut self, options: &Options) {
        let mut options = options.clone();
        options.step_limit = STEPS;
        options.work_limit = WORK;
        self.0.reset(&options);
    }

    fn create_shader(&mut self, desc: &ShaderDesc<'_>) -> Result<ShaderId> {
        self.0.create_shader(desc)
    }

    fn create_buffer(&mut self, size: usize) -> Result<BufferId> {
        check(&[size.try_into().unwrap_or(u32::MAX)], BUFFER_BYTES)?;
        self.0.create_buffer(size)
    }

    fn write_buffer(&mut self, buffer: BufferId, offset: usize, bytes: &[u8]) -> Result<()> {
        self.0.write_buffer(buffer, offset, bytes)
    }

    fn read_buffer(&mut self, buffer: BufferId) -> Result<&[u8]> {
        self.0.read_buffer(buffer)
    }

    fn buffer_address(&mut self, buffer: BufferId) -> Result<u64> {
        self.0.buffer_address(buffer)
    }

    fn create_image(&mut self, desc: &ImageDesc) -> Result<ImageId> {
        check(&[desc.width, desc.height, desc.layers], TEXELS)?;
        self.0.create_image(desc)
    }

    fn write_image(&mut self, view: ImageView, rect: Rect, texels: &[u8]) -> Result<()> {
        self.0.write_image(view, rect, texels)
    }

    fn clear(&mut self, view: ImageView, rect: Rect, color: Color) -> Result<()> {
        self.0.clear(view, rect, color)
    }

    fn clear_depth_stencil(
        &mut self,
        view: ImageView,
        rect: Rect,
        depth: Option<f32>,
        stencil: Option<u8>,
    ) -> Result<()> {
        self.0.clear_depth_stencil(view, rect, depth, stencil)
    }

    fn resolve(&mut self, from: ImageView, to: ImageView, rect: Rect) -> Result<()> {
        self.0.resolve(from, to, rect)
    }

    fn read_image(
        &mut self,
        view: ImageView,
        rect: Rect,
        visit: &mut dyn FnMut(Patch<'_>),
    ) -> Result<()> {
        self.0.read_image(view, rect, visit)
    }

    fn draw(&mut self, draw: &Draw<'_>) -> Result<()> {
        check(&[draw.count, draw.instances], VERTICES)?;
        self.0.draw(draw)
    }

    fn dispatch(&mut self, dispatch: &Dispatch<'_>) -> Result<()> {
        check(&dispatch.groups, WORKGROUPS)?;
        self.0.dispatch(dispatch)
    }

    fn counters(&mut self, shader: ShaderId) -> Option<Counters> {
        self.0.counters(shader)
    }
}
