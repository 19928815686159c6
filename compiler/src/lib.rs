//! A GLSL to SPIR-V compiler.

pub mod limits;
pub mod reflection;
mod stage;

pub use stage::Stage;
