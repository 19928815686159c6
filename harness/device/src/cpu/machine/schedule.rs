//! Control flow: which lanes run which block next.
//!
//! Lanes that part ways wait on a stack of masks, sorted by block, and the earliest block that has
//! lanes runs next. The decoder places a construct's merge block after all the blocks inside it,
//! and a loop's back edge last in the loop. So lanes meet again at each merge block and at each
//! back edge, `break`, `continue`, `return` and fall-through need no cases of their own, and a block
//! that no lane reaches costs nothing. A workgroup is one batch, so a barrier need not wait.
//! [`tighten`](crate::cpu::tighten) may later move a block that leaves a loop behind the back edge.

use super::bus::Bus;
use super::emitted::Emitted;
use super::images::Strips;
use super::packing::Waste;
use super::tally::{Tally, include};
use super::{Machine, Mask, Registers};
use crate::cpu::alu::{CHUNK, Op, vectorised};
use crate::cpu::bytecode::{Block, BlockId, Exit, Program, Reg, Switch};
use crate::cpu::memory::Bound;
use crate::cpu::texture::Handles;
use crate::cpu::work;
use crate::{Error, Result};

/// Lanes that wait to run a block.
pub(super) struct Waiting {
    block: BlockId,
    lanes: Mask,
}

/// A call that has not returned.
pub(super) struct Frame {
    /// The lanes that made the call, and the block where they go on.
    caller: Waiting,
    /// The caller's [`Batch::frame_base`].
    base: usize,
}

/// One run of a program.
pub(super) struct Batch<'a> {
    pub(super) program: &'a Program,
    pub(super) regs: &'a mut Registers,
    pub(super) emitted: &'a mut Emitted,
    pub(super) memory: Bus<'a>,
    pub(super) slots: &'a [Bound],
    pub(super) handles: &'a Handles,
    pub(super) strips: &'a mut Option<Box<Strips>>,
    pub(super) tally: &'a mut Tally,

    /// The lanes that run the current block.
    pub(super) active: Mask,
    /// The lanes that were not killed. Only an undefined derivative reads the registers of others.
    live: Mask,
    /// The live lanes that are not helpers.
    pub(super) real: Mask,
    /// The number of lanes that are both active and real.
    pub(super) counted: u64,

    /// By falling block within each call.
    waiting: &'a mut Vec<Waiting>,
    frames: &'a mut Vec<Frame>,
    /// Where the current call's part of `waiting` starts.
    frame_base: usize,

    budget: Budget,
    pub(super) waste: Waste,
    /// The pairs of lanes that have [changed places](super::packing), in order.
    pub(super) swapped: &'a mut Vec<[u16; 2]>,
}

/// The steps that lanes have taken.
struct Budget {
    limit: u64,
    /// The steps of the active lanes that [`Reg::STEPS`] does not hold yet.
    unbooked: u64,
    /// The steps that can be taken before any lane could be past the limit.
    headroom: u64,
    /// What the work of each block is multiplied by.
    width: u64,
}

impl<'a> Batch<'a> {
    pub(super) fn new(
        machine: &'a mut Machine,
        memory: Bus<'a>,
        program: &'a Program,
        tally: &'a mut Tally,
        live: Mask,
        real: Mask,
    ) -> Self {
        machine.waiting.clear();
        machine.frames.clear();
        machine.swapped.clear();
        machine.regs.set_uniform(Reg::ACTIVE, 1);
        Self {
            program,
            regs: &mut machine.regs,
            emitted: &mut machine.emitted,
            memory,
            slots: &machine.slots,
            handles: &machine.handles,
            strips: &mut machine.strips,
            tally,
            active: live,
            live,
            real,
            counted: real.count(),
            waiting: &mut machine.waiting,
            frames: &mut machine.frames,
            frame_base: 0,
            waste: Waste::new(program),
            swapped: &mut machine.swapped,
            budget: Budget {
                limit: machine.step_limit,
                unbooked: 0,
                headroom: machine.step_limit,
                width: work::of_width(machine.lanes.div_ceil(CHUNK) as u64),
            },
        }
    }

    /// Runs every lane to its end, and gives those that are still real.
    pub(super) fn run(&mut self) -> Result<Mask> {
        // Masks are wide, so what works on them is inlined into one loop with vector instructions.
        vectorised!(self.regs.vectors, { self.run_blocks() })
    }

    #[inline(always)]
    fn run_blocks(&mut self) -> Result<Mask> {
        let program = self.program;
        let mut next = Some(0);
        while let Some(id) = next {
            let block = &program.blocks[id as usize];
            self.charge(block)?;
            self.execute(&program.code[block.indices()])?;
            next = self.leave(id, &block.exit);
            if next.is_some_and(|next| next <= id) && self.waste.is_high() {
                self.pack_lanes();
            }
        }
        if !self.swapped.is_empty() {
            self.unpack_lanes();
        }
        self.regs.set_all_active();
        Ok(self.real)
    }

    /// Sends the active lanes on their ways, and gives the next block to run.
    #[inline(always)]
    fn leave(&mut self, block: BlockId, exit: &Exit) -> Option<BlockId> {
        let shared_target = match *exit {
            Exit::Jump(target) => Some(target),
            Exit::Branch {
                condition,
                then,
                otherwise,
            } => self.branch(condition, then, otherwise),
            Exit::Switch(ref switch) => self.switch(switch),
            Exit::Call(entry) => {
                let caller = Waiting {
                    block: block + 1,
                    lanes: self.active,
                };
                self.frames.push(Frame {
                    caller,
                    base: self.frame_base,
                });
                self.frame_base = self.waiting.len();
                return Some(entry);
            }
            Exit::Return => None,
            Exit::Kill => {
                self.demote();
                self.live = self.live - self.active;
                None
            }
        };
        if let Some(target) = shared_target {
            match self.waiting[self.frame_base..].last() {
                Some(earliest) if earliest.block <= target => self.wait(target, self.active),
                _ => return Some(target),
            }
        }
        self.resume()
    }

    /// Gives the block that all active lanes go to, or else makes each wait at its own.
    #[inline(always)]
    fn branch(&mut self, condition: Reg, then: BlockId, otherwise: BlockId) -> Option<BlockId> {
        if let Some(value) = self.regs.uniform(condition) {
            return Some(if value == 0 { otherwise } else { then });
        }
        let taken = self.regs.mask(condition) & self.active;
        if taken.is_empty() {
            Some(otherwise)
        } else if taken == self.active {
            Some(then)
        } else {
            self.wait(otherwise, self.active - taken);
            self.wait(then, taken);
            None
        }
    }

    /// Like [`Self::branch`].
    fn switch(&mut self, switch: &Switch) -> Option<BlockId> {
        if switch
            .selector
            .iter()
            .all(|&word| self.regs.uniform(word).is_some())
        {
            return Some(switch.target(self.regs.get_wide(switch.selector, 0)));
        }
        for lane in self.active.lanes() {
            let target = switch.target(self.regs.get_wide(switch.selector, lane));
            self.waiting_at(target).insert(lane);
        }
        None
    }

    #[inline(always)]
    fn wait(&mut self, block: BlockId, lanes: Mask) {
        *self.waiting_at(block) |= lanes;
    }

    #[inline(always)]
    fn waiting_at(&mut self, block: BlockId) -> &mut Mask {
        let in_frame = &self.waiting[self.frame_base..];
        let at = self.frame_base + in_frame.partition_point(|entry| entry.block > block);
        if self
            .waiting
            .get(at)
            .is_none_or(|entry| entry.block != block)
        {
            self.waiting.insert(
                at,
                Waiting {
                    block,
                    lanes: Mask::EMPTY,
                },
            );
        }
        &mut self.waiting[at].lanes
    }

    /// Activates the lanes at the earliest block of this call, or else returns to the caller.
    #[inline(always)]
    fn resume(&mut self) -> Option<BlockId> {
        loop {
            let next = if self.waiting.len() > self.frame_base {
                self.waiting.pop()?
            } else {
                let frame = self.frames.pop()?;
                self.frame_base = frame.base;
                frame.caller
            };
            let lanes = next.lanes & self.live;
            if !lanes.is_empty() {
                self.activate(lanes);
                return Some(next.block);
            }
        }
    }

    #[inline(always)]
    pub(super) fn activate(&mut self, lanes: Mask) {
        if lanes == self.active {
            return;
        }
        self.book_steps();
        self.active = lanes;
        self.regs.set_active(&lanes);
        self.counted = (lanes & self.real).count();
        self.waste.set_active(&lanes, self.regs.active_chunks());
        if lanes == self.live {
            self.regs.set_uniform(Reg::ACTIVE, 1);
        } else {
            self.regs.set_mask(Reg::ACTIVE, &lanes);
        }
    }

    /// Every set of lanes but the active ones.
    pub(super) fn masks(&mut self) -> impl Iterator<Item = &mut Mask> {
        let callers = self.frames.iter_mut().map(|frame| &mut frame.caller);
        let waiting = self.waiting.iter_mut().chain(callers);
        let waiting = waiting.map(|entry| &mut entry.lanes);
        waiting.chain([&mut self.live, &mut self.real])
    }

    /// Discards the fragments of the active lanes, which go on as helpers.
    pub(super) fn demote(&mut self) {
        for (counted, counts) in self.program.loops.iter().zip(&mut self.tally.loops) {
            for lane in (self.active & self.real).lanes() {
                if let Some(trips) = self.regs.get(counted.counter, lane).checked_sub(1) {
                    include(&mut counts.discarded, trips.into());
                }
            }
        }
        self.real = self.real - self.active;
        self.counted = 0;
    }

    /// Records the back edges that the active lanes took in a loop that they now leave.
    pub(super) fn leave_loop(&mut self, index: usize) {
        let counter = self.program.loops[index].counter;
        for lane in (self.active & self.real).lanes() {
            let trips = self.regs.get(counter, lane).saturating_sub(1);
            include(&mut self.tally.loops[index].left, trips.into());
        }
        self.regs.select(counter, Reg::ACTIVE, Reg::ZERO, counter);
    }

    /// Counts a block that the active lanes are about to run.
    #[inline(always)]
    fn charge(&mut self, block: &Block) -> Result<()> {
        self.tally.executed += u64::from(block.executed) * self.counted;
        self.waste.charge(block);
        let budget = &mut self.budget;
        self.memory.work().spend(block.work * budget.width)?;
        budget.unbooked += u64::from(block.steps);
        match budget.headroom.checked_sub(block.steps.into()) {
            Some(headroom) => budget.headroom = headroom,
            None => self.check_steps()?,
        }
        Ok(())
    }

    /// Fails if a lane is past the step limit, and otherwise finds out how far all are from it.
    #[cold]
    fn check_steps(&mut self) -> Result<()> {
        self.book_steps();
        let steps = self
            .live
            .lanes()
            .map(|lane| self.regs.get(Reg::STEPS, lane));
        let most = u64::from(steps.max().unwrap_or(0));
        self.budget.headroom = self
            .budget
            .limit
            .checked_sub(most)
            .ok_or(Error::StepLimit {
                stage: self.program.stage,
                maximum: self.budget.limit,
            })?;
        Ok(())
    }

    pub(super) fn book_steps(&mut self) {
        let steps = std::mem::take(&mut self.budget.unbooked) as u32;
        if steps == 0 {
            return;
        }
        self.regs.set_uniform(Reg::SCRATCH, steps);
        self.regs.apply(
            Op::AddIf,
            Reg::STEPS,
            &[Reg::ACTIVE, Reg::STEPS, Reg::SCRATCH],
        );
    }
}
