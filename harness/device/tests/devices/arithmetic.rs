//! Instructions that the decoder writes out as formulas, against values from their definitions.

use snout_device::cpu::CpuDevice;
use snout_device::{Descriptor, Device, Dispatch, Resource, ShaderDesc, Stage};

use crate::support::{buffer, check, glsl, kernel, optimised, run, words};

tests! {
    formulas_of_floats,
    formulas_of_vectors_and_matrices,
    integers_and_bits,
    wide_values_differ_in_each_lane,
    specialisation_constants,
}

/// Checks that conditions hold. `one` is a float and `u` a uint, both 1 but not constants.
fn holds(conditions: &[&str]) {
    let cases = conditions.iter().enumerate();
    let cases: String = cases
        .map(|(at, test)| format!("case {at}: return uint({test});\n"))
        .collect();
    let module = kernel(&format!(
        "bool near(vec4 a, vec4 b) {{ return all(lessThan(abs(a - b), vec4(1e-5))); }}
        bool near(vec2 a, vec2 b) {{ return near(a.xyxy, b.xyxy); }}
        bool near(float a, float b) {{ return near(vec4(a), vec4(b)); }}
        uint f(uint i) {{
            uint u = min(i + 1, 1), high, low;
            float one = u, whole;
            int exponent;
            switch (i) {{ {cases} }}
            return 0;
        }}"
    ));
    for module in [optimised(&module), module] {
        let (results, _) = run(&mut CpuDevice::new(), &module, &[]).unwrap();
        for (at, condition) in conditions.iter().enumerate() {
            assert_eq!(results[at], 1, "{condition}");
        }
    }
}

fn formulas_of_floats() {
    holds(&[
        "mix(2.0, 10.0, one / 4) == 4",
        "step(vec2(0.5, 2), vec2(one)) == vec2(1, 0) && step(one, one) == 1",
        "smoothstep(0, 4, one) == 0.15625 && smoothstep(2, 4, one) == 0",
        "clamp(vec3(-3, 0.5, 9) * one, 0, 1) == vec3(0, 0.5, 1)",
        "mod(-7 * one, 3) == 2 && fract(-one / 4) == 0.75",
        "roundEven(2.5 * one) == 2 && trunc(-2.5 * one) == -2 && ceil(-2.5 * one) == -2",
        "modf(-2.75 * one, whole) == -0.75 && whole == -2",
        "frexp(12 * one, exponent) == 0.75 && exponent == 4 && ldexp(one, -3) == 0.125",
        "sign(-3 * one) == -1 && inversesqrt(16 * one) == 0.25",
        "near(degrees(one), 57.29578) && near(radians(180 * one), 3.1415927)",
        "near(vec4(sin(one), cos(one), tan(one), atan(one, -one)), vec4(0.841471, 0.540302, 1.557408, 2.356194))",
        "near(vec4(asin(one), acos(-one), atan(one), tanh(one)), vec4(1.570796, 3.141593, 0.785398, 0.761594))",
        "near(vec4(sinh(one), cosh(one), asinh(one), atanh(one / 2)), vec4(1.175201, 1.543081, 0.881374, 0.549306))",
        "near(vec4(exp(one), log(2 * one), exp2(one / 2), pow(9, one / 2)), vec4(2.718282, 0.693147, 1.414214, 3))",
        "near(vec2(log2(10 * one), acosh(2 * one)), vec2(3.321928, 1.316958))",
        "isinf(one / (one - 1)) && isnan(sqrt(-one)) && !(sqrt(-one) >= 0)",
        "packUnorm4x8(vec4(0, 0.2, one, 2)) == 0xffff3300 && packSnorm2x16(vec2(-one, 1)) == 0x7fff8001",
        "packHalf2x16(vec2(one, -2)) == 0xc0003c00 && unpackHalf2x16(0xc0003c00 * u) == vec2(1, -2)",
        "unpackSnorm4x8(0x80817f00 * u) == vec4(0, 1, -1, -1) && unpackUnorm2x16(0xffff * u) == vec2(1, 0)",
        "unpackDouble2x32(double(one)) == uvec2(0, 0x3ff00000) && double(one) / 49 * 49 != 1",
    ]);
}

fn formulas_of_vectors_and_matrices() {
    holds(&[
        "dot(vec3(one, 2, 3), vec3(4, 5, 6)) == 32 && length(vec2(3, 4) * one) == 5",
        "distance(vec2(one), vec2(4, 5)) == 5 && near(normalize(vec2(3, -4) * one), vec2(0.6, -0.8))",
        "cross(vec3(one, 2, 3), vec3(4, 5, 6)) == vec3(-3, 6, -3)",
        "reflect(vec2(one, -2), vec2(0, 1)) == vec2(1, 2)",
        "faceforward(vec2(one, 2), vec2(1, 0), vec2(1, 0)) == vec2(-1, -2)",
        "near(refract(vec2(0.8, -0.6), vec2(0, one), 0.75), vec2(0.6, -0.8))",
        "refract(vec2(0.8, -0.6), vec2(0, one), 2) == vec2(0)",
        "mat3x2(one, 2, 3, 4, 5, 6) * vec3(1, 10, 100) == vec2(531, 642)",
        "vec2(1, 10) * mat3x2(one, 2, 3, 4, 5, 6) == vec3(21, 43, 65)",
        "mat3x2(one, 2, 3, 4, 5, 6) * mat2x3(1, 0, 0, 0, 1, 1) == mat2(1, 2, 8, 10)",
        "transpose(mat3x2(one, 2, 3, 4, 5, 6)) == mat2x3(1, 3, 5, 2, 4, 6)",
        "outerProduct(vec2(one, 2), vec3(3, 4, 5)) == mat3x2(3, 6, 4, 8, 5, 10)",
        "determinant(mat3(one, 2, 3, 0, 1, 4, 5, 6, 0)) == 1",
        "inverse(mat3(one, 2, 3, 0, 1, 4, 5, 6, 0)) == mat3(-24, 18, 5, 20, -15, -4, -5, 4, 1)",
        "inverse(dmat4(one, 0, 0, 0, 0, 0, 2, 0, 0, 4, 0, 0, 1, 2, 4, 1))[3] == dvec4(-1, -2, -0.5, 1)",
        "(dvec3(5, 6, 7) * one)[u + 1] == 7 && (vec4(1, 2, 3, 4) * one).wxz == vec3(4, 1, 3)",
        "mix(dvec2(one), dvec2(2), bvec2(u == 0, u == 1)) == dvec2(1, 2)",
    ]);
}

fn integers_and_bits() {
    holds(&[
        "-7 / int(2 * u) == -3 && (-8 >> u) == -4 && (0x80000000 >> u) == -0x40000000",
        "uaddCarry(0xffffffffu, 2 * u, high) == 1 && high == 1",
        "uaddCarry(0xfffffffeu, u, high) == 0xffffffffu && high == 0",
        "usubBorrow(u, 2u, high) == 0xffffffffu && high == 1",
        "(umulExtended(0x80000001u, 6 * u, high, low), high == 3 && low == 6)",
        "bitfieldExtract(ivec2(0xa0, 0x50) * int(u), 4, 4) == ivec2(-6, 5)",
        "bitfieldInsert(0xffffu * u, 5u, 4, 8) == 0xf05f && bitfieldReverse(u) == 0x80000000u",
        "bitCount(0x70 * u) == 3 && findLSB(0x70 * u) == 4 && findMSB(u - 1) == -1 && findMSB(-5 * int(u)) == 2",
        "int64_t(-int(u)) == -1l && uint64_t(-u) == 0xfffffffful && int(0x500000007ul * u) == 7",
        "clamp(-int(u), 0, 5) == 0 && clamp(-u, 0u, 5u) == 5 && abs(-3l * int(u)) == 3 && sign(-3l * int(u)) == -1",
    ]);
}

fn wide_values_differ_in_each_lane() {
    let source = "uint f(uint i) {
        uint64_t x = (0x123456789abul * i << (i % 20)) / 1000003ul;
        double y = fma(double(x), 0.37lf, sqrt(double(i)));
        return uint(uint64_t(y)) ^ unpackDouble2x32(y).x;
    }";
    check(source, |i| {
        let x = ((0x123_4567_89ab * u64::from(i)) << (i % 20)) / 1_000_003;
        let y = (x as f64).mul_add(0.37, f64::from(i).sqrt());
        (y as u64 ^ y.to_bits()) as u32
    });
}

fn specialisation_constants() {
    let module = glsl(
        "comp",
        "layout(local_size_x_id = 0) in;
        layout(constant_id = 1) const uint BASE = 5;
        layout(constant_id = 2) const bool TWICE = false;
        layout(constant_id = 3) const uint KEPT = 100;
        const uint LENGTH = TWICE ? BASE * 2 : BASE;
        layout(binding = 0) buffer Results { uint results[]; };
        shared uint list[LENGTH];
        void main() { results[gl_LocalInvocationIndex] = list.length() + KEPT; }",
    );
    let mut device = CpuDevice::new();
    let mut desc = ShaderDesc::new(Stage::Compute, &module);
    desc.specialization = &[(0, 2), (1, 7), (2, 1)];
    let shader = device.create_shader(&desc).unwrap();
    let results = buffer(&mut device, &[0; 3]);
    let descriptors = [Descriptor::new(0, 0, Resource::StorageBuffer(results))];
    device
        .dispatch(&Dispatch::new(shader, [1; 3], &descriptors))
        .unwrap();
    assert_eq!(words(device.read_buffer(results).unwrap()), [114, 114, 0]);
}
