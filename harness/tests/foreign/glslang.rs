//! Programs whose stages are the SPIR-V of `glslangValidator`.

use crate::project::{Project, Said};

tests![
    one_script_drives_the_glsl_and_the_binaries,
    a_binary_that_does_not_fit_fails_with_the_reason,
];

const VERTEX: &str = "#version 450
layout(push_constant) uniform Push { float depth; float steps[2]; } push;
layout(set = 1, binding = 0) uniform Scene { vec4 shift; } scene;
layout(location = 2) in vec2 corner;
layout(location = 0) out float given;
void main() {
    gl_Position = vec4(corner, push.depth, 1);
    given = push.steps[1] + scene.shift.x;
}";

const FRAGMENT: &str = "#version 450
struct Light { float power; };
layout(constant_id = 4) const float SCALE = 1.0;
layout(push_constant) uniform Push { float depth; } push;
layout(set = 0, binding = 0) uniform Lights { Light lights[2]; };
layout(set = 0, binding = 1) uniform sampler2D unused;
layout(set = 2, binding = 0) uniform sampler2D map;
layout(set = 3, binding = 2) buffer Seen { uint seen; };
layout(location = 0) in float taken;
layout(location = 0) out vec4 color;
void main() {
    seen = 7;
    color = vec4(taken * SCALE, push.depth + gl_FragCoord.z, lights[1].power, 1);
    color.a = gl_FragCoord.y < 1 ? 0.25 : texture(map, vec2(0.9, 0.1)).g;
}";

const SCRIPT: &str = "[require]
SIZE 4 4

[vertex data]
corner/float/vec2
-1 -1
 3 -1
-1  3

[test]
ssbo 3:2 4
texture rgbw 2:0 (8, 8)
uniform float Push.depth 0.25
uniform float Push.steps[1] 0.5
uniform vec4 Scene.shift 0.25 0 0 0
uniform float lights[1].power 0.75
draw arrays GL_TRIANGLES 0 3
probe rgba 2 0 0.375 0.5 0.75 0.25
probe rgba 2 3 0.375 0.5 0.75 1
probe ssbo uint 3:2 0 == 7
";

const CONFIG: &str = "programs:
  binary:
    api: vulkan
    stages: {vs: a.vert.spv, fs: a.frag.spv}
    entry_points: {fs: shade_the_water}
    constants: {4: 0.5}
    script: a.script
  source:
    api: vulkan
    stages: {vs: a.vert, fs: a.frag}
    constants: {4: 0.5}
    script: a.script
";

fn compile(project: &Project, environment: &str) {
    for (file, entry) in [("a.vert", "main"), ("a.frag", "shade_the_water")] {
        let mut glslang = project.command("glslangValidator", "corpus");
        glslang.args([
            "--target-env",
            environment,
            file,
            "-o",
            &format!("{file}.spv"),
        ]);
        Said::by(glslang.args(["-e", entry, "--source-entrypoint", "main"])).exits(0);
    }
}

fn project() -> Project {
    let project = Project::new();
    project
        .write("corpus/a.vert", VERTEX)
        .write("corpus/a.frag", FRAGMENT)
        .write("corpus/a.script", SCRIPT)
        .write("corpus/snout.yaml", CONFIG);
    project
}

fn one_script_drives_the_glsl_and_the_binaries() {
    let project = project();
    for environment in ["vulkan1.0", "vulkan1.3"] {
        compile(&project, environment);
        (project
            .snout("run corpus --validate --results out")
            .exits(0))
        .says("2 passed");
        let binary = &project.records("out")[0];
        assert_eq!(binary["status"], "pass");
        assert!(binary["shaders"][1]["stats"]["instructions"].as_u64() > Some(0));
    }
    project.snout("bless").exits(0);
    project.edit("corpus/a.frag", "seen = 7", "seen = uint(sin(taken)) + 7");
    compile(&project, "vulkan1.3");
    project.snout("test binary").exits(1).says("instructions");
}

fn a_binary_that_does_not_fit_fails_with_the_reason() {
    let project = project();
    compile(&project, "vulkan1.2");
    let whole = std::fs::read(project.path("corpus/a.frag.spv")).unwrap();
    project.write("corpus/short.spv", &whole[..whole.len() - 1]);
    for (from, to, status, message) in [
        (
            "shade_the_water",
            "main",
            1,
            "no fragment entry point `main`",
        ),
        (
            "vs: a.vert.spv",
            "vs: a.frag.spv",
            1,
            "no vertex entry point",
        ),
        ("a.frag.spv", "short.spv", 1, "not made of words"),
        ("a.vert.spv", "a.vert", 0, "2 passed"),
        ("vs: a.vert,", "vs: a.vert.spv,", 0, "2 passed"),
        ("{fs: shade", "{gs: shade", 2, "no file for `gs`"),
        ("api: vulkan", "api: gl", 2, "needs `api: vulkan`"),
        ("constants: {4", "defines: {A", 2, "takes no `defines`"),
    ] {
        project.write("corpus/snout.yaml", CONFIG.replacen(from, to, 1));
        project.snout("run corpus").exits(status).says(message);
    }
}
