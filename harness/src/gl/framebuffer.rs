//! The window, and the framebuffers that are drawn to and probed.

use smallvec::{SmallVec, smallvec};
use snout_device::{Device, Format, ImageId};

use super::textures::{Surface, Textures};
use super::{Error, Result};
use crate::script::command::{self, Binding};

#[derive(Clone, Debug)]
pub(super) struct Framebuffer {
    pub(super) colors: SmallVec<[Option<Surface>; 1]>,
    pub(super) depth: Option<Surface>,
}

impl Framebuffer {
    /// The area that all attachments cover.
    pub(super) fn size(&self) -> [u32; 2] {
        let rects = || self.colors.iter().flatten().map(|surface| surface.rect);
        let width = rects().map(|rect| rect.width).min();
        let height = rects().map(|rect| rect.height).min();
        [width.unwrap_or(0), height.unwrap_or(0)]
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
        };
        Ok(Framebuffers {
            draw: window.clone(),
            read: window.clone(),
            window,
        })
    }

    pub(super) fn bind(
        &mut self,
        binding: Binding,
        wanted: &command::Framebuffer,
        textures: &Textures,
    ) -> Result<()> {
        let framebuffer = match wanted {
            command::Framebuffer::Window => self.window.clone(),
            command::Framebuffer::Textures(slices) => Framebuffer {
                colors: (slices.iter())
                    .map(|slice| slice.map(|slice| textures.surface(slice)).transpose())
                    .collect::<Result<_>>()?,
                depth: None,
            },
        };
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
