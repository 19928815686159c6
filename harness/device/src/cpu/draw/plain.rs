//! The plain path of fragments, which runs the shader for every pixel.
//!
//! Batches wait in a queue, so that those of many shapes can be shared among threads.

use smallvec::SmallVec;

use super::blocks::{Blocks, CENTRE};
use super::fragment::Context;
use super::interpolate::{DEPTH, Gradients, Input, PIXEL};
use super::output::{Targets, Tested};
use crate::cpu::bytecode::{Program, Reg};
use crate::cpu::machine::{self, Batches, Mask, Registers};
use crate::cpu::memory::Canvas;
use crate::cpu::work;
use crate::{Draw, ImageView, Result};

/// The batches that wait for each thread.
const QUEUED: usize = 256;

/// What the fragments of one shape have in common.
#[derive(Clone)]
pub(super) struct Facet {
    /// How each of the shader's inputs varies.
    pub(super) inputs: SmallVec<[Input; 16]>,
    pub(super) gradients: Gradients,
    pub(super) is_front: bool,
}

impl Facet {
    fn prepare(&self, blocks: &Blocks, regs: &mut Registers) {
        blocks.set_places(PIXEL, CENTRE, regs);
        self.gradients.prepare(&self.inputs, regs);
    }
}

/// A batch that waits.
pub(super) struct Queued {
    facet: Facet,
    blocks: Blocks,
    /// The covered lanes that no early test has failed.
    lanes: Mask,
    work: u64,
}

pub(super) struct PlainPath<'a, 'c> {
    pub(super) context: &'a mut Context<'c>,
    pub(super) targets: &'a Targets,
    pub(super) queue: &'a mut Vec<Queued>,
}

impl PlainPath<'_, '_> {
    /// Draws a batch, now or at the next [flush](Self::flush). Finding its pixels took `work`.
    pub(super) fn push(&mut self, facet: &Facet, blocks: &Blocks, work: u64) -> Result<()> {
        let mut work = work + blocks.lanes() as u64 * work::FRAGMENT;
        let mut lanes = blocks.covered;
        let program = self.context.shader.as_ref().map(|shader| &shader.program);
        let is_tested_now =
            self.targets.has_tests() && program.is_none_or(|it| it.early_fragment_tests);
        if is_tested_now || program.is_none() {
            self.context.memory.work.spend(std::mem::take(&mut work))?;
            self.context.machine.begin_without_program(blocks.lanes());
            let regs = &mut self.context.machine.regs;
            facet.prepare(blocks, regs);
            let unshaded = Tested::unshaded(facet.is_front);
            lanes = self
                .targets
                .test(blocks, lanes, unshaded, regs, self.context.memory);
        }
        let Some(program) = program.filter(|_| !lanes.is_empty()) else {
            return Ok(());
        };
        // No batch may wait while its code, or an attachment that it could read, changes.
        let may_wait = program.is_tight && !is_tested_now;
        self.queue.push(Queued {
            facet: facet.clone(),
            blocks: blocks.clone(),
            lanes,
            work,
        });
        if !may_wait || self.queue.len() > QUEUED * (machine::threads() - 1) {
            self.flush()?;
        }
        Ok(())
    }

    pub(super) fn flush(&mut self) -> Result<()> {
        let Context {
            draw,
            shader,
            machine,
            memory,
        } = self.context;
        let Some(shader) = shader else {
            return Ok(());
        };
        let fragments = Fragments {
            draw,
            targets: self.targets,
            shaded: [false, true].map(|is_front| Tested::shaded(is_front, &shader.program)),
            are_tests_late: !shader.program.early_fragment_tests,
            queue: self.queue,
        };
        let result = machine.run_all(shader, memory, &fragments);
        self.queue.clear();
        result
    }
}

/// The batches of the queue.
struct Fragments<'a> {
    draw: &'a Draw<'a>,
    targets: &'a Targets,
    /// For the back and for the front.
    shaded: [Tested; 2],
    are_tests_late: bool,
    queue: &'a [Queued],
}

impl Fragments<'_> {
    fn late_tests(&self, facet: &Facet) -> Option<Tested> {
        self.are_tests_late
            .then_some(self.shaded[usize::from(facet.is_front)])
    }
}

impl Batches for Fragments<'_> {
    fn count(&self) -> usize {
        self.queue.len()
    }

    fn lanes(&self, batch: usize) -> usize {
        self.queue[batch].blocks.lanes()
    }

    fn set_inputs(&self, batch: usize, program: &Program, regs: &mut Registers) -> Mask {
        let Queued {
            facet,
            blocks,
            lanes,
            ..
        } = &self.queue[batch];
        facet.prepare(blocks, regs);
        if let Some(tested) = self.late_tests(facet) {
            tested.preset(self.draw, regs);
        }
        for (port, input) in program.inputs.iter().zip(&facet.inputs) {
            input.set(port.reg, lanes, regs);
        }
        *lanes
    }

    fn work_before(&self, batch: usize) -> u64 {
        self.queue[batch].work
    }

    fn finish(
        &self,
        batch: usize,
        mut lanes: Mask,
        regs: &mut Registers,
        canvas: &mut dyn Canvas,
    ) -> Result<()> {
        let Queued { facet, blocks, .. } = &self.queue[batch];
        if let Some(tested) = self.late_tests(facet) {
            lanes = self.targets.test(blocks, lanes, tested, regs, canvas);
        }
        self.targets.write(blocks, lanes, regs, canvas)
    }

    fn also_read(&self) -> &[Reg] {
        if self.targets.has_tests() {
            &[DEPTH]
        } else {
            &[]
        }
    }

    fn attachments(&self) -> Vec<ImageView> {
        let all = self
            .draw
            .color_attachments
            .iter()
            .chain([&self.draw.depth_stencil_attachment]);
        all.flatten().copied().collect()
    }
}
