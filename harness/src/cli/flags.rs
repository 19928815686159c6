//! The groups of flags that commands share. Each applies itself to the harness.

use std::fs;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;
use clap::builder::{FalseyValueParser, PossibleValuesParser, TypedValueParser};
use snout_device::Invocation;

use crate::corpus::Shard;
use crate::error::{InFile, Result};
use crate::formats::program::Api;
use crate::formats::{self, Moved};
use crate::harness::Harness;
use crate::judge::expect::Store;
use crate::judge::verdict::{Baseline, Verdict};
use crate::report::{Console, CoverageFile, DeqpFiles, Github, Junit, Reporter, ResultsFile};
use crate::run::DeviceChoice;
use crate::session::tools::compiler;
use crate::session::tools::filter::SpirvFilter;

#[derive(Args)]
#[command(next_help_heading = "Corpus")]
pub(super) struct Folders {
    /// The folder of tests [default: corpus, or the nearest one whose snout.yaml has `shaders`]
    #[arg(long, value_name = "DIR")]
    corpus: Option<PathBuf>,
    /// The folder of expectations [default: expectations]
    #[arg(long, value_name = "DIR")]
    expectations: Option<PathBuf>,
}

impl Folders {
    pub(super) fn apply(self, harness: &mut Harness, needs_corpus: bool) {
        match self.corpus {
            Some(corpus) => harness.corpus = corpus,
            // Two logs can be compared anywhere, and then there is no project to search.
            None if needs_corpus || harness.store.root().is_dir() => harness.locate_corpus(),
            None => {}
        }
        if let Some(expectations) = self.expectations {
            harness.store = Store::new(expectations);
        }
    }
}

#[derive(Args)]
pub(super) struct Patterns {
    /// Only tests whose names contain one of these; a path into the corpus will do too
    #[arg(value_name = "FILTER")]
    patterns: Vec<String>,
    /// The filters are whole names
    #[arg(long)]
    exact: bool,
    #[command(flatten)]
    folders: Folders,
}

impl Patterns {
    pub(super) fn apply(self, harness: &mut Harness) {
        self.folders.apply(harness, true);
        // A file stands for itself alone, and is found without a walk.
        let mut paths = self.patterns.iter().map(Path::new);
        let are_files = paths.all(|path| path.is_file() && !formats::is_like_a_folder(path));
        harness.selection.exact = self.exact || are_files;
        for pattern in self.patterns {
            harness.add_pattern(&pattern);
        }
    }
}

#[derive(Args)]
#[command(next_help_heading = "Compiler")]
pub(super) struct Loose {
    /// Whose GLSL a loose stage is in
    #[arg(long, default_value = "gl", value_parser = api_parser())]
    api: Api,
}

fn api_parser() -> impl TypedValueParser<Value = Api> {
    PossibleValuesParser::new(["vulkan", "gl"]).map(|name| match &*name {
        "vulkan" => Api::Vulkan,
        _ => Api::Gl,
    })
}

impl Loose {
    pub(super) fn apply(self, harness: &mut Harness) {
        harness.loose_api = self.api;
    }
}

#[derive(Args)]
#[command(next_help_heading = "Compiler")]
pub(super) struct Compiler {
    /// Use this profile in place of the tests' own: default, unoptimized, soft64 or one of yours
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    profile: Vec<String>,
    /// Set a compiler option in every profile
    #[arg(long, value_name = "NAME[=VALUE]", value_delimiter = ',')]
    option: Vec<String>,
    /// Leave out a pass or an algebraic rule
    #[arg(long, value_name = "PASS|RULE", value_delimiter = ',')]
    disable: Vec<String>,
    /// Add the algebraic rules of this file to every profile
    #[arg(long, value_name = "FILE")]
    rules: Vec<PathBuf>,
    /// Look for all hazards, and check the IR after each pass, each trip count against the run, and
    /// each use of Vulkan
    #[arg(long)]
    validate: bool,
}

impl Compiler {
    pub(super) fn apply(self, harness: &mut Harness) {
        let overrides = &mut harness.runner.overrides;
        if !self.profile.is_empty() {
            overrides.only = self.profile;
        }
        overrides.settings.options.extend(self.option);
        overrides.settings.disable.extend(self.disable);
        for file in self.rules {
            harness.add_rules(file);
        }
        harness.runner.validate |= self.validate;
    }
}

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub(super) struct Dumps {
    /// Write each shader's SPIR-V below this folder
    #[arg(long, value_name = "DIR")]
    dump_spirv: Option<PathBuf>,
    /// Write each shader's final IR below this folder
    #[arg(long, value_name = "DIR")]
    dump_ir: Option<PathBuf>,
}

impl Dumps {
    pub(super) fn apply(self, harness: &mut Harness) -> Result<()> {
        harness.runner.dumps.spirv = created(self.dump_spirv)?;
        harness.runner.dumps.ir = created(self.dump_ir)?;
        Ok(())
    }
}

/// Makes an output folder now, so that a wrong path is known before the run and not after it.
fn created(folder: Option<PathBuf>) -> Result<Option<PathBuf>> {
    folder
        .iter()
        .try_for_each(|folder| fs::create_dir_all(folder).in_file(folder))?;
    Ok(folder)
}

/// How other people's programs take part.
#[derive(Args)]
#[command(next_help_heading = "Running")]
pub(super) struct Outside {
    /// Make SPIR-V of the stages with a suffix, or of Vulkan's GLSL for `glsl`, such as
    /// 'hlsl=dxc -spirv -T {hlsl-stage}_6_0 -E {entry} {defines} {includes} {in} -Fo {out}'
    #[arg(long, value_name = "SUFFIX=COMMAND")]
    compiler: Vec<compiler::Compiler>,
    /// Pass each SPIR-V module through a command, such as 'spirv-opt -O {in} -o {out}'
    #[arg(long, value_name = "COMMAND")]
    spirv_filter: Vec<SpirvFilter>,
    /// How long a compiler or a filter may take over a stage, and a driver over a test [default: 30]
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    timeout: Option<Duration>,
}

fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|&seconds| seconds > 0.0);
    let duration = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration.ok_or("expected a number of seconds above 0")
}

impl Outside {
    pub(super) fn apply(self, harness: &mut Harness) {
        let runner = &mut harness.runner;
        runner.timeout = self.timeout.unwrap_or(runner.timeout);
        runner.compilers.extend(self.compiler);
        runner.filters = self.spirv_filter;
        let compilers = runner.compilers.iter_mut().map(|it| &mut it.command);
        for command in compilers.chain(&mut runner.filters) {
            command.timeout = runner.timeout;
        }
    }
}

#[derive(Args)]
#[command(next_help_heading = "Running")]
pub(super) struct Machine {
    /// How many threads to work on [default: one for each processor]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Raise or lower the limit on `steps` or on `work`
    #[arg(long, value_name = "NAME=N", value_delimiter = ',')]
    limit: Vec<Moved>,
    /// What runs the shaders: cpu, vulkan, or vulkan:NAME with part of a GPU's name
    #[arg(long, default_value = "cpu")]
    device: DeviceChoice,
    /// Show what the Vulkan driver prints
    #[arg(long)]
    driver_output: bool,
    /// Run programs that have no script on inputs made from this seed
    #[arg(long, value_name = "SEED")]
    random_inputs: Option<u64>,
    #[command(flatten)]
    outside: Outside,
}

impl Machine {
    pub(super) fn apply(self, harness: &mut Harness) {
        for moved in self.limit {
            harness.runner.overrides.budgets.set(moved);
        }
        harness.runner.device = self.device;
        harness.runner.random_inputs = self.random_inputs.or(harness.runner.random_inputs);
        harness.runner.shows_driver_output = self.driver_output;
        self.outside.apply(harness);
        harness.jobs = self.jobs.or(harness.jobs);
    }
}

/// All that `test`, `bless` and `run` have in common.
#[derive(Args)]
pub(super) struct Running {
    #[command(flatten)]
    machine: Machine,
    /// Run only the Kth of N parts, with K from 1
    #[arg(long, value_name = "K/N", help_heading = "Running")]
    shard: Option<Shard>,
    #[command(flatten)]
    compiler: Compiler,
    #[command(flatten)]
    dumps: Dumps,
    /// Write a record for each test and profile, as JSON Lines
    #[arg(long, value_name = "FILE", help_heading = "Output", value_parser = super::output::report())]
    results: Option<PathBuf>,
    /// Write the expected, actual and difference pictures of each mismatch below this folder
    #[arg(long, value_name = "DIR", help_heading = "Output")]
    artifacts: Option<PathBuf>,
}

impl Running {
    pub(super) fn results(&self) -> Option<&Path> {
        self.results.as_deref()
    }

    /// Returns the reporter for `--results`, if that was given.
    pub(super) fn apply(self, harness: &mut Harness) -> Result<Option<ResultsFile>> {
        harness.selection.shard = self.shard;
        harness.runner.measure_trips = self.results.is_some();
        harness.runner.dumps.artifacts = created(self.artifacts)?;
        self.machine.apply(harness);
        self.compiler.apply(harness);
        self.dumps.apply(harness)?;
        self.results.as_deref().map(ResultsFile::create).transpose()
    }
}

#[derive(Args)]
pub(super) struct OnGithub {
    /// Report to GitHub Actions too: annotations, and the job's summary
    #[arg(long, env = "GITHUB_ACTIONS", hide_env_values = true, value_parser = FalseyValueParser::new())]
    pub(super) github: bool,
}

/// How `test` and `run` judge and report.
#[derive(Args)]
#[command(next_help_heading = "CI")]
pub(super) struct Reporting {
    /// Known failures, as `name,Status` lines in deqp-runner's form
    #[arg(long, value_name = "FILE")]
    baseline: Vec<PathBuf>,
    /// Do not run the tests that match a regular expression in this file
    #[arg(long, value_name = "FILE")]
    skips: Vec<PathBuf>,
    /// Excuse the tests that match a regular expression in this file
    #[arg(long, value_name = "FILE")]
    flakes: Vec<PathBuf>,
    /// Write deqp-runner's results.csv and failures.csv into this folder
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
    /// Write a JUnit XML report
    #[arg(long, value_name = "FILE", value_parser = super::output::report())]
    junit: Option<PathBuf>,
    #[command(flatten)]
    on: OnGithub,
    /// Write how often each line, branch and function of the shaders ran, as LCOV or as an .html page
    #[arg(long, value_name = "FILE", help_heading = "Output", value_parser = super::output::report())]
    coverage: Option<PathBuf>,
    /// Keep only what one pixel or invocation prints with debugPrintfEXT
    #[arg(long, value_name = "X[,Y[,Z]]", help_heading = "Output", value_parser = parse_invocation)]
    printf_at: Option<Invocation>,
    /// Name every test, and show every diff and all that shaders print
    #[arg(short, long, help_heading = "Output")]
    verbose: bool,
}

fn parse_invocation(text: &str) -> Result<Invocation, &'static str> {
    let numbers: Option<Vec<u32>> = text.split(',').map(|it| it.trim().parse().ok()).collect();
    match numbers.as_deref() {
        Some(&[x]) => Ok([x, 0, 0]),
        Some(&[x, y]) => Ok([x, y, 0]),
        Some(&[x, y, z]) => Ok([x, y, z]),
        _ => Err("expected up to three whole numbers, such as 12,40"),
    }
}

impl Reporting {
    pub(super) fn apply(&self, harness: &mut Harness, running: &Running) -> Result<()> {
        let reports = [&running.results, &self.junit, &self.coverage];
        super::output::check_distinct(reports.into_iter().filter_map(Option::as_deref))?;
        harness.baseline = Baseline::read(&self.baseline, &self.skips, &self.flakes)?;
        harness.runner.coverage = self.coverage.is_some();
        harness.runner.printing = self.printf_at;
        Ok(())
    }

    pub(super) fn reporters(
        &self,
        harness: &Harness,
        tests: usize,
        results: Option<ResultsFile>,
    ) -> Result<Reporters> {
        let mut all: Vec<Box<dyn Reporter>> = Vec::new();
        if let Some(results) = results {
            all.push(Box::new(results));
        }
        if let Some(folder) = &self.output {
            all.push(Box::new(DeqpFiles::create(folder)?));
        }
        if let Some(path) = &self.junit {
            all.push(Box::new(Junit::create(path)?));
        }
        if let Some(path) = &self.coverage {
            all.push(Box::new(CoverageFile::create(path)?));
        }
        if self.on.github {
            all.push(Box::new(Github::default()));
        }
        let advice = harness.advice(&super::program());
        all.push(Box::new(Console::new(advice, tests, self.verbose)));
        Ok(Reporters {
            all,
            any_failure: false,
        })
    }
}

/// Every reporter that the flags ask for.
pub(super) struct Reporters {
    all: Vec<Box<dyn Reporter>>,
    any_failure: bool,
}

impl Reporters {
    pub(super) fn verdict(&mut self, verdict: &Verdict) -> Result<()> {
        self.any_failure |= verdict.is_failure();
        self.all
            .iter_mut()
            .try_for_each(|reporter| reporter.verdict(verdict))
    }

    /// Says whether all was as expected.
    pub(super) fn finish(self) -> Result<bool> {
        self.all.into_iter().try_for_each(Reporter::finish)?;
        Ok(!self.any_failure)
    }
}
