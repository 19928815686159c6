//! The op table: each pure operation's name, types, properties and meaning, stated once.
//!
//! A row's expression is the operation's definition, and the constant folder runs it. `Float`,
//! `Int` and `Uint` stand for one width throughout a row, and so does `Short`, which is a half or a
//! single. `Bits` is a boolean or an integer, and `Any` is any type. On halves an expression runs
//! on doubles, and its result is rounded to a half.
//!
//! The row of a conversion only names a [`Conversion`] and a result type. The rest of the compiler
//! asks for those two, and names no such row, so a new type needs only rows of its own here.

mod conversion;
#[macro_use]
mod define;
mod eval;
#[cfg(test)]
mod tests;

use libm::Libm;

use super::{Constant, Type, Width};
pub(crate) use conversion::Conversion;
pub(crate) use define::Class;
use define::{OpInfo, Property, Scalar, Signature};

ops! {
    /// `a + b`.
    FAdd "fadd" [Commutative] (a: Float, b: Float) -> Float = a + b;
    /// `a - b`.
    FSub "fsub" [] (a: Float, b: Float) -> Float = a - b;
    /// `a * b`.
    FMul "fmul" [Commutative] (a: Float, b: Float) -> Float = a * b;
    /// `a / b`, correctly rounded.
    FDiv "fdiv" [Costly] (a: Float, b: Float) -> Float = a / b;
    /// `a * b + c`, rounded once.
    FFma "ffma" [Commutative] (a: Float, b: Float, c: Float) -> Float = Libm::<Float>::fma(a, b, c);
    /// Flips the sign bit.
    FNeg "fneg" [KeepsNan] (a: Float) -> Float = -a;
    /// Clears the sign bit.
    FAbs "fabs" [KeepsNan] (a: Float) -> Float = a.abs();
    /// 1 or -1 by the sign; +0 for a zero or NaN.
    FSign "fsign" [] (a: Float) -> Float = Float::from(i8::from(a > 0.0) - i8::from(a < 0.0));
    /// The lesser, or the one that is not NaN. -0 is less than +0.
    FMin "fmin" [Commutative] (a: Float, b: Float) -> Float = eval::min(a, b);
    /// The greater, or the one that is not NaN. +0 is greater than -0.
    FMax "fmax" [Commutative] (a: Float, b: Float) -> Float = eval::max(a, b);
    /// Clamps to 0…1. NaN gives 0.
    FSat "fsat" [] (a: Float) -> Float = eval::min(eval::max(a, 0.0), 1.0);
    /// Rounds down.
    FFloor "ffloor" [] (a: Float) -> Float = a.floor();
    /// Rounds up.
    FCeil "fceil" [] (a: Float) -> Float = a.ceil();
    /// Rounds towards zero.
    FTrunc "ftrunc" [] (a: Float) -> Float = a.trunc();
    /// Rounds to the nearest integer, and ties to the even one.
    FRound "fround" [] (a: Float) -> Float = a.round_ties_even();
    /// `a - floor(a)`.
    FFract "ffract" [] (a: Float) -> Float = a - a.floor();
    /// The square root, correctly rounded.
    FSqrt "fsqrt" [Costly] (a: Float) -> Float = a.sqrt();
    /// `1 / sqrt(a)`, rounded twice. For a half it is rounded once.
    FRsq "frsq" [Costly] (a: Float) -> Float = 1.0 / a.sqrt();
    /// `a * 2^e`, rounded once.
    FLdexp "fldexp" [] (a: Float, e: I32) -> Float = Libm::<Float>::ldexp(a, e);
    /// The significand, of magnitude 0.5…1. Zeros, infinities and NaN give themselves.
    FrexpSig "frexp_sig" [] (a: Float) -> Float = Libm::<Float>::frexp(a).0;
    /// The exponent that goes with `FrexpSig`. Zeros, infinities and NaN give 0.
    FrexpExp "frexp_exp" [] (a: Float) -> I32 = Libm::<Float>::frexp(a).1;

    /// `2^a`.
    FExp2 "fexp2" [Costly, Approximate] (a: Short) -> Short = Libm::<Short>::exp2(a);
    /// The base-2 logarithm.
    FLog2 "flog2" [Costly, Approximate] (a: Short) -> Short = Libm::<Short>::log2(a);
    /// `e^a`.
    FExp "fexp" [Costly, Approximate] (a: Short) -> Short = Libm::<Short>::exp(a);
    /// The natural logarithm.
    FLog "flog" [Costly, Approximate] (a: Short) -> Short = Libm::<Short>::log(a);
    /// `a^b`, with the special cases of C's `pow`.
    FPow "fpow" [Costly, Approximate] (a: Short, b: Short) -> Short = Libm::<Short>::pow(a, b);
    /// The sine.
    FSin "fsin" [Costly, Approximate] (a: Short) -> Short = Libm::<Short>::sin(a);
    /// The cosine.
    FCos "fcos" [Costly, Approximate] (a: Short) -> Short = Libm::<Short>::cos(a);
    /// The tangent.
    FTan "ftan" [Costly, Approximate] (a: Short) -> Short = Libm::<Short>::tan(a);
    /// The arc sine.
    FAsin "fasin" [Costly, Approximate] (a: Short) -> Short = Libm::<Short>::asin(a);
    /// The arc cosine.
    FAcos "facos" [Costly, Approximate] (a: Short) -> Short = Libm::<Short>::acos(a);
    /// The arc tangent.
    FAtan "fatan" [Costly, Approximate] (a: Short) -> Short = Libm::<Short>::atan(a);
    /// The angle of the point (x, y).
    FAtan2 "fatan2" [Costly, Approximate] (y: Short, x: Short) -> Short = Libm::<Short>::atan2(y, x);
    /// The hyperbolic sine.
    FSinh "fsinh" [Costly, Approximate] (a: Short) -> Short = Libm::<Short>::sinh(a);
    /// The hyperbolic cosine.
    FCosh "fcosh" [Costly, Approximate] (a: Short) -> Short = Libm::<Short>::cosh(a);
    /// The hyperbolic tangent.
    FTanh "ftanh" [Costly, Approximate] (a: Short) -> Short = Libm::<Short>::tanh(a);
    /// The inverse hyperbolic sine.
    FAsinh "fasinh" [Costly, Approximate] (a: Short) -> Short = Libm::<Short>::asinh(a);
    /// The inverse hyperbolic cosine. Below 1 it is NaN, which `libm` misses far below.
    FAcosh "facosh" [Costly, Approximate] (a: Short) -> Short =
        if a < 1.0 { Short::NAN } else { Libm::<Short>::acosh(a) };
    /// The inverse hyperbolic tangent.
    FAtanh "fatanh" [Costly, Approximate] (a: Short) -> Short = Libm::<Short>::atanh(a);

    /// `a < b`; false for NaN.
    FLt "flt" [] (a: Float, b: Float) -> Bool = a < b;
    /// `a >= b`; false for NaN.
    FGe "fge" [] (a: Float, b: Float) -> Bool = a >= b;
    /// `a == b`; false for NaN.
    FEq "feq" [Commutative] (a: Float, b: Float) -> Bool = a == b;
    /// `a != b`; true for NaN.
    FNe "fne" [Commutative] (a: Float, b: Float) -> Bool = a != b;
    /// Whether `a` is NaN. Unlike `a != a`, no inexact rule removes it.
    FIsNan "fisnan" [] (a: Float) -> Bool = a.is_nan();
    /// Whether `a` is an infinity.
    FIsInf "fisinf" [] (a: Float) -> Bool = a.is_infinite();

    /// `a + b`, wrapping.
    IAdd "iadd" [Commutative] (a: Uint, b: Uint) -> Uint = a.wrapping_add(b);
    /// `a - b`, wrapping.
    ISub "isub" [] (a: Uint, b: Uint) -> Uint = a.wrapping_sub(b);
    /// `a * b`, wrapping.
    IMul "imul" [Commutative] (a: Uint, b: Uint) -> Uint = a.wrapping_mul(b);
    /// The high half of the signed product.
    IMulHigh "imul_high" [Commutative] (a: I32, b: I32) -> I32 =
        ((i64::from(a) * i64::from(b)) >> 32) as i32;
    /// The high half of the unsigned product.
    UMulHigh "umul_high" [Commutative] (a: U32, b: U32) -> U32 =
        ((u64::from(a) * u64::from(b)) >> 32) as u32;
    /// Signed division towards zero, wrapping. Division by zero gives -1.
    IDiv "idiv" [Costly] (a: Int, b: Int) -> Int = if b == 0 { -1 } else { a.wrapping_div(b) };
    /// Unsigned division. Division by zero gives all ones.
    UDiv "udiv" [Costly] (a: Uint, b: Uint) -> Uint = a.checked_div(b).unwrap_or(Uint::MAX);
    /// The remainder of `IDiv`, with the sign of `a`. It is `a` when `b` is zero.
    IRem "irem" [Costly] (a: Int, b: Int) -> Int = if b == 0 { a } else { a.wrapping_rem(b) };
    /// The remainder of `UDiv`. It is `a` when `b` is zero.
    URem "urem" [Costly] (a: Uint, b: Uint) -> Uint = a.checked_rem(b).unwrap_or(a);
    /// `-a`, wrapping.
    INeg "ineg" [] (a: Int) -> Int = a.wrapping_neg();
    /// The magnitude, wrapping.
    IAbs "iabs" [] (a: Int) -> Int = a.wrapping_abs();
    /// -1, 0 or 1.
    ISign "isign" [] (a: Int) -> Int = a.signum();
    /// The signed minimum.
    IMin "imin" [Commutative] (a: Int, b: Int) -> Int = a.min(b);
    /// The signed maximum.
    IMax "imax" [Commutative] (a: Int, b: Int) -> Int = a.max(b);
    /// The unsigned minimum.
    UMin "umin" [Commutative] (a: Uint, b: Uint) -> Uint = a.min(b);
    /// The unsigned maximum.
    UMax "umax" [Commutative] (a: Uint, b: Uint) -> Uint = a.max(b);

    /// Signed `a < b`.
    ILt "ilt" [] (a: Int, b: Int) -> Bool = a < b;
    /// Signed `a >= b`.
    IGe "ige" [] (a: Int, b: Int) -> Bool = a >= b;
    /// Unsigned `a < b`.
    ULt "ult" [] (a: Uint, b: Uint) -> Bool = a < b;
    /// Unsigned `a >= b`.
    UGe "uge" [] (a: Uint, b: Uint) -> Bool = a >= b;
    /// `a == b`, of integers or booleans.
    IEq "ieq" [Commutative] (a: Bits, b: Bits) -> Bool = a == b;
    /// `a != b`, of integers or booleans.
    INe "ine" [Commutative] (a: Bits, b: Bits) -> Bool = a != b;

    /// And, of integers or booleans.
    And "and" [Commutative] (a: Bits, b: Bits) -> Bits = a & b;
    /// Or, of integers or booleans.
    Or "or" [Commutative] (a: Bits, b: Bits) -> Bits = a | b;
    /// Exclusive or, of integers or booleans.
    Xor "xor" [Commutative] (a: Bits, b: Bits) -> Bits = a ^ b;
    /// Not, of an integer or a boolean.
    Not "not" [] (a: Bits) -> Bits = !a;
    /// `a` if `c`, else `b`.
    Select "select" [KeepsNan] (c: Bool, a: Any, b: Any) -> Any = if c { a } else { b };

    /// Shifts left by `n` modulo the width of `a`. Whatever that width is, `n` has 32 bits.
    IShl "ishl" [] (a: Uint, n: U32) -> Uint = a.wrapping_shl(n);
    /// Shifts right, copying the sign. The count is read as for `IShl`.
    IShr "ishr" [] (a: Int, n: U32) -> Int = a.wrapping_shr(n);
    /// Shifts right, with zeros. The count is read as for `IShl`.
    UShr "ushr" [] (a: Uint, n: U32) -> Uint = a.wrapping_shr(n);
    /// The number of ones.
    BitCount "bit_count" [] (a: U32) -> U32 = a.count_ones();
    /// The bits in reverse order.
    BitReverse "bit_reverse" [] (a: U32) -> U32 = a.reverse_bits();
    /// The place of the lowest one, or -1.
    FindLsb "find_lsb" [] (a: U32) -> U32 = if a == 0 { u32::MAX } else { a.trailing_zeros() };
    /// The place of the highest one, or -1.
    UFindMsb "ufind_msb" [] (a: U32) -> I32 = 31 - a.leading_zeros() as i32;
    /// The place of the highest bit that differs from the sign, or -1.
    IFindMsb "ifind_msb" [] (a: I32) -> I32 = 31 - (a ^ (a >> 31)).leading_zeros() as i32;
    /// `n` bits from bit `at`, extended with zeros. The field is cut off at bit 32, and `at` and
    /// `n` are unsigned.
    UBitExtract "ubit_extract" [] (a: U32, at: U32, n: U32) -> U32 = eval::extract(a, at, n);
    /// The same field as `UBitExtract`, extended with its top bit.
    IBitExtract "ibit_extract" [] (a: U32, at: U32, n: U32) -> I32 = eval::extract_signed(a, at, n);
    /// `a` with that field taken from the low bits of `b`.
    BitInsert "bit_insert" [] (a: U32, b: U32, at: U32, n: U32) -> U32 = eval::insert(a, b, at, n);

    /// The sum of the products of the four signed bytes of `a` and `b`.
    SDot4x8 "sdot_4x8" [Commutative] (a: U32, b: U32) -> I32 =
        eval::dot(eval::signed_bytes(a), eval::signed_bytes(b));
    /// The same for unsigned bytes.
    UDot4x8 "udot_4x8" [Commutative] (a: U32, b: U32) -> I32 =
        eval::dot(eval::unsigned_bytes(a), eval::unsigned_bytes(b));
    /// The same for the signed bytes of `a` and the unsigned ones of `b`.
    SUDot4x8 "sudot_4x8" [] (a: U32, b: U32) -> I32 =
        eval::dot(eval::signed_bytes(a), eval::unsigned_bytes(b));

    /// The bits of a half.
    HalfBits "half_bits" [] (a: F16) -> U16 = a.to_bits();
    /// The half with these bits.
    BitsHalf "bits_half" [KeepsNan] (a: U16) -> F16 = half::f16::from_bits(a);
    /// The bits of a single.
    FloatBits "float_bits" [] (a: F32) -> U32 = a.to_bits();
    /// The single with these bits.
    BitsFloat "bits_float" [KeepsNan] (a: U32) -> F32 = f32::from_bits(a);
    /// The bits of a double.
    DoubleBits "double_bits" [] (a: F64) -> U64 = a.to_bits();
    /// The double with these bits.
    BitsDouble "bits_double" [KeepsNan] (a: U64) -> F64 = f64::from_bits(a);
    /// The 64-bit integer with these halves.
    Pack64 "pack64" [] (low: U32, high: U32) -> U64 = eval::join(low, high);
    /// The high half of a 64-bit integer.
    High64 "high64" [] (a: U64) -> U32 = (a >> 32) as u32;
    /// The double with these halves.
    PackDouble "pack_double" [KeepsNan] (low: U32, high: U32) -> F64 =
        f64::from_bits(eval::join(low, high));
    /// The low half of a double's bits.
    LowDouble "low_double" [] (a: F64) -> U32 = a.to_bits() as u32;
    /// The high half of a double's bits.
    HighDouble "high_double" [] (a: F64) -> U32 = (a.to_bits() >> 32) as u32;
    /// Two singles, each rounded to the nearest half-precision float.
    PackHalf "pack_half" [] (low: F32, high: F32) -> U32 =
        eval::half_bits(low) | (eval::half_bits(high) << 16);
    /// The half-precision float in the low 16 bits.
    UnpackHalf "unpack_half" [] (a: U32) -> F32 = half::f16::from_bits(a as u16).to_f32();

    @conversions
    /// Rounds a float to a half.
    F2F16 "f2f16" FloatToFloat -> F16;
    /// Rounds or widens a float to a single.
    F2F32 "f2f32" FloatToFloat -> F32;
    /// Widens a float to a double.
    F2F64 "f2f64" FloatToFloat -> F64;
    /// Truncates to a signed integer, saturating. NaN gives 0.
    F2I32 "f2i32" FloatToSigned -> I32;
    /// As `F2I32`, to 64 bits.
    F2I64 "f2i64" FloatToSigned -> I64;
    /// As `F2I32`, to 16 bits.
    F2I16 "f2i16" FloatToSigned -> I16;
    /// As `F2I32`, to 8 bits.
    F2I8 "f2i8" FloatToSigned -> I8;
    /// Truncates to an unsigned integer, saturating. NaN gives 0.
    F2U32 "f2u32" FloatToUnsigned -> I32;
    /// As `F2U32`, to 64 bits.
    F2U64 "f2u64" FloatToUnsigned -> I64;
    /// As `F2U32`, to 16 bits.
    F2U16 "f2u16" FloatToUnsigned -> I16;
    /// As `F2U32`, to 8 bits.
    F2U8 "f2u8" FloatToUnsigned -> I8;
    /// Rounds a signed integer to a half.
    I2F16 "i2f16" SignedToFloat -> F16;
    /// Rounds a signed integer to a single.
    I2F32 "i2f32" SignedToFloat -> F32;
    /// Rounds a signed integer to a double.
    I2F64 "i2f64" SignedToFloat -> F64;
    /// Rounds an unsigned integer to a half.
    U2F16 "u2f16" UnsignedToFloat -> F16;
    /// Rounds an unsigned integer to a single.
    U2F32 "u2f32" UnsignedToFloat -> F32;
    /// Rounds an unsigned integer to a double.
    U2F64 "u2f64" UnsignedToFloat -> F64;
    /// Extends to 16 bits with the sign.
    I2I16 "i2i16" SignExtend -> I16;
    /// Extends to 32 bits with the sign.
    I2I32 "i2i32" SignExtend -> I32;
    /// Extends to 64 bits with the sign.
    I2I64 "i2i64" SignExtend -> I64;
    /// Extends to 16 bits with zeros.
    U2U16 "u2u16" ZeroExtend -> I16;
    /// Extends to 32 bits with zeros.
    U2U32 "u2u32" ZeroExtend -> I32;
    /// Extends to 64 bits with zeros.
    U2U64 "u2u64" ZeroExtend -> I64;
    /// The low 8 bits of a wider integer.
    Narrow8 "narrow8" Narrow -> I8;
    /// The low 16 bits of a wider integer.
    Narrow16 "narrow16" Narrow -> I16;
    /// The low half of a 64-bit integer, which is also its conversion to 32 bits.
    Low64 "low64" Narrow -> I32;
}

impl Op {
    /// The most operands that an operation has.
    pub(crate) const MAX_ARITY: usize = 4;

    /// The name in the text form, such as `fadd`.
    pub fn name(self) -> &'static str {
        self.info().name
    }

    /// The operation whose [`name`](Self::name) this is.
    pub(crate) fn from_name(name: &str) -> Option<Op> {
        Op::ALL.iter().copied().find(|op| op.name() == name)
    }

    /// The number of operands.
    pub fn arity(self) -> usize {
        self.info().operands.len()
    }

    /// The types that each operand may have.
    pub(crate) fn operand_classes(self) -> &'static [Class] {
        self.info().operands
    }

    /// The types that the result may have.
    pub(crate) fn result_class(self) -> Class {
        self.info().result
    }

    /// The kind of conversion that this is, if it is one.
    pub(crate) fn conversion(self) -> Option<Conversion> {
        self.info().conversion
    }

    /// Whether the first two operands may be swapped.
    pub(crate) fn is_commutative(self) -> bool {
        self.info().has(Property::Commutative)
    }

    /// Whether hardware takes many cycles, so that running it needlessly is worse than a branch.
    pub(crate) fn is_costly(self) -> bool {
        self.info().has(Property::Costly)
    }

    /// Whether devices may differ from the folder in the last bits.
    pub(crate) fn is_approximate(self) -> bool {
        self.info().has(Property::Approximate)
    }

    /// Whether it computes on floats of several widths, rather than converting or moving them.
    pub(crate) fn computes_on_floats(self) -> bool {
        let info = self.info();
        matches!(info.operands[0], Class::Float | Class::Short) && info.conversion.is_none()
    }

    /// The type of the result, or `None` if the operation does not take these operands.
    pub fn result_type(self, operands: &[Type]) -> Option<Type> {
        let info = self.info();
        if operands.len() != info.operands.len() || !info.signature.admits(operands) {
            return None;
        }
        let generic = || info.signature.generic(operands);
        let result = info.result.fixed().or_else(generic)?;
        let is_allowed = |it: Conversion| it.allows(operands[0].width(), result.width());
        info.conversion.is_none_or(is_allowed).then_some(result)
    }

    /// The result for constant operands, or `None` if the operation does not take them.
    pub fn evaluate(self, operands: &[Constant]) -> Option<Constant> {
        let mut types = [Type::Bool; Op::MAX_ARITY];
        for (ty, operand) in types.iter_mut().zip(operands) {
            *ty = operand.ty();
        }
        let ty = self.result_type(types.get(..operands.len())?)?;
        Some(self.evaluate_as(ty, operands))
    }

    /// The result for operands that are known to give one of type `ty`.
    pub(crate) fn evaluate_as(self, ty: Type, operands: &[Constant]) -> Constant {
        if let Some(conversion) = self.conversion() {
            return conversion.evaluate(operands[0], ty).canonical();
        }
        let bits = match operands[0].ty().width() {
            Width::W8 => at_8_bits::evaluate(self, operands),
            Width::W16 if self.computes_on_floats() => return self.evaluate_halves(ty, operands),
            Width::W16 => at_16_bits::evaluate(self, operands),
            Width::W1 | Width::W32 => at_32_bits::evaluate(self, operands),
            Width::W64 => at_64_bits::evaluate(self, operands),
        };
        let result = Constant::new(ty, bits);
        if self.info().has(Property::KeepsNan) {
            result
        } else {
            result.canonical()
        }
    }

    /// A double is so much wider than a half that rounding twice gives what rounding once would.
    fn evaluate_halves(self, ty: Type, operands: &[Constant]) -> Constant {
        let wide = Type::F64;
        let convert = |constant: Constant, to| match constant.as_float() {
            Some(number) => Constant::float(to, number),
            None => constant,
        };
        let mut widened = [Constant::zero(wide); Op::MAX_ARITY];
        for (slot, &operand) in widened.iter_mut().zip(operands) {
            *slot = convert(operand, wide);
        }
        let result_type = if ty.is_float() { wide } else { ty };
        convert(
            self.evaluate_as(result_type, &widened[..operands.len()]),
            ty,
        )
    }
}
