//! The macro that turns the op table's rows into an enum, a list of facts and an evaluator.

use super::{Conversion, Op};
use crate::ir::Type;

/// The types that an operand or result may have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Class {
    Float,
    /// A half or a single.
    Short,
    Int,
    Uint,
    Bits,
    Any,
    Only(Type),
}

/// The names by which rows ask for one type. The sign only matters to a row's expression.
#[allow(non_upper_case_globals)]
impl Class {
    pub(super) const Bool: Class = Class::Only(Type::Bool);
    pub(super) const F16: Class = Class::Only(Type::F16);
    pub(super) const F32: Class = Class::Only(Type::F32);
    pub(super) const F64: Class = Class::Only(Type::F64);
    pub(super) const I32: Class = Class::Only(Type::I32);
    pub(super) const U16: Class = Class::Only(Type::I16);
    pub(super) const U32: Class = Class::Only(Type::I32);
    pub(super) const U64: Class = Class::Only(Type::I64);
}

impl Class {
    /// The one type of a class that is not generic.
    pub(crate) fn fixed(self) -> Option<Type> {
        match self {
            Class::Only(ty) => Some(ty),
            _ => None,
        }
    }

    pub(crate) const fn admits(self, ty: Type) -> bool {
        match self {
            Class::Float => ty.is_float(),
            Class::Short => matches!(ty, Type::F16 | Type::F32),
            Class::Int | Class::Uint => ty.is_int(),
            Class::Bits => !ty.is_float(),
            Class::Any => true,
            Class::Only(only) => ty as u8 == only as u8,
        }
    }
}

/// The classes of an operation's operands, in the form that is quickest to check types against.
pub(super) struct Signature {
    /// For each operand, a bit for each type that it may have.
    admitted: [u16; Op::MAX_ARITY],
    /// For each operand, the one whose type it must share: itself, or the first generic one.
    like: [u8; Op::MAX_ARITY],
    /// The first generic operand, if there is one.
    generic: Option<u8>,
}

impl Signature {
    pub(super) const fn new(classes: &[Class]) -> Signature {
        let mut it = Signature {
            admitted: [0; Op::MAX_ARITY],
            like: [0, 1, 2, 3],
            generic: None,
        };
        let mut operand = 0;
        while operand < classes.len() {
            let mut ty = 0;
            while ty < Type::ALL.len() {
                it.admitted[operand] |= (classes[operand].admits(Type::ALL[ty]) as u16) << ty;
                ty += 1;
            }
            match (classes[operand], it.generic) {
                (Class::Only(_), _) => {}
                (_, Some(first)) => it.like[operand] = first,
                (_, None) => it.generic = Some(operand as u8),
            }
            operand += 1;
        }
        it
    }

    /// Whether these types, one for each operand, fit.
    #[inline]
    pub(super) fn admits(&self, types: &[Type]) -> bool {
        let mut operands = types.iter().zip(self.admitted).zip(self.like);
        operands.all(|((&ty, admitted), like)| {
            admitted >> ty as u8 & 1 != 0 && ty == types[usize::from(like)]
        })
    }

    /// The type that the generic operands share.
    #[inline]
    pub(super) fn generic(&self, types: &[Type]) -> Option<Type> {
        Some(types[usize::from(self.generic?)])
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
    pub(super) signature: Signature,
    pub(super) result: Class,
    /// A set of [`Property`], one bit each.
    pub(super) properties: u8,
    pub(super) conversion: Option<Conversion>,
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
    u8: |bits| bits as u8, u64::from;
    i8: |bits| bits as i8, |v| v as u64;
    u16: |bits| bits as u16, u64::from;
    i16: |bits| bits as i16, |v| v as u64;
    u32: |bits| bits as u32, u64::from;
    i32: |bits| bits as i32, |v| v as u64;
    u64: std::convert::identity, std::convert::identity;
    i64: u64::cast_signed, i64::cast_unsigned;
    half::f16: |bits| half::f16::from_bits(bits as u16), |v: half::f16| v.to_bits().into();
    f32: |bits| f32::from_bits(bits as u32), |v: f32| v.to_bits().into();
    f64: f64::from_bits, f64::to_bits;
}

macro_rules! ops {
    ($(
        $(#[$doc:meta])*
        $op:ident $name:literal [$($property:ident),*]
        ($($operand:ident: $class:ident),*) -> $result:ident = $meaning:expr;
    )* @conversions $(
        $(#[$conversion_doc:meta])*
        $conversion:ident $conversion_name:literal $kind:ident -> $to:ident;
    )*) => {
        /// A pure operation on scalars, defined for every input.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Op {
            $($(#[$doc])* $op,)*
            $($(#[$conversion_doc])* $conversion,)*
        }

        /// The pattern that matches every conversion, for a `match` that must list all operations.
        macro_rules! conversion_ops {
            () => { $(Op::$conversion)|* };
        }
        pub(crate) use conversion_ops;

        impl Conversion {
            /// The operation that converts in this way to the type `result`, if there is one.
            pub(crate) fn to(self, result: Type) -> Option<Op> {
                match (self, result) {
                    $((Conversion::$kind, Type::$to) => Some(Op::$conversion),)*
                    _ => None,
                }
            }
        }

        impl Op {
            /// Every operation, in the order of their discriminants.
            #[doc(hidden)]
            pub const ALL: &[Op] = &[$(Op::$op,)* $(Op::$conversion,)*];

            #[inline]
            fn info(self) -> &'static OpInfo {
                static TABLE: [OpInfo; Op::ALL.len()] = [$(OpInfo {
                    name: $name,
                    operands: &[$(Class::$class),*],
                    signature: Signature::new(&[$(Class::$class),*]),
                    result: Class::$result,
                    properties: 0 $(| (1 << Property::$property as u8))*,
                    conversion: None,
                },)* $(OpInfo {
                    name: $conversion_name,
                    operands: &[Conversion::$kind.operand_class()],
                    signature: Signature::new(&[Conversion::$kind.operand_class()]),
                    result: Class::Only(Type::$to),
                    properties: 0,
                    conversion: Some(Conversion::$kind),
                },)*];
                &TABLE[self as usize]
            }
        }

        // No float comes to the first two.
        evaluator!(at_8_bits f32 i8 u8: $($op ($($operand $class)*) $result $meaning;)*);
        evaluator!(at_16_bits f32 i16 u16: $($op ($($operand $class)*) $result $meaning;)*);
        evaluator!(at_32_bits f32 i32 u32: $($op ($($operand $class)*) $result $meaning;)*);
        evaluator!(at_64_bits f64 i64 u64: $($op ($($operand $class)*) $result $meaning;)*);
    };
}

/// Compiles every row's expression at one width.
macro_rules! evaluator {
    ($module:ident $float:ident $int:ident $uint:ident:
     $($op:ident ($($operand:ident $class:ident)*) $result:ident $meaning:expr;)*) => {
        mod $module {
            use super::*;

            type Float = $float;
            type Short = $float;
            type Int = $int;
            type Uint = $uint;
            type Bits = u64;
            type Any = u64;
            type Bool = bool;
            type F16 = half::f16;
            type F32 = f32;
            type F64 = f64;
            type I32 = i32;
            type U16 = u16;
            type U32 = u32;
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
