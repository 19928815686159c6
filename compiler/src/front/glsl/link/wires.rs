//! How the scalars of an input or output are connected to the world outside the shader.

use spirv::BuiltIn;

use crate::front::glsl::builtins::BuiltinVar;
use crate::front::glsl::types::{Type, Types};
use crate::interface::reflection::{NumericType, ScalarType};
use crate::ir::{Capture, Slot};

/// The connections of an input or output.
#[derive(Clone)]
pub(crate) struct Wiring {
    /// The number of vertices, if the variable is an array with an element for each.
    pub(crate) vertices: Option<u32>,
    /// One for each scalar, of one vertex.
    pub(crate) wires: Vec<Wire>,
    /// Where transform feedback records each scalar. Empty if it records none.
    pub(crate) captures: Vec<Option<Capture>>,
}

/// The connection of one scalar.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Wire {
    /// Nothing is at the other end: a read gives zero, and a write is dropped.
    None,
    /// A component of a location. A 64-bit scalar has the next component too, for its high word,
    /// and a small one is widened.
    Slot(Slot),
    /// The scalar of a Vulkan built-in with this index.
    BuiltIn(BuiltIn, BuiltInShape, u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BuiltInShape {
    Scalar,
    Vector(u32),
    Array(u32),
}

/// The Vulkan built-in behind a GL one. The others take locations, or are uniforms.
pub(super) fn vulkan_builtin(id: BuiltinVar) -> Option<BuiltIn> {
    use BuiltinVar as V;
    Some(match id {
        V::VertexId => BuiltIn::VertexIndex,
        V::InstanceId => BuiltIn::InstanceIndex,
        V::BaseVertex => BuiltIn::BaseVertex,
        V::BaseInstance => BuiltIn::BaseInstance,
        V::DrawId => BuiltIn::DrawIndex,
        V::Position => BuiltIn::Position,
        V::PointSize => BuiltIn::PointSize,
        V::ClipDistance => BuiltIn::ClipDistance,
        V::CullDistance => BuiltIn::CullDistance,
        V::PrimitiveId => BuiltIn::PrimitiveId,
        V::InvocationId => BuiltIn::InvocationId,
        V::PatchVerticesIn => BuiltIn::PatchVertices,
        V::TessCoord => BuiltIn::TessCoord,
        V::TessLevelOuter => BuiltIn::TessLevelOuter,
        V::TessLevelInner => BuiltIn::TessLevelInner,
        V::Layer => BuiltIn::Layer,
        V::ViewportIndex => BuiltIn::ViewportIndex,
        V::ViewIndex => BuiltIn::ViewIndex,
        V::FragCoord => BuiltIn::FragCoord,
        V::FrontFacing => BuiltIn::FrontFacing,
        V::PointCoord => BuiltIn::PointCoord,
        V::HelperInvocation => BuiltIn::HelperInvocation,
        V::SampleId => BuiltIn::SampleId,
        V::SamplePosition => BuiltIn::SamplePosition,
        V::SampleMask => BuiltIn::SampleMask,
        V::FragDepth => BuiltIn::FragDepth,
        V::FragStencilRef => BuiltIn::FragStencilRefEXT,
        V::BaryCoord => BuiltIn::BaryCoordKHR,
        V::BaryCoordNoPersp => BuiltIn::BaryCoordNoPerspKHR,
        V::NumWorkGroups => BuiltIn::NumWorkgroups,
        V::WorkGroupId => BuiltIn::WorkgroupId,
        V::LocalInvocationId => BuiltIn::LocalInvocationId,
        V::GlobalInvocationId => BuiltIn::GlobalInvocationId,
        V::LocalInvocationIndex => BuiltIn::LocalInvocationIndex,
        V::NumSubgroups => BuiltIn::NumSubgroups,
        V::SubgroupId => BuiltIn::SubgroupId,
        V::SubGroupSize => BuiltIn::SubgroupSize,
        V::SubGroupInvocation => BuiltIn::SubgroupLocalInvocationId,
        V::SubGroupEqMask => BuiltIn::SubgroupEqMask,
        V::SubGroupGeMask => BuiltIn::SubgroupGeMask,
        V::SubGroupGtMask => BuiltIn::SubgroupGtMask,
        V::SubGroupLeMask => BuiltIn::SubgroupLeMask,
        V::SubGroupLtMask => BuiltIn::SubgroupLtMask,
        _ => return None,
    })
}

/// The wires to a Vulkan built-in, which has the shape of the GLSL type.
pub(super) fn builtin_wires(types: &Types, builtin: BuiltIn, ty: Type) -> Vec<Wire> {
    let count = types.components(ty);
    let shape = match count {
        _ if ty.is_array() => BuiltInShape::Array(count),
        1 => BuiltInShape::Scalar,
        _ => BuiltInShape::Vector(count),
    };
    (0..count)
        .map(|index| Wire::BuiltIn(builtin, shape, index))
        .collect()
}

/// Visits each scalar, vector and matrix column in a type.
pub(super) fn for_each_column(types: &Types, ty: Type, visit: &mut impl FnMut(NumericType)) {
    match ty {
        _ if let Some(n) = ty.as_numbers() => {
            (0..n.columns).for_each(|_| visit(NumericType { columns: 1, ..n }))
        }
        Type::Array(id) => {
            for _ in 0..types[id].length.unwrap_or(0) {
                for_each_column(types, types[id].element, visit);
            }
        }
        _ => types
            .fields(ty)
            .iter()
            .for_each(|field| for_each_column(types, field.ty, visit)),
    }
}

/// Appends the wires of a value that starts at `first` and has each column in a location of its
/// own, as layout qualifiers place it. Returns the location after it.
pub(super) fn add_located_wires(
    types: &Types,
    ty: Type,
    first: Slot,
    wires: &mut Vec<Wire>,
) -> u32 {
    let mut location = first.location;
    for_each_column(types, ty, &mut |column| {
        let words = (0..column.words_per_column()).step_by(column.scalar.words() as usize);
        wires.extend(words.map(|word| {
            Wire::Slot(Slot {
                location: location.saturating_add((first.component + word) / 4),
                component: (first.component + word) % 4,
                signed: column.scalar.widened() == ScalarType::Int,
                ..first
            })
        }));
        location = location.saturating_add(column.locations_per_column());
    });
    location
}
