//! Modules that are invalid, and valid ones that need something missing.

use snout_spirv::Module;
use spirv::Op;

use super::{Kernel, SUM, binary};
use crate::project::Project;

/// The offset of the last instruction of this kind.
fn offset_of(op: Op, kernel: Kernel<'_>) -> usize {
    let words = snout_spirv::words_from_bytes(&binary(&kernel.text())).unwrap();
    let module = Module::read(&words, &[]).unwrap();
    module
        .code()
        .filter(|it| it.op == op)
        .last()
        .unwrap()
        .offset()
}

#[test]
fn an_error_gives_the_offset_of_its_instruction() {
    let test = "%c = OpIEqual %bool %id %c1";
    let end = "%end = OpLabel %result = OpCopyObject %uint %id";
    let no_merge = format!(
        "{test} OpBranchConditional %c %l %r
        %l = OpLabel OpBranch %end %r = OpLabel OpBranch %end {end}"
    );
    let arm_to_arm = format!(
        "{test} OpSelectionMerge %end None OpBranchConditional %c %l %r
        %l = OpLabel OpBranch %r %r = OpLabel OpBranch %end {end}"
    );
    let no_header = format!("OpBranch %top %top = OpLabel OpBranch %top {end}");
    let circle = format!(
        "OpSelectionMerge %end None OpSwitch %id %end 0 %l 1 %r
        %l = OpLabel OpBranch %r %r = OpLabel OpBranch %l {end}"
    );
    let short_phi = "OpBranch %next %next = OpLabel %result = OpPhi %uint %id %next";
    let not_dominated = format!(
        "{test} OpSelectionMerge %end None OpBranchConditional %c %l %end
        %l = OpLabel %x = OpIAdd %uint %id %id OpBranch %end
        %end = OpLabel %result = OpNot %uint %x"
    );
    for (body, op, message) in [
        (&no_merge[..], Op::BranchConditional, "not structured"),
        (&arm_to_arm, Op::BranchConditional, "not structured"),
        (&no_header, Op::Branch, "not structured"),
        (&circle, Op::Switch, "not structured"),
        (short_phi, Op::Phi, "one value for each predecessor"),
        (&not_dominated, Op::Not, "does not dominate"),
        (
            "%result = OpFAdd %uint %id %id",
            Op::FAdd,
            "do not have the types",
        ),
        ("%result = OpNot %uint %result", Op::Not, "is not a value"),
        (
            "%result = OpCompositeExtract %uint %id 1",
            Op::CompositeExtract,
            "has no part 1",
        ),
        (
            "%result = OpFunctionCall %void %main",
            Op::FunctionCall,
            "calls itself",
        ),
    ] {
        let kernel = Kernel::of(body);
        let said = kernel.project(&[]).snout("run corpus").exits(1);
        said.says(message)
            .says(&format!("(at word {})", offset_of(op, kernel)));
    }
}

#[test]
fn an_error_gives_its_source_line() {
    let kernel = Kernel {
        notes: "%file = OpString \"water.hlsl\"",
        ..Kernel::of("OpLine %file 12 1 %result = OpFAdd %uint %id %id")
    };
    let said = kernel.project(&[]).snout("run corpus");
    said.exits(1).says("water.hlsl:12");
}

#[test]
fn what_is_missing_is_a_skip_that_names_it() {
    let sum = Kernel::of(SUM);
    let with_head = |head| Kernel { head, ..sum };
    let with_notes = |notes| Kernel { notes, ..sum };
    let vendor = Kernel {
        head: "%vendor = OpExtInstImport \"SPV_AMD_gcn_shader\"",
        ..Kernel::of("%result = OpExtInst %ulong %vendor TimeAMD")
    };
    let chosen = "%c = OpIEqual %bool %id %c1 %p = OpSelect %to_local %c %a %b
        %result = OpLoad %uint %p";
    for (kernel, name) in [
        (
            with_head("OpCapability SparseResidency"),
            "the capability SparseResidency",
        ),
        (
            with_notes("OpDecorate %x FPRoundingMode RTZ"),
            "the decoration FPRoundingMode",
        ),
        (
            with_notes("OpExecutionMode %main RoundingModeRTZ 32"),
            "mode RoundingModeRTZ",
        ),
        (
            Kernel::of("%result = OpGroupNonUniformBroadcastFirst %uint %c2 %id"),
            "OpGroupNonUniformBroadcastFirst beyond a subgroup",
        ),
        (
            Kernel::of("%result = OpGroupIAdd %uint %c3 Reduce %id"),
            "OpGroupIAdd",
        ),
        (vendor, "the instruction set SPV_AMD_gcn_shader"),
        (Kernel::of(chosen), "variable pointers"),
    ] {
        let project = kernel.project(&[]);
        project.snout("run corpus --results out");
        let record = &project.records("out")[0];
        assert_eq!(record["status"], "skip", "{record}");
        assert!(
            record["reason"].as_str().unwrap().contains(name),
            "{record}"
        );
    }
}

#[test]
#[cfg(unix)]
fn the_cpu_device_names_a_capability_that_it_lacks() {
    let project = Kernel::of(SUM).project(&[]);
    let kernel = Kernel {
        head: "OpCapability SparseResidency",
        ..Kernel::of(SUM)
    };
    project.write("other.spv", binary(&kernel.text()));
    project.snout("run corpus --results out --spirv-filter 'cp other.spv {out}'");
    let reason = &project.records("out")[0]["reason"];
    assert_eq!(
        reason,
        "the device does not support the SPIR-V capability SparseResidency"
    );
}

#[test]
fn specialisation_may_not_make_the_parts_of_a_block_overlap() {
    let members = "%holder = OpTypeStruct %some %uint";
    let elements = "%rows = OpTypeArray %some %c2 %holder = OpTypeStruct %rows";
    for (parts, types, layout) in [
        ("members", members, "OpMemberDecorate %holder 1 Offset 8"),
        ("elements", elements, "OpDecorate %rows ArrayStride 8"),
    ] {
        let kernel = Kernel {
            interface: "%pushed",
            notes: &format!(
                "OpDecorate %length SpecId 0 OpDecorate %some ArrayStride 4
                OpDecorate %holder Block OpMemberDecorate %holder 0 Offset 0 {layout}"
            ),
            declarations: &format!(
                "%length = OpSpecConstant %uint 1 %some = OpTypeArray %uint %length {types}
                %to_holder = OpTypePointer PushConstant %holder
                %pushed = OpVariable %to_holder PushConstant"
            ),
            ..Kernel::of("%all = OpLoad %holder %pushed %result = OpCopyObject %uint %id")
        };
        let project = kernel.project(&[0, 1, 2, 3]);
        project.edit("corpus/snout.yaml", "script:", "constants: {0: 2}, script:");
        project.snout("run corpus").exits(0);
        project.edit("corpus/snout.yaml", "0: 2", "0: 3");
        let said = project.snout("run corpus").exits(1);
        said.says(&format!("the {parts} of the type"))
            .says("overlap");
    }
}

#[test]
fn no_inputs_are_made_up_for_a_billion_vertices() {
    let text = r#"OpCapability Geometry
        OpMemoryModel Logical GLSL450
        OpEntryPoint Geometry %main "main"
        OpExecutionMode %main InputPoints OpExecutionMode %main OutputPoints
        OpExecutionMode %main Invocations 1 OpExecutionMode %main OutputVertices 1000000000
        %void = OpTypeVoid %procedure = OpTypeFunction %void
        %main = OpFunction %void None %procedure
        %entry = OpLabel OpEmitVertex OpReturn OpFunctionEnd"#;
    let project = Project::new();
    let config = "random-inputs: 1\nprograms:\n  g: {api: vulkan, stages: {gs: g.spv}}\n";
    project
        .write("corpus/g.spv", binary(text))
        .write("corpus/snout.yaml", config);
    let limit = "over the limit on scalars in the blocks of a stage with random inputs";
    project.snout("run corpus").exits(0).says(limit);
}
