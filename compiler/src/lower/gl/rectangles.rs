//! Rectangle textures, which Vulkan lacks, as two-dimensional ones.

use spirv::Dim;

use super::rebuild_insts;
use crate::ir::{
    Builder, ImageShape, Inst, Intrinsic, IntrinsicKind, Module, Op, Operand, Role, Shape, Type,
    Variable,
};

/// The type of the textures, if the variable is an array of rectangles.
fn rectangle(variable: &Variable) -> Option<ImageShape> {
    match variable.shape {
        Shape::Array { ref element, .. } => match **element {
            Shape::Image(image) if image.dim == Dim::DimRect => Some(image),
            _ => None,
        },
        _ => None,
    }
}

pub(super) fn are_sampled(module: &Module) -> bool {
    module
        .variables
        .values()
        .any(|variable| rectangle(variable).is_some())
}

/// Changes the textures' type, and divides the coordinates of their lookups by their size.
pub(super) fn normalize(module: &mut Module) {
    let mut changed = Vec::new();
    for (id, variable) in &mut module.variables {
        if let (Some(image), Some(length)) = (rectangle(variable), variable.shape.length()) {
            variable.shape = Shape::array(
                Shape::Image(ImageShape {
                    dim: Dim::Dim2D,
                    ..image
                }),
                length,
            );
            changed.push(id);
        }
    }
    rebuild_insts(module, |b, mut inst| {
        use IntrinsicKind::{Gather, Sample, SampleLevel};
        if inst
            .variable()
            .is_some_and(|variable| changed.contains(&variable))
            && let Inst::Intrinsic(lookup) = &mut inst
            && matches!(lookup.kind, Sample | SampleLevel | Gather)
        {
            divide_by_size(b, lookup);
        }
        b.push(inst);
    });
}

fn divide_by_size(b: &mut Builder, lookup: &mut Intrinsic) {
    let level = Operand {
        role: Role::Lod,
        value: b.constant(0u32),
    };
    let size = b.intrinsic(
        IntrinsicKind::QuerySize,
        lookup.place.clone(),
        vec![level],
        &[Type::I32; 2],
    );
    let size: Vec<_> = size
        .into_iter()
        .map(|texels| b.op(Op::I2F32, &[texels]))
        .collect();
    for role in [Role::Coord, Role::Ddx, Role::Ddy] {
        let operands = lookup
            .operands
            .iter_mut()
            .filter(|operand| operand.role == role);
        for (operand, &texels) in operands.zip(&size) {
            operand.value = b.op(Op::FDiv, &[operand.value, texels]);
        }
    }
}
