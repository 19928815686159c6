//! Makes exact all that feeds a `precise` or `invariant` variable, or with `exact-math`, all.
//!
//! A comparison that chooses which value is stored feeds the variable too.

use crate::analysis::dependence::Graph;
use crate::ir::{Def, Inst, Module};

pub(crate) fn run(module: &mut Module, exact_math: bool) -> bool {
    let precise = module.variables.iter().filter(|(_, v)| v.precise);
    let feeding = if exact_math {
        None
    } else if module.variables.values().any(|v| v.precise) {
        Some(Graph::of(module).needed_by(precise.map(|(id, _)| id)))
    } else {
        return false;
    };
    let mut changed = false;
    for (id, function) in &mut module.functions {
        function.body.walk(&mut |inst| {
            if let Inst::Op(value) = *inst
                && feeding
                    .as_ref()
                    .is_none_or(|needed| needed.value(id, value))
                && let Def::Op(operation) = &mut function.values[value]
            {
                changed |= !operation.exact;
                operation.exact = true;
            }
        });
    }
    changed
}
