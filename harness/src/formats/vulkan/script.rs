//! A script for Vulkan, as data. Its parts refer to each other by their indices.

use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use snout_compiler::Stage;
use snout_device::{
    Blend, BufferRange, Compare, CullMode, DepthBias, FrontFace, ImageKind, LogicOp, PolygonMode,
    Sampler, StencilTest, Topology, Viewport,
};
use snout_spirv::Version;

use super::element::Element;
use super::words::{Flaw, Parsed};
use crate::formats::program::Sources;
use crate::session::{Comparison, Located};

/// The size of a framebuffer, unless the script gives another.
pub(in crate::formats) const FRAMEBUFFER_SIZE: [u32; 2] = [250, 250];

/// The vertex shader that hands on its first input as the position.
const PASSTHROUGH: &str = "#version 450\n\
    layout(location = 0) in vec4 position; void main() { gl_Position = position; }";

#[derive(Default)]
pub(in crate::formats) struct Script<'a> {
    pub(in crate::formats) shaders: Vec<Shader<'a>>,
    pub(in crate::formats) buffers: Vec<Buffer>,
    pub(in crate::formats) targets: Vec<Target>,
    pub(in crate::formats) pipelines: Vec<Pipeline<'a>>,
    pub(in crate::formats) commands: Vec<Located<Command>>,
    /// The path and text of each file that exists only for the script's shaders.
    pub(in crate::formats) virtual_files: Vec<(&'a str, Excerpt<'a>)>,
    /// Whether it requires SPIR-V 1.4, which its assembly is then written for.
    pub(in crate::formats) has_spirv_1_4: bool,
    /// Whether it requires depths outside 0 to 1.
    pub(in crate::formats) has_unrestricted_depth: bool,
    /// The lines that do not do all that they seem to.
    pub(in crate::formats) slips: Vec<crate::record::Slip>,
}

impl Script<'_> {
    /// Fails if it could pass without a look at what it is meant to test.
    pub(super) fn check_coverage(&self, program: Option<&Sources>) -> Parsed<()> {
        if self.shaders.is_empty() && !self.has_checks() {
            return Err(Flaw::at(1, "the script has no shader, and checks nothing"));
        }
        if self.pipelines.is_empty()
            && !self.has_checks()
            && let Some(shader) = self.shaders.iter().find(|it| it.code.needs_entry_point())
        {
            let message = "no pipeline has this shader, and the script checks nothing";
            return Err(Flaw::at(shader.line, message));
        }
        let attached = || self.pipelines.iter().flat_map(|it| &it.stages);
        for unit in program.iter().flat_map(|it| &it.units) {
            let is_it = |it: &Attached<'_>| {
                it.stage == unit.stage && matches!(self.shaders[it.shader].code, Code::Listed(_))
            };
            if !attached().any(is_it) {
                let name = unit.stage.short_name();
                let message = format!(
                    "no pipeline has the program's {} shader: add `ATTACH {name}`",
                    unit.stage
                );
                return Err(Flaw::at(1, message));
            }
        }
        Ok(())
    }

    pub(super) fn has_checks(&self) -> bool {
        self.commands
            .iter()
            .any(|it| matches!(it.value, Command::Check(_)))
    }
}

pub(in crate::formats) struct Shader<'a> {
    pub(in crate::formats) line: u32,
    /// `None` for a module of several stages.
    pub(in crate::formats) stage: Option<Stage>,
    pub(in crate::formats) code: Code<'a>,
    /// The version of SPIR-V that its assembly is for, if the script says.
    pub(in crate::formats) version: Option<Version>,
}

impl<'a> Shader<'a> {
    pub(in crate::formats) fn new(line: u32, stage: Stage, code: Code<'a>) -> Self {
        Shader {
            line,
            stage: Some(stage),
            code,
            version: None,
        }
    }

    pub(in crate::formats) fn passthrough(line: u32) -> Self {
        let excerpt = Excerpt {
            text: PASSTHROUGH,
            first_line: line,
        };
        Shader::new(
            line,
            Stage::Vertex,
            Code::Inline(Language::Glsl, vec![excerpt]),
        )
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::formats) enum Language {
    Glsl,
    Hlsl,
    /// SPIR-V as `spirv-as` reads it.
    Assembly,
    /// SPIR-V as hexadecimal bytes or words.
    Hex,
}

pub(in crate::formats) enum Code<'a> {
    /// Only GLSL can have several parts, which are linked.
    Inline(Language, Vec<Excerpt<'a>>),
    /// The virtual file with this index.
    Virtual(Language, usize),
    /// The one unit of these sources.
    File(Language, &'a Sources),
    /// A file of SPIR-V.
    Binary(&'a [u8]),
    /// A stage of the program whose script this is.
    Listed(&'a Sources),
}

impl Code<'_> {
    /// Whether only a pipeline can say what its entry point is. That of GLSL is always `main`.
    pub(super) fn needs_entry_point(&self) -> bool {
        !matches!(
            self,
            Code::Inline(Language::Glsl, _)
                | Code::Virtual(Language::Glsl, _)
                | Code::File(Language::Glsl, _)
        )
    }
}

/// Some lines of the script.
#[derive(Clone, Copy)]
pub(in crate::formats) struct Excerpt<'a> {
    pub(in crate::formats) text: &'a str,
    pub(in crate::formats) first_line: u32,
}

/// Bytes, which one command may use as a buffer and the next as an image.
pub(in crate::formats) struct Buffer {
    /// What messages and outputs call it. It is fit to be part of a file's name.
    pub(in crate::formats) name: String,
    pub(in crate::formats) element: Rc<Element>,
    /// In bytes.
    pub(in crate::formats) size: u64,
    /// What it starts with. Zeros follow.
    pub(in crate::formats) contents: Vec<u8>,
    /// What it is as an image, once that is known.
    pub(in crate::formats) extent: Option<Extent>,
    pub(in crate::formats) levels: u32,
    pub(in crate::formats) samples: u32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::formats) struct Extent {
    pub(in crate::formats) kind: ImageKind,
    /// The width, height and depth.
    pub(in crate::formats) size: [u32; 3],
}

impl Extent {
    pub(in crate::formats) fn flat([width, height]: [u32; 2]) -> Extent {
        Extent {
            kind: ImageKind::D2,
            size: [width, height, 1],
        }
    }

    pub(in crate::formats) fn texels(self) -> u64 {
        self.size
            .iter()
            .fold(1, |all: u64, &side| all.saturating_mul(side.into()))
    }
}

impl Buffer {
    /// One of no bytes.
    pub(in crate::formats) fn new(
        name: impl Into<String>,
        element: impl Into<Rc<Element>>,
    ) -> Buffer {
        Buffer {
            name: name.into(),
            element: element.into(),
            size: 0,
            contents: Vec::new(),
            extent: None,
            levels: 1,
            samples: 1,
        }
    }

    pub(in crate::formats) fn set_extent(&mut self, extent: Extent) {
        self.extent = Some(extent);
        self.size = extent.texels().saturating_mul(self.element.stride);
    }

    pub(in crate::formats) fn elements(&self) -> u64 {
        self.size / self.element.stride
    }
}

/// The buffers that are drawn to together.
#[derive(Clone, Debug)]
pub(in crate::formats) struct Target {
    pub(in crate::formats) size: [u32; 2],
    /// The buffer and the level of each location.
    pub(in crate::formats) colors: Vec<Option<(usize, u32)>>,
    pub(in crate::formats) depth_stencil: Option<usize>,
    /// Where the colours that have several samples are resolved to, in their order.
    pub(in crate::formats) resolves: Vec<usize>,
}

impl Target {
    /// A position in pixels, in the coordinates of a vertex.
    pub(in crate::formats) fn normalized(&self, position: [f32; 2]) -> [f32; 2] {
        [0, 1].map(|axis| position[axis] / self.size[axis] as f32 * 2.0 - 1.0)
    }
}

impl Default for Target {
    fn default() -> Target {
        Target {
            size: FRAMEBUFFER_SIZE,
            colors: Vec::new(),
            depth_stencil: None,
            resolves: Vec::new(),
        }
    }
}

#[derive(Clone, Default)]
pub(in crate::formats) struct Pipeline<'a> {
    /// It is fit to be part of a file's name.
    pub(in crate::formats) name: Option<String>,
    pub(in crate::formats) stages: Vec<Attached<'a>>,
    pub(in crate::formats) bindings: Bindings,
    pub(in crate::formats) push_constants: Option<usize>,
    pub(in crate::formats) attributes: Vec<Attribute>,
    pub(in crate::formats) indices: Option<usize>,
}

/// A shader as one stage of a pipeline.
#[derive(Clone, PartialEq)]
pub(in crate::formats) struct Attached<'a> {
    pub(in crate::formats) shader: usize,
    pub(in crate::formats) stage: Stage,
    pub(in crate::formats) entry_point: Option<&'a str>,
    /// The values of specialisation constants, by id.
    pub(in crate::formats) constants: Vec<(u32, f64)>,
    pub(in crate::formats) subgroup_size: Option<SubgroupSize>,
}

impl Attached<'_> {
    pub(in crate::formats) fn new(shader: usize, stage: Stage) -> Self {
        Attached {
            shader,
            stage,
            entry_point: None,
            constants: Vec::new(),
            subgroup_size: None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::formats) enum SubgroupSize {
    Least,
    Greatest,
    Exactly(u32),
}

/// The elements of each set and binding.
pub(in crate::formats) type Bindings = BTreeMap<(u32, u32), Rc<[Bound]>>;

#[derive(Clone, Copy, Debug)]
pub(in crate::formats) enum Bound {
    Uniform(usize, BufferRange),
    Storage(usize, BufferRange),
    UniformTexels(usize, BufferRange),
    StorageTexels(usize, BufferRange),
    /// A buffer and its first level.
    StorageImage(usize, u32),
    /// Likewise, and the sampler that it is combined with.
    SampledImage(usize, u32, Option<Sampler>),
    Sampler(Sampler),
}

#[derive(Clone, Debug)]
pub(in crate::formats) struct Attribute {
    pub(in crate::formats) location: u32,
    pub(in crate::formats) buffer: usize,
    pub(in crate::formats) element: Rc<Element>,
    pub(in crate::formats) offset: u32,
    pub(in crate::formats) stride: u32,
    pub(in crate::formats) per_instance: bool,
}

impl Attribute {
    /// How many vertices or instances its buffer has a value for.
    pub(in crate::formats) fn elements_in(&self, buffer: &Buffer) -> u64 {
        let first_end = u64::from(self.offset) + self.element.extent(self.element.leaves.len());
        let rest = buffer.size.checked_sub(first_end);
        rest.map_or(0, |rest| 1 + rest / u64::from(self.stride))
    }
}

/// A value that counts only while it is switched on.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::formats) struct Switched<T> {
    pub(in crate::formats) is_on: bool,
    pub(in crate::formats) value: T,
}

impl<T> Switched<T> {
    fn off(value: T) -> Self {
        Switched {
            is_on: false,
            value,
        }
    }

    pub(super) fn get(self) -> Option<T> {
        self.is_on.then_some(self.value)
    }
}

/// The fixed state of a draw.
#[derive(Clone, Copy, Debug)]
pub(in crate::formats) struct State {
    /// `None` for all of the target.
    pub(in crate::formats) viewport: Option<Viewport>,
    pub(in crate::formats) patch_vertices: u32,
    pub(in crate::formats) primitive_restart: bool,
    pub(in crate::formats) rasterizer_discard: bool,
    pub(in crate::formats) polygon_mode: PolygonMode,
    pub(in crate::formats) cull_mode: CullMode,
    pub(in crate::formats) front_face: FrontFace,
    pub(in crate::formats) line_width: f32,
    pub(in crate::formats) depth_clamp: bool,
    pub(in crate::formats) depth_bias: Switched<DepthBias>,
    pub(in crate::formats) depth_bounds: Switched<[f32; 2]>,
    pub(in crate::formats) depth_test: Switched<Compare>,
    pub(in crate::formats) depth_write: bool,
    pub(in crate::formats) stencil_test: Switched<StencilTest>,
    pub(in crate::formats) blend: Switched<Blend>,
    pub(in crate::formats) logic_op: Switched<LogicOp>,
    pub(in crate::formats) write_mask: [bool; 4],
}

impl State {
    /// The dialects differ in the depth comparison that they start with.
    pub(in crate::formats) fn new(depth_compare: Compare) -> State {
        State {
            viewport: None,
            patch_vertices: 3,
            primitive_restart: false,
            rasterizer_discard: false,
            polygon_mode: PolygonMode::Fill,
            cull_mode: CullMode::None,
            front_face: FrontFace::CounterClockwise,
            line_width: 1.0,
            depth_clamp: false,
            depth_bias: Switched::default(),
            depth_bounds: Switched::off([0.0, 1.0]),
            depth_test: Switched::off(depth_compare),
            depth_write: false,
            stencil_test: Switched::default(),
            blend: Switched::default(),
            logic_op: Switched::off(LogicOp::Clear),
            write_mask: [true; 4],
        }
    }
}

pub(in crate::formats) enum Command {
    /// Sets what later clears of a target write.
    SetClear(usize, ClearValue),
    Clear(usize),
    /// A pipeline, and its workgroups.
    Dispatch(usize, [u32; 3]),
    Draw(Box<Draw>),
    Write(Values),
    Copy {
        from: usize,
        to: usize,
    },
    Check(Check),
    /// Runs the commands with these indices, which have just run, so many times more.
    Repeat(Range<usize>, u32),
}

#[derive(Clone, Copy, Debug)]
pub(in crate::formats) enum ClearValue {
    Color(Color),
    Depth(f32),
    Stencil(u8),
}

/// Red, green, blue and alpha.
#[derive(Clone, Copy, Debug)]
pub(in crate::formats) enum Color {
    /// As a shader sees them.
    Values([f64; 4]),
    /// From 0 to 255. An image of integers holds these numbers, and any other their shares of 255.
    Bytes([u8; 4]),
}

impl Color {
    pub(super) fn values(self, are_integers: bool) -> [f64; 4] {
        match self {
            Color::Values(values) => values,
            Color::Bytes(bytes) => bytes.map(|it| f64::from(it) / self.scale(are_integers)),
        }
    }

    /// What the script calls a value of 1.
    pub(super) fn scale(self, are_integers: bool) -> f64 {
        match self {
            Color::Bytes(_) if !are_integers => 255.0,
            _ => 1.0,
        }
    }
}

pub(in crate::formats) struct Draw {
    pub(in crate::formats) pipeline: usize,
    pub(in crate::formats) target: usize,
    pub(in crate::formats) state: State,
    pub(in crate::formats) topology: Topology,
    pub(in crate::formats) vertices: Vertices,
    pub(in crate::formats) first_instance: u32,
    pub(in crate::formats) instances: u32,
}

pub(in crate::formats) enum Vertices {
    /// Four corners, which feed location 0 in place of the pipeline's attributes.
    Corners([[f32; 2]; 4]),
    /// Likewise the triangles of the columns and rows of a rectangle, which is given by two corners.
    Grid([[f32; 2]; 2], [u32; 2]),
    Arrays {
        first: u32,
        count: u32,
    },
    Indexed {
        first: u32,
        count: u32,
        base_vertex: i32,
    },
}

/// Numbers at a place in a buffer.
pub(in crate::formats) struct Values {
    pub(in crate::formats) buffer: usize,
    pub(in crate::formats) offset: u64,
    pub(in crate::formats) element: Rc<Element>,
    pub(in crate::formats) bits: Vec<u64>,
}

pub(in crate::formats) enum Check {
    Values(Values, Rule),
    Pixels(Pixels),
    /// The first buffer is held against the second.
    Buffers([usize; 2], Measure),
}

#[derive(Clone, Copy, Debug)]
pub(in crate::formats) enum Rule {
    Compare(Comparison),
    /// Within a tolerance for each component.
    Near([Tolerance; 4]),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::formats) enum Tolerance {
    Absolute(f64),
    /// Of the expected value.
    Percent(f64),
}

impl Tolerance {
    /// Reads a word such as `0.01` or `5%`.
    pub(in crate::formats) fn parse(word: &str) -> Option<Tolerance> {
        let amount = |text: &str| {
            text.parse()
                .ok()
                .filter(|it| (0.0..f64::INFINITY).contains(it))
        };
        match word.strip_suffix('%') {
            Some(percent) => amount(percent).map(Tolerance::Percent),
            None => amount(word).map(Tolerance::Absolute),
        }
    }

    pub(super) fn around(self, expected: f64) -> f64 {
        match self {
            Tolerance::Absolute(amount) => amount,
            Tolerance::Percent(percent) => percent / 100.0 * expected.abs(),
        }
    }
}

pub(in crate::formats) struct Pixels {
    pub(in crate::formats) buffer: usize,
    /// The corner, width and height.
    pub(in crate::formats) rect: [i32; 4],
    pub(in crate::formats) expected: Color,
    /// How many channels are checked, from red on.
    pub(in crate::formats) channels: usize,
    pub(in crate::formats) tolerance: [Tolerance; 4],
}

/// How far two buffers may be apart.
#[derive(Clone, Copy, Debug)]
pub(in crate::formats) enum Measure {
    Equal,
    /// The most that the root of their values' mean square error may be.
    RootMeanSquare(f64),
    /// The most that the earth mover's distance of their histograms may be, in any channel.
    EarthMovers(f64),
}

pub(in crate::formats) const TOPOLOGIES: [(&str, Topology); 11] = [
    ("POINT_LIST", Topology::PointList),
    ("LINE_LIST", Topology::LineList),
    ("LINE_LIST_WITH_ADJACENCY", Topology::LineListWithAdjacency),
    ("LINE_STRIP", Topology::LineStrip),
    (
        "LINE_STRIP_WITH_ADJACENCY",
        Topology::LineStripWithAdjacency,
    ),
    ("TRIANGLE_LIST", Topology::TriangleList),
    (
        "TRIANGLE_LIST_WITH_ADJACENCY",
        Topology::TriangleListWithAdjacency,
    ),
    ("TRIANGLE_STRIP", Topology::TriangleStrip),
    (
        "TRIANGLE_STRIP_WITH_ADJACENCY",
        Topology::TriangleStripWithAdjacency,
    ),
    ("TRIANGLE_FAN", Topology::TriangleFan),
    ("PATCH_LIST", Topology::PatchList),
];
