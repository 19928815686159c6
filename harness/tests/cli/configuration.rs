//! `snout.yaml`, directives and profiles.

use crate::project::Project;
use crate::shaders::{LOOP, MAX};

/// Each record's name and profile, and whether its loop was unrolled.
fn runs(project: &Project, arguments: &str) -> Vec<String> {
    project.snout(&format!("{arguments} --results r")).exits(0);
    let describe = |record: &serde_json::Value| {
        let [name, profile] = ["name", "profile"].map(|key| record[key].as_str().unwrap());
        format!(
            "{name} {profile} {}",
            record["shaders"][0]["loops"][0]["unrolled"]
        )
    };
    project.records("r").iter().map(describe).collect()
}

fn tree() -> Project {
    let project = Project::new();
    project
        .write(
            "corpus/snout.yaml",
            "\u{feff}profiles: [default]\r\ndefine:\r\n  plain:\r\n    base: unoptimized",
        )
        .write(
            "corpus/both/snout.yaml",
            b"# caf\xe9\nprofiles:\n- plain\n- default\n",
        )
        .write("corpus/off/snout.yaml", "options: [optimize=false]\n")
        .test("both/deep/t", LOOP)
        .test("off/on", format!("# snout: option optimize\n{LOOP}"))
        .test("off/t", LOOP)
        .test("own", format!("# snout: profile plain\n{LOOP}"));
    project
}

#[test]
fn a_file_overrides_its_folders() {
    let expected = [
        "both/deep/t default true",
        "both/deep/t plain false",
        "off/on default true",
        "off/t default false",
        "own plain false",
    ];
    assert_eq!(runs(&tree(), "bless"), expected);
}

#[test]
fn the_command_line_overrides_the_file() {
    let expected = ["off/on plain false", "off/t plain false"];
    assert_eq!(
        runs(&tree(), "bless off --profile plain --option optimize=false"),
        expected
    );
    for (flag, error) in [
        ("--profile", "unknown profile"),
        ("--option", "unknown option"),
        ("--disable", "no pass or rule"),
    ] {
        tree()
            .snout(&format!("test {flag} quick"))
            .exits(2)
            .says(error);
    }
}

#[test]
fn a_single_file_finds_the_folders_above_it() {
    tree()
        .snout_in("corpus/both/deep", "run t.shader_test -v")
        .exits(0)
        .says("PASS t (plain)");
}

#[test]
fn a_mistake_fails_only_the_tests_below_it() {
    let project = Project::blessed(&[
        ("bad/deep/t", MAX),
        ("directive", MAX),
        ("good", MAX),
        ("script", MAX),
        ("shader", MAX),
    ]);
    project
        .write(
            "corpus/bad/snout.yaml",
            "profiles: [default]\noption: [exact-math]\n",
        )
        .test(
            "directive",
            format!("# snout: xfail no excuse\n# snout: option quick\n{MAX}"),
        )
        .edit("corpus/script.shader_test", "draw rect", "paint rect")
        .edit("corpus/shader.shader_test", "k.x", "q.x");
    let files = project.files("expectations");
    for command in ["test", "bless"] {
        let said = project.snout(command).exits(1).never_says("good");
        said.says("corpus/bad/snout.yaml:2: unknown field `option`")
            .says("corpus/directive.shader_test:2: unknown option `quick`")
            .says("corpus/script.shader_test:13")
            .says("corpus/shader.shader_test:9");
    }
    assert_eq!(project.files("expectations"), files);
    project.snout("test good").exits(0);
}
