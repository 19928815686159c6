//! Literal numbers, whose bits depend on the type that they are for.

use half::f16;

#[derive(Clone, Copy, Debug)]
pub(super) enum NumberType {
    Integer { bits: u32, signed: bool },
    Float { bits: u32 },
}

impl NumberType {
    /// That of a count, an index or a decoration's value.
    pub(super) const WORD: NumberType = NumberType::Integer {
        bits: 32,
        signed: false,
    };

    pub(super) fn words(self) -> usize {
        let (NumberType::Integer { bits, .. } | NumberType::Float { bits }) = self;
        if bits > 32 { 2 } else { 1 }
    }

    /// The bits of a literal, or `None` if the type has no such value.
    pub(super) fn parse(self, text: &str) -> Option<u64> {
        let (negative, digits) = match text.strip_prefix('-') {
            Some(digits) => (true, digits),
            None => (false, text.strip_prefix('+').unwrap_or(text)),
        };
        if !digits.starts_with(|c: char| c.is_ascii_digit() || c == '.') {
            return None;
        }
        let hex = digits
            .strip_prefix("0x")
            .or_else(|| digits.strip_prefix("0X"));
        match self {
            NumberType::Integer {
                bits: bits @ 1..=64,
                signed,
            } => {
                let magnitude = match (hex, digits.starts_with('0')) {
                    (Some(hex), _) => u64::from_str_radix(hex, 16),
                    (None, true) => u64::from_str_radix(digits, 8),
                    (None, false) => digits.parse(),
                };
                integer(magnitude.ok()?, negative, hex.is_some(), bits, signed)
            }
            NumberType::Float {
                bits: bits @ (16 | 32 | 64),
            } => {
                let magnitude = match hex {
                    Some(hex) => hex_float(hex, bits)?,
                    None => decimal_float(digits, bits)?,
                };
                Some(magnitude | u64::from(negative) << (bits - 1))
            }
            _ => None,
        }
    }
}

/// Hex may set the sign bit. A signed value is extended to fill its words.
fn integer(magnitude: u64, negative: bool, is_hex: bool, bits: u32, signed: bool) -> Option<u64> {
    let magnitude = i128::from(magnitude);
    let range = 1i128 << bits;
    let value = match negative {
        true => -magnitude,
        false if signed && is_hex && (range / 2..range).contains(&magnitude) => magnitude - range,
        false => magnitude,
    };
    let least = if signed { -range / 2 } else { 0 };
    (least..least + range)
        .contains(&value)
        .then_some(value as u64)
}

fn decimal_float(digits: &str, bits: u32) -> Option<u64> {
    match bits {
        // Going through a double would round twice.
        32 => finite(digits.parse::<f32>().ok()?.into(), bits),
        _ => finite(digits.parse().ok()?, bits),
    }
}

fn finite(value: f64, bits: u32) -> Option<u64> {
    let half = f16::from_f64(value);
    let single = value as f32;
    match bits {
        16 => half.is_finite().then(|| half.to_bits().into()),
        32 => single.is_finite().then(|| single.to_bits().into()),
        _ => value.is_finite().then(|| value.to_bits()),
    }
}

/// Infinities and NaNs are written with the exponent after the largest, as in `1.8p+128`.
fn hex_float(text: &str, bits: u32) -> Option<u64> {
    let (digits, exponent) = text.split_once(['p', 'P'])?;
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let mantissa = u64::from_str_radix(&format!("{whole}{fraction}"), 16).ok()? as f64;
    let mantissa = libm::scalbn(mantissa, -4 * fraction.len() as i32);
    let exponent: i32 = exponent.parse().ok()?;
    let fraction_bits = match bits {
        16 => 10,
        32 => 23,
        _ => 52,
    };
    let exponent_bits = bits - 1 - fraction_bits;
    if exponent == 1 << (exponent_bits - 1) && (1.0..2.0).contains(&mantissa) {
        let all_ones = (1 << exponent_bits) - 1;
        return Some(finite(mantissa, bits)? | all_ones << fraction_bits);
    }
    finite(libm::scalbn(mantissa, exponent), bits)
}
