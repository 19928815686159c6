//! The cases of one stage: those that it had, and those that a search adds.

use rustc_hash::FxHashSet;
use snout_compiler::alone::{Aim, Goal, Launch, SpecConstant};
use snout_compiler::{Alone, Api, CompileError, Pipeline, ProgramSource, Stage};
use snout_device::{Device, Options};

use super::choose::choose;
use super::identity::Table;
use super::rig::Rig;
use super::search::{Progress, is_too_much, search};
use super::subject::{Hits, Subject};
use super::trial::Trial;
use crate::formats::MadeUp;
use crate::record::{Case, Hash, OrderedMap, Recipe, Spread};
use crate::session::Result;

/// The work of a search with the program's own constants, and of one with others. A unit is about
/// one lane of one operation.
const BUDGET: u64 = 1 << 31;
const BUDGET_OF_OTHERS: u64 = 1 << 30;
const BUDGET_OF_ANOTHER: u64 = BUDGET_OF_OTHERS / 8;
/// What compiling a subject counts as, for each of its goals.
const COST_OF_A_GOAL: u64 = 100_000;

/// The most cases that one `bless` adds to a stage with one choice of constants.
const MOST_DRAWS: usize = 16;
const MOST_DISPATCHES: usize = 10;
/// The most that a stage ever has.
const MOST_CASES: usize = 48;

pub(super) struct Casebook<'a> {
    source: &'a ProgramSource<'a>,
    pipeline: &'a Pipeline,
    made_up: MadeUp<'a>,
    pub(super) stage: Stage,
    earlier: Option<&'a Recipe>,
    pub(super) code: Hash,
    pub(super) table: Table,
    /// The first has the program's own constants.
    pub(super) subjects: Vec<Subject<'a>>,
    pub(super) cases: Vec<Case>,
}

impl<'a> Casebook<'a> {
    /// One with the cases that the stage had, if any.
    pub(super) fn open(
        source: &'a ProgramSource<'a>,
        stage: Stage,
        pipeline: &'a Pipeline,
        made_up: MadeUp<'a>,
    ) -> Result<Casebook<'a>, CompileError> {
        let earlier = made_up.earlier.and_then(|it| it.get(stage.short_name()));
        let alone = Alone::new(source, stage, Vec::new(), pipeline)?;
        let code = Hash(alone.code());
        let are_outputs_placed = source.api == Api::Vulkan && stage == Stage::Fragment;
        let table =
            |it: &Recipe| Table::new(alone.interface(), it, it.code == code, are_outputs_placed);
        let mut book = Casebook {
            source,
            pipeline,
            made_up,
            stage,
            earlier,
            code,
            table: earlier.map(table).unwrap_or_default(),
            subjects: Vec::new(),
            cases: Vec::new(),
        };
        let subject = book.subject(alone, OrderedMap::default())?;
        book.subjects.push(subject);
        let stored = earlier.map_or(&[][..], |it| &it.cases);
        for case in stored.iter().take(MOST_CASES) {
            // A case is gone with a constant that can no longer have its value.
            if book.subject_of(case).is_none() {
                let subject = book.specialize(case.constants.clone());
                book.subjects.extend(subject);
            }
        }
        let fits = |case: &&Case| {
            let launch = book.subject_of(case).map(|it| it.interface().launch);
            launch.is_some_and(|it| {
                matches!(it, Launch::Dispatch { .. }) == case.samples.0.is_empty()
            })
        };
        let cases = stored.iter().take(MOST_CASES).filter(fits);
        book.cases = cases.map(|case| book.with_new_names(case)).collect();
        Ok(book)
    }

    fn subject(
        &mut self,
        alone: Alone<'a>,
        constants: OrderedMap<i64>,
    ) -> Result<Subject<'a>, CompileError> {
        self.table.extend(alone.interface(), self.earlier);
        Subject::new(
            alone,
            constants,
            &self.table,
            self.seed(),
            self.made_up.pins,
        )
    }

    fn specialize(&mut self, constants: OrderedMap<i64>) -> Option<Subject<'a>> {
        let values = constants
            .iter()
            .map(|(key, &value)| (key.to_owned(), value));
        let alone = Alone::new(self.source, self.stage, values.collect(), self.pipeline).ok()?;
        self.subject(alone, constants).ok()
    }

    fn seed(&self) -> u64 {
        self.made_up.seed.unwrap_or(0)
    }

    fn with_new_names(&self, case: &Case) -> Case {
        let renamed = |(name, spread): (&str, &Spread)| {
            Some((self.table.successors.get(name)?.clone(), spread.clone()))
        };
        Case {
            set: case.set.iter().filter_map(renamed).collect(),
            ..case.clone()
        }
    }

    fn subject_of(&self, case: &Case) -> Option<&Subject<'a>> {
        self.subjects
            .iter()
            .find(|it| it.constants == case.constants)
    }

    pub(super) fn cases_of(&self, subject: &Subject<'_>) -> impl Iterator<Item = &Case> {
        self.cases
            .iter()
            .filter(|it| it.constants == subject.constants)
    }

    /// Whether to search: for a stage that had no cases, or whose code `bless` finds changed.
    pub(super) fn is_due(&self) -> bool {
        self.earlier.is_none_or(|it| {
            self.made_up.extends && (it.code != self.code || it.cases.len() != self.cases.len())
        })
    }

    /// Runs each case of each subject on its probe. The trials are by subject.
    pub(super) fn try_all(
        &self,
        cpu: &mut dyn Device,
        options: &Options,
    ) -> Result<Vec<Vec<Trial>>> {
        let mut all = Vec::new();
        for subject in &self.subjects {
            let mut rig = Rig::new(cpu, options, subject, &subject.probe_module)?;
            let cases = self.cases_of(subject);
            let trials = cases.map(|case| Trial::run(&mut rig, subject, case.clone()));
            all.push(trials.collect::<Result<_>>()?);
        }
        Ok(all)
    }

    /// Drops the cases that no longer end, and adds cases for the goals that the others miss.
    pub(super) fn extend(&mut self, cpu: &mut dyn Device, options: &Options) -> Result<()> {
        let mut met = Met::default();
        let mut endless = Vec::new();
        for subject in &self.subjects {
            let mut progress = Progress::default();
            for case in self.cases_of(subject) {
                let mut rig = Rig::new(cpu, options, subject, &subject.probe_module)?;
                match Trial::run(&mut rig, subject, case.clone()) {
                    Err(error) if is_too_much(&error) => endless.push(case.case),
                    ran => _ = progress.add(&ran?),
                }
            }
            met.add(subject, &progress);
        }
        self.cases.retain(|it| !endless.contains(&it.case));
        let subject = self.subjects.remove(0);
        let is_first = self.cases_of(&subject).next().is_none();
        self.add_cases(cpu, &subject, &mut met, is_first, &mut { BUDGET })?;
        self.subjects.insert(0, subject);
        self.vary_constants(cpu, &mut met)
    }

    /// Says whether it added any.
    fn add_cases(
        &mut self,
        cpu: &mut dyn Device,
        subject: &Subject<'_>,
        met: &mut Met,
        is_needed: bool,
        budget: &mut u64,
    ) -> Result<bool> {
        let mut progress = met.of(subject);
        let pool = search(cpu, subject, &progress, self.seed(), budget)?;
        let most = match subject.interface().launch {
            _ if !subject.constants.is_empty() => 3,
            Launch::Dispatch { .. } => MOST_DISPATCHES,
            _ => MOST_DRAWS,
        };
        let room = most.min(MOST_CASES.saturating_sub(self.cases.len()));
        let is_varied = is_needed && subject.constants.is_empty();
        let mut cases = choose(&pool, &mut progress, is_varied, room);
        if cases.is_empty() && is_needed {
            cases = choose(&pool, &mut Progress::default(), false, room.min(1));
        }
        met.add(subject, &progress);
        // A number is never used again, or outputs would be held against those of other inputs.
        let stored = self.earlier.into_iter().flat_map(|it| &it.cases);
        let last = stored.chain(&self.cases).map(|it| it.case).max();
        let numbered = (last.unwrap_or(0).saturating_add(1)..).zip(cases);
        let before = self.cases.len();
        self.cases
            .extend(numbered.map(|(case, it)| Case { case, ..it }));
        Ok(self.cases.len() > before)
    }

    /// Tries the other value of each boolean. Integers are tried while some code waits for one.
    fn vary_constants(&mut self, cpu: &mut dyn Device, met: &mut Met) -> Result<()> {
        let mut budget = BUDGET_OF_OTHERS;
        let mut base = 0;
        while let Some(start) = self.subjects.get(base).map(|it| it.constants.clone()) {
            for (constant, value) in self.other_values(base) {
                let is_needed = constant.is_bool && base == 0;
                let mut constants = start.clone();
                constants.insert(constant.key, value);
                let is_known = self
                    .subjects
                    .iter()
                    .any(|it| has_same(&it.constants, &constants));
                if is_known
                    || !is_needed && (budget == 0 || !met.lacks_by_constants(&self.subjects[0]))
                {
                    continue;
                }
                let names = self.table.identities.clone();
                let cost = COST_OF_A_GOAL * self.subjects[0].goals().len() as u64;
                budget = budget.saturating_sub(cost);
                let Some(subject) = self.specialize(constants) else {
                    continue;
                };
                let is_needed = is_needed && Hash(subject.alone.code()) != self.code;
                let mut own = BUDGET_OF_ANOTHER;
                let is_promising = is_needed || met.would_gain(&subject);
                if is_promising && self.add_cases(cpu, &subject, met, is_needed, &mut own)? {
                    self.subjects.push(subject);
                } else {
                    self.table.identities = names;
                }
                budget = budget.saturating_sub(BUDGET_OF_ANOTHER - own);
            }
            base += 1;
        }
        Ok(())
    }

    /// Values to try on top of a subject's, the likeliest first. What the user gives stays.
    fn other_values(&self, subject: usize) -> Vec<(SpecConstant, i64)> {
        let is_given = |key: &str| {
            let mut ids = self.source.constants.iter().map(|it| it.0.to_string());
            ids.any(|it| it == key) || self.source.named_constants.iter().any(|it| it.0 == key)
        };
        let subject = &self.subjects[subject];
        let is_free =
            |it: &&SpecConstant| !is_given(&it.key) && subject.constants.get(&it.key).is_none();
        let (flags, numbers): (Vec<_>, Vec<_>) = subject
            .interface()
            .constants
            .iter()
            .filter(is_free)
            .partition(|it| it.is_bool);
        let mut values: Vec<_> = flags.iter().map(|&it| (it.clone(), 1 - it.value)).collect();
        let guesses: [fn(i64) -> i64; 7] =
            [|it| it + 1, |_| 0, |_| 2, |_| 1, |_| 3, |it| it * 2, |_| 4];
        for guess in guesses {
            for &constant in &numbers {
                let candidate = (
                    constant.clone(),
                    guess(constant.value.clamp(-(1 << 30), 1 << 30)),
                );
                if candidate.1 != constant.value && !values.contains(&candidate) {
                    values.push(candidate);
                }
            }
        }
        values
    }
}

fn has_same(a: &OrderedMap<i64>, b: &OrderedMap<i64>) -> bool {
    a.zip(b).all(|(_, a, b)| a == b)
}

/// The keys of the goals that are met under any constants, and of those that are met well.
#[derive(Default)]
pub(super) struct Met([FxHashSet<u64>; 2]);

impl Met {
    pub(super) fn add(&mut self, subject: &Subject<'_>, progress: &Progress) {
        for (keys, hits) in self.0.iter_mut().zip([&progress.met, &progress.well_met]) {
            let met = subject.keys.iter().enumerate().filter(|it| hits.has(it.0));
            keys.extend(met.map(|it| *it.1));
        }
    }

    pub(super) fn of(&self, subject: &Subject<'_>) -> Progress {
        let hits =
            |keys: &FxHashSet<u64>| Hits::of(subject.keys.iter().map(|it| keys.contains(it)));
        let [met, well_met] = self.0.each_ref().map(hits);
        Progress { met, well_met }
    }

    /// The stretches that have not run, though the code around them has.
    fn frontier<'s>(&self, subject: &'s Subject<'_>) -> impl Iterator<Item = &'s Goal> {
        let met = self.of(subject).met;
        let goals = subject.goals().iter().enumerate();
        let missed = goals.filter(move |(index, goal)| {
            goal.aim == Aim::Reach && !met.has(*index) && goal.within.is_none_or(|it| met.has(it))
        });
        missed.map(|it| it.1)
    }

    fn lacks_by_constants(&self, subject: &Subject<'_>) -> bool {
        self.frontier(subject).any(|it| it.is_taken == Some(false))
    }

    fn would_gain(&self, subject: &Subject<'_>) -> bool {
        self.frontier(subject).any(|it| it.is_taken == Some(true))
    }
}
