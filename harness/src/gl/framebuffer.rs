//! The window, and the framebuffers that are drawn to and probed.

use smallvec::{SmallVec, smallvec};
use snout_device::{Device, Format, ImageDesc, ImageId};

use super::slip::Slip;
use super::surface::Surface;
use super::textures::Textures;
use super::{Error, Result};
use crate::script::command::{self, Binding};

#[derive(Clone, Debug)]
pub(super) struct Framebuffer {
    pub(super) colors: SmallVec<[Option<Surface>; 1]>,
    pub(super) depth: Option<Surface>,
    /// The layers that `gl_Layer` chooses from. The attachments are the first.
    pub(super) layers: u32,
    /// The samples in each pixel.
    pub(super) samples: u32,
}

impl Framebuffer {
    /// The area that all attachments cover.
    pub(super) fn size(&self) -> [u32; 2] {
        let rects = || self.colors.iter().flatten().map(|surface| surface.rect);
        let width = rects().map(|rect| rect.width).min();
        let height = rects().map(|rect| rect.height).min();
        [width.unwrap_or(0), height.unwrap_or(0)]
    }

    /// A framebuffer of all layers of the texture on a unit.
    fn layered(unit: u32, textures: &Textures) -> Result<Self> {
        Ok(Framebuffer {
            colors: smallvec![Some(textures.surface(unit, 0, 0)?)],
            depth: None,
            layers: textures.layer_count(unit),
            samples: 1,
        })
    }

    /// GL may give more samples than are asked for, and asking for any means multisampling.
    fn multisampled(
        device: &mut dyn Device,
        format: Format,
        [width, height]: [u32; 2],
        least_samples: u32,
    ) -> Result<Self> {
        let mut description = ImageDesc::new(format, width, height);
        if least_samples > 0 {
            description.samples = least_samples.max(2).next_power_of_two();
        }
        let surface = Surface {
            view: device.create_image(&description)?.into(),
            format,
            rect: description.rect(),
        };
        Ok(Framebuffer {
            colors: smallvec![Some(surface)],
            depth: None,
            layers: 1,
            samples: description.samples,
        })
    }

    /// Refuses attachments that cannot be drawn to together.
    fn check_attachments(&self) -> Result<()> {
        let attachments = || self.colors.iter().flatten();
        if attachments().any(|surface| surface.format.is_depth()) {
            return Err(Error::script(
                "a depth texture cannot be a colour attachment",
            ));
        }
        if attachments().any(|surface| [surface.rect.width, surface.rect.height] != self.size()) {
            return Err(Error::script("the colour attachments differ in size"));
        }
        Ok(())
    }

    /// Why nothing can be drawn to it.
    pub(super) fn slip(&self) -> Option<Slip<'static>> {
        self.colors
            .iter()
            .all(Option::is_none)
            .then_some(Slip::NoAttachment)
    }

    /// The attachment that probes read.
    pub(super) fn first_color(&self) -> Result<Surface> {
        let first = self.colors.iter().flatten().next().copied();
        first.ok_or_else(|| Error::script("the framebuffer to probe has no colour attachment"))
    }
}

pub(super) struct Framebuffers {
    pub(super) window: Framebuffer,
    pub(super) draw: Framebuffer,
    pub(super) read: Framebuffer,
}

impl Framebuffers {
    pub(super) fn new(device: &mut dyn Device, size: [u32; 2], has_depth: bool) -> Result<Self> {
        let mut create = |format| Surface::create(device, format, size);
        let window = Framebuffer {
            colors: smallvec![Some(create(Format::Rgba8Unorm)?)],
            depth: has_depth
                .then(|| create(Format::Depth24Unorm))
                .transpose()?,
            layers: 1,
            samples: 1,
        };
        Ok(Framebuffers {
            draw: window.clone(),
            read: window.clone(),
            window,
        })
    }

    pub(super) fn bind(
        &mut self,
        device: &mut dyn Device,
        binding: Binding,
        wanted: &command::Framebuffer,
        textures: &Textures,
    ) -> Result<()> {
        let framebuffer = match wanted {
            command::Framebuffer::Window => self.window.clone(),
            command::Framebuffer::Textures(slices) => Framebuffer {
                colors: (slices.iter())
                    .map(|slice| {
                        slice
                            .map(|it| textures.surface(it.unit, it.level, it.layer))
                            .transpose()
                    })
                    .collect::<Result<_>>()?,
                depth: None,
                layers: 1,
                samples: 1,
            },
            &command::Framebuffer::Multisampled {
                format,
                size,
                samples,
            } => Framebuffer::multisampled(device, format, size, samples)?,
            command::Framebuffer::Layered(unit) => Framebuffer::layered(*unit, textures)?,
        };
        framebuffer.check_attachments()?;
        if binding != Binding::Read {
            self.draw = framebuffer.clone();
        }
        if binding != Binding::Draw {
            self.read = framebuffer;
        }
        Ok(())
    }

    /// Removes a deleted texture from the bound framebuffers.
    pub(super) fn detach(&mut self, image: ImageId) {
        for attachment in self.draw.colors.iter_mut().chain(&mut self.read.colors) {
            attachment.take_if(|surface| surface.view.image == image);
        }
    }
}
