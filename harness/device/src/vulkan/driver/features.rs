//! The optional parts of Vulkan. All that snout knows and the driver has is enabled.

use std::ffi::CStr;
use std::ptr;

use ash::{ext, google, khr, nv, vk};
use snout_spirv::string_words;

use super::physical::Physical;
use super::{OrFail, require};
use crate::Result;

/// Extensions without features, which only allow the SPIR-V extension beside them.
const SHADER_EXTENSIONS: [(&CStr, &str); 8] = [
    (google::decorate_string::NAME, "SPV_GOOGLE_decorate_string"),
    (
        google::hlsl_functionality1::NAME,
        "SPV_GOOGLE_hlsl_functionality1",
    ),
    (google::user_type::NAME, "SPV_GOOGLE_user_type"),
    (ext::shader_subgroup_ballot::NAME, "SPV_KHR_shader_ballot"),
    (ext::shader_subgroup_vote::NAME, "SPV_KHR_subgroup_vote"),
    (
        ext::shader_stencil_export::NAME,
        "SPV_EXT_shader_stencil_export",
    ),
    (
        ext::post_depth_coverage::NAME,
        "SPV_KHR_post_depth_coverage",
    ),
    (
        ash::amd::shader_trinary_minmax::NAME,
        "SPV_AMD_shader_trinary_minmax",
    ),
];

/// It is newer than `ash`, and has the features of NVIDIA's extension.
const COMPUTE_DERIVATIVES: &CStr = c"VK_KHR_compute_shader_derivatives";

/// Recent extensions, each with the patch version of Vulkan that brought it. A validation layer
/// that is older objects to them, so they then stay off.
const RECENT_EXTENSIONS: [(&CStr, u32); 6] = [
    (khr::shader_expect_assume::NAME, 276),
    (khr::shader_float_controls2::NAME, 276),
    (khr::shader_maximal_reconvergence::NAME, 276),
    (khr::shader_quad_control::NAME, 276),
    (khr::shader_subgroup_rotate::NAME, 276),
    (COMPUTE_DERIVATIVES, 295),
];

/// Picks one of the features of `VK_KHR_portability_subset`.
type SubsetFeature = fn(&vk::PhysicalDevicePortabilitySubsetFeaturesKHR<'_>) -> vk::Bool32;

/// Each row is a structure of features, and the extensions of which it needs one.
macro_rules! features {
    ($($field:ident: $structure:ident $(if $($extension:path)|+)?,)*) => {
        #[derive(Clone, Default)]
        pub(super) struct Features {
            extensions: Vec<&'static CStr>,
            pub(super) core: vk::PhysicalDeviceFeatures,
            $(pub(super) $field: vk::$structure<'static>,)*
        }

        impl Features {
            const EXTENSIONS: &[&CStr] = &[$($($($extension,)+)?)*];

            /// Lends `call` a chain of the structures that the driver knows.
            fn chained<T>(&mut self, call: impl FnOnce(&mut vk::PhysicalDeviceFeatures2<'_>) -> T) -> T {
                let mut chain = vk::PhysicalDeviceFeatures2::default().features(self.core);
                let has_any = |names: &[&CStr]| names.iter().any(|it| self.extensions.contains(it));
                $(if true $(&& has_any(&[$($extension),+]))? {
                    chain = chain.push_next(&mut self.$field);
                })*
                let result = call(&mut chain);
                self.core = chain.features;
                $(self.$field.p_next = ptr::null_mut();)*
                result
            }
        }
    };
}

features! {
    v11: PhysicalDeviceVulkan11Features,
    v12: PhysicalDeviceVulkan12Features,
    v13: PhysicalDeviceVulkan13Features,
    advanced_blend: PhysicalDeviceBlendOperationAdvancedFeaturesEXT
        if ext::blend_operation_advanced::NAME,
    assumptions: PhysicalDeviceShaderExpectAssumeFeaturesKHR if khr::shader_expect_assume::NAME,
    attachment_order: PhysicalDeviceRasterizationOrderAttachmentAccessFeaturesEXT
        if ext::rasterization_order_attachment_access::NAME,
    barycentric: PhysicalDeviceFragmentShaderBarycentricFeaturesKHR
        if khr::fragment_shader_barycentric::NAME,
    atomic_float: PhysicalDeviceShaderAtomicFloatFeaturesEXT if ext::shader_atomic_float::NAME,
    atomic_float2: PhysicalDeviceShaderAtomicFloat2FeaturesEXT if ext::shader_atomic_float2::NAME,
    border_swizzle: PhysicalDeviceBorderColorSwizzleFeaturesEXT if ext::border_color_swizzle::NAME,
    borders: PhysicalDeviceCustomBorderColorFeaturesEXT if ext::custom_border_color::NAME,
    byte_indices: PhysicalDeviceIndexTypeUint8FeaturesEXT if ext::index_type_uint8::NAME,
    clock: PhysicalDeviceShaderClockFeaturesKHR if khr::shader_clock::NAME,
    depth_clamp: PhysicalDeviceDepthClampZeroOneFeaturesEXT if ext::depth_clamp_zero_one::NAME,
    depth_clip: PhysicalDeviceDepthClipControlFeaturesEXT if ext::depth_clip_control::NAME,
    derivatives: PhysicalDeviceComputeShaderDerivativesFeaturesNV
        if COMPUTE_DERIVATIVES | nv::compute_shader_derivatives::NAME,
    early_and_late: PhysicalDeviceShaderEarlyAndLateFragmentTestsFeaturesAMD
        if ash::amd::shader_early_and_late_fragment_tests::NAME,
    executables: PhysicalDevicePipelineExecutablePropertiesFeaturesKHR
        if khr::pipeline_executable_properties::NAME,
    float_controls: PhysicalDeviceShaderFloatControls2FeaturesKHR
        if khr::shader_float_controls2::NAME,
    interlock: PhysicalDeviceFragmentShaderInterlockFeaturesEXT
        if ext::fragment_shader_interlock::NAME,
    lines: PhysicalDeviceLineRasterizationFeaturesEXT if ext::line_rasterization::NAME,
    list_restart: PhysicalDevicePrimitiveTopologyListRestartFeaturesEXT
        if ext::primitive_topology_list_restart::NAME,
    provoking: PhysicalDeviceProvokingVertexFeaturesEXT if ext::provoking_vertex::NAME,
    quads: PhysicalDeviceShaderQuadControlFeaturesKHR if khr::shader_quad_control::NAME,
    reconvergence: PhysicalDeviceShaderMaximalReconvergenceFeaturesKHR
        if khr::shader_maximal_reconvergence::NAME,
    robustness: PhysicalDeviceRobustness2FeaturesEXT if ext::robustness2::NAME,
    rotate: PhysicalDeviceShaderSubgroupRotateFeaturesKHR if khr::shader_subgroup_rotate::NAME,
    seams: PhysicalDeviceNonSeamlessCubeMapFeaturesEXT if ext::non_seamless_cube_map::NAME,
    shared_layout: PhysicalDeviceWorkgroupMemoryExplicitLayoutFeaturesKHR
        if khr::workgroup_memory_explicit_layout::NAME,
    slices: PhysicalDeviceImage2DViewOf3DFeaturesEXT if ext::image_2d_view_of_3d::NAME,
    subset: PhysicalDevicePortabilitySubsetFeaturesKHR if khr::portability_subset::NAME,
    uniform_flow: PhysicalDeviceShaderSubgroupUniformControlFlowFeaturesKHR
        if khr::shader_subgroup_uniform_control_flow::NAME,
    feedback: PhysicalDeviceTransformFeedbackFeaturesEXT if ext::transform_feedback::NAME,
}

impl Features {
    /// `layer` is the version of Vulkan that the validation layer knows, if it is on.
    pub(super) fn of(
        instance: &ash::Instance,
        device: vk::PhysicalDevice,
        layer: Option<u32>,
    ) -> Result<Features> {
        // SAFETY: the device is one of this instance's.
        let offered = unsafe { instance.enumerate_device_extension_properties(device) }
            .or_fail("vkEnumerateDeviceExtensionProperties")?;
        let is_offered = |name: &&CStr| {
            offered
                .iter()
                .any(|it| it.extension_name_as_c_str() == Ok(name))
        };
        let known_patch = layer.map_or(u32::MAX, vk::api_version_patch);
        let is_allowed = |name: &&CStr| {
            let recent = RECENT_EXTENSIONS.iter().find(|row| row.0 == *name);
            recent.is_none_or(|row| row.1 <= known_patch)
        };
        let known = Self::EXTENSIONS
            .iter()
            .copied()
            .chain(SHADER_EXTENSIONS.map(|row| row.0));
        let mut features = Features {
            extensions: known.filter(is_offered).filter(is_allowed).collect(),
            ..Features::default()
        };
        // SAFETY: as above, and it knows each structure of the chain.
        features.chained(|chain| unsafe { instance.get_physical_device_features2(device, chain) });
        Ok(features)
    }

    pub(super) fn drop_robustness(&mut self) {
        self.core.robust_buffer_access = vk::FALSE;
        self.v13.robust_image_access = vk::FALSE;
        self.robustness = Default::default();
    }

    pub(super) fn create_device(
        &mut self,
        instance: &ash::Instance,
        physical: &Physical,
    ) -> Result<ash::Device> {
        let extensions: Vec<_> = self.extensions.iter().map(|name| name.as_ptr()).collect();
        let queues = [vk::DeviceQueueCreateInfo::default()
            .queue_family_index(physical.queue_family)
            .queue_priorities(&[1.0])];
        let created = self.chained(|chain| {
            let info = vk::DeviceCreateInfo::default()
                .queue_create_infos(&queues)
                .enabled_extension_names(&extensions)
                .push_next(chain);
            // SAFETY: the driver offered these extensions, features and queues.
            unsafe { instance.create_device(physical.handle, &info, None) }
        });
        created.or_fail("vkCreateDevice")
    }

    /// Whether the driver has a part of Vulkan that only a portability driver, such as MoltenVK,
    /// may lack.
    pub(super) fn has_in_subset(&self, feature: SubsetFeature) -> bool {
        !self.extensions.contains(&khr::portability_subset::NAME)
            || feature(&self.subset) == vk::TRUE
    }

    /// Refuses work that needs such a part, if the driver lacks it.
    pub(super) fn check_subset(&self, feature: SubsetFeature, name: &str) -> Result<()> {
        require(self.has_in_subset(feature).into(), name)
    }

    /// Refuses a SPIR-V extension that needs a Vulkan one which is not enabled. Most others come
    /// with a capability, and are refused for that.
    pub(super) fn check_extension(&self, name: &str) -> Result<()> {
        match SHADER_EXTENSIONS.iter().find(|row| row.1 == name) {
            Some((needed, _)) => require(
                self.extensions.contains(needed).into(),
                &needed.to_string_lossy(),
            ),
            None => Ok(()),
        }
    }

    /// A module with the name that the driver knows for the extension of derivatives in compute
    /// shaders. The two extensions differ in nothing else, and their names have as many words.
    pub(super) fn respelled(&self, module: &[u32]) -> Vec<u32> {
        let mut names = ["KHR", "NV"].map(|it| format!("SPV_{it}_compute_shader_derivatives"));
        if !self.extensions.contains(&COMPUTE_DERIVATIVES) {
            names.reverse();
        }
        let [known, other] = names.map(|name| string_words(&name));
        let mut words = module.to_vec();
        if let Some(at) = module.windows(other.len()).position(|it| *it == *other) {
            words[at..][..known.len()].copy_from_slice(&known);
        }
        words
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Unsupported;

    #[test]
    fn derivatives_get_the_name_that_the_driver_knows() {
        let module = |vendor: &str| {
            let text = format!("OpExtension \"SPV_{vendor}_compute_shader_derivatives\"");
            snout_spirv::assemble(&text, snout_spirv::Version::new(1, 5)).unwrap()
        };
        let mut features = Features::default();
        assert_eq!(features.respelled(&module("KHR")), module("NV"));
        features.extensions.push(COMPUTE_DERIVATIVES);
        assert_eq!(features.respelled(&module("NV")), module("KHR"));
        assert_eq!(features.respelled(&module("KHR")), module("KHR"));
    }

    #[test]
    fn only_a_portability_driver_lacks_parts_of_the_subset() {
        let fans =
            |features: &Features| features.check_subset(|it| it.triangle_fans, "triangleFans");
        let mut features = Features::default();
        assert_eq!(fans(&features), Ok(()));
        features.extensions.push(khr::portability_subset::NAME);
        assert_eq!(
            fans(&features),
            Err(Unsupported::Feature("triangleFans".to_owned()).into())
        );
        features.subset.triangle_fans = vk::TRUE;
        assert_eq!(fans(&features), Ok(()));
    }
}
