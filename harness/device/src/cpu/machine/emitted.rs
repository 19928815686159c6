//! The vertices that a batch of geometry shaders emits.

use super::{Mask, Registers};
use crate::cpu::bytecode::Program;
use crate::limits::VERTEX_STREAMS;

/// One emitted vertex.
#[derive(Clone, Copy)]
pub(in crate::cpu) struct Emission {
    pub(in crate::cpu) lane: usize,
    pub(in crate::cpu) stream: usize,
    /// How many vertices of its strip came before it.
    pub(in crate::cpu) place: u32,
    /// Where its outputs start in [`Emitted::words`].
    start: usize,
}

#[derive(Clone, Copy, Default)]
struct Lane {
    emitted: u32,
    strip_lengths: [u32; VERTEX_STREAMS],
}

#[derive(Default)]
pub(in crate::cpu) struct Emitted {
    lanes: Vec<Lane>,
    vertices: Vec<Emission>,
    words: Vec<u32>,
}

impl Emitted {
    /// Forgets the last batch.
    pub(in crate::cpu) fn begin(&mut self, lanes: usize) {
        self.lanes.clear();
        self.lanes.resize(lanes, Lane::default());
        self.vertices.clear();
        self.words.clear();
    }

    /// Takes a vertex from each of `lanes`, unless it has emitted all that the program declares.
    pub(super) fn emit(&mut self, program: &Program, regs: &Registers, lanes: Mask, stream: usize) {
        let most = program.modes.output_vertices.unwrap_or(0);
        for lane in lanes.lanes() {
            let state = &mut self.lanes[lane];
            if state.emitted == most {
                continue;
            }
            self.vertices.push(Emission {
                lane,
                stream,
                place: state.strip_lengths[stream],
                start: self.words.len(),
            });
            state.emitted += 1;
            state.strip_lengths[stream] += 1;
            let outputs = program.outputs.iter();
            self.words
                .extend(outputs.map(|port| regs.get(port.reg, lane)));
        }
    }

    pub(super) fn end_primitive(&mut self, lanes: Mask, stream: usize) {
        for lane in lanes.lanes() {
            self.lanes[lane].strip_lengths[stream] = 0;
        }
    }

    /// The vertices with their `outputs` words, as if each lane had run after the one before.
    pub(in crate::cpu) fn in_order(
        &mut self,
        outputs: usize,
    ) -> impl Iterator<Item = (Emission, &[u32])> {
        self.vertices.sort_by_key(|vertex| vertex.lane);
        let words = &self.words;
        self.vertices
            .iter()
            .map(move |&vertex| (vertex, &words[vertex.start..][..outputs]))
    }
}
