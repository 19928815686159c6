//! Instructions that involve more than their operands: textures, images, atomics, neighbours.

use super::{Place, SourceLoc, Value, VariableId};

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
    /// Its results depend on which neighbouring invocations run it too.
    Convergent,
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
        /// The number of an invocation in its subgroup.
        Invocation "invocation",
        /// The constant location of a colour attachment.
        Attachment "attachment",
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
    /// Samples at the level that derivatives give, in fragment shaders only. There are four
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

    /// Like all atomics it gives the old value of a scalar in a buffer or in shared memory, or,
    /// when the place is an image, of the texel at the coordinates.
    AtomicAdd "atomic_add" Writes,
    AtomicIMin "atomic_imin" Writes,
    AtomicIMax "atomic_imax" Writes,
    AtomicUMin "atomic_umin" Writes,
    AtomicUMax "atomic_umax" Writes,
    AtomicFAdd "atomic_fadd" Writes,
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
    /// The four channels that a colour attachment holds under the fragment, at the sample if one
    /// is given.
    AttachmentLoad "attachment_load" None,
    /// The same for signed integers, which Vulkan tells from unsigned ones.
    SignedAttachmentLoad "signed_attachment_load" None,

    /// Whether the data is true in any active invocation of the subgroup. Like those below it
    /// counts as a write, because in any other place other invocations may be active.
    VoteAny "vote_any" Writes,
    VoteAll "vote_all" Writes,
    VoteEqual "vote_equal" Writes,
    /// A low and a high word, with a bit for each active invocation whose data is true.
    Ballot "ballot" Writes,
    ReadInvocation "read_invocation" Writes,
    ReadFirst "read_first" Writes,
    /// The low and the high word of a time that rises.
    Clock "clock" Writes,

    /// Waits for the workgroup or patch, and orders the memory that it shares.
    Barrier "barrier" Writes,
    MemoryBarrier "memory_barrier" Writes,
    GroupMemoryBarrier "group_memory_barrier" Writes,
    /// Waits until earlier fragments of the pixel have ended their interlocks, and orders memory.
    BeginInterlock "begin_interlock" Writes,
    EndInterlock "end_interlock" Writes,
    EmitVertex "emit_vertex" Writes,
    EndPrimitive "end_primitive" Writes,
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
        (Self::AtomicAdd as u8..=Self::AtomicCompareSwap as u8).contains(&(self as u8))
    }
}
