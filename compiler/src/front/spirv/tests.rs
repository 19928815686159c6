use super::assemble;
use crate::{Api, CompileError, Program, ProgramSource, Stage, UnitSource, compile};

/// A shader that loads a uniform of the type `ty`.
fn loading(model: &str, location: u32, ty: &str) -> String {
    format!(
        "OpCapability Shader
        OpMemoryModel Logical GLSL450
        OpEntryPoint {model} %main \"main\"
        OpDecorate %uniform Location {location}
        %void = OpTypeVoid
        %procedure = OpTypeFunction %void
        %uint = OpTypeInt 32 0
        %three = OpConstant %uint 3
        %huge = OpConstant %uint 0xffffffff
        %ty = {ty}
        %pointer = OpTypePointer UniformConstant %ty
        %uniform = OpVariable %pointer UniformConstant
        %main = OpFunction %void None %procedure
        %start = OpLabel
        %value = OpLoad %ty %uniform
        OpReturn
        OpFunctionEnd"
    )
}

fn link(vertex: &str, fragment: &str) -> Result<Program, CompileError> {
    let unit = |stage, text| UnitSource::new(stage, text).language(crate::Language::SpirvAssembly);
    let source = ProgramSource::new(Api::Core)
        .unit(unit(Stage::Vertex, vertex))
        .unit(unit(Stage::Fragment, fragment));
    compile(&source, &crate::Pipeline::standard())
}

#[test]
fn a_mistake_in_assembly_names_its_line() {
    let error = assemble(&UnitSource::new(Stage::Compute, "\nOpMagic"), 0).unwrap_err();
    assert_eq!(
        error.diagnostics()[0].to_string(),
        "line 2: `OpMagic` is no instruction"
    );
}

#[test]
fn stages_share_a_uniform_by_its_location() {
    let array = "OpTypeArray %uint %three";
    let program = link(&loading("Vertex", 2, array), &loading("Fragment", 2, array)).unwrap();
    let [uniform] = &program.reflection.uniforms[..] else {
        panic!("{:?}", program.reflection.uniforms);
    };
    assert_eq!((uniform.location, uniform.array_size), (Some(2), Some(3)));
    assert_eq!(uniform.stages, [Stage::Vertex, Stage::Fragment]);
}

#[test]
fn bad_programs_are_refused() {
    let vertex = loading("Vertex", 2, "OpTypeArray %uint %three");
    for (fragment, expected) in [
        (
            loading("Fragment", 2, "OpTypeBool"),
            "different types have location 2",
        ),
        (
            loading("Fragment", 4, "OpTypeBool"),
            "two uniforms have location 4",
        ),
        (
            loading("Fragment", 9, "OpTypeArray %uint %huge"),
            "over the limit",
        ),
        (
            loading("Fragment", 9, "OpTypeStruct %ty"),
            "is not a type declared before this (at word",
        ),
        (
            loading("Vertex", 9, "OpTypeBool"),
            "no fragment entry point",
        ),
    ] {
        let message = link(&vertex, &fragment).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn a_length_may_be_computed_from_a_specialised_constant() {
    let text = loading("Vertex", 0, "OpTypeArray %uint %length").replace(
        "%ty =",
        "%given = OpSpecConstant %uint 1
        %length = OpSpecConstantOp %uint IMul %given %three
        %ty =",
    );
    let text = text.replace("%void =", "OpDecorate %given SpecId 4 %void =");
    let unit = UnitSource::new(Stage::Vertex, &text).language(crate::Language::SpirvAssembly);
    let mut source = ProgramSource::new(Api::Core).unit(unit).separable(true);
    source.specializations.push((Stage::Vertex, 4, 5));
    let program = compile(&source, &crate::Pipeline::standard()).unwrap();
    assert_eq!(program.reflection.uniforms[0].array_size, Some(15));
}

#[test]
fn a_damaged_module_never_panics() {
    let text = r#"OpCapability Shader
        %set = OpExtInstImport "SPV_AMD_shader_trinary_minmax"
        OpMemoryModel Logical GLSL450
        OpEntryPoint Vertex %main "main" %input %instance %size
        OpName %block "Block"
        OpMemberName %block 0 "matrices"
        OpDecorate %loose Location 0
        OpDecorate %input Location 0
        OpDecorate %instance BuiltIn InstanceId
        OpDecorate %size Location 0
        OpDecorate %block Block
        OpDecorate %matrices ArrayStride 32
        OpMemberDecorate %block 0 Offset 0
        OpMemberDecorate %block 0 MatrixStride 16
        %void = OpTypeVoid
        %procedure = OpTypeFunction %void
        %uint = OpTypeInt 32 0
        %double = OpTypeFloat 64
        %zero = OpConstant %uint 0
        %two = OpSpecConstant %uint 2
        %column = OpTypeVector %double 2
        %matrix = OpTypeMatrix %column 2
        %matrices = OpTypeArray %matrix %two
        %block = OpTypeStruct %matrices
        %row = OpTypeArray %block %two
        %blocks = OpTypeArray %row %two
        %image = OpTypeImage %uint 2D 0 0 0 2 R32ui
        %mixed = OpTypeStruct %matrices %image
        %null = OpConstantNull %mixed
        %to_mixed = OpTypePointer UniformConstant %mixed
        %to_loose_matrix = OpTypePointer UniformConstant %matrix
        %to_blocks = OpTypePointer Uniform %blocks
        %to_block = OpTypePointer Uniform %block
        %to_matrix = OpTypePointer Input %matrix
        %to_input = OpTypePointer Input %uint
        %to_output = OpTypePointer Output %uint
        %loose = OpVariable %to_mixed UniformConstant %null
        %buffers = OpVariable %to_blocks Uniform
        %input = OpVariable %to_matrix Input
        %instance = OpVariable %to_input Input
        %size = OpVariable %to_output Output
        %main = OpFunction %void None %procedure
        %start = OpLabel
        %index = OpLoad %uint %instance
        %a = OpAccessChain %to_loose_matrix %loose %zero %index
        %b = OpLoad %matrix %a
        %c = OpAccessChain %to_block %buffers %index %zero
        %d = OpLoad %block %c
        %e = OpLoad %matrix %input
        %f = OpExtInst %uint %set UMid3AMD %index %zero %two
        OpStore %size %f
        OpReturn
        OpFunctionEnd"#;
    let whole = assemble(&UnitSource::new(Stage::Vertex, text), 0).unwrap();
    let mut random = fastrand::Rng::with_seed(5);
    let mut linked = 0;
    for round in 0..20_000 {
        let mut words = whole.clone();
        for _ in 0..random.u32(1..=3) {
            let word = &mut words[random.usize(snout_spirv::Header::WORDS..whole.len())];
            *word = match random.u32(..4) {
                0 => [0, 1 << 20, 1 << 31, u32::MAX][random.usize(..4)],
                1 => word.wrapping_add_signed(random.i32(-3..=3)),
                _ => (*word & !0xffff) | random.u32(..50),
            };
        }
        let binaries = [super::Binary {
            stage: Stage::Vertex,
            words,
            entry_point: super::ENTRY_POINT.to_owned(),
            specialization: Vec::new(),
        }];
        let source = ProgramSource::new(Api::Core).separable(true);
        let result = match round % 2 {
            0 => super::gl::translate(&binaries, &source, Default::default()),
            _ => super::vulkan::translate(&binaries[0], Default::default()),
        };
        assert!(
            !matches!(result, Err(CompileError::Internal { .. })),
            "{round}"
        );
        for shader in result.iter().flat_map(|it| &it.shaders) {
            shader.module.to_spirv();
            linked += 1;
        }
    }
    assert!((1..20_000).contains(&linked), "{linked}");
}

#[test]
fn the_members_of_a_storage_block_have_the_names_that_glsl_gives_them() {
    let text = r#"OpCapability Shader
        OpMemoryModel Logical GLSL450
        OpEntryPoint GLCompute %main "main"
        OpName %buffer "scene" OpName %block "Scene"
        OpMemberName %block 0 "count" OpMemberName %block 1 "lights" OpMemberName %light 0 "power"
        OpDecorate %block Block OpDecorate %lights ArrayStride 16
        OpMemberDecorate %block 0 Offset 0 OpMemberDecorate %block 1 Offset 16
        OpMemberDecorate %light 0 Offset 4
        %void = OpTypeVoid
        %procedure = OpTypeFunction %void
        %uint = OpTypeInt 32 0
        %light = OpTypeStruct %uint
        %lights = OpTypeRuntimeArray %light
        %block = OpTypeStruct %uint %lights
        %pointer = OpTypePointer StorageBuffer %block
        %buffer = OpVariable %pointer StorageBuffer
        %main = OpFunction %void None %procedure
        %start = OpLabel
        %length = OpArrayLength %uint %buffer 1
        OpReturn
        OpFunctionEnd"#;
    let words = assemble(&UnitSource::new(Stage::Compute, text), 0).unwrap();
    let bytes: Vec<u8> = words.into_iter().flat_map(u32::to_le_bytes).collect();
    let unit = UnitSource::binary(Stage::Compute, &bytes, "main");
    let source = ProgramSource::new(Api::Vulkan).unit(unit);
    let program = compile(&source, &crate::Pipeline::standard()).unwrap();
    let members = program.reflection.storage_blocks[0].members.iter();
    let members: Vec<_> = members.map(|it| (&*it.name, it.placement.offset)).collect();
    assert_eq!(members, [("Scene.count", 0), ("Scene.lights[0].power", 20)]);
}
