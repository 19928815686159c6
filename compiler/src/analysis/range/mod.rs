//! Range analysis: an interval that holds every value that a scalar can take.
//!
//! A float's range tells its sign, whether it is finite or lies in 0…1, and whether it can be NaN.
//! An integer's is kept in both its signed and its unsigned reading. A boolean is an integer of
//! one bit.

mod conditions;
mod float;
mod int;
mod origins;
#[cfg(test)]
mod tests;

use cranelift_entity::SecondaryMap;

use crate::ir::{Constant, Def, Op, Operation, Type, Value, Values};
pub(crate) use conditions::Conditions;
pub(crate) use float::FloatRange;
pub(crate) use int::{IntRange, Interval};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Range {
    Constant(Constant),
    Int(IntRange),
    Float(FloatRange),
}

impl Range {
    /// Any value of the type.
    pub(crate) fn full(ty: Type) -> Range {
        if ty.is_float() {
            Range::Float(FloatRange::full(ty))
        } else {
            Range::Int(IntRange::full(ty))
        }
    }

    pub(crate) fn ty(&self) -> Type {
        match self {
            Range::Constant(constant) => constant.ty(),
            Range::Int(range) => range.ty,
            Range::Float(range) => range.ty,
        }
    }

    pub(crate) fn as_constant(&self) -> Option<Constant> {
        match self {
            Range::Constant(constant) => Some(*constant),
            _ => None,
        }
    }

    /// The range of an integer or boolean.
    pub(crate) fn int(&self) -> IntRange {
        match self {
            Range::Constant(constant) => IntRange::point(*constant),
            Range::Int(range) => *range,
            Range::Float(_) => unreachable!("a float is not read as an integer"),
        }
    }

    /// The range of a float.
    pub(crate) fn float(&self) -> FloatRange {
        match self {
            Range::Constant(constant) => FloatRange::point(*constant),
            Range::Float(range) => *range,
            Range::Int(_) => unreachable!("an integer is not read as a float"),
        }
    }

    /// The least range that holds both.
    pub(crate) fn join(&self, other: &Range) -> Range {
        if self == other {
            *self
        } else if self.ty().is_float() {
            self.float().join(other.float()).into()
        } else {
            self.int().join(other.int()).into()
        }
    }

    /// The range of the result of `op`, whose type is `ty`.
    pub(crate) fn of_op(op: Op, ty: Type, args: &[Range]) -> Range {
        if let Some(constant) = fold(op, ty, args) {
            return Range::Constant(constant);
        }
        if op == Op::Select {
            return match args[0].as_constant() {
                Some(condition) => args[if condition.is_true() { 1 } else { 2 }],
                None => args[1].join(&args[2]),
            };
        }
        let range = if ty.is_float() || args[0].ty().is_float() {
            float::transfer(op, ty, args)
        } else {
            int::transfer(op, ty, args)
        };
        range.unwrap_or_else(|| Range::full(ty))
    }

    /// Narrows the operands of an integer comparison, given its outcome.
    pub(crate) fn narrow(op: Op, outcome: bool, a: &Range, b: &Range) -> Option<[Range; 2]> {
        let narrowed = a
            .ty()
            .is_int()
            .then(|| int::narrow(op, outcome, a.int(), b.int()));
        Some(narrowed??.map(Range::from))
    }

    /// As [`narrow`](Self::narrow), for a comparison of floats too.
    fn narrow_any(op: Op, outcome: bool, a: &Range, b: &Range) -> Option<[Range; 2]> {
        match op {
            Op::FLt | Op::FGe => float::narrow(op, outcome, a.float(), b.float()),
            _ => Range::narrow(op, outcome, a, b),
        }
    }

    /// A boolean that may be known.
    fn truth(surely: bool, surely_not: bool) -> Option<Range> {
        (surely || surely_not).then(|| Range::Constant(surely.into()))
    }
}

/// The result for constant operands, if every device agrees on it.
fn fold(op: Op, ty: Type, args: &[Range]) -> Option<Constant> {
    let mut operands = [Constant::zero(Type::Bool); Op::MAX_ARITY];
    for (operand, arg) in operands.iter_mut().zip(args) {
        *operand = arg.as_constant()?;
    }
    (!op.is_approximate()).then(|| op.evaluate_as(ty, &operands[..args.len()]))
}

/// The ranges of one function's values, worked out on demand.
#[derive(Default)]
pub(crate) struct Ranges {
    /// Where each value's range is among the `known`, counting from 1.
    places: SecondaryMap<Value, u32>,
    known: Vec<Range>,
}

impl Ranges {
    /// How far a query looks back. Going further rarely tells more, and the stack is finite.
    const DEPTH: u32 = 12;

    /// Records what is known of a parameter or result, of which a query can tell nothing.
    pub(crate) fn assume(&mut self, value: Value, range: Range) {
        self.known.push(range);
        self.places[value] = self.known.len() as u32;
    }

    #[inline]
    pub(crate) fn of(&mut self, value: Value, values: &Values) -> Range {
        if self.places.is_empty() {
            self.places = values.side_table();
            self.known.reserve(64);
        }
        self.query(value, values, Ranges::DEPTH)
    }

    #[inline]
    fn query(&mut self, value: Value, values: &Values, depth: u32) -> Range {
        match (&values[value], self.places[value]) {
            (&Def::Constant(constant), _) => Range::Constant(constant),
            (_, place @ 1..) => self.known[place as usize - 1],
            (Def::Op(operation), _) if depth > 0 => {
                let range = self.work_out(operation, values.ty(value), values, depth - 1);
                self.assume(value, range);
                range
            }
            _ => Range::full(values.ty(value)),
        }
    }

    fn work_out(&mut self, operation: &Operation, ty: Type, values: &Values, depth: u32) -> Range {
        let op = operation.op;
        let operands = operation.args();
        if let (Op::FMul, &[a, b]) = (op, operands)
            && a == b
        {
            return self.query(a, values, depth).float().squared().into();
        }
        let mut args = [Range::Constant(false.into()); Op::MAX_ARITY];
        for (range, &arg) in args.iter_mut().zip(operands) {
            *range = self.query(arg, values, depth);
            // Nothing bounds such a sum, so the other term's history need not be read.
            if matches!(op, Op::FAdd | Op::FSub) && range.float().is_full() {
                return Range::full(ty);
            }
        }
        Range::of_op(op, ty, &args[..operands.len()])
    }
}
