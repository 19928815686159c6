//! Every unary operation on every half, in the folder and on the device.
//!
//! The reference shares no code with either. It decodes a half by its definition, computes in
//! doubles with the standard library, and searches a table for the nearest half.

use std::sync::LazyLock;

use snout_compiler::ir::{Constant, Op, Type};

use crate::kernel::{self, are_same};
use crate::operations::kernel_for;

const SIGN: u64 = 0x8000;
const INFINITY: u64 = 0x7c00;
const NAN: u64 = 0x7e00;

/// The magnitude of each half up to infinity, which stands where the next number would.
static MAGNITUDES: LazyLock<Vec<f64>> = LazyLock::new(|| {
    let magnitude = |bits: u64| match (bits >> 10, (bits & 0x3ff) as f64) {
        (0, fraction) => fraction * 2f64.powi(-24),
        (exponent, fraction) => (1024.0 + fraction) * 2f64.powi(exponent as i32 - 25),
    };
    (0..=INFINITY).map(magnitude).collect()
});

fn decode(bits: u64) -> f64 {
    let magnitude = match bits & !SIGN {
        INFINITY => f64::INFINITY,
        rest => *MAGNITUDES.get(rest as usize).unwrap_or(&f64::NAN),
    };
    if bits & SIGN == 0 {
        magnitude
    } else {
        -magnitude
    }
}

fn nearest(number: f64) -> u64 {
    if number.is_nan() {
        return NAN;
    }
    let above = MAGNITUDES.partition_point(|&it| it < number.abs());
    let above = above.clamp(1, INFINITY as usize);
    let middle = MAGNITUDES[above - 1].midpoint(MAGNITUDES[above]);
    let goes_up = number.abs() > middle || (number.abs() == middle && above.is_multiple_of(2));
    let sign = if number.is_sign_negative() { SIGN } else { 0 };
    sign | (above as u64 - u64::from(!goes_up))
}

/// The exponent that brings the magnitude into 0.5…1.
fn exponent(x: f64) -> i32 {
    let fits = |&exponent: &i32| (0.5..1.0).contains(&(x.abs() / 2f64.powi(exponent)));
    (-30..30).find(fits).unwrap_or(0)
}

/// The real result of an operation that gives a half.
fn real(op: Op, x: f64) -> f64 {
    match op {
        Op::FNeg => -x,
        Op::FAbs => x.abs(),
        Op::FSign if x == 0.0 || x.is_nan() => 0.0,
        Op::FSign => x.signum(),
        Op::FSat if x > 0.0 => x.min(1.0),
        Op::FSat => 0.0,
        Op::FFloor => x.floor(),
        Op::FCeil => x.ceil(),
        Op::FTrunc => x.trunc(),
        Op::FRound => x.round_ties_even(),
        Op::FFract => x - x.floor(),
        Op::FSqrt => x.sqrt(),
        Op::FRsq => x.sqrt().recip(),
        Op::FrexpSig => x / 2f64.powi(exponent(x)),
        Op::FExp2 => x.exp2(),
        Op::FLog2 => x.log2(),
        Op::FExp => x.exp(),
        Op::FLog => x.ln(),
        Op::FSin => x.sin(),
        Op::FCos => x.cos(),
        Op::FTan => x.tan(),
        Op::FAsin => x.asin(),
        Op::FAcos => x.acos(),
        Op::FAtan => x.atan(),
        Op::FSinh => x.sinh(),
        Op::FCosh => x.cosh(),
        Op::FTanh => x.tanh(),
        Op::FAsinh => x.asinh(),
        Op::FAcosh => x.acosh(),
        Op::FAtanh => x.atanh(),
        _ => panic!("the reference lacks {op:?}"),
    }
}

/// The bits of the result. Rust's casts saturate and give 0 for NaN, as the IR's conversions do.
fn reference(op: Op, bits: u64) -> u64 {
    let x = decode(bits);
    match op {
        Op::HalfBits => bits,
        Op::FIsNan => x.is_nan().into(),
        Op::FIsInf => x.is_infinite().into(),
        Op::FrexpExp => exponent(x).cast_unsigned().into(),
        Op::F2F32 => (x as f32).to_bits().into(),
        Op::F2F64 => x.to_bits(),
        Op::F2I8 => (x as i8).cast_unsigned().into(),
        Op::F2I16 => (x as i16).cast_unsigned().into(),
        Op::F2I32 => (x as i32).cast_unsigned().into(),
        Op::F2I64 => (x as i64).cast_unsigned(),
        Op::F2U8 => (x as u8).into(),
        Op::F2U16 => (x as u16).into(),
        Op::F2U32 => (x as u32).into(),
        Op::F2U64 => x as u64,
        _ => nearest(real(op, x)),
    }
}

#[test]
fn every_unary_operation_is_right_on_every_half() {
    for &op in Op::ALL {
        let Some(ty) = op.result_type(&[Type::F16]) else {
            continue;
        };
        let words = kernel_for(op, &[Type::F16], None).0.to_spirv().words;
        let halves = (0..=0xffff).map(|bits| [bits, 0, 0, 0]);
        kernel::run(&words, halves, |[bits, ..], on_device| {
            let folded = op.evaluate(&[Constant::new(Type::F16, bits)]).unwrap();
            let expected = reference(op, bits);
            for (by, found) in [("device", on_device), ("folder", folded.bits())] {
                assert!(
                    are_same(ty, found, expected),
                    "the {by} gives {found:#x} for {op:?} of {bits:#x}, not {expected:#x}"
                );
            }
        });
    }
}
