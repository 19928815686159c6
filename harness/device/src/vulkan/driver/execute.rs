//! Draws and dispatches.

use ash::vk;
use spirv::Capability;

use super::pipeline::{GraphicsKey, PipelineKey};
use super::{Driver, at_most, convert, vertex};
use crate::vulkan::request::{DispatchRequest, DrawRequest};
use crate::{Rect, Result, ShaderId, Unsupported, Viewport};

impl Driver {
    pub(in crate::vulkan) fn dispatch(&mut self, dispatch: &DispatchRequest) -> Result<()> {
        let DispatchRequest {
            shader,
            groups,
            ref resources,
        } = *dispatch;
        let most = self.context.physical.limits.max_compute_work_group_count;
        for (count, max) in groups.into_iter().zip(most) {
            at_most(count, max, "maxComputeWorkGroupCount")?;
        }
        let pipeline = self.pipeline(PipelineKey::Compute(shader))?;
        self.fill_sets(&pipeline.layout, resources)?;
        let point = vk::PipelineBindPoint::COMPUTE;
        let [x, y, z] = groups;
        // SAFETY: the pipeline's sets are filled, and the counts are within the limits.
        self.context.submit(|device, commands| unsafe {
            device.cmd_bind_pipeline(commands, point, pipeline.handle);
            pipeline.layout.bind(device, commands, point, resources);
            device.cmd_dispatch(commands, x, y, z);
        })
    }

    pub(in crate::vulkan) fn draw(&mut self, draw: &DrawRequest) -> Result<()> {
        let DrawRequest {
            fixed,
            vertices,
            resources,
            feedback,
            viewports,
            scissors,
            attachments: _,
        } = draw;
        let target = self.target(draw)?;
        let viewports = self.reachable(viewports, &fixed.shaders)?;
        let ports = vertex::by_location(&self.shaders(&fixed.shaders)?[0].interface.inputs);
        let feed = self.feed(&ports, vertices)?;
        let pipeline = self.pipeline(PipelineKey::Graphics(Box::new(GraphicsKey {
            fixed: fixed.clone(),
            inputs: feed.inputs.clone(),
            pass: target.pass.clone(),
            viewports: viewports.len() as u32,
        })))?;
        let mut resources = resources.clone();
        resources.descriptors.extend(&target.descriptors);
        self.fill_sets(&pipeline.layout, &resources)?;

        let viewports = viewports.iter().enumerate().map(|(index, viewport)| {
            let scissor = scissors.get(index).unwrap_or(&target.area);
            self.viewport(viewport, scissor.within(target.area))
        });
        let (viewports, scissors): (Vec<_>, Vec<_>) = viewports.collect::<Result<_>>()?;
        let recorder = feedback
            .map(|feedback| self.recorder(feedback, &fixed.shaders))
            .transpose()?;
        let begin = vk::RenderPassBeginInfo::default()
            .render_pass(pipeline.pass)
            .framebuffer(self.framebuffer(&target, pipeline.pass)?)
            .render_area(convert::rect(target.area));
        let point = vk::PipelineBindPoint::GRAPHICS;
        // SAFETY: the pipeline was built for these attachments and inputs, and its sets are filled.
        self.context.submit(|device, commands| unsafe {
            recorder.iter().for_each(|it| it.prepare(device, commands));
            device.cmd_begin_render_pass(commands, &begin, vk::SubpassContents::INLINE);
            device.cmd_bind_pipeline(commands, point, pipeline.handle);
            pipeline.layout.bind(device, commands, point, &resources);
            device.cmd_set_viewport(commands, 0, &viewports);
            device.cmd_set_scissor(commands, 0, &scissors);
            let draw = || feed.draw(device, commands, vertices);
            match &recorder {
                Some(recorder) => recorder.around(commands, draw),
                None => draw(),
            }
            device.cmd_end_render_pass(commands);
        })?;
        recorder.map_or(Ok(()), |it| it.finish(&self.context.device))
    }

    /// The viewports that these shaders can choose.
    fn reachable<'v>(
        &self,
        viewports: &'v [Viewport],
        shaders: &[ShaderId],
    ) -> Result<&'v [Viewport]> {
        let choosing = [Capability::MultiViewport, Capability::ShaderViewportIndex];
        let shaders = self.shaders(shaders)?;
        let mut capabilities = shaders
            .iter()
            .flat_map(|shader| &shader.interface.capabilities);
        if !capabilities.any(|capability| choosing.contains(capability)) {
            return Ok(&viewports[..1]);
        }
        at_most(
            viewports.len(),
            self.context.physical.limits.max_viewports,
            "maxViewports",
        )?;
        Ok(viewports)
    }

    /// A viewport that Vulkan allows, and its scissor.
    fn viewport(&self, viewport: &Viewport, scissor: Rect) -> Result<(vk::Viewport, vk::Rect2D)> {
        let Viewport {
            x,
            y,
            width,
            height,
            min_depth,
            max_depth,
        } = *viewport;
        // An empty viewport covers nothing, but its vertices are still shaded.
        if !(width > 0.0 && height != 0.0) {
            return Ok((
                vk::Viewport::default().width(1.0).height(1.0),
                vk::Rect2D::default(),
            ));
        }
        let limits = &self.context.physical.limits;
        for (side, max) in [width, height.abs()]
            .into_iter()
            .zip(limits.max_viewport_dimensions)
        {
            at_most(side.ceil() as u64, max, "maxViewportDimensions")?;
        }
        let [least, most] = limits.viewport_bounds_range;
        let is_in_bounds = [x, y, x + width, y + height]
            .iter()
            .all(|it| (least..=most).contains(it));
        if !is_in_bounds {
            return Err(Unsupported::ViewportBounds.into());
        }
        let is_in_range = [min_depth, max_depth]
            .iter()
            .all(|it| (0.0..=1.0).contains(it));
        if !is_in_range {
            return Err(Unsupported::DepthRange.into());
        }
        Ok((
            vk::Viewport {
                x,
                y,
                width,
                height,
                min_depth,
                max_depth,
            },
            convert::rect(scissor),
        ))
    }
}
