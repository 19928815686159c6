//! The capabilities, decorations, execution modes and built-ins that the IR can stand for.
//!
//! Whatever is not listed here makes the program unsupported, by name. Nothing is passed over
//! unless it cannot change a result.

use snout_spirv::{Error, Kind};
use spirv::{BuiltIn, Capability, Decoration, Dim, ExecutionMode, Op, StorageClass};

use super::module::Module;
use super::types::scalar_type;
use super::{Result, unsupported};
use crate::Stage;
use crate::error::SpirvFeature;
use crate::ir::{Mode, Shape, Type};

/// Fails if the module declares something that the compiler lacks.
pub(super) fn check(module: &Module<'_>) -> Result<()> {
    let lacking = module
        .capabilities
        .iter()
        .filter(|it| !CAPABILITIES.contains(it));
    let of_capabilities = lacking.copied().map(SpirvFeature::Capability);
    let of_types = module.types.iter().filter_map(|ty| match ty.kind {
        Kind::Image(image) | Kind::SampledImage(image) if image.dim == Dim::DimRect => {
            Some(SpirvFeature::RectangleTextures)
        }
        Kind::Scalar(scalar) if scalar_type(scalar).is_err() => {
            Some(SpirvFeature::Width(scalar.bits.into()))
        }
        _ => None,
    });
    let decorations = module.declarations().filter_map(|it| {
        let index = match it.op {
            Op::Decorate | Op::DecorateId | Op::DecorateString => 1,
            Op::MemberDecorate | Op::MemberDecorateString => 2,
            _ => return None,
        };
        Decoration::from_u32(*it.operands.get(index)?)
    });
    let of_decorations = decorations
        .filter(|it| !DECORATIONS.contains(it))
        .map(SpirvFeature::Decoration);
    if let Some(feature) = of_capabilities.chain(of_types).chain(of_decorations).next() {
        return Err(unsupported(feature));
    }
    match module.others.first() {
        // Only an extension that has a capability adds declarations.
        Some(other) => Err(other
            .invalid("the instruction stands outside the functions")
            .into()),
        None => Ok(()),
    }
}

/// Fails if a module for GL declares what only Vulkan has a place for.
pub(super) fn check_for_gl(module: &Module<'_>) -> Result<()> {
    use Capability::{InputAttachment, PhysicalStorageBufferAddresses, RuntimeDescriptorArray};
    let lacking = [
        InputAttachment,
        PhysicalStorageBufferAddresses,
        RuntimeDescriptorArray,
    ];
    let mut declared = module.capabilities.iter();
    if let Some(&capability) = declared.find(|it| lacking.contains(it)) {
        return Err(unsupported(SpirvFeature::Capability(capability)));
    }
    // GL's loose uniforms and attributes are made of words.
    let is_fed = |class| matches!(class, StorageClass::UniformConstant | StorageClass::Input);
    let mut fed = module.variables.iter().filter(|it| is_fed(it.class));
    let feeds_small = fed.any(|it| module.ty(it.ty).has_small);
    let small = module.types.iter().find(|ty| feeds_small && ty.has_small);
    match small.and_then(|ty| ty.scalar) {
        Some(scalar) => Err(unsupported(SpirvFeature::Width(scalar.bits.into()))),
        None => Ok(()),
    }
}

/// Of a capability that is listed, single instructions and modes may still be refused.
#[rustfmt::skip]
const CAPABILITIES: &[Capability] = {
    use Capability::*;
    &[
        Matrix, Shader, Geometry, Tessellation,
        TessellationPointSize, GeometryPointSize, ClipDistance, CullDistance,
        SampleRateShading, DerivativeControl, InterpolationFunction, DrawParameters,
        TransformFeedback, GeometryStreams, MultiViewport, MultiView,
        ShaderLayer, ShaderViewportIndex, ShaderViewportIndexLayerEXT,
        DemoteToHelperInvocation, StencilExportEXT, FragmentBarycentricKHR,
        FragmentShaderPixelInterlockEXT, FragmentShaderSampleInterlockEXT,
        ComputeDerivativeGroupQuadsKHR, ComputeDerivativeGroupLinearKHR,

        Float16, Float64, Int8, Int16, Int64, BitInstructions,
        StorageBuffer8BitAccess, UniformAndStorageBuffer8BitAccess, StoragePushConstant8,
        StorageBuffer16BitAccess, UniformAndStorageBuffer16BitAccess,
        StoragePushConstant16, StorageInputOutput16,
        DotProduct, DotProductInputAll, DotProductInput4x8Bit,
        DotProductInput4x8BitPacked,
        DenormPreserve, DenormFlushToZero, SignedZeroInfNanPreserve,
        RoundingModeRTE, RoundingModeRTZ, FloatControls2,

        AtomicStorage, AtomicStorageOps, Int64Atomics,
        AtomicFloat16AddEXT, AtomicFloat32AddEXT, AtomicFloat64AddEXT,
        AtomicFloat16MinMaxEXT, AtomicFloat32MinMaxEXT, AtomicFloat64MinMaxEXT,
        VulkanMemoryModel, VulkanMemoryModelDeviceScope, UniformDecoration,
        VariablePointers, VariablePointersStorageBuffer, PhysicalStorageBufferAddresses,
        WorkgroupMemoryExplicitLayoutKHR, WorkgroupMemoryExplicitLayout8BitAccessKHR,
        WorkgroupMemoryExplicitLayout16BitAccessKHR,

        RuntimeDescriptorArray, ShaderNonUniform,
        UniformBufferArrayDynamicIndexing, UniformBufferArrayNonUniformIndexing,
        StorageBufferArrayDynamicIndexing, StorageBufferArrayNonUniformIndexing,
        SampledImageArrayDynamicIndexing, SampledImageArrayNonUniformIndexing,
        StorageImageArrayDynamicIndexing, StorageImageArrayNonUniformIndexing,
        InputAttachmentArrayDynamicIndexing, InputAttachmentArrayNonUniformIndexing,
        UniformTexelBufferArrayDynamicIndexing, UniformTexelBufferArrayNonUniformIndexing,
        StorageTexelBufferArrayDynamicIndexing, StorageTexelBufferArrayNonUniformIndexing,

        Sampled1D, Image1D, SampledCubeArray, ImageCubeArray,
        SampledBuffer, ImageBuffer, InputAttachment, MinLod,
        ImageGatherExtended, ImageQuery, StorageImageMultisample, ImageMSArray,
        StorageImageExtendedFormats,
        StorageImageReadWithoutFormat, StorageImageWriteWithoutFormat,

        SubgroupBallotKHR, SubgroupVoteKHR, ShaderClockKHR,
        GroupNonUniform, GroupNonUniformVote, GroupNonUniformBallot,
        GroupNonUniformArithmetic, GroupNonUniformClustered, GroupNonUniformQuad,
        GroupNonUniformShuffle, GroupNonUniformShuffleRelative, GroupNonUniformRotateKHR,
    ]
};

/// Those that are heeded, and then those that only permit or promise something.
#[rustfmt::skip]
const DECORATIONS: &[Decoration] = {
    use Decoration::*;
    &[
        SpecId, Block, BufferBlock, RowMajor, ColMajor,
        ArrayStride, MatrixStride, Offset, Volatile, Coherent,
        BuiltIn, Location, Component, Index, Patch, Invariant,
        Binding, DescriptorSet, InputAttachmentIndex, NonUniform,
        NoPerspective, Flat, Centroid, Sample, PerVertexKHR,
        Stream, XfbBuffer, XfbStride,
        NoContraction, FPFastMathMode, FPRoundingMode, RelaxedPrecision,

        Restrict, Aliased, RestrictPointer, AliasedPointer,
        NonWritable, NonReadable, Uniform, UniformId, NoSignedWrap, NoUnsignedWrap,
        GLSLShared, GLSLPacked, Alignment, AlignmentId,
        UserSemantic, UserTypeGOOGLE, CounterBuffer,
    ]
};

/// The execution modes that the IR keeps.
pub(super) fn modes(module: &Module<'_>) -> Result<Vec<Mode>> {
    use ExecutionMode::*;
    let mut modes = Vec::new();
    for declared in module.modes(&module.entry) {
        let operands = match declared.mode {
            // These have become code, or the back end derives them from the code.
            OriginUpperLeft | OriginLowerLeft | PixelCenterInteger | DepthReplacing => continue,
            StencilRefReplacingEXT => continue,
            SignedZeroInfNanPreserve | FPFastMathDefault | LocalSize | LocalSizeId => continue,
            Invocations | OutputVertices | DenormPreserve | RoundingModeRTE => 1,
            SpacingEqual | SpacingFractionalEven | SpacingFractionalOdd => 0,
            VertexOrderCw | VertexOrderCcw | PointMode | Triangles | Quads | Isolines => 0,
            InputPoints | InputLines | InputLinesAdjacency | InputTrianglesAdjacency => 0,
            OutputPoints | OutputLineStrip | OutputTriangleStrip | Xfb => 0,
            EarlyFragmentTests | DepthGreater | DepthLess | DepthUnchanged => 0,
            EarlyAndLateFragmentTestsAMD => 0,
            PixelInterlockOrderedEXT | PixelInterlockUnorderedEXT => 0,
            SampleInterlockOrderedEXT | SampleInterlockUnorderedEXT => 0,
            SubgroupUniformControlFlowKHR | MaximallyReconvergesKHR => 0,
            DerivativeGroupQuadsKHR | DerivativeGroupLinearKHR => 0,
            other => return Err(unsupported(SpirvFeature::ExecutionMode(other))),
        };
        if declared.takes_ids || declared.operands.len() != operands {
            return Err(Error::invalid(declared.offset, "the mode has the wrong operands").into());
        }
        modes.push(Mode {
            mode: declared.mode,
            operands: declared.operands.to_vec(),
        });
    }
    modes.extend(workgroup_size(module)?);
    Ok(modes)
}

/// All the execution modes that have literal operands, for a stage that is not read into IR.
pub(super) fn declared_modes(module: &Module<'_>) -> Result<Vec<Mode>> {
    let declared = module.modes(&module.entry);
    let plain = declared.filter(|it| !it.takes_ids && it.mode != ExecutionMode::LocalSize);
    let modes = plain.map(|it| Mode {
        mode: it.mode,
        operands: it.operands.to_vec(),
    });
    Ok(modes.chain(workgroup_size(module)?).collect())
}

fn workgroup_size(module: &Module<'_>) -> Result<Option<Mode>> {
    if module.stage != Stage::Compute {
        return Ok(None);
    }
    let size = module.workgroup_size(&module.entry)?;
    if size.contains(&0) {
        return Err(Error::invalid(module.entry.offset, "the workgroup is empty").into());
    }
    Ok(Some(Mode {
        mode: ExecutionMode::LocalSize,
        operands: size.to_vec(),
    }))
}

/// The type of a built-in's scalars, and its shape. An array has the `length` that is declared.
pub(super) fn built_in_shape(built_in: BuiltIn, length: u32) -> Result<(Type, Shape)> {
    use BuiltIn::*;
    use Type::{Bool, F32, I32};
    let scalar = |ty| (ty, Shape::Scalar(ty));
    let vector = |ty, length| (ty, Shape::Vector(ty, length));
    let array = |ty| (ty, Shape::array(Shape::Scalar(ty), length));
    Ok(match built_in {
        Position | FragCoord => vector(F32, 4),
        TessCoord | BaryCoordKHR | BaryCoordNoPerspKHR => vector(F32, 3),
        PointCoord | SamplePosition => vector(F32, 2),
        PointSize | FragDepth => scalar(F32),
        ClipDistance | CullDistance | TessLevelOuter | TessLevelInner => array(F32),
        SampleMask => array(I32),
        FrontFacing | HelperInvocation => scalar(Bool),
        VertexId | InstanceId | VertexIndex | InstanceIndex => scalar(I32),
        BaseVertex | BaseInstance | DrawIndex | PrimitiveId | InvocationId => scalar(I32),
        PatchVertices | Layer | ViewportIndex | SampleId | LocalInvocationIndex => scalar(I32),
        NumWorkgroups | WorkgroupId | LocalInvocationId | GlobalInvocationId => vector(I32, 3),
        ViewIndex | FragStencilRefEXT => scalar(I32),
        SubgroupSize | SubgroupLocalInvocationId | NumSubgroups | SubgroupId => scalar(I32),
        SubgroupEqMask | SubgroupGeMask | SubgroupGtMask => vector(I32, 4),
        SubgroupLeMask | SubgroupLtMask => vector(I32, 4),
        other => return Err(unsupported(SpirvFeature::BuiltIn(other))),
    })
}
