//! Where the channels of a texel lie, which a format's name in Vulkan spells out.

use super::Numeric;

/// What the channels of a texel stand for.
#[derive(Clone, Copy)]
pub(super) enum Contents {
    Color,
    Depth,
    Stencil,
    DepthAndStencil,
}

/// How a texel is stored. The channels are red to alpha, or depth and then stencil.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    pub(super) contents: Contents,
    /// That of every channel but a stencil index that follows a depth.
    pub(super) numeric: Numeric,
    pub(super) is_srgb: bool,
    pub(super) channels: usize,
    pub(super) bits: [u8; 4],
    /// The lowest bit of each channel, in a little-endian texel.
    pub(super) shifts: [u8; 4],
    pub(super) size: usize,
}

impl Layout {
    /// A name lists channels from the first byte on, or in a packed format from the highest bit down.
    pub(super) const fn of(name: &str) -> Self {
        let name = name.as_bytes();
        let contents = match (name[0], contains(name, b"S8_")) {
            (b'S', _) => Contents::Stencil,
            (b'D' | b'X', true) => Contents::DepthAndStencil,
            (b'D' | b'X', false) => Contents::Depth,
            _ => Contents::Color,
        };
        let mut layout = Layout {
            contents,
            numeric: numeric(name),
            is_srgb: contains(name, b"SRGB"),
            channels: 0,
            bits: [0; 4],
            shifts: [0; 4],
            size: 0,
        };
        let mut total = 0;
        let mut at = 0;
        while at < name.len() {
            let bits = number(name, at + 1);
            let channel = match (name[at], contents) {
                _ if bits == 0 => None,
                (b'R' | b'D', _) | (b'S', Contents::Stencil) => Some(0),
                (b'G' | b'S', _) => Some(1),
                (b'B', _) => Some(2),
                (b'A', _) => Some(3),
                (b'X', _) => {
                    total += bits;
                    None
                }
                _ => None,
            };
            if let Some(channel) = channel {
                layout.bits[channel] = bits;
                layout.shifts[channel] = total;
                layout.channels += 1;
                total += bits;
            }
            at += 1;
        }
        let mut channel = 0;
        while channel < layout.channels && contains(name, b"PACK") {
            layout.shifts[channel] = total - layout.shifts[channel] - layout.bits[channel];
            channel += 1;
        }
        layout.size = match contents {
            Contents::DepthAndStencil => (total as usize / 8).next_power_of_two(),
            _ => total as usize / 8,
        };
        layout
    }

    #[inline(always)]
    pub(super) fn numeric_of(&self, channel: usize) -> Numeric {
        match (self.contents, channel) {
            (Contents::DepthAndStencil, 1) => Numeric::Uint,
            _ => self.numeric,
        }
    }
}

const fn numeric(name: &[u8]) -> Numeric {
    const WORDS: [(&[u8], Numeric); 8] = [
        (b"UNORM", Numeric::Unorm),
        (b"SRGB", Numeric::Unorm),
        (b"SNORM", Numeric::Snorm),
        (b"USCALED", Numeric::Uscaled),
        (b"SSCALED", Numeric::Sscaled),
        (b"FLOAT", Numeric::Float),
        (b"UINT", Numeric::Uint),
        (b"SINT", Numeric::Sint),
    ];
    let mut row = 0;
    while !contains(name, WORDS[row].0) {
        row += 1;
    }
    WORDS[row].1
}

/// The number whose digits start at `at`, or 0.
const fn number(name: &[u8], mut at: usize) -> u8 {
    let mut value = 0;
    while at < name.len() && name[at].is_ascii_digit() {
        value = value * 10 + (name[at] - b'0');
        at += 1;
    }
    value
}

const fn contains(name: &[u8], word: &[u8]) -> bool {
    let mut start = 0;
    while start + word.len() <= name.len() {
        let mut equal = 0;
        while equal < word.len() && name[start + equal] == word[equal] {
            equal += 1;
        }
        if equal == word.len() {
            return true;
        }
        start += 1;
    }
    false
}
