//! The built-in functions that are more than one IR operation, by GLSL's formulas.
//!
//! SPIR-V's `GLSL.std.450` has the same, so a shader computes alike in either form.

use smallvec::smallvec;

use crate::front::num::{Num, Nums, Tensor, grid, sum};
use crate::interface::reflection::ScalarType::{Float, Int, Uint};
use crate::ir::Op;

pub(super) fn modulo<'a>(a: &[Num<'a>]) -> Num<'a> {
    a[0] - a[1] * (a[0] / a[1]).unary(Op::FFloor)
}

pub(super) fn modf<'a>(a: &[Num<'a>]) -> [Num<'a>; 2] {
    let whole = a[0].unary(Op::FTrunc);
    [a[0] - whole, whole]
}

pub(super) fn frexp<'a>(a: &[Num<'a>]) -> [Num<'a>; 2] {
    [a[0].unary(Op::FrexpSig), a[0].unary(Op::FrexpExp)]
}

/// A single that would be subnormal becomes a zero of its sign. The specification allows that,
/// and shaders that were tested on GPUs count on it.
pub(super) fn ldexp<'a>(a: &[Num<'a>]) -> Num<'a> {
    let scaled = a[0].op(Op::FLdexp, &[a[1]]);
    let bits = scaled.unary(Op::FloatBits).retyped(Uint);
    let zero = (bits & i32::MIN).unary(Op::BitsFloat).retyped(Float);
    let is_subnormal = scaled.abs().less(f64::from(f32::MIN_POSITIVE));
    is_subnormal.select(zero, scaled)
}

pub(super) fn min<'a>(a: &[Num<'a>]) -> Num<'a> {
    a[0].min(a[1])
}

pub(super) fn max<'a>(a: &[Num<'a>]) -> Num<'a> {
    a[0].max(a[1])
}

pub(super) fn clamp<'a>(a: &[Num<'a>]) -> Num<'a> {
    a[0].clamp(a[1], a[2])
}

pub(super) fn median<'a>(a: &[Num<'a>]) -> Num<'a> {
    a[2].clamp(a[0].min(a[1]), a[0].max(a[1]))
}

pub(super) fn mix<'a>(a: &[Num<'a>]) -> Num<'a> {
    a[0] * (a[2].literal(1) - a[2]) + a[1] * a[2]
}

/// `mix` with a boolean.
pub(super) fn pick<'a>(a: &[Num<'a>]) -> Num<'a> {
    a[2].select(a[1], a[0])
}

pub(super) fn step<'a>(a: &[Num<'a>]) -> Num<'a> {
    a[1].less(a[0]).select(a[1].literal(0), 1)
}

pub(super) fn smoothstep<'a>(a: &[Num<'a>]) -> Num<'a> {
    let t = ((a[2] - a[0]) / (a[1] - a[0])).clamp(0, 1);
    t * t * (t.literal(3) - t * 2)
}

pub(super) fn add_carry<'a>(a: &[Num<'a>]) -> [Num<'a>; 2] {
    let sum = a[0] + a[1];
    [sum, sum.less(a[0]).convert(a[0].scalar)]
}

pub(super) fn sub_borrow<'a>(a: &[Num<'a>]) -> [Num<'a>; 2] {
    [a[0] - a[1], a[0].less(a[1]).convert(a[0].scalar)]
}

pub(super) fn mul_extended<'a>(a: &[Num<'a>]) -> [Num<'a>; 2] {
    let high = if a[0].scalar == Int {
        Op::IMulHigh
    } else {
        Op::UMulHigh
    };
    [a[0].op(high, &[a[1]]), a[0] * a[1]]
}

/// Combines the components of a vector with one operation.
pub(super) fn reduce<'a>(a: &[Tensor<'a>], op: Op) -> Nums<'a> {
    a[0].iter()
        .copied()
        .reduce(|x, y| x.op(op, &[y]))
        .into_iter()
        .collect()
}

/// Makes one scalar of the two components of a vector.
pub(super) fn join<'a>(a: &[Tensor<'a>], op: Op) -> Nums<'a> {
    smallvec![a[0][0].op(op, &[a[0][1]])]
}

/// The low and high words of a 64-bit scalar.
pub(super) fn halves<'a>(a: &[Tensor<'a>]) -> Nums<'a> {
    let whole = a[0][0];
    let ops = if whole.scalar.is_float() {
        [Op::LowDouble, Op::HighDouble]
    } else {
        [Op::Low64, Op::High64]
    };
    ops.into_iter().map(|op| whole.unary(op)).collect()
}

pub(super) fn unpack_half<'a>(a: &[Tensor<'a>]) -> Nums<'a> {
    let word = a[0][0];
    smallvec![
        word.unary(Op::UnpackHalf),
        (word >> 16).unary(Op::UnpackHalf)
    ]
}

pub(super) fn pack_unorm<'a>(a: &[Tensor<'a>]) -> Nums<'a> {
    pack(&a[0], |x, bits| {
        (x.clamp(0, 1) * ones(bits)).unary(Op::FRound).convert(Uint)
    })
}

pub(super) fn pack_snorm<'a>(a: &[Tensor<'a>]) -> Nums<'a> {
    pack(&a[0], |x, bits| {
        (x.clamp(-1, 1) * ones(bits - 1))
            .unary(Op::FRound)
            .convert(Int)
            & ones(bits)
    })
}

/// Shares a word equally among the components, the first in the lowest bits.
fn pack<'a>(vector: &[Num<'a>], field: impl Fn(Num<'a>, i32) -> Num<'a>) -> Nums<'a> {
    let bits = 32 / vector.len() as i32;
    let mut word = field(vector[0], bits);
    for (i, &x) in (1..).zip(&vector[1..]) {
        word = word | (field(x, bits) << (i * bits));
    }
    smallvec![word]
}

pub(super) fn unpack_unorm<'a, const BITS: i32>(a: &[Tensor<'a>]) -> Nums<'a> {
    let fields = fields(a[0][0], Op::UBitExtract, BITS);
    fields.map(|x| x.convert(Float) / ones(BITS)).collect()
}

pub(super) fn unpack_snorm<'a, const BITS: i32>(a: &[Tensor<'a>]) -> Nums<'a> {
    let fields = fields(a[0][0].retyped(Int), Op::IBitExtract, BITS);
    fields
        .map(|x| (x.convert(Float) / ones(BITS - 1)).max(-1))
        .collect()
}

fn fields<'a>(word: Num<'a>, extract: Op, bits: i32) -> impl Iterator<Item = Num<'a>> {
    (0..32 / bits).map(move |i| word.op(extract, &[word.literal(i * bits), word.literal(bits)]))
}

fn ones(bits: i32) -> i32 {
    (1 << bits) - 1
}

fn inner<'a>(x: &[Num<'a>], y: &[Num<'a>]) -> Num<'a> {
    sum(x.iter().zip(y).map(|(&x, &y)| x * y))
}

fn norm<'a>(x: &[Num<'a>]) -> Num<'a> {
    match x {
        [scalar] => scalar.abs(),
        _ => inner(x, x).unary(Op::FSqrt),
    }
}

pub(super) fn dot<'a>(a: &[Tensor<'a>]) -> Nums<'a> {
    smallvec![inner(&a[0], &a[1])]
}

pub(super) fn length<'a>(a: &[Tensor<'a>]) -> Nums<'a> {
    smallvec![norm(&a[0])]
}

pub(super) fn distance<'a>(a: &[Tensor<'a>]) -> Nums<'a> {
    let difference: Nums = a[0].iter().zip(a[1].iter()).map(|(&x, &y)| x - y).collect();
    smallvec![norm(&difference)]
}

pub(super) fn normalize<'a>(a: &[Tensor<'a>]) -> Nums<'a> {
    if let [scalar] = a[0][..] {
        return smallvec![scalar.unary(Op::FSign)];
    }
    let scale = inner(&a[0], &a[0]).unary(Op::FRsq);
    a[0].iter().map(|&x| x * scale).collect()
}

pub(super) fn cross<'a>(a: &[Tensor<'a>]) -> Nums<'a> {
    let x = &a[0];
    let y = &a[1];
    let component = |(j, k): (usize, usize)| x[j] * y[k] - y[j] * x[k];
    [(1, 2), (2, 0), (0, 1)]
        .into_iter()
        .map(component)
        .collect()
}

pub(super) fn face_forward<'a>(a: &[Tensor<'a>]) -> Nums<'a> {
    let normal = &a[0];
    let incident = &a[1];
    let reference = &a[2];
    let facing = inner(reference, incident).less(0);
    normal.iter().map(|&n| facing.select(n, -n)).collect()
}

pub(super) fn reflect<'a>(a: &[Tensor<'a>]) -> Nums<'a> {
    let incident = &a[0];
    let normal = &a[1];
    let scale = inner(normal, incident) * 2;
    let pairs = incident.iter().zip(normal.iter());
    pairs.map(|(&i, &n)| i - scale * n).collect()
}

pub(super) fn refract<'a>(a: &[Tensor<'a>]) -> Nums<'a> {
    let incident = &a[0];
    let normal = &a[1];
    let eta = a[2][0];
    let one = eta.literal(1);
    let cosine = inner(normal, incident);
    let k = one - eta * eta * (one - cosine * cosine);
    let reflected = k.less(0);
    let scale = eta * cosine + k.unary(Op::FSqrt);
    let component = |(&i, &n)| reflected.select(eta.literal(0), eta * i - scale * n);
    incident.iter().zip(normal.iter()).map(component).collect()
}

pub(super) fn outer_product<'a>(a: &[Tensor<'a>]) -> Nums<'a> {
    grid(a[1].len(), a[0].len(), |column, row| {
        a[0][row] * a[1][column]
    })
}

pub(super) fn transpose<'a>(a: &[Tensor<'a>]) -> Nums<'a> {
    grid(a[0].rows, a[0].columns, |column, row| a[0].at(row, column))
}

pub(super) fn determinant<'a>(a: &[Tensor<'a>]) -> Nums<'a> {
    let all = ones(a[0].rows as i32) as u8;
    smallvec![Minors::new(&a[0]).minor(all, all)]
}

/// The adjugate over the determinant.
pub(super) fn inverse<'a>(a: &[Tensor<'a>]) -> Nums<'a> {
    let size = a[0].rows;
    let all = ones(size as i32) as u8;
    let mut minors = Minors::new(&a[0]);
    let determinant = minors.minor(all, all);
    let scale = determinant.literal(1) / determinant;
    let scales = [scale, -scale];
    grid(size, size, |column, row| {
        minors.minor(all & !(1 << row), all & !(1 << column)) * scales[(column + row) % 2]
    })
}

/// The determinants of a matrix's square parts, each computed once.
struct Minors<'m, 'a> {
    matrix: &'m Tensor<'a>,
    known: Vec<((u8, u8), Num<'a>)>,
}

impl<'m, 'a> Minors<'m, 'a> {
    fn new(matrix: &'m Tensor<'a>) -> Self {
        let known = Vec::new();
        Minors { matrix, known }
    }

    /// The determinant of the columns and rows whose bits are set, expanded along the first column.
    fn minor(&mut self, columns: u8, rows: u8) -> Num<'a> {
        let column = columns.trailing_zeros() as usize;
        if columns.is_power_of_two() {
            return self.matrix.at(column, rows.trailing_zeros() as usize);
        }
        if let Some(known) = self.known.iter().find(|known| known.0 == (columns, rows)) {
            return known.1;
        }
        let terms = (0..4).filter(|row| rows & (1 << row) != 0).map(|row| {
            self.matrix.at(column, row) * self.minor(columns & !(1 << column), rows & !(1 << row))
        });
        let mut is_negative = false;
        let alternate = |total, term| {
            is_negative = !is_negative;
            if is_negative {
                total - term
            } else {
                total + term
            }
        };
        let minor = terms.reduce(alternate).expect("a minor has a row");
        self.known.push(((columns, rows), minor));
        minor
    }
}
