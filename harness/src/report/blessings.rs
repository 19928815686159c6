//! What `snout bless` prints.

use std::path::Path;

use indicatif::ProgressBar;

use super::explanation::{Entry, GREEN, RED, YELLOW, entries};
use super::{Detail, Printable, ShaderDbReport, StatsTally, plural, print, progress_bar};
use crate::error::{Error, Result};
use crate::record::Status;
use crate::verdict::Verdict;

/// What `bless` did with one test.
pub(crate) enum Blessing {
    Written,
    Unchanged,
    /// With the reason.
    Refused(String),
}

/// Says what changed in each expectation that was written, and why any other was not.
pub(crate) struct Blessings {
    bar: ProgressBar,
    stats: StatsTally,
    /// Lost coverage is easy to miss in a large diff.
    now_skipped: Vec<String>,
    written: usize,
    unchanged: usize,
    refused: usize,
    deleted: usize,
}

impl Blessings {
    pub(crate) fn new(tests: usize) -> Blessings {
        Blessings {
            bar: progress_bar(tests),
            stats: StatsTally::default(),
            now_skipped: Vec::new(),
            written: 0,
            unchanged: 0,
            refused: 0,
            deleted: 0,
        }
    }

    pub(crate) fn test(&mut self, verdict: &Verdict, blessing: Blessing) -> Result<()> {
        self.bar.inc(1);
        let entry = |heading, lines| Entry {
            heading,
            label: verdict.name.clone(),
            lines,
        };
        let shown = match blessing {
            Blessing::Refused(reason) => {
                self.refused += 1;
                let failures = entries(verdict)
                    .into_iter()
                    .filter(|_| !verdict.can_be_blessed());
                failures
                    .chain([entry(("REFUSED", RED), vec![reason])])
                    .collect()
            }
            Blessing::Unchanged => {
                self.unchanged += 1;
                self.stats.add(verdict);
                return Ok(());
            }
            Blessing::Written => {
                self.written += 1;
                self.stats.add(verdict);
                self.note_skips(verdict);
                let changes = entries(verdict).into_iter().map(|e| Entry {
                    heading: ("BLESSED", GREEN),
                    ..e
                });
                if verdict.runs.iter().all(|run| run.expected.is_none()) {
                    vec![entry(("NEW", GREEN), Vec::new())]
                } else if verdict.has_differences() {
                    changes.collect()
                } else {
                    vec![entry(("REWRITTEN", GREEN), Vec::new())]
                }
            }
        };
        self.bar.suspend(|| shown.iter().try_for_each(print))
    }

    fn note_skips(&mut self, verdict: &Verdict) {
        for run in &verdict.runs {
            let was = run.expected.as_ref().map(|expected| expected.status);
            if was == Some(Status::Pass) && run.record.status == Status::Skip {
                let reason = run.record.reason.as_deref().unwrap_or_default();
                self.now_skipped
                    .push(format!("{}: {reason}", run.record.label()));
            }
        }
    }

    pub(crate) fn deleted(&mut self, path: &Path) -> Result<()> {
        self.deleted += 1;
        let entry = Entry {
            heading: ("DELETED", YELLOW),
            label: path.display().to_string(),
            lines: Vec::new(),
        };
        self.bar.suspend(|| print(entry))
    }

    /// An orphan that cannot be read may hold what its owner wants, or a later snout's work.
    pub(crate) fn kept(&mut self, path: &Path, error: &Error) -> Result<()> {
        self.refused += 1;
        let entry = Entry {
            heading: ("REFUSED", RED),
            label: path.display().to_string(),
            lines: vec![format!(
                "its test is gone, but it is unreadable, so delete it yourself: {error}"
            )],
        };
        self.bar.suspend(|| print(entry))
    }

    /// Sums up, and says whether every test was taken.
    pub(crate) fn finish(self) -> Result<bool> {
        self.bar.finish_and_clear();
        if let Some(deltas) = self.stats.deltas() {
            print(format_args!(
                "\n{}\n",
                ShaderDbReport(&deltas, Detail::default())
            ))?;
        }
        for test in &self.now_skipped {
            print(format_args!(
                "{YELLOW}pass -> skip{YELLOW:#}: {}\n",
                Printable(test)
            ))?;
        }
        let mut summary = format!(
            "{} written, {} unchanged",
            plural(self.written, "expectation"),
            self.unchanged
        );
        for (count, word) in [(self.deleted, "deleted"), (self.refused, "refused")] {
            summary.extend((count > 0).then(|| format!(", {count} {word}")));
        }
        let (word, style) = if self.refused == 0 {
            ("ok", GREEN)
        } else {
            ("FAILED", RED)
        };
        print(format_args!("{style}{word}{style:#}: {summary}\n"))?;
        Ok(self.refused == 0)
    }
}
