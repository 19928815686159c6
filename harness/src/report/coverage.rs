//! `--coverage`: LCOV's tracefile, or a page.

use std::fmt::{self, Formatter};
use std::path::Path;

use rustc_hash::FxHashMap;

use super::{Printable, Reporter, html};
use crate::error::Result;
use crate::files::NewFile;
use crate::judge::verdict::Verdict;
use crate::record::{Coverage, FileCoverage};

/// Sums up the coverage of all tests, and writes it at the end.
pub(crate) struct CoverageFile {
    file: NewFile,
    is_page: bool,
    coverage: Coverage,
}

impl CoverageFile {
    pub(crate) fn create(path: &Path) -> Result<CoverageFile> {
        let suffix = path.extension();
        Ok(CoverageFile {
            file: NewFile::create(path)?,
            is_page: suffix.is_some_and(|it| it.eq_ignore_ascii_case("html")),
            coverage: Coverage::default(),
        })
    }
}

impl Reporter for CoverageFile {
    fn verdict(&mut self, verdict: &Verdict) -> Result<()> {
        self.coverage.merge(&verdict.coverage);
        Ok(())
    }

    fn finish(mut self: Box<Self>) -> Result<()> {
        if self.is_page {
            self.file.write(html::coverage(&self.coverage).as_bytes())?;
        } else {
            for (path, file) in &self.coverage.0 {
                let section = fmt::from_fn(|f| write_lcov(f, path, file));
                self.file.write(section.to_string().as_bytes())?;
            }
        }
        self.file.finish()
    }
}

fn write_lcov(f: &mut Formatter<'_>, path: &str, file: &FileCoverage) -> fmt::Result {
    let [lines, branches, functions] = file.shares();
    writeln!(f, "TN:\nSF:{}", Printable(path))?;

    let names = function_names(file);
    for ((line, _), name) in file.functions.keys().zip(&names) {
        writeln!(f, "FN:{line},{name}")?;
    }
    for (calls, name) in file.functions.values().zip(&names) {
        writeln!(f, "FNDA:{calls},{name}")?;
    }
    writeln!(f, "FNF:{}\nFNH:{}", functions.found, functions.hit)?;

    let all: Vec<_> = file.branches.iter().collect();
    for on_line in all.chunk_by(|a, b| a.0.line == b.0.line) {
        for (block, (id, arms)) in on_line.iter().enumerate() {
            let was_reached = arms.iter().any(|&taken| taken > 0);
            for (arm, taken) in arms.iter().enumerate() {
                let taken: &dyn fmt::Display = if was_reached { taken } else { &"-" };
                writeln!(f, "BRDA:{},{block},{arm},{taken}", id.line)?;
            }
        }
    }
    writeln!(f, "BRF:{}\nBRH:{}", branches.found, branches.hit)?;

    for (number, line) in &file.lines {
        writeln!(f, "DA:{number},{}", line.hits)?;
    }
    writeln!(f, "LF:{}\nLH:{}\nend_of_record", lines.found, lines.hit)
}

/// LCOV knows a function by its name alone, so overloads and the stages' `main`s get their lines.
fn function_names(file: &FileCoverage) -> Vec<String> {
    let mut uses = FxHashMap::<&str, usize>::default();
    for (_, name) in file.functions.keys() {
        *uses.entry(name).or_default() += 1;
    }
    let names = file.functions.keys().map(|(line, name)| {
        // A comma would end the field, and SPIR-V's names can hold anything.
        let plain = Printable(name).to_string().replace(',', ";");
        match uses[&**name] {
            1 => plain,
            _ => format!("{plain}:{line}"),
        }
    });
    names.collect()
}
