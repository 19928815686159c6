//! Buffers and images, and how a shader's resource slots reach them.
//!
//! As under Vulkan's robustness features, a shader that reads outside a buffer or an image gets
//! zero, and such a write is dropped.

use super::bytecode::{PUSH_CONSTANT_SLOT, Program, SHARED_SLOT};
use super::surface::Surface;
use crate::{
    BufferId, Color, Descriptor, Error, Format, ImageDesc, ImageId, ImageView, Resource, Result,
    limits,
};

// Shared memory and push constants are buffers that have no id.
const SHARED_BUFFER: usize = 0;
const PUSH_CONSTANT_BUFFER: usize = 1;
const FIRST_BUFFER_WITH_ID: usize = 2;

/// What is bound to a resource slot.
#[derive(Clone, Copy)]
pub(super) enum Bound {
    Nothing,
    Buffer(u32),
    /// A surface, and the format that the shader sees it in.
    Image(u32, Format),
}

impl Bound {
    #[inline]
    pub(super) fn in_slot(slots: &[Self], slot: u32) -> Self {
        slots.get(slot as usize).copied().unwrap_or(Self::Nothing)
    }
}

struct Image {
    desc: ImageDesc,
    /// Its surfaces follow from here: the layers of level 0, then those of level 1.
    first_surface: usize,
}

/// All buffers and images of a test.
pub(super) struct Memory {
    buffers: Vec<Vec<u8>>,
    images: Vec<Image>,
    pub(super) surfaces: Vec<Surface>,
    /// The bytes that [`limits::MEMORY`] counts.
    used: u64,
    /// The memory of earlier tests' surfaces.
    spare_pixels: Vec<Vec<u8>>,
}

impl Memory {
    pub(super) fn new() -> Self {
        Self {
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
        limits::check("device memory", self.used + bytes, limits::MEMORY as u64)?;
        self.used += bytes;
        Ok(())
    }

    pub(super) fn create_buffer(&mut self, size: usize) -> Result<BufferId> {
        limits::check("buffer size", size as u64, limits::BUFFER_SIZE as u64)?;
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

    pub(super) fn create_image(&mut self, desc: &ImageDesc) -> Result<ImageId> {
        if desc.samples != 1 {
            return Err(Error::unsupported("multisampling"));
        }
        let sides = [desc.width, desc.height, desc.layers];
        for side in sides {
            limits::check("image side", side.into(), limits::IMAGE_SIDE.into())?;
        }
        if sides.contains(&0) {
            return Err(Error::command("an image must not be empty"));
        }
        if !(1..=desc.width.max(desc.height).ilog2() + 1).contains(&desc.levels) {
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
        limits::check("image size", bytes, limits::IMAGE_SIZE as u64)?;
        self.reserve(bytes)?;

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
            }) if level < desc.levels && layer < desc.layers => {
                Ok(first_surface + (level * desc.layers + layer) as usize)
            }
            _ => Err(Error::command(format!(
                "there is no image {} with level {level} and layer {layer}",
                image.0
            ))),
        }
    }

    /// Fills `slots` with what each resource slot of a program refers to.
    pub(super) fn bind(
        &self,
        program: &Program,
        descriptors: &[Descriptor],
        slots: &mut Vec<Bound>,
    ) -> Result<()> {
        slots.clear();
        slots.resize(program.resource_slots as usize, Bound::Nothing);
        slots[SHARED_SLOT as usize] = Bound::Buffer(SHARED_BUFFER as u32);
        slots[PUSH_CONSTANT_SLOT as usize] = Bound::Buffer(PUSH_CONSTANT_BUFFER as u32);
        for descriptor in descriptors {
            for binding in program.bindings_at(descriptor.set, descriptor.binding) {
                if let Some(slot) = binding.slots.clone().nth(descriptor.element as usize) {
                    slots[slot as usize] = self.resolve(descriptor.resource)?;
                }
            }
        }
        Ok(())
    }

    fn resolve(&self, resource: Resource) -> Result<Bound> {
        match resource {
            Resource::UniformBuffer(id) | Resource::StorageBuffer(id) => {
                Ok(Bound::Buffer(self.buffer_index(id)? as u32))
            }
            Resource::StorageImage(view, format) => {
                let index = self.surface_index(view)?;
                let stored = self.surfaces[index].format;
                if stored.texel_size() != format.texel_size() {
                    return Err(Error::command(format!(
                        "{stored:?} cannot be seen as {format:?}"
                    )));
                }
                Ok(Bound::Image(index as u32, format))
            }
        }
    }

    pub(super) fn set_push_constants(&mut self, bytes: &[u8]) {
        bytes.clone_into(&mut self.buffers[PUSH_CONSTANT_BUFFER]);
    }

    /// Gives a new workgroup its shared memory, zeroed so that every run sees the same.
    pub(super) fn reset_shared(&mut self, words: u32) {
        let shared = &mut self.buffers[SHARED_BUFFER];
        shared.clear();
        shared.resize(words as usize * 4, 0);
    }

    pub(super) fn shared_word(&self, word: usize) -> u32 {
        self.load_word(Bound::Buffer(SHARED_BUFFER as u32), word)
    }

    #[inline]
    fn words(&self, buffer: Bound) -> &[[u8; 4]] {
        match buffer {
            Bound::Buffer(index) => self.buffers[index as usize].as_chunks().0,
            _ => &[],
        }
    }

    pub(super) fn buffer_words(&self, buffer: Bound) -> u32 {
        self.words(buffer).len() as u32
    }

    #[inline]
    pub(super) fn load_word(&self, buffer: Bound, word: usize) -> u32 {
        self.words(buffer)
            .get(word)
            .map_or(0, |&bytes| u32::from_le_bytes(bytes))
    }

    pub(super) fn store_word(&mut self, buffer: Bound, word: usize, value: u32) {
        if let Bound::Buffer(index) = buffer
            && let Some(bytes) = self.buffers[index as usize].as_chunks_mut().0.get_mut(word)
        {
            *bytes = value.to_le_bytes();
        }
    }

    pub(super) fn image_size(&self, image: Bound) -> [u32; 2] {
        let Bound::Image(index, _) = image else {
            return [0, 0];
        };
        let surface = &self.surfaces[index as usize];
        [surface.width, surface.height]
    }

    /// The surface and format of a bound image, if it has a texel at this place.
    fn image_with_texel(&self, image: Bound, x: u32, y: u32) -> Option<(usize, Format)> {
        let [width, height] = self.image_size(image);
        match image {
            Bound::Image(index, format) if x < width && y < height => {
                Some((index as usize, format))
            }
            _ => None,
        }
    }

    pub(super) fn load_texel(&self, image: Bound, x: u32, y: u32) -> Color {
        match self.image_with_texel(image, x, y) {
            Some((index, format)) => format.decode(self.surfaces[index].texel(x, y)),
            None => Color::default(),
        }
    }

    pub(super) fn store_texel(&mut self, image: Bound, x: u32, y: u32, color: Color) {
        if let Some((index, format)) = self.image_with_texel(image, x, y) {
            let texel = self.surfaces[index].row_mut(x..x + 1, y);
            texel.copy_from_slice(format.encode(color).bytes(format));
        }
    }
}
