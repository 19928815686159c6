//! The faces of a cube map, and the directions that point at them.

/// For each face, the axis and the sign of its s, its t and its outward normal.
const FACES: [[(usize, f32); 3]; 6] = [
    [(2, -1.0), (1, -1.0), (0, 1.0)],
    [(2, 1.0), (1, -1.0), (0, -1.0)],
    [(0, 1.0), (2, 1.0), (1, 1.0)],
    [(0, 1.0), (2, -1.0), (1, -1.0)],
    [(0, 1.0), (1, -1.0), (2, 1.0)],
    [(0, -1.0), (1, -1.0), (2, -1.0)],
];

/// A direction, in the frame of the face that it points at.
pub(super) struct Hit {
    pub(super) face: u32,
    local: [f32; 3],
}

impl Hit {
    /// A tie goes to z, and then to y.
    pub(super) fn of(direction: [f32; 3]) -> Self {
        let [x, y, z] = direction.map(f32::abs);
        let major = if z >= x && z >= y {
            2
        } else {
            usize::from(y >= x)
        };
        let face = 2 * major as u32 + u32::from(direction[major] < 0.0);
        Self {
            face,
            local: in_frame(face, direction),
        }
    }

    /// Where on the face it lands, from 0 to 1.
    pub(super) fn position(&self) -> [f32; 3] {
        let [s, t, normal] = self.local;
        [0.5 * (s / normal) + 0.5, 0.5 * (t / normal) + 0.5, 0.0]
    }

    /// How the position changes when the direction changes so.
    pub(super) fn slope(&self, change: [f32; 3]) -> [f32; 3] {
        let [s, t, normal] = self.local;
        let [ds, dt, dnormal] = in_frame(self.face, change);
        let quotient = |value: f32, change: f32| 0.5 * (change - value / normal * dnormal) / normal;
        [quotient(s, ds), quotient(t, dt), 0.0]
    }
}

fn in_frame(face: u32, direction: [f32; 3]) -> [f32; 3] {
    FACES[face as usize].map(|(axis, sign)| sign * direction[axis])
}

/// The face and texel that lie just beyond one edge of a face of `side` texels.
pub(super) fn across_edge(face: u32, texel: [i64; 2], side: u32) -> (u32, [u32; 2]) {
    // The centre of the texel, were the face wider. Its coordinates are whole, and so exact.
    let side = i64::from(side);
    let [s, t] = texel.map(|index| 2 * index + 1 - side);
    let mut direction = [0.0; 3];
    for ((axis, sign), value) in FACES[face as usize].into_iter().zip([s, t, side]) {
        direction[axis] = sign * value as f32;
    }
    let hit = Hit::of(direction);
    let [s, t, normal] = hit.local.map(|value| value as i64);
    let index = |value: i64| ((value + normal) * side / (2 * normal)).min(side - 1) as u32;
    (hit.face, [index(s), index(t)])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn directions_land_as_the_specification_tabulates() {
        for (direction, face, position) in [
            ([2.0, 1.0, -0.5], 0, [0.625, 0.25]),
            ([-2.0, 1.0, -0.5], 1, [0.375, 0.25]),
            ([1.0, 2.0, -0.5], 2, [0.75, 0.375]),
            ([1.0, -2.0, -0.5], 3, [0.75, 0.625]),
            ([1.0, -0.5, 2.0], 4, [0.75, 0.625]),
            ([1.0, -0.5, -2.0], 5, [0.25, 0.625]),
        ] {
            let hit = Hit::of(direction);
            assert_eq!((hit.face, &hit.position()[..2]), (face, &position[..]));
        }
    }

    #[test]
    fn the_neighbour_across_an_edge_leads_back() {
        let beyond = |[x, y]: [i64; 2]| {
            let steps = [[x - 1, y], [x + 1, y], [x, y - 1], [x, y + 1]].into_iter();
            steps.filter(|texel| texel.iter().any(|index| !(0..5).contains(index)))
        };
        for (face, index) in (0..6).flat_map(|face| (0..25).map(move |index| (face, index))) {
            let start = [index % 5, index / 5];
            for outside in beyond(start.map(i64::from)) {
                let (next, texel) = across_edge(face, outside, 5);
                assert_ne!(next / 2, face / 2);
                let mut back = beyond(texel.map(i64::from)).map(|it| across_edge(next, it, 5));
                assert!(back.any(|found| found == (face, start)));
            }
        }
    }
}
