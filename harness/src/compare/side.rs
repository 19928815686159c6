//! One side of a comparison, from wherever it comes.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use super::{Repository, log};
use crate::corpus::{Selection, Test};
use crate::error::{Error, InFile, Result};
use crate::expect::{self, Store};
use crate::harness::{Harness, Mode};
use crate::record::{Record, results};
use crate::stats::Table;
use crate::{files, report};

/// A test's name and a profile.
pub(super) type Key = (String, String);

/// A record kept as its JSON, which takes a fraction of the memory.
pub(super) struct Packed(Box<str>);

impl Packed {
    fn new(record: &Record) -> Packed {
        Packed(
            serde_json::to_string(record)
                .expect("a record's keys are strings")
                .into(),
        )
    }

    pub(super) fn unpack(&self) -> Record {
        serde_json::from_str(&self.0).expect("a record reads back")
    }
}

/// The records of one side, or the figures of a log.
#[derive(Default)]
pub(crate) struct Side {
    /// What reports call it.
    pub(crate) label: String,
    pub(super) records: BTreeMap<Key, Packed>,
    pub(super) log: Table,
    /// A folder that `--dump-ir` filled for it.
    pub(crate) ir: Option<PathBuf>,
}

impl Side {
    fn new(label: impl Into<String>) -> Side {
        Side {
            label: label.into(),
            ..Side::default()
        }
    }

    /// Returns the record that it replaces.
    fn add(&mut self, record: &Record) -> Option<Packed> {
        let key = (record.name.clone(), record.profile.clone());
        self.records.insert(key, Packed::new(record))
    }

    /// A run of these tests, now.
    pub(crate) fn from_run(label: &str, harness: &Harness, tests: &[Test]) -> Result<Side> {
        let mut side = Side {
            ir: harness.dumps.ir.clone(),
            ..Side::new(label)
        };
        let bar = report::progress_bar(tests.len());
        harness.in_order(
            tests,
            |test| harness.execute(test, Mode::Capture),
            |records| {
                records.iter().for_each(|record| drop(side.add(record)));
                bar.inc(1);
                Ok(())
            },
        )?;
        Ok(side)
    }

    /// A results file or a shader-db log.
    pub(crate) fn from_file(path: &Path) -> Result<Side> {
        Side::from_bytes(path, &fs::read(path).in_file(path)?)
    }

    pub(crate) fn from_bytes(path: &Path, bytes: &[u8]) -> Result<Side> {
        let mut side = Side::new(path.to_string_lossy());
        let text = files::decode(bytes);
        if text.trim_start().starts_with('{') {
            for line in results::parse(path, &text) {
                let (line, record) = line?;
                if side
                    .add(&record)
                    .is_some_and(|old| old.0 != Packed::new(&record).0)
                {
                    return Err(Error::at(path, line, results::conflict(&record)));
                }
            }
            return Ok(side);
        }
        side.log = log::parse(&anstream::adapter::strip_str(&text).to_string());
        if side.log.is_empty() {
            let message = "no shader lines: it is neither a shader-db log nor a results file";
            return Err(Error::in_file(path, message));
        }
        Ok(side)
    }

    /// A folder of expectations.
    pub(crate) fn from_folder(folder: &Path) -> Result<Side> {
        let mut side = Side::new(folder.to_string_lossy());
        let store = Store::new(folder.to_owned());
        for name in store.names(|_| true)? {
            let path = store.path(&name);
            for mut record in stored_records(&name, &path, &fs::read(&path).in_file(&path)?)? {
                expect::attach_pictures(&mut record, |file| {
                    fs::read(files::below(folder, file)).ok()
                });
                side.add(&record);
            }
        }
        Ok(side)
    }

    /// The expectations that were committed at a revision.
    pub(crate) fn from_revision(repository: &Repository, revision: &str) -> Result<Side> {
        let mut side = Side::new(revision);
        let Some(tree) = repository.tree(&repository.commit(revision)?) else {
            return Ok(side);
        };
        let (files, mut blobs) = (repository.files(&tree)?, repository.blobs()?);
        for (file, hash) in &files {
            let Some(name) = expect::test_name(file) else {
                continue;
            };
            let path = PathBuf::from(format!("{revision}:{}/{file}", repository.folder()));
            for mut record in stored_records(name, &path, &blobs.read(hash)?)? {
                expect::attach_pictures(&mut record, |file| blobs.read(files.get(file)?).ok());
                side.add(&record);
            }
        }
        Ok(side)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.records.is_empty() && self.log.is_empty()
    }

    /// Its profile, if it has only one.
    pub(crate) fn single_profile(&self) -> Option<&str> {
        let mut profiles = self.records.keys().map(|(_, profile)| profile.as_str());
        profiles
            .next()
            .filter(|&first| profiles.all(|profile| profile == first))
    }

    pub(crate) fn keep_profiles(&mut self, profiles: &[String]) {
        self.records
            .retain(|(_, profile), _| profiles.contains(profile));
    }

    pub(crate) fn keep_selected(&mut self, selection: &Selection) {
        self.records.retain(|(name, _), _| selection.matches(name));
        self.log.retain(|id| selection.matches(&id.test));
    }
}

/// The records in a YAML file of an expectations folder: none, if it is somebody else's file.
pub(super) fn stored_records(name: &str, path: &Path, bytes: &[u8]) -> Result<Vec<Record>> {
    let text = files::decode(bytes);
    let mut records = match expect::parse(name, path, &text) {
        Err(_) if !expect::resembles_expectation(&text) => Vec::new(),
        parsed => parsed?,
    };
    // `bless` takes no failure that is not marked.
    for record in records
        .iter_mut()
        .filter(|record| record.status.is_failure())
    {
        record.xfail = Some(String::new());
    }
    Ok(records)
}
