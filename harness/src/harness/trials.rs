//! The corpus as tests of `cargo test` and `cargo nextest run`.

use std::process::ExitCode;
use std::sync::Arc;

use libtest_mimic::{Arguments, Completion, Failed, Trial};

use super::Harness;
use crate::corpus::Test;
use crate::error::Result;
use crate::judge::verdict::Verdict;
use crate::report::{self, Explanation};

impl Harness {
    /// A libtest-mimic trial for each test, which checks it against its expectation as `snout test`
    /// does, and a failing one for each orphaned expectation.
    pub fn trials(&self) -> Result<Vec<Trial>> {
        let (tests, orphans) = self.tests_and_orphans()?;
        let harness = Arc::new(self.clone());
        let tests = tests.into_iter().map(|test| {
            let harness = harness.clone();
            Trial::ignorable_test(test.case.name.clone(), move || harness.trial(&test))
        });
        let orphans = orphans.into_iter().map(|name| {
            let failure = self.failure(&Verdict::orphan(&name, &self.store));
            Trial::test(name, move || Err(failure))
        });
        Ok(tests.chain(orphans).collect())
    }

    /// Acts as a test program with `harness = false`: runs the [trials](Self::trials) that this
    /// process's arguments select.
    pub fn test_main(mut self) -> ExitCode {
        let arguments = Arguments::from_args();
        // nextest starts a process for each test, and none of them should walk the corpus.
        let exact = arguments.filter.clone().filter(|name| {
            arguments.exact
                && self.selection.matches(name)
                && crate::corpus::find(&self.corpus, name).is_some()
        });
        if let Some(name) = exact {
            self.selection.patterns = vec![name];
            self.selection.exact = true;
        }
        let run = || {
            let conclusion = libtest_mimic::run(&arguments, self.trials()?);
            // A pass may have its turn in a test that was left out.
            if arguments.filter.is_none() && arguments.skip.is_empty() {
                self.runner.turns.check()?;
            }
            Ok(conclusion.exit_code())
        };
        run().unwrap_or_else(|error| report::refuse(&error))
    }

    fn trial(&self, test: &Test) -> Result<Completion, Failed> {
        // libtest-mimic's threads have small stacks.
        let verdict = self.on_worker(|| self.check(test))?;
        if verdict.is_failure() {
            return Err(self.failure(&verdict));
        }
        Ok(verdict
            .skip_reason()
            .map_or(Completion::Completed, Completion::ignored_with))
    }

    fn failure(&self, verdict: &Verdict) -> Failed {
        let explanation = Explanation {
            verdict,
            advice: &self.advice("snout"),
            shows_diff: true,
        };
        anstream::adapter::strip_str(&explanation.to_string()).into()
    }
}
