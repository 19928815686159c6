//! Counts trips in closed form, however many there are.
//!
//! An iteration is run knowing nothing of the loop's state but the outcomes of the comparisons of
//! its counters. The paths that it may take are then the same in every iteration with those
//! outcomes. So only the first of them is run. Modular arithmetic gives the next iteration in which
//! some outcome changes, and the run goes on there.

use std::cmp::Ordering;

use super::Surroundings;
use super::induction::{Counter, Counters};
use super::machine::{Machine, Tally};
use super::slice::Slice;
use crate::analysis::range::{Interval, Range};
use crate::ir::{Constant, Inst, Op, TripCount, Type, Value};

/// The most changes of outcome that are followed. Only counters that wrap often need more.
const MAX_CHANGES: usize = 256;

pub(super) struct ClosedForm {
    pub(super) trips: TripCount,
    /// Whether the loop surely ends. It may do so with `trips` unknown: `i < n` ends by the time
    /// that `i` is the greatest integer, but such a bound tells a user nothing.
    pub(super) terminates: bool,
}

pub(super) fn count_trips(slice: &Slice, counters: &Counters, around: Surroundings) -> ClosedForm {
    let mut machine = Machine::new(slice, around);
    let comparisons = comparisons(slice, counters, &machine);
    let mut tally = Tally::default();
    let mut change = Change::after(0);
    for _ in 0..MAX_CHANGES {
        let Ok(now) = u64::try_from(change.trips) else {
            break;
        };
        machine.forget_params();
        for comparison in &comparisons {
            machine.fix(comparison.value, comparison.outcome(now));
        }
        if let Some(trips) = tally.add(now, machine.iterate()) {
            let trips = if change.at_end_of_type {
                TripCount::Unknown
            } else {
                trips
            };
            return ClosedForm {
                trips,
                terminates: true,
            };
        }
        let Some(next) = comparisons.iter().filter_map(|c| c.next_change(now)).min() else {
            break;
        };
        change = Change {
            trips: next.trips + change.trips,
            ..next
        };
    }
    ClosedForm {
        trips: TripCount::Unknown,
        terminates: false,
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

/// A point at which the outcome of a comparison may change.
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

/// An operand of a comparison.
#[derive(Clone, Copy)]
enum Side {
    /// A constant is a counter that stands still.
    Counter(Counter),
    /// A value from outside the loop, which is the same in every iteration.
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

    /// How many trips after `now` the outcome may first change.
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

/// The number that an integer stands for, with or without a sign.
fn reading(value: Constant, signed: bool) -> i128 {
    if signed {
        value.signed().into()
    } else {
        value.bits().into()
    }
}

/// When the counter next reaches, leaves or crosses either end of `limit`.
fn cross_limit(counter: Counter, now: u64, limit: Interval, signed: bool) -> Option<Change> {
    let ty = Interval::of_type(counter.ty(), signed);
    let value = reading(counter.after(now), signed);
    // The ends cut the type into five regions: below, at, between, at and above them. The outcome
    // is the same throughout each, and all but the first start at one of these numbers.
    let starts = [limit.low, limit.low + 1, limit.high, limit.high + 1];
    let own_start = starts.into_iter().filter(|&start| start <= value).max();
    let next_start = starts.into_iter().filter(|&start| start > value).min();
    let low = own_start.unwrap_or(ty.low);
    let high = next_start.map_or(ty.high, |next| next - 1);
    let region = Interval::new(low, high);
    let trips = leave_region(counter, now, region)?;
    let reached = reading(counter.after(now.wrapping_add(trips as u64)), signed);
    let is_open_end = |end| end == reached && limit.contains(end) && limit.low != limit.high;
    Some(Change {
        trips,
        at_end_of_type: is_open_end(ty.low) || is_open_end(ty.high),
    })
}

/// When two counters next meet or overtake each other, or one of them wraps.
fn cross_each_other(counters: [Counter; 2], now: u64, signed: bool) -> Option<u128> {
    let ty = Interval::of_type(counters[0].ty(), signed);
    let [a, b] = counters.map(|it| reading(it.after(now), signed));
    let [a_step, b_step] = counters.map(|it| i128::from(it.step.signed()));
    let gap = a - b;
    let widest = ty.high - ty.low;
    let gaps_of_same_sign = match gap.cmp(&0) {
        Ordering::Less => Interval::new(-widest, -1),
        Ordering::Equal => Interval::new(0, 0),
        Ordering::Greater => Interval::new(1, widest),
    };
    let changes = [
        steps_until_outside(a, a_step, ty),
        steps_until_outside(b, b_step, ty),
        steps_until_outside(gap, a_step - b_step, gaps_of_same_sign),
    ];
    changes.into_iter().flatten().min()
}

/// How many steps take a number that does not wrap out of `region`. `None` if it stands still.
fn steps_until_outside(start: i128, step: i128, region: Interval) -> Option<u128> {
    let room = if step > 0 {
        region.high - start
    } else {
        start - region.low
    };
    let steps_inside = room.unsigned_abs().checked_div(step.unsigned_abs())?;
    Some(steps_inside + 1)
}

/// How many trips after `now` the counter first lies outside `region`, which it is now in.
fn leave_region(counter: Counter, now: u64, region: Interval) -> Option<u128> {
    let modulus = 1i128 << counter.ty().bits();
    let value = i128::from(counter.after(now).bits());
    let offset = (value - region.low).rem_euclid(modulus);
    // The distances from here to the first and the last value outside.
    let first = region.high - region.low + 1 - offset;
    let last = modulus - 1 - offset;
    let step = counter.step.bits().into();
    if first > last {
        // The region is the whole type.
        return None;
    }
    first_multiple_in(step, modulus as u128, first as u128, last as u128)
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
