//! What is wrong with one test, and what to do about it.

use std::fmt::{self, Display, Formatter};

use anstyle::{AnsiColor, Style};

use super::{Advice, Printable};
use crate::compare::unified_diff;
use crate::judge::expect::{self, Store};
use crate::judge::verdict::{Grade, Verdict};
use crate::record::{Record, label};

/// The diff of a large buffer would push everything else off the screen.
const MAX_DIFF_LINES: usize = 100;
/// A diff takes time and memory that grow faster than its texts, so it sees no more than this of
/// each, from the first line that differs.
const MAX_COMPARED_LINES: usize = 4000;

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

pub(super) fn slip_lines(record: &Record) -> impl Iterator<Item = String> {
    let slips = record.slips.iter();
    slips.map(|slip| format!("a slip at line {}: {}", slip.line, slip.message))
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
    let orphan = verdict.orphans.iter().map(|orphan| Entry {
        heading: ("ORPHAN", RED),
        label: orphan.label.clone(),
        lines: vec![format!("{}: {}", orphan.path.display(), orphan.message())],
    });
    groups.into_iter().map(entry).chain(orphan).collect()
}

/// Prints a test's entries, then the diff of its expectation and the command that accepts it.
pub(crate) struct Explanation<'a> {
    pub(crate) verdict: &'a Verdict,
    pub(crate) advice: &'a Advice,
    pub(crate) shows_diff: bool,
}

impl Display for Explanation<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let verdict = self.verdict;
        let has_differences = verdict.has_differences();
        let store = &self.advice.store;
        match self.shows_diff && has_differences && verdict.can_be_blessed() {
            true => Changes { verdict, store }.fmt(f)?,
            false => entries(verdict).iter().try_for_each(|entry| entry.fmt(f))?,
        }
        if !verdict.can_be_blessed() || (!has_differences && verdict.orphans.is_empty()) {
            return Ok(());
        }
        let purpose = if has_differences {
            "accept this"
        } else {
            "delete it"
        };
        let command = self.advice.bless(&verdict.name);
        writeln!(f, "    To {purpose}: {command}")
    }
}

/// The start of both texts, up to [`MAX_COMPARED_LINES`] past what they share.
fn heads<'a>(before: &'a str, after: &'a str) -> [&'a str; 2] {
    let shared = before
        .lines()
        .zip(after.lines())
        .take_while(|(a, b)| a == b)
        .count();
    [before, after].map(|text| {
        let mut ends = text.match_indices('\n');
        ends.nth(shared + MAX_COMPARED_LINES)
            .map_or(text, |(end, _)| &text[..=end])
    })
}

/// Prints a test's entries, and the diff of its expectation.
pub(crate) struct Changes<'a> {
    pub(crate) verdict: &'a Verdict,
    pub(crate) store: &'a Store,
}

impl Display for Changes<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        entries(self.verdict)
            .iter()
            .try_for_each(|entry| entry.fmt(f))?;
        let runs = self.verdict.runs.iter();
        let pairs = runs.filter_map(|run| Some((self.verdict.expected(run)?, run.plain_record())));
        let (stored, fresh): (Vec<_>, Vec<_>) = pairs.unzip();
        let [before, after] = [stored, fresh].map(|records| expect::render(records, None));
        let [before, after] = heads(&before, &after);
        let diff = unified_diff(before, after);
        if diff.is_empty() {
            return Ok(());
        }
        let path = self.store.path(&self.verdict.name);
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
        match lines.next() {
            None => Ok(()),
            Some(_) => writeln!(f, "    ... and more"),
        }
    }
}
