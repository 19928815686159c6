//! The SPIR-V for each operation of the IR.

use spirv::{Capability, GlslStd450Op as Glsl, Op as Sp, PackedVectorFormat};

use super::function::FunctionWriter;
use super::writer::Id;
use crate::ir::{Constant, Conversion, Op, Operation, Type, Value, conversion_ops};

/// How an operation is written.
enum Form {
    /// One core instruction with the same operands.
    Core(Sp),
    /// The first instruction for integers, the second for booleans.
    Bitwise(Sp, Sp),
    /// One instruction of `GLSL.std.450` with the same operands.
    Extended(Glsl),
    Saturate,
    /// This member of the pair that `FrexpStruct` gives.
    Frexp(u32),
    /// The high half of an extended product.
    HighProduct(Sp),
    /// A dot product of the bytes of two words.
    PackedDot(Sp),
    /// Two 32-bit halves made one value.
    Join,
    /// This half of a 64-bit value.
    Half(u32),
    PackHalf,
    UnpackHalf,
    /// The rest need guards.
    Shift(Sp),
    BitField(Sp),
    Division,
    Truncation(Sp),
}

fn form(op: Op) -> Form {
    use Form::*;
    match op {
        Op::FAdd => Core(Sp::FAdd),
        Op::FSub => Core(Sp::FSub),
        Op::FMul => Core(Sp::FMul),
        Op::FDiv => Core(Sp::FDiv),
        Op::FFma => Extended(Glsl::Fma),
        Op::FNeg => Core(Sp::FNegate),
        Op::FAbs => Extended(Glsl::FAbs),
        Op::FSign => Extended(Glsl::FSign),
        Op::FMin => Extended(Glsl::NMin),
        Op::FMax => Extended(Glsl::NMax),
        Op::FSat => Saturate,
        Op::FFloor => Extended(Glsl::Floor),
        Op::FCeil => Extended(Glsl::Ceil),
        Op::FTrunc => Extended(Glsl::Trunc),
        Op::FRound => Extended(Glsl::RoundEven),
        Op::FFract => Extended(Glsl::Fract),
        Op::FSqrt => Extended(Glsl::Sqrt),
        Op::FRsq => Extended(Glsl::InverseSqrt),
        Op::FLdexp => Extended(Glsl::Ldexp),
        Op::FrexpSig => Frexp(0),
        Op::FrexpExp => Frexp(1),

        Op::FExp2 => Extended(Glsl::Exp2),
        Op::FLog2 => Extended(Glsl::Log2),
        Op::FExp => Extended(Glsl::Exp),
        Op::FLog => Extended(Glsl::Log),
        Op::FPow => Extended(Glsl::Pow),
        Op::FSin => Extended(Glsl::Sin),
        Op::FCos => Extended(Glsl::Cos),
        Op::FTan => Extended(Glsl::Tan),
        Op::FAsin => Extended(Glsl::Asin),
        Op::FAcos => Extended(Glsl::Acos),
        Op::FAtan => Extended(Glsl::Atan),
        Op::FAtan2 => Extended(Glsl::Atan2),
        Op::FSinh => Extended(Glsl::Sinh),
        Op::FCosh => Extended(Glsl::Cosh),
        Op::FTanh => Extended(Glsl::Tanh),
        Op::FAsinh => Extended(Glsl::Asinh),
        Op::FAcosh => Extended(Glsl::Acosh),
        Op::FAtanh => Extended(Glsl::Atanh),

        Op::FLt => Core(Sp::FOrdLessThan),
        Op::FGe => Core(Sp::FOrdGreaterThanEqual),
        Op::FEq => Core(Sp::FOrdEqual),
        Op::FNe => Core(Sp::FUnordNotEqual),
        Op::FIsNan => Core(Sp::IsNan),
        Op::FIsInf => Core(Sp::IsInf),

        Op::IAdd => Core(Sp::IAdd),
        Op::ISub => Core(Sp::ISub),
        Op::IMul => Core(Sp::IMul),
        Op::IMulHigh => HighProduct(Sp::SMulExtended),
        Op::UMulHigh => HighProduct(Sp::UMulExtended),
        Op::IDiv | Op::UDiv | Op::IRem | Op::URem => Division,
        Op::INeg => Core(Sp::SNegate),
        Op::IAbs => Extended(Glsl::SAbs),
        Op::ISign => Extended(Glsl::SSign),
        Op::IMin => Extended(Glsl::SMin),
        Op::IMax => Extended(Glsl::SMax),
        Op::UMin => Extended(Glsl::UMin),
        Op::UMax => Extended(Glsl::UMax),

        Op::ILt => Core(Sp::SLessThan),
        Op::IGe => Core(Sp::SGreaterThanEqual),
        Op::ULt => Core(Sp::ULessThan),
        Op::UGe => Core(Sp::UGreaterThanEqual),
        Op::IEq => Bitwise(Sp::IEqual, Sp::LogicalEqual),
        Op::INe => Bitwise(Sp::INotEqual, Sp::LogicalNotEqual),
        Op::And => Bitwise(Sp::BitwiseAnd, Sp::LogicalAnd),
        Op::Or => Bitwise(Sp::BitwiseOr, Sp::LogicalOr),
        Op::Xor => Bitwise(Sp::BitwiseXor, Sp::LogicalNotEqual),
        Op::Not => Bitwise(Sp::Not, Sp::LogicalNot),
        Op::Select => Core(Sp::Select),

        Op::IShl => Shift(Sp::ShiftLeftLogical),
        Op::IShr => Shift(Sp::ShiftRightArithmetic),
        Op::UShr => Shift(Sp::ShiftRightLogical),
        Op::BitCount => Core(Sp::BitCount),
        Op::BitReverse => Core(Sp::BitReverse),
        Op::FindLsb => Extended(Glsl::FindILsb),
        Op::UFindMsb => Extended(Glsl::FindUMsb),
        Op::IFindMsb => Extended(Glsl::FindSMsb),
        Op::UBitExtract => BitField(Sp::BitFieldUExtract),
        Op::IBitExtract => BitField(Sp::BitFieldSExtract),
        Op::BitInsert => BitField(Sp::BitFieldInsert),
        Op::SDot4x8 => PackedDot(Sp::SDot),
        Op::UDot4x8 => PackedDot(Sp::UDot),
        Op::SUDot4x8 => PackedDot(Sp::SUDot),

        conversion_ops!() => conversion_form(op.conversion().expect("it is one")),

        Op::HalfBits | Op::BitsHalf => Core(Sp::Bitcast),
        Op::FloatBits | Op::BitsFloat | Op::DoubleBits | Op::BitsDouble => Core(Sp::Bitcast),
        Op::Pack64 | Op::PackDouble => Join,
        Op::LowDouble => Half(0),
        Op::High64 | Op::HighDouble => Half(1),
        Op::PackHalf => PackHalf,
        Op::UnpackHalf => UnpackHalf,
    }
}

fn conversion_form(conversion: Conversion) -> Form {
    match conversion {
        Conversion::FloatToFloat => Form::Core(Sp::FConvert),
        Conversion::FloatToSigned => Form::Truncation(Sp::ConvertFToS),
        Conversion::FloatToUnsigned => Form::Truncation(Sp::ConvertFToU),
        Conversion::SignedToFloat => Form::Core(Sp::ConvertSToF),
        Conversion::UnsignedToFloat => Form::Core(Sp::ConvertUToF),
        Conversion::SignExtend => Form::Core(Sp::SConvert),
        Conversion::ZeroExtend | Conversion::Narrow => Form::Core(Sp::UConvert),
    }
}

/// Whether a driver could fuse it or reorder it with others, unless told not to.
fn can_contract(operation: &Operation) -> bool {
    use Op::*;
    matches!(operation.op, FAdd | FSub | FMul | FDiv | FFma | FNeg)
}

impl FunctionWriter<'_, '_> {
    pub(super) fn operation(&mut self, value: Value) -> Id {
        let operation = self.values.as_operation(value);
        let operation = operation.expect("the instruction computes an operation");
        let args = operation.args();
        let ty = self.values.ty(value);
        let exact = operation.exact && can_contract(operation);
        if operation.exact {
            self.out.keep_special_values(ty);
            self.out.keep_special_values(self.values.ty(args[0]));
        }
        match form(operation.op) {
            Form::Bitwise(_, op) if self.values.ty(args[0]) == Type::Bool => {
                let operands = self.ids_of(args);
                self.scalar(op, ty, &operands)
            }
            Form::Core(op) | Form::Bitwise(op, _) => {
                let ty = self.out.scalar(ty);
                let operands = self.ids_of(args);
                self.arithmetic(op, ty, &operands, exact)
            }
            Form::Extended(op) => {
                let ty = self.out.scalar(ty);
                let operands = self.ids_of(args);
                let operands = self.glsl_operands(op, &operands);
                self.arithmetic(Sp::ExtInst, ty, &operands, exact)
            }
            Form::Saturate => {
                let [zero, one] = [0, 1].map(|n| self.out.constant(Constant::int(ty, n)));
                let operand = self.id(args[0]);
                self.glsl(Glsl::NClamp, ty, &[operand, zero, one])
            }
            Form::Frexp(member) => {
                let members = [self.type_of(args[0]), self.out.scalar(Type::I32)];
                let pair = self.out.ty(Sp::TypeStruct, &members);
                let operand = self.id(args[0]);
                let operands = self.glsl_operands(Glsl::FrexpStruct, &[operand]);
                self.part_of(Sp::ExtInst, pair, &operands, member, ty)
            }
            Form::HighProduct(op) => {
                let members = [self.out.scalar(ty); 2];
                let pair = self.out.ty(Sp::TypeStruct, &members);
                let operands = self.ids_of(args);
                self.part_of(op, pair, &operands, 1, ty)
            }
            Form::PackedDot(op) => {
                self.out.require(Capability::DotProduct);
                self.out.require(Capability::DotProductInput4x8BitPacked);
                let mut operands = self.ids_of(args);
                operands.push(PackedVectorFormat::PackedVectorFormat4x8Bit as u32);
                self.scalar(op, ty, &operands)
            }
            Form::Join => {
                let halves = self.vector(args);
                self.scalar(Sp::Bitcast, ty, &[halves])
            }
            Form::Half(half) => {
                let pair = self.out.vector(ty, 2);
                let operand = self.id(args[0]);
                self.part_of(Sp::Bitcast, pair, &[operand], half, ty)
            }
            Form::PackHalf => {
                let pair = self.vector(args);
                self.glsl(Glsl::PackHalf2x16, ty, &[pair])
            }
            Form::UnpackHalf => {
                let pair = self.out.vector(ty, 2);
                let operand = self.id(args[0]);
                let operands = self.glsl_operands(Glsl::UnpackHalf2x16, &[operand]);
                self.part_of(Sp::ExtInst, pair, &operands, 0, ty)
            }
            Form::Shift(op) => self.shift(op, args[0], args[1]),
            Form::BitField(op) => self.bit_field(op, args),
            Form::Division => self.division(operation.op, args[0], args[1]),
            Form::Truncation(op) => self.truncation(op, args[0], ty),
        }
    }

    /// One part, of type `ty`, of an instruction's composite result.
    fn part_of(&mut self, op: Sp, composite: Id, operands: &[u32], part: u32, ty: Type) -> Id {
        let whole = self.pure(op, composite, operands);
        self.scalar(Sp::CompositeExtract, ty, &[whole, part])
    }
}
