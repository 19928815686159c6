//! Stages that come as SPIR-V, written here as assembly. The right words come from calculation.

mod arithmetic;
mod bad_input;
mod control;
mod places;
mod pointers;
mod rust;
mod subgroups;
mod widths;

use snout_spirv::Version;

use crate::project::Project;

/// A compute shader with four invocations. `@` stands before the name of a part that a test fills.
const TEMPLATE: &str = r#"
OpCapability Shader
OpCapability Int64
@head
%glsl = OpExtInstImport "GLSL.std.450"
OpMemoryModel @model
OpEntryPoint GLCompute %main "main" %index %buffer @interface
OpExecutionMode %main LocalSize 4 1 1
@notes
OpDecorate %index BuiltIn LocalInvocationIndex
OpDecorate %buffer DescriptorSet 0
OpDecorate %buffer Binding 0
OpDecorate %words ArrayStride 4
OpDecorate %block Block
OpMemberDecorate %block 0 Offset 0
%void = OpTypeVoid
%procedure = OpTypeFunction %void
%bool = OpTypeBool
%uint = OpTypeInt 32 0
%ulong = OpTypeInt 64 0
%float = OpTypeFloat 32
%words = OpTypeRuntimeArray %uint
%block = OpTypeStruct %words
%to_block = OpTypePointer StorageBuffer %block
%to_word = OpTypePointer StorageBuffer %uint
%to_input = OpTypePointer Input %uint
%to_local = OpTypePointer Function %uint
%buffer = OpVariable %to_block StorageBuffer
%index = OpVariable %to_input Input
%c0 = OpConstant %uint 0
%c1 = OpConstant %uint 1
%c2 = OpConstant %uint 2
%c3 = OpConstant %uint 3
%c10 = OpConstant %uint 10
@declarations
%main = OpFunction %void None %procedure
%entry = OpLabel
%a = OpVariable %to_local Function %c0
%b = OpVariable %to_local Function %c0
%id = OpLoad %uint %index
%own = OpAccessChain %to_word %buffer %c0 %id
@body
OpStore %own %result
OpReturn
OpFunctionEnd
"#;

/// The parts of the template. The body computes `%result` from `%id`.
#[derive(Clone, Copy, Default)]
struct Kernel<'a> {
    head: &'a str,
    interface: &'a str,
    notes: &'a str,
    declarations: &'a str,
    body: &'a str,
    /// The commands between the making of the buffer and the dispatch.
    script: &'a str,
}

impl<'a> Kernel<'a> {
    fn of(body: &'a str) -> Self {
        Kernel {
            body,
            ..Kernel::default()
        }
    }

    fn declaring(self, declarations: &'a str) -> Self {
        Kernel {
            declarations,
            ..self
        }
    }

    fn text(self) -> String {
        let model = match self.head {
            head if head.contains("PhysicalStorageBuffer") => "PhysicalStorageBuffer64 GLSL450",
            head if head.contains("VulkanMemoryModel") => "Logical Vulkan",
            _ => "Logical GLSL450",
        };
        TEMPLATE
            .replace("@model", model)
            .replace("@interface", self.interface)
            .replace("@head", self.head)
            .replace("@notes", self.notes)
            .replace("@declarations", self.declarations)
            .replace("@body", self.body)
    }

    /// A project whose one program is this kernel, with probes for the invocations' results.
    fn project(self, results: &[u32]) -> Project {
        let probe = |(index, word)| format!("probe ssbo uint 0:0 {} == {word}\n", 4 * index);
        let probes: String = results.iter().enumerate().map(probe).collect();
        let project = Project::new();
        project
            .write("corpus/k.spv", binary(&self.text()))
            .write(
                "corpus/k.script",
                format!(
                    "[test]\nssbo 0:0 16\n{}\ncompute 1 1 1\n{probes}",
                    self.script
                ),
            )
            .write("corpus/snout.yaml", CONFIG);
        project
    }

    /// Runs it optimised, unoptimised, and as it is, which leaves the compiler out.
    #[track_caller]
    fn gives(self, results: [u32; 4]) -> Project {
        let project = self.project(&results);
        for flags in ["--option as-is", "--profile unoptimized", "--results out"] {
            let line = format!("run corpus --validate {flags}");
            project.snout(&line).exits(0).says("1 passed");
        }
        project
    }
}

const CONFIG: &str = "programs:\n  k: {api: vulkan, stages: {cs: k.spv}, script: k.script}\n";

fn binary(text: &str) -> Vec<u8> {
    let words = snout_spirv::assemble(text, Version::new(1, 5)).unwrap();
    words.into_iter().flat_map(u32::to_le_bytes).collect()
}

/// What the kernel's record says of its first loop.
fn first_loop(project: &Project) -> serde_json::Value {
    project.records("out")[0]["shaders"][0]["loops"][0].clone()
}

const SUM: &str = "%x = OpIAdd %uint %id %c1 %result = OpIAdd %uint %x %c2";

#[test]
fn as_is_gives_the_device_the_untouched_bytes() {
    let kernel = Kernel::of("%result = OpIAdd %uint %id %step");
    let kernel = Kernel {
        notes: "OpDecorate %step SpecId 7",
        ..kernel.declaring("%step = OpSpecConstant %uint 1")
    };
    let given = binary(&kernel.text().replace("\"main\"", "\"sum\""));
    let project = kernel.project(&[5, 6, 7, 8]);
    project.write("corpus/k.spv", &given).edit(
        "corpus/snout.yaml",
        "script:",
        "entry_points: {cs: sum}, constants: {7: 5}, script:",
    );
    for (flags, is_same) in [("--option as-is", true), ("", false)] {
        let line = format!("run corpus --dump-spirv dump {flags}");
        project.snout(&line).exits(0).says("1 passed");
        let dumped = project.files("dump").into_values().next();
        assert_eq!(dumped.as_ref() == Some(&given), is_same, "{flags}");
    }
}

#[test]
fn it_is_optimised_as_glsl_is() {
    let project = Kernel::of(SUM).gives([3, 4, 5, 6]);
    // The load of the index, one addition, and the store.
    let stats = &project.records("out")[0]["shaders"][0]["stats"];
    assert_eq!(stats["instructions"], 3);
}

#[test]
#[cfg(unix)]
fn a_filter_is_charged_only_for_what_it_changes() {
    let product = "%x = OpConvertUToF %float %id %p = OpFMul %float %x %x %y = OpFAdd %float %p %x
        %result = OpBitcast %uint %y";
    let fused = product.replace("%p = OpFMul %float %x %x", "");
    let fused = fused.replace("OpFAdd %float %p", "OpExtInst %float %glsl Fma %x %x");
    let project = Kernel::of(product).project(&[0.0, 2.0, 6.0, 12.0].map(f32::to_bits));
    project.write("fused.spv", binary(&Kernel::of(&fused).text()));
    let instructions = |flags: &str| {
        project
            .snout(&format!("run corpus --results out {flags}"))
            .exits(0);
        project.records("out")[0]["shaders"][0]["stats"]["instructions"].clone()
    };
    // Besides those four, the template has two initialisers, a load and a store.
    assert_eq!(instructions("--option as-is"), 8);
    assert_eq!(
        instructions("--option as-is --spirv-filter 'cp fused.spv {out}'"),
        7
    );
    project.snout("bless").exits(0);
    project.snout("test --spirv-filter cat").exits(0);
}

#[test]
fn the_counts_of_format_version_1_are_not_compared() {
    let project = Kernel::of(SUM).project(&[]);
    project.snout("run corpus --results new").exits(0);
    let mut old = project.records("new").remove(0);
    old["version"] = 1.into();
    old.as_object_mut().unwrap().remove("from_spirv");
    old["shaders"][0]["stats"]["live"] = 0.into();
    project.write("old", old.to_string());
    let said = project
        .snout("compare old new --fail-on hurt")
        .never_says("HURT");
    said.exits(2).says("counted in different ways");
}

/// The cpu device has a clock for the whole device, and the IR has only the subgroup's.
#[test]
fn as_is_runs_what_cannot_be_read_and_claims_no_figures() {
    let body = "%now = OpReadClockKHR %ulong %c1 %low = OpUConvert %uint %now
        %none = OpBitwiseAnd %uint %low %c0 %result = OpIAdd %uint %id %none";
    let kernel = |body| Kernel {
        head: "OpCapability ShaderClockKHR OpExtension \"SPV_KHR_shader_clock\"",
        ..Kernel::of(body)
    };
    let lack = "the device's clock in SPIR-V";
    let project = kernel(body).project(&[0, 1, 2, 3]);
    project.snout("run corpus --results out");
    assert_eq!(project.records("out")[0]["status"], "skip");

    let run = |results| project.snout(&format!("run corpus --option as-is --results {results}"));
    run("out").exits(0).says("1 passed");
    let shader = &project.records("out")[0]["shaders"][0];
    assert_eq!(shader["uncounted"], lack);
    assert!(shader["stats"].get("instructions").is_none(), "{shader}");
    project.snout("compare out out --fail-on trips").exits(0);

    let other = body.replace("%low %c0", "%c0 %low");
    project.write("corpus/k.spv", binary(&kernel(&other).text()));
    run("edited").exits(0);
    let said = project.snout("compare out edited --fail-on trips");
    said.exits(2).says("could not compare").says(lack);

    // With no script, nothing about it has been checked.
    project.edit("corpus/snout.yaml", ", script: k.script", "");
    run("out");
    assert_eq!(project.records("out")[0]["status"], "skip");
}

#[test]
fn storing_null_sets_a_variable() {
    let kernel = Kernel::of(
        "OpStore %table %null
        %place = OpAccessChain %to_local %table %id %c1
        %result = OpLoad %uint %place",
    );
    let kernel = kernel.declaring(
        "%pair = OpTypeVector %uint 2 %pairs = OpTypeArray %pair %c10
        %to_pairs = OpTypePointer Function %pairs %null = OpConstantNull %pairs",
    );
    let text = kernel
        .text()
        .replace("%a =", "%table = OpVariable %to_pairs Function %a =");
    let project = Kernel::of(SUM).project(&[0; 4]);
    project.write("corpus/k.spv", binary(&text));
    project
        .snout("run corpus --validate --results out")
        .exits(0);
    let record = &project.records("out")[0];
    assert!(record["hazards"].is_null(), "{record}");
}
