//! Separate shader objects: a pipeline with a program for each stage.
//!
//! Each stage must link alone. The pipeline then runs as one program, which behaves the same as
//! long as the stages' interfaces match and they share no uniform. Otherwise the test is skipped.

use rustc_hash::FxHashSet;
use snout_compiler::{
    CompileError, Language, Pipeline, Program, ProgramSource, Stage, Unsupported,
};

pub(in crate::formats) fn compile(
    source: &ProgramSource<'_>,
    pipeline: &Pipeline,
) -> Result<Program, CompileError> {
    let mut names = FxHashSet::default();
    let mut is_shared = false;
    for &stage in Stage::ALL {
        let mut alone = source.clone().separable(true);
        alone.units.retain(|unit| unit.stage == stage);
        if alone.units.is_empty() {
            continue;
        }
        let reflection = match snout_compiler::compile(&alone, pipeline) {
            Ok(program) => program.reflection,
            Err(error) => return Err(renumbered(error, source, stage)),
        };
        let uniforms = reflection
            .uniforms
            .into_iter()
            .map(|uniform| match uniform.location {
                // Without names, it is a location that makes two uniforms one.
                Some(location) if source.language() == Language::SpirvAssembly => {
                    location.to_string()
                }
                _ => uniform.name,
            });
        let blocks = reflection.uniform_blocks.into_iter();
        let own: FxHashSet<_> = uniforms.chain(blocks.map(|block| block.name)).collect();
        for name in own.into_iter().filter(|name| !name.is_empty()) {
            is_shared |= !names.insert(name);
        }
    }
    if is_shared {
        return Err(Unsupported::SeparateStagesShareUniforms.into());
    }
    snout_compiler::compile(source, pipeline).map_err(|error| match error {
        CompileError::Link(_) => Unsupported::SeparateStagesDoNotLink.into(),
        other => other,
    })
}

/// Makes an error about one stage's units name them by their places in the whole source.
fn renumbered(mut error: CompileError, source: &ProgramSource<'_>, stage: Stage) -> CompileError {
    let units = 0..source.units.len();
    let places: Vec<_> = units
        .filter(|&unit| source.units[unit].stage == stage)
        .collect();
    if let CompileError::Compile(diagnostics) | CompileError::Link(diagnostics) = &mut error {
        for diagnostic in diagnostics {
            let labels = diagnostic
                .labels
                .iter_mut()
                .map(|label| &mut label.location);
            for location in diagnostic.location.iter_mut().chain(labels) {
                location.unit = places.get(location.unit).copied().unwrap_or(location.unit);
            }
        }
    }
    error
}
