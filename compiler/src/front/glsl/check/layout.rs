//! The table of layout qualifiers.

use snout_spirv::{Format, Numeric};

use super::Checker;
use super::qualifier::Item;
use crate::front::glsl::dialect::Feature;
use crate::front::glsl::keywords::QualifierWord;
use crate::front::glsl::qualifiers::{
    BLEND_EQUATIONS, DepthLayout, Packing, Primitive, Spacing, Storage, Winding,
};
use crate::front::glsl::rejection::Result;
use crate::front::glsl::{ast, features};

/// Any one qualifier: a word, or an item of a `layout` without its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Key {
    Word(QualifierWord),
    Subroutine,
    Location,
    Component,
    Index,
    Set,
    Binding,
    PushConstant,
    ConstantId,
    AttachmentIndex,
    BufferReference,
    ReferenceAlign,
    Offset,
    Align,
    Stream,
    XfbBuffer,
    XfbOffset,
    XfbStride,
    MaxVertices,
    Invocations,
    Vertices,
    Views,
    /// With its axis.
    LocalSize(usize),
    LocalSizeId(usize),
    VariableSize,
    Packing(Packing),
    RowMajor(bool),
    Format(Format),
    Depth(DepthLayout),
    OriginUpperLeft,
    PixelCenterInteger,
    EarlyFragmentTests,
    NonCoherent,
    Interlock(spirv::ExecutionMode),
    DerivativeGroup(spirv::ExecutionMode),
    Primitive(Primitive),
    Spacing(Spacing),
    Winding(Winding),
    PointMode,
    /// A bit for each of the [`BLEND_EQUATIONS`] that it allows.
    BlendSupport(u16),
}

impl Key {
    pub(super) fn is_memory(self) -> bool {
        use QualifierWord::*;
        matches!(
            self,
            Key::Word(
                Coherent | CoherentIn(_) | Nonprivate | Volatile | Restrict | Readonly | Writeonly
            )
        )
    }

    fn is_only_for_gl(self) -> bool {
        matches!(
            self,
            Key::Packing(Packing::Shared | Packing::Packed) | Key::PixelCenterInteger
        )
    }

    pub(super) fn is_xfb(self) -> bool {
        matches!(self, Key::XfbBuffer | Key::XfbOffset | Key::XfbStride)
    }
}

/// The qualifiers that take a value, and the least that it may be.
fn with_value(name: &str) -> Option<(Key, Feature, u32)> {
    Some(match name {
        "location" => (Key::Location, features::LAYOUT, 0),
        "component" => (Key::Component, features::ENHANCED_LAYOUTS, 0),
        "index" => (Key::Index, features::LAYOUT, 0),
        "binding" => (Key::Binding, features::BINDINGS, 0),
        "set" => (Key::Set, features::VULKAN, 0),
        "constant_id" => (Key::ConstantId, features::VULKAN, 0),
        "input_attachment_index" => (Key::AttachmentIndex, features::VULKAN, 0),
        "buffer_reference_align" => (Key::ReferenceAlign, features::REFERENCES, 1),
        "num_views" => (Key::Views, features::OVR_MULTIVIEW, 1),
        "offset" => (Key::Offset, features::LAYOUT, 0),
        "align" => (Key::Align, features::ENHANCED_LAYOUTS, 1),
        "stream" => (Key::Stream, features::STREAMS, 0),
        "xfb_buffer" => (Key::XfbBuffer, features::ENHANCED_LAYOUTS, 0),
        "xfb_offset" => (Key::XfbOffset, features::ENHANCED_LAYOUTS, 0),
        "xfb_stride" => (Key::XfbStride, features::ENHANCED_LAYOUTS, 0),
        "max_vertices" => (Key::MaxVertices, features::GEOMETRY, 0),
        "invocations" => (Key::Invocations, features::GEOMETRY_INVOCATIONS, 1),
        "vertices" => (Key::Vertices, features::TESSELLATION, 1),
        "local_size_x" => (Key::LocalSize(0), features::COMPUTE, 1),
        "local_size_y" => (Key::LocalSize(1), features::COMPUTE, 1),
        "local_size_z" => (Key::LocalSize(2), features::COMPUTE, 1),
        "local_size_x_id" => (Key::LocalSizeId(0), features::VULKAN, 0),
        "local_size_y_id" => (Key::LocalSizeId(1), features::VULKAN, 0),
        "local_size_z_id" => (Key::LocalSizeId(2), features::VULKAN, 0),
        _ => return None,
    })
}

fn without_value(name: &str) -> Option<(Key, Feature)> {
    Some(match name {
        "shared" => (Key::Packing(Packing::Shared), features::UNIFORM_BLOCKS),
        "packed" => (Key::Packing(Packing::Packed), features::UNIFORM_BLOCKS),
        "std140" => (Key::Packing(Packing::Std140), features::LAYOUT),
        "std430" => (Key::Packing(Packing::Std430), features::STORAGE_BLOCKS),
        "scalar" => (Key::Packing(Packing::Scalar), features::SCALAR_LAYOUT),
        "buffer_reference" => (Key::BufferReference, features::REFERENCES),
        "push_constant" => (Key::PushConstant, features::VULKAN),
        "row_major" => (Key::RowMajor(true), features::LAYOUT),
        "column_major" => (Key::RowMajor(false), features::LAYOUT),
        "depth_any" => (Key::Depth(DepthLayout::Any), features::DEPTH_LAYOUT),
        "depth_greater" => (Key::Depth(DepthLayout::Greater), features::DEPTH_LAYOUT),
        "depth_less" => (Key::Depth(DepthLayout::Less), features::DEPTH_LAYOUT),
        "depth_unchanged" => (Key::Depth(DepthLayout::Unchanged), features::DEPTH_LAYOUT),
        "origin_upper_left" => (Key::OriginUpperLeft, features::FRAG_COORD_LAYOUT),
        "pixel_center_integer" => (Key::PixelCenterInteger, features::FRAG_COORD_LAYOUT),
        "early_fragment_tests" => (Key::EarlyFragmentTests, features::IMAGES),
        "local_size_variable" => (Key::VariableSize, features::VARIABLE_GROUP_SIZE),
        "noncoherent" => (Key::NonCoherent, features::NON_COHERENT_FETCH),
        "points" => (Key::Primitive(Primitive::Points), features::GEOMETRY),
        "lines" => (Key::Primitive(Primitive::Lines), features::GEOMETRY),
        "lines_adjacency" => (
            Key::Primitive(Primitive::LinesAdjacency),
            features::GEOMETRY,
        ),
        "line_strip" => (Key::Primitive(Primitive::LineStrip), features::GEOMETRY),
        "triangles" => (Key::Primitive(Primitive::Triangles), features::LAYOUT),
        "triangles_adjacency" => (
            Key::Primitive(Primitive::TrianglesAdjacency),
            features::GEOMETRY,
        ),
        "triangle_strip" => (Key::Primitive(Primitive::TriangleStrip), features::GEOMETRY),
        "quads" => (Key::Primitive(Primitive::Quads), features::TESSELLATION),
        "isolines" => (Key::Primitive(Primitive::Isolines), features::TESSELLATION),
        "equal_spacing" => (Key::Spacing(Spacing::Equal), features::TESSELLATION),
        "fractional_even_spacing" => (
            Key::Spacing(Spacing::FractionalEven),
            features::TESSELLATION,
        ),
        "fractional_odd_spacing" => (Key::Spacing(Spacing::FractionalOdd), features::TESSELLATION),
        "cw" => (Key::Winding(Winding::Clockwise), features::TESSELLATION),
        "ccw" => (
            Key::Winding(Winding::CounterClockwise),
            features::TESSELLATION,
        ),
        "point_mode" => (Key::PointMode, features::TESSELLATION),
        _ => {
            return (image_format(name).or_else(|| blend_support(name)))
                .or_else(|| interlock(name))
                .or_else(|| derivative_group(name));
        }
    })
}

fn interlock(name: &str) -> Option<(Key, Feature)> {
    use spirv::ExecutionMode::*;
    let mode = match name {
        "pixel_interlock_ordered" => PixelInterlockOrderedEXT,
        "pixel_interlock_unordered" => PixelInterlockUnorderedEXT,
        "sample_interlock_ordered" => SampleInterlockOrderedEXT,
        "sample_interlock_unordered" => SampleInterlockUnorderedEXT,
        _ => return None,
    };
    Some((Key::Interlock(mode), features::INTERLOCK))
}

fn derivative_group(name: &str) -> Option<(Key, Feature)> {
    use spirv::ExecutionMode::{DerivativeGroupLinearKHR, DerivativeGroupQuadsKHR};
    // The desktop's names have been made lower case, and those of ES have not.
    let name = name.strip_prefix("derivative_group_")?;
    let (mode, vendor) = match name.strip_prefix("quads") {
        Some(vendor) => (DerivativeGroupQuadsKHR, vendor),
        None => (DerivativeGroupLinearKHR, name.strip_prefix("linear")?),
    };
    let feature = match vendor {
        "nv" | "NV" => features::NV_DERIVATIVE_GROUPS,
        "khr" | "KHR" => features::KHR_DERIVATIVE_GROUPS,
        _ => return None,
    };
    Some((Key::DerivativeGroup(mode), feature))
}

fn blend_support(name: &str) -> Option<(Key, Feature)> {
    let equations = match name.strip_prefix("blend_support_")? {
        "all_equations" => u16::MAX,
        equation => 1 << BLEND_EQUATIONS.iter().position(|&it| it == equation)?,
    };
    Some((Key::BlendSupport(equations), features::ADVANCED_BLENDING))
}

fn image_format(name: &str) -> Option<(Key, Feature)> {
    let format = Format::from_qualifier(name)?;
    let feature = match (format.numeric(), format.channel_bits()) {
        _ if format.is_basic_for_storage() => features::IMAGES,
        (Numeric::Unorm | Numeric::Snorm, [16, ..]) => features::NORM16_IMAGE_FORMATS,
        _ => features::MORE_IMAGE_FORMATS,
    };
    Some((Key::Format(format), feature))
}

impl Checker<'_, '_> {
    pub(super) fn layout_item(&mut self, syntax: ast::LayoutItem) -> Result<Item> {
        let ast::Name { symbol, span } = syntax.name;
        let mut name = self.names[symbol].to_owned();
        if !self.dialect.es {
            name.make_ascii_lowercase();
        }
        let what = ["`", &name, "`"].concat();

        let valued = with_value(&name);
        let plain = valued.is_none().then(|| without_value(&name)).flatten();
        let (key, feature, value) = match (valued, plain, syntax.value) {
            (Some((key, feature, least)), _, Some(value)) => {
                if !matches!(self.ast[value].kind, ast::ExprKind::Number(_)) {
                    let at = self.ast[value].span;
                    self.require(
                        features::ENHANCED_LAYOUTS,
                        "an expression in a layout qualifier",
                        at,
                    )?;
                }
                let value = self.count_expression(value, &what)?;
                let value = self.require_literal(value, &what)?;
                (key, feature, self.count(value, least, &what)?)
            }
            (_, Some((key, feature)), None) => (key, feature, 0),
            (Some(_), _, None) => return Err(self.error(span, format!("{what} needs a value"))),
            (_, Some(_), Some(_)) => return Err(self.error(span, format!("{what} takes no value"))),
            (None, None, _) => {
                return Err(self.error(span, format!("{what} is not a layout qualifier")));
            }
        };
        self.require(feature, &what, span)?;
        if self.dialect.is_vulkan() && key.is_only_for_gl() {
            return Err(self.error(span, format!("Vulkan has no {what}")));
        }
        Ok(Item {
            key,
            name: symbol,
            span,
            value,
        })
    }

    /// Whether the unit's blocks of this storage can have the qualifier as their default.
    pub(super) fn is_block_default(&self, key: Key, storage: Storage) -> bool {
        match key {
            Key::Packing(Packing::Std430) if storage == Storage::Uniform => {
                self.dialect.supports(features::SCALAR_LAYOUT)
            }
            _ => matches!(key, Key::Packing(_) | Key::RowMajor(_)),
        }
    }

    /// Whether it is a memory qualifier that a block of this storage can have.
    pub(super) fn is_block_memory(&self, key: Key, storage: Storage) -> bool {
        match (storage, key) {
            (Storage::Buffer, _) => key.is_memory(),
            (Storage::Uniform, Key::Word(QualifierWord::Nonprivate)) => true,
            // It says nothing, and glslang takes it.
            (Storage::Uniform, Key::Word(QualifierWord::Readonly)) => self.dialect.is_vulkan(),
            _ => false,
        }
    }

    /// Fails if the item's value is more than `most`.
    pub(super) fn at_most(&self, item: Item, most: i32) -> Result<()> {
        if i64::from(item.value) <= i64::from(most) {
            return Ok(());
        }
        let (name, value) = (&self.names[item.name], item.value);
        Err(self.error(
            item.span,
            format!("`{name}` can be at most {most} here, not {value}"),
        ))
    }

    pub(super) fn multiple_of(&self, item: Item, unit: u32) -> Result<()> {
        if item.value.is_multiple_of(unit) {
            return Ok(());
        }
        let (name, value) = (&self.names[item.name], item.value);
        Err(self.error(
            item.span,
            format!("`{name}` must be a multiple of {unit} here, not {value}"),
        ))
    }
}
