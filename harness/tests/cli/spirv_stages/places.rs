//! Layouts, copies and atomics.

use super::Kernel;

#[test]
fn a_row_major_matrix_is_copied_out_of_its_layout() {
    // A second buffer has a 2x2 matrix whose rows are (1, 2) and (3, 4).
    let kernel = Kernel {
        notes: "OpDecorate %view DescriptorSet 0 OpDecorate %view Binding 1
            OpDecorate %laid_out Block
            OpMemberDecorate %laid_out 0 Offset 0
            OpMemberDecorate %laid_out 0 RowMajor
            OpMemberDecorate %laid_out 0 MatrixStride 16",
        declarations: "%column = OpTypeVector %float 2
            %matrix = OpTypeMatrix %column 2
            %laid_out = OpTypeStruct %matrix
            %plain = OpTypeStruct %matrix
            %four = OpTypeVector %float 4
            %to_view = OpTypePointer StorageBuffer %laid_out
            %view = OpVariable %to_view StorageBuffer",
        body: "%whole = OpLoad %laid_out %view
            %copy = OpCopyLogical %plain %whole
            %first = OpCompositeExtract %column %copy 0 0
            %second = OpCompositeExtract %column %copy 0 1
            %all = OpCompositeConstruct %four %first %second
            %x = OpVectorExtractDynamic %float %all %id
            %result = OpConvertFToU %uint %x",
        interface: "%view",
        script: "ssbo 0:1 32\nssbo 0:1 subdata float 0 1\nssbo 0:1 subdata float 4 2
            ssbo 0:1 subdata float 16 3\nssbo 0:1 subdata float 20 4",
        ..Kernel::default()
    };
    kernel.gives([1, 3, 2, 4]);
}

#[test]
fn atomic_loads_stores_and_subtractions_work() {
    let body = "
        OpAtomicStore %own %c1 %c0 %c10
        %before = OpAtomicISub %uint %own %c1 %c0 %id
        %after = OpAtomicIIncrement %uint %own %c1 %c0
        %result = OpAtomicLoad %uint %own %c1 %c0";
    Kernel::of(body).gives([11, 10, 9, 8]);
}
