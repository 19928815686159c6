//! The IR's meaning when floats are real numbers: nothing rounds, and there is no NaN, infinity
//! or second zero.

use std::fmt::Write;

use cranelift_entity::EntityRef;

use super::symbols;
use crate::ir::{Constant, Def, Op, Type, Value};
use crate::opt::verify::Instance;

/// Asks for numbers at which the pattern is defined, the conditions hold and the sides differ.
/// Gives `None` if an operation has no meaning here.
pub(super) fn query(instance: &Instance) -> Option<String> {
    let mut script = String::new();
    for value in instance.all_values() {
        let ty = instance.values.ty(value);
        let name = format!("v{}", value.index());
        let sort = if ty == Type::Bool { "Bool" } else { "Real" };
        let _ = writeln!(script, "(declare-const {name} {sort})");
        let fact = match &instance.values[value] {
            Def::Constant(constant) => format!("(= {name} {})", literal(*constant)),
            Def::Opaque => continue,
            Def::Op(operation) => {
                let (domain, fact) = meaning(operation.op, &name, operation.args())?;
                // A replacement that leaves its domain can be anything, and so fails.
                let link = if value <= instance.before {
                    "and"
                } else {
                    "=>"
                };
                format!("({link} {domain} {fact})")
            }
        };
        let _ = writeln!(script, "(assert {fact})");
    }
    for (name, variable) in symbols(instance) {
        let is_bool = instance.values.ty(variable) == Type::Bool;
        let sort = if is_bool { "Bool" } else { "Real" };
        let _ = writeln!(
            script,
            "(define-fun {name} () {sort} v{})",
            variable.index()
        );
    }
    for condition in &instance.conditions {
        let _ = writeln!(script, "(assert v{})", condition.index());
    }
    let [before, after] = [instance.before, instance.after].map(Value::index);
    Some(script + &format!("(assert (distinct v{before} v{after}))\n(check-sat)\n"))
}

/// Where `op` is defined, and what holds of its result `r` there.
fn meaning(op: Op, r: &str, operands: &[Value]) -> Option<(String, String)> {
    let name = |position: usize| operands.get(position).map(|it| format!("v{}", it.index()));
    let [a, b, c] = [0, 1, 2].map(|position| name(position).unwrap_or_default());
    let floor = |of: &str| format!("(to_real (to_int {of}))");
    let ceiling = format!("(- {})", floor(&format!("(- {a})")));
    let term = match op {
        Op::FDiv => {
            return Some((
                format!("(distinct {b} 0.0)"),
                format!("(= (* {r} {b}) {a})"),
            ));
        }
        Op::FSqrt => {
            let fact = format!("(and (>= {r} 0.0) (= (* {r} {r}) {a}))");
            return Some((format!("(>= {a} 0.0)"), fact));
        }
        Op::FRsq => {
            let fact = format!("(and (> {r} 0.0) (= (* {r} {r} {a}) 1.0))");
            return Some((format!("(> {a} 0.0)"), fact));
        }
        Op::FAdd => format!("(+ {a} {b})"),
        Op::FSub => format!("(- {a} {b})"),
        Op::FMul => format!("(* {a} {b})"),
        Op::FFma => format!("(+ (* {a} {b}) {c})"),
        Op::FNeg => format!("(- {a})"),
        Op::FAbs => format!("(ite (< {a} 0.0) (- {a}) {a})"),
        Op::FSign => format!("(ite (< {a} 0.0) (- 1.0) (ite (> {a} 0.0) 1.0 0.0))"),
        Op::FMin => format!("(ite (< {a} {b}) {a} {b})"),
        Op::FMax => format!("(ite (< {a} {b}) {b} {a})"),
        Op::FSat => format!("(ite (< {a} 0.0) 0.0 (ite (> {a} 1.0) 1.0 {a}))"),
        Op::FFloor => floor(&a),
        Op::FCeil => ceiling,
        Op::FTrunc => format!("(ite (< {a} 0.0) {ceiling} {})", floor(&a)),
        Op::FRound => {
            let up = format!("(to_int (+ {a} 0.5))");
            format!("(to_real (- {up} (ite (is_int (+ {a} 0.5)) (mod {up} 2) 0)))")
        }
        Op::FFract => format!("(- {a} {})", floor(&a)),
        Op::FLt => format!("(< {a} {b})"),
        Op::FGe => format!("(>= {a} {b})"),
        Op::FEq => format!("(= {a} {b})"),
        Op::FNe => format!("(distinct {a} {b})"),
        Op::FIsNan | Op::FIsInf => "false".to_owned(),
        Op::And => format!("(and {a} {b})"),
        Op::Or => format!("(or {a} {b})"),
        Op::Not => format!("(not {a})"),
        Op::Select => format!("(ite {a} {b} {c})"),
        _ => return None,
    };
    Some(("true".to_owned(), format!("(= {r} {term})")))
}

fn literal(constant: Constant) -> String {
    let Some(number) = constant.as_float() else {
        return constant.to_string();
    };
    let point = if number.fract() == 0.0 { ".0" } else { "" };
    let sign = if number < 0.0 { '-' } else { '+' };
    format!("({sign} {}{point})", number.abs())
}

/// Reads a decimal such as `0.5`, `(- 2.0)` or, cut short, `0.333?`.
pub(super) fn read(text: &str, ty: Type) -> Option<Constant> {
    if ty == Type::Bool {
        return text.parse::<bool>().ok().map(Constant::from);
    }
    let number = text.replace(['(', ')', ' ', '?'], "");
    Some(Constant::float(ty, number.parse().ok()?))
}
