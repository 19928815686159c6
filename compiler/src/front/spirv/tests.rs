use super::assemble::assemble;
use crate::{Api, CompileError, Program, ProgramSource, Stage, UnitSource, compile};

/// The words after the header.
fn words(text: &str) -> Vec<u32> {
    assemble(&UnitSource::new(Stage::Compute, text), 0).unwrap()[5..].to_vec()
}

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
fn literals_take_the_bits_of_their_types() {
    for (ty, literal, expected) in [
        ("Int 32 1", "-2", &[0xffff_fffe][..]),
        ("Int 32 1", "0x80000000", &[0x8000_0000]),
        ("Int 64 1", "-2", &[0xffff_fffe, 0xffff_ffff]),
        ("Int 64 0", "4294967297", &[1, 1]),
        ("Float 32", "-0", &[0x8000_0000]),
        ("Float 32", "1.5e0", &[0x3fc0_0000]),
        ("Float 32", "0x1p-149", &[1]),
        ("Float 32", "-0x1p+128", &[0xff80_0000]),
        ("Float 32", "0x1.8p+128", &[0x7fc0_0000]),
        ("Float 64", "0x1.8p+1", &[0, 0x4008_0000]),
    ] {
        let words = words(&format!("%t = OpType{ty} %c = OpConstant %t {literal}"));
        assert!(words.ends_with(expected), "{ty} {literal}: {words:x?}");
    }
}

#[test]
fn strings_masks_and_comments() {
    // OpName is 5, and `a";` is 61 22 3b.
    assert_eq!(
        words("# x\r\nOpName %a \"a\\\";\" ; y"),
        [3 << 16 | 5, 1, 0x003b_2261]
    );
    // OpImageFetch is 95; Lod is 2 and ConstOffset is 8.
    let fetch = words("%a = OpImageFetch %a %a %a Lod|ConstOffset");
    assert_eq!(fetch, [6 << 16 | 95, 1, 1, 1, 1, 10]);
}

#[test]
fn a_mistake_names_its_line() {
    for (text, expected) in [
        ("\nOpMagic", "line 2: `OpMagic` is no instruction"),
        (
            "OpCapability Magic",
            "line 1: `Magic` is no operand for `OpCapability` here",
        ),
        (
            "%a = OpLabel\n%a = OpLabel",
            "line 2: `%a` is defined twice",
        ),
        ("\n\nOpBranch %b", "line 3: `%b` is never defined"),
        ("OpName %a \"é", "line 1: this string has no end"),
        (
            "%t = OpTypeInt 32 0 %c = OpConstant %t -1",
            "line 1: `-1` is no operand for `OpConstant` here",
        ),
    ] {
        let error = assemble(&UnitSource::new(Stage::Compute, text), 0).unwrap_err();
        assert_eq!(error.diagnostics()[0].to_string(), expected);
    }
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
            "used before it is declared",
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
