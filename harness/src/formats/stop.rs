//! Turns each way in which a test can go wrong into a status and a reason.

use snout_compiler::{CompileError, ProgramSource};
use snout_device::Error as DeviceError;

use super::budgets::Budget;
use super::snippet::{Level, Source, printable};
use super::{Attempt, Failure};
use crate::record::{Slip, Status};
use crate::session::{Error, Located, Report};

/// A mistake in a test file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub(crate) struct ScriptError {
    pub(crate) line: u32,
    pub(crate) message: String,
}

impl ScriptError {
    pub(super) fn new(line: u32, message: impl Into<String>) -> Self {
        let message = message.into();
        ScriptError { line, message }
    }

    pub(super) fn binary() -> Self {
        let message = "the file has zero bytes: it is binary, or UTF-16 with no byte-order mark";
        ScriptError::new(1, message)
    }
}

/// Why a test does not pass.
#[derive(Clone, Debug)]
pub(crate) struct Stop {
    pub(crate) status: Status,
    pub(crate) reason: String,
    pub(crate) failures: Vec<Failure>,
}

/// `Ok` as long as the test passes.
pub(crate) type Judged<T = ()> = Result<T, Stop>;

impl Stop {
    /// One that no line is to blame for. The reason is the first line of `message`.
    pub(crate) fn without_place(status: Status, message: String) -> Stop {
        let message = printable(&message);
        let (reason, more) = message.split_once('\n').unwrap_or((&message, ""));
        let detail = (!more.trim().is_empty()).then(|| Failure {
            file: None,
            line: None,
            message: reason.to_owned(),
            rendered: message.clone(),
        });
        Stop {
            status,
            reason: reason.to_owned(),
            failures: detail.into_iter().collect(),
        }
    }

    /// What stops a test that cannot go on.
    pub(crate) fn of(error: &Error) -> Stop {
        let status = match error {
            Error::Unsupported(_) | Error::Device(DeviceError::Unsupported(_)) => Status::Skip,
            Error::Device(
                DeviceError::StepLimit { .. }
                | DeviceError::WorkLimit { .. }
                | DeviceError::Timeout(_),
            ) => Status::Timeout,
            Error::Device(DeviceError::Crash(_)) => Status::Crash,
            Error::Command(error) => error.status,
            _ => Status::Fail,
        };
        let stop = Stop::without_place(status, error.to_string());
        match error {
            Error::Device(DeviceError::StepLimit { .. }) => {
                stop.with_advice(&Budget::Steps.advice())
            }
            Error::Device(DeviceError::WorkLimit { .. }) => {
                stop.with_advice(&Budget::Work.advice())
            }
            _ => stop,
        }
    }

    /// The same, with a word on how to get past it.
    pub(super) fn with_advice(mut self, advice: &str) -> Stop {
        self.reason += &format!(" ({advice})");
        if let Some(last) = self.failures.last_mut() {
            last.rendered += &format!("\n\nhelp: {advice}");
        }
        self
    }

    pub(crate) fn unsupported(feature: &str) -> Stop {
        Stop::without_place(Status::Skip, format!("not supported: {feature}"))
    }
}

impl Attempt<'_> {
    /// Adds the tolerated slips of one part of the script to the record, in the order of their lines.
    pub(super) fn record_slips(&mut self, slips: &[Slip]) {
        let recorded = &mut self.outcome.record.slips;
        recorded.extend(slips.iter().map(|slip| Slip {
            line: slip.line,
            message: printable(&slip.message),
        }));
        recorded.sort_by_key(|slip| slip.line);
    }
}

impl Source<'_> {
    pub(super) fn stop(&self, status: Status, line: u32, message: &str) -> Stop {
        let level = if status == Status::Warn {
            Level::Warning
        } else {
            Level::Error
        };
        let failure = self.at_line(level, line, message);
        Stop {
            status,
            reason: format!("line {line}: {}", failure.message),
            failures: vec![failure],
        }
    }

    pub(super) fn malformed(&self, error: ScriptError) -> Stop {
        self.stop(Status::Fail, error.line, &error.message)
    }

    pub(super) fn rejected(&self, program: &ProgramSource<'_>, error: &CompileError) -> Stop {
        let status = match error {
            CompileError::Unsupported(_) => Status::Skip,
            CompileError::Internal { .. } => Status::Crash,
            _ => Status::Fail,
        };
        let mut stop = Stop::without_place(status, error.to_string());
        stop.failures
            .extend(self.diagnostics(program, error.diagnostics()));
        if let Some(first) = stop.failures.first()
            && let (Some(file), Some(line)) = (&first.file, first.line)
        {
            let place = printable(&format!("{file}:{line}:"));
            stop.reason = stop.reason.replacen(&format!("line {line}:"), &place, 1);
        }
        if self.sources.is_some_and(|it| it.is_meant_for_vulkan(error)) {
            return stop.with_advice("this is Vulkan's GLSL: give `--api vulkan`");
        }
        stop
    }

    fn stopped(&self, Located { line, value: error }: &Located<Error>) -> Stop {
        let mut whole = Stop::of(error);
        if whole.status == Status::Skip {
            return whole;
        }
        let mut stop = self.stop(whole.status, *line, &whole.reason);
        stop.failures.append(&mut whole.failures);
        stop
    }

    /// Nothing that happens after a failed probe can make the test skip or warn.
    pub(crate) fn judge(&self, report: &Report) -> Judged {
        let end = report.error.as_ref().map(|error| self.stopped(error));
        let Some((first, others)) = report.mismatches.split_first() else {
            let warning = report.warning.as_ref();
            let warning = warning.map(|probe| self.stop(Status::Warn, probe.line, &probe.value));
            return end.or(warning).map_or(Ok(()), Err);
        };
        let mut stop = self.stop(Status::Fail, first.line, &first.value);
        if report.failed_probes > 1 {
            stop.reason += &format!(" (the first of {} failed probes)", report.failed_probes);
        }
        let others = others
            .iter()
            .map(|probe| self.at_line(Level::Error, probe.line, &probe.value));
        stop.failures.extend(others);
        if let Some(end) = end {
            stop.failures.extend(end.failures);
            if matches!(end.status, Status::Timeout | Status::Crash) {
                stop.status = end.status;
                stop.reason = end.reason;
            }
        }
        Err(stop)
    }
}
