//! Probes: the checks of what a script's commands wrote.

mod image;
mod number;

use snout_device::{BufferId, Color};

use super::{Error, Located, Result, Session, Surface};

pub(crate) use image::ColorRule;
use image::Mismatch;
pub(crate) use number::{Comparison, Number};

/// The most failed probes that are described. A wrong shader can fail thousands alike.
const MAX_MISMATCHES: usize = 10;

/// One check. That of a surface covers each of its pixels.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Probe {
    Color(Surface, ColorRule),
    /// An exact check of a surface of integers.
    Integer(Surface, [i32; 4]),
    Depth {
        surface: Surface,
        expected: f32,
        tolerance: f32,
    },
    Stencil(Surface, u8),
    /// The value at a byte of a buffer, which is read as the type of `expected`.
    Value {
        buffer: BufferId,
        offset: u64,
        comparison: Comparison,
        expected: Number,
    },
    /// One element of a buffer, which is seen as an array of the type of `expected`.
    Element {
        buffer: BufferId,
        index: u32,
        expected: Number,
        tolerance: f32,
    },
    /// A count of stream 0, in the buffer that a draw's transform feedback left its counts in.
    Primitives {
        counts: BufferId,
        count: PrimitiveCount,
        expected: u32,
    },
}

/// What is counted of a draw with transform feedback.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PrimitiveCount {
    Generated,
    Written,
}

/// What a probe that does not hold makes of the test.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Severity {
    Fail,
    Warn,
}

impl Probe {
    fn accepts_every_value(&self) -> bool {
        match *self {
            Probe::Color(surface, rule) => rule.accepts_all_of(surface.format),
            Probe::Value {
                comparison,
                expected,
                ..
            } => expected.is_always_met(comparison),
            Probe::Depth { tolerance, .. } | Probe::Element { tolerance, .. } => {
                tolerance.is_infinite()
            }
            Probe::Integer(..) | Probe::Stencil(..) | Probe::Primitives { .. } => false,
        }
    }
}

impl Session<'_, '_> {
    /// A probe that does not hold is noted, and the script goes on. One that cannot be made, or
    /// that could never fail, is an error.
    pub(crate) fn probe(&mut self, probe: Probe, severity: Severity) -> Result<()> {
        self.take_outputs()?;
        if probe.accepts_every_value() {
            return Err(Error::script(
                "the probe cannot fail: it accepts every value",
            ));
        }
        let Some(message) = self.mismatch(probe)? else {
            return Ok(());
        };
        match severity {
            Severity::Warn => {
                _ = self
                    .report
                    .warning
                    .get_or_insert(Located::new(self.line, message))
            }
            Severity::Fail => self.fail(message),
        }
        Ok(())
    }

    /// Takes what was written as outputs. A format calls it before each check of its own.
    pub(crate) fn take_outputs(&mut self) -> Result<()> {
        self.capture.take_written(self.device)
    }

    /// Notes a check that does not hold.
    pub(crate) fn fail(&mut self, message: String) {
        self.report.failed_probes += 1;
        if self.report.failed_probes <= MAX_MISMATCHES {
            self.report
                .mismatches
                .push(Located::new(self.line, message));
        }
    }

    /// The pixels of a surface whose colours do not match.
    pub(crate) fn find_mismatch(
        &mut self,
        surface: Surface,
        matches: impl Fn(Color) -> bool,
    ) -> Result<Option<Mismatch>> {
        image::find_mismatch(self.device, surface, matches)
    }

    /// Describes how a probe does not hold, if it does not.
    fn mismatch(&mut self, probe: Probe) -> Result<Option<String>> {
        Ok(match probe {
            Probe::Color(surface, rule) => image::color(self.device, surface, rule)?,
            Probe::Integer(surface, expected) => image::integer(self.device, surface, expected)?,
            Probe::Depth {
                surface,
                expected,
                tolerance,
            } => image::depth(self.device, surface, expected, tolerance)?,
            Probe::Stencil(surface, expected) => image::stencil(self.device, surface, expected)?,
            Probe::Value {
                buffer,
                offset,
                comparison,
                expected,
            } => {
                let observed = self.read_number(buffer, offset, expected)?;
                (!observed.meets(comparison, expected)).then(|| {
                    let place = format!("{} at byte {offset}", self.buffers[&buffer].name);
                    format!(
                        "probe of {place}: expected {comparison} {expected}, observed {observed}"
                    )
                })
            }
            Probe::Element {
                buffer,
                index,
                expected,
                tolerance,
            } => {
                let offset = u64::from(index) * expected.size() as u64;
                let observed = self.read_number(buffer, offset, expected)?;
                (!observed.is_near(expected, tolerance)).then(|| {
                    let place = format!("{} at element {index}", self.buffers[&buffer].name);
                    format!("probe of {place}: expected {expected}, observed {observed}")
                })
            }
            Probe::Primitives {
                counts,
                count,
                expected,
            } => {
                let (offset, what) = match count {
                    PrimitiveCount::Written => (0, "written"),
                    PrimitiveCount::Generated => (8, "generated"),
                };
                let expected = Number::Uint64(expected.into());
                let observed = self.read_number(counts, offset, expected)?;
                (observed != expected)
                    .then(|| format!("primitives {what}: expected {expected}, observed {observed}"))
            }
        })
    }
}
