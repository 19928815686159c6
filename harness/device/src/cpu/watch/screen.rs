//! The quick look at shared memory.
//!
//! The time between two barriers is a *phase*. Each word has a stamp of the phase and the lane that
//! last wrote it, and another for its readers. Phases only rise, so no stamp is ever cleared.
//!
//! Most reads are in phases that write nothing, where they cannot race. Until a phase writes, its
//! reads are therefore only copied to a list, which the next barrier drops.

use super::{How, Watched};
use crate::Fault;
use crate::cpu::alu::{Bits, CHUNK, Chunk, Vectors, is_progression, vectorised};
use crate::cpu::bytecode::WORD_BYTES;
use crate::cpu::machine::Mask;

/// A stamp has the lane below this bit, and the phase from it up.
const PHASE: u64 = 1 << 16;

/// In place of a lane: several, or one that does not matter.
const SEVERAL: u64 = PHASE - 1;

/// In place of a lane: any, by atomics alone.
const ATOMICS: u64 = PHASE - 2;

/// So many chunks still fit in the processor's cache.
const MOST_DEFERRED: usize = 1 << 14;

/// An access. Each lane that takes part reaches the byte `offset` past its index.
#[derive(Clone, Copy)]
pub(in crate::cpu) struct Reach {
    pub(in crate::cpu) offset: u32,
    pub(in crate::cpu) lanes: Mask,
}

impl Reach {
    /// Calls `visit` with each lane that takes part, and the stamps of its word if that exists.
    #[inline(always)]
    fn each_word(
        &self,
        indices: &[Chunk],
        words: &mut [Stamps],
        mut visit: impl FnMut(u64, &mut Stamps),
    ) {
        let word = |index: u32| (index.saturating_add(self.offset) / WORD_BYTES) as usize;
        for (chunk, Chunk(indices)) in indices.iter().enumerate() {
            let (first, lanes) = ((chunk * CHUNK) as u64, self.lanes.chunk(chunk));
            if lanes == u16::MAX
                && is_progression(indices, WORD_BYTES)
                && let Some(run) = words.get_mut(word(indices[0])..)
                && let Some(run) = run.first_chunk_mut::<CHUNK>()
            {
                for (lane, stamps) in (first..).zip(run) {
                    visit(lane, stamps);
                }
                continue;
            }
            for within in Bits(lanes.into()) {
                if let Some(stamps) = words.get_mut(word(indices[within % CHUNK])) {
                    visit(first + within as u64, stamps);
                }
            }
        }
    }
}

#[derive(Clone, Copy, Default)]
struct Stamps {
    written: u64,
    read: u64,
}

#[derive(Default)]
pub(in crate::cpu) struct Screen {
    words: Vec<Stamps>,
    /// The least stamp of this phase, and of this workgroup.
    phase: u64,
    first_phase: u64,
    /// How many words this workgroup has yet to write.
    unwritten: usize,
    has_written: bool,
    deferred: Vec<Reach>,
    /// The indices of each of those in turn.
    deferred_indices: Vec<Chunk>,
}

impl Screen {
    pub(in crate::cpu) fn begin_workgroup(&mut self, words: u32, watched: &Watched) {
        self.words.resize(words as usize, Stamps::default());
        self.unwritten = self.words.len();
        self.phase += PHASE;
        self.first_phase = self.phase;
        let zeroed = watched.zeroed.iter();
        for word in zeroed.flat_map(|range| range.start..range.end.min(words)) {
            let stamp = &mut self.words[word as usize].written;
            self.unwritten -= usize::from(*stamp < self.phase);
            *stamp = self.phase;
        }
        self.barrier();
    }

    pub(in crate::cpu) fn barrier(&mut self) {
        self.phase += PHASE;
        self.has_written = false;
        self.deferred.clear();
        self.deferred_indices.clear();
    }

    /// `is_common` says that the one lane stands for several, which all write one value to one word.
    #[inline]
    pub(in crate::cpu) fn access(
        &mut self,
        vectors: Vectors,
        reach: &Reach,
        indices: &[Chunk],
        how: How,
        is_common: bool,
    ) -> Option<Fault> {
        if how.needs_value() && self.unwritten > 0 && self.has_unwritten(reach, indices) {
            return Some(Fault::Unwritten);
        }
        let races = match how {
            How::Read if !self.has_written && self.deferred_indices.len() < MOST_DEFERRED => {
                self.deferred.push(*reach);
                self.deferred_indices.extend_from_slice(indices);
                false
            }
            How::Read => self.read(reach, indices),
            How::Write => self.write(vectors, reach, indices, is_common.then_some(SEVERAL)),
            _ => self.write(vectors, reach, indices, Some(ATOMICS)),
        };
        races.then_some(Fault::Race)
    }

    fn has_unwritten(&mut self, reach: &Reach, indices: &[Chunk]) -> bool {
        let mut any = false;
        reach.each_word(indices, &mut self.words, |_, stamps| {
            any |= stamps.written < self.first_phase;
        });
        any
    }

    /// Like [`Self::write`], it returns whether there may be a race.
    fn read(&mut self, reach: &Reach, indices: &[Chunk]) -> bool {
        let phase = self.phase;
        let mut races = false;
        reach.each_word(
            indices,
            &mut self.words,
            |lane, Stamps { written, read }| {
                let own = phase + lane;
                races |= (*written >= phase) & (*written != own);
                let is_alone = (*read < phase) | (*read == own);
                *read = if is_alone { own } else { phase + SEVERAL };
            },
        );
        races
    }

    fn write(
        &mut self,
        vectors: Vectors,
        reach: &Reach,
        indices: &[Chunk],
        writer: Option<u64>,
    ) -> bool {
        let mut listed = std::mem::take(&mut self.deferred_indices);
        for indices in listed.rchunks(indices.len()) {
            let earlier = self.deferred.pop().expect("each read has its indices");
            self.read(&earlier, indices);
        }
        listed.clear();
        self.deferred_indices = listed;
        self.has_written = true;
        let phase = self.phase;
        let (words, first_phase) = (self.words.as_mut_slice(), self.first_phase);
        let (races, fresh) = vectorised!(vectors, {
            let (mut races, mut fresh) = (false, 0);
            reach.each_word(
                indices,
                words,
                #[inline(always)]
                |lane, Stamps { written, read }| {
                    let own = phase + writer.unwrap_or(lane);
                    let is_foreign =
                        |stamp| (stamp >= phase) & ((stamp != own) | (writer == Some(SEVERAL)));
                    races |= is_foreign(*written) | is_foreign(*read);
                    fresh += usize::from(*written < first_phase);
                    *written = own;
                },
            );
            (races, fresh)
        });
        self.unwritten -= fresh;
        races
    }
}
