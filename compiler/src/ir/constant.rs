//! The types of values, and constants of them.

use std::fmt;

/// The type of a value. Integers have no sign: each operation says how it reads them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Type {
    /// True or false.
    Bool,
    /// A 32-bit integer.
    I32,
    /// A 64-bit integer.
    I64,
    /// An IEEE single.
    F32,
    /// An IEEE double.
    F64,
}

impl Type {
    pub(crate) const ALL: [Type; 5] = [Type::Bool, Type::I32, Type::I64, Type::F32, Type::F64];

    /// The size in bits: 1, 32 or 64.
    pub fn bits(self) -> u32 {
        match self {
            Type::Bool => 1,
            Type::I32 | Type::F32 => 32,
            Type::I64 | Type::F64 => 64,
        }
    }

    /// Whether this is a floating-point type.
    pub fn is_float(self) -> bool {
        matches!(self, Type::F32 | Type::F64)
    }

    /// Whether this is an integer type.
    pub fn is_int(self) -> bool {
        matches!(self, Type::I32 | Type::I64)
    }

    /// The bits that a constant of this type may have set.
    pub(crate) fn mask(self) -> u64 {
        u64::MAX >> (64 - self.bits())
    }

    /// The name in the text form.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Type::Bool => "bool",
            Type::I32 => "i32",
            Type::I64 => "i64",
            Type::F32 => "f32",
            Type::F64 => "f64",
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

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
            Type::F64 => (value as f64).into(),
            _ => Constant::new(ty, value as u64),
        }
    }

    /// `value` rounded to the float type `ty`.
    pub(crate) fn float(ty: Type, value: f64) -> Constant {
        debug_assert!(ty.is_float());
        match ty {
            Type::F32 => (value as f32).into(),
            _ => value.into(),
        }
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
            _ => None,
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
        match self.ty {
            Type::F32 if self.is_nan() => Constant::new(self.ty, 0x7fc0_0000),
            Type::F64 if self.is_nan() => Constant::new(self.ty, 0x7ff8 << 48),
            _ => self,
        }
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
