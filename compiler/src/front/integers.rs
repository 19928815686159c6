//! Formulas on the bits of numbers, at every width. The IR's own bit operations have only 32 bits.

use smallvec::smallvec;

use crate::front::num::{Num, Nums, sum};
use crate::interface::reflection::ScalarType::{self, Int, Uint, Uint16, Uint64};
use crate::ir::{Op, Type};

fn width(x: Num<'_>) -> i32 {
    x.scalar.bits().cast_signed()
}

fn unsigned(x: Num<'_>) -> Num<'_> {
    x.retyped(ScalarType::integer(x.scalar.bits(), false))
}

/// The low and the high word of a 64-bit integer.
fn words(x: Num<'_>) -> [Num<'_>; 2] {
    [Op::Low64, Op::High64].map(|op| x.unary(op).retyped(Uint))
}

pub(super) fn bit_count<'a>(a: &[Num<'a>]) -> Num<'a> {
    let count = |word: Num<'a>| word.unary(Op::BitCount).retyped(Int);
    match width(a[0]) {
        64 => sum(words(a[0]).into_iter().map(count)),
        _ => count(unsigned(a[0]).convert(Uint)),
    }
}

pub(super) fn bit_reverse<'a>(a: &[Num<'a>]) -> Num<'a> {
    let x = a[0];
    match width(x) {
        32 => x.unary(Op::BitReverse),
        64 => {
            let [low, high] = words(x).map(|word| word.unary(Op::BitReverse));
            high.op(Op::Pack64, &[low]).retyped(x.scalar)
        }
        bits => (unsigned(x).convert(Uint).unary(Op::BitReverse) >> (32 - bits)).convert(x.scalar),
    }
}

/// The place of the lowest one, or -1.
pub(super) fn find_lsb<'a>(a: &[Num<'a>]) -> Num<'a> {
    let find = |word: Num<'a>| word.unary(Op::FindLsb).retyped(Uint);
    let place = match width(a[0]) {
        // Without a sign -1 is the greatest, and setting bit 5 leaves it as it is.
        64 => {
            let [low, high] = words(a[0]).map(find);
            low.min(high | 32)
        }
        _ => find(unsigned(a[0]).convert(Uint)),
    };
    place.retyped(Int)
}

/// The place of the highest one, or of the highest zero in a negative number, or -1.
pub(super) fn find_msb<'a>(a: &[Num<'a>]) -> Num<'a> {
    let x = a[0];
    if width(x) < 64 {
        let op = x.choose(Op::IFindMsb, Op::IFindMsb, Op::UFindMsb);
        return x.convert(x.scalar.widened()).unary(op).retyped(Int);
    }
    let magnitude = match x.scalar.is_signed_integer() {
        true => x ^ (x >> 63),
        false => x,
    };
    let [low, high] = words(magnitude).map(|word| word.unary(Op::UFindMsb).retyped(Int));
    low.max(high | 32)
}

/// Takes a number, an offset and a count. The field is extended by the number's sign.
pub(super) fn extract_field<'a>(a: &[Num<'a>]) -> Num<'a> {
    let x = a[0];
    let [offset, count] = [a[1], a[2]].map(|it| unsigned(it).convert(Uint));
    if width(x) == 64 {
        let unused = count.literal(64) - count;
        let field = (x << (unused - offset)) >> unused;
        return count.differs(0).select(field, 0);
    }
    let op = x.choose(Op::IBitExtract, Op::IBitExtract, Op::UBitExtract);
    let field = x.convert(x.scalar.widened()).op(op, &[offset, count]);
    field.convert(x.scalar)
}

/// Takes a number, the field's new value, an offset and a count.
pub(super) fn insert_field<'a>(a: &[Num<'a>]) -> Num<'a> {
    let [base, new] = [a[0], a[1]].map(unsigned);
    let [offset, count] = [a[2], a[3]].map(|it| unsigned(it).convert(Uint));
    if width(base) == 64 {
        let ones = base.literal(-1) >> (count.literal(64) - count);
        let mask = count.differs(0).select(ones << offset, 0);
        return ((base & !mask) | ((new << offset) & mask)).retyped(a[0].scalar);
    }
    let others = [new.convert(Uint), offset, count];
    let inserted = base.convert(Uint).op(Op::BitInsert, &others);
    inserted.convert(a[0].scalar)
}

/// The low and the high half of a product.
pub(super) fn full_product<'a>(a: &[Num<'a>]) -> [Num<'a>; 2] {
    let [x, y] = [a[0], a[1]];
    let high = match width(x) {
        32 => x.op(x.choose(Op::IMulHigh, Op::IMulHigh, Op::UMulHigh), &[y]),
        64 => high_product(x, y),
        bits => {
            let wide = x.scalar.widened();
            ((x.convert(wide) * y.convert(wide)) >> bits).convert(x.scalar)
        }
    };
    [x * y, high]
}

/// Long multiplication of 64-bit integers, with digits of 32 bits.
fn high_product<'a>(a: Num<'a>, b: Num<'a>) -> Num<'a> {
    let [x, y] = [a, b].map(|it| it.retyped(Uint64));
    let low = |it: Num<'a>| it.convert(Uint).convert(Uint64);
    let first = (x >> 32) * low(y) + ((low(x) * low(y)) >> 32);
    let second = low(x) * (y >> 32) + low(first);
    let high = (x >> 32) * (y >> 32) + (first >> 32) + (second >> 32);
    match a.scalar.is_signed_integer() {
        // Read without its sign, a negative factor is 2^64 too large.
        true => high - a.less(0).select(y, 0) - b.less(0).select(x, 0),
        false => high,
    }
}

/// The numbers of the type `to` that have the same bits as these, the first in the lowest.
///
/// They are all of one type, which is not `bool`, and their bits fill the results.
pub(super) fn reinterpret<'a>(parts: &[Num<'a>], to: ScalarType) -> Nums<'a> {
    let mut parts = Nums::from_slice(parts);
    while parts[0].scalar.bits() != to.bits() {
        parts = match parts[0].scalar.bits() < to.bits() {
            true => joined(&parts, to),
            false => parts.iter().flat_map(|&it| split(it, to)).collect(),
        };
    }
    let retyped = |&it: &Num<'a>| match (it.scalar.ir_type(), to.ir_type()) {
        (from, same) if from == same => it.retyped(to),
        (_, Type::F16) => it.unary(Op::BitsHalf).retyped(to),
        (_, Type::F32) => it.unary(Op::BitsFloat).retyped(to),
        (_, Type::F64) => it.unary(Op::BitsDouble).retyped(to),
        _ => bits_of(it).retyped(to),
    };
    parts.iter().map(retyped).collect()
}

/// The unsigned integer with a number's bits.
fn bits_of(x: Num<'_>) -> Num<'_> {
    match x.scalar.ir_type() {
        Type::F16 => x.unary(Op::HalfBits).retyped(Uint16),
        Type::F32 => x.unary(Op::FloatBits).retyped(Uint),
        Type::F64 => x.unary(Op::DoubleBits).retyped(Uint64),
        _ => unsigned(x),
    }
}

/// One step towards a wider type: to at most 32 bits, or from there to 64. A double is made with
/// no 64-bit integer, which a device may lack.
fn joined<'a>(parts: &[Num<'a>], to: ScalarType) -> Nums<'a> {
    let bits = width(parts[0]);
    let parts: Nums = parts.iter().copied().map(bits_of).collect();
    if bits == 32 {
        let op = if to.is_float() {
            Op::PackDouble
        } else {
            Op::Pack64
        };
        let pairs = parts.as_chunks().0.iter();
        return pairs
            .map(|&[low, high]| low.op(op, &[high]).retyped(to))
            .collect();
    }
    let wider = ScalarType::integer(to.bits().min(32), false);
    let join = |group: &[Num<'a>]| {
        let higher = (1..).zip(&group[1..]);
        higher.fold(group[0].convert(wider), |whole, (index, part)| {
            whole | (part.convert(wider) << (index * bits))
        })
    };
    let count = wider.bits() / bits.cast_unsigned();
    parts.chunks(count as usize).map(join).collect()
}

/// One step towards a narrower type: from 64 bits to 32, or from there to the end.
fn split(whole: Num<'_>, to: ScalarType) -> Nums<'_> {
    match whole.scalar.ir_type() {
        Type::I64 => Nums::from_slice(&words(whole)),
        Type::F64 => {
            let words = [Op::LowDouble, Op::HighDouble].map(|op| whole.unary(op).retyped(Uint));
            Nums::from_slice(&words)
        }
        _ => {
            let whole = bits_of(whole);
            let narrow = ScalarType::integer(to.bits(), false);
            let bits = to.bits().cast_signed();
            let mut parts: Nums = smallvec![whole.convert(narrow)];
            let higher = (1..width(whole) / bits).map(|index| whole >> (index * bits));
            parts.extend(higher.map(|part| part.convert(narrow)));
            parts
        }
    }
}

/// The dot product in the type `to`. Each vector is extended to that by its own sign.
pub(super) fn integer_dot<'a>(x: &[Num<'a>], y: &[Num<'a>], to: ScalarType) -> Num<'a> {
    sum(x.iter().zip(y).map(|(x, y)| x.convert(to) * y.convert(to)))
}

/// The same for the four bytes in each of two words, which have the signs of the words' types.
pub(super) fn packed_dot<'a>(x: Num<'a>, y: Num<'a>, to: ScalarType) -> Num<'a> {
    let product = match [x, y].map(|it| it.scalar.is_signed_integer()) {
        [true, true] => x.op(Op::SDot4x8, &[y]),
        [false, false] => x.op(Op::UDot4x8, &[y]),
        [true, false] => x.op(Op::SUDot4x8, &[y]),
        [false, true] => y.op(Op::SUDot4x8, &[x]),
    };
    product.convert(to)
}

/// The sum, or the number of the type that is nearest to it.
pub(super) fn saturating_add<'a>(x: Num<'a>, y: Num<'a>) -> Num<'a> {
    if !x.scalar.is_signed_integer() {
        return x + y.min(!x);
    }
    let total = x + y;
    let overflows = ((total ^ x) & (total ^ y)).less(0);
    let greatest = (unsigned(x).literal(-1) >> 1).retyped(x.scalar);
    overflows.select((x >> (width(x) - 1)) ^ greatest, total)
}
