//! The cpu device on SPIR-V that other programs made: glslang, `spirv-opt` and `spirv-as`.
//!
//! A test whose programs are missing is ignored, unless `SNOUT_REQUIRE_TOOLS` is set.

/// Lists test functions by their names.
macro_rules! tests {
    ($($test:ident),* $(,)?) => {
        pub(crate) const TESTS: &[(&str, fn())] = &[$((stringify!($test), $test)),*];
    };
}

mod arithmetic;
mod control;
mod counters;
mod drawing;
mod limits;
mod memory;
mod refusals;
mod stages;
mod support;
mod textures;

use std::process::ExitCode;

use libtest_mimic::{Arguments, Trial};

fn main() -> ExitCode {
    let is_ignored = std::env::var_os("SNOUT_REQUIRE_TOOLS").is_none() && !support::has_tools();
    let modules = [
        ("arithmetic", arithmetic::TESTS),
        ("control", control::TESTS),
        ("counters", counters::TESTS),
        ("drawing", drawing::TESTS),
        ("limits", limits::TESTS),
        ("memory", memory::TESTS),
        ("refusals", refusals::TESTS),
        ("stages", stages::TESTS),
        ("textures", textures::TESTS),
    ];
    let mut trials = Vec::new();
    for (module, tests) in modules {
        for &(name, test) in tests {
            let trial = Trial::test(format!("{module}::{name}"), move || {
                test();
                Ok(())
            });
            trials.push(trial.with_ignored_flag(is_ignored));
        }
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}
