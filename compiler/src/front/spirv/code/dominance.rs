//! Which blocks dominate which, so that a use of a value that may not have been computed is refused.
//!
//! This is the iterative algorithm of Cooper, Harvey and Kennedy. Structured control flow has no
//! loop with two entries, so one pass over the forward edges is enough.

use std::ops::Range;

use rustc_hash::FxHashMap;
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
        let mut parents = vec![0; order.len()];
        for (index, earlier) in predecessors.iter().enumerate() {
            // From the last one back, the walks up the tree do not retrace one another.
            let earlier = earlier.iter().rev().copied();
            let common = earlier.reduce(|a, b| common_ancestor(&parents, a, b));
            parents[index] = common.unwrap_or(0);
        }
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

fn common_ancestor(parents: &[usize], mut a: usize, mut b: usize) -> usize {
    while a != b {
        let later = if a > b { &mut a } else { &mut b };
        *later = parents[*later];
    }
    a
}

fn reverse_postorder<'a>(first: Id, successors: &impl Fn(Id) -> &'a [Id]) -> Vec<Id> {
    let mut order = Vec::new();
    let mut seen = rustc_hash::FxHashSet::from_iter([first]);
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
