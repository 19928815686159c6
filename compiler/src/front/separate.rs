//! GL's pipelines of separable programs, with a program for each stage.
//!
//! Each stage must first link alone, which gives what GL reports of its program. The device needs
//! one set of bindings and of locations, so the stages are then linked again together, by rules
//! that keep their uniforms apart and let their interfaces differ.

use rustc_hash::FxHashSet;

use super::mixed::parts;
use super::{Linked, Options, link};
use crate::error::Unsupported;
use crate::{CompileError, Language, ProgramSource};

pub(super) fn translate(source: &ProgramSource, options: Options) -> Result<Linked, CompileError> {
    let mut programs = Vec::new();
    for part in parts(source) {
        let alone = part.renumbered(link(&part.source, options))?;
        programs.push((part.source.units[0].stage, alone.reflection));
    }
    if source.language() == Language::SpirvAssembly {
        let uniforms = programs.iter().flat_map(|(_, it)| &it.uniforms);
        let mut taken = FxHashSet::default();
        if !uniforms
            .filter_map(|it| it.location)
            .all(|it| taken.insert(it))
        {
            return Err(Unsupported::SeparateStagesShareUniforms.into());
        }
    }
    let mut linked = link(source, options).map_err(|error| match error {
        CompileError::Link(_) => Unsupported::SeparateStagesDoNotLink.into(),
        other => other,
    })?;
    linked.reflection.programs = programs;
    Ok(linked)
}
