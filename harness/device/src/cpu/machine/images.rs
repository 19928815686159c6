//! The instructions on images. Operands are fetched a chunk at a time, and texels lane by lane.

use std::cell::Cell;
use std::convert::identity;

use super::schedule::Batch;
use crate::Color;
use crate::cpu::alu::{Bits, CHUNK};
use crate::cpu::bytecode::{ImageRead, ImageWrite, LookupAt, Reading, Reg, TexelAt, Update};
use crate::cpu::texture::{Detail, Lookup, TexelIndex};

/// The texel of a filter's footprint that each component of a gather comes from.
const GATHERED: [[i64; 2]; 4] = [[0, 1], [1, 1], [1, 0], [0, 0]];

/// Gives a register's values in one chunk of lanes.
type Words<'a> = &'a dyn Fn(Reg) -> [u32; CHUNK];

impl Batch<'_> {
    pub(super) fn read_image(&mut self, read: &ImageRead) {
        let varies = Cell::new(false);
        let lane = self.active.lanes().next().unwrap_or(0);
        let mut colors = [Color::default(); CHUNK];
        let words = |reg| {
            varies.set(varies.get() || self.regs.uniform(reg).is_none());
            self.regs.chunk(reg, lane / CHUNK)
        };
        self.read_lanes(read, &words, Bits(1 << (lane % CHUNK)), &mut colors);
        let first = colors[lane % CHUNK];
        for (channel, value) in (0..).zip(first.0) {
            self.regs.set_uniform(read.dst.plus(channel), value);
        }
        if !varies.get() {
            return;
        }
        for chunk in self.regs.active_chunks() {
            // Lanes that do not read get this too, so that an even result stays uniform.
            let mut colors = [first; CHUNK];
            let lanes = Bits(self.active.chunk(chunk).into());
            self.read_lanes(read, &|reg| self.regs.chunk(reg, chunk), lanes, &mut colors);
            for channel in 0..4 {
                let values = std::array::from_fn(|lane| colors[lane].0[channel]);
                self.regs
                    .set_chunk(read.dst.plus(channel as u32), chunk, values);
            }
        }
    }

    /// What some lanes of a chunk read, given its registers. An empty slot gives zeros.
    fn read_lanes(
        &self,
        read: &ImageRead,
        words: Words<'_>,
        lanes: Bits,
        colors: &mut [Color; CHUNK],
    ) {
        let handles = words(read.handle);
        let surfaces = &self.memory.surfaces[..];
        let view = |lane: usize| self.handles.view(handles[lane]);
        let texture = |lane: usize| self.handles.texture(handles[lane], surfaces);
        let mut each = |color: &dyn Fn(usize) -> Option<Color>| {
            lanes.for_each(|lane| colors[lane] = color(lane).unwrap_or_default());
        };
        match read.reading {
            Reading::Sample(ref at) => {
                let lookup = at.lookups(words);
                let detail = at.details(words);
                each(&|lane| Some(texture(lane)?.sample(lookup(lane), || detail(lane))));
            }
            Reading::Lod(ref at) => {
                let lookup = at.lookups(words);
                let detail = at.details(words);
                each(&|lane| Some(texture(lane)?.query_lod(lookup(lane), detail(lane))));
            }
            Reading::Gather {
                ref at,
                channel,
                offsets,
            } => {
                let lookup = at.lookups(words);
                let channels = words(channel);
                let offsets = offsets.map(|all| all.map(|offset| offset.map(words)));
                each(&|lane| {
                    let texture = texture(lane)?;
                    Some(Color(std::array::from_fn(|component| {
                        let mut lookup = lookup(lane);
                        let mut corner = GATHERED[component];
                        if let Some(offsets) = &offsets {
                            let [x, y] = of_lane(&offsets[component], lane, u32::cast_signed);
                            lookup.offset = [x, y, 0];
                            corner = [0, 0];
                        }
                        texture.gather(lookup, corner, channels[lane])
                    })))
                });
            }
            Reading::Texel(at) => {
                let index = at.indices(words);
                each(&|lane| Some(view(lane)?.load(self.memory, index(lane))));
            }
            Reading::Size { level } => {
                let levels = words(level);
                each(&|lane| Some(Color(view(lane)?.size(levels[lane]))));
            }
            Reading::Levels => each(&|lane| Some(Color([view(lane)?.levels(); 4]))),
            Reading::Samples => each(&|lane| Some(Color([view(lane)?.samples; 4]))),
        }
    }

    pub(super) fn write_image(&mut self, write: &ImageWrite) {
        if let Some((dst, _)) = write.atomic {
            self.regs.zero(dst, 1);
        }
        let writers = self.writers();
        for chunk in self.regs.active_chunks() {
            let words = |reg| self.regs.chunk(reg, chunk);
            let handles = words(write.handle);
            let colors = write.src.map(words);
            let indices = write.at.indices(&words);
            for within in Bits(writers.chunk(chunk).into()) {
                let Some(view) = self.handles.view(handles[within]) else {
                    continue;
                };
                let index = indices(within);
                let lane = chunk * CHUNK + within;
                let mut color = Color(of_lane(&colors, within, identity));
                if let Some((dst, update)) = write.atomic {
                    let old = view.load(self.memory, index).0[0];
                    color.0[0] = self.updated_word(update, old, write.src[0], lane);
                    self.regs.set(dst, lane, old);
                }
                view.store(self.memory, index, color);
            }
        }
    }

    fn updated_word(&self, update: Update, old: u32, value: Reg, lane: usize) -> u32 {
        self.updated(update, old.into(), [value, Reg::ZERO], lane) as u32
    }
}

/// One lane of each of several registers.
#[inline(always)]
fn of_lane<T, const N: usize>(
    chunks: &[[u32; CHUNK]; N],
    lane: usize,
    convert: impl Fn(u32) -> T,
) -> [T; N] {
    std::array::from_fn(|index| convert(chunks[index][lane % CHUNK]))
}

impl TexelAt {
    fn indices(&self, words: Words<'_>) -> impl Fn(usize) -> TexelIndex + use<> {
        let coordinates = self.coordinates.map(words);
        let levels = words(self.level);
        let samples = words(self.sample);
        move |lane| TexelIndex {
            coordinates: of_lane(&coordinates, lane, identity),
            level: levels[lane],
            sample: samples[lane],
        }
    }
}

impl LookupAt {
    fn lookups(&self, words: Words<'_>) -> impl Fn(usize) -> Lookup + use<> {
        let coordinates = self.coordinates.map(words);
        let offsets = self.offset.map(words);
        let references = self.reference.map(words);
        move |lane| Lookup {
            coordinates: of_lane(&coordinates, lane, f32::from_bits),
            offset: of_lane(&offsets, lane, u32::cast_signed),
            reference: references.as_ref().map(|all| f32::from_bits(all[lane])),
        }
    }

    fn details(&self, words: Words<'_>) -> impl Fn(usize) -> Detail + use<> {
        let slopes = self.slopes.map(|both| both.map(|slope| slope.map(words)));
        let biases = words(self.bias);
        let least = self.min_lod.map(words);
        move |lane| {
            let slope = |slope| of_lane(slope, lane, f32::from_bits);
            Detail {
                slopes: slopes.as_ref().map(|[x, y]| [slope(x), slope(y)]),
                bias: f32::from_bits(biases[lane]),
                least: least
                    .as_ref()
                    .map_or(f32::NEG_INFINITY, |all| f32::from_bits(all[lane])),
            }
        }
    }
}
