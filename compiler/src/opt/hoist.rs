//! Moves what is the same in every iteration out of its loop.
//!
//! No operation can fail, so one may be run although the loop would not have. A costly one stays
//! under the branch that it is in.

use std::mem;

use cranelift_entity::{PrimaryMap, SecondaryMap};

use crate::ir::{Block, Effect, Inst, Module, Value, Values, Variable, VariableId};

pub(crate) fn run(module: &mut Module) -> bool {
    if !module.has_loops() {
        return false;
    }
    let mut changed = false;
    for function in module.functions.values_mut() {
        let mut hoister = Hoister {
            variables: &module.variables,
            values: &function.values,
            levels: function.values.side_table(),
            hoisted: Vec::new(),
            changed: false,
        };
        hoister.block(&mut function.body, 0);
        changed |= hoister.changed;
    }
    changed
}

struct Hoister<'a> {
    variables: &'a PrimaryMap<VariableId, Variable>,
    values: &'a Values,
    /// How many loops enclose each value, once it is moved.
    levels: SecondaryMap<Value, usize>,
    /// For each enclosing loop, what is to go just before it.
    hoisted: Vec<Vec<Inst>>,
    changed: bool,
}

impl Hoister<'_> {
    /// `branch_level` is the level of the innermost `if` or `switch` around the block.
    fn block(&mut self, block: &mut Block, branch_level: usize) {
        let level = self.hoisted.len();
        if level == 0 && !block.insts.iter().any(|it| matches!(it, Inst::Loop(_))) {
            let inner = block.insts.iter_mut().flat_map(Inst::blocks_mut);
            return inner.for_each(|inner| self.block(inner, 0));
        }
        self.define(&block.params, level);
        let kept = Vec::with_capacity(block.insts.len());
        for mut inst in mem::replace(&mut block.insts, kept) {
            if let Inst::Loop(it) = &mut inst {
                self.hoisted.push(Vec::new());
                self.block(&mut it.body, branch_level);
                self.block(&mut it.continuing, branch_level);
                block.insts.extend(self.hoisted.pop().into_iter().flatten());
            } else {
                inst.blocks_mut().for_each(|inner| self.block(inner, level));
            }
            if level == 0 {
                block.insts.push(inst);
                continue;
            }
            let mut lowest = match self.mobility(&inst) {
                Mobility::Cheap => 0,
                Mobility::Costly => branch_level,
                Mobility::Fixed => level,
            };
            inst.for_each_operand(self.values, |&arg| lowest = lowest.max(self.levels[arg]));
            self.define(inst.results(), lowest);
            self.changed |= lowest < level;
            self.hoisted
                .get_mut(lowest)
                .unwrap_or(&mut block.insts)
                .push(inst);
        }
    }

    fn define(&mut self, values: &[Value], level: usize) {
        values.iter().for_each(|&value| self.levels[value] = level);
    }

    fn mobility(&self, inst: &Inst) -> Mobility {
        match inst {
            Inst::Op(value) => match self.values.as_operation(*value) {
                Some(operation) if operation.op.is_costly() => Mobility::Costly,
                _ => Mobility::Cheap,
            },
            Inst::Load { place, .. } if self.variables[place.variable].storage.is_read_only() => {
                Mobility::Cheap
            }
            Inst::Intrinsic(it) if it.kind.effect() == Effect::None => Mobility::Costly,
            _ => Mobility::Fixed,
        }
    }
}

enum Mobility {
    Cheap,
    Costly,
    Fixed,
}
