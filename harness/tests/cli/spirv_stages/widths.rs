//! Numbers of 8, 16 and 64 bits, and how exactly floats are computed.

use super::Kernel;

const HEAD: &str = "OpCapability Int8 OpCapability Int16 OpCapability Float16 OpCapability Float64
    OpCapability DotProduct OpCapability DotProductInputAll OpCapability DotProductInput4x8BitPacked
    OpExtension \"SPV_KHR_integer_dot_product\"";

const TYPES: &str = "%byte = OpTypeInt 8 0 %short = OpTypeInt 16 0
    %half = OpTypeFloat 16 %double = OpTypeFloat 64
    %bytes = OpTypeVector %byte 4 %shorts = OpTypeVector %short 2 %halves = OpTypeVector %half 4
    %two = OpTypeVector %uint 2 %byte_pair = OpTypeStruct %byte %byte
    %c8 = OpConstant %uint 8 %c28 = OpConstant %uint 28";

/// The word of each invocation.
const WORDS: [u32; 4] = [0, 0x1234_5678, 0x8000_ff80, 0xfffe_7f01];

/// A kernel whose `body` starts with `%x`, the invocation's own of `words`.
fn with_words(words: [u32; 4], notes: &str, body: &str, check: impl FnOnce(Kernel<'_>)) {
    let store = |(index, word)| format!("ssbo 0:0 subdata uint {} {word}\n", 4 * index);
    check(Kernel {
        head: HEAD,
        notes,
        declarations: TYPES,
        body: &format!("%x = OpLoad %uint %own\n{body}"),
        script: &words.iter().enumerate().map(store).collect::<String>(),
        ..Kernel::default()
    });
}

#[track_caller]
fn computes(body: &str, expected: fn(u32) -> u32) {
    with_words(WORDS, "", body, |it| drop(it.gives(WORDS.map(expected))));
}

#[test]
fn bit_casts_put_the_first_component_lowest() {
    computes(
        "%v = OpBitcast %bytes %x %turned = OpVectorShuffle %bytes %v %v 1 2 3 0
        %s = OpBitcast %shorts %turned %result = OpBitcast %uint %s",
        |x| x.rotate_right(8),
    );
    computes(
        "%both = OpCompositeConstruct %two %id %x %d = OpBitcast %double %both
        %h = OpBitcast %halves %d %turned = OpVectorShuffle %halves %h %h 3 2 1 0
        %wide = OpBitcast %ulong %turned %result = OpUConvert %uint %wide",
        |x| x.rotate_right(16),
    );
}

#[test]
fn extended_arithmetic_works_on_bytes() {
    let second = |op| {
        format!(
            "%v = OpBitcast %bytes %x
            %p = OpCompositeExtract %byte %v 0 %q = OpCompositeExtract %byte %v 1
            %both = Op{op} %byte_pair %p %q %second = OpCompositeExtract %byte %both 1
            %result = OpUConvert %uint %second"
        )
    };
    computes(&second("UMulExtended"), |x| {
        ((x & 255) * (x >> 8 & 255)) >> 8
    });
    computes(&second("SMulExtended"), |x| {
        (i32::from(x as i8) * i32::from((x >> 8) as i8)) as u32 >> 8 & 255
    });
    computes(&second("IAddCarry"), |x| ((x & 255) + (x >> 8 & 255)) >> 8);
}

/// Vulkan allows these only on a device with maintenance 9, so `spirv-val` refuses the given module.
#[test]
fn bit_operations_work_at_every_width() {
    fn wide(x: u32) -> u64 {
        u64::from(x) << 28
    }
    let start = "%s = OpUConvert %short %x %l = OpUConvert %ulong %x
        %w = OpShiftLeftLogical %ulong %l %c28";
    type Expected = fn(u32) -> u64;
    let cases: [(&str, &str, Expected); 9] = [
        ("%ulong", "OpBitCount %ulong %w", |x| x.count_ones().into()),
        ("%byte", "OpBitCount %byte %s", |x| {
            (x as u16).count_ones().into()
        }),
        ("%short", "OpBitReverse %short %s", |x| {
            (x as u16).reverse_bits().into()
        }),
        ("%ulong", "OpBitReverse %ulong %w", |x| {
            wide(x).reverse_bits()
        }),
        ("%ulong", "OpBitFieldSExtract %ulong %w %c28 %c8", |x| {
            x as i8 as u64
        }),
        ("%short", "OpBitFieldSExtract %short %s %c8 %c8", |x| {
            ((x as i16 >> 8) as u16).into()
        }),
        ("%ulong", "OpBitFieldInsert %ulong %l %l %c28 %c8", |x| {
            u64::from(x) & !wide(255) | wide(x & 255)
        }),
        (
            "%ulong",
            "OpExtInst %ulong %glsl FindILsb %w",
            |x| match x {
                0 => u64::MAX,
                _ => wide(x).trailing_zeros().into(),
            },
        ),
        ("%ulong", "OpExtInst %ulong %glsl FindSMsb %w", |x| {
            wide(x).checked_ilog2().map_or(u64::MAX, u64::from)
        }),
    ];
    for (ty, operation, expected) in cases {
        let widen = if ty == "%ulong" {
            "CopyObject"
        } else {
            "UConvert"
        };
        let body = format!(
            "{start} %y = {operation} %all = Op{widen} %ulong %y %both = OpBitcast %two %all
            %low = OpCompositeExtract %uint %both 0 %high = OpCompositeExtract %uint %both 1
            %thrice = OpIMul %uint %high %c3 %result = OpIAdd %uint %low %thrice"
        );
        let folded = |it: u64| (it as u32).wrapping_add(((it >> 32) as u32).wrapping_mul(3));
        with_words(WORDS, "", &body, |kernel| {
            let project = kernel.project(&WORDS.map(expected).map(folded));
            project
                .snout("run corpus --validate")
                .exits(0)
                .says("1 passed");
        });
    }
}

#[test]
fn dot_products_extend_by_their_own_signs_and_saturate() {
    fn dot(x: u32, first: fn(u8) -> i32, second: fn(u8) -> i32) -> i32 {
        let pairs = x.to_le_bytes().into_iter().zip((!x).to_le_bytes());
        pairs.map(|(a, b)| first(a) * second(b)).sum()
    }
    fn signed(byte: u8) -> i32 {
        (byte as i8).into()
    }
    computes(
        "%y = OpNot %uint %x %result = OpSUDot %uint %x %y PackedVectorFormat4x8Bit",
        |x| dot(x, signed, i32::from) as u32,
    );
    computes(
        "%y = OpNot %uint %x %v = OpBitcast %bytes %x %w = OpBitcast %bytes %y
        %result = OpSDotAccSat %uint %v %w %x",
        |x| dot(x, signed, signed).saturating_add(x as i32) as u32,
    );
    computes(
        "%result = OpUDotAccSat %uint %x %x %x PackedVectorFormat4x8Bit",
        |x| x.saturating_add(x.to_le_bytes().map(|it| u32::from(it).pow(2)).iter().sum()),
    );
}

#[test]
fn a_small_selector_matches_a_negative_label() {
    let kernel = Kernel {
        head: "OpCapability Int8",
        declarations: "%char = OpTypeInt 8 1",
        body: "%down = OpSNegate %uint %id %small = OpSConvert %char %down
            OpSelectionMerge %end None OpSwitch %small %end -2 %case
            %case = OpLabel OpBranch %end
            %end = OpLabel %result = OpPhi %uint %c1 %entry %c10 %case",
        ..Kernel::default()
    };
    kernel.gives([1, 1, 10, 1]);
}

#[test]
fn a_conversion_rounds_in_the_direction_of_its_decoration() {
    // Halves are 2^-10 apart above 1, and the greatest is 65504.
    let words = [1.0007_f32, -1.0002, 70000.0, -1e-10].map(f32::to_bits);
    let body = "%f = OpBitcast %float %x %h = OpFConvert %half %f
        %bits = OpBitcast %short %h %result = OpUConvert %uint %bits";
    for (mode, expected) in [
        ("RTE", [0x3c01, 0xbc00, 0x7c00, 0x8000]),
        ("RTZ", [0x3c00, 0xbc00, 0x7bff, 0x8000]),
        ("RTP", [0x3c01, 0xbc00, 0x7c00, 0x8000]),
        ("RTN", [0x3c00, 0xbc01, 0x7bff, 0x8001]),
    ] {
        let notes = format!("OpDecorate %h FPRoundingMode {mode}");
        with_words(words, &notes, body, |kernel| {
            let said = kernel.project(&expected).snout("run corpus --validate");
            said.exits(0).says("1 passed");
        });
    }
}

#[test]
fn relaxed_precision_is_that_of_halves_only_on_request() {
    // A half has 11 bits, so 47 * 47 = 2209 becomes the even 2208.
    let words = [3.0_f32, 47.0, 300.0, 0.5];
    let body = "%f = OpBitcast %float %x %square = OpFMul %float %f %f
        %result = OpBitcast %uint %square";
    let notes = "OpDecorate %square RelaxedPrecision";
    with_words(words.map(f32::to_bits), notes, body, |kernel| {
        kernel.gives(words.map(|it| (it * it).to_bits()));
        let project = kernel.project(&[9.0, 2208.0, f32::INFINITY, 0.25].map(f32::to_bits));
        let said = project.snout("run corpus --validate --option mediump-half");
        said.exits(0).says("1 passed");
    });
}

#[test]
fn a_wide_exponent_is_not_cut_to_its_low_bits() {
    let body = "%both = OpCompositeConstruct %two %c3 %x %e = OpBitcast %ulong %both
        %ten = OpConvertUToF %float %c10 %f = OpExtInst %float %glsl Ldexp %ten %e
        %result = OpBitcast %uint %f";
    with_words(WORDS, "", body, |kernel| {
        let project = kernel.project(&[80.0, f32::INFINITY, 0.0, 0.0].map(f32::to_bits));
        project.snout("run corpus").exits(0).says("1 passed");
    });
}
