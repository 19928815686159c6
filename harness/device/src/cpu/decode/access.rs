//! The loads, stores and atomics that go through pointers.

use smallvec::SmallVec;
use snout_spirv::{Id, Instruction, Kind};
use spirv::Op as Spv;

use super::emit::Scalar;
use super::pointer::{Pointer, Space};
use super::types::{bits_of, class_of};
use super::value::Words;
use super::{Decoder, invalid};
use crate::cpu::alu::{Class, Op};
use crate::cpu::bytecode::{Address, Atomic, Instr, Reg, Update, WORD_BYTES};
use crate::{Result, Unsupported};

/// Where one word of a value is, and what it holds.
#[derive(Clone, Copy)]
struct Place {
    offset: u32,
    /// 32, but for a small number in a buffer, an input or an output.
    bits: u8,
    class: Class,
}

type Places = SmallVec<[Place; 8]>;

impl Place {
    fn bytes(self, pointer: &Pointer) -> u8 {
        match pointer.space.has_layout() {
            true => self.bits / 8,
            false => WORD_BYTES as u8,
        }
    }
}

impl Decoder<'_> {
    /// Lists where the words of the value at a pointer are.
    fn add_places(&self, pointer: &Pointer, places: &mut Places) -> Result<()> {
        let ty = self.module.ty(pointer.ty);
        let words = self.word_count(pointer.ty);
        let is_by_parts = pointer.space.has_layout() || (pointer.is_port && ty.has_small);
        match ty.kind {
            _ if words == 0 => {}
            Kind::Struct { length, .. } if is_by_parts => {
                for index in 0..length {
                    self.add_places(&self.member(pointer, index)?, places)?;
                }
            }
            Kind::Vector { .. } | Kind::Matrix { .. } | Kind::Array { .. } if is_by_parts => {
                let (element, length, stride) = self.elements(pointer)?;
                for index in 0..length.unwrap_or(0) {
                    let part = pointer.moved(element, index.saturating_mul(stride));
                    self.add_places(&part, places)?;
                }
            }
            _ => places.extend((0..words).map(|word| Place {
                offset: pointer.offset.saturating_add(word * pointer.space.step()),
                bits: if is_by_parts { bits_of(ty).min(32) } else { 32 },
                class: class_of(ty),
            })),
        }
        Ok(())
    }

    fn places(&self, pointer: &Pointer) -> Result<Places> {
        self.held_words(pointer.ty)?;
        let mut places = Places::new();
        self.add_places(pointer, &mut places)?;
        Ok(places)
    }

    /// Counts an access to the value at a pointer, and gives the places of its words.
    fn access(&mut self, pointer: &Pointer) -> Result<Places> {
        if pointer.space != Space::Handles {
            self.out.count(self.module.ty(pointer.ty).size.scalars);
        }
        self.places(pointer)
    }

    /// The words that the pipeline has for a value of an input's or output's type.
    pub(super) fn widen_port(&mut self, ty: Id, words: &mut [Reg]) -> Result<()> {
        for (word, place) in words.iter_mut().zip(self.small_ports(ty)?) {
            let number = Scalar::starting_at(*word, place.bits);
            *word = self.out.widened(number, place.class).low();
        }
        Ok(())
    }

    /// Undoes [`Self::widen_port`].
    pub(super) fn shrink_port(&mut self, ty: Id, words: &mut [Reg]) -> Result<()> {
        for (word, place) in words.iter_mut().zip(self.small_ports(ty)?) {
            *word = self
                .out
                .shrunk((*word).into(), place.class, place.bits)
                .low();
        }
        Ok(())
    }

    /// What each word of an input or output holds, or nothing if no number in it is small.
    fn small_ports(&self, ty: Id) -> Result<Places> {
        if !self.module.ty(ty).has_small {
            return Ok(Places::new());
        }
        let mut port = Pointer::new(Space::Registers, ty, Reg::ZERO, 0);
        port.is_port = true;
        self.places(&port)
    }

    pub(super) fn load(&mut self, pointer: &Pointer) -> Result<Words> {
        let places = self.access(pointer)?;
        let is_fixed = pointer.index == Reg::ZERO;
        let offsets = places.iter().map(|place| place.offset);
        let mut words = match pointer.space {
            Space::Input if is_fixed => {
                self.mark_read(pointer.offset, places.len() as u32);
                offsets.map(Reg).collect()
            }
            Space::Registers if is_fixed => {
                offsets.map(|word| self.out.snapshot(Reg(word))).collect()
            }
            Space::Input | Space::Registers => offsets
                .map(|offset| self.load_indexed(pointer.index, offset))
                .collect(),
            Space::Handles => offsets
                .map(|offset| {
                    self.whole_offset(&pointer.moved(pointer.ty, offset - pointer.offset))
                })
                .collect(),
            Space::Texel => self.load_texel(pointer),
            Space::Shared | Space::Physical => self.load_memory(pointer, &places, true),
            Space::Buffer { writable } => self.load_memory(pointer, &places, writable),
            Space::Blocks { .. } => return Err(invalid("an array of blocks is loaded whole")),
        };
        if pointer.is_port {
            self.shrink_port(pointer.ty, &mut words)?;
        }
        Ok(words)
    }

    fn load_indexed(&mut self, index: Reg, offset: u32) -> Reg {
        let dst = self.out.registers(1);
        self.out.push(Instr::LoadIndexed { dst, index, offset });
        self.out.kept(dst)
    }

    fn load_memory(&mut self, pointer: &Pointer, places: &[Place], may_change: bool) -> Words {
        let mut words = Words::new();
        let are_neighbours = |a: &Place, b: &Place| {
            a.bits == b.bits && a.offset.checked_add(a.bytes(pointer).into()) == Some(b.offset)
        };
        for run in places.chunk_by(are_neighbours) {
            let count = run.len() as u32;
            let dst = self.out.registers(count);
            self.out.push(Instr::Load {
                dst,
                from: pointer.address(run[0].offset),
                bytes: run[0].bytes(pointer),
                count,
            });
            let loaded = (0..count).map(|word| dst.plus(word));
            words.extend(loaded.map(|word| match may_change {
                true => self.out.kept(word),
                false => word,
            }));
        }
        words
    }

    pub(super) fn store(&mut self, pointer: &Pointer, words: &[Reg]) -> Result<()> {
        let places = self.access(pointer)?;
        if places.len() != words.len() {
            return Err(invalid("a stored value does not fit its pointer"));
        }
        let mut words = Words::from_slice(words);
        if pointer.is_port {
            self.widen_port(pointer.ty, &mut words)?;
        }
        for (src, place) in words.into_iter().zip(places) {
            let offset = place.offset;
            match (pointer.space, pointer.index) {
                (Space::Registers, Reg::ZERO) => self.out.assign(Reg(offset), src),
                (Space::Registers, index) => {
                    self.out.push(Instr::StoreIndexed { src, index, offset })
                }
                (Space::Texel, _) => _ = self.update_texel(pointer, Update::Exchange, src),
                _ => {
                    let to = self.written_address(pointer, offset)?;
                    let bytes = place.bytes(pointer);
                    self.out.push(Instr::Store { src, to, bytes });
                }
            }
        }
        Ok(())
    }

    fn written_address(&mut self, pointer: &Pointer, offset: u32) -> Result<Address> {
        if !matches!(
            pointer.space,
            Space::Shared | Space::Physical | Space::Buffer { writable: true }
        ) {
            return Err(invalid("a pointer cannot be written in this way"));
        }
        self.program.has_side_effects = true;
        Ok(pointer.address(offset))
    }

    /// An atomic instruction that gives the old value, or `None` for any other instruction.
    pub(super) fn atomic(&mut self, inst: Instruction<'_>) -> Result<Option<Words>> {
        let combination = atomic_operation(inst.op);
        let exchanges = matches!(inst.op, Spv::AtomicExchange | Spv::AtomicCompareExchange);
        if combination.is_none() && !exchanges {
            return Ok(None);
        }
        let pointer = self.pointer(inst.first::<1>()?[0])?;
        let bits = bits_of(self.module.ty(pointer.ty));
        let operand = |index: usize| {
            self.scalar(inst.skip(index).first::<1>()?[0])
                .map(|value| value.regs)
        };
        let value = match inst.op {
            Spv::AtomicCompareExchange => operand(4)?,
            Spv::AtomicIIncrement | Spv::AtomicIDecrement => [Reg::ONE, Reg::ZERO],
            _ => operand(3)?,
        };
        let update = match (inst.op, combination) {
            (_, Some(op)) if bits >= 32 => Update::Combine(op.kernel(bits == 64)),
            (_, Some(op)) => {
                Update::Combine(op.half_kernel().ok_or(Unsupported::SmallAtomics(bits))?)
            }
            (Spv::AtomicExchange, _) => Update::Exchange,
            _ => Update::CompareExchange(operand(5)?),
        };
        self.out.count(1);
        if pointer.space == Space::Texel {
            let old = self.update_texel(&pointer, update, value[0]);
            return Ok(Some(Words::from_slice(&[old])));
        }
        let at = self.written_address(&pointer, pointer.offset)?;
        let count = u32::from(bits.div_ceil(32));
        let dst = self.out.registers(count);
        self.out.push(Instr::Atomic(Box::new(Atomic {
            dst,
            at,
            bytes: bits / 8,
            update,
            value,
        })));
        let old = (0..count).map(|word| self.out.kept(dst.plus(word)));
        Ok(Some(old.collect()))
    }
}

fn atomic_operation(op: Spv) -> Option<Op> {
    Some(match op {
        Spv::AtomicIAdd | Spv::AtomicIIncrement => Op::IAdd,
        Spv::AtomicISub | Spv::AtomicIDecrement => Op::ISub,
        Spv::AtomicSMin => Op::SMin,
        Spv::AtomicUMin => Op::UMin,
        Spv::AtomicSMax => Op::SMax,
        Spv::AtomicUMax => Op::UMax,
        Spv::AtomicAnd => Op::And,
        Spv::AtomicOr => Op::Or,
        Spv::AtomicXor => Op::Xor,
        Spv::AtomicFAddEXT => Op::FAdd,
        Spv::AtomicFMinEXT => Op::AtomicMin,
        Spv::AtomicFMaxEXT => Op::AtomicMax,
        _ => return None,
    })
}
