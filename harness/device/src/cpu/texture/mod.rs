//! Images as shaders reach them, by Vulkan's chapter on image operations.
//!
//! This module binds views and addresses their texels. `sample` chooses levels and filters, and
//! `cube` maps directions to faces. As under Vulkan's robustness features, a texel outside its
//! view reads as zero bytes, and a write to it is dropped.

mod cube;
mod sample;

pub(super) use sample::{Detail, Lookup, Texture};

use std::ops::Range;

use smallvec::{SmallVec, smallvec};

use super::bytecode::{Program, SAMPLER_SHIFT};
use super::memory::Memory;
use super::surface::Surface;
use crate::{
    BufferId, Color, Descriptor, Format, ImageKind, ImageView, Resource, Result, Sampler, Swizzle,
    TextureView, ViewShape,
};

/// The views and samplers in a program's resource slots.
#[derive(Default)]
pub(super) struct Handles {
    /// By slot, up to the last that has either.
    slots: Vec<(Option<View>, Sampler)>,
}

impl Handles {
    pub(super) fn bind(
        &mut self,
        program: &Program,
        descriptors: &[Descriptor],
        memory: &Memory,
    ) -> Result<()> {
        self.slots.clear();
        for descriptor in descriptors {
            let sampler = match descriptor.resource {
                Resource::UniformBuffer(_) | Resource::StorageBuffer(_) => continue,
                Resource::Texture(_, sampler) | Resource::Sampler(sampler) => sampler,
                _ => Sampler::default(),
            };
            for binding in program.bindings_at(descriptor.set, descriptor.binding) {
                let Some(slot) = binding.slots.clone().nth(descriptor.element as usize) else {
                    continue;
                };
                let length = self.slots.len().max(slot as usize + 1);
                self.slots.resize_with(length, Default::default);
                self.slots[slot as usize] = (View::of(descriptor, memory)?, sampler);
            }
        }
        Ok(())
    }

    /// The view of a handle, as [`SAMPLER_SHIFT`] describes one.
    pub(super) fn view(&self, handle: u32) -> Option<&View> {
        self.slots.get(image_slot(handle))?.0.as_ref()
    }

    /// The view and the sampler of a handle.
    #[inline(always)]
    pub(super) fn texture<'a>(
        &'a self,
        handle: u32,
        surfaces: &'a [Surface],
    ) -> Option<Texture<'a>> {
        let sampler_slot = match handle >> SAMPLER_SHIFT {
            0 => image_slot(handle),
            own => own as usize,
        };
        Some(Texture {
            view: self.view(handle).filter(|view| view.buffer.is_none())?,
            sampler: &self.slots.get(sampler_slot)?.1,
            surfaces,
        })
    }
}

fn image_slot(handle: u32) -> usize {
    (handle % (1 << SAMPLER_SHIFT)) as usize
}

/// A [`TextureView`] whose surfaces have been found, or a texel buffer.
pub(super) struct View {
    shape: ViewShape,
    format: Format,
    /// The bytes of a stored texel that it shows.
    bytes: Range<usize>,
    /// A texel buffer and its first byte. It is one row, and has no surface.
    buffer: Option<(BufferId, usize)>,
    swizzle: [Swizzle; 4],
    pub(super) samples: u32,
    /// From a surface to that of the next sample, whose image follows this one.
    sample_stride: usize,
    levels: SmallVec<[Level; 1]>,
}

struct Level {
    /// Its surfaces follow from here, layer by layer.
    first_surface: usize,
    /// The width, the height, and the layers or the depth.
    size: [u32; 3],
}

impl Level {
    fn surface(&self, layer: u32) -> usize {
        self.first_surface + layer as usize
    }
}

/// A texel by integer coordinates, as a shader gives them.
#[derive(Clone, Copy)]
pub(super) struct TexelIndex {
    pub(super) coordinates: [u32; 3],
    pub(super) level: u32,
    pub(super) sample: u32,
}

impl View {
    fn of(descriptor: &Descriptor, memory: &Memory) -> Result<Option<Self>> {
        use Resource::*;
        match descriptor.resource {
            Texture(view, _) | SampledImage(view) | StorageImage(view) => Self::new(&view, memory),
            UniformTexelBuffer(buffer, format) | StorageTexelBuffer(buffer, format) => {
                let bytes = descriptor.range.within(memory.buffer(buffer)?.len())?;
                Ok(Self::of_buffer(buffer, bytes, format))
            }
            _ => return Ok(None),
        }
        .map(Some)
    }

    fn of_buffer(buffer: BufferId, bytes: Range<usize>, format: Format) -> Self {
        let texels = bytes.len() / format.texel_size();
        Self {
            shape: ViewShape::D1,
            format,
            bytes: 0..format.texel_size(),
            buffer: Some((buffer, bytes.start)),
            swizzle: Swizzle::IDENTITY,
            samples: 1,
            sample_stride: 0,
            levels: smallvec![Level {
                first_surface: 0,
                size: [texels as u32, 1, 1],
            }],
        }
    }

    fn new(view: &TextureView, memory: &Memory) -> Result<Self> {
        let desc = memory.image_desc(view.image)?;
        view.check(desc)?;
        let level = |level: u32| {
            let mut first = ImageView::from(view.image);
            first.level = level;
            first.layer = view.base_layer;
            let [width, height] = [desc.width, desc.height].map(|side| (side >> level).max(1));
            let layers = match view.shape {
                ViewShape::D3 => desc.layers_at(level),
                _ => view.layers,
            };
            Ok(Level {
                first_surface: memory.surface_index(first)?,
                size: [width, height, layers],
            })
        };
        let levels = view.base_level..view.base_level + view.levels;
        let aspect = view.aspect(desc.format)?;
        Ok(Self {
            shape: view.shape,
            format: aspect.format,
            bytes: aspect.bytes,
            buffer: None,
            swizzle: view.swizzle,
            samples: desc.samples,
            sample_stride: (desc.levels * desc.layers) as usize,
            levels: levels.map(level).collect::<Result<_>>()?,
        })
    }

    pub(super) fn levels(&self) -> u32 {
        self.levels.len() as u32
    }

    /// What a size query gives: the sides, and then the number of layers or cubes.
    pub(super) fn size(&self, level: u32) -> [u32; 4] {
        let level = self.levels.get(level as usize);
        let [width, height, layers] = level.map_or([0; 3], |level| level.size);
        match self.shape.kind() {
            ImageKind::D1 => [width, layers, 0, 0],
            ImageKind::Cube => [width, height, layers / 6, 0],
            ImageKind::D2 | ImageKind::D3 => [width, height, layers, 0],
        }
    }

    /// The surface, column and row of a texel that lies within the view.
    fn locate(&self, index: TexelIndex) -> Option<(usize, u32, u32)> {
        let [x, y, layer] = match (self.shape, index.coordinates) {
            (ViewShape::D1, [x, ..]) => [x, 0, 0],
            (ViewShape::D1Array, [x, layer, _]) => [x, 0, layer],
            (ViewShape::D2, [x, y, _]) => [x, y, 0],
            (_, all) => all,
        };
        let level = self.levels.get(index.level as usize)?;
        let [width, height, layers] = level.size;
        let is_inside = x < width && y < height && layer < layers && index.sample < self.samples;
        let to_sample = || index.sample as usize * self.sample_stride;
        is_inside.then(|| (level.surface(layer) + to_sample(), x, y))
    }

    #[inline(always)]
    fn swizzled(&self, color: Color) -> Color {
        if self.swizzle == Swizzle::IDENTITY {
            return color;
        }
        let one = self.format.numeric().one();
        Color(self.swizzle.map(|source| source.pick(color.0, 0, one)))
    }

    #[inline(always)]
    fn decode(&self, stored: &[u8]) -> Color {
        self.format.decode(&stored[self.bytes.start..])
    }

    pub(super) fn load(&self, memory: &Memory, index: TexelIndex) -> Color {
        let color = match (self.locate(index), self.buffer) {
            (None, _) => self.format.decode(&[]),
            (Some((surface, x, y)), None) => self.decode(memory.surfaces[surface].texel(x, y)),
            (Some((_, x, _)), Some((buffer, start))) => {
                let bytes = memory.buffer(buffer).expect("the buffer was bound");
                self.decode(&bytes[start + x as usize * self.bytes.len()..])
            }
        };
        self.swizzled(color)
    }

    pub(super) fn store(&self, memory: &mut Memory, index: TexelIndex, color: Color) {
        let stored = match (self.locate(index), self.buffer) {
            (None, _) => return,
            (Some((surface, x, y)), None) => memory.surfaces[surface].row_mut(x..x + 1, y),
            (Some((_, x, _)), Some((buffer, start))) => {
                let bytes = memory.buffer_mut(buffer).expect("the buffer was bound");
                &mut bytes[start + x as usize * self.bytes.len()..]
            }
        };
        let texel = self.format.encode(color);
        stored[self.bytes.clone()].copy_from_slice(&texel.bytes(self.format)[..self.bytes.len()]);
    }
}
