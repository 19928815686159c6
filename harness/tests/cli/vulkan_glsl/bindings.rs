//! Sets, bindings, samplers and push constants, and the state that Vulkan does not have.

use snout_spirv::{Kind, Module, words_from_bytes};
use spirv::{Decoration, StorageClass};

use super::{RECTANGLE, passes, program};
use crate::project::Project;

fn drawn(fragment: &str, script: &str) -> Project {
    let fragment = format!("layout(location = 0) out vec4 color;\n{fragment}");
    let script = format!("[require]\nSIZE 4 4\n[test]\n{script}");
    program(&[("vs", RECTANGLE), ("fs", &fragment)], "", &script)
}

#[track_caller]
fn fails(project: &Project, message: &str) {
    project.snout("run p").exits(1).says(message);
}

const COPY: &str = "
    layout(set = 0, binding = 0) buffer Out { int result; };
    layout(set = 1, binding = 0) buffer Log { int trace; };
    layout(set = 1, binding = 1) buffer In { int given; };
    void main() { result = given + 1; }";

const COPY_SCRIPT: &str = "[test]
    ssbo 0:0 4
    ssbo 1:0 4
    ssbo 1:1 4
    ssbo 1:1 subdata int 0 41
    compute 1 1 1
    probe ssbo int 0:0 0 == 42";

#[test]
fn a_buffer_is_named_by_its_set_and_binding() {
    let project = program(&[("cs", COPY)], "", COPY_SCRIPT);
    passes(&project);
    project.snout("run p --outputs --results out").exits(0);
    assert!(project.read("out").contains("ssbo1_1@1"));
    project.edit("p.script", "ssbo 1:0 4", "ssbo 2 4");
    fails(&project, "are one binding");
}

#[test]
fn no_number_shifts_when_a_module_has_lost_a_block() {
    let without_log = COPY.replace("layout(set = 1, binding = 0)", "//");
    let project = program(&[("cs", &without_log)], "", COPY_SCRIPT);
    project.snout("compile p -o cs.spv").exits(0);
    project.edit("snout.yaml", "cs.glsl", "cs.spv");
    passes(&project);

    // In the whole shader, 1 is `Log`. Here it would be `In`.
    let numbered = COPY_SCRIPT.replace("1:1", "2").replace("1:0", "1");
    project.write("p.script", numbered.replace("0:0", "0"));
    fails(&project, "the number 1 would move");
    // In set 0 a number is the binding.
    project.write("p.script", COPY_SCRIPT.replace("0:0", "0"));
    passes(&project);
    project.write("p.script", COPY_SCRIPT.replace("1:1", "1:2"));
    fails(&project, "the script gives 1:1 nothing");
}

#[test]
fn no_number_shifts_when_a_module_has_lost_an_array() {
    let shader = "
        layout(binding = 0) buffer Unused { int trace; } unused[2];
        layout(binding = 1) buffer Out { int result; };
        void main() { result = 7; }";
    let script = "[test]\nssbo 1 4\nssbo 2 4\ncompute 1 1 1\nprobe ssbo int 1 0 == 0";
    let project = program(&[("cs", shader)], "", script);
    passes(&project);
    project.snout("compile p -o cs.spv").exits(0);
    project.edit("snout.yaml", "cs.glsl", "cs.spv");
    fails(&project, "the number 1 would move");
}

#[test]
fn a_texture_of_integers_is_complete_from_the_start() {
    let fragment = "
        layout(binding = 0) uniform usampler2D map;
        void main() { color = vec4(textureSize(map, 0), texelFetch(map, ivec2(0), 0).ba) / 10; }";
    let script = "
        texture storage 0:0 2D GL_RGBA8UI (1 2 4)
        draw rect -1 -1 2 2
        probe all rgba 0.2 0.4 0 0";
    passes(&drawn(fragment, script));
}

#[test]
fn what_is_unknown_gets_a_list_of_what_is_known() {
    let project = program(&[("cs", COPY)], "", "[test]\nssbo 2:0 4");
    fails(&project, "`Out` at 0:0, `Log` at 1:0");
    let fragment = "
        layout(binding = 0) uniform Scene { vec4 tint; } scene;
        void main() { color = scene.tint; }";
    let project = drawn(fragment, "uniform vec4 scene.tint 0 0 0 0");
    fails(&project, "the program has `Scene.tint`");
}

#[test]
fn gl_has_no_sets() {
    let shader = "layout(local_size_x = 1) in; buffer Out { int i; }; void main() { i = 1; }";
    let project = program(&[("cs", shader)], "", "[test]\nssbo 0:0 4\ncompute 1 1 1");
    project.edit("snout.yaml", "api: vulkan", "api: gl");
    fails(&project, "which only Vulkan has");
}

#[test]
fn textures_images_and_uniform_blocks_are_named_likewise() {
    let fragment = "
        layout(set = 1, binding = 300) uniform sampler2D maps[2];
        layout(set = 2, binding = 0, rgba8) uniform readonly image2D picture;
        layout(set = 3, binding = 7) uniform Scene { float first; float second; };
        void main() {
            color.r = texture(maps[0], vec2(0.1)).r;
            color.g = texture(maps[1], vec2(0.1)).r;
            color.b = imageLoad(picture, ivec2(0)).r;
            color.a = second;
        }";
    let script = "
        texture checkerboard 1:300 0 (2, 2) (0.2, 0, 0, 0) (0.2, 0, 0, 0)
        texture checkerboard 1:300[1] 0 (2, 2) (0.4, 0, 0, 0) (0.4, 0, 0, 0)
        texture checkerboard 2:0 0 (2, 2) (0.6, 0, 0, 0) (0.6, 0, 0, 0)
        image texture 2:0 GL_RGBA8
        block binding 3:7
        block offset 4
        uniform float nameless 0.8
        draw rect -1 -1 2 2
        probe all rgba 0.2 0.4 0.6 0.8
        uniform int maps[0] 1:300[1]
        draw rect -1 -1 2 2
        probe all rgba 0.4 0.4 0.6 0.8";
    passes(&drawn(fragment, script));
}

#[test]
fn each_sampler_is_its_own() {
    // The left half of `rgbw` is red at the bottom, and the right half green.
    let fragment = "
        layout(binding = 0) uniform texture2D map;
        layout(binding = 1) uniform sampler edge;
        layout(set = 1, binding = 0) uniform sampler others[2];
        layout(push_constant) uniform Push { int which; };
        void main() {
            vec2 beyond = vec2(1.1, 0.1);
            color.rg = texture(sampler2D(map, edge), beyond).rg;
            color.ba = texture(sampler2D(map, others[which]), beyond).rg;
        }";
    let script = "
        texture rgbw 0:0 (8, 8)
        sampler 1:0[1] min nearest
        sampler 1:0[1] mag nearest
        sampler 1:0[1] wrap_s repeat
        draw rect -1 -1 2 2
        probe all rgba 0 1 0 1
        uniform int which 1
        draw rect -1 -1 2 2
        probe all rgba 0 1 1 0";
    passes(&drawn(fragment, script));
}

#[test]
fn one_sampler_has_one_state_for_all_its_textures() {
    let fragment = "
        layout(binding = 0) uniform texture2D first;
        layout(binding = 1) uniform texture2D second;
        layout(binding = 2) uniform sampler both;
        void main() {
            color.rg = texture(sampler2D(first, both), vec2(1.1, 0.1)).rg;
            color.ba = texture(sampler2D(second, both), vec2(1.1, 0.1)).rg;
        }";
    let script = "
        texture rgbw 0 (8, 8)
        texparameter 2D mag linear
        texture rgbw 1 (8, 8)
        draw rect -1 -1 2 2
        probe all rgba 1 0 1 0";
    let project = drawn(fragment, script);
    fails(&project, "`both` is one sampler");
    project.edit("p.script", "draw", "sampler 0:2 wrap_s repeat\ndraw");
    passes(&project);
}

#[test]
fn blocks_on_one_binding_are_one_buffer() {
    let shader = "
        layout(binding = 0) uniform Floats { float one; };
        layout(binding = 0) uniform Bits { uint bits; uint more; };
        layout(set = 1, binding = 0) buffer Pair { uint low; uint high; };
        layout(set = 1, binding = 0) buffer Words { uint words[]; };
        void main() { low = bits; high = more; words[2] = uint(one); }";
    let script = "[test]
        ssbo 1:0 12
        uniform float one 1.0
        uniform uint more 7
        compute 1 1 1
        probe ssbo uint 1:0 0 == 0x3f800000
        probe ssbo uint 1:0 4 == 7
        probe ssbo uint 1:0 8 == 1";
    passes(&program(&[("cs", shader)], "", script));
}

#[test]
fn the_push_constants_of_all_stages_are_one_range() {
    let vertex = "
        layout(push_constant) uniform Early { float a; float b; };
        layout(location = 0) in vec4 position;
        layout(location = 0) out vec2 given;
        void main() { gl_Position = position; given = vec2(a, b); }";
    let fragment = "
        layout(push_constant) uniform Late { layout(offset = 4) float c; float d; };
        layout(location = 0) in vec2 taken;
        layout(location = 0) out vec4 color;
        void main() { color = vec4(taken, c, d); }";
    let script = "[test]
        uniform float a 0.2
        uniform float b 0.4
        uniform float d 0.8
        draw rect -1 -1 2 2
        probe all rgba 0.2 0.4 0.4 0.8";
    passes(&program(&[("vs", vertex), ("fs", fragment)], "", script));
}

#[test]
fn inputs_share_a_location_and_an_output_is_wider_than_its_input() {
    let vertex = "
        layout(location = 0) in vec2 xy;
        layout(location = 0, component = 2) in vec2 zw;
        layout(location = 0) out vec4 given;
        void main() { gl_Position = vec4(xy, zw); given = vec4(0.2, 0.4, 0.6, 0.8); }";
    let fragment = "
        layout(location = 0) in vec2 taken;
        layout(location = 0) out vec4 color;
        void main() { color = taken.xyyx; }";
    let script = "[test]\ndraw rect -1 -1 2 2\nprobe all rgba 0.2 0.4 0.4 0.2";
    passes(&program(&[("vs", vertex), ("fs", fragment)], "", script));
}

#[test]
fn clip_distances_need_no_enabling() {
    let vertex = "
        layout(location = 0) in vec4 corner;
        void main() {
            gl_Position = corner;
            gl_ClipDistance[0] = 1.0;
            gl_ClipDistance[1] = corner.x;
        }";
    let fragment = "layout(location = 0) out vec4 color; void main() { color = vec4(1); }";
    let script = "[require]\nSIZE 4 4\n[test]
        draw rect -1 -1 2 2
        probe rect rgba (0, 0, 2, 4) (0, 0, 0, 0)
        probe rect rgba (2, 0, 2, 4) (1, 1, 1, 1)";
    let project = program(&[("vs", vertex), ("fs", fragment)], "", script);
    passes(&project);
    project.edit("p.script", "draw", "disable GL_CLIP_PLANE1\ndraw");
    fails(&project, "way to disable a clip distance");
}

#[test]
fn cube_maps_are_seamless() {
    // The direction is on the edge between +X, which is red, and +Z, which is green.
    let fragment = "
        layout(binding = 0) uniform samplerCube sky;
        void main() { color = textureLod(sky, vec3(1, 0, 0.9999), 0); }";
    let script = "
        texture storage 0:0 Cube GL_RGBA8 (1 4 4)
        texparameter Cube min linear
        texparameter Cube mag linear
        fb tex slice Cube 0:0 0 0
        clear color 1 0 0 1
        clear
        fb tex slice Cube 0:0 0 4
        clear color 0 1 0 1
        clear
        fb winsys
        draw rect -1 -1 2 2
        probe all rgba 0.5 0.5 0 1";
    passes(&drawn(fragment, script));
}

#[test]
fn the_spirv_has_the_programs_own_interface() {
    let fragment = "
        layout(set = 1, binding = 4) uniform texture2D map;
        layout(set = 2, binding = 5) uniform sampler filtering;
        layout(set = 3, binding = 6) uniform Scene { vec4 tint; };
        layout(push_constant) uniform Push { layout(offset = 16) float scale; };
        layout(location = 7) in float x;
        layout(location = 2) out vec4 color;
        void main() { color = texture(sampler2D(map, filtering), vec2(x)) * tint * scale; }";
    let project = program(&[("fs", fragment)], "", "");
    project.snout("compile p -o fs.spv").exits(0);
    let words = words_from_bytes(&std::fs::read(project.path("fs.spv")).unwrap()).unwrap();
    let module = Module::read(&words, &[]).unwrap();

    let mut interface = Vec::new();
    for variable in &module.variables {
        let what = match (variable.class, &module.ty(variable.ty).kind) {
            (_, Kind::Image(_)) => "texture",
            (_, Kind::Sampler) => "sampler",
            (StorageClass::Uniform, _) => "block",
            (StorageClass::PushConstant, _) => "push constants",
            (StorageClass::Input, _) => "input",
            (StorageClass::Output, _) => "output",
            _ => "other",
        };
        let decorations = [
            Decoration::DescriptorSet,
            Decoration::Binding,
            Decoration::Location,
        ];
        let numbers = decorations.map(|it| module.decoration(variable.id, it));
        interface.push((what, Vec::from_iter(numbers.into_iter().flatten())));
    }
    interface.sort();
    // Each component of the output is a variable.
    interface.dedup();
    let expected = [
        ("block", vec![3, 6]),
        ("input", vec![7]),
        ("output", vec![2]),
        ("push constants", vec![]),
        ("sampler", vec![2, 5]),
        ("texture", vec![1, 4]),
    ];
    assert_eq!(interface, expected);
}
