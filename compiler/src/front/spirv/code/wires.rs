//! How each scalar of an input or output is connected.

use snout_spirv::{Error, Id, Variable};
use spirv::BuiltIn;

use crate::front::spirv::interface::{Numbering, PortLeaf};
use crate::front::spirv::module::Module;
use crate::front::spirv::{Result, support};
use crate::interface::reflection::ScalarType;
use crate::ir::{Capture, Interface, Sampling, Shape, Slot, Type};

/// The connections of an input or output.
pub(super) struct Wiring {
    /// The number of vertices, if the variable is an array with an element for each.
    pub(super) vertices: Option<u32>,
    /// The type for one vertex.
    pub(super) ty: Id,
    /// One for each scalar of that type.
    pub(super) wires: Vec<Wire>,
}

#[derive(Clone)]
pub(super) struct Wire {
    pub(super) end: End,
    pub(super) scalar: ScalarType,
    /// The columns and rows of what it is a part of.
    pub(super) shape: [u8; 2],
    pub(super) sampling: Sampling,
    pub(super) is_invariant: bool,
    /// Where transform feedback records the slot, or the whole built-in.
    pub(super) capture: Option<Capture>,
}

#[derive(Clone)]
pub(super) enum End {
    /// A 64-bit scalar has the next component too, for its high word.
    Slot(Slot),
    /// The scalar with this index, in a built-in of this shape.
    BuiltIn(BuiltIn, Shape, u32),
}

impl Wire {
    /// The interface and the shape of the variable for one of its words, and its index in that.
    pub(super) fn in_ir(&self, word: u32) -> (Interface, Shape, Option<u32>) {
        match &self.end {
            End::Slot(slot) => {
                let component = slot.component + word;
                let ty = match self.scalar.widened() {
                    ScalarType::Float => Type::F32,
                    _ => Type::I32,
                };
                let interface = Interface::Slot(Slot { component, ..*slot });
                (interface, Shape::Scalar(ty), None)
            }
            End::BuiltIn(built_in, shape, index) => {
                let built_in = match built_in {
                    BuiltIn::VertexId => BuiltIn::VertexIndex,
                    BuiltIn::InstanceId => BuiltIn::InstanceIndex,
                    same => *same,
                };
                let index = shape.length().map(|_| *index);
                (Interface::BuiltIn(built_in), shape.clone(), index)
            }
        }
    }
}

impl Wiring {
    pub(super) fn of(
        module: &Module<'_>,
        variable: &Variable,
        numbering: Numbering,
    ) -> Result<Wiring> {
        let mut wires = Vec::new();
        for leaf in module.port_leaves(variable, numbering)? {
            let Some(built_in) = leaf.built_in else {
                wires.extend(located(leaf));
                continue;
            };
            let Some(shape) = checked_shape(built_in, &leaf)? else {
                let message = format!("the built-in {built_in:?} has the wrong type");
                return Err(Error::invalid(variable.offset, message).into());
            };
            let end = |index| End::BuiltIn(built_in, shape.clone(), index);
            wires.extend((0..leaf.scalars()).map(|index| wire(&leaf, end(index))));
        }
        let ty = module.type_for_a_vertex(module.stage, variable);
        let vertices = match module.is_uninterpolated(variable) {
            true => 3,
            false => module.parts(variable.ty),
        };
        if module.is_uninterpolated(variable) && ty == variable.ty {
            let message = "an input with a value at each vertex is not an array";
            return Err(Error::invalid(variable.offset, message).into());
        }
        Ok(Wiring {
            vertices: (ty != variable.ty).then_some(vertices),
            ty,
            wires,
        })
    }
}

fn wire(leaf: &PortLeaf, end: End) -> Wire {
    Wire {
        end,
        scalar: leaf.ty.scalar,
        shape: [leaf.ty.columns, leaf.ty.rows],
        sampling: leaf.slot.sampling,
        is_invariant: leaf.is_invariant,
        capture: leaf.capture,
    }
}

fn located(leaf: PortLeaf) -> impl Iterator<Item = Wire> {
    (0..).zip(leaf.slots()).map(move |(index, slot)| {
        let mut wire = wire(&leaf, End::Slot(slot));
        if let Some(capture) = &mut wire.capture {
            capture.offset = capture.offset.saturating_add(index * wire.scalar.size());
        }
        wire
    })
}

/// The shape of a built-in, if the leaf has it.
fn checked_shape(built_in: BuiltIn, leaf: &PortLeaf) -> Result<Option<Shape>> {
    let (scalar, shape) = support::built_in_shape(built_in, leaf.scalars())?;
    let fits = leaf.ty.scalar.ir_type() == scalar
        && leaf.array_size.is_some() == matches!(shape, Shape::Array { .. })
        && shape.scalar_count() == leaf.scalars() as usize;
    Ok(fits.then_some(shape))
}
