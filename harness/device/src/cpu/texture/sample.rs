//! Sampling: from the operands of a lookup to the texels around each lane's point.

use std::cell::Cell;

use super::View;
use super::cube::Hit;
use super::detail::Detail;
use super::filter::Filter;
use super::footprint::Footprint;
use super::strip::{Strip, Sweep};
use super::texels::{Channel, Colors, Survey, Words};
use crate::cpu::alu::{nearest_integer, select};
use crate::cpu::surface::Surface;
use crate::{ImageKind, Sampler, ViewShape};

/// The [reach](Footprint::find) of a linear filter.
const LINEAR: f32 = 0.5;

/// A view with its sampler, and the lanes that look at it.
pub(in crate::cpu) struct Texture<'a> {
    pub(in crate::cpu) view: &'a View,
    pub(in crate::cpu) sampler: &'a Sampler,
    pub(in crate::cpu) surfaces: &'a [Surface],
    pub(in crate::cpu) sweep: Sweep,
    /// Counts the [work](crate::cpu::work) that is done, which depends on the filters and on where lanes look.
    pub(in crate::cpu) spent: &'a Cell<u64>,
}

/// Where the lanes sample.
#[derive(Default)]
pub(in crate::cpu) struct Lookup {
    /// With the layer last, and any projection done.
    pub(in crate::cpu) coordinates: [Strip<f32>; 4],
    /// In texels.
    pub(in crate::cpu) offset: [Strip<i32>; 3],
    pub(in crate::cpu) reference: Strip<f32>,
    pub(in crate::cpu) has_reference: bool,
}

/// The strips that a lookup works in.
#[derive(Default)]
pub(in crate::cpu) struct Workspace {
    lod: Strip<f32>,
    /// The share of the second level.
    weights: Strip<f32>,
    around: Neighbourhood,
    pub(super) fetch: Fetch,
    /// For the second level, and the second texel along each axis or around a cube's corner.
    spare: [Colors; 4],
}

/// The texels around each lane's point, in one level.
#[derive(Default)]
pub(super) struct Neighbourhood {
    /// The layer, with the face of a cube.
    pub(super) layer: Strip<u32>,
    /// Where on its face of a cube the point is, from 0 to 1.
    on_face: [Strip<f32>; 2],
    pub(super) reach: Strip<f32>,
    level: Strip<u32>,
    pub(super) surface: Strip<u32>,
    /// Those of a seamless cube are not wrapped.
    pub(super) footprints: [Footprint; 3],
}

/// The places of texels, where the footprints alone do not give them, and their bytes.
#[derive(Default)]
pub(super) struct Fetch {
    pub(super) surface: Strip<u32>,
    pub(super) x: Strip<i32>,
    pub(super) y: Strip<i32>,
    pub(super) survey: Survey,
    /// One for each corner of a square.
    pub(super) words: [Words; 4],
}

impl Texture<'_> {
    /// `detail` is read only if the texture [needs it](Self::needs_detail).
    pub(in crate::cpu) fn sample(
        &self,
        lookup: &Lookup,
        detail: &Detail,
        space: &mut Workspace,
        colors: &mut Colors,
    ) {
        let Workspace {
            lod,
            weights,
            around,
            fetch,
            spare,
        } = space;
        let sweep = self.sweep;
        let reach = |filter| if self.mixes(filter) { LINEAR } else { 0.0 };
        let [far, near] = [self.sampler.minify, self.sampler.magnify].map(reach);
        if self.needs_detail() {
            self.find_lod(lookup, detail, lod);
            let (lod, levels) = (&*lod, self.levels(detail));
            sweep.set_three(
                (&mut around.reach, &mut around.level, weights),
                #[inline(always)]
                move |lane| {
                    let lod = levels.clamped(lane, lod[lane]);
                    let level = levels.chosen(lod);
                    let first = nearest_integer(level.floor()) as u32;
                    (select(lod > 0.0, far, near), first, level - level.floor())
                },
            );
        } else {
            around.reach.fill(near);
            around.level.fill(0);
        }
        self.find_layers(lookup, around);
        self.find_footprints(lookup, around);

        let channels = self.channels(lookup);
        let mut filter = Filter::new(self, lookup, around, fetch, channels);
        filter.set_constants(colors);
        filter.mean(self.axes(), 0, colors, spare);

        if self.needs_detail() && sweep.any(|lane| weights[lane] != 0.0) {
            sweep.update(&mut around.level, |lane, level| {
                level + u32::from(weights[lane] != 0.0)
            });
            self.find_footprints(lookup, around);
            let [upper, spare @ ..] = spare;
            let mut filter = Filter::new(self, lookup, around, fetch, channels);
            filter.mean(self.axes(), 0, upper, spare);
            filter.mix(colors, upper, weights);
        }
    }

    /// One channel of some of the four texels that a linear filter would take from the first level.
    /// A corner has a bit for each axis along which it is the second texel.
    pub(in crate::cpu) fn gather(
        &self,
        lookup: &Lookup,
        channel: u32,
        corners: &[usize],
        space: &mut Workspace,
        values: &mut [Strip<u32>],
    ) {
        let Workspace {
            around,
            fetch,
            spare,
            ..
        } = space;
        around.reach.fill(LINEAR);
        around.level.fill(0);
        self.find_layers(lookup, around);
        self.find_footprints(lookup, around);
        let channels = &[self.channels(lookup)[channel as usize % 4]];
        let mut filter = Filter::new(self, lookup, around, fetch, channels);
        for (&corner, values) in corners.iter().zip(values.chunks_mut(1)) {
            filter.set_constants(values);
            filter.mean(0, corner, values, spare);
        }
    }

    /// The level that would be sampled, and the level of detail before it is clamped.
    pub(in crate::cpu) fn query_lod(
        &self,
        lookup: &Lookup,
        detail: &Detail,
        Workspace { lod, .. }: &mut Workspace,
        [level, unclamped, ..]: &mut Colors,
    ) {
        self.find_lod(lookup, detail, lod);
        self.sweep.set(unclamped, |lane| lod[lane].to_bits());
        let levels = self.levels(detail);
        self.sweep.set(level, |lane| {
            levels.chosen(levels.clamped(lane, lod[lane])).to_bits()
        });
    }

    /// The axes of one layer or face.
    pub(super) fn axes(&self) -> usize {
        match self.view.shape.kind() {
            ImageKind::D1 => 1,
            ImageKind::D2 | ImageKind::Cube => 2,
            ImageKind::D3 => 3,
        }
    }

    pub(super) fn is_cube(&self) -> bool {
        self.view.shape.kind() == ImageKind::Cube
    }

    pub(super) fn is_seamless(&self) -> bool {
        self.is_cube() && self.sampler.seamless
    }

    /// Counts work for each chunk.
    pub(super) fn spend(&self, units: u64) {
        self.spent
            .set(self.spent.get() + units * self.sweep.chunks as u64);
    }

    /// Where each channel of the result comes from.
    fn channels(&self, lookup: &Lookup) -> &[Channel; 4] {
        match lookup.has_reference && self.sampler.compare.is_some() {
            true => &self.view.compared,
            false => &self.view.channels,
        }
    }

    fn find_layers(&self, lookup: &Lookup, around: &mut Neighbourhood) {
        let [s, t, r, q] = &lookup.coordinates;
        let layers = self.view.size[2];
        let nearest = |chosen: f32, count: u32| {
            nearest_integer(chosen.max(0.0).min((count - 1) as f32)) as u32
        };
        let Neighbourhood {
            layer,
            on_face: [across, up],
            ..
        } = around;
        match self.view.shape {
            ViewShape::D1Array | ViewShape::D2Array => {
                let chosen = &lookup.coordinates[self.axes()];
                self.sweep
                    .set(layer, move |lane| nearest(chosen[lane], layers));
            }
            ViewShape::Cube | ViewShape::CubeArray => self.sweep.set_three(
                (layer, across, up),
                #[inline(always)]
                move |lane| {
                    let hit = Hit::of([s[lane], t[lane], r[lane]]);
                    let [across, up] = hit.position();
                    (6 * nearest(q[lane], layers / 6) + hit.face, across, up)
                },
            ),
            _ => layer.fill(0),
        }
    }

    fn find_footprints(&self, lookup: &Lookup, around: &mut Neighbourhood) {
        let Self { view, sweep, .. } = *self;
        let (layer, level) = (&around.layer, &around.level);
        let strides = view.strides;
        match level.filling().zip(layer.filling()) {
            Some((level, layer)) => around.surface.fill(strides.surface(level, layer, 0)),
            None => sweep.set(&mut around.surface, move |lane| {
                strides.surface(level[lane], layer[lane], 0)
            }),
        }
        for (axis, footprint) in around.footprints.iter_mut().enumerate().take(self.axes()) {
            let side = view.side(axis);
            match level.filling() {
                Some(level) => footprint.sizes.fill(side(level) as i32),
                None => sweep.set(&mut footprint.sizes, move |lane| side(level[lane]) as i32),
            }
            let places = match self.is_cube() {
                true => &around.on_face[axis],
                false => &lookup.coordinates[axis],
            };
            let (are_normalized, offsets) = (!self.sampler.unnormalized, &lookup.offset[axis]);
            footprint.find(sweep, places, are_normalized, offsets, &around.reach);
            if !self.is_seamless() {
                footprint.wrap(sweep, self.sampler.wrap[axis]);
            }
        }
    }
}
