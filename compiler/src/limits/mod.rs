//! How much a program may hold.
//!
//! The public constants are the limits of the GL that snout offers. A program past one of those is
//! invalid, and gets a compile or link error. The compiler's own limits say nothing of validity, so
//! a program past one gets [`CompileError::Limit`](crate::CompileError::Limit).

mod gl;
mod own;
#[cfg(test)]
mod tests;
pub(crate) mod vulkan;

pub use gl::*;
pub use own::ALL as OWN;
pub(crate) use own::*;
pub(crate) use snout_spirv::Limit;

/// What GL and Vulkan both allow a compute shader, but in different amounts.
pub(crate) struct ComputeLimits {
    pub(crate) workgroup_size: [i32; 3],
    pub(crate) shared_bytes: i32,
}

/// The stack of a thread that can compile all that the limits on nesting allow, even in a build
/// without optimisation.
pub const STACK_BYTES: usize = 16 << 20;
