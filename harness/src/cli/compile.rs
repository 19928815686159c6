//! `snout compile`.

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use snout_compiler::{Pipeline, Stage};

use super::flags::{Compiler, Dumps, Loose, Outside};
use super::output;
use crate::error::{Error, Result};
use crate::files;
use crate::formats::Outcome;
use crate::harness::Harness;
use crate::judge::verdict::{Baseline, Verdict};
use crate::record::{DEFAULT_PROFILE, Seeds};
use crate::report::{self, Listing, Part, Reporter, ResultsFile};
use crate::run::Mode;

#[derive(Args)]
pub(super) struct Arguments {
    /// A test, whose script is not run, or a loose shader: a GLSL stage, or a .wgsl, .spv or .ir module
    file: PathBuf,
    /// Only this stage: vs, tcs, tes, gs, fs or cs
    #[arg(short = 'S', long, value_parser = parse_stage)]
    stage: Option<Stage>,
    /// What to show [default: all, or nothing with --output or --print-after]
    #[arg(long, value_name = "PART,...", value_delimiter = ',')]
    show: Vec<Part>,
    /// Show the IR each time that this pass has changed it
    #[arg(long, value_name = "PASS|all", value_delimiter = ',')]
    print_after: Vec<String>,
    /// Write one stage's SPIR-V to this file: that of --stage, or else the last one
    #[arg(short, long, value_name = "FILE", help_heading = "Output", value_parser = output::module())]
    output: Option<PathBuf>,
    /// Write the record, as JSON Lines
    #[arg(long, value_name = "FILE", help_heading = "Output", value_parser = output::report())]
    results: Option<PathBuf>,
    #[command(flatten)]
    loose: Loose,
    #[command(flatten)]
    compiler: Compiler,
    #[command(flatten)]
    dumps: Dumps,
    #[command(flatten)]
    outside: Outside,
}

fn parse_stage(name: &str) -> Result<Stage, &'static str> {
    Stage::from_short_name(&name.to_lowercase()).ok_or("the stages are vs, tcs, tes, gs, fs and cs")
}

pub(super) fn main(mut harness: Harness, arguments: Arguments) -> Result<bool> {
    let Arguments {
        file,
        stage,
        mut show,
        print_after,
        output,
        results,
        loose,
        compiler,
        dumps,
        outside,
    } = arguments;
    output::check_apart(output.as_deref(), [&file])?;
    output::check_distinct(output.iter().chain(&results).map(PathBuf::as_path))?;
    loose.apply(&mut harness);
    compiler.apply(&mut harness);
    outside.apply(&mut harness);
    dumps.apply(&mut harness)?;
    let overrides = &mut harness.runner.overrides;
    if overrides.only.is_empty() {
        overrides.only.push(DEFAULT_PROFILE.to_owned());
    }
    overrides.settings.print_after.clone_from(&print_after);
    if file.is_dir() {
        return Err(Error::in_file(
            file,
            "a folder: `compile` takes one file, and `run` many",
        ));
    }
    if show.is_empty() && output.is_none() && print_after.is_empty() {
        show = Part::value_variants().to_vec();
    }

    let tests = harness.test_or_entry_points_at(&file)?;
    let path = &tests[0].case.path;
    let mut outcomes = Vec::new();
    for test in &tests {
        let execution =
            harness.on_worker(|| harness.execute(test, Mode::Compile, &Seeds::default()))?;
        execution.notes.iter().for_each(report::remark);
        outcomes.extend(execution.outcomes);
    }
    harness.runner.turns.check()?;
    if let Some(stage) = stage {
        outcomes.retain(|outcome| {
            let shaders = &outcome.record.shaders;
            shaders.is_empty() || shaders.iter().any(|shader| shader.stage == stage)
        });
        if outcomes.is_empty() {
            return Err(Error::in_file(path, format!("has no {stage} shader")));
        }
    }
    let compiled = outcomes
        .iter()
        .all(|outcome| !outcome.record.status.is_failure());
    for outcome in &outcomes {
        report::print(Listing {
            outcome,
            stage,
            parts: &show,
        })?;
    }
    let runs = || outcomes.iter().flat_map(|it| &it.passes);
    for name in print_after.iter().filter(|&it| it != Pipeline::EVERY_PASS) {
        if compiled && !runs().any(|(_, run)| run.pass == *name) {
            report::note(format_args!("The pass `{name}` did not run."));
        }
    }
    if let Some(output) = output.filter(|_| compiled) {
        let words = spirv(&outcomes, stage).map_err(|message| Error::in_file(path, message))?;
        files::write(&output, bytemuck::cast_slice::<u32, u8>(words))?;
    }
    if let Some(path) = results {
        write_results(&path, &outcomes, &harness.baseline)?;
    }
    Ok(compiled)
}

fn write_results(path: &Path, outcomes: &[Outcome], baseline: &Baseline) -> Result<()> {
    let mut results = Box::new(ResultsFile::create(path)?);
    for of_test in outcomes.chunk_by(|a, b| a.record.name == b.record.name) {
        let records = of_test.iter().map(|it| it.record.clone()).collect();
        results.verdict(&Verdict::new(&of_test[0].record.name, records, baseline))?;
    }
    results.finish()
}

fn spirv(outcomes: &[Outcome], stage: Option<Stage>) -> Result<&[u32], String> {
    let outcome = match outcomes {
        [only] => only,
        [first, .., last] if first.record.name != last.record.name => {
            return Err(format!(
                "--output takes the SPIR-V of one entry point: give --stage, or name one as `{}`",
                first.record.name
            ));
        }
        _ => return Err("--output takes the SPIR-V of one profile".to_owned()),
    };
    let dumps = outcome
        .spirv
        .iter()
        .filter(|dump| stage.is_none_or(|stage| dump.stage == stage));
    let last = dumps
        .clone()
        .filter(|dump| dump.variant == 0)
        .max_by_key(|dump| dump.stage);
    let mut rivals = dumps.filter(|dump| dump.variant == 0);
    if last.is_some_and(|last| rivals.any(|it| it.stage == last.stage && it.words != last.words)) {
        return Err(
            "--output takes the SPIR-V of one pipeline: --dump-spirv writes all".to_owned(),
        );
    }
    last.map(|dump| dump.words.as_slice())
        .ok_or_else(|| "there is no SPIR-V to write".to_owned())
}
