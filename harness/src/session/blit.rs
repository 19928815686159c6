//! Blits. Devices resolve samples, and the scaling and conversion are done here, so that all
//! devices give the same texels.

use snout_device::{Color, Device, Format, Patch, Rect};

use super::{Error, Framebuffer, Result, Session, Surface};

impl Session<'_, '_> {
    /// Scales the first colour attachment of `from` to each of `to`, and resolves its samples.
    /// With `raw_srgb` neither has the curve of sRGB applied.
    pub(crate) fn blit(
        &mut self,
        from: &Framebuffer,
        to: &Framebuffer,
        is_linear: bool,
        raw_srgb: bool,
    ) -> Result<()> {
        let seen = |surface: Surface| if raw_srgb { surface.raw() } else { surface };
        if to.samples > 1 {
            return Err(Error::Unsupported("blits to several samples"));
        }
        let mut source = from.first_color()?;
        if from.samples > 1 {
            self.capture.blitted(source);
            source = source.resolved(self.device)?;
        }
        let picture = Picture::read(self.device, seen(source), from.size())?;
        for target in to.attachments() {
            picture.write(self.device, &seen(target), to.size(), is_linear)?;
        }
        self.capture.wrote_colors(to);
        Ok(())
    }

    /// Gives each pixel of `to` one colour for all the samples that it has in `from`.
    pub(crate) fn resolve(&mut self, from: Surface, to: Surface) -> Result<()> {
        self.device.resolve(from.view, to.view, from.rect)?;
        self.capture.blitted(from);
        self.capture.wrote_colors(&Framebuffer::of(to));
        Ok(())
    }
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
        let format = surface.format;
        let texel_size = format.texel_size();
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
        let [width, height] = size;
        let format = target.format;
        let scale = |pixel: u32, axis: usize| {
            (f64::from(pixel) + 0.5) * f64::from(self.size[axis]) / f64::from(size[axis])
        };
        let mut texels = Vec::new();
        for top in (0..height).step_by(BAND as usize) {
            let band = Rect::new(0, top, width, BAND.min(height - top));
            texels.clear();
            for y in top..top + band.height {
                for x in 0..width {
                    let x = scale(x, 0);
                    let y = scale(y, 1);
                    let color = match is_linear && size != self.size {
                        true => self.interpolated(x, y),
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
        let texel = &self.texels[index as usize * size..][..size];
        self.format.decode(texel)
    }

    fn interpolated(&self, x: f64, y: f64) -> Color {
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
