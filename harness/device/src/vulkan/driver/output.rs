//! The state of a pipeline that follows its fragment shader: the tests, and blending.

use ash::vk;

use super::pass::Pass;
use super::shader::Shader;
use super::{Driver, at_most, convert, require};
use crate::vulkan::request::OutputState;
use crate::{
    Blend, BlendFactor, BlendOp, ColorState, Format, Result, Stage, StencilFace, StencilOp,
    Unsupported,
};

impl Driver {
    pub(super) fn depth_stencil_state(
        &self,
        output: &OutputState,
        pass: &Pass,
    ) -> Result<vk::PipelineDepthStencilStateCreateInfo<'static>> {
        let mut state = vk::PipelineDepthStencilStateCreateInfo::default();
        let Some(format) = pass.format(pass.depth_stencil) else {
            return Ok(state);
        };
        // The extension would lift the clamp from every draw of the device.
        if output.unrestricted_depth {
            return Err(Unsupported::DepthRange.into());
        }
        if let Some(test) = output.depth_test.filter(|_| format.is_depth()) {
            state = state
                .depth_test_enable(true)
                .depth_write_enable(test.write)
                .depth_compare_op(convert::compare(test.compare));
        }
        if let Some(bounds) = output.depth_bounds.filter(|_| format.is_depth()) {
            require(self.context.features.core.depth_bounds, "depthBounds")?;
            if !bounds.iter().all(|bound| (0.0..=1.0).contains(bound)) {
                return Err(Unsupported::DepthRange.into());
            }
            state = state
                .depth_bounds_test_enable(true)
                .min_depth_bounds(bounds[0])
                .max_depth_bounds(bounds[1]);
        }
        if let Some((test, _)) = output.stencil_test.zip(format.stencil_channel()) {
            if test.front.reference != test.back.reference {
                let features = &self.context.features;
                features
                    .check_subset(|it| it.separate_stencil_mask_ref, "separateStencilMaskRef")?;
            }
            state = state
                .stencil_test_enable(true)
                .front(stencil_face(test.front))
                .back(stencil_face(test.back));
        }
        Ok(state)
    }

    /// All of the blend state but its attachments.
    pub(super) fn blend_state<'a>(
        &self,
        output: &OutputState,
        pass: &Pass,
    ) -> Result<vk::PipelineColorBlendStateCreateInfo<'a>> {
        let mut state = vk::PipelineColorBlendStateCreateInfo::default()
            .blend_constants(output.blend_constants);
        if let Some(op) = output.logic_op {
            require(self.context.features.core.logic_op, "logicOp")?;
            state = state
                .logic_op_enable(true)
                .logic_op(vk::LogicOp::from_raw(op as i32));
        }
        if pass.reads_colors() {
            state.flags =
                vk::PipelineColorBlendStateCreateFlags::RASTERIZATION_ORDER_ATTACHMENT_ACCESS_EXT;
        }
        Ok(state)
    }

    /// An attachment that the fragment shader has no output for keeps its texels.
    pub(super) fn blend_attachments(
        &self,
        output: &OutputState,
        pass: &Pass,
        shaders: &[&Shader],
    ) -> Result<Vec<vk::PipelineColorBlendAttachmentState>> {
        let fragment = shaders.iter().find(|it| it.stage == Stage::Fragment);
        let outputs = fragment.map_or(&[][..], |shader| &shader.interface.outputs);
        let mut states = Vec::new();
        for (location, &attachment) in pass.colors.iter().enumerate() {
            let mut state = ColorState::at(&output.color_states, location);
            let is_written = outputs.iter().any(|it| it.location as usize == location);
            let format = pass.format(attachment).filter(|_| is_written);
            if format.is_none() {
                state.write_mask = [false; 4];
            }
            let may_blend = |it: &Format| !it.numeric().is_integer() && output.logic_op.is_none();
            match state.blend.zip(format.filter(may_blend)) {
                Some((blend, format)) => self.check_blend(blend, format, pass.colors.len())?,
                None => state.blend = None,
            }
            states.push(state);
        }
        if states.iter().any(|state| *state != states[0]) {
            let features = &self.context.features.core;
            require(features.independent_blend, "independentBlend")?;
        }
        Ok(states.into_iter().map(blend_attachment).collect())
    }

    fn check_blend(&self, blend: Blend, format: Format, attachments: usize) -> Result<()> {
        let features = &self.context.features;
        let properties = self.context.format_properties(convert::format(format));
        let needed = vk::FormatFeatureFlags::COLOR_ATTACHMENT_BLEND;
        if !properties.optimal_tiling_features.contains(needed) {
            return Err(Unsupported::Blending(format).into());
        }
        if blend.is_dual_source() {
            require(features.core.dual_src_blend, "dualSrcBlend")?;
            let most = self
                .context
                .physical
                .limits
                .max_fragment_dual_src_attachments;
            at_most(attachments, most, "maxFragmentDualSrcAttachments")?;
        }
        let is_constant_alpha = |it| {
            matches!(
                it,
                BlendFactor::ConstantAlpha | BlendFactor::OneMinusConstantAlpha
            )
        };
        if is_constant_alpha(blend.color.src) || is_constant_alpha(blend.color.dst) {
            features.check_subset(
                |it| it.constant_alpha_color_blend_factors,
                "constantAlphaColorBlendFactors",
            )?;
        }
        match blend.color.op {
            op if op.is_advanced() => self.check_advanced_blend(op, attachments),
            _ => Ok(()),
        }
    }

    fn check_advanced_blend(&self, op: BlendOp, attachments: usize) -> Result<()> {
        let features = &self.context.features.advanced_blend;
        require(
            features.advanced_blend_coherent_operations,
            "advancedBlendCoherentOperations",
        )?;
        let properties: vk::PhysicalDeviceBlendOperationAdvancedPropertiesEXT<'_> =
            self.context.properties();
        if !op.is_of_khr() {
            require(
                properties.advanced_blend_all_operations,
                "advancedBlendAllOperations",
            )?;
        }
        let most = properties.advanced_blend_max_color_attachments;
        at_most(attachments, most, "advancedBlendMaxColorAttachments")
    }
}

fn stencil_face(face: StencilFace) -> vk::StencilOpState {
    let op = |op: StencilOp| vk::StencilOp::from_raw(op as i32);
    vk::StencilOpState {
        fail_op: op(face.fail),
        pass_op: op(face.pass),
        depth_fail_op: op(face.depth_fail),
        compare_op: convert::compare(face.compare),
        compare_mask: face.compare_mask.into(),
        write_mask: face.write_mask.into(),
        reference: face.reference.into(),
    }
}

fn blend_attachment(state: ColorState) -> vk::PipelineColorBlendAttachmentState {
    let factor = |factor: BlendFactor| vk::BlendFactor::from_raw(factor as i32);
    let Blend { color, alpha } = state.blend.unwrap_or_default();
    let from_alpha = state.write_mask.into_iter().rev();
    let mask = from_alpha.fold(0, |mask, is_written| (mask << 1) | u32::from(is_written));
    vk::PipelineColorBlendAttachmentState {
        blend_enable: state.blend.is_some().into(),
        src_color_blend_factor: factor(color.src),
        dst_color_blend_factor: factor(color.dst),
        color_blend_op: convert::blend_op(color.op),
        src_alpha_blend_factor: factor(alpha.src),
        dst_alpha_blend_factor: factor(alpha.dst),
        alpha_blend_op: convert::blend_op(match color.op.is_advanced() {
            true => color.op,
            false => alpha.op,
        }),
        color_write_mask: vk::ColorComponentFlags::from_raw(mask),
    }
}
