//! The 64-bit lowerings against Rust's own `i64`, `u64` and `f64`.

use snout_compiler::ir::Type;

use crate::kernel::{self, Case, GROUP_SIZE};
use crate::operands;

/// A Rust type that stands for a GLSL one.
trait Scalar: Copy {
    const TYPE: Type;
    /// The GLSL that makes one from `bits`, a `uvec2`, and the `uvec2` of the bits of `value`.
    const DECODE: &str;
    const ENCODE: &str;
    fn decode(bits: u64) -> Self;
    fn encode(self) -> u64;
}

macro_rules! scalars {
    ($($rust:ty: $ty:ident, $glsl_decode:literal, $glsl_encode:literal,
       $decode:expr, $encode:expr;)*) => {$(
        impl Scalar for $rust {
            const TYPE: Type = Type::$ty;
            const DECODE: &str = $glsl_decode;
            const ENCODE: &str = $glsl_encode;
            fn decode(bits: u64) -> Self {
                $decode(bits)
            }
            fn encode(self) -> u64 {
                $encode(self)
            }
        }
    )*};
}

scalars! {
    bool: Bool, "(bits.x != 0u)", "uvec2(value, 0u)", |bits| bits != 0, u64::from;
    u32: I32, "bits.x", "uvec2(value, 0u)", |bits| bits as u32, u64::from;
    i32: I32, "int(bits.x)", "uvec2(value, 0u)", |bits| bits as i32, |n| u64::from(n as u32);
    u64: I64, "packUint2x32(bits)", "unpackUint2x32(value)", u64::from, u64::from;
    i64: I64, "packInt2x32(ivec2(bits))", "uvec2(unpackInt2x32(value))",
        u64::cast_signed, i64::cast_unsigned;
    f32: F32, "uintBitsToFloat(bits.x)", "uvec2(floatBitsToUint(value), 0u)",
        |bits| f32::from_bits(bits as u32), |x: f32| u64::from(x.to_bits());
    f64: F64, "packDouble2x32(bits)", "unpackDouble2x32(value)", f64::from_bits, f64::to_bits;
}

/// Each option alone, both, and both without the clean-up that follows them.
const CONFIGURATIONS: [&[&str]; 4] = [
    &["exact-math", "lower-int64", "lower-fp64"],
    &["exact-math", "lower-int64", "lower-fp64", "optimize=false"],
    &["exact-math", "lower-int64"],
    &["exact-math", "lower-fp64"],
];

/// The configurations after the first run the same routines, so a part of the cases will do.
const CASES_OF_OTHER_CONFIGURATIONS: usize = 2_000;

/// A shader that evaluates `expression` of the operands `a`, `b` and `c`.
fn shader(expression: &str, decoders: &[&str], encoder: &str) -> String {
    let define = |(place, (decoder, name)): (usize, (&&str, char))| {
        let operand = decoder.replace("bits", &format!("operands[{place}]"));
        format!("#define {name} {operand}\n")
    };
    let definitions: String = decoders.iter().zip('a'..).enumerate().map(define).collect();
    let result = encoder.replace("value", expression);
    format!(
        "#version 450
         #extension GL_ARB_gpu_shader_int64 : require
         layout(local_size_x = {GROUP_SIZE}) in;
         layout(std430) buffer Cases {{ uvec2 cases[][4]; }};
         double significand(double x) {{ int e; return frexp(x, e); }}
         int exponent(double x) {{ int e; frexp(x, e); return e; }}
         {definitions}
         void main() {{
             uvec2 operands[4] = cases[gl_GlobalInvocationID.x];
             cases[gl_GlobalInvocationID.x][3] = {result};
         }}"
    )
}

/// Panics if the module declares a type that one of the options should have lowered.
fn assert_lowered(words: &[u32], options: &[&str]) {
    for (op, operands) in kernel::instructions(words) {
        let option = match (op, operands) {
            (spirv::Op::TypeInt, [_, 64, ..]) => "lower-int64",
            (spirv::Op::TypeFloat, [_, 64, ..]) => "lower-fp64",
            _ => continue,
        };
        assert!(!options.contains(&option), "{option} left its type");
    }
}

fn check(name: &str, text: &str, types: &[Type], result: Type, expected: fn(Case) -> u64) {
    for (number, options) in CONFIGURATIONS.into_iter().enumerate() {
        let words = kernel::compile(text, &kernel::pipeline(options));
        assert_lowered(&words, options);
        let (step, count) = match number {
            0 => (1, usize::MAX),
            _ => (11, CASES_OF_OTHER_CONFIGURATIONS),
        };
        let cases = operands::cases(types).step_by(step).take(count);
        kernel::check(
            &format!("{name} with {options:?}"),
            &words,
            result,
            cases,
            expected,
        );
    }
}

/// Makes a test of each row: a GLSL expression, and the Rust one that must equal it.
macro_rules! operations {
    ($($name:ident $glsl:literal ($($operand:ident: $ty:ty),*) -> $result:ty = $rust:expr;)*) => {$(
        #[test]
        fn $name() {
            let text = shader($glsl, &[$(<$ty>::DECODE),*], <$result>::ENCODE);
            check($glsl, &text, &[$(<$ty>::TYPE),*], <$result>::TYPE, |[$($operand,)* ..]| {
                $(let $operand = <$ty>::decode($operand);)*
                <$result>::encode($rust)
            });
        }
    )*};
}

operations! {
    iadd "a + b" (a: u64, b: u64) -> u64 = a.wrapping_add(b);
    isub "a - b" (a: u64, b: u64) -> u64 = a.wrapping_sub(b);
    imul "a * b" (a: u64, b: u64) -> u64 = a.wrapping_mul(b);
    udiv "a / b" (a: u64, b: u64) -> u64 = a.checked_div(b).unwrap_or(u64::MAX);
    urem "a % b" (a: u64, b: u64) -> u64 = a.checked_rem(b).unwrap_or(a);
    idiv "a / b" (a: i64, b: i64) -> i64 = if b == 0 { -1 } else { a.wrapping_div(b) };
    irem "a % b" (a: i64, b: i64) -> i64 = if b == 0 { a } else { a.wrapping_rem(b) };
    ineg "-a" (a: i64) -> i64 = a.wrapping_neg();
    iabs "abs(a)" (a: i64) -> i64 = a.wrapping_abs();
    isign "sign(a)" (a: i64) -> i64 = a.signum();
    imin "min(a, b)" (a: i64, b: i64) -> i64 = a.min(b);
    imax "max(a, b)" (a: i64, b: i64) -> i64 = a.max(b);
    umin "min(a, b)" (a: u64, b: u64) -> u64 = a.min(b);
    umax "max(a, b)" (a: u64, b: u64) -> u64 = a.max(b);
    ilt "a < b" (a: i64, b: i64) -> bool = a < b;
    ige "a >= b" (a: i64, b: i64) -> bool = a >= b;
    ult "a < b" (a: u64, b: u64) -> bool = a < b;
    uge "a >= b" (a: u64, b: u64) -> bool = a >= b;
    ieq "a == b" (a: u64, b: u64) -> bool = a == b;
    ine "a != b" (a: u64, b: u64) -> bool = a != b;
    and "a & b" (a: u64, b: u64) -> u64 = a & b;
    or "a | b" (a: u64, b: u64) -> u64 = a | b;
    xor "a ^ b" (a: u64, b: u64) -> u64 = a ^ b;
    not "~a" (a: u64) -> u64 = !a;
    select "a ? b : c" (a: bool, b: u64, c: u64) -> u64 = if a { b } else { c };
    ishl "a << b" (a: u64, b: u32) -> u64 = a.wrapping_shl(b);
    ishr "a >> b" (a: i64, b: u32) -> i64 = a.wrapping_shr(b);
    ushr "a >> b" (a: u64, b: u32) -> u64 = a.wrapping_shr(b);
    shift_by_int64 "a << b" (a: u64, b: u64) -> u64 = a.wrapping_shl(b as u32);

    fadd "a + b" (a: f64, b: f64) -> f64 = a + b;
    fsub "a - b" (a: f64, b: f64) -> f64 = a - b;
    fmul "a * b" (a: f64, b: f64) -> f64 = a * b;
    fdiv "a / b" (a: f64, b: f64) -> f64 = a / b;
    ffma "fma(a, b, c)" (a: f64, b: f64, c: f64) -> f64 = a.mul_add(b, c);
    fsqrt "sqrt(a)" (a: f64) -> f64 = a.sqrt();
    frsq "inversesqrt(a)" (a: f64) -> f64 = 1.0 / a.sqrt();
    fmod "mod(a, b)" (a: f64, b: f64) -> f64 = a - b * (a / b).floor();
    fneg "-a" (a: f64) -> f64 = -a;
    fabs "abs(a)" (a: f64) -> f64 = a.abs();
    fsign "sign(a)" (a: f64) -> f64 = if a == 0.0 || a.is_nan() { 0.0 } else { a.signum() };
    fmin "min(a, b)" (a: f64, b: f64) -> f64 = lesser(a, b);
    fmax "max(a, b)" (a: f64, b: f64) -> f64 = -lesser(-a, -b);
    fsat "clamp(a, 0.0, 1.0)" (a: f64) -> f64 = if a > 0.0 { a.min(1.0) } else { 0.0 };
    ffloor "floor(a)" (a: f64) -> f64 = a.floor();
    fceil "ceil(a)" (a: f64) -> f64 = a.ceil();
    ftrunc "trunc(a)" (a: f64) -> f64 = a.trunc();
    fround "roundEven(a)" (a: f64) -> f64 = a.round_ties_even();
    ffract "fract(a)" (a: f64) -> f64 = a - a.floor();
    fldexp "ldexp(a, b)" (a: f64, b: i32) -> f64 = libm::ldexp(a, b);
    frexp_sig "significand(a)" (a: f64) -> f64 = libm::frexp(a).0;
    frexp_exp "exponent(a)" (a: f64) -> i32 = libm::frexp(a).1;
    flt "a < b" (a: f64, b: f64) -> bool = a < b;
    fge "a >= b" (a: f64, b: f64) -> bool = a >= b;
    feq "a == b" (a: f64, b: f64) -> bool = a == b;
    fne "a != b" (a: f64, b: f64) -> bool = a != b;
    fisnan "isnan(a)" (a: f64) -> bool = a.is_nan();
    fisinf "isinf(a)" (a: f64) -> bool = a.is_infinite();

    f32_to_f64 "double(a)" (a: f32) -> f64 = a.into();
    f32_to_i64 "int64_t(a)" (a: f32) -> i64 = a as i64;
    f32_to_u64 "uint64_t(a)" (a: f32) -> u64 = a as u64;
    f64_to_f32 "float(a)" (a: f64) -> f32 = a as f32;
    f64_to_i32 "int(a)" (a: f64) -> i32 = a as i32;
    f64_to_u32 "uint(a)" (a: f64) -> u32 = a as u32;
    f64_to_i64 "int64_t(a)" (a: f64) -> i64 = a as i64;
    f64_to_u64 "uint64_t(a)" (a: f64) -> u64 = a as u64;
    i32_to_f64 "double(a)" (a: i32) -> f64 = a.into();
    i32_to_i64 "int64_t(a)" (a: i32) -> i64 = a.into();
    u32_to_f64 "double(a)" (a: u32) -> f64 = a.into();
    u32_to_u64 "uint64_t(a)" (a: u32) -> u64 = a.into();
    i64_to_f32 "float(a)" (a: i64) -> f32 = a as f32;
    i64_to_f64 "double(a)" (a: i64) -> f64 = a as f64;
    i64_to_i32 "int(a)" (a: i64) -> i32 = a as i32;
    u64_to_f32 "float(a)" (a: u64) -> f32 = a as f32;
    u64_to_f64 "double(a)" (a: u64) -> f64 = a as f64;
    double_bits "doubleBitsToUint64(a)" (a: f64) -> u64 = a.to_bits();
    bits_double "uint64BitsToDouble(a)" (a: u64) -> f64 = f64::from_bits(a);
}

/// `f64::min`, which may give either zero, with -0 taken as less than +0. The processor's own
/// minimum may also give NaN for a signalling one.
fn lesser(a: f64, b: f64) -> f64 {
    let numbers = [a, b].into_iter().filter(|x| !x.is_nan());
    numbers.min_by(f64::total_cmp).unwrap_or(f64::NAN)
}

#[test]
fn shifts_take_every_count_from_0_to_255() {
    type Shift = fn(u64, u32) -> u64;
    let shifts: [(&str, Shift); 3] = [
        ("a << COUNT", u64::wrapping_shl),
        ("a >> COUNT", u64::wrapping_shr),
        ("uint64_t(int64_t(a) >> COUNT)", |a, n| {
            (a as i64).wrapping_shr(n) as u64
        }),
    ];
    let values = operands::edges(Type::I64);
    let pipeline = kernel::pipeline(CONFIGURATIONS[0]);
    for (expression, shift) in shifts {
        let compile = |count: &str| {
            let expression = expression.replace("COUNT", count);
            let text = shader(&expression, &[u64::DECODE, u32::DECODE], u64::ENCODE);
            kernel::compile(&text, &pipeline)
        };
        let by_variable = compile("b");
        for count in 0..=255 {
            for words in [&by_variable, &compile(&count.to_string())] {
                let cases = values.iter().map(|&a| [a, count, 0, 0]);
                kernel::check(expression, words, Type::I64, cases, |[a, n, ..]| {
                    shift(a, n as u32)
                });
            }
        }
    }
}
