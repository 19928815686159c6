//! The texels that a filter takes along one axis, and what lies beyond the edges.

use super::strip::{Strip, Sweep};
use super::texels::OUTSIDE;
use crate::Wrap;
use crate::cpu::alu::{nearest_integer, select};

/// Indices and offsets up to this are so small that floats do exact arithmetic on them.
const NEAR: i32 = 1 << 20;

/// Stands in for an index that is not near, until that is worked out.
const FAR: i32 = i32::MIN;

/// Two neighbouring texels in each lane.
#[derive(Default)]
pub(super) struct Footprint {
    /// The texels along the axis, in each lane's level.
    pub(super) sizes: Strip<i32>,
    pub(super) indices: [Strip<i32>; 2],
    /// That of the second texel.
    pub(super) weights: Strip<f32>,
    /// Whether the second texel has any weight in any lane.
    pub(super) is_spread: bool,
    /// Whether either texel lay beyond an edge in any lane, before it was wrapped.
    pub(super) is_beyond: bool,
}

impl Footprint {
    /// Finds those around places, which are in texels unless they `are_normalized`. `reach` is a
    /// half in the lanes whose filter is linear. The others have zero, and take the nearest texel.
    pub(super) fn find(
        &mut self,
        sweep: Sweep,
        places: &Strip<f32>,
        are_normalized: bool,
        offsets: &Strip<i32>,
        reach: &Strip<f32>,
    ) {
        let (sizes, weights) = (&self.sizes, &mut self.weights);
        let [first, second] = &mut self.indices;
        let start = move |lane: usize| {
            places[lane] * select(are_normalized, sizes[lane] as f32, 1.0) - reach[lane]
        };
        sweep.set_three(
            (first, second, weights),
            #[inline(always)]
            move |lane| {
                let (start, offset) = (start(lane), offsets[lane]);
                let is_near = (start.abs() <= NEAR as f32) & (offset.unsigned_abs() <= NEAR as u32);
                let near = nearest_integer(start.floor()).wrapping_add(offset);
                let index = select(is_near, near, FAR);
                let fraction = start - start.floor();
                // An infinite place has NaN for its fraction.
                let has_weight = (reach[lane] > 0.0) & (fraction > 0.0);
                (index, index + 1, select(has_weight, fraction, 0.0))
            },
        );
        self.is_spread = weights[0] != 0.0 || sweep.any(|lane| weights[lane] != 0.0);
        self.is_beyond = sweep.any(|lane| first[lane] as u32 >= (sizes[lane] - 1) as u32);
        if self.is_beyond && sweep.any(|lane| first[lane] == FAR) {
            for lane in 0..sweep.lanes() {
                let index = i64::from(start(lane).floor() as i32) + i64::from(offsets[lane]);
                first[lane] = brought_near(index, sizes[lane]);
                second[lane] = first[lane] + 1;
            }
        }
    }

    /// Replaces each index by that of the texel which it stands for, or by [`OUTSIDE`].
    pub(super) fn wrap(&mut self, sweep: Sweep, mode: Wrap) {
        if !self.is_beyond {
            return;
        }
        let sizes = &self.sizes;
        let is_beyond = move |lane: usize, index: i32| index as u32 >= sizes[lane] as u32;
        let last = move |lane: usize| sizes[lane] - 1;
        let mirror = |index: i32| index.max(-1 - index);
        for indices in &mut self.indices {
            match mode {
                Wrap::ClampToEdge => {
                    sweep.update(indices, move |lane, index| index.max(0).min(last(lane)))
                }
                Wrap::MirrorClampToEdge => {
                    sweep.update(indices, move |lane, index| mirror(index).min(last(lane)));
                }
                Wrap::ClampToBorder => sweep.update(indices, move |lane, index| {
                    if is_beyond(lane, index) {
                        OUTSIDE
                    } else {
                        index
                    }
                }),
                Wrap::Repeat => {
                    sweep.update(indices, move |lane, index| modulo(index, sizes[lane]))
                }
                Wrap::MirroredRepeat => sweep.update(indices, move |lane, index| {
                    last(lane) - mirror(modulo(index, 2 * sizes[lane]) - sizes[lane])
                }),
            }
        }
    }
}

/// Moves a far index by whole periods of every wrap mode, to where it is still beyond the edge.
fn brought_near(index: i64, size: i32) -> i32 {
    let period = 2 * i64::from(size);
    match index.abs() <= NEAR.into() {
        true => index as i32,
        false => (index % period + 2 * period * index.signum()) as i32,
    }
}

/// `rem_euclid` of a near index. Processors divide floats in vectors, but not integers.
#[inline(always)]
fn modulo(index: i32, period: i32) -> i32 {
    index - nearest_integer((index as f32 / period as f32).floor()) * period
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cpu::alu::{Isa, Vectors};

    fn wrapped(mode: Wrap, place: f32, offset: i32, size: i32) -> [i32; 2] {
        let vectors = Vectors::at_most(Isa::detect());
        let sweep = Sweep { vectors, chunks: 1 };
        let mut footprint = Footprint::default();
        let (mut places, mut offsets) = (Strip::default(), Strip::default());
        footprint.sizes.fill(size);
        places.fill(place);
        offsets.fill(offset);
        footprint.find(sweep, &places, false, &offsets, &Strip::default());
        footprint.wrap(sweep, mode);
        footprint.indices.map(|lanes| lanes[0])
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
            let texel = |index| match wrapped(mode, index as f32, 0, 3)[0] {
                OUTSIDE => "-".to_owned(),
                inside => inside.to_string(),
            };
            assert_eq!((-4..7).map(texel).collect::<String>(), expected, "{mode:?}");
        }
    }

    #[test]
    fn far_places_and_offsets_wrap_as_whole_numbers_do() {
        let mut random = fastrand::Rng::with_seed(6);
        for _ in 0..2000 {
            let size = random.i32(1..=16_384);
            let place = (random.i32(..) >> random.u32(..16)) as f32;
            let offset = random.i32(..) >> random.u32(..32);
            let index = i64::from(place as i32) + i64::from(offset);
            let both = [index, index + 1];
            let repeated = both.map(|index| index.rem_euclid(size.into()) as i32);
            assert_eq!(wrapped(Wrap::Repeat, place, offset, size), repeated);
            let clamped = both.map(|index| index.clamp(0, (size - 1).into()) as i32);
            assert_eq!(wrapped(Wrap::ClampToEdge, place, offset, size), clamped);
        }
    }
}
