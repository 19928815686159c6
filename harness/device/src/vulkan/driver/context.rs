//! The Vulkan objects that last as long as the worker.

use std::ffi::CStr;

use ash::vk;

use super::features::Features;
use super::objects::Objects;
use super::physical::{self, Physical};
use super::{OrFail, validation};
use crate::vulkan::request::Opening;
use crate::{Error, Result, Unsupported};

pub(super) struct Context {
    /// Keeps the library loaded.
    _entry: ash::Entry,
    pub(super) instance: ash::Instance,
    pub(super) physical: Physical,
    /// All that is enabled.
    pub(super) features: Features,
    pub(super) device: ash::Device,
    pub(super) is_validated: bool,
    /// Whether it carries out commands, or only builds pipelines.
    pub(super) runs: bool,
    queue: vk::Queue,
    commands: vk::CommandBuffer,
}

impl Context {
    pub(super) fn new(opening: &Opening) -> Result<Context> {
        // SAFETY: the system's Vulkan loader is what its name says.
        let entry = unsafe { ash::Entry::load() }
            .map_err(|error| Error::Driver(format!("Vulkan is not installed: {error}")))?;
        let layer = match opening.validate {
            true => validation_layer_version(&entry)?,
            false => None,
        };
        let is_validated = layer.is_some();
        let instance = create_instance(&entry, is_validated)?;
        let physical = physical::choose(&instance, &opening.name)?;
        let mut features = Features::of(&instance, physical.handle, layer)?;
        if physical.is_null {
            // Bounds checks would only blur the statistics.
            features.drop_robustness();
        }
        let device = features.create_device(&instance, &physical)?;

        let pool = vk::CommandPoolCreateInfo::default()
            .flags(vk::CommandPoolCreateFlags::RESET_COMMAND_BUFFER)
            .queue_family_index(physical.queue_family);
        // SAFETY: the device was made with one queue of this family.
        let (queue, pool) = unsafe {
            let queue = device.get_device_queue(physical.queue_family, 0);
            (queue, device.create_command_pool(&pool, None))
        };
        let buffers = vk::CommandBufferAllocateInfo::default()
            .command_pool(pool.or_fail("vkCreateCommandPool")?)
            .command_buffer_count(1);
        // SAFETY: the pool is this device's.
        let commands = unsafe { device.allocate_command_buffers(&buffers) };
        Ok(Context {
            _entry: entry,
            commands: commands.or_fail("vkAllocateCommandBuffers")?[0],
            runs: !physical.is_null,
            instance,
            physical,
            features,
            device,
            is_validated,
            queue,
        })
    }

    pub(super) fn check_runs(&self) -> Result<()> {
        if !self.runs {
            return Err(Unsupported::Running.into());
        }
        Ok(())
    }

    /// Records commands and runs them. Their writes are then visible to the host and to later ones.
    pub(super) fn submit(
        &self,
        record: impl FnOnce(&ash::Device, vk::CommandBuffer),
    ) -> Result<()> {
        use vk::{AccessFlags as Access, PipelineStageFlags as Stages};
        self.check_runs()?;
        let device = &self.device;
        let commands = self.commands;
        let begin = vk::CommandBufferBeginInfo::default()
            .flags(vk::CommandBufferUsageFlags::ONE_TIME_SUBMIT);
        // SAFETY: the command buffer's last run has been waited for.
        unsafe { device.begin_command_buffer(commands, &begin) }.or_fail("vkBeginCommandBuffer")?;
        record(device, commands);
        let barrier = vk::MemoryBarrier::default()
            .src_access_mask(Access::MEMORY_WRITE)
            .dst_access_mask(Access::MEMORY_READ | Access::MEMORY_WRITE | Access::HOST_READ);
        let before = Stages::ALL_COMMANDS;
        let after = Stages::ALL_COMMANDS | Stages::HOST;
        // SAFETY: it is being recorded, outside any render pass.
        let ended = unsafe {
            let flags = vk::DependencyFlags::empty();
            device.cmd_pipeline_barrier(commands, before, after, flags, &[barrier], &[], &[]);
            device.end_command_buffer(commands)
        };
        ended.or_fail("vkEndCommandBuffer")?;
        validation::check()?;

        let buffers = [commands];
        let submit = vk::SubmitInfo::default().command_buffers(&buffers);
        // SAFETY: no other thread uses the queue, and all that the commands use outlives the wait.
        unsafe {
            device
                .queue_submit(self.queue, &[submit], vk::Fence::null())
                .or_fail("vkQueueSubmit")?;
            device
                .queue_wait_idle(self.queue)
                .or_fail("vkQueueWaitIdle")
        }
    }

    /// Allocates memory with the properties `needed`, and with `wanted` too if there is room there.
    pub(super) fn allocate(
        &self,
        objects: &mut Objects,
        requirements: vk::MemoryRequirements,
        needed: vk::MemoryPropertyFlags,
        wanted: vk::MemoryPropertyFlags,
    ) -> Result<vk::DeviceMemory> {
        let types = self.physical.memory.memory_types_as_slice();
        let mut allocated = Err(vk::Result::ERROR_OUT_OF_DEVICE_MEMORY);
        for flags in [needed | wanted, needed] {
            let fits = |&(index, ty): &(u32, &vk::MemoryType)| {
                requirements.memory_type_bits >> index & 1 == 1 && ty.property_flags.contains(flags)
            };
            if let (Err(_), Some((index, _))) = (allocated, (0..).zip(types).find(fits)) {
                let mut addressable = vk::MemoryAllocateFlagsInfo::default();
                if self.features.v12.buffer_device_address == vk::TRUE {
                    addressable.flags = vk::MemoryAllocateFlags::DEVICE_ADDRESS;
                }
                let info = vk::MemoryAllocateInfo::default()
                    .push_next(&mut addressable)
                    .allocation_size(requirements.size)
                    .memory_type_index(index);
                // SAFETY: the size and the type are those that the driver asked for.
                allocated = unsafe { self.device.allocate_memory(&info, None) };
            }
        }
        Ok(objects.keep(allocated.or_fail("vkAllocateMemory")?))
    }

    /// Properties that few draws depend on. The driver must know the structure.
    pub(super) fn properties<T: Default + vk::ExtendsPhysicalDeviceProperties2>(&self) -> T {
        let mut properties = T::default();
        let mut chain = vk::PhysicalDeviceProperties2::default().push_next(&mut properties);
        // SAFETY: the device is one of this instance's, and the chain is well formed.
        unsafe {
            self.instance
                .get_physical_device_properties2(self.physical.handle, &mut chain)
        };
        properties
    }

    pub(super) fn format_properties(&self, format: vk::Format) -> vk::FormatProperties {
        // SAFETY: the format is one of core Vulkan's.
        unsafe {
            self.instance
                .get_physical_device_format_properties(self.physical.handle, format)
        }
    }
}

/// The version of Vulkan that the validation layer was made for, if it is installed.
fn validation_layer_version(entry: &ash::Entry) -> Result<Option<u32>> {
    // SAFETY: the library is loaded.
    let layers = unsafe { entry.enumerate_instance_layer_properties() };
    let layers = layers.or_fail("vkEnumerateInstanceLayerProperties")?;
    Ok(layers
        .iter()
        .find(|layer| layer.layer_name_as_c_str() == Ok(validation::LAYER))
        .map(|layer| layer.spec_version))
}

fn has_instance_extension(entry: &ash::Entry, name: &CStr) -> Result<bool> {
    // SAFETY: the library is loaded.
    let offered = unsafe { entry.enumerate_instance_extension_properties(None) };
    let offered = offered.or_fail("vkEnumerateInstanceExtensionProperties")?;
    Ok(offered
        .iter()
        .any(|it| it.extension_name_as_c_str() == Ok(name)))
}

fn create_instance(entry: &ash::Entry, is_validated: bool) -> Result<ash::Instance> {
    let application = vk::ApplicationInfo::default()
        .application_name(c"snout")
        .api_version(vk::API_VERSION_1_3);
    let mut info = vk::InstanceCreateInfo::default().application_info(&application);
    let mut layers = Vec::new();
    let mut extensions = Vec::new();
    if is_validated {
        layers.push(validation::LAYER.as_ptr());
        extensions.push(ash::ext::debug_utils::NAME.as_ptr());
    }
    // The loader hides drivers that have only most of Vulkan, such as MoltenVK, unless asked.
    if has_instance_extension(entry, ash::khr::portability_enumeration::NAME)? {
        extensions.push(ash::khr::portability_enumeration::NAME.as_ptr());
        info.flags |= vk::InstanceCreateFlags::ENUMERATE_PORTABILITY_KHR;
    }
    let info = info
        .enabled_layer_names(&layers)
        .enabled_extension_names(&extensions);
    // SAFETY: the layer is installed, and it or the loader brings each extension.
    let instance = match unsafe { entry.create_instance(&info, None) } {
        Err(vk::Result::ERROR_INCOMPATIBLE_DRIVER) => {
            return Err(Error::Driver(
                "no Vulkan driver is installed, or none of them loads".to_owned(),
            ));
        }
        created => created.or_fail("vkCreateInstance")?,
    };
    if is_validated {
        let debug = ash::ext::debug_utils::Instance::new(entry, &instance);
        // SAFETY: the extension is enabled, and the callback is a static function.
        unsafe { debug.create_debug_utils_messenger(&validation::messenger(), None) }
            .or_fail("vkCreateDebugUtilsMessengerEXT")?;
    }
    Ok(instance)
}
