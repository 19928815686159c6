//! A stage's inputs and outputs, word by word.

use spirv::{BuiltIn, Decoration, StorageClass};

use super::reader::invalid;
use super::types::{Kind, TypeId};
use super::{Decoder, Target};
use crate::cpu::bytecode::{Interpolation, Port, Reg, Slot};
use crate::{Error, Result, Stage, limits};

/// Where the next part of an interface variable goes.
#[derive(Clone, Copy)]
struct Cursor {
    reg: Reg,
    location: Option<u32>,
    component: u32,
    interpolation: Interpolation,
}

impl Decoder<'_> {
    /// Lists the words of an input or output variable that starts at `reg`.
    pub(super) fn declare_ports(
        &mut self,
        id: u32,
        class: StorageClass,
        ty: TypeId,
        reg: Reg,
    ) -> Result<()> {
        let is_ours = self.entry_point.is_some_and(|entry| entry.1.contains(&id));
        // The second source of a blend is never used, as there is no blending.
        if !is_ours || self.decoration(id, Decoration::Index) == Some(1) {
            return Ok(());
        }
        let is_input = class == StorageClass::Input;
        let mut ports = std::mem::take(if is_input {
            &mut self.program.inputs
        } else {
            &mut self.program.outputs
        });
        let mut cursor = Cursor {
            reg,
            location: None,
            component: 0,
            interpolation: Interpolation::Perspective,
        };
        self.decorated_ports(id.into(), ty, &mut cursor, &mut ports)?;
        if is_input {
            self.program.inputs = ports;
            self.inputs_read.resize(self.out.initial.len(), false);
        } else {
            self.program.outputs = ports;
        }
        Ok(())
    }

    /// Lists a variable or a member, whose decorations may move the cursor.
    fn decorated_ports(
        &self,
        target: Target,
        ty: TypeId,
        cursor: &mut Cursor,
        ports: &mut Vec<Port>,
    ) -> Result<()> {
        let decoration = |decoration| self.decoration(target, decoration);
        if let Some(builtin) = decoration(Decoration::BuiltIn) {
            let builtin = BuiltIn::from_u32(builtin).ok_or_else(|| invalid("unknown built-in"))?;
            for word in 0..self.types[ty].words {
                cursor.add(Slot::BuiltIn(builtin, word), ports);
            }
            return Ok(());
        }
        let outer = cursor.interpolation;
        cursor.location = decoration(Decoration::Location).or(cursor.location);
        cursor.component = decoration(Decoration::Component).unwrap_or(0) % 4;
        if decoration(Decoration::Flat).is_some() {
            cursor.interpolation = Interpolation::Flat;
        } else if decoration(Decoration::NoPerspective).is_some() {
            cursor.interpolation = Interpolation::Linear;
        }
        self.located_ports(ty, cursor, ports)?;
        cursor.interpolation = outer;
        Ok(())
    }

    fn located_ports(&self, ty: TypeId, cursor: &mut Cursor, ports: &mut Vec<Port>) -> Result<()> {
        let info = &self.types[ty];
        match info.kind {
            _ if info.words == 0 => {}
            Kind::Scalar | Kind::Vector { .. } => {
                let first = cursor
                    .location
                    .ok_or_else(|| invalid("an input or output has no Location"))?;
                let components = cursor.component..cursor.component + info.words;
                let end = first.saturating_add(components.end.div_ceil(4));
                limits::check("locations", end.into(), limits::LOCATIONS.into())?;
                for component in components {
                    cursor.add(Slot::Location(first + component / 4, component % 4), ports);
                }
                cursor.location = Some(end);
            }
            Kind::Matrix {
                column: element,
                length,
            }
            | Kind::Array {
                element, length, ..
            } => {
                for _ in 0..length {
                    self.located_ports(element, cursor, ports)?;
                }
            }
            Kind::Struct { .. } => {
                for (index, member) in (0..).zip(self.types.members(ty)) {
                    let target = Target {
                        id: info.id,
                        member: Some(index),
                    };
                    self.decorated_ports(target, member.ty, cursor, ports)?;
                }
            }
            _ => return Err(invalid("an input or output is not made of numbers")),
        }
        Ok(())
    }

    /// Notes that the code may read these registers of an input.
    pub(super) fn mark_read(&mut self, first: u32, count: u32) {
        let inputs = self.inputs_read.iter_mut().skip(first as usize);
        inputs.take(count as usize).for_each(|read| *read = true);
    }

    /// Drops the inputs that nothing reads, and refuses built-ins that the pipeline does not serve.
    pub(super) fn finish_interface(&mut self) -> Result<()> {
        let program = &mut self.program;
        program
            .inputs
            .retain(|port| self.inputs_read[port.reg.index()]);
        for (ports, served) in [
            (&mut program.inputs, served_inputs(program.stage)),
            (&mut program.outputs, served_outputs(program.stage)),
        ] {
            ports.sort_by_key(|port| port.slot);
            for port in ports {
                match port.slot {
                    Slot::BuiltIn(builtin, _) if !served.contains(&builtin) => {
                        return Err(Error::unsupported(format!("the built-in {builtin:?}")));
                    }
                    Slot::BuiltIn(BuiltIn::ClipDistance | BuiltIn::CullDistance, index) => {
                        let max = limits::CLIP_DISTANCES.into();
                        limits::check("clip distances", u64::from(index) + 1, max)?;
                    }
                    Slot::BuiltIn(BuiltIn::HelperInvocation, _) => program.uses_quads = true,
                    _ => {}
                }
            }
        }
        Ok(())
    }
}

impl Cursor {
    fn add(&mut self, slot: Slot, ports: &mut Vec<Port>) {
        ports.push(Port {
            slot,
            reg: self.reg,
            interpolation: self.interpolation,
        });
        self.reg = self.reg.plus(1);
    }
}

fn served_inputs(stage: Stage) -> &'static [BuiltIn] {
    use BuiltIn::*;
    match stage {
        Stage::Vertex => &[
            VertexIndex,
            InstanceIndex,
            BaseVertex,
            BaseInstance,
            DrawIndex,
        ],
        Stage::Fragment => &[
            FragCoord,
            FrontFacing,
            PointCoord,
            PrimitiveId,
            HelperInvocation,
            ClipDistance,
            CullDistance,
            Layer,
            ViewportIndex,
            SampleId,
            SamplePosition,
            SampleMask,
        ],
        Stage::Compute => &[
            NumWorkgroups,
            WorkgroupSize,
            WorkgroupId,
            LocalInvocationId,
            GlobalInvocationId,
            LocalInvocationIndex,
        ],
        Stage::TessControl | Stage::TessEval | Stage::Geometry => &[],
    }
}

fn served_outputs(stage: Stage) -> &'static [BuiltIn] {
    use BuiltIn::*;
    match stage {
        Stage::Vertex => &[Position, PointSize, ClipDistance, CullDistance],
        Stage::Fragment => &[FragDepth],
        Stage::Compute | Stage::TessControl | Stage::TessEval | Stage::Geometry => &[],
    }
}
