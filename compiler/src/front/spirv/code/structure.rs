//! Makes the IR's tree of a function's blocks, by following their merge instructions.
//!
//! Each block is read once, where control first gets to it. A branch to a merge block or a continue
//! target becomes a jump, or ends the block of the tree. In a graph that is not structured, some
//! block would have to be read twice, and that is the error. Blocks that nothing reaches are not
//! read at all.
//!
//! A phi is a variable, which each predecessor stores to before it branches.

use std::rc::Rc;

use snout_spirv::{Id, Instruction};
use spirv::Op as Sp;

use super::Reader;
use super::graph::{BasicBlock, Construct, Graph, Header};
use crate::error::SpirvFeature;
use crate::front::spirv::{Result, unsupported};
use crate::ir::edit::enclose;
use crate::ir::{Block, Jump, LoopHints, Place, SourceLoc, Value, VariableId};
use crate::{CompileError, Stage};

/// The blocks at which the code at hand stops.
#[derive(Clone, Copy, Default)]
pub(super) struct Scope {
    /// Where control goes on when the open block of the tree ends in its usual way.
    pub(super) end: Option<Id>,
    /// The merge block of the innermost switch, if no loop lies between.
    pub(super) leave: Option<Id>,
    pub(super) exit: Option<Id>,
    pub(super) next: Option<Id>,
}

impl Scope {
    /// The jump that a branch to this block is, if it is one.
    pub(super) fn jump_to(self, label: Id) -> Option<Jump> {
        match Some(label) {
            label if label == self.end => None,
            label if label == self.leave => Some(Jump::Leave),
            label if label == self.exit => Some(Jump::Break),
            label if label == self.next => Some(Jump::Continue),
            _ => None,
        }
    }

    pub(super) fn ending_at(self, label: Id) -> Scope {
        let end = Some(label);
        Scope { end, ..self }
    }
}

pub(super) fn empty(jump: Jump) -> Block {
    Block::jumping(jump, Vec::new())
}

impl<'m> Reader<'m> {
    pub(super) fn unstructured(&self, why: &str) -> CompileError {
        self.invalid(format!("the control flow is not structured: {why}"))
    }

    /// Adds the code from `label` on to the open block, until it leaves the scope.
    pub(super) fn region(&mut self, graph: &Graph<'m>, label: Id, scope: Scope) -> Result<()> {
        let mut next = Some(label);
        while let Some(label) = next.filter(|_| next != scope.end) {
            if let Some(jump) = scope.jump_to(label) {
                self.b.jump(jump, Vec::new());
                break;
            }
            if !self.frame.entered.insert(label) {
                return Err(self.unstructured(&format!("%{label} is reached from two constructs")));
            }
            self.frame.dominated = Some(graph.dominance.dominated_by(label));
            let block = graph.block(label);
            next = match &block.header {
                Some(Header {
                    merge,
                    construct: Construct::Loop(target, hints),
                }) => self.repetition(graph, block, *merge, *target, hints)?,
                _ => self.block(graph, block, scope)?,
            };
        }
        Ok(())
    }

    /// A block of the tree with the code from `label` on. It ends in `usual` at the scope's end.
    pub(super) fn arm(
        &mut self,
        graph: &Graph<'m>,
        label: Id,
        scope: Scope,
        usual: Jump,
    ) -> Result<Block> {
        let branch = self.at;
        let loc = self.b.loc;
        self.b.open_block();
        self.nested(|this| this.region(graph, label, scope))?;
        self.at = branch;
        self.b.loc = loc;
        Ok(self.b.close_block(usual, Vec::new()))
    }

    /// Reads a block, and the selection that it heads. Returns where control goes on.
    fn block(
        &mut self,
        graph: &Graph<'m>,
        block: &BasicBlock<'m>,
        scope: Scope,
    ) -> Result<Option<Id>> {
        self.straight_code(block)?;
        self.terminator(graph, block, scope)
    }

    // Its many locals stay out of the frames of the recursion.
    #[inline(never)]
    fn straight_code(&mut self, block: &BasicBlock<'m>) -> Result<()> {
        // A line holds only to the end of its block.
        self.b.loc = SourceLoc::NONE;
        for &phi in &block.phis {
            let [ty, id] = phi.first()?;
            let variables = self.phi_variables(phi)?;
            let types = self.scalar_types(ty)?;
            let loads = variables.iter().zip(types.iter());
            let loads = loads.map(|(&variable, &ty)| self.b.load(Place::whole(variable), ty));
            let mut scalars: Vec<Value> = loads.collect();
            if self.is_relaxed(id) {
                scalars = self.relaxed(&scalars);
            }
            self.define_data(ty, id, &scalars)?;
        }
        for &instruction in &block.body {
            self.instruction(instruction)?;
        }
        for &(phi, value) in &block.arguments {
            let variables = self.phi_variables(phi)?;
            let scalars = self.value(value)?;
            self.check_type(&scalars, phi.first::<1>()?[0], "a value of the phi")?;
            self.spend(scalars.len())?;
            for (&variable, &value) in variables.iter().zip(scalars.iter()) {
                self.b.store(Place::whole(variable), value);
            }
        }
        self.at = block.terminator;
        self.frame.reached.extend(&block.successors);
        self.spend_steps(block.terminator.size())
    }

    fn phi_variables(&mut self, phi: Instruction<'m>) -> Result<Rc<[VariableId]>> {
        self.at = phi;
        let [ty, id] = phi.first()?;
        let types = self.scalar_types(ty)?;
        if let Some(known) = self.frame.phis.get(&id) {
            return Ok(known.clone());
        }
        self.spend(types.len())?;
        let variables: Rc<[VariableId]> = types.iter().map(|&ty| self.temporary(ty)).collect();
        self.frame.phis.insert(id, variables.clone());
        Ok(variables)
    }

    fn terminator(
        &mut self,
        graph: &Graph<'m>,
        block: &BasicBlock<'m>,
        scope: Scope,
    ) -> Result<Option<Id>> {
        let it = block.terminator;
        let selection = block.header.and_then(|it| match it.construct {
            Construct::Selection(hint) => Some((it.merge, hint)),
            Construct::Loop(..) => None,
        });
        match (it.op, selection) {
            (Sp::Branch, None) => return Ok(Some(block.successors[0])),
            (Sp::BranchConditional, None) => return self.unmerged_branch(graph, block, scope),
            (Sp::BranchConditional, Some((merge, hint))) => {
                self.selection(graph, it, scope.ending_at(merge))?;
                self.b.hint_selection(hint);
            }
            (Sp::Switch, Some((merge, hint))) => {
                self.switch(graph, it, merge, scope)?;
                self.b.hint_selection(hint);
            }
            (Sp::Switch, None) => return Err(self.unstructured("a switch has no merge block")),
            _ if block.header.is_some() => {
                return Err(self.invalid("this terminator cannot follow a merge instruction"));
            }
            _ => self.end_of_path(it)?,
        }
        Ok(selection.and_then(|(merge, _)| self.if_reached(merge)))
    }

    fn if_reached(&self, label: Id) -> Option<Id> {
        self.frame.reached.contains(&label).then_some(label)
    }

    fn end_of_path(&mut self, it: Instruction<'m>) -> Result<()> {
        match it.op {
            Sp::Return => return self.return_with(&[]),
            Sp::ReturnValue => {
                let value = self.value(it.first::<1>()?[0])?;
                return self.return_with(&value);
            }
            Sp::Kill | Sp::TerminateInvocation if self.module.stage != Stage::Fragment => {
                return Err(self.invalid("only a fragment shader can discard"));
            }
            Sp::Kill | Sp::TerminateInvocation => self.b.jump(Jump::Discard, Vec::new()),
            Sp::Unreachable => self.b.jump(Jump::Unreachable, Vec::new()),
            op => return Err(unsupported(SpirvFeature::Instruction(op))),
        }
        Ok(())
    }

    /// An `if` whose arms both run to the end of `scope`.
    fn selection(&mut self, graph: &Graph<'m>, it: Instruction<'m>, scope: Scope) -> Result<()> {
        let [condition, accept, reject] = it.first()?;
        let condition = self.condition(condition)?;
        let then = self.arm(graph, accept, scope, Jump::Merge)?;
        if accept == reject {
            let always = self.b.constant(true);
            self.b.push_if(always, then, empty(Jump::Merge), &[]);
            return Ok(());
        }
        let otherwise = self.arm(graph, reject, scope, Jump::Merge)?;
        self.b.push_if(condition, then, otherwise, &[]);
        Ok(())
    }

    /// A conditional branch with no merge block of its own, such as the test of a loop.
    fn unmerged_branch(
        &mut self,
        graph: &Graph<'m>,
        block: &BasicBlock<'m>,
        scope: Scope,
    ) -> Result<Option<Id>> {
        let [condition, accept, reject] = block.terminator.first()?;
        let condition = self.condition(condition)?;
        let (then, otherwise, next) = match (scope.jump_to(accept), scope.jump_to(reject)) {
            _ if accept == reject => return Ok(Some(accept)),
            (_, Some(jump)) => (Jump::Merge, jump, accept),
            (Some(jump), None) => (jump, Jump::Merge, reject),
            _ if block.header.is_some() || [Some(accept), Some(reject)].contains(&scope.end) => {
                self.selection(graph, block.terminator, scope)?;
                return Ok(None);
            }
            _ => return Err(self.unstructured("a selection has no merge block")),
        };
        self.b
            .push_if(condition, empty(then), empty(otherwise), &[]);
        Ok(Some(next))
    }

    /// Reads the loop that a block heads. Returns where control goes on.
    fn repetition(
        &mut self,
        graph: &Graph<'m>,
        header: &BasicBlock<'m>,
        merge: Id,
        continue_target: Id,
        hints: &LoopHints,
    ) -> Result<Option<Id>> {
        let outside = Scope {
            exit: Some(merge),
            ..Scope::default()
        };
        let inside = Scope {
            next: Some(continue_target),
            ..outside.ending_at(continue_target)
        };
        self.b.open_block();
        self.straight_code(header)?;
        let source = self.locate_loop(header.label);
        let loc = self.b.loc;
        self.nested(|this| match this.terminator(graph, header, inside)? {
            Some(next) => this.region(graph, next, inside),
            None => Ok(()),
        })?;
        let mut body = self.b.close_block(Jump::Continue, Vec::new());
        let mut continuing = match self.if_reached(continue_target) {
            Some(target) => {
                self.arm(graph, target, outside.ending_at(header.label), Jump::Repeat)?
            }
            None => empty(Jump::Repeat),
        };
        // The IR's continue block cannot be left, so one that can goes to the end of the body.
        let exits = [Jump::Break, Jump::Return, Jump::Discard, Jump::Unreachable];
        if exits.into_iter().any(|jump| continuing.has_exit(jump)) {
            let values = &mut self.b.values;
            enclose(&mut body, Jump::Continue, &[], values, SourceLoc::NONE);
            body.insts.append(&mut continuing.insts);
            if continuing.jump != Jump::Repeat {
                body.end_like(&mut continuing);
            }
            continuing = empty(Jump::Repeat);
        }
        self.b.loc = loc;
        self.b.push_loop(source, body, continuing);
        self.b.hint_loop(*hints);
        Ok(self.if_reached(merge))
    }
}
