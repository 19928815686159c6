//! Work that the device must refuse, each kind in its own way and none with a panic.

use snout_device::cpu::CpuDevice;
use snout_device::{
    Device, Error, Format, ImageDesc, Options, Rect, ShaderDesc, Stage, Unsupported,
};

use crate::drawing::{Scene, VERTEX_SHADER};
use crate::support::{
    EXTENSIONS, assemble, assemble_module, counting_loops, glsl, kernel, optimised, run,
};

tests! {
    missing_features_are_named,
    faults_in_a_module_have_their_place,
    a_misaligned_layout_is_invalid,
    commands_are_checked,
    damaged_compute_shaders_never_panic,
    damaged_kernels_of_small_types_and_addresses_never_panic,
    damaged_graphics_shaders_never_panic,
}

fn decode(stage: Stage, module: &[u32]) -> Result<(), Error> {
    CpuDevice::new()
        .create_shader(&ShaderDesc::new(stage, module))
        .map(drop)
}

fn missing_features_are_named() {
    let sparse = glsl(
        "frag",
        "#extension GL_ARB_sparse_texture2 : require
         layout(binding = 0) uniform sampler2D picture;
         layout(location = 0) out vec4 color;
         void main() { sparseTextureARB(picture, vec2(0), color); }",
    );
    let error = decode(Stage::Fragment, &sparse).unwrap_err();
    assert_eq!(error, Unsupported::SparseTextures.into());
    assert_eq!(
        error.to_string(),
        "the device does not support sparse textures"
    );
}

fn faults_in_a_module_have_their_place() {
    let fault = |module: &[u32]| match decode(Stage::Compute, module) {
        Err(Error::InvalidSpirv { word, message }) => (module.len() - word, message),
        other => panic!("{other:?}"),
    };
    // The store has three words, and OpReturn and OpFunctionEnd one each.
    assert_eq!(
        fault(&assemble("OpStore %out %99 OpReturn")),
        (5, "%99 is not a value".into())
    );
    assert!(
        fault(&assemble("%x = OpFunctionCall %void %main OpReturn"))
            .1
            .contains("recursive")
    );
    assert!(
        fault(&assemble("OpBranch %a %a = OpLabel OpBranch %a"))
            .1
            .contains("goes back")
    );
    assert!(
        fault(&assemble("%x = OpIAdd %ulong %i %i OpReturn"))
            .1
            .contains("do not fit")
    );
    assert!(
        fault(&glsl("vert", "void main() {}"))
            .1
            .contains("no compute entry point")
    );
    assert!(fault(&[]).1.contains("header"));
}

fn a_misaligned_layout_is_invalid() {
    let module = assemble_module(
        r#"OpEntryPoint GLCompute %main "main"
        OpMemberDecorate %block 0 Offset 6
        %uint = OpTypeInt 32 0
        %block = OpTypeStruct %uint
        %main = OpFunction %uint None %uint
        OpFunctionEnd"#,
    );
    // The header, the entry point and the decoration have five words each, and the integer four.
    let message = "Offset 6 is not a multiple of 4".to_owned();
    assert_eq!(
        decode(Stage::Compute, &module),
        Err(Error::InvalidSpirv { word: 19, message })
    );
}

fn commands_are_checked() {
    let is_refused = |result| matches!(result, Err(Error::InvalidCommand(_)));
    let mut device = CpuDevice::new();
    let buffer = device.create_buffer(4).unwrap();
    let image = device
        .create_image(&ImageDesc::new(Format::R8Uint, 2, 2))
        .unwrap()
        .into();
    assert!(is_refused(device.write_buffer(buffer, usize::MAX, &[1])));
    assert!(is_refused(device.write_image(
        image,
        Rect::new(0, 0, 2, 2),
        &[1; 3]
    )));
    assert!(is_refused(device.read_image(
        image,
        Rect::new(1, 0, u32::MAX, 1),
        &mut |_| {}
    )));
    device.reset(&Options::default());
    assert!(is_refused(device.write_buffer(buffer, 0, &[1])));
}

/// Gives `attempt` many copies of a module with a word or two changed. Some must still work.
fn damage(module: &[u32], mut attempt: impl FnMut(&mut CpuDevice, &[u32]) -> bool) {
    let rounds = std::env::var("SNOUT_FUZZ_ROUNDS").map_or(1500, |rounds| rounds.parse().unwrap());
    let mut random = fastrand::Rng::with_seed(11);
    let mut device = CpuDevice::new();
    let mut options = counting_loops();
    options.step_limit = 3000;
    let mut worked = 0;
    for _ in 0..rounds {
        let mut damaged = module.to_vec();
        for _ in 0..random.u32(1..=3) {
            let word = &mut damaged[random.usize(5..module.len())];
            *word = match random.u32(0..8) {
                0 => *word ^ (1 << random.u32(0..32)),
                1 => [0, u32::MAX, 1 << 31, 70_000][random.usize(..4)],
                2 => module[random.usize(..module.len())],
                3 | 4 => word.wrapping_add_signed(random.i32(-4..=4)),
                // Another id for an operand, or another opcode for an instruction.
                _ => (*word & !0xffff) | random.u32(0..module[3]),
            };
        }
        device.reset(&options);
        worked += u32::from(attempt(&mut device, &damaged));
    }
    assert!((1..rounds).contains(&worked), "{worked}");
}

fn damaged_compute_shaders_never_panic() {
    let module = kernel(
        "struct Item { dvec2 a; uint b[2]; };
        layout(binding = 1) buffer Block { layout(row_major) mat3 m; Item items[]; } blocks[2];
        layout(binding = 2, r32f) uniform image2D picture;
        shared uint total;
        Item change(inout Item item, uint i) { item.b[i]++; return item; }
        uint f(uint i) {
            Item item = blocks[i % 2].items[i];
            vec3 v = inverse(blocks[0].m) * cross(vec3(i), imageLoad(picture, ivec2(i)).xyz);
            for (uint n = 0; n < i % 4; n++) switch (n) {
                case 0: v[n] = float(change(item, n).a.y);
                case 1: v = refract(v, v.zyx, v.x); continue;
                default: imageStore(picture, ivec2(n), v.xyzz);
            }
            return atomicAdd(total, packHalf2x16(v.xy)) << item.b[1];
        }",
    );
    for module in [optimised(&module), module] {
        damage(&module, |device, module| {
            run(device, module, &[&[1; 40]]).is_ok()
        });
    }
}

fn damaged_kernels_of_small_types_and_addresses_never_panic() {
    let module = kernel(&format!(
        "{EXTENSIONS}
        layout(buffer_reference, scalar) buffer Node {{ f16mat2 m; i8vec4 bytes[]; }};
        layout(binding = 1) buffer Block {{ Node node; float16_t half_; }} blocks[];
        shared Memory {{ u16vec2 pairs[4]; }};
        uint f(uint i) {{
            Node node = blocks[nonuniformEXT(i)].node;
            pairs[i] = unpack16(pack32(u8vec4(node.bytes[i] >> 1))) / uint16_t(i);
            float16_t sum = subgroupExclusiveMin(node.m[i].x) + atomicAdd(blocks[0].half_, 1.0hf);
            int8_t other = subgroupShuffleXor(subgroupClusteredMul(int8_t(sum), 2), i);
            return subgroupBallotBitCount(subgroupBallot(other % int8_t(3) > 0)) + pairs[1].y;
        }}"
    ));
    damage(&module, |device, module| {
        run(device, module, &[&[1; 40]]).is_ok()
    });
}

fn damaged_graphics_shaders_never_panic() {
    let scene = Scene::new(
        "void main() {
            if (smooth_color.x > 0.9) discard;
            color = fwidth(smooth_color) + linear_color * gl_FragCoord + flat_color;
            gl_FragDepth = gl_PointCoord.x;
        }",
        &[
            [-1.0, -1.0, 0.0, 1.0],
            [-0.5, -2.0, 3.0, 2.0],
            [-1.0, -0.8, 0.0, 1.0],
        ],
    );
    let vertex = glsl("vert", VERTEX_SHADER);
    damage(&vertex, |device, module| {
        scene.draw_with(device, module, &scene.fragment).is_ok()
    });
    damage(&scene.fragment, |device, module| {
        scene.draw_with(device, &vertex, module).is_ok()
    });
}
