//! The parts of images that are drawn to, filled and probed, and framebuffers of them.

use smallvec::{SmallVec, smallvec};
use snout_device::{Color, Device, Format, ImageDesc, ImageId, ImageView, Rect};

use super::{Error, Result};

/// Red, green, blue and alpha.
pub(crate) type Rgba = [f32; 4];

/// A colour as a shader sees it in a format.
pub(crate) fn color_in(format: Format, color: Rgba) -> Color {
    match format.numeric().is_integer() {
        true => Color(color.map(|channel| channel as i32 as u32)),
        false => Color::from_floats(color),
    }
}

/// A rectangle in one level of one layer of an image.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Surface {
    pub(crate) view: ImageView,
    pub(crate) format: Format,
    pub(crate) rect: Rect,
}

impl Surface {
    /// All of one level of one layer.
    pub(crate) fn of(image: ImageId, description: &ImageDesc, level: u32, layer: u32) -> Self {
        let mut view = ImageView::from(image);
        view.level = level;
        view.layer = layer;
        let side = |whole: u32| (whole >> level).max(1);
        Surface {
            view,
            format: description.format,
            rect: Rect::new(0, 0, side(description.width), side(description.height)),
        }
    }

    /// The same bytes, without sRGB's curve.
    pub(crate) fn raw(self) -> Surface {
        let format = self.format.without_srgb();
        Surface { format, ..self }
    }

    /// This layer and those after it, `count` in all.
    pub(crate) fn layers(self, count: u32) -> impl Iterator<Item = Surface> {
        (0..count).map(move |layer| {
            let mut surface = self;
            surface.view.layer += layer;
            surface
        })
    }

    /// The pixels that a probe names by their corner, width and height.
    pub(crate) fn part(self, [x, y, width, height]: [i32; 4]) -> Result<Surface> {
        if width == 0 || height == 0 {
            return Err(Error::script("the probe covers no pixel"));
        }
        let across = self.rect.width;
        let up = self.rect.height;
        let fits = |start: i32, length: i32, side: u32| {
            start >= 0 && length > 0 && start as u32 + length as u32 <= side
        };
        if !(fits(x, width, across) && fits(y, height, up)) {
            return Err(Error::script(format!(
                "the probe of {width}x{height} pixels at ({x}, {y}) leaves the {across}x{up} framebuffer"
            )));
        }
        let rect = Rect::new(x as u32, y as u32, width as u32, height as u32);
        Ok(Surface { rect, ..self })
    }

    /// A new surface with one colour for all the samples of each of this one's pixels.
    pub(super) fn resolved(self, device: &mut dyn Device) -> Result<Surface> {
        let description = ImageDesc::new(self.format, self.rect.width, self.rect.height);
        let resolved = Surface::of(device.create_image(&description)?, &description, 0, 0);
        device.resolve(self.view, resolved.view, self.rect)?;
        Ok(resolved)
    }
}

/// The attachments that are drawn to together. Outputs call them `color0` and so on, and `depth`.
#[derive(Clone, Debug)]
pub(crate) struct Framebuffer {
    /// The attachment of each fragment output location.
    pub(crate) colors: SmallVec<[Option<Surface>; 1]>,
    /// It holds depth, stencil or both.
    pub(crate) depth: Option<Surface>,
    /// The layers that a shader chooses from. The attachments are the first.
    pub(crate) layers: u32,
    /// The samples in each pixel.
    pub(crate) samples: u32,
}

impl Framebuffer {
    /// One colour attachment, with one layer and one sample.
    pub(crate) fn of(color: Surface) -> Self {
        Framebuffer {
            colors: smallvec![Some(color)],
            depth: None,
            layers: 1,
            samples: 1,
        }
    }

    /// The colour attachments that it has.
    pub(crate) fn attachments(&self) -> impl Iterator<Item = Surface> {
        self.colors.iter().flatten().copied()
    }

    /// Each layer of the attachment for depth and stencil.
    pub(super) fn depth_layers(&self) -> impl Iterator<Item = Surface> {
        self.depth
            .iter()
            .flat_map(|first| first.layers(self.layers))
    }

    /// The area that all colour attachments cover.
    pub(crate) fn size(&self) -> [u32; 2] {
        let width = self.attachments().map(|it| it.rect.width).min();
        let height = self.attachments().map(|it| it.rect.height).min();
        [width.unwrap_or(0), height.unwrap_or(0)]
    }

    /// The attachment that probes and blits read.
    pub(crate) fn first_color(&self) -> Result<Surface> {
        let first = self.attachments().next();
        first.ok_or_else(|| Error::script("the framebuffer to read has no colour attachment"))
    }
}
