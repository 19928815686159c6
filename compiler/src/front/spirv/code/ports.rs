//! Reads and writes of inputs and outputs, each of whose [wires](super::wires) is a variable.
//!
//! As in the GLSL front end, an output has a private *shadow* that is copied to its wires when a
//! vertex or fragment is done, so that each is stored once.

use std::collections::BTreeSet;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};
use snout_spirv::Id;
use spirv::StorageClass;

use super::items::{Pointer, Root};
use super::structure::empty;
use super::wires::{End, Wiring};
use super::{Purpose, Reader};
use crate::Stage;
use crate::front::spirv::Result;
use crate::front::spirv::gl::Home;
use crate::front::spirv::interface::Numbering;
use crate::ir::{
    Capture, Interface, Interpolation, IntrinsicKind, Jump, Op, Operand, Place, Shape, Spelling,
    Storage, Type, Value, VariableId,
};

#[derive(Default)]
pub(super) struct Ports {
    wirings: FxHashMap<Id, Rc<Wiring>>,
    /// The shadows that are stored to. Of a struct each member counts alone, since a block of
    /// built-ins declares some that the shader must not be taken to write.
    stored: BTreeSet<(Id, Option<u32>)>,
    /// The output that each IR variable was declared for.
    owners: FxHashMap<VariableId, Id>,
    /// Outputs must not overlap, but drivers let them, and transform feedback records each at its own
    /// offset. So the later ones get variables of their own.
    twins: FxHashMap<(VariableId, Id), VariableId>,
}

/// An input or output, at one vertex.
pub(super) struct Port {
    id: Id,
    pub(super) wiring: Rc<Wiring>,
    vertex: Option<Value>,
}

/// The wires that a path may lead to, each with the condition under which it does.
type Candidates = Vec<(Option<Value>, usize)>;

impl Reader<'_> {
    pub(super) fn has_shadows(&self) -> bool {
        // The invocations of a tessellation control shader share their outputs.
        self.setting.purpose == Purpose::Compiling && self.module.stage != Stage::TessControl
    }

    fn member_of(&self, id: Id, path: &[Value]) -> Option<u32> {
        let is_struct = !self.module.members(self.global(id).ty).is_empty();
        self.known(*path.first().filter(|_| is_struct)?)
    }

    pub(super) fn note_store(&mut self, leaf: &Pointer) {
        if let Root::Global(id) = leaf.root
            && self.global(id).class == StorageClass::Output
        {
            self.ports
                .stored
                .insert((id, self.member_of(id, &leaf.path)));
        }
    }

    pub(super) fn copy_shadows(&mut self) -> Result<()> {
        for (id, member) in self.ports.stored.clone() {
            let mut part = Pointer::whole(Root::Global(id), self.global(id).ty);
            if let Some(member) = member {
                let member = self.b.constant(member);
                part = self.step(part, member)?;
            }
            let values = self.load(&part)?;
            self.spend(values.len())?;
            for ((leaf, _), value) in self.leaves(&part)?.into_iter().zip(values) {
                self.write_port(id, &leaf.path, value)?;
            }
        }
        Ok(())
    }

    fn wiring(&mut self, id: Id) -> Result<Rc<Wiring>> {
        if let Some(known) = self.ports.wirings.get(&id) {
            return Ok(known.clone());
        }
        if !self.module.interface.contains(&id) {
            return Err(self.invalid(format!("the entry point does not list %{id}")));
        }
        let numbering = match self.home(id) {
            Some(&Home::Attribute { location }) => Numbering::From(location),
            _ => Numbering::Declared,
        };
        let wiring = Rc::new(Wiring::of(self.module, self.global(id), numbering)?);
        self.spend_steps(wiring.wires.len())?;
        self.ports.wirings.insert(id, wiring.clone());
        Ok(wiring)
    }

    fn candidates(&mut self, id: Id, mut path: &[Value]) -> Result<(Port, Candidates)> {
        let module = self.module;
        let wiring = self.wiring(id)?;
        let vertex = wiring
            .vertices
            .and_then(|_| path.split_off_first())
            .copied();
        let mut candidates: Candidates = vec![(None, 0)];
        for (ty, step) in self.steps(wiring.ty, path) {
            let start = |index| Some(module.part(ty, index)?.1.scalars as usize);
            let (indices, is_dynamic) = match self.known(step) {
                Some(index) => (index..index.saturating_add(1), false),
                None => (0..module.parts(ty), true),
            };
            self.spend_steps(indices.len() * candidates.len())?;
            let outer = std::mem::take(&mut candidates);
            for (index, start) in indices.filter_map(|index| Some((index, start(index)?))) {
                let here = is_dynamic.then(|| self.is_number(step, index));
                for &(so_far, first) in &outer {
                    let condition = match (so_far, here) {
                        (Some(a), Some(b)) => Some(self.b.op(Op::And, &[a, b])),
                        _ => so_far.or(here),
                    };
                    candidates.push((condition, first + start));
                }
            }
        }
        Ok((Port { id, wiring, vertex }, candidates))
    }

    /// Reads the scalar at the end of a path. `at` has the operands of an interpolation.
    pub(super) fn read_port(
        &mut self,
        id: Id,
        path: &[Value],
        ty: Type,
        at: Option<&[Operand]>,
    ) -> Result<Value> {
        let (port, candidates) = self.candidates(id, path)?;
        let mut result = self.b.values.zero(ty);
        for (condition, index) in candidates {
            let value = self.read_wire(&port, index, at)?;
            result = match condition {
                Some(condition) => self.b.op(Op::Select, &[condition, value, result]),
                None => value,
            };
        }
        Ok(result)
    }

    pub(super) fn write_port(&mut self, id: Id, path: &[Value], value: Value) -> Result<()> {
        let (port, candidates) = self.candidates(id, path)?;
        for (condition, index) in candidates {
            let Some(condition) = condition else {
                return self.write_wire(&port, index, value);
            };
            self.b.open_block();
            self.write_wire(&port, index, value)?;
            let then = self.b.close_block(Jump::Merge, Vec::new());
            self.b.push_if(condition, then, empty(Jump::Merge), &[]);
        }
        Ok(())
    }

    pub(super) fn interpolate(&mut self, input: Id, at: &[Operand]) -> Result<Vec<Value>> {
        let pointer = self.pointer(input)?;
        let id = match pointer.root {
            Root::Global(id) if self.global(id).class == StorageClass::Input => id,
            _ => return Err(self.invalid("only an input can be interpolated")),
        };
        let leaves = self.leaves(&pointer)?.into_iter();
        leaves
            .map(|(leaf, ty)| self.read_port(id, &leaf.path, ty, Some(at)))
            .collect()
    }

    fn read_wire(&mut self, port: &Port, index: usize, at: Option<&[Operand]>) -> Result<Value> {
        let wire = &port.wiring.wires[index];
        let End::Slot(slot) = wire.end else {
            return self.read_built_in(port, index, at);
        };
        let place = self.wire_place(port, index, 0)?;
        let ty = wire.scalar.widened().ir_type();
        if ty.bits() == 64 {
            let places = [place, self.wire_place(port, index, 1)?];
            let words = places.map(|place| self.b.load(place, Type::I32));
            return Ok(self.join(&words, ty));
        }
        let is_fixed = matches!(
            slot.interpolation,
            Interpolation::Flat | Interpolation::PerVertex
        );
        let value = self.read_place(place, ty, at.filter(|_| !is_fixed))?;
        Ok(self.cast(value, wire.scalar))
    }

    pub(super) fn read_place(
        &mut self,
        place: Place,
        ty: Type,
        at: Option<&[Operand]>,
    ) -> Result<Value> {
        let Some(at) = at else {
            return Ok(self.b.load(place, ty));
        };
        Ok(self.intrinsic(IntrinsicKind::Interpolate, Some(place), at.to_vec(), &[ty])?[0])
    }

    fn write_wire(&mut self, port: &Port, index: usize, value: Value) -> Result<()> {
        let scalar = port.wiring.wires[index].scalar;
        let words: SmallVec<[Value; 2]> = match scalar.bits() {
            64 => self.split(value).into(),
            _ => smallvec![self.cast(value, scalar.widened())],
        };
        for (word, value) in (0..).zip(words) {
            let place = self.wire_place(port, index, word)?;
            self.b.store(place, value);
        }
        Ok(())
    }

    /// The place of a wire, or of one `word` of a wire that has two.
    pub(super) fn wire_place(&mut self, port: &Port, index: usize, word: u32) -> Result<Place> {
        let wire = &port.wiring.wires[index];
        let (interface, mut shape, part) = wire.in_ir(word);
        if let Some(vertices) = port.wiring.vertices {
            shape = Shape::array(shape, vertices);
        }
        let is_output = self.global(port.id).class == StorageClass::Output;
        let storage = match is_output {
            true => Storage::Output(interface),
            false => Storage::Input(interface),
        };
        if let Interface::Slot(_) = interface {
            self.list_port(storage, port.id, &port.wiring, index, word);
        }
        let mut variable = self.view(storage, shape, |this| match interface {
            Interface::BuiltIn(built_in) => format!("gl_{built_in:?}"),
            Interface::Slot(_) => format!("{}_{index}", this.name_of(port.id)),
        })?;
        if !is_output && matches!(interface, Interface::Slot(_)) && !self.ir.loops.is_empty() {
            self.ir.variables[variable].spelling = Some(self.spelling(port, index).into());
        }
        if is_output {
            variable = self.own_output(variable, port.id);
            let declared = &mut self.ir.variables[variable];
            declared.precise = wire.is_invariant;
            declared.capture = wire.capture.map(|capture| Capture {
                offset: capture.offset.saturating_add(4 * word),
                ..capture
            });
        }
        let part = part.map(|part| self.b.constant(part));
        let path = port.vertex.into_iter().chain(part).collect();
        Ok(Place { variable, path })
    }

    /// What the formula of a loop calls a wire of an input.
    fn spelling(&self, port: &Port, index: usize) -> Spelling {
        let mut name = self.name_of(port.id);
        if port.wiring.vertices.is_some() {
            name += "[0]";
        }
        if port.wiring.wires.len() > 1 {
            name += &format!("[{index}]");
        }
        let is_signed = port.wiring.wires[index].scalar.signedness();
        Spelling { name, is_signed }
    }

    /// `variable`, or a twin of it if an output other than `id` came to it first.
    fn own_output(&mut self, variable: VariableId, id: Id) -> VariableId {
        if *self.ports.owners.entry(variable).or_insert(id) == id {
            return variable;
        }
        let variables = &mut self.ir.variables;
        let twin = self.ports.twins.entry((variable, id));
        *twin.or_insert_with(|| variables.push(variables[variable].clone()))
    }
}
