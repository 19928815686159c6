//! The conversions between texels and what shaders see.

use half::f16;
use serde::{Deserialize, Serialize};

use super::{Format, Numeric};

/// The bytes in a texel whose channels have these bits.
#[inline(always)]
pub(super) const fn size(bits: &[u8]) -> usize {
    let mut channel = 0;
    let mut total = 0;
    while channel < bits.len() {
        total += bits[channel] as usize;
        channel += 1;
    }
    total.next_power_of_two() / 8
}

/// Four channels as a shader sees them: the bits of floats or integers, as the format has it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Color(pub [u32; 4]);

impl Color {
    /// A colour for a format that is not an integer one.
    #[inline]
    pub fn from_floats(channels: [f32; 4]) -> Self {
        Self(channels.map(f32::to_bits))
    }

    /// The channels of a format that is not an integer one.
    #[inline]
    pub fn floats(self) -> [f32; 4] {
        self.0.map(f32::from_bits)
    }
}

/// The stored bytes of one texel, padded with zeros.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Texel([u8; 16]);

impl Texel {
    /// Takes the bytes of one texel.
    #[inline(always)]
    pub fn from_bytes(bytes: &[u8]) -> Self {
        let mut texel = Self::default();
        texel.0[..bytes.len()].copy_from_slice(bytes);
        texel
    }

    /// The bytes without their padding.
    #[inline]
    pub fn bytes(&self, format: Format) -> &[u8] {
        &self.0[..format.texel_size()]
    }
}

#[inline(always)]
pub(super) fn encode<const N: usize>(numeric: Numeric, bits: [u8; N], color: Color) -> Texel {
    let mut packed = 0u128;
    let mut shift = 0;
    for (channel, &bits) in bits.iter().enumerate() {
        packed |= u128::from(numeric.encode(color.0[channel], bits)) << shift;
        shift += bits;
    }
    Texel(packed.to_le_bytes())
}

#[inline(always)]
pub(super) fn decode<const N: usize>(numeric: Numeric, bits: [u8; N], texel: &[u8]) -> Color {
    // A whole texel is copied with a length that is known here.
    let texel = texel.get(..size(&bits));
    let mut packed = texel.map_or(0, |texel| u128::from_le_bytes(Texel::from_bytes(texel).0));
    let mut color = [0, 0, 0, numeric.one()];
    for (channel, &bits) in bits.iter().enumerate() {
        color[channel] = numeric.decode(packed as u32 & ones(bits), bits);
        packed >>= bits;
    }
    Color(color)
}

/// Rounds a value below 2⁵¹ to the nearest even integer. `round_ties_even` would be a library
/// call on a processor without SSE4.1.
#[inline(always)]
fn round(value: f64) -> f64 {
    const ALL_WHOLE: f64 = (3u64 << 51) as f64;
    value + ALL_WHOLE - ALL_WHOLE
}

#[inline]
fn ones(bits: u8) -> u32 {
    u32::MAX >> (32 - bits)
}

impl Numeric {
    /// Whether shaders see integers instead of floats.
    #[inline]
    pub fn is_integer(self) -> bool {
        matches!(self, Self::Uint | Self::Sint)
    }

    /// The number one, as a shader sees it.
    #[inline]
    pub fn one(self) -> u32 {
        if self.is_integer() { 1 } else { 1f32.to_bits() }
    }

    /// Converts what a shader wrote to a channel of `bits` bits.
    #[inline(always)]
    pub fn encode(self, value: u32, bits: u8) -> u32 {
        let max = ones(bits);
        let signed_max = (max >> 1) as i32;
        let signed = |value: i32| value.clamp(!signed_max, signed_max) as u32 & max;
        let float = f32::from_bits(value);
        let scaled = |min: f32, max: u32| {
            let clamped = float.clamp(min, 1.0);
            // Hardware scales in single precision, which is too coarse only for 24-bit depth.
            round(match bits {
                ..=16 => f64::from(clamped * max as f32),
                _ => f64::from(clamped) * f64::from(max),
            })
        };
        match self {
            Self::Unorm => scaled(0.0, max) as u32,
            Self::Snorm => signed(scaled(-1.0, max >> 1) as i32),
            Self::Uscaled => (float as u32).min(max),
            Self::Sscaled => signed(float as i32),
            Self::Uint => value.min(max),
            Self::Sint => signed(value as i32),
            Self::Float => match bits {
                32 => value,
                16 => f16::from_f32(float).to_bits().into(),
                _ => encode_small_float(float, bits),
            },
        }
    }

    /// Converts a channel of `bits` bits to what a shader reads.
    #[inline(always)]
    pub fn decode(self, stored: u32, bits: u8) -> u32 {
        let max = ones(bits);
        let signed = ((stored << (32 - bits)) as i32) >> (32 - bits);
        match self {
            Self::Unorm => (stored as f32 / max as f32).to_bits(),
            Self::Snorm => (signed as f32 / (max >> 1) as f32).max(-1.0).to_bits(),
            Self::Uscaled => (stored as f32).to_bits(),
            Self::Sscaled => (signed as f32).to_bits(),
            Self::Uint => stored,
            Self::Sint => signed as u32,
            Self::Float => match bits {
                32 => stored,
                16 => f16::from_bits(stored as u16).to_f32().to_bits(),
                _ => f16::from_bits((stored << (15 - bits)) as u16)
                    .to_f32()
                    .to_bits(),
            },
        }
    }
}

/// The floats of 11 and 10 bits are halves without the sign and the lowest bits.
fn encode_small_float(value: f32, bits: u8) -> u32 {
    let half = match value {
        _ if value.is_nan() => f16::NAN,
        f32::INFINITY => f16::INFINITY,
        _ if value <= 0.0 => f16::ZERO,
        _ => f16::from_f32(value.min(f16::MAX.to_f32())),
    };
    u32::from(half.to_bits()) >> (15 - bits)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn bytes(format: Format, color: Color) -> Vec<u8> {
        format.encode(color).bytes(format).to_vec()
    }

    #[test]
    fn normalised_channels_clamp_and_round() {
        let color = Color::from_floats([0.25, 2.0, -1.5, f32::NAN]);
        assert_eq!(bytes(Format::Rgba8Unorm, color), [64, 255, 0, 0]);
        assert_eq!(bytes(Format::Rgba8Snorm, color), [32, 127, 0x81, 0]);
        assert_eq!(bytes(Format::Depth24Unorm, color), [0, 0, 0x40, 0]);
    }

    #[test]
    fn integer_channels_clamp() {
        let color = Color([300, -200i32 as u32, 5, 1]);
        assert_eq!(bytes(Format::Rgba8Uint, color), [255, 255, 5, 1]);
        assert_eq!(bytes(Format::Rgba8Sint, color), [127, 0x80, 5, 1]);
    }

    #[test]
    fn small_floats_pack_from_the_lowest_bit() {
        let color = Color::from_floats([1.0, -3.0, 2.0, 0.0]);
        let packed = (15u32 << 6) | (16 << 5 << 22);
        assert_eq!(bytes(Format::Rg11B10Float, color), packed.to_le_bytes());
    }

    #[test]
    fn every_format_keeps_one_and_fills_missing_channels() {
        for &format in Format::ALL {
            let one = format.numeric().one();
            let mut expected = [0, 0, 0, one];
            expected[..format.channel_bits().len()].fill(one);
            let decoded = format.decode(&bytes(format, Color([one; 4])));
            assert_eq!(decoded, Color(expected), "{format:?}");
        }
    }
}
