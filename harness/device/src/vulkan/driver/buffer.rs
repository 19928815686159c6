//! Buffers, all in memory that the host sees.

use std::slice;

use ash::vk;

use super::{Driver, OrFail, require};
use crate::{BufferId, Error, Result, Unsupported, limits};

/// Enough for the widest vertex input.
const ZEROS: usize = 32;

#[derive(Clone, Copy)]
pub(super) struct Buffer {
    pub(super) handle: vk::Buffer,
    /// As it was asked for. Vulkan has no empty buffers.
    pub(super) size: usize,
    memory: vk::DeviceMemory,
    mapped: *mut u8,
}

impl Buffer {
    pub(super) fn bytes(&self) -> &[u8] {
        // SAFETY: the memory is mapped, coherent and idle, and no `Buffer` is kept past a reset.
        unsafe { slice::from_raw_parts(self.mapped, self.size) }
    }

    pub(super) fn write(self, offset: usize, bytes: &[u8]) -> Result<()> {
        let length = bytes.len();
        let size = self.size;
        if offset.saturating_add(length) > size {
            let message = format!("{length} bytes at {offset} are outside a buffer of {size}");
            return Err(Error::command(message));
        }
        // SAFETY: as in `bytes`, and the range was just checked.
        unsafe { self.mapped.add(offset).copy_from(bytes.as_ptr(), length) };
        Ok(())
    }
}

/// Refuses an offset that the driver cannot bind a buffer of this kind at.
pub(super) fn check_offset(offset: u64, alignment: u64, kind: &str) -> Result<()> {
    if !offset.is_multiple_of(alignment) {
        let name = format!("min{kind}BufferOffsetAlignment");
        return Err(Unsupported::BufferOffset {
            name,
            offset,
            alignment,
        }
        .into());
    }
    Ok(())
}

impl Driver {
    pub(in crate::vulkan) fn create_buffer(&mut self, size: usize) -> Result<BufferId> {
        let buffer = self.new_buffer(size, vk::MemoryPropertyFlags::DEVICE_LOCAL)?;
        self.test.buffers.push(buffer);
        Ok(BufferId(self.test.buffers.len() as u32 - 1))
    }

    pub(in crate::vulkan) fn write_buffer(
        &mut self,
        id: BufferId,
        offset: usize,
        bytes: &[u8],
    ) -> Result<()> {
        self.buffer(id)?.write(offset, bytes)
    }

    pub(in crate::vulkan) fn read_buffer(&mut self, id: BufferId) -> Result<Vec<u8>> {
        Ok(self.buffer(id)?.bytes().to_vec())
    }

    pub(in crate::vulkan) fn buffer_address(&mut self, id: BufferId) -> Result<u64> {
        let buffer = self.buffer(id)?;
        let address = self.address_of(buffer)?;
        let range = (address, buffer.size as u64);
        if !self.test.addressed.contains(&range) {
            limits::ADDRESSED_BUFFERS.check(self.test.addressed.len() + 1)?;
            self.test.addressed.push(range);
        }
        Ok(address)
    }

    /// The address of `size` zero bytes that are in none of the test's buffers.
    pub(super) fn spare_area(&mut self, size: usize) -> Result<u64> {
        limits::BUFFER_BYTES.check(size)?;
        let buffer = self.new_buffer(size, vk::MemoryPropertyFlags::DEVICE_LOCAL)?;
        self.address_of(buffer)
    }

    fn address_of(&self, buffer: Buffer) -> Result<u64> {
        let features = &self.context.features.v12;
        require(features.buffer_device_address, "bufferDeviceAddress")?;
        let info = vk::BufferDeviceAddressInfo::default().buffer(buffer.handle);
        // SAFETY: with this feature, every buffer and its memory are made for having an address.
        Ok(unsafe { self.context.device.get_buffer_device_address(&info) })
    }

    pub(super) fn buffer(&self, id: BufferId) -> Result<Buffer> {
        let found = self.test.buffers.get(id.0 as usize).copied();
        found.ok_or_else(|| Error::command(format!("there is no buffer {}", id.0)))
    }

    /// The same memory as a texel buffer of one kind. A view of a buffer that had both usages
    /// would need a format that allows both.
    pub(super) fn texel_alias(&mut self, buffer: Buffer, is_storage: bool) -> Result<vk::Buffer> {
        let usage = match is_storage {
            true => vk::BufferUsageFlags::STORAGE_TEXEL_BUFFER,
            false => vk::BufferUsageFlags::UNIFORM_TEXEL_BUFFER,
        };
        let info = vk::BufferCreateInfo::default()
            .size(buffer.size as u64)
            .usage(usage);
        let device = &self.context.device;
        // SAFETY: the caller's view has a texel, so the size is not zero.
        let alias = unsafe { device.create_buffer(&info, None) }.or_fail("vkCreateBuffer")?;
        self.test.objects.keep(alias);
        // SAFETY: the memory suits a buffer of this size with this usage and more.
        unsafe { device.bind_buffer_memory(alias, buffer.memory, 0) }
            .or_fail("vkBindBufferMemory")?;
        Ok(alias)
    }

    /// A buffer of at least `size` bytes, whose contents last for one command.
    pub(super) fn staging(&mut self, size: usize) -> Result<Buffer> {
        let buffer = match self.test.staging {
            Some(buffer) if buffer.size >= size => buffer,
            _ => self.new_buffer(
                size.next_power_of_two(),
                vk::MemoryPropertyFlags::HOST_CACHED,
            )?,
        };
        Ok(*self.test.staging.insert(buffer))
    }

    pub(super) fn zeros(&mut self) -> Result<Buffer> {
        let buffer = match self.test.zeros {
            Some(buffer) => buffer,
            None => self.new_buffer(ZEROS, vk::MemoryPropertyFlags::empty())?,
        };
        Ok(*self.test.zeros.insert(buffer))
    }

    fn new_buffer(&mut self, size: usize, wanted: vk::MemoryPropertyFlags) -> Result<Buffer> {
        use vk::{BufferUsageFlags as Usage, MemoryPropertyFlags as Memory};
        self.context.check_runs()?;
        let device = &self.context.device;
        let objects = &mut self.test.objects;
        let mut usage = Usage::TRANSFER_SRC
            | Usage::TRANSFER_DST
            | Usage::UNIFORM_BUFFER
            | Usage::STORAGE_BUFFER
            | Usage::UNIFORM_TEXEL_BUFFER
            | Usage::STORAGE_TEXEL_BUFFER
            | Usage::VERTEX_BUFFER
            | Usage::INDEX_BUFFER
            | Usage::INDIRECT_BUFFER;
        if self.context.features.feedback.transform_feedback == vk::TRUE {
            usage |= Usage::TRANSFORM_FEEDBACK_BUFFER_EXT;
        }
        if self.context.features.v12.buffer_device_address == vk::TRUE {
            usage |= Usage::SHADER_DEVICE_ADDRESS;
        }
        let info = vk::BufferCreateInfo::default()
            .size(size.max(1) as u64)
            .usage(usage);
        // SAFETY: the size is not zero, and the driver has every usage.
        let handle =
            objects.keep(unsafe { device.create_buffer(&info, None) }.or_fail("vkCreateBuffer")?);
        // SAFETY: the buffer is this device's.
        let requirements = unsafe { device.get_buffer_memory_requirements(handle) };
        let visible = Memory::HOST_VISIBLE | Memory::HOST_COHERENT;
        let memory = self
            .context
            .allocate(objects, requirements, visible, wanted)?;
        // SAFETY: the memory is new, visible to the host, and as large as the buffer needs.
        let mapped = unsafe {
            device
                .bind_buffer_memory(handle, memory, 0)
                .or_fail("vkBindBufferMemory")?;
            let mapped = device.map_memory(memory, 0, vk::WHOLE_SIZE, vk::MemoryMapFlags::empty());
            let mapped = mapped.or_fail("vkMapMemory")?.cast::<u8>();
            mapped.write_bytes(0, requirements.size as usize);
            mapped
        };
        Ok(Buffer {
            handle,
            size,
            memory,
            mapped,
        })
    }
}
