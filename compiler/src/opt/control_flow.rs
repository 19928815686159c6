//! Gives control flow its plainest shape, which loop analysis and the other passes look for.
//!
//! - An arm that jumps away stands alone, as in `if c { break }`. The other arm follows the `if`.
//! - Nothing follows a construct that is never completed.
//! - An early `continue`, or an early exit from a scope, becomes an `if` with two arms.
//! - A loop with one `continue` does all its work in its body.

use std::mem;

use crate::analysis::loops::Ledger;
use crate::ir::edit::Substitution;
use crate::ir::{Block, If, Inst, Jump, Loop, Module, Op, Type, Value, Values};

/// Each early jump that becomes an `if` nests what follows it, and nesting must stay bounded.
const MAX_DEPTH: usize = 100;

pub(crate) fn run(module: &mut Module) -> bool {
    Ledger::edit(module, |function, ledger| {
        let mut shaper = Shaper {
            values: &mut function.values,
            ledger,
            substitution: Substitution::default(),
            returns_early: false,
            changed: false,
        };
        shaper.block(&mut function.body, 0);
        if shaper.returns_early {
            shaper.join_jumps(&mut function.body, Jump::Return, &function.results, 0);
        }
        shaper
            .substitution
            .apply_to_block(&mut function.body, shaper.values);
        shaper.changed
    })
}

struct Shaper<'a> {
    values: &'a mut Values,
    ledger: &'a mut Ledger,
    /// It is applied at the end.
    substitution: Substitution,
    returns_early: bool,
    changed: bool,
}

impl Shaper<'_> {
    fn block(&mut self, block: &mut Block, depth: usize) {
        self.returns_early |= depth > 0 && block.jump == Jump::Return;
        if !block.has_constructs() {
            return;
        }
        let mut rest = mem::take(&mut block.insts).into_iter();
        block.insts.reserve(rest.len());
        while let Some(mut inst) = rest.next() {
            if !inst.is_construct() {
                block.insts.push(inst);
                continue;
            }
            inst.blocks_mut()
                .for_each(|inner| self.block(inner, depth + 1));
            let follower = match &mut inst {
                Inst::If(it) => self.shape_if(it),
                Inst::Switch(it) if it.cases.is_empty() => {
                    let types = self.values.types(&it.results);
                    self.join_jumps(&mut it.default, Jump::Leave, &types, depth);
                    None
                }
                Inst::Loop(it) => {
                    self.shape_loop(it, depth);
                    None
                }
                _ => None,
            };
            let jump = inst.result_jump();
            let completes = jump.is_none_or(|jump| inst.blocks().any(|b| b.has_exit(jump)));
            block.insts.push(inst);
            let mut end = (!completes).then(Block::default);
            if let Some(mut follower) = follower {
                block.insts.append(&mut follower.insts);
                end = (follower.jump != Jump::Merge).then_some(follower);
            }
            if let Some(mut end) = end {
                self.changed |= rest.len() > 0 || block.jump != end.jump;
                let dead = rest.by_ref().collect();
                self.ledger
                    .record_unreached(dead, &mut self.substitution, self.values);
                block.end_like(&mut end);
            }
        }
    }

    /// Returns an arm that is to follow the `if` instead.
    fn shape_if(&mut self, it: &mut If) -> Option<Block> {
        if let Some(operation) = self.values.as_operation(it.condition)
            && let (Op::Not, &[condition]) = (operation.op, operation.args())
        {
            it.condition = condition;
            mem::swap(&mut it.then, &mut it.otherwise);
            self.changed = true;
        }
        let staying = match (it.then.jump, it.otherwise.jump) {
            (Jump::Merge, Jump::Merge) => return None,
            (Jump::Merge, _) => &mut it.then,
            (Jump::Continue | Jump::Leave, Jump::Break | Jump::Discard) => &mut it.then,
            _ => &mut it.otherwise,
        };
        if staying.only_merges() && it.results.is_empty() {
            return None;
        }
        let follower = mem::replace(staying, Block::jumping(Jump::Merge, Vec::new()));
        let results = mem::take(&mut it.results);
        if follower.jump == Jump::Merge {
            self.substitution.replace_all(&results, &follower.args);
        }
        self.changed = true;
        Some(follower)
    }

    fn shape_loop(&mut self, it: &mut Loop, depth: usize) {
        let types = self.values.types(&it.continuing.params);
        self.join_jumps(&mut it.body, Jump::Continue, &types, depth);
        let body = &mut it.body;
        let continuing = &mut it.continuing;
        if body.jump != Jump::Continue
            || continuing.jump != Jump::Repeat
            || continuing.insts.is_empty()
            || body.has_early_exit(Jump::Continue)
        {
            return;
        }
        self.substitution
            .replace_all(&continuing.params, &body.args);
        body.insts.append(&mut continuing.insts);
        body.args = mem::take(&mut continuing.args);
        let types = self.values.types(&body.args);
        continuing.params = types.into_iter().map(|ty| self.values.opaque(ty)).collect();
        continuing.args = continuing.params.clone();
        self.changed = true;
    }

    /// Makes the early jumps of this kind meet the block's own, if no code has to be copied.
    fn join_jumps(&mut self, block: &mut Block, jump: Jump, types: &[Type], depth: usize) {
        let room = MAX_DEPTH.saturating_sub(depth);
        if block.jump == jump && block.has_early_exit(jump) && can_join(block, jump, room) {
            self.join(block, jump, types);
            self.changed = true;
        }
    }

    /// Turns `if c { …; jump }; rest; jump` into `if c { … } else { rest }; jump`.
    fn join(&mut self, block: &mut Block, jump: Jump, types: &[Type]) {
        let Some(index) = block.insts.iter().position(|inst| inst.is_left_by(jump)) else {
            return;
        };
        let mut rest = block.insts.split_off(index + 1);
        let Some(Inst::If(it)) = block.insts.last_mut() else {
            unreachable!("only ifs hold the jumps that can be joined");
        };
        let results: Vec<Value> = types.iter().map(|&ty| self.values.opaque(ty)).collect();
        let args = mem::replace(&mut block.args, results.clone());
        for arm in [&mut it.then, &mut it.otherwise] {
            if arm.jump == Jump::Merge {
                // With code in the rest, one arm merges, and it brings no results.
                let merged = mem::take(&mut arm.args);
                let choose = |arg| it.results.iter().position(|&result| result == arg);
                let args = args.iter().map(|&arg| self.substitution.resolve(arg));
                arm.args = args
                    .map(|arg| choose(arg).map_or(arg, |i| merged[i]))
                    .collect();
                arm.insts.append(&mut rest);
                arm.jump = jump;
            }
            self.join(arm, jump, types);
            arm.jump = Jump::Merge;
        }
        it.results = results;
    }
}

/// Whether [`Shaper::join`] works on a block that ends in `jump`, or that merges into such an end.
fn can_join(block: &Block, jump: Jump, mut room: usize) -> bool {
    for (index, inst) in block.insts.iter().enumerate() {
        if !inst.is_left_by(jump) {
            continue;
        }
        let Inst::If(it) = inst else { return false };
        let Some(less) = room.checked_sub(1) else {
            return false;
        };
        room = less;
        let is_last = index + 1 == block.insts.len();
        let arms = [&it.then, &it.otherwise];
        let is_guard = it.results.is_empty() && arms.iter().any(|arm| arm.jump == jump);
        let fits = |arm: &Block| match arm.jump {
            Jump::Merge if !is_last => is_guard && arm.insts.is_empty(),
            end => (end == jump || end == Jump::Merge) && can_join(arm, jump, room),
        };
        if !arms.into_iter().all(fits) {
            return false;
        }
    }
    true
}
