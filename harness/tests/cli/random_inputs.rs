//! `--random-inputs`.

use crate::project::Project;

const CAPTURE: &str = "[require]
GLSL >= 1.50
[vertex shader]
#version 150
uniform mat4 transform;
in vec3 position;
in ivec2 cell;
out vec2 place;
void main() { gl_Position = transform * vec4(position, 1.0); place = position.xy + vec2(cell); }
[fragment shader]
#version 150
uniform sampler2D maps[2];
uniform Light { vec4 tint; bool lit; };
in vec2 place;
out vec4 color;
void main() { color = min(texture(maps[1], place), lit ? tint : vec4(1.0)); }
";

#[test]
fn outputs_are_guarded_with_no_script() {
    let project = Project::new();
    project.test("water", CAPTURE);
    project.snout("bless --random-inputs 1").exits(0);
    project.snout("test --random-inputs 1").exits(0);
    project
        .snout("test --random-inputs 2")
        .exits(1)
        .says("color0@1: pixel");

    project.edit("corpus/water.shader_test", "min(", "max(");
    let said = project
        .snout("test --random-inputs 1 --fail-on outputs")
        .exits(1);
    said.says("color0@1: pixel").says("--random-inputs=1");
}

#[test]
fn another_uniform_moves_no_input() {
    let project = Project::new();
    project.test("water", CAPTURE);
    project.snout("bless --random-inputs 1").exits(0);
    let with_uniform = "uniform int first;\nvoid main() { if (first > 99) discard; color";
    project.edit(
        "corpus/water.shader_test",
        "void main() { color",
        with_uniform,
    );
    project
        .snout("test --random-inputs 1 --fail-on outputs")
        .exits(0);
}

#[test]
fn a_program_that_shades_nothing_is_no_pass() {
    let project = Project::new();
    project.test(
        "hidden",
        CAPTURE.replace("transform * vec4(position, 1.0)", "vec4(2, 2, 2, 1)"),
    );
    project
        .snout("run corpus --random-inputs 1 --results out")
        .says("shaded no fragment");
    assert_eq!(project.records("out")[0]["status"], "warn");
}

#[test]
fn a_compute_shader_gets_a_buffer_to_work_on() {
    let project = Project::new();
    project.test(
        "sum",
        "[require]\nGLSL >= 4.30\n[compute shader]\n#version 430\nlayout(local_size_x = 1) in;
         layout(std430, binding = 2) buffer Data { uint groups; float values[]; };
         void main() { atomicAdd(groups, values[3] > 0.0 ? 1u : 0u); }",
    );
    project.snout("bless --random-inputs 1").exits(0);
    assert!(project.read("expectations/sum.yaml").contains("00000004 3"));
}

#[test]
#[cfg(unix)]
fn a_filter_is_held_to_the_unoptimised_program() {
    let project = Project::new();
    project.test("water", CAPTURE);
    project.write("other.shader_test", CAPTURE.replace("min(", "max("));
    for stage in ["vs", "fs"] {
        let compile = format!("compile other.shader_test -S {stage} -o {stage}.spv");
        project.snout(&compile).exits(0);
    }
    let run = "run corpus --random-inputs 1 --spirv-filter";
    project.snout(&format!("{run} cat")).exits(0);
    project
        .snout(&format!("{run} 'cp {{stage}}.spv {{out}}'"))
        .exits(1)
        .says("outputs differ");
}
