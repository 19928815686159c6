//! The linker: makes one program of checked units, and decides where each global lives.
//!
//! It first joins the units of each stage ([`stage`]), then the stages' uniforms ([`uniforms`], or
//! for Vulkan [`resources`]), and then each stage's outputs to the next one's inputs ([`varyings`]).
//! What comes out is a [`Home`] for each global, which is all that IR generation needs, and the same
//! decisions in GL's terms as the program's [`Reflection`].

mod attributes;
mod blocks;
mod calls;
pub(super) mod fixed_function;
pub(super) mod layout;
mod merge;
mod modes;
mod opaque;
mod per_vertex;
mod ports;
mod resources;
mod rules;
mod stage;
mod subroutines;
#[cfg(test)]
mod tests;
mod uniforms;
mod usage;
mod varyings;
mod wires;

use std::fmt::Display;

pub(super) use calls::Routine;
pub(super) use opaque::{COUNTER_BUFFER_SHIFT, count_opaque};
pub(super) use stage::{Global, Home, LinkedStage, UnitLinks};
pub(super) use wires::{BuiltInShape, Wire, Wiring};

use super::hir::Unit;
use super::names::Names;
use super::types::{Type, Types};
use crate::interface::reflection::Reflection;
use crate::{Api, CompileError, Diagnostic, Location, ProgramSource, Stage, ir};

type Link<T = ()> = Result<T, CompileError>;

/// The units of a program, and what the linker has decided about the whole of it.
pub(super) struct Linker<'a> {
    source: &'a ProgramSource<'a>,
    pub(super) types: Types,
    pub(super) names: Names,
    /// Those of the source, and then those that stand in for fixed-function stages.
    pub(super) units: Vec<Unit<'a>>,
    pub(super) reflection: Reflection,
    pub(super) resources: Resources,
    /// The last descriptor binding that was given out.
    last_binding: u32,
}

/// The variables that hold the uniforms outside blocks. Every stage declares them alike.
#[derive(Default)]
pub(super) struct Resources {
    pub(super) default_block: Option<ir::Variable>,
    /// For each opaque type, the array that its values index.
    pub(super) opaque: Vec<(Type, ir::Variable)>,
}

impl<'a> Linker<'a> {
    pub(super) fn new(
        source: &'a ProgramSource<'a>,
        units: Vec<Unit<'a>>,
        types: Types,
        names: Names,
    ) -> Self {
        Linker {
            source,
            types,
            names,
            units,
            reflection: Reflection::default(),
            resources: Resources::default(),
            last_binding: crate::interface::reflection::DEFAULT_BLOCK_BINDING,
        }
    }

    /// Links the program, and returns its stages in pipeline order.
    pub(super) fn link(&mut self) -> Link<Vec<LinkedStage>> {
        if self.units.is_empty() {
            return Err(failure("the program has no shaders"));
        }
        self.check_stages()?;
        // Vulkan's stages and separate ones know nothing of each other's text.
        if !self.is_vulkan() && !self.is_separate() {
            self.check_versions()?;
            self.check_per_vertex()?;
        }
        let mut stages = Vec::new();
        for &stage in Stage::ALL {
            if self.has(stage) {
                stages.push(self.link_stage(stage)?);
            }
        }
        self.check_rules(&stages)?;
        match self.is_vulkan() {
            true => self.link_resources(&mut stages)?,
            false => self.link_uniforms(&mut stages)?,
        }
        self.link_varyings(&mut stages)?;
        for stage in &mut stages {
            self.reflection.captured.append(&mut stage.captured);
            match stage.stage {
                Stage::Vertex => self.link_attributes(stage)?,
                Stage::Fragment => self.link_fragment_outputs(stage)?,
                _ => {}
            }
        }
        self.reflection.ports = self.list_ports(&stages);
        Ok(stages)
    }

    fn has(&self, stage: Stage) -> bool {
        self.units.iter().any(|unit| unit.dialect.stage == stage)
    }

    /// Whether the unit stands in for a fixed-function stage.
    fn is_supplied(&self, unit: usize) -> bool {
        unit >= self.source.units.len()
    }

    fn is_vulkan(&self) -> bool {
        self.source.api == Api::Vulkan
    }

    /// Whether the stages are programs of their own, each of which has linked alone.
    fn is_separate(&self) -> bool {
        self.source.has_separate_stages()
    }

    fn is_lenient(&self) -> bool {
        self.units[0].dialect.lenient
    }

    /// Whether the program links by the rules of GL ES.
    fn is_es(&self) -> bool {
        self.units[0].dialect.es && !self.is_vulkan()
    }

    /// Whether the program links by the rules of a GL before these versions. The newest unit
    /// decides.
    fn is_before(&self, desktop: u16, es: u16) -> bool {
        let is_as_new = |unit: &Unit| unit.dialect.at_least(desktop, es);
        !self.is_vulkan() && !self.units.iter().any(is_as_new)
    }

    fn check_versions(&self) -> Link {
        let first = self.units[0].dialect;
        for other in self.units.iter().map(|unit| unit.dialect) {
            if other.es != first.es || (first.es && other.version != first.version) {
                return Err(failure(format!("{first} cannot be linked with {other}")));
            }
        }
        Ok(())
    }

    fn check_stages(&self) -> Link {
        use Stage::{Compute, Fragment, Geometry, TessControl, TessEval, Vertex};
        if self.has(Compute) && self.units.iter().any(|unit| unit.dialect.stage != Compute) {
            return Err(failure(
                "a compute shader cannot be linked with other stages",
            ));
        }
        let needs = [
            (Geometry, Vertex, true),
            (TessControl, Vertex, true),
            (TessEval, Vertex, true),
            (TessControl, TessEval, true),
            (TessEval, TessControl, self.is_es() || self.is_vulkan()),
            (Vertex, Fragment, self.is_es()),
            (Fragment, Vertex, self.is_es()),
        ];
        for (stage, needed, applies) in needs {
            if applies && !self.source.separable && self.has(stage) && !self.has(needed) {
                return Err(failure(format!("a {stage} shader needs a {needed} shader")));
            }
        }
        Ok(())
    }

    fn next_binding(&mut self) -> ir::Binding {
        self.last_binding += 1;
        ir::Binding::in_first_set(self.last_binding)
    }

    /// The name that the linker knows a global by: for a block, that of the block.
    pub(super) fn name_of(&self, global: &Global) -> &str {
        &self.names[global.link_name()]
    }

    fn locate(&self, global: &Global) -> Location {
        self.units[global.unit]
            .source_map
            .locate(global.variable.span)
    }

    /// An error about one global. The message follows its name.
    fn error(&self, global: &Global, message: impl Display) -> CompileError {
        CompileError::Link(vec![self.diagnostic(global, message)])
    }

    /// An error about two declarations that disagree.
    fn conflict(&self, first: &Global, second: &Global, message: impl Display) -> CompileError {
        let mut diagnostic = self.diagnostic(second, message);
        if !self.is_supplied(first.unit) {
            diagnostic = diagnostic.label(self.locate(first), "the other declaration");
        }
        CompileError::Link(vec![diagnostic])
    }

    fn diagnostic(&self, global: &Global, message: impl Display) -> Diagnostic {
        let diagnostic = Diagnostic::error(format!("`{}` {message}", self.name_of(global)));
        if self.is_supplied(global.unit) {
            diagnostic
        } else {
            diagnostic.at(self.locate(global))
        }
    }
}

/// An error that has no one place.
fn failure(message: impl Into<String>) -> CompileError {
    CompileError::Link(vec![Diagnostic::error(message)])
}

/// Fails if a stage has more of something than the API allows.
fn check_limit(stage: Stage, what: &str, count: u32, limit: i32) -> Link {
    if count <= limit.cast_unsigned() {
        return Ok(());
    }
    Err(failure(format!(
        "the {stage} shader has {count} {what}, over the limit of {limit}"
    )))
}
