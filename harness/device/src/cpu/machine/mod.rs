//! The interpreter, which runs a program for a batch of lanes in lockstep.
//!
//! A stage starts a batch with [`Machine::begin`], writes the inputs to the registers, calls
//! [`Machine::run`] and reads the outputs.

mod buffers;
mod emitted;
mod execute;
mod images;
mod mask;
mod registers;
mod schedule;
mod subgroups;
mod tally;
mod watch;

pub(super) use mask::{MAX_LANES, Mask};
pub(super) use registers::Registers;
pub(super) use tally::{Share, Tally};

use super::alu::{CHUNK, Vectors};
use super::bytecode::{Program, Reg};
use super::memory::{Bound, Memory};
use super::texture::Handles;
use super::{Shader, Tuning, work};
use crate::limits;
use crate::{Descriptor, Options, Result};
use emitted::Emitted;
use schedule::{Batch, Frame, Waiting};

/// The bytes of rows that a batch aims to stay under, so that they stay in the processor's cache.
const CACHED_BYTES: usize = 1 << 20;

/// The state of one stage's batches, kept from one to the next for its memory.
pub(super) struct Machine {
    pub(super) regs: Registers,
    pub(super) emitted: Emitted,
    /// What each of the program's resource slots refers to.
    slots: Vec<Bound>,
    handles: Handles,
    waiting: Vec<Waiting>,
    frames: Vec<Frame>,
    max_lanes: usize,
    step_limit: u64,
    lanes: usize,
}

impl Machine {
    pub(super) fn new(tuning: &Tuning) -> Self {
        Self {
            regs: Registers::new(Vectors::at_most(tuning.isa)),
            emitted: Emitted::default(),
            slots: Vec::new(),
            handles: Handles::default(),
            waiting: Vec::new(),
            frames: Vec::new(),
            max_lanes: tuning.batch_lanes.clamp(CHUNK, MAX_LANES),
            step_limit: limits::STEPS.maximum,
            lanes: 0,
        }
    }

    /// Starts a new test, keeping at most `kept_bytes` of registers.
    pub(super) fn reset(&mut self, options: &Options, kept_bytes: usize) {
        // A lane counts its steps in one register, with room for the block that overruns.
        self.step_limit = options.step_limit.min(1 << 31);
        self.regs.trim(kept_bytes);
        self.emitted = Emitted::default();
    }

    /// Connects a program's resource slots to the resources that the descriptors name.
    pub(super) fn bind(
        &mut self,
        program: &Program,
        descriptors: &[Descriptor],
        memory: &Memory,
    ) -> Result<()> {
        self.handles.bind(program, descriptors, memory)?;
        memory.bind(program, descriptors, &mut self.slots)
    }

    /// How many lanes a batch of this program should have at most: a whole number of chunks,
    /// and of subgroups if it can tell those.
    pub(super) fn batch_lanes(&self, program: &Program) -> usize {
        let cached = CACHED_BYTES / size_of_val(program.initial.as_slice());
        let unit = match program.uses_subgroups {
            true => CHUNK.max(program.subgroup_size as usize),
            false => CHUNK,
        };
        cached.min(self.max_lanes).max(unit) / unit * unit
    }

    /// Starts a batch with every register at its initial value.
    pub(super) fn begin(&mut self, program: &Program, lanes: usize) {
        self.regs.reset(&program.initial, lanes);
        self.lanes = lanes;
        subgroups::set_inputs(program, &mut self.regs, lanes);
    }

    /// Starts a batch that only computes in the scratch registers.
    pub(super) fn begin_without_program(&mut self, lanes: usize) {
        self.regs.reset(&[0; Reg::RESERVED as usize], lanes);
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
        let live = if shader.program.uses_quads {
            real.whole_quads()
        } else {
            real
        };
        let chunks = self.lanes.div_ceil(CHUNK) as u64;
        memory.work.spend(work::of_batch(&shader.program, chunks))?;
        let lanes = self.lanes;
        let mut batch = Batch::new(self, shader, memory, live, real);
        batch.begin_watching(lanes);
        batch.run()
    }
}
