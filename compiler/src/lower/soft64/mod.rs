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

use crate::CompileError;
use crate::ir::{Inst, Module, Type};
use crate::pipeline::Context;

pub(crate) fn lower_int64(module: &mut Module, context: &mut Context) -> bool {
    context.options().lower_int64 && split::run(module, Type::I64)
}

pub(crate) fn lower_fp64(module: &mut Module, context: &mut Context) -> bool {
    context.options().lower_fp64 && split::run(module, Type::F64)
}

/// Refuses what [`lower_int64`] cannot do: no two 32-bit atomics act as one.
pub(crate) fn check_int64(module: &Module) -> Result<(), CompileError> {
    let mut has_atomic = false;
    for function in module.functions.values() {
        function.body.walk(&mut |inst| {
            let is_wide = |&result| function.values.ty(result) == Type::I64;
            has_atomic |= matches!(inst, Inst::Intrinsic(it) if it.results.iter().any(is_wide));
        });
    }
    if has_atomic {
        let feature = "64-bit atomics with lower-int64";
        return Err(CompileError::Unsupported(feature.to_owned()));
    }
    Ok(())
}
