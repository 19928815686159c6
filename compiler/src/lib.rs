//! A GLSL to SPIR-V compiler.

mod diagnostic;
mod error;
mod glsl;
pub mod ir;
pub mod limits;
pub mod reflection;
mod source;
mod stage;

pub use diagnostic::{Diagnostic, Label, Location, Severity};
pub use error::CompileError;
pub use glsl::extensions::glsl_extensions;
pub use source::{Api, Include, ProgramSource, UnitSource};
pub use stage::Stage;
