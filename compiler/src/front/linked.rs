//! The one form in which every front end returns a program.

use super::spirv::Passthrough;
use crate::Diagnostic;
use crate::interface::hooks::Hooks;
use crate::interface::reflection::Reflection;
use crate::ir::Module;

/// A program before optimisation.
pub(crate) struct Linked {
    /// The stages, in pipeline order.
    pub(crate) shaders: Vec<LinkedShader>,
    pub(crate) reflection: Reflection,
    pub(crate) warnings: Vec<Diagnostic>,
}

#[derive(Clone, Debug)]
pub(crate) struct LinkedShader {
    pub(crate) module: Module,
    /// Whether it stands in for a fixed-function stage.
    pub(crate) supplied: bool,
    pub(crate) hooks: Hooks,
    /// The code of a stage that came as SPIR-V, which does not become IR. The `module` then has
    /// only the stage and its execution modes. Either all of a program's stages have it, or none.
    pub(crate) passthrough: Option<Box<Passthrough>>,
}
