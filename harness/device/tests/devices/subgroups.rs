//! Subgroups of every size, against a model in plain Rust.

use snout_device::cpu::CpuDevice;
use snout_device::{
    Color, Descriptor, Device, Dispatch, Error, Filter, Format, ImageDesc, ImageView, Patch, Rect,
    Resource, Result, Sampler, ShaderDesc, Stage, TextureView, Topology, Unsupported, ViewShape,
    Viewport,
};

use crate::interface::{draw_of, render};
use crate::support::{
    EXTENSIONS, assemble_module, assembled_kernel, buffer, compute, devices, extended_kernel, glsl,
    results_of, words,
};

tests! {
    a_size_that_the_device_lacks_is_named,
    scans_start_with_the_identity_of_their_type,
    floats_are_equal_as_numbers,
    the_last_subgroup_may_be_partly_empty,
    invocations_meet_again_after_each_construct,
    no_shortcut_changes_the_subgroups_of_a_draw,
    only_a_volatile_load_sees_a_demotion,
    a_quad_votes_by_itself,
}

feature_tests! {
    an_invocation_knows_its_place,
    reductions_and_scans_take_the_active_invocations,
    clusters_are_reduced_apart,
    ballots_have_a_bit_for_each_invocation,
    shuffles_and_quads_read_other_invocations,
    values_rotate_within_a_cluster,
    four_neighbouring_fragments_are_a_quad,
    a_demoted_fragment_goes_on_as_a_helper,
    compute_shaders_take_derivatives_in_squares_or_rows,
    compute_shaders_choose_levels_of_detail,
}

const LANES: u32 = 256;

/// What one invocation sees.
struct Seen {
    i: u32,
    size: u32,
    /// The `i` of each active invocation of its subgroup.
    active: Vec<u32>,
}

impl Seen {
    fn own(&self) -> u32 {
        self.i % self.size
    }

    /// The `x` of each active invocation whose `i` passes a test.
    fn values(&self, test: impl Fn(u32) -> bool) -> impl Iterator<Item = u32> {
        self.active.iter().copied().filter(move |&i| test(i)).map(x)
    }

    fn all(&self) -> impl Iterator<Item = u32> {
        self.values(|_| true)
    }

    fn up_to_own(&self) -> impl Iterator<Item = u32> {
        self.values(|i| i <= self.i)
    }

    fn before_own(&self) -> impl Iterator<Item = u32> {
        self.values(|i| i < self.i)
    }

    /// A bit for each active invocation whose `x` is odd.
    fn ballot(&self) -> u128 {
        let odd = self.active.iter().filter(|&&i| x(i) % 2 == 1);
        odd.map(|i| 1 << (i % self.size)).sum()
    }
}

/// The value that an invocation brings.
fn x(i: u32) -> u32 {
    i * 37 % 101
}

type Row = (&'static str, fn(&Seen) -> u32);

fn sizes(device: &dyn Device) -> impl Iterator<Item = u32> + use<> {
    let (least, greatest) = device.abilities().subgroup_sizes;
    (least.ilog2()..=greatest.ilog2()).map(|power| 1 << power)
}

fn sized(device: &mut dyn Device, module: &[u32], size: u32, count: usize) -> Result<Vec<u32>> {
    let mut desc = ShaderDesc::new(Stage::Compute, module);
    desc.subgroup_size = Some(size);
    results_of(device, &desc, 1, &[], count)
}

/// Checks expressions at each size of the device. If they `diverge`, some invocations stay out.
fn check(device: &mut dyn Device, diverge: bool, rows: &[Row]) -> Result<()> {
    let count = rows.len();
    let stores = rows.iter().enumerate();
    let stores =
        stores.map(|(at, row)| format!("results[i * {count} + {at}] = uint({});\n", row.0));
    let body = format!(
        "uint x = i * 37 % 101, own = gl_SubgroupInvocationID;
        if (!{diverge} || i % 7 % 3 != 0) {{ uvec4 odd = subgroupBallot(x % 2 == 1); {} }}",
        stores.collect::<String>()
    );
    let folded = "uint folded(uvec4 v) { return v.x + 3 * v.y + 5 * v.z + 7 * v.w; }";
    let module = extended_kernel(LANES, folded, &body);
    let is_active = |i: &u32| !diverge || !(i % 7).is_multiple_of(3);
    for size in sizes(device) {
        let found = sized(device, &module, size, LANES as usize * count)?;
        for i in (0..LANES).filter(is_active) {
            let first = i / size * size;
            let active = (first..first + size).filter(is_active).collect();
            let seen = Seen { i, size, active };
            for (&found, (text, expected)) in found[i as usize * count..].iter().zip(rows) {
                assert_eq!(found, expected(&seen), "{text} in {i} at size {size}");
            }
        }
    }
    Ok(())
}

fn folded(bits: u128) -> u32 {
    let word = |at: u32| ((bits >> (32 * at)) as u32).wrapping_mul(2 * at + 1);
    (0..4).map(word).fold(0, u32::wrapping_add)
}

fn below(end: u32) -> u128 {
    !u128::MAX.unbounded_shl(end)
}

fn an_invocation_knows_its_place(device: &mut dyn Device) -> Result<()> {
    let rows: [Row; 4] = [
        ("gl_SubgroupSize", |it| it.size),
        ("gl_NumSubgroups", |it| LANES / it.size),
        ("gl_SubgroupID * gl_SubgroupSize + own", |it| it.i),
        ("folded(gl_SubgroupEqMask)", |it| folded(1 << it.own())),
    ];
    check(device, false, &rows)?;
    let rows: [Row; 4] = [
        ("folded(gl_SubgroupLtMask)", |it| folded(below(it.own()))),
        ("folded(gl_SubgroupLeMask)", |it| {
            folded(below(it.own() + 1))
        }),
        ("folded(gl_SubgroupGeMask)", |it| {
            folded(below(it.size) - below(it.own()))
        }),
        ("folded(gl_SubgroupGtMask)", |it| {
            folded(below(it.size) - below(it.own() + 1))
        }),
    ];
    check(device, false, &rows)
}

fn reductions_and_scans_take_the_active_invocations(device: &mut dyn Device) -> Result<()> {
    let rows: [Row; 14] = [
        ("subgroupAdd(x)", |it| it.all().sum()),
        ("subgroupInclusiveAdd(float(x))", |it| it.up_to_own().sum()),
        ("subgroupExclusiveAdd(double(x))", |it| {
            it.before_own().sum()
        }),
        ("subgroupInclusiveMul(x | 1)", |it| {
            it.up_to_own().fold(1, |all, x| all.wrapping_mul(x | 1))
        }),
        ("subgroupMin(int(x) - 50) + 50", |it| {
            it.all().min().unwrap()
        }),
        ("subgroupMax(uvec2(1, x)).y", |it| it.all().max().unwrap()),
        ("subgroupInclusiveXor(x)", |it| {
            it.up_to_own().fold(0, |all, x| all ^ x)
        }),
        ("subgroupAdd(uint64_t(x) << 28) >> 28", |it| it.all().sum()),
        ("subgroupAdd(uint8_t(x))", |it| it.all().sum::<u32>() % 256),
        ("int(subgroupMin(int16_t(x) - 50s)) + 50", |it| {
            it.all().min().unwrap()
        }),
        ("subgroupInclusiveAdd(float16_t(x % 8))", |it| {
            it.up_to_own().map(|x| x % 8).sum()
        }),
        ("subgroupAny(x > 95)", |it| it.all().any(|x| x > 95).into()),
        ("subgroupAll(x > 5)", |it| it.all().all(|x| x > 5).into()),
        ("subgroupAllEqual(uvec2(1, i / 6))", |it| {
            it.active.iter().all(|i| i / 6 == it.i / 6).into()
        }),
    ];
    check(device, true, &rows)
}

fn clusters_are_reduced_apart(device: &mut dyn Device) -> Result<()> {
    let rows: [Row; 3] = [
        ("subgroupClusteredAdd(x, 1)", |it| x(it.i)),
        ("subgroupClusteredAdd(x, 4)", |it| {
            it.values(|i| i / 4 == it.i / 4).sum()
        }),
        ("subgroupClusteredMax(float(x), 2)", |it| {
            it.values(|i| i / 2 == it.i / 2).max().unwrap()
        }),
    ];
    check(device, true, &rows)
}

fn ballots_have_a_bit_for_each_invocation(device: &mut dyn Device) -> Result<()> {
    let rows: [Row; 11] = [
        ("folded(odd)", |it| folded(it.ballot())),
        ("subgroupElect()", |it| (it.i == it.active[0]).into()),
        ("subgroupBroadcastFirst(x)", |it| x(it.active[0])),
        ("subgroupInverseBallot(odd)", |it| x(it.i) % 2),
        ("subgroupBallotBitExtract(odd, own ^ 1)", |it| {
            (it.ballot() >> (it.own() ^ 1)) as u32 & 1
        }),
        ("subgroupBallotBitCount(odd)", |it| it.ballot().count_ones()),
        ("subgroupBallotInclusiveBitCount(odd)", |it| {
            it.up_to_own().map(|x| x % 2).sum()
        }),
        ("subgroupBallotExclusiveBitCount(odd)", |it| {
            it.before_own().map(|x| x % 2).sum()
        }),
        ("subgroupBallotFindLSB(subgroupBallot(true))", |it| {
            it.active[0] % it.size
        }),
        ("subgroupBallotFindMSB(subgroupBallot(true))", |it| {
            it.active.last().unwrap() % it.size
        }),
        ("subgroupBallotBitCount(gl_SubgroupLtMask)", Seen::own),
    ];
    check(device, true, &rows)
}

fn shuffles_and_quads_read_other_invocations(device: &mut dyn Device) -> Result<()> {
    let rows: [Row; 9] = [
        ("subgroupBroadcast(x, 3)", |it| x(it.active[3])),
        ("subgroupShuffle(x, gl_SubgroupSize - 1 - own)", |it| {
            x(it.i ^ (it.size - 1))
        }),
        ("subgroupShuffleXor(x, 2)", |it| x(it.i ^ 2)),
        ("mix(subgroupShuffleUp(x, 2), 0u, own < 2)", |it| {
            if it.own() < 2 { 0 } else { x(it.i - 2) }
        }),
        ("mix(subgroupShuffleDown(x, 3), 0u, own > 0)", |it| {
            if it.own() > 0 { 0 } else { x(it.i + 3) }
        }),
        ("subgroupQuadBroadcast(x, 2)", |it| x(it.i / 4 * 4 + 2)),
        ("subgroupQuadSwapHorizontal(x)", |it| x(it.i ^ 1)),
        ("subgroupQuadSwapVertical(float(x))", |it| x(it.i ^ 2)),
        ("subgroupQuadSwapDiagonal(x)", |it| x(it.i ^ 3)),
    ];
    check(device, false, &rows)
}

fn values_rotate_within_a_cluster(device: &mut dyn Device) -> Result<()> {
    let parts = [
        "OpCapability GroupNonUniform OpCapability GroupNonUniformRotateKHR
        OpExtension \"SPV_KHR_subgroup_rotate\"",
        "",
        "",
        "%far = OpGroupNonUniformRotateKHR %uint %u3 %i %u3
        %near = OpGroupNonUniformRotateKHR %uint %u3 %far %u1 %u4
        OpStore %out %near",
    ];
    let module = assembled_kernel(LANES, parts);
    for size in sizes(device) {
        let rotated = |i: u32, by: u32, size: u32| i / size * size + (i + by) % size;
        let expected = (0..LANES).map(|i| rotated(rotated(i, 1, 4), 3, size));
        assert_eq!(
            sized(device, &module, size, LANES as usize)?,
            Vec::from_iter(expected)
        );
    }
    Ok(())
}

fn a_size_that_the_device_lacks_is_named() {
    let module = extended_kernel(4, "", "results[i] = gl_SubgroupSize;");
    for size in [0, 2, 12, 256] {
        let stage = Stage::Compute;
        let lack = Error::from(Unsupported::SubgroupSize { size, stage });
        assert_eq!(sized(&mut CpuDevice::new(), &module, size, 4), Err(lack));
    }
}

fn scans_start_with_the_identity_of_their_type() {
    let rows = [
        ("subgroupExclusiveMin(int8_t(i))", 0x7f),
        ("int(subgroupExclusiveMax(int16_t(i)))", 0xffff_8000),
        ("subgroupExclusiveMin(uint16_t(i))", 0xffff),
        ("subgroupExclusiveMax(int64_t(i)) >> 32", 0x8000_0000),
        ("subgroupExclusiveAnd(i)", u32::MAX),
        ("subgroupExclusiveAnd(i > 0)", 1),
        (
            "float16BitsToUint16(subgroupExclusiveMul(float16_t(i)))",
            0x3c00,
        ),
        (
            "float16BitsToUint16(subgroupExclusiveMax(float16_t(i)))",
            0xfc00,
        ),
        (
            "floatBitsToUint(subgroupExclusiveMin(float(i)))",
            0x7f80_0000,
        ),
    ];
    let stores = rows.iter().enumerate();
    let stores = stores.map(|(at, row)| format!("results[{at}] = uint({});\n", row.0));
    let module = extended_kernel(1, "", &stores.collect::<String>());
    let found = compute(&mut CpuDevice::new(), &module, &[], rows.len());
    assert_eq!(found.unwrap(), rows.map(|row| row.1));
}

fn the_last_subgroup_may_be_partly_empty() {
    let body = "results[i] = 1000 * subgroupAdd(1) + subgroupShuffleDown(i, 1);";
    let module = extended_kernel(70, "", body);
    for size in [4, 32, 128] {
        let expected = (0..70).map(|i| {
            let first = i / size * size;
            let end = (first + size).min(70);
            1000 * (end - first) + if i + 1 < end { i + 1 } else { 0 }
        });
        let found = sized(&mut CpuDevice::new(), &module, size, 70).unwrap();
        assert_eq!(found, Vec::from_iter(expected));
    }
}

fn floats_are_equal_as_numbers() {
    let body = "float16_t zero = uint16BitsToFloat16(uint16_t(i << 15));
        float nan = uintBitsToFloat(0x7fc00000 + i / 2);
        results[i] = uint(subgroupAllEqual(zero)) + 2 * uint(subgroupAllEqual(nan))
            + 4 * uint(subgroupMin(i == 0 ? nan : 1.0));";
    let found = compute(&mut CpuDevice::new(), &extended_kernel(2, "", body), &[], 2);
    assert_eq!(found.unwrap(), [5, 5]);
}

fn invocations_meet_again_after_each_construct() {
    let functions = "uint others() { return subgroupBallot(true).x; }
        uint leave_early(uint i) {
            for (uint n = 0; n < 3; n++) if (n == i % 4) return others();
            return others();
        }";
    let body = "uint at = 8 * i, kept;
        for (uint n = 0; ; n++) {
            kept = others();
            if (n == i % 3) { results[at] = others(); break; }
        }
        results[at + 1] = kept;
        results[at + 2] = others();
        for (uint n = 0; n < 1; n++, results[at + 3] = others()) {
            if (i % 2 == 0) continue;
            results[at + 4] = others();
        }
        switch (i % 4) {
            case 0: results[at + 5] = others(); break;
            case 1: if (i > 8) break;
            default: results[at + 5] = 1;
        }
        results[at + 6] = leave_early(i);
        if (i >= 12) return;
        results[at + 7] = others();";
    let those = |test: &dyn Fn(u32) -> bool| (0..16).filter(|&i| test(i)).map(|i| 1 << i).sum();
    let expected = (0..16).flat_map(|i| -> [u32; 8] {
        [
            those(&|other| other % 3 == i % 3),
            those(&|other| other % 3 >= i % 3),
            0xffff,
            0xffff,
            0xaaaa * (i % 2),
            if i % 4 == 0 {
                0x1111
            } else {
                (i % 4 != 1 || i <= 8).into()
            },
            0x1111 << (i % 4),
            if i < 12 { 0x0fff } else { 0 },
        ]
    });
    let expected: Vec<u32> = expected.collect();
    let module = extended_kernel(16, functions, body);
    assert_eq!(
        sized(&mut CpuDevice::new(), &module, 16, 128).unwrap(),
        expected
    );
}

const COVER: &str = "void main() { gl_Position = vec4(gl_VertexIndex % 2 * 4 - 1, gl_VertexIndex / 2 * 4 - 1, 0, 1); }";

/// Draws the 4×4 pixels of a fragment shader, which has its `uvec2 at` and sets a `uint color`.
fn pixels(device: &mut dyn Device, body: &str) -> Result<Vec<u32>> {
    let fragment = format!(
        "{EXTENSIONS}
        layout(location = 0) out uint color;
        void main() {{ uvec2 at = uvec2(gl_FragCoord); {body} }}"
    );
    pixels_of(device, &glsl("frag", &fragment))
}

fn pixels_of(device: &mut dyn Device, fragment: &[u32]) -> Result<Vec<u32>> {
    let vertex = device.create_shader(&ShaderDesc::new(Stage::Vertex, &glsl("vert", COVER)))?;
    let fragment = device.create_shader(&ShaderDesc::new(Stage::Fragment, fragment))?;
    Ok(render(
        device,
        &draw_of(vertex, fragment, Topology::TriangleList),
    ))
}

fn four_neighbouring_fragments_are_a_quad(device: &mut dyn Device) -> Result<()> {
    let body = "uint own = at.y * 4 + at.x;
        color = subgroupQuadSwapHorizontal(own) + 100 * subgroupQuadSwapVertical(own)
            + 10000 * (gl_SubgroupInvocationID % 4);";
    let expected =
        (0..16).map(|own| (own ^ 1) + 100 * (own ^ 4) + 10_000 * (own % 2 + own / 4 % 2 * 2));
    assert_eq!(pixels(device, body)?, Vec::from_iter(expected));
    Ok(())
}

fn a_demoted_fragment_goes_on_as_a_helper(device: &mut dyn Device) -> Result<()> {
    let body = "if (at.x % 2 == 0) demote;
        color = 5 + uint(-dFdx(float(helperInvocationEXT())));";
    assert_eq!(pixels(device, body)?, [0, 6].repeat(8));
    Ok(())
}

fn only_a_volatile_load_sees_a_demotion() {
    // The left pixel of each pair is demoted, and the right one shows what that then loaded.
    for (decoration, expected) in [("", 1), ("OpDecorate %helper Volatile", 2)] {
        let fragment = assemble_module(&format!(
            r#"OpEntryPoint Fragment %main "main" %helper %own %color
            OpDecorate %helper BuiltIn HelperInvocation
            OpDecorate %own BuiltIn SubgroupLocalInvocationId
            OpDecorate %color Location 0
            {decoration}
            %void = OpTypeVoid
            %function = OpTypeFunction %void
            %bool = OpTypeBool
            %uint = OpTypeInt 32 0
            %bool_input = OpTypePointer Input %bool
            %uint_input = OpTypePointer Input %uint
            %uint_output = OpTypePointer Output %uint
            %helper = OpVariable %bool_input Input
            %own = OpVariable %uint_input Input
            %color = OpVariable %uint_output Output
            %u0 = OpConstant %uint 0
            %u1 = OpConstant %uint 1
            %u2 = OpConstant %uint 2
            %u3 = OpConstant %uint 3
            %main = OpFunction %void None %function
            %entry = OpLabel
            %number = OpLoad %uint %own
            %side = OpBitwiseAnd %uint %number %u1
            OpSelectionMerge %merge None
            OpSwitch %side %merge 0 %left
            %left = OpLabel OpDemoteToHelperInvocation OpBranch %merge
            %merge = OpLabel
            %is_helper = OpLoad %bool %helper
            %seen = OpSelect %uint %is_helper %u2 %u1
            %swapped = OpGroupNonUniformQuadSwap %uint %u3 %seen %u0
            OpStore %color %swapped
            OpReturn
            OpFunctionEnd"#
        ));
        let found = pixels_of(&mut CpuDevice::new(), &fragment).unwrap();
        assert_eq!(found, [0, expected].repeat(8));
    }
}

fn a_quad_votes_by_itself() {
    // The assembler of the tests may be too old for these instructions.
    let text = "OpEntryPoint GLCompute %main \"main\" %index
        OpExecutionMode %main LocalSize 12 1 1
        OpDecorate %index BuiltIn LocalInvocationIndex
        OpDecorate %buffer Binding 0
        OpDecorate %array ArrayStride 4
        OpMemberDecorate %block 0 Offset 0
        %bool = OpTypeBool
        %uint = OpTypeInt 32 0
        %array = OpTypeRuntimeArray %uint
        %block = OpTypeStruct %array
        %block_pointer = OpTypePointer StorageBuffer %block
        %word_pointer = OpTypePointer StorageBuffer %uint
        %index_pointer = OpTypePointer Input %uint
        %buffer = OpVariable %block_pointer StorageBuffer
        %index = OpVariable %index_pointer Input
        %u0 = OpConstant %uint 0
        %u1 = OpConstant %uint 1
        %u6 = OpConstant %uint 6
        %main = OpFunction %uint None %uint
        %entry = OpLabel
        %i = OpLoad %uint %index
        %is_low = OpULessThan %bool %i %u6
        %any = OpGroupNonUniformQuadAnyKHR %bool %is_low
        %all = OpGroupNonUniformQuadAllKHR %bool %is_low
        %some = OpSelect %uint %any %u1 %u0
        %result = OpSelect %uint %all %u6 %some
        %out = OpAccessChain %word_pointer %buffer %u0 %i
        OpStore %out %result
        OpReturn
        OpFunctionEnd";
    let module = snout_spirv::assemble(text, snout_spirv::Version::new(1, 5)).unwrap();
    let found = compute(&mut CpuDevice::new(), &module, &[], 12).unwrap();
    assert_eq!(found, [[6; 4], [1; 4], [0; 4]].as_flattened());
}

fn no_shortcut_changes_the_subgroups_of_a_draw() {
    let vertex = format!(
        "{EXTENSIONS}
        layout(location = 0) out uint total;
        void main() {{
            int corner = gl_VertexIndex % 3;
            gl_Position = vec4(corner % 2 * 2 - 1, corner / 2 * 2 - 1, 0, 1);
            total = subgroupAdd(gl_VertexIndex);
        }}"
    );
    let fragment = format!(
        "{EXTENSIONS}
        layout(location = 0) flat in uint total;
        layout(location = 0) out uint color;
        void main() {{ color = total * 1000 + subgroupInclusiveAdd(1); }}"
    );
    let stages = [
        (Stage::Vertex, glsl("vert", &vertex)),
        (Stage::Fragment, glsl("frag", &fragment)),
    ];
    for size in [4, 32, 128] {
        let outcomes = devices().map(|mut device| {
            let [vertex, fragment] = stages.each_ref().map(|(stage, module)| {
                let mut desc = ShaderDesc::new(*stage, module);
                desc.subgroup_size = Some(size);
                device.create_shader(&desc).unwrap()
            });
            let desc = ImageDesc::new(Format::R32Uint, 24, 24);
            let view = device.create_image(&desc).unwrap().into();
            let attachments = [Some(view)];
            let mut draw = draw_of(vertex, fragment, Topology::TriangleList);
            draw.viewport = Viewport::new(0.0, 0.0, 24.0, 24.0);
            draw.color_attachments = &attachments;
            draw.count = 36;
            device.draw(&draw).unwrap();
            let mut patches = Vec::new();
            let mut note = |patch: Patch<'_>| patches.push((patch.rect, patch.texel.to_vec()));
            device.read_image(view, desc.rect(), &mut note).unwrap();
            (patches, device.counters(fragment))
        });
        let outcomes: Vec<_> = outcomes.collect();
        assert!(outcomes.iter().all(|it| *it == outcomes[0]), "size {size}");
        // The last triangle provokes with vertex 33, and its first fragment counts only itself.
        let total: u32 = (33 / size * size..36).sum();
        assert_eq!(outcomes[0].0[0].1, (total * 1000 + 1).to_le_bytes());
    }
}

fn compute_shaders_take_derivatives_in_squares_or_rows(device: &mut dyn Device) -> Result<()> {
    // The value is x² + 100y. In rows, the lower half of a quad is the next two invocations.
    let squares = |x: u32| 2 * (x & !1) + 1 + 1000 * 100;
    let rows = |x: u32| 2 * (x & !1) + 1 + 1000 * (4 * (x & !2) + 4);
    for (group, expected) in [("quads", squares as fn(u32) -> u32), ("linear", rows)] {
        let source = format!(
            "#extension GL_NV_compute_shader_derivatives : require
            layout(local_size_x = 4, local_size_y = 4, derivative_group_{group}NV) in;
            layout(binding = 0) buffer Results {{ uint results[]; }};
            void main() {{
                vec2 at = gl_LocalInvocationID.xy;
                float value = at.x * at.x + 100 * at.y;
                results[gl_LocalInvocationIndex] = uint(dFdxFine(value) + 1000 * dFdyFine(value));
            }}"
        );
        let found = compute(device, &glsl("comp", &source), &[], 16)?;
        assert_eq!(
            found,
            Vec::from_iter((0..16).map(|i| expected(i % 4))),
            "{group}"
        );
    }
    Ok(())
}

fn compute_shaders_choose_levels_of_detail(device: &mut dyn Device) -> Result<()> {
    // Each level holds its own number, and neighbouring invocations are two texels apart.
    let module = glsl(
        "comp",
        "#extension GL_NV_compute_shader_derivatives : require
        #extension GL_ARB_sparse_texture_clamp : require
        layout(local_size_x = 2, local_size_y = 2, derivative_group_quadsNV) in;
        layout(binding = 0) buffer Results { uint chosen; uint clamped; };
        layout(binding = 1) uniform sampler2D levels;
        void main() {
            vec2 at = vec2(gl_LocalInvocationID) / 4;
            chosen = uint(texture(levels, at).r);
            clamped = uint(textureGradClampARB(levels, at, dFdx(at), dFdy(at), 2).r);
        }",
    );
    let shader = device.create_shader(&ShaderDesc::new(Stage::Compute, &module))?;
    let mut desc = ImageDesc::new(Format::R32Float, 8, 8);
    desc.levels = 4;
    let first = ImageView::from(device.create_image(&desc)?);
    for level in 0..desc.levels {
        let mut view = first;
        view.level = level;
        let rect = Rect::new(0, 0, 8 >> level, 8 >> level);
        device.clear(view, rect, Color::from_floats([level as f32; 4]))?;
    }
    let mut view = TextureView::new(first, ViewShape::D2, desc.format);
    view.levels = desc.levels;
    let mut sampler = Sampler::default();
    sampler.mipmap = Some(Filter::Nearest);
    let results = buffer(device, &[0; 2]);
    let descriptors = [
        Descriptor::new(0, 0, Resource::StorageBuffer(results)),
        Descriptor::new(1, 0, Resource::Texture(view, sampler)),
    ];
    device.dispatch(&Dispatch::new(shader, [1; 3], &descriptors))?;
    assert_eq!(words(device.read_buffer(results)?), [1, 2]);
    Ok(())
}
