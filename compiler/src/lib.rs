//! The GLSL to SPIR-V compiler inside `snout`.
//!
//! Depend on `snout`, which re-exports all that is documented here. The rest of this package is
//! public only so that `snout` can use it, and may change in any release.

mod analysis;
mod arb;
mod diagnostic;
mod error;
mod foreign;
mod glsl;
pub mod ir;
mod loop_report;
mod lower;
mod opt;
mod pipeline;
mod program;
mod source;
mod spirv;
mod stage;
mod stats;
mod variant;
mod vulkan;

pub use pipeline::{Pass, Pipeline, PipelineError};
pub use stage::Stage;

// Nothing below is promised. `snout` requires the exact version of this package.

#[doc(hidden)]
pub mod limits;
#[doc(hidden)]
pub mod reflection;
#[doc(hidden)]
pub mod verify;

#[doc(hidden)]
pub use self::{
    arb::ProgramParameter,
    diagnostic::{Diagnostic, Label, Location, Severity},
    error::CompileError,
    glsl::{check::check, extensions::glsl_extensions, include_candidates},
    loop_report::LoopReport,
    pipeline::PassRun,
    program::{Program, Shader, compile},
    source::{Api, Include, ProgramSource, UnitSource},
    spirv::Spirv,
    stats::Stats,
    variant::{DepthMode, DepthModes, Variant},
};
