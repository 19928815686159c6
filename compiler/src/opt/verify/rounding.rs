//! Tells whether an operation had to round its result.

use crate::ir::{Constant, Conversion, Op};

/// Whether `result` is not the real number that `op` stands for. The operands must be finite, and
/// far from underflow, so that a fused multiply-add gives the remainder exactly.
pub(super) fn rounded(op: Op, operands: &[Constant], result: Constant) -> bool {
    let number = |index: usize| operands[index].as_float().unwrap_or_default();
    let a = number(0);
    let b = number(1);
    if let Some(conversion) = op.conversion() {
        return conversion_rounded(conversion, operands[0], result);
    }
    let Some(r) = result.as_float() else {
        return op == Op::PackHalf;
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
        _ => op.is_approximate(),
    }
}

fn conversion_rounded(conversion: Conversion, operand: Constant, result: Constant) -> bool {
    let [a, r] = [operand, result].map(|it| it.as_float().unwrap_or_default());
    match conversion {
        Conversion::FloatToFloat => r != a,
        // These drop the fraction by definition, and lose more only if they saturate.
        Conversion::FloatToSigned => result.signed() as f64 != a.trunc(),
        Conversion::FloatToUnsigned => result.bits() as f64 != a.trunc(),
        Conversion::SignedToFloat => r as i128 != i128::from(operand.signed()),
        Conversion::UnsignedToFloat => r as i128 != i128::from(operand.bits()),
        Conversion::SignExtend | Conversion::ZeroExtend | Conversion::Narrow => false,
    }
}

/// Taking the larger addend from a rounded sum is exact, so one of these shows any error.
fn is_sum(a: f64, b: f64, sum: f64) -> bool {
    sum - a == b && sum - b == a
}

fn is_product(a: f64, b: f64, product: f64) -> bool {
    libm::fma(a, b, -product) == 0.0
}
