//! `snout run` and `snout compile`.

use serde_json::json;

use crate::project::{Project, Said};
use crate::shaders::{LOOP, MAX, SKIP, min_for_max};

fn project() -> Project {
    let project = Project::new();
    project
        .test("loop", LOOP)
        .test("sub/min", min_for_max())
        .test("sub/skip", SKIP);
    project
}

#[test]
fn probes_decide() {
    insta::assert_snapshot!(project().snout("run corpus").exits(1).out);
    project()
        .snout("run corpus/loop.shader_test corpus/sub/skip.shader_test")
        .exits(0);
}

#[test]
fn results_have_the_documented_fields() {
    let project = project();
    project.snout("run corpus --results new/folder/r").exits(1);
    let [pass, fail, skip] = &project.records("new/folder/r")[..] else {
        panic!("not three records")
    };
    for (field, value) in [
        ("version", json!(2)),
        ("name", json!("loop")),
        ("path", json!("corpus/loop.shader_test")),
        ("profile", json!("default")),
        ("device", json!("cpu")),
        ("status", json!("pass")),
        ("reason", json!(null)),
    ] {
        assert_eq!(pass.get(field), Some(&value));
    }
    let loops =
        json!([{"name": "main#1", "line": 9, "trips": 4, "max_trips": 4, "unrolled": true}]);
    assert_eq!(
        [&pass["shaders"][0]["stage"], &pass["shaders"][0]["loops"]],
        [&json!("cs"), &loops]
    );
    assert!(fail["status"] == "fail" && fail["reason"].as_str().unwrap().contains("probe"));
    assert!(
        skip["status"] == "skip"
            && skip["reason"]
                .as_str()
                .unwrap()
                .contains("GL_NONE_such_extension")
    );
}

#[test]
fn a_list_names_files_and_folders_and_each_runs_once() {
    let project = project();
    project.write(
        "list",
        "\u{feff}# the quick ones\r\ncorpus/sub\r\n\r\n./corpus/sub/skip.shader_test\r\n",
    );
    project
        .snout("run corpus/loop.shader_test --from-list list --results r")
        .exits(1);
    let names: Vec<_> = project
        .records("r")
        .iter()
        .map(|record| record["name"].clone())
        .collect();
    assert_eq!(names, ["corpus/loop", "corpus/sub/min", "corpus/sub/skip"]);
}

#[test]
fn a_shader_is_a_test_only_with_a_config_block() {
    let project = Project::new();
    let config = "// [config]\n// expect_result: fail\n// glsl_version: 1.10\n// [end config]\n";
    project
        .write("corpus/plain.frag", "void main() {}\n")
        .write("corpus/.#lock.shader_test", "");
    project.write(
        "corpus/bad.frag",
        format!("{config}void main() {{ first; }}\n"),
    );
    project.snout("bless").exits(0);
    assert_eq!(project.names("expectations"), ["bad.frag.yaml"]);
    project
        .edit("corpus/bad.frag", "first", "second")
        .snout("test")
        .exits(1)
        .says("diagnostics: ");
}

#[test]
fn unusable_paths_are_refused_before_anything_runs() {
    let project = project();
    project.write("empty/README", "").write("r", "kept");
    for arguments in [
        "run",
        "run corpus absent --results r",
        "run empty",
        "run --from-list absent",
        "run corpus --results empty",
        "run corpus --dump-ir r/below",
        "run corpus -j 0",
        "test --expectations r",
        "compile corpus",
    ] {
        assert_eq!(project.snout(arguments).exits(2).out, "", "{arguments}");
    }
    assert_eq!(project.read("r"), "kept");
}

#[test]
#[cfg(unix)]
fn a_dangling_link_fails_and_a_loop_of_links_is_named() {
    use std::os::unix::fs::symlink;
    let project = Project::new();
    project.test("max", MAX);
    symlink("absent", project.path("corpus/lost.shader_test")).unwrap();
    project
        .snout("run corpus")
        .exits(1)
        .says("corpus/lost.shader_test: ")
        .says("1 passed, 1 failed");
    symlink(".", project.path("corpus/again")).unwrap();
    project.snout("run corpus").exits(2).says("loop");
}

#[test]
fn a_closed_pipe_loses_neither_the_verdict_nor_the_files() {
    let project = project();
    for (arguments, status) in [("run corpus --results r", 1), ("bless loop", 0)] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let said = Said::by(
            project
                .command("snout", "")
                .args(arguments.split(' '))
                .stdout(writer),
        );
        assert_eq!(said.exits(status).err, "");
    }
    assert_eq!(project.records("r").len(), 3);
    assert_eq!(project.names("expectations"), ["loop.yaml"]);
}

#[test]
fn dumps_are_named_by_test_profile_and_stage() {
    let project = project();
    project
        .snout("run corpus --dump-spirv out --dump-ir out --profile unoptimized --validate")
        .exits(1);
    let files = project.files("out");
    assert_eq!(
        files["loop.unoptimized.cs.spv"][..4],
        0x0723_0203_u32.to_ne_bytes()
    );
    let ir = project.read("out/sub/min.unoptimized.fs.ir");
    ir.parse::<snout::ir::Module>().unwrap();
}

#[test]
fn compile_shows_the_code_or_writes_it() {
    let project = project();
    let said = project
        .snout("compile corpus/loop.shader_test --dump-spirv out")
        .exits(0);
    said.says("loop at line 9 (main#1): 4 trips, unrolled")
        .says("loops: 0")
        .says("µs");
    project
        .snout("compile corpus/loop.shader_test --profile unoptimized --show stats")
        .says("loops: 1")
        .never_says("µs");

    assert_eq!(
        project
            .snout("compile corpus/loop.shader_test -o out/cs.spv")
            .exits(0)
            .out,
        ""
    );
    let files = project.files("out");
    assert_eq!(files["cs.spv"], files["corpus/loop.default.cs.spv"]);

    project.snout("compile corpus/sub/min.shader_test").exits(0);
    project
        .snout("compile corpus/loop.shader_test -S fs")
        .exits(2)
        .says("has no fragment shader");
    project.edit("corpus/loop.shader_test", "x *= 2", "y *= 2");
    project
        .snout("compile corpus/loop.shader_test")
        .exits(1)
        .says("corpus/loop.shader_test:10");
}
