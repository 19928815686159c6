//! Blits. Devices resolve samples, and the scaling and conversion are done here, so that all
//! devices give the same texels.

use snout_device::{Color, Device, Format, Patch, Rect};

use super::framebuffer::{Framebuffer, Framebuffers};
use super::slip::Slip;
use super::surface::Surface;
use super::{Context, Error, Result};

impl Context<'_, '_> {
    pub(super) fn blit(&mut self, is_linear: bool) -> Result<()> {
        let Framebuffers { read, draw, .. } = &self.framebuffers;
        if draw.samples > 1 {
            return Err(Error::Unsupported("blits to several samples"));
        }
        if let Some(slip) = refusal(read, draw, is_linear)? {
            return self.slip(slip);
        }
        let mut source = read.first_color()?;
        if read.samples > 1 {
            self.capture.blitted(source);
            source = source.resolved(self.device)?;
        }
        let picture = Picture::read(self.device, source, read.size())?;
        for target in draw.colors.iter().flatten() {
            picture.write(self.device, target, draw.size(), is_linear)?;
        }
        self.capture.wrote_colors(draw);
        Ok(())
    }
}

/// Why a blit copies nothing.
fn refusal(
    read: &Framebuffer,
    draw: &Framebuffer,
    is_linear: bool,
) -> Result<Option<Slip<'static>>> {
    let source = read.first_color()?;
    let integers = |surface: &Surface| Some(surface.format.numeric()).filter(|it| it.is_integer());
    let targets = || draw.colors.iter().flatten();
    Ok(
        if targets().any(|target| integers(target) != integers(&source)) {
            Some(Slip::BlitType)
        } else if is_linear && integers(&source).is_some() {
            Some(Slip::BlitLinear)
        } else if read.samples > 1 && read.size() != draw.size() {
            Some(Slip::BlitScalesSamples)
        } else if targets().eq([&source]) {
            Some(Slip::BlitInPlace)
        } else {
            draw.slip()
        },
    )
}

/// The rows that are written at a time, so that a huge blit needs no second copy of its target.
const BAND: u32 = 256;

/// The texels of a blit's source, row by row.
struct Picture {
    size: [u32; 2],
    format: Format,
    texels: Vec<u8>,
}

impl Picture {
    fn read(device: &mut dyn Device, surface: Surface, size: [u32; 2]) -> Result<Self> {
        let whole = Rect::new(0, 0, size[0], size[1]);
        let (format, texel_size) = (surface.format, surface.format.texel_size());
        let mut texels = vec![0; whole.area() as usize * texel_size];
        device.read_image(surface.view, whole, &mut |Patch { rect, texel, .. }| {
            for y in rect.y..rect.y + rect.height {
                let row = &mut texels[(y * whole.width + rect.x) as usize * texel_size..];
                let places = row.chunks_exact_mut(texel_size).take(rect.width as usize);
                places.for_each(|place| place.copy_from_slice(texel));
            }
        })?;
        Ok(Picture {
            size,
            format,
            texels,
        })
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
        for top in (0..height).step_by(BAND as usize) {
            let band = Rect::new(0, top, width, BAND.min(height - top));
            texels.clear();
            for y in top..top + band.height {
                for x in 0..width {
                    let (x, y) = (scale(x, 0), scale(y, 1));
                    let color = match is_linear && size != self.size {
                        true => self.filtered(x, y),
                        false => self.nearest(x, y),
                    };
                    texels.extend_from_slice(format.encode(color).bytes(format));
                }
            }
            device.write_image(target.view, band, &texels)?;
        }
        Ok(())
    }

    /// Outside the picture, its edge goes on.
    fn nearest(&self, x: f64, y: f64) -> Color {
        let [width, height] = self.size;
        let index = (y as u32).min(height - 1) * width + (x as u32).min(width - 1);
        let size = self.format.texel_size();
        (self.format).decode(&self.texels[index as usize * size..][..size])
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
