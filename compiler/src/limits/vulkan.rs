//! The limits of the Vulkan that snout offers, which are those of a good desktop driver.

use super::ComputeLimits;

/// `maxBoundDescriptorSets`.
pub(crate) const SETS: i32 = 32;
/// The bindings of a set. Vulkan sets no limit, and this is glslang's.
pub(crate) const BINDINGS: i32 = 65_535;
/// Of each kind, in a stage.
pub(crate) const DESCRIPTORS: u32 = 1 << 14;
/// `maxUniformBufferRange` and `maxStorageBufferRange`.
pub(crate) const BLOCK_BYTES: u32 = 1 << 27;
/// `maxPerStageDescriptorInputAttachments`.
pub(crate) const INPUT_ATTACHMENTS: i32 = 64;
/// `maxPushConstantsSize`.
pub(crate) const PUSH_CONSTANT_BYTES: u32 = 256;

pub(crate) const COMPUTE: ComputeLimits = ComputeLimits {
    workgroup_size: [1024; 3],
    shared_bytes: 1 << 16,
};
