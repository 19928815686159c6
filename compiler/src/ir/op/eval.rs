//! The definitions that are too long for a row of the op table.

pub(super) fn min<F: Copy + Into<f64>>(a: F, b: F) -> F {
    let (x, y): (f64, f64) = (a.into(), b.into());
    let first = y.is_nan() || x < y || (x == y && x.is_sign_negative());
    if first { a } else { b }
}

pub(super) fn max<F: Copy + Into<f64>>(a: F, b: F) -> F {
    let (x, y): (f64, f64) = (a.into(), b.into());
    let first = y.is_nan() || x > y || (x == y && x.is_sign_positive());
    if first { a } else { b }
}

/// The part of a bit field that lies inside a word, as its place and length.
fn field(at: u32, length: u32) -> (u32, u32) {
    let at = at.min(32);
    (at, length.min(32 - at))
}

fn ones(count: u32) -> u32 {
    !u32::MAX.unbounded_shl(count)
}

pub(super) fn extract(word: u32, at: u32, length: u32) -> u32 {
    let (at, length) = field(at, length);
    word.unbounded_shr(at) & ones(length)
}

pub(super) fn extract_signed(word: u32, at: u32, length: u32) -> i32 {
    let unused = 32 - field(at, length).1;
    let at_top = extract(word, at, length).unbounded_shl(unused);
    at_top.cast_signed().unbounded_shr(unused)
}

pub(super) fn insert(word: u32, bits: u32, at: u32, length: u32) -> u32 {
    let (at, length) = field(at, length);
    let mask = ones(length).unbounded_shl(at);
    (word & !mask) | (bits.unbounded_shl(at) & mask)
}

pub(super) fn join(low: u32, high: u32) -> u64 {
    u64::from(low) | (u64::from(high) << 32)
}

pub(super) fn half_bits(value: f32) -> u32 {
    let value = if value.is_nan() {
        half::f16::NAN
    } else {
        half::f16::from_f32(value)
    };
    value.to_bits().into()
}

pub(super) fn signed_bytes(word: u32) -> [i32; 4] {
    word.to_le_bytes().map(|byte| byte.cast_signed().into())
}

pub(super) fn unsigned_bytes(word: u32) -> [i32; 4] {
    word.to_le_bytes().map(i32::from)
}

pub(super) fn dot(a: [i32; 4], b: [i32; 4]) -> i32 {
    a.into_iter().zip(b).map(|(a, b)| a * b).sum()
}
