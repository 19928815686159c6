//! The instructions inside a block.
//!
//! Each access has a path for the usual case, where all lanes use the same address. Lanes write
//! buffers and images in rising order, and helper lanes never do.

use super::Mask;
use super::schedule::Batch;
use crate::cpu::alu::{CHUNK, MAX_INPUTS};
use crate::cpu::bytecode::{Address, Atomic, Instr, Reg, Update, WORD_BYTES};
use crate::cpu::memory::{Bound, Memory};

impl Batch<'_> {
    pub(super) fn execute(&mut self, code: &[Instr]) {
        for instr in code {
            match *instr {
                Instr::Alu {
                    kernel,
                    dst,
                    ref src,
                } => self.regs.compute(kernel, dst, src),
                Instr::Move { dst, src } => self.regs.copy(dst, src),
                Instr::Select {
                    dst,
                    condition,
                    then,
                    otherwise,
                } => {
                    self.regs.select(dst, condition, then, otherwise);
                }
                Instr::Zero { dst, count } => self.regs.zero(dst, count),
                Instr::LoadIndexed { dst, index, offset } => self.load_indexed(dst, index, offset),
                Instr::StoreIndexed { src, index, offset } => {
                    self.store_indexed(src, index, offset);
                }
                Instr::Load { dst, from, count } => self.load(dst, from, count),
                Instr::Store { src, to } => self.store(src, to),
                Instr::Atomic(ref atomic) => self.atomic(atomic),
                Instr::BufferBytes { dst, slot } => self.describe(dst, slot, Memory::buffer_bytes),
                Instr::ReadImage(ref read) => self.read_image(read),
                Instr::WriteImage(ref write) => self.write_image(write),
                Instr::AcrossSubgroup { dst, src, how } => self.across_subgroup(dst, src, how),
                Instr::QuadSwizzle {
                    dst,
                    src,
                    keep,
                    set,
                } => self.quad_swizzle(dst, src, keep, set),
                Instr::EmitVertex(stream) => {
                    self.emitted
                        .emit(self.program, self.regs, self.active, stream);
                }
                Instr::EndPrimitive(stream) => self.emitted.end_primitive(self.active, stream),
                Instr::Demote => self.demote(),
                Instr::IsHelper { dst } => self.regs.set_mask(dst, &(self.active - self.real)),
                Instr::LeaveLoop(index) => self.leave_loop(index as usize),
            }
        }
    }

    pub(super) fn writers(&self) -> Mask {
        self.active & self.real
    }

    /// The resource that one lane finds in the slot register `slot`.
    fn bound(&self, slot: Reg, lane: usize) -> Bound {
        Bound::in_slot(self.slots, self.regs.get(slot, lane))
    }

    /// The resource and the byte in it that one lane addresses.
    fn resolve(&self, address: Address, lane: usize) -> (Bound, u32) {
        let index = self.regs.get(address.index, lane);
        (
            self.bound(address.slot, lane),
            index.saturating_add(address.offset),
        )
    }

    fn load_indexed(&mut self, dst: Reg, index: Reg, offset: u32) {
        if let Some(index) = self.regs.uniform(index) {
            let src = self.regs.numbered(index.wrapping_add(offset));
            return self.regs.copy(dst, src.unwrap_or(Reg::ZERO));
        }
        self.regs.set_lanes(dst, |regs, lane| {
            let src = regs.numbered(regs.get(index, lane).wrapping_add(offset));
            src.map_or(0, |src| regs.get(src, lane))
        });
    }

    fn store_indexed(&mut self, src: Reg, index: Reg, offset: u32) {
        if let Some(index) = self.regs.uniform(index) {
            if let Some(dst) = self.regs.numbered(index.wrapping_add(offset)) {
                self.regs.select(dst, Reg::ACTIVE, src, dst);
            }
            return;
        }
        for lane in self.active.lanes() {
            if let Some(dst) = self
                .regs
                .numbered(self.regs.get(index, lane).wrapping_add(offset))
            {
                self.regs.set(dst, lane, self.regs.get(src, lane));
            }
        }
    }

    #[inline]
    fn load(&mut self, dst: Reg, from: Address, count: u32) {
        let memory = &*self.memory;
        let slots = self.slots;
        let read = |slot: u32, index: u32, word: u32| {
            let at = index.saturating_add(from.offset.saturating_add(word * WORD_BYTES));
            u32::from_le_bytes(memory.load(Bound::in_slot(slots, slot), at))
        };
        let uniform = self
            .regs
            .uniform(from.slot)
            .zip(self.regs.uniform(from.index));
        for word in 0..count {
            match uniform {
                Some((slot, index)) => self
                    .regs
                    .set_uniform(dst.plus(word), read(slot, index, word)),
                None => self.regs.set_lanes(dst.plus(word), |regs, lane| {
                    read(regs.get(from.slot, lane), regs.get(from.index, lane), word)
                }),
            }
        }
    }

    fn store(&mut self, src: Reg, to: Address) {
        for lane in self.writers().lanes() {
            let (buffer, at) = self.resolve(to, lane);
            let word = self.regs.get(src, lane);
            self.memory.store(buffer, at, word.to_le_bytes());
        }
    }

    fn atomic(&mut self, atomic: &Atomic) {
        let words = 1 + usize::from(atomic.wide);
        self.regs.zero(atomic.dst, words as u32);
        for lane in self.writers().lanes() {
            let (buffer, low) = self.resolve(atomic.at, lane);
            let places = [low, low.saturating_add(WORD_BYTES)];
            let mut old = [0; 2];
            for word in 0..words {
                old[word] = u32::from_le_bytes(self.memory.load(buffer, places[word]));
            }
            let new = self.updated(atomic.update, atomic.wide, old, atomic.value, lane);
            for word in 0..words {
                self.memory
                    .store(buffer, places[word], new[word].to_le_bytes());
                self.regs.set(atomic.dst.plus(word as u32), lane, old[word]);
            }
        }
    }

    /// What one lane's atomic operation makes of the `old` low and high word.
    pub(super) fn updated(
        &self,
        update: Update,
        wide: bool,
        old: [u32; 2],
        value: [Reg; 2],
        lane: usize,
    ) -> [u32; 2] {
        let split = |value: u64| [value as u32, (value >> 32) as u32];
        let value = split(self.regs.get_wide(value, lane));
        match update {
            Update::CompareExchange(expected)
                if split(self.regs.get_wide(expected, lane)) != old =>
            {
                old
            }
            Update::Exchange | Update::CompareExchange(_) => value,
            Update::Combine(op) => {
                let mut arguments = [0; MAX_INPUTS];
                arguments[..2].copy_from_slice(&old);
                arguments[1 + usize::from(wide)..][..2].copy_from_slice(&value);
                split((op.kernel(wide).lane)(&arguments))
            }
        }
    }

    /// Sets `dst` to a property of the resource in a slot.
    fn describe(&mut self, dst: Reg, slot: Reg, property: impl Fn(&Memory, Bound) -> u32) {
        let of_slot = |slot| property(self.memory, Bound::in_slot(self.slots, slot));
        match self.regs.uniform(slot) {
            Some(slot) => self.regs.set_uniform(dst, of_slot(slot)),
            None => self
                .regs
                .set_lanes(dst, |regs, lane| of_slot(regs.get(slot, lane))),
        }
    }

    fn quad_swizzle(&mut self, dst: Reg, src: Reg, keep: u8, set: u8) {
        match self.regs.uniform(src) {
            Some(value) => self.regs.set_uniform(dst, value),
            None => self.regs.set_chunks(dst, |regs, chunk| {
                let lanes = regs.chunk(src, chunk);
                std::array::from_fn(|lane| lanes[usize::from((lane as u8 & keep) | set) % CHUNK])
            }),
        }
    }
}
