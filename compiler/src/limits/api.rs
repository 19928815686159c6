//! The limits that GL and Vulkan both have, but with different values.

use super::gl;

/// What one stage may have.
#[derive(Debug)]
pub(crate) struct ApiLimits {
    pub(crate) workgroup_size: [i32; 3],
    pub(crate) shared_bytes: i32,
    pub(crate) textures: i32,
    pub(crate) images: i32,
    pub(crate) uniform_blocks: BlockLimits,
    pub(crate) storage_blocks: BlockLimits,
}

#[derive(Debug)]
pub(crate) struct BlockLimits {
    pub(crate) count: i32,
    pub(crate) bytes: i32,
}

pub(crate) const GL: ApiLimits = ApiLimits {
    workgroup_size: gl::MAX_COMPUTE_WORK_GROUP_SIZE,
    shared_bytes: gl::MAX_COMPUTE_SHARED_MEMORY_SIZE,
    textures: gl::SAMPLERS,
    images: gl::IMAGES,
    uniform_blocks: BlockLimits {
        count: gl::UNIFORM_BLOCKS,
        bytes: gl::MAX_UNIFORM_BLOCK_SIZE,
    },
    storage_blocks: BlockLimits {
        count: gl::STORAGE_BLOCKS,
        bytes: gl::MAX_SHADER_STORAGE_BLOCK_SIZE,
    },
};
