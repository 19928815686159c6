//! Conversions and bit casts, between numbers of any widths.

use snout_spirv::{Id, Instruction};
use spirv::{FPRoundingMode, Op as Spv};

use super::emit::{Emitter, Scalar};
use super::types::bits_of;
use super::value::Words;
use super::{Decoder, invalid};
use crate::cpu::alu::{Class, Op};
use crate::cpu::bytecode::Reg;
use crate::{Result, Unsupported};

/// Converts a scalar to one of this many bits.
type Conversion = fn(&mut Emitter, Scalar, u8) -> Scalar;

fn conversion(op: Spv) -> Option<Conversion> {
    Some(match op {
        Spv::UConvert => |out, value, bits| out.resized(value, Class::Unsigned, bits),
        Spv::SConvert => |out, value, bits| out.resized(value, Class::Signed, bits),
        Spv::FConvert => Emitter::float_as,
        Spv::ConvertFToU => |out, value, bits| out.truncated(value, Class::Unsigned, bits),
        Spv::ConvertFToS => |out, value, bits| out.truncated(value, Class::Signed, bits),
        Spv::ConvertUToF => |out, value, bits| out.floated(value, [Op::UToF32, Op::UToF64], bits),
        Spv::ConvertSToF => |out, value, bits| out.floated(value, [Op::SToF32, Op::SToF64], bits),
        _ => return None,
    })
}

pub(super) fn is_conversion(op: Spv) -> bool {
    conversion(op).is_some()
}

impl Decoder<'_> {
    /// A conversion, or `None` for any other instruction.
    pub(super) fn convert(&mut self, ty: Id, inst: Instruction<'_>) -> Option<Result<Words>> {
        let convert = conversion(inst.op)?;
        let bits = bits_of(self.module.ty(ty));
        Some(self.each(inst, |out, [value]| {
            out.count(1);
            convert(out, value, bits)
        }))
    }

    /// A conversion with the decoration `FPRoundingMode`, which Vulkan allows only between floats.
    pub(super) fn convert_rounding(
        &mut self,
        ty: Id,
        inst: Instruction<'_>,
        mode: u32,
    ) -> Result<Words> {
        let bits = bits_of(self.module.ty(ty));
        match inst.op {
            _ if mode == FPRoundingMode::RTE as u32 => self.pure(ty, inst),
            Spv::FConvert => self.each(inst, |out, [value]| {
                out.count(1);
                out.rounded(value, bits, mode)
            }),
            op => Err(Unsupported::RoundingMode(op).into()),
        }
    }

    /// Cuts the bits of a value into the numbers of another type, the first lowest.
    pub(super) fn bit_cast(&mut self, ty: Id, inst: Instruction<'_>) -> Result<Words> {
        let [id] = inst.first()?;
        let value = self.value(id)?;
        let [from, to] = [value.ty, ty].map(|ty| u32::from(bits_of(self.module.ty(ty)).min(32)));
        if from == to {
            return self.words_as(id, ty);
        }
        let words = Words::from_slice(self.words(value));
        if words.len() as u64 * u64::from(from) != u64::from(self.word_count(ty)) * u64::from(to) {
            return Err(invalid("a bit cast changes the number of bits"));
        }
        let out = &mut self.out;
        let size = out.constant(from.min(to));
        let mut result = Words::new();
        if from < to {
            for parts in words.chunks((to / from) as usize) {
                let mut word = parts[0];
                for (index, &part) in (1..).zip(&parts[1..]) {
                    let at = out.constant(index * from);
                    word = out.word_op(Op::Insert, [word, part, at, size]);
                }
                result.push(word);
            }
        } else {
            for word in words {
                for index in 0..from / to {
                    let at = out.constant(index * to);
                    result.push(out.word_op(Op::UExtract, [word, at, size]));
                }
            }
        }
        Ok(result)
    }
}

/// None of these is counted.
impl Emitter {
    /// An integer that is cut or extended to `bits`.
    pub(super) fn resized(&mut self, value: Scalar, class: Class, bits: u8) -> Scalar {
        if bits == value.bits {
            return value;
        }
        if bits < value.bits {
            return self.shrunk(value.low().into(), class, bits);
        }
        let word = self.widened(value, class);
        match (class, bits) {
            (Class::Signed, 64) => {
                Scalar::wide([word.low(), self.with_constant(Op::SShr, word.low(), 31)])
            }
            (Class::Signed, _) => self.shrunk(word, class, bits),
            _ => Scalar {
                regs: [word.low(), Reg::ZERO],
                bits,
            },
        }
    }

    /// A signed integer as one word. A wide one that does not fit becomes the nearest that does.
    pub(super) fn signed_word(&mut self, mut value: Scalar) -> Scalar {
        if value.is_wide() {
            for (op, bound) in [(Op::SMax, i32::MIN), (Op::SMin, i32::MAX)] {
                let bound = self.scalar_constant(i64::from(bound).cast_unsigned(), 64);
                value = self.uncounted(op, &[value, bound]);
            }
        }
        self.resized(value, Class::Signed, 32)
    }

    /// The nearest float of `bits`.
    pub(super) fn float_as(&mut self, value: Scalar, bits: u8) -> Scalar {
        match (value.bits, bits) {
            (from, to) if from == to => value,
            (64, 32) => self.uncounted(Op::F64ToF32, &[value]),
            (64, _) => self.rounded(value, bits, FPRoundingMode::RTE as u32),
            (_, 64) => {
                let word = self.widened(value, Class::Float);
                self.uncounted(Op::F32ToF64, &[word])
            }
            _ => {
                let word = self.widened(value, Class::Float);
                self.shrunk(word, Class::Float, bits)
            }
        }
    }

    /// The float of `bits` that an `FPRoundingMode` picks.
    fn rounded(&mut self, value: Scalar, bits: u8, mode: u32) -> Scalar {
        let exact = self.float_as(value, 64);
        let op = match bits {
            64 => return exact,
            32 => Op::RoundToF32,
            _ => Op::RoundToHalf,
        };
        let mode = self.constant(mode).into();
        Scalar {
            bits,
            ..self.uncounted(op, &[exact, mode])
        }
    }

    /// The whole part of a float, which is undefined unless it fits an integer of `bits`.
    fn truncated(&mut self, value: Scalar, class: Class, bits: u8) -> Scalar {
        let is_signed = class == Class::Signed;
        let op = match (is_signed, bits) {
            (true, 64) => Op::FToS64,
            (true, _) => Op::FToS32,
            (false, 64) => Op::FToU64,
            (false, _) => Op::FToU32,
        };
        let whole = self.uncounted(op, &[value]);
        if bits >= 32 {
            return whole;
        }
        let least = if is_signed { u32::MAX << (bits - 1) } else { 0 };
        let fitting = self.within(whole.low(), least, 1 << bits);
        self.shrunk(fitting.into(), class, bits)
    }

    /// The float of `bits` that is nearest to an integer, given the operations for 32 and 64 bits.
    fn floated(&mut self, value: Scalar, [single, double]: [Op; 2], bits: u8) -> Scalar {
        // A float holds exactly every integer that does not overflow a half.
        let float = self.uncounted(if bits == 64 { double } else { single }, &[value]);
        self.shrunk(float, Class::Float, bits)
    }
}
