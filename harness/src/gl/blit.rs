//! Blits. Devices resolve samples, and the scaling and conversion are done here, so that all
//! devices give the same texels.

use snout_device::{Color, Device, Rect};

use super::surface::Surface;
use super::{Context, Error, Result};
use crate::script::command::Aspect;

impl Context<'_, '_> {
    pub(super) fn blit(&mut self, aspect: Aspect, is_linear: bool) -> Result<()> {
        // Only the window has depth and stencil, so such a blit has nothing to change.
        if aspect != Aspect::Color {
            return Ok(());
        }
        let (read, draw) = (&self.framebuffers.read, &self.framebuffers.draw);
        if draw.samples > 1 {
            return Err(Error::Unsupported("blits to several samples"));
        }
        let mut source = read.first_color()?;
        let is_integer = |surface: &Surface| surface.format.numeric().is_integer();
        let targets = || draw.colors.iter().flatten();
        let is_convertible = |target: &Surface| match is_integer(&source) {
            true => !is_linear && target.format.numeric() == source.format.numeric(),
            false => !is_integer(target),
        };
        // GL refuses these with an error that piglit does not look for. Tests that blit only to
        // show their result in the window depend on that.
        if !targets().all(is_convertible) || (read.samples > 1 && read.size() != draw.size()) {
            return Ok(());
        }
        if read.samples > 1 {
            let resolved = Surface::create(self.device, source.format, read.size())?;
            (self.device).resolve(source.view, resolved.view, source.rect)?;
            source = resolved;
        }
        let picture = Picture::read(self.device, source, read.size())?;
        for target in targets() {
            picture.write(self.device, target, draw.size(), is_linear)?;
        }
        self.capture.wrote_colors(draw);
        Ok(())
    }
}

/// The colours of a blit's source, row by row.
struct Picture {
    size: [u32; 2],
    colors: Vec<Color>,
}

impl Picture {
    fn read(device: &mut dyn Device, surface: Surface, size: [u32; 2]) -> Result<Self> {
        let whole = Rect::new(0, 0, size[0], size[1]);
        let mut colors = vec![Color::default(); whole.area() as usize];
        device.read_image(surface.view, whole, &mut |patch| {
            let (rect, color) = (patch.rect, surface.format.decode(patch.texel));
            for y in rect.y..rect.y + rect.height {
                colors[(y * whole.width + rect.x) as usize..][..rect.width as usize].fill(color);
            }
        })?;
        Ok(Picture { size, colors })
    }

    fn write(
        &self,
        device: &mut dyn Device,
        target: &Surface,
        size: [u32; 2],
        is_linear: bool,
    ) -> Result<()> {
        let ([width, height], format) = (size, target.format);
        let scale = |pixel: u32, axis: usize| {
            (f64::from(pixel) + 0.5) * f64::from(self.size[axis]) / f64::from(size[axis])
        };
        let mut texels = Vec::new();
        for y in 0..height {
            for x in 0..width {
                let (x, y) = (scale(x, 0), scale(y, 1));
                let color = match is_linear && size != self.size {
                    true => self.filtered(x, y),
                    false => self.nearest(x, y),
                };
                texels.extend_from_slice(format.encode(color).bytes(format));
            }
        }
        Ok(device.write_image(target.view, Rect::new(0, 0, width, height), &texels)?)
    }

    /// Outside the picture, its edge goes on.
    fn nearest(&self, x: f64, y: f64) -> Color {
        let [width, height] = self.size;
        self.colors[((y as u32).min(height - 1) * width + (x as u32).min(width - 1)) as usize]
    }

    fn filtered(&self, x: f64, y: f64) -> Color {
        let taps = |at: f64| {
            let past = (at - 0.5).rem_euclid(1.0) as f32;
            [(at - 0.5, 1.0 - past), (at + 0.5, past)]
        };
        let mut sums = [0.0; 4];
        for (y, of_row) in taps(y) {
            for (x, of_column) in taps(x) {
                for (sum, channel) in sums.iter_mut().zip(self.nearest(x, y).floats()) {
                    *sum += of_row * of_column * channel;
                }
            }
        }
        Color::from_floats(sums)
    }
}
