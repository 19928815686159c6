//! 64-bit integers and doubles for hardware that has neither.
//!
//! Lowering a type splits each of its values into two 32-bit integers, the low and high halves of
//! its bits, and likewise each of its scalars in memory. An operation that takes or gives the
//! type becomes a routine from a library written in GLSL. Small routines are inlined, and large
//! ones stay calls.
//!
//! The two types are lowered apart. A routine sees every 64-bit value as halves, so where it meets
//! the type that is not being lowered, that value is unpacked before it or packed after it.

mod library;
mod memory;
mod split;
#[cfg(test)]
mod tests;

use crate::error::{CompileError, Unsupported};
use crate::ir::{Inst, Module, Type};
pub(crate) use library::{Library, Toolchain};
pub(crate) use split::run;

/// Refuses the 64-bit integers that [`run`] cannot lower: no two 32-bit atomics act as one.
pub(crate) fn check_int64(module: &Module) -> Result<(), CompileError> {
    let mut has_atomic = false;
    for function in module.functions.values() {
        function.body.walk(&mut |inst| {
            let is_wide = |&result| function.values.ty(result) == Type::I64;
            has_atomic |= matches!(inst, Inst::Intrinsic(it) if it.results.iter().any(is_wide));
        });
    }
    if has_atomic {
        return Err(Unsupported::LoweredAtomics.into());
    }
    Ok(())
}
