//! `--spirv-filter` and `--device`, as far as they need no outside compiler or driver.

use serde_json::Value;

use crate::project::{Project, Said};
use crate::shaders::{LOOP, MAX};

/// Runs [`MAX`] with these flags, and gives its record.
fn run(flags: &str, status: i32) -> Value {
    let project = Project::new();
    project.test("max", MAX);
    project
        .snout(&format!("run corpus --results out {flags}"))
        .exits(status);
    project.records("out").remove(0)
}

#[track_caller]
fn assert_ends(record: &Value, status: &str, reason: &str) {
    assert_eq!(record["status"], status, "{record}");
    assert!(
        record["reason"].as_str().unwrap().contains(reason),
        "{record}"
    );
}

#[test]
fn a_filter_sees_each_stage_once_by_file_or_by_pipe() {
    let project = Project::new();
    project.test("max", MAX);
    let filters = r#"--spirv-filter 'sh -c "echo $0 >>seen; cp $1 $2" {stage} {in} {out}' --spirv-filter cat"#;
    project
        .snout(&format!("run corpus --results out {filters}"))
        .exits(0);
    assert_eq!(project.read("seen"), "vs\nfs\n");
    assert_eq!(project.records("out")[0]["filters"][1], "cat");
}

#[test]
fn no_shell_sees_the_command() {
    let project = Project::new();
    project.test("max", MAX);
    project
        .snout("run corpus --spirv-filter 'cp {in} {out} ; touch made'")
        .exits(1);
    project
        .snout("run corpus --spirv-filter 'tee $HOME'")
        .exits(0);
    assert!(!project.path("made").exists());
    assert!(project.path("$HOME").exists());
}

#[test]
fn status_77_skips_and_any_other_fails_with_what_was_said() {
    let record = run(
        r#"--spirv-filter 'sh -c "echo no doubles >&2; exit 77"'"#,
        0,
    );
    assert_ends(&record, "skip", "skipped the vertex shader: no doubles");
    let record = run(
        r#"--spirv-filter 'sh -c "echo bad $0 >&2; exit 3" {in}'"#,
        1,
    );
    assert_ends(&record, "fail", "(exit status: 3): bad in.spv");
    assert_eq!(record["shaders"][0]["stats"], serde_json::json!({}));
    assert_ends(
        &run("--spirv-filter no-such-program", 1),
        "fail",
        "cannot be run",
    );
}

#[test]
fn output_that_is_no_module_fails() {
    for (filter, reason) in [
        ("true {in} {out}", "it is empty"),
        ("echo hello", "6 bytes are not whole"),
        ("echo not a SPIR-V module", "header"),
        ("head -c 20", "no vertex entry point"),
        ("head -c -4", "ends inside a function"),
        ("yes", "limit"),
        ("head -c 67108864 /dev/zero", "header"),
        ("head -c 67108865 /dev/zero", "limit on bytes from a filter"),
    ] {
        assert_ends(
            &run(&format!("--spirv-filter '{filter}'"), 1),
            "fail",
            reason,
        );
    }
}

#[test]
fn a_filter_that_hangs_times_out() {
    let record = run(
        r#"--timeout 0.5 --spirv-filter 'sh -c "sleep 600 & wait"'"#,
        1,
    );
    assert_ends(&record, "timeout", "time limit");
}

#[test]
fn a_capture_goes_through_the_filter_too() {
    let project = Project::new();
    project.test("capture", MAX.split("[test]").next().unwrap());
    project
        .snout("run corpus --spirv-filter false")
        .exits(1)
        .says("failed on the vertex shader");
}

#[test]
fn expectations_are_not_made_by_a_filter() {
    let project = Project::blessed(&[("loop", LOOP)]);
    project
        .snout("test --spirv-filter cat --results out")
        .exits(0);
    project
        .snout("bless --spirv-filter cat")
        .exits(2)
        .says("cpu device");
    project
        .snout("bless --from out")
        .exits(2)
        .says("--spirv-filter");

    project.edit("corpus/loop.shader_test", "i < 4", "i < 5");
    project
        .snout("test --spirv-filter cat")
        .exits(1)
        .says("4 trips -> 5");
}

#[test]
fn an_expected_failure_is_still_guarded() {
    let failing = format!("# snout: xfail wrong\n{LOOP}probe ssbo int 0 0 == 3\n");
    let project = Project::blessed(&[("loop", &failing)]);
    project.snout("test --spirv-filter cat").exits(0);
    for (edit, said) in [
        ("i < 6", "4 trips -> 6"),
        ("i <", "source: the shaders were edited"),
    ] {
        project.test("loop", failing.replace("i < 4", edit));
        for filter in ["", "--spirv-filter cat"] {
            project
                .snout(&format!("test --fail-on source,trips {filter}"))
                .exits(1)
                .says(said);
        }
    }
}

#[test]
fn bisect_names_the_guilty_filter() {
    let project = Project::new();
    project.test("max", MAX);
    let filters = "--spirv-filter cat --spirv-filter 'head -c 20' --spirv-filter tee";
    project
        .snout(&format!("bisect corpus/max.shader_test {filters}"))
        .exits(1)
        .says("`head -c 20`");
    project
        .snout("bisect corpus/max.shader_test --spirv-filter cat")
        .exits(0);
}

#[test]
fn flags_that_make_no_sense_are_wrong_calls() {
    let project = Project::new();
    project.test("max", MAX);
    for flags in [
        "--spirv-filter ''",
        "--spirv-filter \"a 'b\"",
        "--timeout 0",
        "--timeout inf",
        "--device gpu",
    ] {
        project.snout(&format!("run corpus {flags}")).exits(2);
    }
}

#[test]
fn no_vulkan_is_a_wrong_call() {
    let project = Project::new();
    project.test("max", MAX);
    let mut snout = project.command("snout", "");
    for variable in ["VK_DRIVER_FILES", "VK_ICD_FILENAMES"] {
        snout.env(variable, project.path("none.json"));
    }
    Said::by(snout.args(["run", "corpus", "--device", "vulkan"]))
        .exits(2)
        .says("cannot use --device vulkan");
}
