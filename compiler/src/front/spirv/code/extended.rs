//! The extended instruction sets: `GLSL.std.450`, and AMD's minimum and maximum of three.

use std::f64::consts::PI;

use snout_spirv::{Id, Instruction, InstructionSet};
use spirv::{ExecutionMode, GlslStd450Op as Glsl, SpvAmdShaderTrinaryMinmaxOp as Trinary};

use super::Reader;
use super::instruction::operands;
use super::rules::Reading::{self, Float, Signed, Unsigned};
use super::rules::{Form, Rule, are_alike_vectors};
use crate::error::SpirvFeature;
use crate::front::formulas::*;
use crate::front::integers;
use crate::front::num::Num;
use crate::front::spirv::{Result, unsupported};
use crate::interface::reflection::{NumericType, ScalarType};
use crate::ir::{Op, Role, Value};

const TRINARY: &str = "SPV_AMD_shader_trinary_minmax";

impl Reader<'_> {
    pub(super) fn extended(&mut self, ty: Id, it: Instruction<'_>) -> Result<Vec<Value>> {
        let [set, number] = it.first()?;
        let it = it.skip(2);
        let unknown = |this: &Self| this.invalid(format!("the set has no instruction {number}"));
        match self.module.import(set) {
            Some(InstructionSet::Glsl) => {
                let op = Glsl::from_u32(number).ok_or_else(|| unknown(self))?;
                let results = self.glsl(op, it)?;
                match op {
                    Glsl::FrexpStruct | Glsl::FindILsb | Glsl::FindSMsb | Glsl::FindUMsb => {
                        self.resized(results, ty)
                    }
                    _ => Ok(results),
                }
            }
            Some(InstructionSet::Other(name)) if name == TRINARY => {
                let op = Trinary::from_u32(number).ok_or_else(|| unknown(self))?;
                self.apply(trinary(op), it.operands)
            }
            Some(InstructionSet::Other(name) | InstructionSet::NonSemantic(name)) => {
                Err(unsupported(SpirvFeature::InstructionSet(name.clone())))
            }
            None => Err(self.invalid(format!("%{set} is not an instruction set"))),
        }
    }

    fn glsl(&mut self, op: Glsl, it: Instruction<'_>) -> Result<Vec<Value>> {
        match op {
            Glsl::InterpolateAtCentroid => self.interpolate(it.first::<1>()?[0], &[]),
            Glsl::InterpolateAtSample => self.interpolate_at(Role::Sample, it.first()?),
            Glsl::InterpolateAtOffset => self.interpolate_at(Role::Offset, it.first()?),
            Glsl::Modf => self.with_second_result_stored(Glsl::ModfStruct, it),
            Glsl::Frexp => self.with_second_result_stored(Glsl::FrexpStruct, it),
            Glsl::Ldexp if self.module.has_mode(ExecutionMode::DenormPreserve) => {
                let operands = &[Float, Signed];
                let form = Form::Each(scale);
                self.apply(Rule { operands, form }, it.operands)
            }
            Glsl::Sqrt | Glsl::InverseSqrt if self.setting.options.force_abs_sqrt => {
                let operands = &[Float];
                let form = match op {
                    Glsl::Sqrt => Form::Each(|a| a[0].abs().unary(Op::FSqrt)),
                    _ => Form::Each(|a| a[0].abs().unary(Op::FRsq)),
                };
                self.apply(Rule { operands, form }, it.operands)
            }
            _ => match rule(op) {
                Some(rule) => self.apply(rule, it.operands),
                None => Err(self.invalid(format!("{op:?} is reserved"))),
            },
        }
    }

    fn interpolate_at(&mut self, role: Role, [input, at]: [Id; 2]) -> Result<Vec<Value>> {
        let at: Vec<_> = operands(role, &self.widened(at)?).collect();
        self.interpolate(input, &at)
    }

    fn with_second_result_stored(&mut self, op: Glsl, it: Instruction<'_>) -> Result<Vec<Value>> {
        let [operand, pointer] = it.first()?;
        let mut first = self.glsl(op, Instruction::new(it.op, &[operand]))?;
        let second = first.split_off(first.len() / 2);
        let pointer = self.pointer(pointer)?;
        let second = self.resized(second, pointer.ty)?;
        self.store(&pointer, &second)?;
        Ok(first)
    }
}

/// An exponent in 32 bits. One that does not fit has the effect of the nearest that does.
fn exponent(wide: Num<'_>) -> Num<'_> {
    match wide.scalar {
        ScalarType::Int64 => wide.clamp(i32::MIN, i32::MAX).convert(ScalarType::Int),
        _ => wide.convert(ScalarType::Int),
    }
}

fn scale<'a>(a: &[Num<'a>]) -> Num<'a> {
    a[0].op(Op::FLdexp, &[exponent(a[1])])
}

/// As GLSL's `ldexp`, which treats singles apart from the other floats.
fn scale_as_glsl<'a>(a: &[Num<'a>]) -> Num<'a> {
    match a[0].scalar {
        ScalarType::Float => ldexp(&[a[0], exponent(a[1])]),
        _ => scale(a),
    }
}

fn has_rows<const ROWS: u8>(types: &[NumericType]) -> bool {
    are_alike_vectors(types) && types[0].rows == ROWS
}

fn is_square(types: &[NumericType]) -> bool {
    types[0].columns > 1 && types[0].columns == types[0].rows
}

fn can_refract(types: &[NumericType]) -> bool {
    are_alike_vectors(&types[..2]) && types[2].components() == 1
}

fn rule(op: Glsl) -> Option<Rule> {
    use Form::{Each, Op as Plain, Pair, Whole};
    let (operands, form): (&[Reading], Form) = match op {
        Glsl::Round | Glsl::RoundEven => (&[Float], Plain(Op::FRound)),
        Glsl::Trunc => (&[Float], Plain(Op::FTrunc)),
        Glsl::Floor => (&[Float], Plain(Op::FFloor)),
        Glsl::Ceil => (&[Float], Plain(Op::FCeil)),
        Glsl::Fract => (&[Float], Plain(Op::FFract)),
        Glsl::FAbs => (&[Float], Plain(Op::FAbs)),
        Glsl::FSign => (&[Float], Plain(Op::FSign)),
        Glsl::SAbs => (&[Signed], Plain(Op::IAbs)),
        Glsl::SSign => (&[Signed], Plain(Op::ISign)),

        Glsl::Radians => (&[Float], Each(|a| a[0] * (PI / 180.0))),
        Glsl::Degrees => (&[Float], Each(|a| a[0] * (180.0 / PI))),
        Glsl::Sin => (&[Float], Plain(Op::FSin)),
        Glsl::Cos => (&[Float], Plain(Op::FCos)),
        Glsl::Tan => (&[Float], Plain(Op::FTan)),
        Glsl::Asin => (&[Float], Plain(Op::FAsin)),
        Glsl::Acos => (&[Float], Plain(Op::FAcos)),
        Glsl::Atan => (&[Float], Plain(Op::FAtan)),
        Glsl::Atan2 => (&[Float; 2], Plain(Op::FAtan2)),
        Glsl::Sinh => (&[Float], Plain(Op::FSinh)),
        Glsl::Cosh => (&[Float], Plain(Op::FCosh)),
        Glsl::Tanh => (&[Float], Plain(Op::FTanh)),
        Glsl::Asinh => (&[Float], Plain(Op::FAsinh)),
        Glsl::Acosh => (&[Float], Plain(Op::FAcosh)),
        Glsl::Atanh => (&[Float], Plain(Op::FAtanh)),

        Glsl::Pow => (&[Float; 2], Plain(Op::FPow)),
        Glsl::Exp => (&[Float], Plain(Op::FExp)),
        Glsl::Log => (&[Float], Plain(Op::FLog)),
        Glsl::Exp2 => (&[Float], Plain(Op::FExp2)),
        Glsl::Log2 => (&[Float], Plain(Op::FLog2)),
        Glsl::Sqrt => (&[Float], Plain(Op::FSqrt)),
        Glsl::InverseSqrt => (&[Float], Plain(Op::FRsq)),
        Glsl::ModfStruct => (&[Float], Pair(modf)),
        Glsl::FrexpStruct => (&[Float], Pair(frexp)),
        Glsl::Ldexp => (&[Float, Signed], Each(scale_as_glsl)),

        Glsl::FMin | Glsl::NMin => (&[Float; 2], Each(min)),
        Glsl::SMin => (&[Signed; 2], Each(min)),
        Glsl::UMin => (&[Unsigned; 2], Each(min)),
        Glsl::FMax | Glsl::NMax => (&[Float; 2], Each(max)),
        Glsl::SMax => (&[Signed; 2], Each(max)),
        Glsl::UMax => (&[Unsigned; 2], Each(max)),
        Glsl::FClamp | Glsl::NClamp => (&[Float; 3], Each(clamp)),
        Glsl::SClamp => (&[Signed; 3], Each(clamp)),
        Glsl::UClamp => (&[Unsigned; 3], Each(clamp)),
        Glsl::FMix => (&[Float; 3], Each(mix)),
        Glsl::Step => (&[Float; 2], Each(step)),
        Glsl::SmoothStep => (&[Float; 3], Each(smoothstep)),
        Glsl::Fma => (&[Float; 3], Plain(Op::FFma)),

        Glsl::PackSnorm4x8 => (&[Float], Whole(pack_snorm, has_rows::<4>)),
        Glsl::PackUnorm4x8 => (&[Float], Whole(pack_unorm, has_rows::<4>)),
        Glsl::PackSnorm2x16 => (&[Float], Whole(pack_snorm, has_rows::<2>)),
        Glsl::PackUnorm2x16 => (&[Float], Whole(pack_unorm, has_rows::<2>)),
        Glsl::PackHalf2x16 => (&[Float], Whole(|a| join(a, Op::PackHalf), has_rows::<2>)),
        Glsl::PackDouble2x32 => (
            &[Unsigned],
            Whole(|a| join(a, Op::PackDouble), has_rows::<2>),
        ),
        Glsl::UnpackSnorm4x8 => (&[Unsigned], Whole(unpack_snorm::<8>, has_rows::<1>)),
        Glsl::UnpackUnorm4x8 => (&[Unsigned], Whole(unpack_unorm::<8>, has_rows::<1>)),
        Glsl::UnpackSnorm2x16 => (&[Unsigned], Whole(unpack_snorm::<16>, has_rows::<1>)),
        Glsl::UnpackUnorm2x16 => (&[Unsigned], Whole(unpack_unorm::<16>, has_rows::<1>)),
        Glsl::UnpackHalf2x16 => (&[Unsigned], Whole(unpack_half, has_rows::<1>)),
        Glsl::UnpackDouble2x32 => (&[Float], Whole(halves, has_rows::<1>)),

        Glsl::Length => (&[Float], Whole(length, are_alike_vectors)),
        Glsl::Distance => (&[Float; 2], Whole(distance, are_alike_vectors)),
        Glsl::Cross => (&[Float; 2], Whole(cross, has_rows::<3>)),
        Glsl::Normalize => (&[Float], Whole(normalize, are_alike_vectors)),
        Glsl::FaceForward => (&[Float; 3], Whole(face_forward, are_alike_vectors)),
        Glsl::Reflect => (&[Float; 2], Whole(reflect, are_alike_vectors)),
        Glsl::Refract => (&[Float; 3], Whole(refract, can_refract)),
        Glsl::Determinant => (&[Float], Whole(determinant, is_square)),
        Glsl::MatrixInverse => (&[Float], Whole(inverse, is_square)),

        Glsl::FindILsb => (&[Unsigned], Each(integers::find_lsb)),
        Glsl::FindSMsb => (&[Signed], Each(integers::find_msb)),
        Glsl::FindUMsb => (&[Unsigned], Each(integers::find_msb)),
        _ => return None,
    };
    Some(Rule { operands, form })
}

fn trinary(op: Trinary) -> Rule {
    use Trinary::*;
    let operands: &[Reading] = match op {
        FMin3AMD | FMax3AMD | FMid3AMD => &[Float; 3],
        SMin3AMD | SMax3AMD | SMid3AMD => &[Signed; 3],
        UMin3AMD | UMax3AMD | UMid3AMD => &[Unsigned; 3],
    };
    let form = match op {
        FMin3AMD | SMin3AMD | UMin3AMD => Form::Each(|a| a[0].min(a[1]).min(a[2])),
        FMax3AMD | SMax3AMD | UMax3AMD => Form::Each(|a| a[0].max(a[1]).max(a[2])),
        FMid3AMD | SMid3AMD | UMid3AMD => Form::Each(median),
    };
    Rule { operands, form }
}
