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
    /// Outputs are widened to 32 bits, so they would be recorded at the wrong size.
    #[error("transform feedback of 8-bit and 16-bit numbers")]
    SmallCaptures,
    /// Valid WGSL that naga makes no SPIR-V of, in naga's words.
    #[error("WGSL that naga lacks: {0}")]
    Wgsl(String),
    /// Units in two languages, by the languages' names.
    #[error("{0} and {1} in one program")]
    MixedLanguages(&'static str, &'static str),
    /// No two 32-bit atomics act as one.
    #[error("64-bit atomics with lower-int64")]
    LoweredAtomics,
    /// The same for doubles.
    #[error("atomics on doubles with lower-fp64")]
    LoweredDoubleAtomics,
    /// Nor do two sums across a subgroup.
    #[error("64-bit subgroup arithmetic with lower-int64 or lower-fp64")]
    LoweredReductions,
    /// Separate stages of SPIR-V are run as one program, in which two such uniforms would become one.
    #[error("separate shader objects of SPIR-V with uniforms at the same location")]
    SeparateStagesShareUniforms,
    /// A pipeline needs the stages that a program does, and in SPIR-V interfaces that match.
    #[error("separate shader objects that would not link as one program")]
    SeparateStagesDoNotLink,
    /// SPIR-V compares and swaps only integers.
    #[error("`atomicCompSwap` of floats")]
    FloatCompareSwap,
    /// Something that the reader of SPIR-V cannot take.
    #[error(transparent)]
    Module(snout_spirv::Unsupported),
    /// Something in a stage that is given as SPIR-V.
    #[error("{0} in SPIR-V")]
    Spirv(SpirvFeature),
}

/// What a stage that is given as SPIR-V may not have.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SpirvFeature {
    /// A capability.
    #[error("the capability {0:?}")]
    Capability(spirv::Capability),
    /// An instruction.
    #[error("Op{}", snout_spirv::grammar::name(*.0))]
    Instruction(spirv::Op),
    /// An instruction that works across more invocations than a subgroup's.
    #[error("Op{} beyond a subgroup", snout_spirv::grammar::name(*.0))]
    Scope(spirv::Op),
    /// A way to combine the data of a subgroup.
    #[error("the group operation {0:?}")]
    GroupOperation(spirv::GroupOperation),
    /// An extended instruction set, by its name.
    #[error("the instruction set {0}")]
    InstructionSet(String),
    /// A decoration.
    #[error("the decoration {0:?}")]
    Decoration(spirv::Decoration),
    /// An execution mode.
    #[error("the execution mode {0:?}")]
    ExecutionMode(spirv::ExecutionMode),
    /// A built-in variable.
    #[error("the built-in {0:?}")]
    BuiltIn(spirv::BuiltIn),
    /// A storage class.
    #[error("the storage class {0:?}")]
    StorageClass(spirv::StorageClass),
    /// An image operand by its bit. `Offset` is supported on a gather, and wherever it is constant.
    #[error("the image operand {}", snout_spirv::grammar::image_operand_name(*.0))]
    ImageOperand(spirv::ImageOperands),
    /// A pointer that is stored, selected or returned, and is not into a buffer or shared memory.
    #[error("variable pointers")]
    VariablePointers,
    /// An `OpPtrAccessChain` that steps by other than the elements of an array or a vector.
    #[error("pointers whose stride is not their array's")]
    PointerStrides,
    /// An image or a sampler that is stored, selected or returned.
    #[error("images and samplers as variable values")]
    VariableHandles,
    /// An array of blocks in the class `Workgroup`.
    #[error("arrays of shared blocks")]
    SharedBlockArrays,
    /// An `OpReadClockKHR` of more than the subgroup.
    #[error("the device's clock")]
    DeviceClock,
    /// An image whose texels are not made of 32-bit numbers.
    #[error("texels whose channels do not have 32 bits")]
    OtherTexels,
    /// A uniform whose initialiser is an `OpSpecConstantOp`.
    #[error("computed initialisers")]
    ComputedInitializers,
    /// Integers or floats of this many bits.
    #[error("{0}-bit numbers")]
    Width(u32),
    /// Images with the dimension `Rect`.
    #[error("rectangle textures")]
    RectangleTextures,
    /// A descriptor such as an acceleration structure.
    #[error("descriptors other than buffers, textures and images")]
    OtherDescriptors,
}
