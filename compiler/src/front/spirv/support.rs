//! The capabilities, decorations, execution modes and built-ins that the IR can stand for.
//!
//! Whatever is not listed here makes the program unsupported, by name. Nothing is passed over
//! unless it cannot change a result.

use snout_spirv::{Error, Kind};
use spirv::{BuiltIn, Capability, Decoration, Dim, ExecutionMode, Op};

use super::module::Module;
use super::types::scalar_type;
use super::{Result, unsupported};
use crate::Stage;
use crate::error::SpirvFeature;
use crate::ir::{Mode, Shape, Type};

/// Fails if the module declares something that the compiler lacks.
pub(super) fn check(module: &Module<'_>) -> Result<()> {
    let of_capabilities = module.capabilities.iter().filter_map(|&it| lack(it));
    let of_types = module.types.iter().filter_map(|ty| match ty.kind {
        Kind::Image(image) if image.dim == Dim::DimSubpassData => {
            Some(SpirvFeature::InputAttachments)
        }
        Kind::Image(image) if image.dim == Dim::DimRect => Some(SpirvFeature::RectangleTextures),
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
        .filter(|&it| !is_understood(it))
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

/// What a module with this capability needs, if the compiler lacks that. Of a capability that
/// passes, single instructions may still be refused where they stand.
fn lack(capability: Capability) -> Option<SpirvFeature> {
    use Capability::*;
    match capability {
        Matrix | Shader | Geometry | Tessellation | Float64 | Int64 | Int64Atomics => None,
        AtomicStorage | AtomicStorageOps | AtomicFloat32AddEXT => None,
        TessellationPointSize | GeometryPointSize | ClipDistance | CullDistance => None,
        SampleRateShading | DerivativeControl | InterpolationFunction | DrawParameters => None,
        TransformFeedback | GeometryStreams | MultiViewport => None,
        ShaderLayer | ShaderViewportIndex | ShaderViewportIndexLayerEXT => None,
        UniformBufferArrayDynamicIndexing | StorageBufferArrayDynamicIndexing => None,
        SampledImageArrayDynamicIndexing | StorageImageArrayDynamicIndexing => None,
        UniformTexelBufferArrayDynamicIndexing | StorageTexelBufferArrayDynamicIndexing => None,
        Sampled1D | Image1D | SampledCubeArray | ImageCubeArray | SampledBuffer | ImageBuffer => {
            None
        }
        ImageGatherExtended | ImageQuery | StorageImageMultisample | ImageMSArray => None,
        StorageImageExtendedFormats => None,
        StorageImageReadWithoutFormat | StorageImageWriteWithoutFormat => None,
        SubgroupBallotKHR | SubgroupVoteKHR | ShaderClockKHR => None,
        GroupNonUniform | GroupNonUniformVote | GroupNonUniformBallot => None,
        FragmentShaderPixelInterlockEXT | FragmentShaderSampleInterlockEXT => None,
        DenormPreserve | SignedZeroInfNanPreserve | RoundingModeRTE | FloatControls2 => None,
        VulkanMemoryModel | VulkanMemoryModelDeviceScope | UniformDecoration => None,
        VariablePointers | VariablePointersStorageBuffer => None,
        RuntimeDescriptorArray => Some(SpirvFeature::UnsizedDescriptorArrays),
        PhysicalStorageBufferAddresses => Some(SpirvFeature::BufferAddresses),
        InputAttachment => Some(SpirvFeature::InputAttachments),
        other => Some(SpirvFeature::Capability(other)),
    }
}

/// Whether a decoration is heeded, or only permits or promises something.
fn is_understood(decoration: Decoration) -> bool {
    use Decoration::*;
    let is_heeded = matches!(
        decoration,
        SpecId | Block | BufferBlock | RowMajor | ColMajor | ArrayStride | MatrixStride | Offset
    ) || matches!(
        decoration,
        BuiltIn | Location | Component | Index | Binding | DescriptorSet | Patch | Invariant
    ) || matches!(
        decoration,
        NoPerspective | Flat | Centroid | Sample | Stream | XfbBuffer | XfbStride
    ) || matches!(
        decoration,
        Volatile | Coherent | NoContraction | FPFastMathMode
    );
    let is_harmless = matches!(
        decoration,
        RelaxedPrecision | Restrict | Aliased | NonWritable | NonReadable | Uniform | UniformId
    ) || matches!(
        decoration,
        NoSignedWrap | NoUnsignedWrap | GLSLShared | GLSLPacked | Alignment | AlignmentId
    ) || matches!(decoration, UserSemantic | UserTypeGOOGLE | CounterBuffer);
    is_heeded || is_harmless
}

/// Whether float controls rule out the rewrites that may change a result.
pub(super) fn needs_exact_floats(module: &Module<'_>) -> bool {
    use ExecutionMode::{
        DenormPreserve, FPFastMathDefault, RoundingModeRTE, SignedZeroInfNanPreserve,
    };
    [
        DenormPreserve,
        RoundingModeRTE,
        SignedZeroInfNanPreserve,
        FPFastMathDefault,
    ]
    .into_iter()
    .any(|mode| module.has_mode(mode))
}

/// The execution modes that the IR keeps.
pub(super) fn modes(module: &Module<'_>) -> Result<Vec<Mode>> {
    use ExecutionMode::*;
    let mut modes = Vec::new();
    for declared in module.modes(&module.entry) {
        let operands = match declared.mode {
            // These have become code, or the back end derives them from the code.
            OriginUpperLeft | OriginLowerLeft | PixelCenterInteger | DepthReplacing => continue,
            SignedZeroInfNanPreserve | FPFastMathDefault | LocalSize | LocalSizeId => continue,
            Invocations | OutputVertices | DenormPreserve | RoundingModeRTE => 1,
            SpacingEqual | SpacingFractionalEven | SpacingFractionalOdd => 0,
            VertexOrderCw | VertexOrderCcw | PointMode | Triangles | Quads | Isolines => 0,
            InputPoints | InputLines | InputLinesAdjacency | InputTrianglesAdjacency => 0,
            OutputPoints | OutputLineStrip | OutputTriangleStrip | Xfb => 0,
            EarlyFragmentTests | DepthGreater | DepthLess | DepthUnchanged => 0,
            PixelInterlockOrderedEXT | PixelInterlockUnorderedEXT => 0,
            SampleInterlockOrderedEXT | SampleInterlockUnorderedEXT => 0,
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
        TessCoord => vector(F32, 3),
        PointCoord | SamplePosition => vector(F32, 2),
        PointSize | FragDepth => scalar(F32),
        ClipDistance | CullDistance | TessLevelOuter | TessLevelInner => array(F32),
        SampleMask => array(I32),
        FrontFacing | HelperInvocation => scalar(Bool),
        VertexId | InstanceId | VertexIndex | InstanceIndex => scalar(I32),
        BaseVertex | BaseInstance | DrawIndex | PrimitiveId | InvocationId => scalar(I32),
        PatchVertices | Layer | ViewportIndex | SampleId | LocalInvocationIndex => scalar(I32),
        NumWorkgroups | WorkgroupId | LocalInvocationId | GlobalInvocationId => vector(I32, 3),
        SubgroupSize | SubgroupLocalInvocationId => scalar(I32),
        SubgroupEqMask | SubgroupGeMask | SubgroupGtMask => vector(I32, 4),
        SubgroupLeMask | SubgroupLtMask => vector(I32, 4),
        other => return Err(unsupported(SpirvFeature::BuiltIn(other))),
    })
}
