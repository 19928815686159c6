//! Shading the pixels of shapes.
//!
//! The [plain path](super::plain) runs the shader on batches of pixels, all from one shape. When every input
//! that the shader reads is constant over a shape, and the shader has no side effects, all its
//! fragments are alike: one is shaded, its counts are multiplied, and the shape is filled. Two such
//! triangles that make an upright rectangle are filled as one, which keeps tiles solid.

use super::assemble::Primitive;
use super::blocks::Blocks;
use super::facing::Facing;
use super::interpolate::{Gradients, Input, Source};
use super::mesh::Upstream;
use super::multisample::{SampledPath, Samples};
use super::output::{Fragment, Targets};
use super::plain::{Facet, PlainPath, Queued};
use super::raster::{HalfRectangle, Shape, Span};
use super::vertex::Vertices;
use crate::cpu::alu::CHUNK;
use crate::cpu::machine::{Machine, Mask, Share};
use crate::cpu::memory::Memory;
use crate::cpu::{Shader, work};
use crate::{Draw, Rect, Result};

/// The state of the fragment stage that is worth keeping between draws for its memory.
#[derive(Default)]
pub(super) struct Scratch {
    targets: Targets,
    samples: Samples,
    view: u32,
    /// For each of the shader's inputs, the vertex output that feeds it.
    links: Vec<Option<usize>>,
    /// How each of the shader's inputs varies over the current shape.
    inputs: Vec<Input>,
    spans: Vec<Span>,
    blocks: Blocks,
    queue: Vec<Queued>,
    /// The inputs of the last shape that had constant ones.
    constants: Vec<u32>,
    /// The colours that those inputs gave, or none if the fragment was discarded.
    fragments: Vec<Fragment>,
}

impl Scratch {
    /// Connects the fragment shader to the vertex shader's outputs and to the attachments.
    pub(super) fn connect(
        &mut self,
        draw: &Draw<'_>,
        upstream: Upstream<'_>,
        fragment: Option<&Shader>,
        memory: &Memory,
    ) -> Result<()> {
        let fragment = fragment.map(|shader| &shader.program);
        let inputs = fragment.iter().flat_map(|program| &program.inputs);
        self.links.clear();
        self.links
            .extend(inputs.map(|port| upstream.program.output(port.slot)));
        self.view = upstream.view;
        self.targets.connect(draw, fragment, 0, memory)?;
        self.samples.connect(draw, fragment, memory)
    }
}

/// What every path of fragments works with.
pub(super) struct Context<'a> {
    pub(super) draw: &'a Draw<'a>,
    pub(super) shader: Option<&'a mut Shader>,
    pub(super) machine: &'a mut Machine,
    pub(super) memory: &'a mut Memory,
}

/// Draws the shapes of one instance, in order.
pub(super) struct FragmentStage<'a> {
    context: Context<'a>,
    scratch: &'a mut Scratch,
    may_shade_once: bool,
    /// What one fragment adds to the counters, once [`Scratch::constants`] have been shaded.
    executed_once: Option<Share>,
    /// A triangle with those constants, which waits to see whether the next completes a rectangle.
    held: Option<(Shape, HalfRectangle)>,
}

impl<'a> FragmentStage<'a> {
    pub(super) fn new(context: Context<'a>, scratch: &'a mut Scratch, shade_once: bool) -> Self {
        let is_pure = context.shader.as_ref().is_some_and(|shader| {
            !shader.program.has_side_effects && !shader.program.uses_subgroups
        });
        Self {
            may_shade_once: shade_once && is_pure && !scratch.targets.has_tests(),
            context,
            scratch,
            executed_once: None,
            held: None,
        }
    }

    pub(super) fn draw(
        &mut self,
        primitive: &Primitive,
        vertices: &Vertices,
        shape: Shape,
    ) -> Result<()> {
        match self.facing(&shape) {
            Some(facing) => self.draw_facing(primitive, vertices, shape, facing),
            None => Ok(()),
        }
    }

    pub(super) fn draw_facing(
        &mut self,
        primitive: &Primitive,
        vertices: &Vertices,
        shape: Shape,
        facing: Facing,
    ) -> Result<()> {
        let source = Source {
            primitive,
            vertices,
            shape: &shape,
            facing,
            provoking: self.context.draw.provoking_vertex,
            view: self.scratch.view,
        };
        let shader = self.context.shader.iter();
        let ports = shader.flat_map(|shader| &shader.program.inputs);
        let Scratch { inputs, links, .. } = self.scratch;
        inputs.clear();
        inputs.extend(
            ports
                .zip(&*links)
                .map(|(port, &output)| source.input(port, output)),
        );

        if self.scratch.samples.are_needed() {
            let path = SampledPath {
                context: &mut self.context,
                inputs: &self.scratch.inputs,
                gradients: Gradients::of(&shape, facing.depth_bias),
                is_front: facing.is_front,
            };
            return self.scratch.samples.draw(&shape, path);
        }
        if self.may_shade_once && inputs.iter().all(|input| input.constant().is_some()) {
            self.flush()?;
            return self.draw_constant(shape);
        }
        self.release()?;
        self.draw_blocks(&shape, facing)
    }

    /// Draws whatever still waits.
    pub(super) fn finish(&mut self) -> Result<()> {
        self.flush()?;
        self.release()
    }

    /// Draws the triangle that is held back, if there is one.
    fn release(&mut self) -> Result<()> {
        match self.held.take() {
            Some((shape, _)) => self.fill_shape(&shape),
            None => Ok(()),
        }
    }

    /// How a shape faces, or `None` if it is culled or has no area.
    pub(super) fn facing(&self, shape: &Shape) -> Option<Facing> {
        Facing::of(shape, self.context.draw, self.scratch.targets.depth_format)
    }

    fn draw_constant(&mut self, shape: Shape) -> Result<()> {
        let Scratch {
            inputs, constants, ..
        } = &*self.scratch;
        if !inputs
            .iter()
            .filter_map(Input::constant)
            .eq(constants.iter().copied())
        {
            self.release()?;
            let Scratch {
                inputs, constants, ..
            } = self.scratch;
            constants.clear();
            constants.extend(inputs.iter().filter_map(Input::constant));
            self.executed_once = None;
        }
        let half = match shape {
            Shape::Triangle(corners) => HalfRectangle::of(corners.map(|corner| corner.position)),
            _ => None,
        };
        if let (Some((_, held)), Some(half)) = (&self.held, &half)
            && let Some(rect) = held.join(half, self.scratch.targets.bounds)
        {
            self.held = None;
            return self.fill(rect);
        }
        self.release()?;
        self.held = half.map(|half| (shape, half));
        if self.held.is_some() {
            Ok(())
        } else {
            self.fill_shape(&shape)
        }
    }

    fn fill_shape(&mut self, shape: &Shape) -> Result<()> {
        shape.rasterize(self.scratch.targets.bounds, &mut self.scratch.spans);
        self.context
            .memory
            .work
            .spend(self.scratch.spans.len() as u64 * work::ROW)?;
        for index in 0..self.scratch.spans.len() {
            let Span { y, ref columns } = self.scratch.spans[index];
            self.fill(Rect::new(columns.start, y, columns.end - columns.start, 1))?;
        }
        Ok(())
    }

    /// Fills pixels with the fragment that [`Scratch::constants`] give, shading it if need be.
    fn fill(&mut self, rect: Rect) -> Result<()> {
        let Context {
            shader,
            machine,
            memory,
            ..
        } = &mut self.context;
        let Some(shader) = shader.as_deref_mut().filter(|_| rect.area() > 0) else {
            return Ok(());
        };
        let Scratch {
            targets,
            constants,
            fragments,
            ..
        } = self.scratch;
        let share = match &self.executed_once {
            Some(share) => share,
            None => {
                let before = shader.tally.sums();
                machine.begin(&shader.program, 1);
                for (port, &value) in shader.program.inputs.iter().zip(&*constants) {
                    machine.regs.set_uniform(port.reg, value);
                }
                fragments.clear();
                if !machine.run(shader, memory, Mask::first(1))?.is_empty() {
                    fragments.extend(targets.first_fragments(&machine.regs));
                }
                self.executed_once.insert(shader.tally.take_since(before))
            }
        };
        shader.tally.add(share, rect.area());
        targets.fill(rect, fragments, *memory)
    }

    fn draw_blocks(&mut self, shape: &Shape, facing: Facing) -> Result<()> {
        let Scratch {
            targets,
            inputs,
            spans,
            blocks,
            queue,
            ..
        } = self.scratch;
        shape.rasterize(targets.bounds, spans);
        let mut lanes = CHUNK;
        if let Some(shader) = self.context.shader.as_deref_mut() {
            let pixels = spans.iter().map(|span| span.columns.len()).sum();
            self.context
                .machine
                .warm_up(&mut shader.program, self.context.memory, pixels);
            lanes = self.context.machine.batch_lanes(&shader.program);
        }
        let facet = Facet {
            inputs: inputs.as_slice().into(),
            gradients: Gradients::of(shape, facing.depth_bias),
            is_front: facing.is_front,
        };
        let mut plain = PlainPath {
            context: &mut self.context,
            targets,
            queue,
        };
        let mut work = spans.len() as u64 * work::ROW;
        blocks.gather(spans, lanes, &mut |blocks| {
            plain.push(&facet, blocks, std::mem::take(&mut work))
        })
    }

    /// Draws the batches that wait.
    fn flush(&mut self) -> Result<()> {
        if self.scratch.queue.is_empty() {
            return Ok(());
        }
        let mut plain = PlainPath {
            context: &mut self.context,
            targets: &self.scratch.targets,
            queue: &mut self.scratch.queue,
        };
        plain.flush()
    }
}
