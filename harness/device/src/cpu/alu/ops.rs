//! The table of scalar operations.
//!
//! In a row, `F`, `U` and `S` stand for the float, unsigned and signed types of 32 bits, or of 64
//! bits in the operation's wide form. Booleans are the words 0 and 1.

use std::f64::consts::{LN_2, LOG2_E};

use half::f16;
use libm::Libm;

use super::elementary::{self, low_bits};
use super::kernel::{Kernel, Lane};
use super::rows::Arguments;
use super::scalar::{
    Scalar, extract_signed, field_mask, half_bits, only_if, poison, quantize, unorm8,
};
use crate::Numeric;

/// Defines one type for each row, which computes one lane.
macro_rules! lanes {
    ($($name:ident($($arg:ident: $ty:ty),*) -> $result:ty = $body:expr;)*) => {$(
        pub(super) struct $name;

        impl Lane for $name {
            const INPUTS: usize = 0 $(+ <$ty>::WORDS)*;
            const OUTPUTS: usize = <$result>::WORDS;

            #[inline(always)]
            fn compute(words: &Arguments) -> u64 {
                let at = &mut 0;
                $(let $arg = <$ty>::take(words, at);)*
                let result: $result = $body;
                result.to_bits64()
            }
        }
    )*};
}

/// Each section names the [`Kernel`] constructor of its rows, and the module of their wide forms.
macro_rules! ops {
    ($($style:ident, $wide:ident {
        $($name:ident($($arg:ident: $ty:ty),*) -> $result:ty = $body:expr;)*
    })*) => {
        /// A scalar operation.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(in crate::cpu) enum Op {
            $($($name,)*)*
        }

        impl Op {
            #[cfg(test)]
            pub(super) const ALL: &[Self] = &[$($(Self::$name,)*)*];

            /// The code of this operation, in its 64-bit form if `wide` and it has one.
            pub(in crate::cpu) fn kernel(self, wide: bool) -> &'static Kernel {
                static KERNELS: &[[Kernel; 2]] = &[
                    $($([Kernel::$style::<narrow::$name>(), Kernel::$style::<$wide::$name>()],)*)*
                ];
                &KERNELS[self as usize][usize::from(wide)]
            }
        }

        mod narrow {
            use super::*;
            type F = f32;
            type U = u32;
            type S = i32;
            $(lanes! { $($name($($arg: $ty),*) -> $result = $body;)* })*
        }

        mod wide {
            use super::*;
            type F = f64;
            type U = u64;
            type S = i64;
            $(if_wide! { $wide: lanes! { $($name($($arg: $ty),*) -> $result = $body;)* } })*
        }
    };
}

macro_rules! if_wide {
    (wide: $($items:tt)*) => { $($items)* };
    (narrow: $($items:tt)*) => {};
}

ops! {
    vectorised, wide {
        FAdd(a: F, b: F) -> F = a + b;
        FSub(a: F, b: F) -> F = a - b;
        FMul(a: F, b: F) -> F = a * b;
        FDiv(a: F, b: F) -> F = a / b;
        Fma(a: F, b: F, c: F) -> F = a.mul_add(b, c);
        // These two touch the sign bit alone, even of a NaN.
        FNeg(a: U) -> U = a ^ (S::MIN as U);
        FAbs(a: U) -> U = a & (S::MAX as U);
        FSign(a: F) -> F = if a > 0.0 { 1.0 } else if a < 0.0 { -1.0 } else { 0.0 };
        Floor(a: F) -> F = a.floor();
        Ceil(a: F) -> F = a.ceil();
        Trunc(a: F) -> F = a.trunc();
        RoundEven(a: F) -> F = a.round_ties_even();
        Fract(a: F) -> F = a - a.floor();
        Sqrt(a: F) -> F = a.sqrt();
        InverseSqrt(a: F) -> F = 1.0 / a.sqrt();

        // Equal operands may be zeros of both signs, of which the negative is the smaller.
        NMin(a: F, b: F) -> F =
            if b.is_nan() | (a < b) | ((a == b) & a.is_sign_negative()) { a } else { b };
        NMax(a: F, b: F) -> F =
            if b.is_nan() | (a > b) | ((a == b) & a.is_sign_positive()) { a } else { b };
        // SPIR-V leaves a NaN operand undefined here. It gives NaN, which hardware does not.
        FMin(a: F, b: F) -> F =
            if a.is_nan() | (a < b) | ((a == b) & a.is_sign_negative()) { a } else { b };
        FMax(a: F, b: F) -> F =
            if a.is_nan() | (a > b) | ((a == b) & a.is_sign_positive()) { a } else { b };

        FEq(a: F, b: F) -> bool = a == b;
        FLt(a: F, b: F) -> bool = a < b;
        FLe(a: F, b: F) -> bool = a <= b;
        FUnordNe(a: F, b: F) -> bool = a != b;

        IAdd(a: U, b: U) -> U = a.wrapping_add(b);
        ISub(a: U, b: U) -> U = a.wrapping_sub(b);
        IMul(a: U, b: U) -> U = a.wrapping_mul(b);
        INeg(a: U) -> U = a.wrapping_neg();
        SAbs(a: S) -> S = a.wrapping_abs();
        UMin(a: U, b: U) -> U = a.min(b);
        UMax(a: U, b: U) -> U = a.max(b);
        SMin(a: S, b: S) -> S = a.min(b);
        SMax(a: S, b: S) -> S = a.max(b);
        And(a: U, b: U) -> U = a & b;
        Or(a: U, b: U) -> U = a | b;
        Xor(a: U, b: U) -> U = a ^ b;
        Not(a: U) -> U = !a;
        Shl(a: U, n: u32) -> U = only_if(n < U::BITS, a.wrapping_shl(n));
        UShr(a: U, n: u32) -> U = only_if(n < U::BITS, a.wrapping_shr(n));
        SShr(a: S, n: u32) -> S = only_if(n < U::BITS, a.wrapping_shr(n));
        IEq(a: U, b: U) -> bool = a == b;
        INe(a: U, b: U) -> bool = a != b;
        ULt(a: U, b: U) -> bool = a < b;
        ULe(a: U, b: U) -> bool = a <= b;
        SLt(a: S, b: S) -> bool = a < b;
        SLe(a: S, b: S) -> bool = a <= b;

        SToF32(a: S) -> f32 = a as f32;
        UToF32(a: U) -> f32 = a as f32;
        FToS32(a: F) -> u32 = {
            let whole = a.trunc();
            only_if((-2_147_483_648.0..2_147_483_648.0).contains(&whole), low_bits(whole as _))
        };
        FToU32(a: F) -> u32 = only_if(a > -1.0 && a < 4_294_967_296.0, low_bits(a.trunc() as _));
    }

    vectorised, narrow {
        Move(a: u32) -> u32 = a;
        Select(c: bool, a: u32, b: u32) -> u32 = if c { a } else { b };
        LogicalNot(a: bool) -> bool = !a;
        UMulHigh(a: u32, b: u32) -> u32 = ((u64::from(a) * u64::from(b)) >> 32) as u32;
        SMulHigh(a: i32, b: i32) -> i32 = ((i64::from(a) * i64::from(b)) >> 32) as i32;
        UExtract(a: u32, at: u32, n: u32) -> u32 = (a & field_mask(at, n)).unbounded_shr(at);
        SExtract(a: u32, at: u32, n: u32) -> i32 = extract_signed(a, at, n);
        Insert(a: u32, b: u32, at: u32, n: u32) -> u32 =
            (a & !field_mask(at, n)) | (b.unbounded_shl(at) & field_mask(at, n));
        F32ToF64(a: f32) -> f64 = a.into();
        F64ToF32(a: f64) -> f32 = a as f32;
        PackUnorm4x8(r: f32, g: f32, b: f32, a: f32) -> u32 =
            unorm8(r) | (unorm8(g) << 8) | (unorm8(b) << 16) | (unorm8(a) << 24);

        Sin(a: f32) -> f32 = elementary::sin(a);
        Cos(a: f32) -> f32 = elementary::cos(a);
        Exp2(a: f32) -> f32 = elementary::exp2(a.into());
        Log2(a: f32) -> f32 = elementary::log2(a) as f32;
        Exp(a: f32) -> f32 = elementary::exp2(f64::from(a) * LOG2_E);
        Log(a: f32) -> f32 = (elementary::log2(a) * LN_2) as f32;
        Pow(a: f32, b: f32) -> f32 = elementary::pow(a, b);

        // An index past the end, which SPIR-V leaves undefined, reaches the last element.
        Index(base: u32, index: u32, last: u32, stride: u32) -> u32 =
            base.wrapping_add(index.min(last).wrapping_mul(stride));
        AddIf(c: bool, a: u32, b: u32) -> u32 = if c { a.wrapping_add(b) } else { a };
        Plane(s: f32, t: f32, at_origin: f32, along_s: f32, along_t: f32) -> f32 =
            at_origin + s * along_s + t * along_t;
    }

    lane_by_lane, wide {
        FRem(a: F, b: F) -> F = Libm::<F>::fmod(a, b);
        FMod(a: F, b: F) -> F = a - b * (a / b).floor();
        Ldexp(a: F, exponent: i32) -> F = Libm::<F>::ldexp(a, exponent);
        FrexpSignificand(a: F) -> F = Libm::<F>::frexp(a).0;
        FrexpExponent(a: F) -> i32 = Libm::<F>::frexp(a).1;
        ModfFraction(a: F) -> F = Libm::<F>::modf(a).0;
        IsNan(a: F) -> bool = a.is_nan();
        IsInf(a: F) -> bool = a.is_infinite();
        FOrdNe(a: F, b: F) -> bool = a.partial_cmp(&b).is_some_and(|order| order.is_ne());
        FUnordEq(a: F, b: F) -> bool = a.partial_cmp(&b).is_none_or(|order| order.is_eq());
        FUnordLt(a: F, b: F) -> bool = a.partial_cmp(&b).is_none_or(|order| order.is_lt());
        FUnordLe(a: F, b: F) -> bool = a.partial_cmp(&b).is_none_or(|order| order.is_le());

        UDiv(a: U, b: U) -> U = a.checked_div(b).unwrap_or(poison());
        UMod(a: U, b: U) -> U = a.checked_rem(b).unwrap_or(poison());
        SDiv(a: S, b: S) -> S = a.checked_div(b).unwrap_or(poison());
        SRem(a: S, b: S) -> S = a.checked_rem(b).unwrap_or(poison());
        SMod(a: S, b: S) -> S = a
            .checked_rem(b)
            .map_or(poison(), |rem| if rem != 0 && (rem ^ b) < 0 { rem + b } else { rem });
        SSign(a: S) -> S = a.signum();
        BitCount(a: U) -> u32 = a.count_ones();
        BitReverse(a: U) -> U = a.reverse_bits();

        SToF64(a: S) -> f64 = a as f64;
        UToF64(a: U) -> f64 = a as f64;
        FToS64(a: F) -> i64 = only_if(a >= i64::MIN as F && a < -(i64::MIN as F), a as i64);
        FToU64(a: F) -> u64 = only_if(a > -1.0 && a < u64::MAX as F, a as u64);
    }

    lane_by_lane, narrow {
        Tan(a: f32) -> f32 = libm::tanf(a);
        Asin(a: f32) -> f32 = libm::asinf(a);
        Acos(a: f32) -> f32 = libm::acosf(a);
        Atan(a: f32) -> f32 = libm::atanf(a);
        Atan2(y: f32, x: f32) -> f32 = libm::atan2f(y, x);
        Sinh(a: f32) -> f32 = libm::sinhf(a);
        Cosh(a: f32) -> f32 = libm::coshf(a);
        Tanh(a: f32) -> f32 = libm::tanhf(a);
        Asinh(a: f32) -> f32 = libm::asinhf(a);
        Acosh(a: f32) -> f32 = libm::acoshf(a);
        Atanh(a: f32) -> f32 = libm::atanhf(a);

        FindLsb(a: u32) -> u32 = if a == 0 { u32::MAX } else { a.trailing_zeros() };
        FindUMsb(a: u32) -> u32 = a.checked_ilog2().unwrap_or(u32::MAX);
        FindSMsb(a: i32) -> u32 = (if a < 0 { !a } else { a }).checked_ilog2().unwrap_or(u32::MAX);

        SignExtend(a: i32) -> i64 = a.into();
        ZeroExtend(a: u32) -> u64 = a.into();
        LowWord(a: u64) -> u32 = a as u32;
        Saturate32(a: u64) -> u32 = u32::try_from(a).unwrap_or(u32::MAX);
        Quantize(a: f32) -> f32 = quantize(a);

        PackHalf2x16(a: f32, b: f32) -> u32 = half_bits(a) | (half_bits(b) << 16);
        PackUnorm2x16(a: u32, b: u32) -> u32 = pack(Numeric::Unorm, [a, b]);
        PackSnorm2x16(a: u32, b: u32) -> u32 = pack(Numeric::Snorm, [a, b]);
        PackSnorm4x8(a: u32, b: u32, c: u32, d: u32) -> u32 = pack(Numeric::Snorm, [a, b, c, d]);
        UnpackHalf16(a: u32, at: u32) -> f32 = f16::from_bits(a.wrapping_shr(at) as u16).to_f32();
        UnpackUnorm16(a: u32, at: u32) -> u32 = Numeric::Unorm.decode(a.wrapping_shr(at) & 0xffff, 16);
        UnpackSnorm16(a: u32, at: u32) -> u32 = Numeric::Snorm.decode(a.wrapping_shr(at) & 0xffff, 16);
        UnpackUnorm8(a: u32, at: u32) -> u32 = Numeric::Unorm.decode(a.wrapping_shr(at) & 0xff, 8);
        UnpackSnorm8(a: u32, at: u32) -> u32 = Numeric::Snorm.decode(a.wrapping_shr(at) & 0xff, 8);
    }
}

/// Packs the bits of `N` floats into one word, the first lowest.
fn pack<const N: usize>(numeric: Numeric, floats: [u32; N]) -> u32 {
    let bits = (32 / N) as u8;
    let push = |word: u32, &float: &u32| (word << bits) | numeric.encode(float, bits);
    floats.iter().rev().fold(0, push)
}
