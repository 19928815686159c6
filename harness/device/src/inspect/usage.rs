//! What the functions of an entry point do with the module's variables.

use rustc_hash::{FxHashMap, FxHashSet};
use snout_spirv::{EntryPoint, Id, Instruction, Kind, Module, Scalar, Target, grammar};
use spirv::{BuiltIn, Op, StorageClass};

use crate::Result;

#[derive(Default)]
pub(super) struct Usage {
    /// The variables outside the functions that some instruction refers to.
    pub(super) variables: FxHashSet<Id>,
    /// Each kind once.
    pub(super) atomics: Vec<Atomic>,
    /// Whether an instruction may write the output `PointSize`.
    pub(super) writes_point_size: bool,
}

/// A kind of atomic access, as finely as Vulkan's features tell them apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Atomic {
    /// Where the value lives.
    pub(crate) class: StorageClass,
    pub(crate) scalar: Scalar,
    pub(crate) operation: AtomicOperation,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum AtomicOperation {
    /// A load, a store, an exchange, or any operation on integers.
    Plain,
    FloatAdd,
    FloatMinMax,
}

impl Usage {
    pub(super) fn of(module: &Module<'_>, entry_point: &EntryPoint<'_>) -> Result<Usage> {
        let mut usage = Usage::default();
        // The storage class and pointee of each pointer.
        let mut pointers: FxHashMap<Id, (StorageClass, Id)> = FxHashMap::default();
        pointers.extend(module.variables.iter().map(|it| (it.id, (it.class, it.ty))));
        for function in module.reachable(entry_point)? {
            for inst in function.body.clone() {
                if let Some((ty, id)) = inst.typed_result()
                    && let Kind::Pointer { class, pointee } = module.ty(ty).kind
                {
                    pointers.insert(id, (class, pointee));
                }
                for variable in inst.used_ids().filter_map(|id| module.variable(id)) {
                    usage.variables.insert(variable.id);
                    usage.writes_point_size |= variable.class == StorageClass::Output
                        && reaches_point_size(module, inst, variable.id, variable.ty);
                }
                if grammar::is_atomic(inst.op)
                    && let Some(&(class, pointee)) =
                        inst.used_ids().next().and_then(|id| pointers.get(&id))
                    && let Kind::Scalar(scalar) = module.ty(pointee).kind
                {
                    usage.add_atomic(inst.op, class, scalar);
                }
            }
        }
        Ok(usage)
    }

    fn add_atomic(&mut self, op: Op, class: StorageClass, scalar: Scalar) {
        let operation = match op {
            Op::AtomicFAddEXT => AtomicOperation::FloatAdd,
            Op::AtomicFMinEXT | Op::AtomicFMaxEXT => AtomicOperation::FloatMinMax,
            _ => AtomicOperation::Plain,
        };
        let atomic = Atomic {
            class,
            scalar,
            operation,
        };
        if !self.atomics.contains(&atomic) {
            self.atomics.push(atomic);
        }
    }
}

/// Whether an instruction that refers to an output of the type `ty` can write a point size there.
fn reaches_point_size(module: &Module<'_>, inst: Instruction<'_>, output: Id, ty: Id) -> bool {
    let is_size = |target: Target| module.built_in(target) == Some(BuiltIn::PointSize);
    let is_size_member = |index: u32| is_size(Target::member(ty, index));
    match (inst.op, inst.after(3)) {
        (Op::Load, _) => false,
        _ if is_size(output.into()) => true,
        (Op::AccessChain | Op::InBoundsAccessChain, &[index, ..]) => module
            .bits(index)
            .is_some_and(|index| is_size_member(index as u32)),
        _ => (0..module.members(ty).len() as u32).any(is_size_member),
    }
}
