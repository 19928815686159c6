//! Loop analysis: how often control returns to the top of a loop, and what it leaves behind.
//!
//! A count is never a guess. The part of the loop that decides its exits is [sliced](slice) out and
//! [run](machine) on ranges, at the real bit widths, so that integers wrap and floats round as they
//! will on a device. What is not known, such as a uniform, is a range too, and a branch on it runs
//! both ways: an exit that may be taken leaves only a bound.
//!
//! There are two ways to run it. Where [counters](induction) step by constants, there is a
//! [closed form](closed_form) for when their comparisons change, and any count is within reach.
//! Otherwise the run steps through up to [`MAX_STEPPED_TRIPS`] iterations.
//!
//! An *iteration* is one run of the body, and a *trip* is a return to the top. The last iteration
//! leaves the loop, so there is one more iteration than there are trips.

mod closed_form;
mod induction;
mod knowable;
mod ledger;
mod machine;
pub(crate) mod report;
mod slice;

use std::cell::Cell;

use crate::analysis::range::Ranges;
use crate::analysis::tables::Tables;
use crate::analysis::usage::Discarding;
use crate::ir::{Block, Constant, Inst, Loop, TripCount, Value, Values};
pub(crate) use induction::Counters;
pub(crate) use ledger::Ledger;
use machine::Machine;
use slice::Slice;

/// The most trips that are counted one by one.
const MAX_STEPPED_TRIPS: u64 = 65_536;
/// The most instructions that are run to find a loop's exit values.
const MAX_EXIT_VALUE_WORK: u64 = 4_000_000;

/// What analysis needs to know of the module around a loop.
#[derive(Clone, Copy)]
pub(crate) struct Surroundings<'a> {
    pub(crate) values: &'a Values,
    pub(crate) tables: &'a Tables,
    pub(crate) discarding: &'a Discarding,
    /// The instructions that all runs in the module have taken.
    steps: &'a Cell<u64>,
}

pub(crate) struct Solution {
    pub(crate) trips: TripCount,
    /// The operations whose rounding the count may rest on.
    pub(crate) relies_on: Vec<Value>,
}

pub(crate) fn count_trips(it: &Loop, around: Surroundings, ranges: &mut Ranges) -> Solution {
    let slice = Slice::of_exits(it, around, ranges);
    let counters = Counters::of(&slice.it, &slice.values);
    let closed = closed_form::count_trips(&slice, &counters, around).trips;
    let mut trips = closed;
    if closed.exact().is_none() {
        let limit = closed.bound().unwrap_or(u64::MAX).min(MAX_STEPPED_TRIPS);
        let stepped = Machine::new(&slice, around).count_trips(limit, &counters);
        trips = closed.best(stepped);
    }
    // A closed form rests on integers alone.
    let relies_on = if trips == closed {
        Vec::new()
    } else {
        slice.operations
    };
    Solution { trips, relies_on }
}

/// Whether the loop surely ends, though perhaps only by counting through a whole type.
pub(crate) fn terminates(it: &Loop, around: Surroundings, ranges: &mut Ranges) -> bool {
    if it.trips.bound().is_some() {
        return true;
    }
    let slice = Slice::of_exits(it, around, ranges);
    let terminates_by =
        |counters: Counters| closed_form::count_trips(&slice, &counters, around).terminates;
    terminates_by(Counters::of(&slice.it, &slice.values))
        || Counters::visiting_every_value(&slice.it, &slice.values).any(terminates_by)
}

/// Those results of a loop with an exact count that are constants.
pub(crate) fn exit_values(
    it: &Loop,
    around: Surroundings,
    ranges: &mut Ranges,
) -> Vec<(Value, Constant)> {
    let Some(trips) = it.trips.exact().filter(|_| !it.results.is_empty()) else {
        return Vec::new();
    };
    let wanted = knowable::knowable_results(it, around);
    if wanted.is_empty() {
        return Vec::new();
    }
    let slice = Slice::new(it, &wanted, around, ranges);
    let counters = Counters::of(&slice.it, &slice.values);
    let mut machine = Machine::new(&slice, around);
    let is_affordable = trips <= MAX_STEPPED_TRIPS && work(&slice.it) <= MAX_EXIT_VALUE_WORK;
    if !is_affordable || !machine.step_to(trips, &counters) {
        machine.skip_to(trips, &counters);
    }
    let ranges = machine.last_iteration().into_iter().flatten();
    wanted
        .into_iter()
        .zip(ranges)
        .filter_map(|(result, range)| Some((result, range.as_constant()?)))
        .collect()
}

/// The most instructions that a run of the loop takes. An inner loop with no bound counts once.
fn work(it: &Loop) -> u64 {
    fn of_block(block: &Block) -> u64 {
        let costs = block.insts.iter().map(|inst| match inst {
            Inst::Loop(inner) => work(inner),
            _ => inst.blocks().map(of_block).fold(1, u64::saturating_add),
        });
        costs.fold(1, u64::saturating_add)
    }
    let iterations = it.trips.bound().unwrap_or(0).saturating_add(1);
    iterations.saturating_mul(of_block(&it.body).saturating_add(of_block(&it.continuing)))
}
