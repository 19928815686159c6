//! Optimises across two linked stages: constants flow forwards, and unread outputs go.
//!
//! The linker gives each component a variable of its own, so this works scalar by scalar.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::edit::Substitution;
use crate::ir::{Constant, Inst, Interface, Interpolation, Module, Sampling, Slot, Storage};

/// What matches an output with an input.
type Key = (u32, u32, bool);

fn key(slot: Slot) -> Key {
    (slot.location, slot.component, slot.patch)
}

fn input(storage: Storage) -> Option<Slot> {
    match storage {
        Storage::Input(Interface::Slot(slot)) => Some(slot),
        _ => None,
    }
}

/// An output that only the next stage's code can see.
fn output(storage: Storage) -> Option<Slot> {
    match storage {
        Storage::Output(Interface::Slot(slot)) if !slot.pinned => Some(slot),
        _ => None,
    }
}

/// Replaces each load of an input with the one constant that `producer` ever stores to it.
pub(crate) fn import_constants(producer: &Module, consumer: &mut Module) -> bool {
    let mut stored: FxHashMap<Key, Option<Constant>> = FxHashMap::default();
    for function in producer.functions.values() {
        function.body.walk(&mut |inst| {
            if let Inst::Store { place, value, .. } = inst
                && let Some(slot) = output(producer.variables[place.variable].storage)
            {
                let constant = function.values.as_constant(*value);
                let only = stored.entry(key(slot)).or_insert(constant);
                only.take_if(|only| Some(*only) != constant);
            }
        });
    }
    let mut changed = false;
    for function in consumer.functions.values_mut() {
        let mut substitution = Substitution::default();
        function.body.walk(&mut |inst| {
            if let Inst::Load { result, place } = inst
                && let Some(slot) = input(consumer.variables[place.variable].storage)
                && let Some(&Some(constant)) = stored.get(&key(slot))
                && arrives_unchanged(constant, slot)
                && constant.ty() == function.values.ty(*result)
            {
                substitution.replace(*result, function.values.constant(constant));
            }
        });
        substitution.apply_to_block(&mut function.body, &mut function.values);
        changed |= substitution.applied;
    }
    changed
}

fn arrives_unchanged(constant: Constant, slot: Slot) -> bool {
    // Interpolation adds multiples of a difference, which makes an infinity NaN, and -0 positive.
    let survives = |x: f64| x.is_finite() && x.to_bits() != (-0f64).to_bits();
    // Reading a `sample` input is what makes a shader run once for each sample.
    !slot.pinned
        && slot.sampling != Sampling::Sample
        && (matches!(
            slot.interpolation,
            Interpolation::Flat | Interpolation::PerVertex
        ) || constant.as_float().is_some_and(survives))
}

/// Removes the stores to outputs that neither stage reads.
pub(crate) fn remove_unread(producer: &mut Module, consumer: &Module) -> bool {
    let mut read: FxHashSet<Key> = FxHashSet::default();
    let mut note_reads = |module: &Module, side: fn(Storage) -> Option<Slot>| {
        for function in module.functions.values() {
            function.body.walk(&mut |inst| {
                if let Some(place) = inst.place().filter(|_| !matches!(inst, Inst::Store { .. })) {
                    read.extend(side(module.variables[place.variable].storage).map(key));
                }
            });
        }
    };
    note_reads(consumer, input);
    note_reads(producer, output);
    let mut changed = false;
    for function in producer.functions.values_mut() {
        function.body.walk_blocks_mut(&mut |block| {
            block.insts.retain(|inst| {
                let slot = inst
                    .variable()
                    .and_then(|id| output(producer.variables[id].storage));
                let keep = slot.is_none_or(|slot| read.contains(&key(slot)));
                changed |= !keep;
                keep
            });
        });
    }
    changed
}
