//! The `snout` program.

use std::process::ExitCode;

fn main() -> ExitCode {
    snout::Harness::new("corpus").main()
}
