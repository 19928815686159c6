//! The running totals behind a shader's [`Counters`].

use crate::cpu::bytecode::Program;
use crate::{Counters, LoopCounts, TripRange};

/// What one shader has done so far.
pub(in crate::cpu) struct Tally {
    pub(in crate::cpu) executed: u64,
    /// One for each of the program's counted loops.
    pub(super) loops: Vec<LoopCounts>,
}

impl Tally {
    pub(in crate::cpu) fn new(program: &Program) -> Self {
        let loops = program.loops.iter().map(|counted| LoopCounts {
            header: counted.header,
            ..LoopCounts::default()
        });
        Self {
            executed: 0,
            loops: loops.collect(),
        }
    }

    pub(in crate::cpu) fn counters(&self) -> Counters {
        let mut loops = self.loops.clone();
        loops.retain(|counts| counts.left.is_some() || counts.discarded.is_some());
        loops.sort_by_key(|counts| counts.header);
        Counters {
            executed: self.executed,
            loops,
        }
    }
}

/// Widens a range to hold `trips`.
pub(super) fn include(range: &mut Option<TripRange>, trips: u64) {
    let range = range.get_or_insert(TripRange {
        min: trips,
        max: trips,
    });
    range.min = range.min.min(trips);
    range.max = range.max.max(trips);
}
