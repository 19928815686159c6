//! Turns each way in which a test can go wrong into a status and a reason.

use snout_compiler::{CompileError, ProgramSource};
use snout_device::Error as DeviceError;

use super::snippet::{Level, Source, printable};
use super::{Failure, Run};
use crate::record::{Slip, Status};
use crate::script::ScriptError;
use crate::session::{Error, Located, Report};

/// Why a test does not pass.
#[derive(Clone, Debug)]
pub(super) struct Verdict {
    pub(super) status: Status,
    pub(super) reason: String,
    pub(super) failures: Vec<Failure>,
}

/// `Ok` as long as the test passes.
pub(super) type Judged<T = ()> = Result<T, Verdict>;

impl Verdict {
    /// A verdict that no line is to blame for. The reason is the first line of `message`.
    pub(super) fn without_place(status: Status, message: String) -> Verdict {
        let message = printable(&message);
        let (reason, more) = message.split_once('\n').unwrap_or((&message, ""));
        let detail = (!more.trim().is_empty()).then(|| Failure {
            file: None,
            line: None,
            message: reason.to_owned(),
            rendered: message.clone(),
        });
        Verdict {
            status,
            reason: reason.to_owned(),
            failures: detail.into_iter().collect(),
        }
    }

    /// The verdict on a test that cannot go on.
    pub(super) fn of(error: &Error) -> Verdict {
        let status = match error {
            Error::Unsupported(_) | Error::Device(DeviceError::Unsupported(_)) => Status::Skip,
            Error::Device(
                DeviceError::StepLimit { .. }
                | DeviceError::WorkLimit { .. }
                | DeviceError::Timeout(_),
            ) => Status::Timeout,
            Error::Device(DeviceError::Crash(_)) => Status::Crash,
            Error::SpirvFilter(error) => error.status,
            _ => Status::Fail,
        };
        Verdict::without_place(status, error.to_string())
    }

    pub(super) fn unsupported(feature: &str) -> Verdict {
        Verdict::without_place(Status::Skip, format!("not supported: {feature}"))
    }
}

impl Run<'_> {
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
    pub(super) fn verdict(&self, status: Status, line: u32, message: &str) -> Verdict {
        let level = if status == Status::Warn {
            Level::Warning
        } else {
            Level::Error
        };
        let failure = self.at_line(level, line, message);
        Verdict {
            status,
            reason: format!("line {line}: {}", failure.message),
            failures: vec![failure],
        }
    }

    pub(super) fn malformed(&self, error: ScriptError) -> Verdict {
        self.verdict(Status::Fail, error.line, &error.message)
    }

    pub(super) fn rejected(&self, program: &ProgramSource<'_>, error: &CompileError) -> Verdict {
        let status = match error {
            CompileError::Unsupported(_) => Status::Skip,
            CompileError::Internal { .. } => Status::Crash,
            _ => Status::Fail,
        };
        let mut verdict = Verdict::without_place(status, error.to_string());
        verdict
            .failures
            .extend(self.diagnostics(program, error.diagnostics()));
        if let Some(first) = verdict.failures.first()
            && let (Some(file), Some(line)) = (&first.file, first.line)
        {
            let place = printable(&format!("{file}:{line}:"));
            verdict.reason = verdict.reason.replacen(&format!("line {line}:"), &place, 1);
        }
        verdict
    }

    fn stopped(&self, Located { line, value: error }: &Located<Error>) -> Verdict {
        let mut whole = Verdict::of(error);
        if whole.status == Status::Skip {
            return whole;
        }
        let mut verdict = self.verdict(whole.status, *line, &whole.reason);
        verdict.failures.append(&mut whole.failures);
        verdict
    }

    /// Nothing that happens after a failed probe can make the test skip or warn.
    pub(super) fn judge(&self, report: &Report) -> Judged {
        let stop = report.error.as_ref().map(|error| self.stopped(error));
        let Some((first, others)) = report.mismatches.split_first() else {
            let warning = report.warning.as_ref();
            let warning = warning.map(|probe| self.verdict(Status::Warn, probe.line, &probe.value));
            return stop.or(warning).map_or(Ok(()), Err);
        };
        let mut verdict = self.verdict(Status::Fail, first.line, &first.value);
        if report.failed_probes > 1 {
            verdict.reason += &format!(" (the first of {} failed probes)", report.failed_probes);
        }
        let others = others
            .iter()
            .map(|probe| self.at_line(Level::Error, probe.line, &probe.value));
        verdict.failures.extend(others);
        if let Some(stop) = stop {
            verdict.failures.extend(stop.failures);
            if matches!(stop.status, Status::Timeout | Status::Crash) {
                (verdict.status, verdict.reason) = (stop.status, stop.reason);
            }
        }
        Err(verdict)
    }
}
