//! The fragment path that knows of samples.
//!
//! It serves attachments with several samples, and all else that the plain path leaves out: sample
//! masks and interpolation at an offset. Each sample has attachments of its own, and its coverage
//! comes from rasterising the shape as seen from where the sample lies.

use smallvec::SmallVec;
use spirv::BuiltIn;

use super::blocks::{Blocks, CENTRE};
use super::fragment::Context;
use super::interpolate::{Gradients, Input, PIXEL, set_term};
use super::output::{Targets, Tested};
use super::raster::{Shape, Span};
use crate::cpu::alu::CHUNK;
use crate::cpu::bytecode::{Port, Program, Sampling, Slot};
use crate::cpu::machine::Mask;
use crate::cpu::memory::Memory;
use crate::cpu::work;
use crate::cpu::{Shader, samples};
use crate::{Draw, Error, Result};

const MASK: Slot = Slot::BuiltIn(BuiltIn::SampleMask, 0);
const ALPHA: Slot = Slot::Location(0, 3);

/// One sample of the framebuffer's pixels.
struct Sample {
    position: [f32; 2],
    targets: Targets,
    /// Whether the draw's sample mask has it.
    is_drawn: bool,
    /// Where the current shape covers it, by rising row.
    spans: Vec<Span>,
}

/// The samples of a draw. There are none if the plain path will do.
#[derive(Default)]
pub(super) struct Samples {
    all: Vec<Sample>,
    /// Whether the shader runs for each sample, instead of each pixel.
    shades_each: bool,
    blocks: Blocks,
}

/// What the batches of one shape need.
pub(super) struct SampledPath<'a, 'c> {
    pub(super) context: &'a mut Context<'c>,
    pub(super) inputs: &'a [Input],
    pub(super) gradients: Gradients,
    pub(super) is_front: bool,
}

/// A place in the pixel of each lane.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    At([f32; 2]),
    Centroid,
}

/// One run of the shader.
struct Shading<'a> {
    samples: &'a [Sample],
    blocks: &'a Blocks,
    /// The sample that it is for, unless it is for whole pixels.
    only: Option<usize>,
    /// For each sample, the lanes that still cover it.
    coverage: SmallVec<[Mask; 4]>,
}

impl Samples {
    pub(super) fn connect(
        &mut self,
        draw: &Draw<'_>,
        program: Option<&Program>,
        memory: &Memory,
    ) -> Result<()> {
        self.all.clear();
        let count = sample_count(draw, memory)?;
        let inputs = || program.iter().flat_map(|program| &program.inputs);
        let is_plain = count == 1
            && draw.sample_mask & 1 != 0
            && !(draw.alpha_to_coverage || draw.alpha_to_one)
            && program.is_none_or(|program| program.output(MASK).is_none())
            && !inputs().any(|port| port.sampling == Sampling::Origin);
        if is_plain {
            return Ok(());
        }
        self.shades_each = draw.sample_shading || inputs().any(asks_for_each_sample);
        for (number, position) in (0..).zip(samples::positions(count)?) {
            let mut targets = Targets::default();
            targets.connect(draw, program, number, memory)?;
            self.all.push(Sample {
                position,
                targets,
                is_drawn: (draw.sample_mask >> number) & 1 != 0,
                spans: Vec::new(),
            });
        }
        Ok(())
    }

    pub(super) fn are_needed(&self) -> bool {
        !self.all.is_empty()
    }

    pub(super) fn draw(&mut self, shape: &Shape, mut path: SampledPath<'_, '_>) -> Result<()> {
        let parts = match *shape {
            Shape::Line(ends, width) if self.all.len() > 1 => Shape::widened(ends, width).to_vec(),
            _ => vec![*shape],
        };
        self.all.iter_mut().for_each(|sample| sample.cover(&parts));
        let spans = hull(
            self.all
                .iter()
                .flat_map(|sample| sample.spans.clone())
                .collect(),
        );
        let shader = path.context.shader.as_ref();
        let lanes = shader.map_or(CHUNK, |shader| {
            path.context.machine.batch_lanes(&shader.program)
        });
        let samples = &self.all[..];
        let shades_each = self.shades_each;
        path.context
            .memory
            .work
            .spend((spans.len() * samples.len()) as u64 * work::ROW)?;
        self.blocks.gather(&spans, lanes, &mut |blocks| {
            path.context
                .memory
                .work
                .spend((blocks.lanes() * samples.len()) as u64 * work::SAMPLE)?;
            let shading = |only| Shading::new(samples, blocks, only);
            match shades_each {
                true => (0..samples.len()).try_for_each(|sample| path.shade(shading(Some(sample)))),
                false => path.shade(shading(None)),
            }
        })
    }
}

fn sample_count(draw: &Draw<'_>, memory: &Memory) -> Result<u32> {
    let colors = draw.color_attachments.iter().flatten().copied();
    let views = colors.chain(draw.depth_stencil_attachment);
    let mut counts = views.map(|view| memory.samples(view.image));
    let first = counts.next().unwrap_or(1);
    match counts.all(|count| count == first) {
        true => Ok(first),
        false => Err(Error::command("the attachments differ in their samples")),
    }
}

fn asks_for_each_sample(port: &Port) -> bool {
    use BuiltIn::{SampleId, SamplePosition};
    port.sampling == Sampling::Sample
        || matches!(port.slot, Slot::BuiltIn(SampleId | SamplePosition, _))
}

/// For each row, the least span that holds those given.
fn hull(mut spans: Vec<Span>) -> Vec<Span> {
    spans.sort_by_key(|span| span.y);
    spans.dedup_by(|next, kept| {
        if next.y == kept.y {
            kept.columns.start = kept.columns.start.min(next.columns.start);
            kept.columns.end = kept.columns.end.max(next.columns.end);
        }
        next.y == kept.y
    });
    spans
}

impl Sample {
    fn offset(&self) -> [f32; 2] {
        self.position.map(|at| at - 0.5)
    }

    /// Finds the spans of a convex shape that has these parts.
    fn cover(&mut self, parts: &[Shape]) {
        let mut all = Vec::new();
        for part in parts.iter().filter(|_| self.is_drawn) {
            let seen = part.seen_from(self.offset());
            seen.rasterize(self.targets.bounds, &mut self.spans);
            all.append(&mut self.spans);
        }
        self.spans = hull(all);
    }
}

impl<'a> Shading<'a> {
    fn new(samples: &'a [Sample], blocks: &'a Blocks, only: Option<usize>) -> Self {
        let covering = |(number, sample): (usize, &Sample)| match only {
            Some(only) if only != number => Mask::EMPTY,
            _ => blocks.within(&sample.spans),
        };
        let coverage = samples.iter().enumerate().map(covering).collect();
        Self {
            samples,
            blocks,
            only,
            coverage,
        }
    }

    /// One bit for each sample that a lane covers.
    fn bits(&self, lane: usize) -> u32 {
        let from_last = self.coverage.iter().rev();
        from_last.fold(0, |bits, lanes| {
            (bits << 1) | u32::from(lanes.contains(lane))
        })
    }

    fn lanes(&self) -> Mask {
        let mut lanes = Mask::EMPTY;
        self.coverage.iter().for_each(|&covering| lanes |= covering);
        lanes
    }

    /// Drops the samples whose bits `kept` does not give.
    fn keep(&mut self, kept: impl Fn(usize) -> u32) {
        for (number, lanes) in self.coverage.iter_mut().enumerate() {
            let is_kept = |&lane: &usize| (kept(lane) >> number) & 1 != 0;
            *lanes = lanes.lanes().filter(is_kept).collect();
        }
    }

    /// Where in their pixels the lanes take an input.
    fn place(&self, sampling: Sampling) -> Place {
        match (sampling, self.only) {
            (Sampling::Origin | Sampling::Denominator(_), _) => Place::At(CENTRE),
            (_, Some(sample)) => Place::At(self.samples[sample].position),
            (Sampling::Centroid, None) if self.samples.len() > 1 => Place::Centroid,
            (_, None) => Place::At(CENTRE),
        }
    }

    /// The first covered sample of a pixel that is partly covered, and else its centre.
    fn centroid(&self, lane: usize) -> [f32; 2] {
        let bits = self.bits(lane);
        match (1..self.samples.len() as u32).contains(&bits.count_ones()) {
            true => self.samples[bits.trailing_zeros() as usize].position,
            false => CENTRE,
        }
    }
}

impl SampledPath<'_, '_> {
    fn shade(&mut self, mut shading: Shading<'_>) -> Result<()> {
        if shading.lanes().is_empty() {
            return Ok(());
        }
        let Some(shader) = self.context.shader.take() else {
            self.context
                .machine
                .begin_without_program(shading.blocks.lanes());
            self.test(&mut shading, Tested::unshaded(self.is_front));
            return Ok(());
        };
        let result = self.run(shader, &mut shading);
        self.context.shader = Some(shader);
        result
    }

    fn run(&mut self, shader: &mut Shader, shading: &mut Shading<'_>) -> Result<()> {
        let program = &shader.program;
        let is_early = program.early_fragment_tests;
        let tested = Tested::shaded(self.is_front, program);
        self.context.machine.begin(program, shading.blocks.lanes());
        if is_early {
            self.test(shading, Tested::unshaded(self.is_front));
        }
        let lanes = shading.lanes();
        if lanes.is_empty() {
            return Ok(());
        }
        self.set_inputs(program, shading, &lanes);
        // Outputs that the shader declares and does not write change nothing.
        if tested.replaces_depth() {
            self.move_to(shading, shading.place(Sampling::Centre));
        }
        tested.preset(self.context.draw, &mut self.context.machine.regs);
        if let Some(mask) = program.output_reg(MASK) {
            self.context.machine.regs.set_uniform(mask, u32::MAX);
        }

        let survivors = self
            .context
            .machine
            .run(shader, self.context.memory, lanes)?;
        for lanes in &mut shading.coverage {
            *lanes = *lanes & survivors;
        }
        self.apply_masks(&shader.program, shading);
        if !is_early {
            self.test(shading, tested);
        }
        for (sample, &lanes) in shading.samples.iter().zip(&shading.coverage) {
            sample.targets.write(
                shading.blocks,
                lanes,
                &mut self.context.machine.regs,
                self.context.memory,
            )?;
        }
        Ok(())
    }

    /// Prepares to interpolate at a place.
    fn move_to(&mut self, shading: &Shading<'_>, place: Place) {
        let regs = &mut self.context.machine.regs;
        match place {
            Place::At(place) => shading.blocks.set_places(PIXEL, place, regs),
            Place::Centroid => {
                for (axis, reg) in PIXEL.into_iter().enumerate() {
                    regs.set_lanes(reg, |_, lane| {
                        (shading.blocks.pixel(lane)[axis] as f32 + shading.centroid(lane)[axis])
                            .to_bits()
                    });
                }
            }
        }
        self.gradients.prepare(self.inputs, regs);
    }

    fn set_inputs(&mut self, program: &Program, shading: &Shading<'_>, lanes: &Mask) {
        let mut prepared = None;
        for (port, &input) in program.inputs.iter().zip(self.inputs) {
            let place = shading.place(port.sampling);
            if prepared.replace(place) != Some(place) {
                self.move_to(shading, place);
            }
            self.set_input(port, input, shading, lanes);
        }
    }

    fn set_input(&mut self, port: &Port, input: Input, shading: &Shading<'_>, lanes: &Mask) {
        let regs = &mut self.context.machine.regs;
        let dst = port.reg;
        let own = shading.only.unwrap_or(0);
        let sample = |number: u8| shading.samples.get(usize::from(number));
        match (port.slot, port.sampling) {
            (_, Sampling::Numerator(term)) => {
                set_term(regs, dst, self.gradients.ratio(input)[0], term)
            }
            (_, Sampling::Denominator(term)) => {
                set_term(regs, dst, self.gradients.ratio(input)[1], term)
            }
            (Slot::SampleOffset(number, axis), _) => {
                let offset = sample(number).map_or([0.0; 2], Sample::offset);
                regs.set_uniform(dst, offset[usize::from(axis)].to_bits());
            }
            (Slot::BuiltIn(BuiltIn::SampleId, _), _) => regs.set_uniform(dst, own as u32),
            (Slot::BuiltIn(BuiltIn::SamplePosition, axis @ 0..2), _) => {
                regs.set_uniform(dst, shading.samples[own].position[axis as usize].to_bits());
            }
            (MASK, _) => regs.set_lanes(dst, |_, lane| shading.bits(lane)),
            _ => input.set(dst, lanes, regs),
        }
    }

    /// Applies the shader's sample mask, and then what the draw does with alpha.
    fn apply_masks(&mut self, program: &Program, shading: &mut Shading<'_>) {
        let regs = &mut self.context.machine.regs;
        if let Some(mask) = program.output_reg(MASK) {
            shading.keep(|lane| regs.get(mask, lane));
        }
        let Some(alpha) = program.output_reg(ALPHA) else {
            return;
        };
        if self.context.draw.alpha_to_coverage {
            let count = shading.samples.len() as f32;
            shading.keep(|lane| {
                let share = f32::from_bits(regs.get(alpha, lane)).clamp(0.0, 1.0);
                (1 << (share * count).round() as u32) - 1
            });
        }
        if self.context.draw.alpha_to_one {
            regs.set_uniform(alpha, 1f32.to_bits());
        }
    }

    /// Tests each sample. Unless the shader wrote a depth, it is that of the shape at the sample.
    fn test(&mut self, shading: &mut Shading<'_>, tested: Tested) {
        for (number, sample) in shading.samples.iter().enumerate() {
            let lanes = shading.coverage[number];
            if sample.targets.has_tests() && !lanes.is_empty() {
                self.move_to(shading, Place::At(sample.position));
                let (blocks, regs) = (shading.blocks, &self.context.machine.regs);
                shading.coverage[number] =
                    sample
                        .targets
                        .test(blocks, lanes, tested, regs, self.context.memory);
            }
        }
    }
}
