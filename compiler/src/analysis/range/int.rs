//! Ranges of integers and booleans.

use super::Range;
use crate::ir::{Constant, Conversion, Op, Type};

/// The integers from `low` to `high`, both included. It is wide enough for any sum not to wrap.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Interval {
    pub(crate) low: i128,
    pub(crate) high: i128,
}

impl Interval {
    pub(crate) fn new(low: i128, high: i128) -> Interval {
        Interval { low, high }
    }

    /// All that a type can hold.
    pub(crate) fn of_type(ty: Type, signed: bool) -> Interval {
        let count = 1i128 << ty.bits();
        let low = if signed { -count / 2 } else { 0 };
        Interval::new(low, low + count - 1)
    }

    pub(crate) fn contains(self, value: i128) -> bool {
        (self.low..=self.high).contains(&value)
    }

    fn hull(self, other: Interval) -> Interval {
        Interval::new(self.low.min(other.low), self.high.max(other.high))
    }

    fn meet(self, other: Interval) -> Option<Interval> {
        let both = Interval::new(self.low.max(other.low), self.high.min(other.high));
        (both.low <= both.high).then_some(both)
    }

    /// The image under a function whose extremes lie at the corners.
    fn corners(self, other: Interval, f: impl Fn(i128, i128) -> i128) -> Interval {
        let a = self;
        let b = other;
        let all = [
            f(a.low, b.low),
            f(a.low, b.high),
            f(a.high, b.low),
            f(a.high, b.high),
        ];
        all.into_iter()
            .fold(Interval::new(all[0], all[0]), |hull, x| {
                hull.hull(Interval::new(x, x))
            })
    }

    /// What is left of these integers once they wrap into `window`, whose size is a power of two.
    fn wrapped(self, window: Interval) -> Interval {
        if window.contains(self.low) && window.contains(self.high) {
            return self;
        }
        let count = window.high - window.low + 1;
        let width = self.high.saturating_sub(self.low);
        if width >= count || self.high == i128::MAX {
            return window;
        }
        let low = (self.low.wrapping_sub(window.low) & (count - 1)) + window.low;
        if low + width <= window.high {
            Interval::new(low, low + width)
        } else {
            window
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct IntRange {
    pub(super) ty: Type,
    /// The least and greatest value in each reading. 64 bits each keep a [`Range`] small.
    signed: (i64, i64),
    unsigned: (u64, u64),
}

impl IntRange {
    pub(super) fn full(ty: Type) -> IntRange {
        let greatest = (ty.mask() >> 1) as i64;
        IntRange {
            ty,
            signed: (!greatest, greatest),
            unsigned: (0, ty.mask()),
        }
    }

    pub(super) fn point(constant: Constant) -> IntRange {
        IntRange {
            ty: constant.ty(),
            signed: (constant.signed(), constant.signed()),
            unsigned: (constant.bits(), constant.bits()),
        }
    }

    /// The bit patterns of these integers.
    pub(crate) fn wrapping(ty: Type, integers: Interval) -> IntRange {
        let [signed, unsigned] = [true, false].map(|s| integers.wrapped(Interval::of_type(ty, s)));
        IntRange::from_readings(ty, signed, unsigned)
    }

    fn from_readings(ty: Type, signed: Interval, unsigned: Interval) -> IntRange {
        IntRange {
            ty,
            signed: (signed.low as i64, signed.high as i64),
            unsigned: (unsigned.low as u64, unsigned.high as u64),
        }
    }

    /// The values, read with or without a sign.
    pub(crate) fn reading(self, signed: bool) -> Interval {
        if signed {
            Interval::new(self.signed.0.into(), self.signed.1.into())
        } else {
            Interval::new(self.unsigned.0.into(), self.unsigned.1.into())
        }
    }

    pub(super) fn join(self, other: IntRange) -> IntRange {
        let [signed, unsigned] = [true, false].map(|s| self.reading(s).hull(other.reading(s)));
        IntRange::from_readings(self.ty, signed, unsigned)
    }

    fn meet(self, other: IntRange) -> Option<IntRange> {
        let [signed, unsigned] = [true, false].map(|s| self.reading(s).meet(other.reading(s)));
        Some(IntRange::from_readings(self.ty, signed?, unsigned?))
    }
}

impl From<IntRange> for Range {
    fn from(range: IntRange) -> Range {
        match (range.signed, range.unsigned) {
            ((low, high), _) if low == high => Range::Constant(Constant::new(range.ty, low as u64)),
            (_, (low, high)) if low == high => Range::Constant(Constant::new(range.ty, low)),
            _ => Range::Int(range),
        }
    }
}

/// The range of an operation from integers to an integer or boolean, if anything is known.
pub(super) fn transfer(op: Op, ty: Type, args: &[Range]) -> Option<Range> {
    let a = args[0].int();
    let b = args.get(1).unwrap_or(&args[0]).int();
    let signed = matches!(
        op,
        Op::ILt | Op::IGe | Op::IMin | Op::IMax | Op::IShr | Op::IDiv | Op::IRem | Op::IAbs
    );
    let x = a.reading(signed);
    let y = b.reading(signed);
    // These give the same bits in either reading, so each reading tells something.
    let ring = |f: &dyn Fn(i128, i128) -> i128| {
        // Adding to any number gives any number, and most numbers are unknown.
        if matches!(op, Op::IAdd | Op::ISub) && [a, b].contains(&IntRange::full(ty)) {
            return None;
        }
        let [signed, unsigned] =
            [true, false].map(|s| IntRange::wrapping(ty, a.reading(s).corners(b.reading(s), f)));
        signed.meet(unsigned).map(Range::from)
    };
    let integers = match op {
        Op::ILt | Op::ULt => return Range::truth(x.high < y.low, x.low >= y.high),
        Op::IGe | Op::UGe => return Range::truth(x.low >= y.high, x.high < y.low),
        Op::IEq => return Range::truth(false, a.meet(b).is_none()),
        Op::INe => return Range::truth(a.meet(b).is_none(), false),
        Op::IAdd => return ring(&|x, y| x + y),
        Op::ISub => return ring(&|x, y| x - y),
        Op::IMul => return ring(&i128::saturating_mul),
        Op::INeg => return ring(&|x, _| -x),
        Op::Not => return ring(&|x, _| !x),
        Op::IShl => {
            let count = args[1].as_constant()?.bits() % u64::from(ty.bits());
            return ring(&|x, _| x << count);
        }
        Op::IShr | Op::UShr => x.corners(shift_count(b, ty), |x, n| x >> n),
        Op::IMin | Op::UMin => x.corners(y, i128::min),
        Op::IMax | Op::UMax => x.corners(y, i128::max),
        Op::IDiv | Op::UDiv if !y.contains(0) => x.corners(y, |x, y| x / y),
        Op::IRem | Op::URem => remainder(x, y),
        Op::IAbs => Interval::new(x.low.max(-x.high).max(0), x.high.max(-x.low)),
        Op::ISign => Interval::new(-1, 1),
        Op::High64 => Interval::new(x.low >> 32, x.high >> 32),
        Op::And => Interval::new(0, x.high.min(y.high)),
        Op::Or => Interval::new(x.low.max(y.low), ones_up_to(x.high.max(y.high))),
        Op::Xor => Interval::new(0, ones_up_to(x.high.max(y.high))),
        Op::BitCount => Interval::new(0, 32),
        Op::FindLsb | Op::UFindMsb | Op::IFindMsb => Interval::new(-1, 31),
        Op::UBitExtract => {
            let length = args[2].int().reading(false).high.min(32);
            Interval::new(0, (1 << length) - 1)
        }
        _ => match op.conversion()? {
            Conversion::SignExtend => a.reading(true),
            Conversion::ZeroExtend => a.reading(false),
            Conversion::Narrow => return ring(&|x, _| x),
            _ => return None,
        },
    };
    Some(IntRange::wrapping(ty, integers).into())
}

fn shift_count(count: IntRange, shifted: Type) -> Interval {
    let counts = Interval::new(0, i128::from(shifted.bits()) - 1);
    count.reading(false).wrapped(counts)
}

/// A remainder lies between zero and its dividend, and is smaller than any divisor but zero.
fn remainder(dividend: Interval, divisor: Interval) -> Interval {
    let most = if divisor.contains(0) {
        i128::MAX
    } else {
        divisor.high.max(-divisor.low) - 1
    };
    Interval::new(dividend.low.clamp(-most, 0), dividend.high.clamp(0, most))
}

fn ones_up_to(value: i128) -> i128 {
    (1 << (128 - value.leading_zeros())) - 1
}

pub(super) fn narrow(op: Op, outcome: bool, a: IntRange, b: IntRange) -> Option<[IntRange; 2]> {
    let signed = matches!(op, Op::ILt | Op::IGe);
    let x = a.reading(signed);
    let y = b.reading(signed);
    let within = |range: IntRange, low, high| {
        let allowed = range.reading(signed).meet(Interval::new(low, high))?;
        range.meet(IntRange::wrapping(range.ty, allowed))
    };
    match (op, outcome) {
        (Op::ILt | Op::ULt, true) | (Op::IGe | Op::UGe, false) => {
            Some([within(a, x.low, y.high - 1)?, within(b, x.low + 1, y.high)?])
        }
        (Op::ILt | Op::ULt, false) | (Op::IGe | Op::UGe, true) => {
            Some([within(a, y.low, x.high)?, within(b, y.low, x.high)?])
        }
        (Op::IEq, true) | (Op::INe, false) => Some([a.meet(b)?; 2]),
        (Op::IEq, false) | (Op::INe, true) => Some([without(a, b)?, without(b, a)?]),
        _ => None,
    }
}

/// `range` without `point`, if that is one value and lies at an end.
fn without(range: IntRange, point: IntRange) -> Option<IntRange> {
    [true, false].into_iter().try_fold(range, |range, signed| {
        let x = range.reading(signed);
        let y = point.reading(signed);
        let trim = |end: i128| i128::from(y.low == y.high && end == y.low);
        let rest = x.meet(Interval::new(x.low + trim(x.low), x.high - trim(x.high)))?;
        range.meet(IntRange::wrapping(range.ty, rest))
    })
}
