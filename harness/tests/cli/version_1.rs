//! What commit 4f18424 stored, in format version 1. It wrote the expectations and results in
//! `version_1/`, which must never be written again.

use std::path::Path;

use crate::project::Project;

/// Statistics may move with the optimiser.
const GATES: &str = "--fail-on source,status,outputs,trips";
const NOTE: &str = "format version 1";

fn stored() -> Project {
    let project = Project::new();
    project.copy(
        &Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cli/version_1"),
        "",
    );
    project
}

#[test]
fn what_it_lacks_is_no_edit_and_is_told_once() {
    let project = stored();
    let said = project.snout(&format!("test {GATES}")).exits(0);
    assert_eq!(said.out.matches(NOTE).count(), 1, "{}", said.out);
    for side in ["expectations", "results.jsonl"] {
        project
            .snout(&format!("compare {side} {GATES}"))
            .exits(0)
            .says(NOTE);
    }
    project.snout("bless").exits(0).never_says("source:");
    project.snout("test").exits(0).never_says(NOTE);
    assert!(
        project
            .read("expectations/skip.yaml")
            .contains("\nscript: ")
    );
}

#[test]
fn what_it_holds_is_still_guarded() {
    for (file, from, to, said) in [
        ("loop.shader_test", "n += i", "n = i + n", "source:"),
        ("fx/step.glsl", "= 1", "= 5", "source:"),
        ("fx/snout.yaml", "COUNT: 3", "COUNT: 4", "3 trips -> 4"),
        ("ramp.shader_test", "0.0, 1.0", "0.01, 1.0", "pixel (0, 0)"),
        ("nan.shader_test", "0xffc01234", "1", "7fc00000 -> 3f800000"),
    ] {
        let project = stored();
        project.edit(&format!("corpus/{file}"), from, to);
        project.snout(&format!("test {GATES}")).exits(1).says(said);
    }
}

#[test]
fn a_later_statistic_is_no_difference_but_passes_no_gate_that_names_it() {
    let project = stored();
    for (command, status) in [("test", 1), ("compare expectations", 2)] {
        let said = project.snout(&format!("{command} --fail-on stats"));
        said.never_says("cycles");
        let said = project.snout(&format!("{command} --fail-on hurt:cycles"));
        said.exits(status).says("could not compare");
    }
}

#[test]
fn the_commit_that_upgrades_changes_nothing() {
    let project = stored();
    project.commit("Version 1");
    project.snout("bless").exits(0);
    project.commit("Version 2");
    for sides in ["HEAD~1 HEAD", "HEAD HEAD~1"] {
        let said = project.snout(&format!("compare {sides} {GATES}"));
        said.exits(0).never_says("edited");
    }
    let history = project.snout("history HEAD --format json").exits(0).json();
    let [first, second] = [0, 1].map(|at| &history["commits"][at]);
    assert_eq!(first["shaders"], second["shaders"]);
    assert_eq!((&second["lost"], &second["gained"]), (&0.into(), &0.into()));
}

#[test]
fn its_results_can_be_blessed() {
    let project = stored();
    project
        .snout("bless --from results.jsonl --expectations new")
        .exits(0);
    assert_eq!(project.names("new"), project.names("expectations"));
    let said = project.snout(&format!("test --expectations new {GATES}"));
    said.exits(0).says(NOTE);
}

#[test]
fn its_results_take_nothing_from_a_later_expectation() {
    let project = stored();
    project.snout("bless").exits(0);
    let files = project.files("expectations");
    project.snout("bless --from results.jsonl").exits(0);
    assert_eq!(project.files("expectations"), files);
}

#[test]
fn a_corpus_that_shares_no_test_with_the_folder_deletes_nothing() {
    let project = stored();
    std::fs::remove_dir_all(project.path("corpus")).unwrap();
    project.write("other/z.shader_test", crate::shaders::MAX);
    let said = project.snout("bless --corpus other").exits(1);
    said.never_says("DELETED");
}

#[test]
fn a_profile_that_is_carried_over_stays_what_it_was() {
    let project = stored();
    project.snout("bless --profile default").exits(0);
    project
        .snout(&format!("test loop {GATES}"))
        .exits(0)
        .says(NOTE);
}

#[test]
fn outputs_whose_seed_it_lacks_are_not_dropped() {
    let project = stored();
    let files = project.files("seeded-expectations");
    let folders = "--corpus seeded --expectations seeded-expectations";
    for command in ["test", "bless"] {
        let said = project.snout(&format!("{command} {folders}")).exits(1);
        said.says("--random-inputs").never_says("To accept");
    }
    project
        .snout(&format!(
            "test {folders} --random-inputs 1 --fail-on outputs"
        ))
        .exits(1)
        .says("they need a new `bless`");
    assert_eq!(project.files("seeded-expectations"), files);
    project
        .snout(&format!("bless {folders} --random-inputs 1"))
        .exits(0);
    project.snout(&format!("test {folders}")).exits(0);
}

#[test]
fn a_folder_that_may_be_another_corpuss_is_deleted_only_by_name() {
    let project = stored();
    std::fs::remove_dir_all(project.path("corpus/fx")).unwrap();
    std::fs::remove_file(project.path("corpus/skip.shader_test")).unwrap();
    let said = project.snout("bless").exits(1);
    said.says("DELETED expectations/skip.yaml")
        .says("bless --exact fx/sum");
    project.snout("bless --exact fx/sum").exits(0);
    project.snout("test").exits(0);
}

#[test]
#[cfg(target_os = "linux")]
fn a_name_that_is_not_utf_8_finds_its_expectation() {
    let project = stored();
    let rename = |from, to| std::fs::rename(project.path(from), to).unwrap();
    rename(
        "corpus/skip.shader_test",
        project.raw_path(b"corpus/caf\xe9.shader_test"),
    );
    rename(
        "expectations/skip.yaml",
        project.path("expectations/caf\u{fffd}.yaml"),
    );
    project.snout(&format!("test {GATES}")).exits(0);
    project.snout("bless").exits(0);
    let names = project.names("expectations");
    assert_eq!(names[..2], ["caf%E9.yaml", "early.yaml"]);
}
