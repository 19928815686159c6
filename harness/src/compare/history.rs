//! The committed statistics, commit by commit.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use indexmap::IndexSet;
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::Repository;
use super::git::Blobs;
use super::side::stored_records;
use crate::compare::stats::{DeltaOptions, Deltas, Table};
use crate::corpus::Selection;
use crate::error::{Error, Result};
use crate::judge::expect;
use crate::judge::expect::Stored;
use crate::record::{OrderedMap, Record};

/// One statistic at one commit.
#[derive(Clone, Copy, Default, Serialize)]
pub(crate) struct Figure {
    /// The sum over all shaders.
    pub(crate) total: f64,
    /// The change in the shaders that the first parent has too: a new test moves nothing.
    pub(crate) change: f64,
    pub(crate) helped: usize,
    pub(crate) hurt: usize,
}

impl Figure {
    pub(crate) fn moved(&self) -> bool {
        self.helped + self.hurt > 0
    }
}

#[derive(Serialize)]
pub(crate) struct Commit {
    pub(crate) hash: String,
    pub(crate) short_hash: String,
    pub(crate) subject: String,
    /// Whether any statistic of any shader differs from the first parent's.
    pub(crate) moved: bool,
    pub(crate) shaders: usize,
    pub(crate) gained: usize,
    pub(crate) lost: usize,
    pub(crate) stats: OrderedMap<Figure>,
}

/// The commits of a range, oldest first.
#[derive(Serialize)]
pub(crate) struct History {
    pub(crate) range: String,
    /// The statistics to show.
    pub(crate) measurements: Vec<String>,
    pub(crate) commits: Vec<Commit>,
}

/// Which commits to read, and what of each.
pub(crate) struct Query<'a> {
    pub(crate) range: &'a str,
    pub(crate) first_parent: bool,
    pub(crate) selection: &'a Selection,
    /// With none, all profiles.
    pub(crate) profiles: &'a [String],
    pub(crate) options: &'a DeltaOptions,
}

impl History {
    /// Reads the expectations in `folder`. `progress` gets how many commits are done, and of how many.
    pub(crate) fn read(
        folder: &Path,
        query: &Query,
        progress: impl Fn(usize, usize),
    ) -> Result<History> {
        let Query { range, options, .. } = *query;
        let repository = Repository::containing(folder)?;
        let entries = repository.log(range, query.first_parent)?;
        if entries.is_empty() {
            return Err(Error::new(format!("the range `{range}` has no commits")));
        }
        let mut loader = Loader {
            query,
            blobs: repository.blobs()?,
            repository: &repository,
            files: FxHashMap::default(),
            last: None,
        };
        let (mut commits, mut names) = (Vec::new(), IndexSet::new());
        let count = entries.len();
        for entry in entries {
            progress(commits.len(), count);
            let parent = entry
                .first_parent
                .map_or(Ok(Rc::default()), |parent| loader.table(&parent))?;
            let table = loader.table(&entry.hash)?;
            let deltas = Deltas::new(
                &parent,
                &table,
                &DeltaOptions {
                    ignore_loops: true,
                    ..DeltaOptions::default()
                },
            )?;
            let shown = table.columns().filter(|name| options.measures(name));
            let stats: OrderedMap<Figure> = shown
                .map(|name| (name.to_owned(), figure(name, &table, &deltas)))
                .collect();
            names.extend(stats.iter().map(|(name, _)| name.to_owned()));
            let moved = stats.iter().any(|(_, figure)| figure.moved());
            commits.push(Commit {
                hash: entry.hash,
                short_hash: entry.short_hash,
                subject: entry.subject,
                moved,
                shaders: table.len(),
                gained: deltas.gained.len(),
                lost: deltas.lost.len(),
                stats,
            });
        }
        if commits.iter().all(|commit| commit.shaders == 0) {
            let folder = repository.folder();
            return Err(Error::new(format!(
                "no test selected: no commit of `{range}` has one in `{folder}`"
            )));
        }
        if let Some(name) = options
            .measurements
            .iter()
            .find(|name| !names.contains(*name))
        {
            return Err(Error::new(format!(
                "no commit of `{range}` has the measurement `{name}`"
            )));
        }
        Ok(History {
            range: range.to_owned(),
            measurements: names.into_iter().collect(),
            commits,
        })
    }
}

fn figure(name: &str, table: &Table, deltas: &Deltas) -> Figure {
    let total = table.total(name);
    match deltas.measurements.iter().find(|m| m.name == name) {
        Some(m) => Figure {
            total,
            change: m.affected.absolute(),
            helped: m.helped.len(),
            hurt: m.hurt.len(),
        },
        None => Figure {
            total,
            ..Figure::default()
        },
    }
}

/// Loads commits' statistics. Neighbours share nearly all their files, so it keeps the last one's.
struct Loader<'a> {
    query: &'a Query<'a>,
    repository: &'a Repository,
    blobs: Blobs,
    /// The records in each file, by its path and hash.
    files: FxHashMap<(String, String), Vec<Record>>,
    /// The hash of the last folder, and its table.
    last: Option<(String, Rc<Table>)>,
}

impl Loader<'_> {
    fn table(&mut self, commit: &str) -> Result<Rc<Table>> {
        let Some(tree) = self.repository.tree(commit) else {
            return Ok(Rc::default());
        };
        if let Some((_, table)) = self.last.as_ref().filter(|(last, _)| *last == tree) {
            return Ok(table.clone());
        }
        let mut files: Vec<(String, String)> = self.repository.files(&tree)?.into_iter().collect();
        files.sort_unstable();
        let (mut table, mut known) = (Table::default(), std::mem::take(&mut self.files));
        for file in files {
            let records = known
                .remove(&file)
                .map_or_else(|| self.records(commit, &file), Ok)?;
            records
                .iter()
                .for_each(|record| table.add_record(&record.label(), record));
            self.files.insert(file, records);
        }
        table.retain(|id| self.query.options.has_stage(id));
        let table = Rc::new(table);
        self.last = Some((tree, table.clone()));
        Ok(table)
    }

    /// The selected records of one file, without their outputs.
    fn records(&mut self, commit: &str, (file, hash): &(String, String)) -> Result<Vec<Record>> {
        let name = expect::test_name(file).filter(|name| self.query.selection.matches(name));
        let Some(name) = name else {
            return Ok(Vec::new());
        };
        let path = PathBuf::from(format!("{commit:.12}:{}/{file}", self.repository.folder()));
        let mut records = stored_records(Stored::parse(name, &path, &self.blobs.read(hash)?))?;
        let only = self.query.profiles;
        records.retain(|record| only.is_empty() || only.contains(&record.profile));
        records.iter_mut().for_each(|record| record.outputs = None);
        Ok(records)
    }
}
