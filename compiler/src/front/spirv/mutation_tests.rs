//! Damaged modules get an error or compile to valid IR, and never cause a panic.
//!
//! `SNOUT_MUTATIONS` sets how many are tried.

use fastrand::Rng;
use snout_spirv::{Header, Version};

use crate::{Api, CompileError, Pipeline, ProgramSource, Stage, UnitSource, Variant, compile};

/// A fragment shader with a little of each kind of code.
const SEED: &str = r#"
    OpCapability Shader
    OpCapability Int64
    OpCapability InterpolationFunction
    %glsl = OpExtInstImport "GLSL.std.450"
    OpMemoryModel Logical GLSL450
    OpEntryPoint Fragment %main "main" %inputs %color %coord
    OpExecutionMode %main OriginUpperLeft
    %file = OpString "a.frag"
    OpDecorate %inputs Location 0
    OpDecorate %color Location 0
    OpDecorate %coord BuiltIn FragCoord
    OpDecorate %textures Binding 1
    OpDecorate %sampler Binding 2
    OpDecorate %image Binding 3
    OpDecorate %block Block
    OpDecorate %words ArrayStride 4
    OpMemberDecorate %block 0 Offset 0
    OpMemberDecorate %block 0 RowMajor
    OpMemberDecorate %block 0 MatrixStride 16
    OpMemberDecorate %block 1 Offset 64
    %void = OpTypeVoid
    %bool = OpTypeBool
    %uint = OpTypeInt 32 0
    %ulong = OpTypeInt 64 0
    %float = OpTypeFloat 32
    %vec4 = OpTypeVector %float 4
    %uvec2 = OpTypeVector %uint 2
    %mat4 = OpTypeMatrix %vec4 4
    %zero = OpConstant %uint 0
    %one = OpConstant %uint 1
    %two = OpSpecConstantOp %uint IAdd %one %one
    %half = OpConstant %float 0.5
    %halves = OpConstantComposite %vec4 %half %half %half %half
    %origin = OpConstantNull %uvec2
    %pair = OpTypeStruct %uint %uint
    %two_vec4 = OpTypeArray %vec4 %two
    %words = OpTypeRuntimeArray %uint
    %block = OpTypeStruct %mat4 %words
    %texture = OpTypeImage %float 2D 0 0 0 1 Unknown
    %storage = OpTypeImage %uint 2D 0 0 0 2 R32ui
    %two_textures = OpTypeArray %texture %two
    %sampler_type = OpTypeSampler
    %combined = OpTypeSampledImage %texture
    %to_inputs = OpTypePointer Input %two_vec4
    %to_input = OpTypePointer Input %vec4
    %to_output = OpTypePointer Output %vec4
    %to_local = OpTypePointer Function %vec4
    %to_private = OpTypePointer Private %vec4
    %to_block = OpTypePointer StorageBuffer %block
    %to_matrix = OpTypePointer StorageBuffer %mat4
    %to_word = OpTypePointer StorageBuffer %uint
    %to_textures = OpTypePointer UniformConstant %two_textures
    %to_texture = OpTypePointer UniformConstant %texture
    %to_storage = OpTypePointer UniformConstant %storage
    %to_sampler = OpTypePointer UniformConstant %sampler_type
    %to_texel = OpTypePointer Image %uint
    %procedure = OpTypeFunction %void
    %signature = OpTypeFunction %vec4 %to_local %to_texture %uint
    %inputs = OpVariable %to_inputs Input
    %coord = OpVariable %to_input Input
    %color = OpVariable %to_output Output %halves
    %private = OpVariable %to_private Private %halves
    %buffer = OpVariable %to_block StorageBuffer
    %textures = OpVariable %to_textures UniformConstant
    %sampler = OpVariable %to_sampler UniformConstant
    %image = OpVariable %to_storage UniformConstant

    %look = OpFunction %vec4 None %signature
    %where = OpFunctionParameter %to_local
    %which = OpFunctionParameter %to_texture
    %number = OpFunctionParameter %uint
    %start = OpLabel
    %t = OpLoad %texture %which
    %s = OpLoad %sampler_type %sampler
    %both = OpSampledImage %combined %t %s
    %uv = OpLoad %vec4 %where
    %texel = OpImageSampleProjImplicitLod %vec4 %both %uv Bias|ConstOffset %half %origin
    %changed = OpVectorInsertDynamic %vec4 %uv %half %number
    OpStore %where %changed
    OpReturnValue %texel
    OpFunctionEnd

    %main = OpFunction %void None %procedure
    %entry = OpLabel
    %local = OpVariable %to_local Function
    OpCopyMemory %local %coord
    %length = OpArrayLength %uint %buffer 1
    OpBranch %header
    %header = OpLabel
    %i = OpPhi %uint %zero %entry %next %latch
    %sum = OpPhi %vec4 %halves %entry %new %latch
    OpLine %file 3 1
    OpLoopMerge %exit %latch None
    OpBranch %body
    %body = OpLabel
    %wide = OpUConvert %ulong %i
    OpSelectionMerge %merge None
    OpSwitch %wide %default 0 %first 1 %second
    %first = OpLabel
    %input = OpAccessChain %to_input %inputs %i
    %centred = OpExtInst %vec4 %glsl InterpolateAtCentroid %input
    %slope = OpFwidth %vec4 %centred
    OpStore %private %slope
    OpBranch %second
    %second = OpLabel
    %word = OpAccessChain %to_word %buffer %one %i
    %old = OpAtomicCompareExchange %uint %word %one %zero %zero %i %length
    %is_zero = OpIEqual %bool %old %zero
    OpSelectionMerge %alive None
    OpBranchConditional %is_zero %dead %alive
    %dead = OpLabel
    OpKill
    %alive = OpLabel
    OpBranch %merge
    %default = OpLabel
    %pointer = OpImageTexelPointer %to_texel %image %origin %zero
    %before = OpAtomicIAdd %uint %pointer %one %zero %i
    OpBranch %latch
    %merge = OpLabel
    %chosen = OpAccessChain %to_texture %textures %i
    %seen = OpFunctionCall %vec4 %look %local %chosen %i
    %lit = OpExtInst %vec4 %glsl Refract %seen %sum %half
    OpBranch %latch
    %latch = OpLabel
    %new = OpPhi %vec4 %sum %default %lit %merge
    %carried = OpIAddCarry %pair %i %one
    %next = OpCompositeExtract %uint %carried 0
    %again = OpULessThan %bool %next %length
    OpBranchConditional %again %header %exit
    %exit = OpLabel
    %place = OpAccessChain %to_matrix %buffer %zero
    %matrix = OpLoad %mat4 %place
    %moved = OpMatrixTimesVector %vec4 %matrix %new
    %kept = OpLoad %vec4 %private
    %mixed = OpVectorShuffle %vec4 %moved %kept 0 5 2 7
    %final = OpSelect %vec4 %again %mixed %sum
    OpStore %color %final
    OpReturn
    OpFunctionEnd"#;

/// The words of each instruction.
fn instructions(mut words: &[u32]) -> Vec<Vec<u32>> {
    let next = || {
        Some(
            words
                .split_off(..(*words.first()? >> 16) as usize)?
                .to_vec(),
        )
    };
    std::iter::from_fn(next).collect()
}

/// Most changes keep the instructions whole, so that they get past the reader.
fn mutate(all: &mut Vec<Vec<u32>>, bound: u32, rng: &mut Rng) {
    let index = rng.usize(..all.len());
    let other = rng.usize(..all.len());
    let operand = rng.usize(..all[index].len());
    match rng.u8(..10) {
        0 => drop(all.remove(index)),
        1 => all.insert(index, all[other].clone()),
        2 => all.swap(index, other),
        3 => all[index][0] = all[index][0] & !0xffff | rng.u32(..420),
        4 => all[index].truncate(operand.max(1)),
        5 => all[index][operand] = [0, 1 << 20, 1 << 31, u32::MAX][rng.usize(..4)],
        6 => all[index][operand] = all[index][operand].wrapping_add_signed(rng.i32(-3..=3)),
        _ => all[index][operand] = rng.u32(..bound),
    }
}

fn compiles(words: &[u32], round: u64) -> bool {
    let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
    let unit = UnitSource::binary(Stage::Fragment, &bytes, "main");
    let source = ProgramSource::new(Api::Vulkan).unit(unit).separable(true);
    match compile(&source, &Pipeline::standard().validate(true)) {
        Ok(program) => {
            let emitted = program.shaders[0].spirv(&Variant::default());
            let counted = crate::count_spirv(Stage::Fragment, &emitted);
            assert!(counted.is_ok(), "round {round}: {counted:?}");
            true
        }
        Err(error @ CompileError::Internal { .. }) => panic!("round {round}: {error}"),
        Err(_) => false,
    }
}

#[test]
fn damaged_code_never_panics() {
    let whole = snout_spirv::assemble(SEED, Version::new(1, 3)).unwrap();
    assert!(compiles(&whole, 0));
    let (header, rest) = whole.split_at(Header::WORDS);
    let bound = Header::read(header).unwrap().bound;
    let rounds = std::env::var("SNOUT_MUTATIONS").map_or(3_000, |it| it.parse().unwrap());
    let mut compiled = 0;
    for round in 1..=rounds {
        let mut rng = Rng::with_seed(round);
        let mut all = instructions(rest);
        for _ in 0..rng.u8(1..=2) {
            mutate(&mut all, bound, &mut rng);
        }
        let mut words = header.to_vec();
        for mut instruction in all {
            instruction[0] = (instruction.len() as u32) << 16 | instruction[0] & 0xffff;
            words.extend(instruction);
        }
        compiled += u64::from(compiles(&words, round));
    }
    assert!((rounds / 100..rounds / 2).contains(&compiled), "{compiled}");
}

#[test]
fn a_module_that_is_cut_short_is_refused() {
    let whole = snout_spirv::assemble(SEED, Version::new(1, 3)).unwrap();
    for length in 0..whole.len() {
        assert!(!compiles(&whole[..length], 0), "{length}");
    }
}
