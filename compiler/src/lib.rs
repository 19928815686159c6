//! A GLSL to SPIR-V compiler.

mod analysis;
mod arb;
mod diagnostic;
mod error;
mod foreign;
mod glsl;
pub mod ir;
pub mod limits;
mod loop_report;
mod lower;
mod opt;
mod pipeline;
mod program;
pub mod reflection;
mod source;
mod spirv;
mod stage;
mod stats;
mod variant;
pub mod verify;
mod vulkan;

pub use arb::ProgramParameter;
pub use diagnostic::{Diagnostic, Label, Location, Severity};
pub use error::CompileError;
pub use glsl::check::check;
pub use glsl::extensions::glsl_extensions;
pub use glsl::include_candidates;
pub use loop_report::LoopReport;
pub use pipeline::{Pass, PassRun, Pipeline, PipelineError};
pub use program::{Program, Shader, compile};
pub use source::{Api, Include, ProgramSource, UnitSource};
pub use spirv::Spirv;
pub use stage::Stage;
pub use stats::Stats;
pub use variant::{DepthMode, DepthModes, Variant};
