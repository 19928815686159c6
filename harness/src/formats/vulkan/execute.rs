//! Carries out the commands of a script, as calls of the session.

use snout_compiler::{Api, Program};
use snout_device::{
    self as device, BufferId, ColorState, DepthTest, Device, Format, Indices, Numeric, Topology,
    Viewport, limits,
};

use super::memory::Homes;
use super::script::{
    Attribute, ClearValue, Color, Command, Draw, Pipeline, Script, State, Target, Values, Vertices,
};
use crate::gl::initial_variant;
use crate::limits::SCRIPT_COMMANDS;
use crate::session::{
    Error, Framebuffer, Located, Modules, Name, PipelineId, Primitives, Report, Result, Session,
};

/// Runs a script on a freshly reset device. There are modules for each of its pipelines.
pub(super) fn execute<'a>(
    script: &'a Script<'a>,
    modules: &mut [Modules<'a>],
    device: &mut dyn Device,
    capture_outputs: bool,
) -> Report {
    let mut session = Session::new(device, capture_outputs);
    let mut pipelines = Vec::new();
    for modules in modules {
        let program = modules.program;
        pipelines.push((session.add_pipeline(modules), program));
    }
    let mut executor = Executor {
        script,
        session,
        pipelines,
        homes: vec![Homes::default(); script.buffers.len()],
        clear_values: vec![ClearValues::DEFAULT; script.targets.len()],
        corners: None,
        commands: 0,
        moved: 0,
    };
    let ran = executor.run_all(&script.commands);
    executor.session.finish(ran)
}

pub(super) struct Executor<'a, 'r> {
    pub(super) script: &'a Script<'a>,
    pub(super) session: Session<'a, 'r>,
    pub(super) pipelines: Vec<(PipelineId, &'a Program)>,
    pub(super) homes: Vec<Homes>,
    /// Those of each target.
    clear_values: Vec<ClearValues>,
    /// The vertices of the last rectangle or grid.
    corners: Option<BufferId>,
    /// How many have run.
    commands: u64,
    /// The bytes that were copied or compared.
    pub(super) moved: u64,
}

#[derive(Clone, Copy)]
struct ClearValues {
    color: Color,
    depth: f32,
    stencil: u8,
}

impl ClearValues {
    const DEFAULT: Self = ClearValues {
        color: Color::Values([0.0; 4]),
        depth: 1.0,
        stencil: 0,
    };
}

/// What a draw reads its vertices from.
struct Input {
    attributes: Vec<device::Attribute>,
    indices: Option<Indices>,
    first: u32,
    count: u32,
}

impl<'a> Executor<'a, '_> {
    fn run_all(&mut self, commands: &'a [Located<Command>]) -> Result<()> {
        for command in commands {
            self.session.line = command.line;
            self.commands += 1;
            SCRIPT_COMMANDS.check(self.commands)?;
            self.run(&command.value)?;
        }
        Ok(())
    }

    fn run(&mut self, command: &'a Command) -> Result<()> {
        match *command {
            Command::SetClear(target, value) => {
                let values = &mut self.clear_values[target];
                match value {
                    ClearValue::Color(color) => values.color = color,
                    ClearValue::Depth(depth) => values.depth = depth,
                    ClearValue::Stencil(stencil) => values.stencil = stencil,
                }
                Ok(())
            }
            Command::Clear(target) => self.clear(target),
            Command::Dispatch(pipeline, groups) => {
                let bound = self.bind(pipeline)?;
                self.session.dispatch(
                    self.pipelines[pipeline].0,
                    initial_variant(Api::Vulkan),
                    groups,
                )?;
                self.ran_with(&bound);
                Ok(())
            }
            Command::Draw(ref draw) => self.draw(draw),
            Command::Write(ref values) => self.write(values),
            Command::Copy { from, to } => self.copy(from, to),
            Command::Check(ref check) => self.check(check),
            Command::Repeat(ref body, times) => {
                let commands = &self.script.commands[body.clone()];
                SCRIPT_COMMANDS.check(self.commands + commands.len() as u64 * u64::from(times))?;
                (0..times).try_for_each(|_| self.run_all(commands))
            }
        }
    }

    fn write(&mut self, values: &Values) -> Result<()> {
        let buffer = self.buffer(values.buffer)?;
        let length = values.element.extent(values.bits.len()) as usize;
        // What lies between the values stays.
        let mut bytes =
            self.session.read_buffer(buffer)?[values.offset as usize..][..length].to_vec();
        values
            .element
            .store(values.bits.iter().copied(), &mut bytes);
        self.homes[values.buffer].wrote_buffer();
        self.session.write_buffer(buffer, values.offset, &bytes)
    }

    fn framebuffer(&mut self, target: &Target) -> Result<Framebuffer> {
        let mut colors = Vec::new();
        for color in &target.colors {
            colors.push(
                color
                    .map(|(index, level)| self.surface(index, level))
                    .transpose()?,
            );
        }
        let first = target.colors.iter().flatten().next();
        Ok(Framebuffer {
            colors: colors.into(),
            depth: target
                .depth_stencil
                .map(|index| self.surface(index, 0))
                .transpose()?,
            layers: 1,
            samples: first.map_or(1, |it| self.script.buffers[it.0].samples),
        })
    }

    /// Notes that a target was written, and resolves its samples.
    fn finish_pass(&mut self, target: &Target, framebuffer: &Framebuffer) -> Result<()> {
        let colors = target.colors.iter().flatten().map(|it| it.0);
        colors
            .chain(target.depth_stencil)
            .for_each(|index| self.homes[index].wrote_image());
        for (from, &index) in framebuffer.attachments().zip(&target.resolves) {
            let to = self.surface(index, 0)?;
            self.session.resolve(from, to)?;
            self.homes[index].wrote_image();
        }
        Ok(())
    }

    fn clear(&mut self, index: usize) -> Result<()> {
        let ClearValues {
            color,
            depth,
            stencil,
        } = self.clear_values[index];
        let target = &self.script.targets[index];
        let framebuffer = self.framebuffer(target)?;
        for surface in framebuffer.attachments() {
            let are_integers = surface.format.numeric().is_integer();
            let values = color.values(are_integers);
            let color = match are_integers {
                true => device::Color(values.map(|it| it as i64 as u32)),
                false => device::Color::from_floats(values.map(|it| it as f32)),
            };
            let alone = Framebuffer {
                samples: framebuffer.samples,
                ..Framebuffer::of(surface)
            };
            self.session.clear_colors(&alone, color)?;
        }
        self.session
            .clear_depth_stencil(&framebuffer, Some(depth), Some(stencil))?;
        self.finish_pass(target, &framebuffer)
    }

    fn draw(&mut self, command: &Draw) -> Result<()> {
        let (pipeline, state) = (&self.script.pipelines[command.pipeline], &command.state);
        let target = &self.script.targets[command.target];
        let framebuffer = self.framebuffer(target)?;
        let bound = self.bind(command.pipeline)?;
        let input = self.input(command, pipeline)?;

        let mut variant = initial_variant(Api::Vulkan);
        variant.draw_buffers = target.colors.len() as u8;
        variant.multisampled = framebuffer.samples > 1;
        variant.draws_points = command.topology == Topology::PointList;
        let primitives = Primitives {
            topology: command.topology,
            vertices: input.count,
            patch_vertices: state.patch_vertices,
        };
        let [width, height] = target.size.map(|side| side as f32);
        let viewport = state
            .viewport
            .unwrap_or(Viewport::new(0.0, 0.0, width, height));
        let id = self.pipelines[command.pipeline].0;
        let color_states = [ColorState {
            blend: state.blend.get(),
            write_mask: state.write_mask,
        }];
        let mut draw = self
            .session
            .prepare_draw(id, variant, primitives, viewport)?;
        draw.attributes = &input.attributes;
        draw.indices = input.indices;
        draw.first = input.first;
        draw.first_instance = command.first_instance;
        draw.instances = command.instances;
        draw.color_states = &color_states;
        draw.unrestricted_depth = self.script.has_unrestricted_depth;
        set_state(&mut draw, state, framebuffer.depth.map(|it| it.format));
        self.session.draw(id, &framebuffer, draw)?;
        self.ran_with(&bound);
        self.finish_pass(target, &framebuffer)
    }

    fn input(&mut self, command: &Draw, pipeline: &Pipeline<'_>) -> Result<Input> {
        let (first, count, indices) = match command.vertices {
            Vertices::Corners(corners) => return self.positions(&corners),
            Vertices::Grid(corners, cells) => return self.positions(&grid(corners, cells)?),
            Vertices::Arrays { first, count } => (first, count, None),
            Vertices::Indexed {
                first,
                count,
                base_vertex,
            } => {
                let no_indices = || Error::script("an indexed draw needs indices");
                let index = pipeline.indices.ok_or_else(no_indices)?;
                let buffer = &self.script.buffers[index];
                let (needed, given) = (u64::from(first) + u64::from(count), buffer.elements());
                if needed > given {
                    return Err(Error::script(format!(
                        "the draw needs {needed} indices, and there are {given}"
                    )));
                }
                let mut indices = Indices::new(
                    self.buffer(index)?,
                    8 * buffer.element.stride as u8,
                    base_vertex,
                );
                indices.restart = command.state.primitive_restart;
                (first, count, Some(indices))
            }
        };
        let mut attributes = Vec::new();
        for attribute in &pipeline.attributes {
            let needed = match attribute.per_instance {
                true => u64::from(command.first_instance) + u64::from(command.instances),
                false if indices.is_some() => 1,
                false => u64::from(first) + u64::from(count),
            };
            self.add_attribute(attribute, needed, &mut attributes)?;
        }
        Ok(Input {
            attributes,
            indices,
            first,
            count,
        })
    }

    /// Its buffer must have so many elements.
    fn add_attribute(
        &mut self,
        attribute: &Attribute,
        needed: u64,
        out: &mut Vec<device::Attribute>,
    ) -> Result<()> {
        let Attribute {
            location,
            offset,
            stride,
            ref element,
            ..
        } = *attribute;
        let bytes = element.extent(element.leaves.len());
        let given = attribute.elements_in(&self.script.buffers[attribute.buffer]);
        if needed > given {
            let message = format!(
                "the draw needs {needed} elements at location {location}, and there are {given}"
            );
            return Err(Error::script(message));
        }
        let buffer = self.buffer(attribute.buffer)?;
        // Numbers of 64 bits are read as pairs of words, four words to a location.
        let pairs = (0..bytes / 4).step_by(4).filter_map(|first| {
            Format::plain(Numeric::Uint, 32, (bytes / 4 - first).min(4) as usize)
        });
        let formats: Vec<Format> = element
            .format
            .map_or_else(|| pairs.collect(), |it| vec![it]);
        for (format, part) in formats.into_iter().zip(0..) {
            let (location, offset) = (
                location.saturating_add(part),
                offset.saturating_add(16 * part),
            );
            let mut own = device::Attribute::new(location, format, buffer, offset, stride);
            own.per_instance = attribute.per_instance;
            out.push(own);
        }
        Ok(())
    }

    fn positions(&mut self, positions: &[[f32; 2]]) -> Result<Input> {
        let bytes: &[u8] = bytemuck::cast_slice(positions);
        let size = bytes.len() as u64;
        let buffer = match self.corners {
            Some(buffer) if self.session.buffer_size(buffer) >= size => buffer,
            _ => self
                .session
                .create_buffer(Name::new("rectangle"), size.next_power_of_two())?,
        };
        self.corners = Some(buffer);
        self.session.write_buffer(buffer, 0, bytes)?;
        Ok(Input {
            attributes: vec![device::Attribute::new(0, Format::Rg32Float, buffer, 0, 8)],
            indices: None,
            first: 0,
            count: positions.len() as u32,
        })
    }
}

/// Two triangles for each cell, row by row.
fn grid([start, end]: [[f32; 2]; 2], [columns, rows]: [u32; 2]) -> Result<Vec<[f32; 2]>> {
    limits::VERTICES.check((u64::from(columns) * u64::from(rows)).saturating_mul(6))?;
    let edge = |axis: usize, index: u32, count: u32| {
        start[axis] + (end[axis] - start[axis]) * index as f32 / count as f32
    };
    let cells = (0..rows).flat_map(|row| (0..columns).map(move |column| (column, row)));
    let triangles = cells.flat_map(|(column, row)| {
        let [left, right] = [column, column + 1].map(|it| edge(0, it, columns));
        let [top, bottom] = [row, row + 1].map(|it| edge(1, it, rows));
        [
            [right, bottom],
            [left, bottom],
            [left, top],
            [left, top],
            [right, top],
            [right, bottom],
        ]
    });
    Ok(triangles.collect())
}

/// A test of what the attachment does not hold always passes, as in Vulkan.
fn set_state(draw: &mut device::Draw<'_>, state: &State, depth_stencil: Option<Format>) {
    draw.rasterizer_discard = state.rasterizer_discard;
    draw.polygon_mode = state.polygon_mode;
    draw.cull_mode = state.cull_mode;
    draw.front_face = state.front_face;
    draw.line_width = state.line_width;
    draw.depth_clamp = state.depth_clamp;
    draw.depth_bias = state.depth_bias.get();
    draw.logic_op = state.logic_op.get();
    if depth_stencil.is_some_and(Format::is_depth) {
        let write = state.depth_write;
        draw.depth_test = state
            .depth_test
            .get()
            .map(|compare| DepthTest { compare, write });
        draw.depth_bounds = state.depth_bounds.get();
    }
    if depth_stencil.and_then(Format::stencil_channel).is_some() {
        draw.stencil_test = state.stencil_test.get();
    }
}
