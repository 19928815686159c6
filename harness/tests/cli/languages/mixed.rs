//! Programs whose stages are in different languages. They meet by location, and share bindings.

use crate::project::Project;

const GLSL_VERTEX: &str = "#version 450
layout(set = 1, binding = 2) uniform Scene { float level; };
layout(location = 0) in vec4 corner;
layout(location = 3) out vec2 tint;
layout(location = 4) out float forgotten;
void main() { gl_Position = corner; tint = vec2(level, 0.25); }";

const GLSL_FRAGMENT: &str = "#version 450
layout(set = 1, binding = 2) uniform Scene { float level; };
layout(location = 3) in vec2 tint;
layout(location = 0) out vec4 color;
void main() { color = vec4(tint, level / 2, 1); }";

const WGSL: &str = "@group(1) @binding(2) var<uniform> same: f32;
struct Vertex { @builtin(position) at: vec4f, @location(3) tint: vec2f }
@vertex fn place(@location(0) corner: vec4f) -> Vertex { return Vertex(corner, vec2f(same, 0.25)); }
@fragment fn shade(@location(3) tint: vec2f, @location(4) unset: f32) -> @location(0) vec4f {
    return vec4f(tint, same / 2, 1 - unset);
}";

fn project(stages: &str) -> Project {
    let project = Project::new();
    let listing = format!("programs:\n  a: {{api: vulkan, script: a.script, stages: {stages}}}");
    let script = "[test]\nuniform float level 1\ndraw rect -1 -1 2 2\nprobe all rgba 1 0.25 0.5 1";
    project
        .write("corpus/snout.yaml", listing)
        .write("corpus/a.vert", GLSL_VERTEX)
        .write("corpus/a.frag", GLSL_FRAGMENT)
        .write("corpus/a.wgsl", WGSL)
        .write("corpus/a.script", script);
    project
}

#[test]
fn either_stage_may_be_the_other_language() {
    for stages in ["{vs: a.vert, fs: a.wgsl}", "{vs: a.wgsl, fs: a.frag}"] {
        for flags in ["", "--profile unoptimized"] {
            let said = project(stages).snout(&format!("run corpus --validate {flags}"));
            said.exits(0).says("1 passed");
        }
    }
    let said = project("{vs: a.wgsl, fs: a.frag}").snout("run corpus --option as-is");
    said.exits(0).says("1 passed");
}

#[test]
fn an_input_needs_an_output_of_its_type_in_every_language() {
    for stages in ["{vs: a.wgsl, fs: a.frag}", "{vs: a.wgsl, fs: a.wgsl}"] {
        let project = project(stages);
        project.edit("corpus/a.wgsl", "f, @location(3)", "f, @location(2)");
        let said = project.snout("run corpus").exits(1);
        said.says("component 0 of location 3, where the vertex shader has no such output");
    }
    let project = project("{vs: a.vert, fs: a.wgsl}");
    project.edit("corpus/a.vert", "out float", "out int");
    let said = project.snout("run corpus").exits(1);
    said.says("location 4, where the vertex shader has an output of another type");
}

#[test]
fn errors_and_edits_are_seen_in_each_stage() {
    for (file, from, to) in [
        ("a.frag", "level / 2", "lvel / 2"),
        ("a.wgsl", "(same,", "(sme,"),
    ] {
        let project = project("{vs: a.wgsl, fs: a.frag}");
        project.snout("bless").exits(0);
        project.edit(&format!("corpus/{file}"), from, to);
        let said = project.snout("run corpus --results out").exits(1);
        said.says(&format!("corpus/{file}:"));
        let hash = project.records("out")[0]["source"].clone();
        let stored = project.read("expectations/a.yaml");
        assert!(!stored.contains(hash.as_str().unwrap()), "{file}");
    }
}
