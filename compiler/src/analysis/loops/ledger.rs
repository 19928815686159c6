//! Keeps what was known of each copy of a source loop when a pass took it away.

use std::cell::Cell;
use std::mem;

use cranelift_entity::PrimaryMap;

use super::{Surroundings, count_trips};
use crate::analysis::range::Ranges;
use crate::analysis::tables::Tables;
use crate::analysis::usage::Discarding;
use crate::ir::edit::Substitution;
use crate::ir::{Block, Function, Inst, Loop, LoopId, Module, SourceLoop, Values};

/// A module's ledger, held apart while a pass changes the functions, with the facts about the
/// module that solving a loop takes.
pub(crate) struct Ledger {
    entries: PrimaryMap<LoopId, SourceLoop>,
    pub(crate) tables: Tables,
    pub(crate) discarding: Discarding,
    steps: Cell<u64>,
}

impl Ledger {
    /// Runs a pass on each function with the ledger at hand. Returns whether any changed.
    pub(crate) fn edit(
        module: &mut Module,
        mut pass: impl FnMut(&mut Function, &mut Ledger) -> bool,
    ) -> bool {
        let mut ledger = Ledger {
            entries: mem::take(&mut module.loops),
            tables: Tables::of(module),
            discarding: Discarding::of(module),
            steps: Cell::new(module.analysis_steps),
        };
        let mut changed = false;
        for function in module.functions.values_mut() {
            changed |= pass(function, &mut ledger);
        }
        module.loops = ledger.entries;
        module.analysis_steps = ledger.steps.get();
        changed
    }

    pub(crate) fn surroundings<'a>(&'a self, values: &'a Values) -> Surroundings<'a> {
        Surroundings {
            values,
            tables: &self.tables,
            discarding: &self.discarding,
            steps: &self.steps,
        }
    }

    pub(crate) fn record_unrolled(&mut self, copy: &Loop) {
        self.record_removed(copy);
        if let Some(id) = copy.source {
            self.entries[id].unrolled = true;
        }
    }

    pub(crate) fn record_removed(&mut self, copy: &Loop) {
        if let Some(id) = copy.source {
            copy.trips.join_into(&mut self.entries[id].retired);
        }
    }

    /// Solves and records the loops in code that never runs, and is about to be dropped.
    pub(crate) fn record_unreached(
        &mut self,
        dead: Vec<Inst>,
        substitution: &mut Substitution,
        values: &mut Values,
    ) {
        if self.entries.is_empty() {
            return;
        }
        let mut dead = Block {
            insts: dead,
            ..Block::default()
        };
        substitution.apply_to_block(&mut dead, values);
        let mut ranges = Ranges::default();
        dead.walk(&mut |inst| {
            if let Inst::Loop(copy) = inst
                && let Some(id) = copy.source
            {
                let solved = count_trips(copy, self.surroundings(values), &mut ranges);
                let trips = copy.trips.best(solved.trips);
                trips.join_into(&mut self.entries[id].unreached);
            }
        });
    }
}
