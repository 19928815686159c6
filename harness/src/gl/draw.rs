//! Draws and dispatches: gathers the context's state into one device command.

use smallvec::SmallVec;
use snout_compiler::Stage;
use snout_compiler::reflection::{Uniform, UniformStorage};
use snout_device::limits;
use snout_device::{
    Attribute, BufferId, CullMode, DepthTest, Descriptor, Device, Dispatch, Draw, FrontFace,
    Indices, ProvokingVertex, Tessellation, Topology,
};

use super::modules::Modules;
use super::slip::Slip;
use super::uniforms::Uniforms;
use super::vertices::{Rectangle, Vertices};
use super::{Context, Error, Result, Setup, linked, primitives};
use crate::script::command::{self, Mode};

/// A program that linked, and the state that belongs to it.
pub(super) struct Linked<'a, 'r> {
    pub(super) uniforms: Uniforms<'a>,
    pub(super) modules: &'r mut Modules<'a>,
    vertices: Vertices<'a>,
    /// The sampler and image uniforms.
    pub(super) opaque: Vec<&'a Uniform>,
    /// The index buffer and its size in bytes.
    indices: Option<(BufferId, usize)>,
    // The lists of the command that is being put together, kept for their memory.
    pub(super) descriptors: Vec<Descriptor>,
    attributes: Vec<Attribute>,
}

impl<'a, 'r> Linked<'a, 'r> {
    pub(super) fn new(
        setup: Setup<'a>,
        modules: &'r mut Modules<'a>,
        device: &mut dyn Device,
    ) -> Result<Self> {
        let reflection = &modules.program.reflection;
        let table = setup.script.vertex_data.as_ref();
        let is_opaque =
            |uniform: &&Uniform| matches!(uniform.storage, UniformStorage::Opaque { .. });
        Ok(Linked {
            uniforms: Uniforms::new(reflection, setup.requirements),
            vertices: Vertices::new(device, setup.api, &reflection.attributes, table)?,
            opaque: reflection.uniforms.iter().filter(is_opaque).collect(),
            modules,
            indices: None,
            descriptors: Vec::new(),
            attributes: Vec::new(),
        })
    }

    pub(super) fn vertex_slip(&self) -> Option<Slip<'a>> {
        self.vertices.slip
    }

    fn upload_indices(&mut self, device: &mut dyn Device, indices: &[u32]) -> Result<BufferId> {
        let bytes: &[u8] = bytemuck::cast_slice(indices);
        let buffer = match self.indices {
            Some((buffer, size)) if size >= bytes.len() => buffer,
            _ => {
                let size = bytes.len().next_power_of_two();
                self.indices.insert((device.create_buffer(size)?, size)).0
            }
        };
        device.write_buffer(buffer, 0, bytes)?;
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

impl Context<'_, '_> {
    pub(super) fn dispatch(&mut self, groups: [u32; 3]) -> Result<()> {
        self.bind_resources()?;
        let program = linked(&mut self.program)?;
        let shader = (program
            .modules
            .load(self.device, Stage::Compute, self.state.variant)?)
        .ok_or_else(|| Error::script("the program has no compute shader"))?;
        let dispatch = Dispatch::new(shader, groups, &program.descriptors);
        Ok(self.device.dispatch(&dispatch)?)
    }

    pub(super) fn draw(&mut self, draw: &command::Draw) -> Result<()> {
        self.slip(self.framebuffers.draw.slip())?;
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
        for &element in elements {
            self.check_vertex_exists(i64::from(element) + i64::from(base_vertex))?;
        }
        let mut order = primitives::order(mode, 0..count, self.state.provoking_first);
        for index in &mut order {
            *index = elements[*index as usize];
        }
        self.indexed(mode, &order, base_vertex)
    }

    fn indexed(&mut self, mode: Mode, indices: &[u32], base_vertex: i32) -> Result<Batch> {
        let buffer = linked(&mut self.program)?.upload_indices(self.device, indices)?;
        Ok(Batch {
            mode,
            first: 0,
            count: indices.len() as u32,
            indices: Some(Indices::new(buffer, 32, base_vertex)),
            rectangle: None,
        })
    }

    fn submit(&mut self, command: &command::Draw, batch: Batch, draw_index: u32) -> Result<()> {
        let (program, state) = (linked(&mut self.program)?, &self.state);
        primitives::check_fit(batch.mode, program.modules.program)?;
        let target = &self.framebuffers.draw;
        let mut variant = state.variant;
        variant.draw_buffers = target.colors.len() as u8;
        variant.multisampled = target.samples > 1;
        variant.ignore_sample_mask = !variant.multisampled;
        variant.triangles_per_primitive = primitives::triangles_per_primitive(batch.mode);
        variant.draws_points = primitives::topology(batch.mode) == Topology::PointList;
        let is_gl = !program.uniforms.reflection.vulkan;
        variant.zero_base_vertex = is_gl && batch.indices.is_none() && batch.first != 0;
        variant.fixed_point_size &= is_gl;
        if command.feedback {
            // Outputs are recorded as they were written, even those that the rasteriser would ignore.
            (variant.fixed_point_size, variant.clip_planes) = (false, u8::MAX);
        }
        let vertex_shader = (program.modules.load(self.device, Stage::Vertex, variant)?)
            .ok_or_else(|| Error::script("the program has no vertex shader to draw with"))?;
        program.attributes.clear();
        (program.vertices).bind(self.device, state, batch.rectangle, &mut program.attributes)?;
        let colors: SmallVec<[_; 8]> = target.colors.iter().map(|c| c.map(|c| c.view)).collect();
        let depth = target.depth.filter(|_| state.depth_test);

        let mut draw = Draw::new(
            vertex_shader,
            primitives::topology(batch.mode),
            batch.count,
            state.viewports[0],
        );
        let mut load = |stage| program.modules.load(self.device, stage, variant);
        if let Some(shader) = load(Stage::TessEval)? {
            let size = batch.rectangle.map_or(state.patch_vertices, |_| 4);
            let tessellation = draw.tessellation.insert(Tessellation::new(shader, size));
            tessellation.control_shader = load(Stage::TessControl)?;
            tessellation.default_levels = state.default_levels;
            tessellation.lower_left_origin = is_gl;
        }
        draw.geometry_shader = load(Stage::Geometry)?;
        draw.fragment_shader = load(Stage::Fragment)?;
        draw.descriptors = &program.descriptors;
        draw.attributes = &program.attributes;
        (draw.first, draw.indices) = (batch.first, batch.indices);
        (draw.first_instance, draw.instances) = (command.base_instance, command.instances);
        draw.draw_index = draw_index;
        (draw.more_viewports, draw.layers) = (&state.viewports[1..], target.layers);
        draw.negative_one_to_one = is_gl;
        draw.depth_clamp = state.depth_clamp;
        // The device's row 0 is its top row and GL's bottom one, which mirrors the winding.
        draw.front_face = match state.front_clockwise == is_gl {
            true => FrontFace::CounterClockwise,
            false => FrontFace::Clockwise,
        };
        if state.cull_back_faces {
            draw.cull_mode = CullMode::Back;
        }
        if is_gl && !state.provoking_first {
            draw.provoking_vertex = ProvokingVertex::Last;
        }
        draw.polygon_mode = primitives::polygon_mode(batch.mode, state)?;
        draw.alpha_to_coverage = state.alpha_to_coverage && variant.multisampled;
        draw.alpha_to_one = state.alpha_to_one && variant.multisampled;
        draw.color_attachments = &colors;
        draw.depth_test = depth.map(|surface| DepthTest::new(surface.view, state.depth_func));
        if command.feedback {
            let ports = program.modules.program.reflection.ports.as_ref();
            let captured = ports.map_or(&[][..], |ports| &ports.captured);
            let feedback =
                self.queries
                    .begin(self.device, &self.buffers, captured, &mut self.capture)?;
            (draw.feedback, draw.rasterizer_discard) = (Some(feedback), true);
            return Ok(self.device.draw(&draw)?);
        }
        self.device.draw(&draw)?;

        self.capture.wrote_colors(target);
        if let Some(surface) = depth {
            self.capture.wrote_depth(surface);
        }
        Ok(())
    }
}
