//! The table of built-in functions, but for those of samplers and images.
//!
//! [`prototype`](super::prototype) explains the notation. A row need not mention the versions and
//! extensions that its types imply: a `double` overload exists only where doubles do.

use std::f64::consts::PI;

use super::availability::{ALWAYS, COMPAT, DESKTOP, When, since, with};
use super::overload::Expansion::{self, *};
use crate::Stage;
use crate::front::formulas::*;
use crate::front::glsl::dialect::NEVER;
use crate::front::glsl::extensions::Extension::*;
use crate::interface::reflection::ScalarType::{self, *};
use crate::ir::IntrinsicKind::{
    AtomicAdd, AtomicAnd, AtomicCompareSwap, AtomicExchange, AtomicOr, AtomicUMax, AtomicUMin,
    AtomicXor, Ballot, Barrier, BeginInterlock, Clock, Ddx, DdxCoarse, DdxFine, Ddy, DdyCoarse,
    DdyFine, EmitVertex, EndInterlock, EndPrimitive, GroupMemoryBarrier, MemoryBarrier, ReadFirst,
    ReadInvocation, VoteAll, VoteAny, VoteEqual,
};
use crate::ir::Op::*;

/// A generic prototype, the types that its `T` stands for, and when it exists.
pub(super) struct Row {
    pub(super) prototype: &'static str,
    pub(super) scalars: Scalars,
    pub(super) when: When,
    pub(super) expansion: Expansion,
}

const fn row(prototype: &'static str, scalars: Scalars, when: When, expansion: Expansion) -> Row {
    Row {
        prototype,
        scalars,
        when,
        expansion,
    }
}

type Scalars = &'static [ScalarType];

const FLOAT: Scalars = &[Float];
const REAL: Scalars = &[Float, Double];
const INT32: Scalars = &[Int, Uint];
const INT64: Scalars = &[Int64, Uint64];
const WORD: Scalars = &[Float, Int, Uint];
const SIGNED: Scalars = &[Int, Int64];
const INTEGER: Scalars = &[Int, Uint, Int64, Uint64];
const NUMBER: Scalars = &[Float, Double, Int, Uint, Int64, Uint64];
const ANY: Scalars = &[Float, Double, Int, Uint, Int64, Uint64, Bool];
/// For a prototype that has no `T`.
const ONCE: Scalars = FLOAT;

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
const VOTES: When = with(&[ARB_shader_group_vote]);
const BALLOTS: When = with(&[ARB_shader_ballot]);
const INTERLOCK: When = with(&[ARB_fragment_shader_interlock]).in_fragment();
const CLOCK: When = with(&[ARB_shader_clock]);
const WIDE_ATOMICS: When = with(&[NV_shader_atomic_int64]);
const FLOAT_ATOMICS: When = with(&[NV_shader_atomic_float]);
const COMPAT_VERTEX: When = COMPAT.only_in(&[Stage::Vertex]);
const GEOMETRY: When = ALWAYS.only_in(&[Stage::Geometry]);
const STREAMS: When = since(400, NEVER, &[ARB_gpu_shader5]).only_in(&[Stage::Geometry]);
const GROUPS: When = ALWAYS.only_in(&[Stage::TessControl, Stage::Compute]);
const COMPUTE: When = ALWAYS.only_in(&[Stage::Compute]);
const DERIVATIVES: When = since(110, 300, &[OES_standard_derivatives]).in_fragment();
const FINE_DERIVATIVES: When = since(450, NEVER, &[ARB_derivative_control]).in_fragment();
const INTERPOLATION: When = since(
    400,
    320,
    &[ARB_gpu_shader5, OES_shader_multisample_interpolation],
)
.in_fragment();

#[rustfmt::skip]
pub(super) const FUNCTIONS: &[Row] = &[
    // Angles and trigonometry.
    row("Tn radians(Tn)",  FLOAT, ALWAYS, Each(|a| a[0] * (PI / 180.0))),
    row("Tn degrees(Tn)",  FLOAT, ALWAYS, Each(|a| a[0] * (180.0 / PI))),
    row("Tn sin(Tn)",      FLOAT, ALWAYS, Op(FSin)),
    row("Tn cos(Tn)",      FLOAT, ALWAYS, Op(FCos)),
    row("Tn tan(Tn)",      FLOAT, ALWAYS, Op(FTan)),
    row("Tn asin(Tn)",     FLOAT, ALWAYS, Op(FAsin)),
    row("Tn acos(Tn)",     FLOAT, ALWAYS, Op(FAcos)),
    row("Tn atan(Tn)",     FLOAT, ALWAYS, Op(FAtan)),
    row("Tn atan(Tn, Tn)", FLOAT, ALWAYS, Op(FAtan2)),
    row("Tn sinh(Tn)",     FLOAT, V130, Op(FSinh)),
    row("Tn cosh(Tn)",     FLOAT, V130, Op(FCosh)),
    row("Tn tanh(Tn)",     FLOAT, V130, Op(FTanh)),
    row("Tn asinh(Tn)",    FLOAT, V130, Op(FAsinh)),
    row("Tn acosh(Tn)",    FLOAT, V130, Op(FAcosh)),
    row("Tn atanh(Tn)",    FLOAT, V130, Op(FAtanh)),

    // Exponentials.
    row("Tn pow(Tn, Tn)",     FLOAT, ALWAYS, Op(FPow)),
    row("Tn exp(Tn)",         FLOAT, ALWAYS, Op(FExp)),
    row("Tn log(Tn)",         FLOAT, ALWAYS, Op(FLog)),
    row("Tn exp2(Tn)",        FLOAT, ALWAYS, Op(FExp2)),
    row("Tn log2(Tn)",        FLOAT, ALWAYS, Op(FLog2)),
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
    row("Tn min3(Tn, Tn, Tn)",       WORD, TRINARY, Each(|a| a[0].min(a[1]).min(a[2]))),
    row("Tn max3(Tn, Tn, Tn)",       WORD, TRINARY, Each(|a| a[0].max(a[1]).max(a[2]))),
    row("Tn mid3(Tn, Tn, Tn)",       WORD, TRINARY, Each(median)),
    row("Tn mix(Tn, Tn, Tn)",        REAL, ALWAYS, Each(mix)),
    row("Tv mix(Tv, Tv, T)",         REAL, ALWAYS, Each(mix)),
    row("Tn mix(Tn, Tn, Bn)",        REAL, V130, Each(pick)),
    row("Tn mix(Tn, Tn, Bn)",        &[Int, Uint, Bool], INTEGER_MIX, Each(pick)),
    row("Tn mix(Tn, Tn, Bn)",        &[Int64, Uint64], ALWAYS, Each(pick)),
    row("Tn step(Tn, Tn)",           REAL, ALWAYS, Each(step)),
    row("Tv step(T, Tv)",            REAL, ALWAYS, Each(step)),
    row("Tn smoothstep(Tn, Tn, Tn)", REAL, ALWAYS, Each(smoothstep)),
    row("Tv smoothstep(T, T, Tv)",   REAL, ALWAYS, Each(smoothstep)),
    row("Bn isnan(Tn)",              REAL, V130, Op(FIsNan)),
    row("Bn isinf(Tn)",              REAL, V130, Op(FIsInf)),
    row("Tn fma(Tn, Tn, Tn)",        FLOAT, SHADER5, Op(FFma)),
    row("Tn fma(Tn, Tn, Tn)",        &[Double], ALWAYS, Op(FFma)),
    row("Tn frexp(Tn, out In)",      FLOAT, BIT_FUNCTIONS, Pair(frexp)),
    row("Tn ldexp(Tn, In)",          FLOAT, BIT_FUNCTIONS, Each(ldexp)),
    row("Tn frexp(Tn, out In)",      &[Double], ALWAYS, Pair(frexp)),
    row("Tn ldexp(Tn, In)",          &[Double], ALWAYS, Op(FLdexp)),

    // Bit patterns.
    row("In floatBitsToInt(Fn)",     ONCE, BIT_ENCODING, Op(FloatBits)),
    row("Un floatBitsToUint(Fn)",    ONCE, BIT_ENCODING, Op(FloatBits)),
    row("Fn intBitsToFloat(In)",     ONCE, BIT_ENCODING, Op(BitsFloat)),
    row("Fn uintBitsToFloat(Un)",    ONCE, BIT_ENCODING, Op(BitsFloat)),
    row("Ln doubleBitsToInt64(Dn)",  ONCE, ALWAYS, Op(DoubleBits)),
    row("Qn doubleBitsToUint64(Dn)", ONCE, ALWAYS, Op(DoubleBits)),
    row("Dn int64BitsToDouble(Ln)",  ONCE, ALWAYS, Op(BitsDouble)),
    row("Dn uint64BitsToDouble(Qn)", ONCE, ALWAYS, Op(BitsDouble)),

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

    // Atomics.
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
    row("T atomicExchange(memory T, T)",             FLOAT, FLOAT_ATOMICS, Atomic(AtomicExchange)),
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
    row("Fn dFdx(Fn)",                          ONCE, DERIVATIVES, Derivative(Ddx)),
    row("Fn dFdy(Fn)",                          ONCE, DERIVATIVES, Derivative(Ddy)),
    row("Fn fwidth(Fn)",                        ONCE, DERIVATIVES, Width(Ddx, Ddy)),
    row("Fn dFdxFine(Fn)",                      ONCE, FINE_DERIVATIVES, Derivative(DdxFine)),
    row("Fn dFdyFine(Fn)",                      ONCE, FINE_DERIVATIVES, Derivative(DdyFine)),
    row("Fn fwidthFine(Fn)",                    ONCE, FINE_DERIVATIVES, Width(DdxFine, DdyFine)),
    row("Fn dFdxCoarse(Fn)",                    ONCE, FINE_DERIVATIVES, Derivative(DdxCoarse)),
    row("Fn dFdyCoarse(Fn)",                    ONCE, FINE_DERIVATIVES, Derivative(DdyCoarse)),
    row("Fn fwidthCoarse(Fn)",                  ONCE, FINE_DERIVATIVES, Width(DdxCoarse, DdyCoarse)),
    row("Fn interpolateAtCentroid(input Fn)",   ONCE, INTERPOLATION, Interpolate),
    row("Fn interpolateAtSample(input Fn, I)",  ONCE, INTERPOLATION, Interpolate),
    row("Fn interpolateAtOffset(input Fn, F2)", ONCE, INTERPOLATION, Interpolate),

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

    // Votes.
    row("B anyInvocation(B)",          ONCE, V460, Across(VoteAny)),
    row("B allInvocations(B)",         ONCE, V460, Across(VoteAll)),
    row("B allInvocationsEqual(B)",    ONCE, V460, Across(VoteEqual)),
    row("B anyInvocationARB(B)",       ONCE, VOTES, Across(VoteAny)),
    row("B allInvocationsARB(B)",      ONCE, VOTES, Across(VoteAll)),
    row("B allInvocationsEqualARB(B)", ONCE, VOTES, Across(VoteEqual)),

    // Ballots and the clock.
    row("Q ballotARB(B)",                ONCE, BALLOTS, Words(Ballot)),
    row("Tn readInvocationARB(Tn, U)",   WORD, BALLOTS, Across(ReadInvocation)),
    row("Tn readFirstInvocationARB(Tn)", WORD, BALLOTS, Across(ReadFirst)),
    row("U2 clock2x32ARB()",             ONCE, CLOCK, Words(Clock)),
    row("Q clockARB()",                  ONCE, CLOCK, Words(Clock)),
];
