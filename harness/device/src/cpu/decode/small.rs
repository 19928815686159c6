//! Operations on 8-bit and 16-bit numbers, which are mostly the 32-bit ones between conversions.

use smallvec::SmallVec;

use super::emit::{Emitter, Scalar, all_ones};
use crate::cpu::alu::{Class, Op};
use crate::cpu::bytecode::Reg;
use crate::cpu::work;

impl Emitter {
    /// An uncounted operation whose first operand has fewer than 32 bits.
    pub(super) fn small_op(&mut self, op: Op, operands: &[Scalar]) -> Scalar {
        let bits = operands[0].bits;
        if let (16, Some(kernel)) = (bits, op.half_kernel()) {
            let result = self.apply(kernel, operands, work::of_half_operation(op));
            return Scalar { bits, ..result };
        }
        let (classes, result_class) = op.signature();
        let mut words = SmallVec::<[Scalar; 4]>::from_slice(operands);
        for (word, &class) in words.iter_mut().zip(classes) {
            *word = self.widened(*word, class);
        }
        words[0].bits = 32;
        let result = self.in_words(op, &words, bits);
        match op {
            // These cannot set a bit that their operands lack.
            Op::And | Op::Or | Op::Xor | Op::UMin | Op::UMax => Scalar { bits, ..result },
            _ => self.shrunk(result, result_class, bits),
        }
    }

    /// An operation on numbers of `bits` that have been widened. It is undefined where theirs is.
    fn in_words(&mut self, op: Op, words: &[Scalar], bits: u8) -> Scalar {
        let width = u32::from(bits);
        match (op, words) {
            (Op::Shl | Op::UShr | Op::SShr, &[value, count]) => {
                let count = self.within(count.low(), 0, width);
                self.uncounted(op, &[value, count.into()])
            }
            (Op::SDiv | Op::SRem | Op::SMod, &[a, b]) => {
                let is_least = self.with_constant(Op::IEq, a.low(), u32::MAX << (width - 1));
                let negates = self.with_constant(Op::IEq, b.low(), u32::MAX);
                let overflows = self.word_op(Op::And, [is_least, negates]);
                let divisor = self.select_word(overflows, Reg::ZERO, b.low());
                self.uncounted(op, &[a, divisor.into()])
            }
            (Op::UMulHigh | Op::SMulHigh, _) => {
                let product = self.uncounted(Op::IMul, words).low();
                self.with_constant(Op::UShr, product, width).into()
            }
            (Op::BitReverse, _) => {
                let reversed = self.uncounted(op, words).low();
                self.with_constant(Op::UShr, reversed, 32 - width).into()
            }
            _ => self.uncounted(op, words),
        }
    }

    /// A word that is undefined unless it is one of `count` numbers from `least` on.
    pub(super) fn within(&mut self, word: Reg, least: u32, count: u32) -> Reg {
        let is_inside = |value: u32| value.wrapping_sub(least) < count;
        if self.constant_value(word).is_some_and(is_inside) {
            return word;
        }
        let [least, count] = [least, count].map(|value| self.constant(value));
        self.word_op(Op::Within, [word, least, count])
    }

    /// The same number in at least 32 bits.
    pub(super) fn widened(&mut self, value: Scalar, class: Class) -> Scalar {
        let word = value.low();
        match class {
            _ if value.bits >= 32 => value,
            Class::Float => self.word_op(Op::HalfToF32, [word]).into(),
            Class::Signed => {
                let spare = 32 - u32::from(value.bits);
                self.with_constant(Op::Extend, word, spare).into()
            }
            Class::Unsigned | Class::Fixed => word.into(),
        }
    }

    /// Undoes [`Self::widened`] for a number of `bits`: it rounds a float, and cuts an integer.
    pub(super) fn shrunk(&mut self, value: Scalar, class: Class, bits: u8) -> Scalar {
        let word = match class {
            _ if bits >= 32 => return value,
            Class::Fixed => return value,
            Class::Float => self.word_op(Op::F32ToHalf, [value.low()]),
            _ => self.with_constant(Op::And, value.low(), all_ones(bits) as u32),
        };
        Scalar::starting_at(word, bits)
    }
}
