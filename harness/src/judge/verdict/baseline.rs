//! deqp-runner's files: a baseline of known failures, and lists of tests to skip or to excuse.

use std::path::{Path, PathBuf};

use regex::RegexSet;
use rustc_hash::FxHashMap;

use crate::corpus::{self, Test};
use crate::error::{Error, InFile, Result};
use crate::files;
use crate::paths;
use crate::record::{Record, Status, label};

/// What is known about the tests beforehand. The default is nothing.
#[derive(Clone, Debug, Default)]
pub(crate) struct Baseline {
    statuses: FxHashMap<String, Status>,
    skips: Vec<Patterns>,
    flakes: Vec<Patterns>,
}

impl Baseline {
    pub(crate) fn read(
        baselines: &[PathBuf],
        skips: &[PathBuf],
        flakes: &[PathBuf],
    ) -> Result<Baseline> {
        let patterns = |paths: &[PathBuf]| {
            paths
                .iter()
                .map(|path| Patterns::read(path))
                .collect::<Result<_>>()
        };
        let mut baseline = Baseline {
            skips: patterns(skips)?,
            flakes: patterns(flakes)?,
            ..Baseline::default()
        };
        for path in baselines {
            baseline.add_statuses(path, &files::read_text(path)?)?;
        }
        Ok(baseline)
    }

    fn add_statuses(&mut self, path: &Path, text: &str) -> Result<()> {
        let mut reader = csv::ReaderBuilder::new();
        reader
            .has_headers(false)
            .flexible(true)
            .comment(Some(b'#'))
            .trim(csv::Trim::All);
        let mut reader = reader.from_reader(text.as_bytes());
        let mut row = csv::StringRecord::new();
        while reader.read_record(&mut row).in_file(path)? {
            let name = &row[0];
            let is_comment = name.starts_with('#') && row.get(1).and_then(parse_status).is_none();
            if is_comment || row.iter().all(str::is_empty) {
                continue;
            }
            let Some(status) = row.get(1).and_then(parse_status) else {
                let before = &text.as_bytes()[..reader.position().byte() as usize];
                let line = before.trim_ascii_end().split(|&byte| byte == b'\n').count();
                let message =
                    "expected `name,Status`, with a status such as Fail, Crash, Timeout or Skip";
                return Err(Error::at(path, line, message));
            };
            self.statuses
                .insert(name.trim_start_matches("./").to_owned(), status);
        }
        Ok(())
    }

    /// The status that the baseline gives for this run. An entry without a profile covers them all.
    pub(super) fn expected(&self, record: &Record) -> Option<Status> {
        if self.statuses.is_empty() {
            return None;
        }
        let names = spellings(&record.name, Path::new(&record.path));
        let with_profile = names.iter().map(|name| label(name, &record.profile));
        with_profile
            .chain(names.iter().cloned())
            .find_map(|name| self.statuses.get(&name).copied())
    }

    pub(super) fn is_flake(&self, record: &Record) -> bool {
        self.flakes
            .iter()
            .any(|list| list.matches(&record.name, Path::new(&record.path)))
    }

    /// Whether it may keep tests from running.
    pub(crate) fn has_skips(&self) -> bool {
        !self.skips.is_empty()
    }

    pub(crate) fn reason_to_skip(&self, test: &Test) -> Option<String> {
        let list = self
            .skips
            .iter()
            .find(|list| list.matches(&test.case.name, &test.case.path))?;
        Some(format!("listed in {}", list.path.display()))
    }
}

/// Any status of a `results.csv`, so that one can serve as the next baseline.
fn parse_status(word: &str) -> Option<Status> {
    let word = word.to_ascii_lowercase();
    let improved = word
        .strip_prefix("unexpectedimprovement(")
        .and_then(|rest| rest.strip_suffix(')'));
    Some(match improved.unwrap_or(&word) {
        "pass" | "flake" | "knownflake" | "missing" | "unexpectedpass" => Status::Pass,
        "warn" => Status::Warn,
        "skip" => Status::Skip,
        "fail" | "expectedfail" => Status::Fail,
        "crash" => Status::Crash,
        "timeout" => Status::Timeout,
        _ => return None,
    })
}

/// The ways in which a list may name a test: by our name, by its path with or without the suffix,
/// and as piglit does, from below `tests` or `generated_tests`, in lower case and with `@`.
fn spellings(name: &str, path: &Path) -> [String; 5] {
    let piglit = |name: &str| name.to_lowercase().replace('/', "@");
    let stem = corpus::name_of(path);
    let parts: Vec<&str> = stem.split('/').collect();
    let root = parts
        .iter()
        .rposition(|part| matches!(*part, "tests" | "generated_tests"));
    let below_root = parts[root.map_or(0, |root| root + 1)..].join("/");
    [
        name.to_owned(),
        paths::slashed(path),
        piglit(name),
        piglit(&below_root),
        stem,
    ]
}

/// A file of unanchored regular expressions, one a line.
#[derive(Clone, Debug)]
struct Patterns {
    path: PathBuf,
    set: RegexSet,
}

impl Patterns {
    fn read(path: &Path) -> Result<Patterns> {
        let text = files::read_text(path)?;
        let set = RegexSet::new(files::list_lines(&text).map(|(_, pattern)| pattern)).map_err(
            |error| {
                let bad =
                    files::list_lines(&text).find(|(_, pattern)| RegexSet::new([pattern]).is_err());
                Error::at(path, bad.map_or(1, |(line, _)| line), error)
            },
        )?;
        Ok(Patterns {
            path: path.to_owned(),
            set,
        })
    }

    fn matches(&self, name: &str, path: &Path) -> bool {
        // Not the whole path: a pattern must not match the folder that the corpus happens to be in.
        let [name, _, piglit, below_root, stem] = spellings(name, path);
        let below_root = (below_root.len() < stem.len()).then_some(below_root);
        [name, piglit]
            .into_iter()
            .chain(below_root)
            .any(|name| self.set.is_match(&name))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn baseline(text: &str) -> Result<Baseline, String> {
        let mut baseline = Baseline::default();
        baseline
            .add_statuses(Path::new("b.csv"), text)
            .map_err(|error| error.to_string())?;
        Ok(baseline)
    }

    #[test]
    fn a_test_is_found_by_any_of_its_names() {
        let record = Record {
            name: "ARB_x/Shift".into(),
            path: "/p/generated_tests/spec/ARB_x/Shift.shader_test".into(),
            profile: "soft64".into(),
            ..Record::default()
        };
        let expected = |text| baseline(text).unwrap().expected(&record);
        assert_eq!(
            expected("# why\r\n\r\nARB_x/Shift,Fail\r\n"),
            Some(Status::Fail)
        );
        assert_eq!(
            expected("  # why, oh why\nspec@arb_x@shift, crash, 0.25"),
            Some(Status::Crash)
        );
        assert_eq!(
            expected("ARB_x/Shift,Fail\nARB_x/Shift (soft64),Pass"),
            Some(Status::Pass)
        );
        assert_eq!(expected("Shift,Fail\nARB_x/Shift (unoptimized),Fail"), None);
    }

    #[test]
    fn a_bad_row_has_its_line() {
        for text in [
            "a,Fail\n\n# note\nb,Failed\nc,Fail\n",
            "a,Fail\r\n\r\n\r\nb;Fail",
        ] {
            assert!(
                baseline(text)
                    .unwrap_err()
                    .starts_with("b.csv:4: expected `name,Status`")
            );
        }
    }
}
