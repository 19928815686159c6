//! Runtime arrays of descriptors get a length, and an index past it goes to their last element,
//! which the device leaves empty.

use rustc_hash::FxHashSet;
use snout_spirv::{Id, Instruction, Kind, Module, Words, Writer};
use spirv::{Decoration, Op};

use super::Types;
use crate::{Result, ShaderDesc};

/// The module with this `length` for all its runtime arrays of descriptors.
pub(in crate::vulkan) fn with_bounded_arrays(
    desc: &ShaderDesc<'_>,
    length: u32,
) -> Result<Vec<u32>> {
    let module = Module::read(desc.words, desc.specialization)?;
    let declared = module.variables.iter().map(|variable| variable.ty);
    let arrays: FxHashSet<Id> = declared
        .filter(|&ty| matches!(module.ty(ty).kind, Kind::Array { length: None, .. }))
        .collect();

    // The lengths need their type before them, wherever the module has it.
    let mut out = Writer::after(module.header);
    let is_uint = |inst: &Instruction<'_>| inst.op == Op::TypeInt && inst.after(1) == [32, 0];
    for inst in module.declarations().filter(is_uint) {
        out.copy(inst)?;
    }
    let length_id = out.uint_constant(length);
    for inst in module.declarations().filter(|inst| !is_uint(inst)) {
        match (inst.op, inst.operands) {
            (Op::TypeRuntimeArray, &[id, element]) if arrays.contains(&id) => {
                out.declarations
                    .push(Op::TypeArray, &[id, element, length_id]);
            }
            _ => out.copy(inst)?,
        }
    }

    let mut types = Types::of_declarations(&module);
    for inst in module.code() {
        types.note(inst);
        let mut operands = Words::from_slice(inst.operands);
        if let (Op::AccessChain | Op::InBoundsAccessChain, &[_, _, base, index, ..]) =
            (inst.op, inst.operands)
            && let Kind::Pointer { pointee, .. } = module.ty(types.of(inst, base)?).kind
            && arrays.contains(&pointee)
        {
            operands[3] = at_most(&mut out, &module, index, types.of(inst, index)?, length - 1);
        }
        out.functions.push(inst.op, &operands);
    }
    Ok(out.finish()?)
}

/// An index of the type `ty`, or `last` in place of one that is greater or negative.
fn at_most(out: &mut Writer, module: &Module<'_>, index: Id, ty: Id, last: u32) -> Id {
    if let Some(constant) = module.bits(index) {
        return out.uint_constant(constant.min(last.into()) as u32);
    }
    let (value, ty, last) = match module.ty(ty).scalar.map(|scalar| scalar.bits) {
        Some(64) => (index, ty, out.constant_of(Op::Constant, ty, &[last, 0])),
        Some(32) => (index, ty, out.constant_of(Op::Constant, ty, &[last])),
        _ => {
            let uint = out.uint();
            let widened = out.compute(Op::SConvert, uint, &[index]);
            (widened, uint, out.uint_constant(last))
        }
    };
    let bool = out.ty(Op::TypeBool, &[]);
    let is_inside = out.compute(Op::ULessThan, bool, &[value, last]);
    let bounded = out.compute(Op::Select, ty, &[is_inside, value, last]);
    if module.has_decoration(index, Decoration::NonUniform) {
        out.decorate(bounded, Decoration::NonUniform, &[]);
    }
    bounded
}
