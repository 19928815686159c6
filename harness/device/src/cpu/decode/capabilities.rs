//! The capabilities that the device has.

use spirv::Capability;

use crate::{Result, Unsupported};

pub(super) fn check(capabilities: &[Capability]) -> Result<()> {
    match capabilities.iter().find(|&&it| !is_offered(it)) {
        Some(&lacking) => Err(Unsupported::Capability(lacking).into()),
        None => Ok(()),
    }
}

/// Of a few of these, single instructions are still refused where they stand.
fn is_offered(capability: Capability) -> bool {
    use Capability::*;
    match capability {
        Matrix | Shader | Geometry | Tessellation | Float64 | Int64 => true,
        Float16 | Int16 | Int8 | StorageInputOutput16 => true,
        StorageBuffer16BitAccess | UniformAndStorageBuffer16BitAccess | StoragePushConstant16 => {
            true
        }
        StorageBuffer8BitAccess | UniformAndStorageBuffer8BitAccess | StoragePushConstant8 => true,
        WorkgroupMemoryExplicitLayoutKHR | PhysicalStorageBufferAddresses => true,
        WorkgroupMemoryExplicitLayout8BitAccessKHR => true,
        WorkgroupMemoryExplicitLayout16BitAccessKHR => true,
        DotProduct | DotProductInputAll | DotProductInput4x8Bit => true,
        DotProductInput4x8BitPacked | FMAKHR | ExpectAssumeKHR | ReplicatedCompositesEXT => true,
        AtomicFloat16AddEXT | AtomicFloat16MinMaxEXT => true,
        ComputeDerivativeGroupQuadsKHR | ComputeDerivativeGroupLinearKHR => true,
        Int64Atomics | AtomicFloat32AddEXT | AtomicFloat64AddEXT => true,
        AtomicFloat32MinMaxEXT | AtomicFloat64MinMaxEXT => true,
        TessellationPointSize | GeometryPointSize | ClipDistance | CullDistance => true,
        SampleRateShading | DerivativeControl | InterpolationFunction | DrawParameters => true,
        TransformFeedback | GeometryStreams | MultiViewport | InputAttachment => true,
        MultiView | FragmentBarycentricKHR | StencilExportEXT | SampleMaskPostDepthCoverage => true,
        InputAttachmentArrayDynamicIndexing | InputAttachmentArrayNonUniformIndexing => true,
        ShaderLayer | ShaderViewportIndex | ShaderViewportIndexLayerEXT => true,
        UniformBufferArrayDynamicIndexing | StorageBufferArrayDynamicIndexing => true,
        SampledImageArrayDynamicIndexing | StorageImageArrayDynamicIndexing => true,
        UniformTexelBufferArrayDynamicIndexing | StorageTexelBufferArrayDynamicIndexing => true,
        // Each lane follows its own index anyway.
        ShaderNonUniform | UniformDecoration | RuntimeDescriptorArray => true,
        UniformTexelBufferArrayNonUniformIndexing => true,
        StorageTexelBufferArrayNonUniformIndexing => true,
        UniformBufferArrayNonUniformIndexing | StorageBufferArrayNonUniformIndexing => true,
        SampledImageArrayNonUniformIndexing | StorageImageArrayNonUniformIndexing => true,
        Sampled1D | Image1D | SampledCubeArray | ImageCubeArray | SampledBuffer => true,
        ImageBuffer | ImageGatherExtended | ImageQuery | StorageImageMultisample => true,
        ImageMSArray | StorageImageExtendedFormats | MinLod => true,
        StorageImageReadWithoutFormat | StorageImageWriteWithoutFormat => true,
        SubgroupBallotKHR | SubgroupVoteKHR | ShaderClockKHR => true,
        GroupNonUniform | GroupNonUniformVote | GroupNonUniformBallot => true,
        GroupNonUniformShuffle | GroupNonUniformShuffleRelative | GroupNonUniformRotateKHR => true,
        GroupNonUniformArithmetic | GroupNonUniformClustered | GroupNonUniformQuad => true,
        QuadControlKHR | DemoteToHelperInvocation => true,
        FragmentShaderPixelInterlockEXT | FragmentShaderSampleInterlockEXT => true,
        DenormPreserve | SignedZeroInfNanPreserve | RoundingModeRTE | FloatControls2 => true,
        VulkanMemoryModel | VulkanMemoryModelDeviceScope => true,
        VariablePointers | VariablePointersStorageBuffer => true,
        _ => false,
    }
}
