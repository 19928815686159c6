//! An output's bits as numbers, for the comparisons that allow for rounding.

use snout_device::{Format, Numeric};

/// What a word of a buffer holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Word {
    /// An integer, or bits that no shader declares.
    Integer,
    Float,
    /// The low word of a double, of which the next word is the rest.
    Double,
    /// Two 16-bit parts, the low one first. Those that are true are halves.
    Halves([bool; 2]),
}

/// What an [`Output`](super::Output) leaves out.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Values {
    /// The type of each word.
    Buffer(Vec<Word>),
    /// The texels, row by row. An image of one colour has one.
    Image { format: Format, texels: Vec<u8> },
}

/// One value of a buffer, or one channel of a texel.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Number {
    Integer(u32),
    Float(f32),
    Double(f64),
    /// A float that was rounded to a multiple of `step`.
    Normalized {
        value: f32,
        step: f32,
    },
}

impl Number {
    /// The one or two numbers that start in the first of these words.
    pub(crate) fn in_buffer(ty: Word, words: &[u32]) -> impl Iterator<Item = Number> + use<> {
        let part = |bits: u32, is_half| match is_half {
            true => Number::Float(half::f16::from_bits(bits as u16).to_f32()),
            false => Number::Integer(bits),
        };
        let (first, second) = match (ty, words) {
            (Word::Double, &[low, high, ..]) => {
                let bits = u64::from(high) << 32 | u64::from(low);
                (Number::Double(f64::from_bits(bits)), None)
            }
            (Word::Float, _) => (Number::Float(f32::from_bits(words[0])), None),
            (Word::Halves([low, high]), _) => {
                let second = part(words[0] >> 16, high);
                (part(words[0] & 0xffff, low), Some(second))
            }
            _ => (Number::Integer(words[0]), None),
        };
        std::iter::once(first).chain(second)
    }

    /// The channels of a texel.
    pub(crate) fn in_texel(format: Format, texel: &[u8]) -> impl Iterator<Item = Number> + use<> {
        let channels = format.decode(texel).0.into_iter();
        channels
            .zip(format.channel_bits())
            .enumerate()
            .map(move |(channel, (bits, &width))| {
                let normalized = |magnitude_bits: u8| Number::Normalized {
                    value: f32::from_bits(bits),
                    step: 1.0 / ((1u64 << magnitude_bits) - 1) as f32,
                };
                match format.numeric() {
                    _ if format.stencil_channel() == Some(channel) => Number::Integer(bits),
                    Numeric::Unorm => normalized(width),
                    Numeric::Snorm => normalized(width - 1),
                    Numeric::Float => Number::Float(f32::from_bits(bits)),
                    _ => Number::Integer(bits),
                }
            })
    }
}
