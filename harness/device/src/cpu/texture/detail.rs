//! The level of detail, and the levels and the filter that it chooses.

use super::cube::Hit;
use super::sample::{Lookup, Texture};
use super::strip::Strip;
use crate::Filter;
use crate::cpu::alu::select;
use crate::cpu::work;

/// The most that a sampler's and a shader's bias together move the level of detail.
const MAX_BIAS: f32 = 16.0;

/// What a shader says of the level of detail.
#[derive(Default)]
pub(in crate::cpu) struct Detail {
    /// How the coordinates change along x and y of the screen.
    pub(in crate::cpu) slopes: [[Strip<f32>; 3]; 2],
    /// Without them `bias` is the level.
    pub(in crate::cpu) has_slopes: bool,
    pub(in crate::cpu) bias: Strip<f32>,
    pub(in crate::cpu) least: Strip<f32>,
}

impl Texture<'_> {
    /// Whether the level of detail has any say in a sample.
    pub(in crate::cpu) fn needs_detail(&self) -> bool {
        let sampler = self.sampler;
        let is_flat = sampler.mipmap.is_none() || self.view.levels == 1;
        !(sampler.unnormalized || (is_flat && sampler.minify == sampler.magnify))
    }

    /// Sets `lod` to the level of detail before it is clamped.
    pub(super) fn find_lod(&self, lookup: &Lookup, detail: &Detail, lod: &mut Strip<f32>) {
        let bounded = |bias: f32| bias.clamp(-MAX_BIAS, MAX_BIAS);
        let own_bias = self.sampler.lod_bias;
        let bias = &detail.bias;
        if !detail.has_slopes {
            return self
                .sweep
                .set(lod, move |lane| bias[lane] + bounded(own_bias));
        }
        self.spend(work::DETAIL);
        self.find_squared_scale(lookup, detail, lod);
        // `max` drops a NaN, whose bits would differ between machines.
        self.sweep.update(
            lod,
            #[inline(always)]
            move |lane, scale| {
                (0.5 * log2(scale) + bounded(own_bias + bias[lane])).max(f32::NEG_INFINITY)
            },
        );
    }

    /// The square of the length in texels of the longer slope.
    fn find_squared_scale(&self, lookup: &Lookup, detail: &Detail, scale: &mut Strip<f32>) {
        let [width, height, depth] = self.view.size.map(|side| side as f32);
        let [s, t, r, _] = &lookup.coordinates;
        let [along_x, along_y] = &detail.slopes;
        let square = |side: f32, slope: f32| (side * slope) * (side * slope);
        if self.is_cube() {
            return self.sweep.set(
                scale,
                #[inline(always)]
                move |lane| {
                    let hit = Hit::of([s[lane], t[lane], r[lane]]);
                    let at = |[ds, dt, dr]: &[Strip<f32>; 3]| [ds[lane], dt[lane], dr[lane]];
                    let length =
                        |[across, up]: [f32; 2]| square(width, across) + square(height, up);
                    length(hit.slope(at(along_x))).max(length(hit.slope(at(along_y))))
                },
            );
        }
        let axes = self.axes();
        self.sweep.set(
            scale,
            #[inline(always)]
            move |lane| {
                let length = |[ds, dt, dr]: &[Strip<f32>; 3]| {
                    let up = select(axes > 1, square(height, dt[lane]), 0.0);
                    let deep = select(axes > 2, square(depth, dr[lane]), 0.0);
                    square(width, ds[lane]) + up + deep
                };
                length(along_x).max(length(along_y))
            },
        );
    }

    pub(super) fn levels<'a>(&self, detail: &'a Detail) -> Levels<'a> {
        let sampler = self.sampler;
        Levels {
            own_least: &detail.least,
            least: sampler.min_lod,
            most: sampler.max_lod,
            last: sampler.mipmap.map_or(0, |_| self.view.levels - 1) as f32,
            are_mixed: sampler.mipmap.is_some_and(|filter| self.mixes(filter)),
        }
    }

    /// Whether a filter takes a mean. Integers have none.
    pub(super) fn mixes(&self, filter: Filter) -> bool {
        filter == Filter::Linear && !self.view.format.numeric().is_integer()
    }
}

/// How a level of detail chooses among the levels of a texture.
#[derive(Clone, Copy)]
pub(super) struct Levels<'a> {
    /// The shader's bound on the level of detail, and the sampler's.
    own_least: &'a Strip<f32>,
    least: f32,
    most: f32,
    last: f32,
    are_mixed: bool,
}

impl Levels<'_> {
    #[inline(always)]
    pub(super) fn clamped(self, lane: usize, lod: f32) -> f32 {
        lod.max(self.least.max(self.own_least[lane])).min(self.most)
    }

    /// The level for a clamped level of detail. A fraction lies between two.
    #[inline(always)]
    pub(super) fn chosen(self, lod: f32) -> f32 {
        let within = select(lod > 0.0, lod.min(self.last), 0.0);
        select(self.are_mixed, within, (within + 0.5).ceil() - 1.0)
    }
}

/// The logarithm of a float that is not negative, by the method of FreeBSD's `log2f`.
///
/// It has no branches, so that it vectorises. Stored outputs depend on each rounding in it.
#[inline(always)]
fn log2(x: f32) -> f32 {
    const MANTISSA_BITS: u32 = f32::MANTISSA_DIGITS - 1;
    const LOW_END: u32 = std::f32::consts::FRAC_1_SQRT_2.to_bits();
    /// 1 / ln 2, as a float of few bits and the rest.
    const SCALE: [f32; 2] = [f32::from_bits(0x3fb8_b000), f32::from_bits(0xb938_9ad4)];
    /// Nearly 2/3, 2/5, 2/7 and 2/9, of the series for 2·atanh(s).
    const TERMS: [f32; 4] = [0.666_666_6, 0.400_009_72, 0.284_987_87, 0.242_790_79];

    // Splits `x` into a power of two and a factor `1 + f` between √½ and √2.
    let is_subnormal = x < f32::MIN_POSITIVE;
    let normal = x * select(is_subnormal, (1 << 25) as f32, 1.0);
    let above_low_end = normal.to_bits().wrapping_sub(LOW_END);
    let exponent = (above_low_end as i32 >> MANTISSA_BITS) - select(is_subnormal, 25, 0);
    let f = f32::from_bits(LOW_END + above_low_end % (1 << MANTISSA_BITS)) - 1.0;

    let s = f / (2.0 + f);
    let (s2, s4) = (s * s, (s * s) * (s * s));
    let tail = s2 * (TERMS[0] + s4 * TERMS[2]) + s4 * (TERMS[1] + s4 * TERMS[3]);
    // ln(1 + f) is in two parts, so that the product of the two large ones is exact.
    let half_square = 0.5 * f * f;
    let high = f32::from_bits((f - half_square).to_bits() & !0xfff);
    let low = f - high - half_square + s * (half_square + tail);
    let ordinary = (low + high) * SCALE[1] + low * SCALE[0] + high * SCALE[0] + exponent as f32;

    let logarithm = select(x < f32::INFINITY, ordinary, x);
    select(x == 0.0, f32::NEG_INFINITY, logarithm)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_logarithm_has_the_bits_of_libm() {
        let spread = (0..f32::INFINITY.to_bits()).step_by(10_007);
        let edges = [1.0, 2.0, f32::MIN_POSITIVE, f32::MAX, f32::INFINITY];
        for x in spread.map(f32::from_bits).chain(edges) {
            assert_eq!(log2(x).to_bits(), libm::log2f(x).to_bits(), "{x:e}");
        }
        assert!(log2(f32::NAN).is_nan());
    }
}
