//! Making modules with outside programs, and running them.

use std::fs;
use std::process::Command;

use snout_device::cpu::{CpuDevice, Isa, Tuning};
use snout_device::{
    BufferId, Counters, Descriptor, Device, Dispatch, Options, Resource, Result, ShaderDesc, Stage,
};

/// The invocations of [`kernel`]: more than one word of a mask, and not a whole number of chunks.
pub(crate) const LANES: u32 = 70;

/// Turns on the optional parts of GLSL that the tests use.
pub(crate) const EXTENSIONS: &str = "
    #extension GL_EXT_buffer_reference2 : require
    #extension GL_EXT_nonuniform_qualifier : require
    #extension GL_EXT_scalar_block_layout : require
    #extension GL_EXT_shader_atomic_float : require
    #extension GL_EXT_shader_atomic_float2 : require
    #extension GL_EXT_shader_explicit_arithmetic_types : require
    #extension GL_EXT_shader_subgroup_extended_types_float16 : require
    #extension GL_EXT_shader_subgroup_extended_types_int16 : require
    #extension GL_EXT_shader_subgroup_extended_types_int64 : require
    #extension GL_EXT_shader_subgroup_extended_types_int8 : require
    #extension GL_EXT_shared_memory_block : require
    #extension GL_KHR_memory_scope_semantics : require
    #extension GL_KHR_shader_subgroup_arithmetic : require
    #extension GL_KHR_shader_subgroup_ballot : require
    #extension GL_KHR_shader_subgroup_clustered : require
    #extension GL_KHR_shader_subgroup_quad : require
    #extension GL_KHR_shader_subgroup_shuffle : require
    #extension GL_KHR_shader_subgroup_shuffle_relative : require
    #extension GL_KHR_shader_subgroup_vote : require
";

pub(crate) fn has_tools() -> bool {
    let runs = |program| Command::new(program).arg("--version").output().is_ok();
    ["glslangValidator", "spirv-opt", "spirv-as"]
        .into_iter()
        .all(runs)
}

/// Runs a program that turns one file into a module.
fn convert(program: &str, arguments: &[&str], input: &[u8]) -> Vec<u32> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("input"), input).unwrap();
    let mut command = Command::new(program);
    command
        .current_dir(&folder)
        .args(arguments)
        .args(["input", "-o", "output"]);
    let output = command
        .output()
        .unwrap_or_else(|error| panic!("{program}: {error}"));
    let said = [output.stdout, output.stderr].concat();
    assert!(
        output.status.success(),
        "{program}: {}",
        String::from_utf8_lossy(&said)
    );
    words(&fs::read(folder.path().join("output")).unwrap())
}

pub(crate) fn words(bytes: &[u8]) -> Vec<u32> {
    bytes
        .as_chunks()
        .0
        .iter()
        .copied()
        .map(u32::from_le_bytes)
        .collect()
}

pub(crate) fn bytes(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

/// Compiles GLSL 4.60 for the stage with this file suffix.
pub(crate) fn glsl(stage: &str, source: &str) -> Vec<u32> {
    let source = format!(
        "#version 460
        #extension GL_ARB_gpu_shader_int64 : enable
        #extension GL_EXT_shader_atomic_int64 : enable
        #extension GL_EXT_demote_to_helper_invocation : enable
        {source}"
    );
    convert(
        "glslangValidator",
        &["--target-env", "vulkan1.2", "-S", stage],
        source.as_bytes(),
    )
}

pub(crate) fn optimised(module: &[u32]) -> Vec<u32> {
    convert("spirv-opt", &["-O"], &bytes(module))
}

/// An [`assembled_kernel`] of [`LANES`] invocations that has `%ulong`. `body` ends its own blocks.
pub(crate) fn assemble(body: &str) -> Vec<u32> {
    let ulong = "%ulong = OpTypeInt 64 0";
    assemble_blocks(LANES, ["OpCapability Int64", "", ulong, body])
}

pub(crate) fn assemble_module(source: &str) -> Vec<u32> {
    convert("spirv-as", &["--preserve-numeric-ids"], source.as_bytes())
}

/// Compiles a compute shader whose [`LANES`] invocations each store `uint f(uint i)` to binding 0.
pub(crate) fn kernel(source: &str) -> Vec<u32> {
    let source = format!(
        "layout(local_size_x = {LANES}) in;
        layout(binding = 0) buffer Results {{ uint results[]; }};
        {source}
        void main() {{ results[gl_LocalInvocationIndex] = f(gl_LocalInvocationIndex); }}"
    );
    glsl("comp", &source)
}

/// A device for each way of working, the one without any shortcut first.
pub(crate) fn devices() -> impl Iterator<Item = CpuDevice> {
    let ways = [
        (Isa::Baseline, 16, false, usize::MAX),
        (Isa::Avx2, 1024, false, 0),
        (Isa::Avx512, 256, true, 0),
    ];
    ways.into_iter().map(|way| {
        let mut tuning = Tuning::default();
        (
            tuning.isa,
            tuning.batch_lanes,
            tuning.shade_once,
            tuning.warm_lanes,
        ) = way;
        CpuDevice::with_tuning(&tuning)
    })
}

pub(crate) fn counting_loops() -> Options {
    let mut options = Options::default();
    options.count_loops = true;
    options
}

pub(crate) fn buffer(device: &mut dyn Device, contents: &[u32]) -> BufferId {
    let buffer = device.create_buffer(contents.len() * 4).unwrap();
    device.write_buffer(buffer, 0, &bytes(contents)).unwrap();
    buffer
}

/// Runs one workgroup with zeros at binding 0, and `inputs` as the array elements of binding 1.
/// Gives what binding 0 then holds.
pub(crate) fn run(
    device: &mut dyn Device,
    module: &[u32],
    inputs: &[&[u32]],
) -> Result<(Vec<u32>, Counters)> {
    let shader = device.create_shader(&ShaderDesc::new(Stage::Compute, module))?;
    let results = buffer(device, &[0; LANES as usize]);
    let mut descriptors = vec![Descriptor::new(0, 0, Resource::StorageBuffer(results))];
    for (element, input) in (0..).zip(inputs) {
        descriptors.push(Descriptor::new(
            1,
            element,
            Resource::StorageBuffer(buffer(device, input)),
        ));
    }
    device.dispatch(&Dispatch::new(shader, [1; 3], &descriptors))?;
    Ok((
        words(device.read_buffer(results)?),
        device.counters(shader).unwrap(),
    ))
}

/// Compiles a compute shader of `lanes` invocations that may use the [`EXTENSIONS`]. `body` runs
/// with its invocation's index in `i`, and binding 0 is `uint results[]`.
pub(crate) fn extended_kernel(lanes: u32, declarations: &str, body: &str) -> Vec<u32> {
    let source = format!(
        "{EXTENSIONS}
        {declarations}
        layout(local_size_x = {lanes}) in;
        layout(binding = 0) buffer Results {{ uint results[]; }};
        void main() {{ uint i = gl_GlobalInvocationID.x; {body} }}"
    );
    glsl("comp", &source)
}

/// Runs workgroups with `count` zero words at binding 0, and `inputs` as the array elements of
/// binding 1. Gives what binding 0 then holds.
pub(crate) fn results_of(
    device: &mut dyn Device,
    desc: &ShaderDesc<'_>,
    groups: u32,
    inputs: &[BufferId],
    count: usize,
) -> Result<Vec<u32>> {
    let shader = device.create_shader(desc)?;
    let results = buffer(device, &vec![0; count]);
    let inputs = (0..).zip(inputs).map(|(element, &it)| (1, element, it));
    let descriptors: Vec<_> = inputs
        .chain([(0, 0, results)])
        .map(|(binding, element, it)| {
            Descriptor::new(binding, element, Resource::StorageBuffer(it))
        })
        .collect();
    device.dispatch(&Dispatch::new(shader, [groups, 1, 1], &descriptors))?;
    Ok(words(device.read_buffer(results)?))
}

/// The same for one workgroup of a module as it is.
pub(crate) fn compute(
    device: &mut dyn Device,
    module: &[u32],
    inputs: &[BufferId],
    count: usize,
) -> Result<Vec<u32>> {
    results_of(
        device,
        &ShaderDesc::new(Stage::Compute, module),
        1,
        inputs,
        count,
    )
}

/// Assembles a valid compute shader of `lanes` invocations. `head` has its capabilities and
/// extensions, and `modes` its execution modes and decorations. In `body`, `%i` is the invocation's
/// index, `%out` points to its word of `%buffer` at binding 0, and `%u0` to `%u4` are constants.
pub(crate) fn assembled_kernel(
    lanes: u32,
    [head, modes, declarations, body]: [&str; 4],
) -> Vec<u32> {
    let body = format!("{body}\nOpReturn");
    assemble_blocks(lanes, [head, modes, declarations, &body])
}

fn assemble_blocks(lanes: u32, [head, modes, declarations, body]: [&str; 4]) -> Vec<u32> {
    let source = format!(
        r#"OpCapability Shader
        {head}
        OpMemoryModel Logical GLSL450
        OpEntryPoint GLCompute %main "main" %index
        OpExecutionMode %main LocalSize {lanes} 1 1
        {modes}
        OpDecorate %index BuiltIn LocalInvocationIndex
        OpDecorate %buffer DescriptorSet 0
        OpDecorate %buffer Binding 0
        OpDecorate %array ArrayStride 4
        OpDecorate %block Block
        OpMemberDecorate %block 0 Offset 0
        %void = OpTypeVoid
        %function = OpTypeFunction %void
        %bool = OpTypeBool
        %uint = OpTypeInt 32 0
        %array = OpTypeRuntimeArray %uint
        %block = OpTypeStruct %array
        %block_pointer = OpTypePointer StorageBuffer %block
        %word_pointer = OpTypePointer StorageBuffer %uint
        %index_pointer = OpTypePointer Input %uint
        %buffer = OpVariable %block_pointer StorageBuffer
        %index = OpVariable %index_pointer Input
        %u0 = OpConstant %uint 0
        %u1 = OpConstant %uint 1
        %u2 = OpConstant %uint 2
        %u3 = OpConstant %uint 3
        %u4 = OpConstant %uint 4
        {declarations}
        %main = OpFunction %void None %function
        %entry = OpLabel
        %i = OpLoad %uint %index
        %out = OpAccessChain %word_pointer %buffer %u0 %i
        {body}
        OpFunctionEnd"#
    );
    let arguments = ["--target-env", "spv1.3", "--preserve-numeric-ids"];
    convert("spirv-as", &arguments, source.as_bytes())
}

/// Checks each invocation's result on every device, with and without counting loops.
#[track_caller]
pub(crate) fn check_module(module: &[u32], inputs: &[&[u32]], expected: impl FnMut(u32) -> u32) {
    let expected: Vec<u32> = (0..LANES).map(expected).collect();
    for mut device in devices() {
        for options in [Options::default(), counting_loops()] {
            device.reset(&options);
            assert_eq!(run(&mut device, module, inputs).unwrap().0, expected);
        }
    }
}

/// Checks a [`kernel`] as glslang writes it, and as `spirv-opt` rewrites it.
#[track_caller]
pub(crate) fn check_with(source: &str, inputs: &[&[u32]], expected: impl Fn(u32) -> u32) {
    let module = kernel(source);
    check_module(&module, inputs, &expected);
    check_module(&optimised(&module), inputs, &expected);
}

#[track_caller]
pub(crate) fn check(source: &str, expected: impl Fn(u32) -> u32) {
    check_with(source, &[], expected);
}
