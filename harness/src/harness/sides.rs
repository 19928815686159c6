//! A run as one side of a comparison.

use std::cell::LazyCell;
use std::path::{Path, PathBuf};

use super::Harness;
use crate::compare::{Builder, Comparison, Corpus, Side};
use crate::corpus::{self, Test};
use crate::error::Result;
use crate::formats::piglit::SUFFIX;
use crate::paths;
use crate::report::{self, Printable};
use crate::run::Mode;

impl Harness {
    /// A run of these tests, now, on the same random inputs as the `other` side.
    pub(crate) fn side(&self, label: &str, tests: &[Test], other: &Side) -> Result<Side> {
        let mut side = Side::new(label);
        side.ir.clone_from(&self.runner.dumps.ir);
        side.corpus = Corpus::Folder(self.corpus.clone());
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

    /// Adds the diffs of the edited tests' files. Which files a test has is read from this corpus.
    pub(crate) fn diff_sources(&self, comparison: &mut Comparison) {
        let listing = LazyCell::new(|| corpus::select(&self.corpus, &self.selection));
        comparison.diff_sources(|name| {
            let cases = listing.as_ref().map_or(&[][..], |it| &it.tests);
            let place = cases.binary_search_by_key(&name, |case| &case.name);
            let case = place.ok().map(|place| &cases[place]);
            let Some(contents) = case.and_then(|it| it.loader.load(&it.path).ok()) else {
                return vec![format!("{name}{SUFFIX}")];
            };
            let sources = contents.runnable.sources().into_iter();
            let shaders = sources
                .flat_map(|it| it.files())
                .map(|it| Path::new(&it.path));
            let all = shaders.chain([contents.path.as_path()]);
            all.map(|path| paths::relative(&self.corpus, path))
                .collect()
        });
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
