//! Transform feedback, and the queries that count its primitives.

use ash::{ext, vk};
use spirv::{Capability, ExecutionMode};

use super::buffer::Buffer;
use super::{Driver, OrFail, at_most, require};
use crate::{Feedback, Result, ShaderId, Stage, Unsupported, limits};

/// The feedback of one draw.
pub(super) struct Recorder {
    functions: ext::transform_feedback::DeviceFn,
    /// Each with its binding.
    buffers: Vec<(u32, vk::Buffer)>,
    /// One query for each stream.
    queries: vk::QueryPool,
    streams: u32,
    counts: Buffer,
}

impl Driver {
    pub(super) fn recorder(
        &mut self,
        feedback: Feedback,
        shaders: &[ShaderId],
    ) -> Result<Recorder> {
        let Feedback {
            buffers: ids,
            counts,
        } = feedback;
        let context = &self.context;
        let properties = &self.context.physical.feedback;
        require(
            context.features.feedback.transform_feedback,
            "transformFeedback",
        )?;
        require(
            properties.transform_feedback_queries,
            "transformFeedbackQueries",
        )?;
        let shaders = self.shaders(shaders)?;
        let last = shaders
            .iter()
            .rfind(|shader| shader.stage != Stage::Fragment);
        let last = last.filter(|shader| shader.interface.mode(ExecutionMode::Xfb).is_some());
        let last = last.ok_or(Unsupported::EmptyFeedback)?;
        let streams = match last
            .interface
            .capabilities
            .contains(&Capability::GeometryStreams)
        {
            true => limits::VERTEX_STREAMS as u32,
            false => 1,
        };
        at_most(
            streams,
            properties.max_transform_feedback_streams,
            "maxTransformFeedbackStreams",
        )?;

        let mut buffers = Vec::new();
        for (binding, id) in (0..)
            .zip(ids)
            .filter_map(|(binding, id)| Some((binding, id?)))
        {
            at_most(
                binding + 1,
                properties.max_transform_feedback_buffers,
                "maxTransformFeedbackBuffers",
            )?;
            buffers.push((binding, self.buffer(id)?.handle));
        }
        let info = vk::QueryPoolCreateInfo::default()
            .query_type(vk::QueryType::TRANSFORM_FEEDBACK_STREAM_EXT)
            .query_count(streams);
        // SAFETY: the driver has such queries.
        let queries = unsafe { context.device.create_query_pool(&info, None) };
        Ok(Recorder {
            functions: ext::transform_feedback::Device::new(&context.instance, &context.device)
                .fp()
                .clone(),
            buffers,
            queries: self
                .test
                .objects
                .keep(queries.or_fail("vkCreateQueryPool")?),
            streams,
            counts: self.buffer(counts)?,
        })
    }
}

impl Recorder {
    /// # Safety
    ///
    /// The commands are being recorded, and are not rendering.
    pub(super) unsafe fn prepare(&self, device: &ash::Device, commands: vk::CommandBuffer) {
        // SAFETY: the caller's promise.
        unsafe { device.cmd_reset_query_pool(commands, self.queries, 0, self.streams) };
    }

    /// # Safety
    ///
    /// The commands were [prepared](Self::prepare), and are rendering with the pipeline bound.
    pub(super) unsafe fn around(&self, commands: vk::CommandBuffer, draw: impl FnOnce()) {
        let functions = &self.functions;
        let none = std::ptr::null();
        // SAFETY: the caller's promise. The bindings and streams are within the driver's limits.
        unsafe {
            for (binding, buffer) in &self.buffers {
                (functions.cmd_bind_transform_feedback_buffers_ext)(
                    commands,
                    *binding,
                    1,
                    buffer,
                    &0,
                    &vk::WHOLE_SIZE,
                );
            }
            for stream in 0..self.streams {
                (functions.cmd_begin_query_indexed_ext)(
                    commands,
                    self.queries,
                    stream,
                    Default::default(),
                    stream,
                );
            }
            (functions.cmd_begin_transform_feedback_ext)(commands, 0, 0, none, std::ptr::null());
            draw();
            (functions.cmd_end_transform_feedback_ext)(commands, 0, 0, none, std::ptr::null());
            for stream in 0..self.streams {
                (functions.cmd_end_query_indexed_ext)(commands, self.queries, stream, stream);
            }
        }
    }

    /// Stores the counts, once the draw has run.
    pub(super) fn finish(&self, device: &ash::Device) -> Result<()> {
        let mut counts = [[0u64; 2]; limits::VERTEX_STREAMS];
        let flags = vk::QueryResultFlags::TYPE_64 | vk::QueryResultFlags::WAIT;
        // SAFETY: each of these queries has ended, and gives two numbers.
        unsafe {
            device.get_query_pool_results(
                self.queries,
                0,
                &mut counts[..self.streams as usize],
                flags,
            )
        }
        .or_fail("vkGetQueryPoolResults")?;
        self.counts.write(0, bytemuck::cast_slice(&counts))
    }
}
