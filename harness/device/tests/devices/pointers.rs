//! Device addresses, variable pointers, runtime arrays of descriptors and memory that aliases.

use snout_device::{
    BufferId, Descriptor, Device, Dispatch, Format, ImageDesc, Resource, Result, ShaderDesc, Stage,
    TextureView, ViewShape,
};

use crate::support::{assemble_module, assembled_kernel, buffer, compute, extended_kernel, words};

feature_tests! {
    addresses_lead_from_buffer_to_buffer,
    a_wild_address_reads_zero_and_drops_a_write,
    a_matrix_at_an_address_keeps_its_layout,
    variable_pointers_are_selected_passed_and_stepped,
    variable_pointers_reach_shared_memory,
    pointers_are_compared_and_subtracted,
    a_runtime_array_of_descriptors_reads_zero_where_nothing_is_bound,
    runtime_arrays_keep_their_own_elements,
    floats_in_images_are_added_atomically,
    shared_blocks_alias,
    shared_memory_can_start_at_zero,
    floats_are_added_atomically,
    atomics_on_halves_leave_their_neighbours_alone,
    the_memory_model_passes_a_message,
}

fn address(device: &mut dyn Device, buffer: BufferId) -> Result<[u32; 2]> {
    let address = device.buffer_address(buffer)?;
    Ok([address as u32, (address >> 32) as u32])
}

/// A buffer that holds the address of another.
fn pointing_to(device: &mut dyn Device, target: BufferId) -> Result<BufferId> {
    let words = address(device, target)?;
    Ok(buffer(device, &words))
}

fn addresses_lead_from_buffer_to_buffer(device: &mut dyn Device) -> Result<()> {
    let module = extended_kernel(
        4,
        "layout(buffer_reference) buffer Node;
        layout(buffer_reference, buffer_reference_align = 8) buffer Node { Node next; uint values[]; };
        layout(buffer_reference, buffer_reference_align = 4) buffer Word { uint word; };
        layout(binding = 1) buffer Head { Node head; };
        Node skip(Node node, uint count) {
            for (; count > 0; count--) node = node.next;
            return node;
        }",
        "Node node = skip(head, i % 3);
        results[i] = node.values[i / 3] + (Word(uint64_t(node) + 16) - 1).word;
        if (i == 2) node.values[0] = 77;",
    );
    let mut next = [0; 2];
    let mut nodes = Vec::new();
    for value in [30, 20, 10] {
        let node = buffer(device, &[next[0], next[1], value, value * 10]);
        next = address(device, node)?;
        nodes.push(node);
    }
    let head = buffer(device, &next);
    assert_eq!(compute(device, &module, &[head], 4)?, [110, 220, 330, 200]);
    assert_eq!(words(device.read_buffer(nodes[0])?)[2], 77);
    Ok(())
}

fn a_wild_address_reads_zero_and_drops_a_write(device: &mut dyn Device) -> Result<()> {
    let module = extended_kernel(
        8,
        "layout(buffer_reference, buffer_reference_align = 4) buffer Word { uint word; };
        layout(binding = 1) buffer Head { uint64_t head; };",
        "uint64_t places[] = {
            head + 4, 0, 4, head - 4, head + 8, head + (1ul << 32), head ^ (1ul << 62), -4l
        };
        Word at = Word(places[i]);
        uint first = at.word;
        at.word = 100;
        uint second = atomicAdd(at.word, 1);
        results[i] = first + second + at.word;",
    );
    let target = buffer(device, &[5, 6]);
    let head = pointing_to(device, target)?;
    let expected = [6 + 100 + 101, 0, 0, 0, 0, 0, 0, 0];
    assert_eq!(compute(device, &module, &[head], 8)?, expected);
    assert_eq!(words(device.read_buffer(target)?), [5, 101]);
    Ok(())
}

fn a_matrix_at_an_address_keeps_its_layout(device: &mut dyn Device) -> Result<()> {
    let module = extended_kernel(
        4,
        "layout(buffer_reference, std140) buffer Block { layout(row_major) mat2 by_rows; mat2 plain; };
        layout(binding = 1) buffer Head { uint64_t head; };",
        "Block block = Block(i < 2 ? head : 64);
        vec2 column = block.by_rows[i % 2];
        mat2 whole = block.plain;
        results[i] = uint(column.y * 100 + whole[1].y);",
    );
    // Each word holds its own index.
    let floats: Vec<u32> = (0..16).map(|word| (word as f32).to_bits()).collect();
    let target = buffer(device, &floats);
    let head = pointing_to(device, target)?;
    assert_eq!(compute(device, &module, &[head], 4)?, [413, 513, 0, 0]);
    Ok(())
}

fn variable_pointers_are_selected_passed_and_stepped(device: &mut dyn Device) -> Result<()> {
    // Lanes 0 and 1 start in the other buffer, and the rest in their own word of the results.
    let parts = [
        "OpCapability VariablePointers",
        "OpDecorate %other DescriptorSet 0
        OpDecorate %other Binding 1
        OpDecorate %word_pointer ArrayStride 4",
        "%other = OpVariable %block_pointer StorageBuffer
        %int = OpTypeInt 32 1
        %back = OpConstant %int -2
        %holder_pointer = OpTypePointer Private %word_pointer
        %holder = OpVariable %holder_pointer Private
        %step_type = OpTypeFunction %word_pointer %word_pointer %uint
        %step = OpFunction %word_pointer None %step_type
        %from = OpFunctionParameter %word_pointer
        %by = OpFunctionParameter %uint
        %step_entry = OpLabel
        %stepped = OpPtrAccessChain %word_pointer %from %by
        OpReturnValue %stepped
        OpFunctionEnd",
        "%third = OpAccessChain %word_pointer %other %u0 %u2
        %is_low = OpULessThan %bool %i %u2
        OpSelectionMerge %merge None
        OpBranchConditional %is_low %low %merge
        %low = OpLabel
        %ahead = OpFunctionCall %word_pointer %step %third %i
        %behind = OpPtrAccessChain %word_pointer %ahead %back
        OpBranch %merge
        %merge = OpLabel
        %met = OpPhi %word_pointer %behind %low %out %entry
        %is_last = OpIEqual %bool %i %u3
        %chosen = OpSelect %word_pointer %is_last %third %met
        OpStore %holder %chosen
        %held = OpLoad %word_pointer %holder
        %value = OpLoad %uint %held
        %sum = OpIAdd %uint %value %u1
        OpStore %out %sum",
    ];
    let other = buffer(device, &[10, 20, 30, 40]);
    assert_eq!(
        compute(device, &assembled_kernel(4, parts), &[other], 4)?,
        [11, 21, 1, 31]
    );
    Ok(())
}

fn variable_pointers_reach_shared_memory(device: &mut dyn Device) -> Result<()> {
    let parts = [
        "OpCapability VariablePointers",
        "",
        "%list = OpTypeArray %uint %u4
        %list_pointer = OpTypePointer Workgroup %list
        %element_pointer = OpTypePointer Workgroup %uint
        %shared = OpVariable %list_pointer Workgroup
        %null = OpConstantNull %element_pointer
        %semantics = OpConstant %uint 0x108",
        "%first = OpAccessChain %element_pointer %shared %u0
        %own = OpAccessChain %element_pointer %shared %i
        %is_any = OpULessThan %bool %i %u4
        %chosen = OpSelect %element_pointer %is_any %own %null
        OpStore %chosen %i
        OpControlBarrier %u2 %u2 %semantics
        %mirror = OpISub %uint %u3 %i
        %opposite = OpAccessChain %element_pointer %shared %mirror
        %is_first = OpIEqual %bool %i %u3
        %read = OpSelect %element_pointer %is_first %first %opposite
        %value = OpLoad %uint %read
        OpStore %out %value",
    ];
    assert_eq!(
        compute(device, &assembled_kernel(4, parts), &[], 4)?,
        [3, 2, 1, 0]
    );
    Ok(())
}

fn a_runtime_array_of_descriptors_reads_zero_where_nothing_is_bound(
    device: &mut dyn Device,
) -> Result<()> {
    let module = extended_kernel(
        6,
        "layout(binding = 1) buffer Block { uint value; } blocks[];
        layout(binding = 2) uniform sampler2D textures[];",
        "uint index = uint[](1, 0, 2, 3, 70000, -1)[i];
        results[i] = blocks[nonuniformEXT(index)].value
            + uint(textureLod(textures[nonuniformEXT(index)], vec2(0), 0).r);
        blocks[nonuniformEXT(index)].value += 100;",
    );
    let blocks = [7, 8].map(|value| buffer(device, &[value]));
    assert_eq!(compute(device, &module, &blocks, 6)?, [8, 7, 0, 0, 0, 0]);
    assert_eq!(words(device.read_buffer(blocks[1])?), [108]);
    Ok(())
}

fn pointers_are_compared_and_subtracted(device: &mut dyn Device) -> Result<()> {
    // The elements lie 8 bytes apart, which only their array says.
    let module = assemble_module(
        r#"OpCapability Shader
        OpCapability VariablePointers
        OpMemoryModel Logical GLSL450
        OpEntryPoint GLCompute %main "main" %index %buffer
        OpExecutionMode %main LocalSize 3 1 1
        OpDecorate %index BuiltIn LocalInvocationIndex
        OpDecorate %buffer DescriptorSet 0
        OpDecorate %buffer Binding 0
        OpDecorate %array ArrayStride 8
        OpDecorate %block Block
        OpMemberDecorate %block 0 Offset 0
        %void = OpTypeVoid
        %function = OpTypeFunction %void
        %bool = OpTypeBool
        %uint = OpTypeInt 32 0
        %pair = OpTypeVector %uint 2
        %array = OpTypeRuntimeArray %pair
        %block = OpTypeStruct %array
        %block_pointer = OpTypePointer StorageBuffer %block
        %pointer = OpTypePointer StorageBuffer %pair
        %index_pointer = OpTypePointer Input %uint
        %buffer = OpVariable %block_pointer StorageBuffer
        %index = OpVariable %index_pointer Input
        %u0 = OpConstant %uint 0
        %u1 = OpConstant %uint 1
        %null = OpConstantNull %pointer
        %main = OpFunction %void None %function
        %entry = OpLabel
        %i = OpLoad %uint %index
        %own = OpAccessChain %pointer %buffer %u0 %i
        %second = OpAccessChain %pointer %buffer %u0 %u1
        %distance = OpPtrDiff %uint %own %second
        %is_second = OpPtrEqual %bool %own %second
        %chosen = OpSelect %pointer %is_second %null %own
        %is_somewhere = OpPtrNotEqual %bool %chosen %null
        %flag = OpSelect %uint %is_somewhere %u1 %u0
        %both = OpCompositeConstruct %pair %distance %flag
        OpStore %own %both
        OpReturn
        OpFunctionEnd"#,
    );
    assert_eq!(compute(device, &module, &[], 6)?, [u32::MAX, 1, 0, 0, 1, 1]);
    Ok(())
}

fn runtime_arrays_keep_their_own_elements(device: &mut dyn Device) -> Result<()> {
    let module = extended_kernel(
        4,
        "layout(binding = 1) buffer Units { uint value; } units[];
        layout(binding = 2) uniform Tens { uint value; } tens[];",
        "results[i] = units[nonuniformEXT(i)].value + 10 * tens[nonuniformEXT(i)].value;",
    );
    let shader = device.create_shader(&ShaderDesc::new(Stage::Compute, &module))?;
    let results = buffer(device, &[0; 4]);
    let mut descriptors = vec![Descriptor::new(0, 0, Resource::StorageBuffer(results))];
    // Each dispatch has one element more than the one before.
    for (binding, element, value, expected) in [
        (1, 0, 1, [1, 0, 0, 0]),
        (2, 1, 2, [1, 20, 0, 0]),
        (1, 3, 3, [1, 20, 0, 3]),
        (2, 3, 4, [1, 20, 0, 43]),
    ] {
        let resource = match (binding, buffer(device, &[value])) {
            (1, block) => Resource::StorageBuffer(block),
            (_, block) => Resource::UniformBuffer(block),
        };
        descriptors.push(Descriptor::new(binding, element, resource));
        device.dispatch(&Dispatch::new(shader, [1; 3], &descriptors))?;
        assert_eq!(words(device.read_buffer(results)?), expected);
    }
    Ok(())
}

fn floats_in_images_are_added_atomically(device: &mut dyn Device) -> Result<()> {
    let module = extended_kernel(
        8,
        "layout(binding = 1, r32f) uniform image2D total;",
        "imageAtomicAdd(total, ivec2(0), i + 0.5);",
    );
    let shader = device.create_shader(&ShaderDesc::new(Stage::Compute, &module))?;
    let desc = ImageDesc::new(Format::R32Float, 1, 1);
    let image = device.create_image(&desc)?.into();
    let view = TextureView::new(image, ViewShape::D2, desc.format);
    let descriptors = [
        Descriptor::new(0, 0, Resource::StorageBuffer(buffer(device, &[0]))),
        Descriptor::new(1, 0, Resource::StorageImage(view)),
    ];
    device.dispatch(&Dispatch::new(shader, [1; 3], &descriptors))?;
    let mut found = Vec::new();
    device.read_image(image, desc.rect(), &mut |it| found = words(it.texel))?;
    assert_eq!(found, [32f32.to_bits()]);
    Ok(())
}

fn shared_blocks_alias(device: &mut dyn Device) -> Result<()> {
    let module = extended_kernel(
        8,
        "shared Bytes { uint8_t bytes[8]; };
        shared Words { uint first; uint second; };",
        "bytes[i] = uint8_t(i + 1);
        barrier();
        results[i] = i % 2 == 0 ? first : second;",
    );
    assert_eq!(
        compute(device, &module, &[], 8)?,
        [0x0403_0201, 0x0807_0605].repeat(4)
    );
    Ok(())
}

fn shared_memory_can_start_at_zero(device: &mut dyn Device) -> Result<()> {
    let module = extended_kernel(
        4,
        "#extension GL_EXT_null_initializer : require
        shared uint counts[2] = {};",
        "atomicAdd(counts[i % 2], i); barrier(); results[i] = counts[i % 2];",
    );
    assert_eq!(compute(device, &module, &[], 4)?, [2, 4, 2, 4]);
    Ok(())
}

fn floats_are_added_atomically(device: &mut dyn Device) -> Result<()> {
    let module = extended_kernel(
        8,
        "layout(binding = 1) buffer Totals { float sum; float least; }; shared float greatest;",
        "greatest = -9; barrier();
        atomicAdd(sum, float(i)); atomicMin(least, -float(i)); atomicMax(greatest, float(i));
        barrier(); results[i] = uint(greatest);",
    );
    let totals = buffer(device, &[0.5f32.to_bits(), 0]);
    assert_eq!(compute(device, &module, &[totals], 8)?, [7; 8]);
    assert_eq!(
        words(device.read_buffer(totals)?),
        [28.5, -7.0].map(f32::to_bits)
    );
    Ok(())
}

fn atomics_on_halves_leave_their_neighbours_alone(device: &mut dyn Device) -> Result<()> {
    let module = extended_kernel(
        8,
        "layout(binding = 1) buffer Totals { float16_t halves[4]; double sum; };",
        "atomicAdd(halves[1], float16_t(i)); atomicMax(halves[2], float16_t(i)); atomicAdd(sum, 0.25lf);",
    );
    let totals = buffer(device, &[0x0000_abcd, 0x1234_0000, 0, 0]);
    compute(device, &module, &[totals], 1)?;
    // These are 28, 7 and 2.
    let expected = [0x4f00_abcd, 0x1234_4700, 0, 0x4000_0000];
    assert_eq!(words(device.read_buffer(totals)?), expected);
    Ok(())
}

fn the_memory_model_passes_a_message(device: &mut dyn Device) -> Result<()> {
    let module = extended_kernel(
        2,
        "#pragma use_vulkan_memory_model
        layout(binding = 1) workgroupcoherent buffer Mail { uint message; uint flag; };",
        "if (i == 0) {
            message = 42;
            atomicStore(flag, 1u, gl_ScopeWorkgroup, gl_StorageSemanticsBuffer, gl_SemanticsRelease);
        }
        controlBarrier(gl_ScopeWorkgroup, gl_ScopeWorkgroup, 0, 0);
        uint seen = atomicLoad(flag, gl_ScopeWorkgroup, gl_StorageSemanticsBuffer, gl_SemanticsAcquire);
        results[i] = seen + message;",
    );
    let mail = buffer(device, &[0, 0]);
    assert_eq!(compute(device, &module, &[mail], 2)?, [43, 43]);
    Ok(())
}
