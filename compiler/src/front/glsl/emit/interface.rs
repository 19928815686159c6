//! Inputs and outputs.
//!
//! Each [`Wire`] of an input or output is an IR variable of its own. An input is read straight
//! from its wires. An output has a private *shadow* that is copied to them when a vertex or
//! fragment is done, so each is stored once. An input that is indexed at run time has a shadow too,
//! which is filled at the start.

use smallvec::{SmallVec, smallvec};
use spirv::BuiltIn;

use super::reference::{Reference, Root, leaf_type, part_count, part_type};
use super::{Emit, Emitter, widened};
use crate::Stage;
use crate::front::glsl::builtins::{BuiltinVar, StateVar};
use crate::front::glsl::link::{BuiltInShape, Global, Home, Wire, Wiring};
use crate::front::glsl::qualifiers::Storage;
use crate::front::glsl::types::Type;
use crate::interface::reflection::State;
use crate::ir::{
    self, Capture, Interface, Interpolation, IntrinsicKind, Jump, Op, Operand, Place, Shape, Slot,
    Spelling, Value, VariableId,
};

/// The wires that a path may lead to, each with the condition under which it does.
type Candidates = SmallVec<[(Option<Value>, u32); 1]>;

/// An input or output, at one vertex.
#[derive(Clone, Copy)]
struct Port<'g> {
    global: &'g Global,
    wiring: &'g Wiring,
    vertex: Option<Value>,
}

impl Port<'_> {
    fn storage(&self, interface: Interface) -> ir::Storage {
        match self.global.storage() {
            Storage::Out => ir::Storage::Output(interface),
            _ => ir::Storage::Input(interface),
        }
    }

    /// The place of one of its variables at its vertex.
    fn place(&self, variable: VariableId) -> Place {
        let mut place = Place::whole(variable);
        if let Some(vertex) = self.vertex {
            place.path.push(vertex);
        }
        place
    }

    /// Where transform feedback records a scalar.
    fn capture(&self, index: u32) -> Option<Capture> {
        *self.wiring.captures.get(index as usize)?
    }
}

impl Emitter<'_> {
    pub(super) fn has_shadow(&self, global: &Global) -> bool {
        match (&global.home, global.storage()) {
            // The invocations of a tessellation control shader share their outputs.
            (Home::Wired(_), Storage::Out) => self.module.stage != Stage::TessControl,
            (Home::Wired(wiring), _) => global.usage.indexed && wiring.vertices.is_none(),
            _ => false,
        }
    }

    pub(super) fn is_precise(&self, global: &Global) -> Emit<bool> {
        let all_invariant =
            self.linked()?.stage.layout.all_invariant && global.storage() == Storage::Out;
        Ok(all_invariant
            || global
                .variable
                .has_qualifiers(|it| it.precise || it.invariant))
    }

    /// The indices of the globals whose shadows must be filled or emptied.
    pub(super) fn list_shadowed(&self, globals: &[Global]) -> impl Iterator<Item = usize> {
        let is_connected = |global: &Global| match &global.home {
            Home::Wired(it) => it.wires.iter().any(|&wire| wire != Wire::None),
            _ => false,
        };
        (0..globals.len()).filter(move |&index| {
            let global = &globals[index];
            global.usage.used && self.has_shadow(global) && is_connected(global)
        })
    }

    /// Fills the shadows of inputs, or empties those of outputs into their wires.
    pub(super) fn copy_shadows(&mut self, storage: Storage) -> Emit {
        let globals = &self.linked()?.stage.globals;
        for &index in self.shadowed.clone().iter() {
            if globals[index].storage() != storage {
                continue;
            }
            let shadow = self.global(index)?;
            let wired = Reference::whole(Root::Linked(index), shadow.ty);
            let (from, to) = match storage {
                Storage::In => (wired, shadow),
                _ => (shadow, wired),
            };
            let values = self.load(&from)?;
            self.store(&to, &values)?;
        }
        Ok(())
    }

    /// Reads the scalar at the end of a path. `interpolation` has the operands of an
    /// `interpolateAt` function.
    pub(super) fn read_wired(
        &mut self,
        global: &Global,
        wiring: &Wiring,
        path: &[Value],
        ty: Type,
        interpolation: Option<&[Operand]>,
    ) -> Emit<Value> {
        let (port, candidates) = self.candidates(global, wiring, path)?;
        let mut result = None;
        for (condition, index) in candidates {
            let mut value = self.read_wire(port, index, leaf_type(ty), interpolation)?;
            if let Some(condition) = condition {
                let others = result.unwrap_or_else(|| self.b.values.zero(leaf_type(ty)));
                value = self.b.op(Op::Select, &[condition, value, others]);
            }
            result = Some(value);
        }
        Ok(result.unwrap_or_else(|| self.b.values.zero(leaf_type(ty))))
    }

    pub(super) fn write_wired(
        &mut self,
        global: &Global,
        wiring: &Wiring,
        path: &[Value],
        value: Value,
    ) -> Emit {
        let (port, candidates) = self.candidates(global, wiring, path)?;
        for (condition, index) in candidates {
            let Some(condition) = condition else {
                return self.write_wire(port, index, value);
            };
            self.b.open_block();
            self.write_wire(port, index, value)?;
            let then = self.b.close_block(Jump::Merge, Vec::new());
            self.b.push_if(
                condition,
                then,
                ir::Block::jumping(Jump::Merge, Vec::new()),
                &[],
            );
        }
        Ok(())
    }

    fn candidates<'g>(
        &mut self,
        global: &'g Global,
        wiring: &'g Wiring,
        mut path: &[Value],
    ) -> Emit<(Port<'g>, Candidates)> {
        let types = self.types;
        let mut ty = global.variable.ty;
        let vertex = wiring
            .vertices
            .and_then(|_| path.split_off_first())
            .copied();
        if vertex.is_some() {
            ty = part_type(types, ty, 0);
        }
        let mut candidates: Candidates = smallvec![(None, 0)];
        for &step in path {
            let count = part_count(types, ty).unwrap_or(0);
            let offset = |index| types.components_before(ty, index);
            let known = self.known(step);
            match known {
                Some(index) if index < count => {
                    candidates.iter_mut().for_each(|c| c.1 += offset(index))
                }
                Some(_) => candidates.clear(),
                None => {
                    self.spend(count * candidates.len() as u32)?;
                    let outer = std::mem::take(&mut candidates);
                    for index in 0..count {
                        let here = self.is_index(step, index);
                        for &(condition, start) in &outer {
                            let both =
                                condition.map_or(here, |outer| self.b.op(Op::And, &[outer, here]));
                            candidates.push((Some(both), start + offset(index)));
                        }
                    }
                }
            }
            ty = part_type(types, ty, known.unwrap_or(0));
        }
        Ok((
            Port {
                global,
                wiring,
                vertex,
            },
            candidates,
        ))
    }

    fn read_wire(
        &mut self,
        port: Port,
        index: u32,
        ty: ir::Type,
        interpolation: Option<&[Operand]>,
    ) -> Emit<Value> {
        Ok(match port.wiring.wires[index as usize] {
            Wire::None => self.b.values.zero(ty),
            // The masks of a subgroup have 64 bits in GL, and four words in Vulkan.
            Wire::BuiltIn(builtin, ..) if ty.bits() == 64 => {
                let mut word = |index| -> Emit<Value> {
                    let shape = BuiltInShape::Vector(4);
                    let ty = ir::Type::I32;
                    let place = self.builtin_place(port, builtin, shape, index, ty)?;
                    Ok(self.b.load(place, ty))
                };
                let words = [word(0)?, word(1)?];
                self.b.op(Op::Pack64, &words)
            }
            Wire::BuiltIn(builtin, shape, index) => {
                let place = self.builtin_place(port, builtin, shape, index, ty)?;
                let value = self.b.load(place, ty);
                self.in_gl_terms(port, builtin, index, value)?
            }
            Wire::Slot(slot) if ty.bits() == 64 => {
                let low = self.slot_place(port, index, slot, ir::Type::I32)?;
                let high = self.slot_place(port, index, high_word(slot), ir::Type::I32)?;
                let words = [low, high].map(|place| self.b.load(place, ir::Type::I32));
                self.b.op(
                    if ty.is_float() {
                        Op::PackDouble
                    } else {
                        Op::Pack64
                    },
                    &words,
                )
            }
            Wire::Slot(slot) => {
                let wide = widened(ty);
                let place = self.slot_place(port, index, slot, wide)?;
                let is_interpolated = matches!(
                    slot.interpolation,
                    Interpolation::Smooth | Interpolation::NoPerspective
                );
                let value = match interpolation.filter(|_| is_interpolated) {
                    Some(operands) => self.b.intrinsic(
                        IntrinsicKind::Interpolate,
                        Some(place),
                        operands.to_vec(),
                        &[wide],
                    )[0],
                    None => self.b.load(place, wide),
                };
                self.narrow(value, ty)
            }
        })
    }

    fn write_wire(&mut self, port: Port, index: u32, value: Value) -> Emit {
        let ty = self.b.ty(value);
        match port.wiring.wires[index as usize] {
            Wire::None => {}
            Wire::BuiltIn(builtin, shape, index) => {
                let place = self.builtin_place(port, builtin, shape, index, ty)?;
                self.b.store(place, value);
            }
            Wire::Slot(slot) if ty.bits() == 64 => {
                let ops = if ty.is_float() {
                    [Op::LowDouble, Op::HighDouble]
                } else {
                    [Op::Low64, Op::High64]
                };
                for (op, slot) in ops.into_iter().zip([slot, high_word(slot)]) {
                    let word = self.b.op(op, &[value]);
                    let place = self.slot_place(port, index, slot, ir::Type::I32)?;
                    self.b.store(place, word);
                }
            }
            Wire::Slot(slot) => {
                let place = self.slot_place(port, index, slot, widened(ty))?;
                let value = self.widen(value, slot.signed);
                self.b.store(place, value);
            }
        }
        Ok(())
    }

    /// Turns the value of a Vulkan built-in into that of GL's.
    fn in_gl_terms(
        &mut self,
        port: Port,
        builtin: BuiltIn,
        index: u32,
        mut value: Value,
    ) -> Emit<Value> {
        match (builtin, index) {
            _ if self.unit.dialect.is_vulkan() => {}
            (BuiltIn::InstanceIndex, _) => {
                let base = self.builtin_place(
                    port,
                    BuiltIn::BaseInstance,
                    BuiltInShape::Scalar,
                    0,
                    ir::Type::I32,
                )?;
                let base = self.b.load(base, ir::Type::I32);
                value = self.b.op(Op::ISub, &[value, base]);
            }
            // It runs downwards from the top in GL, and upwards on the device, whose row 0 is GL's bottom.
            (BuiltIn::PointCoord, 1) => {
                let one = self.b.constant(1.0f32);
                value = self.b.op(Op::FSub, &[one, value]);
            }
            (BuiltIn::FragCoord, 0 | 1) => {
                let layout = self.linked()?.stage.layout.frag_coord.unwrap_or_default();
                if layout.origin_upper_left && index == 1 {
                    let height = self.builtin(BuiltinVar::State(StateVar::Single(
                        State::FramebufferHeight,
                    )))?;
                    value = self.b.op(Op::FSub, &[height[0], value]);
                }
                if layout.pixel_center_integer {
                    let half = self.b.constant(0.5f32);
                    value = self.b.op(Op::FSub, &[value, half]);
                }
            }
            _ => {}
        }
        Ok(value)
    }

    fn slot_place(&mut self, port: Port, index: u32, slot: Slot, ty: ir::Type) -> Emit<Place> {
        let storage = port.storage(Interface::Slot(slot));
        if let Some(&variable) = self.inputs_and_outputs.get(&storage) {
            return Ok(port.place(variable));
        }
        let name = self.linked()?.program.name_of(port.global);
        let word = u32::from(port.wiring.wires[index as usize] != Wire::Slot(slot));
        let whole = port.global.variable.ty;
        let of_a_vertex = port.wiring.vertices.and(self.types.element(whole));
        self.list_port(storage, name, of_a_vertex.unwrap_or(whole), [index, word])?;
        let name = match port.wiring.wires.len() {
            1 => name.to_owned(),
            _ => numbered(name, index),
        };
        let mut variable = ir::Variable::new(name, Shape::Scalar(ty), storage);
        variable.capture = port.capture(index).map(|capture| Capture {
            offset: capture.offset + 4 * word,
            ..capture
        });
        if storage.is_read_only() && !self.module.loops.is_empty() {
            variable.spelling = Some(self.spell(port, index)?.into());
        }
        Ok(port.place(self.declare_port(port, variable)?))
    }

    /// How the source writes the scalar with this index.
    fn spell(&self, port: Port, mut index: u32) -> Emit<Spelling> {
        let program = self.linked()?.program;
        let mut name = program.name_of(port.global).to_owned();
        let mut ty = port.global.variable.ty;
        while let Some(count) = part_count(self.types, ty) {
            let before = |part| self.types.components_before(ty, part);
            let part = (1..count).take_while(|&part| before(part) <= index).count();
            index -= before(part as u32);
            name += &match ty {
                Type::Struct(_) => format!(".{}", &program.names[self.types.fields(ty)[part].name]),
                Type::Numeric(it) if it.is_vector() => format!(".{}", &"xyzw"[part..=part]),
                _ => format!("[{part}]"),
            };
            ty = part_type(self.types, ty, part as u32);
        }
        let is_signed = ty.as_numbers().and_then(|it| it.scalar.signedness());
        Ok(Spelling { name, is_signed })
    }

    fn builtin_place(
        &mut self,
        port: Port,
        builtin: BuiltIn,
        shape: BuiltInShape,
        index: u32,
        ty: ir::Type,
    ) -> Emit<Place> {
        let storage = port.storage(Interface::BuiltIn(builtin));
        let variable = match self.inputs_and_outputs.get(&storage) {
            Some(&variable) => variable,
            None => {
                let shape = match shape {
                    BuiltInShape::Scalar => Shape::Scalar(ty),
                    BuiltInShape::Vector(length) => Shape::Vector(ty, length),
                    BuiltInShape::Array(length) => Shape::array(Shape::Scalar(ty), length),
                };
                let mut variable = ir::Variable::new(format!("gl_{builtin:?}"), shape, storage);
                variable.capture = port.capture(0);
                self.declare_port(port, variable)?
            }
        };
        let mut place = port.place(variable);
        if shape != BuiltInShape::Scalar {
            place.path.push(self.index_constant(index));
        }
        Ok(place)
    }

    /// Adds the variable for a wire, at its first use. Its shape is that for one vertex.
    fn declare_port(&mut self, port: Port, mut variable: ir::Variable) -> Emit<VariableId> {
        variable.precise = port.global.storage() == Storage::Out && self.is_precise(port.global)?;
        if let Some(vertices) = port.wiring.vertices {
            variable.shape = Shape::array(variable.shape, vertices);
        }
        let storage = variable.storage;
        let id = self.module.variables.push(variable);
        self.inputs_and_outputs.insert(storage, id);
        Ok(id)
    }
}

/// `{name}_{number}`. `format!` would take longer than all else that declares a variable.
fn numbered(name: &str, number: u32) -> String {
    let mut text = String::with_capacity(name.len() + 4);
    text.push_str(name);
    text.push('_');
    match char::from_digit(number, 10) {
        Some(digit) => text.push(digit),
        None => text.push_str(&number.to_string()),
    }
    text
}

fn high_word(low: Slot) -> Slot {
    Slot {
        component: low.component + 1,
        ..low
    }
}
