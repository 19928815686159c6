//! The library of 64-bit routines, compiled by snout's own front end and optimiser.

use super::{Driver, Pipeline};
use crate::front::Options;
use crate::front::glsl;
use crate::ir::Module;
use crate::lower::soft64::{Library, Toolchain};
use crate::{Api, CompileError, ProgramSource, Stage, UnitSource};

pub(crate) static LIBRARY: Library = Library::new(Toolchain {
    translate,
    optimize,
});

fn translate(text: &str) -> Result<Module, CompileError> {
    let source = ProgramSource::new(Api::Core).unit(UnitSource::new(Stage::Compute, text));
    let mut linked = glsl::translate(&source, Options::default())?;
    Ok(linked.shaders.swap_remove(0).module)
}

fn optimize(module: &mut Module) -> Result<(), CompileError> {
    let pipeline = Pipeline::standard().disable("inline");
    let pipeline = pipeline.expect("inlining is optional");
    Driver::new(&pipeline).run(&mut [module])
}
