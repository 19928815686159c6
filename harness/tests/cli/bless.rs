//! `snout bless`: what it writes, refuses and deletes.

use std::fs;

use crate::project::Project;
use crate::shaders::{GRADIENT, LOOP, MAX, SKIP, endless, min_for_max};

const ALL: [(&str, &str); 4] = [
    ("a/loop", LOOP),
    ("a/max", MAX),
    ("b/ramp", GRADIENT),
    ("skip", SKIP),
];

#[test]
fn the_bytes_do_not_depend_on_the_run() {
    let project = Project::blessed(&ALL);
    let files = project.files("expectations");
    let names = [
        "a/loop.yaml",
        "a/max.yaml",
        "b/ramp.default.color0@1.png",
        "b/ramp.yaml",
        "skip.yaml",
    ];
    assert_eq!(project.names("expectations"), names);
    project
        .snout("bless")
        .exits(0)
        .says("0 expectations written, 4 unchanged");
    for jobs in [1, 7] {
        project
            .snout(&format!(
                "bless -j {jobs} --expectations e{jobs} --results r{jobs}"
            ))
            .exits(0);
        assert_eq!(project.files(&format!("e{jobs}")), files);
    }
    assert_eq!(project.read("r1"), project.read("r7"));
}

#[test]
fn its_help_lists_only_flags_that_it_takes() {
    let said = Project::new().snout("bless --help").exits(0).says("--jobs");
    said.never_says("--device").never_says("--spirv-filter");
}

#[test]
fn a_failed_probe_cannot_be_blessed_away() {
    let project = Project::blessed(&[("max", MAX)]);
    let blessed = project.read("expectations/max.yaml");
    project.test("max", min_for_max()).test("other", MAX);
    project
        .snout("bless")
        .exits(1)
        .says("REFUSED max")
        .says("NEW other");
    project.snout("test --results r").exits(1);
    project.snout("bless --from r").exits(1).says("REFUSED max");
    assert_eq!(project.read("expectations/max.yaml"), blessed);

    project.edit("expectations/max.yaml", "status: pass", "status: fail");
    project
        .snout("test --fail-on status")
        .exits(1)
        .says("FAIL max");
}

#[test]
fn an_xfail_mark_holds_while_the_test_fails() {
    let project = Project::blessed(&[("max", &format!("# snout: xfail bug 7\n{}", min_for_max()))]);
    assert!(
        project
            .read("expectations/max.yaml")
            .contains("status: fail")
    );
    project.snout("test").exits(0).says("1 failed as expected");
    project.snout("run corpus").exits(0);

    project.edit("corpus/max.shader_test", "min(", "max(");
    for command in ["test --fail-on none", "run corpus", "bless"] {
        project
            .snout(command)
            .exits(1)
            .says("marked `xfail bug 7`: remove the mark");
    }
}

#[test]
fn no_mark_excuses_a_time_out() {
    let project = Project::new();
    project.test("endless", format!("# snout: xfail hangs\n{}", endless()));
    project
        .snout("bless")
        .exits(1)
        .says("limit")
        .says("a crash or a time-out cannot be blessed");
    assert!(project.files("expectations").is_empty());
}

#[test]
fn it_says_what_changed_and_which_tests_no_longer_run() {
    let project = Project::blessed(&[("loop", LOOP), ("max", MAX)]);
    project
        .edit("corpus/loop.shader_test", "i < 4", "i < 5")
        .test("max", SKIP);
    let said = project
        .snout("bless")
        .exits(0)
        .says("loop at line 9: 4 trips -> 5");
    said.never_says("total instructions")
        .says("pass -> skip: max: ")
        .says("GL_NONE_such_extension");
    project.snout("test").exits(0);
}

#[test]
fn blessing_one_profile_keeps_the_others() {
    let project = Project::blessed(&[("ramp", GRADIENT)]);
    let default = project.files("expectations");
    project.snout("bless --profile unoptimized").exits(0);
    assert_eq!(project.files("expectations").len(), 3);
    project
        .snout("test --profile unoptimized,default")
        .exits(0)
        .says("2 passed");
    project
        .snout("test")
        .exits(1)
        .says("ORPHAN ramp (unoptimized)");

    project
        .snout("bless")
        .exits(0)
        .says("DELETED ramp (unoptimized)");
    assert_eq!(project.files("expectations"), default);
}

#[test]
fn an_unreadable_orphan_fails_and_is_not_deleted() {
    let project = Project::blessed(&[("max", MAX)]);
    let sound = project.read("expectations/max.yaml");
    for text in [
        sound.replace("    status", "<<<<<<< HEAD\n    status"),
        "version: 3\n".to_owned(),
    ] {
        project.write("expectations/gone.yaml", &text);
        project.snout("test").exits(1).says("ORPHAN gone");
        project.snout("bless").exits(1).says("delete it yourself");
        assert_eq!(project.read("expectations/gone.yaml"), text);
    }
}

#[test]
fn another_corpus_does_not_take_over_the_usual_expectations() {
    let project = Project::blessed(&ALL);
    project.write("other/max.shader_test", MAX);
    let files = project.files("expectations");
    for corpus in ["other", "corpus/a", "other --expectations ./expectations"] {
        project
            .snout(&format!("bless --corpus {corpus}"))
            .exits(2)
            .says("corpus/a/loop.shader_test")
            .says("--expectations");
        assert_eq!(project.files("expectations"), files, "{corpus}");
    }
    project
        .snout("bless --corpus other --expectations others")
        .exits(0);
    assert_eq!(project.names("others"), ["max.yaml"]);

    // A corpus that has moved still owns them.
    fs::rename(project.path("corpus"), project.path("moved")).unwrap();
    fs::remove_dir_all(project.path("moved/b")).unwrap();
    project
        .snout("bless --corpus moved")
        .exits(0)
        .says("DELETED expectations/b/ramp.yaml");
}

#[test]
fn only_a_whole_bless_deletes_orphans_and_only_its_own_files() {
    let project = Project::blessed(&ALL);
    project
        .write("expectations/notes.yaml", "version: 1\nmine: true\n")
        .write("expectations/a/logo.png", "");
    fs::remove_dir_all(project.path("corpus/b")).unwrap();
    fs::create_dir(project.path("empty")).unwrap();
    project
        .snout("test --results r")
        .exits(1)
        .says("ORPHAN b/ramp")
        .never_says("notes");

    let files = project.files("expectations");
    for (flags, status) in [
        ("a", 0),
        ("--shard 1/1", 0),
        ("--from r", 0),
        ("ramp", 2),
        ("--corpus empty", 2),
    ] {
        project.snout(&format!("bless {flags}")).exits(status);
        assert_eq!(project.files("expectations"), files, "{flags}");
    }
    project
        .snout("bless")
        .exits(0)
        .says("DELETED expectations/b/ramp.yaml");
    assert_eq!(
        project.names("expectations"),
        [
            "a/logo.png",
            "a/loop.yaml",
            "a/max.yaml",
            "notes.yaml",
            "skip.yaml"
        ]
    );
    assert!(!project.path("expectations/b").exists());
}

#[test]
fn a_damaged_file_is_replaced_unless_that_would_lose_something() {
    let project = Project::blessed(&[("max", MAX)]);
    let (file, blessed) = (
        "expectations/max.yaml",
        project.read("expectations/max.yaml"),
    );
    project
        .write(file, "version: 3\nlater: []\n")
        .snout("bless")
        .exits(1)
        .says("format version 3 is newer");
    assert_eq!(project.read(file), "version: 3\nlater: []\n");

    project
        .write(file, &blessed[..30])
        .snout("bless --profile default")
        .exits(1)
        .says("would be lost");
    project.snout("bless").exits(0);
    assert_eq!(project.read(file), blessed);
}

#[test]
fn the_shards_results_bless_the_same_bytes_with_no_corpus() {
    let project = Project::blessed(&ALL);
    project
        .write("corpus/b/snout.yaml", "profiles: [unoptimized, default]")
        .snout("bless")
        .exits(0);
    let mut runs = Vec::new();
    for shard in 1..=3 {
        project
            .snout(&format!("test --shard {shard}/3 --results {shard}.jsonl"))
            .exits(0);
        runs.extend(
            project
                .read(&format!("{shard}.jsonl"))
                .lines()
                .map(str::to_owned),
        );
    }
    project.snout("test --results all.jsonl").exits(0);
    let mut all: Vec<String> = project
        .read("all.jsonl")
        .lines()
        .map(str::to_owned)
        .collect();
    runs.sort();
    all.sort();
    assert_eq!(
        (runs.len(), runs),
        (5, all),
        "the shards are disjoint and complete"
    );

    project
        .snout("bless --corpus absent --expectations new --from 1.jsonl 2.jsonl 3.jsonl")
        .exits(0);
    assert_eq!(project.files("new"), project.files("expectations"));
    project.snout("test --shard 0/3").exits(2).says("K from 1");
}

#[test]
fn unsound_results_bless_nothing() {
    let project = Project::new();
    project
        .test("a", MAX)
        .test("b", MAX)
        .snout("test --results good")
        .exits(1);
    project.snout("run corpus --results probes").exits(0);
    let good = project.read("good");
    for (text, cause) in [
        (project.read("probes"), "bad:1: `a` has no outputs"),
        (
            good[..good.len() - 20].to_owned(),
            "bad:2: the results file is truncated",
        ),
        (
            good.replace(r#""name":"b""#, r#""name":"../b""#),
            "bad:2: `../b` is not the name of a test",
        ),
        (
            good.clone() + &good.replace("pass", "warn"),
            "bad:3: `a` has another result",
        ),
    ] {
        project
            .write("bad", text)
            .snout("bless --from bad")
            .exits(2)
            .says(cause);
        assert!(!project.path("expectations").exists());
    }
}
