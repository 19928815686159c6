//! `snout history`.

use crate::project::Project;

fn repository() -> Project {
    let project = Project::new();
    project.write("README", "").commit("Start");
    project
        .expectation("expectations/a.yaml", 10)
        .commit("Add a");
    project
        .expectation("expectations/b.yaml", 5)
        .commit("Add b");
    project
        .expectation("expectations/a.yaml", 14)
        .commit("Make <a> | grow");
    project.commit("Change nothing");
    project
}

#[test]
fn only_commits_that_moved_a_shared_shader_are_marked() {
    insta::assert_snapshot!(repository().snout("history HEAD").exits(0).out);
}

#[test]
fn a_range_starts_from_its_first_commits_parent() {
    let project = repository();
    let history = project
        .snout("history HEAD~2..HEAD --format json")
        .exits(0)
        .json();
    let commits = history["commits"].as_array().unwrap();
    assert_eq!(commits.len(), 2);
    assert_eq!(commits[0]["hash"], project.git("rev-parse HEAD~1"));
    assert_eq!(commits[0]["stats"]["instructions"]["change"], 4.0);
    assert_eq!(commits[1]["moved"], false);
}

#[test]
fn a_commit_on_a_branch_is_set_against_its_own_parent() {
    let project = repository();
    project.git("checkout --quiet -b side HEAD~2");
    project
        .expectation("expectations/b.yaml", 3)
        .commit("Shrink b");
    project.git("merge --quiet --no-edit main");
    let history = project.snout("history HEAD --format json").json();
    let commits = history["commits"].as_array().unwrap();
    let change = |subject: &str| {
        let commit = commits
            .iter()
            .find(|commit| commit["subject"] == subject)
            .unwrap();
        commit["stats"]["instructions"]["change"].as_f64().unwrap()
    };
    assert_eq!([change("Shrink b"), change("Make <a> | grow")], [-2.0, 4.0]);
    project
        .snout("history HEAD --first-parent")
        .exits(0)
        .never_says("grow");
}

#[test]
fn totals_follow_deletions_and_a_branch_that_starts_before_the_range() {
    let project = repository();
    project.git("checkout --quiet -b side HEAD~3");
    let long_name = "expectations/[a] b/c.yaml";
    project.expectation(long_name, 100).commit("Add c");
    project.git("checkout --quiet main");
    project.git("rm --quiet expectations/b.yaml");
    project.commit("Remove b");
    project.git("merge --quiet side -m Merge");
    project.git("rm -r --quiet expectations");
    project.commit("Remove all");
    let history = project.snout("history HEAD~3..HEAD --format json").json();
    let line = |it: &serde_json::Value| {
        let total = &it["stats"]["instructions"]["total"];
        format!("{} {} {total}", it["subject"], it["shaders"])
    };
    let mut lines = Vec::from_iter(history["commits"].as_array().unwrap().iter().map(line));
    lines.sort();
    let expected = [
        r#""Add c" 2 110.0"#,
        r#""Merge" 2 114.0"#,
        r#""Remove all" 0 null"#,
        r#""Remove b" 1 14.0"#,
    ];
    assert_eq!(lines, expected);
}

#[test]
fn subjects_stay_text() {
    let project = repository();
    project
        .snout("history HEAD --format markdown")
        .says(r"Make &lt;a> \| grow");
    project.snout("history HEAD -o pages/history.html").exits(0);
    assert!(
        project
            .read("pages/history.html")
            .contains("Make &lt;a&gt; | grow")
    );
}

#[test]
fn missing_history_names_its_cause() {
    let project = repository();
    project
        .snout("history nowhere..HEAD")
        .exits(2)
        .says("unknown revision `nowhere`");
    project
        .snout("history HEAD..HEAD")
        .exits(2)
        .says("has no commits");
    project.git("clone --quiet --no-local --depth 1 . shallow");
    for arguments in [
        "history HEAD",
        "history HEAD~2..HEAD",
        "compare HEAD~1 HEAD",
    ] {
        project
            .snout_in("shallow", arguments)
            .exits(2)
            .says("shallow clone");
    }
}

#[test]
fn a_commit_names_the_shaders_that_it_moved_and_the_outputs_that_it_changed() {
    let project = repository();
    for (word, subject) in [("00000001", "Add an output"), ("00000002", "Change it")] {
        let outputs = format!("    outputs:\n      ssbo0@1: '{word}'\n");
        project.expectation("expectations/c.yaml", 7);
        let text = project.read("expectations/c.yaml") + &outputs;
        project.write("expectations/c.yaml", text).commit(subject);
    }
    let history = project.snout("history HEAD~4..HEAD --format json").json();
    let of_commit = |index: usize, key| history["commits"][index][key].to_string();
    let moved = &history["commits"][0]["moved_shaders"][0];
    assert_eq!([&moved["test"], &moved["stage"]], ["a", "FS"]);
    assert_eq!(moved["changes"]["instructions"]["after"], 14.0);
    assert_eq!(
        [2, 3].map(|it| of_commit(it, "changed_outputs")),
        ["[]", r#"["c"]"#]
    );
    for format in ["text", "markdown", "html"] {
        let said = project.snout(&format!("history HEAD --format {format}"));
        said.says("a FS: instructions 10")
            .says("outputs changed: c");
    }
}
