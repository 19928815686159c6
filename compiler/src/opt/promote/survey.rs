//! Finds the scalars that can be promoted, and where each is loaded and stored.

use std::ops::Range;

use cranelift_entity::PrimaryMap;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{
    Block, Constant, Function, Inst, Jump, Place, Value, Values, Variable, VariableId,
};

/// The index of a promoted scalar.
pub(super) type Slot = usize;

pub(super) struct Scalar {
    pub(super) initial: Constant,
    /// The position of its last load.
    pub(super) last_load: Option<usize>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Access {
    Load(Slot),
    Store(Slot),
    Clear(VariableId),
    /// A constant index lies outside its array.
    OutOfRange,
    /// It is left as it is.
    Memory,
}

#[derive(Default)]
pub(super) struct Survey {
    pub(super) scalars: Vec<Scalar>,
    /// One for each instruction that names a variable, in program order. An index is a position.
    pub(super) accesses: Vec<Access>,
    /// For each construct, in program order, the position after its last access.
    pub(super) construct_ends: Vec<usize>,
    /// For each construct, the accesses in it, and at most how many jumps reach it.
    sizes: Vec<(usize, usize)>,
    /// The promoted scalars of the variables that are cleared.
    cleared: FxHashMap<VariableId, Vec<Slot>>,
    /// The variables that a dynamic index reaches into.
    indexed: FxHashSet<VariableId>,
}

impl Survey {
    pub(super) fn of(
        function: &Function,
        variables: &PrimaryMap<VariableId, Variable>,
        is_candidate: impl Fn(VariableId) -> bool,
    ) -> Survey {
        let values = &function.values;
        let mut survey = Survey::default();
        let mut insts = Vec::with_capacity(function.body.insts.len());
        survey.list(&function.body, &mut insts);

        let mut arrays = FxHashSet::default();
        for inst in &insts {
            match inst.place() {
                Some(place) if is_candidate(place.variable) => {
                    arrays.extend(indexed_array(place, values));
                }
                Some(_) => {}
                None => survey
                    .cleared
                    .extend(inst.variable().map(|id| (id, Vec::new()))),
            }
        }
        survey.indexed = arrays.iter().map(|&(variable, _)| variable).collect();

        survey.accesses.reserve(insts.len());
        survey.scalars.reserve(insts.len() / 2);
        let mut slots = FxHashMap::with_capacity_and_hasher(insts.len() / 2, Default::default());
        for inst in insts {
            let access = match (inst, inst.place()) {
                (Inst::Clear(variable, _), _) => Access::Clear(*variable),
                (_, Some(place)) if is_candidate(place.variable) => {
                    let is_in_array =
                        |depth| arrays.contains(&(place.variable, &place.path[..depth]));
                    if !arrays.is_empty() && (0..place.path.len()).any(is_in_array) {
                        Access::Memory
                    } else {
                        let slot = slots.entry(place).or_insert_with(|| {
                            survey.add_scalar(place, &variables[place.variable], values)
                        });
                        survey.access(inst, *slot)
                    }
                }
                _ => Access::Memory,
            };
            survey.accesses.push(access);
        }
        survey
    }

    /// Lists the instructions that name a variable, and notes where each construct ends. Returns
    /// the number of jumps that may go further than to the end of an `if`.
    fn list<'a>(&mut self, block: &'a Block, insts: &mut Vec<&'a Inst>) -> usize {
        let mut jumps = usize::from(block.jump != Jump::Merge);
        for inst in &block.insts {
            if inst.variable().is_some() {
                insts.push(inst);
            } else if inst.is_construct() {
                let index = self.construct_ends.len();
                let start = insts.len();
                self.construct_ends.push(0);
                let inside: usize = inst.blocks().map(|inner| self.list(inner, insts)).sum();
                self.construct_ends[index] = insts.len();
                let arriving = if let Inst::If(_) = inst { 2 } else { inside };
                self.sizes.push((insts.len() - start, arriving));
                jumps += if let Inst::Loop(_) = inst { 0 } else { inside };
            }
        }
        jumps
    }

    fn add_scalar(&mut self, place: &Place, variable: &Variable, values: &Values) -> Option<Slot> {
        let initial = variable.initial_at(place.constant_path(values))?;
        let slot = self.scalars.len();
        self.scalars.push(Scalar {
            initial,
            last_load: None,
        });
        if let Some(slots) = self.cleared.get_mut(&place.variable) {
            slots.push(slot);
        }
        Some(slot)
    }

    fn access(&mut self, inst: &Inst, slot: Option<Slot>) -> Access {
        match (inst, slot) {
            (_, None) => Access::OutOfRange,
            (Inst::Load { .. }, Some(slot)) => {
                self.scalars[slot].last_load = Some(self.accesses.len());
                Access::Load(slot)
            }
            (_, Some(slot)) => Access::Store(slot),
        }
    }

    /// About the most arguments that promotion would give to jumps.
    pub(super) fn arguments(&self) -> usize {
        let carried =
            |&(accesses, jumps): &(usize, usize)| accesses.min(self.scalars.len()) * jumps;
        self.sizes.iter().map(carried).sum()
    }

    pub(super) fn finds_work(&self) -> bool {
        self.accesses.iter().any(|&access| match access {
            Access::Clear(variable) => !self.stays_in_memory(variable),
            _ => access != Access::Memory,
        })
    }

    /// The promoted scalars of a variable that is cleared somewhere.
    pub(super) fn scalars_of(&self, variable: VariableId) -> &[Slot] {
        &self.cleared[&variable]
    }

    pub(super) fn stays_in_memory(&self, variable: VariableId) -> bool {
        self.indexed.contains(&variable)
    }

    /// The scalars that the accesses at these positions may change, each once.
    pub(super) fn stored_in(&self, positions: Range<usize>) -> Vec<Slot> {
        let mut slots = Vec::new();
        for access in &self.accesses[positions] {
            match *access {
                Access::Store(slot) => slots.push(slot),
                Access::Clear(variable) => slots.extend(self.scalars_of(variable)),
                _ => {}
            }
        }
        slots.sort_unstable();
        slots.dedup();
        slots
    }
}

/// The array that the first dynamic step of `place` indexes.
fn indexed_array<'a>(place: &'a Place, values: &Values) -> Option<(VariableId, &'a [Value])> {
    let mut steps = place.path.iter();
    let depth = steps.position(|&step| values.as_constant(step).is_none())?;
    Some((place.variable, &place.path[..depth]))
}
