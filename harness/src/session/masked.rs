//! Clears that change only some pixels, or only some bits of each.

use snout_device::{Rect, Texel};

use super::{Error, Framebuffer, Result, Session, Surface};

/// A texel, and the bits of it that are stored.
type Bits = (Texel, u128);

impl Session<'_, '_> {
    /// Clears an area of every layer of each colour attachment, each to its own texel.
    pub(crate) fn clear_color_bits(
        &mut self,
        framebuffer: &Framebuffer,
        area: Option<Rect>,
        texels: impl Iterator<Item = Option<Bits>>,
    ) -> Result<()> {
        let both = framebuffer.colors.iter().zip(texels);
        for (first, bits) in both.filter_map(|(first, bits)| first.zip(bits)) {
            for layer in first.layers(framebuffer.layers) {
                self.set_bits(layer, area, bits)?;
            }
        }
        self.capture.wrote_colors(framebuffer);
        Ok(())
    }

    /// The same for the attachment of depth and stencil.
    pub(crate) fn clear_depth_bits(
        &mut self,
        framebuffer: &Framebuffer,
        area: Option<Rect>,
        bits: Bits,
    ) -> Result<()> {
        for layer in framebuffer.depth_layers() {
            self.set_bits(layer, area, bits)?;
        }
        self.capture.wrote_depth(framebuffer);
        Ok(())
    }

    fn set_bits(
        &mut self,
        surface: Surface,
        area: Option<Rect>,
        (texel, mask): Bits,
    ) -> Result<()> {
        let Surface { view, format, rect } = surface;
        let rect = area.map_or(rect, |area| area.within(rect));
        if mask == format.mask([true; 4]) {
            let color = format.decode(texel.bytes(format));
            // A clear takes a colour, and a float cannot stand for every depth of 24 bits.
            if format.encode(color) == texel {
                return Ok(self.device.clear(view, rect, color)?);
            }
        }
        if self.images[&view.image].description.samples > 1 {
            return Err(Error::Unsupported("masked clears of several samples"));
        }
        let mut patches = Vec::new();
        self.device.read_image(view, rect, &mut |patch| {
            let kept = Texel::from_bytes(patch.texel).to_bits() & !mask;
            patches.push((
                patch.rect,
                Texel::from_bits(kept | (texel.to_bits() & mask)),
            ));
        })?;
        for (rect, texel) in patches {
            let texels = texel.bytes(format).repeat(rect.area() as usize);
            self.device.write_image(view, rect, &texels)?;
        }
        Ok(())
    }
}
