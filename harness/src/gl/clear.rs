//! `clear`, which heeds the scissor and the write masks as a draw does.

use snout_device::Color;

use super::script::output::Operation;
use super::slip::Slip;
use super::{Context, Result};
use crate::session::Surface;

impl Context<'_, '_> {
    pub(super) fn clear(&mut self) -> Result<()> {
        let state = &self.state;
        let (color, depth, stencil) = (state.clear_color, state.clear_depth, state.clear_stencil);
        if color.is_none() && depth.is_none() && stencil.is_none() {
            self.slip(Slip::EmptyClear)?;
        }
        self.slip(self.framebuffers.draw_slip())?;
        if self.state.output.is_on(Operation::RasterizerDiscard) {
            return Ok(());
        }
        if let Some(color) = color {
            // GL leaves this undefined for integers. Drivers take the floats' bits.
            self.clear_colors(Color::from_floats(color))?;
        }
        self.clear_depth_stencil(depth.filter(|_| self.state.output.depth.write), stencil)
    }

    fn clear_colors(&mut self, color: Color) -> Result<()> {
        let output = &self.state.output;
        let target = &self.framebuffers.draw;
        let is_raw = !output.is_on(Operation::Srgb);
        let is_plain = output.scissor().is_none()
            && output.colors.iter().all(|it| it.write_mask == [true; 4])
            && !(is_raw && target.attachments().any(|it| it.format.is_srgb()));
        if is_plain {
            return self.session.clear_colors(target, color);
        }
        let texels = target
            .colors
            .iter()
            .zip(output.colors)
            .map(|(surface, state)| {
                let Surface { format, .. } = if is_raw {
                    (*surface)?.raw()
                } else {
                    (*surface)?
                };
                Some((format.encode(color), format.mask(state.write_mask)))
            });
        self.session
            .clear_color_bits(target, output.scissor(), texels)
    }

    fn clear_depth_stencil(&mut self, depth: Option<f32>, stencil: Option<u8>) -> Result<()> {
        let output = &self.state.output;
        let target = &self.framebuffers.draw;
        let kept = u128::from(!output.stencil.front.write_mask);
        let is_plain =
            (output.scissor().is_none() && kept == 0) || (depth, stencil) == (None, None);
        let Some(Surface { format, .. }) = target.depth.filter(|_| !is_plain) else {
            return self.session.clear_depth_stencil(target, depth, stencil);
        };
        let (color, channels) = format.depth_and_stencil(depth, stencil);
        let kept = format
            .stencil_aspect()
            .map_or(0, |it| kept << (8 * it.bytes.start));
        let bits = (format.encode(color), format.mask(channels) & !kept);
        self.session
            .clear_depth_bits(target, output.scissor(), bits)
    }
}
