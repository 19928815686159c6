//! Bounds on input, and those that hold for every module.
//! `docs/reference/limits.md` says what each counts.

use std::fmt;

/// A bound that keeps a test from overflowing the stack, eating memory or taking long.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limit {
    /// What is limited.
    pub name: &'static str,
    /// The most that is allowed.
    pub maximum: u64,
}

impl Limit {
    /// A limit on what `name` says.
    pub const fn new(name: &'static str, maximum: u64) -> Limit {
        Limit { name, maximum }
    }

    /// Whether `amount` is at most the maximum.
    #[inline]
    pub fn allows(self, amount: impl TryInto<u64>) -> bool {
        amount.try_into().is_ok_and(|amount| amount <= self.maximum)
    }

    /// Refuses an `amount` above the maximum.
    #[inline]
    pub fn check(self, amount: impl TryInto<u64>) -> Result<(), Exceeded> {
        if self.allows(amount) {
            Ok(())
        } else {
            Err(Exceeded(self))
        }
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the limit on {} ({})", self.name, self.maximum)
    }
}

/// The limit that some input is past.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("over {0}")]
pub struct Exceeded(pub Limit);

/// Defines a [`Limit`] constant for each row `CONSTANT = maximum, "name";`, and `ALL` to list them.
#[macro_export]
macro_rules! define_limits {
    ($visibility:vis const: $($(#[$doc:meta])* $constant:ident = $maximum:expr, $name:literal;)*) => {
        $(
            #[doc = concat!("The limit on ", $name, ".")]
            $(#[$doc])*
            $visibility const $constant: $crate::Limit = $crate::Limit::new($name, $maximum);
        )*

        /// Every limit of this table.
        pub const ALL: &[$crate::Limit] = &[$($constant),*];
    };
}

define_limits! {
    pub const:
    /// This is SPIR-V's universal limit.
    IDS = 4_194_303, "ids in a module";
    TYPE_NESTING = 255, "nested types in a module";
    /// An instruction's size must fit in half a word.
    OPERAND_WORDS = u16::MAX as u64 - 1, "operand words";
}
