//! The shaders of a graphics pipeline: those of the draw, made to fit Vulkan's rules.

use ash::vk;
use spirv::ExecutionMode;

use super::Driver;
use super::shader::Shader;
use crate::vulkan::request::FixedState;
use crate::vulkan::{pass_through, point_size};
use crate::{PolygonMode, Result, ShaderDesc, ShaderId, Stage, Topology};

impl Driver {
    pub(super) fn graphics_stages(&mut self, fixed: &FixedState) -> Result<Vec<ShaderId>> {
        let mut ids = fixed.shaders.clone();
        let has_fragments = self
            .shaders(&ids)?
            .last()
            .is_some_and(|it| it.stage == Stage::Fragment);
        // A pipeline that rasterises nothing must have no fragment shader.
        if has_fragments && fixed.rasterizer_discard {
            ids.pop();
        }
        self.add_point_size(&mut ids, fixed)?;
        self.add_control_shader(&mut ids, fixed)?;
        Ok(ids)
    }

    /// Replaces the last stage that makes vertices, if they become points and have no size.
    fn add_point_size(&mut self, ids: &mut [ShaderId], fixed: &FixedState) -> Result<()> {
        let shaders = self.shaders(ids)?;
        let Some(index) = shaders.iter().rposition(|it| it.stage != Stage::Fragment) else {
            return Ok(());
        };
        let last = shaders[index];
        // Without this feature the later stages cannot write a size, and it is 1.
        let features = &self.context.features.core;
        let can_write = last.stage == Stage::Vertex
            || features.shader_tessellation_and_geometry_point_size == vk::TRUE;
        if last.interface.writes_point_size
            || !can_write
            || !makes_points(&shaders[..=index], fixed)
        {
            return Ok(());
        }
        let source = last.source.clone();
        let words = point_size::with_point_size(&source.desc())?;
        ids[index] = self.create_shader(&ShaderDesc {
            words: &words,
            ..source.desc()
        })?;
        Ok(())
    }

    /// Gives tessellation a control shader, if it has none.
    fn add_control_shader(&mut self, ids: &mut Vec<ShaderId>, fixed: &FixedState) -> Result<()> {
        let source = match self.shaders(ids)?[..] {
            [_, second, ..] if second.stage == Stage::TessEval => second.source.clone(),
            _ => return Ok(()),
        };
        let evaluation = source.desc();
        let words =
            pass_through::control_shader(&evaluation, fixed.patch_vertices, fixed.default_levels)?;
        let control = ShaderDesc {
            specialization: evaluation.specialization,
            ..ShaderDesc::new(Stage::TessControl, &words)
        };
        ids.insert(1, self.create_shader(&control)?);
        Ok(())
    }
}

/// `shaders` are all those before the rasteriser.
fn makes_points(shaders: &[&Shader], fixed: &FixedState) -> bool {
    let has = |mode| shaders.iter().any(|it| it.interface.mode(mode).is_some());
    let are_points = match shaders.last().map(|it| it.stage) {
        Some(Stage::Geometry) => has(ExecutionMode::OutputPoints),
        Some(Stage::TessEval) => has(ExecutionMode::PointMode),
        _ => fixed.topology == Topology::PointList,
    };
    are_points || fixed.polygon_mode == PolygonMode::Point
}
