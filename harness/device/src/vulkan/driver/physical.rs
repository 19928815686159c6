//! Picks one of the machine's devices.

use std::ffi::{CStr, FromBytesUntilNulError};

use ash::vk;
use spirv::ExecutionMode;

use super::OrFail;
use crate::{Error, Result};

/// An execution mode, a width of floats, and whether the device has the one for the other.
pub(super) type FloatControl = (ExecutionMode, u32, vk::Bool32);

pub(super) struct Physical {
    pub(super) handle: vk::PhysicalDevice,
    /// Such as `llvmpipe (LLVM 15.0.6, 256 bits), llvmpipe Mesa 22.3.6`.
    pub(super) description: String,
    pub(super) limits: vk::PhysicalDeviceLimits,
    pub(super) memory: vk::PhysicalDeviceMemoryProperties,
    pub(super) subgroups: vk::PhysicalDeviceSubgroupProperties<'static>,
    pub(super) size_control: vk::PhysicalDeviceSubgroupSizeControlProperties<'static>,
    pub(super) floats: Vec<FloatControl>,
    /// All zeros without the extension.
    pub(super) feedback: vk::PhysicalDeviceTransformFeedbackPropertiesEXT<'static>,
    /// What the strides of attributes must be multiples of. Only a portability driver has more than 1.
    pub(super) stride_alignment: u32,
    /// Whether it is RADV's stand-in for a GPU, which must be given no commands.
    pub(super) is_null: bool,
    /// A family whose queues draw and dispatch.
    pub(super) queue_family: u32,
    kind: vk::PhysicalDeviceType,
}

/// The best device whose description contains `name`.
pub(super) fn choose(instance: &ash::Instance, name: &str) -> Result<Physical> {
    use vk::PhysicalDeviceType as Kind;
    // SAFETY: the instance is alive.
    let handles = match unsafe { instance.enumerate_physical_devices() } {
        Err(vk::Result::ERROR_INITIALIZATION_FAILED) => Vec::new(),
        found => found.or_fail("vkEnumeratePhysicalDevices")?,
    };
    let mut fitting = Vec::new();
    let mut others = Vec::new();
    for handle in handles {
        match describe(instance, handle) {
            Ok(it) if it.description.to_lowercase().contains(&name.to_lowercase()) => {
                fitting.push(it)
            }
            Ok(Physical { description, .. }) | Err(description) => others.push(description),
        }
    }
    let order = [
        Kind::DISCRETE_GPU,
        Kind::INTEGRATED_GPU,
        Kind::VIRTUAL_GPU,
        Kind::OTHER,
    ];
    let rank = |it: &Physical| {
        order
            .iter()
            .position(|&kind| kind == it.kind)
            .unwrap_or(order.len())
    };
    fitting.into_iter().min_by_key(rank).ok_or_else(|| {
        Error::Driver(match (name, others.join("\n")) {
            (_, others) if others.is_empty() => "no Vulkan driver finds a device".to_owned(),
            ("", others) => format!("no Vulkan device will do:\n{others}"),
            (_, others) => format!("no Vulkan device matches `{name}`. There are:\n{others}"),
        })
    })
}

/// The error is the device's name, and why it will not do.
fn describe(instance: &ash::Instance, handle: vk::PhysicalDevice) -> Result<Physical, String> {
    let text = |text: Result<&CStr, FromBytesUntilNulError>| {
        text.unwrap_or_default().to_string_lossy().into_owned()
    };
    // SAFETY: the handle is one of this instance's.
    let (properties, memory, families) = unsafe {
        (
            instance.get_physical_device_properties(handle),
            instance.get_physical_device_memory_properties(handle),
            instance.get_physical_device_queue_family_properties(handle),
        )
    };
    let name = text(properties.device_name_as_c_str());
    if properties.api_version < vk::API_VERSION_1_3 {
        return Err(format!("{name} (lacks Vulkan 1.3)"));
    }
    let needed = vk::QueueFlags::GRAPHICS | vk::QueueFlags::COMPUTE;
    let queue_family = families
        .iter()
        .position(|family| family.queue_flags.contains(needed))
        .ok_or_else(|| format!("{name} (has no queue for graphics and compute)"))?;

    let mut driver = vk::PhysicalDeviceDriverProperties::default();
    let mut subgroups = vk::PhysicalDeviceSubgroupProperties::default();
    let mut size_control = vk::PhysicalDeviceSubgroupSizeControlProperties::default();
    let mut floats = vk::PhysicalDeviceFloatControlsProperties::default();
    let mut feedback = vk::PhysicalDeviceTransformFeedbackPropertiesEXT::default();
    let mut subset = vk::PhysicalDevicePortabilitySubsetPropertiesKHR::default();
    let mut chain = vk::PhysicalDeviceProperties2::default()
        .push_next(&mut subset)
        .push_next(&mut feedback)
        .push_next(&mut subgroups)
        .push_next(&mut size_control)
        .push_next(&mut floats)
        .push_next(&mut driver);
    // SAFETY: as above, and a driver passes over a structure that it does not know.
    unsafe { instance.get_physical_device_properties2(handle, &mut chain) };
    Ok(Physical {
        handle,
        description: format!(
            "{name}, {} {}",
            text(driver.driver_name_as_c_str()),
            text(driver.driver_info_as_c_str())
        ),
        limits: properties.limits,
        memory,
        subgroups,
        size_control,
        feedback,
        floats: float_controls(&floats),
        stride_alignment: subset.min_vertex_input_binding_stride_alignment.max(1),
        is_null: is_null(driver.driver_id, &name),
        queue_family: queue_family as u32,
        kind: properties.device_type,
    })
}

/// Only its name tells RADV's null device. `RADV_FORCE_FAMILY` does not, since a Mesa that has no
/// null device ignores that variable and offers the real GPU.
fn is_null(driver: vk::DriverId, name: &str) -> bool {
    driver == vk::DriverId::MESA_RADV && name.starts_with("Null hardware")
}

#[rustfmt::skip]
fn float_controls(has: &vk::PhysicalDeviceFloatControlsProperties<'_>) -> Vec<FloatControl> {
    use ExecutionMode::*;
    vec![
        (SignedZeroInfNanPreserve, 16, has.shader_signed_zero_inf_nan_preserve_float16),
        (SignedZeroInfNanPreserve, 32, has.shader_signed_zero_inf_nan_preserve_float32),
        (SignedZeroInfNanPreserve, 64, has.shader_signed_zero_inf_nan_preserve_float64),
        (DenormPreserve, 16, has.shader_denorm_preserve_float16),
        (DenormPreserve, 32, has.shader_denorm_preserve_float32),
        (DenormPreserve, 64, has.shader_denorm_preserve_float64),
        (DenormFlushToZero, 16, has.shader_denorm_flush_to_zero_float16),
        (DenormFlushToZero, 32, has.shader_denorm_flush_to_zero_float32),
        (DenormFlushToZero, 64, has.shader_denorm_flush_to_zero_float64),
        (RoundingModeRTE, 16, has.shader_rounding_mode_rte_float16),
        (RoundingModeRTE, 32, has.shader_rounding_mode_rte_float32),
        (RoundingModeRTE, 64, has.shader_rounding_mode_rte_float64),
        (RoundingModeRTZ, 16, has.shader_rounding_mode_rtz_float16),
        (RoundingModeRTZ, 32, has.shader_rounding_mode_rtz_float32),
        (RoundingModeRTZ, 64, has.shader_rounding_mode_rtz_float64),
    ]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_real_gpu_is_never_the_null_device() {
        let radv = vk::DriverId::MESA_RADV;
        assert!(is_null(radv, "Null hardware (RADV NAVI21)"));
        assert!(!is_null(radv, "AMD Radeon RX 6800 XT (RADV NAVI21)"));
    }
}
