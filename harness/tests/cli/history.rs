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
        .never_says("grow");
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
