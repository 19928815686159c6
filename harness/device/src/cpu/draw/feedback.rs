//! Transform feedback: recording the primitives of a draw in buffers.

use super::assemble::Primitive;
use super::vertex::Vertices;
use crate::cpu::bytecode::{Capture, Program};
use crate::cpu::memory::Memory;
use crate::limits::{FEEDBACK_BUFFERS, VERTEX_STREAMS};
use crate::{BufferId, Error, Feedback, ProvokingVertex, Result};

/// A buffer that the shader has outputs for.
struct Recording {
    buffer: BufferId,
    stream: usize,
    stride: usize,
    /// Each output's index among the program's, and its byte offset in a vertex.
    outputs: Vec<(usize, usize)>,
    /// The bytes that were recorded so far, and those that there is room for.
    used: usize,
    size: usize,
}

#[derive(Clone, Copy, Default)]
struct Counts {
    recorded: u64,
    generated: u64,
}

/// The feedback of one draw, over all its instances.
pub(super) struct Recorder {
    recordings: [Option<Recording>; FEEDBACK_BUFFERS],
    counts: [Counts; VERTEX_STREAMS],
    counts_buffer: BufferId,
    provoking: ProvokingVertex,
}

impl Recorder {
    /// `program` is the last shader before the rasteriser.
    pub(super) fn new(
        feedback: &Feedback,
        program: &Program,
        provoking: ProvokingVertex,
        memory: &Memory,
    ) -> Result<Self> {
        let mut recordings = [const { None }; FEEDBACK_BUFFERS];
        for (output, port) in program.outputs.iter().enumerate() {
            let Some(capture) = port.capture else {
                continue;
            };
            let recording = match &mut recordings[capture.buffer as usize] {
                Some(recording) => recording,
                none => none.insert(Recording::new(feedback, capture, memory)?),
            };
            if capture.offset as usize + size_of::<u32>() > recording.stride {
                return Err(Error::command("an output lies past its buffer's XfbStride"));
            }
            recording.outputs.push((output, capture.offset as usize));
        }
        Ok(Self {
            recordings,
            counts: Default::default(),
            counts_buffer: feedback.counts,
            provoking,
        })
    }

    /// Records a primitive, if every buffer of its stream has room for all of it.
    pub(super) fn record(
        &mut self,
        primitive: &Primitive,
        vertices: &Vertices,
        memory: &mut Memory,
    ) -> Result<()> {
        let counts = &mut self.counts[primitive.stream];
        counts.generated += 1;
        let in_stream = |recording: &Recording| recording.stream == primitive.stream;
        let mut wanted = self.recordings.iter().flatten().filter(|r| in_stream(r));
        let has_room = |r: &Recording| r.used + r.stride * primitive.corners <= r.size;
        if wanted.clone().next().is_none() || !wanted.all(has_room) {
            return Ok(());
        }
        counts.recorded += 1;
        let ordered = primitive.whole(self.provoking).vertices;
        for recording in self
            .recordings
            .iter_mut()
            .flatten()
            .filter(|r| in_stream(r))
        {
            let bytes = memory.buffer_mut(recording.buffer)?;
            for &vertex in &ordered[..primitive.corners] {
                for &(output, offset) in &recording.outputs {
                    let word = vertices.word(vertex, Some(output)).to_le_bytes();
                    bytes[recording.used + offset..][..word.len()].copy_from_slice(&word);
                }
                recording.used += recording.stride;
            }
        }
        Ok(())
    }

    /// Stores the counts.
    pub(super) fn finish(self, memory: &mut Memory) -> Result<()> {
        let buffer = memory.buffer_mut(self.counts_buffer)?;
        let place = buffer
            .get_mut(..Feedback::COUNTS_SIZE)
            .ok_or_else(|| Error::command("the buffer for primitive counts is too small"))?;
        let counts = self.counts.iter().flat_map(|c| [c.recorded, c.generated]);
        for (bytes, count) in place.as_chunks_mut().0.iter_mut().zip(counts) {
            *bytes = count.to_le_bytes();
        }
        Ok(())
    }
}

impl Recording {
    fn new(feedback: &Feedback, capture: Capture, memory: &Memory) -> Result<Self> {
        let buffer = feedback.buffers[capture.buffer as usize].ok_or_else(|| {
            let number = capture.buffer;
            Error::command(format!("transform feedback needs a buffer {number}"))
        })?;
        Ok(Self {
            buffer,
            stream: capture.stream as usize,
            stride: capture.stride as usize,
            outputs: Vec::new(),
            used: 0,
            size: memory.buffer(buffer)?.len(),
        })
    }
}
