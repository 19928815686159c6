//! How the scalars of an operation map to 32-bit words, and the definitions that are too long for
//! a row of the table.

use super::elementary::low_bits;
use super::halves;

/// A value of one or two words, low word first.
pub(super) trait Scalar: Copy {
    const WORDS: usize;

    fn from_bits64(bits: u64) -> Self;

    fn to_bits64(self) -> u64;

    /// Reads the operand at `*at` and steps over it.
    #[inline(always)]
    fn take(words: &[u32], at: &mut usize) -> Self {
        let low = u64::from(words[*at]);
        let high = if Self::WORDS == 2 { words[*at + 1] } else { 0 };
        *at += Self::WORDS;
        Self::from_bits64(low | (u64::from(high) << 32))
    }
}

macro_rules! scalars {
    ($($ty:ty, $words:literal: |$bits:ident| $from:expr, |$value:ident| $to:expr;)*) => {$(
        impl Scalar for $ty {
            const WORDS: usize = $words;

            #[inline(always)]
            fn from_bits64($bits: u64) -> Self {
                $from
            }

            #[inline(always)]
            fn to_bits64(self) -> u64 {
                let $value = self;
                $to
            }
        }
    )*};
}

/// A half as an operand, or a float that becomes the nearest half as a result.
#[derive(Clone, Copy)]
pub(super) struct Half(pub(super) f32);

/// A half as an operand, or a double that becomes the nearest half as a result.
#[derive(Clone, Copy)]
pub(super) struct ExactHalf(pub(super) f64);

// Every float that an operation gives passes through here, which makes its NaNs canonical.
scalars! {
    bool, 1: |bits| bits != 0, |v| v.into();
    u32, 1: |bits| bits as u32, |v| v.into();
    i32, 1: |bits| bits as i32, |v| (v as u32).into();
    u64, 2: |bits| bits, |v| v;
    i64, 2: |bits| bits as i64, |v| v as u64;
    f32, 1: |bits| f32::from_bits(bits as u32),
        |v| canonical_bits(v).into();
    f64, 2: |bits| f64::from_bits(bits), |v| if v.is_nan() { 0x7ff8 << 48 } else { v.to_bits() };
    Half, 1: |bits| Half(halves::widen(bits as u32)), |v| halves::nearest(v.0).into();
    ExactHalf, 1: |bits| ExactHalf(halves::widen(bits as u32).into()),
        |v| halves::nearest_to_double(v.0).into();
}

/// The bits of a result, with one NaN for all. Those of a NaN would differ between machines.
#[inline(always)]
pub(in crate::cpu) fn canonical_bits(value: f32) -> u32 {
    if value.is_nan() {
        0x7fc0_0000
    } else {
        value.to_bits()
    }
}

/// The integer result of an operation that SPIR-V leaves undefined.
///
/// No hardware gives this value, so a compiler that leans on what hardware does fails its tests.
#[inline(always)]
pub(super) fn poison<T: Scalar>() -> T {
    T::from_bits64(0x5bad_c0de_5bad_c0de)
}

/// `value` where it is `defined`, else [`poison`].
#[inline(always)]
pub(super) fn only_if<T: Scalar>(defined: bool, value: T) -> T {
    if defined { value } else { poison() }
}

/// The quotient of two words. Doubles hold it exactly enough, and processors divide those in vectors.
#[inline(always)]
pub(super) fn quotient(a: u32, b: u32) -> u32 {
    low_bits((f64::from(a) / f64::from(b)).trunc())
}

/// The dot product of the bytes of two words. Each `sign` is 0x80 if its bytes have one, or 0.
#[inline(always)]
pub(super) fn dot_of_bytes([a, a_sign]: [u32; 2], [b, b_sign]: [u32; 2]) -> u32 {
    let byte = |word: u32, sign: u32, at: u32| (((word >> at) & 0xff) ^ sign).wrapping_sub(sign);
    let product = |at| byte(a, a_sign, at).wrapping_mul(byte(b, b_sign, at));
    let low = product(0).wrapping_add(product(8));
    low.wrapping_add(product(16)).wrapping_add(product(24))
}

/// The bits of a ballot that lie below `end`.
pub(super) fn ballot_below(low: u64, high: u64, end: u32) -> u128 {
    (u128::from(low) | (u128::from(high) << 64)) & !u128::MAX.unbounded_shl(end)
}

/// Rounds `value * 255` to the nearest byte, in a way that vectorises.
#[inline(always)]
pub(super) fn unorm8(value: f32) -> u32 {
    // Written as comparisons so that NaN gives 0.
    let positive = if value > 0.0 { value } else { 0.0 };
    let clamped = if positive < 1.0 { positive } else { 1.0 };
    // Floats from 2^23 on are whole numbers: the sum is rounded into the lowest bits.
    (clamped * 255.0 + 8_388_608.0).to_bits() & 0xff
}

/// `OpQuantizeToF16`, which flushes the halves' subnormals to zero.
pub(super) fn quantize(value: f32) -> f32 {
    const LEAST_NORMAL: f32 = 1.0 / 16_384.0;
    let half = halves::widen(halves::nearest(value));
    if half.abs() < LEAST_NORMAL {
        0f32.copysign(value)
    } else {
        half
    }
}
