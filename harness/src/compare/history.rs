//! The committed statistics, commit by commit.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use indexmap::IndexSet;
use rustc_hash::FxHashMap;
use serde::Serialize;
use xxhash_rust::xxh3::Xxh3Default;

use super::Repository;
use super::git::Blobs;
use super::side::stored_records;
use crate::compare::stats::{DeltaOptions, Deltas, ShaderId, Table};
use crate::corpus::Selection;
use crate::error::{Error, Result};
use crate::judge::expect::Stored;
use crate::judge::{Change, expect};
use crate::record::{OrderedMap, Output, Record};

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
    /// The shaders whose statistics moved, the largest change first.
    pub(crate) moved_shaders: Vec<MovedShader>,
    /// The tests that its first parent has with other outputs.
    pub(crate) changed_outputs: Vec<String>,
}

#[derive(Serialize)]
pub(crate) struct MovedShader {
    #[serde(flatten)]
    pub(crate) id: ShaderId,
    pub(crate) changes: OrderedMap<Change>,
}

/// What one commit has stored.
#[derive(Default)]
struct Snapshot {
    table: Table,
    /// A hash of each test's outputs, by its label.
    outputs: BTreeMap<String, u64>,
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
                .map_or(Ok(Rc::default()), |parent| loader.snapshot(&parent))?;
            let own = loader.snapshot(&entry.hash)?;
            let table = &own.table;
            let deltas = Deltas::new(
                &parent.table,
                table,
                &DeltaOptions {
                    ignore_loops: true,
                    ..DeltaOptions::default()
                },
            )?;
            let shown = table.columns().filter(|name| options.measures(name));
            let stats: OrderedMap<Figure> = shown
                .map(|name| (name.to_owned(), figure(name, table, &deltas)))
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
                moved_shaders: moved_shaders(&deltas, options),
                changed_outputs: own.changed_outputs(&parent),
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

fn moved_shaders(deltas: &Deltas, options: &DeltaOptions) -> Vec<MovedShader> {
    let mut changes = BTreeMap::<&ShaderId, OrderedMap<Change>>::new();
    for measurement in deltas
        .measurements
        .iter()
        .filter(|it| options.measures(it.name))
    {
        for shader in measurement.changes() {
            let own = changes.entry(shader.id).or_default();
            own.insert(measurement.name.to_owned(), shader.change);
        }
    }
    let moved = changes.into_iter().map(|(id, changes)| MovedShader {
        id: id.clone(),
        changes,
    });
    let mut moved: Vec<_> = moved.collect();
    let largest = |shader: &MovedShader| {
        let sizes = shader.changes.iter().map(|(_, change)| change.magnitude());
        sizes.fold(0.0, f64::max)
    };
    moved.sort_by(|a, b| largest(b).total_cmp(&largest(a)));
    moved
}

impl Snapshot {
    fn changed_outputs(&self, parent: &Snapshot) -> Vec<String> {
        let differs =
            |&(test, own): &(&String, &u64)| parent.outputs.get(test).is_some_and(|old| old != own);
        let changed = self.outputs.iter().filter(differs);
        changed.map(|(test, _)| test.clone()).collect()
    }
}

/// Of the values alone, and not of how a version of snout shows them.
fn hash_of_outputs(outputs: &OrderedMap<Output>) -> u64 {
    let mut hasher = Xxh3Default::new();
    for (name, output) in outputs.iter() {
        hasher.update(name.as_bytes());
        match output.as_stored() {
            Output::Image(image) => hasher.update(&image.hash.0.to_le_bytes()),
            buffer => hasher.update(&serde_json::to_vec(&buffer).expect("a buffer is strings")),
        }
    }
    hasher.digest()
}

/// Loads commits' statistics. Neighbours share nearly all their files, so it keeps the last one's.
struct Loader<'a> {
    query: &'a Query<'a>,
    repository: &'a Repository,
    blobs: Blobs,
    /// The records in each file, by its path and hash, each with the hash of its outputs.
    files: FxHashMap<(String, String), Vec<(Record, u64)>>,
    /// The hash of the last folder, and what it holds.
    last: Option<(String, Rc<Snapshot>)>,
}

impl Loader<'_> {
    fn snapshot(&mut self, commit: &str) -> Result<Rc<Snapshot>> {
        let Some(tree) = self.repository.tree(commit) else {
            return Ok(Rc::default());
        };
        if let Some((_, snapshot)) = self.last.as_ref().filter(|(last, _)| *last == tree) {
            return Ok(snapshot.clone());
        }
        let mut files: Vec<(String, String)> = self.repository.files(&tree)?.into_iter().collect();
        files.sort_unstable();
        let (mut table, mut known) = (Table::default(), std::mem::take(&mut self.files));
        let mut outputs = BTreeMap::new();
        for file in files {
            let records = known
                .remove(&file)
                .map_or_else(|| self.records(commit, &file), Ok)?;
            for (record, hash) in &records {
                table.add_record(&record.label(), record);
                outputs.insert(record.label(), *hash);
            }
            self.files.insert(file, records);
        }
        table.retain(|id| self.query.options.has_stage(id));
        let snapshot = Rc::new(Snapshot { table, outputs });
        self.last = Some((tree, snapshot.clone()));
        Ok(snapshot)
    }

    /// The selected records of one file, each with a hash in place of its outputs.
    fn records(
        &mut self,
        commit: &str,
        (file, hash): &(String, String),
    ) -> Result<Vec<(Record, u64)>> {
        let name = expect::test_name(file).filter(|name| self.query.selection.matches(name));
        let Some(name) = name else {
            return Ok(Vec::new());
        };
        let path = PathBuf::from(format!("{commit:.12}:{}/{file}", self.repository.folder()));
        let mut records = stored_records(Stored::parse(name, &path, &self.blobs.read(hash)?))?;
        let only = self.query.profiles;
        records.retain(|record| only.is_empty() || only.contains(&record.profile));
        let summarize = |mut record: Record| {
            let hash = hash_of_outputs(&record.outputs.take().unwrap_or_default());
            (record, hash)
        };
        Ok(records.into_iter().map(summarize).collect())
    }
}
