//! One side of a comparison, from wherever it comes.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use super::{Corpus, Repository, log};
use crate::compare::stats::Table;
use crate::corpus::Selection;
use crate::error::{Error, InFile, Result};
use crate::files;
use crate::judge::expect::{self, Store, Stored};
use crate::paths;
use crate::record::{Record, Seeds, results};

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

/// What a side has to tell.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Contents {
    /// A record for each test. There may be none, as in an empty shard.
    #[default]
    Records,
    /// Only statistics.
    Log,
    /// Nothing: it is a folder or a revision with no expectation.
    Nothing,
}

/// The records of one side, or the figures of a log.
#[derive(Default)]
pub(crate) struct Side {
    /// What reports call it.
    pub(crate) label: String,
    pub(crate) contents: Contents,
    /// Whether it was asked for as `profile:NAME`.
    pub(crate) is_profile: bool,
    /// The YAML files that are no expectations, by the test that they would be for.
    unrelated: BTreeMap<String, Error>,
    /// Whether any record was made with random inputs.
    has_seeds: bool,
    pub(super) records: BTreeMap<Key, Packed>,
    pub(super) log: Table,
    /// A folder that `--dump-ir` filled for it.
    pub(crate) ir: Option<PathBuf>,
    pub(crate) corpus: Corpus,
}

impl Side {
    pub(crate) fn new(label: impl Into<String>) -> Side {
        Side {
            label: label.into(),
            ..Side::default()
        }
    }

    /// Says whether it replaced a different record of the same test and profile.
    pub(crate) fn add(&mut self, record: &Record) -> bool {
        self.has_seeds |= record.random_inputs.is_some();
        let key = (record.name.clone(), record.profile.clone());
        let packed = Packed::new(record);
        let is_conflict = self.records.get(&key).is_some_and(|old| old.0 != packed.0);
        self.records.insert(key, packed);
        is_conflict
    }

    /// The records of one test.
    pub(super) fn records_of(&self, name: &str) -> impl Iterator<Item = Record> {
        let from_first = self.records.range((name.to_owned(), String::new())..);
        let own = from_first.take_while(move |((test, _), _)| test == name);
        own.map(|(_, record)| record.unpack())
    }

    /// Those of a test's random inputs.
    pub(crate) fn seeds(&self, name: &str) -> Seeds {
        match self.has_seeds {
            true => Seeds::of(&self.records_of(name).collect::<Vec<_>>()),
            false => Seeds::default(),
        }
    }

    /// A results file or a shader-db log.
    pub(crate) fn from_file(path: &Path) -> Result<Side> {
        Side::from_bytes(path, &fs::read(path).in_file(path)?)
    }

    pub(crate) fn from_bytes(path: &Path, bytes: &[u8]) -> Result<Side> {
        let mut side = Side::new(path.to_string_lossy());
        let text = files::text(path, bytes)?;
        if matches!(text.trim_start().chars().next(), None | Some('{')) {
            for line in results::parse(path, &text) {
                let (line, record) = line?;
                if side.add(&record) {
                    return Err(Error::at(path, line, results::conflict(&record)));
                }
            }
            return Ok(side);
        }
        side.contents = Contents::Log;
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
            let stored = Stored::parse(&name, &path, &fs::read(&path).in_file(&path)?);
            if let (Corpus::Unknown, Stored::Sound(expectation)) = (&side.corpus, &stored) {
                side.corpus = Corpus::Folder(folder.join(expectation.way_to_corpus()));
            }
            for mut record in side.read(&name, stored)? {
                expect::attach_pictures(&mut record, |file| {
                    fs::read(paths::below(folder, file)).ok()
                });
                side.add(&record);
            }
        }
        Ok(side.of_expectations())
    }

    /// The expectations that were committed at a revision.
    pub(crate) fn from_revision(repository: &Repository, revision: &str) -> Result<Side> {
        let mut side = Side::new(revision);
        let Some(tree) = repository.tree(&repository.commit(revision)?) else {
            return Ok(side.of_expectations());
        };
        let (files, mut blobs) = (repository.files(&tree)?, repository.blobs()?);
        for (file, hash) in &files {
            let Some(name) = expect::test_name(file) else {
                continue;
            };
            let path = PathBuf::from(format!("{revision}:{}/{file}", repository.folder()));
            for mut record in side.read(name, Stored::parse(name, &path, &blobs.read(hash)?))? {
                expect::attach_pictures(&mut record, |file| blobs.read(files.get(file)?).ok());
                side.add(&record);
            }
        }
        Ok(side.of_expectations())
    }

    fn read(&mut self, name: &str, stored: Stored) -> Result<Vec<Record>> {
        if let Stored::Unrelated(error) = &stored {
            self.unrelated.insert(name.to_owned(), error.clone());
        }
        stored_records(stored)
    }

    /// What looks like somebody else's file is a ruined expectation, if the other side has its test.
    pub(crate) fn check_readable(&self, other: &Side) -> Result<()> {
        let mut files = self.unrelated.iter();
        match files.find(|(name, _)| other.records_of(name).next().is_some()) {
            Some((_, error)) => Err(error.clone()),
            None => Ok(()),
        }
    }

    fn of_expectations(mut self) -> Side {
        if self.records.is_empty() {
            self.contents = Contents::Nothing;
        }
        self
    }

    /// The name of each test, or the path of each shader in a log.
    pub(crate) fn names(&self) -> impl Iterator<Item = &String> + Clone {
        let tests = self.records.keys().map(|(name, _)| name);
        tests.chain(self.log.tests())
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
pub(super) fn stored_records(stored: Stored) -> Result<Vec<Record>> {
    let mut records = match stored {
        Stored::Sound(expectation) => expectation.records,
        Stored::Missing | Stored::Unrelated(_) => Vec::new(),
        Stored::Damaged { error, .. } | Stored::Inaccessible(error) => return Err(error),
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
