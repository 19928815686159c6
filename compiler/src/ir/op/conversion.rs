//! Conversions between numbers, each defined once for all widths.

use super::Class;
use crate::ir::{Constant, Type, Width};

/// A way to make a number of another type. [`to`](Self::to) gives its operation for a result type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Conversion {
    /// Rounds to the nearest, as do the two from integers.
    FloatToFloat,
    /// Rounds towards zero and saturates, as does the next. NaN gives 0.
    FloatToSigned,
    FloatToUnsigned,
    SignedToFloat,
    UnsignedToFloat,
    SignExtend,
    ZeroExtend,
    /// Keeps the low bits of an integer.
    Narrow,
}

impl Conversion {
    pub(super) const fn operand_class(self) -> Class {
        match self {
            Self::FloatToFloat | Self::FloatToSigned | Self::FloatToUnsigned => Class::Float,
            Self::SignedToFloat | Self::SignExtend => Class::Int,
            Self::UnsignedToFloat | Self::ZeroExtend | Self::Narrow => Class::Uint,
        }
    }

    /// Whether it converts between these widths. None converts a type to itself.
    pub(super) fn allows(self, from: Width, to: Width) -> bool {
        match self {
            Self::FloatToFloat => from != to,
            Self::SignExtend | Self::ZeroExtend => from < to,
            Self::Narrow => from > to,
            Self::FloatToSigned | Self::FloatToUnsigned => true,
            Self::SignedToFloat | Self::UnsignedToFloat => true,
        }
    }

    pub(super) fn evaluate(self, operand: Constant, to: Type) -> Constant {
        let float = || operand.as_float().expect("the operand was checked");
        match self {
            Self::FloatToFloat => Constant::float(to, float()),
            Self::FloatToSigned => {
                let greatest = (to.mask() >> 1).cast_signed();
                Constant::int(to, (float() as i64).clamp(!greatest, greatest))
            }
            Self::FloatToUnsigned => Constant::uint(to, (float() as u64).min(to.mask())),
            Self::SignedToFloat | Self::SignExtend => Constant::int(to, operand.signed()),
            Self::UnsignedToFloat | Self::ZeroExtend | Self::Narrow => {
                Constant::uint(to, operand.bits())
            }
        }
    }
}
