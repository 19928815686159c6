//! Dot products of integers.

use snout_spirv::{Id, Instruction};
use spirv::Op as Spv;

use super::emit::{Emitter, Scalar, all_ones};
use super::types::bits_of;
use super::value::Words;
use super::{Decoder, invalid};
use crate::Result;
use crate::cpu::alu::{Class, Op};

impl Decoder<'_> {
    pub(super) fn integer_dot(&mut self, ty: Id, inst: Instruction<'_>) -> Result<Words> {
        use Class::{Signed, Unsigned};
        let classes = match inst.op {
            Spv::SDot | Spv::SDotAccSat => [Signed, Signed],
            Spv::SUDot | Spv::SUDotAccSat => [Signed, Unsigned],
            _ => [Unsigned, Unsigned],
        };
        let bits = bits_of(self.module.ty(ty));
        let [a, b] = inst.first()?;
        let mut sum = match (&self.scalars(a)?[..], &self.scalars(b)?[..]) {
            (&[a], &[b]) => self.out.packed_dot([a, b], classes, bits),
            (a, b) if a.len() == b.len() => self.out.vector_dot([a, b], classes, bits),
            _ => return Err(invalid("the factors of a product do not fit")),
        };
        if !matches!(inst.op, Spv::SDot | Spv::SUDot | Spv::UDot) {
            let accumulator = self.scalar(inst.first::<3>()?[2])?;
            sum = self.out.saturating_add(sum, accumulator, classes[0]);
        }
        Ok(Words::from_slice(sum.words()))
    }
}

impl Emitter {
    fn packed_dot(&mut self, [a, b]: [Scalar; 2], classes: [Class; 2], bits: u8) -> Scalar {
        let [a_sign, b_sign] = classes.map(|class| {
            let sign = if class == Class::Signed { 0x80 } else { 0 };
            self.constant(sign).into()
        });
        // Four products and three sums.
        self.count(7);
        let sum = self.uncounted(Op::DotOfBytes, &[a, a_sign, b, b_sign]);
        self.resized(sum, Class::Signed, bits)
    }

    fn vector_dot(&mut self, vectors: [&[Scalar]; 2], classes: [Class; 2], bits: u8) -> Scalar {
        let product = |out: &mut Self, index: usize| {
            let factors = [0, 1].map(|side| out.resized(vectors[side][index], classes[side], bits));
            out.op(Op::IMul, &factors)
        };
        let first = product(self, 0);
        (1..vectors[0].len()).fold(first, |sum, index| {
            let next = product(self, index);
            self.op(Op::IAdd, &[sum, next])
        })
    }

    /// Clamps `a` to the room that `b` leaves, and then adds.
    fn saturating_add(&mut self, mut a: Scalar, b: Scalar, class: Class) -> Scalar {
        if class == Class::Signed {
            let zero = self.scalar_constant(0, b.bits);
            let greatest = all_ones(b.bits - 1);
            for (bound, outward, inward) in [
                (greatest, Op::SMax, Op::SMin),
                (!greatest, Op::SMin, Op::SMax),
            ] {
                let bound = self.scalar_constant(bound, b.bits);
                let taken = self.uncounted(outward, &[b, zero]);
                let room = self.uncounted(Op::ISub, &[bound, taken]);
                a = self.uncounted(inward, &[a, room]);
            }
        } else {
            let room = self.uncounted(Op::Not, &[b]);
            a = self.uncounted(Op::UMin, &[a, room]);
        }
        self.op(Op::IAdd, &[a, b])
    }
}
