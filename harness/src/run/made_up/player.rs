//! Compiles subjects and runs their cases for one attempt, whose verdict each failure becomes.

use snout_compiler::{Pipeline, Program, ProgramSource, Spirv};
use snout_device::{Counters, Device, Options, Seen, Watching};

use super::rig::{Rig, stage_of};
use super::search::STEP_LIMITS;
use super::subject::Subject;
use super::trial::Trial;
use crate::formats::{Attempt, Judged, Stop, validate};
use crate::record::{Case, Written};
use crate::session::Error;
use crate::session::tools::filter;

pub(super) struct Player<'a, 't> {
    pub(super) attempt: &'a mut Attempt<'t>,
    pub(super) source: &'a ProgramSource<'a>,
    pub(super) device: &'a mut dyn Device,
}

pub(super) fn stop(error: impl Into<Error>) -> Stop {
    Stop::of(&error.into())
}

impl Player<'_, '_> {
    pub(super) fn validates(&self) -> bool {
        self.attempt.options.validate
    }

    pub(super) fn program(
        &mut self,
        subject: &Subject<'_>,
        pipeline: &Pipeline,
    ) -> Judged<Program> {
        let compiled = subject.alone.compile(pipeline);
        compiled.map_err(|error| self.attempt.rejected(self.source, &error))
    }

    /// The module with which a compiled subject runs alone.
    pub(super) fn module(
        &mut self,
        subject: &Subject<'_>,
        program: &Program,
        is_filtered: bool,
    ) -> Judged<Spirv> {
        let module = subject.alone.module(program, self.validates());
        let mut module = module.map_err(|error| self.attempt.rejected(self.source, &error))?;
        let stage = stage_of(subject.interface().launch);
        if self.validates() && is_filtered {
            validate::spirv(stage, &module.words)?;
        }
        let filters = if is_filtered {
            self.attempt.filters
        } else {
            &[]
        };
        if let Some(filtered) = filter::apply(filters, stage, &module, false).map_err(stop)? {
            module.words = filtered.words;
        }
        Ok(module)
    }

    pub(super) fn compile(
        &mut self,
        subject: &Subject<'_>,
        pipeline: &Pipeline,
        is_filtered: bool,
    ) -> Judged<Spirv> {
        let program = self.program(subject, pipeline)?;
        self.module(subject, &program, is_filtered)
    }

    /// A module on the device, ready for cases.
    pub(super) fn rig<'r>(
        &'r mut self,
        subject: &'r Subject<'r>,
        module: &Spirv,
        watching: Watching,
    ) -> Judged<Rig<'r>> {
        let mut options = self.attempt.device_options();
        options.watching = watching;
        options.count_loops |= watching == Watching::Notes;
        Rig::new(self.device, &options, subject, module).map_err(stop)
    }

    /// What each case writes.
    pub(super) fn play(
        &mut self,
        subject: &Subject<'_>,
        module: &Spirv,
        trials: &[Trial],
    ) -> Judged<Vec<Vec<Written>>> {
        let mut rig = self.rig(subject, module, Watching::Nothing)?;
        let runs = trials.iter().map(|trial| rig.run(&trial.case));
        runs.collect::<Result<_, _>>().map_err(stop)
    }

    /// What the notes of a module show of one case, and the trips of its loops.
    pub(super) fn watch(
        &mut self,
        subject: &Subject<'_>,
        module: &Spirv,
        case: &Case,
    ) -> Judged<Counters> {
        let mut rig = self.rig(subject, module, Watching::Notes)?;
        rig.run(case).map_err(stop)?;
        Ok(rig.counters().unwrap_or_default())
    }

    /// Runs a case that is not stored on the probe, and on a module with notes, if it ends soon.
    pub(super) fn try_out(
        &mut self,
        subject: &Subject<'_>,
        module: &Spirv,
        case: Case,
    ) -> Option<(Trial, Seen)> {
        let mut options = Options::default();
        options.step_limit = STEP_LIMITS[0];
        let mut rig = Rig::new(self.device, &options, subject, &subject.probe_module).ok()?;
        let trial = Trial::run(&mut rig, subject, case).ok()?;
        let seen = self.watch(subject, module, &trial.case).ok()?.seen;
        Some((trial, seen))
    }
}
