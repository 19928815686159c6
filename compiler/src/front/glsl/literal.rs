//! The value of a number token.

use crate::interface::reflection::ScalarType;
use crate::ir::{self, Constant};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Literal {
    pub(super) scalar: ScalarType,
    /// A float's bits, or an integer's whole value, which may not fit its type.
    pub(super) bits: u64,
    pub(super) has_suffix: bool,
}

/// `None` if the number is malformed, or an integer of more than 64 bits.
pub(super) fn parse(text: &str) -> Option<Literal> {
    match text.as_bytes() {
        [b'0', b'x' | b'X', ..] => integer(&text[2..], 16),
        bytes if bytes.iter().any(|b| matches!(b, b'.' | b'e' | b'E')) => float(text),
        [b'0', ..] => integer(text, 8),
        _ => integer(text, 10),
    }
}

fn integer(text: &str, radix: u32) -> Option<Literal> {
    let digits = text.trim_end_matches(['u', 'U', 'l', 'L', 's', 'S']);
    let scalar = match &text[digits.len()..] {
        "" => ScalarType::Int,
        "u" | "U" => ScalarType::Uint,
        "l" | "L" => ScalarType::Int64,
        "ul" | "UL" => ScalarType::Uint64,
        "s" | "S" => ScalarType::Int16,
        "us" | "uS" | "Us" | "US" => ScalarType::Uint16,
        _ => return None,
    };
    Some(Literal {
        scalar,
        bits: u64::from_str_radix(digits, radix).ok()?,
        has_suffix: digits.len() < text.len(),
    })
}

fn float(text: &str) -> Option<Literal> {
    let digits = text.trim_end_matches(['f', 'F', 'l', 'L', 'h', 'H']);
    let (scalar, bits) = match &text[digits.len()..] {
        "" | "f" | "F" => (
            ScalarType::Float,
            digits.parse::<f32>().ok()?.to_bits().into(),
        ),
        "lf" | "LF" => (ScalarType::Double, digits.parse::<f64>().ok()?.to_bits()),
        "hf" | "hF" | "Hf" | "HF" => (
            ScalarType::Float16,
            Constant::float(ir::Type::F16, digits.parse().ok()?).bits(),
        ),
        _ => return None,
    };
    Some(Literal {
        scalar,
        bits,
        has_suffix: digits.len() < text.len(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_each_radix_and_suffix() {
        for (text, scalar, bits) in [
            ("0", ScalarType::Int, 0),
            ("017", ScalarType::Int, 15),
            ("0XfEu", ScalarType::Uint, 254),
            ("18446744073709551615UL", ScalarType::Uint64, u64::MAX),
            ("0xffffus", ScalarType::Uint16, 0xffff),
            ("0.1hf", ScalarType::Float16, 0x2e66),
            ("65520.HF", ScalarType::Float16, 0x7c00),
            ("09.", ScalarType::Float, 0x4110_0000),
            ("5e-1F", ScalarType::Float, 0x3f00_0000),
            ("1e39", ScalarType::Float, 0x7f80_0000),
            (".1lf", ScalarType::Double, 0x3fb9_9999_9999_999a),
        ] {
            let literal = parse(text).unwrap();
            assert_eq!((literal.scalar, literal.bits), (scalar, bits), "{text}");
        }
    }

    #[test]
    fn rejects_malformed_numbers() {
        for text in [
            "08",
            "0x",
            "1f",
            "1e",
            "1.0u",
            "1uL",
            "1.0Lf",
            "18446744073709551616",
        ] {
            assert_eq!(parse(text), None, "{text}");
        }
    }
}
