//! Which blocks dominate which, so that a use of a value that may not have been computed is refused.
//!
//! This is the iterative algorithm of Cooper, Harvey and Kennedy. Structured control flow has no
//! loop with two entries, so one pass over the forward edges is enough.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use snout_spirv::Id;

/// For each block that the first reaches, its place in the dominator tree: the preorder numbers of
/// all that it dominates.
#[derive(Default)]
pub(super) struct Dominance(FxHashMap<Id, Range<usize>>);

impl Dominance {
    pub(super) fn of<'a>(first: Id, successors: impl Fn(Id) -> &'a [Id]) -> Dominance {
        let order = reverse_postorder(first, &successors);
        let indices: FxHashMap<Id, usize> = order.iter().copied().zip(0..).collect();
        let mut predecessors = vec![Vec::new(); order.len()];
        for (index, &label) in order.iter().enumerate() {
            let targets = successors(label).iter().map(|target| indices[target]);
            for target in targets.filter(|&target| target > index) {
                predecessors[target].push(index);
            }
        }
        let parents = immediate_dominators(&predecessors);
        let mut sizes = vec![1; order.len()];
        for index in (1..order.len()).rev() {
            sizes[parents[index]] += sizes[index];
        }
        let mut starts = vec![0; order.len()];
        let mut next_child = vec![1; order.len()];
        for index in 1..order.len() {
            starts[index] = next_child[parents[index]];
            next_child[parents[index]] += sizes[index];
            next_child[index] = starts[index] + 1;
        }
        let ranges = starts.into_iter().zip(sizes);
        let ranges = ranges.map(|(start, size)| start..start + size);
        Dominance(order.into_iter().zip(ranges).collect())
    }

    /// The numbers of the blocks that this one dominates, starting with its own.
    pub(super) fn dominated_by(&self, label: Id) -> Range<usize> {
        self.0.get(&label).cloned().unwrap_or_default()
    }
}

/// That of each block is the common ancestor of its earlier predecessors.
fn immediate_dominators(predecessors: &[Vec<usize>]) -> Vec<usize> {
    let mut parents = vec![0; predecessors.len()];
    // The block whose walks last passed each one. A walk that meets an earlier one can stop, which
    // keeps a merge block with many predecessors from taking quadratic time.
    let mut passed_by = vec![0; predecessors.len()];
    for (block, earlier) in predecessors.iter().enumerate() {
        let common = earlier.iter().copied().reduce(|mut common, mut next| {
            while next != common && passed_by[next] != block {
                let later = if next > common {
                    &mut next
                } else {
                    &mut common
                };
                passed_by[*later] = block;
                *later = parents[*later];
            }
            common
        });
        parents[block] = common.unwrap_or(0);
    }
    parents
}

fn reverse_postorder<'a>(first: Id, successors: &impl Fn(Id) -> &'a [Id]) -> Vec<Id> {
    let mut order = Vec::new();
    let mut seen = FxHashSet::from_iter([first]);
    let mut stack = vec![(first, successors(first).iter())];
    while let Some((label, rest)) = stack.last_mut() {
        match rest.find(|&&next| seen.insert(next)) {
            Some(&next) => stack.push((next, successors(next).iter())),
            None => {
                order.push(*label);
                stack.pop();
            }
        }
    }
    order.reverse();
    order
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_block_dominates_those_that_cannot_be_reached_without_it() {
        const BLOCKS: Id = 12;
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..200 {
            // Each block leads to the next or a later one, and the last to none.
            let mut targets = |from| [(); 2].map(|()| random.u32(from + 1..BLOCKS.min(from + 5)));
            let mut edges: Vec<Vec<Id>> = (0..BLOCKS - 1).map(|it| targets(it).into()).collect();
            edges.push(Vec::new());
            let successors = |label: Id| &edges[label as usize][..];
            let dominance = Dominance::of(0, successors);
            let reached = reverse_postorder(0, &successors);
            for &block in &reached {
                let cut = |label| {
                    if label == block {
                        &[]
                    } else {
                        successors(label)
                    }
                };
                let bypassed = reverse_postorder(0, &cut);
                for &other in reached.iter().filter(|&&it| it != block) {
                    let own = dominance.dominated_by(other).start;
                    let dominates = dominance.dominated_by(block).contains(&own);
                    assert_eq!(dominates, !bypassed.contains(&other), "{edges:?}");
                }
            }
        }
    }
}
