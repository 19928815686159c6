//! Two tables joined: which shaders were helped or hurt, and by how much in all.

use std::collections::BTreeMap;

use serde::Serialize;
use snout_compiler::Stage;

use super::table::Row;
use super::{Conclusion, ShaderId, Table};
use crate::error::{Error, Result};
use crate::judge::Change;
use crate::paths::folder_of;

/// What to measure.
#[derive(Clone, Debug, Default)]
pub(crate) struct DeltaOptions {
    /// The statistics, or none for the usual ones.
    pub(crate) measurements: Vec<String>,
    /// Only shaders of this stage.
    pub(crate) stage: Option<String>,
    /// Keep the shaders whose number of loops changed in the totals.
    pub(crate) ignore_loops: bool,
}

impl DeltaOptions {
    pub(crate) fn measures(&self, statistic: &str) -> bool {
        let mut asked = self.measurements.iter();
        self.measurements.is_empty() || asked.any(|name| name.eq_ignore_ascii_case(statistic))
    }

    pub(crate) fn has_stage(&self, id: &ShaderId) -> bool {
        self.selects(&id.stage)
    }

    /// `FS` selects `FS SIMD8` and `FS SIMD16` too.
    pub(crate) fn selects(&self, stage: &str) -> bool {
        let mut names = stage.split(' ').chain([stage]);
        let wanted = self.stage.as_ref();
        wanted.is_none_or(|wanted| names.any(|name| name.eq_ignore_ascii_case(wanted)))
    }
}

/// One statistic of one shader that changed.
#[derive(Debug, Serialize)]
pub(crate) struct ShaderChange<'a> {
    #[serde(flatten)]
    pub(crate) id: &'a ShaderId,
    #[serde(flatten)]
    pub(crate) change: Change,
    /// Whether its source or its script changed too.
    pub(crate) edited: bool,
    /// Its spills and fills, if either changed: they often explain the rest.
    #[serde(skip)]
    pub(crate) spills_and_fills: Option<[Change; 2]>,
}

/// One statistic over all shaders that both sides have. The lists go from small changes to large.
#[derive(Debug, Default, Serialize)]
pub(crate) struct Measurement<'a> {
    pub(crate) name: &'a str,
    pub(crate) total: Change,
    /// The total of the shaders that were helped or hurt.
    pub(crate) affected: Change,
    /// The total without edited shaders, if there are both kinds.
    pub(crate) unedited: Option<Change>,
    pub(crate) helped: Vec<ShaderChange<'a>>,
    pub(crate) hurt: Vec<ShaderChange<'a>>,
    /// Changes that are in none of the above. Unrolling a loop adds instructions, and is no loss.
    pub(crate) loops_changed: Vec<ShaderChange<'a>>,
    pub(crate) conclusion: Option<Conclusion>,
}

impl<'a> Measurement<'a> {
    /// Whether any shader was helped or hurt.
    pub(crate) fn moved(&self) -> bool {
        !self.helped.is_empty() || !self.hurt.is_empty()
    }

    /// Every change, also those that the totals leave out.
    pub(crate) fn changes(&self) -> impl Iterator<Item = &ShaderChange<'a>> {
        self.helped
            .iter()
            .chain(&self.hurt)
            .chain(&self.loops_changed)
    }

    /// The conclusion in one word, or nothing where too few shaders changed to draw one.
    pub(crate) fn short_verdict(&self) -> &'static str {
        self.conclusion
            .as_ref()
            .map_or("", |conclusion| conclusion.effect)
    }

    /// shader-db gives these no statistics: they are too rare to have a meaningful mean.
    pub(crate) fn is_spills_or_fills(&self) -> bool {
        matches!(self.name, "spills" | "fills")
    }
}

/// The totals of one folder.
#[derive(Debug, Serialize)]
pub(crate) struct Folder<'a> {
    pub(crate) name: &'a str,
    pub(crate) shaders: usize,
    /// One for each measurement.
    pub(crate) totals: Vec<Change>,
}

/// A statistic that a shader has on one side only.
#[derive(Debug)]
pub(crate) struct OneSided<'a> {
    pub(crate) id: &'a ShaderId,
    pub(crate) name: &'a str,
    pub(crate) is_lost: bool,
    /// Whether the side that lacks it is of a format from before it.
    pub(crate) is_too_new: bool,
}

/// Everything in shader-db's report.
#[derive(Debug, Serialize)]
pub(crate) struct Deltas<'a> {
    /// How many shaders both sides have.
    pub(crate) shared: usize,
    pub(crate) measurements: Vec<Measurement<'a>>,
    pub(crate) folders: Vec<Folder<'a>>,
    pub(crate) lost: Vec<&'a ShaderId>,
    pub(crate) gained: Vec<&'a ShaderId>,
    pub(crate) cpu_seconds: Option<Change>,
    #[serde(skip)]
    pub(crate) one_sided: Vec<OneSided<'a>>,
}

/// A shader on both sides.
struct Shared<'a> {
    id: &'a ShaderId,
    rows: [&'a Row; 2],
}

/// A statistic's column in each table.
type Columns = [Option<usize>; 2];

impl Shared<'_> {
    fn change(&self, columns: Columns) -> Option<Change> {
        Some(Change {
            before: self.rows[0].get(columns[0])?,
            after: self.rows[1].get(columns[1])?,
        })
    }

    fn is_edited(&self) -> bool {
        let [before, after] = self.rows.map(|row| row.hashes);
        match (before, after) {
            ([Some(_), Some(_)], [Some(_), Some(_)]) => before != after,
            // A side with no hash of its script is of format version 1.
            ([Some(old), None], [Some(new), None]) => old != new,
            ([Some(old), _], [Some(new), _]) => !old.agrees_across_versions(new),
            _ => false,
        }
    }
}

impl<'a> Deltas<'a> {
    /// Fails if a measurement that was asked for is not on both sides, or the stage is unknown.
    pub(crate) fn new(before: &'a Table, after: &'a Table, options: &DeltaOptions) -> Result<Self> {
        let selected = |id: &ShaderId| options.has_stage(id);
        if let Some(stage) = &options.stage
            && !Stage::ALL
                .iter()
                .any(|known| known.short_name().eq_ignore_ascii_case(stage))
            && !before.rows.keys().chain(after.rows.keys()).any(selected)
        {
            let message = format!("no shader has the stage `{stage}`: name one such as FS or VS");
            return Err(Error::new(message));
        }
        let only_in = |this: &'a Table, other: &Table| {
            let ids = this
                .rows
                .keys()
                .filter(|id| selected(id) && !other.rows.contains_key(*id));
            let mut ids: Vec<&ShaderId> = ids.collect();
            ids.sort();
            ids
        };
        let shared = before.rows.iter().filter(|(id, _)| selected(id));
        let shared: Vec<Shared> = shared
            .filter_map(|(id, row)| {
                Some(Shared {
                    id,
                    rows: [row, after.rows.get(id)?],
                })
            })
            .filter(|Shared { rows, .. }| rows[0].counting.is_like(rows[1].counting))
            .collect();
        let join = Join {
            tables: [before, after],
            shared,
            ignore_loops: options.ignore_loops,
        };
        let names = join.measurement_names(&options.measurements)?;
        let cpu_seconds = Change {
            before: before.cpu_seconds,
            after: after.cpu_seconds,
        };
        Ok(Deltas {
            shared: join.shared.len(),
            measurements: names.iter().map(|name| join.measure(name)).collect(),
            folders: join.folders(&names),
            one_sided: join.one_sided(options),
            lost: only_in(before, after),
            gained: only_in(after, before),
            cpu_seconds: cpu_seconds.percent().map(|_| cpu_seconds),
        })
    }

    /// Whether both sides have the same shaders with the same figures.
    pub(crate) fn is_same(&self) -> bool {
        !self.any_change() && self.lost.is_empty() && self.gained.is_empty()
    }

    /// Whether any statistic of a shared shader changed.
    pub(crate) fn any_change(&self) -> bool {
        self.measurements
            .iter()
            .any(|measurement| measurement.changes().next().is_some())
    }
}

struct Join<'a> {
    tables: [&'a Table; 2],
    shared: Vec<Shared<'a>>,
    ignore_loops: bool,
}

impl<'a> Join<'a> {
    fn columns(&self, statistic: &str) -> Columns {
        self.tables
            .map(|table| table.columns.get_index_of(statistic))
    }

    fn measurement_names(&self, asked: &[String]) -> Result<Vec<&'a str>> {
        let [before, after] = self.tables;
        let on_both = |name: &&str| after.columns.contains(*name);
        if asked.is_empty() {
            let usual = before.usual_columns.unwrap_or(usize::MAX);
            let has_moved = |name| self.changes(name).any(|(_, change, _)| change.is_change());
            let columns = before.columns().enumerate();
            let shown = columns.filter(|&(index, name)| index < usual || has_moved(name));
            return Ok(shown.map(|(_, name)| name).filter(on_both).collect());
        }
        let known: Vec<&str> = before.columns().filter(on_both).collect();
        let find = |name: &String| {
            known
                .iter()
                .copied()
                .find(|known| known.eq_ignore_ascii_case(name))
                .ok_or_else(|| {
                    let known = known.join(", ");
                    Error::new(format!(
                        "`{name}` is not a measurement of both sides, which have: {known}"
                    ))
                })
        };
        asked.iter().map(find).collect()
    }

    fn one_sided(&self, options: &DeltaOptions) -> Vec<OneSided<'a>> {
        let [before, after] = self.tables;
        let new = after
            .columns()
            .filter(|name| !before.columns.contains(*name));
        let mut found = Vec::new();
        for name in before
            .columns()
            .chain(new)
            .filter(|it| options.measures(it))
        {
            let columns = self.columns(name);
            for Shared { id, rows } in &self.shared {
                let [had, has] = [0, 1].map(|side| rows[side].get(columns[side]).is_some());
                if had != has {
                    found.push(OneSided {
                        id,
                        name,
                        is_lost: had,
                        is_too_new: rows[usize::from(had)].counting.predates(name),
                    });
                }
            }
        }
        found
    }

    /// Each shader's change in a statistic, and whether that enters the totals.
    fn changes(&self, name: &str) -> impl Iterator<Item = (&Shared<'a>, Change, bool)> {
        let (columns, loops) = (self.columns(name), self.columns("loops"));
        let counts_always = self.ignore_loops || name == "loops";
        self.shared.iter().filter_map(move |shader| {
            let counts = counts_always || !shader.change(loops).is_some_and(Change::is_change);
            Some((shader, shader.change(columns)?, counts))
        })
    }

    fn measure(&self, name: &'a str) -> Measurement<'a> {
        let mut m = Measurement {
            name,
            ..Measurement::default()
        };
        let (spills, fills) = (self.columns("spills"), self.columns("fills"));
        let mut unedited = Change::default();
        let (mut any_edited, mut any_unedited) = (false, false);
        for (shader, change, counts) in self.changes(name) {
            let edited = shader.is_edited();
            any_edited |= edited;
            any_unedited |= !edited;
            if counts {
                m.total += change;
                unedited += if edited { Change::default() } else { change };
            }
            if !change.is_change() {
                continue;
            }
            let spills_and_fills = shader.change(spills).zip(shader.change(fills));
            let spills_and_fills = spills_and_fills
                .filter(|(s, f)| !m.is_spills_or_fills() && (s.is_change() || f.is_change()))
                .map(<[Change; 2]>::from);
            let list = match change.worse_by(name) {
                _ if !counts => &mut m.loops_changed,
                Some(_) => &mut m.hurt,
                None => &mut m.helped,
            };
            list.push(ShaderChange {
                id: shader.id,
                change,
                edited,
                spills_and_fills,
            });
        }
        for list in [&mut m.helped, &mut m.hurt, &mut m.loops_changed] {
            list.sort_by(|a, b| a.change.magnitude().total_cmp(&b.change.magnitude()));
        }
        let affected: Vec<Change> = m.helped.iter().chain(&m.hurt).map(|s| s.change).collect();
        affected.iter().for_each(|&change| m.affected += change);
        m.unedited = (any_edited && any_unedited).then_some(unedited);
        m.conclusion = Conclusion::of(name, &affected).filter(|_| !m.is_spills_or_fills());
        m
    }

    /// Totals for the folders at the first level where the tests' names part ways.
    fn folders(&self, names: &[&str]) -> Vec<Folder<'a>> {
        let tests = self.shared.iter().map(|shader| shader.id.test.as_str());
        let root = tests
            .map(folder_of)
            .reduce(common_folder)
            .unwrap_or_default()
            .len();
        let folder = |id: &'a ShaderId| {
            let end = id.test[root..]
                .find('/')
                .map_or(root.saturating_sub(1), |slash| root + slash);
            if end == 0 { "." } else { &id.test[..end] }
        };
        let mut folders = BTreeMap::new();
        for shader in &self.shared {
            let name = folder(shader.id);
            let new = || Folder {
                name,
                shaders: 0,
                totals: vec![Change::default(); names.len()],
            };
            folders.entry(name).or_insert_with(new).shaders += 1;
        }
        for (index, name) in names.iter().enumerate() {
            for (shader, change, _) in self.changes(name).filter(|&(_, _, counts)| counts) {
                folders
                    .entry(folder(shader.id))
                    .and_modify(|f| f.totals[index] += change);
            }
        }
        folders.into_values().collect()
    }
}

fn common_folder<'a>(mut a: &'a str, b: &str) -> &'a str {
    while !b.starts_with(a) {
        a = folder_of(&a[..a.len() - 1]);
    }
    a
}
