//! The instructions inside a block: which part of the decoder takes each.

use snout_spirv::{Id, Instruction, grammar};
use spirv::{Capability, Decoration, Op};

use super::convert::is_conversion;
use super::value::Words;
use super::{Decoder, Def, invalid};
use crate::cpu::bytecode::Instr;
use crate::{Error, Result, Unsupported};

impl Decoder<'_> {
    /// Decodes an instruction that is not control flow.
    pub(super) fn instruction(&mut self, inst: Instruction<'_>) -> Result<()> {
        match inst.op {
            Op::Nop | Op::Line | Op::NoLine | Op::AssumeTrueKHR => Ok(()),
            // A batch runs in lockstep, and each write is seen at once.
            Op::ControlBarrier | Op::MemoryBarrier => Ok(()),
            _ if self.module.is_non_semantic(inst) => Ok(()),
            Op::AccessChain | Op::InBoundsAccessChain => self.access_chain(inst),
            Op::PtrAccessChain | Op::InBoundsPtrAccessChain => self.pointer_access_chain(inst),
            Op::CopyObject if matches!(self.def(inst.first::<3>()?[2]), Def::Pointer(_)) => {
                self.access_chain(inst)
            }
            Op::Store => {
                let [pointer, value] = inst.first()?;
                self.store_value(pointer, value)
            }
            Op::AtomicStore => {
                let [pointer, _, _, value] = inst.first()?;
                self.store_value(pointer, value)
            }
            Op::CopyMemory => {
                let [to, from] = inst.first()?;
                let words = self.load(&self.pointer(from)?)?;
                self.store(&self.pointer(to)?, &words)
            }
            // No batch has two fragments of one pixel, and batches run in the primitives' order.
            Op::BeginInvocationInterlockEXT | Op::EndInvocationInterlockEXT => Ok(()),
            Op::ImageWrite => self.image_write(inst),
            Op::EmitVertex | Op::EmitStreamVertex | Op::EndPrimitive | Op::EndStreamPrimitive => {
                self.primitive_instruction(inst)
            }
            Op::ImageTexelPointer => self.texel_pointer(inst),
            Op::DemoteToHelperInvocation => {
                self.out.push(Instr::Demote);
                Ok(())
            }
            _ => match *inst.operands {
                [ty, id, ..] if self.module.find_type(ty).is_some() => {
                    let words = self.result(id, ty, inst.skip(2))?;
                    self.define_value(id, ty, &words)
                }
                _ => {
                    let name = grammar::name(inst.op);
                    Err(invalid(format!(
                        "Op{name} is out of place or has no result type"
                    )))
                }
            },
        }
    }

    fn store_value(&mut self, pointer: u32, value: u32) -> Result<()> {
        let pointer = self.pointer(pointer)?;
        self.store(&pointer, &self.words_as(value, pointer.ty)?)
    }

    /// Decodes an instruction that has a result, given without its result type and id.
    fn result(&mut self, id: Id, ty: Id, inst: Instruction<'_>) -> Result<Words> {
        match inst.op {
            Op::Load if self.asks_if_helper(inst) => Ok(self.is_helper()),
            Op::Load | Op::AtomicLoad => self.load(&self.pointer(inst.first::<1>()?[0])?),
            Op::ArrayLength => self.array_length(ty, inst),
            Op::ExtInst => self.extended(ty, inst),
            op if is_conversion(op)
                && let Some(mode) = self.module.decoration(id, Decoration::FPRoundingMode) =>
            {
                self.convert_rounding(ty, inst, mode)
            }
            Op::IsHelperInvocationEXT => Ok(self.is_helper()),
            Op::DPdx
            | Op::DPdy
            | Op::Fwidth
            | Op::DPdxFine
            | Op::DPdyFine
            | Op::FwidthFine
            | Op::DPdxCoarse
            | Op::DPdyCoarse
            | Op::FwidthCoarse => self.derivative(inst),
            _ if let Some(old) = self.atomic(inst)? => Ok(old),
            _ if let Some(read) = self.image_result(ty, inst)? => Ok(read),
            _ if let Some(shared) = self.subgroup(inst)? => Ok(shared),
            _ => self.pure(ty, inst),
        }
    }

    /// Decodes an instruction whose result depends on its operands alone.
    pub(super) fn pure(&mut self, ty: Id, inst: Instruction<'_>) -> Result<Words> {
        match inst.op {
            Op::Undef => self.zeros(ty),
            Op::CopyObject | Op::CopyLogical | Op::ExpectKHR => {
                self.words_as(inst.first::<1>()?[0], ty)
            }
            Op::CompositeConstruct => self.construct(ty, inst.operands),
            Op::CompositeConstructReplicateEXT => self.replicate(ty, inst.first::<1>()?[0]),
            Op::Bitcast => self.bit_cast(ty, inst),
            Op::ConvertUToPtr
            | Op::ConvertPtrToU
            | Op::PtrEqual
            | Op::PtrNotEqual
            | Op::PtrDiff => self.pointer_arithmetic(ty, inst),
            Op::CompositeExtract => self.extract(inst),
            Op::CompositeInsert => self.insert(inst),
            Op::VectorShuffle => self.shuffle(inst),
            Op::VectorExtractDynamic => self.extract_dynamic(inst),
            Op::VectorInsertDynamic => self.insert_dynamic(inst),
            Op::Select => self.select(ty, inst),
            Op::Transpose => self.transpose(inst),
            Op::Dot
            | Op::VectorTimesMatrix
            | Op::MatrixTimesVector
            | Op::MatrixTimesMatrix
            | Op::OuterProduct => self.product(inst),
            _ => self.arithmetic(ty, inst),
        }
    }
}

/// Says why an instruction was not decoded: by its feature, where it belongs to one.
#[cold]
pub(super) fn not_understood(op: Op) -> Error {
    Error::Unsupported(match grammar::capabilities(op).first() {
        Some(Capability::SparseResidency) => Unsupported::SparseTextures,
        _ => Unsupported::Instruction(op),
    })
}
