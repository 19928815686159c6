//! Runs a pipeline's passes on the stages of one program: in order, validated, timed and limited.

use std::any::Any;
use std::mem;
use std::panic::{self, AssertUnwindSafe};
use std::time::{Duration, Instant};

use super::passes::{self, BuiltinPass, Context};
use super::{Pipeline, Turn};
use crate::analysis::loops::close_ledger;
use crate::analysis::stats;
use crate::analysis::usage::uses_memory;
use crate::ir::{Module, Type};
use crate::lower::soft64;
use crate::opt::algebraic::Memo;
use crate::opt::varyings;
use crate::{CompileError, Stage};

/// Passes that undo each other's work must not loop for ever. Real shaders settle in a few rounds.
const MAX_ROUNDS: usize = 32;

/// One run of one pass on one stage.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PassRun {
    /// The stage that it ran on.
    pub stage: Stage,
    /// The pass's name.
    pub pass: String,
    /// Whether it changed anything.
    pub changed: bool,
    /// Whether it runs even past [`Pipeline::stop_after_passes`], and does not count towards it.
    pub required: bool,
    /// How long it took.
    pub time: Duration,
    /// The `instructions` statistic before it.
    pub instructions_before: u64,
    /// The `instructions` statistic after it.
    pub instructions_after: u64,
    /// The algebraic rules that fired, once for each time, in order.
    pub rules: Vec<&'static str>,
    /// The text of the IR after it, if that was [asked for](Pipeline::print_after).
    pub ir: Option<String>,
}

pub(crate) struct Driver<'p> {
    pipeline: &'p Pipeline,
    context: Context<'p>,
    passes_left: usize,
    /// The passes that would find nothing to do in the module at hand.
    settled: Vec<&'static str>,
    /// False once that module is known to use no variable that it could both write and read.
    may_use_memory: bool,
    pub(crate) trace: Vec<PassRun>,
    pub(crate) inserted_passes_run: Vec<String>,
}

type Outcome = Result<bool, CompileError>;

impl<'p> Driver<'p> {
    pub(crate) fn new(pipeline: &'p Pipeline) -> Driver<'p> {
        Driver {
            pipeline,
            context: Context {
                options: pipeline.options,
                gate: pipeline.rule_gate(),
                memo: Memo::default(),
                counts_trips: false,
            },
            passes_left: pipeline.pass_limit.unwrap_or(usize::MAX),
            settled: Vec::new(),
            may_use_memory: true,
            trace: Vec::new(),
            inserted_passes_run: Vec::new(),
        }
    }

    /// Runs the passes up to `varyings` on a program's stages, which are in pipeline order.
    pub(crate) fn run(&mut self, stages: &mut [&mut Module]) -> Result<(), CompileError> {
        let optimize = self.pipeline.options.optimize;
        for module in stages.iter_mut() {
            self.forget_module();
            self.check(module, "the front end")?;
            self.run_once(passes::PREPARE, module)?;
            if optimize {
                self.run_once(passes::EARLY, module)?;
            }
            self.run_inserted(&Turn::Early, module)?;
            if optimize {
                if !module.loops.is_empty() {
                    self.count_trips(true);
                    self.settle(module)?;
                    self.count_trips(false);
                    close_ledger(module);
                }
                self.settle(module)?;
            }
        }
        if optimize {
            self.optimize_varyings(stages)?;
        }
        Ok(())
    }

    /// For another module, or one that may have changed in any way.
    fn forget_module(&mut self) {
        self.settled.clear();
        self.may_use_memory = true;
    }

    /// A count must be that of the source's own arithmetic, so no inexact rule fires meanwhile.
    /// What the memo knows of the rules then no longer holds.
    fn count_trips(&mut self, counting: bool) {
        self.context.gate.allows_inexact = !counting && !self.pipeline.options.exact_math;
        self.context.memo = Memo::default();
        self.context.counts_trips = counting;
        self.settled
            .retain(|name| !passes::WAIT_FOR_TRIPS.contains(name));
    }

    /// Ends the pipeline with the lowerings, and the passes around them.
    pub(crate) fn lower(&mut self, stages: &mut [&mut Module]) -> Result<(), CompileError> {
        let options = self.pipeline.options;
        for module in stages {
            self.forget_module();
            if options.lower_int64 {
                soft64::check(module, Type::I64)?;
            }
            if options.lower_fp64 {
                soft64::check(module, Type::F64)?;
            }
            for _ in 0..MAX_ROUNDS {
                if !(options.optimize && self.run_once(passes::LATE, module)?) {
                    break;
                }
                self.run_once(passes::TIDY, module)?;
            }
            if self.run_once(passes::LOWER, module)? && options.optimize {
                self.settle(module)?;
            }
            if options.optimize {
                self.run_once(passes::FINAL, module)?;
            }
            self.run_inserted(&Turn::Late, module)?;
        }
        Ok(())
    }

    /// Known values flow down the pipeline, and then the lack of a reader flows up it.
    fn optimize_varyings(&mut self, stages: &mut [&mut Module]) -> Result<(), CompileError> {
        let exact_math = self.pipeline.options.exact_math;
        for next in 1..stages.len() {
            if let [producer, consumer] = &mut stages[next - 1..=next] {
                self.run_on_varyings(consumer, |it| varyings::import(producer, it, exact_math))?;
            }
        }
        for next in (1..stages.len()).rev() {
            if let [producer, consumer] = &mut stages[next - 1..=next] {
                self.run_on_varyings(producer, |it| varyings::remove_unread(it, consumer))?;
            }
        }
        Ok(())
    }

    fn run_on_varyings(
        &mut self,
        module: &mut Module,
        run: impl FnOnce(&mut Module) -> bool,
    ) -> Result<(), CompileError> {
        self.forget_module();
        let changed = self.step(passes::VARYINGS, false, module, |module, _| run(module))?;
        if self.run_after(passes::VARYINGS, module)? || changed {
            self.settle(module)?;
        }
        Ok(())
    }

    fn run_once(&mut self, passes: &[BuiltinPass], module: &mut Module) -> Outcome {
        let mut changed = false;
        for pass in passes {
            changed |= self.run_builtin(pass, module)?;
        }
        Ok(changed)
    }

    /// Runs the round's passes in turn, until each has had a turn since the last change.
    fn settle(&mut self, module: &mut Module) -> Result<(), CompileError> {
        let length = passes::ROUND.len();
        let mut idle = 0;
        for pass in passes::ROUND.iter().cycle().take(MAX_ROUNDS * length) {
            idle = if self.run_builtin(pass, module)? {
                0
            } else {
                idle + 1
            };
            if idle == length {
                break;
            }
        }
        Ok(())
    }

    pub(super) fn run_builtin(&mut self, pass: &BuiltinPass, module: &mut Module) -> Outcome {
        let mut changed = false;
        if !self.settled.contains(&pass.name) {
            if pass.needs_memory {
                self.may_use_memory = self.may_use_memory && uses_memory(module);
            }
            let has_work = self.may_use_memory || !pass.needs_memory;
            changed = self.step(pass.name, pass.required, module, |module, context| {
                has_work && (pass.run)(module, context)
            })?;
            self.settled.push(pass.name);
            if changed {
                self.settled.retain(|name| pass.spares.contains(name));
                // A lowering brings in routines, with their variables.
                self.may_use_memory |= pass.required;
            }
        }
        Ok(self.run_after(pass.name, module)? || changed)
    }

    /// An inserted pass waits while trips are counted, as the inexact rules do.
    fn run_after(&mut self, anchor: &str, module: &mut Module) -> Outcome {
        if self.pipeline.inserted.is_empty() || self.context.counts_trips {
            return Ok(false);
        }
        self.run_inserted(&Turn::After(anchor.to_owned()), module)
    }

    fn run_inserted(&mut self, turn: &Turn, module: &mut Module) -> Outcome {
        let inserted = &self.pipeline.inserted;
        let mut changed = false;
        for (_, pass) in inserted.iter().filter(|it| it.0 == *turn) {
            if !self.inserted_passes_run.iter().any(|it| it == pass.name()) {
                self.inserted_passes_run.push(pass.name().to_owned());
            }
            if self.step(pass.name(), false, module, |module, _| pass.run(module))? {
                self.forget_module();
                changed = true;
            }
            // It may have broken the IR, whatever it says that it did.
            validate(module, pass.name())?;
            changed |= self.run_after(pass.name(), module)?;
        }
        Ok(changed)
    }

    fn step(
        &mut self,
        name: &str,
        required: bool,
        module: &mut Module,
        run: impl FnOnce(&mut Module, &mut Context) -> bool,
    ) -> Outcome {
        let pipeline = self.pipeline;
        if !required && (self.passes_left == 0 || pipeline.is_disabled(name)) {
            return Ok(false);
        }
        let before = pipeline
            .traces
            .then(|| (stats::instructions(module), Instant::now()));
        let changed = panic::catch_unwind(AssertUnwindSafe(|| run(module, &mut self.context)))
            .map_err(|payload| internal(name, panic_message(payload.as_ref())))?;
        if let Err(endless) = self.context.gate.own.check() {
            return Err(internal(name, endless.to_string()));
        }
        if let Some((instructions_before, start)) = before {
            let time = start.elapsed();
            // Invalid IR cannot be counted.
            if changed && pipeline.inserted_passes().any(|it| it == name) {
                validate(module, name)?;
            }
            let ir = self
                .is_printed(name, module, changed)
                .then(|| module.text(pipeline.options.debug_lines));
            let fired = self.context.gate.fired.as_mut();
            self.trace.push(PassRun {
                stage: module.stage,
                pass: name.to_owned(),
                changed,
                required,
                time,
                instructions_before,
                instructions_after: stats::instructions(module),
                rules: fired.map(mem::take).unwrap_or_default(),
                ir,
            });
        }
        if changed {
            self.passes_left -= usize::from(!required);
            self.check(module, name)?;
        }
        Ok(changed)
    }

    /// A pass that is named shows the IR after its first turn, even if it found nothing to do.
    fn is_printed(&self, name: &str, module: &Module, changed: bool) -> bool {
        let is_first = || {
            !self
                .trace
                .iter()
                .any(|it| it.stage == module.stage && it.pass == name)
        };
        self.pipeline
            .printed
            .iter()
            .any(|wanted| match wanted == name {
                true => changed || is_first(),
                false => changed && wanted == Pipeline::EVERY_PASS,
            })
    }

    fn check(&self, module: &Module, after: &str) -> Result<(), CompileError> {
        match self.pipeline.validates {
            true => validate(module, after),
            false => Ok(()),
        }
    }
}

fn validate(module: &Module, after: &str) -> Result<(), CompileError> {
    let invalid = |error| internal(after, format!("made invalid IR: {error}"));
    module.validate().map_err(invalid)
}

fn internal(pass: &str, message: String) -> CompileError {
    let pass = pass.to_owned();
    CompileError::Internal { pass, message }
}

fn panic_message(payload: &(dyn Any + Send)) -> String {
    let owned = payload.downcast_ref::<String>().map(String::as_str);
    let text = owned.or_else(|| payload.downcast_ref::<&str>().copied());
    format!("panicked: {}", text.unwrap_or("no message"))
}
