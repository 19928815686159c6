use spirv::{Decoration, StorageClass};

use super::*;
use crate::{Exceeded, Unsupported, Version, assemble, limits};

const MAIN: &str = "%void = OpTypeVoid
    %signature = OpTypeFunction %void
    %main = OpFunction %void None %signature
    %start = OpLabel
    OpReturn
    OpFunctionEnd";

const SCALARS: &str = "%bool = OpTypeBool
    %int = OpTypeInt 32 1
    %byte = OpTypeInt 8 1
    %long = OpTypeInt 64 1
    %double = OpTypeFloat 64
    %ivec2 = OpTypeVector %int 2
    %ivec3 = OpTypeVector %int 3
    %two = OpConstant %int 2
    %three = OpConstant %int 3
    %minus_seven = OpConstant %int -7";

fn words(text: &str) -> Vec<u32> {
    assemble(text, Version::new(1, 5)).unwrap()
}

fn last_type<'m, 'a>(module: &'m Module<'a>) -> &'m Type<'a> {
    module.types.last().unwrap()
}

#[test]
fn a_struct_has_sizes_and_a_layout() {
    let words = words(&format!(
        "OpMemberDecorate %s 1 Offset 32
        OpMemberDecorate %s 1 RowMajor
        OpMemberDecorate %s 1 MatrixStride 16
        {SCALARS}
        %dvec3 = OpTypeVector %double 3
        %matrix = OpTypeMatrix %dvec3 2
        %matrices = OpTypeArray %matrix %three
        %sampler = OpTypeSampler
        %rest = OpTypeRuntimeArray %int
        %s = OpTypeStruct %ivec2 %matrices %sampler %rest"
    ));
    let module = Module::read(&words, &[]).unwrap();
    let ty = last_type(&module);
    // Each of the six columns has three scalars of two words, and takes two locations.
    let size = Size {
        scalars: 2 + 18,
        words: 2 + 36,
        handles: 1,
        pointers: 0,
        locations: 1 + 12,
    };
    assert_eq!((ty.size, ty.depth, ty.alignment), (size, 4, 8));
    let member = module.members(ty.id)[1];
    let matrix = MatrixLayout {
        stride: Some(16),
        row_major: true,
    };
    assert_eq!(
        (member.start.words, member.offset, member.matrix),
        (2, Some(32), matrix)
    );
    assert_eq!(module.part(member.ty, 2).unwrap().1.words, 24);
    assert_eq!(module.part(member.ty, 3), None);
    assert_eq!(module.innermost(module.members(ty.id)[3].ty).1, None);
}

#[test]
fn a_buffer_address_may_point_to_the_struct_that_holds_it() {
    let words = words(
        "OpTypeForwardPointer %next PhysicalStorageBuffer
        %node = OpTypeStruct %next
        %next = OpTypePointer PhysicalStorageBuffer %node",
    );
    let module = Module::read(&words, &[]).unwrap();
    let pointee = last_type(&module).id;
    let class = StorageClass::PhysicalStorageBuffer;
    assert_eq!(
        module.ty(module.members(pointee)[0].ty).kind,
        Kind::Pointer { class, pointee }
    );
}

#[test]
fn a_group_decorates_each_of_its_targets() {
    let words = words(
        "OpDecorate %group Offset 8
        %group = OpDecorationGroup
        OpGroupDecorate %group %int
        OpGroupMemberDecorate %group %s 1
        %int = OpTypeInt 32 0
        %s = OpTypeStruct %int %int",
    );
    let module = Module::read(&words, &[]).unwrap();
    let members = module.members(last_type(&module).id);
    assert_eq!([members[0].offset, members[1].offset], [None, Some(8)]);
    assert_eq!(
        module.decoration(members[0].ty, Decoration::Offset),
        Some(8)
    );
}

#[test]
fn operations_on_specialised_constants_are_computed() {
    let minus = |value: u32| Some(u64::from(value.wrapping_neg()));
    for (operation, expected) in [
        ("%int IMul %given %three", Some(15)),
        ("%int SDiv %minus_seven %two", minus(3)),
        ("%int SRem %minus_seven %three", minus(1)),
        ("%int SMod %minus_seven %three", Some(2)),
        ("%int UDiv %minus_seven %two", Some(0x7fff_fffc)),
        ("%int ShiftRightArithmetic %minus_seven %two", minus(2)),
        ("%int ShiftLeftLogical %two %minus_seven", None),
        ("%int UMod %two %zero", None),
        ("%byte SConvert %minus_seven", Some(0xf9)),
        ("%long SConvert %minus_seven", Some(7u64.wrapping_neg())),
        ("%bool SLessThan %minus_seven %two", Some(1)),
        ("%bool ULessThan %minus_seven %two", Some(0)),
        ("%int Select %flag %two %three", Some(3)),
        ("%int CompositeExtract %sum 1", Some(10)),
        ("%int CompositeExtract %shuffled 0", Some(10)),
        ("%int CompositeExtract %inserted 0", Some(3)),
    ] {
        let words = words(&format!(
            "OpDecorate %given SpecId 7
            OpDecorate %flag SpecId 8
            {SCALARS}
            %zero = OpConstantNull %int
            %given = OpSpecConstant %int 1
            %flag = OpSpecConstantTrue %bool
            %pair = OpSpecConstantComposite %ivec2 %two %given
            %sum = OpSpecConstantOp %ivec2 IAdd %pair %pair
            %shuffled = OpSpecConstantOp %ivec2 VectorShuffle %pair %sum 3 0
            %inserted = OpSpecConstantOp %ivec2 CompositeInsert %three %sum 0
            %result = OpSpecConstantOp {operation}"
        ));
        let module = Module::read(&words, &[(7, 5), (8, 0)]).unwrap();
        assert_eq!(
            module.constants.last().unwrap().bits,
            expected,
            "{operation}"
        );
    }
}

#[test]
fn the_built_in_constant_overrides_a_workgroup_size() {
    for (decoration, expected) in [
        ("", [4, 5, 6]),
        ("OpDecorate %size BuiltIn WorkgroupSize", [2, 3, 2]),
    ] {
        let words = words(&format!(
            "OpEntryPoint GLCompute %main \"kernel\"
            OpExecutionMode %main LocalSize 4 5 6
            {decoration}
            {SCALARS}
            %size = OpConstantComposite %ivec3 %two %three %two
            {MAIN}"
        ));
        let module = Module::read(&words, &[]).unwrap();
        let entry_point = module.entry_point(Stage::Compute, "kernel").unwrap();
        assert_eq!(module.workgroup_size(entry_point), Ok(expected));
        assert!(module.entry_point(Stage::Vertex, "kernel").is_err());
    }
}

#[test]
fn a_fault_has_the_offset_of_its_instruction() {
    // The header has five words, and `OpTypeBool` two.
    for (text, word, message) in [
        (
            "%a = OpTypeStruct %a",
            7,
            "%2 is not a type declared before this",
        ),
        ("%a = OpTypeInt 0 0", 7, "a number cannot have 0 bits"),
        (
            "%a = OpVariable %bool Private",
            7,
            "%1 is not a pointer type",
        ),
        (
            "%a = OpTypeArray %bool %bool",
            7,
            "%1 is not a scalar constant",
        ),
        (
            "%a = OpTypeVector %bool !5",
            7,
            "a vector has 2 to 4 scalars, and a matrix 2 to 4 vectors",
        ),
        (
            "%a = OpTypeVector !1",
            7,
            "OpTypeVector has too few operands",
        ),
        ("OpEntryPoint Vertex %bool \"\"", 7, "%1 is not a function"),
        ("OpExtension !0x41414141", 7, "a string has no end"),
        ("OpDecorate !99 Flat", 7, "%99 is past the module's bound"),
        (
            "%f = OpFunction %bool None %bool",
            12,
            "the module ends inside a function",
        ),
    ] {
        let words = words(&format!("%bool = OpTypeBool {text}"));
        assert_eq!(
            Module::read(&words, &[]).unwrap_err(),
            Error::invalid(word, message)
        );
    }
}

#[test]
fn what_is_newer_than_the_grammar_is_not_called_invalid() {
    let error = Module::read(&words("OpCapability !999999"), &[]).unwrap_err();
    assert_eq!(error, Unsupported::Capability(999_999).into());
}

#[test]
fn ids_and_nesting_have_limits() {
    let with_bound = |bound: u64| {
        let mut words = words("");
        words[3] = bound as u32;
        words
    };
    let nested = |depth: u64| {
        let structs = (1..=depth).map(|it| format!(" %t{it} = OpTypeStruct %t{}", it - 1));
        words(&format!("%t0 = OpTypeBool {}", structs.collect::<String>()))
    };
    let cases: [(_, &dyn Fn(u64) -> Vec<u32>); _] =
        [(limits::IDS, &with_bound), (limits::TYPE_NESTING, &nested)];
    for (limit, module) in cases {
        let read = |amount| Module::read(&module(amount), &[]).map(drop);
        assert_eq!(read(limit.maximum), Ok(()));
        assert_eq!(read(limit.maximum + 1), Err(Exceeded(limit).into()));
    }
}

#[test]
fn a_damaged_module_never_panics() {
    let whole = words(&format!(
        "OpEntryPoint GLCompute %main \"main\" %variable
        OpExecutionModeId %main LocalSizeId %two %two %sum
        OpName %s \"name\"
        OpMemberDecorate %s 0 Offset 0
        {SCALARS}
        %pair = OpConstantComposite %ivec2 %two %three
        %part = OpSpecConstantOp %int CompositeExtract %pair 1
        %sum = OpSpecConstantOp %int SMod %minus_seven %part
        %array = OpTypeArray %ivec3 %sum
        %image = OpTypeImage %int 2D 0 0 0 1 Unknown
        %s = OpTypeStruct %array %image
        %pointer = OpTypePointer Private %s
        %variable = OpVariable %pointer Private
        {MAIN}"
    ));
    let mut random = fastrand::Rng::with_seed(3);
    let mut accepted = 0;
    for _ in 0..20_000 {
        let mut damaged = whole.clone();
        for _ in 0..random.u32(1..=3) {
            let word = &mut damaged[random.usize(Header::WORDS..whole.len())];
            *word = match random.u32(..3) {
                0 => *word ^ (1 << random.u32(..32)),
                1 => word.wrapping_add_signed(random.i32(-3..=3)),
                _ => whole[random.usize(..whole.len())],
            };
        }
        let Ok(module) = Module::read(&damaged, &[]) else {
            continue;
        };
        accepted += 1;
        _ = module.names();
        for entry_point in &module.entry_points {
            _ = module.workgroup_size(entry_point);
        }
        for instruction in module.declarations().chain(module.code()) {
            assert!(
                instruction
                    .id_operands()
                    .all(|it| it < instruction.operands.len())
            );
        }
    }
    assert!((1..20_000).contains(&accepted));
}

#[test]
fn an_address_is_a_wide_number_and_a_layout_has_an_extent() {
    let text = "OpDecorate %halves ArrayStride 4
        OpMemberDecorate %node 0 Offset 48
        OpMemberDecorate %node 1 Offset 0
        OpMemberDecorate %node 1 RowMajor
        OpMemberDecorate %node 1 MatrixStride 16
        OpMemberDecorate %node 2 Offset 56
        OpTypeForwardPointer %next PhysicalStorageBuffer
        %uint = OpTypeInt 32 0
        %three = OpConstant %uint 3
        %half = OpTypeFloat 16
        %halves = OpTypeArray %half %three
        %column = OpTypeVector %half 3
        %matrix = OpTypeMatrix %column 2
        %node = OpTypeStruct %next %matrix %halves
        %next = OpTypePointer PhysicalStorageBuffer %node";
    let words = crate::assemble(text, crate::Version::new(1, 5)).unwrap();
    let module = Module::read(&words, &[]).unwrap();
    let node = last_type(&module);
    let [next, matrix, _] = module.members(node.id) else {
        panic!("the struct has three members");
    };
    assert!(module.ty(next.ty).is_address() && module.ty(next.ty).is_wide());
    assert_eq!((node.size.words, node.has_small), (2 + 6 + 3, true));
    // The last of three rows has two halves, and the last element one.
    assert_eq!(module.extent(matrix.ty, matrix.matrix), 2 * 16 + 4);
    assert_eq!(module.extent(node.id, next.matrix), 56 + 2 * 4 + 2);
}
