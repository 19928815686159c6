//! Reads VkScript: piglit's sections and commands, made over for Vulkan. VkRunner and Amber each
//! have a dialect of it.

mod buffers;
mod command;
mod probe;
mod sections;
mod state;
#[cfg(test)]
mod tests;
mod vertex_data;

use std::collections::BTreeMap;

use snout_compiler::Stage;
use snout_device::{Compare, Format};

use super::program::Sources;
use super::vulkan::element::{Element, Literals};
use super::vulkan::features;
use super::vulkan::inputs::Piece;
use super::vulkan::script::{
    Attached, Attribute, Buffer, Code, Extent, Language, Pipeline, Script, Shader, State,
    SubgroupSize, Target, Tolerance,
};
use super::vulkan::words::{Flaw, Parsed, Words};
use crate::limits::PIPELINES;
use buffers::{Declared, Layouts, Slot};
use sections::{Kind, Section};

/// Where the dialects differ. Each takes all the commands of the other.
pub(super) struct Rules {
    literals: Literals,
    pixel_tolerance: f64,
    /// That of `~=`.
    value_tolerance: f64,
    depth_compare: Compare,
    /// Whether a list of values is laid out as an array, which `std140` pads.
    lists_are_arrays: bool,
    /// Whether a buffer's size counts the elements of its type, instead of bytes.
    sizes_count_elements: bool,
    /// Whether `~=` allows integers an error too.
    has_fuzzy_integers: bool,
}

pub(super) const VKRUNNER: Rules = Rules {
    literals: Literals::VkRunner,
    pixel_tolerance: 0.01,
    value_tolerance: 0.01,
    depth_compare: Compare::Less,
    lists_are_arrays: true,
    sizes_count_elements: false,
    has_fuzzy_integers: false,
};

pub(super) const AMBER: Rules = Rules {
    literals: Literals::Amber,
    pixel_tolerance: 0.002,
    value_tolerance: 1e-6,
    depth_compare: Compare::Always,
    lists_are_arrays: false,
    sizes_count_elements: true,
    has_fuzzy_integers: true,
};

/// There is one target, and its colour is the first buffer.
const TARGET: usize = 0;
const COLOR: usize = 0;

/// `program` is the one of a `snout.yaml` whose script this is.
pub(super) fn parse<'a>(
    text: &'a str,
    rules: &'static Rules,
    program: Option<&'a Sources>,
) -> Parsed<Script<'a>> {
    let mut parser = Parser {
        rules,
        script: Script::default(),
        stages: BTreeMap::new(),
        attributes: Vec::new(),
        indices: None,
        buffers: BTreeMap::new(),
        layouts: Layouts::DEFAULT,
        state: State::new(rules.depth_compare),
        tolerance: None,
        subgroup_size: None,
    };
    parser.script.buffers.push(Buffer::new(
        "color0",
        Element::of_format(Format::Bgra8Unorm),
    ));
    parser.script.targets.push(Target {
        colors: vec![Some((COLOR, 0))],
        ..Target::default()
    });
    let sections: Vec<_> = sections::split(text).collect();
    // What is not met comes first, since such a script may have sections that snout never heard of.
    for section in sections.iter().filter(|it| it.kind == Some(Kind::Require)) {
        section.each_line(|words| parser.requirement(words))?;
    }
    parser.size_attachments();
    if let Some(program) = program {
        for unit in &program.units {
            parser.add_shader(
                Shader::new(1, unit.stage, Code::Listed(program)),
                unit.stage,
            )?;
        }
    }
    for section in &sections {
        parser.declaration(section)?;
    }
    for section in sections.iter().filter(|it| it.kind == Some(Kind::Test)) {
        section.each_line(|words| parser.command(words))?;
    }
    parser.finish()
}

/// Visits all that a script is made of, whether or not it makes sense.
pub(super) fn pieces<'a>(text: &'a str, visit: &mut dyn FnMut(Piece<'a>)) {
    for section in sections::split(text).filter(|it| it.kind != Some(Kind::Comment)) {
        let mut words_of = |text: &'a str| {
            let mut words = Words::new(text, 1);
            while words.advance() {
                visit(Piece::Word(words.word().unwrap_or_default()));
            }
        };
        words_of(section.header);
        match section.kind {
            Some(Kind::Shader(_, language)) => visit(Piece::Shader(language, section.body.text)),
            _ => words_of(section.body.text),
        }
    }
}

struct Parser<'a> {
    rules: &'static Rules,
    script: Script<'a>,
    /// The shader of each stage, with the entry point that was named last.
    stages: BTreeMap<Stage, Attached<'a>>,
    attributes: Vec<Attribute>,
    indices: Option<usize>,
    buffers: BTreeMap<Slot, Declared>,
    layouts: Layouts,
    state: State,
    /// That of the last `tolerance` command.
    tolerance: Option<[Tolerance; 4]>,
    subgroup_size: Option<SubgroupSize>,
}

impl<'a> Parser<'a> {
    fn requirement(&mut self, words: &mut Words<'a>) -> Parsed<()> {
        const FORMAT: &str = "a format such as `R8G8B8A8_UNORM`";
        let what = "a feature, an extension, `framebuffer`, `depthstencil`, `fbsize` or `vulkan`";
        let start = *words;
        match words.take(what, |word| features::is_name(word).then_some(word))? {
            "framebuffer" => {
                let is_color = |it: &Element| it.format.is_none_or(Format::is_color);
                let element = words.take(FORMAT, |name| Element::named(name).filter(is_color))?;
                self.script.buffers[COLOR].element = element.into();
            }
            "depthstencil" => {
                let format = |name| Format::from_vulkan_name(name).filter(|it| !it.is_color());
                let format = words.take("a format such as `D24_UNORM_S8_UINT`", format)?;
                self.script.targets[TARGET].depth_stencil = Some(self.script.buffers.len());
                self.script
                    .buffers
                    .push(Buffer::new("depth", Element::of_format(format)));
            }
            "fbsize" => {
                self.script.targets[TARGET].size =
                    [words.positive("a width")?, words.positive("a height")?]
            }
            // Only `--timeout` says how long a driver may take.
            "fence_timeout" => _ = words.integer::<u32>("a number of milliseconds")?,
            "vulkan" => {
                let version = words.take("a version such as `1.1.0`", |word| {
                    word.split('.')
                        .map(|it| it.parse().ok())
                        .collect::<Option<Vec<u32>>>()
                })?;
                if version[..version.len().min(2)] > [1, 3][..] {
                    return Err(Flaw::lacks("a version of Vulkan after 1.3"));
                }
            }
            "subgroup_size" => {
                self.subgroup_size = Some(SubgroupSize::Exactly(words.positive("a size")?))
            }
            "cooperative_matrix" => return Err(Flaw::lacks("cooperative matrices")),
            _ if !words.is_at_end_of_line() => return Err(start.expected(what)),
            name if name.starts_with("VK_") => self.script.require_extension(name)?,
            name => self.script.require_feature(name)?,
        }
        Ok(())
    }

    fn size_attachments(&mut self) {
        let extent = Extent::flat(self.script.targets[TARGET].size);
        self.script
            .buffers
            .iter_mut()
            .for_each(|it| it.set_extent(extent));
    }

    /// Reads a section that says what the commands work with.
    fn declaration(&mut self, section: &Section<'a>) -> Parsed<()> {
        let line = section.line;
        match section.known_kind()? {
            Kind::Require | Kind::Test | Kind::Comment => Ok(()),
            Kind::Preamble => {
                section.each_line(|words| Err(words.expected("a section such as `[require]`")))
            }
            Kind::VertexData => self.vertex_data(section),
            Kind::Indices => self.indices(section),
            Kind::Passthrough => {
                section.each_line(|words| Err(words.expected("the next section")))?;
                self.add_shader(Shader::passthrough(line), Stage::Vertex)
            }
            Kind::Shader(stage, language) => self.add_shader(
                Shader::new(line, stage, Code::Inline(language, vec![section.body])),
                stage,
            ),
        }
    }

    /// The sections of GLSL for one stage are linked.
    fn add_shader(&mut self, shader: Shader<'a>, stage: Stage) -> Parsed<()> {
        let Some(earlier) = self.stages.get(&stage) else {
            let mut attached = Attached::new(self.script.shaders.len(), stage);
            attached.subgroup_size = self.subgroup_size.filter(|_| stage == Stage::Compute);
            self.stages.insert(stage, attached);
            self.script.shaders.push(shader);
            return Ok(());
        };
        match (&mut self.script.shaders[earlier.shader].code, shader.code) {
            (Code::Inline(Language::Glsl, parts), Code::Inline(Language::Glsl, more)) => {
                parts.extend(more);
                Ok(())
            }
            _ => Err(Flaw::at(
                shader.line,
                format!("there is already a {stage} shader, and only GLSL can be linked"),
            )),
        }
    }

    /// The pipeline that has the present entry points, if there are shaders for one of this kind.
    fn pipeline(&mut self, is_compute: bool, line: u32) -> Parsed<Option<usize>> {
        let is_wanted = |it: &&Attached<'a>| (it.stage == Stage::Compute) == is_compute;
        let stages: Vec<_> = self.stages.values().filter(is_wanted).cloned().collect();
        let pipelines = &mut self.script.pipelines;
        if stages.is_empty() {
            return Ok(None);
        }
        if let Some(index) = pipelines.iter().position(|it| it.stages == stages) {
            return Ok(Some(index));
        }
        PIPELINES
            .check(pipelines.len() as u64 + 1)
            .map_err(|it| Flaw::at(line, it))?;
        // The first of its kind needs no name to tell it from the others.
        let earlier = pipelines
            .iter()
            .filter(|it| is_wanted(&&it.stages[0]))
            .count();
        let name = (earlier > 0).then(|| format!("pipeline{}", earlier + 1));
        pipelines.push(Pipeline {
            name,
            stages,
            ..Pipeline::default()
        });
        Ok(Some(pipelines.len() - 1))
    }

    /// Every pipeline has all the buffers, also those that later commands make.
    fn finish(mut self) -> Parsed<Script<'a>> {
        for is_compute in [false, true] {
            let mut firsts = self.script.pipelines.iter().map(|it| it.stages[0].stage);
            if !firsts.any(|it| (it == Stage::Compute) == is_compute) {
                self.pipeline(is_compute, 1)?;
            }
        }
        let (bindings, push_constants) = self.size_buffers()?;
        for pipeline in &mut self.script.pipelines {
            pipeline.bindings.clone_from(&bindings);
            pipeline.push_constants = push_constants;
            pipeline.attributes.clone_from(&self.attributes);
            pipeline.indices = self.indices;
        }
        Ok(self.script)
    }
}
