//! The size of points, which GL has without `gl_PointSize` and Vulkan does not.

use std::borrow::Cow;

use spirv::{BuiltIn, ExecutionMode};

use super::{find, finish_invocations, finish_vertices, replace_stored};
use crate::ir::{Builder, Interface, Module, Place, Shape, Storage, Type, Variable};
use crate::{Stage, Variant};

/// Gives the last stage that makes vertices a size of 1 where its own does not count or is missing.
pub(super) fn set_size(module: &mut Cow<'_, Module>, variant: &Variant) {
    let storage = Storage::Output(Interface::BuiltIn(BuiltIn::PointSize));
    match find(module, storage) {
        Some(size) if variant.fixed_point_size => {
            replace_stored(module.to_mut(), &[size], |b, _| b.constant(1.0f32));
        }
        None if makes_points(module, variant) => {
            let size = Variable::new("gl_PointSize", Shape::Scalar(Type::F32), storage);
            let size = module.to_mut().variables.push(size);
            let write = |b: &mut Builder| {
                let one = b.constant(1.0f32);
                b.store(Place::whole(size), one);
            };
            finish_vertices(module.to_mut(), write);
            // Vulkan wants it written even by a geometry shader that emits nothing.
            if module.stage == Stage::Geometry {
                finish_invocations(module.to_mut(), write);
            }
        }
        _ => {}
    }
}

fn makes_points(module: &Module, variant: &Variant) -> bool {
    use ExecutionMode::{OutputPoints, PointMode};
    match module.stage {
        Stage::Vertex => variant.draws_points,
        _ => module
            .modes
            .iter()
            .any(|it| matches!(it.mode, OutputPoints | PointMode)),
    }
}
