//! What `snout test` and `snout run` print.

use std::collections::BTreeMap;
use std::fmt::Write;

use indicatif::ProgressBar;

use super::explanation::{Entry, GREEN, RED, heading};
use super::tally::GradeTally;
use super::{
    Detail, Explanation, Printable, Reporter, ShaderDbReport, StatsTally, plural, print,
    progress_bar,
};
use crate::error::Result;
use crate::harness::Harness;
use crate::verdict::{Grade, Verdict};

/// After a change to the compiler every test may differ, and then the totals say more than diffs.
const MAX_DIFFS: usize = 20;
const MAX_SKIP_REASONS: usize = 10;

/// Explains each test that is not as it should be, and sums up at the end.
pub(crate) struct Console<'a> {
    harness: &'a Harness,
    program: String,
    /// Name every test, and show every diff.
    verbose: bool,
    bar: ProgressBar,
    grades: GradeTally,
    stats: StatsTally,
    /// For each reason, the first test that gave it and how many did.
    skips: BTreeMap<String, (String, usize)>,
    to_bless: usize,
    /// Expectations with a profile that their test does not run under.
    unused_profiles: usize,
}

impl<'a> Console<'a> {
    pub(crate) fn new(harness: &'a Harness, program: String, tests: usize, verbose: bool) -> Self {
        Console {
            harness,
            program,
            verbose,
            bar: progress_bar(tests),
            grades: GradeTally::default(),
            stats: StatsTally::default(),
            skips: BTreeMap::new(),
            to_bless: 0,
            unused_profiles: 0,
        }
    }

    fn skip_lines(&self) -> Vec<String> {
        let mut skips: Vec<_> = self.skips.iter().collect();
        skips.sort_by_key(|(_, (_, count))| std::cmp::Reverse(*count));
        let line = |(reason, (first, count)): &(&String, &(String, usize))| match count {
            1 => format!("skipped {first}: {reason}"),
            _ => format!("skipped {first} and {} more: {reason}", count - 1),
        };
        let mut lines: Vec<String> = skips.iter().take(MAX_SKIP_REASONS).map(line).collect();
        if skips.len() > MAX_SKIP_REASONS {
            let more = plural(skips.len() - MAX_SKIP_REASONS, "more reason");
            lines.push(format!("skipped others for {more}: --verbose lists them"));
        }
        lines
    }

    fn closing_lines(&self) -> Vec<String> {
        let mut lines = if self.verbose {
            Vec::new()
        } else {
            self.skip_lines()
        };
        if self.unused_profiles > 0 && self.harness.overrides.only.is_empty() {
            let count = plural(self.unused_profiles, "expectation");
            lines.push(format!(
                "note: not checked: a profile that the corpus does not pick, in {count}"
            ));
        }
        if self.to_bless > 1 && self.harness.selection.is_everything() {
            lines.push(format!(
                "To accept all changes: {}",
                self.harness.bless_command(&self.program, &[])
            ));
        }
        lines
    }
}

impl Reporter for Console<'_> {
    fn verdict(&mut self, verdict: &Verdict) -> Result<()> {
        self.grades.add(verdict);
        self.stats.add(verdict);
        self.unused_profiles +=
            usize::from(!verdict.other_profiles.is_empty() && verdict.can_be_blessed());
        self.to_bless += usize::from(verdict.has_differences() && verdict.can_be_blessed());

        let shows_diff = self.verbose || self.to_bless <= MAX_DIFFS;
        let mut text = Explanation {
            verdict,
            harness: self.harness,
            program: &self.program,
            shows_diff,
        }
        .to_string();
        if !text.is_empty() {
            text.push('\n');
            self.bar
                .set_message(format!("({} failing)", self.grades.failures()));
        }
        for run in &verdict.runs {
            let is_quiet =
                !run.grade.is_failure() && run.grade != Grade::Warn && run.differences.is_empty();
            if self.verbose && is_quiet {
                let lines = run.record.reason.iter().cloned().collect();
                write!(
                    text,
                    "{}",
                    Entry {
                        heading: heading(run.grade),
                        label: run.record.label(),
                        lines
                    }
                )
                .ok();
            }
            if let (Grade::Skip, Some(reason)) = (run.grade, &run.record.reason) {
                self.skips
                    .entry(reason.clone())
                    .or_insert_with(|| (run.record.label(), 0))
                    .1 += 1;
            }
        }
        self.bar.inc(u64::from(verdict.orphan.is_none()));
        if text.is_empty() {
            Ok(())
        } else {
            self.bar.suspend(|| print(text))
        }
    }

    fn finish(self: Box<Self>) -> Result<()> {
        self.bar.finish_and_clear();
        if let Some(deltas) = self.stats.deltas() {
            print(format_args!(
                "{}\n",
                ShaderDbReport(&deltas, Detail::default())
            ))?;
        }
        for line in self.closing_lines() {
            print(format_args!("{}\n", Printable(line)))?;
        }
        let (word, style) = if self.grades.failures() == 0 {
            ("ok", GREEN)
        } else {
            ("FAILED", RED)
        };
        print(format_args!("{style}{word}{style:#}: {}\n", self.grades))
    }
}
