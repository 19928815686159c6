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
fn a_header_must_leave_room_for_more_ids() {
    let text = "OpCapability Shader
        OpMemoryModel Logical GLSL450
        OpEntryPoint Fragment %main \"main\"
        %void = OpTypeVoid
        %procedure = OpTypeFunction %void
        %main = OpFunction %void None %procedure
        %start = OpLabel
        OpReturn
        OpFunctionEnd";
    let mut words = assemble(&UnitSource::new(Stage::Fragment, text), 0).unwrap();
    for (bound, fits) in [(4_000_000, true), (4_000_001, false), (u32::MAX, false)] {
        words[3] = bound;
        let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
        let unit = UnitSource::binary(Stage::Fragment, &bytes, "main");
        let source = ProgramSource::new(Api::Core).unit(unit).separable(true);
        match compile(&source, &crate::Pipeline::standard()) {
            Ok(_) => assert!(fits, "{bound}"),
            Err(error) => assert!(!fits && error.to_string().contains("ids"), "{error}"),
        }
    }
}
