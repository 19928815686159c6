//! `snout verify-rules` on a machine without z3.

use crate::project::{Project, Said};

fn verify(arguments: &[&str]) -> Said {
    let project = Project::new();
    let mut command = project.command(env!("CARGO_BIN_EXE_snout"), "");
    command.env("PATH", project.path("empty"));
    Said::by(command.arg("verify-rules").args(arguments))
}

#[test]
fn without_z3_rules_are_tested_and_inexact_ones_show_a_witness() {
    verify(&["fsat-greater", "fsat-at-most"])
        .exits(0)
        .says("tested   exact   fsat-greater: flt(#b, once fsat(a)) => flt(b, a)")
        .says("tested at f32, f64")
        .says("a = NaN: true becomes false")
        .says("1 exact rule: 1 tested\n1 inexact rule: 1 tested")
        .never_says("proved");
}

#[test]
fn fsat_less_marked_exact_fails_for_nan() {
    verify(&["fsat-less", "--as-exact"])
        .exits(1)
        .says("FAILED   exact   fsat-less:")
        .says("counterexample at f32: a = NaN, b = ");
}

#[test]
fn a_call_that_can_check_nothing_is_refused() {
    verify(&["fsat-less", "no-such-rule"])
        .exits(2)
        .says("no rule's name contains `no-such-rule`");
    verify(&["--require-proofs"]).exits(2).says("needs `z3`");
}
