//! The shadow lookups from before GLSL 1.30, whose four results follow the depth texture mode.
//!
//! A device's comparison gives one number, so the mode cannot be left to a view's swizzle.
//! A texture of colours is not compared at all. The specifications leave that undefined.

use spirv::Dim;

use super::rebuild_insts;
use crate::interface::reflection::Dimension;
use crate::interface::variant::{DepthMode, DepthModes};
use crate::ir::{
    Builder, Def, ImageShape, Inst, Intrinsic, IntrinsicKind, Module, Op, Operation, Role, Shape,
    Type, Value, Variable,
};

/// The type and number of the textures, if the variable is an array of shadow samplers.
fn shadows(variable: &Variable) -> Option<(ImageShape, u32)> {
    match variable.shape.part(None)? {
        Shape::Image(image) if image.shadow => Some((*image, variable.shape.length()?)),
        _ => None,
    }
}

pub(super) fn may_matter(module: &Module) -> bool {
    module.variables.values().any(|it| shadows(it).is_some())
}

/// Gives each such lookup one result, and makes the four of that.
pub(super) fn apply(module: &mut Module, modes: &DepthModes) {
    let arrays = module.variables.iter().filter_map(|(id, variable)| {
        let (image, length) = shadows(variable)?;
        let dimension = match image.dim {
            Dim::Dim1D => Dimension::D1,
            Dim::DimCube => Dimension::Cube,
            Dim::DimRect => Dimension::Rect,
            _ => Dimension::D2,
        };
        let of_element = |element| modes.get(dimension, image.arrayed, element);
        let is_color = move |element| modes.is_color(dimension, image.arrayed, element);
        Some((
            id,
            (0..length).map(of_element).collect::<Vec<_>>(),
            is_color,
        ))
    });
    let arrays: Vec<_> = arrays.collect();
    rebuild_insts(module, |b, inst| {
        use IntrinsicKind::{Sample, SampleLevel};
        let array = arrays.iter().find(|array| Some(array.0) == inst.variable());
        match (inst, array) {
            (Inst::Intrinsic(mut lookup), Some((_, modes, is_color)))
                if matches!(lookup.kind, Sample | SampleLevel) && lookup.results.len() == 4 =>
            {
                let element = lookup.place.as_ref().expect("a lookup has a texture").path[0];
                let known = b.values.as_constant(element);
                if known.is_some_and(|element| is_color(element.bits() as u32)) {
                    lookup.operands.retain(|it| it.role != Role::Compare);
                    b.push(Inst::Intrinsic(lookup));
                } else {
                    spread(b, &lookup, element, modes);
                }
            }
            (inst, _) => b.push(inst),
        }
    });
}

fn spread(b: &mut Builder, lookup: &Intrinsic, element: Value, modes: &[DepthMode]) {
    let place = lookup.place.clone();
    let operands = lookup.operands.clone();
    let lit = b.intrinsic(lookup.kind, place, operands, &[Type::F32])[0];
    let [zero, one] = [0.0f32, 1.0].map(|number| b.constant(number));
    let mut channels: [Value; 4] = modes[0].channels(lit, zero, one);
    for (index, mode) in (0u32..).zip(modes).filter(|(_, mode)| **mode != modes[0]) {
        let index = b.constant(index);
        let is_this = b.op(Op::IEq, &[element, index]);
        for (channel, value) in channels.iter_mut().zip(mode.channels(lit, zero, one)) {
            *channel = b.op(Op::Select, &[is_this, value, *channel]);
        }
    }
    // The IR has no move, so each old result becomes a choice that is already made.
    let always = b.constant(true);
    for (&result, channel) in lookup.results.iter().zip(channels) {
        b.values[result] = Def::Op(Operation::new(Op::Select, &[always, channel, zero], false));
        b.values.set_loc(result, b.loc);
        b.push(Inst::Op(result));
    }
}
