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
pub(crate) const FRAMEBUFFER_SIZE: [u32; 2] = [250, 250];

/// The vertex shader that hands on its first input as the position.
const PASSTHROUGH: &str = "#version 450\n\
    layout(location = 0) in vec4 position; void main() { gl_Position = position; }";

#[derive(Default)]
pub(crate) struct Script<'a> {
    pub(crate) shaders: Vec<Shader<'a>>,
    pub(crate) buffers: Vec<Buffer>,
    pub(crate) targets: Vec<Target>,
    pub(crate) pipelines: Vec<Pipeline<'a>>,
    pub(crate) commands: Vec<Located<Command>>,
    /// The path and text of each file that exists only for the script's shaders.
    pub(crate) virtual_files: Vec<(&'a str, Excerpt<'a>)>,
    /// Whether it requires SPIR-V 1.4, which its assembly is then written for.
    pub(crate) has_spirv_1_4: bool,
    /// Whether it requires depths outside 0 to 1.
    pub(crate) has_unrestricted_depth: bool,
    /// The lines that do not do all that they seem to.
    pub(crate) slips: Vec<crate::record::Slip>,
}

impl Script<'_> {
    /// Fails if it could pass without a look at what it is meant to test.
    pub(super) fn check_coverage(&self, program: Option<&Sources>) -> Parsed<()> {
        if self.shaders.is_empty() && !self.has_checks() {
            return Err(Flaw::at(1, "the script has no shader, and checks nothing"));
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

pub(crate) struct Shader<'a> {
    pub(crate) line: u32,
    /// `None` for a module of several stages.
    pub(crate) stage: Option<Stage>,
    pub(crate) code: Code<'a>,
    /// The version of SPIR-V that its assembly is for, if the script says.
    pub(crate) version: Option<Version>,
}

impl<'a> Shader<'a> {
    pub(crate) fn new(line: u32, stage: Stage, code: Code<'a>) -> Self {
        Shader {
            line,
            stage: Some(stage),
            code,
            version: None,
        }
    }

    pub(crate) fn passthrough(line: u32) -> Self {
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
pub(crate) enum Language {
    Glsl,
    Hlsl,
    /// SPIR-V as `spirv-as` reads it.
    Assembly,
    /// SPIR-V as hexadecimal bytes or words.
    Hex,
}

pub(crate) enum Code<'a> {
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

/// Some lines of the script.
#[derive(Clone, Copy)]
pub(crate) struct Excerpt<'a> {
    pub(crate) text: &'a str,
    pub(crate) first_line: u32,
}

/// Bytes, which one command may use as a buffer and the next as an image.
pub(crate) struct Buffer {
    /// What messages and outputs call it. It is fit to be part of a file's name.
    pub(crate) name: String,
    pub(crate) element: Rc<Element>,
    /// In bytes.
    pub(crate) size: u64,
    /// What it starts with. Zeros follow.
    pub(crate) contents: Vec<u8>,
    /// What it is as an image, once that is known.
    pub(crate) extent: Option<Extent>,
    pub(crate) levels: u32,
    pub(crate) samples: u32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Extent {
    pub(crate) kind: ImageKind,
    /// The width, height and depth.
    pub(crate) size: [u32; 3],
}

impl Extent {
    pub(crate) fn flat([width, height]: [u32; 2]) -> Extent {
        Extent {
            kind: ImageKind::D2,
            size: [width, height, 1],
        }
    }

    pub(crate) fn texels(self) -> u64 {
        self.size
            .iter()
            .fold(1, |all: u64, &side| all.saturating_mul(side.into()))
    }
}

impl Buffer {
    /// One of no bytes.
    pub(crate) fn new(name: impl Into<String>, element: impl Into<Rc<Element>>) -> Buffer {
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

    pub(crate) fn set_extent(&mut self, extent: Extent) {
        self.extent = Some(extent);
        self.size = extent.texels().saturating_mul(self.element.stride);
    }

    pub(crate) fn elements(&self) -> u64 {
        self.size / self.element.stride
    }
}

/// The buffers that are drawn to together.
#[derive(Clone, Debug)]
pub(crate) struct Target {
    pub(crate) size: [u32; 2],
    /// The buffer and the level of each location.
    pub(crate) colors: Vec<Option<(usize, u32)>>,
    pub(crate) depth_stencil: Option<usize>,
    /// Where the colours that have several samples are resolved to, in their order.
    pub(crate) resolves: Vec<usize>,
}

impl Target {
    /// A position in pixels, in the coordinates of a vertex.
    pub(crate) fn normalized(&self, position: [f32; 2]) -> [f32; 2] {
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
pub(crate) struct Pipeline<'a> {
    /// It is fit to be part of a file's name.
    pub(crate) name: Option<String>,
    pub(crate) stages: Vec<Attached<'a>>,
    pub(crate) bindings: Bindings,
    pub(crate) push_constants: Option<usize>,
    pub(crate) attributes: Vec<Attribute>,
    pub(crate) indices: Option<usize>,
}

/// A shader as one stage of a pipeline.
#[derive(Clone, PartialEq)]
pub(crate) struct Attached<'a> {
    pub(crate) shader: usize,
    pub(crate) stage: Stage,
    pub(crate) entry_point: Option<&'a str>,
    /// The values of specialisation constants, by id.
    pub(crate) constants: Vec<(u32, f64)>,
    pub(crate) subgroup_size: Option<SubgroupSize>,
}

impl Attached<'_> {
    pub(crate) fn new(shader: usize, stage: Stage) -> Self {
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
pub(crate) enum SubgroupSize {
    Least,
    Greatest,
    Exactly(u32),
}

/// The elements of each set and binding.
pub(crate) type Bindings = BTreeMap<(u32, u32), Rc<[Bound]>>;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Bound {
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
pub(crate) struct Attribute {
    pub(crate) location: u32,
    pub(crate) buffer: usize,
    pub(crate) element: Rc<Element>,
    pub(crate) offset: u32,
    pub(crate) stride: u32,
    pub(crate) per_instance: bool,
}

impl Attribute {
    /// How many vertices or instances its buffer has a value for.
    pub(crate) fn elements_in(&self, buffer: &Buffer) -> u64 {
        let first_end = u64::from(self.offset) + self.element.extent(self.element.leaves.len());
        let rest = buffer.size.checked_sub(first_end);
        rest.map_or(0, |rest| 1 + rest / u64::from(self.stride))
    }
}

/// A value that counts only while it is switched on.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Switched<T> {
    pub(crate) is_on: bool,
    pub(crate) value: T,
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
pub(crate) struct State {
    /// `None` for all of the target.
    pub(crate) viewport: Option<Viewport>,
    pub(crate) patch_vertices: u32,
    pub(crate) primitive_restart: bool,
    pub(crate) rasterizer_discard: bool,
    pub(crate) polygon_mode: PolygonMode,
    pub(crate) cull_mode: CullMode,
    pub(crate) front_face: FrontFace,
    pub(crate) line_width: f32,
    pub(crate) depth_clamp: bool,
    pub(crate) depth_bias: Switched<DepthBias>,
    pub(crate) depth_bounds: Switched<[f32; 2]>,
    pub(crate) depth_test: Switched<Compare>,
    pub(crate) depth_write: bool,
    pub(crate) stencil_test: Switched<StencilTest>,
    pub(crate) blend: Switched<Blend>,
    pub(crate) logic_op: Switched<LogicOp>,
    pub(crate) write_mask: [bool; 4],
}

impl State {
    /// The dialects differ in the depth comparison that they start with.
    pub(crate) fn new(depth_compare: Compare) -> State {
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

pub(crate) enum Command {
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
pub(crate) enum ClearValue {
    Color(Color),
    Depth(f32),
    Stencil(u8),
}

/// Red, green, blue and alpha.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Color {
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

pub(crate) struct Draw {
    pub(crate) pipeline: usize,
    pub(crate) target: usize,
    pub(crate) state: State,
    pub(crate) topology: Topology,
    pub(crate) vertices: Vertices,
    pub(crate) first_instance: u32,
    pub(crate) instances: u32,
}

pub(crate) enum Vertices {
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
pub(crate) struct Values {
    pub(crate) buffer: usize,
    pub(crate) offset: u64,
    pub(crate) element: Rc<Element>,
    pub(crate) bits: Vec<u64>,
}

pub(crate) enum Check {
    Values(Values, Rule),
    Pixels(Pixels),
    /// The first buffer is held against the second.
    Buffers([usize; 2], Measure),
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Rule {
    Compare(Comparison),
    /// Within a tolerance for each component.
    Near([Tolerance; 4]),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Tolerance {
    Absolute(f64),
    /// Of the expected value.
    Percent(f64),
}

impl Tolerance {
    /// Reads a word such as `0.01` or `5%`.
    pub(crate) fn parse(word: &str) -> Option<Tolerance> {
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

pub(crate) struct Pixels {
    pub(crate) buffer: usize,
    /// The corner, width and height.
    pub(crate) rect: [i32; 4],
    pub(crate) expected: Color,
    /// How many channels are checked, from red on.
    pub(crate) channels: usize,
    pub(crate) tolerance: [Tolerance; 4],
}

/// How far two buffers may be apart.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Measure {
    Equal,
    /// The most that the root of their values' mean square error may be.
    RootMeanSquare(f64),
    /// The most that the earth mover's distance of their histograms may be, in any channel.
    EarthMovers(f64),
}

pub(crate) const TOPOLOGIES: [(&str, Topology); 11] = [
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
