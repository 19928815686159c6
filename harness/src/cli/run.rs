//! `snout run`.

use std::path::PathBuf;

use clap::Args;

use super::flags::{Loose, Reporting, Running};
use crate::error::{Error, Result};
use crate::files;
use crate::harness::Harness;
use crate::run::{DeviceChoice, Mode};

#[derive(Args)]
pub(super) struct Arguments {
    /// Test files, folders of them, or loose shaders: a GLSL stage, or a .wgsl or .spv module
    #[arg(value_name = "PATH", required_unless_present = "from_list")]
    paths: Vec<PathBuf>,
    /// Read more paths from this file, one a line
    #[arg(long, value_name = "FILE")]
    from_list: Vec<PathBuf>,
    /// Record images and buffers in the results, as `test` does
    #[arg(long)]
    outputs: bool,
    /// Fail a test that has a hazard, which otherwise only warns
    #[arg(long, value_name = "KIND", value_parser = ["hazards", "none"], default_value = "none")]
    fail_on: String,
    #[command(flatten)]
    loose: Loose,
    #[command(flatten)]
    running: Running,
    #[command(flatten)]
    reporting: Reporting,
}

pub(super) fn main(mut harness: Harness, mut arguments: Arguments) -> Result<bool> {
    arguments.loose.apply(&mut harness);
    arguments
        .reporting
        .apply(&mut harness, &arguments.running)?;
    let results = arguments.running.apply(&mut harness)?;
    for list in &arguments.from_list {
        let text = files::read_text(list)?;
        arguments
            .paths
            .extend(files::list_lines(&text).map(|(_, path)| PathBuf::from(path)));
    }
    let captures = arguments.outputs || harness.runner.dumps.artifacts.is_some();
    let mode = match &results {
        _ if captures => Mode::Capture,
        Some(_) => Mode::Record,
        None => Mode::Verdict,
    };

    let counts_hazards = arguments.fail_on == "hazards";
    if counts_hazards && !matches!(harness.runner.device, DeviceChoice::Cpu) {
        return Err(Error::new(
            "--fail-on hazards would always pass, since only the cpu device looks for them",
        ));
    }
    let tests = harness.tests_at(&arguments.paths)?;
    let mut reporters = arguments
        .reporting
        .reporters(&harness, tests.len(), results)?;
    harness.for_each_test(
        &tests,
        |test| harness.probe(test, mode),
        |mut verdict| {
            if counts_hazards {
                verdict.count_hazards();
            }
            reporters.verdict(&verdict)
        },
    )?;
    reporters.finish()
}
