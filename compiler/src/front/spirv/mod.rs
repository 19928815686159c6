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

mod hash;
mod link;
mod module;
mod reflect;
#[cfg(test)]
mod tests;
mod translate;
mod types;
pub(crate) mod vulkan;

use snout_spirv::Version;

use crate::error::{SpirvFeature, Unsupported};
use crate::front::{Linked, LinkedShader};
use crate::interface::hooks::Hooks;
use crate::interface::reflection::Reflection;
use crate::ir::{self, Mode};
use crate::{CompileError, Diagnostic, Location, ProgramSource, UnitSource, Variant};
pub(crate) use hash::source_hash;
use link::Homes;
use module::{Binary, Module};

type Result<T> = std::result::Result<T, CompileError>;

/// The name of the entry point in assembly, and in every module that reaches the device.
const ENTRY_POINT: &str = "main";

/// SPIR-V 1.3 allows all that GL's 1.0 does, and has the storage class that counters move to.
const ASSEMBLY_VERSION: Version = Version::new(1, 3);

/// One linked stage, which reaches the device without becoming IR.
#[derive(Clone, Debug)]
pub(crate) struct Passthrough {
    binary: Binary,
    homes: Homes,
}

impl Passthrough {
    pub(crate) fn words(&self, variant: &Variant) -> Vec<u32> {
        let module = Module::read(&self.binary).expect("it was read when it was linked");
        let words = translate::translate(&module, &self.homes, variant);
        words.expect("a variant changes nothing that can fail")
    }
}

/// Assembles and links a program whose units are all SPIR-V assembly.
pub(crate) fn link_assembly(source: &ProgramSource<'_>) -> Result<Linked> {
    let mut binaries = Vec::new();
    for (index, unit) in source.units.iter().enumerate() {
        let values = source
            .specializations
            .iter()
            .filter(|it| it.0 == unit.stage);
        binaries.push(Binary {
            stage: unit.stage,
            words: assemble(unit, index)?,
            entry_point: ENTRY_POINT.to_owned(),
            specialization: values.map(|&(_, id, bits)| (id, bits.into())).collect(),
        });
    }
    binaries.sort_by_key(|binary| binary.stage);
    let modules = read_all(&binaries)?;
    let (reflection, homes) = link::link(&modules, source)?;
    linked(&binaries, &modules, homes, reflection)
}

/// Assembles the unit with this index in its program.
fn assemble(unit: &UnitSource<'_>, index: usize) -> Result<Vec<u32>> {
    snout_spirv::assemble(unit.text, ASSEMBLY_VERSION).map_err(|error| {
        let lines_before = unit.text[..error.bytes.start].matches('\n').count();
        CompileError::Compile(vec![Diagnostic::error(error.message).at(Location {
            unit: index,
            include: None,
            bytes: error.bytes,
            line: unit.first_line + lines_before as u32,
        })])
    })
}

fn read_all(binaries: &[Binary]) -> Result<Vec<Module<'_>>> {
    let modules = binaries
        .iter()
        .map(|it| Module::read(it).map_err(|error| in_stage(error, it.stage)));
    modules.collect()
}

fn linked(
    binaries: &[Binary],
    modules: &[Module<'_>],
    homes: Vec<Homes>,
    reflection: Reflection,
) -> Result<Linked> {
    let mut shaders = Vec::new();
    for ((binary, module), homes) in binaries.iter().zip(modules).zip(homes) {
        translate::translate(module, &homes, &Variant::default())
            .map_err(|error| in_stage(error, module.stage))?;
        let binary = binary.clone();
        shaders.push(LinkedShader {
            module: outline(module),
            supplied: false,
            hooks: Hooks::default(),
            passthrough: Some(Box::new(Passthrough { binary, homes })),
        });
    }
    Ok(Linked {
        reflection,
        warnings: Vec::new(),
        shaders,
    })
}

/// IR that has only a module's stage and execution modes.
fn outline(module: &Module<'_>) -> ir::Module {
    let mut outline = ir::Module::new(module.stage);
    let modes = module.literal_modes().map(|it| Mode {
        mode: it.mode,
        operands: it.operands.to_vec(),
    });
    outline.modes = modes.collect();
    outline
}

impl From<snout_spirv::Error> for CompileError {
    fn from(error: snout_spirv::Error) -> CompileError {
        match error {
            snout_spirv::Error::Invalid { word, message } => {
                invalid(format!("{message} (at word {word})"))
            }
            snout_spirv::Error::Unsupported(lack) => Unsupported::Module(lack).into(),
            snout_spirv::Error::Limit(exceeded) => exceeded.into(),
        }
    }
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
