//! The attachments of a draw, as a render pass of one subpass and its framebuffer.
//!
//! Dynamic rendering would be shorter, but has no input attachments in Vulkan 1.3.

use ash::vk;
use snout_spirv::Image;

use super::shader::Shader;
use super::{Driver, OrFail, at_most, convert, require, vertex};
use crate::inspect::{Binding, BindingKind};
use crate::vulkan::request::{Attachments, DrawRequest};
use crate::{
    Descriptor, Error, Format, ImageView, Rect, Resource, Result, StencilTest, TextureView,
    Unsupported, ViewShape, Viewport, limits,
};

/// What a pipeline knows of the attachments. The uses name them by their places in the list.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Pass {
    /// The format and the samples of each.
    attachments: Vec<(Format, u32)>,
    pub(super) colors: Vec<Option<usize>>,
    pub(super) depth_stencil: Option<usize>,
    inputs: Vec<Option<usize>>,
    pub(super) view_mask: u32,
}

impl Pass {
    pub(super) fn format(&self, attachment: Option<usize>) -> Option<Format> {
        attachment.map(|index| self.attachments[index].0)
    }

    /// Those of the first attachment that is drawn to.
    pub(super) fn samples(&self) -> u32 {
        self.samples_drawn_to().next().unwrap_or(1)
    }

    fn samples_drawn_to(&self) -> impl Iterator<Item = u32> {
        let drawn_to = self.colors.iter().chain([&self.depth_stencil]).flatten();
        drawn_to.map(|&index| self.attachments[index].1)
    }

    /// Whether fragments read what earlier ones wrote.
    pub(super) fn reads_colors(&self) -> bool {
        let mut inputs = self.inputs.iter().filter(|input| input.is_some());
        inputs.any(|input| self.colors.contains(input))
    }

    fn add(&mut self, format: Format, samples: u32) -> usize {
        self.attachments.push((format, samples));
        self.attachments.len() - 1
    }

    fn set_input(&mut self, index: usize, attachment: usize) {
        self.inputs.resize(self.inputs.len().max(index + 1), None);
        self.inputs[index] = Some(attachment);
    }
}

/// All of a draw's attachments.
#[derive(Default)]
pub(super) struct Target {
    pub(super) pass: Pass,
    /// Those of the pass's attachments.
    views: Vec<vk::ImageView>,
    /// What they all cover.
    pub(super) area: Rect,
    /// The layers of each view.
    layers: u32,
    raw_srgb: bool,
    /// Those that bind the input attachments.
    pub(super) descriptors: Vec<Descriptor>,
}

impl Target {
    fn seen_as(&self, stored: Format) -> Format {
        if self.raw_srgb {
            stored.without_srgb()
        } else {
            stored
        }
    }
}

/// An input attachment of a shader.
struct Input {
    index: usize,
    binding: Binding,
    element: u32,
    declared: Image,
}

fn inputs(shaders: &[&Shader]) -> Result<Vec<Input>> {
    let mut inputs = Vec::new();
    for &(binding, first) in shaders.iter().flat_map(|it| &it.interface.attachments) {
        limits::LOCATIONS.check(u64::from(first) + u64::from(binding.count))?;
        if let BindingKind::Image(declared) = binding.kind {
            let input = |element| Input {
                index: (first + element) as usize,
                binding,
                element,
                declared,
            };
            inputs.extend((0..binding.count).map(input));
        }
    }
    Ok(inputs)
}

impl Driver {
    pub(super) fn target(&mut self, draw: &DrawRequest) -> Result<Target> {
        let Attachments {
            colors,
            raw_srgb,
            depth_stencil,
            inputs: _,
            layers,
            view_mask,
        } = &draw.attachments;
        let limits = self.context.physical.limits;
        at_most(
            colors.len(),
            limits.max_color_attachments,
            "maxColorAttachments",
        )?;
        at_most(
            *layers,
            limits.max_framebuffer_layers,
            "maxFramebufferLayers",
        )?;
        let mut target = Target {
            area: Rect::new(0, 0, u32::MAX, u32::MAX),
            layers: view_mask.checked_ilog2().map_or(*layers, |last| last + 1),
            raw_srgb: *raw_srgb,
            ..Target::default()
        };
        target.pass.view_mask = *view_mask;
        // A pipeline that rasterises nothing has no fragment shader, and needs no attachments.
        if !draw.fixed.rasterizer_discard {
            for &view in colors {
                let attachment = self.attach_output(&mut target, view, true)?;
                target.pass.colors.push(attachment);
            }
            target.pass.depth_stencil = self.attach_output(&mut target, *depth_stencil, false)?;
            self.attach_inputs(&mut target, draw)?;
        }
        let pass = &target.pass;
        if pass.samples_drawn_to().any(|it| it != pass.samples()) {
            return Err(Error::command("the attachments differ in their samples"));
        }
        if target.views.is_empty() {
            // Without attachments, fragments reach as far as the viewport.
            let Viewport {
                x,
                y,
                width,
                height,
                ..
            } = draw.viewports[0];
            let reach = |end: f32| (end.ceil() as u32).max(1);
            target.area = Rect::new(0, 0, reach(x + width), reach(y + height.max(0.0)));
        }
        let Rect { width, height, .. } = target.area;
        at_most(width, limits.max_framebuffer_width, "maxFramebufferWidth")?;
        at_most(
            height,
            limits.max_framebuffer_height,
            "maxFramebufferHeight",
        )?;
        Ok(target)
    }

    fn attach_output(
        &mut self,
        target: &mut Target,
        view: Option<ImageView>,
        is_color: bool,
    ) -> Result<Option<usize>> {
        let Some(view) = view else { return Ok(None) };
        let format = target.seen_as(self.image(view)?.stored);
        if format.is_color() != is_color {
            let message = format!("{format:?} does not fit its attachment");
            return Err(Error::command(message));
        }
        self.attach(target, view, format).map(Some)
    }

    /// The place of an attachment in the pass, which lists each view once.
    fn attach(&mut self, target: &mut Target, first: ImageView, format: Format) -> Result<usize> {
        let image = self.image(first)?;
        let view = self.attachment_view(first, target.layers, format)?;
        if let Some(known) = target.views.iter().position(|&known| known == view) {
            return Ok(known);
        }
        let [width, height] = image.size(first.level);
        target.area = target.area.within(Rect::new(0, 0, width, height));
        target.views.push(view);
        Ok(target.pass.add(format, image.desc.samples))
    }

    fn attach_inputs(&mut self, target: &mut Target, draw: &DrawRequest) -> Result<()> {
        let given = &draw.attachments;
        for Input {
            index,
            binding,
            element,
            ..
        } in inputs(&self.shaders(&draw.fixed.shaders)?)?
        {
            let own = given.inputs.get(index).copied().flatten();
            let color = given.colors.get(index).copied().flatten();
            let first = own.map(|view| view.first()).or(color);
            let first = first.ok_or(Unsupported::MissingInputAttachment)?;
            let image = self.image(first)?;
            let format = own.map_or(target.seen_as(image.desc.format), |view| view.format);
            let view = TextureView {
                layers: target.layers,
                ..TextureView::new(first, ViewShape::D2Array, format)
            };
            view.aspect(image.desc.format)?;
            let attached = if format.is_color() {
                format
            } else {
                image.stored
            };
            let attachment = self.attach(target, first, attached)?;
            if Some(attachment) == target.pass.depth_stencil && writes_depth_or_stencil(draw) {
                return Err(Unsupported::DepthFeedback.into());
            }
            target.pass.set_input(index, attachment);
            // To SPIR-V an input attachment is an image that is read without a sampler.
            let mut descriptor =
                Descriptor::new(binding.binding, element, Resource::StorageImage(view));
            descriptor.set = binding.set;
            target.descriptors.push(descriptor);
        }
        Ok(())
    }

    /// These colours, a depth, and for each input attachment an image of its own that suits it.
    pub(super) fn plain_pass(
        &self,
        colors: &[Option<Format>],
        shaders: &[&Shader],
    ) -> Result<Pass> {
        let mut pass = Pass::default();
        for color in colors {
            let attachment = color.map(|format| pass.add(format, 1));
            pass.colors.push(attachment);
        }
        pass.depth_stencil = Some(pass.add(Format::Depth16Unorm, 1));
        for Input {
            index, declared, ..
        } in inputs(shaders)?
        {
            let samples = if declared.multisampled { 4 } else { 1 };
            let attachment = pass.add(vertex::natural_format(declared.texel), samples);
            pass.set_input(index, attachment);
        }
        Ok(pass)
    }

    pub(super) fn create_pass(&mut self, pass: &Pass) -> Result<vk::RenderPass> {
        let layout = vk::ImageLayout::GENERAL;
        let most = self
            .context
            .physical
            .limits
            .max_per_stage_descriptor_input_attachments;
        at_most(
            pass.inputs.len(),
            most,
            "maxPerStageDescriptorInputAttachments",
        )?;
        if let Some(last) = pass.view_mask.checked_ilog2() {
            let views: vk::PhysicalDeviceMultiviewProperties<'_> = self.context.properties();
            at_most(
                last + 1,
                views.max_multiview_view_count,
                "maxMultiviewViewCount",
            )?;
        }
        let describe = |&(format, samples): &(Format, u32)| {
            vk::AttachmentDescription2::default()
                .format(convert::format(format))
                .samples(vk::SampleCountFlags::from_raw(samples))
                .load_op(vk::AttachmentLoadOp::LOAD)
                .store_op(vk::AttachmentStoreOp::STORE)
                .stencil_load_op(vk::AttachmentLoadOp::LOAD)
                .stencil_store_op(vk::AttachmentStoreOp::STORE)
                .initial_layout(layout)
                .final_layout(layout)
        };
        let refer = |&attachment: &Option<usize>| {
            vk::AttachmentReference2::default()
                .attachment(attachment.map_or(vk::ATTACHMENT_UNUSED, |index| index as u32))
                .aspect_mask(
                    pass.format(attachment)
                        .map(convert::aspects)
                        .unwrap_or_default(),
                )
                .layout(layout)
        };
        let attachments: Vec<_> = pass.attachments.iter().map(describe).collect();
        let colors: Vec<_> = pass.colors.iter().map(refer).collect();
        let inputs: Vec<_> = pass.inputs.iter().map(refer).collect();
        let depth_stencil = refer(&pass.depth_stencil);
        let mut subpass = vk::SubpassDescription2::default()
            .view_mask(pass.view_mask)
            .color_attachments(&colors)
            .input_attachments(&inputs)
            .depth_stencil_attachment(&depth_stencil);
        if pass.reads_colors() {
            let order = &self.context.features.attachment_order;
            require(
                order.rasterization_order_color_attachment_access,
                "rasterizationOrderColorAttachmentAccess",
            )?;
            subpass.flags =
                vk::SubpassDescriptionFlags::RASTERIZATION_ORDER_ATTACHMENT_COLOR_ACCESS_EXT;
        }
        let info = vk::RenderPassCreateInfo2::default()
            .attachments(&attachments)
            .subpasses(std::slice::from_ref(&subpass));
        // SAFETY: each reference is to one of the attachments, and their counts were checked.
        let created = unsafe { self.context.device.create_render_pass2(&info, None) };
        Ok(self
            .test
            .objects
            .keep(created.or_fail("vkCreateRenderPass2")?))
    }

    pub(super) fn framebuffer(
        &mut self,
        target: &Target,
        pass: vk::RenderPass,
    ) -> Result<vk::Framebuffer> {
        let info = vk::FramebufferCreateInfo::default()
            .render_pass(pass)
            .attachments(&target.views)
            .width(target.area.width)
            .height(target.area.height)
            .layers(match target.pass.view_mask {
                0 => target.layers.max(1),
                _ => 1,
            });
        // SAFETY: the pass was made for these views, and each covers the area and the layers.
        let created = unsafe { self.context.device.create_framebuffer(&info, None) };
        Ok(self
            .test
            .objects
            .keep(created.or_fail("vkCreateFramebuffer")?))
    }
}

fn writes_depth_or_stencil(draw: &DrawRequest) -> bool {
    let output = &draw.fixed.output;
    let writes_stencil = |test: StencilTest| test.front.write_mask | test.back.write_mask != 0;
    output.depth_test.is_some_and(|test| test.write)
        || output.stencil_test.is_some_and(writes_stencil)
}
