//! The formats of texels, with their names in Vulkan, GL, GLSL and SPIR-V.

mod layout;
mod srgb;
mod table;
mod texel;

use std::ops::Range;

use serde::{Deserialize, Serialize};
use spirv::ImageFormat;

pub use table::Format;
pub use texel::{Color, Texel};

use crate::grammar;
use layout::{Contents, Layout};

/// What a channel's bits mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Numeric {
    /// An unsigned integer that stands for a float from 0 to 1.
    Unorm,
    /// A signed integer that stands for a float from -1 to 1.
    Snorm,
    /// An unsigned integer that a shader sees as a float of the same value.
    Uscaled,
    /// A signed integer that a shader sees as a float of the same value.
    Sscaled,
    /// An unsigned integer.
    Uint,
    /// A signed integer.
    Sint,
    /// A float of 32 or 16 bits, or one without a sign of 11 or 10 bits.
    Float,
}

/// A part of a texel that is copied and viewed on its own: its colour, its depth or its stencil.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Aspect {
    /// The format that has nothing else.
    pub format: Format,
    /// Where it lies in the texel.
    pub bytes: Range<usize>,
}

/// What a texel holds.
impl Format {
    #[inline]
    fn layout(self) -> &'static Layout {
        &table::LAYOUTS[self as usize]
    }

    /// What the channels' bits mean. Beside a depth, a stencil index is still an integer.
    #[inline]
    pub fn numeric(self) -> Numeric {
        self.layout().numeric
    }

    /// The bits in each channel: from red to alpha, or depth and then stencil.
    #[inline]
    pub fn channel_bits(self) -> &'static [u8] {
        let layout = self.layout();
        &layout.bits[..layout.channels]
    }

    /// The bytes in one texel.
    #[inline]
    pub fn texel_size(self) -> usize {
        self.layout().size
    }

    /// Whether red, green and blue are stored by sRGB's curve. Shaders see linear values.
    pub fn is_srgb(self) -> bool {
        self.layout().is_srgb
    }

    /// Whether the format holds neither depth nor stencil.
    #[inline]
    pub fn is_color(self) -> bool {
        matches!(self.layout().contents, Contents::Color)
    }

    /// Whether the format holds depth, which is its first channel.
    #[inline]
    pub fn is_depth(self) -> bool {
        let contents = self.layout().contents;
        matches!(contents, Contents::Depth | Contents::DepthAndStencil)
    }

    /// The channel that holds a stencil index, if one does.
    pub fn stencil_channel(self) -> Option<usize> {
        match self.layout().contents {
            Contents::Stencil => Some(0),
            Contents::DepthAndStencil => Some(1),
            Contents::Color | Contents::Depth => None,
        }
    }

    /// Its depth, if it has any.
    pub fn depth_aspect(self) -> Option<Aspect> {
        let bits = self.is_depth().then(|| self.layout().bits[0])?;
        let format = match bits {
            16 => Format::Depth16Unorm,
            24 => Format::Depth24Unorm,
            _ => Format::Depth32Float,
        };
        let bytes = 0..usize::from(bits / 8);
        Some(Aspect { format, bytes })
    }

    /// Its stencil index, if it has one.
    pub fn stencil_aspect(self) -> Option<Aspect> {
        let first = usize::from(self.layout().shifts[self.stencil_channel()?] / 8);
        Some(Aspect {
            format: Format::Stencil8Uint,
            bytes: first..first + 1,
        })
    }

    /// The colour that stands for a depth and a stencil index, and the channels that hold them.
    pub fn depth_and_stencil(self, depth: Option<f32>, stencil: Option<u8>) -> (Color, [bool; 4]) {
        let mut channels = [None; 4];
        channels[0] = depth.filter(|_| self.is_depth()).map(f32::to_bits);
        if let Some(channel) = self.stencil_channel() {
            channels[channel] = stencil.map(u32::from);
        }
        let color = Color(channels.map(Option::unwrap_or_default));
        (color, channels.map(|channel| channel.is_some()))
    }

    /// Its colour, or its depth and its stencil index.
    pub fn aspects(self) -> impl Iterator<Item = Aspect> {
        let color = self.is_color().then(|| Aspect {
            format: self,
            bytes: 0..self.texel_size(),
        });
        let all = [color, self.depth_aspect(), self.stencil_aspect()];
        all.into_iter().flatten()
    }
}

/// Finding formats.
impl Format {
    fn find(is_wanted: impl Fn(Format) -> bool) -> Option<Format> {
        Format::ALL.iter().copied().find(|&it| is_wanted(it))
    }

    /// The format with this [`qualifier`](Self::qualifier).
    pub fn from_qualifier(name: &str) -> Option<Format> {
        Format::find(|it| it.qualifier() == Some(name))
    }

    /// The colour format that GL calls by this sized name, such as `GL_RGBA8_SNORM`.
    pub fn from_gl_name(name: &str) -> Option<Format> {
        let name = name.strip_prefix("GL_")?;
        let spells = |qualifier: &str| {
            let capitals = qualifier.bytes().map(|it| it.to_ascii_uppercase());
            capitals.eq(name.bytes())
        };
        Format::find(|it| it.qualifier().is_some_and(spells))
    }

    /// The format that SPIR-V calls by this name.
    pub fn from_spirv(format: ImageFormat) -> Option<Format> {
        Format::find(|it| format != ImageFormat::Unknown && it.spirv() == format)
    }

    /// The format with this [name](Self::vulkan_name).
    pub fn from_vulkan_name(name: &str) -> Option<Format> {
        // Little-endian words make these the same as their twins of four bytes.
        let packed = name.strip_prefix("A8B8G8R8_");
        match packed.and_then(|rest| rest.strip_suffix("_PACK32")) {
            Some(numeric) => Format::from_vulkan_name(&format!("R8G8B8A8_{numeric}")),
            None => Format::find(|it| it.vulkan_name() == name),
        }
    }

    /// The format whose channels all have these bits, and lie in their order from red on.
    pub fn plain(numeric: Numeric, bits: u8, channels: usize) -> Option<Format> {
        Format::find(|it| {
            let layout = it.layout();
            let is_in_place = |channel: usize| {
                (layout.bits[channel], layout.shifts[channel]) == (bits, bits * channel as u8)
            };
            (layout.numeric, layout.channels) == (numeric, channels)
                && (0..channels).all(is_in_place)
                && it.is_color()
                && !it.is_srgb()
        })
    }

    /// The format that shows the same bytes without sRGB's curve.
    pub fn without_srgb(self) -> Format {
        let is_twin = |it: Format| {
            let [ours, theirs] = [self, it].map(Format::layout);
            (ours.bits, ours.shifts, ours.numeric) == (theirs.bits, theirs.shifts, theirs.numeric)
                && !it.is_srgb()
        };
        let twin = self.is_srgb().then(|| Format::find(is_twin));
        twin.flatten().unwrap_or(self)
    }

    /// Whether every Vulkan device, and GL ES, has storage images of this format.
    pub fn is_basic_for_storage(self) -> bool {
        self.qualifier().is_some() && grammar::needs_only_shader(self.spirv())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_name_leads_back_to_its_format() {
        for &format in Format::ALL {
            assert_eq!(Format::from_vulkan_name(format.vulkan_name()), Some(format));
            let Some(qualifier) = format.qualifier() else {
                continue;
            };
            let gl_name = format!("GL_{}", qualifier.to_uppercase());
            assert_eq!(Format::from_qualifier(qualifier), Some(format));
            assert_eq!(Format::from_gl_name(&gl_name), Some(format));
            assert_eq!(Format::from_spirv(format.spirv()), Some(format));
            // SPIR-V spells GLSL's names in camel case.
            let spirv = format!("{:?}", format.spirv()).to_lowercase();
            assert_eq!(spirv, qualifier.replace('_', ""));
        }
        assert_eq!(Format::from_gl_name("GL_rgba8"), None);
        assert_eq!(Format::from_spirv(ImageFormat::Unknown), None);
    }

    #[test]
    fn formats_are_found_by_their_channels() {
        let packed = Format::from_vulkan_name("A8B8G8R8_SINT_PACK32");
        assert_eq!(packed, Some(Format::Rgba8Sint));
        assert_eq!(Format::plain(Numeric::Unorm, 8, 3), Some(Format::Rgb8Unorm));
        assert_eq!(Format::plain(Numeric::Unorm, 32, 1), None);
        assert_eq!(Format::Bgra8Srgb.without_srgb(), Format::Bgra8Unorm);
        assert_eq!(Format::Stencil8Uint.without_srgb(), Format::Stencil8Uint);
    }

    #[test]
    fn the_basic_formats_are_those_of_glsl_es() {
        let basic = Format::ALL.iter().filter(|it| it.is_basic_for_storage());
        let mut names: Vec<_> = basic.filter_map(|it| it.qualifier()).collect();
        names.sort_unstable();
        let expected = "r32f r32i r32ui rgba16f rgba16i rgba16ui rgba32f rgba32i rgba32ui \
            rgba8 rgba8_snorm rgba8i rgba8ui";
        assert_eq!(names.join(" "), expected);
    }
}
