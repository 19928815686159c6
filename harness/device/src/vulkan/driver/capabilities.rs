//! The feature that each capability and execution mode needs, as Vulkan's appendix on SPIR-V pairs
//! them.

use ash::vk;
use spirv::{Capability, ExecutionMode};

use super::features::Features;
use super::require;
use crate::inspect::AtomicOperation::{FloatAdd, FloatMinMax, Plain};
use crate::{Result, Unsupported};

/// Defines a function that gives the feature of a row, and the name of its field.
macro_rules! needs {
    ($function:ident of $kind:ident: $($($name:ident)|+ => $structure:ident.$field:ident,)*) => {
        fn $function(features: &Features, wanted: $kind) -> Option<(vk::Bool32, &'static str)> {
            match wanted {
                $($($kind::$name)|+ => Some((features.$structure.$field, stringify!($field))),)*
                _ => None,
            }
        }
    };
}

needs! {
    feature_of_capability of Capability:
    Geometry => core.geometry_shader,
    Tessellation => core.tessellation_shader,
    TessellationPointSize | GeometryPointSize => core.shader_tessellation_and_geometry_point_size,
    Float16 => v12.shader_float16,
    Float64 => core.shader_float64,
    Int8 => v12.shader_int8,
    Int16 => core.shader_int16,
    Int64 => core.shader_int64,
    ClipDistance => core.shader_clip_distance,
    CullDistance => core.shader_cull_distance,
    ImageGatherExtended => core.shader_image_gather_extended,
    StorageImageMultisample | ImageMSArray => core.shader_storage_image_multisample,
    ImageCubeArray | SampledCubeArray => core.image_cube_array,
    StorageImageReadWithoutFormat => core.shader_storage_image_read_without_format,
    StorageImageWriteWithoutFormat => core.shader_storage_image_write_without_format,
    FragmentShaderPixelInterlockEXT => interlock.fragment_shader_pixel_interlock,
    FragmentShaderSampleInterlockEXT => interlock.fragment_shader_sample_interlock,
    MinLod => core.shader_resource_min_lod,
    SampleRateShading | InterpolationFunction => core.sample_rate_shading,
    UniformBufferArrayDynamicIndexing => core.shader_uniform_buffer_array_dynamic_indexing,
    StorageBufferArrayDynamicIndexing => core.shader_storage_buffer_array_dynamic_indexing,
    SampledImageArrayDynamicIndexing => core.shader_sampled_image_array_dynamic_indexing,
    StorageImageArrayDynamicIndexing => core.shader_storage_image_array_dynamic_indexing,
    UniformTexelBufferArrayDynamicIndexing
        => v12.shader_uniform_texel_buffer_array_dynamic_indexing,
    StorageTexelBufferArrayDynamicIndexing
        => v12.shader_storage_texel_buffer_array_dynamic_indexing,
    RuntimeDescriptorArray => v12.runtime_descriptor_array,
    UniformBufferArrayNonUniformIndexing => v12.shader_uniform_buffer_array_non_uniform_indexing,
    StorageBufferArrayNonUniformIndexing => v12.shader_storage_buffer_array_non_uniform_indexing,
    StorageImageArrayNonUniformIndexing => v12.shader_storage_image_array_non_uniform_indexing,
    UniformTexelBufferArrayNonUniformIndexing
        => v12.shader_uniform_texel_buffer_array_non_uniform_indexing,
    StorageTexelBufferArrayNonUniformIndexing
        => v12.shader_storage_texel_buffer_array_non_uniform_indexing,
    SampledImageArrayNonUniformIndexing => v12.shader_sampled_image_array_non_uniform_indexing,
    MultiViewport => core.multi_viewport,
    ShaderLayer => v12.shader_output_layer,
    ShaderViewportIndex => v12.shader_output_viewport_index,
    DrawParameters => v11.shader_draw_parameters,
    FragmentBarycentricKHR => barycentric.fragment_shader_barycentric,
    InputAttachmentArrayDynamicIndexing => v12.shader_input_attachment_array_dynamic_indexing,
    InputAttachmentArrayNonUniformIndexing
        => v12.shader_input_attachment_array_non_uniform_indexing,
    MultiView => v11.multiview,
    StorageBuffer16BitAccess => v11.storage_buffer16_bit_access,
    StorageBuffer8BitAccess => v12.storage_buffer8_bit_access,
    UniformAndStorageBuffer16BitAccess => v11.uniform_and_storage_buffer16_bit_access,
    StoragePushConstant16 => v11.storage_push_constant16,
    StorageInputOutput16 => v11.storage_input_output16,
    UniformAndStorageBuffer8BitAccess => v12.uniform_and_storage_buffer8_bit_access,
    StoragePushConstant8 => v12.storage_push_constant8,
    PhysicalStorageBufferAddresses => v12.buffer_device_address,
    WorkgroupMemoryExplicitLayoutKHR => shared_layout.workgroup_memory_explicit_layout,
    WorkgroupMemoryExplicitLayout8BitAccessKHR
        => shared_layout.workgroup_memory_explicit_layout8_bit_access,
    WorkgroupMemoryExplicitLayout16BitAccessKHR
        => shared_layout.workgroup_memory_explicit_layout16_bit_access,
    DotProduct | DotProductInputAll | DotProductInput4x8Bit | DotProductInput4x8BitPacked
        => v13.shader_integer_dot_product,
    ComputeDerivativeGroupQuadsKHR => derivatives.compute_derivative_group_quads,
    ComputeDerivativeGroupLinearKHR => derivatives.compute_derivative_group_linear,
    QuadControlKHR => quads.shader_quad_control,
    GroupNonUniformRotateKHR => rotate.shader_subgroup_rotate,
    ExpectAssumeKHR => assumptions.shader_expect_assume,
    FloatControls2 => float_controls.shader_float_controls2,
    VariablePointers => v11.variable_pointers,
    VariablePointersStorageBuffer => v11.variable_pointers_storage_buffer,
    VulkanMemoryModel => v12.vulkan_memory_model,
    VulkanMemoryModelDeviceScope => v12.vulkan_memory_model_device_scope,
    DemoteToHelperInvocation => v13.shader_demote_to_helper_invocation,
    ShaderClockKHR => clock.shader_subgroup_clock,
    TransformFeedback => feedback.transform_feedback,
    GeometryStreams => feedback.geometry_streams,
}

// These have no capability to be refused for.
needs! {
    feature_of_mode of ExecutionMode:
    EarlyAndLateFragmentTestsAMD => early_and_late.shader_early_and_late_fragment_tests,
    MaximallyReconvergesKHR => reconvergence.shader_maximal_reconvergence,
    SubgroupUniformControlFlowKHR => uniform_flow.shader_subgroup_uniform_control_flow,
}

/// Refuses work that needs a feature which is not there, by the name that the specification has for
/// this field of `ash`.
fn require_field((is_present, field): (vk::Bool32, &str)) -> Result<()> {
    let mut words = field.split('_');
    let mut name = words.next().unwrap_or_default().to_owned();
    for (first, rest) in words.map(|word| word.split_at(1)) {
        name += &first.to_uppercase();
        name += rest;
    }
    require(is_present, &name)
}

impl Features {
    pub(super) fn check_mode(&self, mode: ExecutionMode) -> Result<()> {
        match mode {
            ExecutionMode::Isolines => {
                self.check_subset(|it| it.tessellation_isolines, "tessellationIsolines")
            }
            ExecutionMode::PointMode => {
                self.check_subset(|it| it.tessellation_point_mode, "tessellationPointMode")
            }
            _ => feature_of_mode(self, mode).map_or(Ok(()), require_field),
        }
    }

    pub(super) fn check_capability(&self, capability: Capability) -> Result<()> {
        use Capability::*;
        if capability == InterpolationFunction {
            self.check_subset(
                |it| it.shader_sample_rate_interpolation_functions,
                "shaderSampleRateInterpolationFunctions",
            )?;
        }
        match capability {
            Matrix | Shader | Sampled1D | Image1D | SampledBuffer | ImageBuffer => Ok(()),
            ImageQuery | InputAttachment | DerivativeControl | StorageImageExtendedFormats => {
                Ok(())
            }
            ShaderNonUniform | UniformDecoration | DeviceGroup => Ok(()),
            // Their extensions are checked.
            SubgroupBallotKHR | SubgroupVoteKHR | StencilExportEXT => Ok(()),
            SampleMaskPostDepthCoverage => Ok(()),
            Int64Atomics => self.check_any_atomics(false, 64, Plain),
            AtomicFloat16AddEXT => self.check_any_atomics(true, 16, FloatAdd),
            AtomicFloat32AddEXT => self.check_any_atomics(true, 32, FloatAdd),
            AtomicFloat64AddEXT => self.check_any_atomics(true, 64, FloatAdd),
            AtomicFloat16MinMaxEXT => self.check_any_atomics(true, 16, FloatMinMax),
            AtomicFloat32MinMaxEXT => self.check_any_atomics(true, 32, FloatMinMax),
            AtomicFloat64MinMaxEXT => self.check_any_atomics(true, 64, FloatMinMax),
            _ => match feature_of_capability(self, capability) {
                Some(feature) => require_field(feature),
                None => Err(Unsupported::Capability(capability).into()),
            },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_missing_feature_has_the_name_of_the_specification() {
        let mut features = Features::default();
        features.v12.shader_int8 = vk::TRUE;
        assert_eq!(features.check_capability(Capability::Int8), Ok(()));
        for (capability, name) in [
            (
                Capability::StorageBuffer8BitAccess,
                "storageBuffer8BitAccess",
            ),
            (Capability::MultiView, "multiview"),
            (
                Capability::AtomicFloat16AddEXT,
                "shaderBufferFloat16AtomicAdd",
            ),
        ] {
            let lack = Unsupported::Feature(name.to_owned());
            assert_eq!(features.check_capability(capability), Err(lack.into()));
        }
    }
}
