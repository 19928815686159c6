//! Splits the proofs that take a solver long into cases that do not.
//!
//! A circuit for a quotient or a sum of floats is large, and a solver cannot see that two of them
//! are alike. Each split here gives claims that together imply the rule. One that fails shows
//! nothing, and the rule is then asked whole.

use std::fmt::Write;

use cranelift_entity::EntityRef;

use super::{bits, symbol};
use crate::ir::{Constant, Op, Type, Value};
use crate::opt::verify::Instance;

/// A script, and how many times it must answer `unsat`.
pub(super) fn split(instance: &Instance) -> Option<(String, usize)> {
    let mut script = bits::declarations(instance);
    let cases = by_addends(instance, &mut script)
        .or_else(|| by_divisor(instance, &mut script))
        .or_else(|| by_shift_counts(instance, &mut script))?;
    for case in &cases {
        // After a `push`, plain `check-sat` would simplify less.
        let _ = writeln!(
            script,
            "(push) (assert {case}) (check-sat-using default) (pop)"
        );
    }
    Some((script, cases.len()))
}

/// Two sums are equal if their addends are. This is for those among whose addends is a product.
fn by_addends(instance: &Instance, script: &mut String) -> Option<Vec<String>> {
    if !instance
        .operations()
        .any(|(_, it)| matches!(it.op, Op::FMul | Op::FFma))
    {
        return None;
    }
    let mut failures = Vec::new();
    let mut addends = |side: Value| {
        let operation = instance.values.as_operation(side)?;
        let names: Vec<String> = operation
            .args()
            .iter()
            .map(|it| format!("f{}", it.index()))
            .collect();
        Some(match (operation.op, &names[..]) {
            (Op::FAdd, [x, y]) => [x.clone(), y.clone()],
            (Op::FSub, [x, y]) => [x.clone(), format!("(fp.neg {y})")],
            // It is a plain sum if its product needs no rounding, either up or down.
            (Op::FFma, [x, y, z]) => {
                let [up, down] = ["RTP", "RTN"].map(|mode| format!("(fp.mul {mode} {x} {y})"));
                failures.push(format!("(distinct {up} {down})"));
                [up, z.clone()]
            }
            _ => return None,
        })
    };
    let pairs = addends(instance.before)?
        .into_iter()
        .zip(addends(instance.after)?);
    failures.extend(pairs.map(|(before, after)| format!("(distinct {before} {after})")));
    let case = |failure: &String| bits::under_conditions(instance, failure, script);
    Some(failures.iter().map(case).collect())
}

/// A divisor is each power of two in turn, and then any other number. This is for the rules that
/// ask for such a divisor, which they do by its bits.
fn by_divisor(instance: &Instance, script: &mut String) -> Option<Vec<String>> {
    let division = instance.values.as_operation(instance.before)?;
    let tests_bits = instance.operations().any(|(_, it)| it.op == Op::And);
    let (Op::UDiv | Op::URem, &[_, divisor], true) = (division.op, division.args(), tests_bits)
    else {
        return None;
    };
    let name = symbol(instance, divisor)?;
    let ty = instance.values.ty(divisor);
    let failure = bits::failure(instance, script);
    let powers = (0..ty.bits()).map(|place| bits::literal(Constant::new(ty, 1 << place)));
    let mut cases = Vec::new();
    let mut others = String::new();
    for power in powers {
        cases.push(format!("(let (({name} {power})) {failure})"));
        let _ = write!(others, "(distinct {name} {power}) ");
    }
    cases.push(format!("(and {others}{failure})"));
    Some(cases)
}

/// The bits of a count that a shift of 64 bits reads take each value in turn. The solver then
/// needs only to simplify, so the cases can be one claim.
fn by_shift_counts(instance: &Instance, script: &mut String) -> Option<Vec<String>> {
    let is_wide_shift = |value, op| {
        matches!(op, Op::IShl | Op::IShr | Op::UShr) && instance.values.ty(value) == Type::I64
    };
    let shifts = instance
        .operations()
        .filter(|&(value, it)| is_wide_shift(value, it.op));
    let mut counts: Vec<String> = shifts
        .filter_map(|(_, it)| symbol(instance, it.args()[1]))
        .collect();
    counts.sort_unstable();
    counts.dedup();
    if !(1..=2).contains(&counts.len()) {
        return None;
    }
    let parameters: String = counts
        .iter()
        .map(|it| format!("({it} (_ BitVec 32))"))
        .collect();
    let mut claim = bits::failure(instance, script);
    for count in &counts {
        let _ = writeln!(
            script,
            "(define-fun fails-{count} ({parameters}) Bool {claim})"
        );
        let case = |low| {
            let fixed = format!("(concat ((_ extract 31 6) {count}) (_ bv{low} 6))");
            format!(
                "(let (({count} {fixed})) (fails-{count} {}))",
                counts.join(" ")
            )
        };
        claim = format!("(or {})", (0..64).map(case).collect::<String>());
    }
    Some(vec![claim])
}
