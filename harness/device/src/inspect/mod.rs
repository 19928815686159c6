//! What an entry point needs of a Vulkan pipeline, whoever made its module.
//!
//! Nothing here runs a shader, so every instruction is welcome, also those that the cpu device lacks.

mod interface;
mod usage;

pub(crate) use interface::{Binding, BindingKind, Interface, Port};
pub(crate) use usage::{Atomic, AtomicOperation};

/// Reads what a Vulkan pipeline needs of a module, so that a fuzzer reaches that with no driver.
#[cfg(any(fuzzing, clippy))]
pub fn read_interface(desc: &crate::ShaderDesc<'_>) {
    _ = Interface::of(desc);
}
