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

/// Reads what a Vulkan pipeline needs of a module, so that a fuzzer reaches that with no driver.
#[cfg(any(fuzzing, clippy))]
pub fn read_interface(desc: &crate::ShaderDesc<'_>) {
    _ = Interface::of(desc);
}
