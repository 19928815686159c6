//! How the scalars of an operation map to 32-bit words, and the definitions that are too long for
//! a row of the table.

use half::f16;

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

// Every float result passes through here, so that it is the one place that makes NaNs canonical.
scalars! {
    bool, 1: |bits| bits != 0, |v| v.into();
    u32, 1: |bits| bits as u32, |v| v.into();
    i32, 1: |bits| bits as i32, |v| (v as u32).into();
    u64, 2: |bits| bits, |v| v;
    i64, 2: |bits| bits as i64, |v| v as u64;
    f32, 1: |bits| f32::from_bits(bits as u32),
        |v| if v.is_nan() { 0x7fc0_0000 } else { v.to_bits() }.into();
    f64, 2: |bits| f64::from_bits(bits), |v| if v.is_nan() { 0x7ff8 << 48 } else { v.to_bits() };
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

/// The length of the part of a bit field that lies inside a word.
#[inline(always)]
fn field_length(offset: u32, count: u32) -> u32 {
    count.min(32u32.saturating_sub(offset))
}

#[inline(always)]
pub(super) fn field_mask(offset: u32, count: u32) -> u32 {
    (!u32::MAX.unbounded_shl(count)).unbounded_shl(offset)
}

#[inline(always)]
pub(super) fn extract_signed(base: u32, offset: u32, count: u32) -> i32 {
    let spare = 32 - field_length(offset, count);
    (base.unbounded_shr(offset).unbounded_shl(spare) as i32).unbounded_shr(spare)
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

pub(super) fn half_bits(value: f32) -> u32 {
    let half = if value.is_nan() {
        f16::NAN
    } else {
        f16::from_f32(value)
    };
    half.to_bits().into()
}

/// `OpQuantizeToF16`, which flushes the halves' subnormals to zero.
pub(super) fn quantize(value: f32) -> f32 {
    let half = f16::from_f32(value).to_f32();
    if half.abs() < f16::MIN_POSITIVE.to_f32() {
        0f32.copysign(value)
    } else {
        half
    }
}
