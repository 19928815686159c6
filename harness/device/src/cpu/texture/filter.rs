//! Filtering: reading the texels around a point, comparing them and taking their mean.
//!
//! Weights have the full precision of a float, where hardware has about eight bits.

use super::cube;
use super::sample::{Fetch, Lookup, Neighbourhood, Texture};
use super::strip::Strip;
use super::texels::{Channel, Colors, OUTSIDE, Places, Survey, Words, unorm8};
use crate::cpu::alu::{canonical_bits, select};
use crate::cpu::work;
use crate::{Compare, Numeric, Texel, Wrap};

/// Reads and mixes some channels of the texels of a neighbourhood.
pub(super) struct Filter<'a> {
    texture: &'a Texture<'a>,
    lookup: &'a Lookup,
    around: &'a Neighbourhood,
    fetch: &'a mut Fetch,
    /// Each gives one strip of a result.
    channels: &'a [Channel],
}

impl<'a> Filter<'a> {
    pub(super) fn new(
        texture: &'a Texture<'a>,
        lookup: &'a Lookup,
        around: &'a Neighbourhood,
        fetch: &'a mut Fetch,
        channels: &'a [Channel],
    ) -> Self {
        Self {
            texture,
            lookup,
            around,
            fetch,
            channels,
        }
    }

    /// Sets the channels that no texel has a say in. All that follows passes over them.
    pub(super) fn set_constants(&self, colors: &mut [Strip<u32>]) {
        for (channel, values) in self.channels.iter().zip(colors) {
            if let Channel::Constant(value) = *channel {
                values.fill(value);
            }
        }
    }

    /// The mean of the texels that differ from `corner` along the first so many axes alone.
    pub(super) fn mean(
        &mut self,
        axes: usize,
        corner: usize,
        colors: &mut [Strip<u32>],
        spare: &mut [Colors],
    ) {
        let [across, up, _] = &self.around.footprints;
        let crosses_edges = self.texture.is_seamless() && (across.is_beyond || up.is_beyond);
        if axes == 2 && across.is_spread && up.is_spread && !crosses_edges {
            return self.square(corner, colors, &mut spare[0]);
        }
        let Some(axis) = axes.checked_sub(1) else {
            if crosses_edges {
                return self.cube_texel(corner, colors, &mut spare[0]);
            }
            self.load(corner, 0);
            return self.decode(colors);
        };
        self.mean(axis, corner, colors, spare);
        let footprint = &self.around.footprints[axis];
        if let (true, [others, spare @ ..]) = (footprint.is_spread, spare) {
            self.mean(axis, corner | (1 << axis), others, spare);
            self.mix(colors, others, &footprint.weights);
        }
    }

    /// The same for two axes, in one loop for each channel.
    fn square(&mut self, corner: usize, colors: &mut [Strip<u32>], decoded: &mut Colors) {
        for within in 0..4 {
            self.load(corner | within, within);
        }
        let comparison = self.comparison();
        for (channel, values) in self.channels.iter().zip(colors) {
            if let Channel::Constant(_) = channel {
                continue;
            }
            if let (Some((word, shift)), None) = (channel.as_unorm8(), comparison) {
                let words = self.fetch.words.each_ref().map(|words| &words[word]);
                let value = move |_, word: u32| unorm8((word >> shift) & 0xff);
                self.mix_square(words, values, value, finite_mix);
                continue;
            }
            for (words, decoded) in self.fetch.words.iter().zip(&mut *decoded) {
                channel.decode(self.texture.sweep, words, decoded);
            }
            match comparison {
                Some(comparison) => {
                    let answer = move |lane, depth| comparison.answer(lane, depth);
                    self.mix_square(decoded.each_ref(), values, answer, finite_mix);
                }
                None => self.mix_square(decoded.each_ref(), values, |_, value| value, mix),
            }
        }
    }

    /// Mixes what `value` makes of each lane's word at the four corners.
    #[inline(always)]
    fn mix_square(
        &self,
        [a, b, c, d]: [&Strip<u32>; 4],
        means: &mut Strip<u32>,
        value: impl Fn(usize, u32) -> u32,
        mix: impl Fn(u32, u32, f32) -> u32,
    ) {
        let [across, up] = [0, 1].map(|axis| &self.around.footprints[axis].weights);
        self.texture.sweep.set(
            means,
            #[inline(always)]
            move |lane| {
                let first = mix(value(lane, a[lane]), value(lane, b[lane]), across[lane]);
                let second = mix(value(lane, c[lane]), value(lane, d[lane]), across[lane]);
                mix(first, second, up[lane])
            },
        );
    }

    fn indices(around: &Neighbourhood, corner: usize) -> [&Strip<i32>; 3] {
        [0, 1, 2].map(|axis| &around.footprints[axis].indices[(corner >> axis) & 1])
    }

    /// Reads the texel at a corner into one of [`Fetch::words`].
    fn load(&mut self, corner: usize, into: usize) {
        let sweep = self.texture.sweep;
        let Fetch {
            surface: slice,
            y: row,
            survey,
            words,
            ..
        } = self.fetch;
        let [x, mut y, z] = Self::indices(self.around, corner);
        let mut surface = &self.around.surface;
        match self.texture.axes() {
            1 => {
                row.fill(0);
                y = row;
            }
            2 => {}
            _ => {
                sweep.set(slice, move |lane| surface[lane] + z[lane].max(0) as u32);
                sweep.set(row, move |lane| select(z[lane] < 0, OUTSIDE, y[lane]));
                surface = slice;
                y = row;
            }
        }
        let places = Places { surface, x, y };
        self.texture.load(places, survey, &mut words[into]);
    }

    /// Reads and converts the texel at a corner in a cube, where a linear filter finds the next
    /// face beyond an edge.
    fn cube_texel(&mut self, corner: usize, colors: &mut [Strip<u32>], others: &mut Colors) {
        let Self {
            texture, around, ..
        } = *self;
        let [x, y, _] = Self::indices(around, corner);
        let sizes = &around.footprints[0].sizes;
        let is_beyond = move |lane: usize, index: &Strip<i32>| {
            (around.reach[lane] > 0.0) & (index[lane] as u32 >= sizes[lane] as u32)
        };
        let has_mean = !texture.view.format.numeric().is_integer();
        let is_corner = move |lane| is_beyond(lane, x) & is_beyond(lane, y);
        self.across_edges(x, y, colors, |lane| match is_corner(lane) {
            true => [has_mean, false],
            false => [is_beyond(lane, x), is_beyond(lane, y)],
        });
        // Only three texels meet at a corner, and their mean stands in for the fourth.
        if has_mean && texture.sweep.any(is_corner) {
            let mut weights = Strip::default();
            for (crosses, weight) in [(true, 0.5), (false, 1.0 / 3.0)] {
                self.across_edges(x, y, others, |lane| [false, crosses && is_corner(lane)]);
                texture.sweep.set(&mut weights, move |lane| {
                    select(is_corner(lane), weight, 0.0)
                });
                self.mix(colors, others, &weights);
            }
        }
    }

    /// Reads the nearest texel of each lane's face, or the next beyond it along an axis that it `crosses`.
    fn across_edges(
        &mut self,
        x: &Strip<i32>,
        y: &Strip<i32>,
        colors: &mut [Strip<u32>],
        crosses: impl Fn(usize) -> [bool; 2],
    ) {
        let Self {
            texture, around, ..
        } = *self;
        let Fetch {
            surface,
            x: column,
            y: row,
            survey,
            words,
        } = self.fetch;
        let sweep = texture.sweep;
        let sizes = &around.footprints[0].sizes;
        sweep.set(surface, move |lane| around.surface[lane]);
        for (near, index) in [(&mut *column, x), (&mut *row, y)] {
            sweep.set(near, move |lane| index[lane].max(0).min(sizes[lane] - 1));
        }
        if sweep.any(|lane| (column[lane] != x[lane]) | (row[lane] != y[lane])) {
            texture.spend(work::CUBE_EDGE);
            for lane in 0..sweep.lanes() {
                let beyond = |index: i32| index.clamp(-1, sizes[lane]);
                let texel = match crosses(lane) {
                    [true, _] => [beyond(x[lane]), row[lane]],
                    [_, true] => [column[lane], beyond(y[lane])],
                    _ => continue,
                };
                let face = around.layer[lane] % 6;
                let (next, texel) = cube::across_edge(face, texel, sizes[lane]);
                surface[lane] = surface[lane] - face + next;
                [column[lane], row[lane]] = texel;
            }
        }
        let (x, y) = (&*column, &*row);
        texture.load(Places { surface, x, y }, survey, &mut words[0]);
        self.decode(colors);
    }

    /// Converts the texels that were loaded first, and compares them if there is a reference.
    fn decode(&self, colors: &mut [Strip<u32>]) {
        let sweep = self.texture.sweep;
        for (channel, values) in self.channels.iter().zip(colors) {
            if let Channel::Constant(_) = channel {
                continue;
            }
            channel.decode(sweep, &self.fetch.words[0], values);
            if let Some(comparison) = self.comparison() {
                sweep.update(values, move |lane, depth| comparison.answer(lane, depth));
            }
        }
    }

    fn comparison(&self) -> Option<Comparison<'_>> {
        let Texture { view, sampler, .. } = self.texture;
        let compare = sampler.compare.filter(|_| self.lookup.has_reference)?;
        let numeric = view.format.numeric();
        Some(Comparison::new(compare, &self.lookup.reference, numeric))
    }

    /// Moves colours towards others.
    pub(super) fn mix(&self, colors: &mut [Strip<u32>], others: &Colors, weights: &Strip<f32>) {
        for ((channel, values), others) in self.channels.iter().zip(colors).zip(others) {
            if let Channel::Stored(_) = channel {
                let mixed = move |lane: usize, first| mix(first, others[lane], weights[lane]);
                self.texture.sweep.update(values, mixed);
            }
        }
    }
}

/// Moves a float towards another. Without weight, or if they are equal, it stays as it is.
#[inline(always)]
fn mix(first: u32, second: u32, weight: f32) -> u32 {
    let [a, b] = [f32::from_bits(first), f32::from_bits(second)];
    let mean = canonical_bits(a * (1.0 - weight) + b * weight);
    select((weight == 0.0) | (a == b), first, mean)
}

/// The same for floats from 0 to 1, which need less care.
#[inline(always)]
fn finite_mix(first: u32, second: u32, weight: f32) -> u32 {
    let mean = f32::from_bits(first) * (1.0 - weight) + f32::from_bits(second) * weight;
    select(first == second, first, mean.to_bits())
}

/// The comparison of each lane's reference with a depth.
#[derive(Clone, Copy)]
struct Comparison<'a> {
    references: &'a Strip<f32>,
    /// What the references are clamped to.
    range: [f32; 2],
    /// For a lesser, an equal, a greater and an unordered reference.
    answers: [u32; 4],
}

impl<'a> Comparison<'a> {
    fn new(compare: Compare, references: &'a Strip<f32>, depths: Numeric) -> Self {
        let answer = |reference| f32::from(compare.holds(reference, 1.0)).to_bits();
        Self {
            references,
            range: match depths {
                Numeric::Unorm => [0.0, 1.0],
                _ => [f32::NEG_INFINITY, f32::INFINITY],
            },
            answers: [0.0, 1.0, 2.0, f32::NAN].map(answer),
        }
    }

    #[inline(always)]
    fn answer(self, lane: usize, depth: u32) -> u32 {
        let ([least, most], depth) = (self.range, f32::from_bits(depth));
        let reference = self.references[lane];
        let reference = select(reference < least, least, reference);
        let reference = select(reference > most, most, reference);
        let [less, equal, greater, unordered] = self.answers;
        let answer = select(reference < depth, less, unordered);
        let answer = select(reference == depth, equal, answer);
        select(reference > depth, greater, answer)
    }
}

impl Texture<'_> {
    fn load(&self, places: Places<'_>, survey: &mut Survey, words: &mut Words) {
        self.spend(work::TEXELS);
        // As a texel, the border has the range and the channels of the format.
        let border = self.sampler.wrap.contains(&Wrap::ClampToBorder).then(|| {
            let bits = self.view.format.encode(self.sampler.border).to_bits();
            Texel::from_bits(bits << (8 * self.view.bytes.start))
        });
        places.load(self.sweep, self.surfaces, border, survey, words);
    }
}
