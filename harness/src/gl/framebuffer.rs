//! The window, the framebuffers that are drawn to and probed, and the blits of them.

use snout_device::{Format, ImageDesc, ImageId};

use super::script::Requirements;
use super::script::command::{self, Binding, Slice};
use super::script::output::Operation;
use super::slip::Slip;
use super::textures::Textures;
use super::{Context, Error, Result};
use crate::session::{Framebuffer, Name, Session, Surface};

pub(super) struct Framebuffers {
    pub(super) window: Framebuffer,
    pub(super) draw: Framebuffer,
    pub(super) read: Framebuffer,
}

impl Framebuffers {
    pub(super) fn new(
        session: &mut Session<'_, '_>,
        requirements: &Requirements<'_>,
    ) -> Result<Self> {
        let [width, height] = requirements.window_size.value;
        let mut create = |format| {
            session.create_surface(Name::new("window"), ImageDesc::new(format, width, height))
        };
        let mut window = Framebuffer::of(create(Format::Rgba8Unorm)?);
        let depth = match (requirements.depth_buffer, requirements.stencil_buffer) {
            (false, false) => None,
            (true, false) => Some(Format::Depth24Unorm),
            (false, true) => Some(Format::Stencil8Uint),
            (true, true) => Some(Format::Depth24UnormStencil8),
        };
        window.depth = depth.map(create).transpose()?;
        Ok(Framebuffers {
            draw: window.clone(),
            read: window.clone(),
            window,
        })
    }

    /// Removes a deleted texture from the bound framebuffers.
    pub(super) fn detach(&mut self, image: ImageId) {
        for attachment in self.draw.colors.iter_mut().chain(&mut self.read.colors) {
            attachment.take_if(|surface| surface.view.image == image);
        }
    }

    /// Why nothing can be drawn.
    pub(super) fn draw_slip(&self) -> Option<Slip<'static>> {
        let is_empty = self.draw.attachments().next().is_none();
        is_empty.then_some(Slip::NoAttachment)
    }

    /// Why a blit copies nothing.
    fn blit_slip(&self, is_linear: bool) -> Result<Option<Slip<'static>>> {
        let Framebuffers { read, draw, .. } = self;
        let source = read.first_color()?;
        let integers = |it: Surface| Some(it.format.numeric()).filter(|it| it.is_integer());
        let has_other_type = draw
            .attachments()
            .any(|it| integers(it) != integers(source));
        Ok(if has_other_type {
            Some(Slip::BlitType)
        } else if is_linear && integers(source).is_some() {
            Some(Slip::BlitLinear)
        } else if read.samples > 1 && read.size() != draw.size() {
            Some(Slip::BlitScalesSamples)
        } else if draw.attachments().eq([source]) {
            Some(Slip::BlitInPlace)
        } else {
            self.draw_slip()
        })
    }
}

impl Context<'_, '_> {
    pub(super) fn bind_framebuffer(
        &mut self,
        binding: Binding,
        wanted: &command::Framebuffer,
    ) -> Result<()> {
        self.slip(self.textures.attachment_slip(wanted))?;
        let framebuffer = match *wanted {
            command::Framebuffer::Window => self.framebuffers.window.clone(),
            command::Framebuffer::Textures(ref slices) => of_textures(&self.textures, slices)?,
            command::Framebuffer::Layered(unit) => Framebuffer {
                layers: self.textures.layer_count(unit),
                ..Framebuffer::of(self.textures.surface(unit, 0, 0)?)
            },
            command::Framebuffer::Multisampled {
                format,
                size,
                samples,
            } => multisampled(&mut self.session, format, size, samples)?,
        };
        check_attachments(&framebuffer)?;
        if binding != Binding::Read {
            self.framebuffers.draw = framebuffer.clone();
        }
        if binding != Binding::Draw {
            self.framebuffers.read = framebuffer;
        }
        Ok(())
    }

    pub(super) fn blit(&mut self, is_linear: bool) -> Result<()> {
        self.slip(self.framebuffers.blit_slip(is_linear)?)?;
        let Framebuffers { read, draw, .. } = &self.framebuffers;
        let output = &self.state.output;
        if output.scissor().is_some() {
            return Err(Error::Unsupported("blits under the scissor test"));
        }
        self.session
            .blit(read, draw, is_linear, !output.is_on(Operation::Srgb))
    }
}

fn of_textures(textures: &Textures, slices: &[Option<Slice>]) -> Result<Framebuffer> {
    let surface = |slice: Slice| textures.surface(slice.unit, slice.level, slice.layer);
    let colors = slices.iter().map(|slice| slice.map(surface).transpose());
    Ok(Framebuffer {
        colors: colors.collect::<Result<_>>()?,
        depth: None,
        layers: 1,
        samples: 1,
    })
}

/// GL may give more samples than are asked for, and asking for any means multisampling.
fn multisampled(
    session: &mut Session<'_, '_>,
    format: Format,
    [width, height]: [u32; 2],
    least_samples: u32,
) -> Result<Framebuffer> {
    let mut description = ImageDesc::new(format, width, height);
    if least_samples > 0 {
        description.samples = least_samples.max(2).next_power_of_two();
    }
    let surface = session.create_surface(Name::new("renderbuffer"), description)?;
    Ok(Framebuffer {
        samples: description.samples,
        ..Framebuffer::of(surface)
    })
}

/// Refuses attachments that cannot be drawn to together.
fn check_attachments(framebuffer: &Framebuffer) -> Result<()> {
    for Surface { format, rect, .. } in framebuffer.attachments() {
        if format.is_depth() {
            return Err(Error::script(
                "a depth texture cannot be a colour attachment",
            ));
        }
        if [rect.width, rect.height] != framebuffer.size() {
            return Err(Error::script("the colour attachments differ in size"));
        }
    }
    Ok(())
}
