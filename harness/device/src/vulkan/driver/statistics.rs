//! Builds a pipeline only to hear what the driver's compiler made of it.

use ash::vk;
use snout_spirv::ScalarKind;
use spirv::ExecutionMode;

use super::pipeline::{GraphicsKey, PipelineKey};
use super::shader::Shader;
use super::vertex::{self, Input};
use super::{Driver, OrFail, convert};
use crate::inspect::Port;
use crate::vulkan::request::{DrawRequest, FixedState};
use crate::{
    Compare, DepthTest, Draw, DriverStatistics, Format, Result, ShaderId, Stage, Topology,
    Unsupported, Viewport,
};

impl Driver {
    pub(in crate::vulkan) fn compile(
        &mut self,
        ids: Vec<ShaderId>,
    ) -> Result<Vec<DriverStatistics>> {
        let shaders = self.shaders(&ids)?;
        let stages: Vec<Stage> = shaders.iter().map(|shader| shader.stage).collect();
        let key = match stages[..] {
            [Stage::Compute] => PipelineKey::Compute(ids[0]),
            [Stage::Vertex, ..] => PipelineKey::Graphics(self.plain_state(&ids, &shaders)?.into()),
            _ => return Err(Unsupported::NoVertexShader.into()),
        };
        if !self.description().has_statistics {
            self.build(&key, vk::PipelineCreateFlags::empty())?;
            return Ok(Vec::new());
        }
        let pipeline = self.build(&key, vk::PipelineCreateFlags::CAPTURE_STATISTICS_KHR)?;
        self.statistics(pipeline.handle, &stages)
    }

    /// The state under which every input and output counts: Vulkan's defaults, four 32-bit
    /// components for each attribute, four 8-bit ones for each colour, a depth test, and
    /// patches of three vertices.
    fn plain_state(&self, ids: &[ShaderId], shaders: &[&Shader]) -> Result<GraphicsKey> {
        let of_stage = |stage| shaders.iter().find(|shader| shader.stage == stage);
        let input = |port: Port| {
            Ok(Input {
                location: port.location,
                format: self.input_format(port, vertex::natural_format(port.scalar))?,
                stride: 16,
                per_instance: false,
            })
        };
        let inputs = vertex::by_location(&shaders[0].interface.inputs)
            .into_iter()
            .map(input);

        let mut colors = Vec::new();
        for port in of_stage(Stage::Fragment)
            .iter()
            .flat_map(|shader| &shader.interface.outputs)
        {
            let location = port.location as usize;
            colors.resize(colors.len().max(location + 1), None);
            colors[location] = Some(match port.scalar.kind {
                ScalarKind::Float | ScalarKind::EncodedFloat => Format::Rgba8Unorm,
                ScalarKind::Sint => Format::Rgba8Sint,
                ScalarKind::Uint | ScalarKind::Bool => Format::Rgba8Uint,
            });
        }
        let (topology, patch_vertices) =
            match (of_stage(Stage::TessEval), of_stage(Stage::Geometry)) {
                (Some(_), _) => (Topology::PatchList, 3),
                (None, Some(geometry)) => (input_topology(geometry), 0),
                (None, None) => (Topology::TriangleList, 0),
            };
        let mut draw = Draw::new(ids[0], topology, 0, Viewport::new(0.0, 0.0, 1.0, 1.0));
        draw.depth_test = Some(DepthTest::new(Compare::Less));
        Ok(GraphicsKey {
            fixed: FixedState {
                shaders: ids.to_vec(),
                patch_vertices,
                ..DrawRequest::from(&draw).fixed
            },
            inputs: inputs.collect::<Result<_>>()?,
            pass: self.plain_pass(&colors, shaders)?,
            viewports: 1,
        })
    }

    fn statistics(
        &self,
        pipeline: vk::Pipeline,
        stages: &[Stage],
    ) -> Result<Vec<DriverStatistics>> {
        let instance = &self.context.instance;
        let device = &self.context.device;
        let queries = ash::khr::pipeline_executable_properties::Device::new(instance, device);
        let info = vk::PipelineInfoKHR::default().pipeline(pipeline);
        // SAFETY: the extension and its feature are enabled.
        let executables = unsafe { queries.get_pipeline_executable_properties(&info) }
            .or_fail("vkGetPipelineExecutablePropertiesKHR")?;
        let mut all: Vec<DriverStatistics> = Vec::new();
        for (index, executable) in (0..).zip(executables) {
            // Stages that were merged count once, as the last. A stage's later executables are
            // helpers or other widths of it.
            let last = stages
                .iter()
                .rfind(|&&stage| executable.stages.contains(convert::stage(stage)));
            let Some(&stage) = last.filter(|&&stage| all.iter().all(|it| it.stage != stage)) else {
                continue;
            };
            let info = vk::PipelineExecutableInfoKHR::default()
                .pipeline(pipeline)
                .executable_index(index);
            // SAFETY: as above, and the pipeline was built to capture statistics.
            let statistics = unsafe { queries.get_pipeline_executable_statistics(&info) }
                .or_fail("vkGetPipelineExecutableStatisticsKHR")?;
            let figures = statistics.iter().filter_map(|statistic| {
                let name = figure_name(&statistic.name_as_c_str().ok()?.to_string_lossy())?;
                Some((name, value(statistic)?))
            });
            all.push(DriverStatistics {
                stage,
                figures: figures.collect(),
            });
        }
        Ok(all)
    }
}

fn input_topology(geometry: &Shader) -> Topology {
    let rows = [
        (ExecutionMode::InputPoints, Topology::PointList),
        (ExecutionMode::InputLines, Topology::LineList),
        (
            ExecutionMode::InputLinesAdjacency,
            Topology::LineListWithAdjacency,
        ),
        (
            ExecutionMode::InputTrianglesAdjacency,
            Topology::TriangleListWithAdjacency,
        ),
    ];
    let found = rows
        .into_iter()
        .find(|row| geometry.interface.mode(row.0).is_some());
    found.map_or(Topology::TriangleList, |row| row.1)
}

fn value(statistic: &vk::PipelineExecutableStatisticKHR<'_>) -> Option<u64> {
    use vk::PipelineExecutableStatisticFormatKHR as Format;
    // SAFETY: the format says which member of the union holds the value.
    unsafe {
        match statistic.format {
            Format::BOOL32 => Some(statistic.value.b32.into()),
            Format::INT64 => statistic.value.i64.try_into().ok(),
            Format::UINT64 => Some(statistic.value.u64),
            Format::FLOAT64 => Some(statistic.value.f64.round() as u64),
            _ => None,
        }
    }
}

/// A driver's name for a statistic, in snake case. A hash measures nothing.
fn figure_name(name: &str) -> Option<String> {
    let name = name.to_lowercase();
    let words: Vec<&str> = name
        .split(|c: char| !c.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect();
    match words[..] {
        [] | [.., "hash"] => None,
        // Mesa's reports call these waves, and more of them is better.
        ["subgroups", "per", "simd"] | ["max", "waves", "per", "core"] => Some("waves".to_owned()),
        _ => Some(words.join("_")),
    }
}

#[cfg(test)]
mod tests {
    use super::figure_name;

    #[test]
    fn names_are_in_snake_case() {
        assert_eq!(figure_name("VGPRs").unwrap(), "vgprs");
        assert_eq!(figure_name("Pre-Sched SGPRs").unwrap(), "pre_sched_sgprs");
        assert_eq!(
            figure_name("Instructions with (ss) sync").unwrap(),
            "instructions_with_ss_sync"
        );
        assert_eq!(figure_name("Subgroups per SIMD").unwrap(), "waves");
        assert_eq!(figure_name("Driver pipeline hash"), None);
    }
}
