//! The instructions on images, lane by lane.

use std::cell::Cell;

use super::schedule::Batch;
use crate::Color;
use crate::cpu::bytecode::{ImageRead, ImageWrite, LookupAt, Reading, Reg, TexelAt, Update};
use crate::cpu::texture::{Detail, Lookup, TexelIndex};

/// The texel of a filter's footprint that each component of a gather comes from.
const GATHERED: [[i64; 2]; 4] = [[0, 1], [1, 1], [1, 0], [0, 0]];

impl Batch<'_> {
    pub(super) fn read_image(&mut self, read: &ImageRead) {
        let varies = Cell::new(false);
        let first_lane = self.active.lanes().next().unwrap_or(0);
        let first = self.read_lane(read, &|reg| {
            varies.set(varies.get() || self.regs.uniform(reg).is_none());
            self.regs.get(reg, first_lane)
        });
        for (channel, value) in (0..).zip(first.0) {
            self.regs.set_uniform(read.dst.plus(channel), value);
        }
        // If the first lane looked only at uniform registers, so would every other.
        if !varies.get() {
            return;
        }
        for lane in self.active.lanes().skip(1) {
            let color = self.read_lane(read, &|reg| self.regs.get(reg, lane));
            for (channel, value) in (0..).zip(color.0) {
                self.regs.set(read.dst.plus(channel), lane, value);
            }
        }
    }

    /// What one lane reads, given its registers. An empty slot gives zeros.
    fn read_lane(&self, read: &ImageRead, get: &impl Fn(Reg) -> u32) -> Color {
        let (handle, surfaces) = (get(read.handle), &self.memory.surfaces[..]);
        let (view, texture) = (
            || self.handles.view(handle),
            || self.handles.texture(handle, surfaces),
        );
        let color = match read.reading {
            Reading::Sample(ref at) => {
                texture().map(|it| it.sample(at.lookup(get), || at.detail(get)))
            }
            Reading::Lod(ref at) => {
                texture().map(|it| it.query_lod(at.lookup(get), at.detail(get)))
            }
            Reading::Gather {
                ref at,
                channel,
                offsets,
            } => texture().map(|texture| {
                Color(std::array::from_fn(|component| {
                    let (mut lookup, mut corner) = (at.lookup(get), GATHERED[component]);
                    if let Some(offsets) = offsets {
                        let [x, y] = offsets[component].map(|reg| get(reg) as i32);
                        (lookup.offset, corner) = ([x, y, 0], [0, 0]);
                    }
                    texture.gather(lookup, corner, get(channel))
                }))
            }),
            Reading::Texel(at) => view().map(|view| view.load(surfaces, at.index(get))),
            Reading::Size { level } => view().map(|view| Color(view.size(get(level)))),
            Reading::Levels => view().map(|view| Color([view.levels(); 4])),
            Reading::Samples => view().map(|view| Color([view.samples; 4])),
        };
        color.unwrap_or_default()
    }

    pub(super) fn write_image(&mut self, write: &ImageWrite) {
        if let Some((dst, _)) = write.atomic {
            self.regs.zero(dst, 1);
        }
        for lane in self.writers().lanes() {
            let get = |reg| self.regs.get(reg, lane);
            let Some(view) = self.handles.view(get(write.handle)) else {
                continue;
            };
            let (index, mut color) = (write.at.index(&get), Color(write.src.map(get)));
            if let Some((dst, update)) = write.atomic {
                let old = view.load(&self.memory.surfaces, index).0[0];
                color.0[0] = self.updated_word(update, old, write.src[0], lane);
                self.regs.set(dst, lane, old);
            }
            view.store(&mut self.memory.surfaces, index, color);
        }
    }

    fn updated_word(&self, update: Update, old: u32, value: Reg, lane: usize) -> u32 {
        self.updated(update, false, [old, 0], [value, Reg::ZERO], lane)[0]
    }
}

impl TexelAt {
    fn index(&self, get: &impl Fn(Reg) -> u32) -> TexelIndex {
        TexelIndex {
            coordinates: self.coordinates.map(get),
            level: get(self.level),
            sample: get(self.sample),
        }
    }
}

impl LookupAt {
    fn lookup(&self, get: &impl Fn(Reg) -> u32) -> Lookup {
        let float = |reg| f32::from_bits(get(reg));
        Lookup {
            coordinates: self.coordinates.map(float),
            offset: self.offset.map(|reg| get(reg) as i32),
            reference: self.reference.map(float),
        }
    }

    fn detail(&self, get: &impl Fn(Reg) -> u32) -> Detail {
        let float = |reg| f32::from_bits(get(reg));
        Detail {
            slopes: self.slopes.map(|both| both.map(|slope| slope.map(float))),
            bias: float(self.bias),
            least: self.min_lod.map_or(f32::NEG_INFINITY, float),
        }
    }
}
