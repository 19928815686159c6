//! The formats of texels, with their names in GL, GLSL and SPIR-V.

mod texel;

use serde::{Deserialize, Serialize};
use spirv::ImageFormat;

pub use texel::{Color, Texel};

use crate::grammar;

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

/// Each row is a format, its channels, and for a colour format its names in GLSL and SPIR-V.
macro_rules! formats {
    ($($name:ident: $numeric:ident $bits:expr $(, $glsl:literal $spirv:ident)?;)*) => {
        /// How a texel is stored: its channels in order from the lowest bit, little-endian.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
        #[non_exhaustive]
        pub enum Format {
            $(
                #[doc = concat!(stringify!($numeric), " channels of `", stringify!($bits), "` bits.")]
                $name,
            )*
        }

        impl Format {
            /// Every format.
            pub const ALL: &[Self] = &[$(Self::$name),*];

            /// What the channels' bits mean.
            #[inline]
            pub fn numeric(self) -> Numeric {
                match self {
                    $(Self::$name => Numeric::$numeric,)*
                }
            }

            /// The bits in each channel.
            #[inline]
            pub fn channel_bits(self) -> &'static [u8] {
                match self {
                    $(Self::$name => &$bits,)*
                }
            }

            /// The bytes in one texel.
            #[inline]
            pub fn texel_size(self) -> usize {
                match self {
                    $(Self::$name => const { texel::size(&$bits) },)*
                }
            }

            /// Its layout qualifier in GLSL, such as `rgba8_snorm`, if it has one.
            pub fn qualifier(self) -> Option<&'static str> {
                match self {
                    $($(Self::$name => Some($glsl),)?)*
                    _ => None,
                }
            }

            /// Its name in SPIR-V, which is `Unknown` if it has none.
            pub fn spirv(self) -> ImageFormat {
                match self {
                    $($(Self::$name => ImageFormat::$spirv,)?)*
                    _ => ImageFormat::Unknown,
                }
            }

            /// Converts a colour, clamping it to the format's range and rounding to nearest.
            pub fn encode(self, color: Color) -> Texel {
                match self {
                    $(Self::$name => texel::encode(Numeric::$numeric, $bits, color),)*
                }
            }

            /// Converts a texel's bytes. Missing channels are 0, 0, 0, 1, and too few bytes are zeros.
            pub fn decode(self, texel: &[u8]) -> Color {
                match self {
                    $(Self::$name => texel::decode(Numeric::$numeric, $bits, texel),)*
                }
            }
        }
    };
}

formats! {
    R8Unorm:       Unorm [8],              "r8"             R8;
    Rg8Unorm:      Unorm [8, 8],           "rg8"            Rg8;
    Rgba8Unorm:    Unorm [8, 8, 8, 8],     "rgba8"          Rgba8;
    R8Snorm:       Snorm [8],              "r8_snorm"       R8Snorm;
    Rg8Snorm:      Snorm [8, 8],           "rg8_snorm"      Rg8Snorm;
    Rgba8Snorm:    Snorm [8, 8, 8, 8],     "rgba8_snorm"    Rgba8Snorm;
    R8Uint:        Uint  [8],              "r8ui"           R8ui;
    Rg8Uint:       Uint  [8, 8],           "rg8ui"          Rg8ui;
    Rgba8Uint:     Uint  [8, 8, 8, 8],     "rgba8ui"        Rgba8ui;
    R8Sint:        Sint  [8],              "r8i"            R8i;
    Rg8Sint:       Sint  [8, 8],           "rg8i"           Rg8i;
    Rgba8Sint:     Sint  [8, 8, 8, 8],     "rgba8i"         Rgba8i;
    R16Unorm:      Unorm [16],             "r16"            R16;
    Rg16Unorm:     Unorm [16, 16],         "rg16"           Rg16;
    Rgba16Unorm:   Unorm [16, 16, 16, 16], "rgba16"         Rgba16;
    R16Snorm:      Snorm [16],             "r16_snorm"      R16Snorm;
    Rg16Snorm:     Snorm [16, 16],         "rg16_snorm"     Rg16Snorm;
    Rgba16Snorm:   Snorm [16, 16, 16, 16], "rgba16_snorm"   Rgba16Snorm;
    R16Uint:       Uint  [16],             "r16ui"          R16ui;
    Rg16Uint:      Uint  [16, 16],         "rg16ui"         Rg16ui;
    Rgba16Uint:    Uint  [16, 16, 16, 16], "rgba16ui"       Rgba16ui;
    R16Sint:       Sint  [16],             "r16i"           R16i;
    Rg16Sint:      Sint  [16, 16],         "rg16i"          Rg16i;
    Rgba16Sint:    Sint  [16, 16, 16, 16], "rgba16i"        Rgba16i;
    R16Float:      Float [16],             "r16f"           R16f;
    Rg16Float:     Float [16, 16],         "rg16f"          Rg16f;
    Rgba16Float:   Float [16, 16, 16, 16], "rgba16f"        Rgba16f;
    R32Uint:       Uint  [32],             "r32ui"          R32ui;
    Rg32Uint:      Uint  [32, 32],         "rg32ui"         Rg32ui;
    Rgba32Uint:    Uint  [32, 32, 32, 32], "rgba32ui"       Rgba32ui;
    R32Sint:       Sint  [32],             "r32i"           R32i;
    Rg32Sint:      Sint  [32, 32],         "rg32i"          Rg32i;
    Rgba32Sint:    Sint  [32, 32, 32, 32], "rgba32i"        Rgba32i;
    R32Float:      Float [32],             "r32f"           R32f;
    Rg32Float:     Float [32, 32],         "rg32f"          Rg32f;
    Rgba32Float:   Float [32, 32, 32, 32], "rgba32f"        Rgba32f;
    Rgb10A2Unorm:  Unorm [10, 10, 10, 2],  "rgb10_a2"       Rgb10A2;
    Rgb10A2Uint:   Uint  [10, 10, 10, 2],  "rgb10_a2ui"     Rgb10a2ui;
    Rg11B10Float:  Float [11, 11, 10],     "r11f_g11f_b10f" R11fG11fB10f;
    Depth16Unorm:  Unorm [16];
    Depth24Unorm:  Unorm [24];
    Depth32Float:  Float [32];
}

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

    /// Whether the format holds depth.
    #[inline]
    pub fn is_depth(self) -> bool {
        matches!(
            self,
            Self::Depth16Unorm | Self::Depth24Unorm | Self::Depth32Float
        )
    }

    /// Whether every Vulkan device, and GL ES, has storage images of this format.
    pub fn is_basic_for_storage(self) -> bool {
        grammar::needs_only_shader(self.spirv()) && !self.is_depth()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_name_leads_back_to_its_format() {
        for &format in Format::ALL.iter().filter(|format| !format.is_depth()) {
            let qualifier = format.qualifier().unwrap();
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
    fn the_basic_formats_are_those_of_glsl_es() {
        let basic = Format::ALL.iter().filter(|it| it.is_basic_for_storage());
        let mut names: Vec<_> = basic.filter_map(|it| it.qualifier()).collect();
        names.sort_unstable();
        let expected = "r32f r32i r32ui rgba16f rgba16i rgba16ui rgba32f rgba32i rgba32ui \
            rgba8 rgba8_snorm rgba8i rgba8ui";
        assert_eq!(names.join(" "), expected);
    }
}
