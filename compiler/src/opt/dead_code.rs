//! Removes what nothing visible depends on: instructions, branches, jumps' arguments, stores to
//! variables that are never read, and functions.
//!
//! Loops stay, since their trips are yet to be counted and they may not end.

use cranelift_entity::SecondaryMap;

use crate::analysis::dependence::{Graph, Needed};
use crate::ir::{Block, FunctionId, Inst, Jump, Module, Value};

pub(crate) fn run(module: &mut Module) -> bool {
    let needed = Graph::of(module).needed_by_effects(module);
    let entry = module.entry();
    let mut changed = false;
    for (id, function) in &mut module.functions {
        // No call to such a function is left, and it goes whole.
        if id != entry && !needed.function(id) {
            continue;
        }
        let mut sweep = Sweep {
            needed: &needed,
            function: id,
            statements: needed.statements(id),
            changed: false,
        };
        sweep.block(&mut function.body);
        changed |= sweep.changed;
    }
    remove_uncalled_functions(module) || changed
}

struct Sweep<'a, S> {
    needed: &'a Needed,
    function: FunctionId,
    statements: S,
    changed: bool,
}

impl<S: Iterator<Item = bool>> Sweep<'_, S> {
    fn block(&mut self, block: &mut Block) {
        block.insts.retain_mut(|inst| {
            let keep = self.inst(inst);
            self.changed |= !keep;
            keep
        });
    }

    fn inst(&mut self, inst: &mut Inst) -> bool {
        match inst {
            Inst::Op(result) | Inst::Load { result, .. } => self.is_needed(*result),
            Inst::Store { place, .. } => self.needed.variable(place.variable),
            Inst::Clear(variable, _) => self.needed.variable(*variable),
            _ => {
                let keep = self.statements.next().expect("a flag for each statement");
                inst.blocks_mut().for_each(|block| self.block(block));
                self.trim_construct(inst);
                keep
            }
        }
    }

    fn is_needed(&self, value: Value) -> bool {
        self.needed.value(self.function, value)
    }

    /// Removes a construct's dead results and parameters, with the arguments that they receive.
    fn trim_construct(&mut self, inst: &mut Inst) {
        if let Some(jump) = inst.result_jump()
            && let Some(keep) = inst.construct_results().and_then(|all| self.trim(all))
        {
            inst.blocks_mut()
                .for_each(|block| trim_jumps(block, jump, &keep));
        }
        let Inst::Loop(it) = inst else { return };
        if let Some(keep) = self.trim(&mut it.continuing.params) {
            trim_jumps(&mut it.body, Jump::Continue, &keep);
        }
        if let Some(keep) = self.trim(&mut it.body.params) {
            trim_jumps(&mut it.continuing, Jump::Repeat, &keep);
            retain(&mut it.init, &keep);
        }
    }

    /// Removes the dead among `phis`. If there were any, returns which were kept.
    fn trim(&mut self, phis: &mut Vec<Value>) -> Option<Vec<bool>> {
        if phis.iter().all(|&value| self.is_needed(value)) {
            return None;
        }
        let keep: Vec<bool> = phis.iter().map(|&value| self.is_needed(value)).collect();
        retain(phis, &keep);
        self.changed = true;
        Some(keep)
    }
}

fn trim_jumps(block: &mut Block, jump: Jump, keep: &[bool]) {
    block.for_each_exit_mut(jump, &mut |exit| retain(&mut exit.args, keep));
}

fn retain(values: &mut Vec<Value>, keep: &[bool]) {
    let mut keep = keep.iter();
    values.retain(|_| keep.next() == Some(&true));
}

/// Removes the functions that the entry point cannot reach, and numbers the rest anew.
pub(super) fn remove_uncalled_functions(module: &mut Module) -> bool {
    if module.functions.len() == 1 {
        return false;
    }
    let mut called = SecondaryMap::<FunctionId, bool>::new();
    called[module.entry()] = true;
    for (id, function) in module.functions.iter().rev() {
        if called[id] {
            function.body.walk(&mut |inst| {
                if let Inst::Call(call) = inst {
                    called[call.function] = true;
                }
            });
        }
    }
    if module.functions.keys().all(|id| called[id]) {
        return false;
    }
    let mut renumbered = SecondaryMap::with_default(module.entry());
    for (id, mut function) in std::mem::take(&mut module.functions) {
        if called[id] {
            function.body.walk_mut(&mut |inst| {
                if let Inst::Call(call) = inst {
                    call.function = renumbered[call.function];
                }
            });
            renumbered[id] = module.functions.push(function);
        }
    }
    true
}
