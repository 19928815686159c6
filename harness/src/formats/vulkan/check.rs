//! A script's checks. Each describes its first mismatch, or gives `None`. One that cannot be made,
//! or that could never fail, is an error.

use snout_device::{Format, Numeric};

use super::element::{Element, Leaf, Number};
use super::execute::Executor;
use super::script::{Buffer, Check, Measure, Pixels, Rule, Tolerance, Values};
use crate::session::{Comparison, Error, Result};

fn cannot_fail() -> Error {
    Error::script("the check cannot fail: it accepts every value")
}

impl Executor<'_, '_> {
    pub(super) fn check(&mut self, check: &Check) -> Result<()> {
        self.session.take_outputs()?;
        let mismatch = match *check {
            Check::Values(ref values, rule) => self.values(values, rule)?,
            Check::Pixels(ref pixels) => self.pixels(pixels)?,
            Check::Buffers(pair, measure) => self.buffers(pair, measure)?,
        };
        if let Some(message) = mismatch {
            self.session.fail(message);
        }
        Ok(())
    }

    fn values(&mut self, values: &Values, rule: Rule) -> Result<Option<String>> {
        let Values {
            offset,
            ref element,
            ref bits,
            ..
        } = *values;
        let Buffer { name, size, .. } = &self.script.buffers[values.buffer];
        let length = element.extent(bits.len());
        let end = offset.saturating_add(length);
        if end > *size {
            return Err(Error::script(format!(
                "the check needs {end} bytes of `{name}`, which has {size}"
            )));
        }
        let all = || {
            bits.iter()
                .enumerate()
                .map(|(index, &bits)| (element.leaf(index), bits))
        };
        if all().all(|(leaf, expected)| rule.is_always_met(leaf, expected)) {
            return Err(cannot_fail());
        }
        self.spend(length)?;
        let buffer = self.buffer(values.buffer)?;
        let bytes = &self.session.read_buffer(buffer)?[offset as usize..];
        let observed = |leaf: Leaf| leaf.scalar.load(&bytes[leaf.offset as usize..]);
        let mut wrong =
            all().filter(|&(leaf, expected)| !rule.is_met(leaf, observed(leaf), expected));
        let Some((leaf, expected)) = wrong.next() else {
            return Ok(None);
        };
        let [expected, observed] = [expected, observed(leaf)].map(|it| leaf.scalar.show(it));
        let expected = match rule {
            Rule::Compare(Comparison::Equal) => expected,
            Rule::Compare(comparison) => format!("{comparison} {expected}"),
            Rule::Near(all) => match all[usize::from(leaf.component)] {
                Tolerance::Absolute(amount) => format!("{expected} ± {amount}"),
                Tolerance::Percent(percent) => format!("{expected} ± {percent}%"),
            },
        };
        let byte = offset + leaf.offset;
        let share = share(1 + wrong.count(), bits.len());
        Ok(Some(format!(
            "probe of {name} at byte {byte}: expected {expected}, observed {observed}{share}"
        )))
    }

    fn pixels(&mut self, pixels: &Pixels) -> Result<Option<String>> {
        let buffer = &self.script.buffers[pixels.buffer];
        buffer.check_is_readable()?;
        let surface = self.surface(pixels.buffer, 0)?.part(pixels.rect)?;
        let (numeric, channels) = (surface.format.numeric(), pixels.channels);
        let expected = pixels.expected.values(numeric.is_integer());
        let tolerance = pixels.tolerances(numeric.is_integer());
        // The device gives each channel as a 32-bit float, so that is all that can be asked of it.
        let rounded = expected.map(|it| {
            if numeric.is_integer() {
                it
            } else {
                f64::from(it as f32)
            }
        });
        let slack = if matches!(numeric, Numeric::Unorm | Numeric::Snorm) {
            f32::EPSILON.into()
        } else {
            0.0
        };
        let matches = |observed: [f64; 4]| {
            (0..channels).all(|it| {
                let amount = tolerance[it].around(expected[it]) + slack;
                is_near(
                    Number::Float(observed[it]),
                    Number::Float(rounded[it]),
                    amount,
                )
            })
        };
        if extremes(surface.format).is_some_and(|ends| ends.into_iter().all(matches)) {
            return Err(cannot_fail());
        }
        let seen = |color: snout_device::Color| match numeric {
            Numeric::Uint => color.0.map(f64::from),
            Numeric::Sint => color.0.map(|it| it.cast_signed().into()),
            _ => color.floats().map(f64::from),
        };
        self.spend(surface.rect.area())?;
        let mismatch = self
            .session
            .find_mismatch(surface, |color| matches(seen(color)))?;
        Ok(mismatch.map(|mismatch| {
            let scale = pixels.expected.scale(numeric.is_integer());
            let shown = |color: [f64; 4]| color.map(|it| shortened(it * scale));
            let text = mismatch.contrast(
                &shown(expected)[..channels],
                &shown(seen(mismatch.color))[..channels],
            );
            format!("probe of {} {text}", buffer.name)
        }))
    }

    fn buffers(&mut self, pair: [usize; 2], measure: Measure) -> Result<Option<String>> {
        let [left, right] = pair.map(|index| &self.script.buffers[index]);
        let (name, other) = (&left.name, &right.name);
        let (element, extents) = (&left.element, left.extent.zip(right.extent));
        let is_alike = |a: &Element, b: &Element| {
            (&a.leaves, a.stride, a.format) == (&b.leaves, b.stride, b.format)
        };
        if pair[0] == pair[1] {
            return Err(cannot_fail());
        }
        let problems = [
            (!is_alike(element, &right.element), "differ in their types"),
            (
                left.size != right.size || extents.is_some_and(|(a, b)| a.size != b.size),
                "differ in size",
            ),
            (left.size == 0, "have no size"),
        ];
        if let Some((_, problem)) = problems.iter().find(|it| it.0) {
            return Err(Error::script(format!("`{name}` and `{other}` {problem}")));
        }
        if let Measure::EarthMovers(most) = measure {
            if element.leaves.iter().any(|leaf| leaf.scalar.bytes != 1) {
                return Err(Error::script("a histogram needs channels of 8 bits"));
            }
            if most >= 1.0 {
                return Err(cannot_fail());
            }
        }
        let (observed, expected) = (self.bytes(pair[0])?, self.bytes(pair[1])?);
        if observed == expected {
            return Ok(None);
        }
        let count = left.elements() as usize * element.leaves.len();
        let values = (0..count).map(|index| {
            let leaf = element.leaf(index);
            (
                leaf,
                [&observed, &expected]
                    .map(|bytes| leaf.scalar.load(&bytes[leaf.offset as usize..])),
            )
        });
        let (what, found, most) = match measure {
            Measure::Equal => {
                let mut wrong = values.filter(|(_, [observed, expected])| observed != expected);
                return Ok(wrong.next().map(|(leaf, bits)| {
                    let [observed, expected] = bits.map(|it| leaf.scalar.show(it));
                    let (place, share) = (place_in(left, leaf), share(1 + wrong.count(), count));
                    format!("probe of {name} at {place}: expected {expected} as in {other}, observed {observed}{share}")
                }));
            }
            Measure::RootMeanSquare(most) => {
                ("root mean square error", root_mean_square(values), most)
            }
            Measure::EarthMovers(most) => (
                "earth mover's distance",
                earth_movers(values, left.elements()),
                most,
            ),
        };
        let is_within = found <= most;
        Ok((!is_within).then(|| {
            format!(
                "probe of {name}: its {what} from {other} is {}, and may be {most}",
                found as f32
            )
        }))
    }
}

impl Pixels {
    /// For a colour in bytes, a tolerance of 1 or more is in bytes too. As a share of the whole
    /// range it would accept anything.
    fn tolerances(&self, are_integers: bool) -> [Tolerance; 4] {
        self.tolerance.map(|tolerance| match tolerance {
            Tolerance::Absolute(amount @ 1.0..) => {
                Tolerance::Absolute(amount / self.expected.scale(are_integers))
            }
            other => other,
        })
    }
}

impl Rule {
    /// NaN is equal to NaN, and meets no other comparison.
    fn is_met(self, leaf: Leaf, observed: u64, expected: u64) -> bool {
        let [observed, expected] = [observed, expected].map(|it| leaf.scalar.decode(it));
        match self {
            Rule::Compare(Comparison::Equal) => is_near(observed, expected, 0.0),
            Rule::Compare(Comparison::NotEqual) => {
                !is_near(observed, expected, 0.0) && !observed.as_float().is_nan()
            }
            Rule::Compare(comparison) => comparison.holds(observed, expected),
            Rule::Near(all) => {
                let tolerance = all[usize::from(leaf.component)];
                is_near(observed, expected, tolerance.around(expected.as_float()))
            }
        }
    }

    /// A rule that accepts both ends of an integer's range accepts all between them.
    fn is_always_met(self, leaf: Leaf, expected: u64) -> bool {
        let accepts = |end| self.is_met(leaf, leaf.scalar.encode(Number::Integer(end)), expected);
        let has_gap = matches!(self, Rule::Compare(Comparison::NotEqual));
        !has_gap
            && leaf
                .scalar
                .range()
                .is_some_and(|ends| ends.into_iter().all(accepts))
    }
}

fn is_near(observed: Number, expected: Number, amount: f64) -> bool {
    let are_nan = observed.as_float().is_nan() && expected.as_float().is_nan();
    let distance = observed.distance(expected);
    observed == expected || are_nan || distance <= amount && distance.is_finite()
}

/// The least and the greatest colour of a normalised format.
fn extremes(format: Format) -> Option<[[f64; 4]; 2]> {
    let least = match format.numeric() {
        Numeric::Unorm => 0.0,
        Numeric::Snorm => -1.0,
        _ => return None,
    };
    Some([least, 1.0].map(|end| {
        let mut color = [0.0, 0.0, 0.0, 1.0];
        color[..format.channel_bits().len()].fill(end);
        color
    }))
}

/// Four decimals tell 8-bit values apart, and read better than all of them.
fn shortened(value: f64) -> f64 {
    match value.abs() {
        0.001..1e4 => (value * 1e4).round() / 1e4,
        _ => value,
    }
}

fn share(wrong: usize, all: usize) -> String {
    match all {
        1 => String::new(),
        _ => format!("; {wrong} of {all} values are wrong"),
    }
}

fn place_in(buffer: &Buffer, leaf: Leaf) -> String {
    let texel = leaf.offset / buffer.element.stride;
    match buffer.extent.map(|it| it.size.map(u64::from)) {
        Some([width, _, 1]) => format!(
            "({}, {}), value {}",
            texel % width,
            texel / width,
            leaf.component
        ),
        _ => format!("byte {}", leaf.offset),
    }
}

/// Values with the same bits have no error, even if they are infinite or NaN.
fn root_mean_square(values: impl ExactSizeIterator<Item = (Leaf, [u64; 2])>) -> f64 {
    let count = values.len() as f64;
    let differing = values.filter(|(_, [a, b])| a != b);
    let errors =
        differing.map(|(leaf, [a, b])| leaf.scalar.decode(a).distance(leaf.scalar.decode(b)));
    (errors.map(|error| error * error).sum::<f64>() / count).sqrt()
}

/// The greatest distance of any channel's histograms, where 1 is to move all from end to end.
fn earth_movers(values: impl Iterator<Item = (Leaf, [u64; 2])>, elements: u64) -> f64 {
    const BINS: usize = 256;
    let mut surplus = [[0_i64; BINS]; 4];
    for (leaf, [a, b]) in values {
        let channel = &mut surplus[usize::from(leaf.component)];
        channel[a as usize] += 1;
        channel[b as usize] -= 1;
    }
    let moved = surplus.iter().map(|channel| {
        let carried = channel.iter().scan(0, |sum, bin| {
            *sum += bin;
            Some(sum.unsigned_abs())
        });
        carried.sum::<u64>()
    });
    moved.max().unwrap_or(0) as f64 / (elements * BINS as u64) as f64
}
