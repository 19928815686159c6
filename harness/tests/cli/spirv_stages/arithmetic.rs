//! The operations that GLSL has no operator for.

use super::Kernel;

/// The operands of the four invocations.
const WIDE: [u64; 4] = [0, 0x1234_5678_9abc_def0, 1 << 63, u64::MAX];
const FACTOR: u64 = 0xfedc_ba98_7654_3211;

/// Code that makes `%x` the invocation's own of four constants.
fn choose(ty: &str, values: [String; 4]) -> (String, String) {
    let [a, b, c, d] = values;
    let declarations = format!(
        "%four = OpTypeVector {ty} 4
        %v0 = OpConstant {ty} {a} %v1 = OpConstant {ty} {b}
        %v2 = OpConstant {ty} {c} %v3 = OpConstant {ty} {d}
        %all = OpConstantComposite %four %v0 %v1 %v2 %v3\n"
    );
    (
        declarations,
        format!("%x = OpVectorExtractDynamic {ty} %all %id\n"),
    )
}

#[test]
fn extended_arithmetic_works_on_64_bits() {
    type Second = fn(u64) -> u64;
    let signed = |x: u64| ((i128::from(x as i64) * i128::from(FACTOR as i64)) >> 64) as u64;
    let cases: [(&str, Second); 4] = [
        ("UMulExtended", |x| {
            ((u128::from(x) * u128::from(FACTOR)) >> 64) as u64
        }),
        ("SMulExtended", signed),
        ("IAddCarry", |x| x.overflowing_add(FACTOR).1.into()),
        ("ISubBorrow", |x| x.overflowing_sub(FACTOR).1.into()),
    ];
    for (op, second) in cases {
        let (mut declarations, mut body) = choose("%ulong", WIDE.map(|it| it.to_string()));
        declarations += &format!(
            "%pair = OpTypeStruct %ulong %ulong %two = OpTypeVector %uint 2
            %factor = OpConstant %ulong {FACTOR}"
        );
        body += &format!(
            "%both = Op{op} %pair %x %factor
            %second = OpCompositeExtract %ulong %both 1
            %halves = OpBitcast %two %second
            %low = OpCompositeExtract %uint %halves 0
            %high = OpCompositeExtract %uint %halves 1
            %result = OpIAdd %uint %low %high"
        );
        let sum = |x: u64| (x as u32).wrapping_add((x >> 32) as u32);
        let project = Kernel::of(&body).declaring(&declarations);
        let project = project.project(&WIDE.map(second).map(sum));
        let said = project.snout("run corpus --validate --profile default,unoptimized,soft64");
        said.exits(0).says("3 passed");
    }
}

#[test]
fn a_modulus_has_the_sign_of_the_divisor_and_a_remainder_that_of_the_dividend() {
    for (op, divisor, results) in [
        ("SMod", 3, [1, 2, 0, 0]),
        ("SMod", -3, [-2, -1, 0, 0]),
        ("SRem", -3, [1, -1, 0, 0]),
    ] {
        let values = [7, -7, 6, -6].map(|it: i32| (it as u32).to_string());
        let (mut declarations, mut body) = choose("%uint", values);
        declarations += &format!("%y = OpConstant %uint {}", divisor as u32);
        body += &format!("%result = Op{op} %uint %x %y");
        let kernel = Kernel::of(&body).declaring(&declarations);
        let project = kernel.project(&results.map(i32::cast_unsigned));
        let allowed = "allow: {undefined: Vulkan has no negative operands}\nprograms:";
        project.edit("corpus/snout.yaml", "programs:", allowed);
        for flags in ["", "--option as-is", "--profile unoptimized"] {
            let line = format!("run corpus --validate {flags}");
            project.snout(&line).exits(0).says("1 passed");
        }
    }
}

/// Code that makes `%x` the invocation's own of four floats.
fn choose_float(values: [f32; 4]) -> (String, String) {
    let (declarations, body) = choose("%uint", values.map(|it| it.to_bits().to_string()));
    let body = body.replace("%x =", "%bits =") + "%x = OpBitcast %float %bits\n";
    (declarations, body)
}

#[test]
fn float_controls_keep_the_meaning_of_nan_in_comparisons() {
    for (op, results) in [
        ("FOrdNotEqual", [1, 0, 1, 0]),
        ("FUnordEqual", [0, 1, 0, 1]),
        ("FUnordLessThan", [1, 0, 0, 1]),
        ("FUnordLessThanEqual", [1, 1, 0, 1]),
        ("FUnordGreaterThan", [0, 0, 1, 1]),
        ("FUnordGreaterThanEqual", [0, 1, 1, 1]),
    ] {
        let (mut declarations, mut body) = choose_float([0.0, 1.0, 2.0, f32::NAN]);
        declarations += "%one = OpConstant %float 1";
        body += &format!("%holds = Op{op} %bool %x %one %result = OpSelect %uint %holds %c1 %c0");
        let kernel = Kernel {
            head: "OpCapability SignedZeroInfNanPreserve",
            notes: "OpExecutionMode %main SignedZeroInfNanPreserve 32",
            declarations: &declarations,
            body: &body,
            ..Kernel::default()
        };
        kernel.gives(results);
    }
}

#[test]
fn no_contraction_keeps_a_rounding() {
    // 2^24 + 1 is rounded to 2^24, and 2^24 + 3 to 2^24 + 4.
    let kernel = Kernel {
        notes: "OpDecorate %sum NoContraction OpDecorate %back NoContraction",
        declarations: "%large = OpConstant %float 16777216",
        body: "%x = OpConvertUToF %float %id
            %sum = OpFAdd %float %x %large
            %back = OpFSub %float %sum %large
            %result = OpConvertFToU %uint %back",
        ..Kernel::default()
    };
    kernel.gives([0, 0, 2, 4]);
}

#[test]
fn quantising_rounds_to_a_half_and_flushes_what_is_subnormal() {
    let (declarations, mut body) = choose_float([1.0001, -1e-5, 1e6, 0.25]);
    body += "%y = OpQuantizeToF16 %float %x %result = OpBitcast %uint %y";
    let results = [1.0, -0.0, f32::INFINITY, 0.25].map(f32::to_bits);
    Kernel::of(&body).declaring(&declarations).gives(results);
}

#[test]
fn all_equal_compares_floats_as_numbers() {
    for (values, result) in [([0.0, -0.0, 0.0, -0.0], 1), ([f32::NAN; 4], 0)] {
        let (declarations, mut body) = choose_float(values);
        body += "%same = OpGroupNonUniformAllEqual %bool %c3 %x
            %result = OpSelect %uint %same %c1 %c0";
        let kernel = Kernel {
            head: "OpCapability GroupNonUniformVote OpCapability SignedZeroInfNanPreserve",
            notes: "OpExecutionMode %main SignedZeroInfNanPreserve 32",
            declarations: &declarations,
            body: &body,
            ..Kernel::default()
        };
        kernel.gives([result; 4]);
    }
}

#[test]
fn force_abs_sqrt_applies() {
    let (declarations, mut body) = choose_float([-4.0, 9.0, -16.0, 0.0]);
    body += "%root = OpExtInst %float %glsl Sqrt %x %result = OpConvertFToU %uint %root";
    let kernel = Kernel::of(&body).declaring(&declarations);
    let project = kernel.project(&[2, 3, 4, 0]);
    project.snout("run corpus --option force-abs-sqrt").exits(0);
}
