//! What depends on whether the framebuffer has several samples.

use std::borrow::Cow;

use spirv::BuiltIn;

use super::{find, find_or_add, rebuild_insts, replace_stored};
use crate::ir::{
    Inst, Interface, IntrinsicKind, Module, Operand, Place, Role, Shape, Storage, Type, Variable,
};
use crate::{Stage, Variant};

pub(super) fn adjust(module: &mut Cow<'_, Module>, variant: &Variant) {
    if module.stage != Stage::Fragment {
        return;
    }
    let mask = Storage::Output(Interface::BuiltIn(BuiltIn::SampleMask));
    if let (true, Some(mask)) = (variant.ignore_sample_mask, find(module, mask)) {
        replace_stored(module.to_mut(), &[mask], |b, _| b.constant(u32::MAX));
    }
    if variant.multisampled {
        fetch_own_sample(module.to_mut());
    }
}

/// Reading the sample's number makes the shader run for each sample, which GL asks of a fetch.
fn fetch_own_sample(module: &mut Module) {
    for variable in module.variables.values_mut() {
        if let Shape::Image(image) = &mut variable.shape {
            image.multisampled |= image.is_attachment();
        }
    }
    let storage = Storage::Input(Interface::BuiltIn(BuiltIn::SampleId));
    let sample = Variable::new("gl_SampleId", Shape::Scalar(Type::I32), storage);
    let sample = find_or_add(module, sample);
    rebuild_insts(module, |b, mut inst| {
        if let Inst::Intrinsic(it) = &mut inst
            && it.kind == IntrinsicKind::AttachmentLoad
        {
            it.operands.push(Operand {
                role: Role::Sample,
                value: b.load(Place::whole(sample), Type::I32),
            });
        }
        b.push(inst);
    });
}
