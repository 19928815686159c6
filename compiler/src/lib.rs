//! A GLSL to SPIR-V compiler.

mod stage;

pub use stage::Stage;
