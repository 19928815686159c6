//! A gate that could not compare does not pass.

use std::fs;

use crate::project::Project;
use crate::shaders::{LOOP, MAX, SKIP};

/// [`LOOP`] with a loop that stays, whatever its count.
fn rolled(trips: u32) -> String {
    let body = LOOP.replace("x *= 2", "x = x * x + result");
    body.replace("i < 4", &format!("i < {trips}"))
}

#[test]
fn sides_with_no_test_in_common_pass_no_gate() {
    let project = Project::blessed(&[("a", LOOP)]);
    project.write("other/b.shader_test", MAX);
    project.snout("run other --outputs --results r").exits(0);
    project.snout("compare expectations r").exits(0);
    for kind in ["source", "trips", "hurt=5%"] {
        let said = project.snout(&format!("compare expectations r --fail-on {kind}"));
        said.exits(2).says("no test of `expectations` was paired");
    }
}

#[test]
fn a_revision_without_the_folder_passes_no_gate() {
    let project = Project::blessed(&[("a", LOOP)]);
    project.commit("One");
    project.git("mv expectations expected");
    project.commit("Two");
    project
        .snout("compare HEAD~1 HEAD --expectations expected --fail-on hurt")
        .exits(2)
        .says("`HEAD~1` has no expectations");
}

#[test]
fn what_was_recorded_and_is_empty_is_the_same() {
    let project = Project::blessed(&[("a", MAX)]);
    let all = "--fail-on source,status,outputs,trips,stats,hurt";
    project
        .snout(&format!("compare expectations {all}"))
        .exits(0);
    project
        .write("empty", "")
        .snout(&format!("compare empty empty {all}"))
        .exits(0);
}

#[test]
fn a_side_that_alone_is_empty_passes_no_gate() {
    let project = Project::blessed(&[("a", MAX)]);
    project.write("empty", "");
    for sides in ["expectations empty", "empty expectations", "empty"] {
        let said = project.snout(&format!("compare {sides} --fail-on hurt"));
        said.exits(2).says("`empty` has no test");
    }
    project.write("old", "a - FS shader: 5 inst\n");
    project.write("new", "b - FS shader: 5 inst\n");
    let said = project.snout("compare old new --filter b --fail-on hurt");
    said.exits(2).says("was paired");
}

#[test]
fn a_ruined_expectation_is_no_new_test() {
    let project = Project::blessed(&[("a", MAX), ("b", LOOP)]);
    project.write("expectations/b.yaml", "ruined: wholly\n");
    let said = project.snout("compare expectations --fail-on hurt");
    said.exits(2).says("b.yaml:1");
}

#[test]
fn another_profile_hides_no_change_of_settings() {
    let project = Project::blessed(&[("a", MAX)]);
    let gate = "--fail-on source";
    let said = project.snout(&format!("compare expectations profile:unoptimized {gate}"));
    said.exits(0);
    project.write("corpus/snout.yaml", "profiles: [unoptimized]\n");
    let said = project.snout(&format!("compare expectations {gate}"));
    said.exits(2).says("the other `unoptimized`");
}

#[test]
fn a_stage_that_no_shader_has_passes_no_gate() {
    let project = Project::blessed(&[("a", LOOP)]);
    project.snout("compare expectations -S FS").exits(0);
    let said = project.snout("compare expectations -S FS --fail-on hurt");
    said.exits(2).says("no shader has the stage `FS`");
}

#[test]
fn a_log_has_only_statistics() {
    let project = Project::blessed(&[("a", MAX)]);
    project.write("log", "a - FS shader: 5 inst\n");
    project
        .snout("compare log log --fail-on stats,hurt")
        .exits(0);
    project
        .snout("compare log log --fail-on trips")
        .exits(2)
        .says("only statistics");
    let said = project.snout("compare log expectations --fail-on hurt");
    said.exits(2).says("counted in another way");
}

#[test]
fn hurt_sees_every_statistic_of_a_log() {
    let project = Project::new();
    let log = |spills| format!("a - VS shader: 5 inst\na - FS shader: 5 inst, {spills} spills\n");
    project.write("before", log(0)).write("after", log(9));
    project
        .snout("compare before after --fail-on hurt")
        .exits(1)
        .says("spills HURT");
}

#[test]
fn a_git_lfs_pointer_is_no_side() {
    let project = Project::blessed(&[("a", LOOP), ("b", MAX)]);
    let pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 300\n";
    project
        .write("expectations/a.yaml", pointer)
        .write("results", pointer);
    project.commit("One");
    for side in ["HEAD", "expectations", "results"] {
        let said = project.snout(&format!("compare {side} --fail-on hurt"));
        said.exits(2).says("git-lfs pointer");
    }
    project.snout("bless").exits(1).says("git-lfs pointer");
    assert_eq!(project.read("expectations/a.yaml"), pointer);
}

#[test]
fn a_side_that_is_a_folder_and_a_revision_must_be_spelled_out() {
    let project = Project::blessed(&[("a", LOOP)]);
    project.commit("One");
    project.git("branch release");
    project.write("release/notes.txt", "");
    project
        .snout("compare release --fail-on hurt")
        .exits(2)
        .says("both a path and a revision");
    project.snout("compare release~0 --fail-on hurt").exits(0);
}

#[test]
fn a_filter_that_changes_nothing_passes_every_gate() {
    let project = Project::blessed(&[("a", LOOP)]);
    for command in ["test", "compare expectations"] {
        let line = format!("{command} --spirv-filter cat --fail-on stats");
        project.snout(&line).exits(0);
    }
}

#[test]
fn what_vanishes_with_a_skip_or_a_lost_test_counts() {
    let project = Project::blessed(&[("a", LOOP), ("b", MAX)]);
    project.test("a", SKIP);
    for kind in ["outputs", "trips", "stats", "hurt=5%"] {
        for command in ["test", "compare expectations"] {
            let said = project
                .snout(&format!("{command} --fail-on {kind}"))
                .exits(1);
            assert!(
                said.out
                    .lines()
                    .last()
                    .unwrap()
                    .contains(&format!("{kind}: a"))
            );
        }
    }
    fs::remove_file(project.path("corpus/a.shader_test")).unwrap();
    for (kind, status) in [("outputs", 1), ("trips", 1), ("hurt", 0)] {
        project
            .snout(&format!("compare expectations --fail-on {kind}"))
            .exits(status);
    }
}

#[test]
fn hurt_sees_a_loop_that_grew_in_a_program_that_is_not_run() {
    let capture = |trips| {
        let test = rolled(trips).replace("layout(local", "#version 430\nlayout(local");
        test.split("[test]").next().unwrap().to_owned()
    };
    let project = Project::blessed(&[("a", &capture(1000))]);
    project.test("a", capture(1100));
    for command in ["test", "compare expectations"] {
        project
            .snout(&format!("{command} --fail-on hurt=9%"))
            .exits(1);
        project
            .snout(&format!("{command} --fail-on hurt=11%"))
            .exits(0);
    }
}

#[test]
fn a_renamed_test_is_paired_where_a_hash_leaves_no_doubt() {
    let project = Project::blessed(&[("a", &rolled(100)), ("same", MAX)]);
    fs::remove_file(project.path("corpus/a.shader_test")).unwrap();
    project.test("b", rolled(900));
    let said = project
        .snout("compare expectations --fail-on hurt")
        .exits(1);
    said.says("b: the test was renamed from a")
        .says("FAILED: hurt: b");

    project.test("c", rolled(800));
    project
        .snout("compare expectations")
        .says("a: the test was lost");
}

#[test]
fn a_flag_or_filter_that_reaches_nothing_is_refused() {
    let project = Project::blessed(&[("a", LOOP)]);
    for flags in [
        "--disable unroll",
        "--spirv-filter cat",
        "--filter a --filter typo",
    ] {
        project
            .snout(&format!("compare expectations expectations {flags}"))
            .exits(2);
    }
}

#[cfg(unix)]
mod through_a_filter {
    use super::*;

    /// Stores the integer 16, and 0.5 in a buffer and in the last element of an array of structs.
    const STORES: &str = "[require]\nGLSL >= 4.30\n[compute shader]\nlayout(local_size_x = 1) in;\n\
        struct S { int i; float f; };\nlayout(std430) buffer B { int n; S all[]; };\n\
        void main() { n = 16; all[2].f = 0.5; }\n[test]\nssbo 0 28\ncompute 1 1 1\n";

    /// A project whose filter `./wrong` gives the module of `edited` in place of that of `test`.
    fn miscompiling(test: &str, stage: &str, from: &str, to: &str) -> Project {
        let project = Project::blessed(&[("t", test)]);
        project.write("edited.shader_test", test.replace(from, to));
        project.snout("run edited.shader_test --dump-spirv wrong");
        let script = format!("[ $1 = {stage} ] && exec cat wrong/edited.default.{stage}.spv; cat");
        project.write("filter", script);
        project
    }

    const TEST: &str = "test --spirv-filter 'sh filter {stage}'";

    #[test]
    fn integers_must_be_equal() {
        let project = miscompiling(STORES, "cs", "16", "17");
        project.write("corpus/snout.yaml", "tolerance: 100\n");
        let said = project.snout(TEST).exits(1);
        said.says("00000010 -> 00000011").never_says("To accept");
    }

    #[test]
    fn floats_have_a_tolerance_that_a_folder_or_a_test_can_set() {
        miscompiling(STORES, "cs", "0.5", "0.5005")
            .snout(TEST)
            .exits(0);
        let project = miscompiling(STORES, "cs", "0.5", "0.505");
        project.snout(TEST).exits(1).says("byte 24: 0.5 -> 0.505");
        project.write("corpus/snout.yaml", "tolerance: 0.01\n");
        project.snout(TEST).exits(1).says("[tolerance 0.01]");
        project.snout("bless").exits(0);
        project.snout(TEST).exits(0);
        project.test("t", format!("# snout: tolerance 0.002\n{STORES}"));
        project.snout("bless").exits(0);
        project.snout(TEST).exits(1).says("0.5 -> 0.505");
    }

    #[test]
    fn so_have_those_of_transform_feedback() {
        let test = "[require]\nGLSL >= 4.40\n[vertex shader]\n\
            layout(xfb_offset = 4) out float f;\nvoid main() { f = 0.5; }\n\
            [test]\nxfb buffer object 0 16\nxfb draw arrays GL_POINTS 0 2\n";
        miscompiling(test, "vs", "0.5", "0.5005")
            .snout(TEST)
            .exits(0);
        miscompiling(test, "vs", "0.5", "0.505")
            .snout(TEST)
            .exits(1);
    }

    #[test]
    fn probes_decide_unless_outputs_are_named() {
        let project = miscompiling(MAX, "fs", "0.0, 1.0);", "0.008, 1.0);");
        project.snout(TEST).exits(0);
        let said = project.snout(&format!("{TEST} --fail-on outputs")).exits(1);
        said.says("color0@1: pixel (0, 0).b: 0.0 -> 0.0078");
    }

    #[test]
    fn the_plain_run_is_checked_against_the_expectation() {
        let project = Project::blessed(&[("t", LOOP)]);
        project.edit("expectations/t.yaml", "00000010", "00000011");
        project.snout("test --spirv-filter cat").exits(1);
    }

    #[test]
    fn a_skip_compares_no_outputs() {
        let project = Project::blessed(&[("t", LOOP)]);
        project.write("filter", "exit 77").snout(TEST).exits(0);
        let said = project.snout(&format!("{TEST} --fail-on outputs"));
        said.exits(1).says("could not compare the outputs");
    }
}
