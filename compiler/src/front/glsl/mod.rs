//! The GLSL front end: from the text of a program to the IR of each stage.
//!
//! Each unit goes through [`preprocess`], [`parse`] and [`check`], and comes out as a typed tree
//! ([`hir`]). Then [`link`] joins the units and places their globals, and [`emit`] makes the IR.

mod ast;
mod builtins;
pub(crate) mod check;
mod dialect;
mod emit;
#[cfg(test)]
mod extension_tests;
pub(crate) mod extensions;
mod features;
mod hash;
mod hir;
mod keywords;
mod lexer;
mod link;
mod literal;
mod names;
mod operators;
mod parse;
mod preprocess;
mod qualifiers;
mod rejection;
mod span;
#[cfg(test)]
pub(crate) mod testing;
mod token;
mod types;
#[cfg(test)]
mod vulkan_tests;

pub(crate) use self::hash::source_hash;
pub use self::preprocess::files::include_candidates;

use self::link::{Linker, fixed_function};
use self::names::Names;
use self::types::Types;
use crate::front::vulkan::list_pairings;
use crate::front::{Linked, LinkedShader, Options, Origin};
use crate::{Api, CompileError, ProgramSource, UnitSource};

/// Compiles and links a program.
pub(crate) fn translate(source: &ProgramSource, options: Options) -> Result<Linked, CompileError> {
    let (mut names, mut types) = (Names::default(), Types::default());
    let mut units = check::check_units(source, &mut names, &mut types, options)?;
    let mut warnings = Vec::new();
    for unit in &mut units {
        warnings.append(&mut unit.warnings);
    }

    let missing = fixed_function::missing_stage(source, &units, &types);
    if let Some((stage, text)) = &missing {
        let source = ProgramSource::new(Api::Compatibility).unit(UnitSource::new(*stage, text));
        units.push(check::check_unit(
            &source,
            0,
            &mut names,
            &mut types,
            Options::default(),
        )?);
    }

    let mut linker = Linker::new(source, units, types, names);
    let mut shaders = Vec::new();
    for stage in linker.link()? {
        let module = emit::emit_stage(&linker, &stage, options)?;
        shaders.push(LinkedShader {
            module,
            supplied: stage.supplied,
            hooks: stage.hooks,
            varyings: stage.varyings,
            origin: Origin::Source,
        });
    }
    let mut reflection = linker.reflection;
    if source.api == Api::Vulkan {
        reflection.pairings = list_pairings(shaders.iter().map(|shader| &shader.module));
        reflection.derive_gl_view();
    }
    Ok(Linked {
        shaders,
        reflection,
        warnings,
    })
}
