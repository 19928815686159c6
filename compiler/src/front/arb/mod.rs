//! The assembly languages of `ARB_vertex_program` and `ARB_fragment_program`.
//!
//! A program is checked and written out as GLSL, one statement for each instruction, and from
//! there takes the same way as any other.

mod bindings;
mod instructions;
mod program;
#[cfg(test)]
mod tests;
mod tokens;

use xxhash_rust::xxh3::Xxh3;

use crate::front::{Linked, Options, glsl};
use crate::{Api, CompileError, ProgramSource, UnitSource};
pub use bindings::ProgramParameter;
use tokens::Tokens;

/// Compiles and links a program whose units are assembly.
pub(crate) fn translate(source: &ProgramSource) -> Result<Linked, CompileError> {
    let mut texts = Vec::new();
    for (index, unit) in source.units.iter().enumerate() {
        let tokens = Tokens::new(unit, index);
        let text = program::to_glsl(unit.stage, tokens);
        texts.push(text.map_err(|error| CompileError::Compile(vec![*error]))?);
    }
    let mut translated = ProgramSource::new(Api::Compatibility);
    for (unit, text) in source.units.iter().zip(&texts) {
        translated = translated.unit(UnitSource::new(unit.stage, text));
    }
    let mut linked = glsl::translate(&translated, Options::default()).map_err(without_places)?;
    linked.warnings.clear();
    for shader in &mut linked.shaders {
        shader.module.source = Default::default();
    }
    Ok(linked)
}

/// The places of an error in the GLSL are in text that the user never saw.
fn without_places(mut error: CompileError) -> CompileError {
    match &mut error {
        CompileError::Compile(all) | CompileError::Link(all) => {
            for diagnostic in all {
                diagnostic.location = None;
                diagnostic.labels.clear();
            }
        }
        CompileError::Limit { line, .. } => *line = None,
        _ => {}
    }
    error
}

/// Expectations store the hash, so it is of the assembly and not of what we make of it.
pub(crate) fn source_hash(source: &ProgramSource) -> u64 {
    let mut hash = Xxh3::new();
    for (index, unit) in source.units.iter().enumerate() {
        for word in Tokens::new(unit, index).words() {
            hash.update(word.as_bytes());
            hash.update(b" ");
        }
    }
    hash.digest()
}
