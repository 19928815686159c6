//! The patterns that fill new textures.

use snout_device::{Color, Device, ImageDesc, ImageId, ImageKind, Rect};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::Result;
use super::surface::Surface;
use crate::script::command::Rgba;
use crate::script::texture::Texels;

const RGBW: [Rgba; 4] = [
    [1.0, 0.0, 0.0, 1.0],
    [0.0, 1.0, 0.0, 1.0],
    [0.0, 0.0, 1.0, 1.0],
    [1.0, 1.0, 1.0, 1.0],
];

/// The second slice of a volume whose first is [`RGBW`].
const YMCK: [Rgba; 4] = [
    [1.0, 1.0, 0.0, 1.0],
    [1.0, 0.0, 1.0, 1.0],
    [0.0, 1.0, 1.0, 1.0],
    [0.0, 0.0, 0.0, 1.0],
];

pub(super) fn fill(
    device: &mut dyn Device,
    image: ImageId,
    all: &ImageDesc,
    texels: &Texels,
) -> Result<()> {
    let base = Surface::of(image, all, 0, 0);
    match *texels {
        Texels::Undefined => Ok(()),
        Texels::Rgbw if all.kind == ImageKind::D1 => {
            base.paint(device, |x, _| base.color(RGBW[x as usize % RGBW.len()]))
        }
        Texels::Rgbw => (0..all.layers)
            .zip([RGBW, YMCK])
            .try_for_each(|(layer, colors)| {
                Surface::of(image, all, 0, layer).fill_quadrants(device, colors)
            }),
        Texels::Ramp => (0..all.layers).try_for_each(|layer| {
            let depth = |x: u32| x as f32 / (all.width - 1).max(1) as f32;
            Surface::of(image, all, 0, layer).paint(device, |x, _| base.color([depth(x); 4]))
        }),
        Texels::Noise(seed) => (0..all.layers).try_for_each(|layer| {
            let scale = if all.format.numeric().is_integer() {
                32.0
            } else {
                255.0
            };
            Surface::of(image, all, 0, layer).paint(device, |x, y| {
                let position = [x, y, layer].map(u32::to_le_bytes);
                let bits = xxh3_64_with_seed(position.as_flattened(), seed) as u32;
                base.color(bits.to_le_bytes().map(|byte| f32::from(byte) / scale))
            })
        }),
        Texels::SolidSlices => {
            for level in 0..all.levels {
                for layer in 0..all.layers {
                    let color = RGBW[(level + layer) as usize % RGBW.len()];
                    Surface::of(image, all, level, layer).fill(device, color)?;
                }
            }
            Ok(())
        }
        Texels::Cells {
            size: [width, height],
            colors,
        } => base.paint(device, |x, y| {
            base.color(colors[(y / height % 2 * 2 + x / width % 2) as usize])
        }),
        Texels::Positions { b, a } => {
            let (b, a) = (b as u32, a as u32);
            base.paint(device, |x, y| {
                Color(match all.format.channel_bits().len() {
                    1 => [y.wrapping_mul(b).wrapping_add(x).wrapping_add(a), 0, 0, 0],
                    2 => [x.wrapping_add(b), y.wrapping_add(a), 0, 0],
                    3 => [x, y, b.wrapping_add(a), 0],
                    _ => [x, y, b, a],
                })
            })
        }
    }
}

impl Surface {
    /// Sets each texel to the colour that `paint` gives its position.
    fn paint(&self, device: &mut dyn Device, paint: impl Fn(u32, u32) -> Color) -> Result<()> {
        let mut row = Vec::new();
        for y in 0..self.rect.height {
            row.clear();
            for x in 0..self.rect.width {
                row.extend_from_slice(self.format.encode(paint(x, y)).bytes(self.format));
            }
            device.write_image(self.view, Rect::new(0, y, self.rect.width, 1), &row)?;
        }
        Ok(())
    }

    fn fill_quadrants(&self, device: &mut dyn Device, colors: [Rgba; 4]) -> Result<()> {
        let halves = |side: u32| [(0, side / 2), (side / 2, side - side / 2)];
        let quadrants = halves(self.rect.height)
            .into_iter()
            .flat_map(|(y, height)| {
                halves(self.rect.width).map(|(x, width)| Rect::new(x, y, width, height))
            });
        for (rect, color) in quadrants.zip(colors).filter(|(rect, _)| rect.area() > 0) {
            device.clear(self.view, rect, self.color(color))?;
        }
        Ok(())
    }
}
