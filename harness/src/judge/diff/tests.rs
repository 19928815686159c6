use serde_json::{Value, json};

use super::*;

fn record(status: &str, more: Value) -> Record {
    let mut record = json!({
        "version": 2, "name": "t", "profile": "p", "status": status,
        "source": "1", "script": "1", "outputs": {},
    });
    for (key, value) in more.as_object().unwrap() {
        record[key] = value.clone();
    }
    serde_json::from_value(record).unwrap()
}

fn messages(before: &Record, after: &Record) -> Vec<String> {
    let found = differences(before, after).into_iter();
    found.map(|it| it.message).collect()
}

fn gates(fail_on: &str, before: &Record, after: &Record) -> bool {
    let fail_on: FailOn = fail_on.parse().unwrap();
    let found = differences(before, after);
    found.iter().any(|it| fail_on.gate(it).is_some())
}

fn whole() -> Value {
    json!({
        "shaders": [{"stage": "fs", "stats": {"instructions": 3}, "loops": [{"name": "main#1"}]}],
        "outputs": {"ssbo0@1": "1", "ssbo0@2": "2"},
    })
}

#[test]
fn loops_and_statistics_are_told_apart() {
    let before = json!({"stage": "fs", "stats": {"instructions": 10, "live": 2}, "loops": [
        {"name": "main#1", "trips": 4, "max_trips": 4, "unrolled": true},
        {"name": "main#2", "max_trips": 8}, {"name": "f#1"},
    ]});
    let after = json!({"stage": "fs", "stats": {"instructions": 12, "live": 2}, "loops": [
        {"name": "main#1", "line": 14, "trips": 5, "max_trips": 5}, {"name": "main#2", "line": 20},
    ]});
    let [before, after] = [before, after].map(|it| record("pass", json!({"shaders": [it]})));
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
fn what_vanishes_with_an_early_end_counts_once_for_each_kind() {
    let (before, after) = (record("pass", whole()), record("fail", json!({})));
    let expected = [
        "status: pass -> fail",
        "the statistics of fs are gone",
        "fs: the loops are gone",
        "outputs that are gone: 2",
    ];
    assert_eq!(messages(&before, &after), expected);
    for kind in ["status", "outputs", "trips", "stats", "hurt=900%"] {
        assert!(gates(kind, &before, &after), "{kind}");
    }
    assert!(!gates("source", &before, &after));
}

#[test]
fn a_stage_that_was_taken_out_does_not_hurt() {
    let (before, after) = (record("pass", whole()), record("pass", json!({})));
    assert!(gates("stats", &before, &after) && !gates("hurt", &before, &after));
}

#[test]
fn what_was_not_recorded_is_not_the_same_as_what_is_empty() {
    let (empty, bare) = (
        record("pass", json!({})),
        record("pass", json!({"outputs": null})),
    );
    assert!(!gates("outputs,trips,stats,hurt", &empty, &empty));
    assert!(gates("outputs", &bare, &bare) && gates("outputs", &empty, &bare));

    let mut filtered = record("pass", whole());
    filtered.filters.push("cat".to_owned());
    assert!(!gates("hurt", &record("pass", whole()), &filtered));
    // Format version 1 had another counter for a filter's output.
    filtered.version = crate::record::Version::FIRST;
    assert!(gates("hurt", &record("pass", whole()), &filtered));
    assert!(!gates("hurt", &filtered, &filtered));
}

#[test]
fn what_version_1_lacks_is_no_edit() {
    let old = json!({"version": 1, "source": null, "script": null});
    let mut new = whole();
    new["settings"] = json!(["exact-math"]);
    new["slips"] = json!([{"message": "a value too many"}]);
    assert_eq!(
        messages(&record("skip", old), &record("skip", new)),
        [""; 0]
    );

    let old = record(
        "pass",
        json!({"version": 1, "source": "aaaaaaaa00000001", "script": null}),
    );
    let new = |source: &str| record("pass", json!({"source": source}));
    assert!(!gates("source", &old, &new("aaaaaaaa00000002")));
    assert!(gates("source", &old, &new("aaaaaaab00000001")));
}
