//! The state that decides which fragments reach the attachments, and what they do there.

use serde::{Deserialize, Serialize};

/// Declares an enumeration whose variants have Vulkan's names, and lie in Vulkan's order.
macro_rules! enumeration {
    ($(#[$doc:meta])* $name:ident: $($variant:ident)*) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
        #[expect(missing_docs, reason = "each variant is Vulkan's of that name")]
        pub enum $name {
            $($variant,)*
        }

        impl $name {
            /// Every variant.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// The variant with this name in Vulkan, without the prefix. Case and underscores do
            /// not matter.
            pub fn from_name(name: &str) -> Option<Self> {
                let name = name.replace('_', "");
                let mut names = [$(stringify!($variant)),*].into_iter();
                Some(Self::ALL[names.position(|it| it.eq_ignore_ascii_case(&name))?])
            }
        }
    };
}

enumeration! {
    /// A comparison of a new value, on the left, with a stored one.
    Compare: Never Less Equal LessOrEqual Greater NotEqual GreaterOrEqual Always
}

enumeration! {
    /// What becomes of a stored stencil index.
    StencilOp: Keep Zero Replace IncrementAndClamp DecrementAndClamp Invert IncrementAndWrap
    DecrementAndWrap
}

enumeration! {
    /// What a colour is multiplied by. `Src1` is the shader's output of `Index` 1.
    BlendFactor: Zero One SrcColor OneMinusSrcColor DstColor OneMinusDstColor
    SrcAlpha OneMinusSrcAlpha DstAlpha OneMinusDstAlpha
    ConstantColor OneMinusConstantColor ConstantAlpha OneMinusConstantAlpha SrcAlphaSaturate
    Src1Color OneMinusSrc1Color Src1Alpha OneMinusSrc1Alpha
}

enumeration! {
    /// How a fragment's colour and the stored one are combined. Those from `Zero` on are
    /// [advanced](Self::is_advanced).
    BlendOp: Add Subtract ReverseSubtract Min Max
    Zero Src Dst SrcOver DstOver SrcIn DstIn SrcOut DstOut SrcAtop DstAtop Xor
    Multiply Screen Overlay Darken Lighten ColorDodge ColorBurn HardLight SoftLight Difference
    Exclusion Invert InvertRgb LinearDodge LinearBurn VividLight LinearLight PinLight HardMix
    HslHue HslSaturation HslColor HslLuminosity
    Plus PlusClamped PlusClampedAlpha PlusDarker Minus MinusClamped Contrast InvertOvg
    Red Green Blue
}

enumeration! {
    /// An operation on the bits of a fragment's colour and of the stored one.
    LogicOp: Clear And AndReverse Copy AndInverted NoOp Xor Or Nor Equivalent Invert OrReverse
    CopyInverted OrInverted Nand Set
}

impl Compare {
    #[inline]
    pub(crate) fn holds<T: PartialOrd>(self, new: T, stored: T) -> bool {
        match self {
            Self::Never => false,
            Self::Less => new < stored,
            Self::Equal => new == stored,
            Self::LessOrEqual => new <= stored,
            Self::Greater => new > stored,
            Self::NotEqual => new != stored,
            Self::GreaterOrEqual => new >= stored,
            Self::Always => true,
        }
    }
}

impl BlendFactor {
    /// Whether it needs a fragment's second colour.
    pub fn is_dual_source(self) -> bool {
        self >= Self::Src1Color
    }
}

impl BlendOp {
    /// Whether it is one of `VK_EXT_blend_operation_advanced`. These take no factors, and treat
    /// both colours as premultiplied and their coverage as uncorrelated.
    pub fn is_advanced(self) -> bool {
        self >= Self::Zero
    }

    /// Whether it is one of the fifteen that every driver with advanced equations has, which are
    /// those of GL's `KHR_blend_equation_advanced`.
    pub fn is_of_khr(self) -> bool {
        (Self::Multiply..=Self::Exclusion).contains(&self)
            || (Self::HslHue..=Self::HslLuminosity).contains(&self)
    }
}

/// The test of a fragment's depth.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct DepthTest {
    /// How a fragment's depth must compare with the stored one.
    pub compare: Compare,
    /// Whether a fragment that passes stores its depth.
    pub write: bool,
}

impl DepthTest {
    /// A test that stores the depth of the fragments that pass.
    pub fn new(compare: Compare) -> Self {
        let write = true;
        Self { compare, write }
    }
}

/// What is added to the depths of a polygon.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct DepthBias {
    /// The factor of the least difference that the attachment is sure to keep.
    pub constant: f32,
    /// The most that the sum may be if this is positive, and the least if it is negative.
    pub clamp: f32,
    /// The factor of the most that the polygon's depth changes from a pixel to the next.
    pub slope: f32,
}

/// The stencil test. Points and lines face the front.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct StencilTest {
    /// For primitives that face the front.
    pub front: StencilFace,
    /// For those that face the back.
    pub back: StencilFace,
}

/// The stencil test of one face.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct StencilFace {
    /// How the reference must compare with the stored index.
    pub compare: Compare,
    /// What a fragment does that fails this test.
    pub fail: StencilOp,
    /// What one does that passes this test and that of depth.
    pub pass: StencilOp,
    /// What one does that passes this test and fails that of depth.
    pub depth_fail: StencilOp,
    /// The bits that are compared.
    pub compare_mask: u8,
    /// The bits that may change.
    pub write_mask: u8,
    /// The reference, unless the fragment shader writes one.
    pub reference: u8,
}

impl Default for StencilFace {
    /// A test that always passes and changes nothing.
    fn default() -> Self {
        Self {
            compare: Compare::Always,
            fail: StencilOp::Keep,
            pass: StencilOp::Keep,
            depth_fail: StencilOp::Keep,
            compare_mask: u8::MAX,
            write_mask: u8::MAX,
            reference: 0,
        }
    }
}

/// How fragments change one colour attachment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ColorState {
    /// Integers are never blended, and nothing is in a draw that has a logic operation.
    pub blend: Option<Blend>,
    /// The channels that may change.
    pub write_mask: [bool; 4],
}

impl ColorState {
    /// That of a location, given [`Draw::color_states`](crate::Draw::color_states).
    pub(crate) fn at(states: &[Self], location: usize) -> Self {
        let state = states.get(location).or(states.last());
        state.copied().unwrap_or_default()
    }
}

impl Default for ColorState {
    /// Every channel is replaced.
    fn default() -> Self {
        Self {
            blend: None,
            write_mask: [true; 4],
        }
    }
}

/// How a fragment's colour is mixed with the stored one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Blend {
    /// For red, green and blue. An advanced operation here decides alpha too.
    pub color: Equation,
    /// For alpha.
    pub alpha: Equation,
}

impl Blend {
    /// Whether it needs a fragment's second colour.
    pub fn is_dual_source(&self) -> bool {
        let Self { color, alpha } = self;
        let factors = [color.src, color.dst, alpha.src, alpha.dst];
        factors.into_iter().any(BlendFactor::is_dual_source)
    }
}

/// One equation of a blend.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Equation {
    /// The factor of the fragment's colour.
    pub src: BlendFactor,
    /// The factor of the stored colour.
    pub dst: BlendFactor,
    /// How the two products are combined.
    pub op: BlendOp,
}

impl Default for Equation {
    /// The fragment's colour.
    fn default() -> Self {
        Self {
            src: BlendFactor::One,
            dst: BlendFactor::Zero,
            op: BlendOp::Add,
        }
    }
}
