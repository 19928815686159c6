//! The types of values: a kind of number at a width, one row for each.

use std::fmt;

use super::Shape;

/// What the bits of a scalar mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ScalarKind {
    Bool,
    Int,
    /// In the binary interchange format of IEEE 754 at its width.
    Float,
}

/// How many bits a scalar has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Width {
    W1 = 1,
    W8 = 8,
    W16 = 16,
    W32 = 32,
    W64 = 64,
}

macro_rules! types {
    ($($(#[$doc:meta])* $ty:ident $name:literal $kind:ident $width:ident;)*) => {
        /// The type of a value. Integers have no sign: each operation says how it reads them.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Type {
            $($(#[$doc])* $ty,)*
        }

        impl Type {
            /// Every type, in the order of their discriminants.
            #[doc(hidden)]
            pub const ALL: [Type; [$($name),*].len()] = [$(Type::$ty),*];

            /// The name in the text form.
            pub(crate) fn name(self) -> &'static str {
                match self {
                    $(Type::$ty => $name,)*
                }
            }

            pub(crate) const fn kind(self) -> ScalarKind {
                match self {
                    $(Type::$ty => ScalarKind::$kind,)*
                }
            }

            pub(crate) const fn width(self) -> Width {
                match self {
                    $(Type::$ty => Width::$width,)*
                }
            }

            /// The shape of one scalar of this type.
            pub(super) fn shape(self) -> &'static Shape {
                match self {
                    $(Type::$ty => &Shape::Scalar(Type::$ty),)*
                }
            }
        }
    };
}

types! {
    /// True or false.
    Bool "bool" Bool W1;
    /// A 32-bit integer.
    I32 "i32" Int W32;
    /// A 64-bit integer.
    I64 "i64" Int W64;
    /// An IEEE single.
    F32 "f32" Float W32;
    /// An IEEE double.
    F64 "f64" Float W64;
    /// An 8-bit integer.
    I8 "i8" Int W8;
    /// A 16-bit integer.
    I16 "i16" Int W16;
    /// An IEEE half.
    F16 "f16" Float W16;
}

impl Type {
    /// The size in bits, which is 1 for a boolean.
    pub const fn bits(self) -> u32 {
        self.width() as u32
    }

    /// Whether this is a floating-point type.
    pub const fn is_float(self) -> bool {
        matches!(self.kind(), ScalarKind::Float)
    }

    /// Whether this is an integer type.
    pub const fn is_int(self) -> bool {
        matches!(self.kind(), ScalarKind::Int)
    }

    /// The bits that a constant of this type may have set.
    pub(crate) fn mask(self) -> u64 {
        u64::MAX >> (64 - self.bits())
    }

    /// The type whose [`name`](Self::name) this is.
    pub(crate) fn from_name(name: &str) -> Option<Type> {
        Type::ALL.into_iter().find(|ty| ty.name() == name)
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
