//! Looks for cases that meet a subject's goals, within a budget of counted work.
//!
//! It starts with fresh seeds. Then it takes the goals that are missed in turn, and for each changes
//! a case that gets near it. A case that meets more is kept, to be changed in its turn. No clock is
//! read, so the result is the same on any machine.

use snout_compiler::alone::{Aim, Launch};
use snout_device::{Device, Error as DeviceError, Options};

use super::data::STYLES;
use super::mutate::Mutator;
use super::rig::Rig;
use super::subject::{Hits, Subject};
use super::trial::Trial;
use crate::record::{Case, Samples};
use crate::session::{Error, Result};

/// The steps of an invocation. The later limits are for a shader that never ends within the first.
pub(super) const STEP_LIMITS: [u64; 3] = [1 << 16, 1 << 20, 1 << 23];

/// The seeds that are tried before anything is changed.
const FRESH_SEEDS: u32 = 3 * STYLES;

/// An operation takes the device as long for so many lanes again as it has.
const OVERHEAD_IN_LANES: u64 = 200;
const COST_OF_A_RUN: u64 = 100_000;

/// How often a goal is aimed at, while nothing meets it and while only implausible samples do.
fn tries(aim: Aim) -> [u32; 2] {
    match aim {
        Aim::Reach | Aim::Change => [96, 24],
        Aim::Hold | Aim::Fail | Aim::Repeat | Aim::Access => [48, 8],
        Aim::Tie | Aim::Show => [12, 3],
        _ => [24, 6],
    }
}

/// The goals that are met, and those that a plausible sample meets.
#[derive(Clone, Default)]
pub(super) struct Progress {
    pub(super) met: Hits,
    pub(super) well_met: Hits,
}

impl Progress {
    /// Says whether the trial adds anything.
    pub(super) fn add(&mut self, trial: &Trial) -> bool {
        let before = self.met.count() + self.well_met.count();
        self.met.add(&trial.met);
        self.well_met.add(&trial.well_met);
        self.met.count() + self.well_met.count() > before
    }
}

struct Search<'a, 'r> {
    subject: &'a Subject<'a>,
    rig: Rig<'r>,
    mutator: Mutator<'a>,
    progress: Progress,
    pool: Vec<Trial>,
    step_limit: u64,
    executed: u64,
    budget: &'a mut u64,
}

/// Gives the trials that are worth choosing from. `budget` is lowered by the work done.
pub(super) fn search(
    device: &mut dyn Device,
    subject: &Subject<'_>,
    progress: &Progress,
    seed: u64,
    budget: &mut u64,
) -> Result<Vec<Trial>> {
    for (attempt, step_limit) in STEP_LIMITS.into_iter().enumerate() {
        let mut options = Options::default();
        options.step_limit = step_limit;
        options.work_limit = u64::MAX / 2;
        let mut search = Search {
            subject,
            rig: Rig::new(device, &options, subject, &subject.probe_module)?,
            mutator: Mutator::new(subject, seed),
            progress: progress.clone(),
            pool: Vec::new(),
            step_limit,
            executed: 0,
            budget,
        };
        search.start(FRESH_SEEDS >> (2 * attempt))?;
        if !search.pool.is_empty() {
            search.pursue()?;
            return Ok(search.pool);
        }
    }
    Ok(Vec::new())
}

/// Whether a case asked too much of a device, which another need not.
pub(super) fn is_too_much(error: &Error) -> bool {
    use DeviceError::{Limit, StepLimit, WorkLimit};
    matches!(
        error,
        Error::Device(StepLimit { .. } | WorkLimit { .. } | Limit(_))
    )
}

impl Search<'_, '_> {
    fn start(&mut self, seeds: u32) -> Result<()> {
        let samples = match self.subject.interface().launch {
            Launch::Dispatch { .. } => 0,
            Launch::Patches => 8,
            Launch::Vertices | Launch::Pixels => Samples::MOST as u8,
        };
        for seed in 0..seeds.max(1) {
            let is_done = !self.pool.is_empty() && *self.budget == 0;
            if is_done || seed >= STYLES && self.pool.len() >= 2 && self.missed(&[]).is_empty() {
                break;
            }
            let case = Case {
                seed,
                samples: Samples((0..samples).collect()),
                constants: self.subject.constants.clone(),
                ..Case::default()
            };
            if let Some(trial) = self.run(case)?
                && (self.progress.add(&trial) || self.pool.len() < STYLES as usize)
            {
                self.pool.push(trial);
            }
        }
        Ok(())
    }

    /// There is no trial of a case that does not end soon.
    fn run(&mut self, case: Case) -> Result<Option<Trial>> {
        let lanes = match self.subject.interface().launch {
            Launch::Dispatch { invocations } => invocations.into(),
            Launch::Patches => 3,
            Launch::Vertices => Samples::MOST as u64,
            // The helpers' operations are not counted.
            Launch::Pixels => Samples::MOST as u64 / 2,
        };
        let traffic = self.rig.traffic;
        let ran = Trial::run(&mut self.rig, self.subject, case);
        let executed = self.rig.counters().map_or(0, |it| it.executed);
        let operations = match ran {
            Ok(_) => executed.saturating_sub(self.executed) / lanes,
            Err(_) => self.step_limit,
        };
        self.executed = executed;
        let changed = ran.as_ref().map_or(0, |it| it.changed as u64);
        let moved = self.rig.traffic - traffic + 100 * changed;
        let cost = COST_OF_A_RUN + moved + operations * (lanes + OVERHEAD_IN_LANES);
        *self.budget = self.budget.saturating_sub(cost);
        match ran {
            Err(error) if is_too_much(&error) => Ok(None),
            ran => ran.map(Some),
        }
    }

    /// The goals that are still worth a try, given how many each has had.
    fn missed(&self, tried: &[u32]) -> Vec<usize> {
        let Progress { met, well_met } = &self.progress;
        let goals = self.subject.goals().iter().enumerate();
        let missed = goals.filter(|&(index, goal)| {
            let most = tries(goal.aim)[usize::from(met.has(index))];
            !goal.aim.is_avoided()
                && !well_met.has(index)
                && !goal.inputs.is_empty()
                && goal.within.is_none_or(|it| met.has(it))
                && tried.get(index).is_none_or(|&it| it < most)
        });
        missed.map(|it| it.0).collect()
    }

    fn pursue(&mut self) -> Result<()> {
        let goals = self.subject.goals();
        let mut tried = vec![0; goals.len()];
        loop {
            let missed = self.missed(&tried);
            if missed.is_empty() {
                return Ok(());
            }
            // Code that has not run comes first, and the rest takes turns with it.
            let is_urgent = |it: &usize| tries(goals[*it].aim)[0] > 48;
            let (urgent, mut others): (Vec<_>, Vec<_>) = missed.into_iter().partition(is_urgent);
            self.mutator.random.shuffle(&mut others);
            others.truncate(urgent.len().max(16));
            for goal in urgent.into_iter().chain(others) {
                if *self.budget == 0 {
                    return Ok(());
                }
                tried[goal] += 1;
                if !self.progress.well_met.has(goal) {
                    self.aim_at(goal)?;
                }
            }
        }
    }

    fn aim_at(&mut self, index: usize) -> Result<()> {
        let goals = self.subject.goals();
        let is_met = self.progress.met.has(index);
        let near = if is_met {
            Some(index)
        } else {
            goals[index].within
        };
        let Some(parent) = self.parent(near) else {
            return Ok(());
        };
        let trial = &self.pool[parent];
        let mut case = trial.case.clone();
        let faults = (0..goals.len()).filter(|&it| trial.faults.has(it));
        let faults: Vec<usize> = faults.collect();
        let is_sound = near.is_none_or(|it| trial.well_met.has(it));
        if !is_sound && !faults.is_empty() && (is_met || self.mutator.one_in(3)) {
            let fault = self.mutator.pick(&faults);
            self.mutator.towards(&mut case, &goals[fault]);
        } else if self.mutator.one_in(8) {
            case.seed = self.mutator.random.u32(STYLES..1000);
        } else {
            self.mutator.towards(&mut case, &goals[index]);
        }
        if case == self.pool[parent].case {
            return Ok(());
        }
        match self.run(case)? {
            Some(trial) if self.progress.add(&trial) => self.pool.push(trial),
            // A step towards fewer faults or richer cases counts, though it meets nothing new.
            Some(trial) if worth(&trial) > worth(&self.pool[parent]) => self.pool.push(trial),
            _ => {}
        }
        Ok(())
    }

    /// The best of a few trials that met a goal.
    fn parent(&mut self, goal: Option<usize>) -> Option<usize> {
        let has = |hits: &Hits| goal.is_none_or(|it| hits.has(it));
        let near = (0..self.pool.len()).filter(|&it| has(&self.pool[it].met));
        let near: Vec<usize> = near.collect();
        let few = (0..near.len().min(3)).map(|_| self.mutator.pick(&near));
        few.max_by_key(|&it| (has(&self.pool[it].well_met), worth(&self.pool[it])))
    }
}

fn worth(trial: &Trial) -> i64 {
    let [met, well_met, faults] = [&trial.met, &trial.well_met, &trial.faults].map(Hits::count);
    let changed = (trial.changed + 1).ilog2();
    i64::from(met + well_met + 2 * changed) - 8 * i64::from(faults)
}
