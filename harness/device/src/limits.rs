//! The limits past which a device answers [`Error::Limit`].

use crate::{Error, Result};

/// The default step budget of one invocation.
///
/// Steps bound an invocation's running time: it takes one for each operation that
/// [`Counters::executed`](crate::Counters::executed) counts, and one for each block it enters.
pub const STEPS: u64 = 1 << 24;

/// The work of one stage between two resets, where one instruction over up to 16 lanes is a unit.
///
/// This ends a test whose invocations are each within their budget, but far too many.
pub const WORK: u64 = 1 << 33;

/// The bytes in one buffer.
pub const BUFFER_SIZE: usize = 1 << 28;

/// The width, height or layers of an image.
pub const IMAGE_SIDE: u32 = 16_384;

/// The bytes in one image, with all its levels, layers and samples.
pub const IMAGE_SIZE: usize = 1 << 28;

/// The bytes in all buffers and images together.
pub const MEMORY: usize = 1 << 30;

/// The vertices of one draw, with all its instances.
pub const VERTICES: u64 = 1 << 26;

/// The vertices that the tessellator, or a geometry shader, makes of one instance.
pub const GENERATED_VERTICES: u64 = 1 << 22;

/// The vertices of a patch, before and after the control shader.
pub const PATCH_VERTICES: u64 = 32;

/// The highest tessellation level. Higher ones are clamped to it.
pub const TESSELLATION_LEVEL: u32 = 64;

/// The vertices that a geometry shader may declare for one invocation.
pub const EMITTED_VERTICES: u64 = 1024;

/// The invocations of a geometry shader for one primitive.
pub const GEOMETRY_INVOCATIONS: u64 = 128;

/// The vertex streams of a geometry shader.
pub const VERTEX_STREAMS: usize = 4;

/// The buffers that transform feedback records into.
pub const FEEDBACK_BUFFERS: usize = 4;

/// The invocations of one dispatch.
pub const INVOCATIONS: u64 = 1 << 28;

/// The invocations in one workgroup.
pub const WORKGROUP_SIZE: u32 = 1024;

/// The locations of a stage's inputs, and of its outputs.
pub const LOCATIONS: u32 = 64;

/// The clip distances that a stage writes, and likewise its cull distances.
pub const CLIP_DISTANCES: u32 = 8;

/// The bound on a module's ids, which is SPIR-V's universal limit.
pub const IDS: u32 = 4_194_303;

/// The 32-bit words of one invocation's values, of its variables, or of shared memory.
pub const SHADER_WORDS: u32 = 1 << 20;

/// The scalar instructions that one shader decodes to.
pub const SHADER_INSTRUCTIONS: u32 = 1 << 22;

/// The depth of nested types.
pub const TYPE_NESTING: u32 = 255;

/// The 32-bit words of values and variables in a whole workgroup, and of a draw's shaded vertices.
pub const BATCH_WORDS: u64 = 1 << 26;

/// The descriptors that one shader declares.
pub const DESCRIPTORS: u32 = 1 << 16;

/// Refuses a `value` above the limit `max`.
pub(crate) fn check(name: &'static str, value: u64, max: u64) -> Result<()> {
    if value > max {
        return Err(Error::Limit { name, max });
    }
    Ok(())
}
