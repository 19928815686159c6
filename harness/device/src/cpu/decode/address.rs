//! Pointers that are values: device addresses, and variable pointers into buffers and shared memory.
//!
//! Either is two words, the [`Pointer`]'s whole offset and its slot, so a shader can select, store
//! and pass it like any other value. Both are zero in a null pointer.

use snout_spirv::{Id, Instruction, Kind};
use spirv::{Decoration, Op as Spv, StorageClass};

use super::emit::Scalar;
use super::pointer::{Pointer, Space, no_layout};
use super::types::bits_of;
use super::value::{Value, Words};
use super::{Decoder, Def, invalid};
use crate::cpu::alu::{Class, Op};
use crate::cpu::bytecode::{Reg, WORD_BYTES};
use crate::{Result, Unsupported};

impl Decoder<'_> {
    /// Where a pointer points that is known only by its type.
    pub(super) fn variable_space(&self, class: StorageClass) -> Result<Space> {
        Ok(match class {
            StorageClass::PhysicalStorageBuffer => Space::Physical,
            StorageClass::Workgroup if !self.has_shared_blocks => Space::Shared,
            StorageClass::Workgroup | StorageClass::StorageBuffer => {
                Space::Buffer { writable: true }
            }
            _ => return Err(Unsupported::VariablePointers.into()),
        })
    }

    /// The pointer that a value is, if it is one.
    pub(super) fn pointer_in(&self, value: Value) -> Result<Option<Pointer>> {
        let (Kind::Pointer { class, pointee }, &[index, slot]) =
            (self.module.ty(value.ty).kind, self.words(value))
        else {
            return Ok(None);
        };
        let mut pointer = Pointer::new(self.variable_space(class)?, pointee, slot, 0);
        pointer.index = index;
        Ok(Some(pointer))
    }

    /// Defines a pointer of the type `ty`, and also its value if the shader may ask for that.
    pub(super) fn define_variable_pointer(
        &mut self,
        id: Id,
        ty: Id,
        pointer: Pointer,
    ) -> Result<()> {
        let words = match pointer.space {
            Space::Physical => self.whole_address(&pointer).regs,
            Space::Shared | Space::Buffer { .. } if self.has_variable_pointers => {
                [self.whole_offset(&pointer), pointer.slot]
            }
            _ => return self.define_pointer(id, pointer),
        };
        let value = self.new_value(id, ty, &words)?;
        self.pointers.push((pointer, Some(value)));
        self.define(id, Def::Pointer(self.pointers.len() as u32 - 1))
    }

    fn whole_address(&mut self, pointer: &Pointer) -> Scalar {
        let base = Scalar::wide([pointer.index, pointer.slot]);
        if pointer.offset == 0 {
            return base;
        }
        let offset = self.out.scalar_constant(pointer.offset.into(), 64);
        self.out.uncounted(Op::IAdd, &[base, offset])
    }

    /// Moves a device address by a signed number of strides. Nothing keeps it inside an array.
    pub(super) fn advance(&mut self, pointer: Pointer, index: Scalar, stride: u32) -> Pointer {
        // A short step forward only changes the constant offset.
        if let (32, Some(steps)) = (index.bits, self.out.constant_value(index.low()))
            && u64::from(steps) * u64::from(stride) + u64::from(pointer.offset) < 1 << 31
        {
            return pointer.moved(pointer.ty, steps * stride);
        }
        let base = Scalar::wide([pointer.index, pointer.slot]);
        let index = self.out.resized(index, Class::Signed, 64);
        let stride = self.out.constant(stride).into();
        let [low, high] = self.out.uncounted(Op::Advance, &[base, index, stride]).regs;
        let mut moved = pointer;
        moved.index = low;
        moved.slot = high;
        moved
    }

    /// The bytes from the value at a pointer to the next one of an array.
    fn pointer_stride(&self, id: Id) -> Result<u32> {
        let pointer = self.pointer(id)?;
        let ty = self.value(id)?.ty;
        match pointer.space {
            Space::Shared => Ok(self.word_count(pointer.ty).saturating_mul(WORD_BYTES)),
            _ => {
                let stride = self.module.decoration(ty, Decoration::ArrayStride);
                stride.or(pointer.stride).ok_or_else(no_layout)
            }
        }
    }

    /// Whether a pointer is to a whole block of a descriptor, whose neighbours are other descriptors.
    fn points_to_descriptor(&self, id: Id) -> Result<bool> {
        Ok(matches!(
            self.module.ty(self.value(id)?.ty).kind,
            Kind::Pointer { class: StorageClass::StorageBuffer, pointee }
                if self.module.has_decoration(pointee, Decoration::Block)
        ))
    }

    /// Decodes `OpPtrAccessChain`, which first steps to a neighbour of its base.
    pub(super) fn pointer_access_chain(&mut self, inst: Instruction<'_>) -> Result<()> {
        let [ty, id, base, element] = inst.first()?;
        let mut pointer = self.pointer(base)?;
        let element = self.scalar(element)?;
        if element.regs == [Reg::ZERO; 2] {
            // The pointer needs no stride to stay where it is.
        } else if pointer.space == Space::Physical {
            pointer = self.advance(pointer, element, self.pointer_stride(base)?);
        } else if self.points_to_descriptor(base)? {
            return Err(Unsupported::StepsBetweenBlocks.into());
        } else {
            let stride = self.pointer_stride(base)?;
            let steps = self.out.signed_word(element).low();
            let distance = self.out.with_constant(Op::IMul, steps, stride);
            let start = self.whole_offset(&pointer);
            pointer.index = self.out.word_op(Op::IAdd, [start, distance]);
            pointer.offset = 0;
        }
        let pointer = self.follow(pointer, inst.after(4))?;
        self.define_variable_pointer(id, ty, pointer)
    }

    /// The two words of a pointer, as one number.
    fn pointer_bits(&self, id: Id) -> Result<Scalar> {
        match *self.words(self.value(id)?) {
            [low, high] => Ok(Scalar::wide([low, high])),
            _ => Err(invalid(format!("%{id} is not a pointer"))),
        }
    }

    /// An instruction that converts, compares or subtracts pointers.
    pub(super) fn pointer_arithmetic(&mut self, ty: Id, inst: Instruction<'_>) -> Result<Words> {
        let [first] = inst.first()?;
        let bits = bits_of(self.module.ty(ty));
        let result = match inst.op {
            // These two only change a type, and so are free.
            Spv::ConvertUToPtr => self.out.resized(self.scalar(first)?, Class::Unsigned, 64),
            Spv::ConvertPtrToU => {
                self.out
                    .resized(self.pointer_bits(first)?, Class::Unsigned, bits)
            }
            op => {
                let pair = [
                    self.pointer_bits(first)?,
                    self.pointer_bits(inst.first::<2>()?[1])?,
                ];
                match op {
                    Spv::PtrEqual => self.out.op(Op::IEq, &pair),
                    Spv::PtrNotEqual => self.out.op(Op::INe, &pair),
                    _ => {
                        let stride = self.pointer_stride(first)?;
                        let stride = self.out.scalar_constant(stride.into(), 64);
                        let distance = self.out.op(Op::ISub, &pair);
                        let steps = self.out.uncounted(Op::SDiv, &[distance, stride]);
                        self.out.resized(steps, Class::Signed, bits)
                    }
                }
            }
        };
        Ok(Words::from_slice(result.words()))
    }
}
