//! The limits past which a device answers [`Error::Limit`]. `docs/limits.md` says what each counts.

use std::fmt;

use crate::{Error, Result};

/// The highest tessellation level. Higher ones are clamped to it.
pub const TESSELLATION_LEVEL: u32 = 64;

/// The vertex streams of a geometry shader.
pub const VERTEX_STREAMS: usize = 4;

/// The buffers that transform feedback records into.
pub const FEEDBACK_BUFFERS: usize = 4;

/// A bound that keeps a test from eating memory or taking long.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limit {
    /// What is limited.
    pub name: &'static str,
    /// The most that is allowed.
    pub maximum: u64,
}

macro_rules! limits {
    ($($(#[$doc:meta])* $constant:ident = $maximum:expr, $name:literal;)*) => {
        impl Limit {
            $(
                #[doc = concat!("The limit on ", $name, ".")]
                $(#[$doc])*
                pub const $constant: Limit = Limit::new($name, $maximum);
            )*

            /// Every limit of the devices.
            pub const ALL: &[Limit] = &[$(Limit::$constant),*];
        }
    };
}

limits! {
    // Time.
    /// An invocation takes one for each operation that
    /// [`Counters::executed`](crate::Counters::executed) counts, and one for each block it enters.
    STEPS = 1 << 24, "steps of an invocation";
    /// This ends a test whose invocations are each within their steps, but far too many.
    WORK = 1 << 32, "work in a test";
    VERTICES = 1 << 22, "vertices in a draw";
    INVOCATIONS = 1 << 25, "invocations in a dispatch";

    // Memory.
    BUFFER_BYTES = 1 << 27, "bytes in a buffer";
    IMAGE_SIDE = 16_384, "texels along an image";
    IMAGE_BYTES = 1 << 28, "bytes in an image";
    MEMORY = 3 << 27, "bytes in all buffers and images";
    GENERATED_VERTICES = 1 << 21, "generated vertices";
    VERTEX_WORDS = 1 << 25, "words in shaded vertices";

    // The size of a shader.
    /// This is SPIR-V's universal limit.
    IDS = 4_194_303, "ids in a module";
    TYPE_NESTING = 255, "nested types in a module";
    SHADER_INSTRUCTIONS = 1 << 22, "decoded instructions";
    SHADER_WORDS = 1 << 20, "words of an invocation";
    /// Shuffles list a register many times.
    LISTED_WORDS = 1 << 24, "words in all values of a module";
    SHARED_WORDS = 1 << 20, "words of shared memory";
    WORKGROUP_WORDS = 1 << 26, "words of a workgroup";
    LIVENESS_VISITS = 1 << 26, "blocks that values live through";

    // The interface of a shader.
    WORKGROUP_SIZE = 1024, "invocations in a workgroup";
    DESCRIPTORS = 1 << 16, "descriptors";
    LOCATIONS = 64, "locations";
    CLIP_DISTANCES = 8, "clip or cull distances";
    PATCH_VERTICES = 32, "vertices of a patch";
    EMITTED_VERTICES = 1024, "vertices that an invocation emits";
    GEOMETRY_INVOCATIONS = 128, "invocations for a primitive";
    VERTEX_STREAMS = VERTEX_STREAMS as u64, "vertex streams";
    FEEDBACK_BUFFERS = FEEDBACK_BUFFERS as u64, "transform feedback buffers";
    PORT_PARTS = 1 << 16, "parts of an input or output";
}

impl Limit {
    /// A limit on what `name` says.
    pub const fn new(name: &'static str, maximum: u64) -> Limit {
        Limit { name, maximum }
    }

    /// Refuses an `amount` above the maximum, with [`Error::Limit`].
    #[inline]
    pub fn check(self, amount: u64) -> Result<()> {
        if amount > self.maximum {
            return Err(Error::Limit(self));
        }
        Ok(())
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the limit on {} ({})", self.name, self.maximum)
    }
}
