//! The instructions on images. The lanes that use one image are copied, by chunks, into strips.

use std::cell::Cell;

use bytemuck::Pod;

use super::schedule::Batch;
use super::{Mask, Registers};
use crate::cpu::alu::{Bits, CHUNK, Chunk, Lanes, choose, each_lane};
use crate::cpu::bytecode::{
    COMPUTE_QUAD_Y, ImageRead, ImageWrite, LookupAt, QUAD_X, QUAD_Y, Reading, Reg, Slopes, TexelAt,
};
use crate::cpu::texture::{
    Colors, Detail, Lookup, STRIP_CHUNKS, Strip, Sweep, TexelIndices, Texture, Workspace,
};
use crate::cpu::work;
use crate::{Color, Result};

/// The corner of a filter's footprint that each component of a gather comes from.
const GATHERED: [usize; 4] = [0b10, 0b11, 0b01, 0b00];

/// The operands and the results of an instruction, and the room to work in.
#[derive(Default)]
pub(super) struct Strips {
    lookup: Lookup,
    detail: Detail,
    indices: TexelIndices,
    space: Workspace,
    colors: Colors,
}

/// The chunks that fill a strip, each with those of its lanes that take part.
#[derive(Default)]
struct Selection {
    chunks: [(u16, u16); STRIP_CHUNKS],
    count: usize,
}

impl Selection {
    /// Takes the first of the `chunks` that have `lanes`, as many as fit.
    fn take(chunks: &mut Bits, lanes: &Mask) -> Self {
        let mut selection = Self::default();
        for (place, chunk) in selection.chunks.iter_mut().zip(chunks) {
            *place = (chunk as u16, lanes.chunk(chunk));
            selection.count += 1;
        }
        selection
    }

    #[inline(always)]
    fn get(&self, index: usize) -> (usize, u16) {
        let (chunk, lanes) = self.chunks[index];
        (chunk.into(), lanes)
    }
}

impl Batch<'_> {
    #[inline(never)]
    pub(super) fn read_image(&mut self, read: &ImageRead) -> Result<()> {
        let mut strips = self.strips.take().unwrap_or_default();
        let channel = match read.reading {
            Reading::Gather { channel, .. } => channel,
            _ => Reg::ZERO,
        };
        let mut is_uniform = true;
        read.each_operand(|reg| is_uniform &= self.regs.uniform(reg).is_some());
        let mut rest = match is_uniform {
            true => self.active.lowest(),
            false => self.active,
        };
        let count = self.regs.lanes() / CHUNK;
        let spent = Cell::new(0);
        let mut is_first = true;
        while !rest.is_empty() {
            let lanes = self.agreeing(rest, [read.handle, channel]);
            rest = rest - lanes;
            let mut unread = lanes.chunks(count);
            let with_others = (!lanes).chunks(count);
            while unread.0 != 0 {
                let to_overwrite = unread.without(with_others);
                let selection = Selection::take(&mut unread, &lanes);
                self.read_strip(read, &selection, &mut strips, &spent);
                for (dst, values) in (0..).map(|word| read.dst.plus(word)).zip(&strips.colors) {
                    // Lanes that do not read get this too, so that an even result stays uniform.
                    if is_first {
                        self.regs.set_uniform(dst, values[0]);
                    }
                    self.set_result(dst, values, &selection, to_overwrite);
                }
                is_first = false;
            }
        }
        *self.strips = Some(strips);
        self.memory.work().spend(spent.get())
    }

    /// Those of some lanes that agree with the first of them in two registers.
    fn agreeing(&self, mut lanes: Mask, regs: [Reg; 2]) -> Mask {
        for reg in regs {
            if self.regs.uniform(reg).is_none() {
                let first = lanes.lanes().next().map(|lane| self.regs.get(reg, lane));
                let agrees = |&lane: &usize| Some(self.regs.get(reg, lane)) == first;
                lanes = lanes.lanes().filter(agrees).collect();
            }
        }
        lanes
    }

    /// Gives the selected lanes their values. This strip and later ones fill the chunks `to_overwrite`.
    fn set_result(
        &mut self,
        dst: Reg,
        values: &Strip<u32>,
        selection: &Selection,
        to_overwrite: Bits,
    ) {
        let sweep = Operands::new(self.regs, selection).sweep;
        let all_are = |word: u32| match values.filling() {
            Some(filling) => filling == word,
            None => values[sweep.lanes() - 1] == word && !sweep.any(|lane| values[lane] != word),
        };
        if self.regs.uniform(dst).is_some_and(all_are) {
            return;
        }
        let row = self.regs.row_to_write(dst, to_overwrite);
        sweep.each_chunk(
            #[inline(always)]
            move |index| match selection.get(index) {
                (chunk, u16::MAX) => row[chunk] = Chunk(*values.chunk(index)),
                (chunk, lanes) => {
                    row[chunk] = Chunk(choose(lanes, values.chunk(index), &row[chunk].0));
                }
            },
        );
    }

    /// What some lanes read from one image. An empty slot gives zeros.
    fn read_strip(
        &self,
        read: &ImageRead,
        selection: &Selection,
        strips: &mut Strips,
        spent: &Cell<u64>,
    ) {
        let Strips {
            lookup,
            detail,
            indices,
            space,
            colors,
        } = strips;
        let operands = Operands::new(self.regs, selection);
        let sweep = operands.sweep;
        spent.set(spent.get() + work::of_lookup(sweep.chunks));
        let handle = operands.first(read.handle);
        let view = self.handles.view(handle);
        let surfaces = &self.memory.surfaces;
        let texture = self.handles.sampled(handle).map(|(view, sampler)| Texture {
            view,
            sampler,
            surfaces,
            sweep,
            spent,
        });
        let fill = |colors: &mut Colors, value| colors.iter_mut().for_each(|it| it.fill(value));
        match (&read.reading, view, texture) {
            (Reading::Sample(at), _, Some(texture)) => {
                operands.lookup(at, lookup);
                if texture.needs_detail() {
                    operands.detail(at, detail);
                }
                texture.sample(lookup, detail, space, colors);
            }
            (Reading::Lod(at), _, Some(texture)) => {
                operands.lookup(at, lookup);
                operands.detail(at, detail);
                texture.query_lod(lookup, detail, space, colors);
            }
            (
                Reading::Gather {
                    at,
                    channel,
                    offsets,
                },
                _,
                Some(texture),
            ) => {
                operands.lookup(at, lookup);
                let channel = operands.first(*channel);
                let Some(offsets) = offsets else {
                    return texture.gather(lookup, channel, &GATHERED, space, colors);
                };
                for (offset, values) in offsets.iter().zip(colors.chunks_mut(1)) {
                    operands.all(offset, &mut lookup.offset);
                    texture.gather(lookup, channel, &[0], space, values);
                }
            }
            (Reading::Texel(at), Some(view), _) => {
                operands.indices(at, indices);
                view.locate(sweep, indices, space);
                view.load(sweep, &self.memory, space, colors);
            }
            (&Reading::Size { level }, Some(view), _) => {
                operands.get(level, &mut indices.level);
                for lane in 0..sweep.lanes() {
                    let sides = colors.iter_mut().zip(view.size(indices.level[lane]));
                    sides.for_each(|(sides, side)| sides[lane] = side);
                }
            }
            (Reading::Levels, Some(view), _) => fill(colors, view.levels),
            (Reading::Samples, Some(view), _) => fill(colors, view.samples),
            _ => fill(colors, 0),
        }
    }

    /// Lanes write one by one, in rising order.
    #[inline(never)]
    pub(super) fn write_image(&mut self, write: &ImageWrite) {
        if let Some((dst, _)) = write.atomic {
            self.regs.zero(dst, 1);
        }
        let mut strips = self.strips.take().unwrap_or_default();
        let Strips { indices, space, .. } = &mut *strips;
        let writers = self.writers();
        for chunk in self.regs.active_chunks() {
            let selection = Selection::take(&mut Bits(1 << chunk), &!Mask::EMPTY);
            let operands = Operands::new(self.regs, &selection);
            let sweep = operands.sweep;
            operands.indices(&write.at, indices);
            let mut located = None;
            for within in Bits(writers.chunk(chunk).into()) {
                let lane = chunk * CHUNK + within;
                let handle = self.regs.get(write.handle, lane);
                let Some(view) = self.handles.view(handle) else {
                    continue;
                };
                if located.replace(handle) != Some(handle) {
                    view.locate(sweep, indices, space);
                }
                let place = space.place(within);
                let mut color = Color(write.src.map(|reg| self.regs.get(reg, lane)));
                if let Some((dst, update)) = write.atomic {
                    let old = view.load_one(&self.memory, place).0[0];
                    let value = [write.src[0], Reg::ZERO];
                    color.0[0] = self.updated(update, old.into(), value, lane) as u32;
                    self.regs.set(dst, lane, old);
                }
                if let Some(place) = place {
                    self.memory.store_texel(self.handles, handle, place, color);
                }
            }
        }
        *self.strips = Some(strips);
    }
}

/// Copies registers into strips.
///
/// A lane that takes no part gets the values of one that does, so that it causes no work of its own.
struct Operands<'a> {
    regs: &'a Registers,
    selection: &'a Selection,
    sweep: Sweep,
}

impl<'a> Operands<'a> {
    fn new(regs: &'a Registers, selection: &'a Selection) -> Self {
        let sweep = Sweep {
            vectors: regs.vectors,
            chunks: selection.count,
        };
        Self {
            regs,
            selection,
            sweep,
        }
    }

    fn first(&self, reg: Reg) -> u32 {
        let (chunk, lanes) = self.selection.get(0);
        self.regs
            .get(reg, chunk * CHUNK + lanes.trailing_zeros() as usize)
    }

    /// Fills a strip with what `convert` makes of each chunk of a register.
    #[inline(always)]
    fn converted<T: Pod>(
        &self,
        reg: Reg,
        strip: &mut Strip<T>,
        convert: impl Fn(Lanes<u32>) -> Lanes<u32>,
    ) {
        let Self {
            regs,
            selection,
            sweep,
        } = *self;
        if let Some(word) = regs.uniform(reg) {
            return strip.fill(bytemuck::cast(convert([word; CHUNK])[0]));
        }
        let chunks: &mut [Lanes<u32>; STRIP_CHUNKS] = bytemuck::cast_mut(strip.chunks_mut());
        let row = regs.row(reg);
        sweep.each_chunk(
            #[inline(always)]
            move |index| {
                let (chunk, lanes) = selection.get(index);
                let mut words = convert(row[chunk].0);
                if lanes != u16::MAX {
                    let first = words[lanes.trailing_zeros() as usize % CHUNK];
                    words = choose(lanes, &words, &[first; CHUNK]);
                }
                chunks[index] = words;
            },
        );
    }

    fn get<T: Pod>(&self, reg: Reg, strip: &mut Strip<T>) {
        self.converted(reg, strip, |words| words);
    }

    fn all<T: Pod>(&self, regs: &[Reg], strips: &mut [Strip<T>]) {
        for (&reg, strip) in regs.iter().zip(strips) {
            self.get(reg, strip);
        }
    }

    fn indices(&self, at: &TexelAt, indices: &mut TexelIndices) {
        self.all(&at.coordinates, &mut indices.coordinates);
        self.get(at.level, &mut indices.level);
        self.get(at.sample, &mut indices.sample);
    }

    fn lookup(&self, at: &LookupAt, lookup: &mut Lookup) {
        self.all(&at.coordinates, &mut lookup.coordinates);
        self.all(&at.offset, &mut lookup.offset);
        lookup.has_reference = at.reference.is_some();
        if let Some(reference) = at.reference {
            self.get(reference, &mut lookup.reference);
        }
    }

    fn detail(&self, at: &LookupAt, detail: &mut Detail) {
        self.get(at.bias, &mut detail.bias);
        match at.min_lod {
            Some(least) => self.get(least, &mut detail.least),
            None => detail.least.fill(f32::NEG_INFINITY),
        }
        detail.has_slopes = at.slopes.is_some();
        for (along, slope) in detail.slopes.iter_mut().enumerate() {
            match at.slopes {
                None => {}
                Some(Slopes::Given(regs)) => self.all(&regs[along], slope),
                Some(Slopes::InQuad { axes, count }) => {
                    for (axis, slope) in slope.iter_mut().enumerate() {
                        let reg = if axis < count {
                            at.coordinates[axis]
                        } else {
                            Reg::ZERO
                        };
                        self.derivative(reg, axes[along], slope);
                    }
                }
            }
        }
    }

    /// The change of a float between the lanes that differ in one bit of their numbers.
    fn derivative(&self, reg: Reg, bit: u8, strip: &mut Strip<f32>) {
        #[inline(always)]
        fn across<const BIT: u8>(words: Lanes<u32>) -> Lanes<u32> {
            let (bit, value) = (usize::from(BIT), |lane: usize| f32::from_bits(words[lane]));
            each_lane(|lane| (value(lane | bit) - value(lane & !bit)).to_bits())
        }
        // With a constant bit it is two shuffles.
        match bit {
            QUAD_X => self.converted(reg, strip, across::<QUAD_X>),
            QUAD_Y => self.converted(reg, strip, across::<QUAD_Y>),
            _ => self.converted(reg, strip, across::<COMPUTE_QUAD_Y>),
        }
    }
}
