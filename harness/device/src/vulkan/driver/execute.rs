//! Draws and dispatches.

use ash::vk;
use spirv::Capability;

use super::pipeline::{GraphicsKey, PipelineKey};
use super::{Driver, at_most, vertex};
use crate::vulkan::request::{DispatchRequest, DrawRequest};
use crate::{DepthTest, Error, ImageView, Result, ShaderId, Unsupported, Viewport};

/// An image that a draw renders to.
#[derive(Clone, Copy, Default)]
struct Attachment {
    view: vk::ImageView,
    format: vk::Format,
    size: [u32; 2],
    samples: u32,
}

impl Attachment {
    /// An absent attachment has a null view.
    fn info(attachment: Option<Attachment>) -> vk::RenderingAttachmentInfo<'static> {
        vk::RenderingAttachmentInfo::default()
            .image_view(attachment.unwrap_or_default().view)
            .image_layout(vk::ImageLayout::GENERAL)
            .load_op(vk::AttachmentLoadOp::LOAD)
            .store_op(vk::AttachmentStoreOp::STORE)
    }
}

/// All of a draw's attachments.
struct Target {
    colors: Vec<Option<Attachment>>,
    depth: Option<Attachment>,
    /// What they all cover.
    area: vk::Rect2D,
    samples: u32,
}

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
            layers,
            color_attachments: _,
            depth_test,
        } = draw;
        let target = self.target(draw)?;
        let viewports = self.reachable(viewports, &fixed.shaders)?;
        let ports = vertex::by_location(&self.shaders(&fixed.shaders)?[0].interface.inputs);
        let feed = self.feed(&ports, vertices)?;
        let depth = target.depth.zip(*depth_test).map(|(attachment, test)| {
            let DepthTest {
                attachment: _,
                compare,
                write,
            } = test;
            (attachment.format, compare, write)
        });
        let pipeline = self.pipeline(PipelineKey::Graphics(GraphicsKey {
            fixed: fixed.clone(),
            inputs: feed.inputs.clone(),
            colors: target
                .colors
                .iter()
                .map(|color| color.unwrap_or_default().format)
                .collect(),
            depth,
            samples: target.samples,
            viewports: viewports.len() as u32,
        }))?;
        self.fill_sets(&pipeline.layout, resources)?;

        let viewports = viewports
            .iter()
            .map(|viewport| self.viewport(viewport, target.area));
        let (viewports, scissors): (Vec<_>, Vec<_>) = viewports.collect::<Result<_>>()?;
        let recorder = feedback
            .map(|feedback| self.recorder(feedback, &fixed.shaders))
            .transpose()?;
        let colors: Vec<_> = target
            .colors
            .iter()
            .copied()
            .map(Attachment::info)
            .collect();
        let depth = Attachment::info(target.depth);
        let rendering = vk::RenderingInfo::default()
            .render_area(target.area)
            .layer_count(*layers)
            .color_attachments(&colors)
            .depth_attachment(&depth);
        let point = vk::PipelineBindPoint::GRAPHICS;
        // SAFETY: the pipeline was built for these attachments and inputs, and its sets are filled.
        self.context.submit(|device, commands| unsafe {
            recorder.iter().for_each(|it| it.prepare(device, commands));
            device.cmd_begin_rendering(commands, &rendering);
            device.cmd_bind_pipeline(commands, point, pipeline.handle);
            pipeline.layout.bind(device, commands, point, resources);
            device.cmd_set_viewport(commands, 0, &viewports);
            device.cmd_set_scissor(commands, 0, &scissors);
            let draw = || feed.draw(device, commands, vertices);
            match &recorder {
                Some(recorder) => recorder.around(commands, draw),
                None => draw(),
            }
            device.cmd_end_rendering(commands);
        })?;
        recorder.map_or(Ok(()), |it| it.finish(&self.context.device))
    }

    fn attachment(
        &mut self,
        view: ImageView,
        layers: u32,
        usage: vk::ImageUsageFlags,
    ) -> Result<Attachment> {
        let image = self.image(view)?;
        Ok(Attachment {
            view: self.attachment_view(view, layers, usage)?,
            format: self.usage_of(image.stored)?.0,
            size: image.size(view.level),
            samples: image.desc.samples,
        })
    }

    fn target(&mut self, draw: &DrawRequest) -> Result<Target> {
        use vk::ImageUsageFlags as Usage;
        let limits = self.context.physical.limits;
        at_most(
            draw.color_attachments.len(),
            limits.max_color_attachments,
            "maxColorAttachments",
        )?;
        at_most(
            draw.layers,
            limits.max_framebuffer_layers,
            "maxFramebufferLayers",
        )?;
        let mut attach = |view: Option<ImageView>, usage| {
            view.map(|view| self.attachment(view, draw.layers, usage))
                .transpose()
        };
        // A pipeline that rasterises nothing has no attachments, and so its draws must have none.
        let (colors, depth_test) = match draw.fixed.rasterizer_discard {
            true => (&[][..], None),
            false => (&draw.color_attachments[..], draw.depth_test),
        };
        let colors = colors
            .iter()
            .map(|&view| attach(view, Usage::COLOR_ATTACHMENT));
        let colors = colors.collect::<Result<Vec<_>>>()?;
        let depth = attach(
            depth_test.map(|test| test.attachment),
            Usage::DEPTH_STENCIL_ATTACHMENT,
        )?;

        let all = || colors.iter().chain([&depth]).flatten();
        let samples = all().next().map_or(1, |first| first.samples);
        if all().any(|attachment| attachment.samples != samples) {
            return Err(Error::command("the attachments differ in their samples"));
        }
        // Without attachments, fragments reach as far as the viewport.
        let Viewport {
            x,
            y,
            width,
            height,
            ..
        } = draw.viewports[0];
        let reach = [x + width, y + height.max(0.0)].map(|end| (end.ceil() as u32).max(1));
        let [width, height] =
            [0, 1].map(|axis| all().map(|it| it.size[axis]).min().unwrap_or(reach[axis]));
        at_most(width, limits.max_framebuffer_width, "maxFramebufferWidth")?;
        at_most(
            height,
            limits.max_framebuffer_height,
            "maxFramebufferHeight",
        )?;
        let area = vk::Extent2D { width, height }.into();
        Ok(Target {
            colors,
            depth,
            area,
            samples,
        })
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
    fn viewport(
        &self,
        viewport: &Viewport,
        area: vk::Rect2D,
    ) -> Result<(vk::Viewport, vk::Rect2D)> {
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
            area,
        ))
    }
}
