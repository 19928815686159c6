//! What is known of each loop of the source, over all its copies.

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;

use crate::ir::{Inst, LoopId, Module, TripCount};

/// The trip count of one loop of the source.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LoopReport {
    /// The function that it is in and its order there, such as `main#1`. Overloads share a count.
    pub name: String,
    /// The file that it is written in, if its unit is a file.
    pub file: Option<String>,
    /// The line in that file, or else in the test file.
    pub line: u32,
    /// How often control returns to the top, if that is known and the same in all copies.
    pub trips: Option<u64>,
    /// A proven bound on the trips of all copies.
    pub max_trips: Option<u64>,
    /// Whether it was unrolled, and no copy of it remains.
    pub unrolled: bool,
    /// Whether all its copies that can run remain, so that a device can count all its trips.
    pub is_whole: bool,
}

/// Joins the ledger with the copies that remain. The reports are in source order.
pub(crate) fn report_loops(module: &Module) -> Vec<LoopReport> {
    let mut remaining: SecondaryMap<LoopId, Option<TripCount>> = SecondaryMap::new();
    for function in module.functions.values() {
        function.body.walk(&mut |inst| {
            if let Inst::Loop(copy) = inst
                && let Some(id) = copy.source
            {
                copy.trips.join_into(&mut remaining[id]);
            }
        });
    }
    let mut orders: FxHashMap<&str, u32> = FxHashMap::default();
    let mut reports = Vec::new();
    for (id, entry) in &module.loops {
        let order = orders.entry(&entry.function).or_default();
        *order += 1;
        // Copies that never run say nothing about those that do.
        let reached = entry.retired.into_iter().chain(remaining[id]);
        let trips = reached.reduce(TripCount::join).or(entry.unreached);
        reports.push(LoopReport {
            name: format!("{}#{order}", entry.function),
            file: entry.file.clone(),
            line: entry.line,
            trips: trips.and_then(TripCount::exact),
            max_trips: trips.and_then(TripCount::bound),
            unrolled: entry.unrolled && remaining[id].is_none(),
            is_whole: entry.retired.is_none(),
        });
    }
    reports
}
