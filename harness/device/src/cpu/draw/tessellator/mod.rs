//! The tessellation primitive generator, by section 11.2.2 of the GL 4.6 specification.
//!
//! Coordinates are worked out in whole steps of 2⁻²⁴. Each is then exactly a float, and so is one
//! minus it, which is what the rules of invariance ask for: two patches that share an edge agree on
//! its vertices whichever way they run along it.

#[cfg(test)]
mod tests;

use crate::cpu::modes::{Domain, Spacing};
use crate::{TessLevels, limits};

/// The steps from 0 to 1.
const ONE: u32 = 1 << 24;

/// The specification's 1 + ε, which stands in for an inner level of 1 when there is an inside.
const JUST_OVER_ONE: f32 = 1.0 + 1.0 / 65_536.0;

/// What the shaders declare.
#[derive(Clone, Copy, Debug)]
pub(super) struct Rules {
    pub(super) domain: Domain,
    pub(super) spacing: Spacing,
    /// Whether triangles run clockwise, when `u` points right and `v` up.
    pub(super) clockwise: bool,
    pub(super) point_mode: bool,
}

impl Rules {
    /// The corners of each primitive.
    pub(super) fn corners(self) -> usize {
        match self.domain {
            _ if self.point_mode => 1,
            Domain::Isolines => 2,
            Domain::Triangles | Domain::Quads => 3,
        }
    }
}

/// The last patch that was tessellated.
#[derive(Default)]
pub(super) struct Tessellator {
    /// Each vertex's `TessCoord`.
    pub(super) points: Vec<[f32; 3]>,
    /// [`Rules::corners`] of the points for each primitive.
    pub(super) indices: Vec<u32>,
}

/// The points along each side of a triangle or rectangle, counter-clockwise. A side has both of its
/// corners, so a ring that has shrunk to a point has sides of one point.
type Ring = Vec<Vec<u32>>;

impl Tessellator {
    pub(super) fn tessellate(&mut self, rules: Rules, levels: TessLevels) {
        self.points.clear();
        self.indices.clear();
        let outer = match rules.domain {
            Domain::Isolines => &levels.outer[..2],
            Domain::Triangles => &levels.outer[..3],
            Domain::Quads => &levels.outer[..],
        };
        // A level that is NaN discards the patch too.
        if !outer.iter().all(|&level| level > 0.0) {
            return;
        }
        match rules.domain {
            Domain::Isolines => self.isolines(rules.spacing, levels),
            Domain::Triangles => self.triangles(rules.spacing, levels),
            Domain::Quads => self.quads(rules.spacing, levels),
        }
        if rules.point_mode {
            self.indices.clear();
            self.indices.extend(0..self.points.len() as u32);
        } else if rules.clockwise && rules.domain != Domain::Isolines {
            for triangle in self.indices.chunks_mut(3) {
                triangle.swap(1, 2);
            }
        }
    }

    fn point(&mut self, steps: [u32; 3]) -> u32 {
        self.points
            .push(steps.map(|steps| steps as f32 / ONE as f32));
        self.points.len() as u32 - 1
    }

    fn isolines(&mut self, spacing: Spacing, levels: TessLevels) {
        let along = divide(spacing, levels.outer[1]);
        for &v in before_end(&divide(Spacing::Equal, levels.outer[0])) {
            for &u in &along {
                let point = self.point([u, v, 0]);
                if u != 0 {
                    self.indices.extend([point - 1, point]);
                }
            }
        }
    }

    fn triangles(&mut self, spacing: Spacing, levels: TessLevels) {
        // Side 0 runs from u = 1 to v = 1, so it is the edge where w = 0.
        let edges = [2, 0, 1].map(|edge| divide(spacing, levels.outer[edge]));
        let on_side = |side: usize, along: u32, inset: u32| {
            let mut point = [ONE - along - inset, along - inset, 2 * inset];
            point.rotate_right(side);
            point
        };
        let mut ring = self.ring(&edges.each_ref().map(Vec::as_slice), |side, along| {
            on_side(side, along, 0)
        });
        if !is_undivided(spacing, &edges, &levels.inner[..1]) {
            let cuts = divide(spacing, inner_level(levels.inner[0]));
            let segments = cuts.len() - 1;
            for depth in 1..=segments / 2 {
                // A corner lies where the perpendiculars through the cuts nearest to it meet.
                let inset = cuts[depth] / 3;
                let cuts = &cuts[depth..=segments - depth];
                let inner = match cuts {
                    &[centre] => vec![vec![self.point(on_side(0, centre, inset))]; 3],
                    _ => self.ring(&[cuts; 3], |side, along| on_side(side, along, inset)),
                };
                self.stitch(&ring, &inner);
                ring = inner;
            }
        }
        if ring[0].len() == 2 {
            self.indices.extend(ring.iter().map(|side| side[0]));
        }
    }

    fn quads(&mut self, spacing: Spacing, levels: TessLevels) {
        // Side 0 runs from the origin along u, so it is the edge where v = 0.
        let edges = [1, 2, 3, 0].map(|edge| divide(spacing, levels.outer[edge]));
        let border = self.ring(&edges.each_ref().map(Vec::as_slice), |side, along| {
            let back = ONE - along;
            [[along, 0, 0], [ONE, along, 0], [back, ONE, 0], [0, back, 0]][side]
        });
        if is_undivided(spacing, &edges, &levels.inner) {
            return self.cell(std::array::from_fn(|side| border[side][0]));
        }
        let [us, vs] = levels
            .inner
            .map(|level| divide(spacing, inner_level(level)));
        let us = &before_end(&us)[1..];
        let vs = &before_end(&vs)[1..];
        let first = self.points.len();
        for &v in vs {
            for &u in us {
                self.point([u, v, 0]);
            }
        }
        let at = |column: usize, row: usize| (first + row * us.len() + column) as u32;
        let right = us.len() - 1;
        let top = vs.len() - 1;
        for y in 0..top {
            for x in 0..right {
                self.cell([at(x, y), at(x + 1, y), at(x + 1, y + 1), at(x, y + 1)]);
            }
        }
        let inner = vec![
            (0..=right).map(|x| at(x, 0)).collect(),
            (0..=top).map(|y| at(right, y)).collect(),
            (0..=right).rev().map(|x| at(x, top)).collect(),
            (0..=top).rev().map(|y| at(0, y)).collect(),
        ];
        self.stitch(&border, &inner);
    }

    fn cell(&mut self, [a, b, c, d]: [u32; 4]) {
        self.indices.extend([a, b, c, a, c, d]);
    }

    /// Makes the points of a ring, from the cuts of each side and the place of a cut on a side.
    fn ring(&mut self, cuts: &[&[u32]], place: impl Fn(usize, u32) -> [u32; 3]) -> Ring {
        let mut ring = Ring::new();
        for (side, cuts) in cuts.iter().enumerate() {
            let points = before_end(cuts).iter();
            ring.push(points.map(|&cut| self.point(place(side, cut))).collect());
        }
        for side in 0..ring.len() {
            let next_corner = ring[(side + 1) % ring.len()][0];
            ring[side].push(next_corner);
        }
        ring
    }

    /// Fills the space between two rings with one triangle for each segment of either.
    fn stitch(&mut self, outer: &Ring, inner: &Ring) {
        for (outer, inner) in outer.iter().zip(inner) {
            let outer_end = outer.len() - 1;
            let inner_end = inner.len() - 1;
            let mut i = 0;
            let mut j = 0;
            while i < outer_end || j < inner_end {
                // Take the segment whose middle comes first. The inner side starts one segment in.
                let outer_is_behind = (2 * i + 1) * (inner_end + 2) <= (2 * j + 3) * outer_end;
                if j == inner_end || (i < outer_end && outer_is_behind) {
                    self.indices.extend([outer[i], outer[i + 1], inner[j]]);
                    i += 1;
                } else {
                    self.indices.extend([outer[i], inner[j + 1], inner[j]]);
                    j += 1;
                }
            }
        }
    }
}

fn before_end(cuts: &[u32]) -> &[u32] {
    &cuts[..cuts.len() - 1]
}

/// Whether every level gives one segment, so that the domain stays whole.
fn is_undivided(spacing: Spacing, edges: &[Vec<u32>], inner: &[f32]) -> bool {
    edges.iter().all(|cuts| cuts.len() == 2)
        && inner.iter().all(|&level| round(spacing, level).1 == 1)
}

fn inner_level(level: f32) -> f32 {
    if level > 1.0 { level } else { JUST_OVER_ONE }
}

/// The clamped level, and its number of segments.
fn round(spacing: Spacing, level: f32) -> (f32, u32) {
    let most = limits::TESSELLATION_LEVEL as f32;
    // Unlike `clamp`, this takes NaN to the least level.
    let between = |least: f32, most: f32| level.max(least).min(most);
    match spacing {
        Spacing::Equal => {
            let whole = between(1.0, most).ceil();
            (whole, whole as u32)
        }
        Spacing::FractionalEven => {
            let level = between(2.0, most);
            (level, (level.ceil() as u32).next_multiple_of(2))
        }
        Spacing::FractionalOdd => {
            let level = between(1.0, most - 1.0);
            (level, level.ceil() as u32 | 1)
        }
    }
}

/// The ends of an edge's segments, from 0 to [`ONE`] and symmetric about the middle.
///
/// All segments are `1 / level` long but two shorter ones, which lie on either side of the middle
/// vertex or segment.
fn divide(spacing: Spacing, level: f32) -> Vec<u32> {
    let (level, segments) = round(spacing, level);
    let step = f64::from(ONE) / f64::from(level);
    let from_start = |cut: u32| match segments - 2 * cut {
        0 => ONE / 2,
        1 => ((f64::from(ONE) - step) / 2.0).round() as u32,
        _ => (f64::from(cut) * step).round() as u32,
    };
    (0..=segments)
        .map(|cut| match 2 * cut <= segments {
            true => from_start(cut),
            false => ONE - from_start(segments - cut),
        })
        .collect()
}
