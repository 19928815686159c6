//! The optional parts of Vulkan. All that snout knows and the driver has is enabled.

use std::ffi::CStr;
use std::ptr;

use ash::{ext, khr, vk};
use spirv::{Capability, ExecutionMode};

use super::physical::Physical;
use super::{OrFail, require};
use crate::inspect::AtomicOperation;
use crate::{Result, Unsupported};

/// Extensions without features, which only allow the SPIR-V extension beside them.
const SHADER_EXTENSIONS: [(&CStr, &str); 5] = [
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

/// Each row is a structure of features, and the extension that it needs.
macro_rules! features {
    ($($field:ident: $structure:ident $(if $extension:expr)?,)*) => {
        #[derive(Clone, Default)]
        pub(super) struct Features {
            extensions: Vec<&'static CStr>,
            pub(super) core: vk::PhysicalDeviceFeatures,
            $(pub(super) $field: vk::$structure<'static>,)*
        }

        impl Features {
            const EXTENSIONS: &[&CStr] = &[$($($extension,)?)*];

            /// Lends `call` a chain of the structures that the driver knows.
            fn chained<T>(&mut self, call: impl FnOnce(&mut vk::PhysicalDeviceFeatures2<'_>) -> T) -> T {
                let mut chain = vk::PhysicalDeviceFeatures2::default().features(self.core);
                $(if [$($extension)?].iter().all(|name: &&CStr| self.extensions.contains(name)) {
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
    assumptions: PhysicalDeviceShaderExpectAssumeFeaturesKHR if khr::shader_expect_assume::NAME,
    advanced_blend: PhysicalDeviceBlendOperationAdvancedFeaturesEXT
        if ext::blend_operation_advanced::NAME,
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
    derivatives: PhysicalDeviceComputeShaderDerivativesFeaturesNV if COMPUTE_DERIVATIVES,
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
        let is_allowed = |name: &&CStr| {
            let recent = RECENT_EXTENSIONS.iter().find(|row| row.0 == *name);
            (layer.zip(recent)).is_none_or(|(layer, row)| vk::api_version_patch(layer) >= row.1)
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

    /// Refuses an execution mode that has a feature, and no capability to be refused for.
    pub(super) fn check_mode(&self, mode: ExecutionMode) -> Result<()> {
        match mode {
            ExecutionMode::Isolines => {
                self.check_subset(|it| it.tessellation_isolines, "tessellationIsolines")
            }
            ExecutionMode::PointMode => {
                self.check_subset(|it| it.tessellation_point_mode, "tessellationPointMode")
            }
            ExecutionMode::EarlyAndLateFragmentTestsAMD => require(
                self.early_and_late.shader_early_and_late_fragment_tests,
                "shaderEarlyAndLateFragmentTests",
            ),
            ExecutionMode::MaximallyReconvergesKHR => require(
                self.reconvergence.shader_maximal_reconvergence,
                "shaderMaximalReconvergence",
            ),
            ExecutionMode::SubgroupUniformControlFlowKHR => require(
                self.uniform_flow.shader_subgroup_uniform_control_flow,
                "shaderSubgroupUniformControlFlow",
            ),
            _ => Ok(()),
        }
    }

    /// Refuses a capability whose feature is not enabled, as the appendix on SPIR-V pairs them.
    pub(super) fn check_capability(&self, capability: Capability) -> Result<()> {
        use AtomicOperation::{FloatAdd, FloatMinMax, Plain};
        use Capability::*;
        let Features {
            core,
            v11,
            v12,
            v13,
            ..
        } = self;
        let (is_present, feature) = match capability {
            Matrix
            | Shader
            | Sampled1D
            | Image1D
            | SampledBuffer
            | ImageBuffer
            | ImageQuery
            | InputAttachment
            | DerivativeControl
            | StorageImageExtendedFormats
            | ShaderNonUniform
            | UniformDecoration
            | DeviceGroup => return Ok(()),
            // Their extensions are checked.
            SubgroupBallotKHR
            | SubgroupVoteKHR
            | StencilExportEXT
            | SampleMaskPostDepthCoverage => return Ok(()),
            Geometry => (core.geometry_shader, "geometryShader"),
            Tessellation => (core.tessellation_shader, "tessellationShader"),
            TessellationPointSize | GeometryPointSize => (
                core.shader_tessellation_and_geometry_point_size,
                "shaderTessellationAndGeometryPointSize",
            ),
            Float16 => (v12.shader_float16, "shaderFloat16"),
            Float64 => (core.shader_float64, "shaderFloat64"),
            Int8 => (v12.shader_int8, "shaderInt8"),
            Int16 => (core.shader_int16, "shaderInt16"),
            Int64 => (core.shader_int64, "shaderInt64"),
            Int64Atomics => (
                self.has_atomics(false, 64, Plain),
                "shaderBufferInt64Atomics",
            ),
            AtomicFloat32AddEXT => (
                self.has_atomics(true, 32, FloatAdd),
                "shaderBufferFloat32AtomicAdd",
            ),
            AtomicFloat16AddEXT => (
                self.has_atomics(true, 16, FloatAdd),
                "shaderBufferFloat16AtomicAdd",
            ),
            AtomicFloat16MinMaxEXT => (
                self.has_atomics(true, 16, FloatMinMax),
                "shaderBufferFloat16AtomicMinMax",
            ),
            AtomicFloat64AddEXT => (
                self.has_atomics(true, 64, FloatAdd),
                "shaderBufferFloat64AtomicAdd",
            ),
            AtomicFloat64MinMaxEXT => (
                self.has_atomics(true, 64, FloatMinMax),
                "shaderBufferFloat64AtomicMinMax",
            ),
            ClipDistance => (core.shader_clip_distance, "shaderClipDistance"),
            CullDistance => (core.shader_cull_distance, "shaderCullDistance"),
            ImageGatherExtended => (
                core.shader_image_gather_extended,
                "shaderImageGatherExtended",
            ),
            StorageImageMultisample | ImageMSArray => (
                core.shader_storage_image_multisample,
                "shaderStorageImageMultisample",
            ),
            ImageCubeArray | SampledCubeArray => (core.image_cube_array, "imageCubeArray"),
            StorageImageReadWithoutFormat => (
                core.shader_storage_image_read_without_format,
                "shaderStorageImageReadWithoutFormat",
            ),
            StorageImageWriteWithoutFormat => (
                core.shader_storage_image_write_without_format,
                "shaderStorageImageWriteWithoutFormat",
            ),
            AtomicFloat32MinMaxEXT => (
                self.has_atomics(true, 32, FloatMinMax),
                "shaderBufferFloat32AtomicMinMax",
            ),
            FragmentShaderPixelInterlockEXT => (
                self.interlock.fragment_shader_pixel_interlock,
                "fragmentShaderPixelInterlock",
            ),
            FragmentShaderSampleInterlockEXT => (
                self.interlock.fragment_shader_sample_interlock,
                "fragmentShaderSampleInterlock",
            ),
            MinLod => (core.shader_resource_min_lod, "shaderResourceMinLod"),
            SampleRateShading => (core.sample_rate_shading, "sampleRateShading"),
            InterpolationFunction => {
                self.check_subset(
                    |it| it.shader_sample_rate_interpolation_functions,
                    "shaderSampleRateInterpolationFunctions",
                )?;
                (core.sample_rate_shading, "sampleRateShading")
            }
            UniformBufferArrayDynamicIndexing => (
                core.shader_uniform_buffer_array_dynamic_indexing,
                "shaderUniformBufferArrayDynamicIndexing",
            ),
            StorageBufferArrayDynamicIndexing => (
                core.shader_storage_buffer_array_dynamic_indexing,
                "shaderStorageBufferArrayDynamicIndexing",
            ),
            SampledImageArrayDynamicIndexing => (
                core.shader_sampled_image_array_dynamic_indexing,
                "shaderSampledImageArrayDynamicIndexing",
            ),
            StorageImageArrayDynamicIndexing => (
                core.shader_storage_image_array_dynamic_indexing,
                "shaderStorageImageArrayDynamicIndexing",
            ),
            UniformTexelBufferArrayDynamicIndexing => (
                v12.shader_uniform_texel_buffer_array_dynamic_indexing,
                "shaderUniformTexelBufferArrayDynamicIndexing",
            ),
            StorageTexelBufferArrayDynamicIndexing => (
                v12.shader_storage_texel_buffer_array_dynamic_indexing,
                "shaderStorageTexelBufferArrayDynamicIndexing",
            ),
            RuntimeDescriptorArray => (v12.runtime_descriptor_array, "runtimeDescriptorArray"),
            UniformBufferArrayNonUniformIndexing => (
                v12.shader_uniform_buffer_array_non_uniform_indexing,
                "shaderUniformBufferArrayNonUniformIndexing",
            ),
            StorageBufferArrayNonUniformIndexing => (
                v12.shader_storage_buffer_array_non_uniform_indexing,
                "shaderStorageBufferArrayNonUniformIndexing",
            ),
            StorageImageArrayNonUniformIndexing => (
                v12.shader_storage_image_array_non_uniform_indexing,
                "shaderStorageImageArrayNonUniformIndexing",
            ),
            UniformTexelBufferArrayNonUniformIndexing => (
                v12.shader_uniform_texel_buffer_array_non_uniform_indexing,
                "shaderUniformTexelBufferArrayNonUniformIndexing",
            ),
            StorageTexelBufferArrayNonUniformIndexing => (
                v12.shader_storage_texel_buffer_array_non_uniform_indexing,
                "shaderStorageTexelBufferArrayNonUniformIndexing",
            ),
            SampledImageArrayNonUniformIndexing => (
                v12.shader_sampled_image_array_non_uniform_indexing,
                "shaderSampledImageArrayNonUniformIndexing",
            ),
            MultiViewport => (core.multi_viewport, "multiViewport"),
            ShaderLayer => (v12.shader_output_layer, "shaderOutputLayer"),
            ShaderViewportIndex => (
                v12.shader_output_viewport_index,
                "shaderOutputViewportIndex",
            ),
            DrawParameters => (v11.shader_draw_parameters, "shaderDrawParameters"),
            FragmentBarycentricKHR => (
                self.barycentric.fragment_shader_barycentric,
                "fragmentShaderBarycentric",
            ),
            InputAttachmentArrayDynamicIndexing => (
                v12.shader_input_attachment_array_dynamic_indexing,
                "shaderInputAttachmentArrayDynamicIndexing",
            ),
            InputAttachmentArrayNonUniformIndexing => (
                v12.shader_input_attachment_array_non_uniform_indexing,
                "shaderInputAttachmentArrayNonUniformIndexing",
            ),
            MultiView => (v11.multiview, "multiview"),
            StorageBuffer16BitAccess => {
                (v11.storage_buffer16_bit_access, "storageBuffer16BitAccess")
            }
            StorageBuffer8BitAccess => (v12.storage_buffer8_bit_access, "storageBuffer8BitAccess"),
            UniformAndStorageBuffer16BitAccess => (
                v11.uniform_and_storage_buffer16_bit_access,
                "uniformAndStorageBuffer16BitAccess",
            ),
            StoragePushConstant16 => (v11.storage_push_constant16, "storagePushConstant16"),
            StorageInputOutput16 => (v11.storage_input_output16, "storageInputOutput16"),
            UniformAndStorageBuffer8BitAccess => (
                v12.uniform_and_storage_buffer8_bit_access,
                "uniformAndStorageBuffer8BitAccess",
            ),
            StoragePushConstant8 => (v12.storage_push_constant8, "storagePushConstant8"),
            PhysicalStorageBufferAddresses => (v12.buffer_device_address, "bufferDeviceAddress"),
            WorkgroupMemoryExplicitLayoutKHR => (
                self.shared_layout.workgroup_memory_explicit_layout,
                "workgroupMemoryExplicitLayout",
            ),
            WorkgroupMemoryExplicitLayout8BitAccessKHR => (
                self.shared_layout
                    .workgroup_memory_explicit_layout8_bit_access,
                "workgroupMemoryExplicitLayout8BitAccess",
            ),
            WorkgroupMemoryExplicitLayout16BitAccessKHR => (
                self.shared_layout
                    .workgroup_memory_explicit_layout16_bit_access,
                "workgroupMemoryExplicitLayout16BitAccess",
            ),
            DotProduct
            | DotProductInputAll
            | DotProductInput4x8Bit
            | DotProductInput4x8BitPacked => {
                (v13.shader_integer_dot_product, "shaderIntegerDotProduct")
            }
            ComputeDerivativeGroupQuadsKHR => (
                self.derivatives.compute_derivative_group_quads,
                "computeDerivativeGroupQuads",
            ),
            ComputeDerivativeGroupLinearKHR => (
                self.derivatives.compute_derivative_group_linear,
                "computeDerivativeGroupLinear",
            ),
            QuadControlKHR => (self.quads.shader_quad_control, "shaderQuadControl"),
            GroupNonUniformRotateKHR => {
                (self.rotate.shader_subgroup_rotate, "shaderSubgroupRotate")
            }
            ExpectAssumeKHR => (self.assumptions.shader_expect_assume, "shaderExpectAssume"),
            FloatControls2 => (
                self.float_controls.shader_float_controls2,
                "shaderFloatControls2",
            ),
            VariablePointers => (v11.variable_pointers, "variablePointers"),
            VariablePointersStorageBuffer => (
                v11.variable_pointers_storage_buffer,
                "variablePointersStorageBuffer",
            ),
            VulkanMemoryModel => (v12.vulkan_memory_model, "vulkanMemoryModel"),
            VulkanMemoryModelDeviceScope => (
                v12.vulkan_memory_model_device_scope,
                "vulkanMemoryModelDeviceScope",
            ),
            DemoteToHelperInvocation => (
                v13.shader_demote_to_helper_invocation,
                "shaderDemoteToHelperInvocation",
            ),
            ShaderClockKHR => (self.clock.shader_subgroup_clock, "shaderSubgroupClock"),
            TransformFeedback => (self.feedback.transform_feedback, "transformFeedback"),
            GeometryStreams => (self.feedback.geometry_streams, "geometryStreams"),
            other => return Err(Unsupported::Capability(other).into()),
        };
        require(is_present, feature)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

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
