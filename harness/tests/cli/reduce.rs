//! `snout reduce` on tests that are not one file of piglit's.

use crate::patterns::{FRAGMENT, VERTEX};
use crate::project::Project;

const CONFIG: &str = "\
options: [force-abs-sqrt]
limits: {steps: 5000}
tolerance: 0.25
allow: {nan: it is meant}
programs:
  sum:
    api: vulkan
    stages: {cs: src/sum.comp}
    include: [../lib]
    defines: {SCALE: 3.0}
    constants: {0: 16}
    script: sum.script
";

const MAIN: &str = "#version 450
#extension GL_GOOGLE_include_directive : require
#include <used.glsl>
#include \"unused.glsl\"
layout(local_size_x = 1) in;
layout(constant_id = 0) const float START = 1.0;
layout(binding = 0) buffer B { float a, b; };
void main() {
    a = scaled(sqrt(-START));
    b = unused(b);
}
";

/// `a` is 4 times 3.
const SCRIPT: &str = "[test]
ssbo 0 8
compute 1 1 1
probe ssbo float 0 4 == 0.0
probe ssbo float 0 0 == 13.0
";

#[test]
fn a_program_becomes_a_folder_that_fails_alike_with_fewer_files() {
    let project = Project::new();
    project
        .write("corpus/snout.yaml", CONFIG)
        .write("corpus/src/sum.comp", MAIN)
        .write(
            "corpus/src/unused.glsl",
            "float unused(float x) { return sin(x); }",
        )
        .write(
            "lib/used.glsl",
            "// Why.\nfloat scaled(float x) { return x * SCALE; }",
        )
        .write("corpus/sum.script", SCRIPT);
    let sources = project.files("corpus");
    let reason = |folder: &str| {
        project
            .snout(&format!("run {folder} --results out"))
            .exits(1);
        let reason = project.records("out")[0]["reason"].to_string();
        reason.split_once(": ").unwrap().1.to_owned()
    };
    (project.snout("reduce corpus/sum -o corpus").exits(2)).says("a new or empty folder");
    project.snout("reduce corpus/sum -o small").exits(0);
    assert_eq!(project.files("corpus"), sources);
    assert!(reason("corpus").contains("12"));
    assert_eq!(reason("small"), reason("corpus"));
    let left = project.files("small").into_values();
    let left = String::from_utf8(left.flatten().collect()).unwrap();
    assert!(!left.contains("unused") && !left.contains("Why"), "{left}");
    for setting in ["steps: 5000", "tolerance: 0.25", "nan: it is meant"] {
        assert!(left.contains(setting), "{left}");
    }
}

#[test]
fn a_stage_that_has_no_part_in_the_failure_goes() {
    let project = Project::new();
    project
        .write("fx/snout.yaml", "shaders: {'*': {api: vulkan}}")
        .write("fx/a.vert", VERTEX)
        .write("fx/a.frag", FRAGMENT.replace("uv.xyxy", "oops"));
    project.snout("reduce fx/a.frag -o small").exits(0);
    assert_eq!(project.names("small"), ["a.frag", "snout.yaml"]);
    (project.snout("run small").exits(1)).says("`oops` is not declared");

    project.write("fx/a.frag", FRAGMENT);
    let command = "reduce fx/a -o kept --interesting 'snout compile --stage vs'";
    project.snout(command).exits(0);
    assert_eq!(project.names("kept"), ["a.vert", "snout.yaml"]);
}

#[test]
fn a_test_in_amberscript_keeps_its_failed_expectation() {
    let script = "#!amber
SHADER compute one GLSL
#version 450
layout(binding = 0) buffer B { int a; };
void main() { int spare = 2; a = 7; }
END
BUFFER b DATA_TYPE int32 DATA 0 END
BUFFER spare DATA_TYPE int32 DATA 0 END
PIPELINE compute p
  ATTACH one
  BIND BUFFER b AS storage DESCRIPTOR_SET 0 BINDING 0
END
RUN p 1 1 1
EXPECT b IDX 0 EQ 8
";
    let project = Project::new();
    project.write("a.amber", script);
    project.snout("reduce a.amber -o small.amber").exits(0);
    let small = project.read("small.amber");
    assert!(
        small.contains("a = 7") && !small.contains("spare"),
        "{small}"
    );
    project.snout("run small.amber").exits(1);
}
