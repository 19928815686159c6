//! Notes each loop's trip count on it, and replaces its results with their values.
//!
//! Constants are folded on the way, so a loop that starts where another ended is solved in the
//! same run.

use super::fold::known_result;
use crate::analysis::loops::{Counters, Ledger, count_trips, exit_values};
use crate::analysis::range::Ranges;
use crate::ir::edit::Substitution;
use crate::ir::{Block, Def, Inst, Loop, Module, Values};

pub(crate) fn run(module: &mut Module) -> bool {
    module.has_loops()
        && Ledger::edit(module, |function, ledger| {
            let mut solver = Solver {
                values: &mut function.values,
                ledger,
                ranges: Ranges::default(),
                substitution: Substitution::default(),
                changed: false,
            };
            solver.block(&mut function.body);
            solver.changed || solver.substitution.applied
        })
}

struct Solver<'a> {
    values: &'a mut Values,
    ledger: &'a Ledger,
    ranges: Ranges,
    substitution: Substitution,
    changed: bool,
}

impl Solver<'_> {
    fn block(&mut self, block: &mut Block) {
        for inst in &mut block.insts {
            self.substitution.apply_to_inst(inst, self.values);
            if let Some(known) = known_result(inst, self.values, &self.ledger.tables) {
                self.substitution.replace(inst.results()[0], known);
            }
            if let Inst::Loop(it) = inst {
                self.bound_counters(it);
            }
            inst.blocks_mut().for_each(|inner| self.block(inner));
            if let Inst::Loop(it) = inst {
                self.solve(it);
            }
        }
        self.substitution.apply_to_jump(block);
    }

    /// An inner loop that runs up to an outer counter is bounded by that counter's range.
    fn bound_counters(&mut self, it: &Loop) {
        let Some(bound) = it.trips.bound() else {
            return;
        };
        let counters = Counters::of(it, self.values);
        for &param in &it.body.params {
            if let Some(counter) = counters.get(param) {
                self.ranges.assume(param, counter.range(bound));
            }
        }
    }

    fn solve(&mut self, it: &mut Loop) {
        if it.trips.exact().is_none() {
            let solution = count_trips(it, self.ledger.surroundings(self.values), &mut self.ranges);
            let trips = it.trips.best(solution.trips);
            self.changed |= trips != it.trips;
            it.trips = trips;
            // The count must stay true, whatever we or a driver would otherwise do to floats.
            for value in solution.relies_on {
                if let Def::Op(operation) = &mut self.values[value] {
                    operation.exact = true;
                }
            }
        }
        let around = self.ledger.surroundings(self.values);
        for (result, constant) in exit_values(it, around, &mut self.ranges) {
            self.substitution
                .replace(result, self.values.constant(constant));
        }
    }
}
