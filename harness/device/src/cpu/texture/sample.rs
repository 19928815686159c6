//! Sampling: the level of detail, wrapping, comparison and filtering.
//!
//! Weights have the full precision of a float, where hardware has about eight bits.

use super::cube::{self, Hit};
use super::{Level, View};
use crate::cpu::surface::Surface;
use crate::{Color, Filter, ImageKind, Numeric, Sampler, ViewShape, Wrap};

/// The most that a sampler's and a shader's bias together move the level of detail.
const MAX_BIAS: f32 = 16.0;

/// A view with its sampler.
pub(in crate::cpu) struct Texture<'a> {
    pub(super) view: &'a View,
    pub(super) sampler: &'a Sampler,
    pub(super) surfaces: &'a [Surface],
}

/// Where one invocation samples.
#[derive(Clone, Copy)]
pub(in crate::cpu) struct Lookup {
    /// With the layer last, and any projection done.
    pub(in crate::cpu) coordinates: [f32; 4],
    /// In texels.
    pub(in crate::cpu) offset: [i32; 3],
    pub(in crate::cpu) reference: Option<f32>,
}

/// What decides the level of detail.
#[derive(Clone, Copy)]
pub(in crate::cpu) struct Detail {
    /// How the coordinates change along x and y of the screen. Without them `bias` is the level.
    pub(in crate::cpu) slopes: Option<[[f32; 3]; 2]>,
    pub(in crate::cpu) bias: f32,
    pub(in crate::cpu) least: f32,
}

/// A lookup within one layer or face.
struct Point {
    /// From 0 to 1 along each of the view's axes.
    position: [f32; 3],
    /// The layer, or the first face of the cube.
    layer: u32,
    hit: Option<Hit>,
    lookup: Lookup,
}

impl Texture<'_> {
    #[inline(always)]
    pub(in crate::cpu) fn sample(&self, lookup: Lookup, detail: impl FnOnce() -> Detail) -> Color {
        let point = self.point(lookup);
        let sampler = self.sampler;
        let is_flat = sampler.mipmap.is_none() || self.view.levels.len() == 1;
        let lod = match sampler.unnormalized || (is_flat && sampler.minify == sampler.magnify) {
            true => 0.0,
            false => {
                let detail = detail();
                self.clamped(self.lod(&point, detail), detail)
            }
        };
        let filter = match lod > 0.0 {
            true => sampler.minify,
            false => sampler.magnify,
        };
        let level = self.level(lod);
        let in_level = |index: usize| self.filtered(&point, &self.view.levels[index], filter);
        let lower = level as usize;
        let color = mix(
            in_level(lower),
            || in_level(lower + 1),
            level - lower as f32,
        );
        self.view.swizzled(color)
    }

    /// One channel of one of the four texels that a linear filter would take from the first level.
    pub(in crate::cpu) fn gather(&self, lookup: Lookup, corner: [i64; 2], channel: u32) -> u32 {
        let point = self.point(lookup);
        let level = &self.view.levels[0];
        let [(x, _), (y, _), _] = self.footprint(&point, level, Filter::Linear);
        let texel = self.texel(&point, level, [x + corner[0], y + corner[1], 0], true);
        self.view.swizzled(texel).0[channel as usize % 4]
    }

    /// The level that would be sampled, and the level of detail before it is clamped.
    pub(in crate::cpu) fn query_lod(&self, lookup: Lookup, detail: Detail) -> Color {
        let lod = self.lod(&self.point(lookup), detail);
        Color::from_floats([self.level(self.clamped(lod, detail)), lod, 0.0, 0.0])
    }

    /// The axes of one layer or face.
    fn axes(&self) -> usize {
        match self.view.shape.kind() {
            ImageKind::D1 => 1,
            ImageKind::D2 | ImageKind::Cube => 2,
            ImageKind::D3 => 3,
        }
    }

    #[inline(always)]
    fn point(&self, lookup: Lookup) -> Point {
        let [s, t, r, q] = lookup.coordinates;
        let layers = self.view.levels[0].size[2];
        let nearest = |layer: f32, count: u32| (layer.round_ties_even() as u32).min(count - 1);
        let layer = match self.view.shape {
            ViewShape::D1Array => nearest(t, layers),
            ViewShape::D2Array => nearest(r, layers),
            ViewShape::CubeArray => 6 * nearest(q, layers / 6),
            _ => 0,
        };
        let hit = (self.view.shape.kind() == ImageKind::Cube).then(|| Hit::of([s, t, r]));
        Point {
            position: hit.as_ref().map_or([s, t, r], Hit::position),
            layer,
            hit,
            lookup,
        }
    }

    fn lod(&self, point: &Point, detail: Detail) -> f32 {
        let bounded = |bias: f32| bias.clamp(-MAX_BIAS, MAX_BIAS);
        let Some(slopes) = detail.slopes else {
            return detail.bias + bounded(self.sampler.lod_bias);
        };
        let [along_x, along_y] = slopes.map(|slope| {
            let slope = point.hit.as_ref().map_or(slope, |hit| hit.slope(slope));
            let sides = self.view.levels[0].size.into_iter().take(self.axes());
            let texels = sides.zip(slope).map(|(side, slope)| side as f32 * slope);
            texels.map(|texels| texels * texels).sum::<f32>()
        });
        // `max` drops a NaN, whose bits would differ between machines.
        let lod = 0.5 * libm::log2f(along_x.max(along_y));
        (lod + bounded(self.sampler.lod_bias + detail.bias)).max(f32::NEG_INFINITY)
    }

    fn clamped(&self, lod: f32, detail: Detail) -> f32 {
        let least = self.sampler.min_lod.max(detail.least);
        lod.max(least).min(self.sampler.max_lod)
    }

    /// The level for a level of detail. A fraction lies between two.
    #[inline(always)]
    fn level(&self, lod: f32) -> f32 {
        let last = (self.view.levels.len() - 1) as f32;
        let within = if lod > 0.0 { lod.min(last) } else { 0.0 };
        match self.sampler.mipmap {
            None => 0.0,
            Some(Filter::Linear) if !self.view.format.numeric().is_integer() => within,
            Some(_) => (within + 0.5).ceil() - 1.0,
        }
    }

    /// Along each axis, the first texel that a filter takes, and the weight of the next.
    #[inline(always)]
    fn footprint(&self, point: &Point, level: &Level, filter: Filter) -> [(i64, f32); 3] {
        let mut footprint = [(0, 0.0); 3];
        for (axis, part) in footprint.iter_mut().enumerate().take(self.axes()) {
            let texels = match self.sampler.unnormalized {
                true => point.position[axis],
                false => point.position[axis] * level.size[axis] as f32,
            };
            let (first, weight) = match filter {
                Filter::Nearest => (floor(texels), 0.0),
                Filter::Linear => {
                    let first = floor(texels - 0.5);
                    (first, (texels - 0.5 - first).max(0.0))
                }
            };
            let offset = point.lookup.offset[axis];
            *part = (i64::from(first as i32) + i64::from(offset), weight);
        }
        footprint
    }

    fn filtered(&self, point: &Point, level: &Level, filter: Filter) -> Color {
        if filter == Filter::Nearest || self.view.format.numeric().is_integer() {
            let [(x, _), (y, _), (z, _)] = self.footprint(point, level, Filter::Nearest);
            return self.texel(point, level, [x, y, z], false);
        }
        let [(x, across), (y, up), (z, deep)] = self.footprint(point, level, Filter::Linear);
        let texel = |x, y, z| self.texel(point, level, [x, y, z], true);
        let row = |y, z| mix(texel(x, y, z), || texel(x + 1, y, z), across);
        let slice = |z| mix(row(y, z), || row(y + 1, z), up);
        mix(slice(z), || slice(z + 1), deep)
    }

    /// The texel at a place that may lie beyond the edges, compared if there is a reference.
    fn texel(&self, point: &Point, level: &Level, at: [i64; 3], may_change_face: bool) -> Color {
        let face = point.hit.as_ref().map(|hit| hit.face);
        if let (Some(face), true) = (face, self.sampler.seamless) {
            return self.cube_texel(point, level, face, [at[0], at[1]], may_change_face);
        }
        let mut inside = [0, 0, point.layer + face.unwrap_or(0)];
        for axis in 0..self.axes() {
            match wrap(self.sampler.wrap[axis], at[axis], level.size[axis]) {
                Some(index) => inside[axis] = index,
                None => return self.compared(point, self.border()),
            }
        }
        self.stored(point, level, inside)
    }

    fn cube_texel(
        &self,
        point: &Point,
        level: &Level,
        face: u32,
        at: [i64; 2],
        may_change_face: bool,
    ) -> Color {
        let side = level.size[0];
        let of_face =
            |(face, [x, y]): (u32, [u32; 2])| self.stored(point, level, [x, y, point.layer + face]);
        let [x, y] = at.map(|index| index.clamp(-1, side.into()));
        let [near_x, near_y] = at.map(|index| index.clamp(0, i64::from(side) - 1));
        let own = || of_face((face, [near_x as u32, near_y as u32]));
        let beyond = |texel| of_face(cube::across_edge(face, texel, side));
        match (x == near_x, y == near_y) {
            _ if !may_change_face => own(),
            (true, true) => own(),
            (false, false) if self.view.format.numeric().is_integer() => own(),
            // Only three texels meet at a corner, and their mean stands in for the fourth.
            (false, false) => {
                let others = mix(beyond([x, near_y]), || beyond([near_x, y]), 0.5);
                mix(others, own, 1.0 / 3.0)
            }
            _ => beyond([x, y]),
        }
    }

    #[inline(always)]
    fn stored(&self, point: &Point, level: &Level, [x, y, layer]: [u32; 3]) -> Color {
        let bytes = self.surfaces[level.surface(layer)].texel(x, y);
        self.compared(point, self.view.decode(bytes))
    }

    /// The border colour, with the range and the channels of the format.
    fn border(&self) -> Color {
        let format = self.view.format;
        format.decode(format.encode(self.sampler.border).bytes(format))
    }

    #[inline(always)]
    fn compared(&self, point: &Point, texel: Color) -> Color {
        let Some((compare, reference)) = self.sampler.compare.zip(point.lookup.reference) else {
            return texel;
        };
        let reference = match self.view.format.numeric() {
            Numeric::Unorm => reference.clamp(0.0, 1.0),
            _ => reference,
        };
        let passes = compare.holds(reference, texel.floats()[0]);
        Color::from_floats([passes.into(), 0.0, 0.0, 1.0])
    }
}

/// `f32::floor` but for the sign of zero. That one is a library call without SSE4.1.
#[inline(always)]
fn floor(value: f32) -> f32 {
    const ALL_WHOLE: f32 = (1 << 23) as f32;
    let truncated = value as i32 as f32;
    match value.abs() < ALL_WHOLE {
        true => truncated - f32::from(truncated > value),
        false => value,
    }
}

/// The texel that an index stands for, or `None` for the border.
#[inline(always)]
fn wrap(mode: Wrap, index: i64, size: u32) -> Option<u32> {
    let size = i64::from(size);
    if (0..size).contains(&index) {
        return Some(index as u32);
    }
    let mirror = |index: i64| index.max(-1 - index);
    let index = match mode {
        Wrap::Repeat => index.rem_euclid(size),
        Wrap::MirroredRepeat => size - 1 - mirror(index.rem_euclid(2 * size) - size),
        Wrap::ClampToEdge => index.clamp(0, size - 1),
        Wrap::ClampToBorder => return None,
        Wrap::MirrorClampToEdge => mirror(index).min(size - 1),
    };
    Some(index as u32)
}

/// A weighted mean. A second colour that has no weight is never read, and equal channels stay so.
#[inline(always)]
fn mix(first: Color, second: impl FnOnce() -> Color, weight: f32) -> Color {
    if weight == 0.0 {
        return first;
    }
    let first = first.floats();
    let second = second().floats();
    Color::from_floats(std::array::from_fn(|channel| {
        let a = first[channel];
        let b = second[channel];
        match a * (1.0 - weight) + b * weight {
            _ if a == b => a,
            mean if mean.is_nan() => f32::from_bits(0x7fc0_0000),
            mean => mean,
        }
    }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn floor_is_that_of_the_library() {
        for size in [
            0.0,
            1e-45,
            0.5,
            1.0,
            8_388_607.5,
            8_388_608.0,
            3e9,
            f32::INFINITY,
        ] {
            assert_eq!([floor(size), floor(-size)], [size.floor(), (-size).floor()]);
        }
        assert!(floor(f32::NAN).is_nan());
    }

    #[test]
    fn each_wrap_mode_continues_a_row_of_three() {
        for (mode, expected) in [
            (Wrap::Repeat, "20120120120"),
            (Wrap::MirroredRepeat, "22100122100"),
            (Wrap::ClampToEdge, "00000122222"),
            (Wrap::ClampToBorder, "----012----"),
            (Wrap::MirrorClampToEdge, "22100122222"),
        ] {
            let texel = |index| wrap(mode, index, 3).map_or("-".into(), |it| it.to_string());
            assert_eq!((-4..7).map(texel).collect::<String>(), expected, "{mode:?}");
        }
    }
}
