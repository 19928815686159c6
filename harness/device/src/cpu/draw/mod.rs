//! The graphics pipeline.
//!
//! For each instance, `vertex` shades the vertices and `assemble` groups them into primitives.
//! `clip` cuts each to the view, `raster` finds the pixels that it covers, and `fragment` shades
//! them, with the inputs of `interpolate` and into the attachments of `output`. Tessellation and
//! geometry shaders will go between `assemble` and `clip`, turning [`Vertices`] and primitives
//! into others.

mod assemble;
mod blocks;
mod clip;
mod fragment;
mod interpolate;
mod output;
mod raster;
mod vertex;

use super::machine::Machine;
use super::memory::Memory;
use super::{Shader, Tuning};
use crate::{Draw, Options, Result, limits};
use clip::Clipper;
use fragment::{FragmentStage, Scratch};
use vertex::Vertices;

/// What the stages keep between draws, for its memory.
pub(super) struct Pipeline {
    vertex_machine: Machine,
    vertices: Vertices,
    fragment_machine: Machine,
    scratch: Scratch,
    shade_once: bool,
}

impl Pipeline {
    pub(super) fn new(tuning: &Tuning) -> Self {
        Self {
            vertex_machine: Machine::new(tuning),
            vertices: Vertices::default(),
            fragment_machine: Machine::new(tuning),
            scratch: Scratch::default(),
            shade_once: tuning.shade_once,
        }
    }

    /// Starts a new test, keeping at most `kept_bytes` in each pool.
    pub(super) fn reset(&mut self, options: &Options, kept_bytes: usize) {
        self.vertex_machine.reset(options, kept_bytes);
        self.fragment_machine.reset(options, kept_bytes);
        self.vertices.trim(kept_bytes);
    }

    pub(super) fn draw(
        &mut self,
        draw: &Draw<'_>,
        vertex: &mut Shader,
        mut fragment: Option<&mut Shader>,
        memory: &mut Memory,
    ) -> Result<()> {
        let vertices = u64::from(draw.count) * u64::from(draw.instances);
        limits::check("vertices", vertices, limits::VERTICES)?;
        if vertices == 0 {
            return Ok(());
        }
        memory.set_push_constants(draw.push_constants);
        self.vertex_machine
            .bind(&vertex.program, draw.descriptors, memory)?;
        if let Some(fragment) = &fragment {
            self.fragment_machine
                .bind(&fragment.program, draw.descriptors, memory)?;
        }
        for instance in 0..draw.instances {
            self.vertices
                .shade(draw, instance, vertex, &mut self.vertex_machine, memory)?;
            if !draw.rasterizer_discard {
                self.rasterize(draw, vertex, fragment.as_deref_mut(), memory)?;
            }
        }
        Ok(())
    }

    /// Draws the primitives of one instance.
    fn rasterize(
        &mut self,
        draw: &Draw<'_>,
        vertex: &Shader,
        fragment: Option<&mut Shader>,
        memory: &mut Memory,
    ) -> Result<()> {
        self.scratch
            .connect(draw, &vertex.program, fragment.as_deref(), memory)?;
        let (machine, scratch) = (&mut self.fragment_machine, &mut self.scratch);
        let mut stage =
            FragmentStage::new(draw, fragment, machine, memory, scratch, self.shade_once);
        let clipper = Clipper::new(draw, &vertex.program);
        for primitive in assemble::primitives(draw) {
            clipper.clip(&primitive, &self.vertices, &mut |shape| {
                stage.draw(&primitive, &self.vertices, shape)
            })?;
        }
        stage.finish()
    }
}
