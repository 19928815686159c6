//! Counts the uses of values, and keeps the counts up to date while rules fire.

use cranelift_entity::SecondaryMap;
use smallvec::{SmallVec, smallvec};

use crate::ir::{Block, Function, Value, Values};

pub(super) struct Uses {
    counts: SecondaryMap<Value, u32>,
}

impl Uses {
    pub(super) fn count(function: &Function) -> Uses {
        let counts = function.values.side_table();
        let mut uses = Uses { counts };
        uses.add_block(&function.body, &function.values);
        uses
    }

    fn add_block(&mut self, block: &Block, values: &Values) {
        for inst in &block.insts {
            inst.for_each_operand(values, |&value| self.counts[value] += 1);
            inst.blocks()
                .for_each(|inner| self.add_block(inner, values));
        }
        self.add(&block.args);
    }

    pub(super) fn add(&mut self, operands: &[Value]) {
        operands.iter().for_each(|&value| self.counts[value] += 1);
    }

    pub(super) fn is_shared(&self, value: Value) -> bool {
        self.counts[value] > 1
    }

    /// Moves the uses of the operation `old` to `new`, and forgets those of what dies with it.
    pub(super) fn replace(&mut self, old: Value, new: Value, values: &Values) {
        self.counts[new] += std::mem::take(&mut self.counts[old]);
        let mut dead: SmallVec<[Value; 8]> = smallvec![old];
        while let Some(value) = dead.pop() {
            for &operand in values.as_operation(value).map_or(&[][..], |it| it.args()) {
                let count = &mut self.counts[operand];
                if *count == 1 {
                    dead.push(operand);
                }
                *count = count.saturating_sub(1);
            }
        }
    }
}
