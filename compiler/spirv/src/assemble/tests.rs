use super::*;

const VERSION: Version = Version::new(1, 3);

/// The words after the header.
fn words(text: &str) -> Vec<u32> {
    assemble(text, VERSION).unwrap()[Header::WORDS..].to_vec()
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
fn a_case_is_as_wide_as_its_selector() {
    let words = words("%t = OpTypeInt 64 0 %v = OpUndef %t %l = OpLabel OpSwitch %v %l 5 %l");
    assert!(words.ends_with(&[2, 3, 5, 0, 3]), "{words:?}");
}

#[test]
fn strings_masks_and_comments() {
    // OpName is 5, and `a";` is 61 22 3b.
    assert_eq!(
        words("# x\r\nOpName %a \"a\\\";\" ; y"),
        [3 << 16 | 5, 1, 0x003b_2261]
    );
    // OpImageFetch is 95; Lod is 2 and ConstOffset is 8.
    let fetch = words("%a = OpImageFetch %a %a %a Lod|ConstOffset %a %a");
    assert_eq!(fetch, [8 << 16 | 95, 1, 1, 1, 1, 10, 1, 1]);
}

#[test]
fn an_extended_instruction_is_named_by_its_set() {
    // Sqrt is 31.
    let words = words("%s = OpExtInstImport \"GLSL.std.450\" %a = OpExtInst %a %s Sqrt %a");
    assert!(words.ends_with(&[2, 2, 1, 31, 2]), "{words:?}");
}

#[test]
fn a_mistake_has_its_place() {
    for (text, place, message) in [
        ("\nOpMagic", "OpMagic", "`OpMagic` is no instruction"),
        (
            "OpCapability Magic",
            "Magic",
            "`Magic` is no operand for `OpCapability` here",
        ),
        ("OpReturn 1", "1", "`1` is no operand for `OpReturn` here"),
        ("OpBranch 1", "1", "`1` is no operand for `OpBranch` here"),
        (
            "OpDecorate %a Location",
            "OpDecorate",
            "`OpDecorate` needs more operands",
        ),
        ("%a = OpReturn", "OpReturn", "`OpReturn` has no result"),
        ("OpLabel", "OpLabel", "`OpLabel` needs a result"),
        ("%a = OpLabel\n%a = OpLabel", "%a", "`%a` is defined twice"),
        ("\n\nOpBranch %b", "%b", "`%b` is never defined"),
        ("OpName %a \"é", "\"", "this string has no end"),
        (
            "%t = OpTypeInt 32 0 %c = OpConstant %t -1",
            "-1",
            "`-1` is no operand for `OpConstant` here",
        ),
    ] {
        let error = assemble(text, VERSION).unwrap_err();
        assert_eq!((&text[error.bytes], &error.message[..]), (place, message));
    }
}
