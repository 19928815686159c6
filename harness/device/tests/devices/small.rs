//! 8-bit and 16-bit numbers, against Rust's integers and the `half` crate.

use half::f16;
use snout_device::cpu::CpuDevice;
use snout_device::{Device, Result, ShaderDesc, Stage, Topology};

use crate::interface::{draw_of, render};
use crate::support::{
    EXTENSIONS, assembled_kernel, buffer, compute, extended_kernel, glsl, results_of, words,
};

tests! {
    functions_of_halves_are_rounded_once,
    conversions_to_halves_are_rounded_once,
    a_conversion_rounds_as_it_is_decorated,
    undefined_results_are_poison,
    bit_operations_take_every_width,
    dot_products_extend_and_saturate,
}

feature_tests! {
    integers_wrap_at_their_width,
    arithmetic_on_halves_is_rounded_to_nearest,
    casts_keep_the_first_number_lowest,
    stores_leave_their_neighbours_alone,
    constants_are_specialised_and_switched_on,
    stages_pass_small_numbers,
}

/// What each of some expressions gives for each element of `inputs`, which they see as `uvec4 v`.
fn evaluate(
    device: &mut dyn Device,
    prelude: &str,
    expressions: &[&str],
    inputs: &[[u32; 4]],
) -> Result<Vec<Vec<u32>>> {
    let count = expressions.len();
    let stores = expressions.iter().enumerate();
    let stores = stores.map(|(at, it)| format!("results[i * {count} + {at}] = uint({it});\n"));
    let module = extended_kernel(
        64,
        "layout(binding = 1) buffer Inputs { uvec4 inputs[]; };
        #define BITS(x) float16BitsToUint16(x)
        #define HALF(x) uint16BitsToFloat16(uint16_t(x))",
        &format!(
            "if (i >= inputs.length()) return; uvec4 v = inputs[i]; {prelude} {}",
            stores.collect::<String>()
        ),
    );
    let desc = ShaderDesc::new(Stage::Compute, &module);
    let groups = inputs.len().div_ceil(64) as u32;
    let given = buffer(device, inputs.as_flattened());
    let results = results_of(device, &desc, groups, &[given], inputs.len() * count)?;
    Ok(results.chunks(count).map(<[u32]>::to_vec).collect())
}

fn integers_wrap_at_their_width(device: &mut dyn Device) -> Result<()> {
    let mut random = fastrand::Rng::with_seed(1);
    let edges = [1, 2, 0x7f, 0x80, 0xff, 0x7fff, 0x8000, 0xffff];
    let mut word = || match random.bool() {
        true => random.u32(..),
        false => edges[random.usize(..edges.len())],
    };
    let inputs: Vec<_> = (0..256).map(|_| [word(), word(), word() % 8, 0]).collect();
    macro_rules! check {
        ($name:literal, $ty:ty) => {
            // The divisor is positive, since GLSL's remainder needs that.
            let prelude = concat!(
                $name,
                " a = ",
                $name,
                "(v.x), b = ",
                $name,
                "(v.y), d = ",
                $name,
                "(v.y % 99 + 1);"
            );
            let rows: [(&str, fn($ty, $ty, $ty, u32) -> i64); 14] = [
                ("a + b", |a, b, _, _| a.wrapping_add(b).into()),
                ("a - b", |a, b, _, _| a.wrapping_sub(b).into()),
                ("a * b", |a, b, _, _| a.wrapping_mul(b).into()),
                ("a / d", |a, _, d, _| (a / d).into()),
                ("max(a, d) % d", |a, _, d, _| (a.max(d) % d).into()),
                ("-a", |a, _, _, _| a.wrapping_neg().into()),
                ("~a ^ b", |a, b, _, _| (!a ^ b).into()),
                ("a << v.z", |a, _, _, n| (a << n).into()),
                ("a >> v.z", |a, _, _, n| (a >> n).into()),
                ("min(a, b)", |a, b, _, _| a.min(b).into()),
                ("a < b", |a, b, _, _| (a < b).into()),
                ("a + b == b - a", |a, b, _, _| {
                    (a.wrapping_add(b) == b.wrapping_sub(a)).into()
                }),
                ("int64_t(a) >> 20", |a, _, _, _| i64::from(a) >> 20),
                ("int(float(a))", |a, _, _, _| a.into()),
            ];
            let found = evaluate(device, prelude, &rows.map(|row| row.0), &inputs)?;
            for (&[x, y, count, _], found) in inputs.iter().zip(found) {
                let [a, b, d] = [x, y, y % 99 + 1].map(|word| word as $ty);
                let expected = rows.map(|row| row.1(a, b, d, count) as u32);
                assert_eq!(found, expected, "{} {a} {b} {count}", $name);
            }
        };
    }
    check!("int8_t", i8);
    check!("uint8_t", u8);
    check!("int16_t", i16);
    check!("uint16_t", u16);
    Ok(())
}

fn value(bits: u32) -> f64 {
    f16::from_bits(bits as u16).to_f64()
}

/// The bits of the nearest half. The crate's own conversion looks at only some of a double's digits.
fn nearest(exact: f64) -> u32 {
    if exact.is_nan() {
        return 0x7e00;
    }
    let magnitude = exact.abs().min(65_536.0);
    let guess = u32::from(f16::from_f64(magnitude).to_bits());
    let error = |bits: u32| (value(bits).min(65_536.0) - magnitude).abs();
    let around = guess.saturating_sub(1)..=(guess + 1).min(0x7c00);
    let best = around.min_by(|&a, &b| error(a).total_cmp(&error(b)).then((a % 2).cmp(&(b % 2))));
    best.unwrap() | (u32::from(exact.is_sign_negative()) << 15)
}

/// An expression of the halves `a` and `b`, and its exact value.
type HalfRow = (&'static str, fn(f64, f64) -> f64);

const HALVES: &str = "float16_t a = HALF(v.x), b = HALF(v.y);";

fn arithmetic_on_halves_is_rounded_to_nearest(device: &mut dyn Device) -> Result<()> {
    // A driver may flush subnormals, so these stay far from them.
    let mut random = fastrand::Rng::with_seed(2);
    let mut half = || random.u32(0x2800..0x5400) | (random.u32(..2) << 15);
    let inputs: Vec<_> = (0..512).map(|_| [half(), half(), 0, 0]).collect();
    let rows: [HalfRow; 7] = [
        ("BITS(abs(a) + abs(b))", |a, b| a.abs() + b.abs()),
        ("BITS(-abs(a) - abs(b))", |a, b| -a.abs() - b.abs()),
        ("BITS(a * b)", |a, b| a * b),
        ("BITS(min(a, b))", f64::min),
        ("BITS(floor(a))", |a, _| a.floor()),
        ("BITS(a < b ? a : -b)", |a, b| if a < b { a } else { -b }),
        ("BITS(float16_t(float(a) * 3))", |a, _| a * 3.0),
    ];
    let found = evaluate(device, HALVES, &rows.map(|row| row.0), &inputs)?;
    for (&[a, b, ..], found) in inputs.iter().zip(found) {
        let expected = rows.map(|row| nearest(row.1(value(a), value(b))));
        assert_eq!(found, expected, "{a:#x} {b:#x}");
    }
    Ok(())
}

fn functions_of_halves_are_rounded_once() {
    let rows: [HalfRow; 16] = [
        ("BITS(a + b)", |a, b| a + b),
        ("BITS(a * b)", |a, b| a * b),
        ("BITS(a / b)", |a, b| a / b),
        ("BITS(sqrt(a))", |a, _| a.sqrt()),
        ("BITS(inversesqrt(a))", |a, _| 1.0 / a.sqrt()),
        ("BITS(fract(a))", |a, _| a - a.floor()),
        ("BITS(roundEven(a))", |a, _| a.round_ties_even()),
        ("BITS(ldexp(a, int16_t(-3)))", |a, _| a / 8.0),
        ("BITS(sin(a))", |a, _| a.sin()),
        ("BITS(cos(a))", |a, _| a.cos()),
        ("BITS(tan(a))", |a, _| a.tan()),
        ("BITS(atan(a))", |a, _| a.atan()),
        ("BITS(tanh(a))", |a, _| a.tanh()),
        ("BITS(exp(a))", |a, _| a.exp()),
        ("BITS(exp2(a))", |a, _| a.exp2()),
        ("BITS(log2(a))", |a, _| a.log2()),
    ];
    let mut random = fastrand::Rng::with_seed(3);
    let inputs: Vec<_> = (0..=0xffff)
        .map(|a| [a, random.u32(..=0xffff), 0, 0])
        .collect();
    let expressions = rows.map(|row| row.0);
    let found = evaluate(&mut CpuDevice::new(), HALVES, &expressions, &inputs).unwrap();
    for (&[a, b, ..], found) in inputs.iter().zip(found) {
        let expected = rows.map(|row| nearest(row.1(value(a), value(b))));
        assert_eq!(found, expected, "{a:#x} {b:#x}");
    }
}

fn conversions_to_halves_are_rounded_once() {
    // Each lies just beyond a tie, by less than a float can tell.
    let beyond = (1.0 + 0.5f64.powi(11)).next_up().to_bits();
    let expressions = [
        "BITS(float16_t(packDouble2x32(v.xy)))",
        "BITS(fma(HALF(v.z), 30.0hf, -HALF(v.w)))",
        "BITS(float16_t(65519l * v.w))",
        "BITS(float16_t(-65520 * int(v.w)))",
    ];
    let inputs = [[beyond as u32, (beyond >> 32) as u32, nearest(137.0), 1]];
    let found = evaluate(&mut CpuDevice::new(), "", &expressions, &inputs).unwrap();
    assert_eq!(found[0], [0x3c01, nearest(4108.0), 0x7bff, 0xfc00]);
}

fn a_conversion_rounds_as_it_is_decorated() {
    // The lanes have 1 + 3/4 of a half's step, its negation, and a number far past the greatest.
    for (mode, expected) in [
        ("RTE", [0x3c01, 0xbc01, 0x7c00]),
        ("RTZ", [0x3c00, 0xbc00, 0x7bff]),
        ("RTP", [0x3c01, 0xbc00, 0x7c00]),
        ("RTN", [0x3c00, 0xbc01, 0x7bff]),
    ] {
        let parts = [
            "OpCapability Float16 OpCapability Int16",
            &format!("OpDecorate %rounded FPRoundingMode {mode}"),
            "%half = OpTypeFloat 16
            %ushort = OpTypeInt 16 0
            %float = OpTypeFloat 32
            %vec3 = OpTypeVector %float 3
            %a = OpConstant %float 0x1.003p0
            %b = OpConstant %float -0x1.003p0
            %c = OpConstant %float 1e9
            %all = OpConstantComposite %vec3 %a %b %c",
            "%own = OpVectorExtractDynamic %float %all %i
            %rounded = OpFConvert %half %own
            %bits = OpBitcast %ushort %rounded
            %word = OpUConvert %uint %bits
            OpStore %out %word",
        ];
        let found = compute(&mut CpuDevice::new(), &assembled_kernel(3, parts), &[], 3);
        assert_eq!(found.unwrap(), expected, "{mode}");
    }
}

fn undefined_results_are_poison() {
    let expressions = [
        "uint8_t(1) << v.x",
        "uint16_t(int16_t(1) >> 2 * v.x)",
        "uint16_t(7) / uint16_t(v.y)",
        "uint8_t(int8_t(-128) / int8_t(v.z))",
        "uint16_t(int16_t(-32768) % int16_t(v.z))",
        "uint8_t(int8_t(float(16 * v.x)))",
        "uint16_t(HALF(0xbc00 + v.y))",
    ];
    let found = evaluate(
        &mut CpuDevice::new(),
        "",
        &expressions,
        &[[8, 0, u32::MAX, 0]],
    );
    assert_eq!(
        found.unwrap()[0],
        [0xde, 0xc0de, 0xc0de, 0xde, 0xc0de, 0xde, 0xc0de]
    );
}

/// Runs code that leaves a `%result` of the type `ty`, and gives the words of that.
fn result_of(ty: &str, declarations: &str, code: &str) -> u64 {
    let parts = [
        "OpCapability Int8 OpCapability Int16 OpCapability Int64
        OpCapability DotProduct OpCapability DotProductInputAll
        OpCapability DotProductInput4x8BitPacked
        OpExtension \"SPV_KHR_integer_dot_product\"",
        "",
        &format!(
            "%uchar = OpTypeInt 8 0
            %ushort = OpTypeInt 16 0
            %ulong = OpTypeInt 64 0
            %uvec2 = OpTypeVector %uint 2
            {declarations}"
        ),
        &format!(
            "%result = {code}
            %long = {} %ulong %result
            %both = OpBitcast %uvec2 %long
            %own = OpVectorExtractDynamic %uint %both %i
            OpStore %out %own",
            if ty == "%ulong" {
                "OpCopyObject"
            } else {
                "OpUConvert"
            }
        ),
    ];
    let found = compute(&mut CpuDevice::new(), &assembled_kernel(2, parts), &[], 2).unwrap();
    u64::from(found[0]) | (u64::from(found[1]) << 32)
}

fn bit_operations_take_every_width() {
    let constants = "%b = OpConstant %uchar 0xb1
        %s = OpConstant %ushort 0x80f0
        %l = OpConstant %ulong 0xf00000001
        %u32 = OpConstant %uint 32";
    for (ty, op, operands, expected) in [
        ("%uchar", "BitReverse", "%b", 0x8d),
        ("%ushort", "BitCount", "%s", 5),
        ("%ulong", "BitCount", "%l", 5),
        ("%uchar", "BitFieldSExtract", "%b %u4 %u2", 0xff),
        ("%ushort", "BitFieldInsert", "%s %s %u2 %u4", 0x80c0),
        ("%ulong", "BitFieldSExtract", "%l %u32 %u3", u64::MAX),
        ("%ulong", "BitFieldInsert", "%l %l %u32 %u2", 0xd_0000_0001),
    ] {
        let code = format!("Op{op} {ty} {operands}");
        assert_eq!(result_of(ty, constants, &code), expected, "{code}");
    }
}

fn dot_products_extend_and_saturate() {
    // With signs `%p` is (1, -1, -128, 2) and `%v` is (-2, 300).
    let constants = "%p = OpConstant %uint 0x0280ff01
        %pair = OpTypeVector %ushort 2
        %x = OpConstant %ushort 0xfffe
        %y = OpConstant %ushort 300
        %v = OpConstantComposite %pair %x %y
        %high = OpConstant %uint 0x7ffffff0
        %low = OpConstant %uint 0x80000010
        %short = OpConstant %ushort 30000";
    let signed = 1 + 1 + 128 * 128 + 4;
    for (ty, op, operands, expected) in [
        ("%uint", "SDot", "%p %p PackedVectorFormat4x8Bit", signed),
        (
            "%uint",
            "UDot",
            "%p %p PackedVectorFormat4x8Bit",
            1 + 255 * 255 + 128 * 128 + 4,
        ),
        (
            "%ulong",
            "SUDot",
            "%p %p PackedVectorFormat4x8Bit",
            1 - 255 - 128 * 128 + 4,
        ),
        ("%uint", "SDot", "%v %v", 4 + 90_000),
        ("%ulong", "UDot", "%v %v", 0xfffe * 0xfffe + 90_000),
        ("%ulong", "SUDot", "%v %v", -2 * 0xfffe + 90_000),
        ("%uint", "SDotAccSat", "%v %v %u3", 90_007),
        ("%uint", "SDotAccSat", "%v %v %high", 0x7fff_ffff),
        ("%uint", "SUDotAccSat", "%v %v %low", 0x8000_0000),
        ("%uint", "UDotAccSat", "%v %v %low", 0xffff_ffff),
        (
            "%ushort",
            "SDotAccSat",
            "%p %p %short PackedVectorFormat4x8Bit",
            0x7fff_i64,
        ),
    ] {
        let code = format!("Op{op} {ty} {operands}");
        assert_eq!(result_of(ty, constants, &code), expected as u64, "{code}");
    }
}

fn casts_keep_the_first_number_lowest(device: &mut dyn Device) -> Result<()> {
    let expressions = [
        "pack32(unpack8(v.x).wzyx)",
        "unpack16(pack64(v.xy)).z",
        "pack64(u16vec4(v)) >> 24",
        "int(unpack8(int(v.x)).w)",
        "packFloat2x16(-unpackFloat2x16(v.z).yx)",
    ];
    let inputs = [[0x8102_0304, 0x0506_0708, 0x3c00_c000, 9]];
    let expected = [0x0403_0281, 0x0708, 0x09c0_0007, 0xffff_ff81, 0x4000_bc00];
    assert_eq!(evaluate(device, "", &expressions, &inputs)?[0], expected);
    Ok(())
}

fn stores_leave_their_neighbours_alone(device: &mut dyn Device) -> Result<()> {
    // An item has six bytes, so every other one starts inside a word.
    let module = extended_kernel(
        4,
        "struct Item { uint16_t head; u8vec3 bytes; int8_t tail; };
        layout(binding = 1, scalar) buffer Items { Item items[]; };
        shared int8_t tails[4];",
        "tails[i] = items[i].tail;
        barrier();
        results[i] = items[i].head + int(tails[3 - i]);
        items[i].bytes[i % 3] = uint8_t(0xe0 + i);",
    );
    let mut bytes: Vec<u8> = (0..24).map(|at| at * 10).collect();
    let items = buffer(device, &words(&bytes));
    let expected = [0, 1, 2, 3].map(|i| {
        let head = u16::from_le_bytes([bytes[6 * i], bytes[6 * i + 1]]);
        u32::from(head).wrapping_add_signed(bytes[6 * (3 - i) + 5].cast_signed().into())
    });
    assert_eq!(compute(device, &module, &[items], 4)?, expected);
    (0..4).for_each(|i| bytes[6 * i + 2 + i % 3] = 0xe0 + i as u8);
    assert_eq!(device.read_buffer(items)?, bytes);
    Ok(())
}

fn constants_are_specialised_and_switched_on(device: &mut dyn Device) -> Result<()> {
    let parts = [
        "OpCapability Int8 OpCapability Int16",
        "OpDecorate %given SpecId 0",
        "%char = OpTypeInt 8 1
        %short = OpTypeInt 16 1
        %given = OpSpecConstant %char 1
        %longer = OpSpecConstantOp %short SConvert %given",
        "%own = OpSConvert %short %i
        %sum = OpIAdd %short %own %longer
        OpSelectionMerge %merge None
        OpSwitch %sum %merge -2 %negative 0 %zero
        %negative = OpLabel OpStore %out %u3 OpBranch %merge
        %zero = OpLabel OpStore %out %u4 OpBranch %merge
        %merge = OpLabel",
    ];
    let module = assembled_kernel(4, parts);
    let mut desc = ShaderDesc::new(Stage::Compute, &module);
    desc.specialization = &[(0, 0xfd)];
    assert_eq!(results_of(device, &desc, 1, &[], 4)?, [0, 3, 0, 4]);
    Ok(())
}

fn stages_pass_small_numbers(device: &mut dyn Device) -> Result<()> {
    let vertex = format!(
        "{EXTENSIONS}
        layout(location = 0) out f16vec2 place;
        layout(location = 1) out int16_t tags[2];
        void main() {{
            vec2 corner = vec2(gl_VertexIndex % 2, gl_VertexIndex / 2);
            gl_Position = vec4(corner * 4 - 1, 0, 1);
            place = f16vec2(corner * 8);
            tags = int16_t[](int16_t(-1), int16_t(-300));
        }}"
    );
    let fragment = format!(
        "{EXTENSIONS}
        layout(location = 0) in f16vec2 place;
        layout(location = 1) flat in int16_t tags[2];
        layout(location = 0) out uint16_t color;
        void main() {{ color = uint16_t(place.y) * 4us + uint16_t(place.x) - uint16_t(tags[1]); }}"
    );
    let vertex = device.create_shader(&ShaderDesc::new(Stage::Vertex, &glsl("vert", &vertex)))?;
    let fragment = glsl("frag", &fragment);
    let fragment = device.create_shader(&ShaderDesc::new(Stage::Fragment, &fragment))?;
    let found = render(device, &draw_of(vertex, fragment, Topology::TriangleList));
    assert_eq!(found, Vec::from_iter(300..316));
    Ok(())
}
