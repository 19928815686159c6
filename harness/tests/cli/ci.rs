//! Baselines, and the reports that CI systems read.

use crate::project::{Project, Said};
use crate::shaders::{LOOP, MAX, SKIP, min_for_max};

#[test]
fn a_baseline_excuses_what_it_lists_and_notices_what_is_mended() {
    let project = Project::new();
    for name in ["flaky", "known", "new, \"odd\"", "slow/one"] {
        project.test(name, min_for_max());
    }
    project.test("mended", MAX).test("=fine", MAX);
    project.write(
        "baseline.csv",
        "# known bugs\nknown,Fail\nmended,Fail\nremoved,Crash\n",
    );
    project
        .write("skips", "# too slow\n^slow/\n")
        .write("flakes", "fla.y\n");
    let run = |baseline: &str| {
        project.snout(&format!(
            "run corpus --baseline {baseline} --skips skips --flakes flakes -o out"
        ))
    };

    run("baseline.csv")
        .exits(1)
        .says("IMPROVED mended")
        .never_says("FAIL known");
    let failures = "mended,UnexpectedImprovement(Pass)\n\"new, \"\"odd\"\"\",Fail\n";
    assert_eq!(project.read("out/failures.csv"), failures);
    let results =
        format!("./=fine,Pass\nflaky,KnownFlake\nknown,ExpectedFail\n{failures}slow/one,Skip\n");
    assert_eq!(project.read("out/results.csv"), results);

    project.write("next.csv", results);
    run("next.csv").exits(0).says("2 failed as expected");
    assert_eq!(project.read("out/failures.csv"), "");

    project.write("skips", "fine\n(slow\n");
    run("next.csv").exits(2).says("skips:2: ");
}

#[test]
fn test_compares_only_what_a_baseline_leaves() {
    let project = Project::blessed(&[("broken", MAX), ("skipped", MAX)]);
    project.test("broken", min_for_max()).test("skipped", LOOP);
    project
        .write("baseline.csv", "broken,Fail\n")
        .write("skips", "skipped\n");
    project
        .snout("test --baseline baseline.csv --skips skips")
        .exits(0)
        .says("1 skipped, 1 failed as expected");
}

/// A test of each kind, with a name that is markup in every format.
fn mixed() -> Project {
    let project = Project::blessed(&[("a/<b> & 100%, x|y", LOOP), ("pass", MAX), ("skip", SKIP)]);
    project
        .edit(
            "expectations/a/<b> & 100%, x|y.yaml",
            "trips: 4",
            "trips: 3",
        )
        .test("fail", min_for_max());
    project
}

#[test]
#[cfg(unix)]
fn junit_has_a_case_for_each_run() {
    let project = mixed();
    project.snout("test --junit out/junit.xml").exits(1);
    insta::assert_snapshot!(project.read("out/junit.xml"));
}

#[test]
#[cfg(unix)]
fn github_gets_annotations_and_a_summary() {
    let project = mixed();
    project.write("summary.md", "An earlier step\n");
    let mut snout = project.command("snout", "");
    snout
        .arg("test")
        .env("GITHUB_ACTIONS", "true")
        .env("GITHUB_STEP_SUMMARY", "summary.md");
    let said = Said::by(&mut snout).exits(1);
    let annotations: Vec<&str> = said
        .out
        .lines()
        .filter(|line| line.starts_with("::"))
        .collect();
    insta::assert_snapshot!(annotations.join("\n") + "\n\n" + &project.read("summary.md"));
    project.snout("test").exits(1).never_says("::error");
}

#[test]
fn shells_get_completions() {
    for shell in ["bash", "zsh", "fish"] {
        Project::new()
            .snout(&format!("completions {shell}"))
            .exits(0)
            .says("fail-on");
    }
}
