//! What a SPIR-V module says about itself, whoever made it.
//!
//! A `Module` is an index of the declarations and functions of one entry point. From it come the
//! [`Statistics`] that measure another compiler's output, and the `Interface` that a Vulkan
//! pipeline must fit. Nothing here runs a shader, so every instruction is welcome, also those that
//! the cpu device lacks.

mod interface;
mod liveness;
mod module;
mod statistics;
mod types;

pub(crate) use interface::{Binding, BindingKind, Interface, Port};
pub use statistics::{Statistics, statistics};
pub(crate) use types::{ImageType, Scalar};
