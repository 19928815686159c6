//! The most values of a function that are alive at once.
//!
//! Each value is followed from its uses back to its definition. That gives, in each block on the
//! way, one span of instructions over which it is alive. Adding up the spans gives the pressure at
//! every instruction.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use snout_spirv::{Id, Instruction, Module};
use spirv::Op;

use crate::{Result, limits};

#[derive(Default)]
struct Block {
    instructions: Range<usize>,
    predecessors: Vec<usize>,
}

struct Value {
    block: usize,
    at: usize,
    words: i64,
    /// The block of each use, and its instruction. A phi uses a value at the end of a block.
    uses: Vec<(usize, usize)>,
}

pub(super) fn most_live(module: &Module<'_>, body: &[Instruction<'_>]) -> Result<u64> {
    let (blocks, labels) = blocks(module, body);
    let mut changes = vec![0i64; body.len() + 1];
    // For each block that the current value is alive in: where that ends.
    let mut ends = vec![None; blocks.len()];
    let mut touched = Vec::new();
    let mut visits = 0u64;
    for mut value in values(module, body, &blocks, &labels) {
        while let Some((block, at)) = value.uses.pop() {
            if ends[block].is_none() {
                touched.push(block);
                if block != value.block {
                    let before = blocks[block].predecessors.iter();
                    value
                        .uses
                        .extend(before.map(|&block| (block, blocks[block].instructions.end)));
                }
            }
            ends[block] = ends[block].max(Some(at));
            visits += 1;
        }
        limits::LIVENESS_VISITS.check(visits)?;
        for block in touched.drain(..) {
            let start = match block == value.block {
                true => value.at,
                false => blocks[block].instructions.start,
            };
            changes[start] += value.words;
            changes[ends[block].take().map_or(start, |end| end.max(start))] -= value.words;
        }
    }
    let pressures = changes.iter().scan(0, |live, change| {
        *live += change;
        Some(*live)
    });
    Ok(pressures.max().unwrap_or(0) as u64)
}

/// The blocks in order, and the place of each label among them. Parameters join the first block.
fn blocks(module: &Module<'_>, body: &[Instruction<'_>]) -> (Vec<Block>, FxHashMap<u32, usize>) {
    let mut blocks = vec![Block::default()];
    let mut labels = FxHashMap::default();
    for (at, inst) in body.iter().enumerate() {
        if let (Op::Label, &[label]) = (inst.op, inst.operands) {
            if !labels.is_empty() {
                blocks.push(Block {
                    instructions: at..at,
                    predecessors: Vec::new(),
                });
            }
            labels.insert(label, blocks.len() - 1);
        }
        let last = blocks.len() - 1;
        blocks[last].instructions.end = at + 1;
    }
    let results = body.iter().filter_map(Instruction::typed_result);
    let wide: FxHashSet<Id> = results
        .filter(|it| module.ty(it.0).is_wide())
        .map(|it| it.1)
        .collect();
    for from in 0..blocks.len() {
        for inst in &body[blocks[from].instructions.clone()] {
            let mut targets = Vec::new();
            match (inst.op, inst.operands) {
                (Op::Branch, [target, ..]) => targets.push(*target),
                (Op::BranchConditional, [_, then, otherwise, ..]) => {
                    targets.extend([then, otherwise])
                }
                (Op::Switch, [selector, default, ..]) => {
                    let constant = module.constant(*selector);
                    let is_wide = wide.contains(selector)
                        || constant.is_some_and(|it| module.ty(it.ty).is_wide());
                    targets.push(*default);
                    targets.extend(inst.cases(is_wide).map(|(_, label)| label));
                }
                _ => {}
            }
            for &to in targets.iter().filter_map(|label| labels.get(label)) {
                blocks[to].predecessors.push(from);
            }
        }
    }
    (blocks, labels)
}

fn values(
    module: &Module<'_>,
    body: &[Instruction<'_>],
    blocks: &[Block],
    labels: &FxHashMap<u32, usize>,
) -> impl Iterator<Item = Value> + use<> {
    let placed = || {
        let blocks = blocks.iter().enumerate();
        blocks.flat_map(|(block, it)| it.instructions.clone().map(move |at| (block, at, body[at])))
    };
    let mut values = FxHashMap::default();
    for (block, at, inst) in placed().filter(|(_, _, inst)| inst.op != Op::Undef) {
        if let Some((ty, id)) = inst.typed_result() {
            let words =
                u64::from(module.ty(ty).size.words).min(limits::SHADER_WORDS.maximum) as i64;
            let uses = Vec::new();
            values.insert(
                id,
                Value {
                    block,
                    at,
                    words,
                    uses,
                },
            );
        }
    }
    let mut note = |id: &u32, place| {
        if let Some(value) = values.get_mut(id) {
            value.uses.push(place);
        }
    };
    for (block, at, inst) in placed() {
        if inst.op == Op::Phi {
            for [id, label] in inst.after(2).as_chunks().0 {
                if let Some(&from) = labels.get(label) {
                    note(id, (from, blocks[from].instructions.end));
                }
            }
        } else {
            for id in inst.used_ids() {
                note(&id, (block, at));
            }
        }
    }
    values.into_values()
}
