//! The table of built-in functions, but for those of samplers, images and subgroups.
//!
//! [`prototype`](super::prototype) explains the notation. A row need not mention the versions and
//! extensions that its types imply: a `double` overload exists only where doubles do.

use std::f64::consts::PI;

use smallvec::smallvec;

use super::availability::{ALWAYS, COMPAT, DESKTOP, When, since, when, with};
use super::overload::Expansion::{self, *};
use super::overload::Scan;
use crate::Stage;
use crate::front::formulas::*;
use crate::front::glsl::dialect::NEVER;
use crate::front::glsl::extensions::Extension::*;
use crate::front::glsl::features;
use crate::front::integers::*;
use crate::front::num::{Num, Nums, Tensor};
use crate::interface::reflection::ScalarType::{self, *};
use crate::ir::IntrinsicKind::{
    AtomicAdd, AtomicAnd, AtomicCompareSwap, AtomicExchange, AtomicLoad, AtomicOr, AtomicStore,
    AtomicUMax, AtomicUMin, AtomicXor, Barrier, BeginInterlock, Clock, Ddx, DdxCoarse, DdxFine,
    Ddy, DdyCoarse, DdyFine, EmitVertex, EndInterlock, EndPrimitive, GroupMemoryBarrier, IsHelper,
    MemoryBarrier,
};
use crate::ir::Op::*;

/// A generic prototype, the types that its `T` stands for, and when it exists.
pub(super) struct Row {
    pub(super) prototype: &'static str,
    pub(super) scalars: Scalars,
    pub(super) when: When,
    pub(super) expansion: Expansion,
}

pub(super) const fn row(
    prototype: &'static str,
    scalars: Scalars,
    when: When,
    expansion: Expansion,
) -> Row {
    Row {
        prototype,
        scalars,
        when,
        expansion,
    }
}

pub(super) type Scalars = &'static [ScalarType];

const FLOAT: Scalars = &[Float];
const SHORT: Scalars = &[Float, Float16];
const REAL: Scalars = &[Float, Double, Float16];
const INT8: Scalars = &[Int8, Uint8];
const INT16: Scalars = &[Int16, Uint16];
const INT32: Scalars = &[Int, Uint];
const INT64: Scalars = &[Int64, Uint64];
/// The integers that are not of 32 bits.
const SIZED: Scalars = &[Int64, Uint64, Int8, Uint8, Int16, Uint16];
pub(super) const WORD: Scalars = &[Float, Int, Uint];
const TRINARY_TYPES: Scalars = &[Float, Int, Uint, Float16, Int16, Uint16];
const SIGNED: Scalars = &[Int, Int64, Int8, Int16];
const INTEGER: Scalars = &[Int, Uint, Int64, Uint64, Int8, Uint8, Int16, Uint16];
#[rustfmt::skip]
pub(super) const NUMBER: Scalars =
    &[Float, Double, Int, Uint, Int64, Uint64, Float16, Int8, Uint8, Int16, Uint16];
#[rustfmt::skip]
pub(super) const ANY: Scalars =
    &[Float, Double, Int, Uint, Int64, Uint64, Bool, Float16, Int8, Uint8, Int16, Uint16];
/// For a prototype that has no `T`.
pub(super) const ONCE: Scalars = FLOAT;

const V120: When = since(120, 300, &[]);
const V130: When = since(130, 300, &[]);
const V460: When = since(460, NEVER, &[]);
const INTEGERS: When = since(130, 300, &[EXT_gpu_shader4]);
/// The specification has these from 1.30, but drivers accept them earlier and shaders count on it.
const INTEGER_BOUNDS: When = since(110, 300, &[]);
const INTEGER_MIX: When = since(450, 310, &[EXT_shader_integer_mix, ARB_ES3_1_compatibility]);
const TRINARY: When = with(&[AMD_shader_trinary_minmax]);
const SHADER5: When = since(
    400,
    320,
    &[ARB_gpu_shader5, EXT_gpu_shader5, OES_gpu_shader5],
);
const BIT_FUNCTIONS: When = since(400, 310, &[ARB_gpu_shader5, MESA_shader_integer_functions]);
const BIT_ENCODING: When = since(330, 300, &[ARB_shader_bit_encoding, ARB_gpu_shader5]);
const PACK_2X16: When = since(420, 300, &[ARB_shading_language_packing]);
const UNORM_2X16: When = since(400, 300, &[ARB_shading_language_packing, ARB_gpu_shader5]);
const PACK_4X8: When = since(400, 310, &[ARB_shading_language_packing, ARB_gpu_shader5]);
const ATOMICS: When = since(
    430,
    310,
    &[ARB_shader_storage_buffer_object, ARB_compute_shader],
);
const COUNTERS: When = since(420, 310, &[ARB_shader_atomic_counters]);
const COUNTER_OPS: When = with(&[ARB_shader_atomic_counter_ops]);
const MEMORY_BARRIER: When = since(420, 310, &[ARB_shader_image_load_store]);
const NOISE: When = DESKTOP.not_in_vulkan();
const NARROW_BARRIERS: When = since(430, 310, &[ARB_compute_shader]);
const EXPLICIT: When = when(features::EXPLICIT_TYPES);
const DOT: When = with(&[EXT_integer_dot_product]);
const SCOPES: When = when(features::MEMORY_SCOPES);
const DEMOTE: When = when(features::DEMOTE).in_fragment();
const INTERLOCK: When = with(&[ARB_fragment_shader_interlock]).in_fragment();
const CLOCK: When = with(&[ARB_shader_clock]);
const WIDE_ATOMICS: When = with(&[NV_shader_atomic_int64, EXT_shader_atomic_int64]);
const FLOAT_ATOMICS: When = with(&[NV_shader_atomic_float, EXT_shader_atomic_float]);
const REAL_ATOMICS: When = with(&[EXT_shader_atomic_float]);
const MORE_REAL_ATOMICS: When = with(&[EXT_shader_atomic_float2]);
const FLOAT_EXCHANGE: When = with(&[
    NV_shader_atomic_float,
    EXT_shader_atomic_float,
    INTEL_shader_atomic_float_minmax,
]);
const FLOAT_BOUNDS: When = with(&[EXT_shader_atomic_float2, INTEL_shader_atomic_float_minmax]);
const FLOAT_SWAP: When = with(&[INTEL_shader_atomic_float_minmax]);
const COMPAT_VERTEX: When = COMPAT.only_in(&[Stage::Vertex]);
const GEOMETRY: When = ALWAYS.only_in(&[Stage::Geometry]);
const STREAMS: When = since(400, NEVER, &[ARB_gpu_shader5]).only_in(&[Stage::Geometry]);
const GROUPS: When = ALWAYS.only_in(&[Stage::TessControl, Stage::Compute]);
const COMPUTE: When = ALWAYS.only_in(&[Stage::Compute]);
const DERIVATIVES: When = since(110, 300, &[OES_standard_derivatives]).with_quads();
const FINE_DERIVATIVES: When = since(450, NEVER, &[ARB_derivative_control]).with_quads();
const INTERPOLATION: When = since(
    400,
    320,
    &[ARB_gpu_shader5, OES_shader_multisample_interpolation],
)
.in_fragment();

fn packed<'a>(a: &[Tensor<'a>]) -> Nums<'a> {
    let bits = a[0][0].scalar.bits() * a[0].len() as u32;
    reinterpret(&a[0], ScalarType::integer(bits, false))
}

/// A count or a place of bits, as a signed integer that is as wide as the number that has them.
fn as_wide_as<'a>(a: &[Num<'a>], count: Num<'a>) -> Num<'a> {
    count.convert(ScalarType::integer(a[0].scalar.bits(), true))
}

/// The high and the low half of a product of 64-bit integers.
fn long_product<'a>(a: &[Num<'a>]) -> [Num<'a>; 2] {
    let [low, high] = full_product(a);
    [high, low]
}

/// `frexp` with a 16-bit exponent.
fn short_frexp<'a>(a: &[Num<'a>]) -> [Num<'a>; 2] {
    let [significand, exponent] = frexp(a);
    [significand, exponent.retyped(Int).convert(Int16)]
}

/// The dot product of two vectors, or of two words of bytes, added to any third argument.
fn integer_product<'a>(a: &[Tensor<'a>]) -> Nums<'a> {
    let result = a[0][0].scalar.widened();
    let product = match (&a[0][..], &a[1][..]) {
        (&[x], &[y]) => packed_dot(x, y, result),
        (x, y) => integer_dot(x, y, result),
    };
    smallvec![match a.get(2) {
        Some(sum) => saturating_add(sum[0], product.retyped(sum[0].scalar)),
        None => product,
    }]
}

#[rustfmt::skip]
pub(super) const FUNCTIONS: &[Row] = &[
    // Angles and trigonometry.
    row("Tn radians(Tn)",  SHORT, ALWAYS, Each(|a| a[0] * (PI / 180.0))),
    row("Tn degrees(Tn)",  SHORT, ALWAYS, Each(|a| a[0] * (180.0 / PI))),
    row("Tn sin(Tn)",      SHORT, ALWAYS, Op(FSin)),
    row("Tn cos(Tn)",      SHORT, ALWAYS, Op(FCos)),
    row("Tn tan(Tn)",      SHORT, ALWAYS, Op(FTan)),
    row("Tn asin(Tn)",     SHORT, ALWAYS, Op(FAsin)),
    row("Tn acos(Tn)",     SHORT, ALWAYS, Op(FAcos)),
    row("Tn atan(Tn)",     SHORT, ALWAYS, Op(FAtan)),
    row("Tn atan(Tn, Tn)", SHORT, ALWAYS, Op(FAtan2)),
    row("Tn sinh(Tn)",     SHORT, V130, Op(FSinh)),
    row("Tn cosh(Tn)",     SHORT, V130, Op(FCosh)),
    row("Tn tanh(Tn)",     SHORT, V130, Op(FTanh)),
    row("Tn asinh(Tn)",    SHORT, V130, Op(FAsinh)),
    row("Tn acosh(Tn)",    SHORT, V130, Op(FAcosh)),
    row("Tn atanh(Tn)",    SHORT, V130, Op(FAtanh)),

    // Exponentials.
    row("Tn pow(Tn, Tn)",     SHORT, ALWAYS, Op(FPow)),
    row("Tn exp(Tn)",         SHORT, ALWAYS, Op(FExp)),
    row("Tn log(Tn)",         SHORT, ALWAYS, Op(FLog)),
    row("Tn exp2(Tn)",        SHORT, ALWAYS, Op(FExp2)),
    row("Tn log2(Tn)",        SHORT, ALWAYS, Op(FLog2)),
    row("Tn sqrt(Tn)",        REAL, ALWAYS, Root(FSqrt)),
    row("Tn inversesqrt(Tn)", REAL, ALWAYS, Root(FRsq)),

    // Common functions.
    row("Tn abs(Tn)",                REAL, ALWAYS, Op(FAbs)),
    row("Tn abs(Tn)",                SIGNED, INTEGERS, Op(IAbs)),
    row("Tn sign(Tn)",               REAL, ALWAYS, Op(FSign)),
    row("Tn sign(Tn)",               SIGNED, INTEGERS, Op(ISign)),
    row("Tn floor(Tn)",              REAL, ALWAYS, Op(FFloor)),
    row("Tn ceil(Tn)",               REAL, ALWAYS, Op(FCeil)),
    row("Tn fract(Tn)",              REAL, ALWAYS, Op(FFract)),
    row("Tn trunc(Tn)",              REAL, V130, Op(FTrunc)),
    row("Tn truncate(Tn)",           FLOAT, with(&[EXT_gpu_shader4]), Op(FTrunc)),
    row("Tn round(Tn)",              REAL, INTEGERS, Op(FRound)),
    row("Tn roundEven(Tn)",          REAL, V130, Op(FRound)),
    row("Tn mod(Tn, Tn)",            REAL, ALWAYS, Each(modulo)),
    row("Tv mod(Tv, T)",             REAL, ALWAYS, Each(modulo)),
    row("Tn modf(Tn, out Tn)",       REAL, V130, Pair(modf)),
    row("Tn min(Tn, Tn)",            REAL, ALWAYS, Each(min)),
    row("Tv min(Tv, T)",             REAL, ALWAYS, Each(min)),
    row("Tn min(Tn, Tn)",            INTEGER, INTEGER_BOUNDS, Each(min)),
    row("Tv min(Tv, T)",             INTEGER, INTEGER_BOUNDS, Each(min)),
    row("Tn max(Tn, Tn)",            REAL, ALWAYS, Each(max)),
    row("Tv max(Tv, T)",             REAL, ALWAYS, Each(max)),
    row("Tn max(Tn, Tn)",            INTEGER, INTEGER_BOUNDS, Each(max)),
    row("Tv max(Tv, T)",             INTEGER, INTEGER_BOUNDS, Each(max)),
    row("Tn clamp(Tn, Tn, Tn)",      REAL, ALWAYS, Each(clamp)),
    row("Tv clamp(Tv, T, T)",        REAL, ALWAYS, Each(clamp)),
    row("Tn clamp(Tn, Tn, Tn)",      INTEGER, INTEGER_BOUNDS, Each(clamp)),
    row("Tv clamp(Tv, T, T)",        INTEGER, INTEGER_BOUNDS, Each(clamp)),
    row("Tn min3(Tn, Tn, Tn)",       TRINARY_TYPES, TRINARY, Each(|a| a[0].min(a[1]).min(a[2]))),
    row("Tn max3(Tn, Tn, Tn)",       TRINARY_TYPES, TRINARY, Each(|a| a[0].max(a[1]).max(a[2]))),
    row("Tn mid3(Tn, Tn, Tn)",       TRINARY_TYPES, TRINARY, Each(median)),
    row("Tn mix(Tn, Tn, Tn)",        REAL, ALWAYS, Each(mix)),
    row("Tv mix(Tv, Tv, T)",         REAL, ALWAYS, Each(mix)),
    row("Tn mix(Tn, Tn, Bn)",        REAL, V130, Each(pick)),
    row("Tn mix(Tn, Tn, Bn)",        &[Int, Uint, Bool], INTEGER_MIX, Each(pick)),
    row("Tn mix(Tn, Tn, Bn)",        SIZED, ALWAYS, Each(pick)),
    row("Tn step(Tn, Tn)",           REAL, ALWAYS, Each(step)),
    row("Tv step(T, Tv)",            REAL, ALWAYS, Each(step)),
    row("Tn smoothstep(Tn, Tn, Tn)", REAL, ALWAYS, Each(smoothstep)),
    row("Tv smoothstep(T, T, Tv)",   REAL, ALWAYS, Each(smoothstep)),
    row("Bn isnan(Tn)",              REAL, V130, Op(FIsNan)),
    row("Bn isinf(Tn)",              REAL, V130, Op(FIsInf)),
    row("Tn fma(Tn, Tn, Tn)",        FLOAT, SHADER5, Op(FFma)),
    row("Tn fma(Tn, Tn, Tn)",        &[Double, Float16], ALWAYS, Op(FFma)),
    row("Tn frexp(Tn, out In)",      FLOAT, BIT_FUNCTIONS, Pair(frexp)),
    row("Tn ldexp(Tn, In)",          FLOAT, BIT_FUNCTIONS, Each(ldexp)),
    row("Tn frexp(Tn, out In)",      &[Double, Float16], ALWAYS, Pair(frexp)),
    row("Tn frexp(Tn, out Jn)",      &[Float16], ALWAYS, Pair(short_frexp)),
    row("Tn ldexp(Tn, In)",          &[Double, Float16], ALWAYS, Op(FLdexp)),

    // Bit patterns.
    row("In floatBitsToInt(Fn)",     ONCE, BIT_ENCODING, Op(FloatBits)),
    row("Un floatBitsToUint(Fn)",    ONCE, BIT_ENCODING, Op(FloatBits)),
    row("Fn intBitsToFloat(In)",     ONCE, BIT_ENCODING, Op(BitsFloat)),
    row("Fn uintBitsToFloat(Un)",    ONCE, BIT_ENCODING, Op(BitsFloat)),
    row("Ln doubleBitsToInt64(Dn)",  ONCE, ALWAYS, Op(DoubleBits)),
    row("Qn doubleBitsToUint64(Dn)", ONCE, ALWAYS, Op(DoubleBits)),
    row("Dn int64BitsToDouble(Ln)",  ONCE, ALWAYS, Op(BitsDouble)),
    row("Dn uint64BitsToDouble(Qn)", ONCE, ALWAYS, Op(BitsDouble)),
    row("Tn float16BitsToInt16(Hn)",  &[Int16], ALWAYS, Op(HalfBits)),
    row("Tn float16BitsToUint16(Hn)", &[Uint16], ALWAYS, Op(HalfBits)),
    row("Hn int16BitsToFloat16(Tn)",  &[Int16], ALWAYS, Op(BitsHalf)),
    row("Hn uint16BitsToFloat16(Tn)", &[Uint16], ALWAYS, Op(BitsHalf)),
    row("Tn halfBitsToInt16(Hn)",     &[Int16], EXPLICIT, Op(HalfBits)),
    row("Tn halfBitsToUint16(Hn)",    &[Uint16], EXPLICIT, Op(HalfBits)),
    row("Hn int16BitsToHalf(Tn)",     &[Int16], EXPLICIT, Op(BitsHalf)),
    row("Hn uint16BitsToHalf(Tn)",    &[Uint16], EXPLICIT, Op(BitsHalf)),

    // Packing.
    row("U packUnorm2x16(F2)",    ONCE, UNORM_2X16, Whole(pack_unorm)),
    row("U packSnorm2x16(F2)",    ONCE, PACK_2X16, Whole(pack_snorm)),
    row("U packUnorm4x8(F4)",     ONCE, PACK_4X8, Whole(pack_unorm)),
    row("U packSnorm4x8(F4)",     ONCE, PACK_4X8, Whole(pack_snorm)),
    row("F2 unpackUnorm2x16(U)",  ONCE, UNORM_2X16, Whole(unpack_unorm::<16>)),
    row("F2 unpackSnorm2x16(U)",  ONCE, PACK_2X16, Whole(unpack_snorm::<16>)),
    row("F4 unpackUnorm4x8(U)",   ONCE, PACK_4X8, Whole(unpack_unorm::<8>)),
    row("F4 unpackSnorm4x8(U)",   ONCE, PACK_4X8, Whole(unpack_snorm::<8>)),
    row("U packHalf2x16(F2)",     ONCE, PACK_2X16, Whole(|a| join(a, PackHalf))),
    row("F2 unpackHalf2x16(U)",   ONCE, PACK_2X16, Whole(unpack_half)),
    row("D packDouble2x32(U2)",   ONCE, ALWAYS, Whole(|a| join(a, PackDouble))),
    row("U2 unpackDouble2x32(D)", ONCE, ALWAYS, Whole(halves)),
    row("L packInt2x32(I2)",      ONCE, ALWAYS, Whole(|a| join(a, Pack64))),
    row("I2 unpackInt2x32(L)",    ONCE, ALWAYS, Whole(halves)),
    row("Q packUint2x32(U2)",     ONCE, ALWAYS, Whole(|a| join(a, Pack64))),
    row("U2 unpackUint2x32(Q)",   ONCE, ALWAYS, Whole(halves)),
    row("U packFloat2x16(H2)",    ONCE, ALWAYS, Whole(packed)),
    row("H2 unpackFloat2x16(U)",  ONCE, ALWAYS, Whole(|a| reinterpret(&a[0], Float16))),
    row("X packInt2x16(T2)",      &[Int16], ALWAYS, Whole(packed)),
    row("Z packInt4x16(T4)",      &[Int16], ALWAYS, Whole(packed)),
    row("X packUint2x16(T2)",     &[Uint16], ALWAYS, Whole(packed)),
    row("Z packUint4x16(T4)",     &[Uint16], ALWAYS, Whole(packed)),
    row("T2 unpackInt2x16(X)",    &[Int16], ALWAYS, Whole(|a| reinterpret(&a[0], Int16))),
    row("T4 unpackInt4x16(Z)",    &[Int16], ALWAYS, Whole(|a| reinterpret(&a[0], Int16))),
    row("T2 unpackUint2x16(X)",   &[Uint16], ALWAYS, Whole(|a| reinterpret(&a[0], Uint16))),
    row("T4 unpackUint4x16(Z)",   &[Uint16], ALWAYS, Whole(|a| reinterpret(&a[0], Uint16))),
    row("X pack16(T2)",           INT8, EXPLICIT, Whole(packed)),
    row("Z pack32(T4)",           INT8, EXPLICIT, Whole(packed)),
    row("X pack32(T2)",           INT16, EXPLICIT, Whole(packed)),
    row("Z pack64(T4)",           INT16, EXPLICIT, Whole(packed)),
    row("X pack64(T2)",           INT32, EXPLICIT, Whole(packed)),
    row("T2 unpack8(X)",          INT8, EXPLICIT, Whole(|a| reinterpret(&a[0], Uint8))),
    row("T4 unpack8(Z)",          INT8, EXPLICIT, Whole(|a| reinterpret(&a[0], Uint8))),
    row("T2 unpack16(X)",         INT16, EXPLICIT, Whole(|a| reinterpret(&a[0], Uint16))),
    row("T4 unpack16(Z)",         INT16, EXPLICIT, Whole(|a| reinterpret(&a[0], Uint16))),
    row("T2 unpack32(X)",         INT32, EXPLICIT, Whole(halves)),

    // Geometry.
    row("T length(Tn)",               REAL, ALWAYS, Whole(length)),
    row("T distance(Tn, Tn)",         REAL, ALWAYS, Whole(distance)),
    row("T dot(Tn, Tn)",              REAL, ALWAYS, Whole(dot)),
    row("T3 cross(T3, T3)",           REAL, ALWAYS, Whole(cross)),
    row("Tn normalize(Tn)",           REAL, ALWAYS, Whole(normalize)),
    row("Tn faceforward(Tn, Tn, Tn)", REAL, ALWAYS, Whole(face_forward)),
    row("Tn reflect(Tn, Tn)",         REAL, ALWAYS, Whole(reflect)),
    row("Tn refract(Tn, Tn, T)",      REAL, ALWAYS, Whole(refract)),
    row("F4 ftransform()",            ONCE, COMPAT_VERTEX, FixedTransform),

    // Matrices.
    row("Tvw matrixCompMult(Tvw, Tvw)", REAL, ALWAYS, Op(FMul)),
    row("Tvw outerProduct(Tw, Tv)",     REAL, V120, Whole(outer_product)),
    row("Twv transpose(Tvw)",           REAL, V120, Whole(transpose)),
    row("T determinant(Tvv)",           REAL, since(150, 300, &[]), Whole(determinant)),
    row("Tvv inverse(Tvv)",             REAL, since(140, 300, &[]), Whole(inverse)),

    // Vector comparisons.
    row("Bv lessThan(Tv, Tv)",         NUMBER, ALWAYS, Each(|a| a[0].less(a[1]))),
    row("Bv lessThanEqual(Tv, Tv)",    NUMBER, ALWAYS, Each(|a| a[1].at_least(a[0]))),
    row("Bv greaterThan(Tv, Tv)",      NUMBER, ALWAYS, Each(|a| a[1].less(a[0]))),
    row("Bv greaterThanEqual(Tv, Tv)", NUMBER, ALWAYS, Each(|a| a[0].at_least(a[1]))),
    row("Bv equal(Tv, Tv)",            ANY, ALWAYS, Each(|a| a[0].equals(a[1]))),
    row("Bv notEqual(Tv, Tv)",         ANY, ALWAYS, Each(|a| a[0].differs(a[1]))),
    row("B any(Bv)",                   ONCE, ALWAYS, Whole(|a| reduce(a, Or))),
    row("B all(Bv)",                   ONCE, ALWAYS, Whole(|a| reduce(a, And))),
    row("Bv not(Bv)",                  ONCE, ALWAYS, Op(Not)),

    // Integers.
    row("Un uaddCarry(Un, Un, out Un)",              ONCE, BIT_FUNCTIONS, Pair(add_carry)),
    row("Un usubBorrow(Un, Un, out Un)",             ONCE, BIT_FUNCTIONS, Pair(sub_borrow)),
    row("void umulExtended(Un, Un, out Un, out Un)", ONCE, BIT_FUNCTIONS, Pair(mul_extended)),
    row("void imulExtended(In, In, out In, out In)", ONCE, BIT_FUNCTIONS, Pair(mul_extended)),
    row("In bitfieldExtract(In, I, I)",              ONCE, BIT_FUNCTIONS, Op(IBitExtract)),
    row("Un bitfieldExtract(Un, I, I)",              ONCE, BIT_FUNCTIONS, Op(UBitExtract)),
    row("Tn bitfieldInsert(Tn, Tn, I, I)",           INT32, BIT_FUNCTIONS, Op(BitInsert)),
    row("Tn bitfieldReverse(Tn)",                    INT32, BIT_FUNCTIONS, Op(BitReverse)),
    row("In bitCount(Tn)",                           INT32, BIT_FUNCTIONS, Op(BitCount)),
    row("In findLSB(Tn)",                            INT32, BIT_FUNCTIONS, Op(FindLsb)),
    row("In findMSB(In)",                            ONCE, BIT_FUNCTIONS, Op(IFindMsb)),
    row("In findMSB(Un)",                            ONCE, BIT_FUNCTIONS, Op(UFindMsb)),
    row("Tn bitfieldReverse(Tn)",                    SIZED, EXPLICIT, Each(bit_reverse)),
    row("Jn bitCount(Tn)",                           SIZED, EXPLICIT, Each(|a| as_wide_as(a, bit_count(a)))),
    row("Jn findLSB(Tn)",                            SIZED, EXPLICIT, Each(|a| as_wide_as(a, find_lsb(a)))),
    row("Jn findMSB(Tn)",                            SIZED, EXPLICIT, Each(|a| as_wide_as(a, find_msb(a)))),
    // As in glslang, a small integer is promoted for these.
    row("Tn bitfieldExtract(Tn, I, I)",              INT64, EXPLICIT, Each(extract_field)),
    row("Tn bitfieldInsert(Tn, Tn, I, I)",           INT64, EXPLICIT, Each(insert_field)),
    row("Qn uaddCarry(Qn, Qn, out Qn)",              ONCE, EXPLICIT, Pair(add_carry)),
    row("Qn usubBorrow(Qn, Qn, out Qn)",             ONCE, EXPLICIT, Pair(sub_borrow)),
    row("void umulExtended(Qn, Qn, out Qn, out Qn)", ONCE, EXPLICIT, Pair(long_product)),
    row("void imulExtended(Ln, Ln, out Ln, out Ln)", ONCE, EXPLICIT, Pair(long_product)),

    // Integer dot products.
    row("W dotEXT(Tv, Tv)",                 INTEGER, DOT, Whole(integer_product)),
    row("W dotEXT(Tv, Kv)",                 SIGNED, DOT, Whole(integer_product)),
    row("W dotEXT(Kv, Tv)",                 SIGNED, DOT, Whole(integer_product)),
    row("W dotAccSatEXT(Tv, Tv, W)",        INTEGER, DOT, Whole(integer_product)),
    row("W dotAccSatEXT(Tv, Kv, W)",        SIGNED, DOT, Whole(integer_product)),
    row("W dotAccSatEXT(Kv, Tv, W)",        SIGNED, DOT, Whole(integer_product)),
    row("T dotPacked4x8EXT(T, T)",          INT32, DOT, Whole(integer_product)),
    row("I dotPacked4x8EXT(I, U)",          ONCE, DOT, Whole(integer_product)),
    row("I dotPacked4x8EXT(U, I)",          ONCE, DOT, Whole(integer_product)),
    row("T dotPacked4x8AccSatEXT(T, T, T)", INT32, DOT, Whole(integer_product)),
    row("I dotPacked4x8AccSatEXT(I, U, I)", ONCE, DOT, Whole(integer_product)),
    row("I dotPacked4x8AccSatEXT(U, I, I)", ONCE, DOT, Whole(integer_product)),

    // Atomics. Each of a variable has a form with a scope and semantics, and a load or a store has
    // no other.
    row("T atomicAdd(memory T, T)",                  INT32, ATOMICS, Atomic(AtomicAdd)),
    row("T atomicMin(memory T, T)",                  INT32, ATOMICS, Atomic(AtomicUMin)),
    row("T atomicMax(memory T, T)",                  INT32, ATOMICS, Atomic(AtomicUMax)),
    row("T atomicAnd(memory T, T)",                  INT32, ATOMICS, Atomic(AtomicAnd)),
    row("T atomicOr(memory T, T)",                   INT32, ATOMICS, Atomic(AtomicOr)),
    row("T atomicXor(memory T, T)",                  INT32, ATOMICS, Atomic(AtomicXor)),
    row("T atomicExchange(memory T, T)",             INT32, ATOMICS, Atomic(AtomicExchange)),
    row("T atomicCompSwap(memory T, T, T)",          INT32, ATOMICS, Atomic(AtomicCompareSwap)),
    row("T atomicAdd(memory T, T)",                  INT64, WIDE_ATOMICS, Atomic(AtomicAdd)),
    row("T atomicMin(memory T, T)",                  INT64, WIDE_ATOMICS, Atomic(AtomicUMin)),
    row("T atomicMax(memory T, T)",                  INT64, WIDE_ATOMICS, Atomic(AtomicUMax)),
    row("T atomicAnd(memory T, T)",                  INT64, WIDE_ATOMICS, Atomic(AtomicAnd)),
    row("T atomicOr(memory T, T)",                   INT64, WIDE_ATOMICS, Atomic(AtomicOr)),
    row("T atomicXor(memory T, T)",                  INT64, WIDE_ATOMICS, Atomic(AtomicXor)),
    row("T atomicExchange(memory T, T)",             INT64, WIDE_ATOMICS, Atomic(AtomicExchange)),
    row("T atomicCompSwap(memory T, T, T)",          INT64, WIDE_ATOMICS, Atomic(AtomicCompareSwap)),
    row("T atomicAdd(memory T, T)",                  FLOAT, FLOAT_ATOMICS, Atomic(AtomicAdd)),
    row("T atomicExchange(memory T, T)",             FLOAT, FLOAT_EXCHANGE, Atomic(AtomicExchange)),
    row("T atomicMin(memory T, T)",                  FLOAT, FLOAT_BOUNDS, Atomic(AtomicUMin)),
    row("T atomicMax(memory T, T)",                  FLOAT, FLOAT_BOUNDS, Atomic(AtomicUMax)),
    row("T atomicCompSwap(memory T, T, T)",          FLOAT, FLOAT_SWAP, Atomic(AtomicCompareSwap)),
    row("T atomicAdd(memory T, T)",                  &[Double], REAL_ATOMICS, Atomic(AtomicAdd)),
    row("T atomicExchange(memory T, T)",             &[Double], REAL_ATOMICS, Atomic(AtomicExchange)),
    row("T atomicAdd(memory T, T)",                  &[Float16], MORE_REAL_ATOMICS, Atomic(AtomicAdd)),
    row("T atomicExchange(memory T, T)",             &[Float16], MORE_REAL_ATOMICS, Atomic(AtomicExchange)),
    row("T atomicMin(memory T, T)",                  &[Float16, Double], MORE_REAL_ATOMICS, Atomic(AtomicUMin)),
    row("T atomicMax(memory T, T)",                  &[Float16, Double], MORE_REAL_ATOMICS, Atomic(AtomicUMax)),
    row("T atomicLoad(memory T)",                    INT32, ATOMICS, Atomic(AtomicLoad)),
    row("T atomicLoad(memory T)",                    INT64, WIDE_ATOMICS, Atomic(AtomicLoad)),
    row("T atomicLoad(memory T)",                    &[Float, Double], REAL_ATOMICS, Atomic(AtomicLoad)),
    row("T atomicLoad(memory T)",                    &[Float16], MORE_REAL_ATOMICS, Atomic(AtomicLoad)),
    row("void atomicStore(memory T, T)",             INT32, ATOMICS, Atomic(AtomicStore)),
    row("void atomicStore(memory T, T)",             INT64, WIDE_ATOMICS, Atomic(AtomicStore)),
    row("void atomicStore(memory T, T)",             &[Float, Double], REAL_ATOMICS, Atomic(AtomicStore)),
    row("void atomicStore(memory T, T)",             &[Float16], MORE_REAL_ATOMICS, Atomic(AtomicStore)),
    row("U atomicCounter(counter)",                  ONCE, COUNTERS, Count(0)),
    row("U atomicCounterIncrement(counter)",         ONCE, COUNTERS, Count(1)),
    row("U atomicCounterDecrement(counter)",         ONCE, COUNTERS, Count(-1)),
    row("U atomicCounterAdd(counter, U)",            ONCE, V460, Atomic(AtomicAdd)),
    row("U atomicCounterMin(counter, U)",            ONCE, V460, Atomic(AtomicUMin)),
    row("U atomicCounterMax(counter, U)",            ONCE, V460, Atomic(AtomicUMax)),
    row("U atomicCounterAnd(counter, U)",            ONCE, V460, Atomic(AtomicAnd)),
    row("U atomicCounterOr(counter, U)",             ONCE, V460, Atomic(AtomicOr)),
    row("U atomicCounterXor(counter, U)",            ONCE, V460, Atomic(AtomicXor)),
    row("U atomicCounterExchange(counter, U)",       ONCE, V460, Atomic(AtomicExchange)),
    row("U atomicCounterSubtract(counter, U)",       ONCE, V460, CountDown),
    row("U atomicCounterCompSwap(counter, U, U)",    ONCE, V460, Atomic(AtomicCompareSwap)),
    row("U atomicCounterAddARB(counter, U)",         ONCE, COUNTER_OPS, Atomic(AtomicAdd)),
    row("U atomicCounterMinARB(counter, U)",         ONCE, COUNTER_OPS, Atomic(AtomicUMin)),
    row("U atomicCounterMaxARB(counter, U)",         ONCE, COUNTER_OPS, Atomic(AtomicUMax)),
    row("U atomicCounterAndARB(counter, U)",         ONCE, COUNTER_OPS, Atomic(AtomicAnd)),
    row("U atomicCounterOrARB(counter, U)",          ONCE, COUNTER_OPS, Atomic(AtomicOr)),
    row("U atomicCounterXorARB(counter, U)",         ONCE, COUNTER_OPS, Atomic(AtomicXor)),
    row("U atomicCounterExchangeARB(counter, U)",    ONCE, COUNTER_OPS, Atomic(AtomicExchange)),
    row("U atomicCounterSubtractARB(counter, U)",    ONCE, COUNTER_OPS, CountDown),
    row("U atomicCounterCompSwapARB(counter, U, U)", ONCE, COUNTER_OPS, Atomic(AtomicCompareSwap)),

    // Fragment processing.
    row("Tn dFdx(Tn)",                          SHORT, DERIVATIVES, Derivative(Ddx)),
    row("Tn dFdy(Tn)",                          SHORT, DERIVATIVES, Derivative(Ddy)),
    row("Tn fwidth(Tn)",                        SHORT, DERIVATIVES, Width(Ddx, Ddy)),
    row("Tn dFdxFine(Tn)",                      SHORT, FINE_DERIVATIVES, Derivative(DdxFine)),
    row("Tn dFdyFine(Tn)",                      SHORT, FINE_DERIVATIVES, Derivative(DdyFine)),
    row("Tn fwidthFine(Tn)",                    SHORT, FINE_DERIVATIVES, Width(DdxFine, DdyFine)),
    row("Tn dFdxCoarse(Tn)",                    SHORT, FINE_DERIVATIVES, Derivative(DdxCoarse)),
    row("Tn dFdyCoarse(Tn)",                    SHORT, FINE_DERIVATIVES, Derivative(DdyCoarse)),
    row("Tn fwidthCoarse(Tn)",                  SHORT, FINE_DERIVATIVES, Width(DdxCoarse, DdyCoarse)),
    row("Tn interpolateAtCentroid(input Tn)",   SHORT, INTERPOLATION, Interpolate),
    row("Tn interpolateAtSample(input Tn, I)",  SHORT, INTERPOLATION, Interpolate),
    row("Tn interpolateAtOffset(input Tn, T2)", SHORT, INTERPOLATION, Interpolate),
    row("B helperInvocationEXT()",              ONCE, DEMOTE, Intrinsic(IsHelper, Scan::Total)),

    // Noise.
    row("F noise1(Fn)",  ONCE, NOISE, Zero),
    row("F2 noise2(Fn)", ONCE, NOISE, Zero),
    row("F3 noise3(Fn)", ONCE, NOISE, Zero),
    row("F4 noise4(Fn)", ONCE, NOISE, Zero),

    // Primitives and barriers.
    row("void EmitVertex()",                 ONCE, GEOMETRY, Signal(EmitVertex)),
    row("void EndPrimitive()",               ONCE, GEOMETRY, Signal(EndPrimitive)),
    row("void EmitStreamVertex(const I)",    ONCE, STREAMS, Signal(EmitVertex)),
    row("void EndStreamPrimitive(const I)",  ONCE, STREAMS, Signal(EndPrimitive)),
    row("void barrier()",                    ONCE, GROUPS, Signal(Barrier)),
    row("void memoryBarrier()",              ONCE, MEMORY_BARRIER, Signal(MemoryBarrier)),
    row("void memoryBarrierAtomicCounter()", ONCE, NARROW_BARRIERS.not_in_vulkan(), Signal(MemoryBarrier)),
    row("void memoryBarrierBuffer()",        ONCE, NARROW_BARRIERS, Signal(MemoryBarrier)),
    row("void memoryBarrierImage()",         ONCE, NARROW_BARRIERS, Signal(MemoryBarrier)),
    row("void memoryBarrierShared()",        ONCE, COMPUTE, Signal(GroupMemoryBarrier)),
    row("void groupMemoryBarrier()",         ONCE, COMPUTE, Signal(GroupMemoryBarrier)),
    row("void beginInvocationInterlockARB()", ONCE, INTERLOCK, Signal(BeginInterlock)),
    row("void endInvocationInterlockARB()",   ONCE, INTERLOCK, Signal(EndInterlock)),
    row("void memoryBarrier(order I, order I, order I)",           ONCE, SCOPES, OrderedBarrier),
    row("void controlBarrier(order I, order I, order I, order I)", ONCE, SCOPES, OrderedBarrier),

    // The clock.
    row("U2 clock2x32ARB()", ONCE, CLOCK, Words(Clock)),
    row("Q clockARB()",      ONCE, CLOCK, Words(Clock)),
];
