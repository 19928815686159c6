//! The colours of the compatibility profile, and `gl_FragColor`.

use spirv::BuiltIn;

use super::{find_or_add, rebuild_insts, replace_stored, slots_at};
use crate::ir::{
    Def, Inst, Interface, Interpolation, Module, Op, Operation, Place, Shape, Slot, Storage, Type,
    Variable, VariableId,
};

pub(super) fn clamp(module: &mut Module, locations: &[u32]) {
    let slots = locations
        .iter()
        .flat_map(|&location| slots_at(module, Storage::Output, location));
    let variables: Vec<_> = slots.map(|(id, _)| id).collect();
    replace_stored(module, &variables, |b, value| b.op(Op::FSat, &[value]));
}

pub(super) fn make_flat(module: &mut Module, location: u32) {
    for (id, slot) in slots_at(module, Storage::Input, location) {
        let flat = Slot {
            interpolation: Interpolation::Flat,
            ..slot
        };
        module.variables[id].storage = Storage::Input(Interface::Slot(flat));
    }
}

/// For each variable at one location, a new one like it at another.
fn copy_location(
    module: &mut Module,
    side: fn(Interface) -> Storage,
    from: u32,
    to: u32,
) -> Vec<(VariableId, VariableId)> {
    let slots = slots_at(module, side, from);
    let copy = |(id, slot)| {
        let storage = side(Interface::Slot(Slot {
            location: to,
            ..slot
        }));
        let copy = Variable {
            storage,
            ..Variable::clone(&module.variables[id])
        };
        (id, module.variables.push(copy))
    };
    slots.into_iter().map(copy).collect()
}

/// Makes each read of the front colour one of the back colour on a back face.
pub(super) fn choose_side(module: &mut Module, front: u32, back: u32) {
    let pairs = copy_location(module, Storage::Input, front, back);
    let storage = Storage::Input(Interface::BuiltIn(BuiltIn::FrontFacing));
    let facing = find_or_add(
        module,
        Variable::new("gl_FrontFacing", Shape::Scalar(Type::Bool), storage),
    );
    rebuild_insts(module, |b, inst| {
        let pair = pairs.iter().find(|pair| Some(pair.0) == inst.variable());
        let (&Inst::Load { result, .. }, Some(&(front, back))) = (&inst, pair) else {
            return b.push(inst);
        };
        let operands = [(facing, Type::Bool), (front, Type::F32), (back, Type::F32)];
        let operands = operands.map(|(variable, ty)| b.load(Place::whole(variable), ty));
        b.values[result] = Def::Op(Operation::new(Op::Select, &operands, false));
        b.push(Inst::Op(result));
    });
}

/// Writes the first colour output to every draw buffer.
pub(super) fn broadcast(module: &mut Module, draw_buffers: u32) {
    let copies = (1..draw_buffers).flat_map(|to| copy_location(module, Storage::Output, 0, to));
    let pairs: Vec<_> = copies.collect();
    rebuild_insts(module, |b, inst| {
        if let Inst::Store { place, value, .. } = &inst {
            for &(_, copy) in pairs.iter().filter(|pair| pair.0 == place.variable) {
                b.store(Place::whole(copy), *value);
            }
        }
        b.push(inst);
    });
}
