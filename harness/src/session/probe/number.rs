//! The values in buffers, and how probes compare them.

use std::fmt;

use half::f16;

/// The operator of a probe or a requirement.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

impl Comparison {
    /// A symbol comes before those that it starts with.
    pub(crate) const SYMBOLS: [(&str, Comparison); 6] = [
        ("==", Comparison::Equal),
        ("<=", Comparison::LessOrEqual),
        (">=", Comparison::GreaterOrEqual),
        ("<", Comparison::Less),
        (">", Comparison::Greater),
        ("!=", Comparison::NotEqual),
    ];

    pub(crate) fn holds<T: PartialOrd>(self, left: T, right: T) -> bool {
        match self {
            Comparison::Equal => left == right,
            Comparison::NotEqual => left != right,
            Comparison::Less => left < right,
            Comparison::LessOrEqual => left <= right,
            Comparison::Greater => left > right,
            Comparison::GreaterOrEqual => left >= right,
        }
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let entry = Self::SYMBOLS.iter().find(|entry| entry.1 == *self);
        f.write_str(entry.expect("every comparison has a symbol").0)
    }
}

/// One value in a buffer.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(crate) enum Number {
    Int8(i8),
    Uint8(u8),
    Int16(i16),
    Uint16(u16),
    Int(i32),
    Uint(u32),
    Int64(i64),
    Uint64(u64),
    Half(f16),
    Float(f32),
    Double(f64),
}

impl Number {
    /// The bytes that it takes.
    pub(crate) fn size(self) -> usize {
        match self {
            Number::Int8(_) | Number::Uint8(_) => 1,
            Number::Int16(_) | Number::Uint16(_) | Number::Half(_) => 2,
            Number::Int(_) | Number::Uint(_) | Number::Float(_) => 4,
            Number::Int64(_) | Number::Uint64(_) | Number::Double(_) => 8,
        }
    }

    pub(crate) fn bits(self) -> u64 {
        match self {
            Number::Int8(value) => value as u64,
            Number::Uint8(value) => value.into(),
            Number::Int16(value) => value as u64,
            Number::Uint16(value) => value.into(),
            Number::Int(value) => value as u64,
            Number::Uint(value) => value.into(),
            Number::Int64(value) => value as u64,
            Number::Uint64(value) => value,
            Number::Half(value) => value.to_bits().into(),
            Number::Float(value) => value.to_bits().into(),
            Number::Double(value) => value.to_bits(),
        }
    }

    /// The number of the same type that has these bits.
    pub(crate) fn with_bits(self, bits: u64) -> Number {
        match self {
            Number::Int8(_) => Number::Int8(bits as i8),
            Number::Uint8(_) => Number::Uint8(bits as u8),
            Number::Int16(_) => Number::Int16(bits as i16),
            Number::Uint16(_) => Number::Uint16(bits as u16),
            Number::Int(_) => Number::Int(bits as i32),
            Number::Uint(_) => Number::Uint(bits as u32),
            Number::Int64(_) => Number::Int64(bits as i64),
            Number::Uint64(_) => Number::Uint64(bits),
            Number::Half(_) => Number::Half(f16::from_bits(bits as u16)),
            Number::Float(_) => Number::Float(f32::from_bits(bits as u32)),
            Number::Double(_) => Number::Double(f64::from_bits(bits)),
        }
    }

    /// Floats of any size are equal when they are closer than 2⁻⁵². NaN meets no comparison.
    pub(super) fn meets(self, comparison: Comparison, expected: Number) -> bool {
        let Some((observed, expected)) = self.as_double().zip(expected.as_double()) else {
            return comparison.holds(self, expected);
        };
        let is_close = observed == expected || (observed - expected).abs() < f64::EPSILON;
        match comparison {
            Comparison::Equal => is_close,
            Comparison::NotEqual => !is_close && !observed.is_nan(),
            _ => comparison.holds(observed, expected),
        }
    }

    /// Floats must differ by less than the tolerance, and integers not at all.
    pub(super) fn is_near(self, expected: Number, tolerance: f32) -> bool {
        match (self, expected) {
            _ if self == expected => true,
            (Number::Float(a), Number::Float(b)) => (a - b).abs() < tolerance,
            (Number::Double(a), Number::Double(b)) => (a - b).abs() < tolerance.into(),
            _ => false,
        }
    }

    /// Whether every value of its type meets a comparison with it.
    pub(super) fn is_always_met(self, comparison: Comparison) -> bool {
        if self.partial_cmp(&self).is_none() {
            return comparison == Comparison::NotEqual;
        }
        let [least, most] = match self {
            Number::Int8(_) => [i8::MIN, i8::MAX].map(Number::Int8),
            Number::Uint8(_) => [0, u8::MAX].map(Number::Uint8),
            Number::Int16(_) => [i16::MIN, i16::MAX].map(Number::Int16),
            Number::Uint16(_) => [0, u16::MAX].map(Number::Uint16),
            Number::Int(_) => [i32::MIN, i32::MAX].map(Number::Int),
            Number::Uint(_) => [0, u32::MAX].map(Number::Uint),
            Number::Int64(_) => [i64::MIN, i64::MAX].map(Number::Int64),
            Number::Uint64(_) => [0, u64::MAX].map(Number::Uint64),
            Number::Half(_) | Number::Float(_) | Number::Double(_) => return false,
        };
        match comparison {
            Comparison::GreaterOrEqual => self == least,
            Comparison::LessOrEqual => self == most,
            _ => false,
        }
    }

    fn as_double(self) -> Option<f64> {
        match self {
            Number::Half(value) => Some(value.into()),
            Number::Float(value) => Some(value.into()),
            Number::Double(value) => Some(value),
            _ => None,
        }
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Number::Int8(value) => write!(f, "{value}"),
            Number::Uint8(value) => write!(f, "{value}"),
            Number::Int16(value) => write!(f, "{value}"),
            Number::Uint16(value) => write!(f, "{value}"),
            Number::Int(value) => write!(f, "{value}"),
            Number::Uint(value) => write!(f, "{value}"),
            Number::Int64(value) => write!(f, "{value}"),
            Number::Uint64(value) => write!(f, "{value}"),
            Number::Half(value) => write!(f, "{value:?}"),
            Number::Float(value) => write!(f, "{value:?}"),
            Number::Double(value) => write!(f, "{value:?}"),
        }
    }
}
