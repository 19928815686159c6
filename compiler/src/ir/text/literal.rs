//! Constants as text. Each shows its type: `true`, `7`, `7_i8`, `0.5` and `0.5_f16`.
//!
//! A float may also be `inf`, `-inf`, `nan`, or its bits in hexadecimal, as in `0x7fc00001_f32`.

use std::fmt;

use crate::ir::{Constant, Type};

/// Integers of this magnitude or more are more likely masks than amounts.
const DECIMAL_LIMIT: u64 = 0xffff;

impl fmt::Display for Constant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ty = self.ty();
        let bits = self.bits();
        if *self != self.canonical() {
            return write!(f, "{bits:#x}_{ty}");
        }
        let is_amount = self.signed().unsigned_abs() < DECIMAL_LIMIT;
        match ty {
            _ if self.is_nan() => f.write_str("nan"),
            Type::Bool => write!(f, "{}", self.is_true()),
            Type::F32 => write!(f, "{:?}", f32::from_bits(bits as u32)),
            Type::F64 => write!(f, "{:?}", f64::from_bits(bits)),
            Type::F16 => write!(f, "{:?}", half::f16::from_bits(bits as u16).to_f32()),
            Type::I32 | Type::I64 if !is_amount => write!(f, "{bits:#x}"),
            Type::I8 | Type::I16 | Type::I32 | Type::I64 => write!(f, "{}", self.signed()),
        }?;
        if !matches!(ty, Type::Bool | Type::I32 | Type::F32) {
            write!(f, "_{ty}")?;
        }
        Ok(())
    }
}

pub(super) fn parse_constant(word: &str) -> Option<Constant> {
    if let Ok(truth) = word.parse::<bool>() {
        return Some(truth.into());
    }
    let (number, suffix) = match word.split_once('_') {
        Some((number, suffix)) => (number, Some(Type::from_name(suffix)?)),
        None => (word, None),
    };
    if let Some(digits) = number.strip_prefix("0x") {
        let ty = suffix.unwrap_or(Type::I32);
        let bits = u64::from_str_radix(digits, 16);
        let bits = bits.ok().filter(|&bits| bits <= ty.mask())?;
        return Some(Constant::new(ty, bits));
    }
    let integer = number.parse::<i128>().ok();
    match suffix.unwrap_or(integer.map_or(Type::F32, |_| Type::I32)) {
        Type::F32 => Some(Constant::from(number.parse::<f32>().ok()?).canonical()),
        ty @ (Type::F16 | Type::F64) => Some(Constant::float(ty, number.parse().ok()?).canonical()),
        ty @ (Type::Bool | Type::I8 | Type::I16 | Type::I32 | Type::I64) => {
            let range = -(1 << (ty.bits() - 1))..=i128::from(ty.mask());
            let integer = integer.filter(|integer| range.contains(integer))?;
            Some(Constant::new(ty, integer as u64))
        }
    }
}
