//! `snout compile`.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use snout_compiler::Stage;

use super::flags::{Compiler, Dumps, Loose, Outside};
use crate::error::{Error, Result};
use crate::files;
use crate::formats::Outcome;
use crate::harness::Harness;
use crate::judge::verdict::Verdict;
use crate::record::{DEFAULT_PROFILE, Seeds};
use crate::report::{self, Listing, Part, Reporter, ResultsFile};
use crate::run::Mode;

#[derive(Args)]
pub(super) struct Arguments {
    /// A test, whose script is not run, or a loose stage
    file: PathBuf,
    /// Only this stage: vs, tcs, tes, gs, fs or cs
    #[arg(short = 'S', long, value_parser = parse_stage)]
    stage: Option<Stage>,
    /// What to show [default: all, or nothing with --output]
    #[arg(long, value_name = "PART,...", value_delimiter = ',')]
    show: Vec<Part>,
    /// Write one stage's SPIR-V to this file: that of --stage, or else the last one
    #[arg(short, long, value_name = "FILE", help_heading = "Output")]
    output: Option<PathBuf>,
    /// Write the record, as JSON Lines
    #[arg(long, value_name = "FILE", help_heading = "Output")]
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
        output,
        results,
        loose,
        compiler,
        dumps,
        outside,
    } = arguments;
    loose.apply(&mut harness);
    compiler.apply(&mut harness);
    outside.apply(&mut harness);
    dumps.apply(&mut harness)?;
    if harness.runner.overrides.only.is_empty() {
        harness
            .runner
            .overrides
            .only
            .push(DEFAULT_PROFILE.to_owned());
    }
    if file.is_dir() {
        return Err(Error::in_file(
            file,
            "a folder: `compile` takes one file, and `run` many",
        ));
    }
    if show.is_empty() && output.is_none() {
        show = Part::value_variants().to_vec();
    }

    let test = harness.test_at(&file)?;
    let execution =
        harness.on_worker(|| harness.execute(&test, Mode::Compile, &Seeds::default()))?;
    harness.runner.turns.check()?;
    execution.notes.iter().for_each(report::remark);
    let outcomes = execution.outcomes;
    let compiled = outcomes
        .iter()
        .all(|outcome| !outcome.record.status.is_failure());
    for outcome in &outcomes {
        let shaders = &outcome.record.shaders;
        if let Some(stage) = stage
            && !shaders.is_empty()
            && shaders.iter().all(|shader| shader.stage != stage)
        {
            return Err(Error::in_file(
                &test.case.path,
                format!("has no {stage} shader"),
            ));
        }
        report::print(Listing {
            outcome,
            stage,
            parts: &show,
        })?;
    }
    if let Some(path) = output.filter(|_| compiled) {
        let words =
            spirv(&outcomes, stage).map_err(|message| Error::in_file(&test.case.path, message))?;
        files::write(&path, bytemuck::cast_slice::<u32, u8>(words))?;
    }
    if let Some(path) = results {
        let mut results = Box::new(ResultsFile::create(&path)?);
        let records = outcomes.into_iter().map(|outcome| outcome.record).collect();
        results.verdict(&Verdict::new(&test.case.name, records, &harness.baseline))?;
        results.finish()?;
    }
    Ok(compiled)
}

fn spirv(outcomes: &[Outcome], stage: Option<Stage>) -> Result<&[u32], &'static str> {
    let [outcome] = outcomes else {
        return Err("--output takes the SPIR-V of one profile");
    };
    let dumps = outcome
        .spirv
        .iter()
        .filter(|dump| stage.is_none_or(|stage| dump.stage == stage));
    let last = dumps
        .filter(|dump| dump.variant == 0)
        .max_by_key(|dump| dump.stage);
    last.map(|dump| dump.words.as_slice())
        .ok_or("there is no SPIR-V to write")
}
