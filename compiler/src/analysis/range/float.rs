//! Ranges of floats.
//!
//! Rounding keeps order, so an operation that is monotonic on real numbers takes its extremes at
//! the ends of its operands' ranges. Those are evaluated at the real size, by the op table.

use std::cmp::{max_by, min_by};

use super::{IntRange, Interval, Range};
use crate::ir::{Constant, Conversion, Op, Type};

const INFINITY: f64 = f64::INFINITY;

/// The numbers from `low` to `high`, where -0 lies below +0, and perhaps NaN.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FloatRange {
    pub(super) ty: Type,
    pub(crate) low: f64,
    pub(crate) high: f64,
    pub(crate) may_be_nan: bool,
}

impl PartialEq for FloatRange {
    fn eq(&self, other: &FloatRange) -> bool {
        let key = |r: &FloatRange| (r.ty, r.low.to_bits(), r.high.to_bits(), r.may_be_nan);
        key(self) == key(other)
    }
}

impl FloatRange {
    fn new(ty: Type, low: f64, high: f64, may_be_nan: bool) -> FloatRange {
        FloatRange {
            ty,
            low,
            high,
            may_be_nan,
        }
    }

    pub(super) fn full(ty: Type) -> FloatRange {
        FloatRange::new(ty, -INFINITY, INFINITY, true)
    }

    pub(super) fn point(constant: Constant) -> FloatRange {
        match constant.as_float() {
            Some(x) if !x.is_nan() => FloatRange::new(constant.ty(), x, x, false),
            _ => FloatRange::full(constant.ty()),
        }
    }

    pub(super) fn join(self, other: FloatRange) -> FloatRange {
        FloatRange {
            ty: self.ty,
            low: min_by(self.low, other.low, f64::total_cmp),
            high: max_by(self.high, other.high, f64::total_cmp),
            may_be_nan: self.may_be_nan || other.may_be_nan,
        }
    }

    pub(crate) fn is_full(self) -> bool {
        self.may_be_nan && self.low == -INFINITY && self.high == INFINITY
    }

    /// Whether it holds neither NaN nor an infinity.
    pub(crate) fn is_finite(self) -> bool {
        !self.may_be_nan && !self.may_be_infinite()
    }

    fn may_be_infinite(self) -> bool {
        self.low.is_infinite() || self.high.is_infinite()
    }

    fn may_be_zero(self) -> bool {
        self.low <= 0.0 && self.high >= 0.0
    }

    fn or_nan(mut self, may_be_nan: bool) -> FloatRange {
        self.may_be_nan |= may_be_nan;
        self
    }

    fn ends(self) -> [Constant; 2] {
        [self.low, self.high].map(|end| Constant::float(self.ty, end))
    }

    fn magnitude(self) -> FloatRange {
        let low = self.low.abs();
        let high = self.high.abs();
        let least = if self.may_be_zero() {
            0.0
        } else {
            low.min(high)
        };
        FloatRange::new(self.ty, least, low.max(high), self.may_be_nan)
    }

    /// The range of `x * x`, which is narrower than that of a product of two such numbers.
    pub(super) fn squared(self) -> FloatRange {
        let squares = self.magnitude().ends().map(|x| Op::FMul.evaluate(&[x, x]));
        hull(squares).map_or(FloatRange::full(self.ty), |r| r.or_nan(self.may_be_nan))
    }
}

impl From<FloatRange> for Range {
    fn from(range: FloatRange) -> Range {
        if !range.may_be_nan && range.low.to_bits() == range.high.to_bits() {
            Range::Constant(range.ends()[0])
        } else {
            Range::Float(range)
        }
    }
}

/// The least range that holds these results. A NaN among them makes it full.
fn hull(results: impl IntoIterator<Item = Option<Constant>>) -> Option<FloatRange> {
    let points = results.into_iter().flatten().map(FloatRange::point);
    points.reduce(FloatRange::join)
}

fn monotonic(op: Op, a: FloatRange) -> Option<FloatRange> {
    Some(hull(a.ends().map(|x| op.evaluate(&[x])))?.or_nan(a.may_be_nan))
}

/// The hull of a binary operation's results at the corners, leaving NaN operands aside.
fn corners(op: Op, a: FloatRange, b: FloatRange) -> FloatRange {
    let [a_low, a_high] = a.ends();
    let [b_low, b_high] = b.ends();
    let at = |x, y| FloatRange::point(op.evaluate_as(a.ty, &[x, y]));
    let across = |x| at(x, b_low).join(at(x, b_high));
    across(a_low).join(across(a_high))
}

/// The range of an operation that takes or gives a float, if anything is known.
pub(super) fn transfer(op: Op, ty: Type, args: &[Range]) -> Option<Range> {
    if !args[0].ty().is_float() {
        return from_int(op, args[0].int()).map(Range::from);
    }
    let a = args[0].float();
    let second = args.get(1).filter(|b| b.ty().is_float());
    let b = second.map_or(a, Range::float);
    if ty.is_float() {
        arithmetic(op, a, b).map(Range::from)
    } else if ty == Type::Bool {
        comparison(op, a, b)
    } else {
        to_int(op, ty, a).map(Range::from)
    }
}

fn arithmetic(op: Op, a: FloatRange, b: FloatRange) -> Option<FloatRange> {
    let either_nan = a.may_be_nan || b.may_be_nan;
    let between = |low, high, may_be_nan| Some(FloatRange::new(a.ty, low, high, may_be_nan));
    match op {
        Op::FAdd | Op::FSub | Op::FMul if a.is_full() || b.is_full() => None,
        Op::FAdd | Op::FSub => Some(corners(op, a, b).or_nan(either_nan)),
        Op::FMul => {
            let invalid = |a: FloatRange, b: FloatRange| a.may_be_zero() && b.may_be_infinite();
            let may_be_nan = either_nan || invalid(a, b) || invalid(b, a);
            match corners(op, a, b) {
                // Zero times infinity at a corner still leaves the sign known.
                hull if hull.may_be_nan && a.low.is_sign_positive() && b.low.is_sign_positive() => {
                    between(0.0, INFINITY, true)
                }
                hull => Some(hull.or_nan(may_be_nan)),
            }
        }
        Op::FDiv if !b.may_be_zero() => Some(corners(op, a, b).or_nan(either_nan)),
        Op::FMin | Op::FMax => {
            // A NaN gives way to the other operand.
            let mut range = corners(op, a, b);
            for (nan, other) in [(a, b), (b, a)] {
                if nan.may_be_nan {
                    range = range.join(other);
                }
            }
            range.may_be_nan = a.may_be_nan && b.may_be_nan;
            Some(range)
        }
        Op::FSat | Op::FSign => {
            let numbers = hull(a.ends().map(|x| op.evaluate(&[x])))?;
            let zero = FloatRange::point(Constant::zero(a.ty));
            Some(if a.may_be_nan {
                numbers.join(zero)
            } else {
                numbers
            })
        }
        Op::FNeg | Op::FFloor | Op::FCeil | Op::FTrunc | Op::FRound => monotonic(op, a),
        _ if op.conversion() == Some(Conversion::FloatToFloat) => monotonic(op, a),
        Op::FAbs => Some(a.magnitude()),
        Op::FFract => between(0.0, 1.0, !a.is_finite()),
        Op::FSqrt if a.low >= 0.0 => monotonic(op, a),
        Op::FSqrt => between(-0.0, INFINITY, true),
        Op::FRsq if a.low.is_sign_positive() => monotonic(op, a),
        Op::FSin | Op::FCos => between(-1.0, 1.0, !a.is_finite()),
        Op::FExp | Op::FExp2 => between(0.0, INFINITY, a.may_be_nan),
        Op::FPow if a.low.is_sign_positive() => between(0.0, INFINITY, true),
        _ => None,
    }
}

fn comparison(op: Op, a: FloatRange, b: FloatRange) -> Option<Range> {
    let ordered = !a.may_be_nan && !b.may_be_nan;
    let below = a.high < b.low;
    let not_below = a.low >= b.high;
    let apart = below || a.low > b.high;
    match op {
        Op::FLt => Range::truth(below && ordered, not_below),
        Op::FGe => Range::truth(not_below && ordered, below),
        Op::FEq => Range::truth(false, apart),
        Op::FNe => Range::truth(apart, false),
        Op::FIsNan => Range::truth(false, !a.may_be_nan),
        Op::FIsInf => Range::truth(false, !a.may_be_infinite()),
        _ => None,
    }
}

fn to_int(op: Op, ty: Type, a: FloatRange) -> Option<IntRange> {
    let read: fn(Constant) -> i128 = match op.conversion()? {
        Conversion::FloatToSigned => |result| result.signed().into(),
        Conversion::FloatToUnsigned => |result| result.bits().into(),
        _ => return None,
    };
    let [low, high] = a.ends().map(|end| op.evaluate(&[end]).map(read));
    let low = low?;
    let high = high?;
    let integers = if a.may_be_nan {
        Interval::new(low.min(0), high.max(0))
    } else {
        Interval::new(low, high)
    };
    Some(IntRange::wrapping(ty, integers))
}

fn from_int(op: Op, a: IntRange) -> Option<FloatRange> {
    let integers = match op.conversion()? {
        Conversion::SignedToFloat => a.reading(true),
        Conversion::UnsignedToFloat => a.reading(false),
        _ => return None,
    };
    let ends = [integers.low, integers.high];
    hull(ends.map(|end| op.evaluate(&[Constant::new(a.ty, end as u64)])))
}

/// Narrows the operands of `<` or `>=`, given its outcome.
pub(super) fn narrow(op: Op, outcome: bool, a: FloatRange, b: FloatRange) -> Option<[Range; 2]> {
    let is_ascending = (op == Op::FLt) == outcome;
    let narrow = |mut this: FloatRange, other: FloatRange, is_lesser: bool| {
        // NaN makes a comparison false, whatever the other operand is.
        if !outcome && other.may_be_nan {
            return Some(Range::from(this));
        }
        // The zeros compare equal, so a bound at one admits both.
        if is_lesser {
            this.high = min_by(this.high, other.high + 0.0, f64::total_cmp);
        } else {
            this.low = max_by(this.low, -(0.0 - other.low), f64::total_cmp);
        }
        this.may_be_nan &= !outcome;
        let is_empty = this.low.total_cmp(&this.high).is_gt();
        (!is_empty).then(|| this.into())
    };
    Some([narrow(a, b, is_ascending)?, narrow(b, a, !is_ascending)?])
}
