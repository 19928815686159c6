//! GitHub Actions: annotations on the lines at fault, and the job's summary page.

use std::fmt::Write as _;
use std::fs::OpenOptions;
use std::io::Write as _;
use std::path::Path;

use super::explanation::heading;
use super::markdown::{Table, Totals};
use super::stdout::print_commands;
use super::tally::GradeTally;
use super::{Columns, Detail, Printable, Reporter, StatsTally};
use crate::error::{InFile, Result};
use crate::judge::verdict::Verdict;
use crate::paths;

/// GitHub shows this many errors of a step, and drops the others without a word.
const MAX_ANNOTATIONS: usize = 10;
/// It drops a summary of more than a mebibyte.
const MAX_LISTED: usize = 50;

/// Prints a workflow command for each failure, and writes the summary.
pub(crate) struct Github {
    grades: GradeTally,
    stats: StatsTally,
    failures: Columns,
}

impl Default for Github {
    fn default() -> Github {
        let failures = Columns::new(["Test", "Result", "Why"], 3);
        Github {
            grades: GradeTally::default(),
            stats: StatsTally::default(),
            failures,
        }
    }
}

fn escape_message(text: &str) -> String {
    Printable(text).to_string().replace('%', "%25")
}

fn escape_property(text: &str) -> String {
    escape_message(text).replace(':', "%3A").replace(',', "%2C")
}

/// A file's path from the root of its repository, by which GitHub finds it.
fn from_repository(file: &str) -> String {
    let path = paths::normalized(Path::new(file));
    match path.ancestors().find(|folder| folder.join(".git").exists()) {
        Some(root) => paths::relative(root, &path),
        None => file.to_owned(),
    }
}

/// Adds to the job's summary page, if this is a job.
pub(crate) fn append_summary(markdown: &str) -> Result<()> {
    let Some(path) = std::env::var_os("GITHUB_STEP_SUMMARY") else {
        return Ok(());
    };
    let file = OpenOptions::new().create(true).append(true).open(&path);
    file.and_then(|mut file| file.write_all(markdown.as_bytes()))
        .in_file(&path)
}

impl Github {
    fn failure(
        &mut self,
        word: &str,
        label: &str,
        place: (&str, Option<u32>),
        why: &str,
        lines: &[String],
    ) -> Result<()> {
        if self.failures.len() == MAX_LISTED {
            return Ok(());
        }
        self.failures.row([label, word, why]);
        if self.failures.len() > MAX_ANNOTATIONS {
            return Ok(());
        }
        let file = escape_property(&from_repository(place.0));
        let line = place
            .1
            .map(|line| format!(",line={line}"))
            .unwrap_or_default();
        let title = escape_property(&format!("{word} {label}"));
        let lines: Vec<String> = lines.iter().map(|line| escape_message(line)).collect();
        print_commands(format_args!(
            "::error file={file}{line},title={title}::{}\n",
            lines.join("%0A")
        ))
    }
}

impl Reporter for Github {
    fn verdict(&mut self, verdict: &Verdict) -> Result<()> {
        self.grades.add(verdict);
        self.stats.add(verdict);
        for run in verdict.runs.iter().filter(|run| run.grade.is_failure()) {
            let record = &run.record;
            let differences = run.differences.iter().map(|it| (&it.file, it.line));
            let mut places = [(&record.file, record.line)].into_iter().chain(differences);
            let (file, line) = places.find(|it| it.1.is_some()).unwrap_or((&None, None));
            let place = (file.as_deref().unwrap_or(&record.path), line);
            self.failure(
                heading(run.grade).0,
                &run.record.label(),
                place,
                &run.headline(),
                &run.messages(),
            )?;
        }
        for orphan in &verdict.orphans {
            let place = (&*orphan.path.to_string_lossy(), None);
            let lines = [orphan.message()];
            self.failure("ORPHAN", &orphan.label, place, &lines[0], &lines)?;
        }
        Ok(())
    }

    fn finish(self: Box<Self>) -> Result<()> {
        let mut page = format!("### snout: {}\n\n", self.grades);
        let listed = self.failures.len();
        if listed > 0 {
            write!(page, "{}", Table(&self.failures)).ok();
        }
        if self.grades.failures() > listed {
            writeln!(
                page,
                "The log has {} more.\n",
                self.grades.failures() - listed
            )
            .ok();
        }
        if let Some(deltas) = self.stats.deltas() {
            write!(page, "{}", Totals(&deltas, Detail::CHANGES)).ok();
        }
        append_summary(&page)
    }
}
