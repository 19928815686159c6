//! What an entry point costs and needs, whoever made its module.
//!
//! The [`Statistics`] measure another compiler's output, and the `Interface` is what a Vulkan
//! pipeline must fit. Nothing here runs a shader, so every instruction is welcome, also those that
//! the cpu device lacks.

mod interface;
mod liveness;
mod statistics;
mod usage;

pub(crate) use interface::{Binding, BindingKind, Interface, Port};
pub use statistics::{Statistics, statistics};
pub(crate) use usage::{Atomic, AtomicOperation};

/// Reads what a Vulkan pipeline needs of a module, so that a fuzzer reaches that with no driver.
#[cfg(any(fuzzing, clippy))]
pub fn read_interface(desc: &crate::ShaderDesc<'_>) {
    _ = Interface::of(desc);
}
