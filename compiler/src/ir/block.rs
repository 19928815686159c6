//! Blocks, instructions and jumps: the tree of a function's body.

use std::hash::{Hash, Hasher};
use std::mem;
use std::sync::Arc;

use cranelift_entity::PrimaryMap;
use smallvec::SmallVec;
use spirv::SelectionControl;

use super::formula::Formula;
use super::{
    Def, Effect, FunctionId, Intrinsic, LoopHints, LoopId, SourceLoc, Storage, TripCount, Value,
    Values, Variable, VariableId,
};

/// Instructions that run in order, and the jump that ends them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Block {
    /// Only a function's body and a loop's two blocks have any.
    pub(crate) params: Vec<Value>,
    pub(crate) insts: Vec<Inst>,
    pub(crate) jump: Jump,
    /// They become the parameters or results of what the jump reaches.
    pub(crate) args: Vec<Value>,
    /// Only a jump that the source spells out has one.
    pub(crate) jump_loc: SourceLoc,
}

/// Where control goes at the end of a block.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Jump {
    /// From an arm of an `if` to its results.
    Merge,
    /// To the results of the innermost `switch`. No loop may lie between.
    Leave,
    /// To the results of the innermost loop.
    Break,
    /// To the continue block of the innermost loop.
    Continue,
    /// From a continue block to the top of its loop.
    Repeat,
    /// Out of the function.
    Return,
    /// Ends a fragment's invocation.
    Discard,
    /// Control never gets here.
    #[default]
    Unreachable,
}

#[derive(Clone, Debug)]
pub(crate) enum Inst {
    /// Computes the value, whose [`Def`] holds the operation.
    Op(Value),
    Load {
        result: Value,
        place: Place,
    },
    Store {
        place: Place,
        value: Value,
        loc: SourceLoc,
    },
    /// Sets a whole local variable to zeros.
    Clear(VariableId, SourceLoc),
    Call(Box<Call>),
    Intrinsic(Box<Intrinsic>),
    If(Box<If>),
    Switch(Box<Switch>),
    Loop(Box<Loop>),
}

/// A part of a variable.
#[derive(Debug, Eq)]
pub(crate) struct Place {
    pub(crate) variable: VariableId,
    /// One unsigned 32-bit index for each level. That of a struct's member is a constant.
    pub(crate) path: SmallVec<[Value; 4]>,
}

// Paths are so short that the derived methods would spend most of their time in calls.
impl Clone for Place {
    fn clone(&self) -> Place {
        let path = match self.path[..] {
            [] => SmallVec::new(),
            [a] => SmallVec::from_buf_and_len([a; 4], 1),
            [a, b] => SmallVec::from_buf_and_len([a, b, b, b], 2),
            _ => SmallVec::from_slice(&self.path),
        };
        Place { path, ..*self }
    }
}

impl PartialEq for Place {
    fn eq(&self, other: &Place) -> bool {
        self.variable == other.variable && self.path.iter().eq(&other.path)
    }
}

impl Hash for Place {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.variable.hash(state);
        self.path.iter().for_each(|step| step.hash(state));
    }
}

impl Place {
    /// The whole of a variable.
    pub(crate) fn whole(variable: VariableId) -> Place {
        let path = SmallVec::new();
        Place { variable, path }
    }

    /// Whether no step depends on a value.
    pub(crate) fn is_constant(&self, values: &Values) -> bool {
        self.constant_path(values).count() == self.path.len()
    }

    /// The indices of the steps before the first that is not a constant.
    pub(crate) fn constant_path(&self, values: &Values) -> impl Iterator<Item = u32> {
        let steps = self.path.iter().map_while(|&step| values.as_constant(step));
        steps.map(|index| index.bits() as u32)
    }

    /// This place, one step deeper.
    pub(crate) fn at(&self, index: Value) -> Place {
        let mut part = self.clone();
        part.path.push(index);
        part
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Call {
    pub(crate) function: FunctionId,
    pub(crate) args: Vec<Value>,
    pub(crate) results: Vec<Value>,
    pub(crate) loc: SourceLoc,
}

#[derive(Clone, Debug)]
pub(crate) struct If {
    pub(crate) condition: Value,
    pub(crate) then: Block,
    pub(crate) otherwise: Block,
    pub(crate) results: Vec<Value>,
    /// Whether the source asks for it to become selects, or to stay a branch.
    pub(crate) hint: SelectionControl,
    pub(crate) loc: SourceLoc,
}

/// Runs one of its blocks: none falls through to another. With no cases it is a scope that
/// [`Jump::Leave`] can end early, which is what an inlined `return` becomes.
#[derive(Clone, Debug)]
pub(crate) struct Switch {
    /// A 32-bit integer.
    pub(crate) selector: Value,
    pub(crate) cases: Vec<Case>,
    pub(crate) default: Block,
    pub(crate) results: Vec<Value>,
    pub(crate) hint: SelectionControl,
    pub(crate) loc: SourceLoc,
}

#[derive(Clone, Debug)]
pub(crate) struct Case {
    pub(crate) labels: Vec<u32>,
    pub(crate) block: Block,
}

/// Runs `body` and `continuing` in turn, until a jump leaves the body.
#[derive(Clone, Debug)]
pub(crate) struct Loop {
    /// `None` for a loop that the compiler made.
    pub(crate) source: Option<LoopId>,
    /// The most that analysis has proved of this copy.
    pub(crate) trips: TripCount,
    pub(crate) findings: Findings,
    pub(crate) hints: LoopHints,
    /// The body's parameters in the first iteration.
    pub(crate) init: Vec<Value>,
    pub(crate) body: Block,
    /// It sees the body's parameters, but not the body's other values. It ends in
    /// [`Jump::Repeat`], and no jump inside it leaves the loop or the function.
    pub(crate) continuing: Block,
    pub(crate) results: Vec<Value>,
    pub(crate) loc: SourceLoc,
}

/// What else analysis keeps of one copy of a loop. The text form has none of it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Findings {
    pub(crate) formula: Option<Arc<Formula>>,
    /// The fingerprints of what was last run for its trips and for its results. To run the same
    /// again would show nothing new.
    pub(crate) run_for_trips: u64,
    pub(crate) run_for_results: u64,
}

/// The blocks of an instruction. Most have none, which this finds out sooner than a chain would.
struct Blocks<C: Iterator> {
    cases: C,
    first: Option<C::Item>,
    /// Every construct has one.
    last: Option<C::Item>,
}

impl<C: Iterator> Iterator for Blocks<C> {
    type Item = C::Item;

    #[inline]
    fn next(&mut self) -> Option<C::Item> {
        self.last.as_ref()?;
        let earlier = self.cases.next().or_else(|| self.first.take());
        earlier.or_else(|| self.last.take())
    }
}

impl Inst {
    /// The blocks directly inside it, in program order.
    #[inline]
    pub(crate) fn blocks(&self) -> impl Iterator<Item = &Block> {
        let (cases, first, last): (&[Case], _, _) = match self {
            Inst::If(it) => (&[], Some(&it.then), Some(&it.otherwise)),
            Inst::Loop(it) => (&[], Some(&it.body), Some(&it.continuing)),
            Inst::Switch(it) => (&it.cases, None, Some(&it.default)),
            _ => (&[], None, None),
        };
        let cases = cases.iter().map(|case| &case.block);
        Blocks { cases, first, last }
    }

    #[inline]
    pub(crate) fn blocks_mut(&mut self) -> impl Iterator<Item = &mut Block> {
        let (cases, first, last): (&mut [Case], _, _) = match self {
            Inst::If(it) => (&mut [], Some(&mut it.then), Some(&mut it.otherwise)),
            Inst::Loop(it) => (&mut [], Some(&mut it.body), Some(&mut it.continuing)),
            Inst::Switch(it) => (&mut it.cases, None, Some(&mut it.default)),
            _ => (&mut [], None, None),
        };
        let cases = cases.iter_mut().map(|case| &mut case.block);
        Blocks { cases, first, last }
    }

    /// The place that it loads, stores or otherwise works on.
    pub(crate) fn place(&self) -> Option<&Place> {
        match self {
            Inst::Load { place, .. } | Inst::Store { place, .. } => Some(place),
            Inst::Intrinsic(it) => it.place.as_ref(),
            _ => None,
        }
    }

    pub(crate) fn place_mut(&mut self) -> Option<&mut Place> {
        match self {
            Inst::Load { place, .. } | Inst::Store { place, .. } => Some(place),
            Inst::Intrinsic(it) => it.place.as_mut(),
            _ => None,
        }
    }

    /// Visits the values that it reads itself, leaving out those that its blocks read.
    #[inline]
    pub(crate) fn for_each_operand(&self, values: &Values, mut visit: impl FnMut(&Value)) {
        // Nearly all instructions are of these two kinds, which share one short loop.
        let operands = match self {
            Inst::Op(value) => values.as_operation(*value).map_or(&[][..], |it| it.args()),
            Inst::Load { place, .. } => &place.path,
            _ => return self.for_each_own_operand(&mut visit),
        };
        operands.iter().for_each(visit);
    }

    /// Visits the operands that stand in it. Those of an operation stand in its [`Def`].
    fn for_each_own_operand(&self, visit: &mut dyn FnMut(&Value)) {
        if let Some(place) = self.place() {
            place.path.iter().for_each(&mut *visit);
        }
        match self {
            Inst::Store { value, .. } => visit(value),
            Inst::Call(it) => it.args.iter().for_each(visit),
            Inst::Intrinsic(it) => it.operands.iter().for_each(|o| visit(&o.value)),
            Inst::If(it) => visit(&it.condition),
            Inst::Switch(it) => visit(&it.selector),
            Inst::Loop(it) => it.init.iter().for_each(visit),
            Inst::Op(_) | Inst::Load { .. } | Inst::Clear(..) => {}
        }
    }

    #[inline]
    pub(crate) fn for_each_operand_mut(
        &mut self,
        values: &mut Values,
        mut visit: impl FnMut(&mut Value),
    ) {
        let operands = match self {
            Inst::Op(value) => match &mut values[*value] {
                Def::Op(operation) => operation.args_mut(),
                _ => return,
            },
            Inst::Load { place, .. } => &mut place.path,
            _ => return self.for_each_own_operand_mut(visit),
        };
        operands.iter_mut().for_each(&mut visit);
    }

    #[inline(never)]
    pub(crate) fn for_each_own_operand_mut(&mut self, mut visit: impl FnMut(&mut Value)) {
        if let Some(place) = self.place_mut() {
            place.path.iter_mut().for_each(&mut visit);
        }
        match self {
            Inst::Store { value, .. } => visit(value),
            Inst::Call(it) => it.args.iter_mut().for_each(visit),
            Inst::Intrinsic(it) => it.operands.iter_mut().for_each(|o| visit(&mut o.value)),
            Inst::If(it) => visit(&mut it.condition),
            Inst::Switch(it) => visit(&mut it.selector),
            Inst::Loop(it) => it.init.iter_mut().for_each(visit),
            Inst::Op(_) | Inst::Load { .. } | Inst::Clear(..) => {}
        }
    }

    /// Where it comes from.
    pub(crate) fn loc(&self, values: &Values) -> SourceLoc {
        match self {
            Inst::Op(result) | Inst::Load { result, .. } => values.loc(*result),
            Inst::Store { loc, .. } | Inst::Clear(_, loc) => *loc,
            Inst::Call(it) => it.loc,
            Inst::Intrinsic(it) => it.loc,
            Inst::If(it) => it.loc,
            Inst::Switch(it) => it.loc,
            Inst::Loop(it) => it.loc,
        }
    }

    pub(crate) fn set_loc(&mut self, values: &mut Values, new: SourceLoc) {
        match self {
            Inst::Op(result) | Inst::Load { result, .. } => values.set_loc(*result, new),
            Inst::Store { loc, .. } | Inst::Clear(_, loc) => *loc = new,
            Inst::Call(it) => it.loc = new,
            Inst::Intrinsic(it) => it.loc = new,
            Inst::If(it) => it.loc = new,
            Inst::Switch(it) => it.loc = new,
            Inst::Loop(it) => it.loc = new,
        }
    }

    /// The values that it defines for the instructions after it.
    #[inline]
    pub(crate) fn results(&self) -> &[Value] {
        match self {
            Inst::Op(result) | Inst::Load { result, .. } => std::slice::from_ref(result),
            Inst::Store { .. } | Inst::Clear(..) => &[],
            Inst::Call(it) => &it.results,
            Inst::Intrinsic(it) => &it.results,
            Inst::If(it) => &it.results,
            Inst::Switch(it) => &it.results,
            Inst::Loop(it) => &it.results,
        }
    }

    pub(crate) fn results_mut(&mut self) -> &mut [Value] {
        match self {
            Inst::Op(result) | Inst::Load { result, .. } => std::slice::from_mut(result),
            Inst::Call(it) => &mut it.results,
            Inst::Intrinsic(it) => &mut it.results,
            _ => self.construct_results().map_or(&mut [], |results| results),
        }
    }

    /// Whether it has blocks.
    pub(crate) fn is_construct(&self) -> bool {
        matches!(self, Inst::If(_) | Inst::Switch(_) | Inst::Loop(_))
    }

    /// Whether its results depend on its operands alone, and it does nothing else.
    pub(crate) fn is_pure(&self, variables: &PrimaryMap<VariableId, Variable>) -> bool {
        match self {
            Inst::Op(_) => true,
            Inst::Load { place, .. } => variables[place.variable].storage.is_read_only(),
            Inst::Intrinsic(it) => it.kind.effect() == Effect::None,
            _ => false,
        }
    }

    /// Whether it may itself change a buffer or an image. What its blocks do does not count.
    pub(crate) fn may_write_memory(&self, variables: &PrimaryMap<VariableId, Variable>) -> bool {
        match self {
            Inst::Store { place, .. } => {
                matches!(variables[place.variable].storage, Storage::Buffer { .. })
            }
            Inst::Intrinsic(it) => it.kind.effect() == Effect::Writes,
            _ => matches!(self, Inst::Call(_)),
        }
    }

    /// The variable that it names itself.
    pub(crate) fn variable(&self) -> Option<VariableId> {
        match self {
            Inst::Clear(variable, _) => Some(*variable),
            _ => self.place().map(|place| place.variable),
        }
    }
}

impl Block {
    /// A block that only jumps.
    pub(crate) fn jumping(jump: Jump, args: Vec<Value>) -> Block {
        Block {
            jump,
            args,
            ..Block::default()
        }
    }

    /// Makes it end as `other` does.
    pub(crate) fn end_like(&mut self, other: &mut Block) {
        self.jump = other.jump;
        self.args = mem::take(&mut other.args);
        self.jump_loc = other.jump_loc;
    }

    /// Says that control never gets to its end.
    pub(crate) fn end_unreachable(&mut self) {
        self.end_like(&mut Block::default());
    }

    /// Whether it is an empty arm of an `if`.
    pub(crate) fn only_merges(&self) -> bool {
        self.insts.is_empty() && self.jump == Jump::Merge
    }

    /// Whether any of its instructions has blocks.
    pub(crate) fn has_constructs(&self) -> bool {
        self.insts.iter().any(Inst::is_construct)
    }

    /// Whether a loop stands in it, at any depth.
    pub(crate) fn has_loops(&self) -> bool {
        self.any(&|inst| matches!(inst, Inst::Loop(_)))
    }

    /// Visits each instruction at any depth, in program order, a construct before its contents.
    pub(crate) fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Inst)) {
        for inst in &self.insts {
            visit(inst);
            if inst.is_construct() {
                inst.blocks().for_each(|block| block.walk(visit));
            }
        }
    }

    /// Whether any instruction at any depth passes the test.
    pub(crate) fn any(&self, test: &impl Fn(&Inst) -> bool) -> bool {
        let is_inside = |inst: &Inst| inst.blocks().any(|block| block.any(test));
        let mut insts = self.insts.iter();
        insts.any(|inst| test(inst) || (inst.is_construct() && is_inside(inst)))
    }

    /// Like [`walk`](Self::walk), for changing instructions in place.
    pub(crate) fn walk_mut(&mut self, visit: &mut impl FnMut(&mut Inst)) {
        for inst in &mut self.insts {
            visit(inst);
            inst.blocks_mut().for_each(|block| block.walk_mut(visit));
        }
    }

    /// Visits each block at any depth, each after those inside it.
    pub(crate) fn walk_blocks_mut(&mut self, visit: &mut impl FnMut(&mut Block)) {
        for inst in self.insts.iter_mut().filter(|inst| inst.is_construct()) {
            inst.blocks_mut().for_each(|it| it.walk_blocks_mut(visit));
        }
        visit(self);
    }

    /// Says that all in it, at any depth, comes from one place.
    pub(crate) fn relocate(&mut self, values: &mut Values, loc: SourceLoc) {
        self.walk_blocks_mut(&mut |block| {
            block.jump_loc = SourceLoc::NONE;
            for inst in &mut block.insts {
                inst.set_loc(values, loc);
            }
        });
    }

    /// The number of instructions at any depth, not counting the constructs themselves.
    pub(crate) fn instruction_count(&self) -> usize {
        let mut count = self.insts.len();
        for construct in self.insts.iter().filter(|inst| inst.is_construct()) {
            let inside: usize = construct.blocks().map(Block::instruction_count).sum();
            count = count - 1 + inside;
        }
        count
    }
}
