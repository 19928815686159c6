//! Carries values out of the blocks that define them.
//!
//! In SPIR-V a value may be used wherever its definition dominates: after the loop that computes
//! it, or in that loop's continue block. In the IR it is visible only to the end of its block. Such
//! a value is stored to a variable, from which the other uses load it.

use std::mem;

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;

use crate::ir::{Block, Function, Inst, Place, Type, Value, Values, VariableId};

pub(super) fn repair(function: &mut Function, new_variable: impl FnMut(Type) -> VariableId) {
    let mut walk = Walk {
        is_visible: function.values.side_table(),
        values: &mut function.values,
        homes: FxHashMap::default(),
        new_variable,
    };
    for &parameter in &function.body.params {
        walk.is_visible[parameter] = true;
    }
    walk.block(&mut function.body);
    let Walk { homes, values, .. } = walk;
    if homes.is_empty() {
        return;
    }
    function.body.walk_blocks_mut(&mut |block| {
        for inst in mem::take(&mut block.insts) {
            let loc = inst.loc(values);
            let store = |&value: &Value| {
                let place = Place::whole(*homes.get(&value)?);
                Some(Inst::Store { place, value, loc })
            };
            let stores: Vec<Inst> = inst.results().iter().filter_map(store).collect();
            block.insts.push(inst);
            block.insts.extend(stores);
        }
    });
}

struct Walk<'a, F> {
    values: &'a mut Values,
    is_visible: SecondaryMap<Value, bool>,
    /// The variable of each value that is used where it is not visible.
    homes: FxHashMap<Value, VariableId>,
    new_variable: F,
}

impl<F: FnMut(Type) -> VariableId> Walk<'_, F> {
    fn block(&mut self, block: &mut Block) {
        let mut operands = Vec::new();
        for mut inst in mem::take(&mut block.insts) {
            operands.clear();
            inst.for_each_operand(self.values, |&operand| operands.push(operand));
            self.reload(&mut operands, &mut block.insts);
            let mut reloaded = operands.iter();
            inst.for_each_operand_mut(self.values, |operand| {
                *operand = *reloaded.next().unwrap_or(operand);
            });
            inst.blocks_mut().for_each(|inner| self.block(inner));
            for &result in inst.results() {
                self.is_visible[result] = true;
            }
            block.insts.push(inst);
        }
        self.reload(&mut block.args, &mut block.insts);
        for &result in block.insts.iter().flat_map(Inst::results) {
            self.is_visible[result] = false;
        }
    }

    /// Replaces each operand that is not visible with a load, which is added to `insts`.
    fn reload(&mut self, operands: &mut [Value], insts: &mut Vec<Inst>) {
        for operand in operands {
            if self.is_visible[*operand] || self.values.as_constant(*operand).is_some() {
                continue;
            }
            let ty = self.values.ty(*operand);
            let home = self.homes.entry(*operand);
            let place = Place::whole(*home.or_insert_with(|| (self.new_variable)(ty)));
            let result = self.values.opaque(ty);
            insts.push(Inst::Load { result, place });
            *operand = result;
        }
    }
}
