//! What follows from how a polygon lies: its face, whether it is culled, and its depth bias.

use super::interpolate::Gradients;
use super::raster::{Shape, doubled_area};
use crate::{CullMode, DepthBias, Draw, Format, FrontFace, Numeric};

/// What all fragments of a shape have from their polygon.
#[derive(Clone, Copy)]
pub(super) struct Facing {
    pub(super) is_front: bool,
    pub(super) depth_bias: f32,
}

impl Facing {
    /// There is none if the shape is culled or has no area.
    pub(super) fn of(shape: &Shape, draw: &Draw<'_>, depth_format: Option<Format>) -> Option<Self> {
        let Shape::Triangle(corners) = shape else {
            return Some(Self {
                is_front: true,
                depth_bias: 0.0,
            });
        };
        let area = doubled_area(corners.map(|corner| corner.position));
        let is_front = (area > 0) == (draw.front_face == FrontFace::Clockwise);
        let is_culled = match draw.cull_mode {
            CullMode::None => false,
            CullMode::Front => is_front,
            CullMode::Back => !is_front,
            CullMode::FrontAndBack => true,
        };
        let depth_bias = |bias| depth_bias(bias, shape, depth_format);
        (area != 0 && !is_culled).then(|| Self {
            is_front,
            depth_bias: draw.depth_bias.map_or(0.0, depth_bias),
        })
    }
}

fn depth_bias(bias: DepthBias, shape: &Shape, format: Option<Format>) -> f32 {
    let resolution = match format.filter(|format| format.is_depth()) {
        // A single step could be lost to rounding, and Vulkan allows two.
        Some(format) if format.numeric() == Numeric::Unorm => {
            2.0 / (1u32 << format.channel_bits()[0]) as f32
        }
        _ => {
            const EXPONENT: u32 = f32::INFINITY.to_bits();
            let depths = shape.corners().iter().map(|corner| corner.depth);
            let largest = depths.map(|depth| depth.to_bits() & EXPONENT).max();
            f32::from_bits(largest.unwrap_or(0)) * f32::EPSILON
        }
    };
    let sum = Gradients::of(shape, 0.0).depth_slope() * bias.slope + resolution * bias.constant;
    match bias.clamp {
        _ if sum.is_nan() => 0.0,
        most if most > 0.0 => sum.min(most),
        least if least < 0.0 => sum.max(least),
        _ => sum,
    }
}
