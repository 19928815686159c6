//! Functions that take textures, images or samplers with bindings of their own.
//!
//! A lookup in the IR names the variable that it reads, and an opaque value is only an index into
//! that variable. So such a function has an *instance* for each choice of globals that its callers
//! pass to it. In GL all opaque values of a type index one variable, and one instance serves.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Emit, Emitter};
use crate::front::glsl::hir::{self, ExprId, ExprKind};
use crate::front::glsl::link::Home;
use crate::front::glsl::types::Contents;

/// The global that each opaque parameter of an instance stands for.
pub(super) type Aliases = SmallVec<[(hir::VariableId, usize); 2]>;

impl Emitter<'_> {
    /// The instances that are called, of each routine that needs any.
    pub(super) fn plan_instances(&mut self) -> Emit<FxHashMap<usize, BTreeSet<Aliases>>> {
        let stage = self.linked()?.stage;
        let mut instances = FxHashMap::<usize, BTreeSet<Aliases>>::default();
        if !stage
            .globals
            .iter()
            .any(|it| matches!(it.home, Home::Descriptor(_)))
        {
            return Ok(instances);
        }
        for &(unit, call) in &stage.initial_calls {
            self.enter_unit(unit)?;
            self.plan_call(call, &mut instances)?;
        }
        // Callers come before their callees.
        for &index in stage.order.iter().rev() {
            let routine = &stage.routines[index];
            self.enter_unit(routine.unit)?;
            let own = instances.get(&index).cloned();
            for aliases in own.unwrap_or_else(|| [Aliases::new()].into()) {
                self.aliases = aliases;
                for call in routine.calls() {
                    self.plan_call(call, &mut instances)?;
                }
            }
        }
        self.aliases.clear();
        Ok(instances)
    }

    fn plan_call(
        &mut self,
        call: ExprId,
        instances: &mut FxHashMap<usize, BTreeSet<Aliases>>,
    ) -> Emit {
        // The instances can double with each level of calls.
        self.spend(1 + self.aliases.len() as u32)?;
        let unit = self.unit;
        if let ExprKind::Call(function, arguments) = unit[call].kind
            && let Some(routine) = self.links()?.routines[function.index()]
        {
            let aliases = self.aliases_of_call(routine, &unit[arguments])?;
            if !aliases.is_empty() {
                instances.entry(routine).or_default().insert(aliases);
            }
        }
        Ok(())
    }

    /// What chooses the instance of a routine that a call with these arguments needs.
    pub(super) fn aliases_of_call(&self, routine: usize, arguments: &[ExprId]) -> Emit<Aliases> {
        let linked = self.linked()?;
        let routine = &linked.stage.routines[routine];
        let parameters = &linked.program.units[routine.unit][routine.function].parameters;
        let mut aliases = Aliases::new();
        for (&parameter, &argument) in parameters.iter().zip(arguments) {
            if self
                .types
                .contains(self.unit[argument].ty, Contents::OPAQUE)
            {
                aliases.extend(
                    self.descriptor_of(argument)?
                        .map(|global| (parameter, global)),
                );
            }
        }
        Ok(aliases)
    }

    /// The global that an opaque expression is a part of, if that has a binding of its own.
    pub(super) fn descriptor_of(&self, mut expr: ExprId) -> Emit<Option<usize>> {
        while let ExprKind::Index(base, _) = self.unit[expr].kind {
            expr = base;
        }
        let ExprKind::Variable(variable) = self.unit[expr].kind else {
            return Ok(None);
        };
        let alias = self.aliases.iter().find(|alias| alias.0 == variable);
        let global = self.global_index(variable)?.or(alias.map(|alias| alias.1));
        let globals = &self.linked()?.stage.globals;
        Ok(global.filter(|&index| matches!(globals[index].home, Home::Descriptor(_))))
    }
}
