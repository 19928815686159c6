//! Building and taking apart composites, which mostly just lists registers anew.

use snout_spirv::{Id, Instruction};

use super::value::{Scalars, Value, Words, words_of};
use super::{Decoder, invalid};
use crate::Result;
use crate::cpu::alu::Op;
use crate::cpu::bytecode::Reg;

impl Decoder<'_> {
    pub(super) fn construct(&self, ty: Id, parts: &[u32]) -> Result<Words> {
        let size = self.held_words(ty)? as usize;
        let mut words = Words::with_capacity(size);
        for &part in parts {
            words.extend_from_slice(self.words(self.value(part)?));
            if words.len() > size {
                return Err(invalid("a composite has too many parts"));
            }
        }
        Ok(words)
    }

    /// A vector, matrix, array or struct whose parts are all one value.
    pub(super) fn replicate(&self, ty: Id, part: u32) -> Result<Words> {
        let size = self.held_words(ty)? as usize;
        let words = self.words(self.value(part)?).iter();
        Ok(words.copied().cycle().take(size).collect())
    }

    /// The part of a value that literal indices lead to.
    fn part(&self, mut value: Value, indices: &[u32]) -> Result<Value> {
        for &index in indices {
            let (ty, start) = self.part_of_type(value.ty, index)?;
            value = Value {
                ty,
                start: value.start + start,
            };
        }
        Ok(value)
    }

    pub(super) fn extract(&self, inst: Instruction<'_>) -> Result<Words> {
        let [composite] = inst.first()?;
        let part = self.part(self.value(composite)?, inst.after(1))?;
        Ok(Words::from_slice(self.words(part)))
    }

    pub(super) fn insert(&self, inst: Instruction<'_>) -> Result<Words> {
        let [object, composite] = inst.first()?;
        let composite = self.value(composite)?;
        let part = self.part(composite, inst.after(2))?;
        let object = self.words_as(object, part.ty)?;
        let mut words = Words::from_slice(self.words(composite));
        words[(part.start - composite.start) as usize..][..object.len()].copy_from_slice(&object);
        Ok(words)
    }

    pub(super) fn shuffle(&self, inst: Instruction<'_>) -> Result<Words> {
        let [first, second] = inst.first()?;
        let mut both = self.scalars(first)?;
        both.extend(self.scalars(second)?);
        let pick = |&index: &u32| match index {
            // This index asks for an undefined component.
            u32::MAX => Ok(both[0]),
            _ => both
                .get(index as usize)
                .copied()
                .ok_or_else(|| invalid("a shuffle's index is too large")),
        };
        Ok(words_of(
            &inst
                .after(2)
                .iter()
                .map(pick)
                .collect::<Result<Scalars>>()?,
        ))
    }

    /// For each component of a vector, whether a dynamic index picks it. As in an array, an index
    /// past the end picks the last.
    fn picks(&mut self, index: u32, length: usize) -> Result<Words> {
        let index = self.out.narrowed(self.scalar(index)?);
        self.out.count(1);
        let pick = |component: usize| {
            let op = if component + 1 == length {
                Op::ULe
            } else {
                Op::IEq
            };
            let component = self.out.constant(component as u32);
            self.out.word_op(op, [component, index])
        };
        Ok((0..length).map(pick).collect())
    }

    pub(super) fn extract_dynamic(&mut self, inst: Instruction<'_>) -> Result<Words> {
        let [vector, index] = inst.first()?;
        let vector = self.scalars(vector)?;
        let mut result = Words::from_slice(vector[0].words());
        for (picked, component) in self
            .picks(index, vector.len())?
            .into_iter()
            .zip(vector)
            .skip(1)
        {
            for (word, new) in result.iter_mut().zip(component.regs) {
                *word = self.out.select_word(picked, new, *word);
            }
        }
        Ok(result)
    }

    pub(super) fn insert_dynamic(&mut self, inst: Instruction<'_>) -> Result<Words> {
        let [vector, object, index] = inst.first()?;
        let vector = self.scalars(vector)?;
        let object = self.scalar(object)?;
        let mut result = Words::new();
        for (picked, component) in self.picks(index, vector.len())?.into_iter().zip(vector) {
            for (&old, new) in component.words().iter().zip(object.regs) {
                result.push(self.out.select_word(picked, new, old));
            }
        }
        Ok(result)
    }

    pub(super) fn select(&mut self, ty: Id, inst: Instruction<'_>) -> Result<Words> {
        let [condition, then, otherwise] = inst.first()?;
        let conditions = self.scalars(condition)?;
        let then = self.words_as(then, ty)?;
        let otherwise = self.words_as(otherwise, ty)?;
        self.out.count(self.module.ty(ty).size.scalars);
        // One condition chooses a whole composite, and a vector of them each component.
        let condition =
            |word: usize| -> Reg { conditions[word * conditions.len() / then.len()].low() };
        let choose = |word: usize| {
            self.out
                .select_word(condition(word), then[word], otherwise[word])
        };
        Ok((0..then.len()).map(choose).collect())
    }
}
