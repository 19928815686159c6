//! The transcendental functions that shaders use most, without branches so that they vectorise.
//!
//! Each is a short Taylor series in double precision, good to about 36 bits, so the float result is
//! almost always the correctly rounded one, and exact wherever the true result is a float.

use std::f64::consts::{FRAC_1_PI, FRAC_1_SQRT_2, FRAC_PI_2, LN_2, LOG2_E, PI};

/// Doubles near this are whole numbers. Adding it rounds, and leaves the integer in the low bits.
const ROUNDER: f64 = (3u64 << 51) as f64;

const MANTISSA_BITS: u32 = f64::MANTISSA_DIGITS - 1;

/// The low 32 bits of a whole number.
#[inline(always)]
pub(super) fn low_bits(whole: f64) -> u32 {
    (whole + ROUNDER).to_bits() as u32
}

/// `1 + x·ratio(1)·(1 + x·ratio(2)·(…))` multiplied out, with `N` terms.
macro_rules! series {
    ($terms:literal, |$n:ident| $ratio:expr) => {
        const {
            let mut terms = [1.0; $terms];
            let mut index = 1;
            while index < $terms {
                let $n = index as f64;
                terms[index] = terms[index - 1] * $ratio;
                index += 1;
            }
            terms
        }
    };
}

#[inline(always)]
fn polynomial<const N: usize>(x: f64, terms: [f64; N]) -> f64 {
    let mut sum = terms[N - 1];
    for index in (0..N - 1).rev() {
        sum = sum * x + terms[index];
    }
    sum
}

/// `sin(x + shift·π)`. Past 2²⁷, where floats are more than a period apart, it loses accuracy.
#[inline(always)]
fn shifted_sin(x: f32, shift: f64) -> f32 {
    // A float's worth of π times a count of half turns is exact, and so is taking that from `x`.
    const PI_HIGH: f64 = PI as f32 as f64;
    const PI_LOW: f64 = -8.742_278_000_372_485e-8;
    let x = f64::from(x);
    let rounded = x * FRAC_1_PI + shift + ROUNDER;
    let half_turns = rounded - ROUNDER - shift;
    let rest = (x - half_turns * PI_HIGH - half_turns * PI_LOW).clamp(-FRAC_PI_2, FRAC_PI_2);
    let sine = rest
        * polynomial(
            rest * rest,
            series!(8, |n| -1.0 / (2.0 * n * (2.0 * n + 1.0))),
        );
    f64::from_bits(sine.to_bits() ^ (rounded.to_bits() << 63)) as f32
}

#[inline(always)]
pub(super) fn sin(x: f32) -> f32 {
    // The reduction would lose the sign of a zero.
    if x == 0.0 { x } else { shifted_sin(x, 0.0) }
}

#[inline(always)]
pub(super) fn cos(x: f32) -> f32 {
    shifted_sin(x, 0.5)
}

#[inline(always)]
pub(super) fn exp2(x: f64) -> f32 {
    // Past these bounds the float is zero or infinite anyway.
    let x = x.clamp(-200.0, 200.0);
    let rounded = x + ROUNDER;
    let scale = f64::from_bits((rounded.to_bits() << MANTISSA_BITS).wrapping_add(1f64.to_bits()));
    (polynomial(x - (rounded - ROUNDER), series!(10, |n| LN_2 / n)) * scale) as f32
}

#[inline(always)]
pub(super) fn log2(x: f32) -> f64 {
    let x = f64::from(x);
    // Splits `x` into a power of two and a factor between √½ and √2.
    let above_low_end = x.to_bits().wrapping_sub(FRAC_1_SQRT_2.to_bits());
    let exponent = (above_low_end >> 32) as i32 >> (MANTISSA_BITS - 32);
    let factor = f64::from_bits(
        x.to_bits()
            .wrapping_sub(above_low_end >> MANTISSA_BITS << MANTISSA_BITS),
    );
    // ln(factor) is 2·atanh(s).
    let s = (factor - 1.0) / (factor + 1.0);
    let atanh = s * polynomial(s * s, series!(7, |n| (2.0 * n - 1.0) / (2.0 * n + 1.0)));
    let ordinary = f64::from(exponent) + atanh * (2.0 * LOG2_E);

    let not_positive = if x == 0.0 {
        f64::NEG_INFINITY
    } else {
        f64::NAN
    };
    let special = if x > 0.0 { x } else { not_positive };
    if (x > 0.0) & (x < f64::INFINITY) {
        ordinary
    } else {
        special
    }
}

/// With C's answers where SPIR-V has none, as for a negative base.
#[inline(always)]
pub(super) fn pow(x: f32, y: f32) -> f32 {
    let magnitude = exp2(f64::from(y) * log2(x.abs()));
    let magnitude = if (y == 0.0) | (x.abs() == 1.0) {
        1.0
    } else {
        magnitude
    };
    let is_whole = y.trunc() == y;
    let is_odd = is_whole & ((y * 0.5).trunc() != y * 0.5);
    let signed = if is_odd {
        magnitude.copysign(x)
    } else {
        magnitude
    };
    if (x < 0.0) & (x > f32::NEG_INFINITY) & !is_whole {
        f32::NAN
    } else {
        signed
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Checks that `found` is the float nearest to `exact`, unless that is all but a tie.
    #[track_caller]
    fn check(found: f32, exact: f64, arguments: (f32, f32)) {
        let nearest = [1.0 - 1e-9, 1.0 + 1e-9].map(|slack| ((exact * slack) as f32).to_bits());
        let is_right = nearest.contains(&found.to_bits()) || (found.is_nan() && exact.is_nan());
        assert!(
            is_right,
            "{arguments:?} gives {found:e} instead of {exact:e}"
        );
    }

    #[test]
    fn results_are_rounded_correctly() {
        let mut random = fastrand::Rng::with_seed(9);
        let edges = [
            0.0,
            1e-45,
            0.5,
            1.0,
            2.0,
            3.0,
            128.0,
            149.5,
            1e9,
            f32::INFINITY,
            f32::NAN,
        ];
        let edges = edges.into_iter().flat_map(|edge| [edge, -edge]);
        let edge_pairs = edges
            .clone()
            .flat_map(|x| edges.clone().map(move |y| (x, y)));
        let mut any = || match random.bool() {
            true => f32::from_bits(random.u32(..)),
            false => (random.f32() - 0.5) * 40.0,
        };
        for (x, y) in edge_pairs.chain((0..200_000).map(|_| (any(), any()))) {
            let wide = f64::from(x);
            check(exp2(wide), libm::exp2(wide), (x, 0.0));
            check(log2(x) as f32, libm::log2(wide), (x, 0.0));
            check(pow(x, y), libm::pow(wide, y.into()), (x, y));
            if x.is_finite() && x.abs() > 1e8 {
                assert!(sin(x).abs() <= 1.0 && cos(x).abs() <= 1.0, "{x}");
            } else {
                check(sin(x), libm::sin(wide), (x, 0.0));
                check(cos(x), libm::cos(wide), (x, 0.0));
            }
        }
    }
}
