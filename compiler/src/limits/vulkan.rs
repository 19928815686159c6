//! The limits of the Vulkan that snout offers, which are those of a good desktop driver.

use super::api::{ApiLimits, BlockLimits};

/// `maxBoundDescriptorSets`.
pub(crate) const SETS: i32 = 32;
/// The bindings of a set. Vulkan sets no limit, and this is glslang's.
pub(crate) const BINDINGS: i32 = 65_535;

/// Of each kind, in a stage.
const DESCRIPTORS: i32 = 1 << 14;

const BLOCKS: BlockLimits = BlockLimits {
    count: DESCRIPTORS,
    bytes: 1 << 27,
};

pub(crate) const LIMITS: ApiLimits = ApiLimits {
    workgroup_size: [1024; 3],
    shared_bytes: 1 << 16,
    textures: DESCRIPTORS,
    images: DESCRIPTORS,
    uniform_blocks: BLOCKS,
    storage_blocks: BLOCKS,
};
