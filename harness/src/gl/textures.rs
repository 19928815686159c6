//! Textures, the patterns that fill them, and the image units that they are bound to.

use std::collections::BTreeMap;

use snout_device::{Color, Device, Format, ImageDesc, ImageId, ImageView, Rect};

use super::{Error, Result};
use crate::script::command::{Rgba, Slice, Texels, Texture};

const RGBW: [Rgba; 4] = [
    [1.0, 0.0, 0.0, 1.0],
    [0.0, 1.0, 0.0, 1.0],
    [0.0, 0.0, 1.0, 1.0],
    [1.0, 1.0, 1.0, 1.0],
];

/// One level of one layer of an image.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Surface {
    pub(super) view: ImageView,
    pub(super) format: Format,
    pub(super) rect: Rect,
}

impl Surface {
    pub(super) fn create(device: &mut dyn Device, format: Format, size: [u32; 2]) -> Result<Self> {
        let description = describe(format, size)?;
        let image = device.create_image(&description)?;
        Ok(Surface::of(image, &description, 0, 0))
    }

    fn of(image: ImageId, description: &ImageDesc, level: u32, layer: u32) -> Self {
        let mut view = ImageView::from(image);
        (view.level, view.layer) = (level, layer);
        let side = |whole: u32| (whole >> level).max(1);
        Surface {
            view,
            format: description.format,
            rect: Rect::new(0, 0, side(description.width), side(description.height)),
        }
    }

    pub(super) fn fill(&self, device: &mut dyn Device, color: Rgba) -> Result<()> {
        Ok(device.clear(self.view, self.rect, self.color(color))?)
    }

    fn color(&self, color: Rgba) -> Color {
        match self.format.numeric().is_integer() {
            true => Color(color.map(|channel| channel as i32 as u32)),
            false => Color::from_floats(color),
        }
    }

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

    fn fill_quadrants(&self, device: &mut dyn Device) -> Result<()> {
        let halves = |side: u32| [(0, side / 2), (side / 2, side - side / 2)];
        let quadrants = halves(self.rect.height)
            .into_iter()
            .flat_map(|(y, height)| {
                halves(self.rect.width).map(|(x, width)| Rect::new(x, y, width, height))
            });
        for (rect, color) in quadrants.zip(RGBW).filter(|(rect, _)| rect.area() > 0) {
            device.clear(self.view, rect, self.color(color))?;
        }
        Ok(())
    }
}

fn describe(format: Format, [width, height]: [u32; 2]) -> Result<ImageDesc> {
    if width == 0 || height == 0 {
        return Err(Error::script(format!(
            "an image of {width}x{height} has no pixels"
        )));
    }
    Ok(ImageDesc::new(format, width, height))
}

#[derive(Default)]
pub(super) struct Textures {
    on_unit: BTreeMap<u32, (ImageId, ImageDesc)>,
    /// What each image unit shows, and in which format.
    on_image_unit: BTreeMap<u32, (Surface, Format)>,
}

impl Textures {
    /// Makes a unit's texture, and returns the one that it deletes.
    pub(super) fn create(
        &mut self,
        device: &mut dyn Device,
        texture: &Texture,
    ) -> Result<Option<ImageId>> {
        let mut description = describe(texture.format, texture.size)?;
        (description.layers, description.levels) = (texture.layers, texture.levels);
        let image = device.create_image(&description)?;
        fill(device, image, &description, &texture.texels)?;
        self.on_image_unit.remove(&texture.unit);
        let deleted = self.on_unit.insert(texture.unit, (image, description));
        Ok(deleted.map(|(image, _)| image))
    }

    pub(super) fn surface(&self, Slice { unit, level, layer }: Slice) -> Result<Surface> {
        match self.on_unit.get(&unit) {
            Some((image, all)) if level < all.levels && layer < all.layers => {
                Ok(Surface::of(*image, all, level, layer))
            }
            Some(_) => Err(Error::script(format!(
                "the texture on unit {unit} has no level {level} of layer {layer}"
            ))),
            None => Err(Error::script(format!("unit {unit} has no texture"))),
        }
    }

    pub(super) fn bind_image(&mut self, unit: u32, format: Format) -> Result<()> {
        let surface = self.surface(Slice {
            unit,
            level: 0,
            layer: 0,
        })?;
        // GL treats a unit with a format of another size as if nothing were bound to it.
        if surface.format.texel_size() == format.texel_size() {
            self.on_image_unit.insert(unit, (surface, format));
        } else {
            self.on_image_unit.remove(&unit);
        }
        Ok(())
    }

    pub(super) fn image(&self, unit: u32) -> Option<(Surface, Format)> {
        self.on_image_unit.get(&unit).copied()
    }
}

fn fill(device: &mut dyn Device, image: ImageId, all: &ImageDesc, texels: &Texels) -> Result<()> {
    let base = Surface::of(image, all, 0, 0);
    match *texels {
        Texels::Undefined => Ok(()),
        Texels::Rgbw => base.fill_quadrants(device),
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
