//! Where the bytes of a script's buffers are.
//!
//! A device keeps buffers and images apart, and a script does not. So each of its buffers gets a
//! home of either kind when it is first used as one, and the bytes move only when the use changes.

use std::borrow::Cow;

use snout_device::{BufferId, Format, ImageDesc, ImageId};

use super::execute::Executor;
use super::script::Buffer;
use crate::limits::SCRIPT_BYTES;
use crate::session::{Error, Name, Result, Surface};

/// With neither of them fresh, a buffer still has what it started with.
#[derive(Clone, Copy, Default)]
pub(super) struct Homes {
    buffer: Option<BufferId>,
    image: Option<ImageId>,
    is_buffer_fresh: bool,
    is_image_fresh: bool,
}

impl Homes {
    pub(super) fn wrote_buffer(&mut self) {
        (self.is_buffer_fresh, self.is_image_fresh) = (true, false);
    }

    pub(super) fn wrote_image(&mut self) {
        (self.is_buffer_fresh, self.is_image_fresh) = (false, true);
    }
}

impl Buffer {
    pub(super) fn format(&self) -> Result<Format> {
        self.element
            .format
            .ok_or_else(|| match &self.element.leaves[..] {
                leaves @ [first, ..] if first.scalar.bytes == 8 && leaves.len() <= 4 => {
                    Error::Unsupported("images of 64-bit channels")
                }
                _ => Error::script(format!("the elements of `{}` are no texels", self.name)),
            })
    }

    pub(super) fn description(&self) -> Result<ImageDesc> {
        let no_image = || {
            Error::script(format!(
                "`{}` has no width and height, so it is no image",
                self.name
            ))
        };
        let extent = self.extent.ok_or_else(no_image)?;
        let [width, height, depth] = extent.size;
        let mut description = ImageDesc::new(self.format()?, width, height);
        description.kind = extent.kind;
        description.layers = depth;
        description.levels = self.levels;
        description.samples = self.samples;
        Ok(description)
    }

    /// Each slice of its first level.
    fn slices(&self, image: ImageId) -> Result<impl Iterator<Item = Surface> + use<>> {
        let description = self.description()?;
        Ok(Surface::of(image, &description, 0, 0).layers(description.layers))
    }
}

impl<'a> Executor<'a, '_> {
    /// Counts the bytes that a command goes through, since a script can repeat it.
    pub(super) fn spend(&mut self, bytes: u64) -> Result<()> {
        self.moved = self.moved.saturating_add(bytes);
        Ok(SCRIPT_BYTES.check(self.moved)?)
    }

    /// A buffer of the device with the latest bytes.
    pub(super) fn buffer(&mut self, index: usize) -> Result<BufferId> {
        let homes = self.homes[index];
        let id = self.buffer_home(index)?;
        if !homes.is_buffer_fresh {
            let bytes = self.start_of(index)?;
            self.session.write_buffer(id, 0, &bytes)?;
            self.homes[index].is_buffer_fresh = true;
        }
        Ok(id)
    }

    /// An image of the device with the latest bytes.
    pub(super) fn image(&mut self, index: usize) -> Result<ImageId> {
        let buffer = &self.script.buffers[index];
        let id = match self.homes[index].image {
            Some(id) => id,
            None => self
                .session
                .create_output_image(Name::new(&buffer.name), buffer.description()?)?,
        };
        self.homes[index].image = Some(id);
        if !self.homes[index].is_image_fresh {
            if self.homes[index].is_buffer_fresh || !buffer.contents.is_empty() {
                let bytes = self.bytes(index)?;
                self.upload(buffer, id, &bytes)?;
            }
            self.homes[index].is_image_fresh = true;
        }
        Ok(id)
    }

    /// One level of the first slice.
    pub(super) fn surface(&mut self, index: usize, level: u32) -> Result<Surface> {
        let description = self.script.buffers[index].description()?;
        Ok(Surface::of(self.image(index)?, &description, level, 0))
    }

    /// All the latest bytes.
    pub(super) fn bytes(&mut self, index: usize) -> Result<Cow<'a, [u8]>> {
        let size = self.script.buffers[index].size;
        self.spend(size)?;
        let mut bytes = self.start_of(index)?;
        if (bytes.len() as u64) < size {
            snout_device::limits::IMAGE_BYTES.check(size)?;
            bytes.to_mut().resize(size as usize, 0);
        }
        Ok(bytes)
    }

    pub(super) fn copy(&mut self, from: usize, to: usize) -> Result<()> {
        let bytes = self.bytes(from)?;
        let target = &self.script.buffers[to];
        if let Some(image) = self.homes[to].image {
            self.homes[to].wrote_image();
            return self.upload(target, image, &bytes);
        }
        let id = self.buffer_home(to)?;
        self.homes[to].wrote_buffer();
        self.session.write_buffer(id, 0, &bytes)
    }

    fn buffer_home(&mut self, index: usize) -> Result<BufferId> {
        let Buffer { name, size, .. } = &self.script.buffers[index];
        let id = match self.homes[index].buffer {
            Some(id) => id,
            None if *size == 0 => return Err(Error::script(format!("`{name}` has no size"))),
            None => self.session.create_buffer(Name::new(name), *size)?,
        };
        self.homes[index].buffer = Some(id);
        Ok(id)
    }

    /// The latest bytes, perhaps without the zeros at their end.
    fn start_of(&mut self, index: usize) -> Result<Cow<'a, [u8]>> {
        let buffer = &self.script.buffers[index];
        match self.homes[index] {
            Homes {
                buffer: Some(id),
                is_buffer_fresh: true,
                ..
            } => Ok(self.session.read_buffer(id)?.to_vec().into()),
            Homes {
                image: Some(id),
                is_image_fresh: true,
                ..
            } => Ok(self.download(buffer, id)?.into()),
            _ => Ok(Cow::Borrowed(&buffer.contents)),
        }
    }

    /// An element may be longer than its texel, as a `vec3` is.
    fn upload(&mut self, buffer: &Buffer, image: ImageId, bytes: &[u8]) -> Result<()> {
        let (stride, size) = (
            buffer.element.stride as usize,
            buffer.format()?.texel_size(),
        );
        let mut elements = bytes.chunks(stride);
        for slice in buffer.slices(image)? {
            let own = elements.by_ref().take(slice.rect.area() as usize);
            let mut texels = Vec::with_capacity(slice.rect.area() as usize * size);
            own.for_each(|element| texels.extend_from_slice(&element[..size]));
            match buffer.samples {
                1 => self.session.write_texels(slice, &texels)?,
                _ if texels.chunks(size).all(|it| it == &texels[..size]) => {
                    self.session
                        .fill(slice, slice.format.decode(&texels[..size]))?;
                }
                _ => {
                    return Err(Error::Unsupported(
                        "differing texels for an image of several samples",
                    ));
                }
            }
        }
        Ok(())
    }

    fn download(&mut self, buffer: &Buffer, image: ImageId) -> Result<Vec<u8>> {
        buffer.check_is_readable()?;
        self.spend(buffer.size)?;
        let (stride, size) = (
            buffer.element.stride as usize,
            buffer.format()?.texel_size(),
        );
        let mut bytes = Vec::new();
        for slice in buffer.slices(image)? {
            let texels = self.session.read_texels(slice)?;
            if stride == size {
                bytes.extend(texels);
                continue;
            }
            for texel in texels.chunks(size) {
                bytes.extend_from_slice(texel);
                bytes.resize(bytes.len() + stride - size, 0);
            }
        }
        Ok(bytes)
    }
}

impl Buffer {
    pub(super) fn check_is_readable(&self) -> Result<()> {
        match self.samples {
            1 => Ok(()),
            _ => Err(Error::script(format!(
                "`{}` has several samples: bind another buffer `AS resolve`, and read that",
                self.name
            ))),
        }
    }
}
