//! What a valid program may need, and the compiler lacks.
//!
//! Expectations store these messages as the reasons of skips, so their wording must not change.

/// A feature that the compiler lacks.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Unsupported {
    /// GLSL extensions, by name.
    #[error("{}", .0.join(", "))]
    Extensions(Vec<String>),
    /// `subpassInput` in Vulkan's GLSL.
    #[error("input attachments")]
    InputAttachments,
    /// Valid WGSL that naga makes no SPIR-V of, in naga's words.
    #[error("WGSL that naga lacks: {0}")]
    Wgsl(String),
    /// Units in two languages, by the languages' names.
    #[error("{0} and {1} in one program")]
    MixedLanguages(&'static str, &'static str),
    /// No two 32-bit atomics act as one.
    #[error("64-bit atomics with lower-int64")]
    LoweredAtomics,
    /// Separate stages are run as one program, in which two such uniforms would become one.
    #[error("separate shader objects with uniforms of the same name or location")]
    SeparateStagesShareUniforms,
    /// Separate stages are run as one program, so their interfaces must match.
    #[error("separate shader objects that would not link as one program")]
    SeparateStagesDoNotLink,
    /// Something that the reader of SPIR-V cannot take.
    #[error(transparent)]
    Module(snout_spirv::Unsupported),
    /// Something in a stage that is given as SPIR-V.
    #[error("{0} in SPIR-V")]
    Spirv(SpirvFeature),
}

/// What a stage that is given as SPIR-V may not have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SpirvFeature {
    /// `OpDecorationGroup`.
    #[error("decoration groups")]
    DecorationGroups,
    /// A uniform whose initialiser is an `OpSpecConstantOp`.
    #[error("computed initialisers")]
    ComputedInitializers,
    /// A use of a loose uniform that cannot follow it into a block.
    #[error("this use of a whole uniform, and not of its parts,")]
    WholeUniform,
    /// Integers or floats of this many bits.
    #[error("{0}-bit numbers")]
    Width(u32),
    /// Images with the dimension `Rect`.
    #[error("rectangle textures")]
    RectangleTextures,
    /// `OpTypeSampler`.
    #[error("separate samplers")]
    SeparateSamplers,
    /// Images with the dimension `SubpassData`.
    #[error("input attachments")]
    InputAttachments,
    /// A descriptor such as an acceleration structure.
    #[error("descriptors other than buffers, textures and images")]
    OtherDescriptors,
    /// The capability `RuntimeDescriptorArray`.
    #[error("arrays of descriptors with no size")]
    UnsizedDescriptorArrays,
    /// The capability `PhysicalStorageBufferAddresses`.
    #[error("buffer addresses")]
    BufferAddresses,
}
