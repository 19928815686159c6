//! Turns a script's probes into the session's, with piglit's rules for places and tolerances.

use snout_compiler::Api;
use snout_device::Numeric;

use super::script::command::{self, Area, BufferProbe, ColorProbe};
use super::slip::Slip;
use super::{Context, Error, Result};
use crate::session::{ColorRule, Probe, Severity, Surface};

/// `probe depth` ignores the `tolerance` command.
const DEPTH_TOLERANCE: f32 = 0.01;

impl Context<'_, '_> {
    pub(super) fn probe(&mut self, command: command::Probe) -> Result<()> {
        let severity = match command {
            command::Probe::Color(_, color) if color.warn => Severity::Warn,
            _ => Severity::Fail,
        };
        let probe = self.session_probe(command)?;
        self.session.probe(probe, severity)
    }

    fn session_probe(&mut self, command: command::Probe) -> Result<Probe> {
        Ok(match command {
            command::Probe::Color(area, color) => {
                let surface = self.pixels(self.read_color()?, area)?;
                Probe::Color(surface, self.color_rule(color, surface, area))
            }
            command::Probe::Integer(area, expected) => {
                Probe::Integer(self.pixels(self.read_color()?, area)?, expected)
            }
            command::Probe::Depth(area, expected) => {
                let missing = || Error::script("the framebuffer to probe has no depth buffer");
                let depth = self.framebuffers.read.depth;
                let depth = depth
                    .filter(|it| it.format.is_depth())
                    .ok_or_else(missing)?;
                Probe::Depth {
                    surface: self.pixels(depth, area)?,
                    expected,
                    tolerance: DEPTH_TOLERANCE,
                }
            }
            command::Probe::Stencil(area, expected) => {
                let missing = || Error::script("the framebuffer to probe has no stencil buffer");
                let stencil = self.framebuffers.read.depth.ok_or_else(missing)?;
                Probe::Stencil(self.pixels(stencil, area)?, expected)
            }
            command::Probe::Buffer(BufferProbe {
                slot,
                offset,
                comparison,
                expected,
            }) => Probe::Value {
                buffer: self.buffers.get(slot)?,
                offset,
                comparison,
                expected,
            },
            command::Probe::Feedback {
                slot,
                index,
                expected,
            } => Probe::Element {
                buffer: self.buffers.get(slot)?,
                index,
                expected,
                tolerance: self.tolerance[0],
            },
            command::Probe::Primitives(count, expected) => Probe::Primitives {
                counts: self.buffers.primitive_counts()?,
                count,
                expected,
            },
        })
    }

    fn read_color(&self) -> Result<Surface> {
        let read = &self.framebuffers.read;
        if read.samples > 1 {
            let message = "a framebuffer with several samples must be blitted before it is probed";
            return Err(Error::script(message));
        }
        // GL reads pixels as they are stored.
        read.first_color().map(Surface::raw)
    }

    /// piglit compares an area of an 8-bit desktop framebuffer as bytes, and all else as floats.
    fn color_rule(&self, probe: ColorProbe, surface: Surface, area: Area) -> ColorRule {
        let is_pixel = matches!(area, Area::Pixel(_) | Area::RelativePixel(_));
        let has_bytes = surface.format.numeric() == Numeric::Unorm
            && surface.format.channel_bits().iter().all(|&bits| bits <= 8);
        ColorRule {
            expected: probe.expected,
            channels: probe.channels,
            tolerance: self.tolerance,
            as_bytes: has_bytes && !is_pixel && self.setup.api != Api::Es,
        }
    }

    /// The pixels that a probe names.
    fn pixels(&mut self, whole: Surface, area: Area) -> Result<Surface> {
        let scale = |fraction: f32, side: u32| (fraction * side as f32) as i32;
        let inside = |fraction: f32, side: u32| scale(fraction, side).min(side as i32 - 1);
        let across = whole.rect.width;
        let up = whole.rect.height;
        whole.part(match area {
            Area::All => return Ok(whole),
            Area::Pixel([x, y]) => [x, y, 1, 1],
            Area::RelativePixel([x, y]) => {
                if ![x, y].iter().all(|it| (0.0..=1.0).contains(it)) {
                    self.slip(Slip::RelativePlace)?;
                }
                [inside(x, across), inside(y, up), 1, 1]
            }
            Area::Rect(rect) => rect,
            Area::RelativeRect([x, y, width, height]) => [
                scale(x, across),
                scale(y, up),
                scale(width, across),
                scale(height, up),
            ],
        })
    }
}
