//! Visits the blocks and operands of an instruction, and the instructions of a block.

use super::{Block, Case, Def, Inst, SourceLoc, Value, Values};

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
}

impl Block {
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
