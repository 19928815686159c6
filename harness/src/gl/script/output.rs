//! The settings of what happens to fragments around their shader, as data.

use snout_device::{BlendFactor, BlendOp, Compare, LogicOp, Rect, StencilOp};

use crate::session::Rgba;

/// Whether a setting is for front faces, and whether for back ones.
pub(crate) type Faces = [bool; 2];

/// A piece of the state of the tests and of blending.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum OutputSetting {
    Enable(Operation, bool),
    Scissor(Rect),
    SampleMask(u32),
    MinSampleShading(f32),
    /// The factor, the units and the clamp.
    PolygonOffset([f32; 3]),
    DepthFunc(Compare),
    DepthMask(bool),
    DepthBounds([f32; 2]),
    Stencil(Faces, StencilSetting),
    /// For the colour attachment with this number, or for all.
    Color(Option<u8>, ColorSetting),
    BlendColor(Rgba),
    LogicOp(LogicOp),
}

/// What `enable` and `disable` switch of that state, but for blending.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Operation {
    RasterizerDiscard,
    PolygonOffsetFill,
    PolygonOffsetLine,
    PolygonOffsetPoint,
    Scissor,
    SampleMask,
    SampleShading,
    AlphaToCoverage,
    AlphaToOne,
    DepthBounds,
    Stencil,
    Depth,
    Srgb,
    Logic,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum StencilSetting {
    /// The comparison, the reference, and the bits that are compared.
    Func(Compare, u8, u8),
    /// For a fragment that fails the test, one that fails that of depth, and one that passes both.
    Ops([StencilOp; 3]),
    WriteMask(u8),
}

/// Pairs are for the colour and for alpha.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum ColorSetting {
    Blend(bool),
    /// Each is the factor of the source, and that of the destination.
    Factors([[BlendFactor; 2]; 2]),
    Equations([BlendOp; 2]),
    WriteMask([bool; 4]),
}
