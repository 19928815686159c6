//! Blocks, instructions and jumps: the tree of a function's body.

use std::mem;
use std::sync::Arc;

use cranelift_entity::PrimaryMap;
use spirv::SelectionControl;

use super::formula::Formula;
use super::{
    Effect, FunctionId, Intrinsic, LoopHints, LoopId, Place, SourceLoc, Storage, TripCount, Value,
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
    /// Computes the value, whose [`Def`](super::Def) holds the operation.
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

impl If {
    /// The value that its condition has in the code after it, if only one arm gets there.
    pub(crate) fn outcome_after(&self) -> Option<bool> {
        let then_merges = self.then.jump == Jump::Merge;
        (then_merges != (self.otherwise.jump == Jump::Merge)).then_some(then_merges)
    }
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

impl Inst {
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
}
