//! Computes each value once: an instruction is replaced by an equal one that is visible from it.

use std::collections::hash_map::Entry;
use std::hash::Hash;

use cranelift_entity::PrimaryMap;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::ir::edit::Substitution;
use crate::ir::{
    Block, Def, Effect, Inst, Intrinsic, IntrinsicKind, Module, Operation, Place, Role, SourceLoc,
    Value, Values, Variable, VariableId,
};

pub(crate) fn run(module: &mut Module) -> bool {
    let mut changed = false;
    for function in module.functions.values_mut() {
        let mut numbering = Numbering {
            variables: &module.variables,
            values: &mut function.values,
            substitution: Substitution::default(),
            scopes: Scopes::default(),
            operations: FxHashMap::default(),
            loads: FxHashMap::default(),
            intrinsics: FxHashMap::default(),
            stretch: 0,
            writes: 0,
            changed: false,
        };
        let size = function.body.instruction_count();
        numbering.operations.reserve(size);
        numbering.loads.reserve(size / 2);
        numbering.block(&mut function.body);
        changed |= numbering.changed;
    }
    changed
}

/// Tells whether a block that a walk has entered is still open, and its values visible.
#[derive(Default)]
pub(super) struct Scopes {
    open: Vec<bool>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Scope(u32);

impl Scopes {
    pub(super) fn enter(&mut self) -> Scope {
        self.open.push(true);
        Scope(self.open.len() as u32 - 1)
    }

    pub(super) fn leave(&mut self, scope: Scope) {
        self.open[scope.0 as usize] = false;
    }

    pub(super) fn is_open(&self, scope: Scope) -> bool {
        self.open[scope.0 as usize]
    }

    /// The visible entry for `key`. If there is none, `new` becomes it.
    #[inline]
    fn find<K: Hash + Eq, V: Clone>(
        &self,
        table: &mut FxHashMap<K, (V, Scope)>,
        key: K,
        new: (V, Scope),
    ) -> Option<V> {
        match table.entry(key) {
            Entry::Occupied(old) if self.is_open(old.get().1) => Some(old.get().0.clone()),
            entry => {
                entry.insert_entry(new);
                None
            }
        }
    }
}

type Results = SmallVec<[Value; 4]>;

struct Numbering<'a> {
    variables: &'a PrimaryMap<VariableId, Variable>,
    values: &'a mut Values,
    substitution: Substitution,
    scopes: Scopes,
    operations: FxHashMap<Operation, (Value, Scope)>,
    loads: FxHashMap<Place, (Value, Scope)>,
    /// With the `stretch` or the `writes` that its results depend on, if they do.
    intrinsics: FxHashMap<(Intrinsic, Option<u32>), (Results, Scope)>,
    /// The number of the current stretch of code, all of which the same invocations run together.
    stretch: u32,
    /// How often the buffers may have changed so far.
    writes: u32,
    changed: bool,
}

impl Numbering<'_> {
    fn block(&mut self, block: &mut Block) {
        let scope = self.scopes.enter();
        self.stretch += 1;
        block.insts.retain_mut(|inst| {
            self.substitution.apply_to_inst(inst, self.values);
            let replaced = match inst {
                Inst::Op(value) => self.replace_operation(*value, scope),
                Inst::Load { result, place } => self.replace_load(*result, place, scope),
                _ => self.statement(inst, scope),
            };
            let replaced = replaced.is_some();
            self.changed |= replaced;
            !replaced
        });
        self.substitution.apply_to_jump(block);
        self.scopes.leave(scope);
        self.stretch += 1;
    }

    #[inline]
    fn replace_operation(&mut self, value: Value, scope: Scope) -> Option<()> {
        let operation = *self.values.as_operation(value)?;
        let table = &mut self.operations;
        let earlier = self.scopes.find(table, key(operation), (value, scope))?;
        if let Def::Op(survivor) = &mut self.values[earlier] {
            survivor.exact |= operation.exact;
        }
        self.substitution.replace(value, earlier);
        Some(())
    }

    #[inline]
    fn replace_load(&mut self, result: Value, place: &Place, scope: Scope) -> Option<()> {
        if !self.variables[place.variable].storage.is_read_only() {
            return None;
        }
        let table = &mut self.loads;
        let earlier = self.scopes.find(table, place.clone(), (result, scope))?;
        self.substitution.replace(result, earlier);
        Some(())
    }

    fn statement(&mut self, inst: &mut Inst, scope: Scope) -> Option<()> {
        // A loop counts, since its later iterations follow whatever it stores.
        let may_write = inst.may_write_memory(self.variables) || matches!(inst, Inst::Loop(_));
        self.writes += u32::from(may_write);
        match inst {
            Inst::Intrinsic(it) => return self.replace_intrinsic(it, scope),
            Inst::Call(_) => self.stretch += 1,
            _ => inst.blocks_mut().for_each(|inner| self.block(inner)),
        }
        None
    }

    fn replace_intrinsic(&mut self, it: &Intrinsic, scope: Scope) -> Option<()> {
        let when = match it.kind.effect() {
            Effect::None | Effect::Convergent => None,
            Effect::Subgroup => Some(self.stretch),
            Effect::Reads if it.has(Role::Address) && !it.has(Role::Coherent) => Some(self.writes),
            Effect::Reads | Effect::Writes => {
                self.stretch += u32::from(it.kind == IntrinsicKind::Demote);
                return None;
            }
        };
        let key = Intrinsic {
            place: it.place.clone(),
            operands: it.operands.clone(),
            results: Vec::new(),
            loc: SourceLoc::NONE,
            ..*it
        };
        let new = (Results::from_slice(&it.results), scope);
        let earlier = self.scopes.find(&mut self.intrinsics, (key, when), new)?;
        self.substitution.replace_all(&it.results, &earlier);
        Some(())
    }
}

/// The form that all operations with the same value share.
pub(super) fn key(mut operation: Operation) -> Operation {
    operation.exact = false;
    if operation.op.is_commutative()
        && let [a, b, ..] = operation.args_mut()
        && a > b
    {
        std::mem::swap(a, b);
    }
    operation
}
