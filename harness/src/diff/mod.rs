//! How one record differs from another, in the reader's terms.
//!
//! `test` compares a stored record with a fresh one, and `compare` any two. Both get their
//! [`Difference`]s from here, and [`FailOn`] says which of them count.

mod fail_on;
mod outputs;

use serde::Serialize;

pub(crate) use fail_on::FailOn;
pub(crate) use outputs::Pictures;

use crate::record::{Loop, OrderedMap, Record, Shader, Status};
use crate::stats::Change;

/// What a difference is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Kind {
    /// The expectation is missing, orphaned or unreadable.
    Expectation,
    Source,
    Status,
    Outputs,
    Trips,
    Stats,
}

/// One fact that changed.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Difference {
    pub(crate) kind: Kind,
    /// Such as `fs: loop at line 14: 4 trips -> 5`.
    pub(crate) message: String,
    /// The file that it is about, if that is one of a program's shaders.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) file: Option<String>,
    /// The line of that file, or else of the test file, that it is about.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) line: Option<u32>,
    /// For a statistic that got worse: by what fraction.
    #[serde(skip)]
    pub(crate) worse_by: Option<f64>,
}

impl Difference {
    pub(crate) fn new(kind: Kind, message: impl Into<String>) -> Difference {
        Difference {
            kind,
            message: message.into(),
            file: None,
            line: None,
            worse_by: None,
        }
    }
}

/// Everything that differs between two records of one test. Outputs are compared if both have them.
pub(crate) fn differences(before: &Record, after: &Record) -> Vec<Difference> {
    let mut found = Vec::new();
    // A test that is skipped before its shaders are read has no hash of them.
    let has_same_status = before.status == after.status;
    let edit = match (before.source, after.source) {
        (Some(old), Some(new)) if old != new => Some("the shaders were edited"),
        (None, Some(_)) if has_same_status => Some("the shaders were edited"),
        (Some(_), None) if has_same_status && after.status == Status::Fail => after
            .shaders
            .is_empty()
            .then_some("the test now fails before its shaders are compiled"),
        _ => None,
    };
    found.extend(edit.map(|edit| Difference::new(Kind::Source, format!("source: {edit}"))));
    found.extend(status(before, after));
    // A record that stopped early lacks the rest, and listing all that would bury the cause.
    let stopped = |record: &Record| record.status == Status::Skip || record.status.is_failure();
    let cut_short = before.status != after.status && (stopped(before) || stopped(after));

    if before.diagnostics != after.diagnostics && !cut_short {
        let [old, new] = [before, after].map(|record| record.diagnostics.join("; "));
        found.push(Difference::new(
            Kind::Outputs,
            format!("diagnostics: \"{old}\" -> \"{new}\""),
        ));
    }
    let [old, new] = [before, after].map(|record| -> OrderedMap<&Shader> {
        record
            .shaders
            .iter()
            .map(|shader| (shader.stage.short_name(), shader))
            .collect()
    });
    for (stage, old, new) in old.zip(&new) {
        match (old, new) {
            (Some(old), Some(new)) => {
                loops(stage, &old.loops, &new.loops, &mut found);
                stats(stage, old, new, &mut found);
            }
            _ if cut_short => {}
            _ => found.push(Difference::new(
                Kind::Stats,
                format!("{stage}: the shader {}", fate(new)),
            )),
        }
    }
    if let (Some(old), Some(new)) = (&before.outputs, &after.outputs) {
        for (name, old, new) in old.zip(new) {
            let message = match (old, new) {
                (Some(old), Some(new)) => outputs::describe(old, new),
                _ if cut_short => None,
                _ => Some(format!("the output {}", fate(new))),
            };
            found.extend(message.map(|m| Difference::new(Kind::Outputs, format!("{name}: {m}"))));
        }
    }
    found
}

/// What happened to a thing that only one side has.
fn fate<T>(after: Option<T>) -> &'static str {
    if after.is_some() { "is new" } else { "is gone" }
}

fn status(before: &Record, after: &Record) -> Option<Difference> {
    let (old, new) = (before.status, after.status);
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

fn stats(stage: &str, before: &Shader, after: &Shader, found: &mut Vec<Difference>) {
    for (name, old, new) in before
        .stats
        .zip(&after.stats)
        .filter(|(_, old, new)| old != new)
    {
        found.push(match (old, new) {
            (Some(&old), Some(&new)) => {
                let change = Change {
                    before: old as f64,
                    after: new as f64,
                };
                Difference {
                    worse_by: change.worse_by(name),
                    ..Difference::new(Kind::Stats, format!("{stage}: {name}: {change}"))
                }
            }
            _ => Difference::new(
                Kind::Stats,
                format!("{stage}: the statistic {name} {}", fate(new)),
            ),
        });
    }
}

fn loops(stage: &str, before: &[Loop], after: &[Loop], found: &mut Vec<Difference>) {
    // Results files need not name their loops, and then the order stands in.
    let [old, new] = [before, after].map(|loops| -> OrderedMap<&Loop> {
        let name = |order, l: &Loop| {
            if l.name.is_empty() {
                format!("#{order}")
            } else {
                l.name.clone()
            }
        };
        (1..)
            .zip(loops)
            .map(|(order, l)| (name(order, l), l))
            .collect()
    });
    for (name, old, new) in old.zip(&new) {
        // An expectation holds no line numbers.
        let placed = new.filter(|new| new.line > 0);
        let changes = match (old, new) {
            (Some(old), Some(new)) => loop_changes(old, new),
            _ => vec![format!("the loop {}", fate(new))],
        };
        for change in changes {
            let message = match placed {
                Some(new) => format!("{stage}: loop at {}: {change}", new.place()),
                None => format!("{stage}: loop {name}: {change}"),
            };
            found.push(Difference {
                file: placed.and_then(|new| new.file.clone()),
                line: placed.map(|new| new.line),
                ..Difference::new(Kind::Trips, message)
            });
        }
    }
}

fn loop_changes(before: &Loop, after: &Loop) -> Vec<String> {
    let count = |trips: Option<u64>| trips.map_or("unknown".to_owned(), |n| n.to_string());
    let bound =
        |max: Option<u64>| max.map_or("no bound".to_owned(), |n| format!("at most {n} trips"));
    let fate = |unrolled| if unrolled { "unrolled" } else { "not unrolled" };
    let mut changes = Vec::new();
    if before.trips != after.trips {
        changes.push(format!(
            "{} trips -> {}",
            count(before.trips),
            count(after.trips)
        ));
    } else if before.max_trips != after.max_trips {
        changes.push(format!(
            "{} -> {}",
            bound(before.max_trips),
            bound(after.max_trips)
        ));
    }
    if before.unrolled != after.unrolled {
        changes.push(format!(
            "{} -> {}",
            fate(before.unrolled),
            fate(after.unrolled)
        ));
    }
    changes
}

#[cfg(test)]
mod tests {
    use super::*;

    fn record(status: &str, shaders: &str) -> Record {
        let json =
            format!(r#"{{"name":"t","profile":"p","status":"{status}","shaders":[{shaders}]}}"#);
        serde_json::from_str(&json).unwrap()
    }

    fn messages(before: &Record, after: &Record) -> Vec<String> {
        differences(before, after)
            .into_iter()
            .map(|d| d.message)
            .collect()
    }

    #[test]
    fn loops_and_statistics_are_told_apart() {
        let before = record(
            "pass",
            r#"{"stage":"fs","stats":{"instructions":10,"live":2},"loops":[
                {"name":"main#1","trips":4,"max_trips":4,"unrolled":true},
                {"name":"main#2","max_trips":8},{"name":"f#1"}]}"#,
        );
        let after = record(
            "pass",
            r#"{"stage":"fs","stats":{"instructions":12,"live":2},"loops":[
                {"name":"main#1","line":14,"trips":5,"max_trips":5},{"name":"main#2","line":20}]}"#,
        );
        let expected = [
            "fs: loop at line 14: 4 trips -> 5",
            "fs: loop at line 14: unrolled -> not unrolled",
            "fs: loop at line 20: at most 8 trips -> no bound",
            "fs: loop f#1: the loop is gone",
            "fs: instructions: 10 -> 12 (20.00%)",
        ];
        assert_eq!(messages(&before, &after), expected);
        assert_eq!(messages(&after, &after), [""; 0]);
    }

    #[test]
    fn a_test_that_stopped_early_reports_only_its_status() {
        let before = record("pass", r#"{"stage":"fs"}"#);
        assert_eq!(
            messages(&before, &record("fail", "")),
            ["status: pass -> fail"]
        );
        assert_eq!(
            messages(&before, &record("pass", "")),
            ["fs: the shader is gone"]
        );
    }
}
