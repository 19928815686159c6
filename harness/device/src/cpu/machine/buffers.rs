//! The instructions on buffers and shared memory.
//!
//! Lanes mostly use one buffer, and often one address, so both cases have paths of their own. They
//! write in rising order, and helper lanes never do.

use super::bus::Stores;
use super::schedule::Batch;
use crate::cpu::alu::{CHUNK, Lanes, each_lane, is_progression, vectorised};
use crate::cpu::bytecode::{Address, Atomic, Reg, Update, WORD_BYTES};
use crate::cpu::memory::{Bound, Memory, read, write};

/// The buffer, and the byte in it, that an address stands for with these values of its registers.
#[inline(always)]
fn locate(memory: &Memory, slots: &[Bound], at: Address, slot: u32, index: u32) -> (Bound, u64) {
    let byte = u64::from(index) + u64::from(at.offset);
    match at.is_physical {
        true => memory.at_address(byte.wrapping_add(u64::from(slot) << 32)),
        false => (Bound::in_slot(slots, slot), byte),
    }
}

/// The number of `BYTES` at each index. Neighbouring lanes mostly have the same one, or the next.
#[inline(always)]
fn gather<const BYTES: usize>(bytes: &[u8], indices: &Lanes<u32>) -> Lanes<u32> {
    if is_progression(indices, 0) {
        return [read(bytes, indices[0].into(), BYTES) as u32; CHUNK];
    }
    if BYTES == 4
        && is_progression(indices, WORD_BYTES)
        && let Some(words) = bytes.get(indices[0] as usize..)
        && let Some(words) = words.as_chunks().0.first_chunk::<CHUNK>()
    {
        return each_lane(|lane| u32::from_le_bytes(words[lane]));
    }
    gather_each::<BYTES>(bytes, indices)
}

/// Vector instructions would not help here, so all instruction sets share it.
#[inline(never)]
fn gather_each<const BYTES: usize>(bytes: &[u8], indices: &Lanes<u32>) -> Lanes<u32> {
    each_lane(|lane| read(bytes, indices[lane].into(), BYTES) as u32)
}

impl Batch<'_> {
    pub(super) fn locate(&self, at: Address, lane: usize) -> (Bound, u64) {
        let slot = self.regs.get(at.slot, lane);
        let index = self.regs.get(at.index, lane);
        locate(&self.memory, self.slots, at, slot, index)
    }

    #[inline(never)]
    pub(super) fn load(&mut self, dst: Reg, mut from: Address, bytes: u8, count: u32) {
        for dst in (0..count).map(|index| dst.plus(index)) {
            match bytes {
                1 => self.load_one::<1>(dst, from),
                2 => self.load_one::<2>(dst, from),
                _ => self.load_one::<4>(dst, from),
            }
            from.offset = from.offset.saturating_add(bytes.into());
        }
    }

    #[inline]
    fn load_one<const BYTES: usize>(&mut self, dst: Reg, from: Address) {
        let memory = &self.memory;
        let slots = self.slots;
        let word = |slot, index| {
            let (buffer, at) = locate(memory, slots, from, slot, index);
            read(memory.bytes(buffer), at, BYTES) as u32
        };
        match (self.regs.uniform(from.slot), self.regs.uniform(from.index)) {
            (Some(slot), Some(index)) => self.regs.set_uniform(dst, word(slot, index)),
            (Some(slot), None) if !from.is_physical => {
                let whole = memory.bytes(Bound::in_slot(slots, slot));
                let bytes = whole.get(from.offset as usize..).unwrap_or_default();
                vectorised!(self.regs.vectors, {
                    self.regs.map_chunks(
                        dst,
                        from.index,
                        #[inline(always)]
                        |indices| gather::<BYTES>(bytes, indices),
                    );
                });
            }
            _ => {
                for chunk in self.regs.active_chunks() {
                    let [slots, indices] =
                        [from.slot, from.index].map(|reg| self.regs.chunk(reg, chunk));
                    let words = each_lane(|lane| word(slots[lane], indices[lane]));
                    self.regs.overwrite_chunk(dst, chunk, words);
                }
            }
        }
    }

    #[inline(never)]
    pub(super) fn store(&mut self, src: Reg, to: Address, bytes: u8) {
        let writers = self.writers();
        let Some(slot) = self.regs.uniform(to.slot).filter(|_| !to.is_physical) else {
            for lane in writers.lanes() {
                let (buffer, offset) = self.locate(to, lane);
                let stores = Stores {
                    lanes: 1,
                    bytes,
                    offset,
                    indices: [0; CHUNK],
                    words: [self.regs.get(src, lane); CHUNK],
                };
                self.memory.store(buffer, &stores);
            }
            return;
        };
        let buffer = Bound::in_slot(self.slots, slot);
        vectorised!(self.regs.vectors, {
            for chunk in self.regs.active_chunks() {
                let stores = Stores {
                    lanes: writers.chunk(chunk),
                    bytes,
                    offset: to.offset.into(),
                    indices: self.regs.chunk(to.index, chunk),
                    words: self.regs.chunk(src, chunk),
                };
                self.memory.store(buffer, &stores);
            }
        });
    }

    #[inline(never)]
    pub(super) fn atomic(&mut self, atomic: &Atomic) {
        let size = usize::from(atomic.bytes);
        let is_wide = size == size_of::<u64>();
        self.regs.zero(atomic.dst, 1 + u32::from(is_wide));
        for lane in self.writers().lanes() {
            let (buffer, at) = self.locate(atomic.at, lane);
            let old = read(self.memory.bytes(buffer), at, size);
            let new = self.updated(atomic.update, old, atomic.value, lane);
            write(self.memory.bytes_mut(buffer), at, size, new);
            self.regs.set_number(atomic.dst, is_wide, lane, old);
        }
    }

    /// What one lane's atomic operation makes of the `old` value.
    pub(super) fn updated(&self, update: Update, old: u64, value: [Reg; 2], lane: usize) -> u64 {
        let value = self.regs.get_wide(value, lane);
        match update {
            Update::CompareExchange(expected) if self.regs.get_wide(expected, lane) != old => old,
            Update::Exchange | Update::CompareExchange(_) => value,
            Update::Combine(kernel) => kernel.combine(old, value),
        }
    }

    #[inline(never)]
    pub(super) fn array_length(&mut self, dst: Reg, array: Address, stride: u32, are_whole: bool) {
        let length = |slot, index| {
            let (buffer, start) = locate(&self.memory, self.slots, array, slot, index);
            let room = (self.memory.bytes(buffer).len() as u64).saturating_sub(start) as u32;
            match are_whole {
                true => room / stride,
                false => room.div_ceil(stride),
            }
        };
        match (
            self.regs.uniform(array.slot),
            self.regs.uniform(array.index),
        ) {
            (Some(slot), Some(index)) => self.regs.set_uniform(dst, length(slot, index)),
            _ => self.regs.set_lanes(dst, |regs, lane| {
                length(regs.get(array.slot, lane), regs.get(array.index, lane))
            }),
        }
    }
}
