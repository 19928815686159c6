//! The frame and scales of a plot, in SVG.

use maud::{Markup, html};

const WIDTH: f64 = 520.0;
const HEIGHT: f64 = 230.0;
const LEFT: f64 = 58.0;
const RIGHT: f64 = WIDTH - 14.0;
const TOP: f64 = 10.0;
const BOTTOM: f64 = HEIGHT - 40.0;

/// A range of values with its labelled ticks.
pub(super) struct Axis {
    low: f64,
    high: f64,
    ticks: Vec<(f64, String)>,
}

impl Axis {
    pub(super) fn new(low: f64, high: f64, ticks: Vec<(f64, String)>) -> Axis {
        Axis { low, high, ticks }
    }

    /// An axis that holds the values, with ticks at round multiples of at least `finest`.
    pub(super) fn around(
        values: impl Iterator<Item = f64>,
        finest: f64,
        label: impl Fn(f64) -> String,
    ) -> Axis {
        let (low, high) = values
            .map(|v| (v, v))
            .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
            .unwrap_or_default();
        let rough = ((high - low) / 4.0).max(finest);
        let power = 10f64.powf(rough.log10().floor());
        let step = [1.0, 2.0, 5.0]
            .into_iter()
            .map(|f| f * power)
            .find(|&step| step >= rough)
            .unwrap_or(10.0 * power);
        let (first, last) = ((low / step).floor() as i64, (high / step).ceil() as i64);
        let last = last.max(first.saturating_add(1));
        let ticks = (first..=last)
            .map(|i| i as f64 * step)
            .map(|value| (value, label(value)));
        Axis {
            low: first as f64 * step,
            high: last as f64 * step,
            ticks: ticks.collect(),
        }
    }

    fn place(&self, value: f64, from: f64, to: f64) -> f64 {
        let place = from + (to - from) * (value - self.low) / (self.high - self.low);
        (place * 10.0).round() / 10.0
    }
}

pub(super) struct Plot {
    pub(super) x: Axis,
    pub(super) y: Axis,
}

impl Plot {
    pub(super) fn x(&self, value: f64) -> f64 {
        self.x.place(value, LEFT + 8.0, RIGHT - 8.0)
    }

    pub(super) fn y(&self, value: f64) -> f64 {
        self.y.place(value, BOTTOM, TOP)
    }

    /// A mark, whose `about` shows when it is pointed at.
    pub(super) fn dot(&self, x: f64, y: f64, class: &str, about: &str) -> Markup {
        html! { circle class=(class) cx=(self.x(x)) cy=(self.y(y)) r="4" { title { (about) } } }
    }

    /// The figure with its grid, and `marks` on top.
    pub(super) fn draw(&self, title: &str, x_label: &str, marks: Markup) -> Markup {
        html! {
            figure.plot {
                figcaption { (title) }
                svg viewBox={ "0 0 " (WIDTH) " " (HEIGHT) } role="img" aria-label=(title) {
                    @for (value, label) in &self.y.ticks {
                        @let y = self.y(*value);
                        line.grid.zero[*value == 0.0] x1=(LEFT) x2=(RIGHT) y1=(y) y2=(y) {}
                        text x=(LEFT - 6.0) y=(y + 4.0) text-anchor="end" { (label) }
                    }
                    @for (value, label) in &self.x.ticks {
                        text x=(self.x(*value)) y=(BOTTOM + 17.0) text-anchor="middle" { (label) }
                    }
                    text x=((LEFT + RIGHT) / 2.0) y=(HEIGHT - 4.0) text-anchor="middle" { (x_label) }
                    (marks)
                }
            }
        }
    }
}

/// A figure in a few characters: `950`, `1.25k`, `30M`.
pub(super) fn compact(value: f64) -> String {
    let (unit, suffix) = [(1e9, "G"), (1e6, "M"), (1e3, "k")]
        .into_iter()
        .find(|&(unit, _)| value.abs() >= unit)
        .unwrap_or((1.0, ""));
    format!("{}{suffix}", (value / unit * 1e4).round() / 1e4)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(values: &[f64]) -> Vec<String> {
        let axis = Axis::around(values.iter().copied(), 1.0, compact);
        axis.ticks.into_iter().map(|(_, label)| label).collect()
    }

    #[test]
    fn ticks_are_round_and_hold_the_values() {
        assert_eq!(labels(&[-27.0, 3.0]), ["-30", "-20", "-10", "0", "10"]);
        assert_eq!(
            labels(&[1200.0, 2900.0]),
            ["1k", "1.5k", "2k", "2.5k", "3k"]
        );
        assert_eq!(labels(&[7.0]), ["7", "8"]);
    }
}
