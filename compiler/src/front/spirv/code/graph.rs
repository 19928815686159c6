//! A function, cut into its basic blocks.

use rustc_hash::{FxHashMap, FxHashSet};
use snout_spirv::{Error, Function, Id, Instruction, Module, Result, grammar};
use spirv::{LoopControl, Op as Sp, SelectionControl};

use super::dominance::Dominance;
use crate::ir::{LoopHint, LoopHints};

pub(super) struct Graph<'m> {
    pub(super) parameters: Vec<Instruction<'m>>,
    pub(super) first: Id,
    pub(super) dominance: Dominance,
    blocks: FxHashMap<Id, BasicBlock<'m>>,
}

pub(super) struct BasicBlock<'m> {
    pub(super) label: Id,
    pub(super) phis: Vec<Instruction<'m>>,
    /// All but the phis, the merge instruction and the terminator.
    pub(super) body: Vec<Instruction<'m>>,
    pub(super) header: Option<Header>,
    pub(super) terminator: Instruction<'m>,
    /// In the terminator's order, so that a switch has its default first.
    pub(super) successors: Vec<Id>,
    /// Each phi of the successors, with the value that this block gives it.
    pub(super) arguments: Vec<(Instruction<'m>, Id)>,
}

/// What a merge instruction says.
#[derive(Clone, Copy)]
pub(super) struct Header {
    pub(super) merge: Id,
    pub(super) construct: Construct,
}

/// What a block heads, with what the source asks of its compiling.
#[derive(Clone, Copy)]
pub(super) enum Construct {
    Selection(SelectionControl),
    /// With its continue target.
    Loop(Id, LoopHints),
}

impl Header {
    fn of(it: Instruction<'_>) -> Result<Header> {
        let [merge, second] = it.first()?;
        let construct = match it.op {
            Sp::LoopMerge => Construct::Loop(second, loop_hints(it.skip(2))?),
            _ => Construct::Selection(SelectionControl::from_bits_truncate(second)),
        };
        Ok(Header { merge, construct })
    }

    fn labels(self) -> impl Iterator<Item = Id> {
        let continue_target = match self.construct {
            Construct::Loop(target, _) => Some(target),
            Construct::Selection(_) => None,
        };
        continue_target.into_iter().chain([self.merge])
    }
}

/// `it` starts with the loop control, which the numbers of its bits follow.
fn loop_hints(mut it: Instruction<'_>) -> Result<LoopHints> {
    let control = LoopControl::from_bits_retain(it.first::<1>()?[0]);
    let mut hints = LoopHints::default();
    for hint in LoopHint::all().filter(|hint| control.contains(hint.control())) {
        it = it.skip(hint.has_number().into());
        hints.add(hint, it.first::<1>()?[0]);
    }
    Ok(hints)
}

impl<'m> Graph<'m> {
    pub(super) fn of(function: &Function<'m>, module: &Module<'m>) -> Result<Graph<'m>> {
        let mut cutter = Cutter {
            module,
            instructions: function.body.clone(),
            wide_values: FxHashSet::default(),
        };
        let mut parameters = Vec::new();
        let mut labels = Vec::new();
        let mut blocks = FxHashMap::default();
        while let Some(it) = cutter.next() {
            match it.op {
                Sp::FunctionParameter if labels.is_empty() => parameters.push(it),
                Sp::Label => {
                    let block = cutter.block(it)?;
                    labels.push(block.label);
                    if blocks.insert(block.label, block).is_some() {
                        return Err(it.invalid("the label is defined twice"));
                    }
                }
                _ if is_debug(it, module) => {}
                _ => return Err(it.invalid("an instruction stands outside the blocks")),
            }
        }
        let Some(&first) = labels.first() else {
            return Err(Error::invalid(function.offset, "the function has no body"));
        };
        let mut graph = Graph {
            parameters,
            first,
            dominance: Dominance::default(),
            blocks,
        };
        graph.connect(&labels)?;
        graph.dominance = Dominance::of(first, |label| &graph.block(label).successors);
        Ok(graph)
    }

    /// The block of a label that a terminator or a merge instruction names.
    pub(super) fn block(&self, label: Id) -> &BasicBlock<'m> {
        &self.blocks[&label]
    }

    /// Checks the labels that the blocks name, and hands each block its arguments.
    fn connect(&mut self, labels: &[Id]) -> Result<()> {
        let mut predecessors: FxHashMap<Id, FxHashSet<Id>> = FxHashMap::default();
        for label in labels {
            let block = &self.blocks[label];
            let merges = block.header.into_iter().flat_map(Header::labels);
            let mut named = merges.chain(block.successors.iter().copied());
            if let Some(id) = named.find(|id| !self.blocks.contains_key(id)) {
                let message = format!("%{id} is not a block of this function");
                return Err(block.terminator.invalid(message));
            }
            for &successor in &block.successors {
                predecessors.entry(successor).or_default().insert(*label);
            }
        }
        for label in labels {
            let expected = predecessors.remove(label).unwrap_or_default();
            for phi in self.blocks[label].phis.clone() {
                let (pairs, rest) = phi.after(2).as_chunks();
                let parents: FxHashSet<Id> = pairs.iter().map(|&[_, parent]| parent).collect();
                if parents != expected || parents.len() != pairs.len() || !rest.is_empty() {
                    return Err(phi.invalid("a phi must have one value for each predecessor"));
                }
                for &[value, parent] in pairs {
                    let parent = self.blocks.entry(parent);
                    parent.and_modify(|block| block.arguments.push((phi, value)));
                }
            }
        }
        Ok(())
    }
}

fn is_debug(it: Instruction<'_>, module: &Module<'_>) -> bool {
    matches!(it.op, Sp::Line | Sp::NoLine) || module.is_non_semantic(it)
}

struct Cutter<'a, 'm> {
    module: &'a Module<'m>,
    instructions: snout_spirv::Instructions<'m>,
    /// The 64-bit results so far. A switch on one has labels of two words.
    wide_values: FxHashSet<Id>,
}

impl<'m> Cutter<'_, 'm> {
    fn next(&mut self) -> Option<Instruction<'m>> {
        let it = self.instructions.next()?;
        if let Some((ty, id)) = it.typed_result()
            && self.module.ty(ty).is_wide()
        {
            self.wide_values.insert(id);
        }
        Some(it)
    }

    fn block(&mut self, start: Instruction<'m>) -> Result<BasicBlock<'m>> {
        let [label] = start.first()?;
        let mut phis = Vec::new();
        let mut body = Vec::new();
        let mut header = None;
        let mut has_code = false;
        while let Some(it) = self.next().filter(|it| it.op != Sp::Label) {
            match it.op {
                op if grammar::is_terminator(op) => {
                    return Ok(BasicBlock {
                        label,
                        phis,
                        body,
                        header,
                        terminator: it,
                        successors: self.successors(it)?,
                        arguments: Vec::new(),
                    });
                }
                _ if is_debug(it, self.module) => body.push(it),
                _ if header.is_some() => {
                    return Err(it.invalid("only a branch may follow a merge instruction"));
                }
                Sp::Phi if !has_code => phis.push(it),
                Sp::SelectionMerge | Sp::LoopMerge => header = Some(Header::of(it)?),
                _ => {
                    has_code = true;
                    body.push(it);
                }
            }
        }
        Err(start.invalid("the block has no terminator"))
    }

    fn successors(&self, terminator: Instruction<'_>) -> Result<Vec<Id>> {
        Ok(match terminator.op {
            Sp::Branch => terminator.first::<1>()?.to_vec(),
            Sp::BranchConditional => terminator.first::<3>()?[1..].to_vec(),
            Sp::Switch => {
                let [selector, default] = terminator.first()?;
                let constant = self.module.constant(selector);
                let is_wide = self.wide_values.contains(&selector)
                    || constant.is_some_and(|it| self.module.ty(it.ty).is_wide());
                let cases = terminator.cases(is_wide).map(|(_, label)| label);
                [default].into_iter().chain(cases).collect()
            }
            _ => Vec::new(),
        })
    }
}
