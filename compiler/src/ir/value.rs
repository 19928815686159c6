//! The handle of a value.
//!
//! Other handles get their traits from `entity_impl!`. This one is public, and that macro would let
//! a user make a value from any number.

use std::fmt;

use cranelift_entity::EntityRef;
use cranelift_entity::packed_option::ReservedValue;

/// One scalar that a function computes. It has a meaning only within that function.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Value(u32);

impl Value {
    pub(super) const FIRST: Value = Value(0);
}

#[doc(hidden)]
impl EntityRef for Value {
    #[inline]
    fn new(index: usize) -> Value {
        debug_assert!(index < u32::MAX as usize);
        Value(index as u32)
    }

    #[inline]
    fn index(self) -> usize {
        self.0 as usize
    }
}

#[doc(hidden)]
impl ReservedValue for Value {
    #[inline]
    fn reserved_value() -> Value {
        Value(u32::MAX)
    }

    #[inline]
    fn is_reserved_value(&self) -> bool {
        self.0 == u32::MAX
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "%{}", self.0)
    }
}

impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
