//! deqp-runner's `results.csv` and `failures.csv`.

use std::path::Path;

use super::Reporter;
use crate::error::Result;
use crate::files::NewFile;
use crate::judge::verdict::{Grade, Verdict};
use crate::record::Status;

/// Writes a row for each run, and again for each that failed. Either file can be a baseline.
pub(crate) struct DeqpFiles {
    results: NewFile,
    failures: NewFile,
    rows: Vec<(String, Option<Grade>)>,
}

impl DeqpFiles {
    pub(crate) fn create(folder: &Path) -> Result<DeqpFiles> {
        Ok(DeqpFiles {
            results: NewFile::create(&folder.join("results.csv"))?,
            failures: NewFile::create(&folder.join("failures.csv"))?,
            rows: Vec::new(),
        })
    }
}

/// deqp-runner's word for a grade. An expectation without a test has none.
fn status_name(grade: Option<Grade>) -> &'static str {
    match grade {
        None => "Missing",
        Some(Grade::Pass) => "Pass",
        Some(Grade::Warn) => "Warn",
        Some(Grade::Skip) => "Skip",
        Some(Grade::ExpectedFail) => "ExpectedFail",
        Some(Grade::KnownFlake) => "KnownFlake",
        Some(Grade::Changed | Grade::Fail) => "Fail",
        Some(Grade::Crash) => "Crash",
        Some(Grade::Timeout) => "Timeout",
        Some(Grade::Improved(Status::Fail)) => "UnexpectedImprovement(Fail)",
        Some(Grade::Improved(Status::Skip)) => "UnexpectedImprovement(Skip)",
        Some(Grade::Improved(Status::Warn)) => "UnexpectedImprovement(Warn)",
        Some(Grade::Improved(_)) => "UnexpectedImprovement(Pass)",
    }
}

fn to_csv<'a>(rows: impl Iterator<Item = &'a (String, Option<Grade>)>) -> Vec<u8> {
    // With the comment character set, a name that has one is quoted.
    let mut writer = csv::WriterBuilder::new()
        .comment(Some(b'#'))
        .from_writer(Vec::new());
    for (name, grade) in rows {
        // A spreadsheet would take such a name for a formula. As a path it names the same test.
        let prefix = if name.starts_with(|c: char| "=+-@".contains(c) || c.is_whitespace()) {
            "./"
        } else {
            ""
        };
        writer
            .write_record([&format!("{prefix}{name}"), status_name(*grade)])
            .expect("memory takes any write");
    }
    writer.into_inner().expect("memory takes any write")
}

impl Reporter for DeqpFiles {
    fn verdict(&mut self, verdict: &Verdict) -> Result<()> {
        self.rows.extend(
            verdict
                .runs
                .iter()
                .map(|run| (run.record.label(), Some(run.grade))),
        );
        let orphans = verdict.orphans.iter();
        self.rows.extend(orphans.map(|it| (it.label.clone(), None)));
        Ok(())
    }

    fn finish(mut self: Box<Self>) -> Result<()> {
        self.rows.sort();
        let failures = self
            .rows
            .iter()
            .filter(|(_, grade)| grade.is_none_or(Grade::is_failure));
        self.failures.write(&to_csv(failures))?;
        self.results.write(&to_csv(self.rows.iter()))?;
        self.results.finish()?;
        self.failures.finish()
    }
}
