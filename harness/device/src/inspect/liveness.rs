//! The most values of a function that are alive at once.
//!
//! Each value is followed from its uses back to its definition. That gives, in each block on the
//! way, one span of instructions over which it is alive. Adding up the spans gives the pressure at
//! every instruction.

use std::ops::Range;

use rustc_hash::FxHashMap;
use spirv::Op;

use super::module::Module;
use crate::Result;
use crate::limits::Limit;
use crate::reader::Inst;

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

pub(super) fn most_live(module: &Module<'_>, body: &[Inst<'_>]) -> Result<u64> {
    let (blocks, labels) = blocks(module, body);
    let mut changes = vec![0i64; body.len() + 1];
    // For each block that the current value is alive in: where that ends.
    let (mut ends, mut touched) = (vec![None; blocks.len()], Vec::new());
    let mut visits = 0;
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
        Limit::LIVENESS_VISITS.check(visits)?;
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
fn blocks(module: &Module<'_>, body: &[Inst<'_>]) -> (Vec<Block>, FxHashMap<u32, usize>) {
    let (mut blocks, mut labels) = (vec![Block::default()], FxHashMap::default());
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
    let mut wide = rustc_hash::FxHashSet::default();
    for from in 0..blocks.len() {
        for &inst in &body[blocks[from].instructions.clone()] {
            let result = module.result(inst);
            wide.extend(
                result
                    .filter(|&(ty, _)| module.ty(ty).words == 2)
                    .map(|(_, id)| id),
            );
            let (targets, step) = match (inst.op, inst.operands) {
                (Op::Branch, targets) => (targets, 1),
                (Op::BranchConditional, all) => (all.get(1..3).unwrap_or_default(), 1),
                // Between two labels stands a literal as wide as the selector.
                (Op::Switch, [selector, rest @ ..]) => {
                    (rest, 2 + usize::from(wide.contains(selector)))
                }
                _ => continue,
            };
            for to in targets
                .iter()
                .step_by(step)
                .filter_map(|label| labels.get(label))
            {
                blocks[*to].predecessors.push(from);
            }
        }
    }
    (blocks, labels)
}

fn values(
    module: &Module<'_>,
    body: &[Inst<'_>],
    blocks: &[Block],
    labels: &FxHashMap<u32, usize>,
) -> impl Iterator<Item = Value> + use<> {
    let placed = || {
        let blocks = blocks.iter().enumerate();
        blocks.flat_map(|(block, it)| it.instructions.clone().map(move |at| (block, at, body[at])))
    };
    let mut values = FxHashMap::default();
    for (block, at, inst) in placed().filter(|(_, _, inst)| inst.op != Op::Undef) {
        if let Some((ty, id)) = module.result(inst) {
            let words = module.ty(ty).words.min(Limit::SHADER_WORDS.maximum) as i64;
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
            let first = if module.result(inst).is_some() { 2 } else { 0 };
            let literals = literals(inst.op);
            let operands = (first..).zip(inst.after(first));
            for (_, id) in operands.filter(|(index, _)| !literals.contains(index)) {
                note(id, (block, at));
            }
        }
    }
    values.into_values()
}

/// The operands that are numbers, and so could be mistaken for ids.
fn literals(op: Op) -> Range<usize> {
    use Op::*;
    let (one, from) = (|at| at..at + 1, |at| at..usize::MAX);
    match op {
        Line | SelectionMerge | LoopMerge => from(0),
        BranchConditional | Switch => from(1),
        Store | CopyMemory => from(2),
        Load | CompositeExtract | ArrayLength => from(3),
        CompositeInsert | VectorShuffle => from(4),
        Variable => one(2),
        ExtInst | ImageWrite | GroupNonUniformBallotBitCount => one(3),
        ImageSampleImplicitLod
        | ImageSampleExplicitLod
        | ImageSampleProjImplicitLod
        | ImageSampleProjExplicitLod
        | ImageFetch
        | ImageRead => one(4),
        ImageSampleDrefImplicitLod
        | ImageSampleDrefExplicitLod
        | ImageSampleProjDrefImplicitLod
        | ImageSampleProjDrefExplicitLod
        | ImageGather
        | ImageDrefGather => one(5),
        _ if (GroupNonUniformIAdd as u32..=GroupNonUniformLogicalXor as u32)
            .contains(&(op as u32)) =>
        {
            one(3)
        }
        _ => 0..0,
    }
}
