//! What only geometry and tessellation shaders have: emitting, and interfaces with an element for
//! each vertex. Also where transform feedback records an output.

use spirv::{BuiltIn, Decoration, Op, StorageClass};

use super::reader::{Inst, invalid};
use super::types::{Kind, TypeId};
use super::{Decoder, Target};
use crate::cpu::bytecode::{Capture, Instr, PerVertex};
use crate::limits::Limit;
use crate::{Result, Stage};

/// The transform feedback decorations that hold for the next word of an output.
#[derive(Clone, Copy, Default)]
pub(super) struct CaptureCursor {
    pub(super) buffer: Option<u32>,
    stride: u32,
    stream: u32,
    /// `None` while what is listed has no `Offset`, and lies in nothing that has one.
    pub(super) offset: Option<u32>,
    /// Where the struct starts that a member's `Offset` counts from.
    pub(super) base: u32,
}

impl CaptureCursor {
    /// Where the next word is recorded, if it is.
    pub(super) fn next_word(&mut self) -> Option<Capture> {
        let offset = self.offset?;
        self.offset = Some(offset.saturating_add(4));
        Some(Capture {
            buffer: self.buffer?,
            stride: self.stride,
            stream: self.stream,
            offset,
        })
    }

    /// Skips to where a 64-bit number may start.
    pub(super) fn align_wide(&mut self) {
        self.offset = self.offset.map(|offset| offset.saturating_add(7) & !7);
    }
}

impl Decoder<'_> {
    /// Decodes `OpEmitVertex`, `OpEndPrimitive` and their forms with a stream.
    pub(super) fn primitive_instruction(&mut self, inst: Inst<'_>) -> Result<()> {
        if self.program.stage != Stage::Geometry {
            return Err(invalid(format!("Op{:?} needs a geometry shader", inst.op)));
        }
        let stream = match inst.operands.first() {
            Some(&id) => self.constant_word(id)?,
            None => 0,
        };
        check_stream(stream)?;
        self.out.push(match inst.op {
            Op::EmitVertex | Op::EmitStreamVertex => Instr::EmitVertex(stream as usize),
            _ => Instr::EndPrimitive(stream as usize),
        });
        Ok(())
    }

    /// Whether a variable, or the members of its block, belong to a whole patch.
    pub(super) fn is_patch(&self, id: u32, ty: TypeId) -> bool {
        let first_member = Target {
            id: self.types[self.types.innermost(ty).0].id,
            member: Some(0),
        };
        let has_patches = matches!(self.program.stage, Stage::TessControl | Stage::TessEval);
        has_patches
            && [id.into(), first_member]
                .into_iter()
                .any(|target| self.decoration(target, Decoration::Patch).is_some())
    }

    /// The type for one vertex and the layout, if a variable has an element for each vertex.
    pub(super) fn per_vertex(
        &self,
        id: u32,
        class: StorageClass,
        ty: TypeId,
    ) -> Result<Option<(TypeId, PerVertex)>> {
        use BuiltIn::{ClipDistance, CullDistance, PointSize, Position};
        let sees_vertices = match self.program.stage {
            Stage::TessControl => true,
            Stage::TessEval | Stage::Geometry => class == StorageClass::Input,
            _ => false,
        };
        let is_of_vertex = |builtin| {
            let builtin = BuiltIn::from_u32(builtin);
            matches!(
                builtin,
                Some(Position | PointSize | ClipDistance | CullDistance)
            )
        };
        if !sees_vertices
            || self.is_patch(id, ty)
            || !(self.decoration(id, Decoration::BuiltIn)).is_none_or(is_of_vertex)
        {
            return Ok(None);
        }
        match self.types[ty].kind {
            Kind::Array {
                element,
                length: count @ 1..,
                ..
            } => {
                let stride = self.types[element].words;
                Ok(Some((element, PerVertex { count, stride })))
            }
            _ => Err(invalid(format!("%{id} needs an element for each vertex"))),
        }
    }

    /// Applies the decorations of a variable or a member.
    pub(super) fn steer_capture(&self, target: Target, cursor: &mut CaptureCursor) {
        if !self.has_feedback {
            return;
        }
        let decoration = |decoration| self.decoration(target, decoration);
        // A member can only repeat its block's buffer, which moves on in an array of blocks.
        cursor.buffer = cursor.buffer.or(decoration(Decoration::XfbBuffer));
        cursor.stride = decoration(Decoration::XfbStride).unwrap_or(cursor.stride);
        cursor.stream = decoration(Decoration::Stream).unwrap_or(cursor.stream);
        if let Some(offset) = decoration(Decoration::Offset) {
            cursor.offset = Some(cursor.base.saturating_add(offset));
        }
    }

    /// Whether a type has a 64-bit number in it.
    pub(super) fn has_wide(&self, ty: TypeId) -> bool {
        match self.types[ty].kind {
            Kind::Struct { .. } => {
                let mut members = self.types.members(ty).iter();
                members.any(|member| self.has_wide(member.ty))
            }
            Kind::Array { element, .. } => self.has_wide(element),
            _ => self.types[ty].wide,
        }
    }

    /// Refuses modes and captures that are past the device's limits.
    pub(super) fn check_primitives(&self) -> Result<()> {
        let modes = self.program.modes;
        let vertices = modes.output_vertices.unwrap_or(0).into();
        Limit::EMITTED_VERTICES.check(vertices)?;
        let invocations = modes.invocations.unwrap_or(1).into();
        Limit::GEOMETRY_INVOCATIONS.check(invocations)?;
        for capture in self.program.outputs.iter().filter_map(|port| port.capture) {
            check_stream(capture.stream)?;
            Limit::FEEDBACK_BUFFERS.check(u64::from(capture.buffer) + 1)?;
        }
        Ok(())
    }
}

fn check_stream(stream: u32) -> Result<()> {
    let streams = u64::from(stream) + 1;
    Limit::VERTEX_STREAMS.check(streams)
}
