//! The numbers of primitives and vertices, where GL counts otherwise than the device.

use std::borrow::Cow;

use spirv::BuiltIn;

use super::{find, rebuild_insts};
use crate::ir::{Def, Inst, Interface, Module, Op, Operation, Place, Storage, Type};
use crate::{Stage, Variant};

pub(super) fn adjust(module: &mut Cow<'_, Module>, variant: &Variant) {
    if let (Some(triangles), Stage::Fragment) = (variant.triangles_per_primitive, module.stage) {
        combine_loads(module, BuiltIn::PrimitiveId, Op::UDiv, triangles.get());
    }
    if variant.zero_base_vertex {
        combine_loads(module, BuiltIn::BaseVertex, Op::IMul, 0);
    }
}

/// Makes each load of a built-in input give `op(input, operand)` instead.
fn combine_loads(module: &mut Cow<'_, Module>, input: BuiltIn, op: Op, operand: u32) {
    let Some(variable) = find(module, Storage::Input(Interface::BuiltIn(input))) else {
        return;
    };
    rebuild_insts(module.to_mut(), |b, inst| match inst {
        Inst::Load { result, place } if place.variable == variable => {
            let operands = [
                b.load(Place::whole(variable), Type::I32),
                b.constant(operand),
            ];
            b.values[result] = Def::Op(Operation::new(op, &operands, false));
            b.push(Inst::Op(result));
        }
        other => b.push(other),
    });
}
