//! How a module uses its variables and functions.

use cranelift_entity::{EntitySet, SecondaryMap};

use crate::ir::{Block, Effect, FunctionId, Inst, Jump, Module, VariableId};

#[derive(Clone, Copy, Default)]
pub(crate) struct VariableUse {
    pub(crate) stored: bool,
    /// Whether the entry point names it.
    pub(crate) in_entry: bool,
    /// Whether any other function does.
    pub(crate) in_callee: bool,
}

impl VariableUse {
    pub(crate) fn is_used(self) -> bool {
        self.in_entry || self.in_callee
    }
}

pub(crate) fn variable_uses(module: &Module) -> SecondaryMap<VariableId, VariableUse> {
    let mut uses = SecondaryMap::<_, VariableUse>::new();
    uses.resize(module.variables.len());
    for (id, function) in &module.functions {
        let is_entry = id == module.entry();
        function.body.walk(&mut |inst| {
            if let Some(variable) = inst.variable() {
                let usage = &mut uses[variable];
                usage.stored |= writes_memory(inst);
                usage.in_entry |= is_entry;
                usage.in_callee |= !is_entry;
            }
        });
    }
    uses
}

/// Whether the module uses a variable that [is memory](crate::ir::Storage::is_memory).
pub(crate) fn uses_memory(module: &Module) -> bool {
    let is_memory = |id: VariableId| module.variables[id].storage.is_memory();
    let accesses = |inst: &Inst| inst.variable().is_some_and(is_memory);
    module.functions.values().any(|it| it.body.any(&accesses))
}

/// Whether the instruction itself, leaving aside its blocks or callee, changes or orders memory.
pub(crate) fn writes_memory(inst: &Inst) -> bool {
    match inst {
        Inst::Store { .. } | Inst::Clear(..) => true,
        Inst::Intrinsic(intrinsic) => intrinsic.kind.effect() == Effect::Writes,
        _ => false,
    }
}

/// The callees that may discard, themselves or through a call.
pub(crate) struct Discarding(EntitySet<FunctionId>);

impl Discarding {
    pub(crate) fn of(module: &Module) -> Discarding {
        let mut discarding = Discarding(EntitySet::new());
        for (id, function) in &module.functions {
            if id != module.entry() && discarding.block(&function.body) {
                discarding.0.insert(id);
            }
        }
        discarding
    }

    pub(crate) fn contains(&self, function: FunctionId) -> bool {
        self.0.contains(function)
    }

    /// Whether running the instruction may discard.
    #[inline]
    pub(crate) fn inst(&self, inst: &Inst) -> bool {
        match inst {
            Inst::Call(call) => self.contains(call.function),
            _ => inst.blocks().any(|block| self.block(block)),
        }
    }

    pub(crate) fn block(&self, block: &Block) -> bool {
        block.jump == Jump::Discard || block.insts.iter().any(|inst| self.inst(inst))
    }
}
