//! The rule verifier with a real solver. `snout verify-rules` proves the whole table.

use std::collections::BTreeSet;
use std::process::Command;

use libtest_mimic::{Failed, Trial};
use snout_compiler::verify::{Rule, Solver, Verdict, check_meaning};

struct Z3;

impl Solver for Z3 {
    fn solve(&self, script: &str) -> Result<String, String> {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, script).unwrap();
        let output = Command::new("z3").arg("-T:300").arg(file.path()).output();
        Ok(String::from_utf8(output.unwrap().stdout).unwrap())
    }
}

fn rule(name: &str) -> Rule {
    Rule::all().find(|rule| rule.name() == name).unwrap()
}

fn meanings_agree_with_the_folder() -> Result<(), Failed> {
    let operations: BTreeSet<_> = Rule::all().flat_map(|rule| rule.operations()).collect();
    Ok((operations.into_iter()).try_for_each(|op| check_meaning(op, &Z3))?)
}

fn fsat_comparisons_are_proved_at_each_size() -> Result<(), Failed> {
    for (name, types) in [
        ("fsat-greater", &["f32", "f64", "f16"][..]),
        ("fsat-at-least-one", &["f32", "f64", "f16"]),
        // An inexact rule leaves halves alone.
        ("fsat-less", &["f32", "f64"]),
    ] {
        let cases = rule(name).check(Some(&Z3)).cases;
        assert!(cases.iter().map(|it| &it.label).eq(types));
        assert!(cases.iter().all(|it| it.verdict == Verdict::Proved));
    }
    Ok(())
}

fn the_solver_refutes_fsat_less_with_nan() -> Result<(), Failed> {
    let report = rule("fsat-less").as_exact().check(Some(&Z3));
    let Verdict::Refuted(example) = report.verdict() else {
        return Err(format!("{report:?}").into());
    };
    assert!(
        example.to_string().starts_with("a = NaN, b = "),
        "{example}"
    );
    Ok(())
}

pub(crate) fn trials() -> Vec<Trial> {
    vec![
        Trial::test(
            "z3::meanings_agree_with_the_folder",
            meanings_agree_with_the_folder,
        ),
        Trial::test(
            "z3::fsat_comparisons_are_proved_at_each_size",
            fsat_comparisons_are_proved_at_each_size,
        ),
        Trial::test(
            "z3::the_solver_refutes_fsat_less_with_nan",
            the_solver_refutes_fsat_less_with_nan,
        ),
    ]
}
