//! Constants, and their values after specialisation.
//!
//! The length of an array and the size of a workgroup may come from `OpSpecConstantOp`, so the
//! operations on integers and Booleans are computed here. In a shader no float can lead to those.

use smallvec::{SmallVec, smallvec};
use spirv::{Decoration, Op};

use super::scan::Scanner;
use super::{Definition, Kind, Module, Scalar, ScalarKind};
use crate::read::literal;
use crate::{Id, Instruction, Result};

/// The bits of each component of a scalar or a vector.
pub(super) type Components = SmallVec<[u64; 4]>;

/// A constant, or an `OpUndef`.
#[derive(Clone, Copy, Debug)]
pub struct Constant<'a> {
    /// Its result.
    pub id: Id,
    /// Its type.
    pub ty: Id,
    /// The value of a scalar, with zeros above its width. There is none for a composite, an
    /// `OpUndef`, an operation on floats, or an operation whose result is undefined.
    pub bits: Option<u64>,
    /// What declares it.
    pub instruction: Instruction<'a>,
}

impl<'a> Constant<'a> {
    /// The parts of a composite that lists them.
    pub fn constituents(&self) -> Option<&'a [Id]> {
        let op = self.instruction.op;
        matches!(op, Op::ConstantComposite | Op::SpecConstantComposite)
            .then(|| self.instruction.after(2))
    }
}

impl<'a> Module<'a> {
    /// The constant that an id stands for.
    #[inline]
    pub fn constant(&self, id: Id) -> Option<&Constant<'a>> {
        match self.definition(id) {
            Definition::Constant(index) => Some(&self.constants[index as usize]),
            _ => None,
        }
    }

    /// The [value](Constant::bits) of a scalar constant.
    #[inline]
    pub fn bits(&self, id: Id) -> Option<u64> {
        self.constant(id)?.bits
    }

    /// The `SpecId` of a constant that can be specialised.
    pub fn spec_id(&self, constant: &Constant<'_>) -> Option<u32> {
        match constant.instruction.op {
            Op::SpecConstant | Op::SpecConstantTrue | Op::SpecConstantFalse => {
                self.decoration(constant.id, Decoration::SpecId)
            }
            _ => None,
        }
    }

    /// The value of a scalar or vector constant.
    pub(super) fn components(&self, id: Id) -> Option<Components> {
        let constant = self.constant(id)?;
        let Kind::Vector { length, .. } = self.ty(constant.ty).kind else {
            return Some(smallvec![constant.bits?]);
        };
        match (constant.instruction.op, constant.constituents()) {
            (Op::ConstantNull, _) => Some(smallvec![0; length as usize]),
            (_, Some(parts)) if parts.len() == length as usize => {
                parts.iter().map(|&part| self.bits(part)).collect()
            }
            _ => self.computed_vectors.get(&id).cloned(),
        }
    }

    /// The result of an operation whose type has `length` components.
    fn evaluate(&self, operation: Instruction<'_>, length: usize) -> Option<Components> {
        let result = match (operation.op, operation.operands) {
            (Op::CompositeExtract, [composite, path @ ..]) => {
                self.extract(*composite, path, length)?
            }
            (Op::CompositeInsert, &[object, vector, index]) => {
                let mut result = self.components(vector)?;
                *result.get_mut(index as usize)? = self.bits(object)?;
                result
            }
            (Op::VectorShuffle, [first, second, indices @ ..]) => {
                let mut both = self.components(*first)?;
                both.extend(self.components(*second)?);
                let picked = indices
                    .iter()
                    .map(|&index| both.get(index as usize).copied());
                picked.collect::<Option<_>>()?
            }
            (op, operands) => {
                let component = |index| {
                    let operands = operands.iter().map(|&id| self.integer(id, index));
                    apply(op, &operands.collect::<Option<SmallVec<[_; 3]>>>()?)
                };
                (0..length).map(component).collect::<Option<_>>()?
            }
        };
        (result.len() == length).then_some(result)
    }

    /// The scalar or vector of `length` components at the end of a path into a composite.
    fn extract(&self, mut id: Id, path: &[u32], length: usize) -> Option<Components> {
        for &index in path {
            let constant = self.constant(id)?;
            match constant.constituents() {
                Some(parts) => id = *parts.get(index as usize)?,
                None if constant.instruction.op == Op::ConstantNull => {
                    return Some(smallvec![0; length]);
                }
                None => return Some(smallvec![*self.components(id)?.get(index as usize)?]),
            }
        }
        self.components(id)
    }

    /// One component of an operand. A scalar serves for every one.
    fn integer(&self, id: Id, index: usize) -> Option<Integer> {
        let components = self.components(id)?;
        let scalar = self.ty(self.constant(id)?.ty).scalar?;
        Some(Integer {
            unsigned: *components.get(index.min(components.len() - 1))?,
            bits: scalar.bits.into(),
        })
    }
}

impl<'a> Scanner<'a, '_> {
    /// Takes an instruction that declares a constant.
    pub(super) fn constant(&mut self, instruction: Instruction<'a>) -> Result<()> {
        let [_, id] = instruction.first()?;
        let ty = *self.type_operand(instruction, 0)?;
        let mut constant = Constant {
            id,
            ty: ty.id,
            bits: None,
            instruction,
        };
        match (instruction.op, ty.kind, ty.scalar) {
            (Op::SpecConstantOp, Kind::Scalar(_) | Kind::Vector { .. }, Some(scalar)) => {
                let length = ty.size.scalars as usize;
                let result = self.module.evaluate(instruction.operation()?, length);
                let narrowed = result.into_iter().flatten().map(|it| narrow(it, scalar));
                let components: Components = narrowed.collect();
                match components[..] {
                    [] => {}
                    [bits] => constant.bits = Some(bits),
                    _ => _ = self.module.computed_vectors.insert(id, components),
                }
            }
            (_, Kind::Scalar(scalar), _) => {
                constant.bits = self.stated_bits(&constant)?.map(|it| narrow(it, scalar));
            }
            _ => {}
        }
        let index = self.module.constants.len() as u32;
        self.module.constants.push(constant);
        self.define(instruction, id, Definition::Constant(index))
    }

    /// The value that a scalar is specialised to, or else the one that the module states.
    fn stated_bits(&self, constant: &Constant<'_>) -> Result<Option<u64>> {
        let instruction = constant.instruction;
        let given = self.module.spec_id(constant).and_then(|spec_id| {
            let found = self.specialization.iter().rfind(|it| it.0 == spec_id);
            found.map(|it| it.1)
        });
        Ok(Some(match (instruction.op, given) {
            (Op::SpecConstant, Some(bits)) => bits,
            (_, Some(bits)) => (bits != 0).into(),
            (Op::Constant | Op::SpecConstant, _) => {
                instruction.first::<3>()?;
                literal(instruction.after(2))
            }
            (Op::ConstantTrue | Op::SpecConstantTrue, _) => 1,
            (Op::ConstantFalse | Op::SpecConstantFalse | Op::ConstantNull, _) => 0,
            _ => return Ok(None),
        }))
    }
}

/// Clears the bits above a scalar's width.
fn narrow(value: u64, scalar: Scalar) -> u64 {
    match scalar.kind {
        ScalarKind::Bool => (value != 0).into(),
        _ => value & (u64::MAX >> (64 - scalar.bits)),
    }
}

/// An integer or a Boolean. Each operation says whether it has a sign.
#[derive(Clone, Copy)]
struct Integer {
    unsigned: u64,
    bits: u32,
}

impl Integer {
    fn signed(self) -> i64 {
        let unused = 64 - self.bits;
        (self.unsigned << unused).cast_signed() >> unused
    }
}

/// Computes one component, with anything in the bits above the result's width.
fn apply(op: Op, operands: &[Integer]) -> Option<u64> {
    match (op, operands) {
        (Op::UConvert, [a]) => Some(a.unsigned),
        (Op::SConvert, [a]) => Some(a.signed().cast_unsigned()),
        (Op::SNegate, [a]) => Some(a.unsigned.wrapping_neg()),
        (Op::Not, [a]) => Some(!a.unsigned),
        (Op::LogicalNot, [a]) => Some((a.unsigned == 0).into()),
        (Op::Select, [condition, then, _]) if condition.unsigned != 0 => Some(then.unsigned),
        (Op::Select, [_, _, otherwise]) => Some(otherwise.unsigned),
        (_, &[a, b]) => unsigned_operation(op, a, b.unsigned)
            .or_else(|| signed_operation(op, a, b.signed()).map(i64::cast_unsigned)),
        _ => None,
    }
}

fn unsigned_operation(op: Op, first: Integer, b: u64) -> Option<u64> {
    let a = first.unsigned;
    Some(match op {
        Op::IAdd => a.wrapping_add(b),
        Op::ISub => a.wrapping_sub(b),
        Op::IMul => a.wrapping_mul(b),
        Op::UDiv => a.checked_div(b)?,
        Op::UMod => a.checked_rem(b)?,
        Op::BitwiseAnd | Op::LogicalAnd => a & b,
        Op::BitwiseOr | Op::LogicalOr => a | b,
        Op::BitwiseXor => a ^ b,
        Op::ShiftLeftLogical if b < first.bits.into() => a << b,
        Op::ShiftRightLogical if b < first.bits.into() => a >> b,
        Op::IEqual | Op::LogicalEqual => (a == b).into(),
        Op::INotEqual | Op::LogicalNotEqual => (a != b).into(),
        Op::ULessThan => (a < b).into(),
        Op::ULessThanEqual => (a <= b).into(),
        Op::UGreaterThan => (a > b).into(),
        Op::UGreaterThanEqual => (a >= b).into(),
        _ => return None,
    })
}

fn signed_operation(op: Op, first: Integer, b: i64) -> Option<i64> {
    let a = first.signed();
    Some(match op {
        Op::SDiv => a.checked_div(b)?,
        Op::SRem => a.checked_rem(b)?,
        // The result has the sign of the divisor.
        Op::SMod => match a.checked_rem(b)? {
            rest if rest != 0 && (rest < 0) != (b < 0) => rest + b,
            rest => rest,
        },
        Op::ShiftRightArithmetic if (0..first.bits.into()).contains(&b) => a >> b,
        Op::SLessThan => (a < b).into(),
        Op::SLessThanEqual => (a <= b).into(),
        Op::SGreaterThan => (a > b).into(),
        Op::SGreaterThanEqual => (a >= b).into(),
        _ => return None,
    })
}
