//! Whether one batch of a command could see what another does.

use rustc_hash::FxHashSet;

use super::Machine;
use crate::ImageView;
use crate::cpu::bytecode::{Address, Instr, Program, Reg};
use crate::cpu::memory::{Bound, Memory, Stored};

/// The buffers and images that instructions may reach.
#[derive(Default)]
struct Reached {
    known: FxHashSet<Stored>,
    any_bound_buffer: bool,
    any_bound_image: bool,
    any_buffer: bool,
}

impl Machine {
    /// Whether the program reads no buffer or image that it writes, and reaches none of the images
    /// that are `drawn` to meanwhile.
    pub(super) fn are_batches_independent(
        &self,
        program: &Program,
        drawn: &[ImageView],
        memory: &Memory,
    ) -> bool {
        let (mut read, mut written) = (Reached::default(), Reached::default());
        for instr in &program.code {
            match instr {
                Instr::Load { from, .. } => self.add_buffer(program, from, &mut read),
                Instr::Store { to, .. } => self.add_buffer(program, to, &mut written),
                Instr::Atomic(atomic) => {
                    self.add_buffer(program, &atomic.at, &mut read);
                    self.add_buffer(program, &atomic.at, &mut written);
                }
                Instr::ReadImage(it) if it.reads_texels() => {
                    self.add_image(program, it.handle, &mut read)
                }
                Instr::WriteImage(it) => {
                    self.add_image(program, it.handle, &mut written);
                    if it.atomic.is_some() {
                        self.add_image(program, it.handle, &mut read);
                    }
                }
                _ => {}
            }
        }
        let [read, written] = [read, written].map(|reached| self.all_of(reached, memory));
        let is_reached = |view: &ImageView| {
            [&read, &written]
                .iter()
                .any(|it| it.contains(&Stored::Image(view.image)))
        };
        // The log of notes keeps the first of each finding, and follows accesses across batches.
        !program.watched.by_notes && read.is_disjoint(&written) && !drawn.iter().any(is_reached)
    }

    fn add_buffer(&self, program: &Program, at: &Address, reached: &mut Reached) {
        match program.constant(at.slot) {
            _ if at.is_physical => reached.any_buffer = true,
            Some(slot) => reached
                .known
                .extend(Bound::in_slot(&self.slots, slot).stored()),
            None => reached.any_bound_buffer = true,
        }
    }

    fn add_image(&self, program: &Program, handle: Reg, reached: &mut Reached) {
        match program.constant(handle) {
            Some(handle) => reached
                .known
                .extend(self.handles.view(handle).map(|it| it.stored)),
            None => reached.any_bound_image = true,
        }
    }

    fn all_of(&self, reached: Reached, memory: &Memory) -> FxHashSet<Stored> {
        let mut all = reached.known;
        if reached.any_buffer {
            all.extend(memory.buffer_ids().map(Stored::Buffer));
        }
        if reached.any_bound_buffer {
            all.extend(self.slots.iter().filter_map(|bound| bound.stored()));
        }
        if reached.any_bound_image {
            all.extend(self.handles.views().map(|view| view.stored));
        }
        all
    }
}
