//! What qualifiers say about a variable, a block, or a whole stage.

use snout_spirv::Format;

pub(crate) use crate::ir::{Interpolation, Sampling};

/// Where a variable lives. `attribute` and `varying` have become `In` and `Out`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Storage {
    /// Declared in a function's body.
    #[default]
    Local,
    Parameter(Direction),
    /// A global with no storage qualifier, or with `const`.
    Global,
    In,
    Out,
    Uniform,
    Buffer,
    Shared,
}

/// Which way a parameter is copied.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Direction {
    In,
    Out,
    InOut,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Precision {
    Low,
    Medium,
    High,
}

/// The memory qualifiers of an image or a buffer variable.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Memory {
    /// In any scope.
    pub(crate) coherent: bool,
    pub(crate) nonprivate: bool,
    pub(crate) volatile: bool,
    pub(crate) restrict: bool,
    pub(crate) readonly: bool,
    pub(crate) writeonly: bool,
}

impl Memory {
    /// Whether other invocations may change the memory between two accesses.
    pub(crate) fn is_shared(self) -> bool {
        self.coherent || self.volatile || self.nonprivate
    }
}

/// How a block's members are placed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Packing {
    #[default]
    Shared,
    Packed,
    Std140,
    Std430,
    Scalar,
}

/// How a shader promises to change `gl_FragDepth`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DepthLayout {
    Any,
    Greater,
    Less,
    Unchanged,
}

/// The layout qualifiers of a variable, a block or a block member.
///
/// Defaults are already applied. Each member of a uniform or storage block has its own
/// `row_major` and `align`, each atomic counter its `binding` and `offset`, and each output its
/// `stream` and `xfb_buffer` where a default gave one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Layout {
    pub(crate) location: Option<u32>,
    pub(crate) component: Option<u32>,
    pub(crate) index: Option<u32>,
    pub(crate) set: u32,
    pub(crate) binding: Option<u32>,
    pub(crate) push_constant: bool,
    /// The `input_attachment_index`.
    pub(crate) attachment: Option<u32>,
    pub(crate) offset: Option<u32>,
    pub(crate) align: Option<u32>,
    pub(crate) stream: Option<u32>,
    pub(crate) xfb_buffer: Option<u32>,
    pub(crate) xfb_offset: Option<u32>,
    pub(crate) packing: Packing,
    pub(crate) row_major: bool,
    pub(crate) noncoherent: bool,
    pub(crate) format: Option<Format>,
}

/// All the qualifiers of a declaration. A block member's include those of its block.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Qualifiers {
    pub(crate) storage: Storage,
    pub(crate) constant: bool,
    /// `None` when the source gives none, which matters for the compatibility colours.
    pub(crate) interpolation: Option<Interpolation>,
    pub(crate) sampling: Sampling,
    pub(crate) patch: bool,
    /// An `inout` fragment output, which starts with the colour that its attachment holds.
    pub(crate) fetched: bool,
    pub(crate) invariant: bool,
    pub(crate) precise: bool,
    /// In ES and Vulkan, the declared precision or else the default that was in scope.
    pub(crate) precision: Option<Precision>,
    pub(crate) memory: Memory,
    pub(crate) layout: Layout,
}

/// A geometry shader's input or output, or a tessellation domain.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Primitive {
    Points,
    Lines,
    LinesAdjacency,
    Triangles,
    TrianglesAdjacency,
    LineStrip,
    TriangleStrip,
    Quads,
    Isolines,
}

impl Primitive {
    /// The length of a geometry shader's input arrays, if this is an input primitive.
    pub(crate) fn input_vertices(self) -> Option<u32> {
        match self {
            Primitive::Points => Some(1),
            Primitive::Lines => Some(2),
            Primitive::Triangles => Some(3),
            Primitive::LinesAdjacency => Some(4),
            Primitive::TrianglesAdjacency => Some(6),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Spacing {
    Equal,
    FractionalEven,
    FractionalOdd,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Winding {
    Clockwise,
    CounterClockwise,
}

/// The conventions of a redeclared `gl_FragCoord`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct FragCoordLayout {
    pub(crate) origin_upper_left: bool,
    pub(crate) pixel_center_integer: bool,
}

/// The advanced equations, as they are named after `blend_support_`.
#[rustfmt::skip]
pub(crate) const BLEND_EQUATIONS: &[&str] = &[
    "multiply", "screen", "overlay", "darken", "lighten", "colordodge", "colorburn", "hardlight",
    "softlight", "difference", "exclusion", "hsl_hue", "hsl_saturation", "hsl_color",
    "hsl_luminosity",
];

/// What one unit declares about its whole stage. The linker merges the units'.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct StageLayout {
    pub(crate) local_size: Option<[u32; 3]>,
    /// `local_size_variable`.
    pub(crate) has_variable_size: bool,
    /// A bit for each of the [`BLEND_EQUATIONS`] that a fragment shader supports.
    pub(crate) blend_support: u16,
    /// A geometry shader's input, or a tessellation evaluation shader's domain.
    pub(crate) input_primitive: Option<Primitive>,
    pub(crate) output_primitive: Option<Primitive>,
    pub(crate) max_vertices: Option<u32>,
    pub(crate) invocations: Option<u32>,
    /// The vertices of a tessellation control shader's output patch.
    pub(crate) patch_vertices: Option<u32>,
    pub(crate) spacing: Option<Spacing>,
    pub(crate) winding: Option<Winding>,
    pub(crate) point_mode: bool,
    pub(crate) early_fragment_tests: bool,
    /// Which fragments wait for each other between the two interlock calls.
    pub(crate) interlock: Option<spirv::ExecutionMode>,
    /// How many of those calls it has.
    pub(crate) interlock_calls: u8,
    /// Present if the unit redeclares `gl_FragCoord`.
    pub(crate) frag_coord: Option<FragCoordLayout>,
    pub(crate) depth: Option<DepthLayout>,
    /// Each transform feedback buffer that has an `xfb_stride`, and that stride.
    pub(crate) xfb_strides: Vec<(u32, u32)>,
    /// `#pragma STDGL invariant(all)`.
    pub(crate) all_invariant: bool,
    /// How a compute shader's invocations make quads.
    pub(crate) derivative_group: Option<spirv::ExecutionMode>,
    /// `num_views`.
    pub(crate) views: Option<u32>,
    /// The attributes of `main`.
    pub(crate) has_uniform_control_flow: bool,
    pub(crate) reconverges_maximally: bool,
    /// Whether `nonuniformEXT` occurs.
    pub(crate) has_nonuniform: bool,
}

impl StageLayout {
    /// Why the workgroup cannot be split into its quads, if it cannot.
    pub(crate) fn quad_problem(&self) -> Option<&'static str> {
        let [x, y, z] = self.local_size?;
        match self.derivative_group? {
            spirv::ExecutionMode::DerivativeGroupQuadsKHR => (x % 2 != 0 || y % 2 != 0)
                .then_some("for derivatives in quads, a workgroup's width and height must be even"),
            _ => (x * y * z % 4 != 0)
                .then_some("for linear derivatives, a workgroup's size must be a multiple of 4"),
        }
    }
}
