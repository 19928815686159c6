//! Draws and dispatches: gathers the context's state into one command of the session.

use snout_compiler::reflection::{Uniform, UniformStorage};
use snout_compiler::{Api, Program, Variant};
use snout_device::limits;
use snout_device::{
    Attribute, BlendOp, BufferId, Draw, FrontFace, Indices, ProvokingVertex, Topology,
};

use super::descriptors::Descriptors;
use super::resources::Lists;
use super::script::command::{self, Mode};
use super::slip::Slip;
use super::state::State;
use super::uniforms::Uniforms;
use super::vertices::{Rectangle, Vertices};
use super::{Context, Error, Result, Setup, linked, primitives};
use crate::session::{Modules, Name, PipelineId, Primitives, Session};

/// A program that linked, and the state that belongs to it.
pub(super) struct Linked<'a> {
    pub(super) program: &'a Program,
    pub(super) pipeline: PipelineId,
    pub(super) uniforms: Uniforms<'a>,
    pub(super) descriptors: Descriptors<'a>,
    pub(super) lists: Lists,
    vertices: Vertices<'a>,
    /// The sampler and image uniforms.
    pub(super) opaque: Vec<&'a Uniform>,
    indices: Option<BufferId>,
    /// Those of the draw that is being put together, kept for their memory.
    attributes: Vec<Attribute>,
}

impl<'a> Linked<'a> {
    pub(super) fn new<'r>(
        setup: Setup<'a>,
        modules: &'r mut Modules<'a>,
        session: &mut Session<'a, 'r>,
    ) -> Result<Self> {
        let program = modules.program;
        let reflection = &program.reflection;
        let table = setup.script.vertex_data.as_ref();
        let is_opaque =
            |uniform: &&Uniform| matches!(uniform.storage, UniformStorage::Opaque { .. });
        Ok(Linked {
            program,
            pipeline: session.add_pipeline(modules),
            uniforms: Uniforms::new(reflection, setup),
            descriptors: Descriptors::new(setup, program),
            lists: Lists::default(),
            vertices: Vertices::new(session, setup.api, &reflection.attributes, table)?,
            opaque: reflection.uniforms.iter().filter(is_opaque).collect(),
            indices: None,
            attributes: Vec::new(),
        })
    }

    pub(super) fn vertex_slip(&self) -> Option<Slip<'a>> {
        self.vertices.slip
    }

    fn upload_indices(
        &mut self,
        session: &mut Session<'_, '_>,
        indices: &[u32],
    ) -> Result<BufferId> {
        let bytes: &[u8] = bytemuck::cast_slice(indices);
        let size = bytes.len() as u64;
        let buffer = match self.indices {
            Some(buffer) if session.buffer_size(buffer) >= size => buffer,
            _ => session.create_buffer(Name::new("indices"), size.next_power_of_two())?,
        };
        self.indices = Some(buffer);
        session.write_buffer(buffer, 0, bytes)?;
        Ok(buffer)
    }
}

/// The vertices of one device draw.
struct Batch {
    mode: Mode,
    first: u32,
    count: u32,
    indices: Option<Indices>,
    rectangle: Option<Rectangle>,
}

impl<'a> Context<'a, '_> {
    pub(super) fn draw(&mut self, draw: &command::Draw) -> Result<()> {
        self.slip(self.framebuffers.draw_slip())?;
        self.slip(self.view_slip())?;
        self.slip(self.blend_slip())?;
        self.slip(self.program_slip())?;
        self.bind_resources()?;
        let batch = match draw.vertices {
            command::Vertices::Rect {
                rect,
                in_pixels,
                is_patch,
                texture,
            } => Batch {
                mode: Mode::Native(match is_patch {
                    true => Topology::PatchList,
                    false => Topology::TriangleStrip,
                }),
                first: 0,
                count: 4,
                indices: None,
                rectangle: Some(Rectangle {
                    position: if in_pixels {
                        self.normalized(rect)
                    } else {
                        rect
                    },
                    texture,
                }),
            },
            command::Vertices::Arrays { mode, first, count } => self.arrays(mode, first, count)?,
            command::Vertices::Elements {
                mode,
                count,
                base_vertex,
            } => self.elements(mode, count, base_vertex)?,
            command::Vertices::MultiArrays { mode, ref ranges } => {
                for (&(first, count), draw_index) in ranges.iter().zip(0..) {
                    let batch = self.arrays(mode, first, count)?;
                    self.submit(draw, batch, draw_index)?;
                }
                return Ok(());
            }
        };
        self.submit(draw, batch, 0)
    }

    /// Converts pixels of the window, rounding as piglit does.
    fn normalized(&self, [x, y, width, height]: [f32; 4]) -> [f32; 4] {
        let [across, up] = self.framebuffers.window.size().map(|side| side as f32);
        let scale = |pixels: f32, side: f32| 2.0 * (pixels / side);
        [
            scale(x, across) - 1.0,
            scale(y, up) - 1.0,
            scale(width, across),
            scale(height, up),
        ]
    }

    fn check_vertex_exists(&self, vertex: i64) -> Result<()> {
        let rows = self
            .setup
            .script
            .vertex_data
            .as_ref()
            .map(|data| data.rows());
        match rows {
            Some(rows) if !(0..rows.into()).contains(&vertex) => Err(Error::script(format!(
                "the draw needs vertex {vertex}, but `[vertex data]` has {rows} rows"
            ))),
            None if vertex > i32::MAX.into() => {
                Err(Error::script(format!("GL has no vertex {vertex}")))
            }
            _ => Ok(()),
        }
    }

    fn arrays(&mut self, mode: Mode, first: u32, count: u32) -> Result<Batch> {
        self.check_vertex_exists(i64::from(first) + i64::from(count.saturating_sub(1)))?;
        if let Mode::Native(_) = mode {
            return Ok(Batch {
                mode,
                first,
                count,
                indices: None,
                rectangle: None,
            });
        }
        // The device would refuse them too, but only after they were listed one by one.
        limits::VERTICES.check(count)?;
        let order = primitives::order(mode, first..first + count, self.state.provoking_first);
        self.indexed(mode, &order, 0)
    }

    fn elements(&mut self, mode: Mode, count: u32, base_vertex: i32) -> Result<Batch> {
        let all = &self.setup.script.elements;
        let elements = all.get(..count as usize).ok_or_else(|| {
            Error::script(format!(
                "the draw needs {count} of the {} `[elements]`",
                all.len()
            ))
        })?;
        let restart = self.state.restart();
        let mut indices = Vec::new();
        for run in elements.split(|&element| Some(element) == restart) {
            for &element in run {
                self.check_vertex_exists(i64::from(element) + i64::from(base_vertex))?;
            }
            let order = primitives::order(mode, 0..run.len() as u32, self.state.provoking_first);
            indices.extend(order.into_iter().map(|place| run[place as usize]));
            indices.push(u32::MAX);
        }
        indices.pop();
        let restarts = restart.is_some_and(|index| elements.contains(&index));
        if restarts && mode == Mode::Polygon {
            return Err(Error::Unsupported("restarts of polygons"));
        }
        let mut batch = self.indexed(mode, &indices, base_vertex)?;
        batch
            .indices
            .iter_mut()
            .for_each(|it| it.restart = restarts);
        Ok(batch)
    }

    /// Why GL refuses to draw with the program in this state.
    fn program_slip(&self) -> Option<Slip<'a>> {
        let program = self.program.as_ref()?.program;
        let reflection = &program.reflection;
        if self.setup.api == Api::Vulkan {
            return None;
        } else if let Some(fault) = &reflection.pipeline_fault {
            return Some(Slip::InvalidPipeline(fault));
        }
        let views = reflection.views.unwrap_or(1);
        let mask = u32::MAX >> (u32::BITS - views);
        if self.state.view_mask.max(1) != mask {
            return Some(Slip::ViewCount { views, mask });
        }
        let op = self.state.output.colors[0].blend?.color.op;
        let is_it = |name: &&str| BlendOp::from_name(name) == Some(op);
        (op.is_advanced() && !reflection.blend_support.iter().any(is_it))
            .then_some(Slip::UnsupportedBlend)
    }

    /// Why GL refuses to blend.
    fn blend_slip(&self) -> Option<Slip<'static>> {
        let attachments = &self.framebuffers.draw.colors;
        let states = attachments.iter().zip(self.state.output.colors);
        let mut blends = states.filter_map(|(attachment, state)| attachment.and(state.blend));
        blends.find_map(|blend| {
            let needs_one = blend.is_dual_source() || blend.color.op.is_advanced();
            (needs_one && attachments.len() > 1).then_some(Slip::BlendOfSeveral)
        })
    }

    fn indexed(&mut self, mode: Mode, indices: &[u32], base_vertex: i32) -> Result<Batch> {
        let buffer = linked(&mut self.program)?.upload_indices(&mut self.session, indices)?;
        Ok(Batch {
            mode,
            first: 0,
            count: indices.len() as u32,
            indices: Some(Indices::new(buffer, 32, base_vertex)),
            rectangle: None,
        })
    }

    fn submit(&mut self, command: &command::Draw, batch: Batch, draw_index: u32) -> Result<()> {
        let is_gl = self.setup.api != Api::Vulkan;
        let variant = self.variant(command, &batch, is_gl);
        let program = linked(&mut self.program)?.program;
        let input_attachments = self.input_attachments(&program.reflection)?;
        let linked = linked(&mut self.program)?;
        let state = &self.state;
        let target = &self.framebuffers.draw;
        let session = &mut self.session;
        primitives::check_fit(batch.mode, linked.program)?;

        let primitives = Primitives {
            topology: primitives::topology(batch.mode),
            vertices: batch.count,
            patch_vertices: batch.rectangle.map_or(state.patch_vertices, |_| 4),
        };
        let mut draw =
            session.prepare_draw(linked.pipeline, variant, primitives, state.viewports[0])?;
        let attributes = &mut linked.attributes;
        attributes.clear();
        linked
            .vertices
            .bind(session, state, batch.rectangle, attributes)?;
        draw.attributes = attributes;
        draw.first = batch.first;
        draw.indices = batch.indices;
        draw.first_instance = command.base_instance;
        draw.instances = command.instances;
        draw.draw_index = draw_index;
        draw.view_mask = state.view_mask;
        draw.input_attachments = &input_attachments;

        set_fixed_state(&mut draw, state, is_gl);
        draw.polygon_mode = primitives::polygon_mode(batch.mode, state)?;
        state.output.apply(&mut draw, target.samples);
        if command.feedback {
            draw.feedback = Some(self.buffers.feedback(session, &linked.program.reflection)?);
            draw.rasterizer_discard = true;
        }
        session.draw(linked.pipeline, target, draw)
    }

    /// The state that the shaders' code depends on in one draw.
    fn variant(&self, command: &command::Draw, batch: &Batch, is_gl: bool) -> Variant {
        let target = &self.framebuffers.draw;
        let mut variant = self.state.variant;
        variant.draw_buffers = target.colors.len() as u8;
        variant.multisampled = target.samples > 1;
        variant.ignore_sample_mask = is_gl && !variant.multisampled;
        variant.triangles_per_primitive = primitives::triangles_per_primitive(batch.mode);
        variant.draws_points = primitives::topology(batch.mode) == Topology::PointList;
        variant.zero_base_vertex = is_gl && batch.indices.is_none() && batch.first != 0;
        variant.fixed_point_size &= is_gl;
        if command.feedback {
            // Outputs are recorded as they were written, even those that the rasteriser would ignore.
            variant.fixed_point_size = false;
            variant.clip_planes = u8::MAX;
        }
        variant
    }
}

/// Sets how primitives are tessellated, clipped and culled. Vulkan's programs keep its conventions.
fn set_fixed_state<'d>(draw: &mut Draw<'d>, state: &'d State, is_gl: bool) {
    if let Some(tessellation) = &mut draw.tessellation {
        tessellation.default_levels = state.default_levels;
        tessellation.lower_left_origin = is_gl;
    }
    draw.more_viewports = &state.viewports[1..];
    draw.negative_one_to_one = is_gl;
    draw.depth_clamp = state.depth_clamp;
    // The device's row 0 is its top row and GL's bottom one, which mirrors the winding.
    draw.front_face = match state.front_clockwise == is_gl {
        true => FrontFace::CounterClockwise,
        false => FrontFace::Clockwise,
    };
    draw.cull_mode = state.cull_mode();
    draw.line_width = state.line_width;
    if is_gl && !state.provoking_first {
        draw.provoking_vertex = ProvokingVertex::Last;
    }
}
