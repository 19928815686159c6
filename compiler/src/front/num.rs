//! Arithmetic on IR values, for the front ends.
//!
//! A [`Num`] is a value that knows its GLSL type and its builder. Rust's operators on it emit the
//! IR operation for that type, so a formula is written once, for all types, as it reads in the
//! specification.

use std::cell::RefCell;
use std::ops::{Add, BitAnd, BitOr, BitXor, Deref, Div, Mul, Neg, Not, Rem, Shl, Shr, Sub};

use smallvec::SmallVec;

use crate::interface::reflection::{NumericType, ScalarType};
use crate::ir::{Builder, Constant, Conversion, Op, ScalarKind as Kind, Value};
use ScalarType::{Bool, Uint};

/// A builder that many [`Num`]s can share.
pub(crate) trait Sink {
    fn op(&self, op: Op, args: &[Value]) -> Value;
    fn constant(&self, constant: Constant) -> Value;
}

impl Sink for RefCell<&mut Builder> {
    fn op(&self, op: Op, args: &[Value]) -> Value {
        self.borrow_mut().op(op, args)
    }

    fn constant(&self, constant: Constant) -> Value {
        self.borrow_mut().constant(constant)
    }
}

/// A GLSL scalar under construction.
#[derive(Clone, Copy)]
pub(crate) struct Num<'a> {
    sink: &'a dyn Sink,
    pub(crate) value: Value,
    pub(crate) scalar: ScalarType,
}

pub(crate) type Nums<'a> = SmallVec<[Num<'a>; 4]>;

/// The second operand of an operation: a [`Num`], or a literal that takes the first one's type.
pub(crate) trait Operand<'a> {
    fn beside(self, first: Num<'a>) -> Num<'a>;
}

impl<'a> Operand<'a> for Num<'a> {
    fn beside(self, _: Num<'a>) -> Num<'a> {
        self
    }
}

impl<'a> Operand<'a> for i32 {
    fn beside(self, first: Num<'a>) -> Num<'a> {
        first.with_constant(Constant::int(first.scalar.ir_type(), self.into()))
    }
}

impl<'a> Operand<'a> for f64 {
    fn beside(self, first: Num<'a>) -> Num<'a> {
        first.with_constant(Constant::float(first.scalar.ir_type(), self))
    }
}

impl<'a> Num<'a> {
    pub(crate) fn new(sink: &'a dyn Sink, value: Value, scalar: ScalarType) -> Self {
        Num {
            sink,
            value,
            scalar,
        }
    }

    fn with_constant(self, constant: Constant) -> Self {
        let value = self.sink.constant(constant);
        Num { value, ..self }
    }

    /// A literal of the same type.
    pub(crate) fn literal(self, literal: impl Operand<'a>) -> Self {
        literal.beside(self)
    }

    /// The same value under another type.
    pub(crate) fn retyped(self, scalar: ScalarType) -> Self {
        Num { scalar, ..self }
    }

    /// An operation on this value and `others`. The result keeps this value's GLSL type.
    pub(crate) fn op(self, op: Op, others: &[Num<'a>]) -> Self {
        let mut args = [self.value; Op::MAX_ARITY];
        for (arg, other) in args[1..].iter_mut().zip(others) {
            *arg = other.value;
        }
        let value = self.sink.op(op, &args[..=others.len()]);
        Num { value, ..self }
    }

    pub(crate) fn unary(self, op: Op) -> Self {
        self.op(op, &[])
    }

    fn binary(self, [float, signed, unsigned]: [Op; 3], other: impl Operand<'a>) -> Self {
        self.op(self.choose(float, signed, unsigned), &[other.beside(self)])
    }

    /// The one of three that suits this value's type. A `bool` counts as unsigned.
    pub(crate) fn choose<T>(self, float: T, signed: T, unsigned: T) -> T {
        if self.scalar.is_float() {
            float
        } else if self.scalar.is_signed_integer() {
            signed
        } else {
            unsigned
        }
    }

    pub(crate) fn min(self, other: impl Operand<'a>) -> Self {
        self.binary([Op::FMin, Op::IMin, Op::UMin], other)
    }

    pub(crate) fn max(self, other: impl Operand<'a>) -> Self {
        self.binary([Op::FMax, Op::IMax, Op::UMax], other)
    }

    pub(crate) fn clamp(self, low: impl Operand<'a>, high: impl Operand<'a>) -> Self {
        self.max(low).min(high)
    }

    pub(crate) fn abs(self) -> Self {
        self.unary(self.choose(Op::FAbs, Op::IAbs, Op::IAbs))
    }

    pub(crate) fn less(self, other: impl Operand<'a>) -> Self {
        self.binary([Op::FLt, Op::ILt, Op::ULt], other)
            .retyped(Bool)
    }

    pub(crate) fn at_least(self, other: impl Operand<'a>) -> Self {
        self.binary([Op::FGe, Op::IGe, Op::UGe], other)
            .retyped(Bool)
    }

    pub(crate) fn equals(self, other: impl Operand<'a>) -> Self {
        self.binary([Op::FEq, Op::IEq, Op::IEq], other)
            .retyped(Bool)
    }

    pub(crate) fn differs(self, other: impl Operand<'a>) -> Self {
        self.binary([Op::FNe, Op::INe, Op::INe], other)
            .retyped(Bool)
    }

    /// `self ? accept : reject`.
    pub(crate) fn select(self, accept: Self, reject: impl Operand<'a>) -> Self {
        let reject = reject.beside(accept);
        self.op(Op::Select, &[accept, reject])
            .retyped(accept.scalar)
    }

    /// The value that a constructor of type `to` makes of it.
    pub(crate) fn convert(self, to: ScalarType) -> Self {
        let operand = self.scalar.ir_type();
        let result = to.ir_type();
        let is_signed = self.scalar.is_signed_integer();
        let conversion = match (operand.kind(), result.kind()) {
            _ if operand == result => return self.retyped(to),
            (Kind::Bool, _) => return self.select(self.retyped(to).literal(1), 0),
            (_, Kind::Bool) => return self.differs(0),
            (Kind::Float, Kind::Float) => Conversion::FloatToFloat,
            (Kind::Float, Kind::Int) if to.is_signed_integer() => Conversion::FloatToSigned,
            (Kind::Float, Kind::Int) => Conversion::FloatToUnsigned,
            (Kind::Int, Kind::Float) if is_signed => Conversion::SignedToFloat,
            (Kind::Int, Kind::Float) => Conversion::UnsignedToFloat,
            (Kind::Int, Kind::Int) if result.width() < operand.width() => Conversion::Narrow,
            (Kind::Int, Kind::Int) if is_signed => Conversion::SignExtend,
            (Kind::Int, Kind::Int) => Conversion::ZeroExtend,
        };
        let op = conversion
            .to(result)
            .expect("the op table has each conversion");
        self.unary(op).retyped(to)
    }

    /// A shift's count has 32 bits, whatever is shifted.
    fn shift(self, op: Op, count: impl Operand<'a>) -> Self {
        self.op(op, &[count.beside(self.retyped(Uint)).convert(Uint)])
    }
}

macro_rules! operators {
    ($($operator:ident $method:ident $ops:expr;)*) => {$(
        impl<'a, T: Operand<'a>> $operator<T> for Num<'a> {
            type Output = Self;

            fn $method(self, other: T) -> Self {
                self.binary($ops, other)
            }
        }
    )*};
}

operators! {
    Add add [Op::FAdd, Op::IAdd, Op::IAdd];
    Sub sub [Op::FSub, Op::ISub, Op::ISub];
    Mul mul [Op::FMul, Op::IMul, Op::IMul];
    Div div [Op::FDiv, Op::IDiv, Op::UDiv];
    Rem rem [Op::IRem, Op::IRem, Op::URem];
    BitAnd bitand [Op::And; 3];
    BitOr bitor [Op::Or; 3];
    BitXor bitxor [Op::Xor; 3];
}

impl<'a, T: Operand<'a>> Shl<T> for Num<'a> {
    type Output = Self;

    fn shl(self, count: T) -> Self {
        self.shift(Op::IShl, count)
    }
}

impl<'a, T: Operand<'a>> Shr<T> for Num<'a> {
    type Output = Self;

    fn shr(self, count: T) -> Self {
        self.shift(self.choose(Op::IShr, Op::IShr, Op::UShr), count)
    }
}

impl Neg for Num<'_> {
    type Output = Self;

    fn neg(self) -> Self {
        self.unary(self.choose(Op::FNeg, Op::INeg, Op::INeg))
    }
}

impl Not for Num<'_> {
    type Output = Self;

    fn not(self) -> Self {
        self.unary(Op::Not)
    }
}

/// A scalar, vector or matrix under construction: its components, column by column.
pub(crate) struct Tensor<'a> {
    pub(crate) columns: usize,
    pub(crate) rows: usize,
    components: Nums<'a>,
}

impl<'a> Tensor<'a> {
    pub(crate) fn new(sink: &'a dyn Sink, ty: NumericType, values: &[Value]) -> Self {
        let mut components = Nums::with_capacity(values.len());
        nums(sink, ty.scalar, values).for_each(|num| components.push(num));
        Tensor {
            columns: ty.columns.into(),
            rows: ty.rows.into(),
            components,
        }
    }

    pub(crate) fn at(&self, column: usize, row: usize) -> Num<'a> {
        self[column * self.rows + row]
    }

    /// A component, where a scalar stands for any number of copies of itself.
    pub(crate) fn splat(&self, index: usize) -> Num<'a> {
        self[if self.len() == 1 { 0 } else { index }]
    }

    /// The linear-algebra product. A vector is a row on the left and a column on the right.
    pub(crate) fn times(&self, right: &Tensor<'a>) -> Nums<'a> {
        let rows = self.len() / right.rows;
        let entry =
            |column, row| sum((0..right.rows).map(|k| self[k * rows + row] * right.at(column, k)));
        grid(right.columns, rows, entry)
    }
}

impl<'a> Deref for Tensor<'a> {
    type Target = [Num<'a>];

    fn deref(&self) -> &[Num<'a>] {
        &self.components
    }
}

/// Gives values of one type their builder.
pub(crate) fn nums<'a>(
    sink: &'a dyn Sink,
    scalar: ScalarType,
    values: &[Value],
) -> impl Iterator<Item = Num<'a>> {
    values
        .iter()
        .map(move |&value| Num::new(sink, value, scalar))
}

/// The components of a matrix, from a function of the column and the row.
pub(crate) fn grid<'a>(
    columns: usize,
    rows: usize,
    mut entry: impl FnMut(usize, usize) -> Num<'a>,
) -> Nums<'a> {
    (0..columns * rows)
        .map(|i| entry(i / rows, i % rows))
        .collect()
}

/// The sum of one or more terms, from left to right.
pub(crate) fn sum<'a>(terms: impl Iterator<Item = Num<'a>>) -> Num<'a> {
    terms.reduce(Add::add).expect("a sum has a term")
}
