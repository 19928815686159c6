//! Finds what the program's blocks, samplers and images are bound to, for a draw or dispatch.

use rustc_hash::FxHashMap;
use snout_compiler::reflection::{self, Block, DataType, TextureType, Uniform, UniformStorage};
use snout_device::Resource;

use super::script::command::BufferSlot;
use super::slip::Slip;
use super::uniforms::end_of;
use super::{Context, Result, fixed_state, linked};
use crate::session::{Bindings, Layout};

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
            let slot = BufferSlot::Storage(block.binding);
            // A block in the `std140` or `shared` layout is active even if no stage uses it.
            if !block.stages.is_empty() {
                self.slip(self.buffer_slip(slot, block.size, || Extent::of(block)))?;
            }
            self.bind_buffer(slot, block.descriptor, &block.members)?;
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
        self.bind_textures()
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
        place: reflection::Descriptor,
        members: &'a [reflection::BlockMember],
    ) -> Result<()> {
        if let Some(buffer) = self.buffers.bound(slot) {
            self.session.set_layout(buffer, Layout::Block(members));
            self.bind(place, 0, Resource::StorageBuffer(buffer))?;
        }
        Ok(())
    }

    fn bind_textures(&mut self) -> Result<()> {
        let mut samplers: FxHashMap<u32, (&str, TextureType)> = FxHashMap::default();
        for index in 0..linked(&mut self.program)?.opaque.len() {
            let program = linked(&mut self.program)?;
            let is_gl = !program.uniforms.reflection.vulkan;
            let uniform = program.opaque[index];
            let UniformStorage::Opaque { descriptor, unit } = uniform.storage else {
                continue;
            };
            for element in 0..uniform.array_size.unwrap_or(1) {
                let chosen = linked(&mut self.program)?.uniforms.unit(uniform, element);
                let unit = chosen.unwrap_or(unit.map_or(0, |first| first + element));
                let resource = match uniform.ty {
                    DataType::Image(ty) => self.image(uniform, unit, ty)?,
                    DataType::Sampler(ty) => {
                        let second = &uniform.name;
                        let (first, other) = *samplers.entry(unit).or_insert((second, ty));
                        if other != ty && is_gl {
                            self.slip(Slip::SharedUnit {
                                first,
                                second,
                                unit,
                            })?;
                        }
                        self.texture(descriptor.element + element, unit, ty)?
                    }
                    _ => None,
                };
                if let Some(resource) = resource {
                    self.bind(descriptor, element, resource)?;
                }
            }
        }
        Ok(())
    }

    fn image(
        &mut self,
        uniform: &'a Uniform,
        unit: u32,
        ty: TextureType,
    ) -> Result<Option<Resource>> {
        self.slip(self.textures.image_slip(uniform, unit, ty))?;
        Ok(self.textures.image(unit, ty))
    }

    /// `element` is the sampler's place among the descriptors of its type.
    fn texture(&mut self, element: u32, unit: u32, ty: TextureType) -> Result<Option<Resource>> {
        let Some((resource, mode)) = self.textures.sampled(&mut self.session, unit, ty)? else {
            return Ok(None);
        };
        if ty.shadow {
            self.state.variant.depth_modes.set(ty, element, mode);
        }
        Ok(Some(resource))
    }

    fn bind(
        &mut self,
        first: reflection::Descriptor,
        element: u32,
        resource: Resource,
    ) -> Result<()> {
        let pipeline = linked(&mut self.program)?.pipeline;
        bind(self.session.bindings(pipeline), first, element, resource);
        Ok(())
    }
}

/// Binds one element of an array whose elements start at the descriptor `first`.
pub(super) fn bind(
    bindings: &mut Bindings,
    first: reflection::Descriptor,
    element: u32,
    resource: Resource,
) {
    bindings.bind(0, first.binding, first.element + element, resource);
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
