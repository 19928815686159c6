//! Replaces the uses of values, as a walk in program order comes to them.

use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{EntityRef, SecondaryMap};

use crate::ir::{Block, Inst, Value, Values};

#[derive(Default)]
pub(crate) struct Substitution {
    replacements: SecondaryMap<Value, PackedOption<Value>>,
    /// Whether any replacement was asked for.
    active: bool,
    /// Whether any use was replaced.
    pub(crate) applied: bool,
}

impl Substitution {
    /// From now on `old` reads as `new`.
    pub(crate) fn replace(&mut self, old: Value, new: Value) {
        debug_assert_ne!(old, self.resolve(new), "a value would replace itself");
        if self.replacements.get(old).is_none() {
            // Values mostly come in rising order, and the table would grow for each.
            self.replacements.resize(2 * old.index() + 64);
        }
        self.replacements[old] = new.into();
        self.active = true;
    }

    pub(crate) fn replace_all(&mut self, old: &[Value], new: &[Value]) {
        for (&old, &new) in old.iter().zip(new) {
            self.replace(old, new);
        }
    }

    /// From now on `value` reads as itself again.
    pub(crate) fn restore(&mut self, value: Value) {
        self.replacements[value] = None.into();
    }

    pub(crate) fn resolve(&self, mut value: Value) -> Value {
        while let Some(new) = self.replacements[value].expand() {
            value = new;
        }
        value
    }

    #[inline]
    fn apply(&mut self, value: &mut Value) {
        if let Some(new) = self.replacements.get(*value).and_then(|it| it.expand()) {
            *value = self.resolve(new);
            self.applied = true;
        }
    }

    /// Updates the instruction's own operands.
    #[inline(always)]
    pub(crate) fn apply_to_inst(&mut self, inst: &mut Inst, values: &mut Values) {
        if self.active {
            inst.for_each_operand_mut(values, |value| self.apply(value));
        }
    }

    /// Updates the arguments of the block's jump.
    pub(crate) fn apply_to_jump(&mut self, block: &mut Block) {
        block.args.iter_mut().for_each(|value| self.apply(value));
    }

    /// Updates everything in the block, at any depth.
    pub(crate) fn apply_to_block(&mut self, block: &mut Block, values: &mut Values) {
        if !self.active {
            return;
        }
        block.walk_blocks_mut(&mut |block| {
            for inst in &mut block.insts {
                self.apply_to_inst(inst, values);
            }
            self.apply_to_jump(block);
        });
    }
}
