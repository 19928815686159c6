//! The macros that make kernels of the rows in [`ops`](super::ops).

/// What an operand or a result is, as far as that depends on the operation's width.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::cpu) enum Class {
    Float,
    Unsigned,
    Signed,
    /// The same type at every width.
    Fixed,
}

macro_rules! class {
    (F) => {
        Class::Float
    };
    (U) => {
        Class::Unsigned
    };
    (S) => {
        Class::Signed
    };
    ($other:ident) => {
        Class::Fixed
    };
}

/// Defines one type for each row, which computes one lane.
macro_rules! lanes {
    ($($name:ident($($arg:ident: $ty:ident),*) -> $result:ident = $body:expr;)*) => {$(
        pub(super) struct $name;

        impl Lane for $name {
            const INPUTS: usize = 0 $(+ <$ty>::WORDS)*;
            const OUTPUTS: usize = <$result>::WORDS;

            #[inline(always)]
            fn compute(words: &Arguments) -> u64 {
                let at = &mut 0;
                $(let $arg = <$ty>::take(words, at);)*
                let result: $result = $body;
                result.to_bits64()
            }
        }
    )*};
}

/// Each section names the [`Kernel`](super::Kernel) constructor of its rows, and then the
/// constructor and the module of their wide forms.
macro_rules! ops {
    ($($style:ident, $wide_style:ident $wide:ident {
        $($name:ident($($arg:ident: $ty:ident),*) -> $result:ident = $body:expr;)*
    })*) => {
        /// A scalar operation.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(in crate::cpu) enum Op {
            $($($name,)*)*
        }

        impl Op {
            #[cfg(test)]
            pub(super) const ALL: &[Self] = &[$($(Self::$name,)*)*];

            /// The code of this operation, in its 64-bit form if `wide` and it has one.
            pub(in crate::cpu) fn kernel(self, wide: bool) -> &'static Kernel {
                static KERNELS: &[[Kernel; 2]] = &[$($(
                    [Kernel::$style::<narrow::$name>(), Kernel::$wide_style::<$wide::$name>()],
                )*)*];
                &KERNELS[self as usize][usize::from(wide)]
            }

            /// The classes of its operands, and that of its result.
            pub(in crate::cpu) fn signature(self) -> (&'static [Class], Class) {
                const SIGNATURES: &[(&[Class], Class)] =
                    &[$($((&[$(class!($ty)),*], class!($result)),)*)*];
                SIGNATURES[self as usize]
            }
        }

        mod narrow {
            use super::*;
            type F = f32;
            type U = u32;
            type S = i32;
            type TwiceU = u64;
            type TwiceS = i64;
            $(lanes! { $($name($($arg: $ty),*) -> $result = $body;)* })*
        }

        mod wide {
            use super::*;
            type F = f64;
            type U = u64;
            type S = i64;
            type TwiceU = u128;
            type TwiceS = i128;
            $(if_wide! { $wide: lanes! { $($name($($arg: $ty),*) -> $result = $body;)* } })*
        }
    };
}

macro_rules! if_wide {
    (wide: $($items:tt)*) => { $($items)* };
    (narrow: $($items:tt)*) => {};
}

/// Gives some operations a form for halves. Each section names the constructor of its rows.
macro_rules! half_ops {
    ($($style:ident {
        $($name:ident($($arg:ident: $ty:ident),*) -> $result:ident = $body:expr;)*
    })*) => {
        impl Op {
            /// The code of this operation on halves, if it has any of its own.
            pub(in crate::cpu) fn half_kernel(self) -> Option<&'static Kernel> {
                match self {
                    $($(Self::$name => Some(&const { Kernel::$style::<half::$name>() }),)*)*
                    _ => None,
                }
            }
        }

        mod half {
            use super::*;
            $(lanes! { $($name($($arg: $ty),*) -> $result = $body;)* })*
        }
    };
}

pub(super) use {class, half_ops, if_wide, lanes, ops};
