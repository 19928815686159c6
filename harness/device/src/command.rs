//! Draws and dispatches, each with all the state that it needs.

use serde::{Deserialize, Serialize};

use crate::{BufferId, Feedback, ImageView, Numeric, Sampler, ShaderId, Tessellation, TextureView};

/// One draw. Start from [`Draw::new`] and set the fields that differ.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Draw<'a> {
    /// The vertex shader.
    pub vertex_shader: ShaderId,
    /// The tessellation shaders and their state. A draw has them if and only if it is of patches.
    pub tessellation: Option<Tessellation>,
    /// The geometry shader.
    pub geometry_shader: Option<ShaderId>,
    /// The fragment shader. Without one, only depth is written.
    pub fragment_shader: Option<ShaderId>,
    /// The resources of all stages.
    pub descriptors: &'a [Descriptor],
    /// The push constants of all stages.
    pub push_constants: &'a [u8],

    /// How vertices form primitives.
    pub topology: Topology,
    /// The vertex inputs. An input that has none reads zero.
    pub attributes: &'a [Attribute],
    /// The index buffer, for an indexed draw.
    pub indices: Option<Indices>,
    /// The first vertex, or the first index.
    pub first: u32,
    /// The number of vertices, or of indices.
    pub count: u32,
    /// The first `InstanceIndex`.
    pub first_instance: u32,
    /// The number of instances.
    pub instances: u32,
    /// The `DrawIndex`, where this draw stands for one of several.
    pub draw_index: u32,

    /// Where primitives are recorded, before they are clipped.
    pub feedback: Option<Feedback>,

    /// Where normalised coordinates land.
    pub viewport: Viewport,
    /// The viewports for a `ViewportIndex` of 1 and more.
    pub more_viewports: &'a [Viewport],
    /// The layers that a `Layer` chooses from. They start at that of each attachment's view.
    pub layers: u32,
    /// Whether clip space has `-w <= z <= w`, as in GL, instead of `0 <= z <= w`.
    pub negative_one_to_one: bool,
    /// Whether depth is clamped to the viewport's range instead of clipped.
    pub depth_clamp: bool,
    /// One bit for each `ClipDistance` element that clips. Vulkan has them all on.
    pub clip_distances: u32,
    /// Whether primitives are dropped before they are rasterised.
    pub rasterizer_discard: bool,
    /// The winding of front faces.
    pub front_face: FrontFace,
    /// The faces that are dropped.
    pub cull_mode: CullMode,
    /// The vertex that supplies flat inputs.
    pub provoking_vertex: ProvokingVertex,
    /// What is drawn of a triangle.
    pub polygon_mode: PolygonMode,
    /// Whether the alpha of output location 0 says what share of its samples a fragment keeps.
    pub alpha_to_coverage: bool,
    /// Whether that alpha is then replaced by 1.
    pub alpha_to_one: bool,

    /// The colour attachment of each fragment output location. It is also the input attachment
    /// of that index, which needs no descriptor, and shows all that earlier fragments wrote.
    pub color_attachments: &'a [Option<ImageView>],
    /// The depth attachment and its test, when the test is on.
    pub depth_test: Option<DepthTest>,
}

impl Draw<'_> {
    /// One instance of `count` vertices, with Vulkan's default state and nothing bound.
    pub fn new(
        vertex_shader: ShaderId,
        topology: Topology,
        count: u32,
        viewport: Viewport,
    ) -> Self {
        Self {
            vertex_shader,
            tessellation: None,
            geometry_shader: None,
            fragment_shader: None,
            descriptors: &[],
            push_constants: &[],
            topology,
            attributes: &[],
            indices: None,
            first: 0,
            count,
            first_instance: 0,
            instances: 1,
            draw_index: 0,
            feedback: None,
            viewport,
            more_viewports: &[],
            layers: 1,
            negative_one_to_one: false,
            depth_clamp: false,
            clip_distances: u32::MAX,
            rasterizer_discard: false,
            front_face: FrontFace::CounterClockwise,
            cull_mode: CullMode::None,
            provoking_vertex: ProvokingVertex::First,
            polygon_mode: PolygonMode::Fill,
            alpha_to_coverage: false,
            alpha_to_one: false,
            color_attachments: &[],
            depth_test: None,
        }
    }
}

/// One dispatch.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Dispatch<'a> {
    /// The compute shader.
    pub shader: ShaderId,
    /// The number of workgroups along each axis.
    pub groups: [u32; 3],
    /// The shader's resources.
    pub descriptors: &'a [Descriptor],
    /// The shader's push constants.
    pub push_constants: &'a [u8],
}

impl<'a> Dispatch<'a> {
    /// A dispatch without push constants.
    pub fn new(shader: ShaderId, groups: [u32; 3], descriptors: &'a [Descriptor]) -> Self {
        Self {
            shader,
            groups,
            descriptors,
            push_constants: &[],
        }
    }
}

/// A resource at one array element of one binding.
///
/// A binding that a shader declares and no descriptor fills acts as an empty resource.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Descriptor {
    /// The descriptor set.
    pub set: u32,
    /// The binding in that set.
    pub binding: u32,
    /// The element, where the binding is an array.
    pub element: u32,
    /// What is bound.
    pub resource: Resource,
}

impl Descriptor {
    /// A descriptor of set 0.
    pub fn new(binding: u32, element: u32, resource: Resource) -> Self {
        Self {
            set: 0,
            binding,
            element,
            resource,
        }
    }
}

/// What a descriptor refers to.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Resource {
    /// All of a buffer, as a uniform block.
    UniformBuffer(BufferId),
    /// All of a buffer, as a storage block.
    StorageBuffer(BufferId),
    /// An image for loads, stores and atomics.
    StorageImage(TextureView),
    /// An image together with its sampler.
    Texture(TextureView, Sampler),
    /// An image that the shader fetches from, or combines with a sampler itself.
    SampledImage(TextureView),
    /// A sampler for such an image.
    Sampler(Sampler),
}

/// Where the vertex input at one location comes from.
///
/// Missing components read as 0, 0, 0, 1. A 64-bit input takes pairs of 32-bit components.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Attribute {
    /// The input's location.
    pub location: u32,
    /// How one element is stored.
    pub format: AttributeFormat,
    /// The buffer that holds the elements.
    pub buffer: BufferId,
    /// The byte offset of the first element.
    pub offset: u32,
    /// The bytes from one element to the next. Zero gives every vertex the same value.
    pub stride: u32,
    /// Whether elements are counted by instance instead of by vertex.
    pub per_instance: bool,
}

impl Attribute {
    /// An attribute with one element for each vertex.
    pub fn new(
        location: u32,
        format: AttributeFormat,
        buffer: BufferId,
        offset: u32,
        stride: u32,
    ) -> Self {
        Self {
            location,
            format,
            buffer,
            offset,
            stride,
            per_instance: false,
        }
    }
}

/// How one element of an attribute is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct AttributeFormat {
    /// What each component's bits mean.
    pub numeric: Numeric,
    /// The bits in each component: 8, 16 or 32.
    pub bits: u8,
    /// The number of components, from 1 to 4.
    pub components: u8,
}

/// The indices of an indexed draw.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Indices {
    /// The buffer that holds them, from its start.
    pub buffer: BufferId,
    /// The bits in each index: 8, 16 or 32.
    pub bits: u8,
    /// What is added to each index.
    pub base_vertex: i32,
}

impl Indices {
    /// Indices with no primitive restart.
    pub fn new(buffer: BufferId, bits: u8, base_vertex: i32) -> Self {
        Self {
            buffer,
            bits,
            base_vertex,
        }
    }
}

/// How vertices form primitives. Without a geometry shader, adjacent vertices are ignored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Topology {
    /// Separate points.
    PointList,
    /// Separate lines.
    LineList,
    /// Joined lines.
    LineStrip,
    /// Separate triangles.
    TriangleList,
    /// Triangles that each share an edge with the one before.
    TriangleStrip,
    /// Triangles that share the first vertex.
    TriangleFan,
    /// Separate lines, each with two adjacent vertices.
    LineListWithAdjacency,
    /// Joined lines, with an adjacent vertex at each end.
    LineStripWithAdjacency,
    /// Separate triangles, each with three adjacent vertices.
    TriangleListWithAdjacency,
    /// A triangle strip with an adjacent vertex after each of its own.
    TriangleStripWithAdjacency,
    /// Separate patches, of the size that [`Draw::tessellation`] gives.
    PatchList,
}

/// The map from normalised device coordinates to the framebuffer.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Viewport {
    /// Where `x = -1` lands.
    pub x: f32,
    /// Where `y = -1` lands.
    pub y: f32,
    /// The width in pixels.
    pub width: f32,
    /// The height in pixels.
    pub height: f32,
    /// The depth of the near plane.
    pub min_depth: f32,
    /// The depth of the far plane.
    pub max_depth: f32,
}

impl Viewport {
    /// A viewport with depths from 0 to 1.
    pub fn new(x: f32, y: f32, width: f32, height: f32) -> Self {
        Self {
            x,
            y,
            width,
            height,
            min_depth: 0.0,
            max_depth: 1.0,
        }
    }
}

/// The winding of front faces, as Vulkan sees it: with row 0 at the top.
///
/// GL's counter-clockwise, with row 0 at the bottom, is [`Clockwise`](Self::Clockwise).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum FrontFace {
    /// Counter-clockwise triangles face the front.
    CounterClockwise,
    /// Clockwise triangles face the front.
    Clockwise,
}

/// The triangles that are dropped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum CullMode {
    /// No triangles.
    None,
    /// Those that face the front.
    Front,
    /// Those that face the back.
    Back,
    /// All triangles.
    FrontAndBack,
}

/// What is drawn of a triangle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum PolygonMode {
    /// Its inside.
    Fill,
    /// Its edges.
    Line,
    /// Its corners.
    Point,
}

/// The vertex of a primitive that supplies its flat inputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ProvokingVertex {
    /// The first, as in Vulkan.
    First,
    /// The last, as in GL.
    Last,
}

/// A depth attachment and what is done with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct DepthTest {
    /// The attachment.
    pub attachment: ImageView,
    /// How a fragment's depth must compare with the stored one.
    pub compare: Compare,
    /// Whether a fragment that passes stores its depth.
    pub write: bool,
}

impl DepthTest {
    /// A test that stores the depth of the fragments that pass.
    pub fn new(attachment: ImageView, compare: Compare) -> Self {
        Self {
            attachment,
            compare,
            write: true,
        }
    }
}

/// A comparison of a new value with a stored one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Compare {
    /// Never holds.
    Never,
    /// `new < stored`
    Less,
    /// `new == stored`
    Equal,
    /// `new <= stored`
    LessOrEqual,
    /// `new > stored`
    Greater,
    /// `new != stored`
    NotEqual,
    /// `new >= stored`
    GreaterOrEqual,
    /// Always holds.
    Always,
}

impl Compare {
    pub(crate) fn holds(self, new: f32, stored: f32) -> bool {
        match self {
            Self::Never => false,
            Self::Less => new < stored,
            Self::Equal => new == stored,
            Self::LessOrEqual => new <= stored,
            Self::Greater => new > stored,
            Self::NotEqual => new != stored,
            Self::GreaterOrEqual => new >= stored,
            Self::Always => true,
        }
    }
}
