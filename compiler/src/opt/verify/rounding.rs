//! Tells whether an operation had to round its result.

use crate::ir::{Constant, Op};

/// Whether `result` is not the real number that `op` stands for. The operands must be finite, and
/// far from underflow, so that a fused multiply-add gives the remainder exactly.
pub(super) fn rounded(op: Op, operands: &[Constant], result: Constant) -> bool {
    let number = |index: usize| operands[index].as_float().unwrap_or_default();
    let (a, b) = (number(0), number(1));
    let Some(r) = result.as_float() else {
        // Only a conversion to an integer that saturates loses more than it should.
        return match op {
            Op::F2I32 | Op::F2I64 => result.signed() as f64 != a.trunc(),
            Op::F2U32 | Op::F2U64 => result.bits() as f64 != a.trunc(),
            _ => op == Op::PackHalf,
        };
    };
    match op {
        Op::FAdd => !is_sum(a, b, r),
        Op::FSub => !is_sum(a, -b, r),
        Op::FFract => !is_sum(a, -a.floor(), r),
        Op::FMul => !is_product(a, b, r),
        Op::FFma => !(is_product(a, b, a * b) && is_sum(a * b, number(2), r)),
        Op::FDiv => !is_product(r, b, a),
        Op::FSqrt => !is_product(r, r, a),
        Op::FRsq => !(is_product(r, r, r * r) && is_product(r * r, a, 1.0)),
        Op::F2F32 => r != a,
        Op::I2F32 | Op::I2F64 => r as i128 != i128::from(operands[0].signed()),
        Op::U2F32 | Op::U2F64 => r as i128 != i128::from(operands[0].bits()),
        _ => op.is_approximate(),
    }
}

/// Taking the larger addend from a rounded sum is exact, so one of these shows any error.
fn is_sum(a: f64, b: f64, sum: f64) -> bool {
    sum - a == b && sum - b == a
}

fn is_product(a: f64, b: f64, product: f64) -> bool {
    libm::fma(a, b, -product) == 0.0
}
