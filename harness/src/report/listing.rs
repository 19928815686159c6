//! What `snout compile` prints.

use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter};
use std::time::Duration;

use indexmap::IndexMap;
use snout_compiler::{PassRun, Stage};

use super::cost::Breakdown;
use super::explanation::{Entry, RED, YELLOW};
use super::{Columns, Printable};
use crate::formats::Outcome;
use crate::record::{Loop, Shader, Status};

/// A part of the listing.
#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub(crate) enum Part {
    /// The final IR
    Ir,
    /// The source's loops with their trip counts
    Loops,
    /// The statistics
    Stats,
    /// The estimated cycles, by unit of the GPU and by source line
    Cost,
    /// Each pass's time and effect, and how often each rule fired
    Passes,
}

/// Prints what the compiler made of each stage, or why it made nothing.
pub(crate) struct Listing<'a> {
    pub(crate) outcome: &'a Outcome,
    pub(crate) stage: Option<Stage>,
    pub(crate) parts: &'a [Part],
}

impl Display for Listing<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let record = &self.outcome.record;
        for line in self
            .outcome
            .warnings
            .iter()
            .flat_map(|warning| warning.rendered.lines())
        {
            writeln!(f, "{}", Printable(line))?;
        }
        let shaders = record
            .shaders
            .iter()
            .filter(|s| self.stage.is_none_or(|stage| s.stage == stage));
        for shader in shaders {
            // As a comment, so that what follows is a whole `.ir` file.
            for run in self.runs(shader) {
                if let Some(ir) = &run.ir {
                    writeln!(f, "// after {}\n{}\n", run.pass, ir.trim_end())?;
                }
            }
            if self.parts.is_empty() {
                continue;
            }
            write!(
                f,
                "== {}: {} shader",
                Printable(record.label()),
                shader.stage
            )?;
            if let Some(pipeline) = &shader.pipeline {
                write!(f, " of {}", Printable(pipeline))?;
            }
            writeln!(f, "\n")?;
            self.parts
                .iter()
                .try_for_each(|&part| self.part(f, part, shader))?;
        }
        let heading = match record.status {
            Status::Pass if record.diagnostics.is_empty() => return Ok(()),
            Status::Pass => ("REJECTED, as the test expects:", YELLOW),
            Status::Skip => ("SKIP", YELLOW),
            Status::Crash => ("CRASH", RED),
            _ => ("FAIL", RED),
        };
        let cause = record
            .detail
            .iter()
            .chain(&record.reason)
            .take(1)
            .chain(&record.diagnostics);
        let lines = cause
            .flat_map(|text| text.lines())
            .map(str::to_owned)
            .collect();
        Entry {
            heading,
            label: record.label(),
            lines,
        }
        .fmt(f)
    }
}

impl Listing<'_> {
    /// Each run of a pass on the shader.
    fn runs(&self, shader: &Shader) -> Vec<&PassRun> {
        let all = self.outcome.passes.iter();
        let own =
            all.filter(|(pipeline, run)| run.stage == shader.stage && *pipeline == shader.pipeline);
        own.map(|(_, run)| run).collect()
    }

    fn part(&self, f: &mut Formatter<'_>, part: Part, shader: &Shader) -> fmt::Result {
        let dumps = self.outcome.ir.iter();
        let mut dumps =
            dumps.filter(|it| it.stage == shader.stage && it.pipeline == shader.pipeline);
        match part {
            Part::Ir => dumps.try_for_each(|dump| writeln!(f, "{}\n", dump.text.trim_end())),
            Part::Cost => dumps.try_for_each(|dump| writeln!(f, "{}", Breakdown(&dump.cost))),
            Part::Loops if shader.loops.is_empty() => Ok(()),
            Part::Loops => {
                shader.loops.iter().try_for_each(|l| loop_line(f, l))?;
                writeln!(f)
            }
            Part::Stats => {
                shader
                    .stats
                    .iter()
                    .try_for_each(|(name, value)| writeln!(f, "{name}: {value}"))?;
                writeln!(f)
            }
            Part::Passes => {
                let runs = self.runs(shader);
                [pass_table(&runs), rule_table(&runs)]
                    .iter()
                    .filter(|table| table.len() > 0)
                    .try_for_each(|table| writeln!(f, "{table}"))
            }
        }
    }
}

fn loop_line(f: &mut Formatter<'_>, l: &Loop) -> fmt::Result {
    match l.line {
        // SPIR-V need not have lines.
        0 => write!(f, "loop {}: ", Printable(&l.name))?,
        _ => write!(
            f,
            "loop at {} ({}): ",
            Printable(l.place()),
            Printable(&l.name)
        )?,
    }
    Printable(l.count().as_deref().unwrap_or("unknown trips")).fmt(f)?;
    writeln!(f, "{}", if l.unrolled { ", unrolled" } else { "" })
}

fn pass_table(runs: &[&PassRun]) -> Columns {
    let mut by_pass: IndexMap<&str, Vec<&PassRun>> = IndexMap::new();
    runs.iter()
        .for_each(|run| by_pass.entry(&run.pass).or_default().push(run));
    let mut table = Columns::new(["pass", "runs", "changed", "instructions", "time"], 1);
    for (pass, runs) in by_pass {
        let effect: i64 = runs
            .iter()
            .map(|run| run.instructions_after as i64 - run.instructions_before as i64)
            .sum();
        let time: Duration = runs.iter().map(|run| run.time).sum();
        table.row([
            pass.to_owned(),
            runs.len().to_string(),
            runs.iter().filter(|run| run.changed).count().to_string(),
            format!("{effect:+}"),
            format!("{:.1} µs", time.as_secs_f64() * 1e6),
        ]);
    }
    table
}

fn rule_table(runs: &[&PassRun]) -> Columns {
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    runs.iter()
        .flat_map(|run| &run.rules)
        .for_each(|rule| *counts.entry(rule).or_default() += 1);
    let mut table = Columns::new(["rule", "fired"], 1);
    counts
        .iter()
        .for_each(|(rule, count)| table.row([rule.to_string(), count.to_string()]));
    table
}
