//! The hazards that only `--validate` looks for.

use std::path::Path;

use super::{FIRST_LINE, hazards, kernel, program, record};
use crate::project::Project;

fn in_main(code: &str) -> String {
    kernel(&format!(
        "shared uint s[32]; shared float floats[32];\n\
         void maybe(bool sets, out uint x) {{ if (sets) x = 1u; }}\n\
         void main() {{ float nought = float(zero); {code} }}"
    ))
}

/// A test that draws with this `main` of a fragment shader. Its texture has several levels.
fn fragment(code: &str) -> String {
    format!(
        "[require]\nGLSL >= 4.50\nSIZE 8 8\n[vertex shader]\n\
         in vec4 piglit_vertex; out vec4 half_set;\n\
         void main() {{ gl_Position = piglit_vertex; half_set.xy = piglit_vertex.xy; }}\n\
         [fragment shader]\n\
         in vec4 half_set; out vec4 color; uniform sampler2D tex; uniform float nought;\n\
         layout(rgba8, binding = 1) uniform image2D image;\n\
         void main() {{ ivec2 at = ivec2(gl_FragCoord.xy); {code} }}\n\
         [test]\ntexture rgbw 1 (8, 8) GL_RGBA8\nimage texture 1 GL_RGBA8\n\
         texture miptree 0\ndraw rect -1 -1 2 2\n"
    )
}

#[test]
fn each_is_found_in_a_kernel() {
    for (code, expected) in [
        ("results[id] = own;", "race Results"),
        (
            "results[own] = 1u; if (own == 63u) results[own] = results[0];",
            "race Results",
        ),
        (
            "uint x; maybe(id > 0u, x); results[own] = x;",
            "uninitialized x",
        ),
        (
            "uint x[2]; x[0] = 1u; if (x[id & 1u] > 0u) results[own] = 1u;",
            "uninitialized x",
        ),
        (
            "for (int i = 0; i < 2; i++) { uint x; if (i == 0) x = 1u; results[own] = x; }",
            "uninitialized x",
        ),
        (
            "uint x; s[id] = x; barrier(); results[own] = s[id ^ 1u];",
            "uninitialized x",
        ),
        ("results[own + 1u] = 0u;", "bounds Results"),
        (
            "uint x[2]; x[0] = x[1] = 1u; results[own] = x[id];",
            "bounds x",
        ),
        ("uvec2 v = uvec2(id); results[own] = v[id];", "bounds v"),
        ("results[own] = 1u / zero;", "undefined"),
        ("results[own] = 1u << (id + 1u);", "undefined"),
        (
            "results[own] = bitfieldExtract(own, int(id), 2);",
            "undefined",
        ),
        ("results[own] = uint(float(id) - 1.0);", "undefined"),
        ("results[own] = uint((int(id) - 1) % 3);", "undefined"),
        (
            "results[own] = floatBitsToUint(pow(nought - 2.0, 2.0));",
            "undefined",
        ),
        (
            "if (id > 0u) results[own] = subgroupShuffle(id, 0u);",
            "undefined",
        ),
        // The optimiser would have removed or folded each of these.
        ("s[id] = id; uint unused = s[id ^ 1u];", "race s"),
        ("uint unused = s[id];", "uninitialized s"),
        ("uint unused = results[own + 1u];", "bounds Results"),
        (
            "int none = 0, some = 5; results[own] = uint(some / none * 0);",
            "undefined",
        ),
    ] {
        assert_eq!(hazards(&in_main(code), ""), [""; 0], "{code}");
        assert_eq!(hazards(&in_main(code), "--validate"), [expected], "{code}");
    }
}

#[test]
fn each_is_found_in_a_draw() {
    for (code, expected) in [
        ("color.rgb = vec3(1);", "uninitialized color"),
        ("color = half_set.zzzz;", "uninitialized half_set"),
        ("color = texelFetch(tex, at + 1, 0);", "bounds"),
        (
            "color = vec4(0); imageStore(image, at / 2, gl_FragCoord);",
            "race",
        ),
        (
            "color = vec4(0); if (at.x > 0) color.r = dFdx(half_set.x);",
            "undefined",
        ),
        (
            "color = vec4(0); if (at.x > 0) color = texture(tex, half_set.xy);",
            "undefined",
        ),
        ("color = vec4(1.0 + sqrt(nought - 1.0));", "nan"),
    ] {
        assert_eq!(hazards(&fragment(code), "--validate"), [expected], "{code}");
    }
}

#[test]
fn what_goes_nowhere_is_no_hazard() {
    for code in [
        "results[0] = 1u; results[1] = results[0];",
        "atomicAdd(results[0], own);",
        "results[own] = id; barrier(); uint other = results[own ^ 1u]; barrier(); results[own] = other;",
        // The workgroup that arrives last sums up what all have written.
        "if (own > 0u) results[own] = 1u; memoryBarrier(); barrier();
         if (id == 0u && atomicAdd(results[0], 1u) == 1u) { memoryBarrier(); results[1] += results[33]; }",
        "uint x; maybe(id > 0u, x); results[own] = id > 0u ? x : 0u;",
        "uvec2 v; v.x = id; uvec2 copy = v * 2u; results[own] = copy.x;",
        "uvec4 v; for (int i = 0; i < 4; i++) v[i] = id; results[own] = v.w;",
        "results[own] = zero != 0u && 1u / zero > 0u ? 1u : 0u;",
        "results[own] = mix(1u << (id + 1u), 0u, id == 31u);",
        "results[own] = packUnorm4x8(vec4(own)) + uint(findMSB(own)) + gl_SubgroupSize;",
    ] {
        assert_eq!(hazards(&in_main(code), "--validate"), [""; 0], "{code}");
    }
    for code in [
        "color = vec4(half_set.xy, 0, 1);",
        "color = vec4(nought / nought); color = vec4(0);",
        "float x = nought / nought; color = vec4(isnan(x) ? 0.0 : x, max(x, 0.0), 0, 1);",
        "color = vec4(uintBitsToFloat(0x7fc00000u + uint(nought)) + 1.0);",
        "color = vec4(0); if (at.x > 1) color = texture(tex, half_set.xy);",
        "color = vec4(0); if (at.x > 0) color = textureLod(tex, half_set.xy, 0.0);",
        "color = imageLoad(image, at); imageStore(image, at, color * 0.5);",
    ] {
        assert_eq!(hazards(&fragment(code), "--validate"), [""; 0], "{code}");
    }
}

#[test]
fn a_nan_is_blamed_on_the_operation_that_made_it() {
    let code = "\
layout(std430, binding = 1) buffer Floats { float floats[]; };
shared float handed[32];
float root(float x) { return sqrt(x); }
void main() {
    handed[id] = 2.0 * root(float(own) - 0.5) + 1.0;
    barrier();
    floats[own] = handed[id ^ 1u] * 3.0;
}";
    let project = Project::new();
    project.test("t", kernel(code).replace("ssbo 0", "ssbo 1"));
    let hazard = &record(&project, "--validate")["hazards"][0];
    assert_eq!([&hazard["kind"], &hazard["function"]], ["nan", "root"]);
    assert_eq!(
        [&hazard["line"], &hazard["other_line"]],
        [FIRST_LINE + 2, FIRST_LINE + 6]
    );
    assert_eq!(hazard["invocation"], "invocation 1,0,0");
}

#[test]
fn a_fragment_is_named_even_if_all_are_alike() {
    let test =
        fragment("color = vec4(nought / nought);").replace("ivec2(gl_FragCoord.xy)", "ivec2(0)");
    let project = Project::new();
    project.test("t", test.replace("rect -1 -1 2 2", "rect 0 0.5 0.25 0.25"));
    assert_eq!(
        record(&project, "--validate")["hazards"][0]["invocation"],
        "pixel 4,6"
    );
}

#[test]
fn an_address_or_an_index_of_wgsl_can_be_out_of_range() {
    let glsl = "#version 450
        #extension GL_EXT_buffer_reference_uvec2 : require
        #extension GL_EXT_buffer_reference : require
        layout(buffer_reference) buffer Word { uint value; };
        void main() { Word(uvec2(16, 0)).value = 1u; }";
    let hazard = &record(&program("kernel.comp", glsl), "--validate")["hazards"][0];
    assert_eq!(
        [&hazard["kind"], &hazard["address"]],
        ["bounds", "address 0x10"]
    );

    let wgsl = "@group(0) @binding(0) var<storage, read_write> results: array<i32>;
        @compute @workgroup_size(17) fn main(@builtin(local_invocation_index) id: u32) {
            var unset: i32;
            let signed = i32(id) - 3;
            results[id] = signed % 2 + 1 / signed + (1 << (id * 3u)) + unset + i32(f32(id) * 1e20);
        }";
    let all = &record(&program("kernel.wgsl", wgsl), "--validate")["hazards"];
    assert_eq!(
        all.as_array().unwrap().len(),
        1,
        "WGSL defines the rest: {all}"
    );
    assert_eq!(
        [&all[0]["kind"], &all[0]["address"]],
        ["bounds", "index 16"]
    );
}

#[test]
fn validating_changes_no_expectation_and_fails_only_on_request() {
    let project = Project::blessed(&[("t", &in_main("results[own] = 1u / zero;"))]);
    let stored = project.files("expectations");
    project
        .snout("test --validate --results results")
        .exits(0)
        .says("WARN t");
    project.snout("bless --validate").exits(0);
    project.snout("bless --from results").exits(0);
    assert_eq!(project.files("expectations"), stored);
    project.snout("test --fail-on hazards").exits(0);
    let said = project.snout("test --validate --fail-on hazards").exits(1);
    said.says("an integer division by zero")
        .never_says("To accept");
}

#[test]
fn the_corpus_has_each_hazard_beside_a_twin_without() {
    let project = Project::new();
    project.copy(
        &Path::new(env!("CARGO_MANIFEST_DIR")).join("../corpus/hazards"),
        "corpus",
    );
    project
        .snout("run corpus --validate --results results")
        .exits(0);
    for record in project.records("results") {
        let name = record["name"].as_str().unwrap();
        let all = record["hazards"].as_array().into_iter().flatten();
        let mut kinds: Vec<_> = all.map(|hazard| &hazard["kind"]).collect();
        kinds.dedup();
        let expected = name.split('-').next().filter(|_| !name.ends_with("-fixed"));
        assert_eq!(kinds, Vec::from_iter(expected), "{name}");
    }
}

#[test]
fn a_search_that_ends_early_passes_no_gate() {
    // The optimiser drops the loop, so only the run with notes meets the limit.
    let code = "void main() { for (uint i = zero; i < 3000u; i++) id += i; results[own] = 1u; }";
    let project = Project::blessed(&[("t", &kernel(code))]);
    for command in ["run corpus", "test", "compare expectations"] {
        let command = format!("{command} --validate --limit steps=50");
        project.snout(&command).exits(0);
        let said = project.snout(&format!("{command} --fail-on hazards"));
        said.exits(1)
            .says("not all hazards were looked for")
            .says("hazards: t");
    }
    let said = project.snout("run corpus --fail-on hazards --device vulkan");
    said.exits(2).says("only the cpu device looks for them");
}
