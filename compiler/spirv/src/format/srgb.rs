//! The sRGB transfer function, for channels of 8 bits.

use std::sync::LazyLock;

/// The linear value of each byte at the even places, and of the half-way points at the odd ones.
static HALF_STEPS: LazyLock<[f32; 511]> = LazyLock::new(|| {
    std::array::from_fn(|half_steps| match half_steps as f64 / 510.0 {
        encoded @ ..=0.04045 => (encoded / 12.92) as f32,
        encoded => libm::pow((encoded + 0.055) / 1.055, 2.4) as f32,
    })
});

pub(super) fn to_linear(byte: u32) -> f32 {
    HALF_STEPS[2 * byte as usize]
}

/// The nearest byte. That of NaN is 0.
pub(super) fn from_linear(value: f32) -> u32 {
    HALF_STEPS.partition_point(|&step| step <= value) as u32 / 2
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn encoding_is_the_rounded_inverse_of_decoding() {
        for byte in 0..=255 {
            assert_eq!(from_linear(to_linear(byte)), byte);
        }
        for step in 0..=10_000 {
            let linear = f64::from(step) / 10_000.0;
            let encoded = match linear <= 0.003_130_8 {
                true => 12.92 * linear,
                false => 1.055 * linear.powf(1.0 / 2.4) - 0.055,
            };
            let error = f64::from(from_linear(linear as f32)) - 255.0 * encoded;
            assert!(error.abs() < 0.5001, "{linear}");
        }
        assert_eq!([-1.0, f32::NAN, 2.0].map(from_linear), [0, 0, 255]);
    }
}
