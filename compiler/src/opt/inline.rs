//! Replaces calls with copies of their callees.
//!
//! A module that fits the budget once flat is flattened. In a larger one only small functions and
//! those with a single call are inlined, and the rest stay calls. Copying goes from the caller
//! down, so the work is in proportion to the result.

use std::mem;

use cranelift_entity::SecondaryMap;

use super::dead_code::remove_uncalled_functions;
use crate::ir::edit::{Copier, Substitution, enclose};
use crate::ir::{
    Block, Call, Function, FunctionId, Inst, Jump, Module, Storage, Values, VariableId,
};

/// The most instructions of a module that is flattened.
const FLAT_BUDGET: usize = 100_000;
/// The most instructions, once flat, of a function that is always inlined.
const SMALL_FUNCTION: usize = 64;
/// So many arguments of jumps count as one instruction, or there would be no bound on copying them.
const ARGUMENTS_IN_AN_INSTRUCTION: usize = 32;
/// The most blocks and inlined calls around a call that is inlined. It bounds every walk's depth.
const MAX_DEPTH: usize = 200;

pub(crate) fn run(module: &mut Module) -> bool {
    let mut flat_sizes = SecondaryMap::<FunctionId, usize>::new();
    let mut calls = SecondaryMap::<FunctionId, usize>::new();
    for (id, function) in &module.functions {
        let mut size = 0usize;
        function.body.walk(&mut |inst| {
            let args: usize = inst.blocks().map(|block| block.args.len()).sum();
            size = size.saturating_add(1 + args / ARGUMENTS_IN_AN_INSTRUCTION);
            if let Inst::Call(call) = inst {
                size = size.saturating_add(flat_sizes[call.function]);
                calls[call.function] += 1;
            }
        });
        flat_sizes[id] = size;
    }
    let flatten = flat_sizes[module.entry()] <= FLAT_BUDGET;
    inline_calls(module, |id| {
        flatten || calls[id] == 1 || flat_sizes[id] <= SMALL_FUNCTION
    })
}

/// Inlines the calls to the chosen functions, and removes those that are no longer called.
pub(crate) fn inline_calls(module: &mut Module, chosen: impl Fn(FunctionId) -> bool) -> bool {
    if module.functions.len() == 1 {
        return false;
    }
    let mut locals = SecondaryMap::new();
    for (id, function) in &module.functions {
        locals[id] = local_variables(function, module);
    }
    let mut called = SecondaryMap::<FunctionId, bool>::new();
    called[module.entry()] = true;
    let mut changed = false;
    for id in module.functions.keys().rev() {
        if !called[id] {
            continue;
        }
        let mut body = mem::take(&mut module.functions[id].body);
        let mut inliner = Inliner {
            values: mem::take(&mut module.functions[id].values),
            module,
            chosen: &chosen,
            locals: &locals,
            called: &mut called,
            substitution: Substitution::default(),
            changed: false,
        };
        inliner.block(&mut body, Site::default());
        changed |= inliner.changed;
        module.functions[id].values = inliner.values;
        module.functions[id].body = body;
    }
    remove_uncalled_functions(module) || changed
}

fn local_variables(function: &Function, module: &Module) -> Vec<VariableId> {
    let mut locals = Vec::new();
    function
        .body
        .walk(&mut |inst| locals.extend(inst.variable()));
    locals.retain(|&id| module.variables[id].storage == Storage::Local);
    locals.sort_unstable();
    locals.dedup();
    locals
}

/// Control must get to the end of a continue block, which a discard or a loop puts in doubt.
fn always_returns(function: &Function) -> bool {
    !function.body.has_loops()
        && !function.body.has_exit(Jump::Discard)
        && !function.body.has_exit(Jump::Unreachable)
}

/// Where a call stands.
#[derive(Clone, Copy, Default)]
struct Site {
    depth: usize,
    in_continue_block: bool,
}

struct Inliner<'a> {
    module: &'a Module,
    values: Values,
    chosen: &'a dyn Fn(FunctionId) -> bool,
    locals: &'a SecondaryMap<FunctionId, Vec<VariableId>>,
    /// The functions to which a call stays.
    called: &'a mut SecondaryMap<FunctionId, bool>,
    substitution: Substitution,
    changed: bool,
}

impl Inliner<'_> {
    fn block(&mut self, block: &mut Block, site: Site) {
        let insts = mem::take(&mut block.insts);
        self.expand(insts, &mut block.insts, site);
        self.substitution.apply_to_jump(block);
    }

    fn expand(&mut self, insts: Vec<Inst>, out: &mut Vec<Inst>, mut site: Site) {
        site.depth += 1;
        out.reserve(insts.len());
        for mut inst in insts {
            self.substitution.apply_to_inst(&mut inst, &mut self.values);
            match &mut inst {
                Inst::Call(call) if self.inlines(call.function, site) => {
                    self.inline(call, out, site);
                    continue;
                }
                Inst::Call(call) => self.called[call.function] = true,
                Inst::Loop(it) => {
                    self.block(&mut it.body, site);
                    let continuing = Site {
                        in_continue_block: true,
                        ..site
                    };
                    self.block(&mut it.continuing, continuing);
                }
                _ => inst.blocks_mut().for_each(|inner| self.block(inner, site)),
            }
            out.push(inst);
        }
    }

    fn inlines(&self, callee: FunctionId, site: Site) -> bool {
        (self.chosen)(callee)
            && site.depth <= MAX_DEPTH
            && (!site.in_continue_block || always_returns(&self.module.functions[callee]))
    }

    fn inline(&mut self, call: &Call, out: &mut Vec<Inst>, site: Site) {
        let callee = &self.module.functions[call.function];
        let mut body =
            Copier::between(&callee.values, &mut self.values).instantiate(&callee.body, &call.args);
        enclose(
            &mut body,
            Jump::Return,
            &callee.results,
            &mut self.values,
            call.loc,
        );
        out.extend(
            self.locals[call.function]
                .iter()
                .map(|&id| Inst::Clear(id, call.loc)),
        );
        self.expand(body.insts, out, site);
        self.substitution.replace_all(&call.results, &body.args);
        self.changed = true;
    }
}
