//! The list of formats.

use serde::{Deserialize, Serialize};
use spirv::ImageFormat;

use super::layout::Layout;
use super::{Color, Texel, texel};

/// Each row is a format, its name in Vulkan, and for a storage format those in GLSL and SPIR-V.
macro_rules! formats {
    ($($name:ident: $vulkan:ident $(, $glsl:literal $spirv:ident)?;)*) => {
        /// How a texel or a vertex attribute is stored. The bytes are those of Vulkan's format.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
        #[non_exhaustive]
        pub enum Format {
            $(
                #[doc = concat!("`VK_FORMAT_", stringify!($vulkan), "`")]
                $name,
            )*
        }

        /// By the numbers of the formats.
        pub(super) const LAYOUTS: &[Layout] = &[$(Layout::of(stringify!($vulkan))),*];

        impl Format {
            /// Every format.
            pub const ALL: &[Self] = &[$(Self::$name),*];

            /// Its name in Vulkan, such as `R8G8B8A8_SNORM`.
            pub fn vulkan_name(self) -> &'static str {
                match self {
                    $(Self::$name => stringify!($vulkan),)*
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
                    $(Self::$name => texel::encode::<{ Self::$name as usize }>(color),)*
                }
            }

            /// Converts a texel's bytes. Missing channels are 0, 0, 0, 1, and too few bytes are zeros.
            pub fn decode(self, texel: &[u8]) -> Color {
                match self {
                    $(Self::$name => texel::decode::<{ Self::$name as usize }>(texel),)*
                }
            }
        }
    };
}

formats! {
    R8Unorm:        R8_UNORM,                 "r8"             R8;
    R8Snorm:        R8_SNORM,                 "r8_snorm"       R8Snorm;
    R8Uscaled:      R8_USCALED;
    R8Sscaled:      R8_SSCALED;
    R8Uint:         R8_UINT,                  "r8ui"           R8ui;
    R8Sint:         R8_SINT,                  "r8i"            R8i;
    R8Srgb:         R8_SRGB;
    Rg8Unorm:       R8G8_UNORM,               "rg8"            Rg8;
    Rg8Snorm:       R8G8_SNORM,               "rg8_snorm"      Rg8Snorm;
    Rg8Uscaled:     R8G8_USCALED;
    Rg8Sscaled:     R8G8_SSCALED;
    Rg8Uint:        R8G8_UINT,                "rg8ui"          Rg8ui;
    Rg8Sint:        R8G8_SINT,                "rg8i"           Rg8i;
    Rg8Srgb:        R8G8_SRGB;
    Rgb8Unorm:      R8G8B8_UNORM;
    Rgb8Snorm:      R8G8B8_SNORM;
    Rgb8Uscaled:    R8G8B8_USCALED;
    Rgb8Sscaled:    R8G8B8_SSCALED;
    Rgb8Uint:       R8G8B8_UINT;
    Rgb8Sint:       R8G8B8_SINT;
    Rgb8Srgb:       R8G8B8_SRGB;
    Bgr8Unorm:      B8G8R8_UNORM;
    Bgr8Snorm:      B8G8R8_SNORM;
    Bgr8Uscaled:    B8G8R8_USCALED;
    Bgr8Sscaled:    B8G8R8_SSCALED;
    Bgr8Uint:       B8G8R8_UINT;
    Bgr8Sint:       B8G8R8_SINT;
    Bgr8Srgb:       B8G8R8_SRGB;
    Rgba8Unorm:     R8G8B8A8_UNORM,           "rgba8"          Rgba8;
    Rgba8Snorm:     R8G8B8A8_SNORM,           "rgba8_snorm"    Rgba8Snorm;
    Rgba8Uscaled:   R8G8B8A8_USCALED;
    Rgba8Sscaled:   R8G8B8A8_SSCALED;
    Rgba8Uint:      R8G8B8A8_UINT,            "rgba8ui"        Rgba8ui;
    Rgba8Sint:      R8G8B8A8_SINT,            "rgba8i"         Rgba8i;
    Rgba8Srgb:      R8G8B8A8_SRGB;
    Bgra8Unorm:     B8G8R8A8_UNORM;
    Bgra8Snorm:     B8G8R8A8_SNORM;
    Bgra8Uscaled:   B8G8R8A8_USCALED;
    Bgra8Sscaled:   B8G8R8A8_SSCALED;
    Bgra8Uint:      B8G8R8A8_UINT;
    Bgra8Sint:      B8G8R8A8_SINT;
    Bgra8Srgb:      B8G8R8A8_SRGB;
    R16Unorm:       R16_UNORM,                "r16"            R16;
    R16Snorm:       R16_SNORM,                "r16_snorm"      R16Snorm;
    R16Uscaled:     R16_USCALED;
    R16Sscaled:     R16_SSCALED;
    R16Uint:        R16_UINT,                 "r16ui"          R16ui;
    R16Sint:        R16_SINT,                 "r16i"           R16i;
    R16Float:       R16_SFLOAT,               "r16f"           R16f;
    Rg16Unorm:      R16G16_UNORM,             "rg16"           Rg16;
    Rg16Snorm:      R16G16_SNORM,             "rg16_snorm"     Rg16Snorm;
    Rg16Uscaled:    R16G16_USCALED;
    Rg16Sscaled:    R16G16_SSCALED;
    Rg16Uint:       R16G16_UINT,              "rg16ui"         Rg16ui;
    Rg16Sint:       R16G16_SINT,              "rg16i"          Rg16i;
    Rg16Float:      R16G16_SFLOAT,            "rg16f"          Rg16f;
    Rgb16Unorm:     R16G16B16_UNORM;
    Rgb16Snorm:     R16G16B16_SNORM;
    Rgb16Uscaled:   R16G16B16_USCALED;
    Rgb16Sscaled:   R16G16B16_SSCALED;
    Rgb16Uint:      R16G16B16_UINT;
    Rgb16Sint:      R16G16B16_SINT;
    Rgb16Float:     R16G16B16_SFLOAT;
    Rgba16Unorm:    R16G16B16A16_UNORM,       "rgba16"         Rgba16;
    Rgba16Snorm:    R16G16B16A16_SNORM,       "rgba16_snorm"   Rgba16Snorm;
    Rgba16Uscaled:  R16G16B16A16_USCALED;
    Rgba16Sscaled:  R16G16B16A16_SSCALED;
    Rgba16Uint:     R16G16B16A16_UINT,        "rgba16ui"       Rgba16ui;
    Rgba16Sint:     R16G16B16A16_SINT,        "rgba16i"        Rgba16i;
    Rgba16Float:    R16G16B16A16_SFLOAT,      "rgba16f"        Rgba16f;
    R32Uint:        R32_UINT,                 "r32ui"          R32ui;
    R32Sint:        R32_SINT,                 "r32i"           R32i;
    R32Float:       R32_SFLOAT,               "r32f"           R32f;
    Rg32Uint:       R32G32_UINT,              "rg32ui"         Rg32ui;
    Rg32Sint:       R32G32_SINT,              "rg32i"          Rg32i;
    Rg32Float:      R32G32_SFLOAT,            "rg32f"          Rg32f;
    Rgb32Uint:      R32G32B32_UINT;
    Rgb32Sint:      R32G32B32_SINT;
    Rgb32Float:     R32G32B32_SFLOAT;
    Rgba32Uint:     R32G32B32A32_UINT,        "rgba32ui"       Rgba32ui;
    Rgba32Sint:     R32G32B32A32_SINT,        "rgba32i"        Rgba32i;
    Rgba32Float:    R32G32B32A32_SFLOAT,      "rgba32f"        Rgba32f;
    Rg4Unorm:       R4G4_UNORM_PACK8;
    Rgba4Unorm:     R4G4B4A4_UNORM_PACK16;
    Bgra4Unorm:     B4G4R4A4_UNORM_PACK16;
    R5G6B5Unorm:    R5G6B5_UNORM_PACK16;
    B5G6R5Unorm:    B5G6R5_UNORM_PACK16;
    Rgb5A1Unorm:    R5G5B5A1_UNORM_PACK16;
    Bgr5A1Unorm:    B5G5R5A1_UNORM_PACK16;
    A1Rgb5Unorm:    A1R5G5B5_UNORM_PACK16;
    Rgb10A2Unorm:   A2B10G10R10_UNORM_PACK32, "rgb10_a2"       Rgb10A2;
    Rgb10A2Snorm:   A2B10G10R10_SNORM_PACK32;
    Rgb10A2Uscaled: A2B10G10R10_USCALED_PACK32;
    Rgb10A2Sscaled: A2B10G10R10_SSCALED_PACK32;
    Rgb10A2Uint:    A2B10G10R10_UINT_PACK32,  "rgb10_a2ui"     Rgb10a2ui;
    Rgb10A2Sint:    A2B10G10R10_SINT_PACK32;
    Bgr10A2Unorm:   A2R10G10B10_UNORM_PACK32;
    Bgr10A2Snorm:   A2R10G10B10_SNORM_PACK32;
    Bgr10A2Uscaled: A2R10G10B10_USCALED_PACK32;
    Bgr10A2Sscaled: A2R10G10B10_SSCALED_PACK32;
    Bgr10A2Uint:    A2R10G10B10_UINT_PACK32;
    Bgr10A2Sint:    A2R10G10B10_SINT_PACK32;
    Rg11B10Float:   B10G11R11_UFLOAT_PACK32,  "r11f_g11f_b10f" R11fG11fB10f;
    Depth16Unorm:   D16_UNORM;
    Depth24Unorm:   X8_D24_UNORM_PACK32;
    Depth32Float:   D32_SFLOAT;
    Stencil8Uint:   S8_UINT;
    Depth16UnormStencil8: D16_UNORM_S8_UINT;
    Depth24UnormStencil8: D24_UNORM_S8_UINT;
    Depth32FloatStencil8: D32_SFLOAT_S8_UINT;
}
