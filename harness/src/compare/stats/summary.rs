//! Descriptive statistics and confidence intervals of a set of changes.

use serde::Serialize;
use statrs::distribution::{ContinuousCDF, StudentsT};

use crate::judge::{Change, more_is_better};

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

/// The range and middle of some figures.
#[derive(Debug, Serialize)]
pub(crate) struct Spread {
    pub(crate) min: f64,
    pub(crate) max: f64,
    pub(crate) mean: f64,
    pub(crate) median: f64,
}

impl Spread {
    /// `None` if there are no figures.
    pub(crate) fn of(values: impl Iterator<Item = f64>) -> Option<Spread> {
        let mut values: Vec<f64> = values.collect();
        values.sort_by(f64::total_cmp);
        let (&min, &max) = (values.first()?, values.last()?);
        let median = (values[(values.len() - 1) / 2] + values[values.len() / 2]) / 2.0;
        Some(Spread {
            min,
            max,
            mean: mean(&values),
            median,
        })
    }
}

/// The 95% confidence interval of a mean.
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct Interval {
    pub(crate) low: f64,
    pub(crate) high: f64,
}

impl Interval {
    /// Student's t interval. It needs two values or more.
    fn of(values: &[f64]) -> Interval {
        let (count, mean) = (values.len() as f64, mean(values));
        let variance = values.iter().map(|v| (v - mean).powi(2)).sum::<f64>() / (count - 1.0);
        let t = StudentsT::new(0.0, 1.0, count - 1.0).expect("there are two values or more");
        let margin = t.inverse_cdf(0.975) * (variance / count).sqrt();
        Interval {
            low: mean - margin,
            high: mean + margin,
        }
    }

    /// An end at exactly 0 excludes it.
    fn includes_zero(self) -> bool {
        self.low < 0.0 && self.high > 0.0
    }
}

/// Whether the changed shaders are better or worse on the whole.
#[derive(Debug, Serialize)]
pub(crate) struct Conclusion {
    /// Of the mean change.
    pub(crate) value: Interval,
    /// Of the mean relative change, as a fraction.
    pub(crate) relative: Interval,
    /// `helped`, `HURT` or `inconclusive`.
    pub(crate) effect: &'static str,
    /// shader-db's sentence, such as `Instructions are helped.`
    pub(crate) verdict: String,
}

impl Conclusion {
    /// `None` for three changes or fewer.
    pub(super) fn of(statistic: &str, changes: &[Change]) -> Option<Conclusion> {
        if changes.len() <= 3 {
            return None;
        }
        let interval = |figure: fn(Change) -> f64| {
            Interval::of(&changes.iter().copied().map(figure).collect::<Vec<_>>())
        };
        let (value, relative) = (interval(Change::absolute), interval(Change::relative));
        let fell = value.low < 0.0;
        let doubt = if value.includes_zero() {
            Some("value mean confidence interval includes 0")
        } else if relative.includes_zero() {
            Some("%-change mean confidence interval includes 0")
        } else if fell != (relative.low < 0.0) {
            Some("value mean confidence interval and %-change mean confidence interval disagree")
        } else {
            None
        };
        let effect = if fell == more_is_better(statistic) {
            "HURT"
        } else {
            "helped"
        };
        let (effect, verdict) = match doubt {
            Some(why) => ("inconclusive", format!("Inconclusive result ({why}).")),
            None => (effect, format!("{} are {effect}.", capitalized(statistic))),
        };
        Some(Conclusion {
            value,
            relative,
            effect,
            verdict,
        })
    }
}

fn capitalized(word: &str) -> String {
    let mut letters = word.chars();
    let first = letters.next().into_iter().flat_map(char::to_uppercase);
    first.chain(letters.flat_map(char::to_lowercase)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn verdict(statistic: &str, pairs: &[(f64, f64)]) -> Option<String> {
        let changes: Vec<Change> = pairs
            .iter()
            .map(|&(before, after)| Change { before, after })
            .collect();
        Conclusion::of(statistic, &changes).map(|conclusion| conclusion.verdict)
    }

    /// The quantiles are those of the published tables of Student's t.
    #[test]
    fn intervals_use_students_t() {
        // A small sample's margin can be large, and then more of its digits are printed.
        for (count, t, tolerance) in [
            (4, 3.182446305, 1e-8),
            (10, 2.262157163, 1e-8),
            (1000, 1.962341, 1e-6),
            (100_000, 1.959988, 1e-4),
        ] {
            // Half at -1 and half at 1: the mean is 0, and its standard error 1 / sqrt(count - 1).
            let values: Vec<f64> = (0..count).map(|i| f64::from(i % 2 * 2 - 1)).collect();
            let quantile = Interval::of(&values).high * f64::from(count - 1).sqrt();
            assert!((quantile - t).abs() < tolerance, "{count}: {quantile}");
        }
    }

    #[test]
    fn verdicts_follow_both_intervals() {
        let fell = [(10.0, 9.0); 4];
        assert_eq!(verdict("cycles", &fell[..3]), None);
        assert_eq!(verdict("cycles", &fell).unwrap(), "Cycles are helped.");
        assert_eq!(verdict("waves", &fell).unwrap(), "Waves are HURT.");
        // Changes from 0 count as 0%, and an interval that ends at 0 excludes it.
        assert_eq!(
            verdict("loops", &[(0.0, 1.0); 4]).unwrap(),
            "Loops are HURT."
        );
        let mixed = [(10.0, 9.0), (10.0, 11.0), (10.0, 9.0), (10.0, 11.0)];
        assert!(
            verdict("cycles", &mixed)
                .unwrap()
                .contains("(value mean confidence interval includes 0)")
        );
        // Large shaders fall by a hundredth, and small ones double.
        let opposed = [[(10_000.0, 9_900.0); 20], [(1.0, 2.0); 20]].concat();
        assert!(verdict("cycles", &opposed).unwrap().ends_with("disagree)."));
    }

    #[test]
    fn an_even_count_has_its_median_between_two() {
        let spread = Spread::of([8.0, 1.0, 2.0, 5.0].into_iter()).unwrap();
        assert_eq!(
            (spread.min, spread.max, spread.mean, spread.median),
            (1.0, 8.0, 4.0, 3.5)
        );
    }
}
