//! Moves the blocks that end in a `break` or a `return` behind their loop.
//!
//! The earliest block runs first. So the lanes that come to such a block now wait there for each
//! other, and it runs once, where it would have run for a few of them in each iteration.

use smallvec::SmallVec;

use crate::cpu::bytecode::{Block, BlockId, Exit};

/// The blocks no longer lie in the order of their code afterwards.
pub(super) fn postpone(blocks: &mut Vec<Block>) {
    let sources = sources(blocks);
    let mut order: Vec<usize> = (0..blocks.len()).collect();
    let mut places: Vec<BlockId> = (0..blocks.len() as BlockId).collect();
    // For each block, the latest header that it was found to lead back to.
    let mut leads_to = vec![None; blocks.len()];
    for header in 0..blocks.len() {
        let back_edges = sources[header].iter().filter(|&&source| source >= header);
        let mut unvisited: Vec<usize> = back_edges.copied().collect();
        let first = places[header];
        let last = unvisited.iter().map(|&source| places[source]).max();
        let Some(last) = last.filter(|&last| last > first) else {
            continue;
        };
        leads_to[header] = Some(header);
        while let Some(block) = unvisited.pop() {
            if places[block] > first && leads_to[block].replace(header) != Some(header) {
                unvisited.extend(&sources[block]);
            }
        }
        let body = &mut order[first as usize..=last as usize];
        body.sort_by_cached_key(|&block| leads_to[block] != Some(header));
        for (place, &block) in (first..).zip(&*body) {
            places[block] = place;
        }
    }
    let mut old: Vec<Option<Block>> = blocks.drain(..).map(Some).collect();
    blocks.extend(order.into_iter().filter_map(|block| old[block].take()));
    for block in blocks {
        block.exit.retarget(&places);
    }
}

/// For each block, those of its own function that go to it.
///
/// The block after a call has no other source, so the two stay together.
fn sources(blocks: &[Block]) -> Vec<SmallVec<[usize; 2]>> {
    let mut sources = vec![SmallVec::new(); blocks.len()];
    for (id, block) in (0..).zip(blocks) {
        let mut add = |target: BlockId| sources[target as usize].push(id as usize);
        match &block.exit {
            Exit::Call(_) => add(id + 1),
            exit => exit.each_target(id, add),
        }
    }
    sources
}
