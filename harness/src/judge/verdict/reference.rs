//! A run on another device or through another compiler, set against the plain one.
//!
//! The plain run is on the cpu device, with snout's own GLSL and no filter. It is what the
//! expectation describes, and it supplies the values of which the expectation has only hashes.

use crate::judge::diff::{self, Difference, FailOn, Kind, Tolerance};
use crate::record::{Record, Status};
use crate::session::tools::compiler::Compiler;

/// The plain run of a test, and how closely another must follow it.
pub(crate) struct Reference {
    pub(crate) record: Record,
    pub(crate) has_probes: bool,
    pub(crate) tolerance: f64,
}

impl Reference {
    /// How `actual` departs from it. Drivers, filters and compilers may skip a test and have statistics of
    /// their own, so those count only if they are named, as do the outputs of a test with probes.
    pub(super) fn departures(&self, actual: &Record, fail_on: &FailOn) -> Vec<Difference> {
        let plain = &self.record;
        let mut found = Vec::new();
        if fail_on.names(Kind::Status) && plain.probed_status() != actual.probed_status() {
            found.extend(diff::status(plain, actual));
        }
        if fail_on.names(Kind::Stats) && !actual.filters.is_empty() {
            let all = diff::differences(plain, actual).into_iter();
            found.extend(all.filter(|difference| difference.kind == Kind::Stats));
        }
        if actual.compilers.iter().any(|it| Compiler::is_for_glsl(it)) {
            let is_figure = |kind| matches!(kind, Kind::Stats | Kind::Trips);
            let all = diff::differences(plain, actual).into_iter();
            found.extend(all.filter(|it| is_figure(it.kind) && fail_on.names(it.kind)));
        }

        let is_named = fail_on.names(Kind::Outputs);
        let unknown = |why: &str| {
            let why = format!("could not compare the outputs: {why}");
            Difference::could_not_compare(Kind::Outputs, why)
        };
        match actual.status {
            _ if self.has_probes && !is_named => {}
            Status::Crash | Status::Timeout => {}
            Status::Skip if is_named && plain.has_outputs() => {
                let reason = actual.reason.as_deref().unwrap_or_default();
                found.push(unknown(&format!("the test was skipped ({reason})")));
            }
            Status::Skip => {}
            _ if plain.status == Status::Skip && actual.has_outputs() => {
                found.push(unknown("the cpu device skips the test"));
            }
            _ => {
                let tolerance = Tolerance::Within(self.tolerance);
                found.extend(diff::output_differences(plain, actual, tolerance));
            }
        }
        found
    }
}
