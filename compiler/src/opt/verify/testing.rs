//! Checks an instance of a rule on edge and random values.

use super::instance::Outcome;
use super::rounding::rounded;
use super::{Example, Instance, Sampler, Verdict};
use crate::ir::Constant;

/// Enough for all the pairs of edges.
const EDGE_TRIALS: usize = 2500;
const RANDOM_TRIALS: usize = 2500;

/// How far the sides may differ when one has a function such as `exp2`, which always rounds.
const TOLERANCE: f64 = 1e-4;

pub(super) struct Findings {
    pub(super) verdict: Verdict,
    pub(super) witness: Option<Example>,
}

pub(super) fn test(instance: &Instance, exact: bool) -> Findings {
    let mut sampler = Sampler::new(instance);
    let edges = sampler.edges(EDGE_TRIALS);
    let inputs = edges
        .into_iter()
        .chain((0..RANDOM_TRIALS).map(|_| sampler.wild()));
    let outcomes = inputs.map(|inputs| instance.evaluate(&inputs));
    let anywhere = judge(outcomes, |outcome| Some(!outcome.differs()));
    if exact {
        return Findings {
            verdict: anywhere,
            witness: None,
        };
    }
    let mut inputs: Vec<_> = (0..RANDOM_TRIALS).map(|_| sampler.tame()).collect();
    // A large integer excuses nothing, even in a rule that has floats too.
    inputs.extend((0..RANDOM_TRIALS).map(|_| sampler.tame_floats()));
    let outcomes = inputs.iter().map(|inputs| instance.evaluate(inputs));
    Findings {
        verdict: judge(outcomes, holds_for_reals),
        witness: match anywhere {
            Verdict::Refuted(example) => Some(example),
            _ => approximation(instance, &mut sampler),
        },
    }
}

/// The witness for a rule whose only fault is to replace a function that devices approximate.
fn approximation(instance: &Instance, sampler: &mut Sampler) -> Option<Example> {
    let root = instance.values.as_operation(instance.before)?.op;
    let is_ordinary = |outcome: &Outcome| outcome.sides()[0].as_float().is_some_and(f64::is_normal);
    let mut outcomes = (0..RANDOM_TRIALS).map(|_| instance.evaluate(&sampler.tame()));
    let example = outcomes
        .find(|it| it.applies() && is_ordinary(it))?
        .example();
    root.is_approximate().then(|| Example {
        before: Constant::new(example.before.ty(), example.before.bits() + 1),
        approximated: Some(root),
        ..example
    })
}

/// `holds` may give `None` for an outcome that tells nothing.
fn judge<'a>(
    outcomes: impl Iterator<Item = Outcome<'a>>,
    holds: impl Fn(&Outcome) -> Option<bool>,
) -> Verdict {
    let mut verdict = Verdict::Vacuous;
    for outcome in outcomes.filter(Outcome::applies) {
        match holds(&outcome) {
            Some(true) => verdict = Verdict::Tested,
            Some(false) => return Verdict::Refuted(outcome.example()),
            None => {}
        }
    }
    verdict
}

/// Whether the sides are the same number, unless something rounded or the pattern left the finite
/// numbers. A replacement that makes NaN or an infinity of its own has no excuse.
pub(super) fn holds_for_reals(outcome: &Outcome) -> Option<bool> {
    let instance = outcome.instance;
    let mut tolerance = 0.0;
    for (value, operation) in instance.operations() {
        let result = outcome.get(value);
        if result.as_float().is_some_and(|it| !it.is_finite()) {
            if value <= instance.before {
                return None;
            }
        } else if operation.op.is_approximate() {
            tolerance = TOLERANCE;
        } else if value <= instance.before.max(instance.after)
            && tolerance == 0.0
            && rounded(operation.op, &outcome.operands(operation), result)
        {
            return None;
        }
    }
    let [before, after] = outcome.sides();
    Some(match before.as_float().zip(after.as_float()) {
        Some((before, after)) => (before - after).abs() <= tolerance * before.abs().max(1.0),
        None => before == after,
    })
}
