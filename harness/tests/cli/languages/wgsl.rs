//! Programs in WGSL. Expected values follow from the specifications of WGSL and WebGPU.

use crate::project::Project;

/// A project with one program, whose stages are all in `a.wgsl`.
fn program(keys: &str, shader: &str, script: &str) -> Project {
    let project = Project::new();
    let listing = format!("programs:\n  a: {{api: vulkan, script: a.script, {keys}}}");
    project
        .write("corpus/snout.yaml", listing)
        .write("corpus/a.wgsl", shader)
        .write("corpus/a.script", format!("[test]\n{script}\n"));
    project
}

fn passes(project: &Project) {
    for profile in ["default", "unoptimized"] {
        let said = project.snout(&format!("run corpus --validate --profile {profile}"));
        said.exits(0).says("1 pass");
    }
}

const COMPUTE: &str = "stages: {cs: a.wgsl}";

#[test]
fn uniforms_are_set_as_the_source_spells_them() {
    let shader = "struct Scene { count: u32, tint: vec2<u32> }
        @group(1) @binding(2) var<uniform> scene: Scene;
        @group(0) @binding(1) var<uniform> scale: u32;
        @group(2) @binding(0) var<storage, read_write> out: array<u32>;
        @compute @workgroup_size(1) fn sum() { out[0] = (scene.count + scene.tint.y) * scale; }";
    let script = "ssbo 2:0 4
        uniform uint scene.count 3
        uniform uvec2 scene.tint 100 4
        uniform uint scale 5
        compute 1 1 1
        probe ssbo uint 2:0 0 == 35";
    passes(&program(COMPUTE, shader, script));
}

#[test]
fn what_other_languages_leave_undefined_is_as_wgsl_says() {
    let shader = "@group(0) @binding(0) var<storage, read_write> out: array<i32>;
        var<workgroup> common_sum: i32;
        @compute @workgroup_size(1) fn f() {
            let zero = out[0];
            var unset: i32;
            var few = array(7, 7, 7);
            out[1] = common_sum + unset + 1;
            out[2] = 9 / zero;
            out[3] = 9 % zero + 1;
            out[4] = few[zero + 3];
            out[5] = 1 << u32(zero + 33);
            out[6] = i32(pack4xU8(vec4u(u32(zero) + 257, 2, 0, 0)));
            common_sum = 5;
        }";
    let mut script = "ssbo 0:0 28\nssbo 0:0 subdata int 0 0\ncompute 2 1 1\n".to_owned();
    for (index, value) in (1..).zip([1, 9, 1, 7, 2, 0x201]) {
        script += &format!("probe ssbo int 0:0 {} == {value}\n", index * 4);
    }
    let project = program(COMPUTE, shader, &script);
    let allowed = "allow: {bounds: the index is to be clamped}\nprograms:";
    passes(project.edit("corpus/snout.yaml", "programs:", allowed));
}

#[test]
fn clip_space_has_y_upwards_and_the_framebuffer_downwards() {
    // It is anticlockwise, and covers all that is above the middle.
    let shader = "@vertex fn place(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {
            var corners = array(vec2f(-4, 0), vec2f(4, 0), vec2f(0, 4));
            return vec4f(corners[i], 0, 1);
        }
        @fragment fn unused() -> @location(0) vec4f { return vec4f(1); }
        @fragment fn shade(@builtin(position) at: vec4f, @builtin(front_facing) front: bool)
            -> @location(0) vec4f {
            return vec4f(f32(at.y < 11), f32(front), 0, 1);
        }";
    let script = "clear color 0 0 1 1
        clear
        draw arrays GL_TRIANGLES 0 3
        probe rgba 10 10 1 1 0 1
        probe rgba 10 240 0 0 1 1";
    let keys = "stages: {vs: a.wgsl, fs: a.wgsl}, entry_points: {fs: shade}";
    passes(&program(keys, shader, script));
}

#[test]
fn the_sample_mask_is_read_and_written() {
    let shader = "@vertex fn v(@location(0) at: vec4f) -> @builtin(position) vec4f { return at; }
        struct Out { @location(0) color: vec4f, @builtin(sample_mask) mask: u32 }
        @fragment fn f(@builtin(position) at: vec4f, @builtin(sample_mask) mask: u32) -> Out {
            return Out(vec4f(0, f32(mask == 1), 0, 1), u32(at.x < 100));
        }";
    let script = "clear color 0 0 1 1
        clear
        draw rect -1 -1 2 2
        probe rgba 10 10 0 1 0 1
        probe rgba 200 10 0 0 1 1";
    passes(&program("stages: {vs: a.wgsl, fs: a.wgsl}", shader, script));
}

#[test]
fn loops_have_the_lines_and_trip_counts_of_the_source() {
    let shader = "@group(0) @binding(0) var<storage, read_write> out: array<u32>;
        fn halve() { var n = 40u; /* 20, 10, 5, 2, 1 */
            while n > 1 { n /= 2; out[0] += n; }
        }
        @compute @workgroup_size(1) fn f() {
            halve();
            var i = 0;
            loop { out[i] += 1; continuing { i += 2; break if i >= 6; } }
            for (var j = 0u; j < out[1]; j++) { out[2] ^= j; }
        }";
    let project = program(COMPUTE, shader, "");
    project.snout("run corpus --results out").exits(0);
    let record = project.records("out").remove(0);
    let loops = record["shaders"][0]["loops"].as_array().unwrap().iter();
    let describe = |it: &serde_json::Value| {
        ["name", "file", "line", "trips"]
            .map(|key| it[key].to_string())
            .join(" ")
    };
    let mut loops: Vec<String> = loops.map(|it| describe(it).replace('"', "")).collect();
    loops.sort();
    let expected = [
        "f#1 corpus/a.wgsl 8 2",
        "f#2 corpus/a.wgsl 9 null",
        "halve#1 corpus/a.wgsl 3 5",
    ];
    assert_eq!(loops, expected);
}

const OVERRIDES: &str = "@id(4) override base: u32;
    override factor = 2u;
    override product = base * factor;
    override is_on = false;
    @group(0) @binding(0) var<storage, read_write> out: atomic<u32>;
    @compute @workgroup_size(factor) fn f() { if is_on { atomicAdd(&out, product); } }";

const ADDS_UP: &str = "ssbo 0:0 4\nssbo 0:0 subdata int 0 0\ncompute 1 1 1
    probe ssbo uint 0:0 0 == 45";

#[test]
fn overrides_are_set_by_id_or_by_name() {
    let keys = format!("{COMPUTE}, constants: {{4: 5, factor: 3, is_on: true}}");
    let project = program(&keys, OVERRIDES, ADDS_UP);
    passes(&project);
    project.edit("corpus/snout.yaml", "4: 5, ", "");
    let said = project.snout("run corpus").exits(1);
    said.says("corpus/a.wgsl:1").says("`base` has no default");
}

#[test]
fn an_edit_shows_whether_or_not_the_shader_compiles() {
    let project = program(COMPUTE, "requires unrestricted_pointer_parameters;", "");
    project.snout("bless").exits(0);
    project.edit("corpus/a.wgsl", " ", " /* all */\r\n\t");
    project.snout("test").exits(0);
    project.edit("corpus/a.wgsl", ";", "; const a = 1;");
    project.snout("test").exits(1).says("shaders were edited");
}

#[test]
fn an_error_is_shown_in_its_file() {
    let shader = "@compute @workgroup_size(1)\nfn f() {\n    let a = missing;\n}";
    let said = program(COMPUTE, shader, "").snout("run corpus").exits(1);
    said.says("corpus/a.wgsl:3").says("let a = missing;");
}

#[test]
fn wgsl_is_for_vulkan() {
    let project = program(COMPUTE, "", "");
    project.edit("corpus/snout.yaml", "vulkan", "gl");
    let said = project.snout("run corpus").exits(2);
    said.says("WGSL needs `api: vulkan`");
}

/// snout's own shifts read only the low bits too, so only the untouched module can show it.
#[test]
fn a_shift_count_is_masked_in_the_module_itself() {
    let shader = "@group(0) @binding(0) var<storage, read_write> out: array<vec2u>;
        @compute @workgroup_size(1) fn f() { out[1] = vec2u(1, 64) << out[0]; }";
    let script = "ssbo 0:0 16\nssbo 0:0 subdata int 0 33\nssbo 0:0 subdata int 4 66\ncompute 1 1 1
        probe ssbo uint 0:0 8 == 2\nprobe ssbo uint 0:0 12 == 256";
    let project = program(COMPUTE, shader, script);
    let said = project.snout("run corpus --option as-is --validate --dump-spirv dump");
    said.exits(0).says("1 passed");
    let bytes = project.files("dump").into_values().next().unwrap();
    let words = snout_spirv::words_from_bytes(&bytes).unwrap();
    let module = snout_spirv::Module::read(&words, &[]).unwrap();
    let find = |op| module.code().find(|it| it.op == op).unwrap();
    let count = find(spirv::Op::ShiftLeftLogical).operands[3];
    assert_eq!(find(spirv::Op::BitwiseAnd).result(), Some(count));
}
