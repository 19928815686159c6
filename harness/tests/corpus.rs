//! Each file of the corpus as a named test, checked against its expectation.

use std::path::Path;
use std::process::ExitCode;

fn main() -> ExitCode {
    let corpus = Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("corpus");
    snout::Harness::new(corpus).validate(true).test_main()
}
