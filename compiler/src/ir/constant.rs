//! Constants: the bits of one scalar, and the numbers that they stand for.

use super::{Type, halves};

/// A typed bit pattern. Constants are equal when their bits are, so `0.0` is not `-0.0`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Constant {
    ty: Type,
    bits: u64,
}

impl Constant {
    /// The constant made of as many of the low `bits` as `ty` has.
    pub fn new(ty: Type, bits: u64) -> Constant {
        let bits = bits & ty.mask();
        Constant { ty, bits }
    }

    /// False, 0 or +0.0.
    pub fn zero(ty: Type) -> Constant {
        Constant { ty, bits: 0 }
    }

    /// `value` converted to `ty`: rounded for a float, wrapped for an integer.
    pub(crate) fn int(ty: Type, value: i64) -> Constant {
        match ty {
            Type::F32 => (value as f32).into(),
            // An integer that a double must round is far too large for a half.
            Type::F16 | Type::F64 => Constant::float(ty, value as f64),
            Type::Bool | Type::I8 | Type::I16 | Type::I32 | Type::I64 => {
                Constant::new(ty, value as u64)
            }
        }
    }

    /// As [`int`](Self::int), for an unsigned `value`.
    pub(crate) fn uint(ty: Type, value: u64) -> Constant {
        match ty {
            Type::F32 => (value as f32).into(),
            Type::F16 | Type::F64 => Constant::float(ty, value as f64),
            Type::Bool | Type::I8 | Type::I16 | Type::I32 | Type::I64 => Constant::new(ty, value),
        }
    }

    /// `value` rounded to the float type `ty`.
    pub(crate) fn float(ty: Type, value: f64) -> Constant {
        match ty {
            Type::F32 => (value as f32).into(),
            Type::F64 => value.into(),
            Type::F16 => Constant::new(ty, halves::round(value).into()),
            Type::Bool | Type::I8 | Type::I16 | Type::I32 | Type::I64 => {
                unreachable!("{ty} is not a float type")
            }
        }
    }

    /// How many bits of the float type `ty` lie below its exponent.
    pub(crate) fn fraction_bits(ty: Type) -> u32 {
        Constant::float(ty, f64::INFINITY).bits.trailing_zeros()
    }

    /// The constant's type.
    pub fn ty(self) -> Type {
        self.ty
    }

    /// The bit pattern, extended with zeros.
    pub fn bits(self) -> u64 {
        self.bits
    }

    /// The bit pattern, extended with its top bit.
    pub fn signed(self) -> i64 {
        let unused = 64 - self.ty.bits();
        ((self.bits << unused) as i64) >> unused
    }

    /// The number that a float constant stands for.
    pub fn as_float(self) -> Option<f64> {
        match self.ty {
            Type::F32 => Some(f32::from_bits(self.bits as u32).into()),
            Type::F64 => Some(f64::from_bits(self.bits)),
            Type::F16 => Some(halves::widen(self.bits as u16)),
            Type::Bool | Type::I8 | Type::I16 | Type::I32 | Type::I64 => None,
        }
    }

    pub(crate) fn is_true(self) -> bool {
        self.bits != 0
    }

    pub(crate) fn is_nan(self) -> bool {
        self.as_float().is_some_and(f64::is_nan)
    }

    /// Replaces any NaN with the one that arithmetic yields, since processors differ on it.
    pub(crate) fn canonical(self) -> Constant {
        if !self.is_nan() {
            return self;
        }
        let infinity = Constant::float(self.ty, f64::INFINITY);
        let quiet = 1 << (Constant::fraction_bits(self.ty) - 1);
        Constant::new(self.ty, infinity.bits | quiet)
    }
}

macro_rules! constants_from {
    ($($rust:ty => $ty:ident, $bits:expr;)*) => {$(
        impl From<$rust> for Constant {
            fn from(value: $rust) -> Constant {
                Constant::new(Type::$ty, $bits(value))
            }
        }
    )*};
}

constants_from! {
    bool => Bool, u64::from;
    u32 => I32, u64::from;
    u64 => I64, std::convert::identity;
    i32 => I32, |v: i32| v as u64;
    i64 => I64, i64::cast_unsigned;
    f32 => F32, |v: f32| u64::from(v.to_bits());
    f64 => F64, f64::to_bits;
}
