//! What follows the run of a script, whichever format it is in.

use snout_compiler::Api;
use snout_device::Device;

use super::{Attempt, Judged, driver, validate};
use crate::gl::initial_variant;
use crate::record::Status;
use crate::session::{Modules, Report};

impl Attempt<'_> {
    /// Records what a script wrote, and gives its verdict.
    pub(super) fn judge_report(&mut self, mut report: Report) -> Judged {
        self.outcome.has_ended_script = report.error.is_none();
        report.captured.move_to(&mut self.outcome.record);
        self.record_slips(&report.slips);
        self.source.judge(&report)
    }

    /// Records the modules of each program, also those of the stages that never ran.
    pub(super) fn record_all_modules(&mut self, all: &mut [Modules<'_>], api: Api) -> Judged {
        let mut recorded = Ok(());
        for modules in all {
            modules.emit_unused(initial_variant(api));
            recorded = recorded.and(self.record_modules(modules));
        }
        recorded
    }

    /// Records what the device made of the programs of a script whose verdict is `judged`, and
    /// gives that of the test. `check_trip_counts` is called if `--validate` has any to check.
    pub(super) fn conclude(
        &mut self,
        all: &mut [Modules<'_>],
        api: Api,
        device: &mut dyn Device,
        judged: Judged,
        check_trip_counts: impl FnOnce(&mut Self, &mut dyn Device) -> Judged,
    ) -> Judged {
        // Invalid SPIR-V or a wrong trip count is the cause of whatever else went wrong.
        match self.record_all_modules(all, api) {
            Err(stop) if stop.status != Status::Skip || judged.is_ok() => return Err(stop),
            _ => {}
        }
        if !device.abilities().counts {
            let add = |modules| driver::add_statistics(self, modules, api, device);
            return judged.and(all.iter_mut().try_for_each(add));
        }
        for modules in &*all {
            self.record_executed(modules, device);
        }
        let stop = judged.as_ref().err();
        let ran_to_the_end = stop.is_none_or(|it| matches!(it.status, Status::Fail | Status::Warn));
        let has_claims = |modules: &Modules<'_>| validate::claims_trip_counts(modules.program);
        if self.options.validate && ran_to_the_end && all.iter().any(has_claims) {
            check_trip_counts(self, device)?;
        }
        judged
    }
}
