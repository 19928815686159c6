//! The library's entry point, and the steps that every command is made of.
//!
//! [`Harness::tests`] finds the tests, [`Harness::execute`] turns one into records, and
//! [`Harness::check`] sets those against its expectation. [`pool`] does so for many at once.

mod again;
mod check;
mod explain;
mod locate;
mod pool;
mod sides;
mod trials;

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Once};

use snout_compiler::{Pipeline, Rules};

use crate::corpus::{self, Configs, Listing, Profiles, Selection, Test};
use crate::error::{Error, Result};
use crate::files;
use crate::formats::program::Api;
use crate::formats::{Case, Moved};
use crate::judge::diff::FailOn;
use crate::judge::expect::Store;
use crate::judge::verdict::Baseline;
use crate::record::{Record, Seeds, Status};
use crate::report::{self, Printable};
use crate::run::{self, Execution, Mode, Runner};
use crate::session::tools::spirv_val;
use locate::advice_to_init;

/// A corpus of tests with its expectations, and how to run them.
///
/// Set it up with the builder methods, then call [`main`](Self::main) for the whole command line,
/// [`test_main`](Self::test_main) or [`trials`](Self::trials) for `cargo test`, or
/// [`run`](Self::run) for the records. A mistake in the set-up is reported by those.
#[derive(Clone, Debug)]
pub struct Harness {
    pub(crate) corpus: PathBuf,
    /// Whether a command finds that folder with no flag.
    pub(crate) is_corpus_located: bool,
    pub(crate) store: Store,
    own_profiles: Vec<(String, Pipeline)>,
    pub(crate) selection: Selection,
    /// Whose rules a loose stage follows.
    pub(crate) loose_api: Api,
    pub(crate) jobs: Option<NonZeroUsize>,
    pub(crate) runner: Runner,
    pub(crate) fail_on: FailOn,
    pub(crate) baseline: Baseline,
    /// The first mistake in a call of a builder method, such as [`compiler`](Self::compiler).
    mistake: Option<Error>,
}

impl Harness {
    /// A harness for the tests below `corpus`, with the folder `expectations` beside it.
    pub fn new(corpus: impl Into<PathBuf>) -> Harness {
        let corpus = corpus.into();
        Harness {
            store: Store::new(corpus.with_file_name("expectations")),
            corpus,
            is_corpus_located: false,
            own_profiles: Vec::new(),
            selection: Selection::default(),
            loose_api: Api::default(),
            jobs: None,
            runner: Runner::default(),
            fail_on: FailOn::all(),
            baseline: Baseline::default(),
            mistake: None,
        }
    }

    /// Keeps the expectations in another folder.
    #[must_use]
    pub fn expectations(mut self, folder: impl Into<PathBuf>) -> Harness {
        self.store = Store::new(folder.into());
        self
    }

    /// Defines a profile. Every test runs under it, besides the profiles that the corpus picks.
    #[must_use]
    pub fn profile(mut self, name: impl Into<String>, pipeline: Pipeline) -> Harness {
        let name = name.into();
        self.runner.overrides.extra.push(name.clone());
        self.own_profiles.push((name, pipeline));
        self
    }

    /// Runs every test under this profile and no other, like `--profile`. Call it again for more.
    #[must_use]
    pub fn only_profile(mut self, name: impl Into<String>) -> Harness {
        self.runner.overrides.only.push(name.into());
        self
    }

    /// Sets a compiler option in every profile, like `--option`.
    #[must_use]
    pub fn option(mut self, setting: impl Into<String>) -> Harness {
        self.runner.overrides.settings.options.push(setting.into());
        self
    }

    /// Leaves a pass or rule out of every profile, like `--disable`.
    #[must_use]
    pub fn disable(mut self, name: impl Into<String>) -> Harness {
        self.runner.overrides.settings.disable.push(name.into());
        self
    }

    /// Adds the algebraic rules of a file to every profile, like `--rules`.
    #[must_use]
    pub fn rules(mut self, file: impl Into<PathBuf>) -> Harness {
        self.add_rules(file.into());
        self
    }

    pub(crate) fn add_rules(&mut self, file: PathBuf) {
        let settings = &mut self.runner.overrides.settings;
        match with_rules_of(&file, settings.rules) {
            Ok(rules) => settings.rules = rules,
            Err(error) => _ = self.mistake.get_or_insert(error),
        }
        settings.rule_files.push(file);
    }

    /// Has `command` make SPIR-V of the stages with this suffix, like `--compiler 'SUFFIX=COMMAND'`.
    #[must_use]
    pub fn compiler(mut self, suffix: &str, command: &str) -> Harness {
        match format!("{suffix}={command}").parse() {
            Ok(compiler) => self.runner.compilers.push(compiler),
            Err(why) => {
                let error = Error::new(format!("the compiler for `{suffix}`: {why}"));
                self.mistake.get_or_insert(error);
            }
        }
        self
    }

    /// Runs only the tests whose names contain `text`. Call it again to select more.
    #[must_use]
    pub fn filter(mut self, text: impl AsRef<str>) -> Harness {
        self.add_pattern(text.as_ref());
        self
    }

    /// Checks the IR after each pass, and each trip count against the run, like `--validate`.
    #[must_use]
    pub fn validate(mut self, validate: bool) -> Harness {
        self.runner.validate = validate;
        self
    }

    /// Runs programs that have no script on inputs made from `seed`, like `--random-inputs`.
    #[must_use]
    pub fn random_inputs(mut self, seed: u64) -> Harness {
        self.runner.random_inputs = Some(seed);
        self
    }

    /// Moves the limit on `steps` or on `work`, like `--limit`.
    #[must_use]
    pub fn limit(mut self, name: &str, size: u64) -> Harness {
        match Moved::new(name, size) {
            Ok(moved) => self.runner.overrides.budgets.set(moved),
            Err(why) => _ = self.mistake.get_or_insert(Error::new(why)),
        }
        self
    }

    /// Works on this many threads, like `-j`. The default is one for each processor.
    #[must_use]
    pub fn jobs(mut self, jobs: NonZeroUsize) -> Harness {
        self.jobs = Some(jobs);
        self
    }

    /// Runs the tests, and returns a record for each test and profile, sorted by name.
    ///
    /// The expectations are not read. A test that fails is a record, not an error.
    pub fn run(&self) -> Result<Vec<Record>> {
        let mut records = Vec::new();
        self.for_each_test(
            &self.tests()?,
            |test| self.execute(test, Mode::Capture, &Seeds::default()),
            |execution| {
                records.extend(execution.into_records());
                Ok(())
            },
        )?;
        Ok(records)
    }

    /// Runs a test under each of its profiles, unless it is listed to be skipped.
    pub(crate) fn execute(&self, test: &Test, mode: Mode, seeds: &Seeds) -> Result<Execution> {
        match self.baseline.reason_to_skip(test) {
            Some(reason) => Ok(self.runner.not_run(test, Status::Skip, &reason)),
            None => self.runner.execute(test, mode, seeds),
        }
    }

    /// Adds a pattern. A whole name is taken as it is, even if it could be read as a path.
    pub(crate) fn add_pattern(&mut self, pattern: &str) {
        let is_name =
            || corpus::find(&self.corpus, pattern).is_some() || self.store.path(pattern).is_file();
        if self.selection.exact && Path::new(pattern).is_relative() && is_name() {
            self.selection.patterns.push(pattern.to_owned());
        } else {
            self.selection.add_pattern(&self.corpus, pattern);
        }
    }

    /// Like [`in_order`](Self::in_order), for work that runs the tests.
    pub(crate) fn for_each_test<R: Send>(
        &self,
        tests: &[Test],
        work: impl Fn(&Test) -> Result<R> + Sync,
        sink: impl FnMut(R) -> Result<()> + Send,
    ) -> Result<()> {
        self.in_order(tests, work, sink)?;
        let checked = self.runner.turns.check();
        // A pass may have its turn in another shard.
        if self.selection.shard.is_some() {
            Ok(())
        } else {
            checked
        }
    }

    /// The selected tests of the corpus. It is an error if there are none in any shard.
    pub(crate) fn tests(&self) -> Result<Vec<Test>> {
        let found = tell_notes(self.listing()?);
        if found.is_empty() {
            return Err(self.nothing_selected());
        }
        self.configure(found)
    }

    /// The tests at these files and folders, whether or not they are in the corpus.
    pub(crate) fn tests_at(&self, paths: &[PathBuf]) -> Result<Vec<Test>> {
        let found = tell_notes(corpus::at_paths(paths, self.loose_api)?);
        if found.is_empty() {
            let mut folders = paths.iter().filter(|path| path.is_dir());
            let advice = folders
                .find_map(|it| advice_to_init(it))
                .unwrap_or_default();
            let message = format!("no test selected: there is none at the paths given{advice}");
            return Err(Error::new(message));
        }
        self.configure(found)
    }

    /// The one test at a path.
    pub(crate) fn test_at(&self, path: &Path) -> Result<Test> {
        let mut tests = self.tests_at(&[path.to_owned()])?;
        if let [first, _, ..] = &tests[..] {
            let message = format!(
                "lists several tests: name one, such as `{}`",
                first.case.name
            );
            return Err(Error::in_file(path, message));
        }
        Ok(tests.remove(0))
    }

    /// The one test at a path, or else each entry point of a loose module.
    pub(crate) fn test_or_entry_points_at(&self, path: &Path) -> Result<Vec<Test>> {
        match corpus::is_config(path) {
            true => Ok(vec![self.test_at(path)?]),
            false => self.tests_at(&[path.to_owned()]),
        }
    }

    pub(crate) fn nothing_selected(&self) -> Error {
        let corpus = self.corpus.display();
        Error::new(match self.selection.patterns.join("` or `") {
            patterns if patterns.is_empty() => {
                let advice = advice_to_init(&self.corpus).unwrap_or_default();
                format!("no test selected: there is none in {corpus}{advice}")
            }
            patterns => format!("no test selected: no name in {corpus} matches `{patterns}`"),
        })
    }

    /// Gives each file its configuration, checks the overrides against those, and keeps this shard.
    /// Then opens the device for them.
    fn configure(&self, found: Vec<Case>) -> Result<Vec<Test>> {
        self.check_compilers(&found)?;
        let mut profiles = Profiles::built_in();
        for (name, pipeline) in &self.own_profiles {
            profiles.add(name, pipeline.clone())?;
            let only = &self.runner.overrides.only;
            let pipeline = self.runner.overrides.settings.apply(pipeline.clone());
            if let Some(pass) = pipeline.pass_without_a_turn()
                && (only.is_empty() || only.contains(name))
            {
                return Err(run::never_ran(name, pass));
            }
        }
        self.runner.overrides.settings.check(&profiles)?;

        let mut configs = Configs::new(profiles);
        let mut tests: Vec<Test> = found
            .into_iter()
            .map(|case| Test {
                config: configs.of_file(&case.path),
                case,
            })
            .collect();
        for name in &self.runner.overrides.only {
            check_profile(name, &tests)?;
        }
        tests.retain(|test| self.selection.is_in_shard(&test.case.name));
        for line in self.runner.open_device()? {
            report::note(Printable(line));
        }
        if self.runner.validate || !self.runner.filters.is_empty() {
            note_missing_validator();
        }
        Ok(tests)
    }

    /// A compiler of GLSL that is given nothing would pass on the results of snout's own. Another
    /// may be in a command line that serves for any selection of tests.
    fn check_compilers(&self, found: &[Case]) -> Result<()> {
        self.mistake.clone().map_or(Ok(()), Err)?;
        for compiler in &self.runner.compilers {
            if found.is_empty()
                || found
                    .iter()
                    .any(|case| case.loader.uses(&case.path, compiler))
            {
                continue;
            }
            if compiler.replaces_glsl() {
                return Err(Error::new(
                    "the compiler for `glsl` takes the GLSL of programs with `api: vulkan` and of \
                     loose stages with `--api vulkan`, and none is selected",
                ));
            }
            report::note(format_args!(
                "No selected Vulkan program has a `.{}` stage, so that compiler is not run.",
                compiler.suffix
            ));
        }
        Ok(())
    }
}

/// Some rules, and then those of a file.
pub(crate) fn with_rules_of(file: &Path, earlier: Rules) -> Result<Rules> {
    let text = files::read_limited_text(file)?;
    let all = earlier.and_file(&file.to_string_lossy(), &text);
    all.map_err(|error| Error::at(error.file, error.line, error.message))
}

/// Names what a search left out, and gives what it found.
fn tell_notes(listing: Listing) -> Vec<Case> {
    listing.notes.iter().for_each(report::remark);
    listing.tests
}

/// A profile must be defined for at least one test. One whose `snout.yaml` is broken may be that
/// test, and fails with the better message.
fn check_profile(name: &str, tests: &[Test]) -> Result<()> {
    let configs = tests
        .chunk_by(|a, b| Arc::ptr_eq(&a.config, &b.config))
        .map(|same| &*same[0].config);
    let lookups = configs.map(|config| {
        config
            .as_ref()
            .map_or(Ok(()), |c| c.defined.get(name).map(drop))
    });
    lookups.reduce(Result::or).unwrap_or(Ok(()))
}

/// Says, once in a process, if there is no validator to ask.
fn note_missing_validator() {
    static NOTED: Once = Once::new();
    NOTED.call_once(|| {
        if spirv_val::is_missing() {
            report::note("spirv-val is not installed, so SPIR-V is not validated.");
        }
    });
}
