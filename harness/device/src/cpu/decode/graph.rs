//! A function's blocks, and the order in which the machine wants them.

use rustc_hash::FxHashSet;
use smallvec::SmallVec;
use snout_spirv::{Instruction, grammar};
use spirv::Op;

use super::{Decoder, Def, invalid};
use crate::Result;

/// One of SPIR-V's blocks.
pub(super) struct Node<'a> {
    pub(super) label: u32,
    /// The word after its `OpLabel`.
    pub(super) start: usize,
    /// The word at which its terminator starts.
    pub(super) end: usize,
    pub(super) terminator: Instruction<'a>,
    /// The label of its merge block, if it is a header.
    merge: Option<u32>,
    /// The label of its continue target, if it is a loop's header.
    continue_target: Option<u32>,
    /// Whether it ends in a switch on a 64-bit value.
    wide_switch: bool,
}

/// A function's blocks, each known by its index in the module's order.
pub(super) struct Graph<'a> {
    pub(super) nodes: Vec<Node<'a>>,
    /// The blocks in the order of the bytecode. Some that nothing reaches are left out.
    pub(super) order: Vec<usize>,
    /// Where each block is in `order`.
    pub(super) position: Vec<usize>,
}

impl Node<'_> {
    /// The label of the merge block, if this is a loop's header.
    pub(super) fn loop_merge(&self) -> Option<u32> {
        self.continue_target.and(self.merge)
    }

    /// The values and labels of the switch that ends it.
    pub(super) fn cases(&self) -> impl Iterator<Item = (u64, u32)> {
        self.terminator.cases(self.wide_switch)
    }
}

impl<'a> Decoder<'a> {
    /// Reads the blocks of the function whose first label is at word `at`.
    pub(super) fn graph(&mut self, at: usize) -> Result<Graph<'a>> {
        let mut nodes = self.nodes(at)?;
        self.find_wide_switches(&mut nodes)?;
        let order = self.structured_order(&nodes)?;
        let mut position = vec![usize::MAX; nodes.len()];
        for (place, &node) in order.iter().enumerate() {
            position[node] = place;
        }
        Ok(Graph {
            nodes,
            order,
            position,
        })
    }

    /// The index of the block with this label among `nodes`.
    pub(super) fn node(&self, nodes: &[Node<'_>], label: u32) -> Result<usize> {
        match self.def(label) {
            Def::Block(index)
                if nodes
                    .get(index as usize)
                    .is_some_and(|node| node.label == label) =>
            {
                Ok(index as usize)
            }
            _ => Err(invalid(format!("%{label} is not a block of this function"))),
        }
    }

    fn nodes(&mut self, mut at: usize) -> Result<Vec<Node<'a>>> {
        let mut nodes = Vec::new();
        let mut open: Option<Node<'a>> = None;
        loop {
            let inst = self.read(at)?;
            match (inst.op, &mut open) {
                (Op::FunctionEnd, None) if !nodes.is_empty() => return Ok(nodes),
                (Op::Label, None) => {
                    let [label] = inst.first()?;
                    self.define(label, Def::Block(nodes.len() as u32))?;
                    let start = at + inst.size();
                    open = Some(Node {
                        label,
                        start,
                        end: start,
                        terminator: inst,
                        merge: None,
                        continue_target: None,
                        wide_switch: false,
                    });
                }
                (Op::Line | Op::NoLine, _) => {}
                (_, None) => return Err(invalid("a block does not start with a label")),
                (Op::Label | Op::FunctionEnd, _) => {
                    return Err(invalid("a block has no terminator"));
                }
                (Op::SelectionMerge, Some(node)) => node.merge = Some(inst.first::<1>()?[0]),
                (Op::LoopMerge, Some(node)) => {
                    let [merge, continue_target] = inst.first()?;
                    node.merge = Some(merge);
                    node.continue_target = Some(continue_target);
                }
                (op, Some(node)) if grammar::is_terminator(op) => {
                    node.end = at;
                    node.terminator = inst;
                    nodes.extend(open.take());
                }
                _ => {}
            }
            at += inst.size();
        }
    }

    /// A switch cannot be read without the width of its selector, which is not decoded yet.
    fn find_wide_switches(&mut self, nodes: &mut [Node<'_>]) -> Result<()> {
        let has_cases =
            |node: &Node<'_>| node.terminator.op == Op::Switch && node.terminator.size() > 3;
        if !nodes.iter().any(has_cases) {
            return Ok(());
        }
        let mut wide_results = FxHashSet::default();
        let mut at = nodes[0].start;
        while at < nodes[nodes.len() - 1].end {
            let inst = self.read(at)?;
            if let Some((ty, id)) = inst.typed_result()
                && self.module.ty(ty).is_wide()
            {
                wide_results.insert(id);
            }
            at += inst.size();
        }
        for node in nodes.iter_mut().filter(|node| has_cases(node)) {
            let [selector] = node.terminator.first()?;
            node.wide_switch = wide_results.contains(&selector)
                || matches!(self.def(selector), Def::Value(value) if self.module.ty(value.ty).is_wide());
        }
        Ok(())
    }

    /// The labels that the search visits from a block, the one to visit first last.
    fn successors(&self, node: &Node<'_>) -> Result<SmallVec<[u32; 4]>> {
        let inst = node.terminator;
        let mut labels = SmallVec::new();
        match inst.op {
            Op::Branch => labels.extend(inst.first::<1>()?),
            Op::BranchConditional => labels.extend(inst.skip(1).first::<2>()?),
            Op::Switch => {
                labels.extend(inst.skip(1).first::<1>()?);
                labels.extend(node.cases().map(|case| case.1));
            }
            _ => {}
        }
        labels.extend(node.continue_target);
        labels.extend(node.merge);
        Ok(labels)
    }

    /// Reverse post-order, where the search goes to a header's merge block first and to its continue
    /// target next. They finish first, and so come after all the blocks inside the construct.
    fn structured_order(&mut self, nodes: &[Node<'_>]) -> Result<Vec<usize>> {
        let mut order = Vec::with_capacity(nodes.len());
        let mut seen = vec![false; nodes.len()];
        seen[0] = true;
        self.at = nodes[0].end;
        let mut path = vec![(0, self.successors(&nodes[0])?)];
        while let Some((node, successors)) = path.last_mut() {
            let Some(label) = successors.pop() else {
                order.push(*node);
                path.pop();
                continue;
            };
            self.at = nodes[*node].end;
            let next = self.node(nodes, label)?;
            if !std::mem::replace(&mut seen[next], true) {
                self.at = nodes[next].end;
                path.push((next, self.successors(&nodes[next])?));
            }
        }
        order.reverse();
        Ok(order)
    }
}
