//! Transform feedback: its buffers, and the counts of primitives that queries report.

use snout_compiler::reflection::Captured;
use snout_device::{BufferId, Device, Feedback};

use super::buffers::Buffers;
use super::capture::Capture;
use super::layout::Layout;
use super::{Error, Result};
use crate::script::command::{BufferSlot, PrimitiveCount};

#[derive(Default)]
pub(super) struct Queries {
    /// Where the last `xfb draw` left its counts.
    counts: Option<BufferId>,
}

impl Queries {
    /// The feedback for a draw into the buffers that the script has made.
    pub(super) fn begin<'a>(
        &mut self,
        device: &mut dyn Device,
        buffers: &Buffers,
        captured: &'a [Captured],
        capture: &mut Capture<'a>,
    ) -> Result<Feedback> {
        let counts = match self.counts {
            Some(counts) => counts,
            None => *(self.counts).insert(device.create_buffer(Feedback::COUNTS_SIZE)?),
        };
        let mut feedback = Feedback::new(counts);
        for (binding, place) in (0..).zip(&mut feedback.buffers) {
            let slot = BufferSlot::Feedback(binding);
            if let Some((buffer, _)) = buffers.bound(slot) {
                *place = Some(buffer);
                capture.wrote_buffer(slot, buffer, Layout::Feedback(binding, captured));
            }
        }
        if feedback.buffers.iter().all(Option::is_none) {
            return Err(Error::script(
                "`xfb draw` needs an `xfb buffer object` first",
            ));
        }
        Ok(feedback)
    }

    /// Checks a count of stream 0, and describes the mismatch if there is one.
    pub(super) fn probe(
        &self,
        device: &mut dyn Device,
        count: PrimitiveCount,
        expected: u32,
    ) -> Result<Option<String>> {
        let missing = || Error::script("there is no query before the first `xfb draw`");
        let counts = device.read_buffer(self.counts.ok_or_else(missing)?)?;
        let (index, what) = match count {
            PrimitiveCount::Written => (0, "written"),
            PrimitiveCount::Generated => (1, "generated"),
        };
        let observed = u64::from_le_bytes(counts.as_chunks().0[index]);
        Ok((observed != u64::from(expected))
            .then(|| format!("primitives {what}: expected {expected}, observed {observed}")))
    }
}
