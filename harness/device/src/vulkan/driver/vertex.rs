//! Vertex inputs, and the command that draws.

use ash::vk;
use snout_spirv::{Scalar, ScalarKind};

use super::{Driver, at_most, convert, require};
use crate::inspect::Port;
use crate::vulkan::request::Vertices;
use crate::{Attribute, Error, Format, Indices, Result, Unsupported};

/// What a pipeline knows of one attribute. Each has a binding of its own.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Input {
    pub(super) location: u32,
    pub(super) format: vk::Format,
    pub(super) stride: u32,
    pub(super) per_instance: bool,
}

/// The buffers and counts of one draw.
#[derive(Default)]
pub(super) struct Feed {
    pub(super) inputs: Vec<Input>,
    buffers: Vec<vk::Buffer>,
    offsets: Vec<u64>,
    indices: Option<(vk::Buffer, vk::IndexType, i32)>,
    /// Only an indirect draw has a `DrawIndex` other than 0.
    indirect: Option<vk::Buffer>,
}

/// The size of the larger kind of indirect command.
const INDIRECT_STRIDE: u32 = size_of::<vk::DrawIndexedIndirectCommand>() as u32;

/// Four components of the kind that a shader's input has.
pub(super) fn natural_format(scalar: Scalar) -> Format {
    match scalar.kind {
        ScalarKind::Float | ScalarKind::EncodedFloat => Format::Rgba32Float,
        ScalarKind::Sint => Format::Rgba32Sint,
        ScalarKind::Uint | ScalarKind::Bool => Format::Rgba32Uint,
    }
}

/// The size of a component, or of a whole element that is packed.
fn alignment(format: Format) -> u32 {
    match format.vulkan_name().contains("PACK") {
        true => format.texel_size() as u32,
        false => u32::from(format.channel_bits()[0] / 8),
    }
}

/// One port for each location, of which several variables may share the components.
pub(super) fn by_location(ports: &[Port]) -> Vec<Port> {
    let mut ports = ports.to_vec();
    ports.sort_by_key(|port| port.location);
    ports.dedup_by_key(|port| port.location);
    ports
}

impl Driver {
    /// The format in which an input reads an attribute. Vulkan wants both of one kind.
    pub(super) fn input_format(&self, port: Port, mut format: Format) -> Result<vk::Format> {
        let wanted = natural_format(port.scalar).numeric();
        let given = format.numeric();
        let bits = format.channel_bits();
        if port.scalar.bits == 64 {
            return Err(Unsupported::WideVertexInputs.into());
        } else if let Some(alike) = Format::plain(wanted, 32, bits.len()).filter(|_| bits[0] == 32)
        {
            // The bits pass as they are.
            format = alike;
        } else if given != wanted && (given.is_integer() || wanted.is_integer()) {
            return Err(Unsupported::MismatchedAttribute {
                attribute: given,
                input: wanted,
            }
            .into());
        }
        let name = convert::format(format);
        let features = self.context.format_properties(name).buffer_features;
        match features.contains(vk::FormatFeatureFlags::VERTEX_BUFFER) {
            true => Ok(name),
            false => Err(Unsupported::AttributeFormat(format).into()),
        }
    }

    /// Refuses a stride that a portability driver cannot fetch with.
    fn check_subset_stride(&self, format: Format, stride: u32) -> Result<()> {
        if format.texel_size() > stride as usize {
            let features = &self.context.features;
            features.check_subset(
                |it| it.vertex_attribute_access_beyond_stride,
                "vertexAttributeAccessBeyondStride",
            )?;
        }
        let alignment = self.context.physical.stride_alignment;
        if !stride.is_multiple_of(alignment) {
            return Err(Unsupported::Stride { stride, alignment }.into());
        }
        Ok(())
    }

    pub(super) fn feed(&mut self, ports: &[Port], vertices: &Vertices) -> Result<Feed> {
        let mut feed = Feed::default();
        let limits = self.context.physical.limits;
        for &port in ports {
            let mut given = vertices.attributes.iter();
            let (format, buffer, offset, stride, per_instance) =
                match given.find(|it| it.location == port.location) {
                    Some(&Attribute {
                        location: _,
                        format,
                        buffer,
                        offset,
                        stride,
                        per_instance,
                    }) if (offset as usize) < self.buffer(buffer)?.size => {
                        (format, self.buffer(buffer)?, offset, stride, per_instance)
                    }
                    _ => (natural_format(port.scalar), self.zeros()?, 0, 0, false),
                };
            at_most(
                stride,
                limits.max_vertex_input_binding_stride,
                "maxVertexInputBindingStride",
            )?;
            let is_aligned = (offset | stride).is_multiple_of(alignment(format));
            if !is_aligned {
                return Err(Unsupported::UnalignedAttributes.into());
            }
            self.check_subset_stride(format, stride)?;
            let format = self.input_format(port, format)?;
            feed.inputs.push(Input {
                location: port.location,
                format,
                stride,
                per_instance,
            });
            feed.buffers.push(buffer.handle);
            feed.offsets.push(offset.into());
        }
        at_most(
            ports.len(),
            limits.max_vertex_input_bindings,
            "maxVertexInputBindings",
        )?;
        feed.indices = vertices
            .indices
            .map(|indices| self.indices(indices, vertices))
            .transpose()?;
        if vertices.draw_index > 0 {
            feed.indirect = Some(self.indirect(vertices)?);
        }
        Ok(feed)
    }

    fn indices(
        &self,
        indices: Indices,
        vertices: &Vertices,
    ) -> Result<(vk::Buffer, vk::IndexType, i32)> {
        let Indices {
            buffer,
            bits,
            base_vertex,
            restart: _,
        } = indices;
        let buffer = self.buffer(buffer)?;
        let ty = match bits {
            8 => require(
                self.context.features.byte_indices.index_type_uint8,
                "indexTypeUint8",
            )
            .map(|()| vk::IndexType::UINT8_EXT)?,
            16 => vk::IndexType::UINT16,
            32 => vk::IndexType::UINT32,
            _ => {
                return Err(Error::command(format!(
                    "there are no indices of {bits} bits"
                )));
            }
        };
        let end = u64::from(vertices.first) + u64::from(vertices.count);
        if end * u64::from(bits / 8) > buffer.size as u64 {
            return Err(Error::command("the indices end outside their buffer"));
        }
        Ok((buffer.handle, ty, base_vertex))
    }

    /// Writes as many empty draws as the `DrawIndex` says, and then the real one.
    fn indirect(&mut self, vertices: &Vertices) -> Result<vk::Buffer> {
        let core = &self.context.features.core;
        let limits = &self.context.physical.limits;
        require(core.multi_draw_indirect, "multiDrawIndirect")?;
        require(
            core.draw_indirect_first_instance,
            "drawIndirectFirstInstance",
        )?;
        at_most(
            u64::from(vertices.draw_index) + 1,
            limits.max_draw_indirect_count,
            "maxDrawIndirectCount",
        )?;
        let Vertices {
            first,
            count,
            first_instance,
            instances,
            ..
        } = *vertices;
        let command = match vertices.indices {
            Some(indices) => [
                count,
                instances,
                first,
                indices.base_vertex as u32,
                first_instance,
            ],
            None => [count, instances, first, first_instance, 0],
        };
        let mut commands = vec![[0; 5]; vertices.draw_index as usize];
        commands.push(command);
        let bytes = bytemuck::cast_slice(&commands);
        let buffer = self.staging(bytes.len())?;
        buffer.write(0, bytes)?;
        Ok(buffer.handle)
    }
}

impl Feed {
    /// # Safety
    ///
    /// The commands are rendering, with a pipeline for these inputs and all that it needs bound.
    pub(super) unsafe fn draw(
        &self,
        device: &ash::Device,
        commands: vk::CommandBuffer,
        vertices: &Vertices,
    ) {
        let Vertices {
            first,
            count,
            first_instance,
            instances,
            draw_index,
            ..
        } = *vertices;
        let draws = draw_index.saturating_add(1);
        // SAFETY: the caller's promise. The indices are within their buffer, and robust buffer
        // access covers the vertices.
        unsafe {
            if !self.buffers.is_empty() {
                device.cmd_bind_vertex_buffers(commands, 0, &self.buffers, &self.offsets);
            }
            if let Some((buffer, ty, _)) = self.indices {
                device.cmd_bind_index_buffer(commands, buffer, 0, ty);
            }
            match (self.indices, self.indirect) {
                (None, None) => device.cmd_draw(commands, count, instances, first, first_instance),
                (Some((_, _, base)), None) => {
                    device.cmd_draw_indexed(commands, count, instances, first, base, first_instance)
                }
                (None, Some(buffer)) => {
                    device.cmd_draw_indirect(commands, buffer, 0, draws, INDIRECT_STRIDE)
                }
                (Some(_), Some(buffer)) => {
                    device.cmd_draw_indexed_indirect(commands, buffer, 0, draws, INDIRECT_STRIDE)
                }
            }
        }
    }
}
