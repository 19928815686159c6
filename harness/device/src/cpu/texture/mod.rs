//! Images as shaders reach them, by Vulkan's chapter on image operations.
//!
//! This module binds views and addresses their texels, and `texels` reads those, a `strip` of lanes
//! at a time. `sample` finds the texels around a point, with the levels of `detail`, the wrap modes
//! of `footprint` and the faces of `cube`, and `filter` mixes them. As under Vulkan's robustness
//! features, a texel outside its view reads as zero bytes, and a write to it is dropped.

mod cube;
mod detail;
mod filter;
mod footprint;
mod sample;
mod strip;
mod texels;

pub(super) use detail::Detail;
pub(super) use sample::{Lookup, Texture, Workspace};
pub(super) use strip::{STRIP_CHUNKS, Strip, Sweep};
pub(super) use texels::Colors;

use std::ops::Range;

use super::alu::select;
use super::bytecode::{Program, SAMPLER_SHIFT};
use super::memory::{Memory, Stored};
use crate::{
    BufferId, Color, Descriptor, Format, ImageKind, Resource, Result, Sampler, Texel, TextureView,
    ViewShape,
};
use sample::Fetch;
use texels::{Channel, OUTSIDE, Places};

/// The views and samplers in a program's resource slots.
#[derive(Clone, Default)]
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
    pub(super) fn sampled(&self, handle: u32) -> Option<(&View, &Sampler)> {
        let sampler_slot = match handle >> SAMPLER_SHIFT {
            0 => image_slot(handle),
            own => own as usize,
        };
        let view = self.view(handle).filter(|view| view.buffer.is_none())?;
        Some((view, &self.slots.get(sampler_slot)?.1))
    }

    pub(super) fn views(&self) -> impl Iterator<Item = &View> {
        self.slots.iter().filter_map(|slot| slot.0.as_ref())
    }

    /// Makes the surfaces of all views quicker to read, as far as `bytes` of texels go.
    pub(super) fn make_plain(&self, memory: &mut Memory, mut bytes: usize) {
        for view in self.views().filter(|view| view.buffer.is_none()) {
            for level in 0..view.levels {
                for layer in 0..view.side(2)(level) {
                    let surface =
                        &mut memory.surfaces[view.strides.surface(level, layer, 0) as usize];
                    let Some(left) = bytes.checked_sub(surface.counted_bytes()) else {
                        return;
                    };
                    bytes = left;
                    surface.make_plain();
                }
            }
        }
    }
}

fn image_slot(handle: u32) -> usize {
    (handle % (1 << SAMPLER_SHIFT)) as usize
}

/// A [`TextureView`] whose surfaces have been found, or a texel buffer.
#[derive(Clone)]
pub(super) struct View {
    pub(super) stored: Stored,
    shape: ViewShape,
    format: Format,
    /// The bytes of a stored texel that it shows.
    bytes: Range<usize>,
    /// Where each channel of a result comes from, without a comparison and with one.
    channels: [Channel; 4],
    compared: [Channel; 4],
    /// A texel buffer and its first byte. It is one row, and has no surface.
    buffer: Option<(BufferId, usize)>,
    /// The first level's width, height, and layers or depth.
    size: [u32; 3],
    pub(super) levels: u32,
    pub(super) samples: u32,
    strides: Strides,
}

/// Where the surfaces of a view are.
#[derive(Clone, Copy, Default)]
struct Strides {
    first: u32,
    level: u32,
    /// The image of the next sample follows this one.
    sample: u32,
}

impl Strides {
    #[inline(always)]
    fn surface(self, level: u32, layer: u32, sample: u32) -> u32 {
        self.first + level * self.level + layer + sample * self.sample
    }
}

/// Texels by integer coordinates, as a shader gives them.
#[derive(Default)]
pub(super) struct TexelIndices {
    pub(super) coordinates: [Strip<u32>; 3],
    pub(super) level: Strip<u32>,
    pub(super) sample: Strip<u32>,
}

/// A texel that lies within its view. That of a texel buffer has only a column.
#[derive(Clone, Copy)]
pub(super) struct Place {
    surface: u32,
    x: u32,
    y: u32,
}

impl Workspace {
    /// Where [`View::locate`] found one lane's texel.
    pub(super) fn place(&self, lane: usize) -> Option<Place> {
        let Fetch { surface, x, y, .. } = &self.fetch;
        Some(Place {
            surface: surface[lane],
            x: x[lane].try_into().ok()?,
            y: y[lane] as u32,
        })
    }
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
        let channels = Channel::all(format, 0);
        Self {
            stored: Stored::Buffer(buffer),
            shape: ViewShape::D1,
            format,
            bytes: 0..format.texel_size(),
            channels,
            compared: channels,
            buffer: Some((buffer, bytes.start)),
            size: [texels as u32, 1, 1],
            levels: 1,
            samples: 1,
            strides: Strides::default(),
        }
    }

    fn new(view: &TextureView, memory: &Memory) -> Result<Self> {
        let desc = memory.image_desc(view.image)?;
        view.check(desc)?;
        let side = |side: u32| (side >> view.base_level).max(1);
        let layers = match view.shape {
            ViewShape::D3 => desc.layers_at(view.base_level),
            _ => view.layers,
        };
        let aspect = view.aspect(desc.format)?;
        let stored = Channel::all(aspect.format, aspect.bytes.start);
        let [zero, one] = [0, aspect.format.numeric().one()].map(Channel::Constant);
        let swizzled = |channels| view.swizzle.map(|source| source.pick(channels, zero, one));
        Ok(Self {
            stored: Stored::Image(view.image),
            shape: view.shape,
            format: aspect.format,
            channels: swizzled(stored),
            // A comparison makes (passes, 0, 0, 1) of a texel.
            compared: swizzled([stored[0], zero, zero, Channel::Constant(1f32.to_bits())]),
            bytes: aspect.bytes,
            buffer: None,
            size: [side(desc.width), side(desc.height), layers],
            levels: view.levels,
            samples: desc.samples,
            strides: Strides {
                first: memory.surface_index(view.first())? as u32,
                level: desc.layers,
                sample: desc.levels * desc.layers,
            },
        })
    }

    /// Gives the width, the height, or the layers or depth of a level that exists.
    fn side(&self, axis: usize) -> impl Fn(u32) -> u32 + Copy + use<> {
        let side = self.size[axis];
        // Layers do not shrink, and only a texel buffer can be empty.
        let least = match axis < 2 || self.shape == ViewShape::D3 {
            true => side.min(1),
            false => side,
        };
        move |level| side.wrapping_shr(level).max(least)
    }

    /// What a size query gives: the sides, and then the number of layers or cubes.
    pub(super) fn size(&self, level: u32) -> [u32; 4] {
        let [width, height, layers] = match level < self.levels {
            true => [0, 1, 2].map(|axis| self.side(axis)(level)),
            false => [0; 3],
        };
        match self.shape.kind() {
            ImageKind::D1 => [width, layers, 0, 0],
            ImageKind::Cube => [width, height, layers / 6, 0],
            ImageKind::D2 | ImageKind::D3 => [width, height, layers, 0],
        }
    }

    /// Finds the places of texels, and leaves them in the workspace.
    pub(super) fn locate(&self, sweep: Sweep, indices: &TexelIndices, space: &mut Workspace) {
        static ZEROS: Strip<u32> = Strip::ZEROS;
        let TexelIndices { level, sample, .. } = indices;
        let [x, y, layer] = match (self.shape, indices.coordinates.each_ref()) {
            (ViewShape::D1, [x, ..]) => [x, &ZEROS, &ZEROS],
            (ViewShape::D1Array, [x, layer, _]) => [x, &ZEROS, layer],
            (ViewShape::D2, [x, y, _]) => [x, y, &ZEROS],
            (_, all) => all,
        };
        let Self {
            levels,
            samples,
            strides,
            ..
        } = *self;
        let [width, height, layers] = [0, 1, 2].map(|axis| self.side(axis));
        let Fetch {
            surface,
            x: column,
            y: row,
            ..
        } = &mut space.fetch;
        sweep.set_three(
            (surface, column, row),
            #[inline(always)]
            move |lane| {
                let (x, y, layer) = (x[lane], y[lane], layer[lane]);
                let (level, sample) = (level[lane], sample[lane]);
                let exists = (level < levels) & (sample < samples) & (layer < layers(level));
                let is_inside = exists & (x < width(level)) & (y < height(level));
                let of = |index: u32| select(is_inside, index, 0);
                let surface = strides.surface(of(level), of(layer), of(sample));
                (surface, select(is_inside, x as i32, OUTSIDE), of(y) as i32)
            },
        );
    }

    /// Reads the texels that were [located](Self::locate).
    pub(super) fn load(
        &self,
        sweep: Sweep,
        memory: &Memory,
        space: &mut Workspace,
        colors: &mut Colors,
    ) {
        if self.buffer.is_some() {
            for lane in 0..sweep.lanes() {
                let channels = colors
                    .iter_mut()
                    .zip(self.load_one(memory, space.place(lane)).0);
                channels.for_each(|(channel, value)| channel[lane] = value);
            }
            return;
        }
        let Fetch {
            surface,
            x,
            y,
            survey,
            words: [words, ..],
        } = &mut space.fetch;
        let outside = Some(Texel::default());
        Places { surface, x, y }.load(sweep, &memory.surfaces, outside, survey, words);
        for (channel, values) in self.channels.iter().zip(colors) {
            channel.decode(sweep, words, values);
        }
    }

    /// A texel of a storage image or a texel buffer, which have no swizzle.
    pub(super) fn load_one(&self, memory: &Memory, place: Option<Place>) -> Color {
        let stored = match (place, self.buffer) {
            (None, _) => return self.format.decode(&[]),
            (Some(Place { surface, x, y }), None) => memory.surfaces[surface as usize].texel(x, y),
            (Some(Place { x, .. }), Some((buffer, start))) => {
                let bytes = memory.buffer(buffer).expect("the buffer was bound");
                &bytes[start + x as usize * self.bytes.len()..]
            }
        };
        self.format.decode(&stored[self.bytes.start..])
    }

    pub(super) fn store(&self, memory: &mut Memory, Place { surface, x, y }: Place, color: Color) {
        let stored = match self.buffer {
            None => memory.surfaces[surface as usize].row_mut(x..x + 1, y),
            Some((buffer, start)) => {
                let bytes = memory.buffer_mut(buffer).expect("the buffer was bound");
                &mut bytes[start + x as usize * self.bytes.len()..]
            }
        };
        let texel = self.format.encode(color);
        stored[self.bytes.clone()].copy_from_slice(&texel.bytes(self.format)[..self.bytes.len()]);
    }
}
