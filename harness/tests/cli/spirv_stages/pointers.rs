//! Variable pointers, and the addresses of physical storage buffers.

use super::Kernel;

const VARIABLE: &str = "OpCapability VariablePointers";

#[test]
fn a_selected_pointer_leads_into_either_variable() {
    // Even invocations add to a word of one array, and odd ones to a member of another.
    let kernel = Kernel {
        head: VARIABLE,
        interface: "%plain %nested",
        declarations: "%c4 = OpConstant %uint 4 %c7 = OpConstant %uint 7
            %pair = OpTypeArray %uint %c2
            %cell = OpTypeStruct %float %pair
            %cells = OpTypeArray %cell %c4
            %four = OpTypeArray %uint %c4
            %to_cells = OpTypePointer Workgroup %cells
            %to_four = OpTypePointer Workgroup %four
            %to_shared = OpTypePointer Workgroup %uint
            %plain = OpVariable %to_four Workgroup
            %nested = OpVariable %to_cells Workgroup",
        body: "%p = OpAccessChain %to_shared %plain %id
            %q = OpAccessChain %to_shared %nested %id %c1 %c1
            OpStore %p %c1
            OpStore %q %c2
            %low = OpBitwiseAnd %uint %id %c1
            %is_even = OpIEqual %bool %low %c0
            %chosen = OpSelect %to_shared %is_even %p %q
            %old = OpAtomicIAdd %uint %chosen %c2 %c0 %id
            %seen = OpLoad %uint %chosen
            %more = OpIAdd %uint %seen %c3
            OpStore %chosen %more
            %x = OpLoad %uint %p
            %y = OpLoad %uint %q
            %tens = OpIMul %uint %x %c10
            %result = OpIAdd %uint %tens %y",
        ..Kernel::default()
    };
    kernel.gives([42, 16, 62, 18]);
}

#[test]
fn a_pointer_walks_along_an_array_until_it_meets_another() {
    // Each sums the words before its own in the second half of the buffer: 5, 6, 7 and 8.
    let kernel = Kernel {
        head: VARIABLE,
        notes: "OpDecorate %to_word ArrayStride 4",
        declarations: "%c4 = OpConstant %uint 4 %c100 = OpConstant %uint 100",
        body: "%first = OpAccessChain %to_word %buffer %c0 %c4
            %end = OpPtrAccessChain %to_word %first %id
            OpBranch %top
            %top = OpLabel
            %at = OpPhi %to_word %first %entry %next %latch
            %sum = OpPhi %uint %c0 %entry %more %latch
            %goes_on = OpPtrNotEqual %bool %at %end
            OpLoopMerge %done %latch None
            OpBranchConditional %goes_on %latch %done
            %latch = OpLabel
            %word = OpLoad %uint %at
            %more = OpIAdd %uint %sum %word
            %next = OpPtrAccessChain %to_word %at %c1
            OpBranch %top
            %done = OpLabel
            %steps = OpPtrDiff %uint %at %first
            %hundreds = OpIMul %uint %steps %c100
            %result = OpIAdd %uint %hundreds %sum",
        script: "ssbo 0:0 32\nssbo 0:0 subdata uint 16 5\nssbo 0:0 subdata uint 20 6
            ssbo 0:0 subdata uint 24 7\nssbo 0:0 subdata uint 28 8",
        ..Kernel::default()
    };
    kernel.gives([0, 105, 211, 318]);
}

#[test]
fn a_target_that_only_a_later_iteration_has_is_followed() {
    // The pointer is kept in a variable. It is null, then into one buffer, and then into another.
    let kernel = Kernel {
        head: VARIABLE,
        interface: "%other %kept",
        notes: "OpDecorate %other DescriptorSet 0 OpDecorate %other Binding 1",
        declarations: "%null = OpConstantNull %to_word
            %to_pointer = OpTypePointer Private %to_word
            %kept = OpVariable %to_pointer Private %null
            %other = OpVariable %to_block StorageBuffer
            %signature = OpTypeFunction %to_word %uint
            %word_of_other = OpFunction %to_word None %signature
            %which = OpFunctionParameter %uint
            %start = OpLabel
            %there = OpAccessChain %to_word %other %c0 %which
            OpReturnValue %there
            OpFunctionEnd",
        body: "%before = OpLoad %to_word %kept
            %was_null = OpPtrEqual %bool %before %null
            %flag = OpSelect %uint %was_null %c1 %c0
            OpStore %own %flag
            OpStore %kept %own
            OpBranch %top
            %top = OpLabel
            %i = OpPhi %uint %c0 %entry %j %top
            %sum = OpPhi %uint %c0 %entry %result %top
            %at = OpLoad %to_word %kept
            %word = OpLoad %uint %at
            %result = OpIAdd %uint %sum %word
            %next = OpFunctionCall %to_word %word_of_other %id
            OpStore %kept %next
            %j = OpIAdd %uint %i %c1
            %again = OpULessThan %bool %j %c3
            OpLoopMerge %done %top None
            OpBranchConditional %again %top %done
            %done = OpLabel",
        script: "ssbo 0:1 16\nssbo 0:1 subdata uint 0 10\nssbo 0:1 subdata uint 4 20
            ssbo 0:1 subdata uint 8 30\nssbo 0:1 subdata uint 12 40",
    };
    kernel.gives([21, 41, 61, 81]);
}

#[test]
fn addresses_follow_a_list_and_its_layout() {
    // A node has a link at byte 0, and a matrix at 16 whose rows are 16 bytes apart. The list goes
    // from byte 0 to byte 64, and the result is the sum of one component of each matrix.
    let kernel = Kernel {
        head: "OpCapability PhysicalStorageBufferAddresses",
        interface: "%constants",
        notes: "OpName %push \"Push\" OpMemberName %push 0 \"head\"
            OpDecorate %push Block OpMemberDecorate %push 0 Offset 0
            OpDecorate %node Block
            OpMemberDecorate %node 0 Offset 0
            OpMemberDecorate %node 1 Offset 16
            OpMemberDecorate %node 1 RowMajor
            OpMemberDecorate %node 1 MatrixStride 16
            OpDecorate %to_float ArrayStride 4",
        declarations: "OpTypeForwardPointer %link PhysicalStorageBuffer
            %column = OpTypeVector %float 2
            %matrix = OpTypeMatrix %column 2
            %halves = OpTypeVector %uint 2
            %node = OpTypeStruct %link %matrix
            %link = OpTypePointer PhysicalStorageBuffer %node
            %to_link = OpTypePointer PhysicalStorageBuffer %link
            %to_float = OpTypePointer PhysicalStorageBuffer %float
            %push = OpTypeStruct %link
            %to_push = OpTypePointer PushConstant %push
            %to_head = OpTypePointer PushConstant %link
            %constants = OpVariable %to_push PushConstant
            %f0 = OpConstant %float 0
            %nothing = OpConstant %ulong 0",
        body: "%place = OpAccessChain %to_head %constants %c0
            %head = OpLoad %link %place
            %col = OpShiftRightLogical %uint %id %c1
            %row = OpBitwiseAnd %uint %id %c1
            OpBranch %top
            %top = OpLabel
            %at = OpPhi %link %head %entry %next %top
            %sum = OpPhi %float %f0 %entry %more %top
            %component = OpAccessChain %to_float %at %c1 %col %row
            %x = OpLoad %float %component Aligned 4
            %more = OpFAdd %float %sum %x
            %beside = OpPtrAccessChain %to_float %component %c2
            OpStore %beside %more Aligned 4
            %field = OpAccessChain %to_link %at %c0
            %loaded = OpLoad %link %field Aligned 8
            %words_of = OpBitcast %halves %loaded
            %next = OpBitcast %link %words_of
            %number = OpConvertPtrToU %ulong %next
            %again = OpINotEqual %bool %number %nothing
            OpLoopMerge %done %top None
            OpBranchConditional %again %top %done
            %done = OpLabel
            %stored = OpLoad %float %beside Aligned 4
            %result = OpConvertFToU %uint %stored",
        script: "ssbo @0 128\nuniform address head @0\nssbo @0 subdata address 0 @0 64
            ssbo @0 subdata int64 64 0
            ssbo @0 subdata float 16 1\nssbo @0 subdata float 20 2
            ssbo @0 subdata float 32 3\nssbo @0 subdata float 36 4
            ssbo @0 subdata float 80 10\nssbo @0 subdata float 84 20
            ssbo @0 subdata float 96 30\nssbo @0 subdata float 100 40",
    };
    kernel.gives([11, 33, 22, 44]);
}

#[test]
fn shared_blocks_are_views_of_the_same_zeroed_bytes() {
    let kernel = Kernel {
        head: "OpCapability Int8 OpCapability WorkgroupMemoryExplicitLayout8BitAccessKHR
            OpCapability WorkgroupMemoryExplicitLayoutKHR
            OpExtension \"SPV_KHR_workgroup_memory_explicit_layout\"",
        interface: "%as_words %as_bytes",
        notes: "OpDecorate %of_words Block OpMemberDecorate %of_words 0 Offset 0
            OpDecorate %of_bytes Block OpMemberDecorate %of_bytes 0 Offset 0
            OpDecorate %four ArrayStride 4 OpDecorate %sixteen ArrayStride 1
            OpDecorate %as_words Aliased OpDecorate %as_bytes Aliased",
        declarations: "%byte = OpTypeInt 8 0 %b7 = OpConstant %byte 7
            %c4 = OpConstant %uint 4 %c5 = OpConstant %uint 5 %c16 = OpConstant %uint 16
            %four = OpTypeArray %uint %c4 %sixteen = OpTypeArray %byte %c16
            %of_words = OpTypeStruct %four %of_bytes = OpTypeStruct %sixteen
            %zeros = OpConstantNull %of_words
            %to_of_words = OpTypePointer Workgroup %of_words
            %to_of_bytes = OpTypePointer Workgroup %of_bytes
            %to_shared = OpTypePointer Workgroup %uint
            %to_byte = OpTypePointer Workgroup %byte
            %as_words = OpVariable %to_of_words Workgroup %zeros
            %as_bytes = OpVariable %to_of_bytes Workgroup",
        body: "%fifth = OpIMul %uint %id %c5
            %p = OpAccessChain %to_byte %as_bytes %c0 %fifth
            OpStore %p %b7
            %q = OpAccessChain %to_shared %as_words %c0 %id
            %result = OpLoad %uint %q",
        ..Kernel::default()
    };
    kernel.gives([7, 7 << 8, 7 << 16, 7 << 24]);

    // The cpu device zeroes all shared memory, so only the module shows what a driver would do.
    let body = "%p = OpAccessChain %to_byte %as_bytes %c0 %id %x = OpLoad %byte %p
        %result = OpUConvert %uint %x";
    let project = Kernel { body, ..kernel }.project(&[]);
    project.snout("run corpus --dump-spirv dump").exits(0);
    let bytes = project.files("dump").into_values().next().unwrap();
    let words = snout_spirv::words_from_bytes(&bytes).unwrap();
    let variables = snout_spirv::Module::read(&words, &[]).unwrap().variables;
    let mut shared = variables.iter();
    let shared = shared.find(|it| it.class == spirv::StorageClass::Workgroup);
    assert!(shared.unwrap().initializer.is_some());
}
