//! The front ends, which turn the source of a program into its [`Linked`] stages.

pub(crate) mod arb;
mod formulas;
pub(crate) mod glsl;
mod integers;
mod linked;
mod mixed;
mod num;
mod separate;
pub(crate) mod source;
pub(crate) mod spirv;
mod stages;
mod vulkan;
pub(crate) mod wgsl;

use crate::interface::watch::Watch;
use crate::limits;
use crate::{CompileError, Language, ProgramSource};
pub(crate) use linked::{Linked, LinkedShader, Origin};

/// The options of a pipeline that the front ends heed.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Options {
    pub(crate) force_abs_sqrt: bool,
    pub(crate) auto_bind: bool,
    pub(crate) as_is: bool,
    /// What is `mediump` or has `RelaxedPrecision` is computed in halves.
    pub(crate) mediump_half: bool,
    /// A module that is watched does just what its source says, also where that takes more code.
    pub(crate) watch: Option<Watch>,
}

/// Compiles and links a program with the front end of its language.
pub(crate) fn translate(source: &ProgramSource, options: Options) -> Result<Linked, CompileError> {
    check_source(source)?;
    source.check_languages()?;
    match source.has_separate_stages() {
        true => separate::translate(source, options),
        false => link(source, options),
    }
}

fn link(source: &ProgramSource, options: Options) -> Result<Linked, CompileError> {
    match source.language() {
        Language::Arb => arb::translate(source),
        Language::SpirvAssembly => spirv::translate_assembly(source, options),
        _ if source.units.iter().all(|it| it.language.is_glsl()) => {
            glsl::translate(source, options)
        }
        _ => mixed::translate(source, options),
    }
}

/// A hash of all that a program is compiled from, whether or not it compiles. Comments and
/// spacing do not move it.
pub fn source_hash(source: &ProgramSource) -> u64 {
    match source.language() {
        _ if source.is_mixed() && source.check_languages().is_ok() => mixed::source_hash(source),
        Language::Glsl | Language::LenientGlsl => glsl::source_hash(source),
        Language::Arb => arb::source_hash(source),
        Language::Wgsl { .. } => wgsl::source_hash(source),
        Language::SpirvAssembly | Language::Spirv { .. } => spirv::source_hash(source),
    }
}

/// Fails if a program has too much text to start on.
fn check_source(source: &ProgramSource<'_>) -> Result<(), CompileError> {
    limits::UNITS.check(source.units.len())?;
    let bytes: usize = source.units.iter().map(|unit| unit.text.len()).sum();
    Ok(limits::SHADER_BYTES.check(bytes)?)
}
