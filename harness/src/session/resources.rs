//! The buffers and images of a session.

use std::fmt;

use snout_compiler::reflection::Descriptor;
use snout_device::{BufferId, Color, ImageDesc, ImageId, Rect};

use super::{Error, Framebuffer, Layout, Number, Result, Session, Surface, capture};

/// What messages and outputs call a buffer or an image. Names sort by their numbers' values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Name<'a> {
    stem: &'a str,
    numbers: [Option<u32>; 3],
}

impl<'a> Name<'a> {
    pub(crate) fn new(stem: &'a str) -> Self {
        let numbers = [None; 3];
        Name { stem, numbers }
    }

    /// A name such as `color0`.
    pub(crate) fn numbered(stem: &'a str, number: u32) -> Self {
        let numbers = [Some(number), None, None];
        Name { stem, numbers }
    }

    /// A name such as `ssbo1_0`, for set 1 and binding 0. An element other than the first follows.
    /// It becomes part of file names, so it has no colon.
    pub(crate) fn of_descriptor(stem: &'a str, at: Descriptor) -> Self {
        let element = Some(at.element).filter(|&element| element > 0);
        let numbers = [Some(at.set), Some(at.binding), element];
        Name { stem, numbers }
    }
}

impl fmt::Display for Name<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.stem)?;
        for (number, separator) in self.numbers.iter().flatten().zip(["", "_", "_"]) {
            write!(f, "{separator}{number}")?;
        }
        Ok(())
    }
}

pub(super) struct Buffer<'a> {
    pub(super) name: Name<'a>,
    pub(super) size: u64,
    pub(super) layout: Layout<'a>,
}

pub(super) struct Image<'a> {
    pub(super) name: Name<'a>,
    pub(super) description: ImageDesc,
}

/// Buffers. What the script itself writes to one does not make it an output.
impl<'a> Session<'a, '_> {
    /// Makes a buffer of zeros.
    pub(crate) fn create_buffer(&mut self, name: Name<'a>, size: u64) -> Result<BufferId> {
        let bytes = size.try_into().unwrap_or(usize::MAX);
        let id = self.device.create_buffer(bytes)?;
        let layout = Layout::Unknown;
        self.buffers.insert(id, Buffer { name, size, layout });
        Ok(id)
    }

    pub(crate) fn buffer_size(&self, buffer: BufferId) -> u64 {
        self.buffers[&buffer].size
    }

    /// From now on any draw or dispatch may write the buffer.
    pub(crate) fn buffer_address(&mut self, buffer: BufferId) -> Result<u64> {
        self.addressed.insert(buffer);
        Ok(self.device.buffer_address(buffer)?)
    }

    /// Says which of a buffer's words are floats, for comparing its outputs within a tolerance.
    pub(crate) fn set_layout(&mut self, buffer: BufferId, layout: Layout<'a>) {
        let known = self.buffers.get_mut(&buffer);
        known.expect("the session made the buffer").layout = layout;
    }

    pub(crate) fn write_buffer(
        &mut self,
        buffer: BufferId,
        offset: u64,
        bytes: &[u8],
    ) -> Result<()> {
        self.check_range(buffer, offset, bytes.len())?;
        Ok(self.device.write_buffer(buffer, offset as usize, bytes)?)
    }

    pub(crate) fn write_number(
        &mut self,
        buffer: BufferId,
        offset: u64,
        value: Number,
    ) -> Result<()> {
        self.write_buffer(buffer, offset, &value.bits().to_le_bytes()[..value.size()])
    }

    pub(crate) fn read_buffer(&mut self, buffer: BufferId) -> Result<&[u8]> {
        Ok(self.device.read_buffer(buffer)?)
    }

    /// The value at `offset` that has the same type as `like`.
    pub(super) fn read_number(
        &mut self,
        buffer: BufferId,
        offset: u64,
        like: Number,
    ) -> Result<Number> {
        let size = like.size();
        self.check_range(buffer, offset, size)?;
        let contents = self.device.read_buffer(buffer)?;
        let mut bytes = [0; 8];
        bytes[..size].copy_from_slice(&contents[offset as usize..][..size]);
        Ok(like.with_bits(u64::from_le_bytes(bytes)))
    }

    fn check_range(&self, buffer: BufferId, offset: u64, length: usize) -> Result<()> {
        let Buffer { name, size, .. } = self.buffers[&buffer];
        if offset.saturating_add(length as u64) > size {
            return Err(Error::script(format!(
                "cannot write or probe byte {offset} of {name}, which has {size} bytes"
            )));
        }
        Ok(())
    }
}

/// Images. Filling or painting one sets it up, and does not make it an output. Clearing does.
impl<'a> Session<'a, '_> {
    /// Makes an image of zeros.
    pub(crate) fn create_image(
        &mut self,
        name: Name<'a>,
        description: ImageDesc,
    ) -> Result<ImageId> {
        let ImageDesc { width, height, .. } = description;
        if width == 0 || height == 0 {
            let message = format!("an image of {width}x{height} has no pixels");
            return Err(Error::script(message));
        }
        let id = self.device.create_image(&description)?;
        self.images.insert(id, Image { name, description });
        Ok(id)
    }

    /// Likewise one that outputs call by its name even where it is an attachment.
    pub(crate) fn create_output_image(
        &mut self,
        name: Name<'a>,
        description: ImageDesc,
    ) -> Result<ImageId> {
        let id = self.create_image(name, description)?;
        self.capture.name_image(id, name, description.samples);
        Ok(id)
    }

    /// Makes an image, and gives its first level and layer.
    pub(crate) fn create_surface(
        &mut self,
        name: Name<'a>,
        description: ImageDesc,
    ) -> Result<Surface> {
        let image = self.create_image(name, description)?;
        Ok(Surface::of(image, &description, 0, 0))
    }

    pub(crate) fn fill(&mut self, surface: Surface, color: Color) -> Result<()> {
        Ok(self.device.clear(surface.view, surface.rect, color)?)
    }

    /// Overwrites a surface with tightly packed texels, row by row.
    pub(crate) fn write_texels(&mut self, surface: Surface, texels: &[u8]) -> Result<()> {
        Ok(self
            .device
            .write_image(surface.view, surface.rect, texels)?)
    }

    /// Every texel of a whole surface, row by row.
    pub(crate) fn read_texels(&mut self, surface: Surface) -> Result<Vec<u8>> {
        capture::expand(self.device, surface)
    }

    /// Sets each texel to the colour that `paint` gives its position.
    pub(crate) fn paint(
        &mut self,
        surface: Surface,
        paint: impl Fn(u32, u32) -> Color,
    ) -> Result<()> {
        let Surface { view, format, rect } = surface;
        let mut texels = Vec::new();
        for y in rect.y..rect.y + rect.height {
            texels.clear();
            for x in rect.x..rect.x + rect.width {
                texels.extend_from_slice(format.encode(paint(x, y)).bytes(format));
            }
            let row = Rect::new(rect.x, y, rect.width, 1);
            self.device.write_image(view, row, &texels)?;
        }
        Ok(())
    }

    /// Clears every layer of every colour attachment.
    pub(crate) fn clear_colors(&mut self, framebuffer: &Framebuffer, color: Color) -> Result<()> {
        for first in framebuffer.attachments() {
            for layer in first.layers(framebuffer.layers) {
                self.fill(layer, color)?;
            }
        }
        self.capture.wrote_colors(framebuffer);
        Ok(())
    }

    /// Clears the depth or the stencil of every layer, or both, as far as the framebuffer has them.
    pub(crate) fn clear_depth_stencil(
        &mut self,
        framebuffer: &Framebuffer,
        depth: Option<f32>,
        stencil: Option<u8>,
    ) -> Result<()> {
        if depth.is_none() && stencil.is_none() {
            return Ok(());
        }
        for Surface { view, rect, .. } in framebuffer.depth_layers() {
            self.device
                .clear_depth_stencil(view, rect, depth, stencil)?;
        }
        self.capture.wrote_depth(framebuffer);
        Ok(())
    }
}
