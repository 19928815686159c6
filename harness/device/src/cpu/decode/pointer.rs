//! Pointers, and the steps from one to another.
//!
//! Most pointers exist only while decoding. One is a constant offset and, once an index is not
//! constant, a register to add to it. See `address` for those that are values too.

use snout_spirv::{Id, Instruction, Kind, MatrixLayout};

use super::types::bits_of;
use super::value::Words;
use super::{Decoder, Def, invalid};
use crate::cpu::alu::Op;
use crate::cpu::bytecode::{Address, Instr, Reg, WORD_BYTES};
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
    /// The same from a device address, whose low and high word are the index and the slot.
    Physical,
    /// Resource slots that hold buffers.
    Blocks { writable: bool },
    /// Resource slots that hold images or samplers.
    Handles,
    /// Four registers with the coordinates and the sample of a texel, in the image in the slot.
    Texel,
}

impl Space {
    pub(super) fn has_layout(self) -> bool {
        matches!(self, Space::Buffer { .. } | Space::Physical)
    }

    /// How far an offset moves for each register that a value takes.
    pub(super) fn step(self) -> u32 {
        match self {
            Space::Shared | Space::Buffer { .. } | Space::Physical => WORD_BYTES,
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
    /// Whether it is an input or output. The pipeline has 32 bits for each small number of those.
    pub(super) is_port: bool,
    /// The stride of the array that it is an element of, if that is known.
    pub(super) stride: Option<u32>,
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
            is_port: false,
            stride: None,
            matrix: MatrixLayout::default(),
        }
    }

    pub(super) fn moved(self, ty: Id, by: u32) -> Self {
        Self {
            ty,
            offset: self.offset.saturating_add(by),
            stride: None,
            ..self
        }
    }

    pub(super) fn address(&self, offset: u32) -> Address {
        Address {
            slot: self.slot,
            index: self.index,
            offset,
            is_physical: self.space == Space::Physical,
        }
    }
}

pub(super) fn no_layout() -> Error {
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
            Def::Pointer(index) => Ok(self.pointers[index as usize].0),
            Def::Value(value) if let Some(pointer) = self.pointer_in(value)? => Ok(pointer),
            _ => Err(invalid(format!("%{id} is not a pointer"))),
        }
    }

    pub(super) fn define_pointer(&mut self, id: u32, pointer: Pointer) -> Result<()> {
        self.pointers.push((pointer, None));
        self.define(id, Def::Pointer(self.pointers.len() as u32 - 1))
    }

    /// Makes the registers of an `OpVariable`. Without an initialiser they start at zero, so that
    /// every run sees the same. A variable that starts its life `once` needs no code for that.
    pub(super) fn register_variable(
        &mut self,
        ty: Id,
        initial: Option<Words>,
        once: bool,
    ) -> Result<Pointer> {
        let count = self.held_words(ty)?;
        let first = self.out.registers(count);
        if !once {
            self.out.push(Instr::Zero { dst: first, count });
        }
        if let Some(initial) = initial {
            for (word, src) in (0..).zip(initial) {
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
            index if pointer.offset == 0 => index,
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
        let [ty, id, base] = inst.first()?;
        let pointer = self.follow(self.pointer(base)?, inst.after(3))?;
        self.define_variable_pointer(id, ty, pointer)
    }

    /// Steps to the part that the indices of an access chain lead to.
    pub(super) fn follow(&mut self, mut pointer: Pointer, indices: &[Id]) -> Result<Pointer> {
        for &index in indices {
            pointer = match self.module.ty(pointer.ty).kind {
                Kind::Struct { .. } => self.member(&pointer, self.constant_word(index)?)?,
                _ => Pointer {
                    stride: Some(self.elements(&pointer)?.2),
                    ..self.element(&pointer, index)?
                },
            };
        }
        Ok(pointer)
    }

    pub(super) fn member(&self, pointer: &Pointer, index: u32) -> Result<Pointer> {
        let (ty, start) = self.part_of_type(pointer.ty, index)?;
        if !pointer.space.has_layout() {
            return Ok(pointer.moved(ty, start.saturating_mul(pointer.space.step())));
        }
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
    pub(super) fn elements(&self, pointer: &Pointer) -> Result<(Id, Option<u32>, u32)> {
        let ty = self.module.ty(pointer.ty);
        let elements = ty.elements();
        let (element, length) = elements.ok_or_else(|| invalid("an index goes into a scalar"))?;
        let matrix = pointer.matrix;
        let stride = match (pointer.space, ty.kind) {
            (Space::Blocks { .. } | Space::Handles, _) if length.is_none() => {
                Some(self.runtime_arrays)
            }
            (Space::Blocks { .. }, _) => self.module.innermost(element).1,
            (space, _) if !space.has_layout() => {
                Some(self.word_count(element).saturating_mul(space.step()))
            }
            (_, Kind::Array { stride, .. }) => stride,
            (_, Kind::Matrix { .. }) if !matrix.row_major => matrix.stride,
            (_, Kind::Vector { .. }) if matrix.row_major => matrix.stride,
            _ => Some(u32::from(bits_of(ty) / 8)),
        };
        Ok((element, length, stride.ok_or_else(no_layout)?))
    }

    /// Steps to an element. An index past the end reaches the last one.
    fn element(&mut self, pointer: &Pointer, index: u32) -> Result<Pointer> {
        let (element, mut length, stride) = self.elements(pointer)?;
        let index = self.scalar(index)?;
        match pointer.space {
            Space::Physical => return Ok(self.advance(pointer.moved(element, 0), index, stride)),
            // Nothing is ever bound to the last element of a runtime array of descriptors.
            Space::Blocks { .. } | Space::Handles if length.is_none() => {
                length = Some(self.runtime_capacity() + 1);
            }
            _ => {}
        }
        let index = self.out.narrowed(index);
        if let (Some(index), Some(length)) = (self.out.constant_value(index), length) {
            let distance = index.min(length - 1).saturating_mul(stride);
            return Ok(self.enter_block(pointer.moved(element, distance)));
        }
        if pointer.space == Space::Input {
            self.mark_read(pointer.offset, self.word_count(pointer.ty));
        }
        let length = match length {
            Some(length) => self.out.constant(length),
            None => self.runtime_length(pointer, stride, false),
        };
        let stride = self.out.constant(stride);
        let index = self
            .out
            .word_op(Op::Index, [pointer.index, index, length, stride]);
        Ok(self.enter_block(Pointer {
            index,
            ..pointer.moved(element, 0)
        }))
    }

    /// See [`Instr::ArrayLength`].
    fn runtime_length(&mut self, array: &Pointer, stride: u32, are_whole: bool) -> Reg {
        let dst = self.out.registers(1);
        self.out.push(Instr::ArrayLength {
            dst,
            array: array.address(array.offset),
            stride: stride.max(1),
            are_whole,
        });
        dst
    }

    pub(super) fn array_length(&mut self, ty: Id, inst: Instruction<'_>) -> Result<Words> {
        let [block, member] = inst.first()?;
        let array = self.member(&self.pointer(block)?, member)?;
        let (_, _, stride) = self.elements(&array)?;
        self.out.count(1);
        let mut words = Words::from_elem(self.runtime_length(&array, stride, true), 1);
        words.extend(self.module.ty(ty).is_wide().then_some(Reg::ZERO));
        Ok(words)
    }
}
