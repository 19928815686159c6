//! Counts trips in closed form, however many there are.
//!
//! Suppose that nothing is known of a loop's state but how the comparisons of its counters come
//! out. Then two passes in which they all come out the same may take the same courses. So one pass
//! is run, and the next is the first in which a comparison changes.

use super::Surroundings;
use super::induction::{Counter, Counters};
use super::machine::{Machine, Tally};
use super::slice::Slice;
use crate::analysis::range::{Interval, Range};
use crate::ir::{Constant, Inst, Op, TripCount, Type, Value};

/// Only counters that wrap again and again need more.
const MAX_LEAPS: usize = 256;

pub(super) struct Leaps {
    pub(super) trips: TripCount,
    /// Whether the loop surely ends. If it takes the end of a type for that, the bound says nothing
    /// of the source, and `trips` is unknown.
    pub(super) ends: bool,
}

pub(super) fn count_trips(slice: &Slice, counters: &Counters, around: Surroundings) -> Leaps {
    let mut machine = Machine::new(slice, around);
    let comparisons = comparisons(slice, counters, &machine);
    let mut tally = Tally::default();
    let mut change = Change::after(0);
    for _ in 0..MAX_LEAPS {
        let Ok(now) = u64::try_from(change.trips) else {
            break;
        };
        machine.forget_params();
        for comparison in &comparisons {
            machine.fix(comparison.value, comparison.outcome(now));
        }
        if let Some(trips) = tally.add(now, machine.pass()) {
            let trips = if change.at_end_of_type {
                TripCount::Unknown
            } else {
                trips
            };
            return Leaps { trips, ends: true };
        }
        let Some(next) = comparisons.iter().filter_map(|c| c.next_change(now)).min() else {
            break;
        };
        change = Change {
            trips: next.trips + change.trips,
            ..next
        };
    }
    Leaps {
        trips: TripCount::Unknown,
        ends: false,
    }
}

/// The comparisons of a counter with another, or with a value from outside the loop.
fn comparisons(slice: &Slice, counters: &Counters, machine: &Machine) -> Vec<Comparison> {
    let side = |value: Value| {
        let is_input = || slice.inputs.iter().any(|input| input.0 == value);
        match counters.or_constant(value, &slice.values) {
            Some(counter) => Some(Side::Counter(counter)),
            None => is_input().then(|| Side::Limit(machine.range(value))),
        }
    };
    let comparison = |value: Value| {
        let operation = slice.values.as_operation(value)?;
        let signed = match operation.op {
            Op::ILt | Op::IGe => Some(true),
            Op::ULt | Op::UGe => Some(false),
            Op::IEq | Op::INe => None,
            _ => return None,
        };
        Some(Comparison {
            value,
            op: operation.op,
            signed,
            sides: [side(operation.args()[0])?, side(operation.args()[1])?],
        })
    };
    let mut comparisons = Vec::new();
    for block in [&slice.it.body, &slice.it.continuing] {
        block.walk(&mut |inst| {
            if let Inst::Op(value) = *inst {
                comparisons.extend(comparison(value));
            }
        });
    }
    comparisons
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Change {
    trips: u128,
    /// A counter gets to the last value of its type, which no limit can lie beyond.
    at_end_of_type: bool,
}

impl Change {
    fn after(trips: u128) -> Change {
        Change {
            trips,
            at_end_of_type: false,
        }
    }
}

#[derive(Clone, Copy)]
enum Side {
    /// A constant is a counter that stands still.
    Counter(Counter),
    Limit(Range),
}

struct Comparison {
    value: Value,
    op: Op,
    /// How the sides are ordered. `None` for `==` and `!=`.
    signed: Option<bool>,
    sides: [Side; 2],
}

impl Comparison {
    fn outcome(&self, now: u64) -> Range {
        let sides = self.sides.map(|side| match side {
            Side::Counter(counter) => Range::Constant(counter.after(now)),
            Side::Limit(range) => range,
        });
        Range::of_op(self.op, Type::Bool, &sides)
    }

    /// How many trips after `now` the outcome may first be another.
    fn next_change(&self, now: u64) -> Option<Change> {
        let (counter, limit) = match (self.sides, self.signed) {
            ([Side::Counter(a), Side::Counter(b)], None) => {
                let difference = Counter::apply(Op::ISub, &[a, b])?;
                return cross_zero(difference, now).map(Change::after);
            }
            ([Side::Counter(a), Side::Counter(b)], Some(signed)) if a.moves() && b.moves() => {
                return cross_each_other([a, b], now, signed).map(Change::after);
            }
            ([Side::Counter(a), Side::Counter(b)], _) => {
                let (moving, still) = if a.moves() { (a, b) } else { (b, a) };
                (moving, Range::Constant(still.start))
            }
            ([Side::Counter(counter), Side::Limit(limit)], _)
            | ([Side::Limit(limit), Side::Counter(counter)], _) => (counter, limit),
            ([Side::Limit(_), Side::Limit(_)], _) => return None,
        };
        let readings = [true, false].into_iter();
        readings
            .filter(|&signed| self.signed.is_none_or(|only| only == signed))
            .filter_map(|signed| cross_limit(counter, now, limit.int().reading(signed), signed))
            .min()
    }
}

/// When the counter next becomes zero, or stops being so.
fn cross_zero(counter: Counter, now: u64) -> Option<u128> {
    let region = match counter.after(now).bits() {
        0 => Interval::new(0, 0),
        _ => Interval::new(1, counter.ty().mask().into()),
    };
    leave_region(counter, now, region)
}

fn reading(value: Constant, signed: bool) -> i128 {
    if signed {
        value.signed().into()
    } else {
        value.bits().into()
    }
}

/// When the counter next moves to another side of either end of `limit`, or onto one.
fn cross_limit(counter: Counter, now: u64, limit: Interval, signed: bool) -> Option<Change> {
    let ty = Interval::of_type(counter.ty(), signed);
    let value = reading(counter.after(now), signed);
    // Each region starts at one of these.
    let starts = [limit.low, limit.low + 1, limit.high, limit.high + 1];
    let low = starts.into_iter().filter(|&start| start <= value).max();
    let next = starts.into_iter().filter(|&start| start > value).min();
    let region = Interval::new(low.unwrap_or(ty.low), next.map_or(ty.high, |next| next - 1));
    let trips = leave_region(counter, now, region)?;
    let reached = reading(counter.after(now.wrapping_add(trips as u64)), signed);
    let is_open_end = |end| end == reached && limit.contains(end) && limit.low != limit.high;
    Some(Change {
        trips,
        at_end_of_type: is_open_end(ty.low) || is_open_end(ty.high),
    })
}

/// When two counters next meet or pass each other, or one of them wraps.
fn cross_each_other(counters: [Counter; 2], now: u64, signed: bool) -> Option<u128> {
    let ty = Interval::of_type(counters[0].ty(), signed);
    let [a, b] = counters.map(|c| (reading(c.after(now), signed), i128::from(c.step.signed())));
    let until_outside = |(value, step): (i128, i128), region: Interval| {
        let room = if step > 0 {
            region.high - value
        } else {
            value - region.low
        };
        room.unsigned_abs()
            .checked_div(step.unsigned_abs())
            .map(|trips| trips + 1)
    };
    let gap = a.0 - b.0;
    let widest = gap.signum() * (ty.high - ty.low);
    let same_sign = Interval::new(widest.min(gap.signum()), widest.max(gap.signum()));
    let changes = [
        until_outside(a, ty),
        until_outside(b, ty),
        until_outside((gap, a.1 - b.1), same_sign),
    ];
    changes.into_iter().flatten().min()
}

/// How many trips after `now` the counter first lies outside `region`, which it is now in.
fn leave_region(counter: Counter, now: u64, region: Interval) -> Option<u128> {
    let modulus = 1i128 << counter.ty().bits();
    let place = (i128::from(counter.after(now).bits()) - region.low).rem_euclid(modulus);
    // The distances from here to the first and the last value outside.
    let (first, last) = (region.high - region.low + 1 - place, modulus - 1 - place);
    let step = counter.step.bits().into();
    (first <= last)
        .then(|| first_multiple_in(step, modulus as u128, first as u128, last as u128))?
}

/// The least `k` with `low <= k * step % modulus <= high`, where `low <= high < modulus`.
fn first_multiple_in(step: u128, modulus: u128, low: u128, high: u128) -> Option<u128> {
    if low == 0 {
        return Some(0);
    }
    if step == 0 {
        return None;
    }
    if low.div_ceil(step) * step <= high {
        return Some(low.div_ceil(step));
    }
    // The range lies between two multiples, so it is hit only after some wraps. How many is the
    // same problem modulo `step`, which shrinks as in Euclid's algorithm.
    let wraps = first_multiple_in(modulus % step, step, step - high % step, step - low % step)?;
    Some((low + wraps * modulus).div_ceil(step))
}

#[cfg(test)]
mod tests {
    use super::first_multiple_in;

    #[test]
    fn the_closed_form_agrees_with_a_search() {
        for step in 0..32 {
            for low in 0..32 {
                for high in low..32 {
                    let searched = (0..32).find(|k| (low..=high).contains(&(k * step % 32)));
                    assert_eq!(first_multiple_in(step, 32, low, high), searched);
                }
            }
        }
    }
}
