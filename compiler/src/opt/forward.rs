//! Forwards stores and earlier loads to later loads, and removes stores that are overwritten, for
//! the variables that stay in memory.

use cranelift_entity::PrimaryMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::value_numbering::{Scope, Scopes};
use crate::analysis::usage::writes_memory;
use crate::ir::edit::Substitution;
use crate::ir::{Block, Inst, Module, Place, Shape, Storage, Value, Values, Variable, VariableId};

pub(crate) fn run(module: &mut Module) -> bool {
    let mut changed = false;
    for function in module.functions.values_mut() {
        let mut forwarding = Forwarding {
            variables: &module.variables,
            values: &mut function.values,
            substitution: Substitution::default(),
            scopes: Scopes::default(),
            known: FxHashMap::default(),
            touched: FxHashSet::default(),
            loop_depth: 0,
            changed: false,
        };
        forwarding.block(&mut function.body);
        changed |= forwarding.changed;
    }
    changed
}

/// Memory of which one store may change any part.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Region {
    Variable(VariableId),
    /// One buffer may be bound to several blocks.
    Buffers,
    SharedBlocks,
}

impl Region {
    fn of(id: VariableId, variable: &Variable) -> Option<Region> {
        let region = match variable.storage {
            Storage::Buffer { .. } => Region::Buffers,
            Storage::SharedBlock => Region::SharedBlocks,
            _ => Region::Variable(id),
        };
        variable.storage.is_memory().then_some(region)
    }
}

/// What the places of one region hold.
#[derive(Default)]
struct Contents {
    /// Places that are surely in range, and surely distinct from each other.
    fixed: FxHashMap<Place, (Value, Scope)>,
    other: FxHashMap<Place, (Value, Scope)>,
    /// The one variable that the fixed places are in.
    variable: Option<VariableId>,
}

struct Forwarding<'a> {
    variables: &'a PrimaryMap<VariableId, Variable>,
    values: &'a mut Values,
    substitution: Substitution,
    scopes: Scopes,
    known: FxHashMap<Region, Contents>,
    /// The local variables that may no longer be all zeros.
    touched: FxHashSet<VariableId>,
    loop_depth: u32,
    changed: bool,
}

impl Forwarding<'_> {
    fn block(&mut self, block: &mut Block) {
        let scope = self.scopes.enter();
        block.insts.retain_mut(|inst| {
            self.substitution.apply_to_inst(inst, self.values);
            let keep = self.inst(inst, scope);
            self.changed |= !keep;
            keep
        });
        self.remove_overwritten_stores(block);
        self.substitution.apply_to_jump(block);
        self.scopes.leave(scope);
    }

    /// Returns whether the instruction stays.
    fn inst(&mut self, inst: &mut Inst, scope: Scope) -> bool {
        match inst {
            Inst::Op(_) => {}
            Inst::Load { result, place } => match self.recall(place) {
                Some(value) => {
                    self.substitution.replace(*result, value);
                    return false;
                }
                None => self.remember(place, *result, scope),
            },
            Inst::Store { place, value, .. } => {
                if self.recall(place) == Some(*value) {
                    return false;
                }
                self.forget_aliases(place);
                // A store that is out of range is dropped, and a load would then give zero.
                if self.is_fixed(place) {
                    self.remember(place, *value, scope);
                }
            }
            Inst::Clear(variable, _)
                if self.loop_depth == 0 && !self.touched.contains(variable) =>
            {
                return false;
            }
            Inst::Loop(it) => {
                self.loop_depth += 1;
                for block in [&it.body, &it.continuing] {
                    block.walk(&mut |inner| self.forget_written(inner));
                }
                self.block(&mut it.body);
                self.block(&mut it.continuing);
                self.loop_depth -= 1;
            }
            _ => {
                self.forget_written(inst);
                inst.blocks_mut().for_each(|inner| self.block(inner));
            }
        }
        true
    }

    fn region(&self, variable: VariableId) -> Option<Region> {
        Region::of(variable, &self.variables[variable])
    }

    /// The region of a place whose accesses may be merged.
    fn mergeable_region(&self, place: &Place) -> Option<Region> {
        let storage = self.variables[place.variable].storage;
        let is_coherent = matches!(storage, Storage::Buffer { coherent: true, .. });
        self.region(place.variable).filter(|_| !is_coherent)
    }

    fn is_fixed(&self, place: &Place) -> bool {
        let mut shape = Some(&self.variables[place.variable].shape);
        // The blocks of an array of blocks may be one buffer.
        let is_block_array = self.region(place.variable) == Some(Region::Buffers)
            && !matches!(shape, Some(Shape::Struct(_)));
        for &step in &place.path {
            let index = self
                .values
                .as_constant(step)
                .map(|index| index.bits() as u32);
            shape = shape.filter(|shape| index.is_some() && index < shape.length());
            shape = shape.and_then(|shape| shape.part(index));
        }
        shape.is_some() && !is_block_array
    }

    fn recall(&self, place: &Place) -> Option<Value> {
        let contents = self.known.get(&self.mergeable_region(place)?)?;
        let &(value, scope) = contents.fixed.get(place).or(contents.other.get(place))?;
        self.scopes.is_open(scope).then_some(value)
    }

    fn remember(&mut self, place: &Place, value: Value, scope: Scope) {
        let Some(region) = self.mergeable_region(place) else {
            return;
        };
        let is_fixed = self.is_fixed(place);
        let contents = self.known.entry(region).or_default();
        let table =
            if is_fixed && *contents.variable.get_or_insert(place.variable) == place.variable {
                &mut contents.fixed
            } else {
                &mut contents.other
            };
        table.insert(place.clone(), (value, scope));
    }

    /// Forgets all that a store to `place` may change.
    fn forget_aliases(&mut self, place: &Place) {
        let Some(region) = self.region(place.variable) else {
            return;
        };
        let is_fixed = self.is_fixed(place);
        self.touched.insert(place.variable);
        match self.known.get_mut(&region) {
            Some(contents) if is_fixed && contents.variable == Some(place.variable) => {
                contents.fixed.remove(place);
                contents.other = FxHashMap::default();
            }
            _ => _ = self.known.remove(&region),
        }
    }

    /// Forgets all that the instruction itself may change.
    fn forget_written(&mut self, inst: &Inst) {
        match inst {
            Inst::Store { place, .. } => self.forget_aliases(place),
            Inst::Clear(variable, _) => _ = self.known.remove(&Region::Variable(*variable)),
            _ if matches!(inst, Inst::Call(_)) || writes_memory(inst) => {
                self.known = FxHashMap::default();
            }
            _ => {}
        }
    }

    /// Removes each store that a later one in the same block overwrites before any load or jump.
    fn remove_overwritten_stores(&mut self, block: &mut Block) {
        let mut overwritten: FxHashMap<Region, FxHashSet<&Place>> = FxHashMap::default();
        let mut dead = Vec::new();
        for (index, inst) in block.insts.iter().enumerate().rev() {
            match inst {
                Inst::Op(_) | Inst::Clear(..) => {}
                Inst::Store { place, .. } => {
                    if let Some(region) = self.mergeable_region(place)
                        && !overwritten.entry(region).or_default().insert(place)
                    {
                        dead.push(index);
                    }
                }
                Inst::Load { place, .. } => {
                    if let Some(region) = self.region(place.variable) {
                        overwritten.remove(&region);
                    }
                }
                _ => overwritten = FxHashMap::default(),
            }
        }
        self.changed |= !dead.is_empty();
        let mut indices = 0..;
        block.insts.retain(|_| {
            let index = indices.next();
            dead.pop_if(|dead| Some(*dead) == index).is_none()
        });
    }
}
