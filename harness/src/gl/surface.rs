//! The parts of images that are drawn to, filled and probed.

use snout_device::{Color, Device, Format, ImageDesc, ImageId, ImageView, Rect};

use super::{Error, Result};
use crate::script::command::Rgba;

/// A colour as a shader sees it in a format.
pub(super) fn color_in(format: Format, color: Rgba) -> Color {
    match format.numeric().is_integer() {
        true => Color(color.map(|channel| channel as i32 as u32)),
        false => Color::from_floats(color),
    }
}

/// One level of one layer of an image.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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

    pub(super) fn of(image: ImageId, description: &ImageDesc, level: u32, layer: u32) -> Self {
        let mut view = ImageView::from(image);
        (view.level, view.layer) = (level, layer);
        let side = |whole: u32| (whole >> level).max(1);
        Surface {
            view,
            format: description.format,
            rect: Rect::new(0, 0, side(description.width), side(description.height)),
        }
    }

    /// This layer and those after it, `count` in all.
    pub(super) fn layers(self, count: u32) -> impl Iterator<Item = Surface> {
        (0..count).map(move |layer| {
            let mut surface = self;
            surface.view.layer += layer;
            surface
        })
    }

    /// A new surface with one colour for all the samples of each of this one's pixels.
    pub(super) fn resolved(self, device: &mut dyn Device) -> Result<Surface> {
        let resolved = Surface::create(device, self.format, [self.rect.width, self.rect.height])?;
        device.resolve(self.view, resolved.view, self.rect)?;
        Ok(resolved)
    }

    pub(super) fn fill(&self, device: &mut dyn Device, color: Rgba) -> Result<()> {
        Ok(device.clear(self.view, self.rect, self.color(color))?)
    }

    pub(super) fn color(&self, color: Rgba) -> Color {
        color_in(self.format, color)
    }
}

pub(super) fn describe(format: Format, [width, height]: [u32; 2]) -> Result<ImageDesc> {
    if width == 0 || height == 0 {
        return Err(Error::script(format!(
            "an image of {width}x{height} has no pixels"
        )));
    }
    Ok(ImageDesc::new(format, width, height))
}
