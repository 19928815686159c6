//! One run of a test on a device: its buffers, images and pipelines, its probes, and its outputs.
//!
//! A [`Session`] has Vulkan's model, and knows no script format. A format drives it:
//!
//! 1. It makes buffers and images, each with a [`Name`] for messages and outputs.
//! 2. It adds a pipeline for each program, and fills in that pipeline's [`Bindings`].
//! 3. It clears, draws, dispatches and blits. The session notes what each of these may write.
//! 4. It probes. A probe that fails is noted, and the script goes on.
//! 5. [`Session::finish`] gives the [`Report`].
//!
//! [`Session::line`] says which line of the script all of this is blamed on.

mod blit;
mod capture;
mod error;
mod layout;
mod masked;
mod modules;
mod pipeline;
mod probe;
mod resources;
mod surface;
#[cfg(test)]
mod tests;
pub(crate) mod tools;

use rustc_hash::{FxHashMap, FxHashSet};
use snout_device::{BufferId, Device, ImageId};

use crate::record;
use capture::{Capture, Captured};
use pipeline::Pipeline;
use resources::{Buffer, Image};

pub(crate) use error::{Error, Located, Result, quoted};
pub(crate) use layout::Layout;
pub(crate) use modules::Modules;
pub(crate) use pipeline::{Bindings, PipelineId, Primitives};
pub(crate) use probe::{ColorRule, Comparison, Number, PrimitiveCount, Probe, Severity};
pub(crate) use resources::Name;
pub(crate) use surface::{Framebuffer, Rgba, Surface, color_in};

/// What happened when a script ran.
#[derive(Debug, Default)]
pub(crate) struct Report {
    /// The first probes that failed.
    pub(crate) mismatches: Vec<Located<String>>,
    /// How many probes failed in all.
    pub(crate) failed_probes: usize,
    /// The first probe that only warns, and did.
    pub(crate) warning: Option<Located<String>>,
    /// The slips that the script's format tolerates, and that only running it showed.
    pub(crate) slips: Vec<record::Slip>,
    /// What ended the script early.
    pub(crate) error: Option<Located<Error>>,
    pub(crate) captured: Captured,
}

/// `'a` is the life of the test and its programs, and `'r` that of one run.
pub(crate) struct Session<'a, 'r> {
    /// The line of the command that is being carried out.
    pub(crate) line: u32,
    device: &'r mut dyn Device,
    buffers: FxHashMap<BufferId, Buffer<'a>>,
    /// The buffers whose addresses were given out.
    addressed: FxHashSet<BufferId>,
    images: FxHashMap<ImageId, Image<'a>>,
    pipelines: Vec<Pipeline<'a, 'r>>,
    capture: Capture<'a>,
    report: Report,
}

impl<'r> Session<'_, 'r> {
    /// The device must be freshly reset.
    pub(crate) fn new(device: &'r mut dyn Device, capture_outputs: bool) -> Self {
        Session {
            line: 1,
            device,
            buffers: FxHashMap::default(),
            addressed: FxHashSet::default(),
            images: FxHashMap::default(),
            pipelines: Vec::new(),
            capture: Capture::new(capture_outputs),
            report: Report::default(),
        }
    }

    /// `ran` is how the script ended. One that ends early keeps the outputs that it had by then.
    pub(crate) fn finish(mut self, ran: Result<()>) -> Report {
        let taken = match &ran {
            Err(error) if error.has_lost_device() => Ok(()),
            _ => self.capture.take_written(self.device),
        };
        let error = ran.and(taken).err();
        Report {
            error: error.map(|error| Located::new(self.line, error)),
            captured: self.capture.finish(),
            ..self.report
        }
    }
}
