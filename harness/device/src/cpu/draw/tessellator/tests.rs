use std::collections::{BTreeMap, BTreeSet};

use super::*;

const SPACINGS: [Spacing; 3] = [
    Spacing::Equal,
    Spacing::FractionalEven,
    Spacing::FractionalOdd,
];

fn rules(domain: Domain, spacing: Spacing) -> Rules {
    Rules {
        domain,
        spacing,
        clockwise: false,
        point_mode: false,
    }
}

fn tessellate(rules: Rules, outer: [f32; 4], inner: [f32; 2]) -> Tessellator {
    let mut tessellator = Tessellator::default();
    tessellator.tessellate(rules, TessLevels { outer, inner });
    tessellator
}

/// The signed area of each triangle in (u, v).
fn areas(patch: &Tessellator) -> Vec<f64> {
    let area = |corners: &[u32]| {
        let [a, b, c] = [0, 1, 2].map(|nth| patch.points[corners[nth] as usize].map(f64::from));
        ((b[0] - a[0]) * (c[1] - a[1]) - (c[0] - a[0]) * (b[1] - a[1])) / 2.0
    };
    patch.indices.chunks(3).map(area).collect()
}

#[test]
fn levels_are_clamped_and_rounded_by_the_spacing() {
    for (level, segments) in [
        (f32::NAN, [1, 2, 1]),
        (0.2, [1, 2, 1]),
        (1.0, [1, 2, 1]),
        (1.1, [2, 2, 3]),
        (3.0, [3, 4, 3]),
        (4.0, [4, 4, 5]),
        (f32::INFINITY, [64, 64, 63]),
    ] {
        assert_eq!(SPACINGS.map(|s| round(s, level).1), segments, "{level}");
    }
}

#[test]
fn a_fractional_level_has_two_short_segments() {
    let lengths = |spacing, level| -> Vec<f32> {
        let cuts = divide(spacing, level);
        let length = |pair: &[u32]| ((pair[1] - pair[0]) as f32 / ONE as f32 * 1e3).round();
        cuts.windows(2).map(length).collect()
    };
    assert_eq!(lengths(Spacing::Equal, 3.2), [250.0; 4]);
    let even = [400.0, 100.0, 100.0, 400.0];
    assert_eq!(lengths(Spacing::FractionalEven, 2.5), even);
    let odd = [250.0, 125.0, 250.0, 125.0, 250.0];
    assert_eq!(lengths(Spacing::FractionalOdd, 4.0), odd);
}

#[test]
fn triangles_cover_the_domain_once_and_share_their_edges() {
    let levels = [1.0, 1.5, 2.0, 3.0, 4.7, 9.0, 64.0];
    for (domain, whole) in [(Domain::Triangles, 0.5), (Domain::Quads, 1.0)] {
        for spacing in SPACINGS {
            for pick in 0..levels.len().pow(2) {
                let level = |nth: usize| levels[(pick + nth * (pick / 7)) % 7];
                let outer = [0, 1, 2, 3].map(level);
                let inner = [4, 5].map(level);
                let patch = tessellate(rules(domain, spacing), outer, inner);
                let case = format!("{domain:?} {spacing:?} {outer:?} {inner:?}");
                let areas = areas(&patch);
                assert!(areas.iter().all(|&area| area > 0.0), "{case}");
                assert!((areas.iter().sum::<f64>() - whole).abs() < 1e-9, "{case}");

                // Only the segments of the outer edges have a triangle on one side alone.
                let mut uses = BTreeMap::new();
                for t in patch.indices.chunks(3) {
                    for (a, b) in [(t[0], t[1]), (t[1], t[2]), (t[2], t[0])] {
                        *uses.entry((a.min(b), a.max(b))).or_insert(0) += 1;
                    }
                }
                let edges = &outer[..if domain == Domain::Quads { 4 } else { 3 }];
                let border: u32 = edges.iter().map(|&level| round(spacing, level).1).sum();
                let single = uses.values().filter(|&&uses| uses == 1).count();
                assert_eq!(single, border as usize, "{case}");
            }
        }
    }
}

#[test]
fn each_outer_level_divides_its_own_edge() {
    let on_edge = |patch: &Tessellator, axis: usize, value: f32| {
        let points = patch.points.iter();
        points.filter(|point| point[axis] == value).count() - 1
    };
    let outer = [2.0, 3.0, 4.0, 5.0];
    let triangle = tessellate(rules(Domain::Triangles, Spacing::Equal), outer, [1.0; 2]);
    assert_eq!([0, 1, 2].map(|w| on_edge(&triangle, w, 0.0)), [2, 3, 4]);
    let quad = tessellate(rules(Domain::Quads, Spacing::Equal), outer, [1.0; 2]);
    let edges = [(0, 0.0), (1, 0.0), (0, 1.0), (1, 1.0)];
    assert_eq!(edges.map(|(a, v)| on_edge(&quad, a, v)), [2, 3, 4, 5]);
}

#[test]
fn inner_triangles_are_concentric() {
    let patch = tessellate(rules(Domain::Triangles, Spacing::Equal), [1.0; 4], [4.0; 2]);
    let in_twelfths = |point: &[f32; 3]| point.map(|weight| (weight * 12.0).round() as u32);
    let inside: BTreeSet<_> = patch.points[3..].iter().map(in_twelfths).collect();
    let corners = [[8, 2, 2], [2, 8, 2], [2, 2, 8]];
    let middles = [[5, 5, 2], [2, 5, 5], [5, 2, 5]];
    let expected = corners.into_iter().chain(middles).chain([[4, 4, 4]]);
    assert_eq!(inside, expected.collect());
    assert!(patch.points.iter().all(|&[u, v, w]| u + v + w == 1.0));
}

#[test]
fn isolines_leave_out_the_line_at_one() {
    let rules = rules(Domain::Isolines, Spacing::FractionalEven);
    let patch = tessellate(rules, [2.0, 1.0, 0.0, 0.0], [0.0; 2]);
    let line = |v| [0.0, 0.5, 1.0].map(|u| [u, v, 0.0]);
    assert_eq!(patch.points, [line(0.0), line(0.5)].concat());
    assert_eq!(patch.indices, [0, 1, 1, 2, 3, 4, 4, 5]);
}

#[test]
fn an_outer_level_that_is_not_positive_discards_the_patch() {
    for level in [0.0, -1.0, f32::NAN] {
        let outer = [1.0, 1.0, 1.0, level];
        let count = |domain| {
            let patch = tessellate(rules(domain, Spacing::Equal), outer, [1.0; 2]);
            patch.indices.len()
        };
        assert_eq!([Domain::Quads, Domain::Triangles].map(count), [0, 3]);
    }
}

#[test]
fn winding_and_point_mode_change_only_the_indices() {
    let mut rules = rules(Domain::Quads, Spacing::Equal);
    rules.clockwise = true;
    let patch = tessellate(rules, [3.0; 4], [3.0; 2]);
    assert_eq!(patch.indices.len(), 3 * 18);
    assert!(areas(&patch).iter().all(|&area| area < 0.0));
    rules.point_mode = true;
    let patch = tessellate(rules, [3.0; 4], [3.0; 2]);
    assert_eq!(patch.indices, Vec::from_iter(0..16));
}
