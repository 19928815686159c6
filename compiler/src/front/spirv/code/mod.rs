//! Turns the code of one entry point into IR.
//!
//! An id stands for an [`Item`]. Numbers are flat lists of scalars, as in the GLSL front end.
//! A pointer, an image or a sampler is a path into a variable, which the instruction that uses it
//! resolves. Only [`addresses`] and variable [`pointers`] become values of the IR.
//!
//! - [`graph`] cuts a function into blocks, and [`structure`] and [`switch`] make a tree of them.
//! - [`instruction`] hands each instruction of a block to the module that knows its kind.
//! - [`visibility`] mends the uses that SPIR-V's dominance allows and the tree's scopes do not.
//!
//! This is no validator. It refuses all that would not make valid IR, with the instruction's
//! offset, and reads a few harmless mistakes as they were meant.

mod addresses;
mod arithmetic;
mod atomics;
mod built_ins;
mod calls;
mod composites;
mod dominance;
mod entry;
mod extended;
mod graph;
mod images;
mod instruction;
mod invocations;
mod items;
mod lines;
mod loose;
mod memory;
mod pointers;
mod ports;
mod precision;
mod rules;
mod shapes;
mod structure;
mod subgroups;
mod switch;
mod variables;
mod visibility;
mod watched;
mod wires;

use std::ops::Range;
use std::rc::Rc;

use cranelift_entity::EntitySet;
use rustc_hash::{FxHashMap, FxHashSet};
use snout_spirv::{Id, Instruction, Names};

use super::Result;
use super::gl::{Home, Homes};
use super::module::Module;
use crate::CompileError;
use crate::front::Options;
use crate::ir::{self, Builder, FunctionId, LoopId, Type, Value, VariableId};
use crate::limits;
use calls::Instance;
use graph::Graph;
use items::Item;
use lines::Lines;
use pointers::Targets;
use ports::Ports;
use variables::Declaration;

/// Handling a scalar without making an instruction counts as this fraction of one.
const STEPS_IN_AN_INSTRUCTION: usize = 16;

/// Each reading finds the variable pointers that are made from those which the last one found.
const MOST_READINGS: usize = 16;

/// What the IR is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    /// To be optimised and emitted.
    Compiling,
    /// To be counted as it stands, so that nothing is added to help the optimiser.
    Counting,
}

/// What the reader is told besides the module.
#[derive(Clone, Copy)]
pub(super) struct Setting<'m> {
    pub(super) purpose: Purpose,
    pub(super) options: Options,
    /// Where the variables live, if the module is for GL.
    pub(super) gl: Option<&'m Homes>,
}

impl Setting<'_> {
    /// That of a module for Vulkan.
    pub(super) fn new(purpose: Purpose, options: Options) -> Self {
        Setting {
            purpose,
            options,
            gl: None,
        }
    }
}

/// One stage as IR.
pub(super) struct Code {
    pub(super) module: ir::Module,
    /// The label of each loop's header, with the loop's index in the ledger.
    pub(super) loop_headers: Vec<(Id, usize)>,
}

struct Reader<'m> {
    module: &'m Module<'m>,
    setting: Setting<'m>,
    names: Names,
    ir: ir::Module,
    b: Builder,
    frame: Frame,
    /// The instruction at hand, which errors blame.
    at: Instruction<'m>,
    lines: Lines,
    ports: Ports,
    targets: Targets,
    /// Float controls keep the operations on floats of these widths from being rewritten inexactly.
    exact_widths: Vec<u32>,
    /// The locals that round what is stored to them.
    relaxed_locals: EntitySet<VariableId>,
    /// The module's arrays of descriptors in which invocations may choose different elements.
    nonuniform: FxHashSet<Id>,
    /// Each of its descriptors that is used, with a variable that stands for it.
    descriptors: FxHashSet<(Id, VariableId)>,
    graphs: FxHashMap<Id, Rc<Graph<'m>>>,
    instances: FxHashMap<Instance, FunctionId>,
    /// The functions that are being read, the entry point first.
    callers: Vec<Id>,
    /// By the label of the header.
    loops: FxHashMap<Id, LoopId>,
    scalar_types: FxHashMap<Id, Rc<[Type]>>,
    variables: FxHashMap<Declaration, VariableId>,
    /// The variables whose initialisers become stores at the start of the entry point.
    initialized_by_code: Vec<Id>,
    /// The locals that stand for SSA values, and are promoted at the end.
    temporaries: EntitySet<VariableId>,
    /// The constructs, calls and constants that enclose the work at hand.
    depth: usize,
    /// The work so far, but for the values of the function at hand.
    steps: usize,
}

/// What is known of the function that is being read.
#[derive(Default)]
struct Frame {
    /// Each with the [blocks](dominance::Dominance::dominated_by) in which it may be used.
    items: FxHashMap<Id, (Item, Range<usize>)>,
    /// The blocks that the one at hand dominates. `None` where all of them may see a result.
    dominated: Option<Range<usize>>,
    /// The variable that carries each scalar of each `OpPhi`.
    phis: FxHashMap<Id, Rc<[VariableId]>>,
    /// The blocks that have been read.
    entered: FxHashSet<Id>,
    /// The blocks to which one of those branches.
    reached: FxHashSet<Id>,
    result_type: Id,
    /// The copies of the caller's variables, which are returned after the result.
    borrowed: Vec<items::Pointer>,
}

pub(super) fn read<'m>(module: &'m Module<'m>, setting: Setting<'m>) -> Result<Code> {
    let mut targets = Targets::default();
    for _ in 0..MOST_READINGS {
        let mut reader = Reader::new(module, setting, targets)?;
        reader.ir.modes = super::support::modes(module)?;
        reader.list_loops()?;
        reader.outline()?;
        reader.entry_point()?;
        match reader.targets.for_another_reading() {
            Some(found) => targets = found,
            None => return reader.finish(),
        }
    }
    Err(pointers::untraceable())
}

/// Operations on constants then give constants, which is how `OpSpecConstantOp` is computed.
fn folding(mut builder: Builder) -> Builder {
    builder.folds = true;
    builder
}

impl<'m> Reader<'m> {
    fn new(module: &'m Module<'m>, setting: Setting<'m>, targets: Targets) -> Result<Self> {
        Ok(Reader {
            module,
            setting,
            names: module.names()?,
            ir: ir::Module::new(module.stage),
            b: folding(Builder::default()),
            frame: Frame::default(),
            at: module.instruction_at(module.entry.offset)?,
            lines: Lines::of(module)?,
            ports: Ports::default(),
            targets,
            exact_widths: precision::exact_widths(module),
            relaxed_locals: EntitySet::new(),
            nonuniform: FxHashSet::default(),
            descriptors: FxHashSet::default(),
            graphs: FxHashMap::default(),
            instances: FxHashMap::default(),
            callers: Vec::new(),
            loops: FxHashMap::default(),
            scalar_types: FxHashMap::default(),
            variables: FxHashMap::default(),
            initialized_by_code: Vec::new(),
            temporaries: EntitySet::new(),
            depth: 0,
            steps: 0,
        })
    }

    /// Where a variable of GL's lives, if not where it is declared.
    fn home(&self, id: Id) -> Option<&'m Home> {
        self.setting.gl?.variables.get(&id)
    }

    /// The error that the instruction at hand breaks a rule.
    fn invalid(&self, message: impl Into<String>) -> CompileError {
        let mut message = message.into();
        if let Some((file, line)) = self.lines.place(self.b.loc) {
            message = format!("{message}, in the code of {file}:{line}");
        }
        self.at.invalid(message).into()
    }

    /// Accounts for instructions that are about to be made. One short instruction can copy a huge
    /// array, so the size of the module is no bound.
    fn spend(&mut self, instructions: usize) -> Result<()> {
        self.spend_steps(instructions.saturating_mul(STEPS_IN_AN_INSTRUCTION))
    }

    fn spend_steps(&mut self, steps: usize) -> Result<()> {
        self.steps = self.steps.saturating_add(steps);
        let instructions = self.steps / STEPS_IN_AN_INSTRUCTION + self.b.values.len();
        Ok(limits::INSTRUCTIONS.check(instructions)?)
    }

    /// Does work that may recurse.
    fn nested<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        // The body of the entry point is no level, and neither is a guard of the back end's.
        limits::CONTROL_NESTING.check(self.depth.saturating_sub(1))?;
        self.depth += 1;
        let result = work(self);
        self.depth -= 1;
        result
    }

    /// The number that a value is, if it is constant.
    fn known(&self, value: Value) -> Option<u32> {
        let constant = self.b.values.as_constant(value)?;
        Some(constant.bits() as u32)
    }

    /// The index in a flattened array of arrays, given that of the `outer` ones if there are any.
    fn flat_index(&mut self, outer: Option<Value>, length: u32, index: Value) -> Value {
        outer.map_or(index, |outer| {
            let length = self.b.constant(length);
            let start = self.b.op(ir::Op::IMul, &[outer, length]);
            self.b.op(ir::Op::IAdd, &[start, index])
        })
    }

    fn is_number(&mut self, value: Value, number: u32) -> Value {
        let number = self.b.constant(number);
        self.b.op(ir::Op::IEq, &[value, number])
    }
}
