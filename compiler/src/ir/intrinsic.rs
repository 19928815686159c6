//! Instructions that involve more than their operands: textures, images, atomics, neighbours.

use super::{Op, Place, SourceLoc, Value, VariableId};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Intrinsic {
    pub(crate) kind: IntrinsicKind,
    /// The image, memory or input that it works on.
    pub(crate) place: Option<Place>,
    /// The sampler with which a lookup filters a separate texture. If that is an array of samplers,
    /// the [`Role::Element`] operand chooses one.
    pub(crate) sampler: Option<VariableId>,
    /// The components of a vector operand are consecutive, and have one role.
    pub(crate) operands: Vec<Operand>,
    pub(crate) results: Vec<Value>,
    pub(crate) loc: SourceLoc,
}

impl Intrinsic {
    /// The components of the operand that has this role.
    pub(crate) fn operand(&self, role: Role) -> impl Iterator<Item = Value> + '_ {
        let operands = self.operands.iter();
        operands.filter(move |o| o.role == role).map(|o| o.value)
    }

    pub(crate) fn has(&self, role: Role) -> bool {
        self.operand(role).next().is_some()
    }

    pub(crate) fn sampler_place(&self) -> Option<Place> {
        Some(Place {
            variable: self.sampler?,
            path: self.operand(Role::Element).collect(),
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Operand {
    pub(crate) role: Role,
    pub(crate) value: Value,
}

/// What an instruction depends on and changes, which decides how it may be merged and moved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Effect {
    /// Its results depend on its operands alone.
    None,
    /// Its results depend on its quad. Where more invocations run it, it gives each the same, so
    /// an equal instruction that encloses it can stand for it.
    Convergent,
    /// Its results depend on exactly which invocations of the subgroup run it together, so it is
    /// neither moved nor merged across any control flow.
    Subgroup,
    /// Its results depend on memory that may change.
    Reads,
    /// It changes or orders memory, or makes output.
    Writes,
}

macro_rules! named_enum {
    ($(#[$meta:meta])* $name:ident { $($(#[$doc:meta])* $variant:ident $text:literal,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub(crate) enum $name {
            $($(#[$doc])* $variant,)*
        }

        impl $name {
            /// The name in the text form.
            pub(crate) fn name(self) -> &'static str {
                match self {
                    $($name::$variant => $text,)*
                }
            }

            pub(crate) fn from_name(name: &str) -> Option<$name> {
                match name {
                    $($text => Some($name::$variant),)*
                    _ => None,
                }
            }
        }
    };
}

named_enum! {
    /// What an operand of an intrinsic is for.
    Role {
        /// The value that is stored, combined or differentiated.
        Data "data",
        /// Coordinates, with the array layer last. Any projection is already done.
        Coord "coord",
        /// A shadow reference, or the value that a compare-and-swap expects.
        Compare "compare",
        /// The index of a lookup's sampler in its array.
        Element "element",
        Bias "bias",
        Lod "lod",
        Ddx "ddx",
        Ddy "ddy",
        /// A texel offset (four of them for a gather that has four), or an offset in a pixel.
        Offset "offset",
        Sample "sample",
        /// The constant that selects the component to gather.
        Component "component",
        /// The constant number of a geometry stream.
        Stream "stream",
        /// The least level of detail that a lookup may choose.
        MinLod "min_lod",
        /// The number of an invocation in its subgroup or quad, or how to find that from one's own.
        Invocation "invocation",
        /// The constant size of the groups of invocations that work apart: a power of two.
        Cluster "cluster",
        /// It makes a reduction a scan. The constant says whether an invocation's own data counts.
        Inclusive "inclusive",
        /// A buffer address: one 64-bit integer, or its low and its high half.
        Address "address",
        /// The constant `true`, if other invocations may use the memory between two accesses.
        Coherent "coherent",
    }
}

macro_rules! intrinsics {
    ($($(#[$doc:meta])* $kind:ident $name:literal $effect:ident,)*) => {
        named_enum!(IntrinsicKind { $($(#[$doc])* $kind $name,)* });

        impl IntrinsicKind {
            pub(crate) fn effect(self) -> Effect {
                match self {
                    $(IntrinsicKind::$kind => Effect::$effect,)*
                }
            }
        }
    };
}

intrinsics! {
    /// Samples at the level that derivatives give, so only where there are quads. There are four
    /// results. With a shadow reference there is one, or four that follow GL's depth texture mode.
    Sample "sample" Convergent,
    /// Samples at an explicit level, or with explicit gradients.
    SampleLevel "sample_level" None,
    Fetch "fetch" None,
    Gather "gather" None,
    QueryLod "query_lod" Convergent,
    /// The size of a texture or image. It takes a level if the texture can have several.
    QuerySize "query_size" None,
    QueryLevels "query_levels" None,
    QuerySamples "query_samples" None,
    ImageLoad "image_load" Reads,
    ImageStore "image_store" Writes,

    /// The scalar at an address that is aligned for it. Outside all buffers it is zero.
    AddressLoad "address_load" Reads,
    /// Outside all buffers it does nothing.
    AddressStore "address_store" Writes,

    /// Like all atomics it gives the old value of a scalar in a buffer or in shared memory, or,
    /// when the place is an image, of the texel at the coordinates. An address can stand for the
    /// place. Atomics order no other access.
    AtomicAdd "atomic_add" Writes,
    AtomicIMin "atomic_imin" Writes,
    AtomicIMax "atomic_imax" Writes,
    AtomicUMin "atomic_umin" Writes,
    AtomicUMax "atomic_umax" Writes,
    AtomicFAdd "atomic_fadd" Writes,
    AtomicFMin "atomic_fmin" Writes,
    AtomicFMax "atomic_fmax" Writes,
    /// It counts as a write, since it may be what an invocation waits with.
    AtomicLoad "atomic_load" Writes,
    /// The one atomic that gives nothing.
    AtomicStore "atomic_store" Writes,
    AtomicAnd "atomic_and" Writes,
    AtomicOr "atomic_or" Writes,
    AtomicXor "atomic_xor" Writes,
    AtomicExchange "atomic_exchange" Writes,
    AtomicCompareSwap "atomic_compare_swap" Writes,
    /// The length of the open array that the place reaches.
    ArrayLength "array_length" None,

    Ddx "ddx" Convergent,
    Ddy "ddy" Convergent,
    DdxFine "ddx_fine" Convergent,
    DdyFine "ddy_fine" Convergent,
    DdxCoarse "ddx_coarse" Convergent,
    DdyCoarse "ddy_coarse" Convergent,
    /// The input at the place, at the centroid, or at the given sample or offset.
    Interpolate "interpolate" Convergent,
    /// The four channels that the input attachment at the place holds under the fragment.
    AttachmentLoad "attachment_load" None,
    /// Makes the invocation a helper: it goes on, but writes nothing that others can see.
    Demote "demote" Writes,
    IsHelper "is_helper" Reads,

    /// Whether this is the first active invocation of the subgroup.
    Elect "elect" Subgroup,
    /// Whether the data is true in any active invocation.
    VoteAny "vote_any" Subgroup,
    VoteAll "vote_all" Subgroup,
    /// Floats are compared as floats.
    VoteEqual "vote_equal" Subgroup,
    /// Four words, or the first two, with a bit for each active invocation whose data is true.
    Ballot "ballot" Subgroup,
    /// Like those below it takes four words, of which only the subgroup's bits count. It gives
    /// the invocation's own bit.
    InverseBallot "inverse_ballot" Subgroup,
    BallotBit "ballot_bit" Subgroup,
    /// The number of ones. It can be a scan.
    BallotCount "ballot_count" Subgroup,
    BallotLowest "ballot_lowest" Subgroup,
    BallotHighest "ballot_highest" Subgroup,

    /// The data of one invocation, which all must agree on.
    ReadInvocation "read_invocation" Subgroup,
    ReadFirst "read_first" Subgroup,
    /// The data of an invocation that each chooses for itself.
    Shuffle "shuffle" Subgroup,
    ShuffleXor "shuffle_xor" Subgroup,
    ShuffleUp "shuffle_up" Subgroup,
    ShuffleDown "shuffle_down" Subgroup,
    /// As `ShuffleDown`, but around the subgroup or the cluster.
    Rotate "rotate" Subgroup,
    QuadBroadcast "quad_broadcast" Subgroup,
    /// Its invocation is a constant: 0 swaps horizontally, 1 vertically and 2 diagonally.
    QuadSwap "quad_swap" Subgroup,

    /// Like all reductions it combines the data of the active invocations, or of a cluster of
    /// them, or it is a scan.
    SubgroupIAdd "subgroup_iadd" Subgroup,
    SubgroupFAdd "subgroup_fadd" Subgroup,
    SubgroupIMul "subgroup_imul" Subgroup,
    SubgroupFMul "subgroup_fmul" Subgroup,
    SubgroupIMin "subgroup_imin" Subgroup,
    SubgroupUMin "subgroup_umin" Subgroup,
    SubgroupFMin "subgroup_fmin" Subgroup,
    SubgroupIMax "subgroup_imax" Subgroup,
    SubgroupUMax "subgroup_umax" Subgroup,
    SubgroupFMax "subgroup_fmax" Subgroup,
    /// These three take integers and booleans.
    SubgroupAnd "subgroup_and" Subgroup,
    SubgroupOr "subgroup_or" Subgroup,
    SubgroupXor "subgroup_xor" Subgroup,
    /// The low and the high word of a time that rises.
    Clock "clock" Writes,

    /// Waits for the workgroup or patch, and orders the memory that it shares.
    Barrier "barrier" Writes,
    MemoryBarrier "memory_barrier" Writes,
    GroupMemoryBarrier "group_memory_barrier" Writes,
    /// Waits for the subgroup, and orders all memory within it.
    SubgroupBarrier "subgroup_barrier" Writes,
    SubgroupMemoryBarrier "subgroup_memory_barrier" Writes,
    /// Waits until earlier fragments of the pixel have ended their interlocks, and orders memory.
    BeginInterlock "begin_interlock" Writes,
    EndInterlock "end_interlock" Writes,
    EmitVertex "emit_vertex" Writes,
    EndPrimitive "end_primitive" Writes,

    /// For the cpu device, in a module that is watched. Its data are the number of a
    /// [`Note`](snout_spirv::Note), and then that note's operands.
    Note "note" Writes,
}

impl IntrinsicKind {
    /// Whether it needs a sampler as well as a texture.
    pub(crate) fn filters(self) -> bool {
        matches!(
            self,
            Self::Sample | Self::SampleLevel | Self::Gather | Self::QueryLod
        )
    }

    pub(crate) fn is_atomic(self) -> bool {
        self.is_among(Self::AtomicAdd, Self::AtomicCompareSwap)
    }

    /// Whether it gives the data of another invocation, unchanged.
    pub(crate) fn is_shuffle(self) -> bool {
        self.is_among(Self::ReadInvocation, Self::QuadSwap)
    }

    /// The operation with which a reduction combines two invocations' data.
    pub(crate) fn reduction(self) -> Option<Op> {
        Some(match self {
            Self::SubgroupIAdd => Op::IAdd,
            Self::SubgroupFAdd => Op::FAdd,
            Self::SubgroupIMul => Op::IMul,
            Self::SubgroupFMul => Op::FMul,
            Self::SubgroupIMin => Op::IMin,
            Self::SubgroupUMin => Op::UMin,
            Self::SubgroupFMin => Op::FMin,
            Self::SubgroupIMax => Op::IMax,
            Self::SubgroupUMax => Op::UMax,
            Self::SubgroupFMax => Op::FMax,
            Self::SubgroupAnd => Op::And,
            Self::SubgroupOr => Op::Or,
            Self::SubgroupXor => Op::Xor,
            _ => return None,
        })
    }

    fn is_among(self, first: Self, last: Self) -> bool {
        (first as u8..=last as u8).contains(&(self as u8))
    }
}
