//! The harness as a library, with passes of the caller's own.

use snout::ir::Module;
use snout::libtest_mimic::{self, Arguments};
use snout::record::Status;
use snout::{Harness, Pass, Pipeline};

use crate::project::Project;
use crate::shaders::{LOOP, MAX, SKIP, min_for_max};

struct Panics;

impl Pass for Panics {
    fn name(&self) -> &str {
        "panics"
    }

    fn run(&self, _: &mut Module) -> bool {
        panic!("not written yet")
    }
}

#[test]
fn a_panic_in_a_pass_is_that_tests_crash() {
    let project = Project::new();
    project.test("loop", LOOP).test("max", MAX);
    let pipeline = Pipeline::standard()
        .insert_after("algebraic", Panics)
        .unwrap();
    let harness = Harness::new(project.path("corpus")).profile("mine", pipeline);

    let records = harness.run().unwrap();
    let runs: Vec<_> = records
        .iter()
        .map(|r| (r.name.as_str(), r.profile.as_str(), r.status))
        .collect();
    let (pass, crash) = (Status::Pass, Status::Crash);
    assert_eq!(
        runs,
        [
            ("loop", "default", pass),
            ("loop", "mine", crash),
            ("max", "default", pass),
            ("max", "mine", crash)
        ]
    );
    assert!(records[1].reason.as_ref().unwrap().contains("panics"));

    let records = harness
        .filter("loop")
        .only_profile("mine")
        .disable("panics")
        .run()
        .unwrap();
    assert_eq!(
        (
            records.len(),
            records[0].status,
            records[0].shaders[0].loops[0].trips
        ),
        (1, pass, Some(4))
    );
}

#[test]
fn a_mistake_in_the_set_up_is_an_error() {
    let project = Project::new();
    let harness = Harness::new(project.test("max", MAX).path("corpus"));
    let error = |harness: Harness| harness.run().unwrap_err().to_string();
    assert!(
        error(harness.clone().profile("default", Pipeline::standard()))
            .contains("already a profile")
    );
    assert!(error(harness.clone().option("quick")).contains("unknown option"));
    assert!(error(harness.filter("nothing")).contains("no test selected"));
}

#[test]
fn each_file_is_a_trial() {
    let project = Project::blessed(&[
        ("a/changed", LOOP),
        ("failed", MAX),
        ("gone", MAX),
        ("pass", MAX),
        ("skip", SKIP),
    ]);
    project
        .edit("corpus/a/changed.shader_test", "i < 4", "i < 5")
        .test("failed", min_for_max());
    std::fs::remove_file(project.path("corpus/gone.shader_test")).unwrap();

    let trials = Harness::new(project.path("corpus")).trials().unwrap();
    let names: Vec<&str> = trials.iter().map(|trial| trial.name()).collect();
    assert_eq!(names, ["a/changed", "failed", "pass", "skip", "gone"]);
    let logfile = Some(project.path("log").display().to_string());
    let conclusion = libtest_mimic::run(
        &Arguments {
            logfile,
            ..Arguments::default()
        },
        trials,
    );
    assert_eq!(
        (
            conclusion.num_passed,
            conclusion.num_failed,
            conclusion.num_ignored
        ),
        (1, 3, 1)
    );
    assert!(project.read("log").contains("loop at line 9: 4 trips -> 5"));
}

#[test]
fn a_pass_that_never_ran_is_an_error() {
    let project = Project::new();
    project.test("loop", LOOP);
    let harness = |pipeline: Pipeline, anchor| {
        let pipeline = pipeline.insert_after(anchor, Panics).unwrap();
        Harness::new(project.path("corpus")).profile("mine", pipeline)
    };
    // A lone stage has no varyings.
    let errors = [
        harness(Pipeline::standard(), "varyings").run().err(),
        harness(Pipeline::unoptimized(), "algebraic").trials().err(),
        harness(Pipeline::standard(), "fold")
            .option("optimize=false")
            .run()
            .err(),
    ];
    for error in errors {
        assert!(
            error
                .unwrap()
                .to_string()
                .contains("`panics` of the profile `mine` never ran")
        );
    }
    project.test("max", MAX);
    assert!(harness(Pipeline::standard(), "varyings").run().is_ok());
}
