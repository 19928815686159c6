//! The tests of depth bounds, stencil and depth, in that order.

use spirv::BuiltIn;

use crate::cpu::bytecode::{Program, Reg, Slot};
use crate::cpu::draw::blocks::Blocks;
use crate::cpu::draw::interpolate::DEPTH;
use crate::cpu::machine::{Mask, Registers};
use crate::cpu::memory::Canvas;
use crate::{DepthTest, Draw, Format, Numeric, StencilFace, StencilOp, StencilTest};

/// What is tested of the fragments of a batch.
#[derive(Clone, Copy)]
pub(in crate::cpu::draw) struct Tested {
    is_front: bool,
    /// The outputs that stand in for the shape's depth and for the stencil reference.
    depth: Option<Reg>,
    reference: Option<Reg>,
}

impl Tested {
    /// The fragments as the rasteriser makes them, with their depths in [`DEPTH`].
    pub(in crate::cpu::draw) fn unshaded(is_front: bool) -> Self {
        Self {
            is_front,
            depth: None,
            reference: None,
        }
    }

    /// The fragments as a shader leaves them.
    pub(in crate::cpu::draw) fn shaded(is_front: bool, program: &Program) -> Self {
        let output = |builtin| program.output_reg(Slot::BuiltIn(builtin, 0));
        Self {
            is_front,
            depth: output(BuiltIn::FragDepth),
            reference: output(BuiltIn::FragStencilRefEXT),
        }
    }

    /// Gives the outputs the values that hold if the shader does not write them.
    pub(in crate::cpu::draw) fn preset(&self, draw: &Draw<'_>, regs: &mut Registers) {
        if let Some(depth) = self.depth {
            regs.copy(depth, DEPTH);
        }
        if let Some((reference, test)) = self.reference.zip(draw.stencil_test) {
            regs.set_uniform(reference, self.face(test).reference.into());
        }
    }

    pub(in crate::cpu::draw) fn replaces_depth(&self) -> bool {
        self.depth.is_some()
    }

    fn face(&self, test: StencilTest) -> StencilFace {
        if self.is_front { test.front } else { test.back }
    }
}

/// An attachment with at least one test. A test of what it does not hold is left out.
pub(super) struct DepthStencilTarget {
    surface: usize,
    depth: Depth,
    depth_test: Option<DepthTest>,
    bounds: Option<[f32; 2]>,
    /// With the byte of a texel that holds the index.
    stencil: Option<(StencilTest, usize)>,
}

/// How depths are stored.
struct Depth {
    numeric: Numeric,
    bits: u8,
    /// The range that they are clamped to.
    range: [f32; 2],
}

impl Depth {
    fn new(draw: &Draw<'_>, format: Format) -> Self {
        let (near, far) = (draw.viewport.min_depth, draw.viewport.max_depth);
        let range = match draw.depth_clamp {
            true => [near.min(far), near.max(far)],
            false => [f32::NEG_INFINITY, f32::INFINITY],
        };
        Self {
            numeric: format.numeric(),
            bits: format.channel_bits()[0],
            range: match draw.unrestricted_depth {
                true => range,
                false => range.map(|end| end.clamp(0.0, 1.0)),
            },
        }
    }

    #[inline]
    fn encode(&self, depth: f32) -> u32 {
        let clamped = depth.max(self.range[0]).min(self.range[1]);
        self.numeric.encode(clamped.to_bits(), self.bits)
    }

    #[inline]
    fn read(&self, texel: &[u8]) -> u32 {
        match *texel {
            [a, b, c, d, ..] => u32::from_le_bytes([a, b, c, d]) & (u32::MAX >> (32 - self.bits)),
            [a, b, ..] => u16::from_le_bytes([a, b]).into(),
            _ => 0,
        }
    }

    #[inline]
    fn write(&self, texel: &mut [u8], stored: u32) {
        let size = usize::from(self.bits / 8);
        texel[..size].copy_from_slice(&stored.to_le_bytes()[..size]);
    }

    /// A float that compares as a stored depth does.
    #[inline]
    fn order(&self, stored: u32) -> f32 {
        match self.numeric {
            Numeric::Float => f32::from_bits(stored),
            _ => stored as f32,
        }
    }
}

impl DepthStencilTarget {
    pub(super) fn new(draw: &Draw<'_>, surface: usize, format: Format) -> Option<Self> {
        let depth_test = draw.depth_test.filter(|_| format.is_depth());
        let bounds = draw.depth_bounds.filter(|_| format.is_depth());
        let stencil = draw.stencil_test.and_then(|test| {
            let aspect = format.stencil_aspect()?;
            Some((test, aspect.bytes.start))
        });
        (depth_test.is_some() || bounds.is_some() || stencil.is_some()).then(|| Self {
            surface,
            depth: Depth::new(draw, format),
            depth_test,
            bounds,
            stencil,
        })
    }

    pub(super) fn test(
        &self,
        blocks: &Blocks,
        lanes: Mask,
        tested: Tested,
        regs: &Registers,
        canvas: &mut dyn Canvas,
    ) -> Mask {
        let surface = canvas.surface(self.surface);
        let depths = tested.depth.unwrap_or(DEPTH);
        let stencil = self.stencil.map(|(test, byte)| (tested.face(test), byte));
        let mut passed = Mask::EMPTY;
        for lane in lanes.lanes() {
            let [x, y] = blocks.pixel(lane);
            let texel = surface.texel(x, y);
            let stored = self.depth.read(texel);
            if !self.is_within_bounds(stored) {
                continue;
            }
            // The test sees the depth as the attachment would hold it.
            let depth = self.depth.encode(f32::from_bits(regs.get(depths, lane)));
            let [new, old] = [depth, stored].map(|it| self.depth.order(it));
            let mut passes = self.depth_test.is_none_or(|it| it.compare.holds(new, old));
            if let Some((face, byte)) = stencil {
                let written = tested.reference.map(|reg| regs.get(reg, lane) as u8);
                let reference = written.unwrap_or(face.reference);
                let old = texel[byte];
                let (matches, new) = test_stencil(face, reference, old, passes);
                passes &= matches;
                if new != old {
                    surface.row_mut(x..x + 1, y)[byte] = new;
                }
            }
            if passes {
                passed.insert(lane);
                if self.depth_test.is_some_and(|test| test.write) {
                    self.depth.write(surface.row_mut(x..x + 1, y), depth);
                }
            }
        }
        passed
    }

    #[inline]
    fn is_within_bounds(&self, stored: u32) -> bool {
        self.bounds.is_none_or(|[least, most]| {
            let depth = self.depth.numeric.decode(stored, self.depth.bits);
            (least..=most).contains(&f32::from_bits(depth))
        })
    }
}

/// Whether a fragment passes the stencil test, and the index that it leaves.
fn test_stencil(face: StencilFace, reference: u8, old: u8, passes_depth: bool) -> (bool, u8) {
    let mask = face.compare_mask;
    let passes = face.compare.holds(reference & mask, old & mask);
    let op = match (passes, passes_depth) {
        (false, _) => face.fail,
        (true, false) => face.depth_fail,
        (true, true) => face.pass,
    };
    let new = match op {
        StencilOp::Keep => old,
        StencilOp::Zero => 0,
        StencilOp::Replace => reference,
        StencilOp::IncrementAndClamp => old.saturating_add(1),
        StencilOp::DecrementAndClamp => old.saturating_sub(1),
        StencilOp::Invert => !old,
        StencilOp::IncrementAndWrap => old.wrapping_add(1),
        StencilOp::DecrementAndWrap => old.wrapping_sub(1),
    };
    (passes, (new & face.write_mask) | (old & !face.write_mask))
}
