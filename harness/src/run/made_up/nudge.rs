//! Moves the floats of a case's inputs a little, or a stage's products, to learn which outputs hang
//! on rounding.
//!
//! Each float gets a factor of its own, since a common one leaves their ratios as they were. And it
//! takes many nudges: an output may be no more than the magnified error of one addition, which a
//! single nudge has an even chance of leaving the same.

use snout_compiler::Pass;
use snout_compiler::ir::{Module, Op, Type};
use snout_compiler::reflection::ScalarType;

use super::data::{self, fraction, scramble};

const COUNT: u64 = 16;

/// The most that a float moves, as a part of it. It is a few times the rounding of one operation.
const SIZE: f64 = 1.0 / 1048576.0;
const SIZE_WITH_HALVES: f64 = 1.0 / 1024.0;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Nudge {
    key: u64,
    size: f64,
}

impl Nudge {
    /// Those for a stage, which may compute with halves.
    pub(super) fn all(has_halves: bool) -> impl Iterator<Item = Nudge> {
        let size = if has_halves { SIZE_WITH_HALVES } else { SIZE };
        (0..COUNT).map(move |key| Nudge { key, size })
    }

    /// That of one of several variables, elements or scalars.
    pub(super) fn part(self, number: u64) -> Nudge {
        let key = scramble(self.key, number);
        Nudge { key, ..self }
    }

    fn factor(self) -> f64 {
        let sign = if self.key & 1 == 0 { 1.0 } else { -1.0 };
        1.0 + sign * self.size * (0.5 + 0.5 * fraction(self.key))
    }

    /// Moves the scalar in these bytes, if it is a float.
    pub(super) fn apply(self, scalar: ScalarType, bytes: &mut [u8]) {
        let Some(float) = data::read(scalar, bytes).as_float() else {
            return;
        };
        let moved = float * self.factor();
        bytes.copy_from_slice(&data::float_bits(scalar, moved).to_le_bytes()[..bytes.len()]);
    }
}

/// Moves each product and quotient of singles by a few units in the last place. That reaches what
/// is computed from no float input, such as a hash of an invocation's number.
pub(super) struct NudgedProducts(Nudge);

impl NudgedProducts {
    pub(super) fn all() -> impl Iterator<Item = NudgedProducts> {
        let size = 2.0 * f64::from(f32::EPSILON);
        (0..COUNT).map(move |key| NudgedProducts(Nudge { key, size }))
    }
}

impl Pass for NudgedProducts {
    /// No rule of a user's can have a name with a space.
    fn name(&self) -> &str {
        "nudged products"
    }

    fn run(&self, module: &mut Module) -> bool {
        let mut count = 0;
        module.rewrite(|ir, value| {
            let (op @ (Op::FMul | Op::FDiv), &[a, b]) = ir.as_op(value)? else {
                return None;
            };
            (ir.ty(value) == Type::F32).then(|| {
                count += 1;
                let factor = ir.constant(self.0.part(count).factor() as f32);
                let product = ir.op(op, &[a, b]);
                ir.op(Op::FMul, &[product, factor])
            })
        })
    }
}
