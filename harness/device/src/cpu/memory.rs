//! Buffers and images, and how a shader's resource slots reach them.
//!
//! As under Vulkan's robustness features, a shader that reads outside a buffer gets zero, and such
//! a write is dropped. Shaders reach images through `texture`.

use std::ops::Range;

use super::bytecode::{PUSH_CONSTANT_SLOT, Program, SHARED_SLOT, WORD_BYTES};
use super::surface::Surface;
use super::watch::Watcher;
use super::work::Work;
use crate::limits;
use crate::{BufferId, Descriptor, Error, ImageDesc, ImageId, ImageView, Resource, Result};

/// The least memory that one level of one layer counts for.
const LEAST_SURFACE_BYTES: u64 = 256;

// Shared memory and push constants are buffers that have no id.
const SHARED_BUFFER: usize = 0;
const PUSH_CONSTANT_BUFFER: usize = 1;
const FIRST_BUFFER_WITH_ID: usize = 2;

/// Each buffer has the addresses that agree above this bit, so no overrun reaches the next one.
const ADDRESS_SHIFT: u32 = 40;

/// What is bound to a resource slot.
#[derive(Clone, Copy)]
pub(super) enum Bound {
    Nothing,
    /// At most `size` bytes of a buffer, from `start` on.
    Buffer {
        index: u32,
        start: u32,
        size: u32,
    },
}

impl Bound {
    const fn whole(index: usize) -> Self {
        Self::Buffer {
            index: index as u32,
            start: 0,
            size: u32::MAX,
        }
    }

    #[inline]
    pub(super) fn in_slot(slots: &[Self], slot: u32) -> Self {
        slots.get(slot as usize).copied().unwrap_or(Self::Nothing)
    }

    #[inline]
    pub(super) fn is_shared(self) -> bool {
        matches!(self, Self::Buffer { index, .. } if index as usize == SHARED_BUFFER)
    }

    /// Its buffer, if that has an id.
    pub(super) fn stored(self) -> Option<Stored> {
        let Self::Buffer { index, .. } = self else {
            return None;
        };
        let id = index.checked_sub(FIRST_BUFFER_WITH_ID as u32)?;
        Some(Stored::Buffer(BufferId(id)))
    }
}

/// A whole buffer or image.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Stored {
    Buffer(BufferId),
    Image(ImageId),
}

struct Image {
    desc: ImageDesc,
    /// Its surfaces follow from here: the layers of level 0, then those of level 1.
    first_surface: usize,
}

/// All buffers and images of a test, and the work that it may still do on them.
pub(super) struct Memory {
    pub(super) work: Work,
    pub(super) watcher: Watcher,
    /// See [`CpuDevice::before_growing`](super::CpuDevice::before_growing).
    pub(super) before_growing: fn(u64),
    buffers: Vec<Vec<u8>>,
    images: Vec<Image>,
    pub(super) surfaces: Vec<Surface>,
    /// The bytes that [`limits::MEMORY`] counts.
    used: u64,
    /// The memory of earlier tests' surfaces.
    spare_pixels: Vec<Vec<u8>>,
}

/// What the output stage of a draw changes.
pub(super) trait Canvas {
    /// An attachment, by its place in [`Memory::surfaces`].
    fn surface(&mut self, index: usize) -> &mut Surface;

    fn work(&mut self) -> &mut Work;
}

impl Canvas for Memory {
    fn surface(&mut self, index: usize) -> &mut Surface {
        &mut self.surfaces[index]
    }

    fn work(&mut self) -> &mut Work {
        &mut self.work
    }
}

/// Attachments that were taken out of a [`Memory`], so that threads can read the rest meanwhile.
pub(super) struct Loan {
    surfaces: Vec<(usize, Surface)>,
    work: Work,
}

impl Canvas for Loan {
    fn surface(&mut self, index: usize) -> &mut Surface {
        let found = self.surfaces.iter_mut().find(|lent| lent.0 == index);
        &mut found.expect("every attachment was lent").1
    }

    fn work(&mut self) -> &mut Work {
        &mut self.work
    }
}

impl Memory {
    pub(super) fn new() -> Self {
        Self {
            work: Work::default(),
            watcher: Watcher::default(),
            before_growing: |_| {},
            buffers: vec![Vec::new(); FIRST_BUFFER_WITH_ID],
            images: Vec::new(),
            surfaces: Vec::new(),
            used: 0,
            spare_pixels: Vec::new(),
        }
    }

    /// Forgets everything, and keeps at most `kept_bytes` of memory for new images.
    pub(super) fn reset(&mut self, kept_bytes: usize) {
        self.buffers.truncate(FIRST_BUFFER_WITH_ID);
        self.images.clear();
        self.used = 0;
        // In reverse, because the next test is likely to make the same images in the same order.
        self.spare_pixels
            .extend(self.surfaces.drain(..).rev().map(Surface::into_pixels));
        let mut kept = 0;
        self.spare_pixels.retain(|pixels| {
            let keep = !pixels.is_empty() && kept + pixels.len() <= kept_bytes;
            kept += if keep { pixels.len() } else { 0 };
            keep
        });
    }

    fn reserve(&mut self, bytes: u64) -> Result<()> {
        limits::MEMORY.check(self.used + bytes)?;
        self.used += bytes;
        self.announce(0);
        Ok(())
    }

    /// Tells the device's owner that a command needs so many bytes besides the buffers and images.
    pub(super) fn announce(&self, bytes: usize) {
        (self.before_growing)(self.used + bytes as u64);
    }

    /// Leaves an empty surface in the place of each view, until they are [taken back](Self::take_back).
    pub(super) fn lend(&mut self, views: &[ImageView]) -> Loan {
        let mut surfaces: Vec<(usize, Surface)> = Vec::new();
        for &view in views {
            if let Ok(index) = self.surface_index(view)
                && surfaces.iter().all(|lent| lent.0 != index)
            {
                let place = &mut self.surfaces[index];
                let empty = Surface::new(place.format, 0, 0, Vec::new());
                surfaces.push((index, std::mem::replace(place, empty)));
            }
        }
        let work = self.work.clone();
        Loan { surfaces, work }
    }

    pub(super) fn take_back(&mut self, loan: Loan) {
        self.work = loan.work;
        for (index, surface) in loan.surfaces {
            self.surfaces[index] = surface;
        }
    }

    pub(super) fn buffer_ids(&self) -> impl Iterator<Item = BufferId> {
        (0..(self.buffers.len() - FIRST_BUFFER_WITH_ID) as u32).map(BufferId)
    }

    pub(super) fn create_buffer(&mut self, size: usize) -> Result<BufferId> {
        limits::BUFFER_BYTES.check(size)?;
        self.reserve(size as u64)?;
        let id = BufferId((self.buffers.len() - FIRST_BUFFER_WITH_ID) as u32);
        self.buffers.push(vec![0; size]);
        Ok(id)
    }

    fn buffer_index(&self, id: BufferId) -> Result<usize> {
        let index = id.0 as usize + FIRST_BUFFER_WITH_ID;
        if index >= self.buffers.len() {
            return Err(Error::command(format!("there is no buffer {}", id.0)));
        }
        Ok(index)
    }

    pub(super) fn buffer(&self, id: BufferId) -> Result<&[u8]> {
        Ok(&self.buffers[self.buffer_index(id)?])
    }

    pub(super) fn buffer_mut(&mut self, id: BufferId) -> Result<&mut [u8]> {
        let index = self.buffer_index(id)?;
        Ok(&mut self.buffers[index])
    }

    pub(super) fn buffer_address(&self, id: BufferId) -> Result<u64> {
        self.buffer_index(id)?;
        Ok((u64::from(id.0) + 1) << ADDRESS_SHIFT)
    }

    /// The buffer that has an address, and how far that is past its start.
    #[inline]
    pub(super) fn at_address(&self, address: u64) -> (Bound, u64) {
        let id = BufferId(((address >> ADDRESS_SHIFT) as u32).wrapping_sub(1));
        let buffer = match id.0 as usize >= self.buffers.len() - FIRST_BUFFER_WITH_ID {
            true => Bound::Nothing,
            false => Bound::whole(id.0 as usize + FIRST_BUFFER_WITH_ID),
        };
        (buffer, address % (1 << ADDRESS_SHIFT))
    }

    pub(super) fn create_image(&mut self, desc: &ImageDesc) -> Result<ImageId> {
        let sides = [desc.width, desc.height, desc.layers];
        for side in sides {
            limits::IMAGE_SIDE.check(side)?;
        }
        if sides.contains(&0) {
            return Err(Error::command("an image must not be empty"));
        }
        desc.check_kind()?;
        if !(1..=desc.most_levels()).contains(&desc.levels) {
            return Err(Error::command(format!(
                "the image cannot have {} levels",
                desc.levels
            )));
        }
        let sizes = (0..desc.levels)
            .map(|level| [desc.width, desc.height].map(|side| (side >> level).max(1)));
        let texels: u64 = sizes
            .clone()
            .map(|[width, height]| u64::from(width * height))
            .sum();
        let bytes = texels * u64::from(desc.layers) * desc.format.texel_size() as u64;
        limits::IMAGE_BYTES.check(bytes)?;
        // Countless tiny layers take more for their bookkeeping than for their texels.
        self.reserve(bytes.max(u64::from(desc.levels * desc.layers) * LEAST_SURFACE_BYTES))?;

        self.images.push(Image {
            desc: *desc,
            first_surface: self.surfaces.len(),
        });
        for [width, height] in sizes {
            for _ in 0..desc.layers {
                let pixels = self.spare_pixels.pop().unwrap_or_default();
                self.surfaces
                    .push(Surface::new(desc.format, width, height, pixels));
            }
        }
        Ok(ImageId(self.images.len() as u32 - 1))
    }

    pub(super) fn image_desc(&self, id: ImageId) -> Result<&ImageDesc> {
        let image = self.images.get(id.0 as usize).map(|image| &image.desc);
        image.ok_or_else(|| Error::command(format!("there is no image {}", id.0)))
    }

    /// The samples in each texel of an image. See [`samples`](super::samples) for where they are.
    pub(super) fn samples(&self, image: ImageId) -> u32 {
        let image = self.images.get(image.0 as usize);
        image.map_or(1, |image| image.desc.samples)
    }

    /// The place of a view in [`Self::surfaces`].
    pub(super) fn surface_index(&self, view: ImageView) -> Result<usize> {
        let ImageView {
            image,
            level,
            layer,
        } = view;
        match self.images.get(image.0 as usize) {
            Some(Image {
                desc,
                first_surface,
            }) if level < desc.levels && layer < desc.layers_at(level) => {
                Ok(first_surface + (level * desc.layers + layer) as usize)
            }
            _ => Err(Error::command(format!(
                "there is no image {} with level {level} and layer {layer}",
                image.0
            ))),
        }
    }

    /// Fills `slots` with the buffer that each resource slot of a program refers to.
    pub(super) fn bind(
        &self,
        program: &Program,
        descriptors: &[Descriptor],
        slots: &mut Vec<Bound>,
    ) -> Result<()> {
        slots.clear();
        slots.resize(program.resource_slots as usize, Bound::Nothing);
        slots[SHARED_SLOT as usize] = Bound::whole(SHARED_BUFFER);
        slots[PUSH_CONSTANT_SLOT as usize] = Bound::whole(PUSH_CONSTANT_BUFFER);
        for descriptor in descriptors {
            for binding in program.bindings_at(descriptor.set, descriptor.binding) {
                match binding.slots.clone().nth(descriptor.element as usize) {
                    Some(slot) => {
                        slots.resize(slots.len().max(slot as usize + 1), Bound::Nothing);
                        slots[slot as usize] = self.resolve(descriptor)?;
                    }
                    None if binding.is_runtime_array => {
                        return Err(Error::Limit(limits::DESCRIPTORS));
                    }
                    None => {}
                }
            }
        }
        Ok(())
    }

    fn resolve(&self, descriptor: &Descriptor) -> Result<Bound> {
        let (Resource::UniformBuffer(id) | Resource::StorageBuffer(id)) = descriptor.resource
        else {
            return Ok(Bound::Nothing);
        };
        let bytes = descriptor.range.within(self.buffer(id)?.len())?;
        Ok(Bound::Buffer {
            index: self.buffer_index(id)? as u32,
            start: bytes.start as u32,
            size: bytes.len() as u32,
        })
    }

    pub(super) fn set_push_constants(&mut self, bytes: &[u8]) {
        bytes.clone_into(&mut self.buffers[PUSH_CONSTANT_BUFFER]);
    }

    pub(super) fn shared_mut(&mut self) -> &mut Vec<u8> {
        &mut self.buffers[SHARED_BUFFER]
    }

    /// The word with this number in shared memory.
    pub(super) fn shared_word(&self, word: usize) -> u32 {
        let size = WORD_BYTES as usize;
        read(&self.buffers[SHARED_BUFFER], (word * size) as u64, size) as u32
    }

    #[inline]
    pub(super) fn bytes(&self, buffer: Bound) -> &[u8] {
        match buffer {
            Bound::Buffer { index, start, size } => {
                let whole = &self.buffers[index as usize];
                &whole[bound_part(start, size, whole.len())]
            }
            Bound::Nothing => &[],
        }
    }

    #[inline]
    pub(super) fn bytes_mut(&mut self, buffer: Bound) -> &mut [u8] {
        match buffer {
            Bound::Buffer { index, start, size } => {
                let whole = &mut self.buffers[index as usize];
                let part = bound_part(start, size, whole.len());
                &mut whole[part]
            }
            Bound::Nothing => &mut [],
        }
    }
}

/// Which bytes of a buffer of `length` are bound. `start` is not past its end.
#[inline]
fn bound_part(start: u32, size: u32, length: usize) -> Range<usize> {
    start as usize..length.min(start.saturating_add(size) as usize)
}

/// The number in the `size` bytes from the byte `at` on, or zero unless all of them exist.
#[inline(always)]
pub(super) fn read(bytes: &[u8], at: u64, size: usize) -> u64 {
    let mut number = [0; 8];
    if let Some(place) = bytes.get(span(at, size)) {
        number[..size].copy_from_slice(place);
    }
    u64::from_le_bytes(number)
}

/// Writes the low `size` bytes of a number from the byte `at` on, if all of them exist.
#[inline(always)]
pub(super) fn write(bytes: &mut [u8], at: u64, size: usize, number: u64) {
    if let Some(place) = bytes.get_mut(span(at, size)) {
        place.copy_from_slice(&number.to_le_bytes()[..size]);
    }
}

#[inline(always)]
fn span(at: u64, length: usize) -> Range<usize> {
    let start = usize::try_from(at).unwrap_or(usize::MAX);
    start..start.wrapping_add(length)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_byte_can_be_addressed_and_none_outside_the_buffer() {
        let mut bytes = [0; 7];
        write(&mut bytes, 1, 2, 0x0909_0201);
        write(&mut bytes, 6, 1, 3);
        write(&mut bytes, 4, 4, u64::MAX);
        write(&mut bytes, u64::MAX, 2, u64::MAX);
        assert_eq!(bytes, [0, 1, 2, 0, 0, 0, 3]);
        assert_eq!(read(&bytes, 2, 4), 2);
        assert_eq!(read(&bytes, 5, 2), 0x0300);
        assert_eq!(read(&bytes, 4, 4), 0);
    }
}
