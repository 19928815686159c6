//! Splits variables into their scalars, and turns those into SSA values.
//!
//! A scalar stays in memory only if a dynamic index may reach it. The walk keeps each promoted
//! scalar's current value, and a construct that stores to it gets a result, or parameters, to carry
//! that value across its jumps.

mod survey;

use std::ops::Range;

use cranelift_entity::EntitySet;

use crate::analysis::usage::variable_uses;
use crate::ir::edit::Substitution;
use crate::ir::{Block, Inst, Jump, Loop, Module, Storage, Value, Values, VariableId};
use survey::{Access, Slot, Survey};

/// Every jump may carry every scalar. A function that could need more keeps its variables.
const MAX_ARGUMENTS: usize = 1 << 22;

pub(crate) fn run(module: &mut Module) -> bool {
    let uses = variable_uses(module);
    // The entry point runs once, so what only it names is as good as local.
    let is_candidate = |&id: &VariableId| match module.variables[id].storage {
        Storage::Local => uses[id].is_used(),
        Storage::Private => uses[id].in_entry && !uses[id].in_callee,
        _ => false,
    };
    let mut candidates = EntitySet::new();
    candidates.extend(module.variables.keys().filter(is_candidate));
    run_on(module, &candidates)
}

/// Promotes these variables alone. Each must be local, or as good as that.
pub(crate) fn run_on(module: &mut Module, candidates: &EntitySet<VariableId>) -> bool {
    let is_candidate = |id| candidates.contains(id);
    if candidates.is_empty() {
        return false;
    }
    let mut changed = false;
    for function in module.functions.values_mut() {
        let survey = Survey::of(function, &module.variables, is_candidate);
        if !survey.finds_work() || survey.arguments() > MAX_ARGUMENTS {
            continue;
        }
        let values = &mut function.values;
        let mut promotion = Promotion {
            current: survey
                .scalars
                .iter()
                .map(|s| values.constant(s.initial))
                .collect(),
            survey: &survey,
            values,
            substitution: Substitution::default(),
            position: 0,
            constructs: 0,
            outermost_loop: None,
        };
        promotion.block(&mut function.body, Carried::default());
        changed = true;
    }
    changed
}

/// The scalars that each kind of jump carries from here.
#[derive(Clone, Copy, Default)]
struct Carried<'a> {
    merge: &'a [Slot],
    leave: &'a [Slot],
    exit: &'a [Slot],
    around: &'a [Slot],
}

struct Promotion<'a> {
    survey: &'a Survey,
    values: &'a mut Values,
    substitution: Substitution,
    current: Vec<Value>,
    /// How many of the survey's accesses and constructs the walk has passed.
    position: usize,
    constructs: usize,
    /// The position at which the outermost enclosing loop starts.
    outermost_loop: Option<usize>,
}

impl Promotion<'_> {
    fn block(&mut self, block: &mut Block, carried: Carried) {
        block.insts.retain_mut(|inst| {
            self.substitution.apply_to_inst(inst, self.values);
            if inst.variable().is_some() {
                return self.access(inst);
            }
            if inst.is_construct() {
                self.construct(inst, carried);
            }
            true
        });
        self.substitution.apply_to_jump(block);
        let slots = match block.jump {
            Jump::Merge => carried.merge,
            Jump::Leave => carried.leave,
            Jump::Break => carried.exit,
            Jump::Continue | Jump::Repeat => carried.around,
            Jump::Return | Jump::Discard | Jump::Unreachable => &[],
        };
        block
            .args
            .extend(slots.iter().map(|&slot| self.current[slot]));
    }

    /// Returns whether the instruction stays.
    fn access(&mut self, inst: &Inst) -> bool {
        let access = self.survey.accesses[self.position];
        self.position += 1;
        match (access, inst) {
            (Access::Load(slot), Inst::Load { result, .. }) => {
                self.substitution.replace(*result, self.current[slot]);
            }
            (Access::Store(slot), Inst::Store { value, .. }) => self.current[slot] = *value,
            (Access::OutOfRange, Inst::Load { result, .. }) => {
                let zero = self.values.zero(self.values.ty(*result));
                self.substitution.replace(*result, zero);
            }
            (Access::OutOfRange, _) => {}
            (Access::Clear(variable), _) => {
                for &slot in self.survey.scalars_of(variable) {
                    self.current[slot] = self.values.constant(self.survey.scalars[slot].initial);
                }
                return self.survey.stays_in_memory(variable);
            }
            _ => return true,
        }
        false
    }

    fn construct(&mut self, inst: &mut Inst, carried: Carried) {
        let span = self.position..self.survey.construct_ends[self.constructs];
        self.constructs += 1;
        let stored = self.survey.stored_in(span.clone());
        let results = self.read_from(&stored, self.outermost_loop.unwrap_or(span.end));
        if let Inst::Loop(it) = inst {
            self.promote_loop(it, span, &stored, &results);
        } else {
            let mut inner = carried;
            match inst {
                Inst::If(_) => inner.merge = &results,
                _ => inner.leave = &results,
            }
            let before: Vec<Value> = stored.iter().map(|&slot| self.current[slot]).collect();
            for block in inst.blocks_mut() {
                self.block(block, inner);
                for (&slot, &value) in stored.iter().zip(&before) {
                    self.current[slot] = value;
                }
            }
        }
        if let Some(phis) = inst.construct_results() {
            self.add_phis(&results, phis);
        }
    }

    fn promote_loop(&mut self, it: &mut Loop, span: Range<usize>, stored: &[Slot], exit: &[Slot]) {
        let enclosing = self.outermost_loop;
        let start = *self.outermost_loop.get_or_insert(span.start);
        let around = self.read_from(stored, start);
        it.init
            .extend(around.iter().map(|&slot| self.current[slot]));
        let carried = Carried {
            exit,
            around: &around,
            ..Carried::default()
        };
        for block in [&mut it.body, &mut it.continuing] {
            self.add_phis(&around, &mut block.params);
            self.block(block, carried);
        }
        self.outermost_loop = enclosing;
    }

    /// Those of `slots` that are loaded at `position` or later.
    fn read_from(&self, slots: &[Slot], position: usize) -> Vec<Slot> {
        let is_read = |&slot: &Slot| self.survey.scalars[slot].last_load >= Some(position);
        slots.iter().copied().filter(is_read).collect()
    }

    /// Makes a parameter or result for each slot, which is its value from here on.
    fn add_phis(&mut self, slots: &[Slot], phis: &mut Vec<Value>) {
        for &slot in slots {
            self.current[slot] = self.values.opaque(self.survey.scalars[slot].initial.ty());
            phis.push(self.current[slot]);
        }
    }
}
