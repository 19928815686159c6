//! A compiled program, and the function that makes one.

use std::borrow::Cow;

use crate::analysis::loops::report::{LoopReport, report_loops};
use crate::back::{Spirv, check_limits};
use crate::front::arb;
use crate::front::glsl::{self, translate};
use crate::front::spirv::{self as foreign, Foreign};
use crate::interface::reflection::Reflection;
use crate::ir::Module;
use crate::limits::check_source;
use crate::lower::gl::{self, Hooks};
use crate::opt::value_numbering;
use crate::pipeline::{Driver, PassRun, Pipeline};
use crate::{CompileError, Diagnostic, Language, ProgramSource, Stage, Stats, Variant};

/// A hash of all that a program is compiled from, whether or not it compiles. Comments and
/// spacing do not move it.
pub fn source_hash(source: &ProgramSource) -> u64 {
    match source.language() {
        Language::Glsl | Language::LenientGlsl => glsl::source_hash(source),
        Language::Arb => arb::source_hash(source),
        Language::SpirvAssembly | Language::Spirv { .. } => foreign::source_hash(source),
    }
}

/// Compiles, links and optimises a program.
pub fn compile(source: &ProgramSource, pipeline: &Pipeline) -> Result<Program, CompileError> {
    check_source(source)?;
    source.check_languages()?;
    let linked = match source.language() {
        Language::Glsl | Language::LenientGlsl => translate(source, pipeline.options.for_glsl())?,
        Language::Arb => arb::translate(source)?,
        Language::SpirvAssembly => return foreign::compile(source),
        Language::Spirv { .. } => return foreign::vulkan::compile(source),
    };
    let (mut modules, others): (Vec<_>, Vec<_>) = (linked.shaders.into_iter())
        .map(|shader| (shader.module, (shader.supplied, shader.hooks)))
        .unzip();
    let mut driver = Driver::new(pipeline);
    driver.run(&mut modules)?;
    // Lowering hides a 64-bit counter from analysis, so the loops are reported before it.
    let reports = modules.iter().map(|module| loops(module, pipeline));
    let reports = reports.collect::<Result<Vec<_>, _>>()?;
    for (module, (_, hooks)) in modules.iter_mut().zip(&others) {
        hooks.declare_blocks(module);
    }
    driver.lower(&mut modules)?;
    let mut shaders = Vec::new();
    for ((module, (supplied, hooks)), loops) in modules.into_iter().zip(others).zip(reports) {
        check_limits(&module)?;
        shaders.push(Shader {
            module,
            supplied,
            hooks,
            is_numbered: pipeline.runs("value-numbering"),
            loops,
            foreign: None,
        });
    }
    Ok(Program {
        reflection: linked.reflection,
        warnings: linked.warnings,
        shaders,
        trace: driver.trace,
        inserted_passes_run: driver.inserted_passes_run,
    })
}

/// Trip counts are facts about the source, so an unoptimised module gets them from a scratch copy.
fn loops(module: &Module, pipeline: &Pipeline) -> Result<Vec<LoopReport>, CompileError> {
    if pipeline.options.optimize || module.loops.is_empty() {
        return Ok(report_loops(module));
    }
    let mut scratch = [module.clone()];
    Driver::new(&Pipeline::standard()).run(&mut scratch)?;
    let mut reports = report_loops(&scratch[0]);
    reports
        .iter_mut()
        .for_each(|report| report.unrolled = false);
    Ok(reports)
}

/// The linked stages of a program, and its interface.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Program {
    /// The interface, as the linker fixed it before any optimisation.
    pub reflection: Reflection,
    /// What is suspect in the source, but allowed.
    pub warnings: Vec<Diagnostic>,
    /// The stages, in pipeline order.
    pub shaders: Vec<Shader>,
    /// Each run of a pass, if the pipeline [traces](Pipeline::trace).
    pub trace: Vec<PassRun>,
    /// The [inserted](Pipeline::insert_after) passes that ran on some stage.
    pub inserted_passes_run: Vec<String>,
}

/// One compiled stage.
#[derive(Clone, Debug)]
pub struct Shader {
    module: Module,
    supplied: bool,
    hooks: Hooks,
    /// Whether equal values were merged, so that those a variant adds should be too.
    is_numbered: bool,
    loops: Vec<LoopReport>,
    foreign: Option<Box<Foreign>>,
}

impl Shader {
    pub(crate) fn foreign(foreign: Foreign) -> Self {
        Shader {
            module: foreign.outline(),
            supplied: false,
            hooks: Hooks::default(),
            is_numbered: false,
            loops: Vec::new(),
            foreign: Some(Box::new(foreign)),
        }
    }

    /// Whether it was given as SPIR-V. Its IR is then empty, and so are its statistics and loops.
    pub fn is_foreign(&self) -> bool {
        self.foreign.is_some()
    }

    /// The operands of a SPIR-V execution mode, if the stage has that mode.
    pub fn mode(&self, mode: spirv::ExecutionMode) -> Option<&[u32]> {
        let found = self.module.modes.iter().find(|it| it.mode == mode);
        found.map(|it| &it.operands[..])
    }

    /// The stage that this is.
    pub fn stage(&self) -> Stage {
        self.module.stage
    }

    /// Whether it stands in for a fixed-function stage, and has no source.
    pub fn is_supplied(&self) -> bool {
        self.supplied
    }

    /// The final IR. Its `Display` is the text form.
    pub fn ir(&self) -> &Module {
        &self.module
    }

    /// Counts the statistics of the final IR.
    pub fn stats(&self) -> Stats {
        match self.foreign {
            Some(_) => Stats::default(),
            None => Stats::of(&self.module),
        }
    }

    /// The source's loops in source order, also those that were unrolled or removed.
    pub fn loops(&self) -> &[LoopReport] {
        &self.loops
    }

    /// Emits SPIR-V for Vulkan 1.3.
    pub fn spirv(&self, variant: &Variant) -> Spirv {
        if let Some(foreign) = &self.foreign {
            return foreign.spirv(variant);
        }
        let mut module = gl::lower(&self.module, &self.hooks, variant);
        if let (Cow::Owned(changed), true) = (&mut module, self.is_numbered) {
            value_numbering::number(changed);
        }
        module.to_spirv()
    }
}
