//! Finds what the program's blocks, samplers and images are bound to, for a draw or dispatch.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use snout_compiler::Api;
use snout_compiler::reflection::{
    Block, BlockMember, DataType, Descriptor, Reflection, ResourceKind, TextureType, Uniform,
    UniformStorage,
};
use snout_device::{BufferId, Format, Resource};

use super::samplers::{self, TextureState};
use super::script::command::BufferSlot;
use super::script::unit::Unit;
use super::slip::Slip;
use super::textures::texel_of;
use super::uniforms::end_of;
use super::{Context, Result, fixed_state, linked};
use crate::session::{Bindings, Layout};

/// The states of the textures that are bound, by the first descriptor of their binding.
type TextureStates = BTreeMap<Descriptor, Vec<TextureState>>;

impl<'a> Context<'a, '_> {
    /// Binds everything that the program reads and writes.
    pub(super) fn bind_resources(&mut self) -> Result<()> {
        let program = linked(&mut self.program)?;
        let reflection = program.uniforms.reflection;
        for slot in &reflection.state {
            let value = fixed_state::value(slot.state, &self.state, &self.framebuffers.draw)?;
            let words = &value[..slot.state.words() as usize];
            program.uniforms.set_state(slot.offset, words);
        }
        self.session.bindings(program.pipeline).unbind_all();
        program.uniforms.bind(&mut self.session, program.pipeline)?;

        for block in &reflection.storage_blocks {
            self.bind_storage_block(block)?;
        }
        for counters in &reflection.counter_buffers {
            let slot = BufferSlot::Counters(counters.binding);
            let extent = || Extent {
                padded: counters.size.into(),
                packed: counters.size.into(),
            };
            self.slip(self.buffer_slip(slot, counters.size, extent))?;
            self.bind_buffer(slot, counters.descriptor, &[])?;
        }
        let states = self.bind_textures()?;
        self.bind_samplers(reflection, &states)
    }

    fn bind_storage_block(&mut self, block: &'a Block) -> Result<()> {
        let descriptor = block.descriptor.expect("a storage block has a descriptor");
        let is_made = |unit| self.buffers.bound(BufferSlot::Storage(unit)).is_some();
        let descriptors = &linked(&mut self.program)?.descriptors;
        let unit = descriptors.unit(descriptor, block.binding, is_made)?;
        // Of an array that has no size, a script fills as many elements as it likes.
        let is_optional = descriptor.element > 0 && descriptors.is_unsized(descriptor);
        let further = descriptors.after(descriptor, self.buffers.descriptors());
        let (slot, numbered) = (BufferSlot::Storage(unit), Unit::Number(block.binding));
        if unit != numbered && is_made(numbered) {
            self.slip(Slip::TwoBuffers(BufferSlot::Storage(numbered), slot))?;
        }
        let slot_of = |descriptor| BufferSlot::Storage(Unit::Descriptor(descriptor));
        let further = further.into_iter().map(|it| (slot_of(it), it));
        for (slot, descriptor) in [(slot, descriptor)].into_iter().chain(further) {
            let is_needed = !is_optional || self.buffers.bound(slot).is_some();
            // A block in the `std140` or `shared` layout is active even if no stage uses it.
            if is_needed && !block.stages.is_empty() {
                self.slip(self.buffer_slip(slot, block.size, || Extent::of(block)))?;
            }
            self.bind_buffer(slot, descriptor, &block.members)?;
        }
        Ok(())
    }

    /// A buffer that is smaller than `declared` may still hold the `extent` of the variables.
    fn buffer_slip(
        &self,
        slot: BufferSlot,
        declared: u32,
        extent: impl Fn() -> Extent,
    ) -> Option<Slip<'a>> {
        let Some(buffer) = self.buffers.bound(slot) else {
            return Some(Slip::UnboundBuffer(slot));
        };
        let size = self.session.buffer_size(buffer);
        if size >= declared.into() {
            return None;
        }
        let Extent {
            padded: needed,
            packed,
        } = extent();
        if size < packed {
            return Some(Slip::SmallBuffer { slot, size, needed });
        }
        (size < needed).then_some(Slip::NoRoomForPadding { slot, size, needed })
    }

    fn bind_buffer(
        &mut self,
        slot: BufferSlot,
        descriptor: Descriptor,
        members: &'a [BlockMember],
    ) -> Result<()> {
        if let Some(buffer) = self.buffers.bound(slot) {
            self.session.set_layout(buffer, Layout::Block(members));
            self.bind(descriptor, Resource::StorageBuffer(buffer))?;
        }
        Ok(())
    }

    fn bind_textures(&mut self) -> Result<TextureStates> {
        let mut users: FxHashMap<Unit, (&str, TextureType)> = FxHashMap::default();
        let mut states = TextureStates::new();
        for index in 0..linked(&mut self.program)?.opaque.len() {
            let uniform = linked(&mut self.program)?.opaque[index];
            let UniformStorage::Opaque { descriptor, unit } = uniform.storage else {
                continue;
            };
            let listed = uniform.array_size.unwrap_or(1);
            let descriptors = &linked(&mut self.program)?.descriptors;
            let further =
                descriptors.after(descriptor.after(listed - 1), self.textures.descriptors());
            let further = further.iter().map(|it| it.element - descriptor.element);
            for element in (0..listed).chain(further) {
                let descriptor = descriptor.after(element);
                let number = unit.map_or(0, |first| first.saturating_add(element));
                let unit = self.unit_of(uniform, descriptor, number)?;
                match uniform.ty {
                    DataType::Image(ty) | DataType::Sampler(ty)
                        if let Some(texels) = self.textures.texel_buffer(unit, ty) =>
                    {
                        self.bind_texel_buffer(uniform, descriptor, unit, texels)?;
                    }
                    DataType::Image(ty) => self.bind_image(uniform, descriptor, unit, ty)?,
                    DataType::Sampler(ty) => {
                        let second = &uniform.name;
                        let (first, other) = *users.entry(unit).or_insert((second, ty));
                        if other != ty && self.setup.api != Api::Vulkan {
                            self.slip(Slip::SharedUnit {
                                first,
                                second,
                                unit,
                            })?;
                        }
                        self.bind_texture(descriptor, unit, ty, &mut states)?;
                    }
                    _ => {}
                }
            }
        }
        Ok(states)
    }

    /// The unit of one element of a sampler or image uniform, which starts at the unit `number`.
    fn unit_of(&mut self, uniform: &Uniform, descriptor: Descriptor, number: u32) -> Result<Unit> {
        let program = linked(&mut self.program)?;
        let is_filled = |unit| match uniform.ty {
            DataType::Image(_) => self.textures.has_image(unit),
            _ => self.textures.has_texture(unit),
        };
        match program.uniforms.unit(descriptor) {
            Some(chosen) => Ok(chosen),
            None => program.descriptors.unit(descriptor, number, is_filled),
        }
    }

    fn bind_texel_buffer(
        &mut self,
        uniform: &'a Uniform,
        descriptor: Descriptor,
        unit: Unit,
        (buffer, format): (BufferId, Format),
    ) -> Result<()> {
        let (ty, resource) = match uniform.ty {
            DataType::Image(ty) => (ty, Resource::StorageTexelBuffer(buffer, format)),
            DataType::Sampler(ty) => (ty, Resource::UniformTexelBuffer(buffer, format)),
            _ => return Ok(()),
        };
        if texel_of(format) != ty.texel {
            let name = &uniform.name;
            self.slip(Slip::UnfitTexelBuffer { name, unit })?;
        }
        self.bind(descriptor, resource)
    }

    fn bind_image(
        &mut self,
        uniform: &'a Uniform,
        descriptor: Descriptor,
        unit: Unit,
        ty: TextureType,
    ) -> Result<()> {
        let descriptors = &linked(&mut self.program)?.descriptors;
        let is_optional = descriptor.element > 0 && descriptors.is_unsized(descriptor);
        if !is_optional || self.textures.has_texture(unit) {
            self.slip(self.textures.image_slip(uniform, unit, ty))?;
        }
        match self.textures.image(unit, ty) {
            Some(resource) => self.bind(descriptor, resource),
            None => Ok(()),
        }
    }

    fn bind_texture(
        &mut self,
        descriptor: Descriptor,
        unit: Unit,
        ty: TextureType,
        states: &mut TextureStates,
    ) -> Result<()> {
        let has_samplers = !linked(&mut self.program)?
            .program
            .reflection
            .pairings
            .is_empty();
        let Some(mut sampled) = self.textures.sampled(&mut self.session, unit, ty)? else {
            return Ok(());
        };
        sampled.sampler.seamless |= self.state.seamless_cubes;
        if ty.shadow && self.setup.api != Api::Vulkan {
            let mode = sampled
                .object
                .map(|object| object.depth_mode)
                .unwrap_or_default();
            let modes = &mut self.state.variant.depth_modes;
            modes.set(ty, descriptor.element, mode);
            modes.set_is_color(ty, descriptor.element, sampled.view.format.is_color());
        }
        if let Some(object) = sampled.object.filter(|_| has_samplers) {
            let first = Descriptor {
                element: 0,
                ..descriptor
            };
            states.entry(first).or_default().push(TextureState {
                sampler: sampled.sampler,
                has_chosen_edges: object.has_chosen_edges,
            });
        }
        let own = self.samplers.get(descriptor, ty.shadow)?;
        let resource = Resource::Texture(sampled.view, own.unwrap_or(sampled.sampler));
        self.bind(descriptor, resource)
    }

    fn bind_samplers(&mut self, reflection: &Reflection, states: &TextureStates) -> Result<()> {
        for pairings in reflection.pairings.chunk_by(|a, b| a.sampler == b.sampler) {
            let first = pairings[0].sampler;
            let aliases = reflection.resources.iter();
            let aliases =
                aliases.filter(|it| it.descriptor == Some(first) && !it.stages.is_empty());
            // A sampler at a texture's binding is the other half of that descriptor.
            if aliases.clone().any(|it| it.kind != ResourceKind::Sampler) {
                continue;
            }
            let Some(sampler) = aliases.max_by_key(|it| it.count()) else {
                continue;
            };
            let compares = pairings.iter().any(|pairing| pairing.compares);
            let inherited = samplers::inherited(sampler, pairings, states);
            for descriptor in (0..sampler.count()).map(|element| first.after(element)) {
                let own = self.samplers.get(descriptor, compares)?;
                let state = own.map_or_else(|| inherited.clone(), Ok)?;
                self.bind(descriptor, Resource::Sampler(state))?;
            }
        }
        Ok(())
    }

    fn bind(&mut self, descriptor: Descriptor, resource: Resource) -> Result<()> {
        let pipeline = linked(&mut self.program)?.pipeline;
        bind(self.session.bindings(pipeline), descriptor, resource);
        Ok(())
    }
}

pub(super) fn bind(bindings: &mut Bindings, at: Descriptor, resource: Resource) {
    bindings.bind(at.set, at.binding, at.element, resource);
}

/// The bytes that the variables in a buffer take, leaving aside an open array.
#[derive(Default)]
struct Extent {
    /// Up to the end of the last.
    padded: u64,
    /// Without the gaps between them.
    packed: u64,
}

impl Extent {
    fn of(block: &Block) -> Extent {
        let mut extent = Extent::default();
        for member in &block.members {
            let elements = member.array_size.unwrap_or(1);
            let outer_elements = u64::from(member.top_level.size);
            if elements == 0 || outer_elements == 0 {
                continue;
            }
            let outer_offset = (outer_elements - 1) * u64::from(member.top_level.stride);
            let end = outer_offset + end_of(member.placement, elements - 1, member.ty);
            extent.padded = extent.padded.max(end);
            let bytes = member.ty.components() * member.ty.scalar.size();
            extent.packed += outer_elements * u64::from(elements) * u64::from(bytes);
        }
        extent
    }
}
