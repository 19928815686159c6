//! Runs the batches of one command on the idle threads of the current [`rayon`] pool.
//!
//! A thread only *rehearses* a batch: it changes no memory, and keeps a record of all that the batch
//! did. Between rehearsals of its own, the command's thread *performs* the records in order: it makes
//! the same changes and counts as if it had run them. It does run any batch that met a limit, so an
//! error comes where it would on one thread. Nothing can show who ran what, or how many batches were
//! rehearsed.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard};

use super::bus::{Bus, Entry, Private};
use super::registers::Saved;
use super::{Machine, Mask, Registers, Tally};
use crate::cpu::Shader;
use crate::cpu::bytecode::{Program, Reg};
use crate::cpu::memory::{Canvas, Loan, Memory};
use crate::cpu::work::Work;
use crate::{ImageView, Result};

/// Waking the other threads repays for so many batches of the [least work](crate::cpu::Tuning::shared_work).
const LEAST_BATCHES: u64 = 64;

/// The most memory in the records of one [`Round`], and in one thread's registers.
const MOST_BYTES: usize = 16 << 20;

/// Some batches of one shader, which are numbered in their order.
pub(in crate::cpu) trait Batches: Sync {
    fn count(&self) -> usize;

    fn lanes(&self, batch: usize) -> usize;

    /// Sets a batch's inputs, and gives the lanes that are not helpers.
    fn set_inputs(&self, batch: usize, program: &Program, regs: &mut Registers) -> Mask;

    /// The work that making the batch took.
    fn work_before(&self, _batch: usize) -> u64 {
        0
    }

    /// Takes the outputs of the lanes that were not discarded.
    fn finish(&self, _batch: usize, _: Mask, _: &mut Registers, _: &mut dyn Canvas) -> Result<()> {
        Ok(())
    }

    /// The registers that `finish` reads, besides the program's outputs.
    fn also_read(&self) -> &[Reg] {
        &[]
    }

    /// The images that `finish` writes.
    fn attachments(&self) -> Vec<ImageView> {
        Vec::new()
    }
}

/// What one thread rehearses with. No two share a cache line.
#[repr(align(128))]
pub(super) struct Helper {
    machine: Machine,
    private: Private,
}

/// All that a batch did.
struct Rehearsal {
    work: u64,
    tally: Tally,
    journal: Vec<Entry>,
    survivors: Mask,
    outputs: Saved,
}

/// Some batches that threads take in turn, while the memory that they read stays as it is.
struct Round<'a> {
    program: &'a Program,
    memory: &'a Memory,
    batches: &'a dyn Batches,
    /// The first that no thread has taken, and the end of those that are of use.
    next: AtomicUsize,
    end: AtomicUsize,
    /// The sums over the records so far.
    work: AtomicU64,
    bytes: AtomicUsize,
    /// Those that wait to be performed.
    records: Mutex<BTreeMap<usize, Rehearsal>>,
}

/// What the batches of a round have changed so far.
struct Performed<'a> {
    /// The first batch that has not.
    next: usize,
    tally: &'a mut Tally,
    canvas: Loan,
    /// The stores, which must wait until no thread reads the memory.
    journals: Vec<Vec<Entry>>,
    result: Result<()>,
}

/// The threads that could help, with the current one.
pub(in crate::cpu) fn threads() -> usize {
    // Outside a pool, asking for the number would start the global one.
    rayon::current_thread_index().map_or(1, |_| rayon::current_num_threads())
}

impl Machine {
    /// Runs batches, with the effects that they have in their order.
    pub(in crate::cpu) fn run_all(
        &mut self,
        shader: &mut Shader,
        memory: &mut Memory,
        batches: &dyn Batches,
    ) -> Result<()> {
        let count = batches.count();
        let mut next = 0;
        while next < count {
            let least = self.tuning.shared_work;
            let work_to_come = self
                .command
                .recent_work
                .saturating_mul((count - next) as u64);
            let is_large = self.command.recent_work >= least
                && work_to_come >= least.saturating_mul(LEAST_BATCHES);
            if is_large && count - next > 1 && self.may_share(&shader.program, memory, batches) {
                next = self.run_round(shader, memory, batches, next..count)?;
            }
            if next < count {
                self.run_one(next, shader, memory, batches)?;
                next += 1;
            }
        }
        Ok(())
    }

    fn may_share(&mut self, program: &Program, memory: &Memory, batches: &dyn Batches) -> bool {
        if self.command.is_shareable.is_none() {
            let is_shareable = threads() > 1
                && program.row_bytes(batches.lanes(0)) <= MOST_BYTES
                && self.are_batches_independent(program, &batches.attachments(), memory);
            self.command.is_shareable = Some(is_shareable);
        }
        self.command.is_shareable == Some(true)
    }

    fn run_one(
        &mut self,
        batch: usize,
        shader: &mut Shader,
        memory: &mut Memory,
        batches: &dyn Batches,
    ) -> Result<()> {
        memory.work.spend(batches.work_before(batch))?;
        self.begin(&shader.program, batches.lanes(batch));
        let real = batches.set_inputs(batch, &shader.program, &mut self.regs);
        let before = memory.work.left();
        let survivors = self.run(shader, memory, real)?;
        self.command.recent_work = before - memory.work.left();
        batches.finish(batch, survivors, &mut self.regs, memory)
    }

    /// Shares the first few of some batches among the threads, and gives the next one.
    fn run_round(
        &mut self,
        Shader { program, tally }: &mut Shader,
        memory: &mut Memory,
        batches: &dyn Batches,
        range: Range<usize>,
    ) -> Result<usize> {
        let mut helpers = std::mem::take(&mut self.command.helpers);
        helpers.resize_with(threads(), || Helper {
            machine: self.twin(),
            private: Private::default(),
        });
        let mut performed = Performed {
            next: range.start,
            tally,
            canvas: memory.lend(&batches.attachments()),
            journals: Vec::new(),
            result: Ok(()),
        };
        let round = &Round {
            program,
            memory,
            batches,
            next: range.start.into(),
            end: range.end.into(),
            work: 0.into(),
            bytes: 0.into(),
            records: Mutex::default(),
        };
        let (own, others) = helpers.split_first_mut().expect("this thread is one");
        rayon::in_place_scope(|scope| {
            for helper in others {
                scope.spawn(move |_| while round.rehearse_next(helper) {});
            }
            while round.rehearse_next(own) {
                self.perform_ready(round, &mut performed);
            }
        });
        self.perform_ready(round, &mut performed);

        let started = round.next.load(Relaxed).min(range.end) - range.start;
        self.command.recent_work = round.work.load(Relaxed) / started as u64;
        self.command.is_shareable = Some(round.end.load(Relaxed) == range.end);
        self.command.helpers = helpers;
        memory.take_back(performed.canvas);
        for entry in performed.journals.iter().flatten() {
            entry.replay(&self.handles, memory);
        }
        performed.result.map(|()| performed.next)
    }

    /// Performs the records whose turn it is, as far as the work allows.
    fn perform_ready(&mut self, round: &Round<'_>, performed: &mut Performed<'_>) {
        let batches = round.batches;
        while performed.result.is_ok() {
            let batch = performed.next;
            let Some(record) = round.records().remove(&batch) else {
                return;
            };
            let work = batches.work_before(batch) + record.work;
            if performed.canvas.work().spend(work).is_err() {
                return round.end_at(batch);
            }
            performed.next += 1;
            performed.tally.append(record.tally);
            performed.journals.push(record.journal);
            self.begin(round.program, batches.lanes(batch));
            self.regs.restore(&record.outputs);
            let canvas = &mut performed.canvas;
            performed.result = batches.finish(batch, record.survivors, &mut self.regs, canvas);
        }
        round.end_at(performed.next);
    }
}

impl Round<'_> {
    /// Rehearses the next batch, or gives false if the round is over.
    fn rehearse_next(&self, helper: &mut Helper) -> bool {
        let is_full = self.bytes.load(Relaxed) > MOST_BYTES;
        if is_full || self.work.load(Relaxed) > self.memory.work.left() {
            return false;
        }
        let batch = self.next.fetch_add(1, Relaxed);
        if batch >= self.end.load(Relaxed) {
            return false;
        }
        match helper.rehearse(batch, self.program, self.memory, self.batches) {
            Some(record) => {
                self.bytes.fetch_add(record.bytes(), Relaxed);
                self.work.fetch_add(record.work, Relaxed);
                self.records().insert(batch, record);
            }
            None => self.end_at(batch),
        }
        true
    }

    /// No batch is of use from one on that met a limit.
    fn end_at(&self, batch: usize) {
        self.end.fetch_min(batch, Relaxed);
    }

    fn records(&self) -> MutexGuard<'_, BTreeMap<usize, Rehearsal>> {
        self.records.lock().expect("no thread panics with the lock")
    }
}

impl Helper {
    /// There is no record of a batch that meets a limit.
    fn rehearse(
        &mut self,
        batch: usize,
        program: &Program,
        memory: &Memory,
        batches: &dyn Batches,
    ) -> Option<Rehearsal> {
        let Self { machine, private } = self;
        let allowed = memory.work.left();
        private.work = Work::new(allowed);
        let mut tally = Tally::new(program);
        machine.begin(program, batches.lanes(batch));
        let real = batches.set_inputs(batch, program, &mut machine.regs);
        let survivors = machine.run_on(Bus::Apart(memory, private), program, &mut tally, real);
        let journal = std::mem::take(&mut private.journal);
        let outputs = program.outputs.iter().map(|port| port.reg);
        Some(Rehearsal {
            survivors: survivors.ok().filter(|_| private.work.left() > 0)?,
            work: allowed - private.work.left(),
            tally,
            journal,
            outputs: machine
                .regs
                .save(outputs.chain(batches.also_read().iter().copied())),
        })
    }
}

impl Rehearsal {
    fn bytes(&self) -> usize {
        size_of::<Self>() + size_of_val(self.journal.as_slice()) + self.outputs.bytes()
    }
}
