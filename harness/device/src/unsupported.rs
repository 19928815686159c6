//! What a device may lack. Expectations store these reasons, so their words must not change.

use serde::{Deserialize, Serialize};
use snout_spirv::grammar;
use spirv::{BuiltIn, Capability, Dim, ExecutionMode, GlslStd450Op, Op, StorageClass};

use crate::{Format, ImageKind, Numeric, Stage, ViewShape};

/// Something valid that a device cannot do. Its text follows "the device does not support".
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's message says what it is")]
pub enum Unsupported {
    // Parts of SPIR-V.
    #[error(transparent)]
    Module(#[from] snout_spirv::Unsupported),
    #[error("the SPIR-V capability {0:?}")]
    Capability(#[serde(with = "by_number")] Capability),
    #[error("Op{}", grammar::name(*.0))]
    Instruction(#[serde(with = "by_number")] Op),
    #[error("Op{} outside a function", grammar::name(*.0))]
    Declaration(#[serde(with = "by_number")] Op),
    #[error("the instruction set {0}")]
    InstructionSet(String),
    #[error("{0:?}")]
    ExtendedInstruction(#[serde(with = "by_number")] GlslStd450Op),
    #[error("the execution mode {0:?}")]
    ExecutionMode(#[serde(with = "by_number")] ExecutionMode),
    #[error("the storage class {0:?}")]
    StorageClass(#[serde(with = "by_number")] StorageClass),
    #[error("the built-in {0:?}")]
    BuiltIn(#[serde(with = "by_number")] BuiltIn),
    #[error("{0:?} images")]
    ImageDimension(#[serde(with = "by_number")] Dim),
    #[error("{0}-bit types")]
    Width(u8),
    #[error("floats in other encodings, such as bfloat16")]
    EncodedFloats,

    // What shaders do.
    #[error("sparse textures")]
    SparseTextures,
    #[error("partitioned subgroup operations")]
    PartitionedSubgroups,
    #[error("{class} subgroup operations in {stage} shaders")]
    SubgroupOperations { class: String, stage: Stage },
    #[error("subgroups of {size} invocations in {stage} shaders")]
    SubgroupSize { size: u32, stage: Stage },
    #[error("variable pointers")]
    VariablePointers,
    #[error("OpPtrAccessChain from one block of a descriptor array to another")]
    StepsBetweenBlocks,
    #[error("derivatives outside fragment shaders")]
    DerivativesOutsideFragments,
    #[error("interpolating an input chosen at run time")]
    DynamicInterpolant,
    #[error("64-bit operands of image instructions")]
    WideImageOperands,
    #[error("atomics on {0}-bit integers")]
    SmallAtomics(u8),
    #[error("FPRoundingMode on Op{}", grammar::name(*.0))]
    RoundingMode(#[serde(with = "by_number")] Op),
    #[error("transform feedback of 16-bit outputs")]
    SmallFeedback,
    #[error("64-bit image atomics")]
    WideImageAtomics,

    // What they declare.
    #[error("uniforms outside a block")]
    LooseUniforms,
    #[error("runtime arrays of input attachments")]
    RuntimeAttachmentArrays,
    #[error("initialisers other than zero on the outputs of a control shader")]
    InitializedPatches,
    #[error("resources other than blocks, images and samplers")]
    OtherResources,

    // What a driver says of itself, by the names in Vulkan's specification.
    #[error("{0}")]
    Feature(String),
    #[error("a {name} of {needed} (it has {maximum})")]
    DriverLimit {
        name: String,
        needed: u64,
        maximum: u32,
    },
    #[error("running shaders: it only compiles them")]
    Running,

    // Images.
    #[error("multisampling")]
    Multisampling,
    #[error("images with {0} samples")]
    Samples(u32),
    #[error("drawing to {0} samples")]
    RasterizationSamples(u32),
    /// The format has Vulkan's name.
    #[error(
        "{kind:?} {format} images of {}x{}x{} with {layers} layers and {samples} samples",
        .size[0], .size[1], .size[2]
    )]
    Image {
        kind: ImageKind,
        format: String,
        size: [u32; 3],
        layers: u32,
        samples: u32,
    },
    /// Both are Vulkan's names.
    #[error("{format} images for {usage} usage")]
    ImageUsage { format: String, usage: String },
    /// The format has Vulkan's name.
    #[error("linear filtering of {format} images")]
    LinearFiltering { format: String },
    #[error("blending of {} images", .0.vulkan_name())]
    Blending(Format),
    #[error("texel buffers of {}", .0.vulkan_name())]
    TexelBuffer(Format),
    #[error("a buffer offset of {offset} (its {name} is {alignment})")]
    BufferOffset {
        name: String,
        offset: u64,
        alignment: u64,
    },
    #[error("unnormalized coordinates that wrap, or with a comparison")]
    UnnormalizedSampler,
    #[error("input attachments without an image")]
    MissingInputAttachment,
    #[error("an input attachment whose depth or stencil the draw writes")]
    DepthFeedback,
    #[error("resolving {0:?} images")]
    Resolving(Format),
    #[error("copies to and from multisampled images")]
    MultisampledCopies,
    #[error("a {shape:?} view of {format:?} for a shader that declares another kind")]
    MismatchedView { shape: ViewShape, format: Format },

    // Vertex inputs.
    #[error("{} attributes", .0.vulkan_name())]
    AttributeFormat(Format),
    #[error("{attribute:?} attributes for {input:?} inputs")]
    MismatchedAttribute { attribute: Numeric, input: Numeric },
    #[error("attributes that are not aligned to their components")]
    UnalignedAttributes,
    #[error("a stride of {stride} (its minVertexInputBindingStrideAlignment is {alignment})")]
    Stride { stride: u32, alignment: u32 },
    #[error("64-bit vertex inputs that are not pairs of words")]
    WideVertexInputs,

    // The state of a pipeline.
    #[error("pipelines without a vertex shader")]
    NoVertexShader,
    #[error("transform feedback that records no output")]
    EmptyFeedback,
    #[error("clip distances that are written but turned off")]
    DisabledClipDistances,
    #[error("viewports outside its viewportBoundsRange")]
    ViewportBounds,
    #[error("depth ranges outside 0 to 1")]
    DepthRange,
    #[error("lines of this width (its lineWidthRange)")]
    LineWidth,
}

/// Sends SPIR-V's enumerants as their numbers. The `spirv` crate could derive this for all of
/// its types, but those have thousands of variants to compile.
mod by_number {
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};

    use super::*;

    pub(super) trait Enumerant: Copy {
        fn number(self) -> u32;
        fn from_number(number: u32) -> Option<Self>;
    }

    macro_rules! enumerants {
        ($($ty:ty),*) => {$(
            impl Enumerant for $ty {
                fn number(self) -> u32 {
                    self as u32
                }

                fn from_number(number: u32) -> Option<Self> {
                    Self::from_u32(number)
                }
            }
        )*};
    }

    enumerants!(
        BuiltIn,
        Capability,
        Dim,
        ExecutionMode,
        GlslStd450Op,
        Op,
        StorageClass
    );

    pub(super) fn serialize<S: Serializer>(it: &impl Enumerant, out: S) -> Result<S::Ok, S::Error> {
        out.serialize_u32(it.number())
    }

    pub(super) fn deserialize<'de, D: Deserializer<'de>, T: Enumerant>(
        input: D,
    ) -> Result<T, D::Error> {
        T::from_number(u32::deserialize(input)?)
            .ok_or_else(|| D::Error::custom("unknown enumerant"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reason_keeps_its_words_across_a_pipe() {
        for (unsupported, reason) in [
            (Unsupported::Instruction(Op::SDot), "OpSDot"),
            (
                Unsupported::BuiltIn(BuiltIn::ViewIndex),
                "the built-in ViewIndex",
            ),
            (
                snout_spirv::Unsupported::Capability(99_999).into(),
                "the SPIR-V capability 99999",
            ),
        ] {
            let sent = postcard::to_allocvec(&unsupported).unwrap();
            let received: Unsupported = postcard::from_bytes(&sent).unwrap();
            assert_eq!(received.to_string(), reason);
        }
    }
}
