//! Merging fragments into a colour attachment: blending, logic operations and write masks.

use super::blend::Blender;
use crate::cpu::alu::Op;
use crate::cpu::bytecode::{Program, Reg, Slot};
use crate::cpu::draw::blocks::{Blocks, WIDTH};
use crate::cpu::machine::{Mask, Registers};
use crate::cpu::memory::Canvas;
use crate::cpu::surface::Surface;
use crate::cpu::work;
use crate::{Color, ColorState, Draw, Format, LogicOp, Numeric, Rect, Result, Texel};

/// A colour attachment that the fragment shader writes.
pub(super) struct ColorTarget {
    surface: usize,
    format: Format,
    /// The register of each channel.
    channels: [Reg; 4],
    merge: Merge,
    /// The bits of a texel that the write mask protects.
    kept: u128,
}

/// How a fragment meets the stored texel.
enum Merge {
    Replace,
    Logic(LogicOp),
    /// With the registers of the second source.
    Blend(Blender, [Reg; 4]),
}

/// What one fragment brings to one attachment.
#[derive(Clone, Copy)]
pub(in crate::cpu::draw) enum Fragment {
    Texel(Texel),
    /// The two sources of a blend.
    Colors([Color; 2]),
}

impl ColorTarget {
    /// There is none if the shader has no output for the location.
    pub(super) fn new(
        draw: &Draw<'_>,
        program: &Program,
        location: u32,
        surface: usize,
        format: Format,
    ) -> Option<Self> {
        let outputs = |slot: fn(u32, u32) -> Slot| {
            [0, 1, 2, 3].map(|channel| program.output_reg(slot(location, channel)))
        };
        let or_zero = |reg: Option<Reg>| reg.unwrap_or(Reg::ZERO);
        let channels = Some(outputs(Slot::Location)).filter(|all| *all != [None; 4])?;
        let state = ColorState::at(draw.color_states, location as usize);
        let numeric = format.numeric();
        let merge = match (draw.logic_op, state.blend) {
            (Some(op), _) if numeric != Numeric::Float && !format.is_srgb() => Merge::Logic(op),
            (None, Some(blend)) if !numeric.is_integer() => Merge::Blend(
                Blender::new(blend, draw.blend_constants, numeric),
                outputs(Slot::SecondSource).map(or_zero),
            ),
            _ => Merge::Replace,
        };
        Some(Self {
            surface,
            format,
            channels: channels.map(or_zero),
            merge,
            kept: format.mask(state.write_mask.map(|is_written| !is_written)),
        })
    }

    /// Whether the stored texel has no say in the new one.
    fn replaces(&self) -> bool {
        matches!(self.merge, Merge::Replace) && self.kept == 0
    }

    #[inline]
    pub(super) fn fragment(&self, regs: &Registers, lane: usize) -> Fragment {
        let color = |channels: [Reg; 4]| Color(channels.map(|channel| regs.get(channel, lane)));
        match self.merge {
            Merge::Blend(_, second) => Fragment::Colors([self.channels, second].map(color)),
            _ => Fragment::Texel(self.format.encode(color(self.channels))),
        }
    }

    /// What a fragment makes of a stored texel.
    fn merged(&self, fragment: &Fragment, stored: &[u8]) -> Texel {
        let old = Texel::from_bytes(stored).to_bits();
        let new = match (&self.merge, *fragment) {
            (Merge::Blend(blender, _), Fragment::Colors(sources)) => {
                let color = blender.blend(sources, self.format.decode(stored));
                self.format.encode(color).to_bits()
            }
            (&Merge::Logic(op), Fragment::Texel(texel)) => {
                logic(op, texel.to_bits(), old) & self.format.mask([true; 4])
            }
            (_, Fragment::Texel(texel)) => texel.to_bits(),
            (_, Fragment::Colors(_)) => unreachable!("only a blend takes colours"),
        };
        Texel::from_bits((new & !self.kept) | (old & self.kept))
    }

    pub(super) fn write(
        &self,
        blocks: &Blocks,
        lanes: Mask,
        regs: &mut Registers,
        canvas: &mut dyn Canvas,
    ) -> Result<()> {
        let surface = canvas.surface(self.surface);
        let replaces = self.replaces();
        let [red, green, blue, alpha] = self.channels;
        let bytes = match self.format {
            Format::Rgba8Unorm => Some([red, green, blue, alpha]),
            Format::Bgra8Unorm => Some([blue, green, red, alpha]),
            _ => None,
        };
        if let Some(bytes) = bytes.filter(|_| replaces) {
            regs.apply(Op::PackUnorm4x8, Reg::SCRATCH, &bytes);
            write_words(surface, blocks, lanes, regs, Reg::SCRATCH);
            return Ok(());
        }
        for lane in lanes.lanes() {
            let [x, y] = blocks.pixel(lane);
            let stored = surface.row_mut(x..x + 1, y);
            let texel = match self.fragment(regs, lane) {
                Fragment::Texel(texel) if replaces => texel,
                fragment => self.merged(&fragment, stored),
            };
            stored.copy_from_slice(texel.bytes(self.format));
        }
        let merges = if replaces { 0 } else { lanes.count() };
        canvas.work().spend(merges * work::MERGE)
    }

    pub(super) fn fill(
        &self,
        rect: Rect,
        fragment: &Fragment,
        canvas: &mut dyn Canvas,
    ) -> Result<()> {
        let surface = canvas.surface(self.surface);
        let mut units = work::of_fill(rect, self.format);
        match *fragment {
            Fragment::Texel(texel) if self.replaces() => surface.fill(rect, texel),
            _ => surface.update(rect, |stored| {
                units += work::MERGE;
                self.merged(fragment, stored)
            }),
        }
        canvas.work().spend(units)
    }
}

/// The number of an operation is its truth table.
fn logic(op: LogicOp, new: u128, old: u128) -> u128 {
    let cases = [new & old, new & !old, !new & old, !new & !old];
    let chosen = (0..4).filter(|case| (op as u8 >> case) & 1 != 0);
    chosen.fold(0, |bits, case| bits | cases[case])
}

/// Writes texels of one word, which a register holds.
fn write_words(surface: &mut Surface, blocks: &Blocks, lanes: Mask, regs: &Registers, words: Reg) {
    for (chunk, &[x, y]) in blocks.origins.iter().enumerate() {
        let texels = regs.chunk(words, chunk).map(u32::to_le_bytes);
        let rows = texels.as_chunks::<{ WIDTH as usize }>().0;
        for ((y, texels), bits) in (y..).zip(rows).zip(lanes.chunk(chunk).to_le_bytes()) {
            if bits == u8::MAX {
                surface
                    .row_mut(x..x + WIDTH, y)
                    .copy_from_slice(texels.as_flattened());
                continue;
            }
            for column in (0..WIDTH).filter(|column| (bits >> column) & 1 != 0) {
                let x = x + column;
                surface
                    .row_mut(x..x + 1, y)
                    .copy_from_slice(&texels[column as usize]);
            }
        }
    }
}
