//! Draws the numbers of a variable.
//!
//! A number depends on the seeds of the test, the case and the sample, on the variable's id, and on
//! its own place in the variable. So nothing else in a shader can move it. Stored expectations
//! depend on all of this: it must not change.

use half::f16;
use snout_compiler::alone::{Nature, Variable};
use snout_compiler::reflection::ScalarType;

use crate::record::{Scalar, Spread, Term};

/// The seeds below this one have the styles in turn.
pub(super) const STYLES: u32 = 4;

/// Where floats lie in each style but the last, in which each variable has one of the [`MIXED`].
const FLOATS: [[f64; 2]; 3] = [[0.05, 1.0], [-1.0, 1.0], [0.25, 3.0]];
const MIXED: [[f64; 2]; 6] = [
    [0.0, 1.0],
    [-1.0, 1.0],
    [0.5, 2.0],
    [-4.0, 4.0],
    [1.0, 12.0],
    [0.0, 0.25],
];

/// How far the helpers' inputs are from a fragment's, as parts of their range. With the sizes of
/// the textures, these lead to each level of a mipmap.
const SLOPES: [f64; 4] = [1.0 / 32.0, 1.0 / 8.0, 1.0 / 4.0, 1.0 / 2.0];

/// SplitMix64's step, on a key that a number has moved.
pub(super) fn scramble(key: u64, number: u64) -> u64 {
    let mut bits = key.wrapping_add(number.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15));
    bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}

/// A number from 0 up to 1.
pub(super) fn fraction(bits: u64) -> f64 {
    (bits >> 11) as f64 / (1u64 << 53) as f64
}

pub(super) fn is_float(scalar: ScalarType) -> bool {
    matches!(scalar.widened(), ScalarType::Float | ScalarType::Double)
}

pub(super) fn is_signed(scalar: ScalarType) -> bool {
    matches!(scalar.widened(), ScalarType::Int | ScalarType::Int64)
}

/// The number in these bytes.
pub(super) fn read(scalar: ScalarType, bytes: &[u8]) -> Scalar {
    let mut word = [0; 8];
    word[..bytes.len()].copy_from_slice(bytes);
    let bits = u64::from_le_bytes(word);
    let unused = 64 - 8 * bytes.len();
    match scalar {
        ScalarType::Float16 => Scalar::Single(f16::from_bits(bits as u16).to_f32()),
        ScalarType::Float => Scalar::Single(f32::from_bits(bits as u32)),
        ScalarType::Double => Scalar::Double(f64::from_bits(bits)),
        _ if is_signed(scalar) => Scalar::Integer((bits << unused).cast_signed() >> unused),
        _ => Scalar::Integer(bits.cast_signed()),
    }
}

/// The bits of the float of this type that is nearest to a number.
pub(super) fn float_bits(scalar: ScalarType, number: f64) -> u64 {
    match scalar {
        ScalarType::Float16 => f16::from_f64(number).to_bits().into(),
        ScalarType::Float => (number as f32).to_bits().into(),
        _ => number.to_bits(),
    }
}

/// The numbers of one variable in one case.
#[derive(Clone, Copy)]
pub(super) struct Source<'a> {
    variable: &'a Variable,
    key: u64,
    style: u32,
    range: [f64; 2],
    /// The first that says anything of a scalar counts.
    spreads: [Option<&'a Spread>; 2],
}

impl<'a> Source<'a> {
    pub(super) fn new(
        variable: &'a Variable,
        [seed, case, id]: [u64; 3],
        spreads: [Option<&'a Spread>; 2],
    ) -> Source<'a> {
        let key = scramble(scramble(seed, case), id);
        let style = match case < STYLES.into() {
            true => case as u32,
            false => (scramble(seed, case) % 6).min(3) as u32,
        };
        let mixed = MIXED[scramble(key, u64::MAX) as usize % MIXED.len()];
        Source {
            variable,
            key,
            style,
            range: FLOATS.get(style as usize).copied().unwrap_or(mixed),
            spreads,
        }
    }

    /// Those of one sample, or of one element of an array of descriptors.
    pub(super) fn part(self, number: u64) -> Source<'a> {
        let key = scramble(!self.key, number);
        Source { key, ..self }
    }

    /// Keeps floats from 0 to 1, as depths are.
    pub(super) fn of_depths(self) -> Source<'a> {
        let range = [0.0, 1.0];
        Source { range, ..self }
    }

    fn term(&self, index: u32) -> Term {
        let spreads = self.spreads.iter().flatten();
        let mut terms = spreads.map(|it| it.0[index as usize % it.0.len()]);
        terms.find(|&it| it != Term::Usual).unwrap_or(Term::Usual)
    }

    /// The bits of a scalar. `lane` is the place in a quad, which is 0 but for a helper.
    pub(super) fn bits(&self, index: u32, lane: u32) -> u64 {
        match self.variable.ty.scalar {
            scalar if is_float(scalar) => float_bits(scalar, self.float(index, lane)),
            _ => self.integer(index),
        }
    }

    pub(super) fn integer(&self, index: u32) -> u64 {
        let random = scramble(self.key, index.into());
        let between = |least: f64, most: f64| {
            let count = (most.floor() - least.ceil() + 1.0).max(1.0);
            (least.ceil() + (fraction(random) * count).floor()) as i128 as u64
        };
        let scalar = self.variable.ty.scalar;
        match (self.term(index), self.variable.nature) {
            (Term::Exactly(number), _) => number as i128 as u64,
            (Term::Between(least, most), _) => between(least, most),
            _ if scalar == ScalarType::Bool => random & 1,
            (_, Nature::Below(end)) => between(0.0, f64::from(end) - 1.0),
            (_, Nature::PatchSize) => between(3.0, 4.0),
            (Term::Bits, _) => random,
            _ => match self.style {
                0 => between(0.0, 15.0),
                2 if is_signed(scalar) => between(-100.0, 100.0),
                2 => between(0.0, 1000.0),
                _ => random,
            },
        }
    }

    fn float(&self, index: u32, lane: u32) -> f64 {
        let unit = |index: u32| fraction(scramble(self.key, index.into()));
        let ty = self.variable.ty;
        let component = index % ty.components();
        let [least, most] = match (self.term(index), self.variable.nature) {
            (Term::Exactly(number), _) => return number,
            (Term::Between(least, most), _) => [least, most],
            (_, Nature::Pixel) if component < 2 => {
                return (12.0 * unit(index)).floor() + 0.5 + f64::from(lane >> component & 1);
            }
            (_, Nature::Pixel | Nature::Fraction) => [0.05, 1.0],
            (_, Nature::Weights) => {
                let weight = |index| 0.1 + unit(index);
                let sum: f64 = (0..3).map(|other| weight(index - component + other)).sum();
                [weight(index) / sum; 2]
            }
            // A matrix is near the identity, so that it has an inverse and keeps sizes.
            _ if ty.columns > 1 => {
                let rows = u32::from(ty.rows);
                let centre = f64::from(component / rows == component % rows);
                let reach = if self.style == 0 { 0.25 } else { 0.5 };
                [centre - reach, centre + reach]
            }
            _ => self.range,
        };
        let mut place = unit(index);
        if lane != 0 && self.variable.nature != Nature::Plain {
            let slope = SLOPES[scramble(self.key, u64::MAX) as usize % SLOPES.len()];
            for axis in (0..2).filter(|axis| lane >> axis & 1 != 0) {
                place += slope * (2.0 * unit(index ^ 1 << (30 + axis)) - 1.0);
            }
        }
        least + (most - least) * place
    }
}
