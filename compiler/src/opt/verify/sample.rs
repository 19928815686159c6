//! Chooses the values to try: edges, random ones, and ones related to those already chosen.

use fastrand::Rng;

use super::Instance;
use crate::ir::{Constant, Type};

/// The values of `ty` at which operations change their behaviour, plainest first.
pub(super) fn edges(ty: Type) -> Vec<Constant> {
    if ty == Type::Bool {
        return vec![false.into(), true.into()];
    }
    let bits = |bits| Constant::new(ty, bits);
    let top = 1 << (ty.bits() - 1);
    if ty.is_int() {
        let small = [
            0,
            1,
            -1,
            2,
            -2,
            3,
            7,
            16,
            31,
            32,
            33,
            63,
            64,
            255,
            0x100_0001,
            -0x100_0001,
        ];
        let large = [
            top,
            top - 1,
            top + 1,
            top >> 1,
            0xffff_ffff,
            0x5555_aaaa_5555_aaaa,
        ];
        let small = small.map(|number| Constant::int(ty, number));
        return small.into_iter().chain(large.map(bits)).collect();
    }
    let float = |number| Constant::float(ty, number);
    let infinity = float(f64::INFINITY).bits();
    let least_normal = 1 << Constant::fraction_bits(ty);
    let plain = [
        0.0,
        1.0,
        0.5,
        2.0,
        3.0,
        0.1,
        1.5,
        2.5,
        65520.0,
        f64::INFINITY,
        f64::NAN,
    ];
    let powers = [24, 31, 32, 53, 63, 64].map(|exponent| float((1u128 << exponent) as f64));
    let one = float(1.0).bits();
    let odd = [
        one - 1,
        one + 1,
        1,
        least_normal,
        infinity - 1,
        infinity + 1,
    ]
    .map(bits);
    let magnitudes = plain.map(float).into_iter().chain(powers).chain(odd);
    magnitudes
        .flat_map(|it| [it, bits(it.bits() ^ top)])
        .collect()
}

/// Values for the variables of one instance. The sequence is the same in every run.
pub(crate) struct Sampler {
    rng: Rng,
    /// Each variable's type and edges.
    variables: Vec<(Type, Vec<Constant>)>,
}

impl Sampler {
    pub(crate) fn new(instance: &Instance) -> Sampler {
        let types = instance.variables.iter();
        let types = types.map(|&(_, variable)| instance.values.ty(variable));
        Sampler {
            rng: Rng::with_seed(0),
            variables: types.map(|ty| (ty, edges(ty))).collect(),
        }
    }

    /// All the combinations of edges if there are at most `limit`, and otherwise that many.
    pub(super) fn edges(&mut self, limit: usize) -> Vec<Vec<Constant>> {
        let count: usize = self.variables.iter().map(|(_, it)| it.len()).product();
        let combination = |index| {
            let mut rest = if count <= limit {
                index
            } else {
                self.rng.usize(..count)
            };
            let digit = |(_, edges): &(Type, Vec<Constant>)| {
                let edge = edges[rest % edges.len()];
                rest /= edges.len();
                edge
            };
            self.variables.iter().map(digit).collect()
        };
        (0..count.min(limit)).map(combination).collect()
    }

    /// Any values at all.
    pub(crate) fn wild(&mut self) -> Vec<Constant> {
        let rng = &mut self.rng;
        let mut chosen: Vec<Constant> = Vec::with_capacity(self.variables.len());
        for &(ty, ref edges) in &self.variables {
            let earlier = rng.choice(&chosen).copied().filter(|it| it.ty() == ty);
            chosen.push(match (rng.u8(..6), earlier) {
                (0, Some(earlier)) => relative(rng, earlier),
                (0 | 1, _) => edges[rng.usize(..edges.len())],
                (2, _) => Constant::new(ty, rng.u64(..)),
                (3, _) => tame(rng, ty),
                _ if ty.is_float() => Constant::float(ty, (rng.f64() - 0.4) * 8.0),
                (4, _) => Constant::new(ty, (1 << rng.u32(..ty.bits())) - rng.u64(..2)),
                _ => Constant::new(ty, rng.u64(..) >> rng.u32(..64)),
            });
        }
        chosen
    }

    /// Numbers so short that arithmetic on them seldom rounds.
    pub(super) fn tame(&mut self) -> Vec<Constant> {
        let types = self.variables.iter();
        types.map(|&(ty, _)| tame(&mut self.rng, ty)).collect()
    }

    /// [Tame](Self::tame) floats, and any integers at all.
    pub(super) fn tame_floats(&mut self) -> Vec<Constant> {
        let mut chosen = self.wild();
        for float in chosen.iter_mut().filter(|it| it.ty().is_float()) {
            *float = tame(&mut self.rng, float.ty());
        }
        chosen
    }
}

fn tame(rng: &mut Rng, ty: Type) -> Constant {
    let numerator = rng.i32(-16..=36);
    if ty.is_float() {
        Constant::float(ty, f64::from(numerator) / f64::from(1 << rng.u8(..4)))
    } else {
        Constant::int(ty, numerator.into())
    }
}

/// The same value, a neighbour, its complement, or it with the top bit flipped.
fn relative(rng: &mut Rng, to: Constant) -> Constant {
    let bits = to.bits();
    let top = 1 << (to.ty().bits() - 1);
    let choices = [
        bits,
        bits.wrapping_add(1),
        bits.wrapping_sub(1),
        !bits,
        bits ^ top,
    ];
    Constant::new(to.ty(), choices[rng.usize(..choices.len())])
}
