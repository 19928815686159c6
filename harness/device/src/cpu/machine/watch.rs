//! The instructions that only watch. Helper lanes are never seen.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;
use snout_spirv::Note;

use super::schedule::Batch;
use super::{MAX_LANES, Mask};
use crate::cpu::alu::{CHUNK, Chunk};
use crate::cpu::bytecode::{Atomic, Reg, SHARED_SLOT, TexelAt, WORD_BYTES};
use crate::cpu::memory::Bound;
use crate::cpu::watch::races::Place;
use crate::cpu::watch::screen::Reach;
use crate::cpu::watch::{Access, How, Site, Watch};
use crate::{Fault, Finding, Invocation, PrintedLine, Stage};

impl Batch<'_> {
    /// Tells the searches that a batch of so many lanes begins.
    pub(super) fn begin_watching(&mut self, lanes: usize) {
        let program = self.program;
        let watcher = self.memory.watcher();
        if program.watched.by_screen {
            watcher
                .screen
                .begin_workgroup(program.shared_words, &program.watched);
        }
        if program.watched.by_sites {
            let cells = program.shared_words * WORD_BYTES / self.shared_cell_bytes();
            let races = &mut self.memory.watcher().races;
            races.begin_batch(
                lanes.next_multiple_of(CHUNK),
                program.subgroup_size,
                cells as usize,
            );
        }
    }

    fn shared_cell_bytes(&self) -> u32 {
        match self.program.watched.has_small_accesses {
            true => 1,
            false => WORD_BYTES,
        }
    }

    #[inline(never)]
    pub(super) fn watch(&mut self, watch: &Watch) {
        match watch {
            Watch::Screen(_) if self.tally.log.seen.suspicion.is_some() => {}
            Watch::Screen(access) => self.tally.log.seen.suspicion = self.screen(access),
            Watch::Access(access, site) => self.watch_access(access, site),
            Watch::Texel(handle, at, how, value, site) => {
                self.watch_texel(*handle, at, *how, value, site);
            }
            Watch::Barrier(site) => self.barrier(site.as_ref()),
            Watch::SubgroupBarrier => self.memory.watcher().races.subgroup_barrier(self.active),
            Watch::MemoryBarrier => self.memory.watcher().races.memory_barrier(self.active),
            Watch::Count(site) => self.tally.log.seen.counts[*site as usize] += self.counted,
            Watch::Report(site) => self.report(site),
            Watch::WholeQuad(site) => self.check_quads(site),
            Watch::Print(site) => self.print(site),
        }
    }

    fn screen(&mut self, access: &Access) -> Option<Fault> {
        let Access { at, how, .. } = *access;
        match self.regs.uniform(at.slot) {
            Some(SHARED_SLOT) => {}
            Some(_) => return None,
            None => {
                let is_shared = |lane| self.regs.get(at.slot, lane) == SHARED_SLOT;
                return self.active.lanes().any(is_shared).then_some(Fault::Race);
            }
        }
        // A stamp is for a whole word, and would hide that the rest of this one is unwritten.
        if u32::from(access.bytes) < WORD_BYTES {
            return Some(Fault::Unwritten);
        }
        let is_uniform = |reg| self.regs.uniform(reg).is_some();
        let is_common = how == How::Write
            && self.counted > 1
            && is_uniform(at.index)
            && is_uniform(access.value);
        let mut reach = Reach {
            offset: at.offset,
            lanes: self.active,
        };
        if is_common {
            reach.lanes = reach.lanes.lowest();
        }
        let same;
        let indices = match self.regs.uniform(at.index) {
            Some(index) => {
                same = [Chunk([index; CHUNK]); MAX_LANES / CHUNK];
                &same[..self.regs.lanes() / CHUNK]
            }
            None => self.regs.row(at.index),
        };
        self.memory
            .watcher()
            .screen
            .access(self.regs.vectors, &reach, indices, how, is_common)
    }

    /// The lanes that heed a note.
    fn heeding(&self, site: &Site) -> Mask {
        match self.regs.uniform(site.condition) {
            Some(0) => Mask::EMPTY,
            Some(_) => self.writers(),
            None => self.regs.mask(site.condition) & self.writers(),
        }
    }

    fn invocation(&self, lane: usize) -> Invocation {
        let numbers = self.program.watched.invocation;
        numbers.map_or([0; 3], |all| all.map(|reg| self.regs.get(reg, lane)))
    }

    /// Logs a fault of one lane if it is the first of its kind.
    fn find(&mut self, fault: Fault, site: &Site, lane: usize, other: Other, byte: u64) {
        if self.tally.log.is_new(fault, site.number, other.site) {
            let values = site.values.iter();
            let finding = Finding {
                fault,
                site: site.number,
                other_site: other.site,
                invocation: self.invocation(lane),
                other_invocation: other.lane.map(|lane| self.invocation(lane)),
                byte,
                values: values.map(|&it| self.regs.get_wide(it, lane)).collect(),
            };
            self.tally.log.add(finding);
        }
    }

    fn barrier(&mut self, site: Option<&Site>) {
        let absent = (self.real - self.active).lanes().next();
        let absent = absent.filter(|_| self.program.stage == Stage::Compute);
        let Some(site) = site else {
            self.memory.watcher().screen.barrier();
            let suspicion = &mut self.tally.log.seen.suspicion;
            *suspicion = suspicion.or(absent.map(|_| Fault::PartialBarrier));
            return;
        };
        // Even a partial one orders all, so that one mistake is not reported as many.
        self.memory.watcher().races.barrier();
        if let (Some(_), Some(lane)) = (absent, self.active.lanes().next()) {
            let other = Other {
                lane: absent,
                ..Other::NONE
            };
            self.find(Fault::PartialBarrier, site, lane, other, 0);
        }
    }

    fn watch_access(&mut self, access: &Access, site: &Site) {
        let stage = self.program.stage;
        let size = u32::from(access.bytes);
        for lane in self.heeding(site).lanes() {
            let (buffer, byte) = self.locate(access.at, lane);
            let is_inside = byte + u64::from(size) <= self.memory.bytes(buffer).len() as u64;
            let (Bound::Buffer { index, start, .. }, true) = (buffer, is_inside) else {
                self.find(Fault::Outside, site, lane, Other::NONE, byte);
                continue;
            };
            let value = u64::from(self.regs.get(access.value, lane));
            let how = match &access.update {
                Some(atomic) if self.changes_nothing(atomic, lane) => How::AtomicRead,
                _ => access.how,
            };
            let first = byte as u32;
            if access.at.is_physical || self.regs.get(access.at.slot, lane) != SHARED_SLOT {
                if self.may_write(index) {
                    let place = Place::Buffer(stage, index, start + first);
                    self.touch(place, site, lane, how, value, byte);
                }
                continue;
            }
            let cell = self.shared_cell_bytes();
            for within in (0..size).step_by(cell as usize) {
                let part = value >> (8 * within) & u64::MAX >> (64 - 8 * cell);
                let place = Place::Shared((first + within) / cell);
                self.touch(place, site, lane, how, part, byte);
            }
        }
    }

    fn changes_nothing(&self, atomic: &Atomic, lane: usize) -> bool {
        let bits = 8 * atomic.bytes;
        let high = if bits > 32 {
            atomic.dst.plus(1)
        } else {
            Reg::ZERO
        };
        let old = self.regs.get_wide([atomic.dst, high], lane);
        let new = self.updated(atomic.update, old, atomic.value, lane);
        (old ^ new) << (64 - bits) == 0
    }

    fn may_write(&self, buffer: u32) -> bool {
        let watched = &self.program.watched;
        let holds_it = |&slot: &u32| match Bound::in_slot(self.slots, slot) {
            Bound::Buffer { index, .. } => index == buffer,
            _ => false,
        };
        watched.writes_anywhere || watched.written_slots.iter().any(holds_it)
    }

    fn watch_texel(&mut self, handle: Reg, at: &TexelAt, how: How, value: &[Reg; 4], site: &Site) {
        if !self.program.has_side_effects {
            return;
        }
        for lane in self.heeding(site).lanes() {
            let word = |reg| self.regs.get(reg, lane);
            let [x, y, z] = at.coordinates;
            let texel = [x, y, z, at.sample].map(word);
            let place = Place::Texel(self.program.stage, word(handle), texel);
            let value = FxBuildHasher.hash_one(value.map(word));
            self.touch(place, site, lane, how, value, 0);
        }
    }

    fn touch(&mut self, place: Place, site: &Site, lane: usize, how: How, value: u64, byte: u64) {
        let races = &mut self.memory.watcher().races;
        let verdict = races.access(place, lane, site.number, how, value);
        self.tally.log.seen.is_incomplete |= verdict.is_lost;
        if verdict.is_unwritten {
            self.find(Fault::Unwritten, site, lane, Other::NONE, byte);
        }
        if let Some((earlier, its_lane)) = verdict.race {
            let other = Other {
                site: earlier.site,
                lane: its_lane,
            };
            self.find(Fault::Race, site, lane, other, byte);
        }
    }

    fn report(&mut self, site: &Site) {
        let cause = site.values.first().map_or(Reg::ZERO, |it| it[0]);
        let lanes = match self.regs.uniform(cause) {
            Some(0) => return,
            Some(_) => self.heeding(site),
            None => self.heeding(site) & self.regs.mask(cause),
        };
        for lane in lanes.lanes() {
            let other = Other {
                site: self.regs.get(cause, lane),
                lane: None,
            };
            self.find(Fault::Reported, site, lane, other, 0);
        }
    }

    fn check_quads(&mut self, site: &Site) {
        let lanes = self.heeding(site);
        if let Some(lane) = (lanes & self.active.torn_quads()).lanes().next() {
            self.find(Fault::PartialQuad, site, lane, Other::NONE, 0);
        }
    }

    fn print(&mut self, site: &Site) {
        let watcher = &self.memory.watcher;
        for lane in self.heeding(site).lanes() {
            let [x, y, z] = self.invocation(lane);
            if watcher.printing.is_some_and(|only| only != [x, y, z]) {
                continue;
            }
            let line = PrintedLine {
                command: watcher.command,
                stage: self.program.stage,
                reversed_invocation: [z, y, x],
                sequence: 0,
                site: site.number,
                values: Vec::new(),
            };
            let values = site.values.iter().map(|&it| self.regs.get_wide(it, lane));
            self.tally.log.print(line, || values.collect());
        }
    }
}

/// Who else has a part in a fault.
#[derive(Clone, Copy)]
struct Other {
    site: u32,
    lane: Option<usize>,
}

impl Other {
    const NONE: Other = Other {
        site: Note::NO_SITE,
        lane: None,
    };
}
