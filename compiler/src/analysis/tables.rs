//! The private variables that are never written, and so are tables of constants.

use rustc_hash::FxHashMap;

use super::usage::variable_uses;
use crate::ir::{Constant, Module, Type, Variable, VariableId};

pub(crate) struct Tables(FxHashMap<VariableId, Variable>);

impl Tables {
    pub(crate) fn of(module: &Module) -> Tables {
        let mut tables = FxHashMap::default();
        let initialized = module
            .variables
            .iter()
            .filter(|(_, v)| v.initializer.is_some());
        if module.variables.values().any(|v| v.initializer.is_some()) {
            let uses = variable_uses(module);
            let constant = initialized.filter(|&(id, _)| uses[id].is_used() && !uses[id].stored);
            tables.extend(constant.map(|(id, variable)| (id, variable.clone())));
        }
        Tables(tables)
    }

    #[inline]
    pub(crate) fn contains(&self, variable: VariableId) -> bool {
        !self.0.is_empty() && self.0.contains_key(&variable)
    }

    /// What a load of type `ty` gives, if the variable is a table and every index is known.
    pub(crate) fn read(
        &self,
        variable: VariableId,
        mut path: impl Iterator<Item = Option<Constant>> + Clone,
        ty: Type,
    ) -> Option<Constant> {
        let table = self.0.get(&variable)?;
        let indices = path.clone().flatten().map(|index| index.bits() as u32);
        let is_known = path.all(|index| index.is_some());
        is_known.then(|| table.initial_at(indices).unwrap_or(Constant::zero(ty)))
    }
}
