//! Computes once what several branches compute, ahead of the first of them.
//!
//! Value numbering leaves these alone, since neither copy is visible from the other. The one that
//! stays may now run when none of the branches does, so only cheap instructions move.

use std::collections::hash_map::Entry;
use std::hash::Hash;
use std::mem;

use cranelift_entity::{EntitySet, PrimaryMap};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::value_numbering::key;
use crate::ir::edit::Substitution;
use crate::ir::{Block, Def, Inst, Module, Operation, Place, Value, Values, Variable, VariableId};

pub(crate) fn run(module: &mut Module) -> bool {
    let mut changed = false;
    for function in module.functions.values_mut() {
        let inner = function.body.insts.iter().flat_map(Inst::blocks);
        let enclosed = inner.map(Block::instruction_count).sum();
        if enclosed == 0 {
            continue;
        }
        let mut planner = Planner {
            variables: &module.variables,
            values: &mut function.values,
            substitution: Substitution::default(),
            operations: FxHashMap::with_capacity_and_hasher(enclosed, FxBuildHasher),
            loads: FxHashMap::default(),
            open: Vec::new(),
            clock: 0,
            plan: Plan::default(),
        };
        planner.block(&mut function.body, true);
        let mut plan = planner.plan;
        if !plan.removed.is_empty() {
            plan.apply(&mut function.body, &mut 0);
            changed = true;
        }
    }
    changed
}

/// An instruction's number in program order, where a construct comes before its contents.
type Time = u32;

/// The first instruction to compute something, and where it stands by now.
type First = (Value, Time);

#[derive(Default)]
struct Plan {
    /// The results of the instructions that leave their places.
    removed: EntitySet<Value>,
    /// What goes before the construct of each time, operands first.
    moved: FxHashMap<Time, Vec<Inst>>,
    /// Where each moved instruction ends up, for it may move more than once.
    homes: FxHashMap<Value, Time>,
}

impl Plan {
    fn apply(&mut self, block: &mut Block, clock: &mut Time) {
        let kept = Vec::with_capacity(block.insts.len());
        for mut inst in mem::replace(&mut block.insts, kept) {
            *clock += 1;
            let now = *clock;
            if inst.is_construct() {
                let arrivals = self.moved.remove(&now).into_iter().flatten();
                let arrivals = arrivals.filter(|it| self.homes[&it.results()[0]] == now);
                block.insts.extend(arrivals);
                inst.blocks_mut().for_each(|inner| self.apply(inner, clock));
            } else if inst.results().iter().any(|&it| self.removed.contains(it)) {
                continue;
            }
            block.insts.push(inst);
        }
    }
}

/// A block that the walk is in.
struct OpenBlock {
    /// The time of its first instruction.
    start: Time,
    /// The time of each of its constructs so far, and that of the last instruction inside.
    constructs: Vec<(Time, Time)>,
}

struct Planner<'a> {
    variables: &'a PrimaryMap<VariableId, Variable>,
    values: &'a mut Values,
    substitution: Substitution,
    operations: FxHashMap<Operation, First>,
    loads: FxHashMap<Place, First>,
    open: Vec<OpenBlock>,
    clock: Time,
    plan: Plan,
}

impl Planner<'_> {
    fn block(&mut self, block: &mut Block, shares: bool) {
        self.open.push(OpenBlock {
            start: self.clock + 1,
            constructs: Vec::new(),
        });
        let depth = self.open.len() - 1;
        for inst in &mut block.insts {
            self.clock += 1;
            self.substitution.apply_to_inst(inst, self.values);
            if !inst.is_construct() {
                // Until the first construct, nothing can be hidden in one.
                if shares && (depth > 0 || !self.open[0].constructs.is_empty()) {
                    self.share(inst);
                }
                continue;
            }
            let position = self.open[depth].constructs.len();
            let start = self.clock;
            self.open[depth].constructs.push((start, Time::MAX));
            if let Inst::Loop(it) = inst {
                self.block(&mut it.body, shares);
                // It sees the body's parameters, which no block around both of them does.
                self.block(&mut it.continuing, false);
            } else {
                inst.blocks_mut()
                    .for_each(|inner| self.block(inner, shares));
            }
            self.open[depth].constructs[position].1 = self.clock;
        }
        self.substitution.apply_to_jump(block);
        self.open.pop();
    }

    fn share(&mut self, inst: &Inst) {
        let own = |result| (self.open.len() > 1).then_some((result, self.clock));
        let first = match inst {
            Inst::Op(value) => match self.values.as_operation(*value) {
                Some(&it) if !it.op.is_costly() => {
                    earlier(&mut self.operations, key(it), own(*value))
                }
                _ => None,
            },
            Inst::Load { result, place }
                if self.variables[place.variable].storage.is_read_only()
                    && place.is_constant(self.values) =>
            {
                earlier(&mut self.loads, place.clone(), own(*result))
            }
            _ => None,
        };
        let Some(&mut (kept, ref mut time)) = first else {
            return;
        };
        if let Some(construct) = hidden_in(&self.open, *time) {
            *time = construct;
            let mut moved = inst.clone();
            moved.results_mut()[0] = kept;
            self.plan.removed.insert(kept);
            self.plan.homes.insert(kept, construct);
            self.plan.moved.entry(construct).or_default().push(moved);
        }
        self.merge(inst.results()[0], kept);
    }

    fn merge(&mut self, copy: Value, kept: Value) {
        let is_exact = self.values.as_operation(copy).is_some_and(|it| it.exact);
        if let Def::Op(operation) = &mut self.values[kept] {
            operation.exact |= is_exact;
        }
        self.substitution.replace(copy, kept);
        self.plan.removed.insert(copy);
    }
}

/// The entry for `key`. If there is none, `new` becomes it.
fn earlier<K: Hash + Eq>(
    table: &mut FxHashMap<K, First>,
    key: K,
    new: Option<First>,
) -> Option<&mut First> {
    match (table.entry(key), new) {
        (Entry::Occupied(first), _) => return Some(first.into_mut()),
        (Entry::Vacant(entry), Some(new)) => _ = entry.insert(new),
        (Entry::Vacant(_), None) => {}
    }
    None
}

/// The construct, in a block that is still open, that hides the instruction of this time.
fn hidden_in(open: &[OpenBlock], time: Time) -> Option<Time> {
    let around = &open[open.partition_point(|block| block.start <= time) - 1];
    let begun = around
        .constructs
        .partition_point(|&(start, _)| start < time);
    let &(start, end) = around.constructs[..begun].last()?;
    (time <= end).then_some(start)
}
