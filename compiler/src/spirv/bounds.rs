//! What a glance at a value's definition tells of its range. The guards ask here whether they
//! are needed. Each query looks only a few operations back, so it takes constant time.

use rustc_hash::FxHashMap;
use spirv::{BuiltIn, ExecutionMode};

use crate::Stage;
use crate::ir::{Constant, Def, Interface, Module, Op, Place, Storage, Type, Value, Values};

/// How many operations back a query looks.
const DEPTH: u32 = 5;

pub(super) struct Bounds<'a> {
    module: &'a Module,
    values: &'a Values,
    /// The upper bounds of loaded built-ins.
    loaded: FxHashMap<Value, u64>,
}

/// The values that a float may have.
#[derive(Clone, Copy)]
pub(super) struct FloatRange {
    pub(super) low: f64,
    pub(super) high: f64,
    pub(super) may_be_nan: bool,
}

impl FloatRange {
    const ANY: FloatRange = FloatRange {
        low: f64::NEG_INFINITY,
        high: f64::INFINITY,
        may_be_nan: true,
    };

    fn between(low: f64, high: f64) -> FloatRange {
        FloatRange {
            low,
            high,
            may_be_nan: false,
        }
    }

    /// The extremes, and NaN if it is possible.
    fn corners(self, ty: Type) -> impl Iterator<Item = Constant> + Clone {
        let nan = self.may_be_nan.then_some(f64::NAN);
        let corners = [self.low, self.high].into_iter().chain(nan);
        corners.map(move |corner| Constant::float(ty, corner))
    }

    /// The least range that holds all these.
    fn around(points: impl Iterator<Item = Constant>) -> FloatRange {
        let empty = FloatRange::between(f64::INFINITY, f64::NEG_INFINITY);
        let points = points.filter_map(Constant::as_float);
        let range = points.fold(empty, |range, point| FloatRange {
            low: range.low.min(point),
            high: range.high.max(point),
            may_be_nan: range.may_be_nan || point.is_nan(),
        });
        if range.low <= range.high {
            range
        } else {
            FloatRange::ANY
        }
    }

    fn is_finite(self) -> bool {
        self.low.is_finite() && self.high.is_finite()
    }
}

impl<'a> Bounds<'a> {
    pub(super) fn new(module: &'a Module, values: &'a Values) -> Bounds<'a> {
        Bounds {
            module,
            values,
            loaded: FxHashMap::default(),
        }
    }

    /// Learns the range of an invocation's number from the execution modes.
    pub(super) fn note_load(&mut self, result: Value, place: &Place) {
        let storage = self.module.variables[place.variable].storage;
        let Storage::Input(Interface::BuiltIn(built_in)) = storage else {
            return;
        };
        let sizes = |wanted| {
            let mode = self.module.modes.iter().find(|mode| mode.mode == wanted);
            mode.map(|mode| mode.operands.iter().map(|&size| u64::from(size)))
        };
        let count = match built_in {
            BuiltIn::InvocationId if self.module.stage == Stage::TessControl => {
                sizes(ExecutionMode::OutputVertices).and_then(Iterator::max)
            }
            BuiltIn::LocalInvocationIndex => {
                sizes(ExecutionMode::LocalSize).map(|sizes| sizes.fold(1, u64::saturating_mul))
            }
            BuiltIn::LocalInvocationId => {
                let axis = place
                    .path
                    .first()
                    .and_then(|&step| self.values.as_constant(step));
                let sizes = sizes(ExecutionMode::LocalSize).zip(axis);
                sizes.and_then(|(mut sizes, axis)| sizes.nth(axis.bits() as usize))
            }
            _ => None,
        };
        (self.loaded).extend(count.map(|count| (result, count.saturating_sub(1))));
    }

    /// The most that an integer can be, read as unsigned.
    pub(super) fn upper(&self, value: Value) -> u64 {
        self.upper_within(value, DEPTH)
    }

    fn upper_within(&self, value: Value, depth: u32) -> u64 {
        let bound = match &self.values[value] {
            Def::Constant(constant) => Some(constant.bits()),
            Def::Op(it) if depth > 0 => self.upper_of(it.op, it.args(), depth - 1),
            _ => self.loaded.get(&value).copied(),
        };
        // Past the mask, a sum or product may have wrapped to anything.
        bound.unwrap_or(u64::MAX).min(self.values.ty(value).mask())
    }

    fn upper_of(&self, op: Op, args: &[Value], depth: u32) -> Option<u64> {
        let upper = |index: usize| self.upper_within(args[index], depth);
        let constant = |index: usize| self.values.as_constant(args[index]).map(Constant::bits);
        let ty = self.values.ty(args[0]);
        let count = || constant(1).map(|count| count as u32 % ty.bits());
        let non_negative = |index| Some(upper(index)).filter(|&bound| bound <= ty.mask() >> 1);
        match op {
            Op::And | Op::UMin => Some(upper(0).min(upper(1))),
            Op::Or | Op::Xor => Some(u64::MAX.unbounded_shr((upper(0) | upper(1)).leading_zeros())),
            Op::UMax => Some(upper(0).max(upper(1))),
            Op::Select => Some(upper(1).max(upper(2))),
            Op::IAdd => upper(0).checked_add(upper(1)),
            Op::IMul => upper(0).checked_mul(upper(1)),
            Op::IShl => upper(0).checked_mul(1 << count()?),
            Op::UShr => Some(upper(0) >> count().unwrap_or(0)),
            Op::IShr => Some(non_negative(0)? >> count().unwrap_or(0)),
            Op::UDiv => upper(0).checked_div(constant(1)?),
            Op::URem if self.is_nonzero(args[1]) => Some(upper(0).min(upper(1).saturating_sub(1))),
            Op::URem | Op::U2U64 | Op::Low64 => Some(upper(0)),
            Op::IMin => Some(non_negative(0)?.min(non_negative(1)?)),
            Op::IMax => match (non_negative(0), non_negative(1)) {
                (Some(a), Some(b)) => Some(a.max(b)),
                (Some(bound), None) => Some(bound.max(self.signed_upper(args[1]))),
                (None, Some(bound)) => Some(bound.max(self.signed_upper(args[0]))),
                (None, None) => None,
            },
            Op::UBitExtract => Some((1 << upper(2).min(32)) - 1),
            Op::BitCount => Some(32),
            Op::F2I32 | Op::F2U32 => {
                let range = self.float_range_within(args[0], depth);
                (op == Op::F2U32 || range.low > -1.0).then_some(range.high as u64)
            }
            _ => None,
        }
    }

    /// The most that an integer can be, read as signed. It is what makes `max(min(x, 7), 0)` small.
    fn signed_upper(&self, value: Value) -> u64 {
        let minimum = self
            .values
            .as_operation(value)
            .filter(|it| it.op == Op::IMin);
        let operands = minimum.into_iter().flat_map(|it| it.args());
        let constants = operands.filter_map(|&arg| self.values.as_constant(arg));
        let bounds = constants.map(|constant| constant.signed().max(0) as u64);
        bounds.min().unwrap_or(self.values.ty(value).mask() >> 1)
    }

    pub(super) fn is_nonzero(&self, value: Value) -> bool {
        let number = |value| self.values.as_constant(value).map_or(0, Constant::signed);
        let Some(operation) = self.values.as_operation(value) else {
            return number(value) != 0;
        };
        let mut numbers = operation.args().iter().map(|&arg| number(arg));
        match operation.op {
            Op::Or | Op::UMax => numbers.any(|number| number != 0),
            Op::IMax => numbers.any(|number| number > 0),
            Op::Select => numbers.skip(1).all(|number| number != 0),
            Op::IShl => numbers.next().is_some_and(|base| base & 1 == 1),
            _ => false,
        }
    }

    pub(super) fn may_equal(&self, value: Value, number: i64) -> bool {
        let wanted = Constant::int(self.values.ty(value), number);
        match self.values.as_constant(value) {
            Some(constant) => constant == wanted,
            None => self.upper(value) >= wanted.bits(),
        }
    }

    pub(super) fn float_range(&self, value: Value) -> FloatRange {
        self.float_range_within(value, DEPTH)
    }

    fn float_range_within(&self, value: Value, depth: u32) -> FloatRange {
        let (op, args) = match &self.values[value] {
            Def::Constant(constant) => return FloatRange::around([*constant].into_iter()),
            Def::Op(operation) if depth > 0 => (operation.op, operation.args()),
            _ => return FloatRange::ANY,
        };
        let ty = self.values.ty(value);
        let range = |index: usize| self.float_range_within(args[index], depth - 1);
        // Between the corners of their operands' ranges, these operations have no extreme.
        match op {
            Op::FSat => FloatRange::between(0.0, 1.0),
            Op::FFloor | Op::FCeil | Op::FTrunc | Op::FRound | Op::FNeg => {
                FloatRange::around(range(0).corners(ty).filter_map(|a| op.evaluate(&[a])))
            }
            Op::FAdd | Op::FSub | Op::FMul | Op::FMin | Op::FMax => {
                let (first, second) = (range(0), range(1));
                let chooses = matches!(op, Op::FMin | Op::FMax);
                if !chooses && !(first.is_finite() && second.is_finite()) {
                    return FloatRange::ANY;
                }
                let results = |a| second.corners(ty).filter_map(move |b| op.evaluate(&[a, b]));
                FloatRange::around(first.corners(ty).flat_map(results))
            }
            Op::Select => FloatRange::around(range(1).corners(ty).chain(range(2).corners(ty))),
            Op::U2F32 | Op::U2F64 => {
                let upper = self.upper_within(args[0], depth - 1);
                let ends = [0, upper].map(|end| Constant::new(self.values.ty(args[0]), end));
                FloatRange::around(ends.into_iter().filter_map(|end| op.evaluate(&[end])))
            }
            _ => FloatRange::ANY,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ir::Inst;

    /// The upper bound of what `code` computes last, from an unknown `%n` and `%x`.
    fn upper(code: &str) -> u64 {
        let text = format!("stage vs fn f(%n: i32, %x: f32) {{ {code} }} fn main() {{ }}");
        let module: Module = text.parse().unwrap();
        let function = module.functions.values().next().unwrap();
        let last = function.body.insts.last().map(Inst::results).unwrap()[0];
        Bounds::new(&module, &function.values).upper(last)
    }

    #[test]
    fn bounds_are_tight_where_they_are_known() {
        for (code, expected) in [
            ("%a = and %n, 12 %b = iadd %a, 3", 15),
            ("%a = ushr %n, 28 %b = ishl %a, 34", 60),
            ("%a = urem %n, 5 %b = xor %a, 1", 7),
            ("%a = imax %n, 0 %b = imin %a, 7", 7),
            ("%a = imin %n, 7 %b = imax %a, 0", 7),
            ("%a = fsat %x %b = fmul %a, 255.5 %c = f2i32 %b", 255),
            ("%a = fmax %x, 0.0 %b = fmin %a, 3.0 %c = f2i32 %b", 3),
        ] {
            assert_eq!(upper(code), expected, "{code}");
        }
    }

    #[test]
    fn what_may_wrap_or_be_negative_is_unbounded() {
        for code in [
            "%a = and %n, 12 %b = iadd %a, -1",
            "%a = and %n, 3 %b = ishl %a, 31",
            "%a = and %n, 3 %b = urem %n, %a",
            "%a = udiv 7, %n",
            "%a = imin %n, 7",
            "%a = ishr %n, 28",
            "%a = fmin %x, 3.0 %b = f2i32 %a",
            "%a = fsat %x %b = fsub %a, 1.0 %c = f2i32 %b",
        ] {
            assert_eq!(upper(code), u64::from(u32::MAX), "{code}");
        }
    }
}
