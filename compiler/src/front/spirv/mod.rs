//! The SPIR-V front end: from binaries for Vulkan, or assembly for GL, to the IR of each stage.
//!
//! 1. [`module`] reads and specialises each stage, and [`support`] refuses what the IR lacks.
//! 2. [`reflect`] lists what a module declares, with its own locations and bindings.
//! 3. [`vulkan`] and [`link`] join those lists into a [`Reflection`]. Vulkan's resources stay where
//!    they are, and GL's are given homes in Vulkan's terms.
//! 4. [`code`] makes the IR.

mod code;
mod hash;
mod link;
mod module;
#[cfg(test)]
mod mutation_tests;
mod reflect;
mod support;
#[cfg(test)]
mod tests;
mod types;
mod vulkan;

use snout_spirv::Version;

use crate::error::{SpirvFeature, Unsupported};
use crate::front::vulkan::list_pairings;
use crate::front::{Linked, LinkedShader, Options, Origin};
use crate::interface::hooks::Hooks;
use crate::interface::reflection::Reflection;
use crate::{CompileError, Diagnostic, Location, ProgramSource, UnitSource, ir};
use code::{Purpose, Setting};
pub(crate) use hash::source_hash;
use link::Homes;
pub(crate) use module::Binary;
use module::Module;

type Result<T> = std::result::Result<T, CompileError>;

/// The name of the entry point in assembly.
const ENTRY_POINT: &str = "main";

/// SPIR-V 1.3 allows all that GL's 1.0 does. The header is a part of the source hash.
const ASSEMBLY_VERSION: Version = Version::new(1, 3);

/// Compiles and links a program whose units are all assembly for GL (`ARB_gl_spirv`).
pub(crate) fn translate_assembly(source: &ProgramSource<'_>, options: Options) -> Result<Linked> {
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
    translate_for_gl(&binaries, source, options)
}

fn translate_for_gl(
    binaries: &[Binary],
    source: &ProgramSource<'_>,
    options: Options,
) -> Result<Linked> {
    let modules = read_all(binaries)?;
    let (reflection, homes) = link::link(&modules, source)?;
    // No device takes SPIR-V for GL.
    let options = Options {
        as_is: false,
        ..options
    };
    let shaders = shaders(binaries, &modules, &homes, options)?;
    Ok(linked(shaders, reflection))
}

/// Compiles and links a program whose units are all binaries for Vulkan.
pub(crate) fn translate_binaries(source: &ProgramSource<'_>, options: Options) -> Result<Linked> {
    let binaries = vulkan::binaries(source)?;
    let modules = read_all(&binaries)?;
    let (mut reflection, homes) = vulkan::link(&modules, source)?;
    let shaders = shaders(&binaries, &modules, &homes, options)?;
    reflection.pairings = list_pairings(shaders.iter().map(|shader| &shader.module));
    reflection.derive_gl_view();
    Ok(linked(shaders, reflection))
}

/// The IR of a module for Vulkan as it stands. Only its instructions need to be supported.
pub(crate) fn read_for_counting(binary: &Binary) -> Result<ir::Module> {
    let setting = Setting {
        purpose: Purpose::Counting,
        homes: &Homes {
            is_vulkan: true,
            ..Homes::default()
        },
        earlier_outputs: None,
        force_abs_sqrt: false,
    };
    Ok(code::read(&Module::read(binary)?, setting)?.module)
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
    let mut modules = Vec::new();
    for binary in binaries {
        let named = |error| in_stage(error, binary.stage);
        let module = Module::read(binary).map_err(named)?;
        support::check(&module).map_err(named)?;
        module
            .check_specialization(&binary.specialization)
            .map_err(named)?;
        modules.push(module);
    }
    Ok(modules)
}

fn shaders(
    binaries: &[Binary],
    modules: &[Module<'_>],
    homes: &[Homes],
    options: Options,
) -> Result<Vec<LinkedShader>> {
    let mut shaders = Vec::new();
    let mut outputs = None;
    for ((binary, module), homes) in binaries.iter().zip(modules).zip(homes) {
        let named = |error| in_stage(error, module.stage);
        let setting = Setting {
            purpose: if options.as_is {
                Purpose::Counting
            } else {
                Purpose::Compiling
            },
            homes,
            earlier_outputs: outputs.as_ref(),
            force_abs_sqrt: options.force_abs_sqrt && !options.as_is,
        };
        let modes = support::modes(module).map_err(named)?;
        let code = code::read(module, setting).map_err(named)?;
        outputs = Some(code.outputs);
        shaders.push(LinkedShader {
            module: ir::Module {
                modes,
                ..code.module
            },
            supplied: false,
            hooks: Hooks {
                feeds_rasterizer: homes.feeds_rasterizer,
                ..Hooks::default()
            },
            origin: match options.as_is {
                true => Origin::AsIs {
                    binary: Box::new(binary.clone()),
                    loops: code.loop_headers,
                },
                false => Origin::Spirv,
            },
        });
    }
    Ok(shaders)
}

fn linked(shaders: Vec<LinkedShader>, reflection: Reflection) -> Linked {
    Linked {
        shaders,
        reflection,
        warnings: Vec::new(),
    }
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
