//! `--results`.

use std::path::Path;

use super::Reporter;
use crate::error::Result;
use crate::files::NewFile;
use crate::judge::verdict::Verdict;
use crate::record::results;

/// Writes each record as a line of JSON.
pub(crate) struct ResultsFile(NewFile);

impl ResultsFile {
    pub(crate) fn create(path: &Path) -> Result<ResultsFile> {
        NewFile::create(path).map(ResultsFile)
    }
}

impl Reporter for ResultsFile {
    fn verdict(&mut self, verdict: &Verdict) -> Result<()> {
        verdict
            .runs
            .iter()
            .try_for_each(|run| self.0.write(&results::to_line(&run.record)))
    }

    fn finish(self: Box<Self>) -> Result<()> {
        self.0.finish()
    }
}
