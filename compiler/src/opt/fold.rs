//! Folds operations on constants, and branches on them.
//!
//! Both happen in one walk, since each feeds the other. Inside an `if` the condition is a constant
//! too, and a table that is never written gives up its entries.

use std::collections::VecDeque;
use std::mem;

use crate::analysis::loops::Ledger;
use crate::analysis::tables::Tables;
use crate::ir::edit::Substitution;
use crate::ir::{Block, Constant, Inst, Jump, Module, Op, Switch, Value, Values};

pub(crate) fn run(module: &mut Module) -> bool {
    Ledger::edit(module, |function, ledger| {
        let mut folder = Folder {
            values: &mut function.values,
            ledger,
            substitution: Substitution::default(),
            changed: false,
        };
        folder.block(&mut function.body);
        folder.changed || folder.substitution.applied
    })
}

/// The value that `inst` is known to give without running.
#[inline(always)]
pub(super) fn known_result(inst: &Inst, values: &mut Values, tables: &Tables) -> Option<Value> {
    let may_be_known = match inst {
        Inst::Op(value) => values.as_operation(*value).is_some_and(|operation| {
            let is_constant = |&arg: &Value| values.as_constant(arg).is_some();
            operation.op == Op::Select || operation.args().iter().all(is_constant)
        }),
        Inst::Load { place, .. } => tables.contains(place.variable),
        _ => false,
    };
    may_be_known.then(|| work_out(inst, values, tables))?
}

fn work_out(inst: &Inst, values: &mut Values, tables: &Tables) -> Option<Value> {
    let constant = match inst {
        Inst::Op(value) => {
            let operation = values.as_operation(*value)?;
            if let (Op::Select, &[condition, a, b]) = (operation.op, operation.args()) {
                let chosen = values
                    .as_constant(condition)
                    .map(|c| if c.is_true() { a } else { b });
                return chosen.or((a == b).then_some(a));
            }
            // A device's sine may differ from ours in the last bit, which exact code must not show.
            if operation.exact && operation.op.is_approximate() {
                return None;
            }
            values.evaluate(operation)?
        }
        Inst::Load { result, place } => {
            let index = |&step: &Value| values.as_constant(step);
            tables.read(
                place.variable,
                place.path.iter().map(index),
                values.ty(*result),
            )?
        }
        _ => return None,
    };
    Some(values.constant(constant))
}

struct Folder<'a> {
    values: &'a mut Values,
    ledger: &'a mut Ledger,
    substitution: Substitution,
    changed: bool,
}

impl Folder<'_> {
    fn block(&mut self, block: &mut Block) {
        let mut assumed = Vec::new();
        let done = self.fold_in_place(block, &mut assumed);
        // A taken arm's instructions are put first.
        let mut pending = VecDeque::from(block.insts.split_off(done));
        while let Some(mut inst) = pending.pop_front() {
            if self.folds_away(&mut inst) {
                continue;
            }
            if !inst.is_construct() {
                block.insts.push(inst);
                continue;
            }
            if let Some(mut arm) = self.take_arm(&mut inst) {
                if Some(arm.jump) == inst.result_jump() {
                    self.substitution.replace_all(inst.results(), &arm.args);
                } else {
                    self.drop_code(pending.drain(..).collect());
                    block.end_like(&mut arm);
                }
                arm.insts
                    .drain(..)
                    .rev()
                    .for_each(|inner| pending.push_front(inner));
                self.changed = true;
                continue;
            }
            assumed.extend(self.construct(&mut inst));
            block.insts.push(inst);
        }
        self.substitution.apply_to_jump(block);
        assumed
            .into_iter()
            .for_each(|condition| self.substitution.restore(condition));
    }

    /// Goes as far as the first branch on a constant, which most blocks lack. Returns its index.
    fn fold_in_place(&mut self, block: &mut Block, assumed: &mut Vec<Value>) -> usize {
        let mut done = 0;
        let mut has_stopped = false;
        block.insts.retain_mut(|inst| {
            if has_stopped {
                return true;
            } else if self.folds_away(inst) {
                return false;
            }
            has_stopped = match inst {
                Inst::If(it) => self.values.as_constant(it.condition).is_some(),
                Inst::Switch(it) => self.values.as_constant(it.selector).is_some(),
                _ => false,
            };
            if !has_stopped && inst.is_construct() {
                assumed.extend(self.construct(inst));
            }
            done += usize::from(!has_stopped);
            true
        });
        done
    }

    /// Brings the instruction's operands up to date. Returns whether a value takes its place.
    #[inline(always)]
    fn folds_away(&mut self, inst: &mut Inst) -> bool {
        self.substitution.apply_to_inst(inst, self.values);
        let Some(known) = known_result(inst, self.values, &self.ledger.tables) else {
            return false;
        };
        self.substitution.replace(inst.results()[0], known);
        self.changed = true;
        true
    }

    /// Folds its blocks. Returns its condition if that is now taken as known, since one arm leaves.
    fn construct(&mut self, inst: &mut Inst) -> Option<Value> {
        let Inst::If(it) = inst else {
            inst.blocks_mut().for_each(|inner| self.block(inner));
            return None;
        };
        for (arm, outcome) in [(&mut it.then, true), (&mut it.otherwise, false)] {
            self.assume(it.condition, outcome);
            self.block(arm);
            self.substitution.restore(it.condition);
        }
        self.assume(it.condition, it.outcome_after()?);
        Some(it.condition)
    }

    fn assume(&mut self, condition: Value, outcome: bool) {
        let outcome = self.values.constant(outcome);
        self.substitution.replace(condition, outcome);
    }

    /// Takes out the block that can stand in for the whole construct, if there is one.
    fn take_arm(&mut self, inst: &mut Inst) -> Option<Block> {
        match inst {
            Inst::If(it) => {
                if !self.values.as_constant(it.condition)?.is_true() {
                    mem::swap(&mut it.then, &mut it.otherwise);
                }
                self.drop_code(mem::take(&mut it.otherwise.insts));
                Some(mem::take(&mut it.then))
            }
            Inst::Switch(it) => {
                let selector = self.values.as_constant(it.selector)?;
                self.keep_case(it, selector);
                let is_plain = !it.default.has_early_exit(Jump::Leave);
                is_plain.then(|| mem::take(&mut it.default))
            }
            _ => None,
        }
    }

    /// Leaves the switch with the selected block as its only one.
    fn keep_case(&mut self, switch: &mut Switch, selector: Constant) {
        for mut case in mem::take(&mut switch.cases) {
            if case.labels.contains(&(selector.bits() as u32)) {
                mem::swap(&mut case.block, &mut switch.default);
            }
            self.drop_code(case.block.insts);
            self.changed = true;
        }
    }

    fn drop_code(&mut self, dead: Vec<Inst>) {
        self.ledger
            .record_unreached(dead, &mut self.substitution, self.values);
    }
}
