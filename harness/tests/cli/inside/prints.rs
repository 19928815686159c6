//! `debugPrintfEXT`.

use serde_json::json;

use super::{program, record};
use crate::project::Project;

const KERNEL: &str = r#"#version 450
#extension GL_EXT_debug_printf : require
layout(local_size_x = 2) in;
layout(binding = 0) buffer Results { uint results[]; };
void main() {
    uint id = gl_GlobalInvocationID.x;
    debugPrintfEXT("id %u has %.1v2f\n", id, vec2(id, -0.5));
    for (uint i = 0u; i < id; i++) debugPrintfEXT("\"trip\" %d", i);
    results[id] = id;
}"#;

#[test]
fn lines_come_by_invocation_and_are_shown_with_a_failure_or_on_request() {
    let project = program("kernel.comp", KERNEL);
    let lines = json!([
        "invocation 0,0,0: id 0 has 0.0, -0.5",
        "invocation 1,0,0: id 1 has 1.0, -0.5",
        "invocation 1,0,0: \"trip\" 0",
    ]);
    assert_eq!(record(&project, "")["printed"], lines);
    assert_eq!(record(&project, "--profile unoptimized")["printed"], lines);
    assert_eq!(
        record(&project, "--printf-at 0")["printed"],
        json!([lines[0]])
    );
    project.snout("run corpus").exits(0).never_says("trip");
    project.snout("run corpus -v").exits(0).says("\"trip\" 0");
    project.edit(
        "corpus/run.script",
        "1 1 1\n",
        "1 1 1\nprobe ssbo uint 0 0 == 9\n",
    );
    project.snout("run corpus").exits(1).says("\"trip\" 0");
    project
        .snout("run corpus --printf-at 1,x")
        .exits(2)
        .says("whole numbers");
}

#[test]
fn printing_changes_no_statistic() {
    let quiet = KERNEL
        .lines()
        .filter(|line| !line.contains("debugPrintfEXT"));
    let quiet = program("kernel.comp", &quiet.collect::<Vec<_>>().join("\n"));
    let [with, without] = [&program("kernel.comp", KERNEL), &quiet].map(|it| record(it, ""));
    assert_eq!(with["shaders"][0]["stats"], without["shaders"][0]["stats"]);
}

#[test]
fn the_first_pixels_are_kept_and_helpers_print_nothing() {
    let project = Project::new();
    let config =
        "programs:\n  p: {api: vulkan, stages: {vs: p.vert, fs: p.frag}, script: run.script}";
    let vertex = "#version 450\nlayout(location = 0) in vec4 piglit_vertex;
        void main() { gl_Position = piglit_vertex; }";
    let fragment = "#version 450\n#extension GL_EXT_debug_printf : require
        layout(location = 0) out vec4 color;
        void main() { color = dFdx(gl_FragCoord); debugPrintfEXT(\"%g\", gl_FragCoord.x); }";
    project
        .write("corpus/snout.yaml", config)
        .write(
            "corpus/run.script",
            "[require]\nSIZE 99 51\n[test]\ndraw rect -1 -1 2 2\n",
        )
        .write("corpus/p.vert", vertex)
        .write("corpus/p.frag", fragment);
    let printed = &record(&project, "")["printed"];
    assert_eq!(
        [&printed[0], &printed[999]],
        ["pixel 0,0: 0.5", "pixel 9,10: 9.5"]
    );
    assert!(printed[1000].as_str().unwrap().starts_with("and 4049 more"));
    let printed = &record(&project, "--printf-at 98,50")["printed"];
    assert_eq!(*printed, json!(["pixel 98,50: 98.5"]));
}

#[test]
fn spirv_prints_too() {
    let test = r#"#!amber
SHADER compute kernel SPIRV-ASM
OpCapability Shader
OpExtension "SPV_KHR_non_semantic_info"
%printf = OpExtInstImport "NonSemantic.DebugPrintf"
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
OpExecutionMode %main LocalSize 1 1 1
%format = OpString "%d and %x"
%void = OpTypeVoid
%function = OpTypeFunction %void
%int = OpTypeInt 32 1
%number = OpConstant %int -2
%main = OpFunction %void None %function
%entry = OpLabel
%printed = OpExtInst %void %printf 1 %format %number %number
OpReturn
OpFunctionEnd
END
PIPELINE compute pipeline
ATTACH kernel
END
RUN pipeline 1 1 1
RUN pipeline 1 1 1
"#;
    let project = Project::new();
    project.write("corpus/t.amber", test);
    let line = "invocation 0,0,0: -2 and fffffffe";
    assert_eq!(
        record(&project, "")["printed"],
        json!([line, "draw or dispatch 2:", line])
    );
}
