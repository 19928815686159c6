//! The `GLSL.std.450` instruction set.

use std::f64::consts::PI;

use snout_spirv::{Id, Instruction, InstructionSet};
use spirv::GlslStd450Op as Glsl;

use super::emit::{Emitter, Scalar};
use super::value::{Scalars, Words, words_of};
use super::{Decoder, invalid};
use crate::cpu::alu::Op;
use crate::{Result, Unsupported};

/// The instructions that are one operation for each component, with their numbers of operands.
fn operation(function: Glsl) -> Option<(Op, usize)> {
    Some(match function {
        Glsl::Round | Glsl::RoundEven => (Op::RoundEven, 1),
        Glsl::Trunc => (Op::Trunc, 1),
        Glsl::FAbs => (Op::FAbs, 1),
        Glsl::SAbs => (Op::SAbs, 1),
        Glsl::FSign => (Op::FSign, 1),
        Glsl::SSign => (Op::SSign, 1),
        Glsl::Floor => (Op::Floor, 1),
        Glsl::Ceil => (Op::Ceil, 1),
        Glsl::Fract => (Op::Fract, 1),
        Glsl::Sin => (Op::Sin, 1),
        Glsl::Cos => (Op::Cos, 1),
        Glsl::Tan => (Op::Tan, 1),
        Glsl::Asin => (Op::Asin, 1),
        Glsl::Acos => (Op::Acos, 1),
        Glsl::Atan => (Op::Atan, 1),
        Glsl::Sinh => (Op::Sinh, 1),
        Glsl::Cosh => (Op::Cosh, 1),
        Glsl::Tanh => (Op::Tanh, 1),
        Glsl::Asinh => (Op::Asinh, 1),
        Glsl::Acosh => (Op::Acosh, 1),
        Glsl::Atanh => (Op::Atanh, 1),
        Glsl::Exp => (Op::Exp, 1),
        Glsl::Log => (Op::Log, 1),
        Glsl::Exp2 => (Op::Exp2, 1),
        Glsl::Log2 => (Op::Log2, 1),
        Glsl::Sqrt => (Op::Sqrt, 1),
        Glsl::InverseSqrt => (Op::InverseSqrt, 1),
        Glsl::Atan2 => (Op::Atan2, 2),
        Glsl::Pow => (Op::Pow, 2),
        Glsl::FMin => (Op::FMin, 2),
        Glsl::NMin => (Op::NMin, 2),
        Glsl::UMin => (Op::UMin, 2),
        Glsl::SMin => (Op::SMin, 2),
        Glsl::FMax => (Op::FMax, 2),
        Glsl::NMax => (Op::NMax, 2),
        Glsl::UMax => (Op::UMax, 2),
        Glsl::SMax => (Op::SMax, 2),
        Glsl::Fma => (Op::Fma, 3),
        _ => return None,
    })
}

impl Decoder<'_> {
    /// Decodes an `OpExtInst`, given without its result type and id.
    pub(super) fn extended(&mut self, ty: Id, inst: Instruction<'_>) -> Result<Words> {
        let [set, number] = inst.first()?;
        let (Some(InstructionSet::Glsl), Some(function)) =
            (self.module.import(set), Glsl::from_u32(number))
        else {
            return Err(invalid(format!("%{set} has no instruction {number}")));
        };
        let inst = inst.skip(2);
        match operation(function) {
            Some((op, 1)) => self.each_op::<1>(op, inst),
            Some((op, 2)) => self.each_op::<2>(op, inst),
            Some((op, _)) => self.each_op::<3>(op, inst),
            None => self.formula(ty, function, inst),
        }
    }

    fn formula(&mut self, ty: Id, function: Glsl, inst: Instruction<'_>) -> Result<Words> {
        match function {
            Glsl::Radians => self.times(PI / 180.0, inst),
            Glsl::Degrees => self.times(180.0 / PI, inst),
            Glsl::FClamp => self.each(inst, |out, operands| {
                clamp(out, Op::FMax, Op::FMin, operands)
            }),
            Glsl::NClamp => self.each(inst, |out, operands| {
                clamp(out, Op::NMax, Op::NMin, operands)
            }),
            Glsl::UClamp => self.each(inst, |out, operands| {
                clamp(out, Op::UMax, Op::UMin, operands)
            }),
            Glsl::SClamp => self.each(inst, |out, operands| {
                clamp(out, Op::SMax, Op::SMin, operands)
            }),
            Glsl::FMix => self.each(inst, mix),
            Glsl::Step => self.each(inst, step),
            Glsl::SmoothStep => self.each(inst, smooth_step),

            Glsl::FindILsb => self.each_op_as(Op::FindLsb, ty, inst),
            Glsl::FindSMsb => self.each_op_as(Op::FindSMsb, ty, inst),
            Glsl::FindUMsb => self.each_op_as(Op::FindUMsb, ty, inst),

            Glsl::Ldexp => self.each(inst, |out, [x, exponent]| {
                let exponent = out.signed_word(exponent);
                out.op(Op::Ldexp, &[x, exponent])
            }),
            Glsl::Modf => self.split_to_pointer(Op::ModfFraction, inst),
            Glsl::ModfStruct => self.split(Op::ModfFraction, ty, inst),
            Glsl::Frexp => self.split_to_pointer(Op::FrexpSignificand, inst),
            Glsl::FrexpStruct => self.split(Op::FrexpSignificand, ty, inst),

            Glsl::PackSnorm4x8 => self.pack(Op::PackSnorm4x8, inst),
            Glsl::PackUnorm4x8 => self.pack(Op::PackUnorm4x8, inst),
            Glsl::PackSnorm2x16 => self.pack(Op::PackSnorm2x16, inst),
            Glsl::PackUnorm2x16 => self.pack(Op::PackUnorm2x16, inst),
            Glsl::PackHalf2x16 => self.pack(Op::PackHalf2x16, inst),
            Glsl::UnpackSnorm4x8 => self.unpack(Op::UnpackSnorm8, 8, inst),
            Glsl::UnpackUnorm4x8 => self.unpack(Op::UnpackUnorm8, 8, inst),
            Glsl::UnpackSnorm2x16 => self.unpack(Op::UnpackSnorm16, 16, inst),
            Glsl::UnpackUnorm2x16 => self.unpack(Op::UnpackUnorm16, 16, inst),
            Glsl::UnpackHalf2x16 => self.unpack(Op::UnpackHalf16, 16, inst),
            Glsl::PackDouble2x32 | Glsl::UnpackDouble2x32 => {
                Ok(words_of(&self.scalars(inst.first::<1>()?[0])?))
            }

            Glsl::InterpolateAtCentroid => self.interpolate_at_centroid(inst),
            Glsl::InterpolateAtSample => self.interpolate_at_sample(inst),
            Glsl::InterpolateAtOffset => self.interpolate_at_offset(inst),
            _ => Ok(words_of(&self.geometric(function, inst)?)),
        }
    }

    fn geometric(&mut self, function: Glsl, inst: Instruction<'_>) -> Result<Scalars> {
        let operand =
            |decoder: &Self, index: usize| decoder.scalars(inst.skip(index).first::<1>()?[0]);
        let one = |scalar: Scalar| Scalars::from_slice(&[scalar]);
        Ok(match function {
            Glsl::Length => one(self.out.length(&operand(self, 0)?)),
            Glsl::Distance => one(self.out.distance(&operand(self, 0)?, &operand(self, 1)?)),
            Glsl::Normalize => self.out.normalize(&operand(self, 0)?),
            Glsl::Reflect => self.out.reflect(&operand(self, 0)?, &operand(self, 1)?),
            Glsl::Refract => {
                self.out
                    .refract(&operand(self, 0)?, &operand(self, 1)?, operand(self, 2)?[0])
            }
            Glsl::FaceForward => {
                self.out
                    .face_forward(&operand(self, 0)?, &operand(self, 1)?, &operand(self, 2)?)
            }
            Glsl::Cross => {
                let [a, b] = inst.first()?;
                self.out.cross(self.vector(a)?, self.vector(b)?)
            }
            Glsl::Determinant => one(self.out.determinant(&self.square_matrix(inst)?)),
            Glsl::MatrixInverse => self.out.inverse(&self.square_matrix(inst)?),
            _ => return Err(Unsupported::ExtendedInstruction(function).into()),
        })
    }

    fn times(&mut self, factor: f64, inst: Instruction<'_>) -> Result<Words> {
        self.each(inst, |out, [x]| {
            let factor = out.float(factor, x);
            out.op(Op::FMul, &[x, factor])
        })
    }

    /// The part of a float that `first` leaves, as a value of the type `ty`.
    fn rest(&mut self, first: Op, ty: Id, inst: Instruction<'_>) -> Result<Words> {
        match first {
            Op::ModfFraction => self.each_op::<1>(Op::Trunc, inst),
            _ => self.each_op_as(Op::FrexpExponent, ty, inst),
        }
    }

    fn split(&mut self, first: Op, ty: Id, inst: Instruction<'_>) -> Result<Words> {
        let (second, _) = self.part_of_type(ty, 1)?;
        let mut words = self.each_op::<1>(first, inst)?;
        words.extend(self.rest(first, second, inst)?);
        Ok(words)
    }

    fn split_to_pointer(&mut self, returned: Op, inst: Instruction<'_>) -> Result<Words> {
        let pointer = self.pointer(inst.first::<2>()?[1])?;
        let stored = self.rest(returned, pointer.ty, inst)?;
        self.store(&pointer, &stored)?;
        self.each_op::<1>(returned, inst)
    }

    fn pack(&mut self, op: Op, inst: Instruction<'_>) -> Result<Words> {
        let vector = self.scalars(inst.first::<1>()?[0])?;
        Ok(Words::from_slice(self.out.op(op, &vector).words()))
    }

    /// Takes each field of `bits` bits out of a word.
    fn unpack(&mut self, op: Op, bits: usize, inst: Instruction<'_>) -> Result<Words> {
        let word = self.scalar(inst.first::<1>()?[0])?;
        let field = |at: u32| {
            let at = self.out.constant(at);
            self.out.op(op, &[word, at.into()]).low()
        };
        Ok((0..32).step_by(bits).map(field).collect())
    }
}

fn clamp(out: &mut Emitter, max: Op, min: Op, [x, low, high]: [Scalar; 3]) -> Scalar {
    let raised = out.op(max, &[x, low]);
    out.op(min, &[raised, high])
}

fn mix(out: &mut Emitter, [x, y, weight]: [Scalar; 3]) -> Scalar {
    let one = out.float(1.0, x);
    let rest = out.op(Op::FSub, &[one, weight]);
    let parts = [out.op(Op::FMul, &[x, rest]), out.op(Op::FMul, &[y, weight])];
    out.op(Op::FAdd, &parts)
}

fn step(out: &mut Emitter, [edge, x]: [Scalar; 2]) -> Scalar {
    let zero = out.float(0.0, x);
    let one = out.float(1.0, x);
    let below = out.op(Op::FLt, &[x, edge]);
    out.select(below, zero, one)
}

fn smooth_step(out: &mut Emitter, [low, high, x]: [Scalar; 3]) -> Scalar {
    let [zero, one, three] = [0.0, 1.0, 3.0].map(|value| out.float(value, x));
    let fraction = [out.op(Op::FSub, &[x, low]), out.op(Op::FSub, &[high, low])];
    let unclamped = out.op(Op::FDiv, &fraction);
    let t = clamp(out, Op::NMax, Op::NMin, [unclamped, zero, one]);
    let twice = out.op(Op::FAdd, &[t, t]);
    let factors = [out.op(Op::FMul, &[t, t]), out.op(Op::FSub, &[three, twice])];
    out.op(Op::FMul, &factors)
}
