//! The one form in which every front end returns a program.

use super::spirv::Binary;
use super::stages::Varyings;
use crate::Diagnostic;
use crate::error::Unsupported;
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
    /// Those that face a stage which is compiled apart from it.
    pub(crate) varyings: Varyings,
    pub(crate) origin: Origin,
}

/// What a stage was made of.
#[derive(Clone, Debug)]
pub(crate) enum Origin {
    Source,
    Spirv,
    /// SPIR-V that goes to the device untouched. The IR only describes it.
    AsIs {
        binary: Box<Binary>,
        /// The label of each loop's header, with the loop's index in the ledger.
        loops: Vec<(u32, usize)>,
        /// What it needs that the IR lacks, if there is such a thing. The IR then has no code.
        unread: Option<Unsupported>,
    },
}
