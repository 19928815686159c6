//! The outside programs that SPIR-V is given to: the user's filters, and Khronos's validator.

mod command;
pub(crate) mod filter;
pub(crate) mod spirv_val;
