//! The attachments: the depth test, and writing colours.

use super::blocks::{Blocks, WIDTH};
use super::raster::{Position, pixels_between};
use crate::cpu::alu::Op;
use crate::cpu::bytecode::{Program, Reg, Slot};
use crate::cpu::machine::{Mask, Registers};
use crate::cpu::memory::Memory;
use crate::cpu::surface::Surface;
use crate::cpu::work;
use crate::limits;
use crate::{Color, DepthTest, Draw, Error, Format, Rect, Result, Texel, Viewport};

/// A colour attachment that the fragment shader writes.
struct ColorTarget {
    surface: usize,
    /// The register of each channel.
    channels: [Reg; 4],
}

/// The attachments of a draw.
#[derive(Default)]
pub(super) struct Targets {
    colors: Vec<ColorTarget>,
    /// The test and its surface.
    depth: Option<(DepthTest, usize)>,
    /// The range that depths are clamped to.
    depth_range: [f32; 2],
    /// The pixels that lie in the viewport and in every attachment.
    pub(super) bounds: Rect,
}

impl Targets {
    pub(super) fn connect(
        &mut self,
        draw: &Draw<'_>,
        program: Option<&Program>,
        memory: &Memory,
    ) -> Result<()> {
        let side = limits::IMAGE_SIDE.maximum as u32;
        let mut framebuffer = Rect::new(0, 0, side, side);
        let mut attach = |view, is_depth: bool| {
            let index = memory.surface_index(view)?;
            let surface = &memory.surfaces[index];
            if surface.format.is_depth() != is_depth {
                return Err(Error::command(format!(
                    "{:?} does not fit its attachment",
                    surface.format
                )));
            }
            framebuffer.width = framebuffer.width.min(surface.width);
            framebuffer.height = framebuffer.height.min(surface.height);
            Ok(index)
        };

        self.colors.clear();
        for (location, view) in (0..).zip(draw.color_attachments) {
            let Some(view) = *view else { continue };
            let surface = attach(view, false)?;
            let channels =
                [0, 1, 2, 3].map(|channel| program?.output_reg(Slot::Location(location, channel)));
            if channels.iter().any(Option::is_some) {
                let channels = channels.map(|channel| channel.unwrap_or(Reg::ZERO));
                self.colors.push(ColorTarget { surface, channels });
            }
        }
        self.depth = match draw.depth_test {
            Some(test) => Some((test, attach(test.attachment, true)?)),
            None => None,
        };

        let Viewport {
            x,
            y,
            width,
            height,
            min_depth,
            max_depth,
        } = draw.viewport;
        self.depth_range = [min_depth.min(max_depth), min_depth.max(max_depth)];
        self.bounds = pixels_between(
            Position::snap(x, y),
            Position::snap(x + width, y + height),
            framebuffer,
        );
        Ok(())
    }

    pub(super) fn tests_depth(&self) -> bool {
        self.depth.is_some()
    }

    /// Tests the depths in a register and stores them, and gives the lanes that pass.
    pub(super) fn test_depth(
        &self,
        blocks: &Blocks,
        lanes: Mask,
        depths: Reg,
        regs: &Registers,
        memory: &mut Memory,
    ) -> Mask {
        let Some((test, surface)) = self.depth else {
            return lanes;
        };
        let surface = &mut memory.surfaces[surface];
        let format = surface.format;
        let stored = |texel: &[u8]| format.decode(texel).floats()[0];
        let mut passed = Mask::EMPTY;
        for lane in lanes.lanes() {
            let [x, y] = blocks.pixel(lane);
            let depth = f32::from_bits(regs.get(depths, lane))
                .max(self.depth_range[0])
                .min(self.depth_range[1]);
            // The test sees the depth as the attachment would hold it.
            let texel = format.encode(Color::from_floats([depth; 4]));
            if test
                .compare
                .holds(stored(texel.bytes(format)), stored(surface.texel(x, y)))
            {
                passed.insert(lane);
                if test.write {
                    surface
                        .row_mut(x..x + 1, y)
                        .copy_from_slice(texel.bytes(format));
                }
            }
        }
        passed
    }

    /// Writes the colours of some lanes to their pixels.
    pub(super) fn write(
        &self,
        blocks: &Blocks,
        lanes: Mask,
        regs: &mut Registers,
        memory: &mut Memory,
    ) {
        for target in &self.colors {
            let surface = &mut memory.surfaces[target.surface];
            if surface.format == Format::Rgba8Unorm {
                regs.apply(Op::PackUnorm4x8, Reg::SCRATCH, &target.channels);
                write_words(surface, blocks, lanes, regs, Reg::SCRATCH);
                continue;
            }
            for lane in lanes.lanes() {
                let [x, y] = blocks.pixel(lane);
                let format = surface.format;
                let texel = target.texel(format, regs, lane);
                surface
                    .row_mut(x..x + 1, y)
                    .copy_from_slice(texel.bytes(format));
            }
        }
    }

    /// What the first lane would write to each colour attachment.
    pub(super) fn first_texels(
        &self,
        regs: &Registers,
        memory: &Memory,
    ) -> impl Iterator<Item = Texel> {
        self.colors
            .iter()
            .map(|target| target.texel(memory.surfaces[target.surface].format, regs, 0))
    }

    /// Fills a rectangle of each colour attachment with its texel.
    pub(super) fn fill(&self, rect: Rect, texels: &[Texel], memory: &mut Memory) -> Result<()> {
        for (target, &texel) in self.colors.iter().zip(texels) {
            let surface = &mut memory.surfaces[target.surface];
            surface.fill(rect, texel);
            memory.work.spend(work::of_fill(rect, surface.format))?;
        }
        Ok(())
    }
}

impl ColorTarget {
    fn texel(&self, format: Format, regs: &Registers, lane: usize) -> Texel {
        format.encode(Color(self.channels.map(|channel| regs.get(channel, lane))))
    }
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
