//! Buffers, shared memory, atomics and images.

use snout_device::cpu::CpuDevice;
use snout_device::{
    Color, Descriptor, Device, Dispatch, Format, ImageDesc, Options, Rect, Resource, ShaderDesc,
    Stage, TextureView, ViewShape,
};

use crate::support::{LANES, buffer, check, check_module, check_with, glsl, kernel, words};

tests! {
    blocks_follow_their_explicit_layout,
    each_lane_picks_its_own_block,
    an_index_past_the_end_reaches_the_last_element,
    a_buffer_that_is_too_small_reads_zero,
    a_barrier_shows_every_lanes_writes,
    atomics_go_in_lane_order,
    each_swap_sees_the_one_before,
    workgroups_know_where_they_are,
    images_convert_and_ignore_texels_outside,
}

fn blocks_follow_their_explicit_layout() {
    // Each word holds its own index, so a member reads as its std140 offset over four.
    let input: Vec<u32> = (0..64).map(|word| (word as f32).to_bits()).collect();
    let source = "struct Inner { float first; vec3 second; };
    layout(binding = 1, std140) uniform Block {
        float list[3];
        mat2x3 by_columns;
        layout(row_major) mat2x3 by_rows;
        Inner inner[2];
    };
    uint f(uint i) {
        mat2x3 whole = by_rows;
        Inner copy = inner[i % 2];
        float picks[] = { list[i % 3], by_columns[i % 2][i % 3], by_rows[i % 2][i % 3], whole[1].z, copy.second.y };
        return uint(picks[i % 5]);
    }";
    check_with(source, &[&input], |i| {
        let column = i % 2;
        let row = i % 3;
        [
            4 * row,
            12 + 4 * column + row,
            20 + 4 * row + column,
            29,
            37 + 8 * column,
        ][i as usize % 5]
    });
}

fn each_lane_picks_its_own_block() {
    let source = "layout(binding = 1) buffer Block { uint head; uvec2 tail[]; } blocks[2];
    uint f(uint i) { return blocks[i % 2].tail.length() * 100 + blocks[i % 2].tail[i % 2].y; }";
    let inputs: [&[u32]; 2] = [&[0, 0, 1, 2, 9], &[0, 0, 3, 4, 5, 6, 7, 8]];
    check_with(source, &inputs, |i| [102, 306][i as usize % 2]);
}

fn an_index_past_the_end_reaches_the_last_element() {
    let source = "layout(binding = 1) buffer Block { uint tail[]; };
    uint f(uint i) {
        uint grid[2][2] = {{1, 2}, {3, 4}};
        return grid[0][int(i) - 1] * 10 + tail[i];
    }";
    let expected = |i| if i == 1 { 10 } else { 20 } + if i == 0 { 5 } else { 6 };
    check_module(&kernel(source), &[&[5, 6]], expected);
}

fn a_buffer_that_is_too_small_reads_zero() {
    let source = "layout(binding = 1) buffer Block { uint list[4]; } blocks[2];
    uint f(uint i) { blocks[i % 2].list[3] = 9; return blocks[i % 2].list[i % 4]; }";
    check_with(source, &[&[5, 6]], |i| if i % 4 == 0 { 5 } else { 0 });
}

fn a_barrier_shows_every_lanes_writes() {
    let source = "shared uint sums[70];
    uint f(uint i) {
        sums[i] = i;
        for (uint stride = 1; stride < 70; stride *= 2) {
            barrier();
            uint before = 0;
            if (i >= stride) before = sums[i - stride];
            barrier();
            sums[i] += before;
        }
        return sums[i];
    }";
    check(source, |i| i * (i + 1) / 2);
}

fn atomics_go_in_lane_order() {
    let source = "layout(binding = 1) buffer Block { uint64_t wide; int least; };
    uint f(uint i) {
        if (i % 2 == 0) return uint(atomicAdd(wide, 0x80000000ul) >> 32);
        return -atomicMin(least, -int(i));
    }";
    check_with(source, &[&[0; 3]], |i| {
        if i % 2 == 0 {
            i / 4
        } else {
            i.saturating_sub(2)
        }
    });
}

fn each_swap_sees_the_one_before() {
    let source = "shared uint counter;
    uint f(uint i) {
        uint seen = 0, expected;
        do { expected = seen; seen = atomicCompSwap(counter, expected, expected + 1); } while (seen != expected);
        barrier();
        return counter;
    }";
    check_module(&kernel(source), &[], |_| LANES);
}

fn workgroups_know_where_they_are() {
    let module = glsl(
        "comp",
        "layout(local_size_x = 2, local_size_y = 3, local_size_z = 2) in;
        layout(binding = 0) buffer Results { uint results[]; };
        layout(push_constant) uniform Push { uint base; };
        void main() {
            uvec3 size = gl_NumWorkGroups * gl_WorkGroupSize, at = gl_GlobalInvocationID;
            results[(at.z * size.y + at.y) * size.x + at.x] =
                base + gl_WorkGroupID.y * 1000 + gl_LocalInvocationID.y * 100 + gl_LocalInvocationIndex;
        }",
    );
    let mut device = CpuDevice::new();
    let shader = device
        .create_shader(&ShaderDesc::new(Stage::Compute, &module))
        .unwrap();
    let results = buffer(&mut device, &[0; 6 * 6 * 2]);
    let descriptors = [Descriptor::new(0, 0, Resource::StorageBuffer(results))];
    let mut dispatch = Dispatch::new(shader, [3, 2, 1], &descriptors);
    let base = 50_000u32.to_le_bytes();
    dispatch.push_constants = &base;
    device.dispatch(&dispatch).unwrap();
    for (at, found) in (0..).zip(words(device.read_buffer(results).unwrap())) {
        let x = at % 6;
        let y = at / 6 % 6;
        let z = at / 36;
        assert_eq!(
            found,
            50_000 + y / 3 * 1000 + y % 3 * 100 + (z * 3 + y % 3) * 2 + x % 2
        );
    }
}

fn images_convert_and_ignore_texels_outside() {
    let module = glsl(
        "comp",
        "layout(local_size_x = 4) in;
        layout(binding = 0, rgba8) uniform image2D images[2];
        void main() {
            ivec2 at = ivec2(int(gl_LocalInvocationIndex) - 1, 0);
            vec4 color = imageLoad(images[0], at);
            imageStore(images[1], at, vec4(color.ra, vec2(imageSize(images[0])) / 255));
        }",
    );
    let mut device = CpuDevice::new();
    // The second round gets the memory of the first, which must not show.
    for _ in 0..2 {
        device.reset(&Options::default());
        let shader = device
            .create_shader(&ShaderDesc::new(Stage::Compute, &module))
            .unwrap();
        let images = [(1, 7), (4, 1)].map(|(width, height)| {
            device
                .create_image(&ImageDesc::new(Format::Rgba8Unorm, width, height))
                .unwrap()
        });
        let color = Color::from_floats([0.2, 0.0, 0.0, 1.0]);
        device
            .clear(images[0].into(), Rect::new(0, 0, 1, 7), color)
            .unwrap();
        let descriptors = [0, 1].map(|at| {
            Descriptor::new(
                0,
                at as u32,
                Resource::StorageImage(TextureView::new(
                    images[at].into(),
                    ViewShape::D2,
                    Format::Rgba8Unorm,
                )),
            )
        });
        device
            .dispatch(&Dispatch::new(shader, [1; 3], &descriptors))
            .unwrap();

        let mut runs = Vec::new();
        let all = Rect::new(0, 0, 4, 1);
        device
            .read_image(images[1].into(), all, &mut |run| {
                runs.push((run.rect.width, run.texel.to_vec()))
            })
            .unwrap();
        assert_eq!(
            runs,
            [
                (1, vec![51, 255, 1, 7]),
                (2, vec![0, 0, 1, 7]),
                (1, vec![0; 4])
            ]
        );
        device
            .write_image(images[1].into(), all, &[0xee; 16])
            .unwrap();
    }
}
