//! A figure before and after, and shader-db's way of printing figures.

use std::fmt;
use std::ops::AddAssign;

use serde::Serialize;

/// The statistics that are better when they are larger, as Mesa's `shader_stats.xml` and its
/// drivers' logs name them. All others are costs.
const MORE_IS_BETTER: [&str; 8] = [
    "threads",
    "thread count",
    "waves",
    "max waves",
    "max waves per core",
    "subgroups per simd",
    "max dispatch width",
    "vopd",
];

/// Case, spaces and underscores in the name do not matter.
pub(crate) fn more_is_better(statistic: &str) -> bool {
    fn letters(name: &str) -> impl Iterator<Item = u8> {
        let kept = name.bytes().filter(u8::is_ascii_alphanumeric);
        kept.map(|byte| byte.to_ascii_lowercase())
    }
    MORE_IS_BETTER
        .iter()
        .any(|name| letters(name).eq(letters(statistic)))
}

/// A figure on both sides. It prints as `816 -> 815 (-0.12%)`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub(crate) struct Change {
    pub(crate) before: f64,
    pub(crate) after: f64,
}

impl Change {
    pub(crate) fn absolute(self) -> f64 {
        self.after - self.before
    }

    pub(crate) fn is_change(self) -> bool {
        self.before != self.after
    }

    /// The size of the change as a fraction of the old figure: infinite when that is 0.
    pub(crate) fn magnitude(self) -> f64 {
        (self.absolute() / self.before).abs()
    }

    /// The signed fraction that enters the statistics, where a change from 0 counts as none.
    pub(crate) fn relative(self) -> f64 {
        if self.before == 0.0 {
            0.0
        } else {
            self.absolute() / self.before
        }
    }

    /// The percentage that is printed: none when either side is 0.
    pub(crate) fn percent(self) -> Option<Percent> {
        (self.before != 0.0 && self.after != 0.0).then(|| Percent(self.after / self.before - 1.0))
    }

    /// The magnitude, if this is a change for the worse in that statistic.
    pub(crate) fn worse_by(self, statistic: &str) -> Option<f64> {
        let is_worse = self.is_change() && (self.after < self.before) == more_is_better(statistic);
        is_worse.then(|| self.magnitude())
    }
}

impl AddAssign for Change {
    fn add_assign(&mut self, other: Change) {
        self.before += other.before;
        self.after += other.after;
    }
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} -> {}", Number(self.before), Number(self.after))?;
        self.percent()
            .map_or(Ok(()), |percent| write!(f, " ({percent})"))
    }
}

/// Prints a whole number as such, and any other with two decimals, or with up to six that it needs.
pub(crate) struct Number(pub(crate) f64);

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0.fract() == 0.0 {
            return write!(f, "{:.0}", self.0);
        }
        let text = format!("{:.6}", self.0);
        let shortest = text.len().saturating_sub(4);
        f.write_str(&text[..text.trim_end_matches('0').len().max(shortest)])
    }
}

/// Prints a fraction as a percentage.
pub(crate) struct Percent(pub(crate) f64);

impl fmt::Display for Percent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0 != 0.0 && self.0.abs() < 0.0001 {
            f.write_str("<.01%")
        } else {
            write!(f, "{:.2}%", self.0 * 100.0)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn change(before: f64, after: f64) -> Change {
        Change { before, after }
    }

    #[test]
    fn changes_print_as_in_shader_db() {
        assert_eq!(change(8.0, 6.0).to_string(), "8 -> 6 (-25.00%)");
        assert_eq!(change(5.0, 5.0).to_string(), "5 -> 5 (0.00%)");
        assert_eq!(change(1.0, 0.0).to_string(), "1 -> 0");
        assert_eq!(change(0.0, 2.5).to_string(), "0 -> 2.50");
        assert_eq!(change(0.125, 0.0).to_string(), "0.125 -> 0");
        assert_eq!(
            change(50000.0, 49999.0).to_string(),
            "50000 -> 49999 (<.01%)"
        );
    }

    #[test]
    fn worse_depends_on_the_statistic() {
        assert_eq!(change(8.0, 10.0).worse_by("instructions"), Some(0.25));
        assert_eq!(change(8.0, 10.0).worse_by("waves"), None);
        assert_eq!(change(8.0, 4.0).worse_by("waves"), Some(0.5));
        for name in [
            "Max Waves",
            "maxwaves",
            "thread count",
            "max_dispatch_width",
            "VOPD",
        ] {
            assert_eq!(change(1.0, 2.0).worse_by(name), None, "{name}");
        }
        assert_eq!(change(0.0, 1.0).worse_by("loops"), Some(f64::INFINITY));
        assert_eq!(change(3.0, 3.0).worse_by("loops"), None);
    }
}
