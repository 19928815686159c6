//! Turns an array that is filled with constants, and only then read, into a table.
//!
//! No invocation has to fill a table, and loop analysis can see into one.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::value_numbering::{Scope, Scopes};
use crate::analysis::usage::variable_uses;
use crate::ir::{Block, Inst, Module, Storage, Values, Variable, VariableId};

pub(crate) fn run(module: &mut Module) -> bool {
    let uses = variable_uses(module);
    let candidates = module
        .variables
        .iter()
        .filter(|&(id, variable)| match variable.storage {
            Storage::Local => uses[id].stored,
            Storage::Private => {
                uses[id].stored && !uses[id].in_callee && variable.initializer.is_none()
            }
            _ => false,
        });
    let candidates: Vec<VariableId> = candidates.map(|(id, _)| id).collect();
    let mut changed = false;
    for function in module
        .functions
        .values_mut()
        .filter(|_| !candidates.is_empty())
    {
        let mut survey = Survey {
            candidates: &candidates,
            values: &function.values,
            scopes: Scopes::default(),
            arrays: BTreeMap::new(),
        };
        survey.block(&function.body);
        let mut tables = FxHashMap::default();
        for (id, filling) in survey.arrays {
            if let Some(filling) = filling.filter(|filling| filling.is_read) {
                let table = filling.into_table(&module.variables[id]);
                tables.insert(id, module.variables.push(table));
            }
        }
        if !tables.is_empty() {
            function
                .body
                .walk_blocks_mut(&mut |block| retarget(block, &tables));
            changed = true;
        }
    }
    changed
}

fn retarget(block: &mut Block, tables: &FxHashMap<VariableId, VariableId>) {
    block.insts.retain_mut(|inst| {
        let table = inst.variable().and_then(|id| tables.get(&id));
        if let (Some(&table), Inst::Load { place, .. }) = (table, &mut *inst) {
            place.variable = table;
            return true;
        }
        table.is_none()
    });
}

/// The stores to an array so far.
struct Filling {
    /// The block that they all stand in.
    scope: Scope,
    entries: FxHashMap<Vec<u32>, u64>,
    is_read: bool,
}

impl Filling {
    fn into_table(self, array: &Variable) -> Variable {
        let mut contents = Vec::new();
        array.shape.for_each_scalar(&mut |path, _| {
            contents.push(self.entries.get(path).copied().unwrap_or(0));
        });
        Variable {
            storage: Storage::Private,
            initializer: Some(contents.into()),
            ..array.clone()
        }
    }
}

struct Survey<'a> {
    /// In order.
    candidates: &'a [VariableId],
    values: &'a Values,
    scopes: Scopes,
    /// `None` for those that cannot be tables.
    arrays: BTreeMap<VariableId, Option<Filling>>,
}

impl Survey<'_> {
    fn block(&mut self, block: &Block) {
        let scope = self.scopes.enter();
        for inst in &block.insts {
            inst.blocks().for_each(|inner| self.block(inner));
            let Some(id) = inst
                .variable()
                .filter(|id| self.candidates.binary_search(id).is_ok())
            else {
                continue;
            };
            let filling = match (self.arrays.remove(&id), inst) {
                (None, Inst::Clear(..)) => continue,
                (None, Inst::Store { .. }) => Some(Filling {
                    scope,
                    entries: FxHashMap::default(),
                    is_read: false,
                }),
                (known, _) => known.flatten(),
            };
            let filling = filling.and_then(|filling| self.access(filling, inst, scope));
            self.arrays.insert(id, filling);
        }
        self.scopes.leave(scope);
    }

    fn access(&self, mut filling: Filling, inst: &Inst, scope: Scope) -> Option<Filling> {
        match inst {
            Inst::Load { .. } if self.scopes.is_open(filling.scope) => filling.is_read = true,
            Inst::Store { place, value, .. }
                if scope == filling.scope && !filling.is_read && place.is_constant(self.values) =>
            {
                let bits = self.values.as_constant(*value)?.bits();
                filling
                    .entries
                    .insert(place.constant_path(self.values).collect(), bits);
            }
            _ => return None,
        }
        Some(filling)
    }
}
