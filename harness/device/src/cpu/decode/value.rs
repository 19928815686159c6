//! SSA values, each a list of registers.

use smallvec::SmallVec;
use snout_spirv::{Id, Kind};

use super::emit::Scalar;
use super::types::bits_of;
use super::{Decoder, Def, invalid};
use crate::cpu::bytecode::Reg;
use crate::limits;
use crate::{Result, Unsupported};

/// The registers of a value, in the order of its scalars.
pub(super) type Words = SmallVec<[Reg; 8]>;

/// The scalars of a scalar, a vector, or a matrix column by column.
pub(super) type Scalars = SmallVec<[Scalar; 4]>;

#[derive(Clone, Copy)]
pub(super) struct Value {
    pub(super) ty: Id,
    /// Where its registers start in [`Decoder::words`].
    pub(super) start: u32,
}

pub(super) fn words_of(scalars: &[Scalar]) -> Words {
    scalars.iter().flat_map(Scalar::words).copied().collect()
}

impl Decoder<'_> {
    #[inline]
    pub(super) fn value(&self, id: u32) -> Result<Value> {
        match self.def(id) {
            Def::Value(value) => Ok(value),
            Def::Pointer(index) => {
                let (_, value) = self.pointers[index as usize];
                Ok(value.ok_or(Unsupported::VariablePointers)?)
            }
            _ => Err(invalid(format!("%{id} is not a value"))),
        }
    }

    #[inline]
    pub(super) fn words(&self, value: Value) -> &[Reg] {
        &self.words[value.start as usize..][..self.word_count(value.ty) as usize]
    }

    /// The registers of a value that must have the shape of `ty`.
    pub(super) fn words_as(&self, id: u32, ty: Id) -> Result<Words> {
        let words = self.words(self.value(id)?);
        if words.len() != self.word_count(ty) as usize {
            return Err(invalid(format!("%{id} is not of the type %{ty}")));
        }
        Ok(Words::from_slice(words))
    }

    /// The scalar at `index` of a scalar, vector or matrix that has so many.
    #[inline]
    pub(super) fn component(&self, value: Value, index: usize) -> Scalar {
        let words = &self.words[value.start as usize..];
        match bits_of(self.module.ty(value.ty)) {
            64 => Scalar::wide([words[2 * index], words[2 * index + 1]]),
            bits => Scalar::starting_at(words[index], bits),
        }
    }

    /// A scalar, vector or matrix, and the number of its scalars.
    #[inline]
    pub(super) fn numeric(&self, id: u32) -> Result<(Value, usize)> {
        let value = self.value(id)?;
        let ty = self.module.ty(value.ty);
        match ty.kind {
            Kind::Scalar(_) | Kind::Vector { .. } | Kind::Matrix { .. } => {
                Ok((value, ty.size.scalars as usize))
            }
            _ => Err(invalid(format!(
                "%{id} is not a scalar, a vector or a matrix"
            ))),
        }
    }

    /// The scalars of a scalar, vector or matrix. There is at least one.
    pub(super) fn scalars(&self, id: u32) -> Result<Scalars> {
        let (value, count) = self.numeric(id)?;
        Ok((0..count)
            .map(|index| self.component(value, index))
            .collect())
    }

    /// The components of a vector of `N`.
    pub(super) fn vector<const N: usize>(&self, id: u32) -> Result<[Scalar; N]> {
        match self.numeric(id)? {
            (value, count) if count == N => {
                Ok(std::array::from_fn(|index| self.component(value, index)))
            }
            _ => Err(invalid(format!("%{id} does not have {N} components"))),
        }
    }

    pub(super) fn scalar(&self, id: u32) -> Result<Scalar> {
        Ok(self.vector::<1>(id)?[0])
    }

    /// The value of an integer constant. One that does not fit a word gives the largest.
    pub(super) fn constant_word(&self, id: u32) -> Result<u32> {
        match self
            .scalar(id)?
            .regs
            .map(|reg| self.out.constant_value(reg))
        {
            [Some(low), Some(0)] => Ok(low),
            [Some(_), Some(_)] => Ok(u32::MAX),
            _ => Err(invalid(format!("%{id} is not a constant"))),
        }
    }

    /// The words of a type that is about to be held in registers.
    pub(super) fn held_words(&self, ty: Id) -> Result<u32> {
        let words = self.word_count(ty);
        limits::SHADER_WORDS.check(words)?;
        Ok(words)
    }

    /// Lists the registers of the result `id`.
    #[inline]
    pub(super) fn new_value(&mut self, id: u32, ty: Id, words: &[Reg]) -> Result<Value> {
        if words.len() != self.word_count(ty) as usize {
            return Err(invalid(format!(
                "the operands of %{id} do not fit its type"
            )));
        }
        let start = self.words.len() as u32;
        self.words.extend_from_slice(words);
        limits::LISTED_WORDS.check(self.words.len())?;
        Ok(Value { ty, start })
    }

    #[inline]
    pub(super) fn define_value(&mut self, id: u32, ty: Id, words: &[Reg]) -> Result<()> {
        let value = self.new_value(id, ty, words)?;
        self.define(id, Def::Value(value))
    }

    /// Defines a value in new, neighbouring registers, and gives the first.
    pub(super) fn define_registers(&mut self, id: u32, ty: Id) -> Result<Reg> {
        let count = self.held_words(ty)?;
        let first = self.out.registers(count);
        let words: Words = (0..count).map(|word| first.plus(word)).collect();
        self.define_value(id, ty, &words)?;
        self.out.check()?;
        Ok(first)
    }

    /// The value of `OpConstantNull`, which `OpUndef` has too so that every run sees the same.
    pub(super) fn zeros(&self, ty: Id) -> Result<Words> {
        Ok(Words::from_elem(Reg::ZERO, self.held_words(ty)? as usize))
    }
}
