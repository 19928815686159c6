//! What is wrong with one test, and what to do about it.

use std::fmt::{self, Display, Formatter};

use anstyle::{AnsiColor, Style};

use super::Printable;
use super::text::unified_diff;
use crate::expect;
use crate::harness::Harness;
use crate::record::label;
use crate::verdict::{Grade, Verdict};

/// The diff of a large buffer would push everything else off the screen.
const MAX_DIFF_LINES: usize = 100;

pub(super) const ORPHANED: &str = "orphaned expectation: the corpus has no such test";

pub(super) const RED: Style = AnsiColor::Red.on_default();
pub(super) const GREEN: Style = AnsiColor::Green.on_default();
pub(super) const YELLOW: Style = AnsiColor::Yellow.on_default();

/// The word that heads a run's entry.
pub(super) fn heading(grade: Grade) -> (&'static str, Style) {
    match grade {
        Grade::Pass => ("PASS", GREEN),
        Grade::Warn => ("WARN", YELLOW),
        Grade::Skip => ("SKIP", YELLOW),
        Grade::ExpectedFail => ("XFAIL", YELLOW),
        Grade::KnownFlake => ("FLAKE", YELLOW),
        Grade::Changed => ("CHANGED", RED),
        Grade::Improved(_) => ("IMPROVED", RED),
        Grade::Fail => ("FAIL", RED),
        Grade::Crash => ("CRASH", RED),
        Grade::Timeout => ("TIMEOUT", RED),
    }
}

/// A heading with a test's name, and indented lines below it.
pub(crate) struct Entry {
    pub(crate) heading: (&'static str, Style),
    pub(crate) label: String,
    pub(crate) lines: Vec<String>,
}

impl Display for Entry {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (word, style) = (self.heading.0, self.heading.1.bold());
        writeln!(f, "{style}{word}{style:#} {}", Printable(&self.label))?;
        self.lines
            .iter()
            .try_for_each(|line| writeln!(f, "    {}", Printable(line)))
    }
}

/// An entry for each run that has something to say. Profiles that say the same share one.
pub(super) fn entries(verdict: &Verdict) -> Vec<Entry> {
    let mut groups: Vec<(Grade, Vec<String>, Vec<&str>)> = Vec::new();
    for run in &verdict.runs {
        let is_excused = matches!(run.grade, Grade::ExpectedFail | Grade::KnownFlake);
        let lines = if is_excused && run.differences.is_empty() {
            Vec::new()
        } else {
            run.messages()
        };
        match groups
            .iter_mut()
            .find(|(grade, said, _)| *grade == run.grade && *said == lines)
        {
            Some((_, _, profiles)) => profiles.push(&run.record.profile),
            None if lines.is_empty() && !run.grade.is_failure() => {}
            None => groups.push((run.grade, lines, vec![&run.record.profile])),
        }
    }
    let entry = |(grade, lines, profiles): (Grade, _, Vec<&str>)| Entry {
        heading: heading(grade),
        label: label(&verdict.name, &profiles.join(", ")),
        lines,
    };
    let orphan = verdict.orphan.iter().map(|path| Entry {
        heading: ("ORPHAN", RED),
        label: verdict.name.clone(),
        lines: vec![format!("{}: {ORPHANED}", path.display())],
    });
    groups.into_iter().map(entry).chain(orphan).collect()
}

/// Prints a test's entries, then the diff of its expectation and the command that accepts it.
pub(crate) struct Explanation<'a> {
    pub(crate) verdict: &'a Verdict,
    pub(crate) harness: &'a Harness,
    /// What to call snout in the command.
    pub(crate) program: &'a str,
    pub(crate) shows_diff: bool,
}

impl Display for Explanation<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Explanation {
            verdict,
            harness,
            program,
            ..
        } = *self;
        entries(verdict).iter().try_for_each(|entry| entry.fmt(f))?;
        if verdict.orphan.is_some() {
            writeln!(
                f,
                "    To delete it: {}",
                Printable(harness.bless_command(program, &[]))
            )?;
        } else if verdict.has_differences() && verdict.can_be_blessed() {
            if self.shows_diff {
                self.diff(f)?;
            }
            let command = harness.bless_command(program, &[&verdict.name]);
            writeln!(f, "    To accept this: {}", Printable(command))?;
        }
        Ok(())
    }
}

impl Explanation<'_> {
    fn diff(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let runs = || {
            self.verdict
                .runs
                .iter()
                .filter(|run| run.expected.is_some())
        };
        let before = expect::render(runs().filter_map(|run| run.expected.as_ref()));
        let diff = unified_diff(&before, &expect::render(runs().map(|run| &run.record)));
        if diff.is_empty() {
            return Ok(());
        }
        let path = self.harness.store.path(&self.verdict.name);
        writeln!(f, "    --- {}\n    +++ this run", Printable(path.display()))?;
        let mut lines = diff.lines();
        for line in lines.by_ref().take(MAX_DIFF_LINES) {
            let style = match line.as_bytes().first() {
                Some(b'-') => RED,
                Some(b'+') => GREEN,
                _ => Style::new(),
            };
            writeln!(f, "    {style}{}{style:#}", Printable(line))?;
        }
        match lines.count() {
            0 => Ok(()),
            more => writeln!(f, "    ... and {more} more lines"),
        }
    }
}
