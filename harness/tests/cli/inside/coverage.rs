//! `--coverage`, and the trips that a run measures.

use serde_json::json;

use super::{kernel, program, record};
use crate::project::Project;

/// The records of one file that start with `prefix`, without that.
fn entries(lcov: &str, file: &str, prefix: &str) -> String {
    let (_, section) = lcov.split_once(&format!("SF:{file}\n")).unwrap();
    let lines = section.lines().take_while(|&line| line != "end_of_record");
    let found: Vec<_> = lines.filter_map(|line| line.strip_prefix(prefix)).collect();
    found.join(" ")
}

fn lcov(project: &Project) -> String {
    project
        .snout("run corpus --coverage out/lcov.info")
        .exits(0)
        .never_says("incomplete");
    project.read("out/lcov.info")
}

#[test]
fn variants_and_profiles_that_share_a_file_are_merged() {
    let project = Project::new();
    let config = "\
profiles: [default, unoptimized]
programs:
  kernel:
    api: vulkan
    stages: {cs: sub/kernel.comp}
    script: run.script
    variants: {TWO: {defines: {SIZE: 2}}, SIX: {defines: {SIZE: 6}}}
";
    let library = "\
uint pick(uint n) {
    switch (n) {
    case 0u: return 5u;
    case 1u:
    case 9u: return 6u;
    }
    return 7u;
}
float pick(float x) {
    return x > 0.0 ? x : 0.0;
}
";
    let kernel = "#version 450
#extension GL_GOOGLE_include_directive : require
#include \"../library.glsl\"
layout(local_size_x = SIZE) in;
layout(binding = 0) buffer Results { uint results[]; };
void main() {
    uint id = gl_LocalInvocationIndex;
    if (id == 5u)
        return;
    results[id] = pick(id);
}";
    project
        .write("corpus/snout.yaml", config)
        .write("corpus/run.script", "[test]\nssbo 0 96\ncompute 1 1 1\n")
        .write("corpus/library.glsl", library)
        .write("corpus/sub/kernel.comp", kernel);
    // Invocations 0 and 1 run, and then 0 to 5, of which the last returns.
    let lcov = lcov(&project);
    let of_kernel = |prefix| entries(&lcov, "corpus/sub/kernel.comp", prefix);
    assert_eq!(of_kernel("DA:"), "6,8 7,8 8,8 9,1 10,7");
    assert_eq!(of_kernel("FNDA:"), "8,main");
    assert_eq!(of_kernel("BRDA:"), "8,0,0,1 8,0,1,7");
    let of_library = |prefix| entries(&lcov, "corpus/library.glsl", prefix);
    assert_eq!(of_library("DA:"), "1,7 2,7 3,2 5,2 7,3 9,0 10,0");
    assert_eq!(of_library("FNDA:"), "7,pick:1 0,pick:9");
    assert_eq!(of_library("BRDA:"), "2,0,0,2 2,0,1,2 2,0,2,3");
    assert_eq!([of_library("LF:"), of_library("LH:")], ["7", "5"]);
}

#[test]
fn wgsl_is_counted_by_its_own_lines() {
    let code = "\
@group(0) @binding(0) var<storage, read_write> results: array<u32>;
fn unused(x: u32) -> u32 {
    return x * 2u;
}
@compute @workgroup_size(4) fn main(@builtin(local_invocation_index) id: u32) {
    for (var i = 0u; i < id; i++) {
        results[id] += i;
    }
    if id > 9u {
        results[0] = 1u;
    }
}";
    let lcov = lcov(&program("kernel.wgsl", code));
    // The four invocations take 0 + 1 + 2 + 3 trips.
    assert_eq!(
        entries(&lcov, "corpus/kernel.wgsl", "DA:"),
        "3,0 6,10 7,6 9,4 10,0"
    );
    assert_eq!(
        entries(&lcov, "corpus/kernel.wgsl", "FNDA:"),
        "0,unused 4,main"
    );
}

#[test]
fn spirv_is_counted_by_its_debug_lines_and_reads_nothing_outside_the_corpus() {
    let code = "#version 450
layout(local_size_x = 4) in;
layout(binding = 0) buffer Results { uint results[]; };
void main() {
    if (gl_LocalInvocationIndex > 0u)
        results[gl_LocalInvocationIndex] = 12345u;
}";
    for (source, is_shown) in [("corpus/kernel.comp", true), ("private/kernel.comp", false)] {
        let project = program("kernel.spv", "");
        let flags = "--api vulkan --option debug-lines -o corpus/kernel.spv";
        project
            .write(source, code)
            .snout(&format!("compile {source} {flags}"))
            .exits(0);
        assert_eq!(entries(&lcov(&project), source, "DA:"), "5,4 6,3");
        project.snout("run corpus --coverage page.html").exits(0);
        assert_eq!(project.read("page.html").contains("12345u"), is_shown);
    }
}

#[test]
fn a_program_that_is_only_compiled_never_ran() {
    let project = Project::new();
    let test = "[require]\nGLSL >= 1.30\n[vertex shader passthrough]\n[fragment shader]\n\
                void main() {\n if (gl_FrontFacing)\n  discard;\n}\n";
    let lcov = lcov(project.test("t", test));
    assert_eq!(entries(&lcov, "corpus/t.shader_test", "DA:"), "5,0 6,0 7,0");
    assert_eq!(
        entries(&lcov, "corpus/t.shader_test", "BRDA:"),
        "6,0,0,- 6,0,1,-"
    );
}

#[test]
fn trips_are_measured_where_they_are_not_known_and_no_expectation_holds_them() {
    let code = "void main() {
        for (uint i = 0u; i < 100u; i++) results[own] += i;
        for (uint i = zero; i < id + 2u; i++) results[own] += i;
        for (uint i = 0u; i < 4u; i++) if (results[own] * zero + i > id) break; else results[own]++;
    }";
    let project = Project::blessed(&[("t", &kernel(code))]);
    let measured = |flags| {
        let loops = &record(&project, flags)["shaders"][0]["loops"];
        [0, 1, 2].map(|index| loops[index]["measured_trips"].clone())
    };
    let [fixed, open, unrolled] = measured("--coverage lcov.info");
    assert_eq!(
        [&fixed, &open],
        [&json!(null), &json!({"least": 2, "most": 33})]
    );
    assert_eq!(unrolled, json!({"least": 1, "most": 4}));
    assert_eq!(measured(""), [fixed, open, json!(null)]);

    let stored = project.files("expectations");
    project
        .snout("test --coverage lcov.info --results results")
        .exits(0);
    project.snout("bless --from results").exits(0);
    assert_eq!(project.files("expectations"), stored);
}
