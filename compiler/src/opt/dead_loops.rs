//! Removes the loops that leave nothing behind. One that may not end stays, so that a shader which
//! would hang still does.

use crate::analysis::loops::{Ledger, terminates};
use crate::analysis::range::Ranges;
use crate::analysis::usage::writes_memory;
use crate::ir::{Inst, Jump, Module};

pub(crate) fn run(module: &mut Module) -> bool {
    module.has_loops()
        && Ledger::edit(module, |function, ledger| {
            let mut ranges = Ranges::default();
            let mut changed = false;
            function.body.walk_blocks_mut(&mut |block| {
                block.insts.retain(|inst| {
                    let Inst::Loop(it) = inst else { return true };
                    let around = ledger.surroundings(&function.values);
                    let mut range_of = |value| ranges.of(value, &function.values);
                    let is_dead = is_idle(inst) && terminates(it, around, &mut range_of);
                    if is_dead {
                        ledger.record_removed(it);
                        changed = true;
                    }
                    !is_dead
                });
            });
            changed
        })
}

/// Whether the loop has no result and no effect. Dead inner loops and calls are gone by now.
fn is_idle(it: &Inst) -> bool {
    let acts = |inst: &Inst| writes_memory(inst) || matches!(inst, Inst::Call(_) | Inst::Loop(_));
    it.results().is_empty()
        && !it.is_left_by_any(&[Jump::Return, Jump::Discard])
        && !it.blocks().any(|block| block.any(&acts))
}
