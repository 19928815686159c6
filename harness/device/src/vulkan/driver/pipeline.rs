//! Pipelines, each built once for the state that a test uses it with.

use ash::vk;

use super::descriptors::Layout;
use super::shader::Shader;
use super::vertex::Input;
use super::{Driver, OrFail, at_most, convert, require, validation};
use crate::vulkan::request::FixedState;
use crate::{
    Compare, Error, PolygonMode, ProvokingVertex, Result, ShaderId, Stage, Topology, Unsupported,
};

#[derive(Clone, PartialEq)]
pub(super) enum PipelineKey {
    Compute(ShaderId),
    Graphics(GraphicsKey),
}

#[derive(Clone, PartialEq)]
pub(super) struct GraphicsKey {
    pub(super) fixed: FixedState,
    pub(super) inputs: Vec<Input>,
    /// The format of each colour attachment, or an undefined one.
    pub(super) colors: Vec<vk::Format>,
    /// The depth attachment's format, the test, and whether it writes.
    pub(super) depth: Option<(vk::Format, Compare, bool)>,
    pub(super) samples: u32,
    pub(super) viewports: u32,
}

#[derive(Clone)]
pub(super) struct Pipeline {
    pub(super) handle: vk::Pipeline,
    pub(super) layout: Layout,
}

impl Driver {
    pub(super) fn pipeline(&mut self, key: PipelineKey) -> Result<Pipeline> {
        // Searching from the newest costs nothing beside building one.
        if let Some((_, known)) = self.test.pipelines.iter().rfind(|entry| entry.0 == key) {
            return Ok(known.clone());
        }
        let pipeline = self.build(&key, vk::PipelineCreateFlags::empty())?;
        self.test.pipelines.push((key, pipeline.clone()));
        Ok(pipeline)
    }

    pub(super) fn build(
        &mut self,
        key: &PipelineKey,
        flags: vk::PipelineCreateFlags,
    ) -> Result<Pipeline> {
        let ids = &match key {
            PipelineKey::Compute(shader) => vec![*shader],
            PipelineKey::Graphics(key) => self.graphics_stages(&key.fixed)?,
        };
        let layout = self.create_layout(ids)?;
        // A driver may do anything with a module that the layer has refused.
        validation::check()?;
        let shaders = self.shaders(ids)?;
        let handle = match key {
            PipelineKey::Compute(_) => self.build_compute(shaders[0], layout.handle, flags)?,
            PipelineKey::Graphics(key) => {
                self.build_graphics(key, &shaders, layout.handle, flags)?
            }
        };
        let handle = self.test.objects.keep(handle);
        Ok(Pipeline { handle, layout })
    }

    fn build_compute(
        &self,
        shader: &Shader,
        layout: vk::PipelineLayout,
        flags: vk::PipelineCreateFlags,
    ) -> Result<vk::Pipeline> {
        if shader.stage != Stage::Compute {
            return Err(Error::command(format!(
                "a {} shader cannot be dispatched",
                shader.stage
            )));
        }
        let specialization = shader.specialization();
        let info = vk::ComputePipelineCreateInfo::default()
            .flags(flags)
            .stage(shader.stage_info(&specialization))
            .layout(layout);
        // SAFETY: the layout was made from this shader.
        let built = unsafe {
            self.context
                .device
                .create_compute_pipelines(vk::PipelineCache::null(), &[info], None)
        };
        Ok(built
            .map_err(|(_, code)| code)
            .or_fail("vkCreateComputePipelines")?[0])
    }

    fn check_state(&self, fixed: &FixedState, shaders: &[&Shader]) -> Result<()> {
        let stages: Vec<Stage> = shaders.iter().map(|shader| shader.stage).collect();
        let is_in_order = stages.is_sorted_by(|a, b| convert::stage(*a) < convert::stage(*b));
        if stages.first() != Some(&Stage::Vertex)
            || !is_in_order
            || stages.contains(&Stage::Compute)
        {
            return Err(Error::command(format!("the stages {stages:?} cannot draw")));
        }
        if (fixed.topology == Topology::PatchList) != stages.contains(&Stage::TessEval) {
            return Err(Error::command(
                "patches and tessellation shaders go together",
            ));
        }
        let features = &self.context.features;
        let limits = &self.context.physical.limits;
        if fixed.topology == Topology::TriangleFan {
            features.check_subset(|it| it.triangle_fans, "triangleFans")?;
        }
        if fixed.polygon_mode == PolygonMode::Point && !fixed.rasterizer_discard {
            features.check_subset(|it| it.point_polygons, "pointPolygons")?;
        }
        at_most(
            fixed.patch_vertices,
            limits.max_tessellation_patch_size,
            "maxTessellationPatchSize",
        )?;
        let needs = [
            (
                fixed.polygon_mode != PolygonMode::Fill,
                features.core.fill_mode_non_solid,
                "fillModeNonSolid",
            ),
            (fixed.alpha_to_one, features.core.alpha_to_one, "alphaToOne"),
            (
                fixed.negative_one_to_one,
                features.depth_clip.depth_clip_control,
                "depthClipControl",
            ),
            (fixed.depth_clamp, features.core.depth_clamp, "depthClamp"),
            (
                fixed.provoking_vertex == ProvokingVertex::Last,
                features.provoking.provoking_vertex_last,
                "provokingVertexLast",
            ),
            (
                convert::topology(fixed.topology)
                    >= vk::PrimitiveTopology::LINE_LIST_WITH_ADJACENCY,
                features.core.geometry_shader,
                "geometryShader",
            ),
        ];
        for (_, is_present, feature) in needs.into_iter().filter(|need| need.0) {
            require(is_present, feature)?;
        }
        let last = shaders
            .iter()
            .rfind(|shader| shader.stage != Stage::Fragment);
        let written = last.map_or(0, |shader| shader.interface.clip_distances);
        let all_clip = u64::from(fixed.clip_distances.trailing_ones()) >= written;
        if !all_clip {
            return Err(Unsupported::DisabledClipDistances.into());
        }
        Ok(())
    }

    fn build_graphics(
        &self,
        key: &GraphicsKey,
        shaders: &[&Shader],
        layout: vk::PipelineLayout,
        flags: vk::PipelineCreateFlags,
    ) -> Result<vk::Pipeline> {
        self.check_state(&key.fixed, shaders)?;
        let fixed = &key.fixed;
        let mut chained = Rasterization::default();
        let specializations: Vec<_> = shaders
            .iter()
            .map(|shader| shader.specialization())
            .collect();
        let stages = shaders.iter().zip(&specializations);
        let stages: Vec<_> = stages.map(|(shader, it)| shader.stage_info(it)).collect();

        let (bindings, attributes) = vertex_input(&key.inputs);
        let vertex_input = vk::PipelineVertexInputStateCreateInfo::default()
            .vertex_binding_descriptions(&bindings)
            .vertex_attribute_descriptions(&attributes);
        let assembly = vk::PipelineInputAssemblyStateCreateInfo::default()
            .topology(convert::topology(fixed.topology));
        let mut origin = vk::PipelineTessellationDomainOriginStateCreateInfo::default();
        if fixed.lower_left_origin {
            origin.domain_origin = vk::TessellationDomainOrigin::LOWER_LEFT;
        }
        let tessellation = vk::PipelineTessellationStateCreateInfo::default()
            .patch_control_points(fixed.patch_vertices)
            .push_next(&mut origin);

        let mut depth_range =
            vk::PipelineViewportDepthClipControlCreateInfoEXT::default().negative_one_to_one(true);
        let mut viewport = vk::PipelineViewportStateCreateInfo::default()
            .viewport_count(key.viewports)
            .scissor_count(key.viewports);
        if fixed.negative_one_to_one {
            viewport = viewport.push_next(&mut depth_range);
        }

        let has_diamond_exit = self.context.features.lines.bresenham_lines == vk::TRUE;
        let rasterization = chained.state(fixed, has_diamond_exit && key.samples == 1);
        let multisample = vk::PipelineMultisampleStateCreateInfo::default()
            .alpha_to_coverage_enable(fixed.alpha_to_coverage)
            .alpha_to_one_enable(fixed.alpha_to_one)
            .rasterization_samples(vk::SampleCountFlags::from_raw(key.samples));
        let depth = depth_state(key);
        let blends = blend_states(key, shaders);
        let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&blends);
        let dynamic = vk::PipelineDynamicStateCreateInfo::default()
            .dynamic_states(&[vk::DynamicState::VIEWPORT, vk::DynamicState::SCISSOR]);
        let mut rendering = vk::PipelineRenderingCreateInfo::default()
            .color_attachment_formats(&key.colors)
            .depth_attachment_format(key.depth.map_or(vk::Format::UNDEFINED, |depth| depth.0));

        let info = vk::GraphicsPipelineCreateInfo::default()
            .flags(flags)
            .stages(&stages)
            .vertex_input_state(&vertex_input)
            .input_assembly_state(&assembly)
            .tessellation_state(&tessellation)
            .viewport_state(&viewport)
            .rasterization_state(&rasterization)
            .multisample_state(&multisample)
            .depth_stencil_state(&depth)
            .color_blend_state(&blend)
            .dynamic_state(&dynamic)
            .layout(layout)
            .push_next(&mut rendering);
        // SAFETY: the layout and inputs were made from these shaders, and the state was checked.
        let built = unsafe {
            self.context
                .device
                .create_graphics_pipelines(vk::PipelineCache::null(), &[info], None)
        };
        Ok(built
            .map_err(|(_, code)| code)
            .or_fail("vkCreateGraphicsPipelines")?[0])
    }
}

/// The structures that the rasterisation state points to.
#[derive(Default)]
struct Rasterization {
    provoking: vk::PipelineRasterizationProvokingVertexStateCreateInfoEXT<'static>,
    lines: vk::PipelineRasterizationLineStateCreateInfoEXT<'static>,
}

impl Rasterization {
    /// `diamond_exit` asks for the cpu device's rule for lines.
    fn state(
        &mut self,
        fixed: &FixedState,
        diamond_exit: bool,
    ) -> vk::PipelineRasterizationStateCreateInfo<'_> {
        let mut state = vk::PipelineRasterizationStateCreateInfo::default()
            .depth_clamp_enable(fixed.depth_clamp)
            .rasterizer_discard_enable(fixed.rasterizer_discard)
            .front_face(convert::front_face(fixed.front_face))
            .cull_mode(convert::cull_mode(fixed.cull_mode))
            .polygon_mode(convert::polygon_mode(fixed.polygon_mode))
            .line_width(1.0);
        if fixed.provoking_vertex == ProvokingVertex::Last {
            self.provoking.provoking_vertex_mode = vk::ProvokingVertexModeEXT::LAST_VERTEX;
            state = state.push_next(&mut self.provoking);
        }
        if diamond_exit {
            self.lines.line_rasterization_mode = vk::LineRasterizationModeEXT::BRESENHAM;
            state = state.push_next(&mut self.lines);
        }
        state
    }
}

fn vertex_input(
    inputs: &[Input],
) -> (
    Vec<vk::VertexInputBindingDescription>,
    Vec<vk::VertexInputAttributeDescription>,
) {
    let describe = |(binding, input): (u32, &Input)| {
        let Input {
            location,
            format,
            stride,
            per_instance,
        } = *input;
        let input_rate = match per_instance {
            true => vk::VertexInputRate::INSTANCE,
            false => vk::VertexInputRate::VERTEX,
        };
        (
            vk::VertexInputBindingDescription {
                binding,
                stride,
                input_rate,
            },
            vk::VertexInputAttributeDescription {
                location,
                binding,
                format,
                offset: 0,
            },
        )
    };
    (0..).zip(inputs).map(describe).unzip()
}

fn depth_state(key: &GraphicsKey) -> vk::PipelineDepthStencilStateCreateInfo<'static> {
    let state = vk::PipelineDepthStencilStateCreateInfo::default();
    key.depth.map_or(state, |(_, compare, writes)| {
        state
            .depth_test_enable(true)
            .depth_write_enable(writes)
            .depth_compare_op(convert::compare(compare))
    })
}

/// An attachment that the fragment shader has no output for keeps its texels.
fn blend_states(
    key: &GraphicsKey,
    shaders: &[&Shader],
) -> Vec<vk::PipelineColorBlendAttachmentState> {
    let fragment = shaders
        .iter()
        .find(|shader| shader.stage == Stage::Fragment);
    let outputs = fragment.map_or(&[][..], |shader| &shader.interface.outputs);
    let state = |location| {
        let state = vk::PipelineColorBlendAttachmentState::default();
        match outputs.iter().any(|port| port.location == location) {
            true => state.color_write_mask(vk::ColorComponentFlags::RGBA),
            false => state,
        }
    };
    (0..key.colors.len() as u32).map(state).collect()
}
