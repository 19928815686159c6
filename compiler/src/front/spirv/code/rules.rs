//! The meaning of each core instruction of arithmetic, in the IR's operations.

use spirv::Op as Sp;

use crate::front::num::{Num, Nums, Tensor};
use crate::front::{formulas, integers};
use crate::interface::reflection::{NumericType, ScalarType};
use crate::ir::{Op, ScalarKind};
use Reading::{Bool, Float, Signed, Unsigned};

/// How an instruction reads an operand. The sign of an integer's type counts for nothing.
#[derive(Clone, Copy)]
pub(super) enum Reading {
    Bool,
    Float,
    Signed,
    Unsigned,
}

impl Reading {
    /// What a value of this type is read as, if it can be read so.
    pub(super) fn of(self, ty: NumericType) -> Option<NumericType> {
        let ir_type = ty.scalar.ir_type();
        let scalar = match (self, ir_type.kind()) {
            (Bool, ScalarKind::Bool) | (Float, ScalarKind::Float) => ty.scalar,
            (Signed, ScalarKind::Int) => ScalarType::integer(ir_type.bits(), true),
            (Unsigned, ScalarKind::Int) => ScalarType::integer(ir_type.bits(), false),
            _ => return None,
        };
        Some(NumericType { scalar, ..ty })
    }
}

#[derive(Clone, Copy)]
pub(super) struct Rule {
    pub(super) operands: &'static [Reading],
    pub(super) form: Form,
}

/// Whether operands have the numbers of rows and columns that a formula takes.
pub(super) type Fits = fn(&[NumericType]) -> bool;

/// All but the last work on each component. A scalar operand then serves for every one.
#[derive(Clone, Copy)]
pub(super) enum Form {
    Op(Op),
    /// With the two operands exchanged.
    Swapped(Op),
    Each(for<'a> fn(&[Num<'a>]) -> Num<'a>),
    /// Gives a struct of two members.
    Pair(for<'a> fn(&[Num<'a>]) -> [Num<'a>; 2]),
    Whole(for<'a> fn(&[Tensor<'a>]) -> Nums<'a>, Fits),
}

pub(super) fn are_alike_vectors(types: &[NumericType]) -> bool {
    let is_like_first = |ty: &NumericType| ty.columns == 1 && ty.rows == types[0].rows;
    types.iter().all(is_like_first)
}

fn are_vectors(types: &[NumericType]) -> bool {
    types.iter().all(|ty| ty.columns == 1)
}

fn can_be_multiplied(types: &[NumericType]) -> bool {
    let inner = match types[0].columns {
        1 => types[0].rows,
        columns => columns,
    };
    inner == types[1].rows
}

pub(super) fn core(op: Sp) -> Option<Rule> {
    use Form::{Each, Op as Plain, Pair, Swapped, Whole};
    let (operands, form): (&[Reading], Form) = match op {
        Sp::FNegate => (&[Float], Plain(Op::FNeg)),
        Sp::FAdd => (&[Float; 2], Plain(Op::FAdd)),
        Sp::FSub => (&[Float; 2], Plain(Op::FSub)),
        Sp::FMul | Sp::VectorTimesScalar | Sp::MatrixTimesScalar => (&[Float; 2], Plain(Op::FMul)),
        Sp::FDiv => (&[Float; 2], Plain(Op::FDiv)),
        Sp::FRem => (&[Float; 2], Each(float_remainder)),
        Sp::FMod => (&[Float; 2], Each(formulas::modulo)),
        Sp::QuantizeToF16 => (&[Float], Each(quantize)),
        Sp::IsNan => (&[Float], Plain(Op::FIsNan)),
        Sp::IsInf => (&[Float], Plain(Op::FIsInf)),

        Sp::Dot => (&[Float; 2], Whole(formulas::dot, are_alike_vectors)),
        Sp::OuterProduct => (&[Float; 2], Whole(formulas::outer_product, are_vectors)),
        Sp::Transpose => (&[Float], Whole(formulas::transpose, |_| true)),
        Sp::VectorTimesMatrix | Sp::MatrixTimesVector | Sp::MatrixTimesMatrix => {
            (&[Float; 2], Whole(|a| a[0].times(&a[1]), can_be_multiplied))
        }

        Sp::FOrdEqual => (&[Float; 2], Plain(Op::FEq)),
        Sp::FUnordNotEqual => (&[Float; 2], Plain(Op::FNe)),
        Sp::FOrdLessThan => (&[Float; 2], Plain(Op::FLt)),
        Sp::FOrdGreaterThan => (&[Float; 2], Swapped(Op::FLt)),
        Sp::FOrdGreaterThanEqual => (&[Float; 2], Plain(Op::FGe)),
        Sp::FOrdLessThanEqual => (&[Float; 2], Swapped(Op::FGe)),
        Sp::FOrdNotEqual => (&[Float; 2], Each(is_less_or_greater)),
        Sp::FUnordEqual => (&[Float; 2], Each(|a| !is_less_or_greater(a))),
        Sp::FUnordLessThan => (&[Float; 2], Each(|a| !a[0].at_least(a[1]))),
        Sp::FUnordGreaterThan => (&[Float; 2], Each(|a| !a[1].at_least(a[0]))),
        Sp::FUnordGreaterThanEqual => (&[Float; 2], Each(|a| !a[0].less(a[1]))),
        Sp::FUnordLessThanEqual => (&[Float; 2], Each(|a| !a[1].less(a[0]))),

        Sp::SNegate => (&[Signed], Plain(Op::INeg)),
        Sp::IAdd => (&[Unsigned; 2], Plain(Op::IAdd)),
        Sp::ISub => (&[Unsigned; 2], Plain(Op::ISub)),
        Sp::IMul => (&[Unsigned; 2], Plain(Op::IMul)),
        Sp::UDiv => (&[Unsigned; 2], Plain(Op::UDiv)),
        Sp::UMod => (&[Unsigned; 2], Plain(Op::URem)),
        Sp::SDiv => (&[Signed; 2], Plain(Op::IDiv)),
        Sp::SRem => (&[Signed; 2], Plain(Op::IRem)),
        Sp::SMod => (&[Signed; 2], Each(signed_modulo)),
        Sp::IAddCarry => (&[Unsigned; 2], Pair(formulas::add_carry)),
        Sp::ISubBorrow => (&[Unsigned; 2], Pair(formulas::sub_borrow)),
        Sp::UMulExtended => (&[Unsigned; 2], Pair(integers::full_product)),
        Sp::SMulExtended => (&[Signed; 2], Pair(integers::full_product)),

        Sp::IEqual => (&[Unsigned; 2], Plain(Op::IEq)),
        Sp::INotEqual => (&[Unsigned; 2], Plain(Op::INe)),
        Sp::ULessThan => (&[Unsigned; 2], Plain(Op::ULt)),
        Sp::UGreaterThan => (&[Unsigned; 2], Swapped(Op::ULt)),
        Sp::UGreaterThanEqual => (&[Unsigned; 2], Plain(Op::UGe)),
        Sp::ULessThanEqual => (&[Unsigned; 2], Swapped(Op::UGe)),
        Sp::SLessThan => (&[Signed; 2], Plain(Op::ILt)),
        Sp::SGreaterThan => (&[Signed; 2], Swapped(Op::ILt)),
        Sp::SGreaterThanEqual => (&[Signed; 2], Plain(Op::IGe)),
        Sp::SLessThanEqual => (&[Signed; 2], Swapped(Op::IGe)),

        Sp::Not => (&[Unsigned], Plain(Op::Not)),
        Sp::BitwiseAnd => (&[Unsigned; 2], Plain(Op::And)),
        Sp::BitwiseOr => (&[Unsigned; 2], Plain(Op::Or)),
        Sp::BitwiseXor => (&[Unsigned; 2], Plain(Op::Xor)),
        Sp::ShiftLeftLogical => (&[Unsigned; 2], Each(|a| a[0] << a[1])),
        Sp::ShiftRightLogical => (&[Unsigned; 2], Each(|a| a[0] >> a[1])),
        Sp::ShiftRightArithmetic => (&[Signed, Unsigned], Each(|a| a[0] >> a[1])),
        Sp::BitCount => (&[Unsigned], Each(integers::bit_count)),
        Sp::BitReverse => (&[Unsigned], Each(integers::bit_reverse)),
        Sp::BitFieldUExtract => (&[Unsigned; 3], Each(integers::extract_field)),
        Sp::BitFieldSExtract => (&[Signed; 3], Each(integers::extract_field)),
        Sp::BitFieldInsert => (&[Unsigned; 4], Each(integers::insert_field)),

        Sp::LogicalNot => (&[Bool], Plain(Op::Not)),
        Sp::LogicalAnd => (&[Bool; 2], Plain(Op::And)),
        Sp::LogicalOr => (&[Bool; 2], Plain(Op::Or)),
        Sp::LogicalEqual => (&[Bool; 2], Plain(Op::IEq)),
        Sp::LogicalNotEqual => (&[Bool; 2], Plain(Op::INe)),
        Sp::Any => (&[Bool], Whole(|a| formulas::reduce(a, Op::Or), are_vectors)),
        Sp::All => (
            &[Bool],
            Whole(|a| formulas::reduce(a, Op::And), are_vectors),
        ),
        _ => return None,
    };
    Some(Rule { operands, form })
}

/// How an integer dot product reads its vectors. The result has the sign of the first.
#[derive(Clone, Copy)]
pub(super) struct DotProduct {
    pub(super) vectors: [Reading; 2],
    /// Whether it is added to a third operand, with saturation.
    pub(super) accumulates: bool,
}

pub(super) fn dot_product(op: Sp) -> Option<DotProduct> {
    let vectors = match op {
        Sp::SDot | Sp::SDotAccSat => [Signed, Signed],
        Sp::UDot | Sp::UDotAccSat => [Unsigned, Unsigned],
        Sp::SUDot | Sp::SUDotAccSat => [Signed, Unsigned],
        _ => return None,
    };
    Some(DotProduct {
        vectors,
        accumulates: !matches!(op, Sp::SDot | Sp::UDot | Sp::SUDot),
    })
}

/// How a conversion reads its operand and its result.
pub(super) fn conversion(op: Sp) -> Option<[Reading; 2]> {
    Some(match op {
        Sp::FConvert => [Float, Float],
        Sp::SConvert => [Signed, Signed],
        Sp::UConvert | Sp::ConvertPtrToU | Sp::ConvertUToPtr => [Unsigned, Unsigned],
        Sp::ConvertFToS => [Float, Signed],
        Sp::ConvertFToU => [Float, Unsigned],
        Sp::ConvertSToF => [Signed, Float],
        Sp::ConvertUToF => [Unsigned, Float],
        _ => return None,
    })
}

fn is_less_or_greater<'a>(a: &[Num<'a>]) -> Num<'a> {
    a[0].less(a[1]) | a[1].less(a[0])
}

/// It has the sign of the dividend.
fn float_remainder<'a>(a: &[Num<'a>]) -> Num<'a> {
    a[0] - a[1] * (a[0] / a[1]).unary(Op::FTrunc)
}

/// It has the sign of the divisor.
fn signed_modulo<'a>(a: &[Num<'a>]) -> Num<'a> {
    let remainder = a[0] % a[1];
    let has_other_sign = a[1].less(0).select(-remainder, remainder).less(0);
    has_other_sign.select(remainder + a[1], remainder)
}

/// What would be a subnormal half becomes a zero of its sign.
fn quantize<'a>(a: &[Num<'a>]) -> Num<'a> {
    let half = a[0].op(Op::PackHalf, &[a[0].literal(0)]);
    let half = half.retyped(ScalarType::Uint);
    let is_subnormal = (half & 0x7c00).equals(0);
    is_subnormal
        .select(half & 0x8000, half)
        .unary(Op::UnpackHalf)
}
