//! Blocks, instructions and jumps: the tree of a function's body.

use std::hash::{Hash, Hasher};

use smallvec::SmallVec;

use super::{Def, FunctionId, Intrinsic, LoopId, TripCount, Value, Values, VariableId};

/// Instructions that run in order, and the jump that ends them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Block {
    /// Only a function's body and a loop's two blocks have any.
    pub(crate) params: Vec<Value>,
    pub(crate) insts: Vec<Inst>,
    pub(crate) jump: Jump,
    /// They become the parameters or results of what the jump reaches.
    pub(crate) args: Vec<Value>,
}

/// Where control goes at the end of a block.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Jump {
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
    },
    /// Sets a whole local variable to zeros.
    Clear(VariableId),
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
}

#[derive(Clone, Debug)]
pub(crate) struct If {
    pub(crate) condition: Value,
    pub(crate) then: Block,
    pub(crate) otherwise: Block,
    pub(crate) results: Vec<Value>,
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
    /// The body's parameters on the first pass.
    pub(crate) init: Vec<Value>,
    pub(crate) body: Block,
    /// It sees the body's parameters, but not the body's other values. It ends in
    /// [`Jump::Repeat`], and no jump inside it leaves the loop or the function.
    pub(crate) continuing: Block,
    pub(crate) results: Vec<Value>,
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

/// Defines a method twice, over shared and over mutable references.
macro_rules! visitors {
    ($blocks:ident $place:ident $operands:ident $iter:ident $as_ref:ident $($mut:tt)?) => {
        /// The blocks directly inside it, in program order.
        #[inline]
        pub(crate) fn $blocks(&$($mut)? self) -> impl Iterator<Item = &$($mut)? Block> {
            let (cases, first, last): (&$($mut)? [Case], _, _) = match self {
                Inst::If(it) => (&$($mut)? [], Some(&$($mut)? it.then), Some(&$($mut)? it.otherwise)),
                Inst::Loop(it) => (&$($mut)? [], Some(&$($mut)? it.body), Some(&$($mut)? it.continuing)),
                Inst::Switch(it) => (&$($mut)? it.cases, None, Some(&$($mut)? it.default)),
                _ => (&$($mut)? [], None, None),
            };
            let cases = cases.$iter().map(|case| &$($mut)? case.block);
            Blocks { cases, first, last }
        }

        /// The place that it loads, stores or otherwise works on.
        pub(crate) fn $place(&$($mut)? self) -> Option<&$($mut)? Place> {
            match self {
                Inst::Load { place, .. } | Inst::Store { place, .. } => Some(place),
                Inst::Intrinsic(it) => it.place.$as_ref(),
                _ => None,
            }
        }

        /// Visits the values that it reads itself, leaving out those that its blocks read.
        #[inline]
        pub(crate) fn $operands(
            &$($mut)? self,
            values: &$($mut)? Values,
            mut visit: impl FnMut(&$($mut)? Value),
        ) {
            if let Some(place) = self.$place() {
                place.path.$iter().for_each(&mut visit);
            }
            match self {
                Inst::Op(value) => {
                    if let Def::Op(operation) = &$($mut)? values[*value] {
                        operation.$operands(visit);
                    }
                }
                Inst::Store { value, .. } => visit(value),
                Inst::Call(it) => it.args.$iter().for_each(visit),
                Inst::Intrinsic(it) => it.operands.$iter().for_each(|o| visit(&$($mut)? o.value)),
                Inst::If(it) => visit(&$($mut)? it.condition),
                Inst::Switch(it) => visit(&$($mut)? it.selector),
                Inst::Loop(it) => it.init.$iter().for_each(visit),
                Inst::Load { .. } | Inst::Clear(_) => {}
            }
        }
    };
}

impl Inst {
    visitors!(blocks place for_each_operand iter as_ref);
    visitors!(blocks_mut place_mut for_each_operand_mut iter_mut as_mut mut);

    /// The values that it defines for the instructions after it.
    pub(crate) fn results(&self) -> &[Value] {
        match self {
            Inst::Op(result) | Inst::Load { result, .. } => std::slice::from_ref(result),
            Inst::Store { .. } | Inst::Clear(_) => &[],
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

    /// The variable that it names itself.
    pub(crate) fn variable(&self) -> Option<VariableId> {
        match self {
            Inst::Clear(variable) => Some(*variable),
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
        let mut constructs = self.insts.iter().filter(|inst| inst.is_construct());
        constructs.any(|inst| matches!(inst, Inst::Loop(_)) || inst.blocks().any(Block::has_loops))
    }

    /// Visits each instruction at any depth, in program order, a construct before its contents.
    pub(crate) fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Inst)) {
        for inst in &self.insts {
            visit(inst);
            inst.blocks().for_each(|block| block.walk(visit));
        }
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
        for inst in &mut self.insts {
            inst.blocks_mut().for_each(|it| it.walk_blocks_mut(visit));
        }
        visit(self);
    }

    /// The number of instructions at any depth, not counting the constructs themselves.
    pub(crate) fn instruction_count(&self) -> usize {
        let constructs = self.insts.iter().filter(|inst| inst.is_construct());
        constructs.fold(self.insts.len(), |count, construct| {
            count - 1
                + construct
                    .blocks()
                    .map(Block::instruction_count)
                    .sum::<usize>()
        })
    }
}
