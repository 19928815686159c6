//! Programs in Vulkan's GLSL, run by scripts.

mod bindings;
mod loose;

use crate::project::Project;

/// A program with these stages and further keys, and a script if `script` is not empty.
fn program(stages: &[(&str, &str)], keys: &str, script: &str) -> Project {
    let project = Project::new();
    let mut config = "programs:\n  p:\n    api: vulkan\n    stages:\n".to_owned();
    for (stage, text) in stages {
        project.write(&format!("{stage}.glsl"), format!("#version 450\n{text}"));
        config += &format!("      {stage}: {stage}.glsl\n");
    }
    if !script.is_empty() {
        project.write("p.script", script);
        config += "    script: p.script\n";
    }
    project.write("snout.yaml", format!("{config}    {keys}\n"));
    project
}

#[track_caller]
fn passes(project: &Project) {
    let profiles = "--profile default --profile unoptimized";
    (project.snout(&format!("run p --validate {profiles} --results out"))).exits(0);
    let records = project.records("out");
    assert_eq!(records.len(), 2);
    for record in records {
        assert_eq!(record["status"], "pass", "{}", record["reason"]);
    }
}

#[test]
fn sets_push_constants_and_specialisation() {
    let shader = "
        layout(local_size_x_id = 9, local_size_y = 1) in;
        layout(constant_id = 0) const int COUNT = 1;
        layout(constant_id = 1) const float SCALE = 0.25;
        layout(constant_id = 2) const bool NEGATE = false;
        layout(set = 2, binding = 0) buffer Third { uint size; };
        layout(set = 0, binding = 1) buffer First { float packed_tightly[COUNT]; };
        layout(set = 1, binding = 500) buffer Second { int version; };
        layout(set = 3, binding = 1) uniform Scene { float base; } scene;
        layout(push_constant) uniform Push { float steps[3]; layout(offset = 12) float last; };
        void main() {
            uint i = gl_LocalInvocationIndex;
            float value = (scene.base + steps[i] + last) * SCALE;
            packed_tightly[i] = NEGATE ? -value : value;
            size = gl_WorkGroupSize.x;
            version = VULKAN;
        }";
    let script = "[test]
        ssbo 1 12
        ssbo 2 4
        ssbo 3 4
        uniform float Scene.base 1
        uniform float steps[2] 4
        uniform float last 8
        compute 1 1 1
        probe ssbo float 1 0 == -2.25
        probe ssbo float 1 8 == -3.25
        probe ssbo int 2 0 == 100
        probe ssbo uint 3 0 == 3";
    let keys = "constants: {0: 3, 2: true, 9: 3, 77: 1}";
    let project = program(&[("cs", shader)], keys, script);
    passes(&project);
    project.edit("snout.yaml", "0: 3", "0: 3.5");
    (project.snout("run p").exits(1)).says("constant 0 is an `int`, and cannot be 3.5");
}

#[test]
fn stages_declare_their_own_parts_of_the_push_constants() {
    let vertex = "
        layout(push_constant) uniform Push { float depth; float both; } push;
        layout(location = 0) in vec4 position;
        layout(location = 3) out float given;
        void main() { gl_Position = vec4(position.xy, push.depth, 1); given = push.both; }";
    let fragment = "
        layout(push_constant) uniform Push { layout(offset = 4) float both; } push;
        layout(location = 3) in float taken;
        layout(location = 0) out vec4 color;
        void main() { color = vec4(taken, push.both, gl_FragCoord.z, 1); }";
    // The second rectangle is in front of Vulkan's near plane, but behind GL's.
    let script = "[test]
        uniform float Push.both 0.5
        uniform float Push.depth 0.25
        draw rect -1 -1 2 2
        uniform float Push.depth -0.5
        draw rect -1 -1 2 2
        probe all rgba 0.5 0.5 0.25 1";
    passes(&program(&[("vs", vertex), ("fs", fragment)], "", script));
}

#[test]
fn indices_and_winding_are_vulkans() {
    // With y downwards, this triangle runs right and then down to the left: clockwise.
    let vertex = "
        layout(location = 0) flat out ivec2 first;
        void main() {
            int i = gl_VertexIndex - 2;
            gl_Position = vec4(vec2(i & 1, i >> 1) * 4.0 - 1.0, 0, 1);
            first = ivec2(gl_VertexIndex, gl_InstanceIndex);
        }";
    let fragment = "
        layout(location = 0) flat in ivec2 first;
        layout(location = 0) out vec4 color;
        void main() { color = vec4(vec2(first) / 10.0, gl_FrontFacing, 1); }";
    let script = "[test]
        draw arrays instanced base GL_TRIANGLES 2 3 1 6
        probe all rgba 0.2 0.6 0 1";
    passes(&program(&[("vs", vertex), ("fs", fragment)], "", script));
}

const SEPARATE: &str = "
    layout(set = 0, binding = 0) uniform sampler2D combined;
    layout(set = 1, binding = 0) uniform sampler near;
    layout(set = 1, binding = 1) uniform texture2D maps[2];
    layout(location = 0) out vec4 color;
    vec4 corner(texture2D map, sampler how, float x) {
        return texture(sampler2D(map, how), vec2(x, 0.1));
    }
    void main() {
        color = corner(maps[1], near, 0.9) * 0.5 + corner(maps[0], near, 0.1) * 0.25
            + texture(combined, vec2(0.1, 0.9));
    }";

const RECTANGLE: &str = "layout(location = 0) in vec4 p; void main() { gl_Position = p; }";

#[test]
fn a_lone_stage_with_no_script_is_compiled() {
    passes(&program(&[("fs", SEPARATE)], "", ""));
}

#[test]
fn random_inputs_run_a_program_with_no_script() {
    let project = program(&[("vs", RECTANGLE), ("fs", SEPARATE)], "", "");
    project
        .snout("run p --random-inputs 1 --results out")
        .exits(0);
    let record = &project.records("out")[0];
    assert_eq!(record["status"], "pass", "{}", record["reason"]);
    assert!(record["shaders"][1]["stats"]["executed"].as_u64() > Some(0));
}

#[test]
fn textures_apart_from_their_samplers() {
    // Red is at the start of `rgbw`, green beside it and blue above it.
    let script = "[test]
        texture rgbw 0 (8, 8)
        texture checkerboard 1 0 (2, 2) (0.0, 0.0, 0.0, 1.0) (0.0, 0.0, 0.0, 1.0)
        texture rgbw 2 (8, 8)
        draw rect -1 -1 2 2
        probe all rgb 0 0.5 1
        uniform int maps[0] 2
        draw rect -1 -1 2 2
        probe all rgb 0.25 0.5 1";
    passes(&program(&[("vs", RECTANGLE), ("fs", SEPARATE)], "", script));
}

#[test]
fn a_texture_serves_as_a_shadow_sampler_and_as_itself() {
    let fragment = "
        #extension GL_EXT_samplerless_texture_functions : require
        layout(binding = 0) uniform sampler2D first;
        layout(binding = 1) uniform texture2D depth;
        layout(binding = 2) uniform samplerShadow compare;
        layout(location = 0) out vec4 color;
        float lit(float x) { return texture(sampler2DShadow(depth, compare), vec3(x, 0.5, 0.5)); }
        void main() {
            float width = textureSize(depth, 0).x;
            color = vec4(lit(0.1), lit(0.9), width / 64, texture(first, vec2(0.1)).r);
        }";
    // The depth grows from 0 to 1 along x.
    let script = "[test]
        texture rgbw 0 (8, 8)
        texture shadow2D 1 (32, 32)
        texparameter 2D compare_func less
        draw rect -1 -1 2 2
        probe all rgba 0 1 0.5 1";
    passes(&program(&[("vs", RECTANGLE), ("fs", fragment)], "", script));
}

#[test]
fn what_vulkan_forbids_is_an_error_and_what_snout_lacks_a_skip() {
    for (text, status, message) in [
        ("uniform float x;", 1, "must be inside a block"),
        ("int f() { return gl_VertexID; }", 1, "gl_VertexID"),
        ("layout(constant_id = 0) int x = 1;", 1, "`const` scalar"),
        (
            "layout(push_constant, binding = 0) uniform P { int x; };",
            1,
            "not allowed on a push constant block",
        ),
        (
            "void f(texture3D t, sampler s) { sampler2D(t, s); }",
            1,
            "is made from a `texture2D` and a `sampler`",
        ),
        (
            "#extension GL_EXT_ray_query : require",
            0,
            "not supported: GL_EXT_ray_query",
        ),
        (
            "layout(input_attachment_index = 0) uniform subpassInput s;",
            1,
            "only a fragment shader has input attachments",
        ),
    ] {
        let project = program(&[("vs", &format!("{text}\nvoid main() {{}}"))], "", "");
        project.snout("run p --results out").exits(status);
        let reason = project.records("out")[0]["reason"].to_string();
        assert!(reason.contains(message), "{text} gave {reason}");
    }
}

#[test]
fn gl_does_not_take_vulkans_qualifiers() {
    let text = "layout(set = 0) uniform U { int x; }; void main() {}";
    let project = program(&[("vs", text)], "", "");
    project.edit("snout.yaml", "vulkan", "gl");
    project.snout("run p").exits(1).says("GL_KHR_vulkan_glsl");
}

#[test]
fn a_truth_value_sets_the_uint_that_stands_for_a_bool() {
    let project = Project::new();
    let shader = "#version 450\nlayout(push_constant) uniform P { uint on; };\n\
        layout(binding = 0) buffer B { uint copy; };\nvoid main() { copy = on; }\n";
    let config = "programs:\n  p: {api: vulkan, stages: {cs: p.comp}, script: p.script}\n";
    project
        .write("corpus/p.comp", shader)
        .write("corpus/snout.yaml", config);
    for (value, status) in [(1, 0), (-1, 1)] {
        let script = format!(
            "[test]\nssbo 0:0 4\nuniform int on {value}\ncompute 1 1 1\nprobe ssbo int 0:0 0 == {value}\n"
        );
        project
            .write("corpus/p.script", script)
            .snout("run corpus")
            .exits(status);
    }
}
