//! A loose stage on the command line, and `--api`.

use crate::project::Project;

const FOR_VULKAN: &str = "#version 450
#include \"push.glsl\"
layout(location = 0) out vec4 color;
void main() { color = vec4(shade); }";

const FOR_GL: &str = "uniform float shade; void main() { gl_FragColor = vec4(shade); }";

fn project() -> Project {
    let project = Project::new();
    project
        .write("vulkan.frag", FOR_VULKAN)
        .write(
            "push.glsl",
            "layout(push_constant) uniform P { float shade; };",
        )
        .write("gl.frag", FOR_GL);
    project
}

#[test]
fn the_api_picks_the_dialect() {
    let project = project();
    for command in ["run", "compile"] {
        let snout = |arguments| project.snout(&format!("{command} {arguments}"));
        snout("vulkan.frag --api vulkan").exits(0);
        snout("vulkan.frag").exits(1).says("push_constant");
        snout("gl.frag").exits(0);
        snout("gl.frag --api gl").exits(0);
        snout("gl.frag --api vulkan").exits(1);
        snout("gl.frag --api metal").exits(2).says("vulkan, gl");
    }
}

#[test]
fn the_api_is_refused_where_it_would_do_nothing() {
    let project = project();
    project.test("empty", "[test]\n");
    for path in [".", "corpus/empty.shader_test"] {
        let said = project.snout(&format!("run {path} --api vulkan"));
        said.exits(2).says("`--api` is for a loose stage");
    }
}

#[test]
fn a_compiler_test_with_a_broken_block_is_not_loose() {
    let project = Project::new();
    project.write(
        "a.frag",
        format!("// [confg]\n// expect_result: fail\n{FOR_GL}"),
    );
    project.snout("run a.frag").exits(1).says("`[config]`");
}
