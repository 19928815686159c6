//! The option `debug-lines`.

use crate::project::Project;

/// The sine is on line 11, in column 27.
const TEST: &str = "[require]
GLSL >= 4.30

[compute shader]
#version 430
layout(local_size_x = 1) in;
layout(binding = 0) buffer Data { float angle; float sum; };
uniform int count;
void main() {
    for (int i = 0; i < count; i++)
        if (i > 0) sum += sin(angle) + 1.0;
}

[test]
ssbo 0 8
ssbo 0 subdata float 0 0.0
ssbo 0 subdata float 4 0.0
uniform int count 3
compute 1 1 1
probe ssbo float 0 4 == 2.0
";

#[test]
fn lines_change_nothing_that_an_expectation_holds() {
    let project = Project::blessed(&[("sum", TEST)]);
    project.snout("test --option debug-lines").exits(0);
}

#[test]
fn the_ir_and_the_spirv_have_lines_only_when_asked() {
    let project = Project::new();
    project.write("sum.shader_test", TEST);
    let show = "compile sum.shader_test --show ir -o sum.spv";
    let has_line_of_sine = || {
        let bytes = std::fs::read(project.path("sum.spv")).unwrap();
        let words = snout_spirv::words_from_bytes(&bytes).unwrap();
        let op_line = 4 << 16 | spirv::Op::Line as u32;
        words
            .windows(4)
            .any(|it| it[0] == op_line && it[2..] == [11, 27])
    };
    project.snout(show).exits(0).never_says("!0:");
    assert!(!has_line_of_sine());
    let asked = project.snout(&format!("{show} --option debug-lines"));
    asked.exits(0).says("!0:11:27 ");
    assert!(has_line_of_sine());
}
