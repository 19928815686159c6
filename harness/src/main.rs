//! The `snout` program.

use std::process::ExitCode;

/// Compiling makes many small, short-lived allocations, on which the system's allocator is slow.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    snout::Harness::new("corpus").main()
}
