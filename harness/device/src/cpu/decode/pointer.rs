//! Pointers, and the loads, stores and atomics that go through them.
//!
//! A pointer exists only while decoding. It is a constant offset and, once an index is not
//! constant, a register to add to it.

use smallvec::SmallVec;
use snout_spirv::{Id, Instruction, Kind, MatrixLayout};
use spirv::Op as Spv;

use super::value::Words;
use super::{Decoder, Def, invalid};
use crate::cpu::alu::Op;
use crate::cpu::bytecode::{Address, Atomic, Instr, Reg, Update, WORD_BYTES};
use crate::{Error, Result};

/// What a pointer's offset counts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Space {
    /// Registers: a private, function or output variable.
    Registers,
    /// Registers that never change.
    Input,
    /// Bytes of shared memory, where values lie word by word as they do in registers.
    Shared,
    /// Bytes of a buffer, with an explicit layout.
    Buffer { writable: bool },
    /// Resource slots that hold buffers.
    Blocks { writable: bool },
    /// Resource slots that hold images or samplers.
    Handles,
    /// Four registers with the coordinates and the sample of a texel, in the image in the slot.
    Texel,
}

impl Space {
    /// How far an offset moves for each register that a value takes.
    fn step(self) -> u32 {
        match self {
            Space::Shared | Space::Buffer { .. } => WORD_BYTES,
            _ => 1,
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Pointer {
    pub(super) space: Space,
    /// The type that it points to.
    pub(super) ty: Id,
    /// The resource slot of the buffer.
    pub(super) slot: Reg,
    /// What is added to the offset at run time. [`Reg::ZERO`] if nothing is.
    pub(super) index: Reg,
    pub(super) offset: u32,
    /// That of the last struct member on the way.
    matrix: MatrixLayout,
}

impl Pointer {
    pub(super) fn new(space: Space, ty: Id, slot: Reg, offset: u32) -> Self {
        Self {
            space,
            ty,
            slot,
            index: Reg::ZERO,
            offset,
            matrix: MatrixLayout::default(),
        }
    }

    fn moved(self, ty: Id, by: u32) -> Self {
        Self {
            ty,
            offset: self.offset.saturating_add(by),
            ..self
        }
    }

    fn address(&self, offset: u32) -> Address {
        Address {
            slot: self.slot,
            index: self.index,
            offset,
        }
    }
}

/// The offsets of a value's words.
type Offsets = SmallVec<[u32; 8]>;

fn no_layout() -> Error {
    invalid("a type in a buffer has no explicit layout")
}

impl Decoder<'_> {
    /// The type that a pointer type points to.
    pub(super) fn pointee(&self, id: Id) -> Result<Id> {
        match self.module.ty(id).kind {
            Kind::Pointer { pointee, .. } => Ok(pointee),
            _ => Err(invalid(format!("%{id} is not a pointer type"))),
        }
    }

    #[inline]
    pub(super) fn pointer(&self, id: u32) -> Result<Pointer> {
        match self.def(id) {
            Def::Pointer(index) => Ok(self.pointers[index as usize]),
            _ => Err(invalid(format!("%{id} is not a pointer"))),
        }
    }

    pub(super) fn define_pointer(&mut self, id: u32, pointer: Pointer) -> Result<()> {
        self.pointers.push(pointer);
        self.define(id, Def::Pointer(self.pointers.len() as u32 - 1))
    }

    /// Makes the registers of an `OpVariable`. Without an initialiser they start at zero, so that
    /// every run sees the same. A variable that starts its life `once` needs no code for that.
    pub(super) fn register_variable(
        &mut self,
        ty: Id,
        initializer: Option<Id>,
        once: bool,
    ) -> Result<Pointer> {
        let count = self.held_words(ty)?;
        let first = self.out.registers(count);
        if !once {
            self.out.push(Instr::Zero { dst: first, count });
        }
        if let Some(initializer) = initializer {
            for (word, src) in (0..).zip(self.words_as(initializer, ty)?) {
                let dst = first.plus(word);
                match self.out.constant_value(src) {
                    Some(0) => {}
                    Some(value) if once => self.out.initial[dst.index()] = value,
                    _ => self.out.push(Instr::Move { dst, src }),
                }
            }
        }
        Ok(Pointer::new(Space::Registers, ty, Reg::ZERO, first.0))
    }

    /// A register that holds a pointer's whole offset.
    pub(super) fn whole_offset(&mut self, pointer: &Pointer) -> Reg {
        let offset = self.out.constant(pointer.offset);
        match pointer.index {
            Reg::ZERO => offset,
            index => self.out.word_op(Op::IAdd, [index, offset]),
        }
    }

    /// Turns a pointer that has chosen one of an array of blocks into a pointer into its buffer.
    pub(super) fn enter_block(&mut self, pointer: Pointer) -> Pointer {
        match (pointer.space, self.module.ty(pointer.ty).kind) {
            (_, Kind::Array { .. }) => pointer,
            (Space::Blocks { writable }, _) => Pointer::new(
                Space::Buffer { writable },
                pointer.ty,
                self.whole_offset(&pointer),
                0,
            ),
            _ => pointer,
        }
    }

    pub(super) fn access_chain(&mut self, inst: Instruction<'_>) -> Result<()> {
        let [_, id, base] = inst.first()?;
        let mut pointer = self.pointer(base)?;
        for &index in inst.after(3) {
            pointer = match self.module.ty(pointer.ty).kind {
                Kind::Struct { .. } => self.member(&pointer, self.constant_word(index)?)?,
                _ => self.element(&pointer, index)?,
            };
        }
        self.define_pointer(id, pointer)
    }

    fn member(&self, pointer: &Pointer, index: u32) -> Result<Pointer> {
        let (ty, start) = self.part_of_type(pointer.ty, index)?;
        let Space::Buffer { .. } = pointer.space else {
            return Ok(pointer.moved(ty, start.saturating_mul(pointer.space.step())));
        };
        let member = self
            .module
            .members(pointer.ty)
            .get(index as usize)
            .ok_or_else(no_layout)?;
        let offset = member.offset.ok_or_else(no_layout)?;
        Ok(Pointer {
            matrix: member.matrix,
            ..pointer.moved(ty, offset)
        })
    }

    /// The type, number and distance of the elements of the vector, matrix or array at a pointer.
    /// Those of a runtime array have no number.
    fn elements(&self, pointer: &Pointer) -> Result<(Id, Option<u32>, u32)> {
        let elements = self.module.ty(pointer.ty).elements();
        let (element, length) = elements.ok_or_else(|| invalid("an index goes into a scalar"))?;
        let MatrixLayout {
            stride: matrix_stride,
            row_major,
        } = pointer.matrix;
        let stride = match (pointer.space, self.module.ty(pointer.ty).kind) {
            (Space::Blocks { .. }, _) => self.module.innermost(element).1,
            (Space::Buffer { .. }, Kind::Array { stride, .. }) => stride,
            (Space::Buffer { .. }, Kind::Matrix { .. }) if row_major => self
                .module
                .ty(element)
                .scalar
                .map(|it| u32::from(it.bits / 8)),
            (Space::Buffer { .. }, Kind::Matrix { .. }) => matrix_stride,
            (Space::Buffer { .. }, Kind::Vector { .. }) if row_major => matrix_stride,
            (space, _) => Some(self.word_count(element).saturating_mul(space.step())),
        };
        Ok((element, length, stride.ok_or_else(no_layout)?))
    }

    /// Steps to an element. An index past the end reaches the last one.
    fn element(&mut self, pointer: &Pointer, index: u32) -> Result<Pointer> {
        let (element, length, stride) = self.elements(pointer)?;
        let index = self.out.narrowed(self.scalar(index)?);
        let last = length.map(|length| length - 1);
        if let (Some(index), Some(last)) = (self.out.constant_value(index), last) {
            return Ok(
                self.enter_block(pointer.moved(element, index.min(last).saturating_mul(stride)))
            );
        }
        if pointer.space == Space::Input {
            self.mark_read(pointer.offset, self.word_count(pointer.ty));
        }
        let last = match last {
            Some(last) => self.out.constant(last),
            None => {
                let length = self.runtime_length(pointer, stride);
                let at_least_one = self.out.word_op(Op::UMax, [length, Reg::ONE]);
                self.out.word_op(Op::ISub, [at_least_one, Reg::ONE])
            }
        };
        let stride = self.out.constant(stride);
        let index = self
            .out
            .word_op(Op::Index, [pointer.index, index, last, stride]);
        Ok(self.enter_block(Pointer {
            index,
            ..pointer.moved(element, 0)
        }))
    }

    /// The elements of a runtime array that fit into its buffer.
    fn runtime_length(&mut self, array: &Pointer, stride: u32) -> Reg {
        let size = self.out.registers(1);
        self.out.push(Instr::BufferBytes {
            dst: size,
            slot: array.slot,
        });
        let start = self.whole_offset(array);
        let end = self.out.word_op(Op::UMax, [size, start]);
        let bytes = self.out.word_op(Op::ISub, [end, start]);
        let stride = self.out.constant(stride.max(1));
        self.out.word_op(Op::UDiv, [bytes, stride])
    }

    pub(super) fn array_length(&mut self, inst: Instruction<'_>) -> Result<Words> {
        let [block, member] = inst.first()?;
        let array = self.member(&self.pointer(block)?, member)?;
        let (_, _, stride) = self.elements(&array)?;
        self.out.count(1);
        Ok(Words::from_slice(&[self.runtime_length(&array, stride)]))
    }

    /// Lists where the words of the value at a pointer are.
    fn add_offsets(&self, pointer: &Pointer, offsets: &mut Offsets) -> Result<()> {
        let words = self.word_count(pointer.ty);
        match (pointer.space, self.module.ty(pointer.ty).kind) {
            _ if words == 0 => {}
            (Space::Buffer { .. }, Kind::Struct { length, .. }) => {
                for index in 0..length {
                    self.add_offsets(&self.member(pointer, index)?, offsets)?;
                }
            }
            (
                Space::Buffer { .. },
                Kind::Vector { .. } | Kind::Matrix { .. } | Kind::Array { .. },
            ) => {
                let (element, length, stride) = self.elements(pointer)?;
                for index in 0..length.unwrap_or(0) {
                    self.add_offsets(
                        &pointer.moved(element, index.saturating_mul(stride)),
                        offsets,
                    )?;
                }
            }
            (space, _) => {
                let distances = (0..words).map(|word| word * space.step());
                offsets.extend(distances.map(|distance| pointer.offset.saturating_add(distance)));
            }
        }
        Ok(())
    }

    /// Counts an access to the value at a pointer, and gives the offsets of its words.
    fn access(&mut self, pointer: &Pointer) -> Result<Offsets> {
        self.held_words(pointer.ty)?;
        if pointer.space != Space::Handles {
            self.out.count(self.module.ty(pointer.ty).size.scalars);
        }
        let mut offsets = Offsets::new();
        self.add_offsets(pointer, &mut offsets)?;
        Ok(offsets)
    }

    pub(super) fn load(&mut self, pointer: &Pointer) -> Result<Words> {
        let offsets = self.access(pointer)?;
        let is_fixed = pointer.index == Reg::ZERO;
        let words = offsets.iter().copied();
        Ok(match pointer.space {
            Space::Input if is_fixed => {
                self.mark_read(pointer.offset, offsets.len() as u32);
                words.map(Reg).collect()
            }
            Space::Registers if is_fixed => {
                words.map(|word| self.out.snapshot(Reg(word))).collect()
            }
            Space::Input | Space::Registers => words
                .map(|offset| self.load_indexed(pointer.index, offset))
                .collect(),
            Space::Handles => words
                .map(|offset| self.whole_offset(&Pointer { offset, ..*pointer }))
                .collect(),
            Space::Texel => self.load_texel(pointer),
            Space::Shared => self.load_memory(pointer, &offsets, true),
            Space::Buffer { writable } => self.load_memory(pointer, &offsets, writable),
            Space::Blocks { .. } => return Err(invalid("an array of blocks is loaded whole")),
        })
    }

    fn load_indexed(&mut self, index: Reg, offset: u32) -> Reg {
        let dst = self.out.registers(1);
        self.out.push(Instr::LoadIndexed { dst, index, offset });
        self.out.kept(dst)
    }

    fn load_memory(&mut self, pointer: &Pointer, offsets: &[u32], may_change: bool) -> Words {
        let mut words = Words::new();
        for run in offsets.chunk_by(|a, b| a.checked_add(WORD_BYTES) == Some(*b)) {
            let count = run.len() as u32;
            let dst = self.out.registers(count);
            self.out.push(Instr::Load {
                dst,
                from: pointer.address(run[0]),
                count,
            });
            let loaded = (0..count).map(|word| dst.plus(word));
            words.extend(loaded.map(|word| {
                if may_change {
                    self.out.kept(word)
                } else {
                    word
                }
            }));
        }
        words
    }

    pub(super) fn store(&mut self, pointer: &Pointer, words: &[Reg]) -> Result<()> {
        let offsets = self.access(pointer)?;
        if offsets.len() != words.len() {
            return Err(invalid("a stored value does not fit its pointer"));
        }
        for (&src, offset) in words.iter().zip(offsets) {
            match (pointer.space, pointer.index) {
                (Space::Registers, Reg::ZERO) => self.out.assign(Reg(offset), src),
                (Space::Registers, index) => {
                    self.out.push(Instr::StoreIndexed { src, index, offset })
                }
                (Space::Texel, _) => _ = self.update_texel(pointer, Update::Exchange, src),
                _ => {
                    let to = self.written_address(pointer, offset)?;
                    self.out.push(Instr::Store { src, to });
                }
            }
        }
        Ok(())
    }

    fn written_address(&mut self, pointer: &Pointer, offset: u32) -> Result<Address> {
        if !matches!(
            pointer.space,
            Space::Shared | Space::Buffer { writable: true }
        ) {
            return Err(invalid("a pointer cannot be written in this way"));
        }
        self.program.has_side_effects = true;
        Ok(pointer.address(offset))
    }

    /// An atomic instruction that gives the old value, or `None` for any other instruction.
    pub(super) fn atomic(&mut self, inst: Instruction<'_>) -> Result<Option<Words>> {
        let operand = |index: usize| {
            self.scalar(inst.skip(index).first::<1>()?[0])
                .map(|value| value.regs)
        };
        let one = [Reg::ONE, Reg::ZERO];
        let (update, value) = match inst.op {
            Spv::AtomicExchange => (Update::Exchange, operand(3)?),
            Spv::AtomicCompareExchange => (Update::CompareExchange(operand(5)?), operand(4)?),
            Spv::AtomicIIncrement => (Update::Combine(Op::IAdd), one),
            Spv::AtomicIDecrement => (Update::Combine(Op::ISub), one),
            op => match atomic_operation(op) {
                Some(op) => (Update::Combine(op), operand(3)?),
                None => return Ok(None),
            },
        };
        let pointer = self.pointer(inst.first::<1>()?[0])?;
        self.out.count(1);
        if pointer.space == Space::Texel {
            let old = self.update_texel(&pointer, update, value[0]);
            return Ok(Some(Words::from_slice(&[old])));
        }
        let wide = self.module.ty(pointer.ty).is_wide();
        let at = self.written_address(&pointer, pointer.offset)?;
        let count = 1 + u32::from(wide);
        let dst = self.out.registers(count);
        self.out.push(Instr::Atomic(Box::new(Atomic {
            dst,
            at,
            wide,
            update,
            value,
        })));
        Ok(Some(
            (0..count)
                .map(|word| self.out.kept(dst.plus(word)))
                .collect(),
        ))
    }
}

fn atomic_operation(op: Spv) -> Option<Op> {
    Some(match op {
        Spv::AtomicIAdd => Op::IAdd,
        Spv::AtomicISub => Op::ISub,
        Spv::AtomicSMin => Op::SMin,
        Spv::AtomicUMin => Op::UMin,
        Spv::AtomicSMax => Op::SMax,
        Spv::AtomicUMax => Op::UMax,
        Spv::AtomicAnd => Op::And,
        Spv::AtomicOr => Op::Or,
        Spv::AtomicXor => Op::Xor,
        Spv::AtomicFAddEXT => Op::FAdd,
        Spv::AtomicFMinEXT => Op::NMin,
        Spv::AtomicFMaxEXT => Op::NMax,
        _ => return None,
    })
}
