//! What the tests of the dialects share.

use snout_compiler::Pipeline;
use snout_device::cpu::CpuDevice;

use super::{Dialect, Scripted};
use crate::formats::{Job, RunOptions, Runnable};
use crate::record::{Record, Status};
use crate::run::run_job;

pub(crate) fn record_of(runnable: &dyn Runnable, text: &str) -> Record {
    let pipeline = Pipeline::standard();
    let job = Job::of_text(runnable, text, &pipeline);
    let options = RunOptions {
        capture_outputs: true,
        ..RunOptions::default()
    };
    run_job(&job, options, &mut CpuDevice::new()).record
}

pub(crate) fn run(dialect: Dialect, text: &str) -> Record {
    record_of(&Scripted::new(dialect), text)
}

/// The record must have this status, and a reason that starts so.
#[track_caller]
pub(crate) fn assert_verdict(record: &Record, status: Status, start: &str) {
    let reason = record.reason.as_deref().unwrap_or_default();
    assert!(
        record.status == status && reason.starts_with(start),
        "{}: {reason}\nexpected {status}: {start}",
        record.status
    );
}
