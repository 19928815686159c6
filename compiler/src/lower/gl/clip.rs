//! User clip planes, as clip distances.

use spirv::BuiltIn;

use super::{find, find_or_add, finish_vertices, slots_at};
use crate::interface::hooks::ClipVertex;
use crate::ir::{
    Builder, Interface, Module, Op, Place, Shape, Storage, Type, Variable, VariableId,
};

/// One component of the vertex that is clipped: its number, its variable, and the path in that.
type Component = (u32, VariableId, Option<u32>);

/// Finds the vertex that is clipped. If it is `gl_ClipVertex`, that stops being an output.
fn take_vertex(module: &mut Module, location: Option<u32>) -> Vec<Component> {
    let Some(location) = location else {
        let position = find(
            module,
            Storage::Output(Interface::BuiltIn(BuiltIn::Position)),
        );
        return (0..4)
            .filter_map(|i| Some((i, position?, Some(i))))
            .collect();
    };
    let slots = slots_at(module, Storage::Output, location);
    for &(id, _) in &slots {
        module.variables[id].storage = Storage::Private;
    }
    slots
        .into_iter()
        .map(|(id, slot)| (slot.component, id, None))
        .collect()
}

/// Writes the distance of each vertex from each enabled plane.
pub(super) fn apply_planes(module: &mut Module, clip_vertex: &ClipVertex, enabled: u8) {
    let components = take_vertex(module, clip_vertex.location);
    if enabled == 0 {
        return;
    }
    let count = enabled.ilog2() + 1;
    let storage = Storage::Output(Interface::BuiltIn(BuiltIn::ClipDistance));
    let shape = Shape::array(Shape::Scalar(Type::F32), count);
    let distances = find_or_add(module, Variable::new("gl_ClipDistance", shape, storage));
    let block = find_or_add(module, clip_vertex.block.clone());

    finish_vertices(module, |b| {
        for plane in 0..count {
            let mut distance = b.constant(0.0f32);
            for &(number, id, path) in components.iter().filter(|_| enabled & (1 << plane) != 0) {
                let factor = place(b, block, &[clip_vertex.member, plane, number]);
                let factors =
                    [place(b, id, path.as_slice()), factor].map(|place| b.load(place, Type::F32));
                let term = b.op(Op::FMul, &factors);
                distance = b.op(Op::FAdd, &[distance, term]);
            }
            let target = place(b, distances, &[plane]);
            b.store(target, distance);
        }
    });
}

/// The output `gl_ClipDistance`, and its elements whose planes are off, if there are any.
pub(super) fn disabled_distances(module: &Module, enabled: u8) -> Option<(VariableId, Vec<u32>)> {
    let distances = find(
        module,
        Storage::Output(Interface::BuiltIn(BuiltIn::ClipDistance)),
    )?;
    let count = module.variables[distances].shape.length()?;
    let is_off = |&plane: &u32| enabled.checked_shr(plane).is_none_or(|bits| bits & 1 == 0);
    let planes: Vec<u32> = (0..count).filter(is_off).collect();
    (!planes.is_empty()).then_some((distances, planes))
}

/// Vulkan clips by every distance that is written, so these are kept from being negative. GLSL does
/// not define what a fragment shader reads of them, but a positive one arrives as drivers give it.
pub(super) fn disarm_distances(module: &mut Module, distances: VariableId, planes: &[u32]) {
    finish_vertices(module, |b| {
        for &plane in planes {
            let target = place(b, distances, &[plane]);
            let zero = b.constant(0.0f32);
            let written = b.load(target.clone(), Type::F32);
            let distance = b.op(Op::FMax, &[written, zero]);
            b.store(target, distance);
        }
    });
}

fn place(b: &mut Builder, variable: VariableId, path: &[u32]) -> Place {
    let path = path.iter().map(|&step| b.constant(step)).collect();
    Place { variable, path }
}
