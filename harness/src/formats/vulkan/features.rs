//! The features and extensions of Vulkan that a script may ask for.
//!
//! These are what snout can compile and hand to a device. A driver that lacks one says so when it
//! meets the shader or the draw that needs it.

use super::script::Script;
use super::words::{Flaw, Parsed};

/// Members of Vulkan's feature structures. Amber puts a structure's name and a dot before some.
const FEATURES: &str = "\
    robustBufferAccess fullDrawIndexUint32 imageCubeArray independentBlend geometryShader \
    tessellationShader sampleRateShading dualSrcBlend logicOp multiDrawIndirect \
    drawIndirectFirstInstance depthClamp depthBiasClamp fillModeNonSolid depthBounds wideLines \
    largePoints alphaToOne multiViewport vertexPipelineStoresAndAtomics fragmentStoresAndAtomics \
    shaderTessellationAndGeometryPointSize shaderImageGatherExtended \
    shaderStorageImageExtendedFormats shaderStorageImageMultisample \
    shaderStorageImageReadWithoutFormat shaderStorageImageWriteWithoutFormat \
    shaderUniformBufferArrayDynamicIndexing shaderSampledImageArrayDynamicIndexing \
    shaderStorageBufferArrayDynamicIndexing shaderStorageImageArrayDynamicIndexing \
    shaderClipDistance shaderCullDistance shaderFloat64 shaderInt64 shaderInt16 \
    shaderResourceMinLod shaderDrawParameters multiview samplerMirrorClampToEdge \
    variablePointers variablePointersStorageBuffer shaderFloat16 shaderInt8 \
    storageBuffer8BitAccess uniformAndStorageBuffer8BitAccess storagePushConstant8 \
    storageBuffer16BitAccess uniformAndStorageBuffer16BitAccess storagePushConstant16 \
    storageInputOutput16 vulkanMemoryModel vulkanMemoryModelDeviceScope \
    vulkanMemoryModelAvailabilityVisibilityChains shaderZeroInitializeWorkgroupMemory \
    subgroupSizeControl computeFullSubgroups shaderSubgroupExtendedTypes \
    shaderSubgroupUniformControlFlow shaderMaximalReconvergence shaderSubgroupRotate \
    shaderSubgroupRotateClustered shaderQuadControl depthClampZeroOne bufferDeviceAddress \
    indexTypeUint8 primitiveTopologyListRestart shaderBufferInt64Atomics shaderSharedInt64Atomics \
    shaderBufferFloat32Atomics shaderBufferFloat32AtomicAdd shaderSharedFloat32Atomics \
    shaderSharedFloat32AtomicAdd shaderImageFloat32Atomics shaderImageFloat32AtomicAdd \
    shaderBufferFloat32AtomicMinMax shaderSharedFloat32AtomicMinMax scalarBlockLayout \
    uniformBufferStandardLayout shaderDemoteToHelperInvocation shaderTerminateInvocation \
    shaderIntegerDotProduct shaderOutputLayer shaderOutputViewportIndex maintenance4 \
    workgroupMemoryExplicitLayout workgroupMemoryExplicitLayoutScalarBlockLayout \
    workgroupMemoryExplicitLayout8BitAccess workgroupMemoryExplicitLayout16BitAccess \
    runtimeDescriptorArray shaderUniformBufferArrayNonUniformIndexing \
    shaderSampledImageArrayNonUniformIndexing shaderStorageBufferArrayNonUniformIndexing \
    shaderStorageImageArrayNonUniformIndexing shaderUniformTexelBufferArrayDynamicIndexing \
    shaderStorageTexelBufferArrayDynamicIndexing shaderUniformTexelBufferArrayNonUniformIndexing \
    shaderStorageTexelBufferArrayNonUniformIndexing fragmentShaderBarycentric \
    computeDerivativeGroupQuads computeDerivativeGroupLinear shaderBufferFloat16Atomics \
    shaderBufferFloat16AtomicAdd shaderBufferFloat16AtomicMinMax shaderSharedFloat16Atomics \
    shaderSharedFloat16AtomicAdd shaderSharedFloat16AtomicMinMax shaderBufferFloat64Atomics \
    shaderBufferFloat64AtomicAdd shaderBufferFloat64AtomicMinMax shaderSharedFloat64Atomics \
    shaderSharedFloat64AtomicAdd shaderSharedFloat64AtomicMinMax shaderImageFloat32AtomicMinMax \
    shaderSubgroupClock shaderDeviceClock fragmentShaderPixelInterlock \
    fragmentShaderSampleInterlock shaderFloatControls2 shaderEarlyAndLateFragmentTests";

/// What Amber lists among features, though Vulkan has them as properties.
const PROPERTIES: [(&str, &str); 2] = [
    (
        "SubgroupSupportedOperations",
        "basic vote arithmetic ballot shuffle shuffleRelative clustered quad",
    ),
    (
        "SubgroupSupportedStages",
        "vertex tessellationControl tessellationEvaluation geometry fragment compute",
    ),
];

const EXTENSIONS: &str = "\
    VK_KHR_get_physical_device_properties2 VK_KHR_storage_buffer_storage_class \
    VK_KHR_variable_pointers VK_KHR_16bit_storage VK_KHR_8bit_storage VK_KHR_shader_float16_int8 \
    VK_KHR_spirv_1_4 VK_KHR_shader_float_controls VK_KHR_vulkan_memory_model \
    VK_KHR_shader_terminate_invocation VK_EXT_shader_demote_to_helper_invocation \
    VK_KHR_workgroup_memory_explicit_layout VK_KHR_zero_initialize_workgroup_memory \
    VK_KHR_buffer_device_address VK_EXT_descriptor_indexing VK_EXT_index_type_uint8 \
    VK_KHR_index_type_uint8 VK_EXT_primitive_topology_list_restart VK_EXT_subgroup_size_control \
    VK_KHR_shader_subgroup_extended_types VK_KHR_shader_subgroup_uniform_control_flow \
    VK_KHR_shader_maximal_reconvergence VK_KHR_shader_subgroup_rotate VK_KHR_shader_quad_control \
    VK_EXT_shader_subgroup_ballot VK_EXT_shader_subgroup_vote VK_EXT_scalar_block_layout \
    VK_KHR_relaxed_block_layout VK_KHR_uniform_buffer_standard_layout \
    VK_KHR_shader_draw_parameters VK_KHR_shader_atomic_int64 VK_EXT_shader_atomic_float \
    VK_EXT_shader_atomic_float2 VK_KHR_shader_integer_dot_product VK_KHR_shader_non_semantic_info \
    VK_KHR_multiview VK_EXT_shader_viewport_index_layer VK_KHR_sampler_mirror_clamp_to_edge \
    VK_EXT_depth_clamp_zero_one VK_KHR_depth_clamp_zero_one VK_EXT_depth_range_unrestricted \
    VK_EXT_blend_operation_advanced VK_KHR_maintenance1 VK_KHR_maintenance2 VK_KHR_maintenance3 \
    VK_KHR_maintenance4 VK_KHR_fragment_shader_barycentric VK_KHR_compute_shader_derivatives \
    VK_NV_compute_shader_derivatives VK_GOOGLE_decorate_string VK_GOOGLE_hlsl_functionality1 \
    VK_GOOGLE_user_type VK_KHR_shader_clock VK_EXT_fragment_shader_interlock \
    VK_EXT_shader_stencil_export VK_KHR_shader_float_controls2 \
    VK_AMD_shader_early_and_late_fragment_tests";

fn is_among(list: &str, name: &str) -> bool {
    list.split(' ').any(|it| it == name)
}

/// Whether a word can be the name of a feature or an extension.
pub(crate) fn is_name(word: &str) -> bool {
    let is_in_name = |byte: u8| byte.is_ascii_alphanumeric() || b"_.".contains(&byte);
    word.starts_with(|c: char| c.is_ascii_alphabetic()) && word.bytes().all(is_in_name)
}

impl Script<'_> {
    pub(crate) fn require_feature(&self, name: &str) -> Parsed<()> {
        let (structure, member) = name.split_once('.').unwrap_or(("", name));
        let properties = PROPERTIES.iter().find(|it| it.0 == structure);
        match is_among(properties.map_or(FEATURES, |it| it.1), member) {
            true => Ok(()),
            false => Err(Flaw::lacks(format!("the feature {name}"))),
        }
    }

    pub(crate) fn require_extension(&mut self, name: &str) -> Parsed<()> {
        self.has_spirv_1_4 |= name == "VK_KHR_spirv_1_4";
        self.has_unrestricted_depth |= name == "VK_EXT_depth_range_unrestricted";
        match is_among(EXTENSIONS, name) {
            true => Ok(()),
            false => Err(Flaw::lacks(format!("the extension {name}"))),
        }
    }
}
