//! The macro that turns the op table's rows into an enum, a list of facts and an evaluator.

use crate::ir::Type;

/// The types that an operand or result may have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Class {
    Float,
    Int,
    Uint,
    Bits,
    Any,
    Bool,
    F32,
    F64,
    I32,
    U32,
    I64,
    U64,
}

impl Class {
    /// The one type of a class that is not generic.
    pub(crate) fn fixed(self) -> Option<Type> {
        match self {
            Class::Bool => Some(Type::Bool),
            Class::F32 => Some(Type::F32),
            Class::F64 => Some(Type::F64),
            Class::I32 | Class::U32 => Some(Type::I32),
            Class::I64 | Class::U64 => Some(Type::I64),
            Class::Float | Class::Int | Class::Uint | Class::Bits | Class::Any => None,
        }
    }

    pub(crate) fn admits(self, ty: Type) -> bool {
        match self {
            Class::Float => ty.is_float(),
            Class::Int | Class::Uint => ty.is_int(),
            Class::Bits => !ty.is_float(),
            Class::Any => true,
            _ => self.fixed() == Some(ty),
        }
    }
}

pub(super) enum Property {
    Commutative,
    Costly,
    Approximate,
    /// It only moves bits, so a NaN is not made canonical.
    KeepsNan,
}

pub(super) struct OpInfo {
    pub(super) name: &'static str,
    pub(super) operands: &'static [Class],
    pub(super) result: Class,
    /// A set of [`Property`], one bit each.
    pub(super) properties: u8,
}

impl OpInfo {
    pub(super) fn has(&self, property: Property) -> bool {
        self.properties & (1 << property as u8) != 0
    }
}

/// A Rust type in which a row's expression sees a constant's bits.
pub(super) trait Scalar {
    fn decode(bits: u64) -> Self;
    fn encode(self) -> u64;
}

macro_rules! scalars {
    ($($ty:ty: $decode:expr, $encode:expr;)*) => {$(
        impl Scalar for $ty {
            fn decode(bits: u64) -> Self {
                $decode(bits)
            }
            fn encode(self) -> u64 {
                $encode(self)
            }
        }
    )*};
}

scalars! {
    bool: |bits| bits != 0, u64::from;
    u32: |bits| bits as u32, u64::from;
    i32: |bits| bits as i32, |v| v as u64;
    u64: std::convert::identity, std::convert::identity;
    i64: u64::cast_signed, i64::cast_unsigned;
    f32: |bits| f32::from_bits(bits as u32), |v: f32| v.to_bits().into();
    f64: f64::from_bits, f64::to_bits;
}

macro_rules! ops {
    ($(
        $(#[$doc:meta])*
        $op:ident $name:literal [$($property:ident),*]
        ($($operand:ident: $class:ident),*) -> $result:ident = $meaning:expr;
    )*) => {
        /// A pure operation on scalars, defined for every input.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Op {
            $($(#[$doc])* $op,)*
        }

        impl Op {
            /// Every operation, in the order of their discriminants.
            #[doc(hidden)]
            pub const ALL: &[Op] = &[$(Op::$op),*];

            fn info(self) -> &'static OpInfo {
                const TABLE: &[OpInfo] = &[$(OpInfo {
                    name: $name,
                    operands: &[$(Class::$class),*],
                    result: Class::$result,
                    properties: 0 $(| (1 << Property::$property as u8))*,
                }),*];
                &TABLE[self as usize]
            }
        }

        evaluator!(narrow f32 i32 u32: $($op ($($operand $class)*) $result $meaning;)*);
        evaluator!(wide f64 i64 u64: $($op ($($operand $class)*) $result $meaning;)*);
    };
}

/// Compiles every row's expression at one size.
macro_rules! evaluator {
    ($size:ident $float:ident $int:ident $uint:ident:
     $($op:ident ($($operand:ident $class:ident)*) $result:ident $meaning:expr;)*) => {
        mod $size {
            use super::*;

            type Float = $float;
            type Int = $int;
            type Uint = $uint;
            type Bits = u64;
            type Any = u64;
            type Bool = bool;
            type F32 = f32;
            type F64 = f64;
            type I32 = i32;
            type U32 = u32;
            type I64 = i64;
            type U64 = u64;

            pub(super) fn evaluate(op: Op, operands: &[Constant]) -> u64 {
                match (op, operands) {
                    $((Op::$op, [$($operand),*]) => {
                        $(let $operand = $class::decode($operand.bits());)*
                        $result::encode($meaning)
                    })*
                    _ => unreachable!("the operands were checked"),
                }
            }
        }
    };
}
