//! Replaces a short loop with one copy of its body for each iteration.
//!
//! The copies keep their exits, so a loop with only a bound is unrolled like any other. Folding
//! then removes the exits that the counters decide.

use std::mem;

use crate::analysis::loops::Ledger;
use crate::ir::edit::{Copier, Substitution, enclose};
use crate::ir::{Block, Inst, Jump, Loop, LoopHint, Module, Values};

/// The most trips of a loop that is unrolled.
const MAX_TRIPS: u64 = 32;
/// A loop of up to this many trips is unrolled if its body is small.
const FEW_TRIPS: u64 = 16;
/// The most instructions in a small body. Inner loops go first, and count as they then are. Beside
/// a larger body, the cost of looping is too little to be worth the copies.
const SMALL_BODY: usize = 128;
/// The most instructions that any other loop may add.
const MAX_GROWTH: usize = 160;
/// The same two limits for a loop that the source asks to have unrolled.
const MAX_ASKED_TRIPS: u64 = 1024;
const MAX_ASKED_GROWTH: usize = 8192;
/// No loop is unrolled that would take its function past this many instructions.
const MAX_FUNCTION_SIZE: usize = 200_000;

pub(crate) fn run(module: &mut Module) -> bool {
    module.has_loops()
        && Ledger::edit(module, |function, ledger| {
            let mut unroller = Unroller {
                room: MAX_FUNCTION_SIZE.saturating_sub(size(&function.body)),
                values: &mut function.values,
                ledger,
                substitution: Substitution::default(),
                changed: false,
            };
            function
                .body
                .walk_blocks_mut(&mut |block| unroller.block(block));
            unroller
                .substitution
                .apply_to_block(&mut function.body, unroller.values);
            unroller.changed
        })
}

fn size(block: &Block) -> usize {
    let mut size = 0;
    block.walk(&mut |_| size += 1);
    size
}

struct Unroller<'a> {
    values: &'a mut Values,
    ledger: &'a mut Ledger,
    /// It is applied to each loop before that is copied, and to everything at the end.
    substitution: Substitution,
    room: usize,
    changed: bool,
}

impl Unroller<'_> {
    fn block(&mut self, block: &mut Block) {
        if !block.insts.iter().any(|inst| matches!(inst, Inst::Loop(_))) {
            return;
        }
        for inst in mem::take(&mut block.insts) {
            match inst {
                Inst::Loop(it) if self.admits(&it) => self.unroll(*it, &mut block.insts),
                _ => block.insts.push(inst),
            }
        }
    }

    /// Whether to unroll the loop. If so, its growth is taken from the function's room.
    fn admits(&mut self, it: &Loop) -> bool {
        let (max_trips, max_growth) = if it.hints.has(LoopHint::DONT_UNROLL) {
            return false;
        } else if it.hints.has(LoopHint::UNROLL) {
            (MAX_ASKED_TRIPS, MAX_ASKED_GROWTH)
        } else {
            (MAX_TRIPS, MAX_GROWTH)
        };
        let Some(trips) = it.trips.bound().filter(|&trips| trips <= max_trips) else {
            return false;
        };
        let iteration = size(&it.body) + size(&it.continuing);
        let growth = trips as usize * iteration;
        let is_small = trips <= FEW_TRIPS && iteration <= SMALL_BODY;
        // With one trip, the copy mostly takes the place of the loop itself.
        let fits = (is_small || trips == 1 || growth <= max_growth) && growth <= self.room;
        self.room -= if fits { growth } else { 0 };
        fits
    }

    fn unroll(&mut self, mut it: Loop, out: &mut Vec<Inst>) {
        self.ledger.record_unrolled(&it);
        for block in [&mut it.body, &mut it.continuing] {
            self.substitution.apply_to_block(block, self.values);
        }
        let last = self.last_iteration(&it.body);
        let carried = self.values.types(&it.continuing.params);
        enclose(&mut it.body, Jump::Continue, &carried, self.values, it.loc);

        let mut insts = Vec::new();
        let mut args = it.init;
        let trips = it.trips.bound().unwrap_or(0);
        for _ in 1..trips {
            let mut copier = Copier::within(self.values);
            for template in [&it.body, &it.continuing] {
                let mut copy = copier.instantiate(template, &args);
                insts.append(&mut copy.insts);
                args = copy.args;
            }
        }
        // The last trip takes the loop's own code.
        if trips > 0 {
            for mut own in [it.body, it.continuing] {
                self.substitution.replace_all(&own.params, &args);
                insts.append(&mut own.insts);
                args = own.args;
            }
        }
        let mut unrolled = Copier::within(self.values).instantiate(&last, &args);
        insts.append(&mut unrolled.insts);
        unrolled.insts = insts;

        let results = self.values.types(&it.results);
        enclose(&mut unrolled, Jump::Break, &results, self.values, it.loc);
        self.substitution.replace_all(&it.results, &unrolled.args);
        out.append(&mut unrolled.insts);
        self.changed = true;
    }

    /// The body for the iteration that is known to leave the loop. Folding may not see that it
    /// does, as when the bound comes from a range, so the paths to a `continue` are cut here.
    fn last_iteration(&mut self, body: &Block) -> Block {
        let mut last = body.clone();
        self.cut(&mut last, false);
        last
    }

    /// Removes from the end of `block` the code that can only lead to a `continue`.
    /// `merge_continues` tells that nothing but a `continue` follows the block's construct.
    fn cut(&mut self, block: &mut Block, merge_continues: bool) {
        let mut only_continues = match block.jump {
            Jump::Continue => true,
            Jump::Merge => merge_continues,
            _ => false,
        };
        while only_continues && let Some(mut inst) = block.insts.pop() {
            if !self.may_leave(&inst) {
                self.ledger
                    .record_unreached(vec![inst], &mut Substitution::default(), self.values);
                continue;
            }
            if let Inst::If(it) = &mut inst {
                self.cut(&mut it.then, true);
                self.cut(&mut it.otherwise, true);
                let is_gone = |arm: &Block| arm.insts.is_empty() && arm.jump == Jump::Unreachable;
                if is_gone(&it.then) {
                    mem::swap(&mut it.then, &mut it.otherwise);
                } else if !is_gone(&it.otherwise) {
                    block.insts.push(inst);
                    break;
                }
                block.insts.append(&mut it.then.insts);
                block.end_like(&mut it.then);
                only_continues = false;
            } else {
                block.insts.push(inst);
                break;
            }
        }
        if only_continues {
            block.end_unreachable();
        }
        block.for_each_exit_mut(Jump::Continue, &mut Block::end_unreachable);
    }

    /// Whether control may get out of the loop from inside `inst`, or never get out of `inst`.
    fn may_leave(&self, inst: &Inst) -> bool {
        let ways_out = [Jump::Break, Jump::Return, Jump::Unreachable];
        inst.is_left_by_any(&ways_out) || self.ledger.discarding.inst(inst)
    }
}
