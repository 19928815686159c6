//! Pipelines, each built once for the state that a test uses it with.

use ash::vk;

use super::descriptors::Layout;
use super::pass::Pass;
use super::shader::Shader;
use super::vertex::Input;
use super::{Driver, OrFail, at_most, convert, require, validation};
use crate::vulkan::request::FixedState;
use crate::{Error, PolygonMode, ProvokingVertex, Result, ShaderId, Stage, Topology, Unsupported};

#[derive(Clone, PartialEq)]
pub(super) enum PipelineKey {
    Compute(ShaderId),
    Graphics(Box<GraphicsKey>),
}

#[derive(Clone, PartialEq)]
pub(super) struct GraphicsKey {
    pub(super) fixed: FixedState,
    pub(super) inputs: Vec<Input>,
    pub(super) pass: Pass,
    pub(super) viewports: u32,
}

#[derive(Clone)]
pub(super) struct Pipeline {
    pub(super) handle: vk::Pipeline,
    pub(super) layout: Layout,
    /// Null for a compute pipeline.
    pub(super) pass: vk::RenderPass,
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
        let pass = match key {
            PipelineKey::Compute(_) => vk::RenderPass::null(),
            PipelineKey::Graphics(key) => self.create_pass(&key.pass)?,
        };
        let shaders = self.shaders(ids)?;
        let handle = match key {
            PipelineKey::Compute(_) => self.build_compute(shaders[0], layout.handle, flags)?,
            PipelineKey::Graphics(key) => {
                self.build_graphics(key, &shaders, layout.handle, pass, flags)?
            }
        };
        let handle = self.test.objects.keep(handle);
        Ok(Pipeline {
            handle,
            layout,
            pass,
        })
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

    fn check_state(&self, key: &GraphicsKey, shaders: &[&Shader]) -> Result<()> {
        let fixed = &key.fixed;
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
        let has_views = key.pass.view_mask != 0;
        let restarts_list = fixed.primitive_restart
            && matches!(
                fixed.topology,
                Topology::PointList
                    | Topology::LineList
                    | Topology::TriangleList
                    | Topology::LineListWithAdjacency
                    | Topology::TriangleListWithAdjacency
            );
        let needs = [
            (has_views, features.v11.multiview, "multiview"),
            (
                has_views && stages.contains(&Stage::Geometry),
                features.v11.multiview_geometry_shader,
                "multiviewGeometryShader",
            ),
            (
                has_views && stages.contains(&Stage::TessEval),
                features.v11.multiview_tessellation_shader,
                "multiviewTessellationShader",
            ),
            (
                restarts_list,
                features.list_restart.primitive_topology_list_restart,
                "primitiveTopologyListRestart",
            ),
            (
                fixed.primitive_restart && fixed.topology == Topology::PatchList,
                features.list_restart.primitive_topology_patch_list_restart,
                "primitiveTopologyPatchListRestart",
            ),
            (
                fixed.line_width != 1.0,
                features.core.wide_lines,
                "wideLines",
            ),
            (
                fixed.depth_bias.is_some_and(|bias| bias.clamp != 0.0),
                features.core.depth_bias_clamp,
                "depthBiasClamp",
            ),
            (
                fixed.sample_shading,
                features.core.sample_rate_shading,
                "sampleRateShading",
            ),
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
        let [narrowest, widest] = limits.line_width_range;
        if !(narrowest..=widest).contains(&fixed.line_width) {
            return Err(Unsupported::LineWidth.into());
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
        pass: vk::RenderPass,
        flags: vk::PipelineCreateFlags,
    ) -> Result<vk::Pipeline> {
        self.check_state(key, shaders)?;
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
            .topology(convert::topology(fixed.topology))
            .primitive_restart_enable(fixed.primitive_restart);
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

        let samples = key.pass.samples();
        let knows_samples =
            samples > 1 || fixed.sample_shading || fixed.alpha_to_coverage || fixed.alpha_to_one;
        let has_diamond_exit = self.context.features.lines.bresenham_lines == vk::TRUE;
        let rasterization = chained.state(fixed, has_diamond_exit && !knows_samples);
        let sample_mask = [fixed.sample_mask; 2];
        let multisample = vk::PipelineMultisampleStateCreateInfo::default()
            .sample_mask(&sample_mask)
            .sample_shading_enable(fixed.sample_shading)
            .min_sample_shading(1.0)
            .alpha_to_coverage_enable(fixed.alpha_to_coverage)
            .alpha_to_one_enable(fixed.alpha_to_one)
            .rasterization_samples(vk::SampleCountFlags::from_raw(samples));
        let depth = self.depth_stencil_state(&fixed.output, &key.pass)?;
        let blends = self.blend_attachments(&fixed.output, &key.pass, shaders)?;
        let blend = self
            .blend_state(&fixed.output, &key.pass)?
            .attachments(&blends);
        let dynamic = vk::PipelineDynamicStateCreateInfo::default()
            .dynamic_states(&[vk::DynamicState::VIEWPORT, vk::DynamicState::SCISSOR]);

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
            .render_pass(pass);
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
            .line_width(fixed.line_width);
        if let Some(bias) = fixed.depth_bias {
            state = state
                .depth_bias_enable(true)
                .depth_bias_constant_factor(bias.constant)
                .depth_bias_clamp(bias.clamp)
                .depth_bias_slope_factor(bias.slope);
        }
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
