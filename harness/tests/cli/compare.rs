//! `snout compare`, on stored sides.

use serde_json::{Value, json};

use crate::project::Project;

const BEFORE: &str = "\
a/1 - FS shader: 100 inst, 0 loops, 2:4 spills:fills, 8 waves
a/2 - FS shader: 200 inst, 0 loops, 0:0 spills:fills, 8 waves
a/2 - VS shader: 50 inst, 1 loops, 0:0 spills:fills, 8 waves
some driver's chatter
b/3 - FS shader: 400 inst, 0 loops, 0:0 spills:fills, 8 waves
b/4 - FS shader: 40 inst, 0 loops, 0:0 spills:fills, 8 waves
b/5 - FS shader: 10 inst, 0 loops, 0:0 spills:fills, 8 waves
b/6 - VS shader: 10 inst, 0 loops, 0:0 spills:fills, 8 waves
Thread 0 took 1.00 seconds and compiled 4 shaders
Thread 1 took 1.00 seconds and compiled 3 shaders
";

/// The instructions change by -10, -10, -40 and +1: a mean of -14.75 with a standard error of 8.807,
/// and t is 3.182 for four values. The shader whose loop was unrolled is left out.
const AFTER: &str = "\
a/1 - FS shader: 90 inst, 0 loops, 1:2 spills:fills, 16 waves
a/2 - FS shader: 190 inst, 0 loops, 0:0 spills:fills, 8 waves
a/2 - VS shader: 80 inst, 0 loops, 0:0 spills:fills, 8 waves
b/3 - FS shader: 360 inst, 0 loops, 0:0 spills:fills, 8 waves
b/4 - FS shader: 41 inst, 0 loops, 0:0 spills:fills, 8 waves
b/5 - FS shader: 10 inst, 0 loops, 0:0 spills:fills, 8 waves
b/7 - VS shader: 10 inst, 0 loops, 0:0 spills:fills, 8 waves
Thread 0 took 1.50 seconds and compiled 7 shaders
";

fn logs() -> Project {
    let project = Project::new();
    project
        .write("before.log", BEFORE)
        .write("after.log", AFTER);
    project
}

fn record(name: &str, instructions: u32) -> Value {
    json!({
        "version": 1, "name": name, "profile": "default", "status": "pass", "source": "1",
        "shaders": [{
            "stage": "fs", "stats": {"instructions": instructions, "loops": 0},
            "loops": [{"line": 14, "trips": 4, "max_trips": 4, "unrolled": true}],
        }],
        "outputs": {"ssbo0@1": "00000001"},
    })
}

fn results(before: &[Value], after: &[Value]) -> Project {
    let lines = |records: &[Value]| {
        records
            .iter()
            .map(|record| format!("{record}\n"))
            .collect::<String>()
    };
    let project = Project::new();
    project
        .write("a.jsonl", lines(before))
        .write("b.jsonl", lines(after));
    project
}

/// The record with the value at a JSON pointer replaced.
fn with(mut record: Value, pointer: &str, value: impl Into<Value>) -> Value {
    *record.pointer_mut(pointer).unwrap() = value.into();
    record
}

#[test]
fn logs_give_shader_dbs_report() {
    insta::assert_snapshot!(logs().snout("compare before.log after.log").exits(0).out);
}

#[test]
fn logs_as_markdown() {
    insta::assert_snapshot!(
        logs()
            .snout("compare before.log after.log --format markdown -m inst")
            .exits(0)
            .out
    );
}

#[test]
fn logs_as_json() {
    let report = logs()
        .snout("compare before.log after.log --format json")
        .exits(0)
        .json();
    let instructions = &report["measurements"][0];
    assert_eq!(
        instructions["total"],
        json!({"before": 750.0, "after": 691.0})
    );
    assert_eq!(instructions["hurt"][0]["test"], "b/4");
    assert_eq!(instructions["loops_changed"][0]["after"], 80.0);
    assert_eq!(report["lost"], json!([{"test": "b/6", "stage": "VS"}]));
}

#[test]
fn shader_dbs_flags_work() {
    let compare = |flags: &str| logs().snout(&format!("compare before.log after.log {flags}"));
    compare("-s")
        .never_says("helped:   ")
        .never_says("LOST:   b/6")
        .says("LOST:   1");
    compare("-m waves,inst")
        .never_says("total spills")
        .says("total waves");
    compare("-S vs -c")
        .says("total loops in shared programs: 1 -> 0")
        .never_says("total instructions");
    compare("--ignore-loops").says("total instructions in shared programs: 800 -> 771 (-3.63%)");
    compare("--top 1 -m inst")
        .says("helped:   b/3")
        .never_says("helped:   a/")
        .says("helped: 3");
    compare("--filter a/")
        .says("total instructions in shared programs: 300 -> 280")
        .says("LOST:   0");
    compare("-m cycles")
        .exits(2)
        .says("`cycles` is not a measurement");
    logs()
        .snout("compare after.log after.log -c")
        .exits(0)
        .says("No changes.");
}

#[test]
fn a_log_saved_on_windows_reads_the_same() {
    let project = logs();
    let plain = project.snout("compare before.log after.log").exits(0).out;
    let text = format!("\u{feff}{}", BEFORE.replace('\n', "\r\n"));
    let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.into_bytes(), utf16] {
        assert_eq!(
            project
                .write("before.log", bytes)
                .snout("compare before.log after.log")
                .out,
            plain
        );
    }
}

#[test]
fn a_shader_whose_loops_changed_still_counts_as_hurt() {
    let compare =
        |flags: &str| logs().snout(&format!("compare before.log after.log --fail-on {flags}"));
    compare("hurt=59%").exits(1);
    compare("hurt=60%").exits(0);
    compare("hurt --filter a/1").exits(0);
    compare("stats --filter a/1").exits(1);
}

#[test]
fn each_kind_of_change_is_told_and_counts_only_when_asked_for() {
    let kinds = ["source", "status", "outputs", "trips", "stats"];
    for (kind, pointer, value, message) in [
        (
            "source",
            "/source",
            json!("2"),
            "t: source: the shaders were edited",
        ),
        (
            "status",
            "/status",
            json!("warn"),
            "t: status: pass -> warn",
        ),
        (
            "outputs",
            "/outputs/ssbo0@1",
            json!("00000002"),
            "word at byte 0: 00000001 -> 00000002",
        ),
        (
            "trips",
            "/shaders/0/loops/0/trips",
            json!(5),
            "t: fs: loop at line 14: 4 trips -> 5",
        ),
        (
            "stats",
            "/shaders/0/stats/instructions",
            json!(9),
            "instructions helped:   t FS:",
        ),
    ] {
        let project = results(&[record("t", 10)], &[with(record("t", 10), pointer, value)]);
        let others: Vec<&str> = kinds.into_iter().filter(|other| *other != kind).collect();
        project
            .snout("compare a.jsonl b.jsonl -c")
            .exits(0)
            .says(message)
            .never_says("No changes");
        project
            .snout(&format!("compare a.jsonl b.jsonl --fail-on {kind}"))
            .exits(1);
        project
            .snout(&format!(
                "compare a.jsonl b.jsonl --fail-on hurt=25%,{}",
                others.join(",")
            ))
            .exits(0);
    }
}

#[test]
fn a_new_failure_and_any_crash_always_count() {
    let [pass, fail, crash] =
        ["pass", "fail", "crash"].map(|status| [with(record("t", 1), "/status", status)]);
    results(&pass, &fail)
        .snout("compare a.jsonl b.jsonl")
        .exits(1)
        .says("pass -> fail");
    results(&fail, &fail)
        .snout("compare a.jsonl b.jsonl")
        .exits(0);
    results(&crash, &crash)
        .snout("compare a.jsonl b.jsonl")
        .exits(1)
        .says("t: crash");
}

#[test]
fn an_edited_shader_is_marked_and_has_totals_without_it() {
    let after = [
        with(record("edited", 30), "/source", "2"),
        record("same", 19),
    ];
    results(&[record("edited", 10), record("same", 20)], &after)
        .snout("compare a.jsonl b.jsonl --fail-on hurt")
        .exits(1)
        .says("10 -> 30 (200.00%) (edited)")
        .says("total instructions in shared programs: 30 -> 49")
        .says("total instructions without edited programs: 20 -> 19");
}

#[test]
fn sides_of_one_profile_each_are_paired_across_profiles() {
    let before = [
        with(record("t", 20), "/profile", "unoptimized"),
        with(record("old", 1), "/profile", "unoptimized"),
    ];
    results(
        &before,
        &[record("t", 10), with(record("new", 1), "/source", "2")],
    )
    .snout("compare a.jsonl b.jsonl")
    .says("20 -> 10 (-50.00%)")
    .says("old: the test was lost")
    .says("new: the test was gained");
}

#[test]
fn names_stay_text_in_every_format() {
    let name = "<script>x</script>|`\u{1b}[2J\n::error::";
    let project = results(&[record(name, 1)], &[record(name, 2)]);
    let report = |format: &str| {
        project
            .snout(&format!("compare a.jsonl b.jsonl --format {format}"))
            .exits(0)
    };
    report("html")
        .says("&lt;script&gt;x")
        .never_says("<script>x");
    report("markdown")
        .says(r"&lt;script>x&lt;/script>\|\`")
        .never_says("\n::error");
    report("text").never_says("\u{1b}").never_says("\n::error");
    assert_eq!(
        report("json").json()["measurements"][0]["hurt"][0]["test"],
        name
    );
}

#[test]
fn what_a_side_lacks_does_not_pass_in_silence() {
    let mut bare = with(
        record("t", 1),
        "/shaders/0/stats",
        json!({"instructions": 1}),
    );
    bare.as_object_mut().unwrap().remove("outputs");
    let project = results(&[record("t", 1)], &[bare]);
    for (call, status, said) in [
        (
            "a.jsonl b.jsonl --fail-on outputs",
            2,
            "`b.jsonl` has no outputs",
        ),
        (
            "b.jsonl b.jsonl --fail-on outputs",
            2,
            "neither side has outputs",
        ),
        (
            "a.jsonl b.jsonl --fail-on stats",
            1,
            "`loops` is lost or gained",
        ),
        (
            "a.jsonl b.jsonl --fail-on stats -m instructions",
            0,
            "total",
        ),
        (
            "a.jsonl b.jsonl -S frag",
            2,
            "no shader has the stage `frag`",
        ),
    ] {
        project
            .snout(&format!("compare {call}"))
            .exits(status)
            .says(said);
    }
}

#[test]
fn a_later_record_does_not_hide_an_earlier_one() {
    let crash = with(record("t", 1), "/status", "crash");
    let project = results(&[record("t", 1), record("t", 1)], &[crash, record("t", 1)]);
    project.snout("compare a.jsonl a.jsonl").exits(0);
    project
        .snout("compare a.jsonl b.jsonl")
        .exits(2)
        .says("b.jsonl:2: `t` has another result");
}

#[test]
#[cfg(unix)]
fn a_committed_link_is_not_taken_for_a_missing_expectation() {
    let project = Project::new();
    project.expectation("expectations/a.yaml", 1);
    std::os::unix::fs::symlink("a.yaml", project.path("expectations/b.yaml")).unwrap();
    project.commit("Add a link");
    project
        .snout("compare HEAD expectations")
        .exits(2)
        .says("`expectations/b.yaml` is committed as a link");
}

#[test]
fn unusable_sides_name_their_cause() {
    let project = results(&[record("t", 1)], &[with(record("t", 1), "/version", 3)]);
    project
        .write("cut.jsonl", &project.read("a.jsonl")[..50])
        .write("chatter.log", "no shaders here\n");
    project.write("newer/t.yaml", "version: 3\n");
    for (side, cause) in [
        ("b.jsonl", "b.jsonl:1: cannot read this record"),
        ("b.jsonl", "format version 3 is newer"),
        (
            "newer",
            "newer/t.yaml:1: version: format version 3 is newer",
        ),
        ("cut.jsonl", "cut.jsonl:1: the results file is truncated"),
        ("chatter.log", "chatter.log: no shader lines"),
        ("absent", "`absent` is no file or folder"),
    ] {
        project
            .snout(&format!("compare a.jsonl {side}"))
            .exits(2)
            .says(cause);
    }
}

#[test]
fn revisions_are_compared_from_any_folder_and_nothing_is_touched() {
    let project = Project::new();
    project
        .write("game/expectations/notes.yaml", "ours: not snout's\n")
        .write("game/src/deep/file", "");
    project
        .expectation("game/expectations/water/wave.yaml", 10)
        .commit("Add water");
    project
        .expectation("game/expectations/water/wave.yaml", 15)
        .commit("Add foam");
    project.expectation("game/expectations/water/wave.yaml", 99);
    let files = project.files("");

    for (folder, flags) in [
        ("game", ""),
        ("game/src/deep", ""),
        ("", "--expectations game/expectations"),
    ] {
        let said = project.snout_in(folder, &format!("compare HEAD~1 HEAD {flags}"));
        said.exits(0)
            .says("instructions HURT:   water/wave FS:")
            .says("10 -> 15 (50.00%)");
    }
    project
        .snout_in("game", "compare HEAD expectations")
        .says("15 -> 99");
    project
        .snout_in("game", "compare nowhere HEAD")
        .exits(2)
        .says("unknown revision `nowhere`");
    assert_eq!(project.files(""), files);
}
