//! States claims in SMT-LIB, and reads the solver's answers.
//!
//! The solver is asked for values at which a rule's sides differ. If there are none, the rule is
//! proved. If it finds some, the constant folder has the last word on them.

mod bits;
mod cases;
mod reals;

use std::fmt::Write;

use cranelift_entity::EntityRef;

use super::instance::signatures;
use super::testing::holds_for_reals;
use super::{Instance, Sampler, Solver, Verdict};
use crate::ir::{Constant, Def, Op, Type, Value};

/// How many combinations of edges, and how many random values, [`check_meaning`] tries.
const MEANING_TRIALS: usize = 100;

/// What scripts call a value, if it is a variable. The rule's own name for it could be taken for
/// another value, or be one of SMT-LIB's words.
fn symbol(instance: &Instance, value: Value) -> Option<String> {
    matches!(instance.values[value], Def::Opaque).then(|| format!("x{}", value.index()))
}

/// Each variable, with its symbol.
fn symbols(instance: &Instance) -> impl Iterator<Item = (String, Value)> {
    let variables = instance.variables.iter();
    variables.filter_map(|&(_, value)| Some((symbol(instance, value)?, value)))
}

/// Whether the sides are the same for all bit patterns.
pub(super) fn prove(instance: &Instance, solver: &dyn Solver) -> Verdict {
    if let Some((script, cases)) = cases::split(instance)
        && let Ok(answer) = solver.solve(&script)
        && answer.lines().eq(std::iter::repeat_n("unsat", cases))
    {
        return Verdict::Proved;
    }
    let answer = match ask(instance, &bits::query(instance), solver) {
        Ok(answer) => answer,
        Err(verdict) => return verdict,
    };
    let outcome = model(instance, &answer, bits::read).map(|inputs| instance.evaluate(&inputs));
    match outcome.filter(|outcome| outcome.applies() && outcome.differs()) {
        Some(outcome) => Verdict::Refuted(outcome.example()),
        None => Verdict::Unproved(match bits::opaque_op(instance) {
            Some(op) => format!("SMT-LIB cannot express {}", op.name()),
            None => "the solver's counterexample is none for the constant folder".to_owned(),
        }),
    }
}

/// Whether the sides are the same when floats are real numbers. A rule that real arithmetic cannot
/// state, such as one about `exp2`, stays tested.
pub(super) fn prove_for_reals(instance: &Instance, solver: &dyn Solver) -> Verdict {
    let Some(query) = reals::query(instance) else {
        return Verdict::Tested;
    };
    let answer = match ask(instance, &query, solver) {
        Ok(answer) => answer,
        Err(verdict) => return verdict,
    };
    let outcome = model(instance, &answer, reals::read).map(|inputs| instance.evaluate(&inputs));
    match outcome.filter(|it| it.applies() && holds_for_reals(it) == Some(false)) {
        Some(outcome) => Verdict::Refuted(outcome.example()),
        None => Verdict::Unproved("it fails for real numbers that no float holds".to_owned()),
    }
}

/// The variables' values that satisfy `query`, as the solver prints them, or else the verdict.
fn ask(instance: &Instance, query: &str, solver: &dyn Solver) -> Result<String, Verdict> {
    let mut script = format!("(set-option :pp.decimal true)\n{query}");
    for (name, _) in symbols(instance) {
        let _ = writeln!(script, "(eval {name} :completion true)");
    }
    let answer = solver.solve(&script).map_err(Verdict::Unproved)?;
    match answer.split_once('\n').unwrap_or((&answer, "")) {
        ("unsat", _) => Err(Verdict::Proved),
        ("sat", values) => Ok(values.to_owned()),
        (other, _) => Err(Verdict::Unproved(format!("the solver said `{other}`"))),
    }
}

fn model(
    instance: &Instance,
    answer: &str,
    read: fn(&str, Type) -> Option<Constant>,
) -> Option<Vec<Constant>> {
    let mut lines = answer.lines();
    let value = |&(_, variable): &(_, _)| read(lines.next()?, instance.values.ty(variable));
    instance.variables.iter().map(value).collect()
}

/// Checks that what proofs tell the solver of `op` is what the constant folder does, on edge and
/// random values at each size. An operation that proofs treat as unknown has nothing to check.
///
/// # Errors
///
/// Describes the first disagreement, or why the solver gave no answer.
pub fn check_meaning(op: Op, solver: &dyn Solver) -> Result<(), String> {
    let mut script = String::new();
    let mut trials = Vec::new();
    for (index, types) in signatures(op).iter().enumerate() {
        let instance = Instance::of_op(op, types);
        if bits::opaque_op(&instance).is_some() {
            return Ok(());
        }
        script += &bits::function(&format!("f{index}"), &instance);
        let mut sampler = Sampler::new(&instance);
        let edges = sampler.edges(MEANING_TRIALS);
        for inputs in edges
            .into_iter()
            .chain((0..MEANING_TRIALS).map(|_| sampler.wild()))
        {
            let operands: Vec<String> = inputs.iter().copied().map(bits::literal).collect();
            let _ = writeln!(script, "(simplify (f{index} {}))", operands.join(" "));
            trials.push((instance.evaluate(&inputs).get(instance.before), inputs));
        }
    }
    let answer = solver.solve(&script)?;
    let mut lines = answer.lines();
    for (expected, inputs) in trials {
        let line = lines.next().unwrap_or("nothing");
        if bits::read(line, expected.ty()) != Some(expected) {
            let operands: Vec<String> = inputs.iter().map(Constant::to_string).collect();
            let call = format!("{}({})", op.name(), operands.join(", "));
            return Err(format!("{call} is {expected}, but the solver gives {line}"));
        }
    }
    Ok(())
}
