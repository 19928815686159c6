//! Guards for what no robustness feature of Vulkan covers: an access at a wild address, and an
//! index past the end of a runtime array of descriptors. Neither adds control flow.

mod addresses;
mod arrays;

pub(super) use addresses::with_guarded_addresses;
pub(super) use arrays::with_bounded_arrays;

use rustc_hash::FxHashMap;
use snout_spirv::{Id, Instruction, Module};

use crate::Result;

/// The type of each value that a pass over a module has come to.
struct Types(FxHashMap<Id, Id>);

impl Types {
    fn of_declarations(module: &Module<'_>) -> Self {
        let mut types = Types(FxHashMap::default());
        module.declarations().for_each(|inst| types.note(inst));
        types
    }

    fn note(&mut self, inst: Instruction<'_>) {
        self.0.extend(inst.typed_result().map(|(ty, id)| (id, ty)));
    }

    /// The type of one of an instruction's operands.
    fn of(&self, inst: Instruction<'_>, id: Id) -> Result<Id> {
        let ty = self.0.get(&id).copied();
        Ok(ty.ok_or_else(|| inst.invalid(format!("%{id} is not a value")))?)
    }
}
