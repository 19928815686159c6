//! The trait's enumerations as Vulkan's.

use ash::vk;
use snout_spirv::ScalarKind;

use crate::{
    AttributeFormat, Compare, CullMode, Filter, Format, FrontFace, Numeric, PolygonMode, Stage,
    Swizzle, Topology, ViewShape, Wrap,
};

pub(super) fn stage(stage: Stage) -> vk::ShaderStageFlags {
    match stage {
        Stage::Vertex => vk::ShaderStageFlags::VERTEX,
        Stage::TessControl => vk::ShaderStageFlags::TESSELLATION_CONTROL,
        Stage::TessEval => vk::ShaderStageFlags::TESSELLATION_EVALUATION,
        Stage::Geometry => vk::ShaderStageFlags::GEOMETRY,
        Stage::Fragment => vk::ShaderStageFlags::FRAGMENT,
        Stage::Compute => vk::ShaderStageFlags::COMPUTE,
    }
}

pub(super) fn topology(topology: Topology) -> vk::PrimitiveTopology {
    use vk::PrimitiveTopology as Vk;
    match topology {
        Topology::PointList => Vk::POINT_LIST,
        Topology::PatchList => Vk::PATCH_LIST,
        Topology::LineList => Vk::LINE_LIST,
        Topology::LineStrip => Vk::LINE_STRIP,
        Topology::TriangleList => Vk::TRIANGLE_LIST,
        Topology::TriangleStrip => Vk::TRIANGLE_STRIP,
        Topology::TriangleFan => Vk::TRIANGLE_FAN,
        Topology::LineListWithAdjacency => Vk::LINE_LIST_WITH_ADJACENCY,
        Topology::LineStripWithAdjacency => Vk::LINE_STRIP_WITH_ADJACENCY,
        Topology::TriangleListWithAdjacency => Vk::TRIANGLE_LIST_WITH_ADJACENCY,
        Topology::TriangleStripWithAdjacency => Vk::TRIANGLE_STRIP_WITH_ADJACENCY,
    }
}

pub(super) fn front_face(face: FrontFace) -> vk::FrontFace {
    match face {
        FrontFace::CounterClockwise => vk::FrontFace::COUNTER_CLOCKWISE,
        FrontFace::Clockwise => vk::FrontFace::CLOCKWISE,
    }
}

pub(super) fn cull_mode(mode: CullMode) -> vk::CullModeFlags {
    match mode {
        CullMode::None => vk::CullModeFlags::NONE,
        CullMode::Front => vk::CullModeFlags::FRONT,
        CullMode::Back => vk::CullModeFlags::BACK,
        CullMode::FrontAndBack => vk::CullModeFlags::FRONT_AND_BACK,
    }
}

pub(super) fn polygon_mode(mode: PolygonMode) -> vk::PolygonMode {
    match mode {
        PolygonMode::Fill => vk::PolygonMode::FILL,
        PolygonMode::Line => vk::PolygonMode::LINE,
        PolygonMode::Point => vk::PolygonMode::POINT,
    }
}

pub(super) fn compare(compare: Compare) -> vk::CompareOp {
    match compare {
        Compare::Never => vk::CompareOp::NEVER,
        Compare::Less => vk::CompareOp::LESS,
        Compare::Equal => vk::CompareOp::EQUAL,
        Compare::LessOrEqual => vk::CompareOp::LESS_OR_EQUAL,
        Compare::Greater => vk::CompareOp::GREATER,
        Compare::NotEqual => vk::CompareOp::NOT_EQUAL,
        Compare::GreaterOrEqual => vk::CompareOp::GREATER_OR_EQUAL,
        Compare::Always => vk::CompareOp::ALWAYS,
    }
}

pub(super) fn view_shape(shape: ViewShape) -> vk::ImageViewType {
    match shape {
        ViewShape::D1 => vk::ImageViewType::TYPE_1D,
        ViewShape::D1Array => vk::ImageViewType::TYPE_1D_ARRAY,
        ViewShape::D2 => vk::ImageViewType::TYPE_2D,
        ViewShape::D2Array => vk::ImageViewType::TYPE_2D_ARRAY,
        ViewShape::D3 => vk::ImageViewType::TYPE_3D,
        ViewShape::Cube => vk::ImageViewType::CUBE,
        ViewShape::CubeArray => vk::ImageViewType::CUBE_ARRAY,
    }
}

pub(super) fn swizzle(swizzle: [Swizzle; 4]) -> vk::ComponentMapping {
    use vk::ComponentSwizzle as Vk;
    let [r, g, b, a] = swizzle.map(|it| it.pick([Vk::R, Vk::G, Vk::B, Vk::A], Vk::ZERO, Vk::ONE));
    vk::ComponentMapping { r, g, b, a }
}

pub(super) fn filter(filter: Filter) -> vk::Filter {
    match filter {
        Filter::Nearest => vk::Filter::NEAREST,
        Filter::Linear => vk::Filter::LINEAR,
    }
}

pub(super) fn wrap(wrap: Wrap) -> vk::SamplerAddressMode {
    match wrap {
        Wrap::Repeat => vk::SamplerAddressMode::REPEAT,
        Wrap::MirroredRepeat => vk::SamplerAddressMode::MIRRORED_REPEAT,
        Wrap::ClampToEdge => vk::SamplerAddressMode::CLAMP_TO_EDGE,
        Wrap::ClampToBorder => vk::SamplerAddressMode::CLAMP_TO_BORDER,
        Wrap::MirrorClampToEdge => vk::SamplerAddressMode::MIRROR_CLAMP_TO_EDGE,
    }
}

/// What a shader sees.
pub(super) fn scalar(numeric: Numeric) -> ScalarKind {
    match numeric {
        Numeric::Uint => ScalarKind::Uint,
        Numeric::Sint => ScalarKind::Sint,
        _ => ScalarKind::Float,
    }
}

pub(super) fn format(format: Format) -> Option<vk::Format> {
    match format {
        Format::Rgb10A2Unorm => Some(vk::Format::A2B10G10R10_UNORM_PACK32),
        Format::Rgb10A2Uint => Some(vk::Format::A2B10G10R10_UINT_PACK32),
        Format::Rg11B10Float => Some(vk::Format::B10G11R11_UFLOAT_PACK32),
        Format::Depth16Unorm => Some(vk::Format::D16_UNORM),
        Format::Depth24Unorm => Some(vk::Format::X8_D24_UNORM_PACK32),
        Format::Depth32Float => Some(vk::Format::D32_SFLOAT),
        _ => match format.channel_bits() {
            all @ [bits, others @ ..] if others.iter().all(|other| other == bits) => {
                attribute_format(AttributeFormat {
                    numeric: format.numeric(),
                    bits: *bits,
                    components: all.len() as u8,
                })
            }
            _ => None,
        },
    }
}

/// Vulkan numbers the formats of each layout in a row, in one order of what their bits mean.
pub(super) fn attribute_format(format: AttributeFormat) -> Option<vk::Format> {
    use Numeric::{Float, Sint, Snorm, Sscaled, Uint, Unorm, Uscaled};
    use vk::Format as Vk;
    const ORDER: [Numeric; 7] = [Unorm, Snorm, Uscaled, Sscaled, Uint, Sint, Float];
    let (rows, order) = match format.bits {
        8 => (
            [
                Vk::R8_UNORM,
                Vk::R8G8_UNORM,
                Vk::R8G8B8_UNORM,
                Vk::R8G8B8A8_UNORM,
            ],
            &ORDER[..6],
        ),
        16 => (
            [
                Vk::R16_UNORM,
                Vk::R16G16_UNORM,
                Vk::R16G16B16_UNORM,
                Vk::R16G16B16A16_UNORM,
            ],
            &ORDER[..],
        ),
        32 => (
            [
                Vk::R32_UINT,
                Vk::R32G32_UINT,
                Vk::R32G32B32_UINT,
                Vk::R32G32B32A32_UINT,
            ],
            &ORDER[4..],
        ),
        64 => (
            [
                Vk::R64_UINT,
                Vk::R64G64_UINT,
                Vk::R64G64B64_UINT,
                Vk::R64G64B64A64_UINT,
            ],
            &ORDER[4..],
        ),
        _ => return None,
    };
    let first = rows.get(usize::from(format.components).checked_sub(1)?)?;
    let place = order
        .iter()
        .position(|&numeric| numeric == format.numeric)?;
    Some(Vk::from_raw(first.as_raw() + place as i32))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formats_have_the_names_that_their_channels_spell() {
        for (ours, theirs) in [
            (Format::R8Snorm, vk::Format::R8_SNORM),
            (Format::Rg8Sint, vk::Format::R8G8_SINT),
            (Format::Rgba8Unorm, vk::Format::R8G8B8A8_UNORM),
            (Format::Rg16Uint, vk::Format::R16G16_UINT),
            (Format::Rgba16Float, vk::Format::R16G16B16A16_SFLOAT),
            (Format::R32Sint, vk::Format::R32_SINT),
            (Format::Rgba32Float, vk::Format::R32G32B32A32_SFLOAT),
        ] {
            assert_eq!(format(ours), Some(theirs));
        }
        let attribute = |numeric, bits, components| {
            attribute_format(AttributeFormat {
                numeric,
                bits,
                components,
            })
        };
        assert_eq!(
            attribute(Numeric::Sscaled, 16, 3),
            Some(vk::Format::R16G16B16_SSCALED)
        );
        assert_eq!(attribute(Numeric::Unorm, 32, 1), None);
        assert_eq!(attribute(Numeric::Float, 8, 1), None);
    }
}
