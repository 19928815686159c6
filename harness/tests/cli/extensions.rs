//! Shaders that enable an extension which snout lacks.

use crate::project::Project;

const INVALID: &str = "void main() { magic(); }";
const VALID: &str = "void main() {}";

/// The status and the reason of a compiler test.
fn outcome(expect: &str, config: &str, directive: &str, code: &str) -> (String, String) {
    let project = Project::new();
    let config = format!(
        "// [config]\n// expect_result: {expect}\n// glsl_version: 4.50\n// {config}\n\
         // [end config]\n"
    );
    let text = format!("{config}#version 450\n#extension {directive}\n{code}\n");
    project
        .write("t.frag", text)
        .snout("run t.frag --results out");
    let record = &project.records("out")[0];
    let field = |name: &str| record[name].as_str().unwrap_or_default().to_owned();
    (field("status"), field("reason"))
}

#[test]
fn an_error_after_it_is_a_skip_whatever_the_test_expects() {
    let skip = ("skip".to_owned(), "not supported: GL_XYZ_magic".to_owned());
    for expect in ["pass", "fail"] {
        for directive in ["GL_XYZ_magic : enable", "GL_XYZ_magic : warn"] {
            for code in [INVALID, "[[magic]]", "#ifndef GL_XYZ_magic\n#error\n#endif"] {
                assert_eq!(outcome(expect, "", directive, code), skip, "{code}");
            }
        }
    }
}

#[test]
fn a_shader_that_compiles_without_it_keeps_its_verdict() {
    assert_eq!(
        outcome("pass", "", "GL_XYZ_magic : enable", VALID).0,
        "pass"
    );
    assert_eq!(
        outcome("fail", "", "GL_XYZ_magic : enable", VALID).0,
        "fail"
    );
}

#[test]
fn an_error_that_no_missing_extension_can_explain_stands() {
    for (config, directive) in [
        ("", "GL_XYZ_magic : disable"),
        ("", "magic : enable"),
        ("", "GL_OES_geometry_shader : enable"),
        ("require_extensions: !GL_XYZ_magic", "GL_XYZ_magic : enable"),
    ] {
        assert_eq!(outcome("pass", config, directive, INVALID).0, "fail");
        assert_eq!(outcome("fail", config, directive, INVALID).0, "pass");
    }
}

#[test]
fn a_program_is_skipped_only_for_the_stage_that_enables_it() {
    let project = Project::new();
    let enabling = "#version 450\n#extension GL_XYZ_magic : enable\n";
    project.write("a.vert", format!("{enabling}{INVALID}"));
    project.write("a.frag", format!("#version 450\n{INVALID}"));
    let program = "programs: {p: {api: vulkan, stages: {vs: a.vert, fs: a.frag}}}";
    project.write("snout.yaml", program);
    project.snout("run p --results out").exits(0);
    assert_eq!(
        project.records("out")[0]["reason"],
        "not supported: GL_XYZ_magic"
    );
    project.write("a.vert", format!("{enabling}{VALID}"));
    project
        .snout("run p")
        .exits(1)
        .says("`magic` is not declared");
}
