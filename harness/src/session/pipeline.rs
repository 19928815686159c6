//! Pipelines: the modules of a program, what is bound to them, and the commands that run them.

use smallvec::SmallVec;
use snout_compiler::{Stage, Variant};
use snout_device::{
    BufferId, Descriptor, Dispatch, Draw, ImageKind, Resource, ShaderId, Tessellation, TextureView,
    Topology, Viewport,
};

use super::resources::{Buffer, Image};
use super::{Error, Framebuffer, Modules, Result, Session, Surface};

/// One of a session's pipelines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct PipelineId(usize);

pub(super) struct Pipeline<'a, 'r> {
    /// They are borrowed, since the record needs them after the session has ended.
    modules: &'r mut Modules<'a>,
    bindings: Bindings,
}

/// What a pipeline's shaders read and write. It holds until it is changed.
#[derive(Debug, Default)]
pub(crate) struct Bindings {
    /// In the order of their sets, bindings and elements.
    descriptors: Vec<Descriptor>,
    /// The one range that all stages share.
    pub(crate) push_constants: Vec<u8>,
}

impl Bindings {
    /// Binds a resource to one element of a binding, in place of any that was there.
    pub(crate) fn bind(&mut self, set: u32, binding: u32, element: u32, resource: Resource) {
        let mut descriptor = Descriptor::new(binding, element, resource);
        descriptor.set = set;
        self.insert(descriptor);
    }

    /// Likewise for a whole descriptor.
    pub(crate) fn insert(&mut self, descriptor: Descriptor) {
        let place = |it: &Descriptor| (it.set, it.binding, it.element);
        match self
            .descriptors
            .binary_search_by_key(&place(&descriptor), place)
        {
            Ok(index) => self.descriptors[index] = descriptor,
            Err(index) => self.descriptors.insert(index, descriptor),
        }
    }

    /// Leaves every binding empty. The push constants stay.
    pub(crate) fn unbind_all(&mut self) {
        self.descriptors.clear();
    }
}

/// How many vertices a draw has, and how they form primitives.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Primitives {
    pub(crate) topology: Topology,
    pub(crate) vertices: u32,
    /// The vertices in each patch, if the pipeline tessellates.
    pub(crate) patch_vertices: u32,
}

impl<'a, 'r> Session<'a, 'r> {
    /// Adds a pipeline with nothing bound.
    pub(crate) fn add_pipeline(&mut self, modules: &'r mut Modules<'a>) -> PipelineId {
        let bindings = Bindings::default();
        self.pipelines.push(Pipeline { modules, bindings });
        PipelineId(self.pipelines.len() - 1)
    }

    pub(crate) fn bindings(&mut self, pipeline: PipelineId) -> &mut Bindings {
        &mut self.pipelines[pipeline.0].bindings
    }

    /// Runs a grid of workgroups.
    pub(crate) fn dispatch(
        &mut self,
        pipeline: PipelineId,
        variant: Variant,
        groups: [u32; 3],
    ) -> Result<()> {
        let shader = self.shader(pipeline, Stage::Compute, variant)?;
        let shader = shader.ok_or_else(|| Error::script("the program has no compute shader"))?;
        let bindings = &self.pipelines[pipeline.0].bindings;
        let mut dispatch = Dispatch::new(shader, groups, &bindings.descriptors);
        dispatch.push_constants = &bindings.push_constants;
        self.device.dispatch(&dispatch)?;
        self.wrote_bound_resources(pipeline);
        Ok(())
    }

    /// A draw with a pipeline's shaders and Vulkan's default state. The caller sets its vertex
    /// inputs and the state that differs, and gives it to [`Session::draw`].
    pub(crate) fn prepare_draw(
        &mut self,
        pipeline: PipelineId,
        variant: Variant,
        primitives: Primitives,
        viewport: Viewport,
    ) -> Result<Draw<'static>> {
        let mut shader = |stage| self.shader(pipeline, stage, variant);
        let missing = || Error::script("the program has no vertex shader to draw with");
        let vertex_shader = shader(Stage::Vertex)?.ok_or_else(missing)?;
        let mut draw = Draw::new(
            vertex_shader,
            primitives.topology,
            primitives.vertices,
            viewport,
        );
        if let Some(evaluation_shader) = shader(Stage::TessEval)? {
            let mut tessellation = Tessellation::new(evaluation_shader, primitives.patch_vertices);
            tessellation.control_shader = shader(Stage::TessControl)?;
            draw.tessellation = Some(tessellation);
        }
        draw.geometry_shader = shader(Stage::Geometry)?;
        draw.fragment_shader = shader(Stage::Fragment)?;
        Ok(draw)
    }

    /// Draws into a framebuffer, with the pipeline's bindings.
    pub(crate) fn draw(
        &mut self,
        pipeline: PipelineId,
        target: &Framebuffer,
        draw: Draw<'_>,
    ) -> Result<()> {
        let view = |attachment: &Option<Surface>| attachment.map(|surface| surface.view);
        let colors: SmallVec<[_; 8]> = target.colors.iter().map(view).collect();
        let bindings = &self.pipelines[pipeline.0].bindings;
        // This is a new variable, because it may live no longer than what it now borrows.
        let mut draw = draw;
        draw.descriptors = &bindings.descriptors;
        draw.push_constants = &bindings.push_constants;
        draw.color_attachments = &colors;
        draw.depth_stencil_attachment = target.depth.map(|surface| surface.view);
        draw.layers = target.layers;
        self.device.draw(&draw)?;

        let feedback = draw.feedback;
        let is_rasterized = !draw.rasterizer_discard;
        let is_tested = draw.depth_test.is_some() || draw.stencil_test.is_some();
        self.wrote_bound_resources(pipeline);
        for buffer in feedback.iter().flat_map(|it| it.buffers).flatten() {
            self.wrote_buffer(buffer);
        }
        if is_rasterized {
            self.capture.wrote_colors(target);
            if is_tested {
                self.capture.wrote_depth(target);
            }
        }
        Ok(())
    }

    /// The device's shader for a stage, or `None` if the program lacks that stage.
    fn shader(
        &mut self,
        pipeline: PipelineId,
        stage: Stage,
        variant: Variant,
    ) -> Result<Option<ShaderId>> {
        let modules = &mut self.pipelines[pipeline.0].modules;
        modules.load(self.device, stage, variant)
    }

    /// Every storage buffer and storage image that is bound counts as written, and so does every
    /// buffer that an address can reach.
    fn wrote_bound_resources(&mut self, pipeline: PipelineId) {
        if !self.capture.is_wanted() {
            return;
        }
        for buffer in self.addressed.clone() {
            self.wrote_buffer(buffer);
        }
        for index in 0..self.bindings(pipeline).descriptors.len() {
            match self.bindings(pipeline).descriptors[index].resource {
                Resource::StorageBuffer(buffer) | Resource::StorageTexelBuffer(buffer, _) => {
                    self.wrote_buffer(buffer)
                }
                Resource::StorageImage(view) => self.wrote_image(view),
                _ => {}
            }
        }
    }

    fn wrote_buffer(&mut self, buffer: BufferId) {
        let Buffer { name, layout, .. } = self.buffers[&buffer];
        self.capture.wrote_buffer(name, buffer, layout);
    }

    /// A volume is taken with all of its slices, and a cube with all faces from its first on.
    fn wrote_image(&mut self, view: TextureView) {
        let Image { name, description } = self.images[&view.image];
        let layers = match view.shape.kind() {
            ImageKind::D3 | ImageKind::Cube => {
                description.layers_at(view.base_level) - view.base_layer
            }
            _ => view.layers,
        };
        let first = Surface::of(view.image, &description, view.base_level, view.base_layer);
        for layer in first.layers(layers) {
            self.capture.wrote_image(name, layer);
        }
    }
}
