//! Draws and dispatches, each with all the state that it needs.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::{
    BufferId, ColorState, DepthBias, DepthTest, Error, Feedback, Format, ImageView, LogicOp, Rect,
    Result, Sampler, ShaderId, StencilTest, Tessellation, TextureView,
};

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
    /// The fragment shader. Without one, only depth and stencil are written.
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
    /// The pixels that may be drawn through each viewport. One that has none has no bounds.
    pub scissors: &'a [Rect],
    /// The layers that a `Layer` chooses from. They start at that of each attachment's view.
    pub layers: u32,
    /// Unless this is 0, the draw is repeated for each bit. Its number is the `ViewIndex`, and
    /// chooses the layer in place of `Layer`.
    pub view_mask: u32,
    /// Whether clip space has `-w <= z <= w`, as in GL, instead of `0 <= z <= w`.
    pub negative_one_to_one: bool,
    /// Whether depth is clamped to the viewport's range instead of clipped.
    pub depth_clamp: bool,
    /// Whether an attachment of floats takes depths outside 0 to 1, which are otherwise clamped.
    pub unrestricted_depth: bool,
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
    /// The width of lines, in pixels.
    pub line_width: f32,
    /// What is added to the depths of triangles, whatever is drawn of them.
    pub depth_bias: Option<DepthBias>,
    /// One bit for each sample that may be drawn.
    pub sample_mask: u32,
    /// Whether the fragment shader runs for each sample, even if it does not ask to.
    pub sample_shading: bool,
    /// Whether the alpha of output location 0 says what share of its samples a fragment keeps.
    pub alpha_to_coverage: bool,
    /// Whether that alpha is then replaced by 1.
    pub alpha_to_one: bool,

    /// The colour attachment of each fragment output location.
    pub color_attachments: &'a [Option<ImageView>],
    /// Whether they are read and written without sRGB's curve, as GL may ask.
    pub raw_srgb: bool,
    /// The attachment for depth, stencil or both. A test of what it does not hold passes.
    pub depth_stencil_attachment: Option<ImageView>,
    /// The image of each `InputAttachmentIndex`, which needs no descriptor. Only the format and the
    /// first level and layer of a view count. An index without one is the colour attachment at that
    /// location, and shows all that earlier fragments wrote.
    pub input_attachments: &'a [Option<TextureView>],

    /// The least and the most that the stored depth under a fragment may be.
    pub depth_bounds: Option<[f32; 2]>,
    /// The stencil test, when it is on.
    pub stencil_test: Option<StencilTest>,
    /// The depth test, when it is on.
    pub depth_test: Option<DepthTest>,
    /// The state of each colour attachment. The last also serves all those after it.
    pub color_states: &'a [ColorState],
    /// The colour of the constant blend factors.
    pub blend_constants: [f32; 4],
    /// The operation for every attachment that holds neither floats nor sRGB.
    pub logic_op: Option<LogicOp>,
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
            scissors: &[],
            layers: 1,
            view_mask: 0,
            negative_one_to_one: false,
            depth_clamp: false,
            unrestricted_depth: false,
            clip_distances: u32::MAX,
            rasterizer_discard: false,
            front_face: FrontFace::CounterClockwise,
            cull_mode: CullMode::None,
            provoking_vertex: ProvokingVertex::First,
            polygon_mode: PolygonMode::Fill,
            line_width: 1.0,
            depth_bias: None,
            sample_mask: u32::MAX,
            sample_shading: false,
            alpha_to_coverage: false,
            alpha_to_one: false,
            color_attachments: &[],
            raw_srgb: false,
            depth_stencil_attachment: None,
            input_attachments: &[],
            depth_bounds: None,
            stencil_test: None,
            depth_test: None,
            color_states: &[],
            blend_constants: [0.0; 4],
            logic_op: None,
        }
    }

    /// The format in which it sees a colour attachment.
    pub(crate) fn seen_as(&self, stored: Format) -> Format {
        if self.raw_srgb {
            stored.without_srgb()
        } else {
            stored
        }
    }

    /// Refuses state that contradicts itself.
    pub(crate) fn check(&self) -> Result<()> {
        if self.view_mask != 0 && self.feedback.is_some() {
            return Err(Error::command("transform feedback cannot record views"));
        }
        let mut blends = self.color_states.iter().filter_map(|state| state.blend);
        if blends.any(|blend| blend.alpha.op.is_advanced() && !blend.color.op.is_advanced()) {
            return Err(Error::command("alpha alone cannot have an advanced blend"));
        }
        Ok(())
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
    /// The part of it that the shader sees, if it is a buffer. This includes any dynamic offset.
    pub range: BufferRange,
}

impl Descriptor {
    /// A descriptor of set 0.
    pub fn new(binding: u32, element: u32, resource: Resource) -> Self {
        Self {
            set: 0,
            binding,
            element,
            resource,
            range: BufferRange::default(),
        }
    }
}

/// Some bytes of a buffer. The default is all of them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct BufferRange {
    /// The first byte.
    pub offset: u64,
    /// The number of bytes, unless they reach to the end.
    pub size: Option<u64>,
}

impl BufferRange {
    /// The bytes, which a buffer of this size must have.
    pub(crate) fn within(self, buffer_size: usize) -> Result<Range<usize>> {
        let whole = buffer_size as u64;
        let Self { offset, size } = self;
        let end = size.map_or(whole.max(offset), |size| offset.saturating_add(size));
        if end > whole {
            let message = format!("the bytes {offset} to {end} are outside a buffer of {whole}");
            return Err(Error::command(message));
        }
        Ok(offset as usize..end as usize)
    }
}

/// What a descriptor refers to.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Resource {
    /// A buffer, as a uniform block.
    UniformBuffer(BufferId),
    /// A buffer, as a storage block.
    StorageBuffer(BufferId),
    /// A buffer, as a row of texels to fetch from.
    UniformTexelBuffer(BufferId, Format),
    /// A buffer, as a row of texels for loads, stores and atomics.
    StorageTexelBuffer(BufferId, Format),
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
    pub format: Format,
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
    pub fn new(location: u32, format: Format, buffer: BufferId, offset: u32, stride: u32) -> Self {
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
    /// Whether an index of all ones is no vertex, and starts the primitives anew.
    pub restart: bool,
}

impl Indices {
    /// Indices with no primitive restart.
    pub fn new(buffer: BufferId, bits: u8, base_vertex: i32) -> Self {
        Self {
            buffer,
            bits,
            base_vertex,
            restart: false,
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
