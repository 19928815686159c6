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
mod prepare;
mod split;
#[cfg(test)]
mod tests;

use crate::error::{CompileError, Unsupported};
use crate::ir::{Inst, Module, Type};
pub(crate) use library::{Library, Toolchain};
pub(crate) use split::run;

/// Refuses what [`run`] cannot lower: no two 32-bit atomics or sums act as one.
pub(crate) fn check(module: &Module, wide: Type) -> Result<(), CompileError> {
    let mut lacking = None;
    for function in module.functions.values() {
        function.body.walk(&mut |inst| {
            if let Inst::Intrinsic(it) = inst
                && prepare::works_on(it, wide, |value| function.values.ty(value))
                && !prepare::works_by_halves(it.kind)
            {
                lacking = Some(match (it.kind.is_atomic(), wide) {
                    (true, Type::I64) => Unsupported::LoweredAtomics,
                    (true, _) => Unsupported::LoweredDoubleAtomics,
                    (false, _) => Unsupported::LoweredReductions,
                });
            }
        });
    }
    lacking.map_or(Ok(()), |it| Err(it.into()))
}
