//! Copy propagation. The IR has no move instruction, so the only copies are results and parameters
//! that every jump gives the same value.

use cranelift_entity::SecondaryMap;
use smallvec::{SmallVec, smallvec};

use crate::ir::edit::Substitution;
use crate::ir::{Block, Inst, Jump, Loop, Module, Value};

pub(crate) fn run(module: &mut Module) -> bool {
    let mut changed = false;
    for function in module.functions.values_mut() {
        if !function.body.has_constructs() {
            continue;
        }
        let mut copies = Copies {
            depths: function.values.side_table(),
            substitution: Substitution::default(),
        };
        copies.block(&function.body, 0);
        copies
            .substitution
            .apply_to_block(&mut function.body, &mut function.values);
        changed |= copies.substitution.applied;
    }
    changed
}

/// The arguments of each jump to one place.
type Incoming<'a> = SmallVec<[&'a [Value]; 4]>;

struct Copies {
    /// How many blocks enclose each value's definition, which tells where it is visible.
    depths: SecondaryMap<Value, u32>,
    substitution: Substitution,
}

impl Copies {
    fn block(&mut self, block: &Block, depth: u32) {
        for inst in &block.insts {
            if !inst.is_construct() {
                self.define(inst.results(), depth);
                continue;
            }
            if let Inst::Loop(it) = inst {
                self.visit_loop(it, depth);
            } else {
                inst.blocks().for_each(|inner| self.block(inner, depth + 1));
            }
            if let Some(jump) = inst.result_jump().filter(|_| !inst.results().is_empty()) {
                let mut incoming = Incoming::new();
                inst.blocks()
                    .for_each(|inner| collect(inner, jump, &mut incoming));
                self.forward(inst.results(), &incoming, depth);
            }
            self.define(inst.results(), depth);
        }
    }

    fn visit_loop(&mut self, it: &Loop, depth: u32) {
        // The body's parameters count as a level of their own, since the continue block sees them.
        self.define(&it.body.params, depth + 1);
        self.define(&it.continuing.params, depth + 2);
        self.block(&it.body, depth + 2);
        let mut incoming = Incoming::new();
        collect(&it.body, Jump::Continue, &mut incoming);
        self.forward(&it.continuing.params, &incoming, depth + 1);
        self.block(&it.continuing, depth + 2);
        let mut incoming = smallvec![&it.init[..]];
        collect(&it.continuing, Jump::Repeat, &mut incoming);
        self.forward(&it.body.params, &incoming, depth);
    }

    fn define(&mut self, values: &[Value], depth: u32) {
        values.iter().for_each(|&value| self.depths[value] = depth);
    }

    /// Replaces each phi that gets one value, or itself, if that is visible at `depth`.
    fn forward(&mut self, phis: &[Value], incoming: &[&[Value]], depth: u32) {
        for (index, &phi) in phis.iter().enumerate() {
            let args = incoming
                .iter()
                .map(|args| self.substitution.resolve(args[index]));
            let mut others = args.filter(|&arg| arg != phi);
            if let Some(only) = others.next()
                && self.depths[only] <= depth
                && others.all(|arg| arg == only)
            {
                self.substitution.replace(phi, only);
            }
        }
    }
}

fn collect<'a>(block: &'a Block, jump: Jump, incoming: &mut Incoming<'a>) {
    block.for_each_exit(jump, &mut |exit| incoming.push(&exit.args));
}
