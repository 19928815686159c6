//! The graphics pipeline.
//!
//! For each instance, `vertex` shades the vertices and `assemble` groups them into primitives.
//! `tessellation` and `geometry` each turn what they get into a new `mesh`, and `feedback` records
//! the last of these. `route` picks each primitive's layer and viewport, `clip` cuts it to the view,
//! `raster` finds the pixels that it covers, and `fragment` shades them, with the inputs of
//! `interpolate` and `attachments`. All that follows the shader is `output`.

mod assemble;
mod attachments;
mod blocks;
mod clip;
mod facing;
mod feedback;
mod fragment;
mod geometry;
mod interpolate;
mod mesh;
mod multisample;
mod outline;
mod output;
mod plain;
mod raster;
mod route;
mod shaders;
mod tessellation;
mod tessellator;
mod vertex;

pub(super) use shaders::Shaders;

use super::machine::Machine;
use super::memory::Memory;
use super::{Shader, Tuning, work};
use crate::limits;
use crate::{Draw, Options, PolygonMode, Result};
use assemble::Primitive;
use clip::Clipper;
use feedback::Recorder;
use fragment::{Context, FragmentStage, Scratch};
use geometry::GeometryStage;
use mesh::Upstream;
use route::Router;
use tessellation::TessellationStages;
use vertex::{Instance, Order, Vertices};

/// What the stages keep between draws, for its memory.
pub(super) struct Pipeline {
    vertex_machine: Machine,
    order: Order,
    vertices: Vertices,
    tessellation: TessellationStages,
    geometry: GeometryStage,
    rasterizer: Rasterizer,
}

/// The stages from clipping on.
struct Rasterizer {
    fragment_machine: Machine,
    scratch: Scratch,
    shade_once: bool,
}

impl Pipeline {
    pub(super) fn new(tuning: &Tuning) -> Self {
        Self {
            vertex_machine: Machine::new(tuning),
            order: Order::default(),
            vertices: Vertices::default(),
            tessellation: TessellationStages::new(tuning),
            geometry: GeometryStage::new(tuning),
            rasterizer: Rasterizer {
                fragment_machine: Machine::new(tuning),
                scratch: Scratch::default(),
                shade_once: tuning.shade_once,
            },
        }
    }

    /// Starts a new test, keeping at most `kept_bytes` in each pool.
    pub(super) fn reset(&mut self, options: &Options, kept_bytes: usize) {
        self.vertex_machine.reset(options, kept_bytes);
        self.order.trim(kept_bytes);
        self.vertices.trim(kept_bytes);
        self.tessellation.reset(options, kept_bytes);
        self.geometry.reset(options, kept_bytes);
        self.rasterizer.fragment_machine.reset(options, kept_bytes);
    }

    pub(super) fn draw(
        &mut self,
        draw: &Draw<'_>,
        mut shaders: Shaders<'_>,
        memory: &mut Memory,
    ) -> Result<()> {
        // A draw without views is one of view 0.
        let views = draw.view_mask.max(1);
        let vertices = u64::from(draw.count) * u64::from(draw.instances);
        let vertices = vertices.saturating_mul(views.count_ones().into());
        limits::VERTICES.check(vertices)?;
        let last = shaders.last_before_rasterizer();
        let provoking = draw.provoking_vertex;
        let mut recorder = draw
            .feedback
            .as_ref()
            .map(|feedback| Recorder::new(feedback, last, provoking, memory))
            .transpose()?;
        if vertices > 0 {
            self.bind(draw, &shaders, memory)?;
            let mut order = std::mem::take(&mut self.order);
            order.find(draw, memory)?;
            for view in (0..u32::BITS).filter(|view| (views >> view) & 1 != 0) {
                for number in 0..draw.instances {
                    let order = &order;
                    let instance = Instance {
                        order,
                        number,
                        view,
                    };
                    self.draw_instance(draw, instance, &mut shaders, recorder.as_mut(), memory)?;
                }
            }
            self.order = order;
        }
        recorder.map_or(Ok(()), |recorder| recorder.finish(memory))
    }

    fn bind(&mut self, draw: &Draw<'_>, shaders: &Shaders<'_>, memory: &mut Memory) -> Result<()> {
        memory.set_push_constants(draw.push_constants);
        let TessellationStages {
            control,
            evaluation,
        } = &mut self.tessellation;
        for (machine, shader) in [
            (&mut self.vertex_machine, Some(&*shaders.vertex)),
            (&mut control.machine, shaders.control.as_deref()),
            (&mut evaluation.machine, shaders.evaluation.as_deref()),
            (&mut self.geometry.machine, shaders.geometry.as_deref()),
            (
                &mut self.rasterizer.fragment_machine,
                shaders.fragment.as_deref(),
            ),
        ] {
            if let Some(shader) = shader {
                machine.bind(&shader.program, draw.descriptors, memory)?;
            }
        }
        Ok(())
    }

    fn draw_instance(
        &mut self,
        draw: &Draw<'_>,
        instance: Instance<'_>,
        shaders: &mut Shaders<'_>,
        recorder: Option<&mut Recorder>,
        memory: &mut Memory,
    ) -> Result<()> {
        let machine = &mut self.vertex_machine;
        self.vertices
            .shade(draw, instance, shaders.vertex, machine, memory)?;
        let mut upstream = Upstream {
            program: &shaders.vertex.program,
            vertices: &self.vertices,
            size: assemble::size_and_step(draw.topology).0,
            view: instance.view,
        };
        let runs = &instance.order.runs;
        // The primitives of the last stage that made any. Without one, the topology gives them.
        let mut made: Option<&[Primitive]> = None;
        if let (Some(state), Some(evaluation)) = (&draw.tessellation, &mut shaders.evaluation) {
            upstream.size = state.patch_vertices;
            let both = (shaders.control.as_deref_mut(), &mut **evaluation);
            let corners = self
                .tessellation
                .run(draw, state, runs, both, upstream, memory)?;
            let mesh = &self.tessellation.evaluation.mesh;
            upstream.program = &evaluation.program;
            upstream.vertices = &mesh.vertices;
            upstream.size = corners as u32;
            made = Some(&mesh.primitives);
        }
        if let Some(shader) = &mut shaders.geometry {
            let provoking = draw.provoking_vertex;
            let drawn = made
                .is_none()
                .then(|| assemble::whole_primitives(draw, runs));
            let tessellated = made.into_iter().flatten().map(|p| p.whole(provoking));
            let primitives = drawn.into_iter().flatten().chain(tessellated);
            self.geometry
                .run(shader, upstream, primitives, provoking, memory)?;
            let mesh = &self.geometry.mesh;
            upstream.program = &shader.program;
            upstream.vertices = &mesh.vertices;
            made = Some(&mesh.primitives);
        }
        let primitives = || {
            let drawn = made.is_none().then(|| assemble::primitives(draw, runs));
            let made = made.into_iter().flatten().copied();
            drawn.into_iter().flatten().chain(made)
        };
        let count = made.map_or(draw.count.into(), |made| made.len() as u64);
        memory.work.spend(count * work::PRIMITIVE)?;
        if let Some(recorder) = recorder {
            primitives().try_for_each(|p| recorder.record(&p, upstream.vertices, memory))?;
        }
        if draw.rasterizer_discard {
            return Ok(());
        }
        let visible = primitives().filter(|primitive| primitive.stream == 0);
        let fragment = shaders.fragment.as_deref_mut();
        self.rasterizer
            .draw(draw, upstream, visible, fragment, memory)
    }
}

impl Rasterizer {
    /// Draws each run of primitives that have the same layer and viewport.
    fn draw(
        &mut self,
        draw: &Draw<'_>,
        upstream: Upstream<'_>,
        primitives: impl Iterator<Item = Primitive>,
        mut fragment: Option<&mut Shader>,
        memory: &mut Memory,
    ) -> Result<()> {
        let vertices = upstream.vertices;
        let router = Router::new(draw, upstream.program, upstream.view);
        let mut primitives = primitives.peekable();
        while let Some(first) = primitives.peek() {
            let route = router.route(first, vertices);
            let run = std::iter::from_fn(|| {
                primitives.next_if(|primitive| router.route(primitive, vertices) == route)
            });
            route.follow(draw, |draw| {
                self.rasterize(draw, upstream, run, fragment.as_deref_mut(), memory)
            })?;
        }
        Ok(())
    }

    fn rasterize(
        &mut self,
        draw: &Draw<'_>,
        upstream: Upstream<'_>,
        primitives: impl Iterator<Item = Primitive>,
        fragment: Option<&mut Shader>,
        memory: &mut Memory,
    ) -> Result<()> {
        let vertices = upstream.vertices;
        self.scratch
            .connect(draw, upstream, fragment.as_deref(), memory)?;
        let machine = &mut self.fragment_machine;
        if let Some(shader) = &fragment {
            attachments::bind(draw, &shader.program, machine, memory)?;
        }
        let context = Context {
            draw,
            shader: fragment,
            machine,
            memory,
        };
        let mut stage = FragmentStage::new(context, &mut self.scratch, self.shade_once);
        let clipper = Clipper::new(draw, upstream.program);
        for primitive in primitives {
            if primitive.corners == 3 && draw.polygon_mode != PolygonMode::Fill {
                outline::draw(
                    draw.polygon_mode,
                    &primitive,
                    vertices,
                    &clipper,
                    &mut stage,
                )?;
                continue;
            }
            clipper.clip(&primitive, vertices, &mut |shape| {
                stage.draw(&primitive, vertices, shape)
            })?;
        }
        stage.finish()
    }
}
