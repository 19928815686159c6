//! A stage's inputs and outputs, word by word.

use snout_spirv::{Id, Kind, Target, Variable};
use spirv::{BuiltIn, Decoration, StorageClass};

use super::primitives::CaptureCursor;
use super::subgroup::is_subgroup_input;
use super::{Decoder, invalid};
use crate::cpu::bytecode::{Interpolation, PerVertex, Port, Reg, Sampling, Slot};
use crate::limits;
use crate::{Result, Stage, Unsupported};

/// Where the next part of an interface variable goes.
#[derive(Clone, Copy)]
struct Cursor {
    reg: Reg,
    location: Option<u32>,
    component: u32,
    /// Makes the slot of a location and a component.
    slot: fn(u32, u32) -> Slot,
    per_vertex: Option<PerVertex>,
    capture: CaptureCursor,
    interpolation: Interpolation,
    sampling: Sampling,
}

impl Decoder<'_> {
    /// Lists the words of an input or output variable that starts at `reg`.
    pub(super) fn declare_ports(&mut self, variable: &Variable, reg: Reg) -> Result<()> {
        let Variable { id, class, ty, .. } = *variable;
        if !self.entry_point.interface.contains(&id) {
            return Ok(());
        }
        let per_vertex = self.per_vertex(variable)?;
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
            slot: match self.module.decoration(id, Decoration::Index) {
                _ if self.module.is_per_patch(self.program.stage, variable) => Slot::Patch,
                Some(1) => Slot::SecondSource,
                _ => Slot::Location,
            },
            per_vertex: per_vertex.map(|(_, array)| array),
            capture: CaptureCursor::default(),
            interpolation: Interpolation::Perspective,
            sampling: Sampling::Centre,
        };
        let ty = per_vertex.map_or(ty, |(element, _)| element);
        match cursor
            .per_vertex
            .take_if(|_| self.program.stage == Stage::Fragment)
        {
            // The rasteriser serves each element as an input of its own.
            Some(PerVertex { count, stride }) => {
                for nth in 0..count.min(3) {
                    let mut cursor = Cursor {
                        reg: reg.plus(nth * stride),
                        interpolation: Interpolation::Vertex(nth as u8),
                        ..cursor
                    };
                    self.decorated_ports(id.into(), ty, &mut cursor, &mut ports)?;
                }
            }
            None => self.decorated_ports(id.into(), ty, &mut cursor, &mut ports)?,
        }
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
        ty: Id,
        cursor: &mut Cursor,
        ports: &mut Vec<Port>,
    ) -> Result<()> {
        let decoration = |decoration| self.module.decoration(target, decoration);
        self.steer_capture(target, &mut cursor.capture);
        let builtin = self.module.built_in(target);
        let outer = *cursor;
        if builtin
            .is_none_or(|it| matches!(it, BuiltIn::BaryCoordKHR | BuiltIn::BaryCoordNoPerspKHR))
        {
            self.steer_interpolation(target, cursor);
        }
        if let Some(builtin) = builtin {
            for word in 0..self.word_count(ty) {
                cursor.add(Slot::BuiltIn(builtin, word), ports);
            }
        } else {
            cursor.location = decoration(Decoration::Location).or(cursor.location);
            cursor.component = decoration(Decoration::Component).unwrap_or(0) % 4;
            self.located_ports(ty, cursor, ports)?;
        }
        cursor.interpolation = outer.interpolation;
        cursor.sampling = outer.sampling;
        Ok(())
    }

    fn steer_interpolation(&self, target: Target, cursor: &mut Cursor) {
        let has = |decoration| self.module.decoration(target, decoration).is_some();
        match cursor.interpolation {
            Interpolation::Vertex(_) => {}
            _ if has(Decoration::Flat) => cursor.interpolation = Interpolation::Flat,
            _ if has(Decoration::NoPerspective) => cursor.interpolation = Interpolation::Linear,
            _ => {}
        }
        if has(Decoration::Sample) {
            cursor.sampling = Sampling::Sample;
        } else if has(Decoration::Centroid) {
            cursor.sampling = Sampling::Centroid;
        }
    }

    fn located_ports(&self, ty: Id, cursor: &mut Cursor, ports: &mut Vec<Port>) -> Result<()> {
        let info = self.module.ty(ty);
        let is_aligned = cursor.capture.offset.is_some() && info.alignment == 8;
        if is_aligned {
            cursor.capture.align_wide();
        }
        match info.kind {
            _ if self.word_count(ty) == 0 => {}
            _ if info.has_small && cursor.capture.offset.is_some() => {
                return Err(Unsupported::SmallFeedback.into());
            }
            Kind::Scalar(_) | Kind::Vector { .. } => {
                let first = cursor
                    .location
                    .ok_or_else(|| invalid("an input or output has no Location"))?;
                let components = cursor.component..cursor.component + info.size.words;
                let end = first.saturating_add(components.end.div_ceil(4));
                limits::LOCATIONS.check(end)?;
                let slot = cursor.slot;
                for component in components {
                    cursor.add(slot(first + component / 4, component % 4), ports);
                }
                cursor.location = Some(end);
            }
            Kind::Matrix {
                column: element,
                length,
            }
            | Kind::Array {
                element,
                length: Some(length),
                ..
            } => {
                for _ in 0..length {
                    self.located_ports(element, cursor, ports)?;
                }
            }
            Kind::Struct { .. } => {
                let start = cursor.capture.offset;
                for (index, member) in (0..).zip(self.module.members(ty)) {
                    let target = Target::member(ty, index);
                    cursor.capture.base = start.unwrap_or(0);
                    self.decorated_ports(target, member.ty, cursor, ports)?;
                    cursor.capture.offset = start.and(cursor.capture.offset);
                }
                // Each element of an array of blocks is recorded in a buffer of its own.
                if self.has_feedback && self.module.has_decoration(ty, Decoration::Block) {
                    cursor.capture.buffer = cursor.capture.buffer.map(|n| n.saturating_add(1));
                    cursor.capture.offset = start;
                }
            }
            _ => return Err(invalid("an input or output is not made of numbers")),
        }
        if is_aligned {
            cursor.capture.align_wide();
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
        program.inputs.retain(|port| {
            let mut vertices = 0..port.per_vertex.map_or(1, |array| array.count);
            vertices.any(|vertex| self.inputs_read[port.reg_at(vertex).index()])
        });
        let of_subgroup = program
            .inputs
            .extract_if(.., |port| is_subgroup_input(port));
        program.subgroup_inputs.extend(of_subgroup);
        program.uses_subgroups |= !program.subgroup_inputs.is_empty();
        for (ports, served) in [
            (&mut program.inputs, served_inputs(program.stage)),
            (&mut program.outputs, served_outputs(program.stage)),
        ] {
            ports.sort_by_key(|port| port.slot);
            for port in ports {
                match port.slot {
                    Slot::BuiltIn(builtin, _)
                        if port.per_vertex.is_none() && !served.contains(&builtin) =>
                    {
                        return Err(Unsupported::BuiltIn(builtin).into());
                    }
                    Slot::BuiltIn(BuiltIn::ClipDistance | BuiltIn::CullDistance, index) => {
                        limits::CLIP_DISTANCES.check(u64::from(index) + 1)?;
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
            per_vertex: self.per_vertex,
            capture: self.capture.next_word(),
            interpolation: self.interpolation,
            sampling: self.sampling,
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
            ViewIndex,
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
            ViewIndex,
            BaryCoordKHR,
            BaryCoordNoPerspKHR,
        ],
        Stage::Compute => &[
            NumWorkgroups,
            WorkgroupSize,
            WorkgroupId,
            LocalInvocationId,
            GlobalInvocationId,
            LocalInvocationIndex,
        ],
        Stage::TessControl => &[PrimitiveId, InvocationId, PatchVertices, ViewIndex],
        Stage::TessEval => &[
            PrimitiveId,
            PatchVertices,
            TessCoord,
            TessLevelOuter,
            TessLevelInner,
            ViewIndex,
        ],
        Stage::Geometry => &[PrimitiveId, InvocationId, ViewIndex],
    }
}

fn served_outputs(stage: Stage) -> &'static [BuiltIn] {
    use BuiltIn::*;
    match stage {
        Stage::Vertex | Stage::TessEval => &[
            Position,
            PointSize,
            ClipDistance,
            CullDistance,
            Layer,
            ViewportIndex,
        ],
        Stage::TessControl => &[TessLevelOuter, TessLevelInner],
        Stage::Geometry => &[
            Position,
            PointSize,
            ClipDistance,
            CullDistance,
            Layer,
            ViewportIndex,
            PrimitiveId,
        ],
        Stage::Fragment => &[FragDepth, SampleMask, FragStencilRefEXT],
        Stage::Compute => &[],
    }
}
