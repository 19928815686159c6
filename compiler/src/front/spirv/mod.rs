//! The SPIR-V front end: from binaries for Vulkan, or assembly for GL, to the IR of each stage.
//!
//! 1. [`module`] reads and specialises a stage, and [`support`] refuses what the IR lacks.
//! 2. [`interface`] lists what the module declares, with its own locations and bindings.
//! 3. [`vulkan`] leaves all that where it is, and [`gl`] gives it homes in Vulkan's terms.
//! 4. [`code`] makes the IR.

mod code;
mod gl;
mod hash;
mod interface;
mod module;
#[cfg(test)]
mod mutation_tests;
mod support;
#[cfg(test)]
mod tests;
mod types;
mod vulkan;

use snout_spirv::Version;

use crate::error::{SpirvFeature, Unsupported};
use crate::front::stages::link_error;
use crate::front::{Linked, Options};
use crate::{CompileError, Diagnostic, Location, ProgramSource, Stage, UnitSource, ir};
use code::{Purpose, Setting};
pub(crate) use hash::source_hash;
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
        let values = source.specializations.iter();
        let values = values.filter(|it| it.0 == unit.stage);
        binaries.push(Binary {
            stage: unit.stage,
            words: assemble(unit, index)?,
            entry_point: ENTRY_POINT.to_owned(),
            specialization: values.map(|&(_, id, bits)| (id, bits.into())).collect(),
        });
    }
    binaries.sort_by_key(|binary| binary.stage);
    gl::translate(&binaries, source, options)
}

/// Compiles an entry point of a binary for Vulkan, as a program of one stage.
pub(crate) fn translate_stage(
    stage: Stage,
    bytes: &[u8],
    entry_point: &str,
    constants: &[(u32, f64)],
    options: Options,
) -> Result<Linked> {
    let binary = vulkan::specialize(stage, bytes, entry_point, constants);
    in_stage(stage, binary.and_then(|it| vulkan::translate(&it, options)))
}

/// The IR of a module for Vulkan as it stands. Only its instructions and execution modes need
/// to be supported.
pub(crate) fn read_for_counting(binary: &Binary) -> Result<ir::Module> {
    let setting = Setting::new(Purpose::Counting, Options::default());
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

/// Makes a compile error say which stage it is about.
fn in_stage<T>(stage: Stage, mut result: Result<T>) -> Result<T> {
    if let Err(CompileError::Compile(diagnostics)) = &mut result {
        for Diagnostic { message, .. } in diagnostics {
            *message = format!("the {stage} shader's SPIR-V is invalid: {message}");
        }
    }
    result
}

fn invalid(why: impl Into<String>) -> CompileError {
    CompileError::Compile(vec![Diagnostic::error(why)])
}

fn unsupported(feature: SpirvFeature) -> CompileError {
    Unsupported::Spirv(feature).into()
}

/// Going past one of the API's own limits is a link error.
fn check_api_limit(name: &'static str, count: u32, limit: i32) -> Result<()> {
    if count <= limit.cast_unsigned() {
        return Ok(());
    }
    Err(link_error(format!(
        "the program needs {count} {name}, over the limit of {limit}"
    )))
}
