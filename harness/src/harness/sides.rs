//! A run as one side of a comparison.

use std::path::PathBuf;

use super::Harness;
use crate::compare::{Builder, Side};
use crate::corpus::Test;
use crate::error::Result;
use crate::report::{self, Printable};
use crate::run::Mode;

impl Harness {
    /// A run of these tests, now, on the same random inputs as the `other` side.
    pub(crate) fn side(&self, label: &str, tests: &[Test], other: &Side) -> Result<Side> {
        let mut side = Side::new(label);
        side.ir.clone_from(&self.runner.dumps.ir);
        let bar = report::progress_bar(tests.len());
        self.for_each_test(
            tests,
            |test| self.execute(test, Mode::Capture, &other.seeds(&test.case.name)),
            |execution| {
                for note in &execution.notes {
                    bar.suspend(|| report::remark(note));
                }
                for record in execution.into_records() {
                    side.add(&record);
                }
                bar.inc(1);
                Ok(())
            },
        )?;
        Ok(side)
    }

    /// The run that the snout of another revision makes of these paths.
    pub(crate) fn rebuilt_side(
        &self,
        builder: &Builder,
        revision: &str,
        paths: &[PathBuf],
    ) -> Result<Side> {
        report::note(format_args!("Building snout at {}...", Printable(revision)));
        let mut side = builder.run(revision, &self.run_flags(), paths)?;
        side.ir.clone_from(&self.runner.dumps.ir);
        Ok(side)
    }
}
