//! Between halves and doubles. A NaN keeps its bits both ways.

use half::f16;

const SIGN: u16 = 0x8000;
const INFINITY: u16 = 0x7c00;
const FRACTION: u16 = 0x03ff;
/// How many more bits a double's fraction has.
const EXTRA_BITS: u32 = f64::MANTISSA_DIGITS - f16::MANTISSA_DIGITS;

/// The number that the bits of a half stand for.
pub(super) fn widen(bits: u16) -> f64 {
    let half = f16::from_bits(bits);
    if !half.is_nan() {
        return half.to_f64();
    }
    let sign = u64::from(bits & SIGN) << 48;
    f64::from_bits(sign | f64::INFINITY.to_bits() | u64::from(bits & FRACTION) << EXTRA_BITS)
}

/// The bits of the nearest half, or of the even one of two.
pub(super) fn round(value: f64) -> u16 {
    if value.is_nan() {
        let sign = (value.to_bits() >> 48) as u16 & SIGN;
        let fraction = (value.to_bits() >> EXTRA_BITS) as u16 & FRACTION;
        return sign | INFINITY | fraction.max(1);
    }
    // `f16::from_f64` rounds twice. Rounding to an odd single first keeps a tie from being made.
    let single = value as f32;
    if f64::from(single) == value {
        return f16::from_f32(single).to_bits();
    }
    let towards_zero = single.to_bits() - u32::from(f64::from(single).abs() > value.abs());
    f16::from_f32(f32::from_bits(towards_zero | 1)).to_bits()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_half_comes_back() {
        for bits in 0..=u16::MAX {
            assert_eq!(round(widen(bits)), bits);
        }
    }

    #[test]
    fn a_double_beside_a_tie_goes_to_its_own_side() {
        for below in 0..INFINITY - 1 {
            let tie = widen(below).midpoint(widen(below + 1));
            assert_eq!(round(tie.next_down()), below);
            assert_eq!(round(tie), below.next_multiple_of(2));
            assert_eq!(round(-tie.next_up()), SIGN | (below + 1));
        }
        assert_eq!(round(65520f64.next_down()), INFINITY - 1);
        assert_eq!(round(65520.0), INFINITY);
        assert_eq!(round(1e300), INFINITY);
    }
}
