//! Programs that arrive as SPIR-V for GL (`ARB_gl_spirv`), and not as source.
//!
//! They are neither turned into IR nor optimised: a test of them is a test of the device. Each
//! stage goes through these steps, of which only the first needs text and only the last two
//! assume GL:
//!
//! 1. [`assemble`] makes a binary, which [`module`] reads and specialises;
//! 2. [`reflect`] lists what the module declares, with the module's own locations and bindings;
//! 3. [`link`] joins the stages' lists into a [`Reflection`], and
//!    gives each variable a home in Vulkan's terms;
//! 4. [`translate`] rewrites the module to use those homes, and Vulkan's built-ins.
//!
//! As in GL, debug names count for nothing: everything is found by location or binding.
//! [`vulkan`] takes binaries for Vulkan through the same steps, which leave their resources alone.

mod assemble;
mod hash;
mod link;
mod module;
mod reflect;
#[cfg(test)]
mod tests;
mod translate;
mod types;
pub(crate) mod vulkan;

use crate::error::{SpirvFeature, Unsupported};
use crate::front::{Linked, LinkedShader};
use crate::interface::hooks::Hooks;
use crate::interface::reflection::Reflection;
use crate::ir::{self, Mode};
use crate::{CompileError, Diagnostic, ProgramSource, Variant};
pub(crate) use hash::source_hash;
use link::Homes;
use module::Module;

type Result<T> = std::result::Result<T, CompileError>;

/// One linked stage, which reaches the device without becoming IR.
#[derive(Clone, Debug)]
pub(crate) struct Passthrough {
    module: Module,
    homes: Homes,
}

impl Passthrough {
    pub(crate) fn words(&self, variant: &Variant) -> Vec<u32> {
        let words = translate::translate(&self.module, &self.homes, variant);
        words.expect("a variant changes nothing that can fail")
    }

    /// A module that has only this one's stage and execution modes.
    fn outline(&self) -> ir::Module {
        let mut outline = ir::Module::new(self.module.stage);
        let modes = self.module.modes().map(|(mode, operands)| Mode {
            mode,
            operands: operands.to_vec(),
        });
        outline.modes = modes.collect();
        outline
    }
}

/// Assembles and links a program whose units are all SPIR-V assembly.
pub(crate) fn link_assembly(source: &ProgramSource<'_>) -> Result<Linked> {
    let mut modules = Vec::new();
    for (index, unit) in source.units.iter().enumerate() {
        let words = assemble::assemble(unit, index)?;
        let values = (source.specializations.iter()).filter(|value| value.0 == unit.stage);
        let values: Vec<_> = values.map(|&(_, id, bits)| (id, bits)).collect();
        let module = Module::read(unit.stage, &words, &values);
        modules.push(module.map_err(|error| in_stage(error, unit.stage))?);
    }
    modules.sort_by_key(|module| module.stage);

    let (reflection, homes) = link::link(&modules, source)?;
    linked(modules, homes, reflection)
}

fn linked(modules: Vec<Module>, homes: Vec<Homes>, reflection: Reflection) -> Result<Linked> {
    let mut shaders = Vec::new();
    for (module, homes) in modules.into_iter().zip(homes) {
        translate::translate(&module, &homes, &Variant::default())
            .map_err(|error| in_stage(error, module.stage))?;
        let passthrough = Passthrough { module, homes };
        shaders.push(LinkedShader {
            module: passthrough.outline(),
            supplied: false,
            hooks: Hooks::default(),
            passthrough: Some(Box::new(passthrough)),
        });
    }
    Ok(Linked {
        reflection,
        warnings: Vec::new(),
        shaders,
    })
}

fn in_stage(mut error: CompileError, stage: crate::Stage) -> CompileError {
    if let CompileError::Compile(diagnostics) = &mut error {
        for Diagnostic { message, .. } in diagnostics {
            *message = format!("the {stage} shader's SPIR-V is invalid: {message}");
        }
    }
    error
}

fn invalid(why: impl Into<String>) -> CompileError {
    CompileError::Compile(vec![Diagnostic::error(why)])
}

fn unsupported(feature: SpirvFeature) -> CompileError {
    Unsupported::Spirv(feature).into()
}
