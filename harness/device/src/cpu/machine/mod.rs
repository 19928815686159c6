//! The interpreter, which runs a program for a batch of lanes in lockstep.
//!
//! A stage starts a batch with [`Machine::begin`], writes the inputs to the registers, calls
//! [`Machine::run`] and reads the outputs. Or it hands many to [`Machine::run_all`], which may
//! share them among threads.

mod buffers;
mod bus;
mod emitted;
mod execute;
mod images;
mod independence;
mod mask;
mod packing;
mod registers;
mod schedule;
mod subgroups;
mod tally;
mod team;
mod watch;

pub(super) use mask::{MAX_LANES, Mask};
pub(super) use registers::Registers;
pub(super) use tally::{Share, Tally};
pub(super) use team::{Batches, threads};

use super::alu::{CHUNK, Vectors};
use super::bytecode::{Program, Reg, WORD_BYTES};
use super::memory::{Bound, Memory};
use super::texture::Handles;
use super::{Shader, Tuning, tighten, work};
use crate::limits;
use crate::{Descriptor, Options, Result};
use bus::Bus;
use emitted::Emitted;
use images::Strips;
use schedule::{Batch, Frame, Waiting};
use team::Helper;

/// The bytes of rows that a batch aims to stay under, so that they stay in the processor's cache.
const CACHED_BYTES: usize = 1 << 20;

/// A lane's lookups repay making so many bytes of their images plain.
const PLAIN_BYTES: usize = 64;

/// The state of one stage's batches, kept from one to the next for its memory.
pub(super) struct Machine {
    pub(super) regs: Registers,
    pub(super) emitted: Emitted,
    /// What each of the program's resource slots refers to.
    slots: Vec<Bound>,
    handles: Handles,
    /// They are made for the first instruction on an image.
    strips: Option<Box<Strips>>,
    waiting: Vec<Waiting>,
    frames: Vec<Frame>,
    swapped: Vec<[u16; 2]>,
    step_limit: u64,
    lanes: usize,
    tuning: Tuning,
    command: Command,
}

/// What a machine has learnt of the command that it is bound for.
#[derive(Default)]
struct Command {
    /// The lanes that it is known to have, and how many those were at the last warm-up.
    lanes: usize,
    warmed_for: usize,
    /// That of the latest batches, for each.
    recent_work: u64,
    /// Whether other threads may help, once that has been asked.
    is_shareable: Option<bool>,
    helpers: Vec<Helper>,
}

impl Machine {
    pub(super) fn new(tuning: &Tuning) -> Self {
        Self {
            regs: Registers::new(Vectors::at_most(tuning.isa)),
            emitted: Emitted::default(),
            slots: Vec::new(),
            handles: Handles::default(),
            strips: None,
            waiting: Vec::new(),
            frames: Vec::new(),
            swapped: Vec::new(),
            step_limit: limits::STEPS.maximum,
            lanes: 0,
            tuning: tuning.clone(),
            command: Command::default(),
        }
    }

    /// Another machine that is bound as this one is.
    fn twin(&self) -> Self {
        Self {
            slots: self.slots.clone(),
            handles: self.handles.clone(),
            step_limit: self.step_limit,
            ..Self::new(&self.tuning)
        }
    }

    /// Starts a new test, keeping at most `kept_bytes` of registers.
    pub(super) fn reset(&mut self, options: &Options, kept_bytes: usize) {
        self.step_limit = options.step_limit.min(limits::MOST_STEPS);
        self.regs.trim(kept_bytes);
        self.emitted = Emitted::default();
        self.command = Command::default();
    }

    /// Connects a program's resource slots to the resources that the descriptors name.
    pub(super) fn bind(
        &mut self,
        program: &Program,
        descriptors: &[Descriptor],
        memory: &Memory,
    ) -> Result<()> {
        self.command = Command::default();
        self.announce_rows(program, memory);
        self.handles.bind(program, descriptors, memory)?;
        memory.bind(program, descriptors, &mut self.slots)
    }

    fn announce_rows(&self, program: &Program, memory: &Memory) {
        let workgroup: u32 = program.workgroup_size.iter().product();
        memory.announce(program.row_bytes(self.batch_lanes(program).max(workgroup as usize)));
    }

    /// Prepares for so many more lanes, by doing what only many lanes repay.
    pub(super) fn warm_up(&mut self, program: &mut Program, memory: &mut Memory, lanes: usize) {
        let command = &mut self.command;
        command.lanes = command.lanes.saturating_add(lanes);
        if command.lanes < self.tuning.warm_lanes.max(2 * command.warmed_for) {
            return;
        }
        command.warmed_for = command.lanes;
        self.handles
            .make_plain(memory, command.lanes.saturating_mul(PLAIN_BYTES));
        if !program.watched.by_notes && !std::mem::replace(&mut program.is_tight, true) {
            tighten::tighten(program);
            // Its batches may now be wider.
            self.announce_rows(program, memory);
        }
    }

    /// How many lanes a batch of this program should have at most: a whole number of chunks,
    /// and of subgroups if it can tell those.
    pub(super) fn batch_lanes(&self, program: &Program) -> usize {
        let cached = CACHED_BYTES / program.row_bytes(1);
        let unit = match program.uses_subgroups {
            true => CHUNK.max(program.subgroup_size as usize),
            false => CHUNK,
        };
        let lanes = cached.min(self.tuning.batch_lanes).max(unit) / unit * unit;
        // Tight code needs fewer rows.
        let is_wide = program.is_tight && !program.sees_its_batch();
        let widening = if is_wide { 4 } else { 1 };
        (lanes * widening).min(MAX_LANES)
    }

    /// Starts a batch with every register at its initial value.
    pub(super) fn begin(&mut self, program: &Program, lanes: usize) {
        self.regs
            .reset(&program.initial, program.temporaries as usize, lanes);
        self.lanes = lanes;
        subgroups::set_inputs(program, &mut self.regs, lanes);
    }

    /// Starts a batch that only computes in the scratch registers.
    pub(super) fn begin_without_program(&mut self, lanes: usize) {
        self.regs.reset(&[0; Reg::RESERVED as usize], 0, lanes);
    }

    /// Runs the batch to its end, and gives the lanes that are not helpers and were not discarded.
    ///
    /// `real` are the lanes that are not helpers. The rest of their quads run too if they can see them.
    pub(super) fn run(
        &mut self,
        shader: &mut Shader,
        memory: &mut Memory,
        real: Mask,
    ) -> Result<Mask> {
        self.run_on(
            Bus::Direct(memory),
            &shader.program,
            &mut shader.tally,
            real,
        )
    }

    fn run_on(
        &mut self,
        mut bus: Bus<'_>,
        program: &Program,
        tally: &mut Tally,
        real: Mask,
    ) -> Result<Mask> {
        let live = if program.uses_quads {
            real.whole_quads()
        } else {
            real
        };
        let lanes = self.lanes;
        bus.work()
            .spend(work::of_batch(program, lanes.div_ceil(CHUNK) as u64))?;
        if program.shared_words > 0 {
            bus.reset_shared((program.shared_words * WORD_BYTES) as usize);
        }
        let mut batch = Batch::new(self, bus, program, tally, live, real);
        batch.begin_watching(lanes);
        batch.run()
    }
}
