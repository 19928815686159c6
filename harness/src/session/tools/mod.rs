//! The outside programs that take part: the user's compilers and filters, and Khronos's validator.

pub(crate) mod command;
pub(crate) mod compiler;
pub(crate) mod filter;
pub(crate) mod spirv_val;
