//! Finding the pixels that a shape covers, in exact integer arithmetic.
//!
//! Corners snap to 1/256 of a pixel. A pixel centre exactly on an edge belongs to the shape if the
//! edge is on its low-x side, or is level and on its low-y side: Vulkan's top-left rule.

use std::ops::Range;

use crate::Rect;

/// The steps in a pixel.
const PIXEL: i64 = 256;
const HALF: i64 = PIXEL / 2;

/// The largest coordinate, in steps. Products of differences then fit 64 bits.
const FAR: f32 = (1 << 28) as f32;

/// The most pixels across a point or a line. The least is 1.
const WIDEST: f32 = 255.0;

/// A place in the framebuffer, in steps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Position {
    x: i64,
    y: i64,
}

impl Position {
    pub(super) fn snap(x: f32, y: f32) -> Self {
        Self {
            x: steps(x),
            y: steps(y),
        }
    }

    /// In pixels.
    pub(super) fn pixels(self) -> [f64; 2] {
        [self.x, self.y].map(|steps| steps as f64 / PIXEL as f64)
    }

    fn transposed(self) -> Self {
        Self {
            x: self.y,
            y: self.x,
        }
    }
}

fn steps(pixels: f32) -> i64 {
    (pixels * PIXEL as f32).clamp(-FAR, FAR).round_ties_even() as i64
}

/// A corner of a shape, with the quantities that vary linearly across the framebuffer.
#[derive(Clone, Copy)]
pub(super) struct Corner {
    pub(super) position: Position,
    pub(super) depth: f32,
    pub(super) inverse_w: f32,
    /// The weights of the primitive's second and third vertex in clip space, divided by `w`.
    pub(super) weights_over_w: [f32; 2],
    /// Their weights in the framebuffer.
    pub(super) linear_weights: [f32; 2],
}

/// A clipped primitive, or one triangle of it.
#[derive(Clone, Copy)]
pub(super) enum Shape {
    /// A square, by its centre and its side in pixels.
    Point(Corner, f32),
    /// By its ends and its width in pixels.
    Line([Corner; 2], f32),
    Triangle([Corner; 3]),
}

/// The covered pixels of one row.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Span {
    pub(super) y: u32,
    pub(super) columns: Range<u32>,
}

impl Shape {
    pub(super) fn point(centre: Corner, size: f32) -> Self {
        Self::Point(centre, supported(size))
    }

    pub(super) fn line(ends: [Corner; 2], width: f32) -> Self {
        Self::Line(ends, supported(width))
    }

    pub(super) fn corners(&self) -> &[Corner] {
        match self {
            Self::Point(centre, _) => std::slice::from_ref(centre),
            Self::Line(ends, _) => ends,
            Self::Triangle(corners) => corners,
        }
    }

    /// The shape that covers a pixel's centre where this one covers the point `offset` from it.
    pub(super) fn seen_from(mut self, [x, y]: [f32; 2]) -> Self {
        let corners = match &mut self {
            Self::Point(centre, _) => std::slice::from_mut(centre),
            Self::Line(ends, _) => ends,
            Self::Triangle(corners) => corners,
        };
        for corner in corners {
            corner.position.x -= steps(x);
            corner.position.y -= steps(y);
        }
        self
    }

    /// The two halves of the rectangle that a line is when pixels have several samples.
    pub(super) fn widened([start, end]: [Corner; 2], width: f32) -> [Self; 2] {
        let from = start.position;
        let to = end.position;
        let [dx, dy] = [to.x - from.x, to.y - from.y].map(|steps| steps as f64);
        let length = (dx * dx + dy * dy).sqrt().max(1.0);
        let half = f64::from(width) * HALF as f64;
        let [x, y] = [-dy, dx].map(|across| (across / length * half).round() as i64);
        let moved = |mut corner: Corner, side: i64| {
            corner.position.x += side * x;
            corner.position.y += side * y;
            corner
        };
        let first = moved(start, 1);
        let last = moved(end, -1);
        [moved(start, -1), moved(end, 1)].map(|other| Self::Triangle([first, other, last]))
    }

    /// Sets `spans` to the covered pixels inside `bounds`: by rising row, at most one span a row.
    pub(super) fn rasterize(&self, bounds: Rect, spans: &mut Vec<Span>) {
        spans.clear();
        match *self {
            Self::Point(
                Corner {
                    position: Position { x, y },
                    ..
                },
                size,
            ) => {
                let half = steps(size / 2.0);
                let square = Area {
                    x: x - half..x + half,
                    y: y - half..y + half,
                }
                .pixels(bounds);
                if square.width > 0 {
                    let columns = square.x..square.x + square.width;
                    spans.extend((square.y..square.y + square.height).map(|y| Span {
                        y,
                        columns: columns.clone(),
                    }));
                }
            }
            Self::Line(ends, width) => match (ends.map(|end| end.position), width.round() as u32) {
                (ends, 1) => line(ends, bounds, spans),
                (ends, width) => wide_line(ends, width, bounds, spans),
            },
            Self::Triangle(corners) => {
                triangle(corners.map(|corner| corner.position), bounds, spans)
            }
        }
    }
}

fn supported(size: f32) -> f32 {
    if size >= 1.0 { size.min(WIDEST) } else { 1.0 }
}

/// A rectangle in steps.
#[derive(Clone, PartialEq, Eq)]
struct Area {
    x: Range<i64>,
    y: Range<i64>,
}

impl Area {
    fn around([a, b, c]: [Position; 3]) -> Self {
        Self {
            x: a.x.min(b.x).min(c.x)..a.x.max(b.x).max(c.x),
            y: a.y.min(b.y).min(c.y)..a.y.max(b.y).max(c.y),
        }
    }

    /// The pixels of `bounds` whose centres it holds.
    fn pixels(&self, bounds: Rect) -> Rect {
        let inside = |steps: &Range<i64>, start: u32, length: u32| {
            let pixel =
                |at: i64| first_centre_from(at).clamp(start.into(), (start + length).into()) as u32;
            (
                pixel(steps.start),
                pixel(steps.end).saturating_sub(pixel(steps.start)),
            )
        };
        let (x, width) = inside(&self.x, bounds.x, bounds.width);
        let (y, height) = inside(&self.y, bounds.y, bounds.height);
        Rect::new(x, y, width, height)
    }
}

/// The pixels of `bounds` whose centres lie between two opposite corners.
pub(super) fn pixels_between(a: Position, b: Position, bounds: Rect) -> Rect {
    Area::around([a, b, b]).pixels(bounds)
}

/// The first row or column whose centre is not before `steps`.
fn first_centre_from(steps: i64) -> i64 {
    (steps + HALF - 1).div_euclid(PIXEL)
}

/// Twice a triangle's area: positive if it runs clockwise when row 0 is at the top.
pub(super) fn doubled_area([a, b, c]: [Position; 3]) -> i64 {
    (b.x - a.x) * (c.y - a.y) - (c.x - a.x) * (b.y - a.y)
}

/// A triangle that is half of an upright rectangle.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct HalfRectangle {
    area: Area,
    /// The corner with the right angle.
    apex: Position,
}

impl HalfRectangle {
    /// Recognises a triangle, which must have an area.
    pub(super) fn of(corners: [Position; 3]) -> Option<Self> {
        let is_apex = |apex: &&Position| {
            let in_column = corners.iter().filter(|corner| corner.x == apex.x).count();
            let in_row = corners.iter().filter(|corner| corner.y == apex.y).count();
            in_column == 2 && in_row == 2
        };
        Some(Self {
            apex: *corners.iter().find(is_apex)?,
            area: Area::around(corners),
        })
    }

    /// The pixels of the whole rectangle, if `other` is its other half.
    pub(super) fn join(&self, other: &Self, bounds: Rect) -> Option<Rect> {
        let is_opposite = self.apex.x != other.apex.x && self.apex.y != other.apex.y;
        (is_opposite && self.area == other.area).then(|| self.area.pixels(bounds))
    }
}

fn triangle(mut corners: [Position; 3], bounds: Rect, spans: &mut Vec<Span>) {
    if doubled_area(corners) < 0 {
        corners.swap(1, 2);
    }
    // The box takes care of level edges, which can only be at its top or bottom.
    let boxed = Area::around(corners).pixels(bounds);
    for y in boxed.y..boxed.y + boxed.height {
        let centre = i64::from(y) * PIXEL + HALF;
        let mut start = i64::from(boxed.x);
        let mut end = i64::from(boxed.x + boxed.width);
        for edge in 0..3 {
            let from = corners[edge];
            let to = corners[(edge + 1) % 3];
            if from.y > to.y {
                start = start.max(first_column_from(to, from, centre));
            } else if from.y < to.y {
                end = end.min(first_column_from(from, to, centre));
            }
        }
        if start < end {
            spans.push(Span {
                y,
                columns: start as u32..end as u32,
            });
        }
    }
}

/// The first column whose centre is not left of the line from `top` down to `bottom`, at height `y`.
fn first_column_from(top: Position, bottom: Position, y: i64) -> i64 {
    let dx = bottom.x - top.x;
    let dy = bottom.y - top.y;
    let crossing = (top.x - HALF) * dy + (y - top.y) * dx;
    -(-crossing).div_euclid(PIXEL * dy)
}

fn is_steep([start, end]: [Position; 2]) -> bool {
    (end.y - start.y).abs() > (end.x - start.x).abs()
}

/// Each pixel of the thin line along the far side is repeated back along the minor axis.
fn wide_line(mut ends: [Position; 2], width: u32, bounds: Rect, spans: &mut Vec<Span>) {
    let extra = width - 1;
    let shift = i64::from(extra) * HALF;
    let mut wider = bounds;
    if is_steep(ends) {
        ends.iter_mut().for_each(|end| end.x += shift);
        wider.width += extra;
        line(ends, wider, spans);
        for Span { columns, .. } in spans.iter_mut() {
            columns.start = columns.start.saturating_sub(extra).max(bounds.x);
            columns.end = columns.end.min(bounds.x + bounds.width);
        }
        return spans.retain(|span| !span.columns.is_empty());
    }
    ends.iter_mut().for_each(|end| end.y += shift);
    wider.height += extra;
    let mut thin = Vec::new();
    line(ends, wider, &mut thin);
    let Some((top, bottom)) = thin.first().zip(thin.last()) else {
        return;
    };
    let first_row = top.y.saturating_sub(extra).max(bounds.y);
    for y in first_row..(bottom.y + 1).min(bounds.y + bounds.height) {
        // The line runs one way, so the outermost of the rows that reach this one bound it.
        let [from, to] = [y, y + width].map(|y| thin.partition_point(|span| span.y < y));
        if let Some((a, b)) = thin[from..to].first().zip(thin[from..to].last()) {
            let (a, b) = (&a.columns, &b.columns);
            let columns = a.start.min(b.start)..a.end.max(b.end);
            spans.push(Span { y, columns });
        }
    }
}

/// GL's diamond-exit rule: a line covers the pixels whose inner diamonds it leaves.
fn line(ends: [Position; 2], bounds: Rect, spans: &mut Vec<Span>) {
    let is_steep = is_steep(ends);
    // From here on `x` is the major axis.
    let [start, end] = if is_steep {
        ends.map(Position::transposed)
    } else {
        ends
    };
    let columns = bounds.x..bounds.x + bounds.width;
    let rows = bounds.y..bounds.y + bounds.height;
    let (majors, minors) = if is_steep {
        (rows, columns)
    } else {
        (columns, rows)
    };
    let (low, high) = if start.x < end.x {
        (start, end)
    } else {
        (end, start)
    };
    if low.x == high.x {
        return;
    }

    let first = low.x.div_euclid(PIXEL).max(majors.start.into());
    let last = high.x.div_euclid(PIXEL).min(i64::from(majors.end) - 1);
    for major in first..=last {
        let x = major * PIXEL + HALF;
        let dx = high.x - low.x;
        let dy = high.y - low.y;
        // The rule nudges a line towards lower coordinates to break ties.
        let minor = (low.y * dx + (x - low.x) * dy - 1).div_euclid(PIXEL * dx);
        let y = minor * PIXEL + HALF;
        let holds = |end: Position| (end.x - x).abs() + (end.y - y).abs() < HALF;
        let is_crossed = (low.x..=high.x).contains(&x) || holds(start);
        if is_crossed
            && !holds(end)
            && u32::try_from(minor).is_ok_and(|minor| minors.contains(&minor))
        {
            let (x, y) = if is_steep {
                (minor, major)
            } else {
                (major, minor)
            };
            match spans.last_mut() {
                Some(span) if i64::from(span.y) == y => span.columns.end = x as u32 + 1,
                _ => spans.push(Span {
                    y: y as u32,
                    columns: x as u32..x as u32 + 1,
                }),
            }
        }
    }
    spans.sort_unstable_by_key(|span| span.y);
}

#[cfg(test)]
mod tests {
    use super::*;

    const BOUNDS: Rect = Rect {
        x: 0,
        y: 0,
        width: 8,
        height: 8,
    };

    fn pixels(draw: impl FnOnce(&mut Vec<Span>)) -> Vec<(u32, u32)> {
        let mut spans = Vec::new();
        draw(&mut spans);
        spans
            .iter()
            .flat_map(|span| span.columns.clone().map(|x| (x, span.y)))
            .collect()
    }

    /// The rule as it is usually stated: three edge functions at each pixel.
    fn covers(mut corners: [Position; 3], x: u32, y: u32) -> bool {
        if doubled_area(corners) < 0 {
            corners.swap(0, 1);
        }
        let centre = Position::snap(x as f32 + 0.5, y as f32 + 0.5);
        (0..3).all(|edge| {
            let (from, to) = (corners[edge], corners[(edge + 1) % 3]);
            let is_top_left = to.y < from.y || (to.y == from.y && to.x > from.x);
            doubled_area([from, to, centre]) + i64::from(is_top_left) > 0
        })
    }

    #[test]
    fn triangles_follow_the_top_left_rule() {
        let mut random = fastrand::Rng::with_seed(7);
        for round in 0..4000 {
            // Half-pixel corners put many centres exactly on edges.
            let grid = if round % 2 == 0 { HALF } else { 1 };
            let mut coordinate = || random.i64(-2 * PIXEL..10 * PIXEL) / grid * grid;
            let corners = [(); 3].map(|()| Position {
                x: coordinate(),
                y: coordinate(),
            });
            if doubled_area(corners) != 0 {
                let all = (0..8).flat_map(|y| (0..8).map(move |x| (x, y)));
                let expected: Vec<_> = all.filter(|&(x, y)| covers(corners, x, y)).collect();
                assert_eq!(
                    pixels(|spans| triangle(corners, BOUNDS, spans)),
                    expected,
                    "{corners:?}"
                );
            }
        }
    }

    /// GL's rule: the thin line, moved by half of the extra width, with a column for each pixel.
    #[test]
    fn a_wide_line_repeats_a_thin_one_along_its_minor_axis() {
        let mut random = fastrand::Rng::with_seed(9);
        let window = Rect::new(20, 20, 8, 8);
        for _ in 0..2000 {
            let mut coordinate = || random.i64(16 * PIXEL..32 * PIXEL);
            let ends = [(); 2].map(|()| Position {
                x: coordinate(),
                y: coordinate(),
            });
            let width = random.u32(2..7);
            let (dx, dy) = if is_steep(ends) { (1, 0) } else { (0, 1) };
            let back = i64::from(width - 1) * HALF;
            let moved = ends.map(|end| Position {
                x: end.x - back * i64::from(dx),
                y: end.y - back * i64::from(dy),
            });
            let thin = pixels(|spans| line(moved, Rect::new(0, 0, 50, 50), spans));
            let repeated = |(x, y)| (0..width).map(move |n| (x + n * dx, y + n * dy));
            let mut expected: Vec<_> = thin.into_iter().flat_map(repeated).collect();
            expected.retain(|&(x, y)| Rect::new(x, y, 1, 1).within(window).area() == 1);
            expected.sort_by_key(|&(x, y)| (y, x));
            let found = pixels(|spans| wide_line(ends, width, window, spans));
            assert_eq!(found, expected, "{ends:?}, {width}");
        }
    }

    #[test]
    fn a_line_covers_its_first_pixel_and_not_its_last() {
        let between = |from: (f32, f32), to: (f32, f32)| {
            let ends = [from, to].map(|(x, y)| Position::snap(x, y));
            pixels(|spans| line(ends, BOUNDS, spans))
        };
        assert_eq!(between((1.5, 1.5), (4.5, 1.5)), [(1, 1), (2, 1), (3, 1)]);
        assert_eq!(between((4.5, 1.5), (1.5, 1.5)), [(2, 1), (3, 1), (4, 1)]);
        assert_eq!(between((0.5, 3.5), (1.5, 0.5)), [(1, 1), (0, 2), (0, 3)]);
        assert_eq!(between((6.5, 6.5), (20.5, 20.5)), [(6, 6), (7, 7)]);
    }
}
