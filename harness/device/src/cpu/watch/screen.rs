//! The quick look at shared memory.
//!
//! The time between two barriers is a *phase*. Each word has a stamp of the phase and the lane that
//! last wrote it, and another for its readers. Phases only rise, so no stamp is ever cleared.
//!
//! Most reads are in phases that write nothing, where they cannot race. Until a phase writes, its
//! reads are therefore only copied to a list, which the next barrier drops.

use super::{How, Watched};
use crate::Fault;
use crate::cpu::alu::{Bits, CHUNK};
use crate::cpu::bytecode::WORD_BYTES;

/// A stamp has the lane below this bit, and the phase from it up.
const PHASE: u64 = 1 << 16;

/// In place of a lane: several, or one that does not matter.
const SEVERAL: u64 = PHASE - 1;

/// In place of a lane: any, by atomics alone.
const ATOMICS: u64 = PHASE - 2;

/// So many still fit in the processor's cache.
const MOST_DEFERRED: usize = 1 << 14;

/// What the lanes of one chunk reach.
#[derive(Clone, Copy)]
pub(in crate::cpu) struct Reach {
    /// The byte that each one reaches, less `offset`.
    pub(in crate::cpu) indices: [u32; CHUNK],
    pub(in crate::cpu) offset: u32,
    pub(in crate::cpu) chunk: u16,
    /// Those that take part.
    pub(in crate::cpu) lanes: u16,
}

impl Reach {
    /// Each lane that takes part, with its word.
    #[inline(always)]
    fn words(&self) -> impl Iterator<Item = (u64, usize)> {
        Bits(self.lanes.into()).map(|within| {
            let byte = self.indices[within % CHUNK].saturating_add(self.offset);
            let lane = usize::from(self.chunk) * CHUNK + within;
            (lane as u64, (byte / WORD_BYTES) as usize)
        })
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
    }

    /// `is_common` says that the one lane stands for several, which all write one value to one word.
    #[inline]
    pub(in crate::cpu) fn access(
        &mut self,
        reach: &Reach,
        how: How,
        is_common: bool,
    ) -> Option<Fault> {
        if how.needs_value() && self.unwritten > 0 && self.has_unwritten(reach) {
            return Some(Fault::Unwritten);
        }
        let races = match how {
            How::Read if !self.has_written && self.deferred.len() < MOST_DEFERRED => {
                self.deferred.push(*reach);
                false
            }
            How::Read => self.read(reach),
            How::Write => self.write(reach, is_common.then_some(SEVERAL)),
            _ => self.write(reach, Some(ATOMICS)),
        };
        races.then_some(Fault::Race)
    }

    fn has_unwritten(&self, reach: &Reach) -> bool {
        let is_unwritten = |it: &Stamps| it.written < self.first_phase;
        let mut words = reach.words();
        words.any(|(_, word)| self.words.get(word).is_some_and(is_unwritten))
    }

    /// Like [`Self::write`], it returns whether there may be a race.
    fn read(&mut self, reach: &Reach) -> bool {
        let phase = self.phase;
        let mut races = false;
        for (lane, word) in reach.words() {
            if let Some(Stamps { written, read }) = self.words.get_mut(word) {
                let own = phase + lane;
                races |= *written >= phase && *written != own;
                let is_alone = *read < phase || *read == own;
                *read = if is_alone { own } else { phase + SEVERAL };
            }
        }
        races
    }

    fn write(&mut self, reach: &Reach, writer: Option<u64>) -> bool {
        while let Some(earlier) = self.deferred.pop() {
            self.read(&earlier);
        }
        self.has_written = true;
        let phase = self.phase;
        let mut races = false;
        for (lane, word) in reach.words() {
            if let Some(Stamps { written, read }) = self.words.get_mut(word) {
                let own = phase + writer.unwrap_or(lane);
                let is_foreign =
                    |stamp| stamp >= phase && (stamp != own || writer == Some(SEVERAL));
                races |= is_foreign(*written) || is_foreign(*read);
                self.unwritten -= usize::from(*written < self.first_phase);
                *written = own;
            }
        }
        races
    }
}
