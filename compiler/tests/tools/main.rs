//! Tests that hold the compiler's output against outside programs.
//!
//! Each is ignored when its program is missing, unless `SNOUT_REQUIRE_TOOLS` is set.

mod glslang;
mod spirv_val;
mod z3;

use std::process::{Command, ExitCode};

use libtest_mimic::{Arguments, Trial};

/// Marks the trials as ignored if `program` is not installed and need not be.
fn needing(program: &str, trials: Vec<Trial>) -> impl Iterator<Item = Trial> {
    let is_missing = Command::new(program).arg("--version").output().is_err();
    let ignored = is_missing && std::env::var_os("SNOUT_REQUIRE_TOOLS").is_none();
    (trials.into_iter()).map(move |trial| trial.with_ignored_flag(ignored))
}

fn main() -> ExitCode {
    let trials = needing("spirv-val", spirv_val::trials());
    let trials = trials.chain(needing("glslangValidator", glslang::trials()));
    let trials = trials.chain(needing("z3", z3::trials())).collect();
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}
