//! How one record differs from another, in the reader's terms.
//!
//! `test` compares a stored record with a fresh one, and `compare` any two. Both get their
//! [`Difference`]s from here, and [`FailOn`] says which of them count. Each [`Kind`] has one of
//! three answers: it differs, it could not be compared, or, with no entry, it is the same.

mod fail_on;
mod hazards;
mod inputs;
mod loops;
mod made_up;
mod numbers;
mod outputs;
mod pictures;
mod shaders;
#[cfg(test)]
mod tests;
mod tolerance;

use serde::Serialize;
use snout_compiler::Stage;

pub(crate) use fail_on::{FailOn, FailedGates, Gate};
pub(crate) use hazards::{of_validate, unsearched};
pub(crate) use inputs::is_compilers_doing;
pub(crate) use numbers::{change, distance, paired};
pub(crate) use pictures::Pictures;
pub(crate) use shaders::{lacks_shaders, statistics_too_new};
pub(crate) use tolerance::{Tolerance, output_differences};

use crate::record::{Record, Slip, Status, Version};

/// What a difference is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Kind {
    /// The expectation is missing, orphaned or unreadable.
    Expectation,
    Source,
    Status,
    /// A new one. One that is gone is a change of status.
    Hazards,
    Outputs,
    /// Outputs of made-up inputs that moved, but within the tolerance.
    Rounding,
    Trips,
    Stats,
}

/// Why two sides are not known to be the same in some respect.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Answer {
    Differs,
    CouldNotCompare,
}

/// One fact that changed, or that could not be compared.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Difference {
    pub(crate) kind: Kind,
    #[serde(skip)]
    pub(crate) answer: Answer,
    /// Such as `fs: loop at line 14: 4 trips -> 5`.
    pub(crate) message: String,
    /// The file that it is about, if that is one of a program's shaders.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) file: Option<String>,
    /// The line of that file, or else of the test file, that it is about.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) line: Option<u32>,
    /// The shader that it is about, if it is about one alone.
    #[serde(skip)]
    pub(crate) stage: Option<Stage>,
    /// The statistic that it is about, if it is about one alone.
    #[serde(skip)]
    pub(crate) statistic: Option<String>,
    /// For a statistic or a loop that got worse: by what fraction.
    #[serde(skip)]
    pub(crate) worse_by: Option<f64>,
}

impl Difference {
    pub(crate) fn new(kind: Kind, message: impl Into<String>) -> Difference {
        Difference {
            kind,
            answer: Answer::Differs,
            message: message.into(),
            file: None,
            line: None,
            stage: None,
            statistic: None,
            worse_by: None,
        }
    }

    /// A figure that is gone may have got worse by any amount.
    pub(crate) fn lost_figure(kind: Kind, message: impl Into<String>) -> Difference {
        Difference {
            worse_by: Some(f64::INFINITY),
            ..Difference::new(kind, message)
        }
    }

    pub(crate) fn could_not_compare(kind: Kind, why: impl Into<String>) -> Difference {
        Difference {
            answer: Answer::CouldNotCompare,
            worse_by: (kind == Kind::Stats).then_some(f64::INFINITY),
            ..Difference::new(kind, why)
        }
    }
}

/// Two records of one test.
#[derive(Clone, Copy)]
struct Pair<'a> {
    before: &'a Record,
    after: &'a Record,
}

impl<'a> Pair<'a> {
    /// The record that is of format version 1, if only one is. What it lacks is no difference.
    fn older(self) -> Option<&'a Record> {
        let mut records = [self.before, self.after].into_iter();
        let older = records.find(|record| record.version == Version::FIRST);
        older.filter(|_| self.before.version != self.after.version)
    }

    /// Whether one record ended before the other. To list all that it lacks would bury the cause.
    fn is_cut_short(self) -> bool {
        self.before.status != self.after.status
            && !(self.before.is_complete() && self.after.is_complete())
    }
}

/// Everything that is not known to be the same in two records of one test.
pub(crate) fn differences(before: &Record, after: &Record) -> Vec<Difference> {
    let pair = Pair { before, after };
    let mut found = Vec::new();
    inputs::compare(pair, &mut found);
    found.extend(status(before, after));
    hazards::compare(pair, &mut found);
    if pair.older().is_none() {
        slips(&before.slips, &after.slips, &mut found);
    }
    if before.diagnostics != after.diagnostics {
        let [old, new] = [before, after].map(|record| record.diagnostics.join("; "));
        let message = format!("diagnostics: \"{old}\" -> \"{new}\"");
        found.push(Difference::new(Kind::Outputs, message));
    }
    shaders::compare(pair, &mut found);
    outputs::compare(pair, &mut found);
    found
}

/// What happened to a thing that only one side has.
fn fate<T>(after: Option<T>) -> &'static str {
    if after.is_some() { "is new" } else { "is gone" }
}

pub(crate) fn status(before: &Record, after: &Record) -> Option<Difference> {
    let [old, new] = match hazards::are_comparable(before, after) {
        true => [before, after].map(Record::stored_status),
        false => [before, after].map(Record::probed_status),
    };
    let [old_reason, new_reason] = [before, after].map(|r| r.reason.as_deref().unwrap_or_default());
    let message = match new {
        Status::Skip if old != new => format!("status: {old} -> skip ({new_reason})"),
        _ if old != new => format!("status: {old} -> {new}"),
        Status::Skip if old_reason != new_reason => {
            format!("status: skip ({old_reason}) -> skip ({new_reason})")
        }
        _ => return None,
    };
    Some(Difference::new(Kind::Status, message))
}

fn slips(before: &[Slip], after: &[Slip], found: &mut Vec<Difference>) {
    let lacks = |all: &[Slip], slip: &Slip| all.iter().all(|it| it.message != slip.message);
    for gone in before.iter().filter(|slip| lacks(after, slip)) {
        let message = format!("a slip is gone: {}", gone.message);
        found.push(Difference::new(Kind::Status, message));
    }
    for new in after.iter().filter(|slip| lacks(before, slip)) {
        found.push(Difference {
            line: (new.line > 0).then_some(new.line),
            ..Difference::new(Kind::Status, format!("a new slip: {}", new.message))
        });
    }
}
