//! The trait's enumerations as Vulkan's.

use std::sync::LazyLock;

use ash::vk;
use snout_spirv::ScalarKind;

use crate::{
    BlendOp, Compare, CullMode, Filter, Format, FrontFace, Numeric, PolygonMode, Rect, Stage,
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
    vk::CompareOp::from_raw(compare as i32)
}

pub(super) fn blend_op(op: BlendOp) -> vk::BlendOp {
    match op.is_advanced() {
        true => {
            vk::BlendOp::from_raw(vk::BlendOp::ZERO_EXT.as_raw() + op as i32 - BlendOp::Zero as i32)
        }
        false => vk::BlendOp::from_raw(op as i32),
    }
}

pub(super) fn rect(
    Rect {
        x,
        y,
        width,
        height,
    }: Rect,
) -> vk::Rect2D {
    vk::Rect2D {
        offset: vk::Offset2D::default().x(x as i32).y(y as i32),
        extent: vk::Extent2D { width, height },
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

pub(super) fn format(format: Format) -> vk::Format {
    static BY_NAME: LazyLock<Vec<vk::Format>> = LazyLock::new(|| {
        let uncompressed = (1..vk::Format::BC1_RGB_UNORM_BLOCK.as_raw()).map(vk::Format::from_raw);
        let mut formats = vec![vk::Format::UNDEFINED; Format::ALL.len()];
        // Of two that have the same bytes, the earlier one has our name.
        for theirs in uncompressed.rev() {
            if let Some(ours) = Format::from_vulkan_name(&format!("{theirs:?}")) {
                formats[ours as usize] = theirs;
            }
        }
        formats
    });
    BY_NAME[format as usize]
}

/// All that a format holds.
pub(super) fn aspects(format: Format) -> vk::ImageAspectFlags {
    use vk::ImageAspectFlags as Vk;
    match (format.is_depth(), format.stencil_channel()) {
        (false, None) => Vk::COLOR,
        (true, None) => Vk::DEPTH,
        (false, Some(_)) => Vk::STENCIL,
        (true, Some(_)) => Vk::DEPTH | Vk::STENCIL,
    }
}

#[cfg(test)]
mod tests {
    use std::fmt::Debug;

    use super::*;
    use crate::{BlendFactor, LogicOp, StencilOp};

    #[test]
    fn every_format_is_the_one_of_its_name() {
        for &ours in Format::ALL {
            assert_eq!(format!("{:?}", format(ours)), ours.vulkan_name());
        }
    }

    #[test]
    fn enumerations_lie_in_vulkans_order() {
        fn check<T: Copy + Debug + PartialEq, V: Debug>(
            all: &[T],
            from_name: fn(&str) -> Option<T>,
            convert: fn(T) -> V,
        ) {
            for &ours in all {
                let name = format!("{:?}", convert(ours));
                assert_eq!(from_name(name.trim_end_matches("_EXT")), Some(ours));
            }
        }
        check(Compare::ALL, Compare::from_name, compare);
        check(BlendOp::ALL, BlendOp::from_name, blend_op);
        check(BlendFactor::ALL, BlendFactor::from_name, |it| {
            vk::BlendFactor::from_raw(it as i32)
        });
        check(LogicOp::ALL, LogicOp::from_name, |it| {
            vk::LogicOp::from_raw(it as i32)
        });
        check(StencilOp::ALL, StencilOp::from_name, |it| {
            vk::StencilOp::from_raw(it as i32)
        });
    }
}
