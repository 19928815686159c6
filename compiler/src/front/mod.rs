//! The front ends, which turn the source of a program into its linked stages.

pub(crate) mod arb;
pub(crate) mod glsl;
pub(crate) mod source;
pub(crate) mod spirv;
mod vulkan;
