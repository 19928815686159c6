//! `--spirv-filter` with SPIRV-Tools.

use serde_json::json;

use crate::SINE;
use crate::project::Project;

tests![
    a_filter_that_turns_sin_into_cos_fails_a_probe_and_is_named,
    statistics_are_counted_on_the_filters_output,
    compare_measures_the_filter,
    output_that_spirv_val_rejects_fails,
];

const OPTIMIZE: &str = "--spirv-filter 'spirv-opt -O {in} -o {out}'";

/// A filter that edits a module's text with `sed`.
fn editing(project: &Project, script: &str) -> &'static str {
    project.write(
        "edit",
        format!("spirv-dis | sed '{script}' | spirv-as --target-env vulkan1.2 - -o -"),
    );
    "--spirv-filter 'sh edit'"
}

fn a_filter_that_turns_sin_into_cos_fails_a_probe_and_is_named() {
    let project = Project::new();
    project.test("sine", SINE);
    let wrong = editing(&project, "s/ Sin / Cos /");
    project.snout(&format!("run corpus {OPTIMIZE}")).exits(0);
    project
        .snout(&format!("run corpus {wrong}"))
        .exits(1)
        .says("probe");
    let bisect = format!("bisect corpus/sine.shader_test {OPTIMIZE} {wrong} --spirv-filter cat");
    project
        .snout(&bisect)
        .exits(1)
        .says("`sh edit`")
        .never_says("spirv-opt");
}

/// Each line that costs something says how much.
const COUNTED: &str = r#"
OpCapability Shader
%glsl = OpExtInstImport "GLSL.std.450"
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main" %buffer %texture
OpExecutionMode %main LocalSize 1 1 1
OpDecorate %buffer DescriptorSet 0
OpDecorate %buffer Binding 0
OpDecorate %texture DescriptorSet 0
OpDecorate %texture Binding 1
OpDecorate %block Block
OpMemberDecorate %block 0 Offset 0
%void = OpTypeVoid
%bool = OpTypeBool
%float = OpTypeFloat 32
%uint = OpTypeInt 32 0
%vec4 = OpTypeVector %float 4
%block = OpTypeStruct %vec4
%image = OpTypeImage %float 2D 0 0 0 1 Unknown
%sampled = OpTypeSampledImage %image
%signature = OpTypeFunction %void
%to_block = OpTypePointer StorageBuffer %block
%to_vec4 = OpTypePointer StorageBuffer %vec4
%to_sampled = OpTypePointer UniformConstant %sampled
%buffer = OpVariable %to_block StorageBuffer
%texture = OpVariable %to_sampled UniformConstant
%first = OpConstant %uint 0
%one = OpConstant %float 1
%unused = OpFunction %void None %signature
%nowhere = OpLabel
%never = OpFAdd %float %one %one
OpReturn
OpFunctionEnd
%main = OpFunction %void None %signature
%entry = OpLabel
%place = OpAccessChain %to_vec4 %buffer %first
%v = OpLoad %vec4 %place                                ; 4, from memory
%w = OpFMul %vec4 %v %v                                 ; 4
OpBranch %header
%header = OpLabel
%x = OpPhi %float %one %entry %next %body
%more = OpFOrdLessThan %bool %x %one                    ; 1, with %v, half of %w, %x and %more alive
OpLoopMerge %merge %body None
OpBranchConditional %more %body %merge
%body = OpLabel
%next = OpDot %float %v %v                              ; 7
OpBranch %header
%merge = OpLabel
%handle = OpLoad %sampled %texture
%texel = OpImageSampleExplicitLod %vec4 %handle %w Lod %x ; 1
%sine = OpExtInst %vec4 %glsl Sin %texel                ; 4
OpStore %place %sine                                    ; 4, to memory
OpReturn
OpFunctionEnd
"#;

fn statistics_are_counted_on_the_filters_output() {
    let project = Project::new();
    let capture = "[require]\nGLSL >= 4.30\n[compute shader]\n#version 430\nlayout(local_size_x = 1) in;\nvoid main() {}\n";
    project.test("capture", capture).write("counted", COUNTED);
    let filter = "--spirv-filter 'spirv-as --target-env vulkan1.2 counted -o {out}'";
    project
        .snout(&format!("run corpus --results out {filter}"))
        .exits(0);
    let mut stats = project.records("out")[0]["shaders"][0]["stats"].clone();
    let live = stats.as_object_mut().unwrap().remove("live").unwrap();
    assert!(live.as_u64() >= Some(8), "{live}");
    for estimate in ["cycles", "registers"] {
        let figure = stats.as_object_mut().unwrap().remove(estimate).unwrap();
        assert!(figure.as_u64() > Some(0), "{estimate}: {figure}");
    }
    assert_eq!(
        stats,
        json!({"instructions": 25, "loops": 1, "branches": 1, "textures": 1, "memory": 8})
    );
}

fn compare_measures_the_filter() {
    let project = Project::new();
    project.test(
        "sine",
        SINE.replace("sin(angle)", "0.5 * (sin(angle) + sin(angle))"),
    );
    project
        .snout("run corpus --profile unoptimized --results before --spirv-filter cat")
        .exits(0);
    project
        .snout(&format!(
            "run corpus --profile unoptimized --results after {OPTIMIZE}"
        ))
        .exits(0);
    project
        .snout("compare before after --fail-on hurt -m instructions")
        .exits(0)
        .says("instructions helped:");
}

fn output_that_spirv_val_rejects_fails() {
    let project = Project::new();
    project.test("sine", SINE);
    let wrong = editing(&project, "/OriginUpperLeft/d");
    project
        .snout(&format!("run corpus {wrong}"))
        .exits(1)
        .says("invalid output for the fragment shader");
}
