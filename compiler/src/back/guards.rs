//! Arithmetic that SPIR-V leaves undefined for some operands, written so that it means what the
//! IR says for all of them.

use spirv::{GlslStd450Op as Glsl, Op as Sp};

use super::function::FunctionWriter;
use super::writer::Id;
use crate::ir::{Constant, Op, Type, Value};

impl FunctionWriter<'_, '_> {
    /// Only the low bits of the count matter.
    pub(super) fn shift(&mut self, op: Sp, base: Value, count: Value) -> Id {
        let ty = self.values.ty(base);
        let mask = ty.bits() - 1;
        let count = match self.values.as_constant(count) {
            Some(count) => self.out.constant(count.bits() as u32 & mask),
            None if self.bounds.upper(count) <= mask.into() => self.id(count),
            None => {
                let operands = [self.id(count), self.out.constant(mask)];
                self.scalar(Sp::BitwiseAnd, Type::I32, &operands)
            }
        };
        let base = self.id(base);
        self.scalar(op, ty, &[base, count])
    }

    /// The field, which the last two operands give, is cut off at bit 32.
    pub(super) fn bit_field(&mut self, op: Sp, args: &[Value]) -> Id {
        let (words, field) = args.split_at(args.len() - 2);
        let at = field[0];
        let length = field[1];
        let mut operands = self.ids_of(words);
        let start = self.at_most(at, 32);
        let last_start = self.bounds.upper(at).min(32) as u32;
        let is_fixed = self.values.as_constant(at).is_some();
        let length = if is_fixed || self.bounds.upper(length) <= (32 - last_start).into() {
            self.at_most(length, 32 - last_start)
        } else {
            let size = self.out.constant(32);
            let length = self.id(length);
            let room = self.scalar(Sp::ISub, Type::I32, &[size, start]);
            self.glsl(Glsl::UMin, Type::I32, &[length, room])
        };
        operands.extend([start, length]);
        self.scalar(op, Type::I32, &operands)
    }

    /// The unsigned minimum of `value` and `limit`.
    fn at_most(&mut self, value: Value, limit: u32) -> Id {
        if self.bounds.upper(value) <= limit.into() {
            return self.id(value);
        }
        let limit = self.out.constant(limit);
        if self.values.as_constant(value).is_some() {
            return limit;
        }
        let value = self.id(value);
        self.glsl(Glsl::UMin, Type::I32, &[value, limit])
    }

    /// A quotient or remainder. Where the divisor would be trouble, it is replaced by one.
    pub(super) fn division(&mut self, op: Op, dividend: Value, divisor: Value) -> Id {
        let ty = self.values.ty(dividend);
        let may_be_negative = |value| self.bounds.upper(value) > ty.mask() >> 1;
        let is_signed = matches!(op, Op::IDiv | Op::IRem)
            && (may_be_negative(dividend) || may_be_negative(divisor));
        let is_quotient = matches!(op, Op::IDiv | Op::UDiv);
        let a = self.id(dividend);
        if self.bounds.upper(divisor) == 0 {
            return if is_quotient { self.integer(ty, -1) } else { a };
        }

        let by_zero = self
            .bounds
            .may_equal(divisor, 0)
            .then(|| self.equals(divisor, 0));
        let overflows = is_signed.then(|| self.overflows(dividend, divisor));
        let b = self.id(divisor);
        let safe = match self.join(Sp::LogicalOr, by_zero, overflows.flatten()) {
            Some(trouble) => {
                let one = self.integer(ty, 1);
                self.select(ty, trouble, one, b)
            }
            None => b,
        };
        let instruction = match (is_signed, is_quotient) {
            (true, _) => Sp::SDiv,
            (false, true) => Sp::UDiv,
            (false, false) => Sp::UMod,
        };
        let result = self.scalar(instruction, ty, &[a, safe]);
        if is_signed && !is_quotient {
            // Vulkan leaves `OpSRem` undefined for negative operands.
            let multiple = self.scalar(Sp::IMul, ty, &[result, b]);
            return self.scalar(Sp::ISub, ty, &[a, multiple]);
        }
        by_zero.map_or(result, |by_zero| {
            let defined = if is_quotient { self.integer(ty, -1) } else { a };
            self.select(ty, by_zero, defined, result)
        })
    }

    /// Whether the least integer is divided by -1, or `None` if it cannot be.
    fn overflows(&mut self, dividend: Value, divisor: Value) -> Option<Id> {
        let least = i64::MIN >> (64 - self.values.ty(dividend).bits());
        if !self.bounds.may_equal(dividend, least) || !self.bounds.may_equal(divisor, -1) {
            return None;
        }
        let operands = [self.equals(dividend, least), self.equals(divisor, -1)];
        Some(self.scalar(Sp::LogicalAnd, Type::Bool, &operands))
    }

    fn integer(&mut self, ty: Type, number: i64) -> Id {
        self.out.constant(Constant::int(ty, number))
    }

    fn equals(&mut self, value: Value, number: i64) -> Id {
        let operands = [self.id(value), self.integer(self.values.ty(value), number)];
        self.scalar(Sp::IEqual, Type::Bool, &operands)
    }

    /// Combines those of two conditions that are present.
    pub(super) fn join(&mut self, op: Sp, first: Option<Id>, second: Option<Id>) -> Option<Id> {
        match (first, second) {
            (Some(first), Some(second)) => Some(self.scalar(op, Type::Bool, &[first, second])),
            _ => first.or(second),
        }
    }

    /// A conversion from float to integer that saturates, and gives zero for NaN.
    pub(super) fn truncation(&mut self, op: Sp, operand: Value, ty: Type) -> Id {
        // A half cannot hold the ends of most integers' ranges.
        let is_half = self.values.ty(operand) == Type::F16;
        let float = if is_half {
            Type::F32
        } else {
            self.values.ty(operand)
        };
        let is_signed = op == Sp::ConvertFToS;
        let greatest = ty.mask() >> u32::from(is_signed);
        let too_high = 2.0 * (greatest / 2 + 1) as f64;
        let lowest = if is_signed { -too_high } else { 0.0 };
        let next_below = Constant::new(float, Constant::float(float, too_high).bits() - 1);
        let highest = next_below.as_float().expect("the operand is a float");
        let range = self.bounds.float_range(operand);
        let mut x = self.id(operand);
        if !range.may_be_nan && range.low >= lowest && range.high <= highest {
            return self.scalar(op, ty, &[x]);
        }
        if is_half {
            x = self.scalar(Sp::FConvert, float, &[x]);
        }
        let [low, high] = [lowest, highest].map(|n| self.out.constant(Constant::float(float, n)));
        let in_range = self.glsl(Glsl::NClamp, float, &[x, low, high]);
        let mut result = self.scalar(op, ty, &[in_range]);
        if range.high > highest && (highest as u64) < greatest {
            let limit = self.out.constant(Constant::float(float, too_high));
            let saturates = self.scalar(Sp::FOrdGreaterThanEqual, Type::Bool, &[x, limit]);
            let greatest = self.out.constant(Constant::new(ty, greatest));
            result = self.select(ty, saturates, greatest, result);
        }
        // The clamp has made NaN the lowest value, which is right if that is zero.
        if range.may_be_nan && is_signed {
            let is_nan = self.scalar(Sp::IsNan, Type::Bool, &[x]);
            let zero = self.out.zero(ty);
            result = self.select(ty, is_nan, zero, result);
        }
        result
    }
}
