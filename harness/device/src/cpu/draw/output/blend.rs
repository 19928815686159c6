//! Blending with factors, in single precision.

use super::advanced;
use crate::cpu::alu::canonical_bits;
use crate::{Blend, BlendFactor, BlendOp, Color, Equation, Numeric};

/// Red, green, blue and alpha.
pub(super) type Rgba = [f32; 4];

const ALPHA: usize = 3;

/// The blend of one attachment.
pub(super) struct Blender {
    blend: Blend,
    constants: Rgba,
    /// A normalised format clamps the colours and the factors to its range.
    range: [f32; 2],
}

/// What factors are made from.
struct Operands {
    src: Rgba,
    src1: Rgba,
    dst: Rgba,
    constants: Rgba,
}

impl Blender {
    pub(super) fn new(blend: Blend, constants: Rgba, numeric: Numeric) -> Self {
        let range = match numeric {
            Numeric::Unorm => [0.0, 1.0],
            Numeric::Snorm => [-1.0, 1.0],
            _ => [f32::NEG_INFINITY, f32::INFINITY],
        };
        Self {
            blend,
            constants,
            range,
        }
    }

    fn clamped(&self, value: f32) -> f32 {
        value.clamp(self.range[0], self.range[1])
    }

    pub(super) fn blend(&self, [src, src1]: [Color; 2], dst: Color) -> Color {
        let clamped = |color: Rgba| color.map(|channel| self.clamped(channel));
        let operands = Operands {
            src: clamped(src.floats()),
            src1: clamped(src1.floats()),
            dst: dst.floats(),
            constants: clamped(self.constants),
        };
        let Blend { color, alpha } = self.blend;
        let blended = match color.op.is_advanced() {
            true => advanced::blend(color.op, operands.src, operands.dst),
            false => std::array::from_fn(|channel| {
                let equation = if channel == ALPHA { alpha } else { color };
                self.channel(equation, &operands, channel)
            }),
        };
        Color(blended.map(canonical_bits))
    }

    fn channel(&self, equation: Equation, operands: &Operands, channel: usize) -> f32 {
        let src = operands.src[channel];
        let dst = operands.dst[channel];
        let weighted = |value: f32, factor| match factor {
            // Not even an infinity counts then.
            BlendFactor::Zero => 0.0,
            _ => value * self.clamped(operands.factor(factor, channel)),
        };
        match equation.op {
            BlendOp::Min => min(src, dst),
            BlendOp::Max => max(src, dst),
            BlendOp::Subtract => weighted(src, equation.src) - weighted(dst, equation.dst),
            BlendOp::ReverseSubtract => weighted(dst, equation.dst) - weighted(src, equation.src),
            _ => weighted(src, equation.src) + weighted(dst, equation.dst),
        }
    }
}

impl Operands {
    fn factor(&self, factor: BlendFactor, channel: usize) -> f32 {
        use BlendFactor::*;
        match factor {
            Zero => 0.0,
            One => 1.0,
            SrcColor => self.src[channel],
            OneMinusSrcColor => 1.0 - self.src[channel],
            DstColor => self.dst[channel],
            OneMinusDstColor => 1.0 - self.dst[channel],
            SrcAlpha => self.src[ALPHA],
            OneMinusSrcAlpha => 1.0 - self.src[ALPHA],
            DstAlpha => self.dst[ALPHA],
            OneMinusDstAlpha => 1.0 - self.dst[ALPHA],
            ConstantColor => self.constants[channel],
            OneMinusConstantColor => 1.0 - self.constants[channel],
            ConstantAlpha => self.constants[ALPHA],
            OneMinusConstantAlpha => 1.0 - self.constants[ALPHA],
            SrcAlphaSaturate if channel == ALPHA => 1.0,
            SrcAlphaSaturate => min(self.src[ALPHA], 1.0 - self.dst[ALPHA]),
            Src1Color => self.src1[channel],
            OneMinusSrc1Color => 1.0 - self.src1[channel],
            Src1Alpha => self.src1[ALPHA],
            OneMinusSrc1Alpha => 1.0 - self.src1[ALPHA],
        }
    }
}

/// `f32::min` may give either of two zeros, depending on the machine.
pub(super) fn min(a: f32, b: f32) -> f32 {
    if b < a { b } else { a }
}

pub(super) fn max(a: f32, b: f32) -> f32 {
    if b > a { b } else { a }
}
