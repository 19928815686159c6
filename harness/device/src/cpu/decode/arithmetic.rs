//! SPIR-V's core arithmetic, most of which is one operation for each component.

use snout_spirv::{Id, Instruction};
use spirv::Op as Spv;

use super::emit::{Emitter, Scalar};
use super::instruction::not_understood;
use super::types::bits_of;
use super::value::Words;
use super::{Decoder, invalid};
use crate::Result;
use crate::cpu::alu::{Class, Op};
use crate::cpu::bytecode::Reg;

/// How an instruction maps to an operation.
enum Form {
    Unary(Op),
    Binary(Op),
    /// A comparison, with its operands the other way round.
    Swapped(Op),
    /// The count may have any width.
    Shift(Op),
}

fn form(op: Spv) -> Option<Form> {
    use Form::{Binary, Shift, Swapped, Unary};
    Some(match op {
        Spv::FNegate => Unary(Op::FNeg),
        Spv::FAdd => Binary(Op::FAdd),
        Spv::FSub => Binary(Op::FSub),
        Spv::FMul | Spv::VectorTimesScalar | Spv::MatrixTimesScalar => Binary(Op::FMul),
        Spv::FDiv => Binary(Op::FDiv),
        Spv::FRem => Binary(Op::FRem),
        Spv::FMod => Binary(Op::FMod),
        Spv::QuantizeToF16 => Unary(Op::Quantize),

        Spv::SNegate => Unary(Op::INeg),
        Spv::IAdd => Binary(Op::IAdd),
        Spv::ISub => Binary(Op::ISub),
        Spv::IMul => Binary(Op::IMul),
        Spv::UDiv => Binary(Op::UDiv),
        Spv::SDiv => Binary(Op::SDiv),
        Spv::UMod => Binary(Op::UMod),
        Spv::SRem => Binary(Op::SRem),
        Spv::SMod => Binary(Op::SMod),

        Spv::Not => Unary(Op::Not),
        Spv::LogicalNot => Unary(Op::LogicalNot),
        Spv::BitwiseAnd | Spv::LogicalAnd => Binary(Op::And),
        Spv::BitwiseOr | Spv::LogicalOr => Binary(Op::Or),
        Spv::BitwiseXor => Binary(Op::Xor),
        Spv::BitReverse => Unary(Op::BitReverse),
        Spv::ShiftLeftLogical => Shift(Op::Shl),
        Spv::ShiftRightLogical => Shift(Op::UShr),
        Spv::ShiftRightArithmetic => Shift(Op::SShr),

        Spv::IEqual | Spv::LogicalEqual => Binary(Op::IEq),
        Spv::INotEqual | Spv::LogicalNotEqual => Binary(Op::INe),
        Spv::ULessThan => Binary(Op::ULt),
        Spv::ULessThanEqual => Binary(Op::ULe),
        Spv::UGreaterThan => Swapped(Op::ULt),
        Spv::UGreaterThanEqual => Swapped(Op::ULe),
        Spv::SLessThan => Binary(Op::SLt),
        Spv::SLessThanEqual => Binary(Op::SLe),
        Spv::SGreaterThan => Swapped(Op::SLt),
        Spv::SGreaterThanEqual => Swapped(Op::SLe),

        Spv::IsNan => Unary(Op::IsNan),
        Spv::IsInf => Unary(Op::IsInf),
        Spv::FOrdEqual => Binary(Op::FEq),
        Spv::FOrdNotEqual => Binary(Op::FOrdNe),
        Spv::FOrdLessThan => Binary(Op::FLt),
        Spv::FOrdLessThanEqual => Binary(Op::FLe),
        Spv::FOrdGreaterThan => Swapped(Op::FLt),
        Spv::FOrdGreaterThanEqual => Swapped(Op::FLe),
        Spv::FUnordEqual => Binary(Op::FUnordEq),
        Spv::FUnordNotEqual => Binary(Op::FUnordNe),
        Spv::FUnordLessThan => Binary(Op::FUnordLt),
        Spv::FUnordLessThanEqual => Binary(Op::FUnordLe),
        Spv::FUnordGreaterThan => Swapped(Op::FUnordLt),
        Spv::FUnordGreaterThanEqual => Swapped(Op::FUnordLe),
        _ => return None,
    })
}

impl Decoder<'_> {
    /// Applies a formula to each component of the first `N` operands. A scalar serves every one.
    pub(super) fn each<const N: usize>(
        &mut self,
        inst: Instruction<'_>,
        mut formula: impl FnMut(&mut Emitter, [Scalar; N]) -> Scalar,
    ) -> Result<Words> {
        self.each_component(inst, &mut formula)
    }

    /// The body of [`Self::each`], which all formulas share.
    #[inline(never)]
    fn each_component<const N: usize>(
        &mut self,
        inst: Instruction<'_>,
        formula: &mut dyn FnMut(&mut Emitter, [Scalar; N]) -> Scalar,
    ) -> Result<Words> {
        let ids: [u32; N] = inst.first()?;
        let mut operands = [self.numeric(ids[0])?; N];
        for index in 1..N {
            operands[index] = self.numeric(ids[index])?;
        }
        let length = operands[0].1;
        if operands
            .iter()
            .any(|operand| operand.1 != 1 && operand.1 != length)
        {
            return Err(invalid("the operands have different numbers of components"));
        }
        let mut words = Words::new();
        for index in 0..length {
            let scalars =
                operands.map(|(value, count)| self.component(value, index.min(count - 1)));
            words.extend(formula(&mut self.out, scalars).words().iter().copied());
        }
        Ok(words)
    }

    /// Applies an operation to each component of the first `N` operands.
    pub(super) fn each_op<const N: usize>(
        &mut self,
        op: Op,
        inst: Instruction<'_>,
    ) -> Result<Words> {
        self.each::<N>(inst, |out, operands| out.op(op, &operands))
    }

    /// Applies an operation that gives a signed word to each component, for a result of the type `ty`.
    pub(super) fn each_op_as(&mut self, op: Op, ty: Id, inst: Instruction<'_>) -> Result<Words> {
        let bits = bits_of(self.module.ty(ty));
        self.each(inst, |out, [value]| {
            let word = out.op(op, &[value]);
            out.resized(word, Class::Signed, bits)
        })
    }

    /// An instruction on a bit field, whose last two operands may have any width.
    fn bit_field<const N: usize>(&mut self, op: Op, inst: Instruction<'_>) -> Result<Words> {
        self.each::<N>(inst, |out, mut operands| {
            for operand in &mut operands[N - 2..] {
                *operand = out.narrowed(*operand).into();
            }
            out.op(op, &operands)
        })
    }

    pub(super) fn arithmetic(&mut self, ty: Id, inst: Instruction<'_>) -> Result<Words> {
        let Some(form) = form(inst.op) else {
            return self.compound(ty, inst);
        };
        match form {
            Form::Unary(op) => self.each_op::<1>(op, inst),
            Form::Binary(op) => self.each_op::<2>(op, inst),
            Form::Swapped(op) => self.each(inst, |out, [a, b]| out.op(op, &[b, a])),
            Form::Shift(op) => self.each(inst, |out, [value, count]| {
                let count = out.narrowed(count);
                out.op(op, &[value, count.into()])
            }),
        }
    }

    /// The instructions that have more than two operands, two results, or one for a whole vector.
    fn compound(&mut self, ty: Id, inst: Instruction<'_>) -> Result<Words> {
        match inst.op {
            Spv::BitFieldUExtract => self.bit_field::<3>(Op::UExtract, inst),
            Spv::BitFieldSExtract => self.bit_field::<3>(Op::SExtract, inst),
            Spv::BitFieldInsert => self.bit_field::<4>(Op::Insert, inst),
            Spv::BitCount => self.each_op_as(Op::BitCount, ty, inst),
            Spv::FmaKHR => self.each_op::<3>(Op::Fma, inst),
            Spv::SDot
            | Spv::UDot
            | Spv::SUDot
            | Spv::SDotAccSat
            | Spv::UDotAccSat
            | Spv::SUDotAccSat => self.integer_dot(ty, inst),
            Spv::Any => self.reduce(Op::Or, inst),
            Spv::All => self.reduce(Op::And, inst),
            Spv::IAddCarry => self.extended_integer(Op::IAdd, inst, |out, [a, b]| {
                let room = out.uncounted(Op::Not, &[a]);
                carry(out, room, b)
            }),
            Spv::ISubBorrow => {
                self.extended_integer(Op::ISub, inst, |out, [a, b]| carry(out, a, b))
            }
            Spv::UMulExtended => {
                self.extended_integer(Op::IMul, inst, |out, pair| out.op(Op::UMulHigh, &pair))
            }
            Spv::SMulExtended => {
                self.extended_integer(Op::IMul, inst, |out, pair| out.op(Op::SMulHigh, &pair))
            }
            op => self
                .convert(ty, inst)
                .unwrap_or_else(|| Err(not_understood(op))),
        }
    }

    fn reduce(&mut self, op: Op, inst: Instruction<'_>) -> Result<Words> {
        let vector = self.scalars(inst.first::<1>()?[0])?;
        let result = vector[1..]
            .iter()
            .fold(vector[0], |all, &next| self.out.op(op, &[all, next]));
        Ok(Words::from_slice(result.words()))
    }

    /// A struct of the low bits of an operation and of what overflowed.
    fn extended_integer(
        &mut self,
        low: Op,
        inst: Instruction<'_>,
        high: fn(&mut Emitter, [Scalar; 2]) -> Scalar,
    ) -> Result<Words> {
        let mut words = self.each_op::<2>(low, inst)?;
        words.extend(self.each(inst, high)?);
        Ok(words)
    }
}

/// `a < b`, as an integer of their width.
fn carry(out: &mut Emitter, a: Scalar, b: Scalar) -> Scalar {
    Scalar {
        regs: [out.op(Op::ULt, &[a, b]).low(), Reg::ZERO],
        bits: a.bits,
    }
}
