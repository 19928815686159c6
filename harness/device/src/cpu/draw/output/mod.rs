//! The output stage, which every fragment path ends in.
//!
//! `depth_stencil` tests fragments, and `color` merges their colours into the attachments, by the
//! equations of `blend` and `advanced`.

mod advanced;
mod blend;
mod color;
mod depth_stencil;

pub(super) use color::Fragment;
pub(super) use depth_stencil::Tested;

use super::blocks::Blocks;
use super::raster::{Position, pixels_between};
use crate::cpu::bytecode::Program;
use crate::cpu::machine::{Mask, Registers};
use crate::cpu::memory::{Canvas, Memory};
use crate::cpu::samples;
use crate::{Draw, Error, Format, Rect, Result, Viewport, limits};
use color::ColorTarget;
use depth_stencil::DepthStencilTarget;

/// One sample of the attachments of a draw.
#[derive(Default)]
pub(super) struct Targets {
    colors: Vec<ColorTarget>,
    /// There is none if nothing is tested.
    tests: Option<DepthStencilTarget>,
    /// That of the attachment for depth and stencil, whether it is tested or not.
    pub(super) depth_format: Option<Format>,
    /// The pixels that lie in the viewport, in the scissor and in every attachment.
    pub(super) bounds: Rect,
}

impl Targets {
    /// The attachments must have the sample.
    pub(super) fn connect(
        &mut self,
        draw: &Draw<'_>,
        program: Option<&Program>,
        sample: u32,
        memory: &Memory,
    ) -> Result<()> {
        let side = limits::IMAGE_SIDE.maximum as u32;
        let mut framebuffer = Rect::new(0, 0, side, side);
        let mut attach = |view, is_color: bool| {
            let index = memory.surface_index(samples::view_of(view, sample))?;
            let surface = &memory.surfaces[index];
            let format = draw.seen_as(surface.format);
            if format.is_color() != is_color {
                let message = format!("{format:?} does not fit its attachment");
                return Err(Error::command(message));
            }
            framebuffer.width = framebuffer.width.min(surface.width);
            framebuffer.height = framebuffer.height.min(surface.height);
            Ok((index, format))
        };

        self.colors.clear();
        for (location, view) in (0..).zip(draw.color_attachments) {
            let Some(view) = *view else { continue };
            let (surface, format) = attach(view, true)?;
            let target = |program| ColorTarget::new(draw, program, location, surface, format);
            self.colors.extend(program.and_then(target));
        }
        let attached = draw.depth_stencil_attachment;
        let attached = attached.map(|view| attach(view, false)).transpose()?;
        self.depth_format = attached.map(|(_, format)| format);
        self.tests =
            attached.and_then(|(surface, format)| DepthStencilTarget::new(draw, surface, format));

        let Viewport {
            x,
            y,
            width,
            height,
            ..
        } = draw.viewport;
        let scissor = draw.scissors.first();
        self.bounds = pixels_between(
            Position::snap(x, y),
            Position::snap(x + width, y + height),
            scissor.map_or(framebuffer, |scissor| scissor.within(framebuffer)),
        );
        Ok(())
    }

    pub(super) fn has_tests(&self) -> bool {
        self.tests.is_some()
    }

    /// Runs the tests of depth and stencil, with their writes, and gives the lanes that pass.
    pub(super) fn test(
        &self,
        blocks: &Blocks,
        lanes: Mask,
        tested: Tested,
        regs: &Registers,
        canvas: &mut dyn Canvas,
    ) -> Mask {
        match &self.tests {
            Some(tests) => tests.test(blocks, lanes, tested, regs, canvas),
            None => lanes,
        }
    }

    /// Merges the colours of some lanes into their pixels.
    pub(super) fn write(
        &self,
        blocks: &Blocks,
        lanes: Mask,
        regs: &mut Registers,
        canvas: &mut dyn Canvas,
    ) -> Result<()> {
        let mut colors = self.colors.iter();
        colors.try_for_each(|target| target.write(blocks, lanes, regs, canvas))
    }

    /// What the first lane brings to each colour attachment.
    pub(super) fn first_fragments(&self, regs: &Registers) -> impl Iterator<Item = Fragment> {
        self.colors.iter().map(|target| target.fragment(regs, 0))
    }

    /// Merges the same fragment into each pixel of a rectangle of each colour attachment.
    pub(super) fn fill(
        &self,
        rect: Rect,
        fragments: &[Fragment],
        canvas: &mut dyn Canvas,
    ) -> Result<()> {
        let mut both = self.colors.iter().zip(fragments);
        both.try_for_each(|(target, fragment)| target.fill(rect, fragment, canvas))
    }
}
