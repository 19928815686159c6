//! `PIPELINE` and `DERIVE_PIPELINE`.

use snout_compiler::Stage;
use snout_device::{Compare, Format, PolygonMode};

use super::shader::STAGES;
use super::types::SCALARS;
use super::{OPENCL, Parser, RAY_TRACING, escaped, unclosed};
use crate::formats::vulkan::element::{Element, Literals};
use crate::formats::vulkan::script::{
    Attached, Bound, Buffer, Code, Extent, Pipeline, Shader, State, SubgroupSize, Target,
};
use crate::formats::vulkan::words::{Flaw, Parsed};
use crate::limits::PIPELINES;
use crate::session::quoted;

/// The buffers of a pipeline that binds none of its own.
const DEFAULT_COLOR: (&str, Format) = ("framebuffer", Format::Bgra8Unorm);
const DEFAULT_DEPTH: (&str, Format) = ("depth_buffer", Format::Depth32FloatStencil8);

/// The options of `spirv-opt` that change what a shader computes.
const MEANINGFUL_PASSES: [&str; 5] = [
    "--graphics-robust-access",
    "--set-spec-const-default-value",
    "--freeze-spec-const",
    "--convert-relaxed-to-half",
    "--switch-descriptorset",
];

/// What the script's model keeps elsewhere than in the pipeline. Its target has the same index.
#[derive(Clone, Copy)]
pub(super) struct Declared {
    pub(super) is_compute: bool,
    pub(super) state: State,
}

/// A pipeline whose `END` has not come yet.
pub(super) struct Draft<'a> {
    pub(super) pipeline: Pipeline<'a>,
    pub(super) target: Target,
    pub(super) declared: Declared,
    /// Whether the target's resolves are still those of the pipeline that it is derived from.
    pub(super) inherits_resolves: bool,
}

impl<'a> Parser<'a> {
    pub(super) fn pipeline(&mut self) -> Parsed<()> {
        if self.words.eat("ray_tracing") || self.words.eat("raytracing") {
            return Err(Flaw::lacks(RAY_TRACING));
        }
        let is_compute = self
            .words
            .one_of(&[("compute", true), ("graphics", false)])?;
        let name = self.pipelines.new_name(&mut self.words)?;
        let draft = Draft {
            pipeline: Pipeline::default(),
            target: Target::default(),
            declared: Declared {
                is_compute,
                state: State::new(Compare::Always),
            },
            inherits_resolves: false,
        };
        self.pipeline_body(name, draft)
    }

    pub(super) fn derived_pipeline(&mut self) -> Parsed<()> {
        let name = self.pipelines.new_name(&mut self.words)?;
        self.words.expect("FROM")?;
        let parent = *self.pipelines.take(&mut self.words)?;
        let draft = Draft {
            pipeline: self.script.pipelines[parent].clone(),
            target: self.script.targets[parent].clone(),
            declared: self.declared[parent],
            inherits_resolves: true,
        };
        self.pipeline_body(name, draft)
    }

    fn pipeline_body(&mut self, name: &'a str, mut draft: Draft<'a>) -> Parsed<()> {
        let (line, index) = (self.words.line(), self.script.pipelines.len());
        PIPELINES
            .check(index as u64 + 1)
            .map_err(|it| self.words.error(it))?;
        while self.is_in_block("PIPELINE", line)? {
            self.setting(&mut draft)?;
        }
        self.attach_program(&mut draft, line);
        let problem = self.complete(&mut draft).err();
        if let Some(problem) = problem {
            return Err(Flaw::at(line, problem));
        }
        draft.pipeline.name = Some(escaped(name));
        self.pipelines.all.insert(name, index);
        self.script.pipelines.push(draft.pipeline);
        self.script.targets.push(draft.target);
        self.declared.push(draft.declared);
        Ok(())
    }

    fn setting(&mut self, draft: &mut Draft<'a>) -> Parsed<()> {
        const POLYGON_MODES: [(&str, PolygonMode); 3] = [
            ("fill", PolygonMode::Fill),
            ("line", PolygonMode::Line),
            ("point", PolygonMode::Point),
        ];
        let start = self.words;
        let state = &mut draft.declared.state;
        match self.words.word().unwrap_or_default() {
            "ATTACH" => self.attach(draft)?,
            "BIND" => self.bind(draft)?,
            "VERTEX_DATA" => self.vertex_data(&mut draft.pipeline)?,
            "INDEX_DATA" => self.index_data(&mut draft.pipeline)?,
            "FRAMEBUFFER_SIZE" => {
                draft.target.size = [
                    self.words.positive("a width")?,
                    self.words.positive("a height")?,
                ]
            }
            "VIEWPORT" => state.viewport = Some(self.viewport()?),
            "POLYGON_MODE" => state.polygon_mode = self.words.one_of(&POLYGON_MODES)?,
            "PATCH_CONTROL_POINTS" => {
                state.patch_vertices = self.words.positive("a number of points")?
            }
            "DEPTH" => self.depth(state)?,
            "STENCIL" => self.stencil(state)?,
            "BLEND" => self.blend(state)?,
            "SUBGROUP" => self.subgroup(&mut draft.pipeline)?,
            "SHADER_OPTIMIZATION" => self.optimization(&mut draft.pipeline)?,
            "COMPILE_OPTIONS" | "SET" => return Err(Flaw::lacks(OPENCL)),
            "SHADER_GROUP" | "SHADER_BINDING_TABLE" | "USE_LIBRARY" => {
                return Err(Flaw::lacks(RAY_TRACING));
            }
            _ => {
                return Err(
                    start.expected("a pipeline's setting such as `ATTACH` or `BIND`, or its `END`")
                );
            }
        }
        Ok(())
    }

    /// A stage that it has already is replaced, as a derived pipeline needs.
    fn attach(&mut self, draft: &mut Draft<'a>) -> Parsed<()> {
        let shader = self.shader_name()?;
        let stage = match self.script.shaders[shader].stage {
            Some(stage) if self.words.peek() != Some("TYPE") => stage,
            declared => {
                self.words.expect("TYPE")?;
                let stage = self.words.one_of(&STAGES)?;
                if declared.is_some_and(|it| it != stage) {
                    return Err(self.words.error(format!("the shader is no {stage} shader")));
                }
                stage
            }
        };
        if (stage == Stage::Compute) != draft.declared.is_compute {
            return Err(self
                .words
                .error(format!("this kind of pipeline takes no {stage} shader")));
        }
        let mut attached = Attached::new(shader, stage);
        while !self.words.is_at_end_of_line() {
            match self.words.keyword(&["ENTRY_POINT", "SPECIALIZE"])? {
                "ENTRY_POINT" => {
                    attached.entry_point = Some(self.words.take("a function's name", Some)?)
                }
                _ => attached.constants.push(self.specialization()?),
            }
        }
        let stages = &mut draft.pipeline.stages;
        stages.retain(|it| it.stage != stage);
        stages.push(attached);
        Ok(())
    }

    fn specialization(&mut self) -> Parsed<(u32, f64)> {
        let id = self.words.integer("a constant's id")?;
        self.words.expect("AS")?;
        let types: Vec<_> = SCALARS.into_iter().filter(|it| it.1.bytes == 4).collect();
        let scalar = self.words.one_of(&types)?;
        let bits = scalar.read(&mut self.words, Literals::Amber)?;
        Ok((id, scalar.decode(bits).as_float()))
    }

    /// Takes the name of a shader that the pipeline has.
    fn attached<'p>(
        &mut self,
        pipeline: &'p mut Pipeline<'a>,
    ) -> Parsed<Vec<&'p mut Attached<'a>>> {
        let shader = self.shader_name()?;
        let stages: Vec<_> = pipeline
            .stages
            .iter_mut()
            .filter(|it| it.shader == shader)
            .collect();
        match stages.is_empty() {
            true => Err(self.words.error("the shader must be attached first")),
            false => Ok(stages),
        }
    }

    fn subgroup(&mut self, pipeline: &mut Pipeline<'a>) -> Parsed<()> {
        let line = self.words.line();
        let mut stages = self.attached(pipeline)?;
        while self.is_in_block("SUBGROUP", line)? {
            if self
                .words
                .keyword(&["FULLY_POPULATED", "VARYING_SIZE", "REQUIRED_SIZE", "END"])?
                != "REQUIRED_SIZE"
            {
                // Devices fill each subgroup that they can, and a size that may vary need not.
                self.switch()?;
                continue;
            }
            let size = self
                .words
                .take("`MIN`, `MAX` or a power of two", |word| match word {
                    "MIN" => Some(SubgroupSize::Least),
                    "MAX" => Some(SubgroupSize::Greatest),
                    _ => word
                        .parse()
                        .ok()
                        .filter(|it: &u32| it.is_power_of_two())
                        .map(SubgroupSize::Exactly),
                })?;
            stages
                .iter_mut()
                .for_each(|it| it.subgroup_size = Some(size));
        }
        Ok(())
    }

    fn optimization(&mut self, pipeline: &mut Pipeline<'a>) -> Parsed<()> {
        let line = self.words.line();
        self.attached(pipeline)?;
        while self.words.advance() && self.words.peek() != Some("END") {
            let is_option = |word: &'a str| word.starts_with('-').then_some(word);
            let option = self
                .words
                .take("an option of `spirv-opt`, or `END`", is_option)?;
            if MEANINGFUL_PASSES.iter().any(|it| option.starts_with(it)) {
                return Err(Flaw::lacks(format!(
                    "`SHADER_OPTIMIZATION` with {}",
                    quoted(option)
                )));
            }
        }
        if !self.words.eat("END") {
            return Err(unclosed("SHADER_OPTIMIZATION", line));
        }
        // No file of a corpus may start a program.
        let message =
            "the passes of `SHADER_OPTIMIZATION` are not run: give them to --spirv-filter";
        self.slip(line, message);
        Ok(())
    }

    /// A pipeline that attaches nothing gets the stages of the script's program.
    fn attach_program(&mut self, draft: &mut Draft<'a>, line: u32) {
        let Some(program) = self.program.filter(|_| draft.pipeline.stages.is_empty()) else {
            return;
        };
        let stages = program.units.iter().map(|unit| unit.stage);
        for stage in stages.filter(|&it| (it == Stage::Compute) == draft.declared.is_compute) {
            draft
                .pipeline
                .stages
                .push(Attached::new(self.script.shaders.len(), stage));
            self.script
                .shaders
                .push(Shader::new(line, stage, Code::Listed(program)));
        }
    }

    /// Supplies the attachments that it lacks, and gives all of them its size.
    fn complete(&mut self, draft: &mut Draft<'a>) -> Result<(), String> {
        let first = if draft.declared.is_compute {
            Stage::Compute
        } else {
            Stage::Vertex
        };
        if !draft.pipeline.stages.iter().any(|it| it.stage == first) {
            return Err(format!("the pipeline needs a {first} shader"));
        }
        if draft.declared.is_compute {
            return Ok(());
        }
        let (target, state) = (&mut draft.target, &draft.declared.state);
        if target.colors.is_empty() {
            target
                .colors
                .push(Some((self.default_attachment(DEFAULT_COLOR, 1), 0)));
        }
        let colors = || target.colors.iter().flatten().copied();
        let samples = colors()
            .next()
            .map_or(1, |it| self.script.buffers[it.0].samples);
        let needs_depth =
            state.depth_test.is_on || state.depth_bounds.is_on || state.stencil_test.is_on;
        if needs_depth && target.depth_stencil.is_none() {
            target.depth_stencil = Some(self.default_attachment(DEFAULT_DEPTH, samples));
        }
        for (index, level) in colors().chain(target.depth_stencil.map(|it| (it, 0))) {
            self.size_attachment(index, level, target.size)?;
            if self.script.buffers[index].samples != samples {
                return Err("the attachments differ in their samples".to_owned());
            }
        }
        let mut sources = colors().filter(|_| samples > 1);
        for &index in &target.resolves {
            self.size_attachment(index, 0, target.size)?;
            let buffers = &self.script.buffers;
            let fits = |(from, _): (usize, u32)| {
                buffers[from].element == buffers[index].element && buffers[index].samples == 1
            };
            if !sources.next().is_some_and(fits) {
                let name = &buffers[index].name;
                return Err(format!(
                    "`{name}` needs one sample, and an attachment of its format with several to resolve"
                ));
            }
        }
        Ok(())
    }

    fn default_attachment(
        &mut self,
        (name, format): (&'static str, Format),
        samples: u32,
    ) -> usize {
        let known = self.buffers.all.get(name).copied();
        known.unwrap_or_else(|| {
            let buffer = Buffer {
                samples,
                ..Buffer::new(name, Element::of_format(format))
            };
            self.add_buffer(name, buffer)
        })
    }

    /// The framebuffer's size replaces any that was declared, unless there is data for that one.
    fn size_attachment(&mut self, index: usize, level: u32, size: [u32; 2]) -> Result<(), String> {
        let buffer = &mut self.script.buffers[index];
        let is_first = self.attachments.insert(index);
        let at_level = buffer
            .extent
            .map(|it| it.size.map(|side| (side >> level).max(1)));
        if at_level == Some([size[0], size[1], 1]) {
            return Ok(());
        }
        let extent = Extent::flat(size.map(|side| side.saturating_mul(1 << level)));
        if !is_first || !buffer.contents.is_empty() && buffer.elements() != extent.texels() {
            let (name, [width, height]) = (&buffer.name, size);
            return Err(format!(
                "`{name}` has another size already than this framebuffer's {width}x{height}"
            ));
        }
        buffer.set_extent(extent);
        Ok(())
    }

    /// A `FORMAT` buffer that is never drawn to has the size of the first pipeline that binds it.
    pub(super) fn size_unsized_images(&mut self) {
        for (pipeline, target) in self.script.pipelines.iter().zip(&self.script.targets) {
            for bound in pipeline.bindings.values().flat_map(|it| it.iter()) {
                if let Bound::StorageImage(index, _) | Bound::SampledImage(index, ..) = *bound
                    && self.script.buffers[index].size == 0
                {
                    self.script.buffers[index].set_extent(Extent::flat(target.size));
                }
            }
        }
    }
}
